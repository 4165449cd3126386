//! Estimates and their 95% intervals.

use std::sync::LazyLock;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::Measure;

/// How many standard errors make a 95% interval.
pub fn z95() -> f64 {
    static Z: LazyLock<f64> = LazyLock::new(|| Normal::standard().inverse_cdf(0.975));
    *Z
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub se: f64,
}

impl Estimate {
    /// Half the width of the 95% interval.
    pub fn margin(&self) -> f64 {
        z95() * self.se
    }

    pub fn low(&self) -> f64 {
        self.mean - self.margin()
    }

    pub fn high(&self) -> f64 {
        self.mean + self.margin()
    }

    /// The sum of two independent estimates.
    pub fn plus(&self, other: &Self) -> Self {
        Self { mean: self.mean + other.mean, se: self.se.hypot(other.se) }
    }

    /// The difference between two independent estimates.
    pub fn minus(&self, other: &Self) -> Self {
        Self { mean: self.mean - other.mean, se: self.se.hypot(other.se) }
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self { mean: self.mean * factor, se: self.se * factor.abs() }
    }

    /// The ratio of two means from the same trials, by the delta method: the error of R = G / T is
    /// sd(G − R·T) / (√n · mean T). `trials` is `None` for an exact result. There is no ratio to a mean of 0.
    pub fn ratio(top: &Measure, bottom: &Measure, covariance: f64, trials: Option<u64>) -> Option<Self> {
        (bottom.mean != 0.0).then(|| {
            let mean = top.mean / bottom.mean;
            let parts = top.sd.powi(2) + (mean * bottom.sd).powi(2);
            let variance = parts - 2.0 * mean * covariance;
            // A rate that never varies leaves only rounding error here, of either sign.
            let variance = if variance > parts * 1e-12 { variance } else { 0.0 };
            Self { mean, se: trials.map_or(0.0, |count| (variance / count as f64).sqrt() / bottom.mean.abs()) }
        })
    }
}

/// A share of trials, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    pub p: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    /// With Wilson's (1927) score interval, or with no width when `trials` is `None` and the share is exact.
    pub fn new(p: f64, trials: Option<u64>) -> Self {
        let Some(trials) = trials.map(|count| count as f64) else { return Self { p, low: p, high: p } };
        let p = (p * trials).round() / trials;
        let pull = z95().powi(2) / trials;
        let centre = (p + pull / 2.0) / (1.0 + pull);
        let margin = (pull * (p * (1.0 - p) + pull / 4.0)).sqrt() / (1.0 + pull);
        Self {
            p,
            low: if p == 0.0 { 0.0 } else { centre - margin },
            high: if p == 1.0 { 1.0 } else { centre + margin },
        }
    }

    /// Whether it is proven that no trial has it.
    pub fn is_never(&self) -> bool {
        self.high == 0.0
    }

    /// Whether it is proven that every trial has it.
    pub fn is_always(&self) -> bool {
        self.low == 1.0
    }

    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_in_ten_has_the_wilson_interval() {
        let share = Share::new(0.5, Some(10));
        assert!((share.low - 0.2366).abs() < 1e-4 && (share.high - 0.7634).abs() < 1e-4, "{share:?}");
    }

    #[test]
    fn no_events_still_leave_room_for_some() {
        let share = Share::new(0.0, Some(1000));
        assert!(share.low == 0.0 && (share.high - 0.003827).abs() < 1e-6, "{share:?}");
    }
}
