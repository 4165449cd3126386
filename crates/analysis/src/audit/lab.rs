//! Runs one rulebook's activities for any character, and turns a run into evidence.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Evidence, Finding};
use crate::command::run_command;
use crate::compare::Entrant;
use crate::plausible::Plausible;
use crate::run::{Approach, CaseResult, Settings, units};
use crate::search::{Bench, Plan, Pursuit, Tried};
use crate::sketch::Sketch;
use downtime_engine::stats::{Estimate, sort_by_figure};
use downtime_engine::{Figures, Watch};
use downtime_rules::quantity::display::Units;
use downtime_rules::rulebook::Rulebook;
use downtime_rules::scenario::{Case, Character, Strategy};

pub(super) struct Lab<'a> {
    pub book: &'a Rulebook,
    pub pursuits: Vec<Pursuit<'a>>,
    /// With no character and no steps.
    pub case: Case,
    pub units: Units,
    settings: Settings,
    watch: &'a Watch,
    benches: Mutex<FxHashMap<Sketch, Arc<Bench<'a>>>>,
}

/// A plan that a character has tried.
#[derive(Clone)]
pub(super) struct Probe {
    pub who: Sketch,
    pub tried: Tried,
}

impl Probe {
    /// `None` if it did not start, or had to wait.
    pub fn figures(&self) -> Option<&Figures> {
        self.tried.busy()
    }

    pub fn pay(&self) -> Option<Estimate> {
        pay(self.figures()?)
    }

    pub fn gains(&self) -> bool {
        self.pay().is_some_and(|pay| is_above(pay, 0.0))
    }

    pub fn loses(&self) -> bool {
        self.pay().is_some_and(|pay| is_above(pay.scaled(-1.0), 0.0))
    }
}

/// Gold a week, counting goods at their worth.
pub(super) fn pay(figures: &Figures) -> Option<Estimate> {
    let rate = figures.gold_per_week?;
    let with_goods = figures.net_worth.as_ref().map(|worth| worth.estimate().scaled(7.0 / figures.days.mean));
    Some(with_goods.unwrap_or(rate))
}

pub(super) fn mean_pay(result: &CaseResult) -> f64 {
    result.figures.as_ref().and_then(pay).map_or(0.0, |pay| pay.mean)
}

/// An audit makes hundreds of comparisons, so it asks for more than the usual 95%.
pub(super) fn is_above(value: Estimate, limit: f64) -> bool {
    value.mean - 3.5 * value.se > limit + 1e-9
}

impl<'a> Lab<'a> {
    pub fn new(entrant: &'a Entrant, settings: &Settings, watch: &'a Watch) -> Self {
        let case = Case {
            library: entrant.library.clone(),
            character: Character::default(),
            strategy: Strategy { name: String::new(), steps: Vec::new(), until: None },
            horizon: None,
            changes: entrant.changes.clone(),
            prices: entrant.prices.clone(),
        };
        let pursuits = Pursuit::all(&entrant.library, &entrant.book);
        let first = pursuits.first().and_then(|it| Plan::of([it.usual.clone()]).case(&case).ok());
        let units = first.as_ref().map(units).unwrap_or_default();
        Self { book: &entrant.book, pursuits, case, units, settings: *settings, watch, benches: Mutex::default() }
    }

    pub fn bench(&self, who: &Sketch) -> Arc<Bench<'a>> {
        let mut benches = self.benches.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || {
            let character = who.character(&self.case.library).unwrap_or_default();
            Arc::new(Bench::new(Case { character, ..self.case.clone() }, self.settings, self.watch))
        };
        benches.entry(who.clone()).or_insert_with(new).clone()
    }

    /// The trials of each case run so far, or `None` for one that was solved.
    pub fn trials(&self) -> Vec<Option<u64>> {
        let benches = self.benches.lock().unwrap_or_else(PoisonError::into_inner);
        let tried = benches.values().flat_map(|bench| bench.tried());
        tried.filter_map(|tried| Some(tried.figures()?.trials)).collect()
    }

    pub fn run(&self, who: &Sketch, plan: &Plan) -> Probe {
        Probe { who: who.clone(), tried: self.bench(who).run(plan) }
    }

    /// The same case solved exactly where it can be, for a figure that a finding quotes.
    pub fn exactly(&self, probe: Probe) -> Probe {
        let settings = Settings { approach: Approach::Solve, ..self.settings };
        let tried = Bench::new(self.bench(&probe.who).case.clone(), settings, self.watch).run(&probe.tried.plan);
        if tried.figures().is_some() { Probe { tried, ..probe } } else { probe }
    }

    /// Runs it for that character with whatever the plan requires, which with `may_grow` can be a higher level.
    pub fn qualified(&self, who: &Sketch, plan: &Plan, may_grow: bool) -> Probe {
        let as_is = self.run(who, plan);
        let is_barred = as_is.tried.result.as_ref().is_ok_and(|result| result.ineligible.is_some());
        let eligible = is_barred.then(|| who.made_eligible(&plan.case(&self.case).ok()?, may_grow)).flatten();
        eligible.map_or(as_is, |who| self.run(&who, plan))
    }

    /// The same character and activity, with the options that pay most.
    pub fn at_best(&self, probe: &Probe) -> Probe {
        Probe { who: probe.who.clone(), tried: self.bench(&probe.who).best_rate(&probe.tried.plan) }
    }

    /// What the middling one of the incomes that pay at all gives this character, with its defaults.
    pub fn wage(&self, who: &Sketch) -> Option<Probe> {
        let incomes = self.pursuits.iter().filter(|it| it.is_income());
        let mut paying: Vec<Probe> = incomes.map(|it| self.run(who, &it.steady())).filter(Probe::gains).collect();
        let rate = |probe: &Probe| probe.pay().map_or(0.0, |pay| pay.mean);
        sort_by_figure(&mut paying, rate);
        paying.get(paying.len().checked_sub(1)? / 2).cloned()
    }

    pub fn who(&self, probe: &Probe) -> String {
        probe.who.in_words(self.book)
    }

    pub fn command(&self, probe: &Probe) -> String {
        let trials = probe.tried.figures().map_or(Some(self.settings.trials), |figures| figures.trials);
        run_command(&self.case, &probe.tried.plan, &probe.who, trials.map(|trials| (trials, self.settings.seed)))
    }

    pub fn evidence<'p>(&self, probes: impl IntoIterator<Item = &'p Probe>) -> Vec<Evidence> {
        let one = |probe: &Probe| {
            Some(Evidence {
                what: probe.tried.plan.in_words(),
                who: self.who(probe),
                command: self.command(probe),
                result: probe.tried.result.clone().ok()?,
                case: probe.tried.plan.case(&self.bench(&probe.who).case).ok()?,
            })
        };
        probes.into_iter().filter_map(one).collect()
    }

    /// Tries a finding under the plausible rulings. `holds` gets the results of its first `count` pieces of evidence,
    /// and `otherwise` follows "then".
    pub fn tested(
        &self,
        finding: Finding,
        count: usize,
        otherwise: &str,
        holds: impl Fn(&[&CaseResult]) -> bool + Sync,
    ) -> Option<Finding> {
        let evidence = finding.evidence.get(..count)?;
        let (cases, results): (Vec<_>, Vec<_>) =
            evidence.iter().map(|it| (it.case.clone(), (*it.result).clone())).unzip();
        let trials = evidence.iter().filter_map(|it| it.figures()?.trials).min().unwrap_or(self.settings.trials);
        let plausible = Plausible::new(&cases, &results, &Settings { trials, ..self.settings }, self.watch);
        let judge = |results: &[&CaseResult]| Some(if holds(results) { "it stands" } else { otherwise }.to_owned());
        Some(Finding { robustness: plausible.verdict(&Vec::from_iter(0..count), &judge).ok()?, ..finding })
    }
}
