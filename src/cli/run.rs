//! `downtime run`.

use clap::Args;

use super::flags::{OutputFlags, SamplingFlags, Subject};
use super::session::Session;
use super::{Outcome, Status, console, each_trial};
use crate::analysis::run::{self, Settings};
use crate::report::Document;
use crate::report::content::{self, Method};
use crate::scenario::Scenario;

const EXAMPLES: &str = "\
Examples:
  downtime run fishing --report fishing.html
  downtime run my_scenario.toml --trials 1000000 --json
  downtime run game_master.fishing --with rod=good --str 16
  downtime run careless_whisper.crime --class rogue --level 5 --until \"gold >= 1000 gp\"
  downtime run my_rules.md --exact --watch";

/// What happens? Gold, time and failures for a scenario or an activity
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    output: OutputFlags,
    /// Give --data a row for each trial, instead of for each case
    #[arg(long, requires = "data", conflicts_with = "exact", help_heading = "Output")]
    each_trial: bool,
}

impl Run {
    pub fn execute(&self) -> Outcome {
        Session::run(self.output.watch, |session| self.once(session))
    }

    fn once(&self, session: &Session) -> Outcome {
        let scenario = self.subject.scenario(session)?;
        let mut outputs = self.output.outputs(session)?;
        let usual = Settings { timeline: outputs.wants_document(), ..Settings::default() };
        let settings = self.sampling.settings(Some(&scenario), usual)?;
        let cases = scenario.cases();
        let result = console::with_progress(|watch| run::run(&cases, &settings, watch))?;
        if self.each_trial {
            let eligible = cases.iter().zip(&result.cases).filter(|(_, result)| result.ineligible.is_none());
            each_trial::save(&eligible.map(|(case, _)| case).collect::<Vec<_>>(), &settings, &outputs)?;
            outputs.data.take().inspect(|path| console::wrote(path));
        }
        let method = Method { command: OutputFlags::command_line() };
        self.output.deliver(
            &outputs,
            &result,
            || titled(content::run::brief(&result), &scenario),
            || titled(content::run::full(&result, &method), &scenario),
            || content::run::data(&result),
        )?;
        Ok(Status::Done)
    }
}

/// A document under the designer's own title, name and notes.
pub fn titled(document: Document, scenario: &Scenario) -> Document {
    let Scenario { title, author, notes, .. } = scenario;
    Document {
        title: title.clone().unwrap_or(document.title),
        author: author.clone(),
        notes: notes.clone(),
        ..document
    }
}
