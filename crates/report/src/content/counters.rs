//! Words for a stock or a tally, in its own unit.

use super::amounts::{Wording, digits, in_unit, or_blank, spread};
use crate::chart::{Axis, Quantity};
use downtime_analysis::Counter;
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::{NamedUnit, Units, singular};

/// The unit that suits an amount of this size. A plain number's has no name.
pub fn unit_for(units: &Units, dimension: Dimension, size: f64) -> NamedUnit {
    match dimension {
        Dimension::MONEY => units.money_unit(size),
        Dimension::TIME => units.time_unit(size),
        Dimension::RATE => {
            let coin = units.money_unit(size * units.period().size);
            NamedUnit { size: coin.size / units.period().size, ..coin }
        }
        _ => NamedUnit::new("", 1.0),
    }
}

/// The unit that suits its values at the end.
pub fn unit(units: &Units, counter: &Counter) -> NamedUnit {
    unit_for(units, counter.dimension, counter.end.mean.abs().max(counter.end.sd))
}

/// "12" or "3 days", under a heading that names it.
pub fn cell(units: &Units, counter: &Counter, value: Estimate) -> String {
    let per = if counter.dimension == Dimension::RATE { units.per_period() } else { String::new() };
    format!("{} {per}", in_unit(&unit_for(units, counter.dimension, value.mean), value)).trim_end().to_owned()
}

/// "12.3 ± 0.2".
pub fn cell_with_margin(units: &Units, counter: &Counter, value: Estimate) -> String {
    unit_for(units, counter.dimension, value.mean).show_with_margin(value.mean, value.margin()).trim_end().to_owned()
}

/// "12 XP", "1 potion" or "3 days of rest".
pub fn amount(units: &Units, counter: &Counter, value: Estimate) -> String {
    match (counter.dimension, digits(value)) {
        (Dimension::PLAIN, one) if one == "1" => format!("1 {}", singular(&counter.label())),
        (Dimension::PLAIN, several) => format!("{several} {}", counter.label()),
        _ => format!("{} of {}", cell(units, counter, value), counter.label()),
    }
}

/// Its change in each of the periods that rates are quoted for. `None` if no time passes.
pub fn each_period(units: &Units, counter: &Counter) -> Option<Estimate> {
    Some(counter.per_week?.scaled(units.each_period(1.0)))
}

/// The values between which 9 in 10 trials end.
pub fn usual(units: &Units, counter: &Counter) -> String {
    spread(&unit(units, counter), counter.end)
}

/// What one of it is called, and its size: a point, or a coin or a span of time.
pub fn each(units: &Units, counter: &Counter) -> NamedUnit {
    Some(unit(units, counter)).filter(|unit| !unit.name.is_empty()).unwrap_or_else(|| NamedUnit::new("point", 1.0))
}

pub fn cost_cell(units: &Units, cost: Option<Estimate>) -> String {
    or_blank(cost.map(|cost| units.gold(cost)))
}

pub fn axis(counter: &Counter, label: impl Into<String>) -> Axis {
    let quantity = match counter.dimension {
        Dimension::MONEY => Quantity::Money,
        Dimension::TIME => Quantity::Time,
        _ => Quantity::Number,
    };
    Axis::new(label, quantity)
}
