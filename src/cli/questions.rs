//! The commands that ask a question: their arguments and their help.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Args, Command, value_parser};

use super::ask::Delivery;
use super::flags::{SAMPLING, flags};
use downtime_analysis::request::Ask;

const RUN: &str = "\
Examples:
  downtime run fishing --report fishing.html
  downtime run my_scenario.toml --trials 1000000 --json
  downtime run game_master.fishing --with rod=good --str 16
  downtime run careless_whisper.crime --class rogue --level 5 --until \"gold >= 1000 gp\"
  downtime run my_rules.md --exact --watch";

const TRACE: &str = "\
Examples:
  downtime trace game_master.fishing --times 1
  downtime trace careless_whisper.crime --class rogue --level 5 --horizon \"4 weeks\" --seed 7
  downtime trace my_scenario.toml --character vex --strategy careful";

const SWEEP: &str = "\
Examples:
  downtime sweep careless_whisper.crime --class rogue --vary level=1..20 --vary dc
  downtime sweep game_master.fishing --vary str=8..20 --vary \"fish_price=2..25 cp\" --report map.html
  downtime sweep game_master.fishing --vary \"supplies[worms].cost=5 cp, 1 sp, 2 sp\" --show loss";

const TUNE: &str = "\
Examples:
  downtime tune game_master.fishing --vary fish_price --target \"gold_per_week = 14 gp\"
  downtime tune game_master.fishing --vary str=3..20 --target \"loss < 2%\"
  downtime tune game_master.apprenticeship --vary \"ranks[journeyman].dc\" --target \"days <= 1 year\"";

const COMPARE: &str = "\
Examples:
  downtime compare --report systems.html
  downtime compare my_rules.md
  downtime compare my_rules.md careless_whisper xanathar --class rogue --level 3,9
  downtime compare old/my_rules.md my_rules.md";

const BEST: &str = "\
Examples:
  downtime best careless_whisper --class rogue --level 5
  downtime best xanathar --class bard --level 9 --gold \"100 gp\" --until \"gold >= 2000 gp\"
  downtime best tiered --class rogue --max-risk 5% --risk-of jailed
  downtime best my_scenario.toml --report best.html

The figures that are reported have up to 10,000 trials, unless you or the scenario give another number.";

const AUDIT: &str = "\
Examples:
  downtime audit game_master
  downtime audit my_rules.md --report balance.pdf
  downtime audit my_rules.md --write mended.md --cure 1,3
  downtime audit game_master --ruling \"fish_price=5 cp\" --json

Each case is solved exactly where that is cheap, and otherwise has 4,000 trials unless you ask for more.";

pub fn command(ask: Ask) -> Command {
    let (about, examples) = match ask {
        Ask::Run => ("What happens? Gold, time and failures for a scenario or an activity", RUN),
        Ask::Trace => ("Show one trial, roll by roll, with the rule behind each line", TRACE),
        Ask::Sweep => ("How does the answer move with a level, an option, a ruling or a table's cell?", SWEEP),
        Ask::Tune => ("Which value gives the answer that I want?", TUNE),
        Ask::Compare => ("How do these systems, or two versions of mine, stand side by side?", COMPARE),
        Ask::Best => ("What would a cunning player do? The most gold, or the quickest way to --until", BEST),
        Ask::Audit => ("What is broken in this rulebook? Tries every activity, and ranks the faults", AUDIT),
    };
    let command = Command::new(ask.name()).arg(subject(ask)).args(flags(ask, &ask.fields())).args(own_flags(ask));
    Delivery::augment_args(command.next_help_heading("Output")).about(about).after_help(examples)
}

fn subject(ask: Ask) -> Arg {
    let of = Arg::new("of");
    match ask {
        Ask::Compare => of.value_name("RULEBOOK").action(ArgAction::Append).help(
            "Files or built-in names, with the older of two versions first. One alone is set beside the rulebook that \
             it extends, or else the baselines [default: all that are built in]",
        ),
        Ask::Audit => {
            of.value_name("RULEBOOK").required(true).help("A built-in rulebook's name, or a file of your own")
        }
        _ => of.value_name("WHAT").required(true).help(
            "A scenario file, an example's name, one activity (game_master.fishing, my_rules.mining) or a whole \
             rulebook",
        ),
    }
}

/// Flags of some of these commands that are no part of a request.
fn own_flags(ask: Ask) -> Vec<Arg> {
    let threads =
        (Arg::new("threads").long("threads").value_name("N").value_parser(value_parser!(u16).range(1..=1024)))
            .help("How many threads to use, which never changes the result [default: one for each core]")
            .help_heading(SAMPLING);
    let write = Arg::new("write").long("write").value_name("FILE").value_parser(value_parser!(PathBuf));
    match ask {
        Ask::Trace => Vec::new(),
        Ask::Run => {
            let each_trial = (Arg::new("each-trial").long("each-trial").action(ArgAction::SetTrue))
                .requires("data")
                .conflicts_with("exact")
                .help("Give --data a row for each trial, instead of for each case")
                .help_heading("Output");
            vec![threads, each_trial]
        }
        Ask::Tune => {
            vec![
                threads,
                write.help("Save the change as a house rule, which is a .md rulebook that extends the original"),
            ]
        }
        Ask::Audit => {
            let cure = (Arg::new("cure").long("cure").value_name("N,N").value_parser(value_parser!(usize)))
                .value_delimiter(',')
                .action(ArgAction::Append)
                .requires("write")
                .help("Save only the cures of these findings [default: all that are more than minor]");
            vec![
                threads,
                write.help("Save the cures as a house rule, which is a .md rulebook that extends the original"),
                cure,
            ]
        }
        _ => vec![threads],
    }
}
