//! Words for a figure that the designer named, such as `days.p95`.

use super::phrases::{capitalised, finishing, joined, only_if, percentage};
use crate::chart::{Axis, Quantity};
use downtime_analysis::run::CaseResult;
use downtime_analysis::{Figure, Metric, Reading, Unit, label};
use downtime_engine::stats::Share;
use downtime_rules::quantity::display::{self, Units};

/// "pay", "time", or the designer's own expression.
pub fn noun(units: &Units, figure: &Figure) -> String {
    name(units, figure).unwrap_or_else(|| in_words(&figure.text))
}

/// An expression as near to words as it can be put: `days.p95` is "percentile 95 of days".
pub fn in_words(expression: &str) -> String {
    let word = |word: &str| match word.rsplit_once('.').filter(|_| word.starts_with(char::is_alphabetic)) {
        Some((of, "min")) => format!("least of {}", in_words(of)),
        Some((of, "max")) => format!("most of {}", in_words(of)),
        Some((of, "median" | "p50")) => format!("median of {}", in_words(of)),
        Some((of, last)) if let Some(Ok(rank)) = last.strip_prefix('p').map(str::parse::<u8>) => {
            format!("percentile {rank} of {}", in_words(of))
        }
        Some((whose, last)) => format!("{} of {}", in_words(last), in_words(whose)),
        None => match word {
            "gold_per_week" => "pay".to_owned(),
            ">=" => "at least".to_owned(),
            "<=" => "at most".to_owned(),
            ">" => "over".to_owned(),
            "<" => "under".to_owned(),
            "=" | "==" => "of".to_owned(),
            _ => word.replace('_', " "),
        },
    };
    joined(expression.split(' ').map(word), " ")
}

fn name(units: &Units, figure: &Figure) -> Option<String> {
    match figure.metric.as_ref()? {
        Metric::Gold => Some(units.money_noun()),
        Metric::Stock(name) => Some(format!("amount of {}", label(name))),
        Metric::Count(name) => Some(format!("count of “{}”", label(name))),
        Metric::Any(name) => Some(format!("chance of “{}”", label(name))),
        Metric::FirstDay(name) => Some(format!("time to reach “{}”", label(name))),
        Metric::PerWeek(name) => Some(format!("gain in {} each week", label(name))),
        metric => Some(noun_for(metric).to_owned()).filter(|noun| !noun.is_empty()),
    }
}

/// Empty for a stock or a tally, which has its own name.
pub fn noun_for(metric: &Metric) -> &'static str {
    match metric {
        Metric::Eligible => "share allowed to try",
        Metric::Finished => "share that finish",
        Metric::Pay | Metric::PayWithGoods => "pay",
        Metric::Gold => "gold",
        Metric::NetWorth => "net worth",
        Metric::Cost => "cost",
        Metric::CostOfAPoint(_) => "cost of a point",
        Metric::Worth => "worth of goods",
        Metric::Days | Metric::Duration => "time taken",
        Metric::TimeToFinish => "time to finish",
        Metric::Loss => "chance of a loss",
        Metric::Failures => "number of failures",
        Metric::AnyFailure => "chance of a failure",
        Metric::Count(_) | Metric::Any(_) | Metric::FirstDay(_) => "",
        Metric::Stock(_) | Metric::Gain(_) | Metric::PerWeek(_) => "",
    }
}

pub fn axis(units: &Units, figure: &Figure, unit: Option<Unit>) -> Axis {
    Axis::new(capitalised(&name(units, figure).unwrap_or_else(|| in_words(&figure.text))), quantity(unit))
}

pub fn quantity(unit: Option<Unit>) -> Quantity {
    match unit {
        Some(Unit::Gp) => Quantity::Money,
        Some(Unit::GpPerWeek) => Quantity::Rate,
        Some(Unit::Days) => Quantity::Time,
        Some(Unit::Share) => Quantity::Share,
        _ => Quantity::Number,
    }
}

/// For a table, whose heading says what period a rate is for.
pub fn cell(units: &Units, reading: &Reading) -> String {
    match (reading.known(), reading.unit) {
        (None, _) => display::BLANK.into(),
        (Some(p), Some(Unit::Share)) => percentage(Share { p, low: reading.low, high: reading.high }),
        _ if reading.margin().is_finite() && reading.is_vague() => cell_with_margin(units, reading),
        (Some(value), unit) => Axis::new("", quantity(unit)).show(units, value, reading.margin()),
    }
}

/// Whether it is a share on which every trial agreed, which reads as a bound and needs no margin.
fn is_bound(reading: &Reading) -> bool {
    reading.unit == Some(Unit::Share) && [0.0, 1.0].contains(&reading.value)
}

pub fn heading(units: &Units, figure: &Figure, unit: Option<Unit>) -> String {
    let label = axis(units, figure, unit).label;
    if unit == Some(Unit::GpPerWeek) && !label.ends_with(&units.period().name) {
        format!("{label} {}", units.per_period())
    } else {
        label
    }
}

/// For a sentence: "14 gp a week".
pub fn phrase(units: &Units, reading: &Reading) -> String {
    match (reading.known(), reading.unit) {
        (None, _) => "undefined".into(),
        (_, Some(Unit::GpPerWeek)) => format!("{} {}", cell(units, reading), units.per_period()),
        _ => cell(units, reading),
    }
}

/// With its interval, if it has one: "14 gp a week (13.8 gp to 14.2 gp)".
pub fn with_interval(units: &Units, reading: &Reading) -> String {
    let end = |value| Axis::new("", quantity(reading.unit)).show(units, value, reading.margin());
    let (phrase, low, high) = (phrase(units, reading), end(reading.low), end(reading.high));
    let is_news = low != high && !is_bound(reading) && reading.margin().is_finite();
    phrase + &only_if(is_news, format!(" ({low} to {high})"))
}

/// What to say in place of a figure that would mislead.
pub fn instead(figure: &Figure, result: &CaseResult) -> Option<String> {
    match figure.cut_short(result) {
        _ if result.ineligible.is_some() => Some("not eligible".into()),
        cut_short => Some(finishing(cut_short.and(result.figures.as_ref())?.finished)),
    }
}

/// "12.3 ± 0.2 gp", or the figure alone if it is exact.
pub fn cell_with_margin(units: &Units, reading: &Reading) -> String {
    let (value, margin) = (reading.value, reading.margin());
    match reading.unit {
        _ if reading.known().is_none() || is_bound(reading) || margin == 0.0 || !margin.is_finite() => {
            cell(units, reading)
        }
        Some(Unit::Gp) => units.money_with_margin(value, margin),
        Some(Unit::GpPerWeek) => units.money_with_margin(units.each_period(value), units.each_period(margin)),
        Some(Unit::Days) => units.time_with_margin(value, margin),
        Some(Unit::Share) => format!("{}%", display::number_with_margin(100.0 * value, 100.0 * margin)),
        _ => display::number_with_margin(value, margin),
    }
}

/// The same for a sentence, where a pay has its period.
pub fn phrase_with_margin(units: &Units, reading: &Reading) -> String {
    let cell = cell_with_margin(units, reading);
    if reading.unit == Some(Unit::GpPerWeek) { format!("{cell} {}", units.per_period()) } else { cell }
}
