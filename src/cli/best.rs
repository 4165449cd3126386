//! `downtime best`.

use clap::Args;

use super::flags::{OutputFlags, SamplingFlags, Subject, hidden, typed};
use super::session::Session;
use super::{Analyse, Outcome, Status};
use downtime_analysis::best::{Request, best, usual_settings};
use downtime_report::content;
use downtime_rules::language::syntax::Word;
use downtime_rules::language::{Diagnostic, Name};

const EXAMPLES: &str = "\
Examples:
  downtime best careless_whisper --class rogue --level 5
  downtime best xanathar --class bard --level 9 --gold \"100 gp\" --until \"gold >= 2000 gp\"
  downtime best tiered --class rogue --max-risk 5% --risk-of jailed
  downtime best my_scenario.toml --report best.html

The figures that are reported have up to 10,000 trials, unless you or the scenario give another number.";

/// What would a cunning player do? The most gold, or the quickest way to --until
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("times", hidden), mut_arg("when", hidden), mut_arg("otherwise", hidden))]
pub struct Best {
    /// Keep the chance of ending poorer, or of missing the goal, to this, such as 10%
    #[arg(long, value_name = "CHANCE", value_parser = chance)]
    max_risk: Option<f64>,
    /// Take the risk to be the chance of this tally instead, such as jailed
    #[arg(long, value_name = "TALLY")]
    risk_of: Option<String>,
    /// Search only these activities, with commas between them
    #[arg(long, value_name = "ACTIVITIES", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

fn chance(text: &str) -> Result<f64, String> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let chance = number.trim().parse::<f64>().ok().map(|number| number / whole);
    chance.filter(|chance| (0.0..=1.0).contains(chance)).ok_or_else(|| "write a chance from 0% to 100%".to_owned())
}

impl Analyse for Best {
    fn output(&self) -> &OutputFlags {
        &self.output
    }

    fn once(&self, session: &Session) -> Outcome {
        let overrides = self.subject.overrides()?;
        if let Some(flag) = overrides.times.iter().chain(&overrides.when).chain(&overrides.otherwise).next() {
            let help = "leave this flag out; `--only` limits the activities, and `--with` fixes an option";
            return Err(Diagnostic::at(flag, "a search chooses its own steps").help(help).into());
        }
        let (scenario, activity) = self.subject.rulebook_or_scenario(session)?;
        let word = |span: downtime_rules::language::Span| Word { name: Name::new(span.text()), span };
        let request = Request {
            only: activity.into_iter().chain(self.only.iter().map(|name| typed("--only", name))).map(word).collect(),
            fixed: overrides.options,
            most_risk: self.max_risk,
            risk_of: self.risk_of.as_ref().map(|name| word(typed("--risk-of", name))),
        };
        let outputs = self.output.outputs(session)?;
        let settings = self.sampling.settings(Some(&scenario), usual_settings())?;
        let result = session.work(|watch| best(&scenario, &request, &settings, watch))?;
        self.output.deliver(
            session,
            &outputs,
            &result,
            || content::best::brief(&result),
            || content::best::full(&result, &OutputFlags::method()),
            || content::best::data(&result),
        )?;
        Ok(Status::Done)
    }
}
