//! Words for a figure that the designer named, such as `days.p95`.

use super::phrases::capitalised;
use crate::chart::{Axis, Measure};
use downtime_analysis::measure::{Reading, Unit};
use downtime_analysis::run::CaseResult;
use downtime_rules::quantity::display::{self, Units};

/// "pay", "time", or the designer's own expression.
pub fn noun(figure: &str) -> String {
    match figure {
        "gold_per_week" => "pay".into(),
        "days" => "time taken".into(),
        "finished" => "share that finish".into(),
        "loss" => "chance of a loss".into(),
        "any_failure" => "chance of a failure".into(),
        "failures" => "number of failures".into(),
        "gold" | "net_worth" | "time_to_finish" => figure.replace('_', " "),
        _ => format!("value of {figure}"),
    }
}

pub fn axis(figure: &str, unit: Option<Unit>) -> Axis {
    Axis::new(capitalised(noun(figure).trim_start_matches("value of ")), measure(unit))
}

pub fn measure(unit: Option<Unit>) -> Measure {
    match unit {
        Some(Unit::Gp) => Measure::Money,
        Some(Unit::GpPerWeek) => Measure::Rate,
        Some(Unit::Days) => Measure::Time,
        Some(Unit::Share) => Measure::Share,
        _ => Measure::Number,
    }
}

/// For a table, whose heading says what period a rate is for.
pub fn cell(units: &Units, reading: &Reading) -> String {
    let show = |value| Axis::new("", measure(reading.unit)).show(units, value, reading.margin());
    reading.known().map_or(display::BLANK.into(), show)
}

pub fn heading(units: &Units, figure: &str, unit: Option<Unit>) -> String {
    let label = axis(figure, unit).label;
    if unit == Some(Unit::GpPerWeek) { format!("{label} {}", units.per_period()) } else { label }
}

/// For a sentence: "14 gp a week".
pub fn phrase(units: &Units, reading: &Reading) -> String {
    match (reading.known(), reading.unit) {
        (None, _) => "undefined".into(),
        (Some(rate), Some(Unit::GpPerWeek)) => units.rate_within(rate, reading.margin()),
        _ => cell(units, reading),
    }
}

/// With its interval, if it has one: "14 gp a week (13.8 gp to 14.2 gp)".
pub fn with_interval(units: &Units, reading: &Reading) -> String {
    let [low, high] = [reading.low, reading.high].map(|value| cell(units, &Reading { value, ..*reading }));
    let phrase = phrase(units, reading);
    if low == high || !reading.margin().is_finite() { phrase } else { format!("{phrase} ({low} to {high})") }
}

/// What to say in place of a figure that would mislead.
pub fn instead(figure: &str, result: &CaseResult) -> Option<String> {
    match result.falls_short().filter(|_| figure == "days") {
        _ if result.ineligible.is_some() => Some("not eligible".into()),
        Some(0.0) => Some("none finish".into()),
        Some(share) => Some(format!("{} finish", display::share(share))),
        None => None,
    }
}
