//! Answers a prepared request.

use serde::Serialize;

use super::Ask;
use super::prepare::{Opened, Prepared};
use crate::audit::{Audit, audit};
use crate::best::{Best, best};
use crate::compare::{Comparison, compare};
use crate::run::{Inquiry, Review, Run, Settings, run};
use crate::sweep::{Sweep, sweep};
use crate::trace::{Trace, trace};
use crate::tune::{Tuning, tune};
use crate::{Provenance, Verdict};
use downtime_engine::Watch;
use downtime_rules::language::{Diagnostics, Field};
use downtime_rules::scenario::Scenario;

/// Few enough to follow a slider.
pub const TRIALS_AT_A_GLANCE: u64 = 2_000;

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
        let library = match &self.opened {
            Opened::Scenario(scenario) => &scenario.library,
            Opened::Systems(systems) => systems[0].library(),
        };
        let answered = self.answer(depth, &Inquiry::new(watch)).map_err(|problems| library.in_own_coin(problems))?;
        Ok(Answer { byline: self.byline.clone(), answered })
    }

    fn answer(&self, depth: Depth, inquiry: &Inquiry) -> Result<Answered, Diagnostics> {
        let Self { settings, request, .. } = self;
        Ok(match (&self.opened, request.ask) {
            (Opened::Systems(systems), Ask::Audit) => Answered::Audit(audit(&systems[0], settings, inquiry)?),
            (Opened::Systems(systems), _) => Answered::Compare(compare(systems, request, settings, inquiry)?),
            (Opened::Scenario(it), Ask::Trace) => Answered::Trace(trace(it, request, settings.seed)?),
            (Opened::Scenario(it), Ask::Sweep) => Answered::Sweep(sweep(it, request, settings, inquiry)?),
            (Opened::Scenario(it), Ask::Tune) => {
                Answered::Tune(tune(it, request, depth == Depth::Report, settings, inquiry)?)
            }
            (Opened::Scenario(it), Ask::Best) => Answered::Best(best(it, request, settings, inquiry)?),
            (Opened::Scenario(it), _) => Answered::Run(self.run(it, depth, inquiry)?),
        })
    }

    fn run(&self, scenario: &Scenario, depth: Depth, inquiry: &Inquiry) -> Result<RunAnswer, Diagnostics> {
        let most_trials = if depth == Depth::Glance { TRIALS_AT_A_GLANCE } else { u64::MAX };
        let timeline = matches!(depth, Depth::Cases | Depth::Report);
        let settings = &Settings { trials: self.settings.trials.min(most_trials), timeline, ..self.settings };
        let run = run(&scenario.cases(), settings, inquiry.watch)?;
        let (request, mut review, mut analyses) = (&self.request, Review::of_targets(scenario, &run)?, Vec::new());
        if matches!(depth, Depth::Summary | Depth::Report) {
            review = Review::new(scenario, &run, request, depth == Depth::Report, settings, inquiry)?;
            analyses =
                self.sections.iter().map(|section| section.execute(depth, inquiry.watch)).collect::<Result<_, _>>()?;
        }
        let asked = review.only(request.is_on(Field::Plausible)?, request.is_on(Field::Ledger)?);
        Ok(RunAnswer { run, review: asked, review_for_report: review, analyses })
    }
}

impl Answer {
    /// `None` for a trace, which has only its seed.
    pub fn provenance(&self) -> Option<&Provenance> {
        Some(match &self.answered {
            Answered::Run(RunAnswer { run, .. }) | Answered::Tune(Tuning { after: run, .. }) => &run.provenance,
            Answered::Sweep(Sweep { provenance, .. })
            | Answered::Best(Best { provenance, .. })
            | Answered::Compare(Comparison { provenance, .. })
            | Answered::Audit(Audit { provenance, .. }) => provenance,
            Answered::Trace(_) => return None,
        })
    }

    pub fn has_missed_a_target(&self) -> bool {
        match &self.answered {
            Answered::Run(RunAnswer { review, analyses, .. }) => {
                review.targets.iter().any(|target| target.verdict == Verdict::Missed)
                    || analyses.iter().any(|section| section.result.has_missed_a_target())
            }
            Answered::Tune(tuning) => !tuning.met,
            _ => false,
        }
    }
}
