//! The value of a figure, with its 95% interval.

use serde::Serialize;

use crate::Unit;
use crate::thresholds::{ROUNDING, VAGUE};
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::Dimension;

/// It is NaN where the case has no such figure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Reading {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// `None` for a tally that was never counted, which could be of events or of money.
    pub unit: Option<Unit>,
}

impl From<Estimate> for Reading {
    fn from(estimate: Estimate) -> Self {
        Self::of(estimate, None)
    }
}

impl Reading {
    pub(super) fn exactly(value: f64, unit: Option<Unit>) -> Self {
        Self { value, low: value, high: value, unit }
    }

    pub fn of(estimate: Estimate, unit: Option<Unit>) -> Self {
        Self { value: estimate.mean, low: estimate.low(), high: estimate.high(), unit }
    }

    pub(super) fn of_dimension(self, dimension: Dimension) -> Self {
        let (unit, by) = (Unit::of(dimension), if dimension == Dimension::RATE { 7.0 } else { 1.0 });
        Self { value: self.value * by, low: self.low * by, high: self.high * by, unit: Some(unit) }
    }

    pub fn known(&self) -> Option<f64> {
        self.value.is_finite().then_some(self.value)
    }

    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether its interval is too wide for rounding to show how little is known.
    pub fn is_vague(&self) -> bool {
        self.margin() > VAGUE * self.value.abs() + ROUNDING
    }

    /// The widest interval that the two ends of each allow, which holds however the two figures are correlated.
    pub(super) fn with(self, other: Self, work: fn(f64, f64) -> f64) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| work(a, b))).concat();
        let [low, high] = [f64::min, f64::max].map(|pick| corners.iter().copied().fold(f64::NAN, pick));
        Self { value: work(self.value, other.value), low, high, unit: self.unit.or(other.unit) }
    }
}
