//! One attempt at an activity, as the averages of what it takes and gives.

use indexmap::{IndexMap, IndexSet};

use super::supply::{is_kind_of, needs};
use crate::thresholds::{RELIABLE, ROUNDING};
use crate::{Action, ActivityInfo, Metric, Reward, Tried};
use downtime_rules::language::Name;

#[derive(Clone, Debug)]
pub struct Recipe {
    /// By a character who was given what it needs.
    pub run: Tried,
    pub days: f64,
    /// The mean change in each stock that passes between activities.
    pub changes: IndexMap<Name, f64>,
    /// How much of each has to be held as it starts.
    pub needs: IndexMap<Name, f64>,
    /// Whether the rules would let it start with less, as a sale of whatever is in stock does.
    pub starts_short: bool,
    /// The options that are not open to choice.
    pub(super) fixed: Vec<Name>,
    /// The stocks of which the rules read how much is held.
    read: Vec<Name>,
}

impl Recipe {
    /// `None` unless the attempt reliably comes to an end.
    pub(super) fn new(run: Tried, activity: &ActivityInfo, goods: &IndexSet<Name>, starts_short: bool) -> Option<Self> {
        let read = activity.draws_on().filter(|stock| activity.reads_stock(stock)).cloned().collect();
        let (fixed, none) = (activity.usual.options.keys().cloned().collect(), IndexMap::new());
        let blank = Self { run: run.clone(), days: 0.0, changes: none.clone(), needs: none, starts_short, fixed, read };
        blank.like(run, goods)
    }

    /// Another run of the same activity.
    pub(super) fn like(&self, run: Tried, goods: &IndexSet<Name>) -> Option<Self> {
        let figures = run.figures().filter(|figures| figures.finished.p >= RELIABLE)?;
        let is_good = |stock: &str| goods.iter().any(|good| is_kind_of(stock, good));
        let changes = figures.stocks.iter().map(|(stock, it)| (Name::new(stock), it.end.mean - it.start));
        let changes = changes.filter(|(stock, change)| is_good(stock) && change.abs() > ROUNDING).collect();
        let needs = needs(&run, |stock| self.read.iter().any(|read| is_kind_of(stock, read)));
        // What no activity makes cannot be kept up.
        let is_sustained = needs.keys().all(|stock| is_good(stock));
        is_sustained.then(|| Self { days: figures.days.mean, changes, needs, run: run.clone(), ..self.clone() })
    }

    pub fn action(&self) -> &Action {
        &self.run.variant.steps[0]
    }

    pub fn activity(&self) -> &Name {
        &self.action().activity
    }

    /// In one attempt.
    pub fn gives(&self, reward: &Reward) -> f64 {
        self.run.mean(&reward.score().map_or(Metric::Gold, |score| Metric::Gain(score.to_owned())))
    }

    pub fn change_in(&self, stock: &Name) -> f64 {
        self.changes.get(stock).copied().unwrap_or_default()
    }

    pub(super) fn products(&self) -> impl Iterator<Item = (&Name, f64)> {
        self.changes.iter().filter(|(_, change)| **change > 0.0).map(|(stock, change)| (stock, *change))
    }

    /// What it needs and does not use up.
    pub fn tools(&self) -> impl Iterator<Item = &Name> {
        self.needs.keys().filter(|stock| self.change_in(stock) >= 0.0)
    }

    /// What it makes that another needs.
    pub(super) fn makes_for<'a>(&'a self, user: &'a Self) -> impl Iterator<Item = (&'a Name, f64)> {
        let needs = user.needs.iter().filter(move |_| user.action() != self.action());
        needs.filter(|(stock, _)| self.change_in(stock) > 0.0).map(|(stock, need)| (stock, *need))
    }
}
