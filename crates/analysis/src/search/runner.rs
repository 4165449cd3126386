//! Runs variants of cases, each only once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use crate::run::{Approach, CaseResult, Inquiry, Settings, downtime_gold};
use crate::thresholds::{Confidence, ROUNDING, USUALLY, exactly};
use crate::{Metric, Variant};
use downtime_engine::stats::Estimate;
use downtime_engine::{Figures, parallel};
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Case;

/// What a budgeted run may spend on each trial that was asked for, in the engine's ticks.
const TICKS_A_TRIAL: u64 = 5000;

/// A variant that has been run.
#[derive(Clone, Debug)]
pub struct Tried {
    pub variant: Variant,
    pub outcome: Result<Arc<CaseResult>, Diagnostic>,
}

impl Tried {
    pub(crate) fn of(case: &Case, result: &CaseResult) -> Self {
        Self { variant: Variant::of(case.clone()), outcome: Ok(Arc::new(result.clone())) }
    }

    /// Itself, or the error that the rules ran into.
    pub(crate) fn checked(self) -> Result<Self, Diagnostic> {
        self.outcome.clone().map(|_| self)
    }

    pub fn result(&self) -> Option<&CaseResult> {
        self.outcome.as_deref().ok()
    }

    pub fn figures(&self) -> Option<&Figures> {
        self.result()?.figures.as_ref()
    }

    /// Why the character can never follow the strategy.
    pub fn ineligible(&self) -> Option<&String> {
        self.result()?.ineligible.as_ref()
    }

    pub fn rests_on_stand_in(&self) -> bool {
        self.result().is_some_and(|result| !result.stand_ins.is_empty())
    }

    pub fn get(&self, metric: &Metric) -> Option<Estimate> {
        metric.of(self.result()?)
    }

    /// 0 if it has no such figure.
    pub fn mean(&self, metric: &Metric) -> f64 {
        self.get(metric).map_or(0.0, |estimate| estimate.mean)
    }

    /// Whether it ever had to wait for something that it lacked.
    pub(crate) fn idles(&self) -> bool {
        self.figures().is_some_and(|figures| figures.idle.iter().any(|idle| idle.days > 0.0))
    }

    pub(crate) fn has_goal(&self) -> bool {
        self.result().is_some_and(|result| result.has_goal)
    }

    /// Its figures, unless it was held up: a goal was kept waiting, or a step could never start.
    pub fn played(&self) -> Option<&Figures> {
        let all_start = || (0..self.variant.steps.len()).all(|step| self.started(step));
        self.figures().filter(|_| !self.idles() || (!self.has_goal() && all_start()))
    }

    /// The same, if it also usually reached any goal that it has.
    pub fn completed(&self) -> Option<&Figures> {
        self.played().filter(|figures| figures.finished.p >= USUALLY || !self.has_goal())
    }

    /// Whether it has a goal that some trial did not reach.
    pub(crate) fn is_cut(&self) -> bool {
        self.has_goal() && self.figures().is_some_and(|figures| figures.finished.p < 1.0 - ROUNDING)
    }

    /// Whether a step ever started.
    pub(crate) fn started(&self, step: usize) -> bool {
        self.figures().is_some_and(|figures| match figures.attempts.get(step) {
            Some(attempts) => *attempts > 0.0,
            None => {
                let idle: f64 = figures.idle.iter().map(|idle| idle.days).sum();
                idle == 0.0
                    || downtime_gold(figures).max > 0.0
                    || self.result().is_some_and(|result| result.score.is_some() && result.lead().is_some())
                    || Confidence::Likely.above(exactly(figures.days.mean), exactly(idle))
            }
        })
    }

    pub(crate) fn takes_no_time(&self) -> bool {
        self.played().is_some_and(|figures| figures.days.max == 0.0)
    }

    /// A figure for each week. An attempt that may not end has none of its own, as it would depend on the horizon.
    pub(crate) fn rate(&self, metric: &Metric) -> Option<Estimate> {
        self.played().filter(|_| !self.is_cut()).and_then(|_| self.get(metric))
    }

    /// With goods at their worth.
    pub(crate) fn pay(&self) -> Option<Estimate> {
        self.rate(&Metric::PayWithGoods)
    }

    pub(crate) fn pay_in_coin(&self) -> Option<Estimate> {
        self.rate(&Metric::Pay)
    }
}

type Memory = IndexMap<Variant, Result<Arc<CaseResult>, Diagnostic>>;

pub struct Runner<'a> {
    pub settings: Settings,
    pub inquiry: &'a Inquiry<'a>,
    is_budgeted: bool,
    memory: Mutex<Memory>,
}

impl<'a> Runner<'a> {
    pub fn new(settings: Settings, inquiry: &'a Inquiry<'a>) -> Self {
        Self { settings, inquiry, is_budgeted: false, memory: Mutex::default() }
    }

    /// One that gives a long or a slow variant fewer trials, and a goal that cannot be reached hardly any.
    pub fn budgeted(settings: Settings, inquiry: &'a Inquiry<'a>) -> Self {
        Self { is_budgeted: true, ..Self::new(settings, inquiry) }
    }

    /// One like it that has run nothing, with another approach.
    pub fn with_approach(&self, approach: Approach) -> Self {
        Self { settings: Settings { approach, ..self.settings }, memory: Mutex::default(), ..*self }
    }

    /// A copy for work on another thread, which sees nothing that other copies run.
    pub fn branch(&self) -> Self {
        Self { memory: Mutex::new(self.memory().clone()), ..*self }
    }

    /// Takes in what a branch has run.
    pub fn merge(&self, branch: Self) {
        self.memory().extend(branch.memory().drain(..));
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Everything that it has run.
    pub fn tried(&self) -> Vec<Tried> {
        self.memory().iter().map(|(it, outcome)| Tried { variant: it.clone(), outcome: outcome.clone() }).collect()
    }

    pub fn run(&self, variant: &Variant) -> Tried {
        self.remember(self.work_out(variant, &self.settings))
    }

    /// They are remembered in order, however the threads finish.
    pub fn run_all(&self, variants: &[Variant]) -> Vec<Tried> {
        let all = parallel::each(variants, |variant| self.work_out(variant, &self.settings));
        all.into_iter().map(|tried| self.remember(tried)).collect()
    }

    /// Runs a small change to an earlier run, and does not try to solve it if that one had to be sampled.
    pub fn run_after(&self, earlier: &CaseResult, variant: &Variant) -> Tried {
        self.remember(self.work_out(variant, &self.settings.after(earlier)))
    }

    /// Runs it with the character given whatever it requires, which with `may_grow` can be a higher level.
    pub fn qualified(&self, variant: &Variant, may_grow: bool) -> Tried {
        let as_is = self.run(variant);
        let eligible = as_is.ineligible().and_then(|_| variant.made_eligible(may_grow));
        eligible.map_or(as_is, |variant| self.run(&variant))
    }

    fn remember(&self, tried: Tried) -> Tried {
        self.memory().insert(tried.variant.clone(), tried.outcome.clone());
        tried
    }

    fn work_out(&self, variant: &Variant, settings: &Settings) -> Tried {
        let known = self.memory().get(variant).cloned();
        let outcome = known.unwrap_or_else(|| {
            let case = variant.case()?;
            if !self.is_budgeted {
                return self.inquiry.run(&case, settings).map(Arc::new);
            }
            // A long trial evens out its own luck.
            let years = variant.weeks.map_or(1, |weeks| u64::from(weeks / 52).max(1));
            let ticks = settings.trials.saturating_mul(TICKS_A_TRIAL);
            self.inquiry.run_within(&case, &settings.with_fewer(settings.trials / years), Some(ticks)).map(Arc::new)
        });
        Tried { variant: variant.clone(), outcome }
    }
}
