//! Answers a prepared request.

use serde::Serialize;

use super::Ask;
use super::prepare::{Prepared, Question};
use crate::audit::{Audit, audit};
use crate::best::{Best, best};
use crate::compare::{Comparison, compare};
use crate::review::{Extras, Review};
use crate::run::{Run, Settings, run};
use crate::sweep::{Sweep, sweep};
use crate::trace::{Trace, trace};
use crate::tune::{self, Tuning, tune};
use downtime_engine::Watch;
use downtime_rules::language::Diagnostics;

/// Few enough to follow a slider.
const TRIALS_AT_A_GLANCE: u64 = 2_000;

/// How much to work out, which depends on how the answer will be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Only a scenario's cases, from a few trials.
    Glance,
    /// Only a scenario's cases, with what their charts need.
    Cases,
    /// All that the summary, the JSON and the data hold.
    Summary,
    /// That, and what only a full report shows.
    Report,
}

#[derive(Debug)]
pub struct Answer {
    pub byline: Byline,
    pub answered: Answered,
}

/// The designer's own words at the top of a scenario.
#[derive(Clone, Debug, Default)]
pub struct Byline {
    pub title: Option<String>,
    pub author: Option<String>,
    pub notes: Option<String>,
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "an answer has only one")]
pub enum Answered {
    Run(RunAnswer),
    Trace(Trace),
    Sweep(Sweep),
    Tune(Tuning),
    Best(Best),
    Compare(Comparison),
    Audit(Audit),
}

#[derive(Debug, Serialize)]
pub struct RunAnswer {
    #[serde(flatten)]
    pub run: Run,
    /// Only the parts that were asked for by name, so that wanting a report does not change what is printed.
    #[serde(flatten)]
    pub review: Review,
    #[serde(skip)]
    pub review_for_report: Review,
    #[serde(skip)]
    pub analyses: Vec<SectionAnswer>,
}

/// The answer to one of a scenario's `[[analyses]]`.
#[derive(Debug)]
pub struct SectionAnswer {
    pub ask: Ask,
    pub heading: Option<String>,
    pub notes: Option<String>,
    pub result: Answer,
}

impl Prepared {
    pub fn execute(&self, depth: Depth, watch: &Watch) -> Result<Answer, Diagnostics> {
        let settings = &self.settings;
        let answered = match &self.question {
            Question::Run { scenario, plausible, ledger, sections } => {
                let most_trials = if depth == Depth::Glance { TRIALS_AT_A_GLANCE } else { u64::MAX };
                let timeline = matches!(depth, Depth::Cases | Depth::Report);
                let settings = &Settings { trials: settings.trials.min(most_trials), timeline, ..*settings };
                let cases = scenario.cases();
                let run = run(&cases, settings, watch)?;
                let (mut review, mut analyses) = (Review::default(), Vec::new());
                if matches!(depth, Depth::Summary | Depth::Report) {
                    let extras = if depth == Depth::Report { Extras::REPORT } else { Extras::default() };
                    review = Review::new(scenario, &cases, &run, extras.and(*plausible, *ledger), settings, watch)?;
                    analyses =
                        sections.iter().map(|section| section.execute(depth, watch)).collect::<Result<_, _>>()?;
                }
                Answered::Run(RunAnswer {
                    run,
                    review: review.only(*plausible, *ledger),
                    review_for_report: review,
                    analyses,
                })
            }
            Question::Trace { cases, lines } => Answered::Trace(trace(&cases[0], settings.seed, *lines)?),
            Question::Sweep(scenario, request) => Answered::Sweep(sweep(scenario, request, settings, watch)?),
            Question::Tune(scenario, request) => {
                let request = tune::Request { swings: depth == Depth::Report, ..request.clone() };
                Answered::Tune(tune(scenario, &request, settings, watch)?)
            }
            Question::Best(scenario, request) => Answered::Best(best(scenario, request, settings, watch)?),
            Question::Compare(request) => Answered::Compare(compare(request, settings, watch)?),
            Question::Audit(entrant) => Answered::Audit(audit(entrant, settings, watch)?),
        };
        Ok(Answer { byline: self.byline.clone(), answered })
    }
}

impl Answer {
    pub fn has_missed_a_target(&self) -> bool {
        match &self.answered {
            Answered::Run(RunAnswer { review, analyses, .. }) => {
                review.has_missed() || analyses.iter().any(|section| section.result.has_missed_a_target())
            }
            Answered::Tune(tuning) => !tuning.met,
            _ => false,
        }
    }
}
