//! Estimates of money, time and pay, with no more digits than their intervals support.

use super::phrases::only_if;
use downtime_analysis::{ByFigure, Reading};
use downtime_engine::stats::{Estimate, Measure};
use downtime_rules::quantity::display::{BLANK, NamedUnit, Units, number, number_with_margin, number_within};

pub trait Wording {
    /// "12.3 gp", or "70 ± 500 gp" if it is vague.
    fn gold(&self, gp: Estimate) -> String;
    /// "12.3 ± 0.2 gp".
    fn gold_with_margin(&self, gp: Estimate) -> String;
    fn duration(&self, days: Estimate) -> String;
    fn duration_with_margin(&self, days: Estimate) -> String;
    /// "14 gp a week".
    fn pay(&self, gp_per_week: Estimate) -> String;
    /// "14 ± 0.2 gp", under a heading that names the period.
    fn pay_with_margin(&self, gp_per_week: Estimate) -> String;
}

impl Wording for Units {
    fn gold(&self, gp: Estimate) -> String {
        in_unit(&self.money_unit(gp.mean.abs().max(only_if(Reading::from(gp).is_vague(), gp.margin()))), gp)
    }

    fn gold_with_margin(&self, gp: Estimate) -> String {
        self.money_with_margin(gp.mean, gp.margin())
    }

    fn duration(&self, days: Estimate) -> String {
        in_unit(&self.time_unit(days.mean), days)
    }

    fn duration_with_margin(&self, days: Estimate) -> String {
        self.time_with_margin(days.mean, days.margin())
    }

    fn pay(&self, gp_per_week: Estimate) -> String {
        format!("{} {}", self.gold(gp_per_week.scaled(self.each_period(1.0))), self.per_period())
    }

    fn pay_with_margin(&self, gp_per_week: Estimate) -> String {
        self.gold_with_margin(gp_per_week.scaled(self.each_period(1.0)))
    }
}

pub fn in_unit(unit: &NamedUnit, value: Estimate) -> String {
    let show = if Reading::from(value).is_vague() { NamedUnit::show_with_margin } else { NamedUnit::show };
    show(unit, value.mean, value.margin()).trim_end().to_owned()
}

/// One coin for a whole column, so that its figures can be compared at a glance.
pub fn coin_for(units: &Units, amounts: impl IntoIterator<Item = f64>) -> NamedUnit {
    units.money_unit(amounts.into_iter().map(f64::abs).fold(0.0, f64::max))
}

/// The same for spans of time, which can differ so much that the middle one is the better guide.
pub fn span_for(units: &Units, days: impl IntoIterator<Item = f64>) -> NamedUnit {
    let days = days.into_iter().map(f64::abs).sorted_by_figure(|days| *days);
    units.time_unit(days.get(days.len() / 2).copied().unwrap_or_default())
}

/// "+12 gp" or "−3 days".
pub fn signed(unit: &NamedUnit, change: Estimate) -> String {
    format!("{}{}", if change.mean < 0.0 { "−" } else { "+" }, in_unit(unit, unsigned(change)))
}

/// With no unit.
pub fn digits(value: Estimate) -> String {
    let (mean, margin) = (value.mean, value.margin());
    if Reading::from(value).is_vague() { number_with_margin(mean, margin) } else { number_within(mean, margin) }
}

/// Without its sign, for a sentence whose verb gives that.
pub fn unsigned(estimate: Estimate) -> Estimate {
    Estimate { mean: estimate.mean.abs(), ..estimate }
}

/// The values between which 9 in 10 trials fall.
pub fn usual_range(measure: &Measure) -> Option<(f64, f64)> {
    measure.p5.zip(measure.p95)
}

/// The same in words.
pub fn spread(unit: &NamedUnit, measure: &Measure) -> String {
    or_blank(usual_range(measure).map(|(low, high)| range(unit, low, high)))
}

/// "12 to 30 gp", or just "12 gp" if the ends read the same.
pub fn range(unit: &NamedUnit, low: f64, high: f64) -> String {
    let [from, to] = [low, high].map(|end| number(end / unit.size));
    let text = if from == to { unit.show(high, 0.0) } else { format!("{from} to {to} {}", unit.plural()) };
    text.trim_end().to_owned()
}

pub fn or_blank(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| BLANK.to_owned())
}
