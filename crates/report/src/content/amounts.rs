//! Estimates of money, time and pay, with no more digits than their intervals support.

use downtime_engine::stats::{Estimate, Measure};
use downtime_rules::quantity::display::{BLANK, NamedUnit, Units, number};

pub trait Wording {
    /// "12.3 gp".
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
        self.money_within(gp.mean, gp.margin())
    }

    fn gold_with_margin(&self, gp: Estimate) -> String {
        self.money_with_margin(gp.mean, gp.margin())
    }

    fn duration(&self, days: Estimate) -> String {
        self.time_within(days.mean, days.margin())
    }

    fn duration_with_margin(&self, days: Estimate) -> String {
        self.time_with_margin(days.mean, days.margin())
    }

    fn pay(&self, gp_per_week: Estimate) -> String {
        self.rate_within(gp_per_week.mean, gp_per_week.margin())
    }

    fn pay_with_margin(&self, gp_per_week: Estimate) -> String {
        self.gold_with_margin(gp_per_week.scaled(self.each_period(1.0)))
    }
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
    if from == to { unit.show(high, 0.0) } else { format!("{from} to {to} {}", unit.plural()) }
}

pub fn or_blank(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| BLANK.to_owned())
}
