//! `downtime run`.

use clap::Args;
use serde::Serialize;

use super::analyses::{self, Answered};
use super::flags::{OutputFlags, SamplingFlags, Subject};
use super::session::{Session, Within};
use super::{Analyse, Outcome, Status, console, each_trial};
use downtime_analysis::review::{Extras, Review, Reviewed};
use downtime_analysis::run::{self, Settings};
use downtime_report::Document;
use downtime_report::content;
use downtime_rules::scenario::Scenario;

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

impl Analyse for Run {
    fn output(&self) -> &OutputFlags {
        &self.output
    }

    fn once(&self, session: &Session) -> Outcome {
        let scenario = self.subject.scenario(session)?;
        let questions = analyses::questions(&scenario, self.subject.what(), &self.sampling, session)?;
        let within = Within { outputs: self.output.outputs(session)?, scenario: None, is_rehearsal: false };
        let outputs = &within.outputs;
        let usual = Settings { timeline: outputs.wants_document(), ..Settings::default() };
        let settings = self.sampling.settings(Some(&scenario), usual)?;
        let cases = scenario.cases();
        let result = session.work(|watch| run::run(&cases, &settings, watch))?;
        let extras = if outputs.wants_document() { Extras::REPORT } else { Extras::default() };
        let extras = extras.and(self.plausible, self.ledger);
        let review = session.work(|watch| Review::new(&scenario, &cases, &result, extras, &settings, watch))?;
        let shown = review.only(self.plausible, self.ledger);
        let overrides = self.subject.overrides()?;
        let answers = questions.iter().map(|question| question.answer(&overrides, &within, session));
        let analyses: Vec<Answered> = answers.collect::<Result<_, _>>()?;
        // The analyses may have read more files, which no output may replace.
        let mut outputs = self.output.outputs(session)?;
        if self.each_trial {
            let eligible = cases.iter().zip(&result.cases).filter(|(_, result)| result.ineligible.is_none());
            each_trial::save(&eligible.map(|(case, _)| case).collect::<Vec<_>>(), &settings, &outputs)?;
            outputs.data.take().inspect(|path| console::wrote(path));
        }
        let brief = || {
            let mut document = content::run::brief_with(&result, &shown);
            analyses.iter().for_each(|analysis| _ = document.include(analysis.brief.clone()));
            titled(document, &scenario)
        };
        let parts = || analyses.iter().map(|analysis| analysis.full.clone()).collect();
        self.output.deliver(
            session,
            &outputs,
            &WithAnalyses { own: Reviewed { run: &result, review: &shown }, analyses: &analyses },
            brief,
            || titled(content::run::full_with_parts(&result, &review, parts(), &OutputFlags::method()), &scenario),
            || content::run::data(&result),
        )?;
        let failed = review.has_missed() || analyses.iter().any(|analysis| analysis.failed);
        Ok(if failed { Status::Failed } else { Status::Done })
    }
}

#[derive(Serialize)]
struct WithAnalyses<'a> {
    #[serde(flatten)]
    own: Reviewed<'a>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    analyses: &'a [Answered],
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
