//! What an activity is done for: gold, or the rulebook's score.

use crate::thresholds::{Confidence, exactly};
use crate::{Metric, Tried};
use downtime_engine::stats::Estimate;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reward {
    Gold,
    /// Gold is then its cost.
    Score(String),
}

impl Reward {
    pub fn score(&self) -> Option<&str> {
        if let Self::Score(name) = self { Some(name) } else { None }
    }

    /// For each week, with goods at their worth.
    pub fn rate(&self) -> Metric {
        self.score().map_or(Metric::PayWithGoods, |name| Metric::PerWeek(name.to_owned()))
    }

    /// The same without goods.
    pub fn rate_in_hand(&self) -> Metric {
        if *self == Self::Gold { Metric::Pay } else { self.rate() }
    }

    /// Over a whole trial.
    pub fn total(&self) -> Metric {
        self.score().map_or(Metric::Gold, |name| Metric::Gain(name.to_owned()))
    }

    /// A run's rate, if it has one that does not depend on the horizon.
    pub(crate) fn of(&self, run: &Tried) -> Option<Estimate> {
        run.rate(&self.rate())
    }

    pub(crate) fn is_gained(&self, run: &Tried) -> bool {
        self.of(run).is_some_and(|rate| Confidence::AmongMany.above(rate, exactly(0.0)))
    }

    pub(crate) fn is_lost(&self, run: &Tried) -> bool {
        self.of(run).is_some_and(|rate| Confidence::AmongMany.above(exactly(0.0), rate))
    }

    /// The gold that a run spends on each point of a score, which is below zero if it earns both.
    pub fn cost_of_a_point(&self, run: &Tried) -> Option<Estimate> {
        run.get(&Metric::CostOfAPoint(self.score()?.to_owned()))
    }

    /// Whether it is a score that the run is seen to pay for.
    pub(crate) fn is_bought(&self, run: &Tried) -> bool {
        let is_poorer = |worth| Confidence::Shown.above(exactly(0.0), worth);
        self.score().is_some() && run.get(&Metric::NetWorth).is_some_and(is_poorer)
    }
}
