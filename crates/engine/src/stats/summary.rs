//! Summaries of many trials, which can be built apart and merged.

use super::histogram::Histogram;
use super::{Distribution, Measure};

/// The running co-moment of two values. Merging follows Chan, Golub and LeVeque (1979).
#[derive(Clone, Copy, Debug, Default)]
pub struct Covariance {
    count: f64,
    means: [f64; 2],
    moment: f64,
}

/// Sums and ranges are found in this many strands, which a processor can work on at once.
const STRANDS: usize = 16;

#[inline(always)]
fn sum_of(xs: &[f64], ys: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((x_rows, x_rest), (y_rows, y_rest)) = (xs.as_chunks::<STRANDS>(), ys.as_chunks::<STRANDS>());
    let mut strands = [0.0; STRANDS];
    for (x, y) in x_rows.iter().zip(y_rows) {
        (0..STRANDS).for_each(|i| strands[i] += term(x[i], y[i]));
    }
    strands.iter().sum::<f64>() + x_rest.iter().zip(y_rest).map(|(x, y)| term(*x, *y)).sum::<f64>()
}

/// The least and the most of some values, of which this is the `first`.
#[inline(always)]
fn range_of(values: &[f64], first: f64) -> (f64, f64) {
    let (lower, higher) = (|a: f64, b: f64| if b < a { b } else { a }, |a: f64, b: f64| if b > a { b } else { a });
    let ((rows, rest), mut lows, mut highs) = (values.as_chunks::<STRANDS>(), [first; STRANDS], [first; STRANDS]);
    for row in rows {
        (0..STRANDS).for_each(|i| (lows[i], highs[i]) = (lower(lows[i], row[i]), higher(highs[i], row[i])));
    }
    (lows.iter().chain(rest).copied().fold(first, lower), highs.iter().chain(rest).copied().fold(first, higher))
}

impl Covariance {
    pub fn add(&mut self, x: f64, y: f64, count: u64) {
        self.merge(&Self { count: count as f64, means: [x, y], moment: 0.0 });
    }

    pub fn extend(&mut self, xs: &[f64], ys: &[f64]) {
        let (Some(&x0), Some(&y0)) = (xs.first(), ys.first()) else { return };
        let count = xs.len() as f64;
        // Measuring from the first pair keeps the mean of a constant exact.
        self.merge(&wide!({
            let x_mean = x0 + sum_of(xs, xs, |x, _| x - x0) / count;
            let y_mean = if std::ptr::eq(xs, ys) { x_mean } else { y0 + sum_of(ys, ys, |y, _| y - y0) / count };
            Self { count, means: [x_mean, y_mean], moment: sum_of(xs, ys, |x, y| (x - x_mean) * (y - y_mean)) }
        }));
    }

    pub fn merge(&mut self, other: &Self) {
        if other.count == 0.0 {
            return;
        }
        let share = other.count / (self.count + other.count);
        let gaps = [0, 1].map(|i| other.means[i] - self.means[i]);
        self.moment += other.moment + gaps[0] * gaps[1] * self.count * share;
        self.means = [0, 1].map(|i| self.means[i] + gaps[i] * share);
        self.count += other.count;
    }

    /// The sample covariance.
    pub fn value(&self) -> f64 {
        self.moment / (self.count - 1.0).max(1.0)
    }
}

/// The moments, range and histogram of one value.
#[derive(Clone, Debug)]
pub struct Summary {
    moments: Covariance,
    min: f64,
    max: f64,
    histogram: Histogram,
}

impl Default for Summary {
    fn default() -> Self {
        Self { moments: Covariance::default(), min: f64::MAX, max: f64::MIN, histogram: Histogram::default() }
    }
}

impl Summary {
    pub fn add(&mut self, value: f64, count: u64) {
        self.moments.add(value, value, count);
        self.histogram.add(value, count);
        (self.min, self.max) = (self.min.min(value), self.max.max(value));
    }

    pub fn extend(&mut self, values: &[f64]) {
        let Some(&first) = values.first() else { return };
        let (min, max) = wide!(range_of(values, first));
        if min == max {
            return self.add(min, values.len() as u64);
        }
        (self.min, self.max) = (self.min.min(min), self.max.max(max));
        self.moments.extend(values, values);
        self.histogram.extend(values, min, max);
    }

    pub fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        self.histogram.merge(&other.histogram);
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
    }

    pub fn count(&self) -> u64 {
        self.moments.count as u64
    }

    /// `None` if it has seen nothing.
    pub fn measure(&self) -> Option<Measure> {
        (self.count() > 0).then(|| {
            let sd = self.moments.value().sqrt();
            let distribution = Distribution::new(self.histogram.counts().map(|(value, count)| (value, count as f64)));
            let se = sd / self.moments.count.sqrt();
            Measure::new(self.moments.means[0], se, sd, (self.min, self.max), Some(distribution))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_parts_agree_with_the_textbook_figures() {
        let (mut first, mut second) = (Summary::default(), Summary::default());
        first.extend(&[2.0, 4.0, 5.0, 5.0, 7.0]);
        second.add(4.0, 2);
        second.add(9.0, 1);
        first.merge(&second);
        let measure = first.measure().unwrap();
        assert!((measure.mean - 5.0).abs() < 1e-12 && (measure.sd - (32.0f64 / 7.0).sqrt()).abs() < 1e-12);
        assert_eq!((measure.min, measure.p50, measure.max), (2.0, Some(4.0), 9.0));
    }

    #[test]
    fn a_constant_has_no_spread_at_all() {
        let mut summary = Summary::default();
        summary.extend(&[-101.3; 77]);
        summary.add(-101.3, 1000);
        let measure = summary.measure().unwrap();
        assert_eq!((measure.mean, measure.sd), (-101.3, 0.0));
    }
}
