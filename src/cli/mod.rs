//! The command line. The commands that ask a question share `questions`, `flags` and `ask`, and each other has a file.

mod ask;
mod character;
mod check;
mod completions;
mod console;
mod each_trial;
mod examples;
mod flags;
mod list;
mod new;
mod questions;
mod schema;
mod serve;
mod watch;

use std::process::ExitCode;

use clap::{ArgMatches, Command, FromArgMatches, Subcommand};

use downtime_analysis::request::Ask;
use downtime_rules::language::Diagnostics;

const EXAMPLES: &str = "\
Examples:
  downtime run fishing --report fishing.html
  downtime list game_master
  downtime run game_master.fishing --with rod=good --str 16
  downtime serve
  downtime new my_rules
  downtime run my_rules.toml --watch

Exit status: 0 done, 1 a target was missed or a check failed, 2 bad input or usage.";

#[derive(Subcommand)]
enum Tool {
    List(list::List),
    New(new::New),
    Check(check::Check),
    Character(character::Character),
    Serve(serve::Serve),
    Examples(examples::Examples),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

/// How a command that did its work came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done,
    /// A target was missed, or a check failed.
    Failed,
}

type Ending = Result<Status, Diagnostics>;

fn commands() -> Command {
    Tool::augment_subcommands(Command::new("downtime").subcommands(Ask::ALL.map(questions::command)))
        .about("Finds out what a tabletop game's downtime rules really pay, how long they take and how they fail")
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(EXAMPLES)
        .max_term_width(120)
        .subcommand_required(true)
        .arg_required_else_help(true)
}

fn execute(matches: &ArgMatches) -> Ending {
    let (name, own) = matches.subcommand().unwrap_or(("", matches));
    if let Some(ask) = Ask::named(name) {
        return ask::execute(ask, own);
    }
    match Tool::from_arg_matches(matches).unwrap_or_else(|error| error.exit()) {
        Tool::List(command) => command.execute(),
        Tool::New(command) => command.execute(),
        Tool::Check(command) => command.execute(),
        Tool::Character(command) => command.execute(own),
        Tool::Serve(command) => command.execute(),
        Tool::Examples(command) => command.execute(),
        Tool::Schema(command) => command.execute(),
        Tool::Completions(command) => command.execute(),
    }
}

pub fn main() -> ExitCode {
    match execute(&commands().get_matches()) {
        Ok(status) => ExitCode::from(u8::from(status == Status::Failed)),
        Err(problems) => {
            console::problems(&problems);
            ExitCode::from(2)
        }
    }
}
