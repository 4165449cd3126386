//! What is one option or one purchase worth? Sets two cases side by side only where nothing else differs.

use serde::Serialize;

use super::plan::{Choice, Outlay, PlannedStep};
use super::{CaseResult, Standing, downtime_gold};
use crate::thresholds::{Confidence, ROUNDING};
use crate::{ByFigure, Metric, distinct, label};
use downtime_engine::stats::Estimate;

/// What comes of making one change, for one character.
#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    /// The places of the case without the change, and of the one with it.
    pub from: usize,
    pub to: usize,
    #[serde(flatten)]
    pub change: Change,
    #[serde(flatten)]
    pub metric: Metric,
    /// The difference in that figure.
    pub difference: Estimate,
    /// Whether the trials show that there is one.
    pub is_shown: bool,
    /// Where the figure is not pay, the difference in gold: for each week, or for the whole of a project.
    pub gold: Option<Estimate>,
    /// What has to be spent once to make the change.
    pub outlay: Option<Outlay>,
    /// The days until it has made that up. `None` if it never does, or if the figure is not pay.
    pub payback: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    Option {
        name: String,
        was: String,
        is: String,
    },
    /// One more step, which is an activity with the options that are set for it.
    Step {
        name: String,
        options: Vec<(String, String)>,
    },
}

impl Change {
    pub fn name(&self) -> &str {
        let (Self::Option { name, .. } | Self::Step { name, .. }) = self;
        name
    }
}

/// Each case against the first in the file that differs from it by just one option, and against the one that lacks
/// just one of its steps.
pub fn effects(cases: &[CaseResult]) -> Vec<Effect> {
    let mut found: Vec<Effect> = Vec::new();
    for (to, with) in cases.iter().enumerate().filter(|(_, case)| !case.plan.steps.is_empty()) {
        let is_alike = |(_, it): &(usize, &CaseResult)| {
            (&it.character, &it.plan.terms, it.merit()) == (&with.character, &with.plan.terms, with.merit())
        };
        let alike = || cases.iter().enumerate().filter(is_alike);
        for (from, without) in alike().take_while(|(from, _)| *from < to) {
            let Some(&[(was, is)]) = differences(&without.plan.steps, with.plan.steps.iter()).as_deref() else {
                continue;
            };
            let name = label(&is.option);
            if !found.iter().any(|it| it.to == to && it.change.name() == name) {
                let change = Change::Option { name, was: was.value.clone(), is: is.value.clone() };
                let effect = Effect::new(cases, [from, to], change);
                found
                    .extend(effect.map(|effect| effect.bought(is.price.filter(|_| is_dearer(is, was)), None, without)));
            }
        }
        // What is bought may have to be named again as an option of the step that uses it.
        let lacking = alike().flat_map(|(from, without)| {
            with.plan.steps.iter().enumerate().filter_map(move |(extra, step)| {
                let rest = with.plan.steps.iter().enumerate().filter(|(place, _)| *place != extra).map(|it| it.1);
                let differences = differences(&without.plan.steps, rest)?.len();
                (differences <= usize::from(step.outlay.is_some())).then_some((differences, from, step))
            })
        });
        if let Some((_, from, step)) = lacking.min_by_key(|(differences, ..)| *differences) {
            let set = step.options.iter().filter(|it| it.is_set).map(|it| (label(&it.option), it.value.clone()));
            let effect =
                Effect::new(cases, [from, to], Change::Step { name: label(&step.activity), options: set.collect() });
            found.extend(effect.map(|effect| effect.bought(step.outlay, Some(with), &cases[from])));
        }
    }
    found
}

/// Going back to something cheaper is no purchase.
fn is_dearer(is: &Choice, was: &Choice) -> bool {
    is.price.is_some_and(|price| was.price.is_none_or(|old| price.gold > old.gold))
}

/// The options that differ between two runs of steps. `None` if anything else does.
fn differences<'a>(
    one: &'a [PlannedStep],
    other: impl Iterator<Item = &'a PlannedStep>,
) -> Option<Vec<(&'a Choice, &'a Choice)>> {
    let other = Vec::from_iter(other);
    let steps = || one.iter().zip(&other);
    if one.len() != other.len() || !steps().all(|(a, b)| a.is_like(b)) {
        return None;
    }
    let mut differing = Vec::from_iter(steps().flat_map(|(a, b)| a.options.iter().zip(&b.options)));
    differing.retain(|(a, b)| !a.value.eq_ignore_ascii_case(&b.value) && (a.is_set || b.is_set));
    differing.dedup_by_key(|(a, b)| (&a.option, &a.value, &b.value));
    Some(differing)
}

impl Effect {
    fn new(cases: &[CaseResult], [from, to]: [usize; 2], change: Change) -> Option<Self> {
        let both = |metric: &Metric| metric.of(&cases[to]).zip(metric.of(&cases[from]));
        let metric = match cases[to].merit() {
            Metric::Duration if both(&Metric::Duration).is_none() => Metric::Finished,
            merit => merit,
        };
        let (with, without) = both(&metric)?;
        let total = |case: usize| Some(downtime_gold(cases[case].figures.as_ref()?).estimate());
        let gold = match metric {
            Metric::Pay | Metric::Finished => None,
            Metric::PerWeek(_) => both(&Metric::Pay),
            _ => total(to).zip(total(from)),
        };
        let gold = gold.filter(|(a, b)| Confidence::Shown.differ(*a, *b)).map(|(a, b)| a.minus(&b));
        let (difference, is_shown) = (with.minus(&without), Confidence::Among(cases.len()).differ(with, without));
        Some(Self { from, to, change, metric, difference, is_shown, gold, outlay: None, payback: None })
    }

    /// With the time that an outlay takes to pay for itself at steady pay, counting what could have been earned while
    /// it was being made. `paid_in` is the case with the change, if its own pay already bears the outlay.
    fn bought(self, outlay: Option<Outlay>, paid_in: Option<&CaseResult>, without: &CaseResult) -> Self {
        let payback = || {
            let (Outlay { gold, days }, old) = (outlay?, Metric::Pay.of(without)?.mean / 7.0);
            let mut new = old + self.difference.mean / 7.0;
            if let Some(case) = paid_in {
                let span = Metric::Days.of(case)?.mean;
                new = Some((new * span + gold) / (span - days)).filter(|_| span > days)?;
            }
            let noise = self.difference.margin() / 7.0 + ROUNDING;
            (self.metric == Metric::Pay && new - old > noise).then(|| (gold + new * days) / (new - old))
        };
        Self { outlay, payback: payback(), ..self }
    }

    /// How far it moves its figure, as far as the trials show.
    pub fn size(&self) -> f64 {
        if self.is_shown { self.difference.mean.abs() } else { 0.0 }
    }
}

/// The option that most often settles whether a case is ahead.
pub fn deciding<'a>(standings: &[&Standing], effects: &'a [Effect]) -> Option<&'a Change> {
    let is_ahead = |case: usize| standings.iter().any(|standing| standing.ahead.contains(&case));
    let settles = |it: &&Effect| matches!(it.change, Change::Option { .. }) && is_ahead(it.from) != is_ahead(it.to);
    let settling = effects.iter().filter(settles).sorted_by_figure(|it| it.size());
    let count = |name: &str| distinct(settling.iter().filter(|it| it.change.name() == name).map(|it| it.to)).len();
    settling.iter().max_by_key(|it| count(it.change.name())).map(|it| &it.change)
}
