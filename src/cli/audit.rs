//! `downtime audit`.

use clap::Args;

use super::flags::{OutputFlags, RuleFlags, SamplingFlags, hidden, typed};
use super::session::Session;
use super::{Analyse, Outcome, Status, console};
use downtime_analysis::audit::{audit, usual_settings};
use downtime_analysis::compare::Entrant;
use downtime_analysis::run::Approach;
use downtime_report::content;
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Scenario;

const EXAMPLES: &str = "\
Examples:
  downtime audit game_master
  downtime audit my_rules.md --report balance.pdf
  downtime audit game_master --ruling \"fish_price=5 cp\" --json

Each case is solved exactly where that is cheap, and otherwise has 4,000 trials unless you ask for more.";

/// What is broken in this rulebook? Tries every activity, and ranks the faults
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("exact", hidden), mut_arg("precision", hidden))]
pub struct Audit {
    /// A built-in rulebook's name, or a file of your own
    #[arg(value_name = "RULEBOOK")]
    what: String,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Analyse for Audit {
    fn output(&self) -> &OutputFlags {
        &self.output
    }

    fn once(&self, session: &Session) -> Outcome {
        let scenario = Scenario::of_rulebook(&typed("", &self.what), None, &self.rules.overrides()?, session)?;
        console::problems(&scenario.warnings);
        let entrant = Entrant {
            changes: scenario.changes.clone(),
            prices: scenario.prices.clone(),
            ..Entrant::of_scenario(&scenario)
        };
        let outputs = self.output.outputs(session)?;
        let settings = self.sampling.settings(None, usual_settings())?;
        if settings.approach == Approach::Solve || settings.precision.is_some() {
            let problem = Diagnostic::new("an audit solves each case that it cheaply can, and samples the rest");
            return Err(problem.help("use `--trials` in place of `--exact` or `--precision`").into());
        }
        let result = session.work(|watch| audit(&entrant, &settings, watch))?;
        self.output.deliver(
            session,
            &outputs,
            &result,
            || content::audit::brief(&result),
            || content::audit::full(&result, &OutputFlags::method()),
            || content::audit::data(&result),
        )?;
        Ok(Status::Done)
    }
}
