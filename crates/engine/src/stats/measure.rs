//! What is known about one value over all trials.

use serde::Serialize;

use super::{Distribution, Estimate};

/// When it was solved exactly, `se` is 0, and the distribution and quantiles are missing if they cost too much.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Measure {
    pub mean: f64,
    pub se: f64,
    pub sd: f64,
    pub min: f64,
    pub p5: Option<f64>,
    pub p50: Option<f64>,
    pub p95: Option<f64>,
    pub max: f64,
    /// Whether it is proven that every trial has the one value. Trials that all agree are no proof.
    #[serde(skip)]
    pub is_certain: bool,
    #[serde(skip)]
    pub distribution: Option<Distribution>,
}

impl Measure {
    pub fn new(mean: f64, se: f64, sd: f64, (min, max): (f64, f64), distribution: Option<Distribution>) -> Self {
        let [p5, p50, p95] = [0.05, 0.5, 0.95].map(|share| distribution.as_ref()?.quantile(share));
        let (mean, se, sd) = if min == max { (min, 0.0, 0.0) } else { (mean, se, sd) };
        // Adding 0 turns -0 into 0.
        Self { mean: mean + 0.0, se, sd, min: min + 0.0, p5, p50, p95, max: max + 0.0, is_certain: false, distribution }
    }

    /// `None` if the distribution is empty.
    pub fn exact(distribution: Distribution) -> Option<Self> {
        let range = (distribution.points().first()?.0, distribution.points().last()?.0);
        let measure = Self::new(distribution.mean(), 0.0, distribution.sd(), range, Some(distribution));
        Some(Self { is_certain: range.0 == range.1, ..measure })
    }

    pub fn estimate(&self) -> Estimate {
        Estimate { mean: self.mean, se: self.se }
    }

    /// Whether every trial came to exactly 0.
    pub fn is_zero(&self) -> bool {
        self.min == 0.0 && self.max == 0.0
    }

    /// Whether its error holds an allowance for outcomes that these trials may have missed.
    pub fn is_widened(&self, trials: u64) -> bool {
        self.se > 1.1 * self.sd / (trials as f64).sqrt()
    }

    /// The share of the variance that comes from the few most extreme trials, where it is enough to make the interval
    /// unreliable.
    pub fn variance_in_rare_trials(&self, trials: u64) -> Option<f64> {
        const FEW: f64 = 10.0;
        const MUCH: f64 = 0.3;
        let trials = trials as f64;
        let points = self.distribution.as_ref().filter(|_| self.sd > 0.0 && trials >= 50.0 * FEW)?.points();
        let carried = |outermost_first: &mut dyn Iterator<Item = &(f64, f64)>| {
            let mut seen = 0.0;
            let rare = outermost_first.take_while(|(_, share)| {
                seen += share * trials;
                seen < FEW + 0.5
            });
            rare.map(|(value, share)| share * ((value - self.mean) / self.sd).powi(2)).sum::<f64>()
        };
        let share = carried(&mut points.iter()) + carried(&mut points.iter().rev());
        (share >= MUCH).then_some(share.min(1.0))
    }
}

#[cfg(test)]
mod tests {
    use crate::stats::Summary;

    #[test]
    fn a_jackpot_seen_three_times_is_flagged_and_a_common_one_is_not() {
        let with_jackpots = |count| {
            let mut summary = Summary::default();
            summary.add(1.0, 5000);
            summary.add(2.0, 5000);
            summary.add(1000.0, count);
            summary.measure().unwrap().variance_in_rare_trials(10_000 + count)
        };
        assert!(with_jackpots(3).unwrap() > 0.99);
        assert_eq!(with_jackpots(300), None);
    }
}
