//! `downtime run`.

use clap::Args;

use super::flags::{OutputFlags, SamplingFlags, Subject};
use super::session::Session;
use super::{Outcome, Status, console, each_trial};
use crate::analysis::review::{Extras, Review, Reviewed};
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
    /// Try each verdict under the other plausible rulings, as a report always does
    #[arg(long, help_heading = "Output")]
    plausible: bool,
    /// Show which rules and table rows make and lose the gold
    #[arg(long, help_heading = "Output")]
    ledger: bool,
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
        let extras = if outputs.wants_document() { Extras::REPORT } else { Extras::default() };
        let extras = extras.and(self.plausible, self.ledger);
        let review = console::with_progress(|watch| Review::new(&scenario, &cases, &result, extras, &settings, watch))?;
        let shown = review.only(self.plausible, self.ledger);
        if self.each_trial {
            let eligible = cases.iter().zip(&result.cases).filter(|(_, result)| result.ineligible.is_none());
            each_trial::save(&eligible.map(|(case, _)| case).collect::<Vec<_>>(), &settings, &outputs)?;
            outputs.data.take().inspect(|path| console::wrote(path));
        }
        let method = Method { command: OutputFlags::command_line() };
        self.output.deliver(
            &outputs,
            &Reviewed { run: &result, review: &shown },
            || titled(content::run::brief_with(&result, &shown), &scenario),
            || titled(content::run::full_with(&result, &review, &method), &scenario),
            || content::run::data(&result),
        )?;
        Ok(if review.has_missed() { Status::Failed } else { Status::Done })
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
