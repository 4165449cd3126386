//! How one run stands beside another, in everything that a player is known to want more of, or less.

use crate::thresholds::Confidence::{AmongMany, Likely};
use crate::thresholds::{NOTICEABLE, exactly};
use crate::{Counter, Metric, Reward, Tried};
use downtime_engine::stats::Estimate;
use downtime_rules::language::Name;
use downtime_rules::language::syntax::TallyKind;

#[derive(Clone, Debug)]
pub(super) struct Yardstick {
    pub reward: Reward,
    /// Whether it judges by the week, as against by the attempt.
    pub is_rated: bool,
    /// The stocks that are worth having, each with whether it has a price.
    pub goods: Vec<(Name, bool)>,
}

#[derive(Default)]
pub(super) struct Standing {
    /// Each figure that it is worse in, with the gap as a share of the larger. The reward comes first.
    pub behind: Vec<(Metric, f64)>,
    pub ahead: Vec<Metric>,
    /// Whether they differ in something that may be good or bad, such as a plain tally.
    pub differs: bool,
}

impl Standing {
    /// The first figure that it is worse in, if it is better in nothing but perhaps in failures.
    pub fn shortfall(&self) -> Option<&(Metric, f64)> {
        self.behind.first().filter(|_| self.ahead.iter().all(|metric| *metric == Metric::Failures))
    }
}

impl Yardstick {
    /// What an attempt is chiefly done for.
    pub fn chief(&self, run: &Tried) -> Metric {
        if self.is_rated && !run.takes_no_time() { self.reward.rate() } else { self.reward.total() }
    }

    /// Nothing is known of a run that was not seen through.
    pub fn compare(&self, ours: &Tried, theirs: &Tried) -> Standing {
        let Some(figures) = ours.completed().zip(theirs.completed()).map(<[_; 2]>::from) else {
            return Standing::default();
        };
        // A loss is no better for being spread over more time.
        let gains = [ours, theirs].iter().any(|run| !run.has_goal() || run.mean(&self.reward.rate()) > 0.0);
        let by_week = self.is_rated && gains && !ours.takes_no_time() && !theirs.takes_no_time();
        let gain = |name: &str| if by_week { Metric::PerWeek(name.into()) } else { Metric::Gain(name.into()) };
        let mut wanted = Vec::from_iter(self.reward.score().map(gain));
        wanted.push(if by_week { Metric::PayWithGoods } else { Metric::Gold });
        let goods = self.goods.iter().filter(|(name, _)| self.reward.score() != Some(name));
        wanted.extend(goods.filter(|(_, is_priced)| !by_week || !is_priced).map(|(name, _)| gain(name)));
        let unwanted = [Metric::Days, Metric::Failures].into_iter().skip(usize::from(by_week));

        let mut standing = Standing::default();
        for (metric, sign) in wanted.into_iter().map(|it| (it, 1.0)).chain(unwanted.map(|it| (it, -1.0))) {
            let read = |run: &Tried| {
                let weeks = if by_week && metric == Metric::Failures { run.mean(&Metric::Days) / 7.0 } else { 1.0 };
                run.get(&metric).unwrap_or(exactly(0.0)).scaled(sign / weeks)
            };
            let [ours, theirs] = [ours, theirs].map(read);
            if AmongMany.above(theirs, ours) && gap(ours, theirs) > NOTICEABLE {
                standing.behind.push((metric, gap(ours, theirs)));
            } else if Likely.above(ours, theirs) {
                // A rare failure that is made a little rarer is no reason to choose, unless it is done away with.
                if metric == Metric::Failures && ours.mean < 0.0 && ours.mean - theirs.mean < NOTICEABLE {
                    continue;
                }
                standing.ahead.push(metric);
            }
        }
        let is_known = |it: &Counter| match it.tally {
            _ if self.reward.score() == Some(it.name) => true,
            Some(tally) => tally.kind == TallyKind::Failure || tally.money || self.is_rated,
            None => self.goods.iter().any(|(name, _)| **name == *it.name),
        };
        standing.differs = figures.into_iter().flat_map(Counter::all).filter(|it| !is_known(it)).any(|it| {
            let [ours, theirs] = [ours, theirs].map(|run| run.get(&Metric::Gain(it.name.into())));
            ours.zip(theirs).is_some_and(|(ours, theirs)| AmongMany.differ(ours, theirs))
        });
        standing
    }
}

fn gap(less: Estimate, more: Estimate) -> f64 {
    (more.mean - less.mean) / more.mean.abs().max(less.mean.abs())
}
