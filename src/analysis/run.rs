//! What happens? Runs each case, and gathers what its figures rest on.

use serde::Serialize;

use crate::engine::{Figures, Line, Moment, RulingUsed, StandInUsed};
use crate::quantity::display::Units;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub trials: u64,
    pub seed: u64,
    pub approach: Approach,
    /// Takes the place of `trials`.
    pub precision: Option<Precision>,
    /// Whether to follow gold over time, for charts.
    pub timeline: bool,
    /// Whether to count days worked apart from days passed.
    pub days_worked: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            trials: 100_000,
            seed: 1,
            approach: Approach::Sample,
            precision: None,
            timeline: false,
            days_worked: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    Sample,
    /// Solve exactly, or refuse.
    Solve,
    /// Solve where that is cheap, and sample otherwise.
    Either,
}

/// How wide half of the 95% interval may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// A share of the mean, for both gold and days.
    Relative(f64),
    Gp(f64),
    Days(f64),
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub cases: Vec<CaseResult>,
    pub seed: u64,
    /// A short hash of every rulebook that was loaded.
    pub rules_hash: String,
    /// The units that the rulebooks ask to be reported in.
    #[serde(skip)]
    pub units: Units,
}

#[derive(Clone, Debug, Serialize)]
pub struct CaseResult {
    pub character: String,
    pub strategy: String,
    /// Why the character can never follow the strategy. Such a case has no figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ineligible: Option<String>,
    #[serde(flatten)]
    pub figures: Option<Figures>,
    /// The horizon, in days.
    pub horizon: f64,
    /// Whether a trial can finish, by an `until` or by `times`, or simply runs to the horizon.
    pub has_goal: bool,
    /// The line that keeps every trial from reaching its goal, however long it runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub never_finishes: Option<Line>,
    /// Each step, as `rulebook.activity`.
    pub steps: Vec<String>,
    /// The steps that never got a turn, counted from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unused_steps: Vec<usize>,
    /// The share of the variance of gold that comes from a few extreme trials, where it makes the interval unreliable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rare_variance: Option<f64>,
    pub rulings: Vec<RulingUsed>,
    pub stand_ins: Vec<StandInUsed>,
    /// Empty unless it was asked for.
    #[serde(skip)]
    pub timeline: Vec<Moment>,
}
