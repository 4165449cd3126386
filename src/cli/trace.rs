//! `downtime trace`.

use clap::Args;

use super::flags::{OutputFlags, Subject, typed};
use super::session::Session;
use super::{Outcome, Status, console};
use downtime_analysis::run::Settings;
use downtime_analysis::trace::trace;
use downtime_report::content;
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::quantity::display::count;
use downtime_rules::scenario::Case;

const EXAMPLES: &str = "\
Examples:
  downtime trace game_master.fishing --times 1
  downtime trace careless_whisper.crime --class rogue --level 5 --horizon \"4 weeks\" --seed 7
  downtime trace my_scenario.toml --character vex --strategy careful";

/// Show one trial, roll by roll, with the rule behind each line
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Trace {
    /// Which of the scenario's characters [default: the first]
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Which of the scenario's strategies [default: the first]
    #[arg(long, value_name = "NAME")]
    strategy: Option<String>,
    /// Another seed shows another trial [default: the scenario's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most lines to show
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    lines: u32,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    output: OutputFlags,
}

impl Trace {
    pub fn execute(&self) -> Outcome {
        Session::run(self.output.watch, |session| self.once(session))
    }

    fn once(&self, session: &Session) -> Outcome {
        let scenario = self.subject.scenario(session)?;
        let outputs = self.output.outputs(session)?;
        let cases = only(scenario.cases(), "character", &self.character, |case| &case.character.name)?;
        let cases = only(cases, "strategy", &self.strategy, |case| &case.strategy.name)?;
        let seed = self.seed.or(scenario.seed).unwrap_or(Settings::default().seed);
        let result = trace(&cases[0], seed, self.lines as usize)?;
        let document = || content::trace::document(&result);
        self.output.deliver(session, &outputs, &result, document, document, || content::trace::data(&result))?;
        if cases.len() > 1 {
            let cases = count(cases.len() as u64);
            console::note(&format!(
                "This is the first of {cases} cases. Choose another with --character or --strategy."
            ));
        }
        Ok(Status::Done)
    }
}

/// The cases whose character or strategy has this name. There is always at least one.
fn only(
    mut cases: Vec<Case>,
    what: &str,
    name: &Option<String>,
    of: fn(&Case) -> &str,
) -> Result<Vec<Case>, Diagnostic> {
    let Some(text) = name else { return Ok(cases) };
    let name = Name::new(text);
    let known: indexmap::IndexSet<Name> = cases.iter().map(|case| Name::new(of(case))).collect();
    cases.retain(|case| Name::new(of(case)) == name);
    if cases.is_empty() {
        Err(Diagnostic::unknown(&typed(&format!("--{what}"), text), what, &name, known))
    } else {
        Ok(cases)
    }
}
