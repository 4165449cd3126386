//! What makes one strategy better than another.

use std::collections::BTreeSet;

use super::sought::Sought;
use crate::run::downtime_gold;
use crate::thresholds::{Confidence, ROUNDING, USUALLY, exactly};
use crate::{ActivityInfo, Metric, Tried};
use downtime_engine::stats::{Estimate, Share, z95};
use downtime_rules::language::Name;
use downtime_rules::rulebook::Deed;

#[derive(Clone, Debug)]
pub(super) struct Aim {
    pub sought: Sought,
    pub has_goal: bool,
    pub most_risk: Option<f64>,
    pub risk_of: Option<Name>,
    /// Whether a risk has to be shown to be within the limit. A first round has too few trials for that.
    pub is_strict: bool,
}

impl Aim {
    /// Whether an activity is worth building a strategy on. The rules do not always show what raises a figure, and
    /// then any is.
    pub fn is_served_by(&self, activity: &ActivityInfo, all: &[ActivityInfo]) -> bool {
        match self.sought.gathered() {
            _ if self.has_goal => true,
            Some(name) => activity.raises(name) || all.iter().all(|other| !other.raises(name)),
            None => self.sought.figure().is_some() || activity.does(Deed::Earn),
        }
    }

    /// Higher is better. A trial that does not reach the goal counts as the whole horizon, so that a gamble which
    /// is quick when it works is not ranked on those times alone. Gold counts what the attempt under way at the
    /// horizon has still to lose, and not what it has still to earn.
    pub fn merit(&self, tried: &Tried) -> Option<Estimate> {
        let figures = tried.figures()?;
        let has_started = (0..tried.variant.steps.len()).any(|step| tried.started(step));
        match &self.sought {
            Sought::Speed => (figures.finished.p > 0.0).then(|| figures.days.estimate().scaled(-1.0)),
            Sought::Gold => {
                let owed = figures.unfinished.map(|it| it.gold).filter(|gold| gold.mean < 0.0).unwrap_or(exactly(0.0));
                has_started.then(|| downtime_gold(figures).estimate().plus(&owed))
            }
            Sought::Other(aim, figure) => {
                // A strategy that stops when its `times` are up does not keep up its rate to the horizon.
                let is_rate = matches!(figure.metric, Some(Metric::Pay | Metric::PerWeek(_)));
                let stops_early = !self.has_goal && figures.finished.p > 0.0 && tried.result()?.has_goal;
                let reading = self.sought.read(tried).filter(|_| has_started && !(is_rate && stops_early))?;
                let mean = figure.metric.as_ref().and_then(|metric| tried.get(metric));
                let value = mean.unwrap_or(Estimate { mean: reading.value, se: reading.margin() / z95() });
                (!self.has_goal || figures.finished.p > 0.0).then(|| value.scaled(if aim.most { 1.0 } else { -1.0 }))
            }
        }
    }

    /// Whether it does well only by leaving the goal aside, as working for ever is the cheapest way to anything.
    pub fn shirks(&self, tried: &Tried) -> bool {
        let is_beside_goal = self.sought.figure().is_some_and(|figure| figure.metric != Some(Metric::Finished));
        self.has_goal && is_beside_goal && tried.mean(&Metric::Finished) < USUALLY
    }

    pub fn risk(&self, tried: &Tried) -> Option<Share> {
        let figures = tried.figures()?;
        let missed = |Share { p, low, high }| Share { p: 1.0 - p, low: 1.0 - high, high: 1.0 - low };
        // With no distribution of gold, its least value shows only whether there is any risk.
        let is_possible = f64::from(figures.gold.min < 0.0);
        let unknown = Share { p: is_possible, low: 0.0, high: is_possible };
        match &self.risk_of {
            Some(tally) => Some(figures.share_with(tally)),
            None if self.has_goal => Some(missed(figures.finished)),
            None => Some(figures.loss.unwrap_or(unknown)),
        }
    }

    /// No risk at all always needs proof.
    pub fn allows(&self, tried: &Tried) -> bool {
        let is_within = |risk: Share, most: f64| match most {
            0.0 => risk.is_never(),
            _ => (if self.is_strict { risk.high } else { risk.p }) <= most * (1.0 + ROUNDING),
        };
        self.risk(tried).is_some_and(|risk| self.most_risk.is_none_or(|most| is_within(risk, most)))
    }

    /// Whether the trials leave it open that the risk is within the limit.
    pub fn is_in_doubt(&self, tried: &Tried) -> bool {
        let risk = self.risk(tried).zip(self.most_risk);
        risk.is_some_and(|(risk, most)| risk.low <= most && most < risk.high)
    }

    /// The merit within the limit on risk. Past it, less risk is better, which leads a search back inside.
    /// So is reaching the goal more often, for a strategy that shirks it.
    pub fn score(&self, tried: &Tried) -> Option<Estimate> {
        const PAST_THE_LIMIT: f64 = -1e18;
        let merit = self.merit(tried)?;
        Some(match self.allows(tried) {
            true if self.shirks(tried) => exactly(PAST_THE_LIMIT * (1.0 - tried.mean(&Metric::Finished))),
            true => merit,
            false => exactly(PAST_THE_LIMIT * (1.0 + self.risk(tried)?.p)),
        })
    }

    /// Of strategies that are tied, the least of these wins: the simplest, but first one that none is shown to
    /// undercut where gold is only a cost.
    pub fn drawbacks(&self, tried: &Tried, tied: &[&Tried]) -> (bool, usize) {
        let gold = |tried: &Tried| Some(downtime_gold(tried.figures()?).estimate());
        let undercuts =
            |other: &&Tried| gold(other).zip(gold(tried)).is_some_and(|(a, b)| Confidence::Shown.above(a, b));
        (self.sought.figure().is_some() && tied.iter().any(undercuts), tried.variant.complexity())
    }

    pub fn are_tied(&self, a: &Tried, b: &Tried) -> bool {
        [Self::score, Self::merit]
            .iter()
            .all(|read| read(self, a).zip(read(self, b)).is_some_and(|(a, b)| !Confidence::Shown.differ(a, b)))
    }

    /// Leaves out each strategy that adds activities to a simpler one, and does not gain so many standard errors by them.
    pub fn without_padding(&self, ranked: Vec<Tried>, errors: f64) -> Vec<Tried> {
        let all = Vec::from_iter(ranked.iter().filter_map(|it| Some((it, it.variant.kind(), self.score(it)?))));
        let is_padded = |tried: &Tried, kind: &BTreeSet<_>, score: Estimate| {
            let fewer = all.iter().filter(|(_, other, _)| other.len() < kind.len() && other.is_subset(kind));
            let mut as_good = fewer.filter(|(.., other)| score.mean - other.mean <= errors * score.minus(other).se);
            as_good.any(|(other, ..)| {
                self.most_risk.is_none() || self.risk(other).map(|it| it.p) <= self.risk(tried).map(|it| it.p)
            })
        };
        all.iter().filter(|(it, kind, score)| !is_padded(it, kind, *score)).map(|(it, ..)| (*it).clone()).collect()
    }

    /// Best first, leaving out what has no merit and what plays out exactly as a simpler strategy does.
    pub fn ranked(&self, mut all: Vec<Tried>) -> Vec<Tried> {
        let key = |tried: &Tried| {
            let gold = downtime_gold(tried.figures()?);
            let thrift = self.sought.figure().map_or(0.0, |_| gold.mean);
            Some([self.score(tried)?.mean, self.merit(tried)?.mean, thrift, -gold.sd])
        };
        let uses_each_step = |tried: &Tried| (0..tried.variant.steps.len() - 1).all(|step| tried.started(step));
        all.retain(|tried| key(tried).is_some() && uses_each_step(tried));
        all.sort_by_key(|tried| tried.variant.complexity());
        all.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
        all.dedup_by_key(|tried| key(tried));
        all
    }
}
