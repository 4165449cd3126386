//! Trying many strategies for one character, and climbing towards the best.

mod dial;
mod plan;
mod pursuit;

use std::sync::{Arc, Mutex};

pub use dial::{Daring, Dial, times};
use indexmap::IndexMap;
pub use plan::{Move, Plan};
pub use pursuit::{Pursuit, chains};

use super::run::{CaseResult, Settings, run_case};
use downtime_engine::parallel;
use downtime_engine::stats::{Estimate, sort_by_figure};
use downtime_engine::{Figures, Model, Purpose, Watch};
use downtime_rules::language::Diagnostic;
use downtime_rules::rulebook::Rulebook;
use downtime_rules::scenario::{Case, Strategy};

/// Up to this many combinations of options are all tried. More are tried one option at a time.
const MOST_COMBINATIONS: usize = 24;
const MOST_PASSES: usize = 3;
const FEWEST_TRIALS: u64 = 20;
/// A trial with more rolls and other events than this, and no tables to speed it, counts as several.
const EVENTS_A_TRIAL: u64 = 600;
/// What an attempt counts as, when the one that was followed ran to the horizon.
const STUCK: u64 = 40;

/// A plan that has been run.
#[derive(Clone, Debug)]
pub struct Tried {
    pub plan: Plan,
    pub result: Result<Arc<CaseResult>, Diagnostic>,
}

impl Tried {
    pub fn figures(&self) -> Option<&Figures> {
        self.result.as_ref().ok()?.figures.as_ref()
    }

    /// Its figures, if it never had to wait for something that it lacked.
    pub fn busy(&self) -> Option<&Figures> {
        self.figures().filter(|figures| figures.idle.iter().all(|idle| idle.days == 0.0))
    }

    pub fn rate(&self) -> Option<Estimate> {
        self.busy()?.gold_per_week
    }
}

/// Runs plans for one character, each only once.
pub struct Bench<'a> {
    /// Its steps are ignored.
    pub case: Case,
    settings: Settings,
    watch: &'a Watch,
    is_thrifty: bool,
    tried: Mutex<IndexMap<Plan, Tried>>,
}

impl<'a> Bench<'a> {
    pub fn new(case: Case, settings: Settings, watch: &'a Watch) -> Self {
        Self { case, settings, watch, is_thrifty: true, tried: Mutex::default() }
    }

    fn memory(&self) -> std::sync::MutexGuard<'_, IndexMap<Plan, Tried>> {
        self.tried.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    pub fn tried(&self) -> Vec<Tried> {
        self.memory().values().cloned().collect()
    }

    /// Gives every plan all of the trials, whatever they cost.
    pub fn unsparing(self) -> Self {
        Self { is_thrifty: false, ..self }
    }

    /// A long or a slow plan has fewer trials, and a goal that cannot be reached needs hardly any. The cost is counted
    /// and never timed, so that the result is the same on any machine.
    fn affordable(&self, plan: &Plan, case: &Case) -> Result<u64, Diagnostic> {
        let trials = self.settings.trials;
        let has_goal = case.strategy.until.is_some() || plan.steps.iter().all(|step| step.times.is_some());
        let rolled = Model::compile(case, Purpose::Rolling, false)?;
        let mut events = 0;
        let followed = rolled.ineligible().is_none().then(|| rolled.follow(0, 0, |_| events += 1).ok());
        let Some(trial) = followed.flatten() else { return Ok(trials) };
        let is_stuck = has_goal && case.strategy.until.is_none() && !trial.finished;
        let tabulated =
            (events > 4 * EVENTS_A_TRIAL).then(|| Model::compile(case, Purpose::Sampling { trials: 1 }, false));
        let weight = match tabulated.transpose()? {
            Some(model) if has_goal && model.never_finishes().is_some() => trials,
            Some(_) if is_stuck => STUCK,
            Some(model) if !model.has_tables() => events / EVENTS_A_TRIAL,
            Some(_) => events / EVENTS_A_TRIAL / 10,
            None => 1,
        };
        let years = plan.weeks.map_or(1, |weeks| u64::from(weeks / 52));
        Ok((trials / weight.max(years).max(1)).max(FEWEST_TRIALS).min(trials))
    }

    fn work_out(&self, plan: &Plan) -> Result<Arc<CaseResult>, Diagnostic> {
        let case = plan.case(&self.case)?;
        let trials = if self.is_thrifty { self.affordable(plan, &case)? } else { self.settings.trials };
        run_case(&case, &Settings { trials, ..self.settings }, self.watch).map(Arc::new)
    }

    pub fn run(&self, plan: &Plan) -> Tried {
        self.run_all(std::slice::from_ref(plan)).remove(0)
    }

    pub fn run_all(&self, plans: &[Plan]) -> Vec<Tried> {
        let recall = |plan: &Plan| self.memory().get(plan).cloned();
        let run =
            |plan: &Plan| recall(plan).unwrap_or_else(|| Tried { plan: plan.clone(), result: self.work_out(plan) });
        let all = parallel::each(plans, run);
        self.memory().extend(all.iter().map(|tried| (tried.plan.clone(), tried.clone())));
        all
    }

    /// The best plan that the dials lead to from `start`. Every value of a dial is tried, so none need be monotonic. A
    /// gain smaller than its own error is not taken, which leaves an option that does not matter at its default.
    pub fn climb(&self, start: &Plan, dials: &[Dial], score: &dyn Fn(&Tried) -> Option<Estimate>) -> Tried {
        let better = |held: Tried, next: Tried| match (score(&held), score(&next)) {
            (Some(old), Some(new)) if new.minus(&old).mean <= new.minus(&old).se + 1e-9 * old.mean.abs() => held,
            (_, Some(_)) => next,
            (_, None) => held,
        };
        let mut best = self.run(start);
        if let Some(plans) = combinations(start, dials) {
            return self.run_all(&plans).into_iter().fold(best, better);
        }
        for _ in 0..MOST_PASSES {
            let before = best.plan.clone();
            for dial in dials {
                best = self.run_all(&dial.turns(&best.plan)).into_iter().fold(best, better);
            }
            if best.plan == before {
                break;
            }
        }
        best
    }

    /// The options that earn most in a week, with any amount that has no limit left at its default.
    pub fn best_rate(&self, start: &Plan) -> Tried {
        self.climb(start, &Dial::all(start, &self.case, Daring::Modest), &Tried::rate)
    }
}

/// Every combination of the dials, if there are few enough.
pub fn combinations(start: &Plan, dials: &[Dial]) -> Option<Vec<Plan>> {
    dials.iter().try_fold(vec![start.clone()], |plans, dial| {
        Some(plans.iter().flat_map(|plan| dial.turns(plan)).collect::<Vec<_>>())
            .filter(|plans| plans.len() <= MOST_COMBINATIONS)
    })
}

/// A case with no steps and no goal, for plans to fill.
pub fn blank(case: &Case) -> Case {
    Case { strategy: Strategy { name: String::new(), steps: Vec::new(), until: None }, ..case.clone() }
}

/// Each of a rulebook's incomes that the case's character can follow, with the options that earn most, richest first.
/// The steps repeat without limit, and the rates are the search's own, so run a step afresh for a figure to report.
pub fn best_incomes(case: &Case, book: &Rulebook, settings: &Settings, watch: &Watch) -> Vec<(Move, Estimate)> {
    let settings = Settings { trials: settings.trials.min(4000), seed: !settings.seed, precision: None, ..*settings };
    let bench = Bench::new(Case { horizon: None, ..blank(case) }, settings, watch);
    let incomes = Pursuit::all(&case.library, book).into_iter().filter(Pursuit::is_income);
    let best = incomes.map(|income| bench.best_rate(&income.steady()));
    let mut found: Vec<_> =
        best.filter_map(|best| Some((Move { times: None, ..best.plan.steps[0].clone() }, best.rate()?))).collect();
    sort_by_figure(&mut found, |(_, it)| -it.mean);
    found
}
