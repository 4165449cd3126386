//! `downtime compare`.

use clap::Args;

use super::flags::{OutputFlags, RuleFlags, SamplingFlags, pairs, typed};
use super::session::Session;
use super::{Analyse, Outcome, Status, console};
use downtime_analysis::compare::{Entrant, Request, compare, usual_settings};
use downtime_report::content;
use downtime_rules::language::syntax::ExprKind;
use downtime_rules::language::{Diagnostic, parse_expression};
use downtime_rules::quantity::Dimension;
use downtime_rules::scenario::Pair;

const EXAMPLES: &str = "\
Examples:
  downtime compare --report systems.html
  downtime compare my_rules.md
  downtime compare my_rules.md careless_whisper xanathar --class rogue --level 3,9
  downtime compare old/my_rules.md my_rules.md";

/// How do these systems, or two versions of mine, stand side by side?
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// Files or built-in names, with the older of two versions first. One alone is set beside the rulebook that it
    /// extends, or else the baselines [default: all that are built in]
    #[arg(value_name = "RULEBOOK")]
    rulebooks: Vec<String>,
    /// The stock characters, with commas between them [default: the basics' stock party]
    #[arg(long, value_name = "CLASSES")]
    class: Option<String>,
    /// Their levels, with commas between them [default: the basics' compared levels]
    #[arg(long, value_name = "LEVELS")]
    level: Option<String>,
    /// Change every character, such as int=18 or proficient=arcana
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// The downtime that a campaign grants at each level, such as "30 days" [default: the basics' campaign pace]
    #[arg(long, value_name = "TIME")]
    pace: Option<String>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Analyse for Compare {
    fn output(&self) -> &OutputFlags {
        &self.output
    }

    fn once(&self, session: &Session) -> Outcome {
        let settings = self.sampling.settings(None, usual_settings())?;
        let named: Vec<_> = self.rulebooks.iter().map(|name| typed("", name)).collect();
        let mut character = pairs("--set", &self.set)?;
        for (key, value) in [("class", &self.class), ("level", &self.level)] {
            character.extend(value.iter().map(|value| Pair::of(&typed("", key), typed(&format!("--{key}"), value))));
        }
        let request = Request {
            entrants: Entrant::open_all(&named, &self.rules.overrides()?, session)?,
            character,
            pace: self.pace.as_deref().map(pace).transpose()?,
        };
        request.entrants.iter().for_each(|entrant| console::problems(&entrant.warnings));
        let outputs = self.output.outputs(session)?;
        let result = session.work(|watch| compare(&request, &settings, watch))?;
        self.output.deliver(
            session,
            &outputs,
            &result,
            || content::compare::brief(&result),
            || content::compare::full(&result, &OutputFlags::method()),
            || content::compare::data(&result),
        )?;
        Ok(Status::Done)
    }
}

/// In days.
fn pace(text: &str) -> Result<f64, Diagnostic> {
    let span = typed("--pace", text);
    match parse_expression(&span)?.kind {
        ExprKind::Amount(time) if time.dimension == Dimension::TIME && !time.number.is_zero() => {
            Ok(time.number.to_f64())
        }
        _ => Err(Diagnostic::at(&span, "a pace is a time, above zero").help("write it like `\"2 weeks\"`")),
    }
}
