//! The values that something takes, and how likely each is.

use super::z95;

/// Values in rising order, each with its probability.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    points: Vec<(f64, f64)>,
}

impl Distribution {
    /// Ten 0.05s sum to just under 0.5, so cumulative probabilities are compared with this much slack.
    const SLACK: f64 = 1e-11;

    /// From values with weights of any total, in any order.
    pub fn new(weighted: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut points: Vec<(f64, f64)> = weighted.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        let total: f64 = points.iter().map(|(_, weight)| weight).sum();
        points.iter_mut().for_each(|(_, weight)| *weight /= total);
        Self { points }
    }

    pub fn points(&self) -> &[(f64, f64)] {
        &self.points
    }

    /// The smallest value that at least this share of trials do not exceed.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let mut below = 0.0;
        let found = self.points.iter().find(|(_, probability)| {
            below += probability;
            below >= share - Self::SLACK
        });
        found.or(self.points.last()).map(|(value, _)| *value)
    }

    /// A 95% interval for a sampled quantile, from order statistics (Conover, normal approximation to the binomial).
    pub fn quantile_interval(&self, share: f64, trials: u64) -> Option<(f64, f64)> {
        let margin = z95() * (share * (1.0 - share) / trials as f64).sqrt();
        self.quantile(share - margin).zip(self.quantile(share + margin))
    }

    pub fn share_where(&self, holds: impl Fn(f64) -> bool) -> f64 {
        self.points.iter().filter(|(value, _)| holds(*value)).fold(0.0, |sum, (_, share)| sum + share).min(1.0)
    }

    pub fn mean(&self) -> f64 {
        self.points.iter().map(|(value, probability)| value * probability).sum()
    }

    pub fn sd(&self) -> f64 {
        let mean = self.mean();
        self.points.iter().map(|(value, probability)| (value - mean).powi(2) * probability).sum::<f64>().sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_a_d20_is_ten() {
        let die = Distribution::new((1..=20).map(|face| (f64::from(face), 0.05)));
        assert_eq!([0.05, 0.5, 0.95].map(|share| die.quantile(share)), [Some(1.0), Some(10.0), Some(19.0)]);
    }

    #[test]
    fn equal_values_are_merged() {
        assert_eq!(Distribution::new([(2.0, 1.0), (1.0, 2.0), (2.0, 1.0)]).points(), [(1.0, 0.5), (2.0, 0.5)]);
    }
}
