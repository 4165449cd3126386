//! Where a value falls on an axis, and round ticks for it in the reader's units.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::{Axis, Quantity};
use downtime_rules::quantity::display::{self, NamedUnit, Units};

/// The least ratio of largest to smallest at which a logarithmic axis is easier to read.
const LOG_RATIO: f64 = 30.0;

/// The smallest and largest of the finite values.
pub fn extremes(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    finite.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

impl Axis {
    /// A value on this axis with its unit, rounded to its margin.
    pub fn show(&self, units: &Units, value: f64, margin: f64) -> String {
        match self.quantity {
            Quantity::Money => units.money_within(value, margin),
            Quantity::Rate => units.money_within(units.each_period(value), units.each_period(margin)),
            Quantity::Time => units.time_within(value, margin),
            Quantity::Share => display::share_within(value, margin),
            Quantity::Number => display::number_within(value, margin),
        }
    }

    /// The units for a column of these values, in which all money is in the coin of the largest.
    pub fn units_for(&self, units: &Units, values: impl Iterator<Item = f64>) -> Units {
        let largest = values.map(f64::abs).filter(|value| value.is_finite()).fold(0.0, f64::max);
        let largest = if self.quantity == Quantity::Rate { units.each_period(largest) } else { largest };
        Units { money: Some(units.money_unit(largest)), ..units.clone() }
    }
}

#[derive(Clone)]
pub struct Scale<'a> {
    axis: &'a Axis,
    units: &'a Units,
    /// What the ticks count, if they have a unit.
    unit: NamedUnit,
    low: f64,
    high: f64,
    log: bool,
    /// Whether ticks fall only on whole numbers, as they must for levels.
    whole: bool,
}

impl<'a> Scale<'a> {
    /// The scale that just covers the values.
    pub fn new(axis: &'a Axis, units: &'a Units, values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        let (mut low, mut high) = extremes(values.iter().copied()).unwrap_or((0.0, 0.0));
        let size = low.abs().max(high.abs());
        if high - low <= size * 1e-9 + 1e-12 {
            (low, high) = if size < 1e-12 { (0.0, 1.0) } else { (low.min(0.0) * 2.0, high.max(0.0) * 2.0) };
        }
        let unit = match axis.quantity {
            Quantity::Money => units.money_unit(size),
            Quantity::Rate => {
                let coin = units.money_unit(units.each_period(size));
                NamedUnit { size: coin.size / units.each_period(1.0), ..coin }
            }
            Quantity::Time => units.time_unit(if size <= 21.0 { 1.0 } else { size }),
            Quantity::Share => NamedUnit::new("", 0.01),
            Quantity::Number => NamedUnit::new("", 1.0),
        };
        let log = axis.log && low > 0.0 && high / low >= LOG_RATIO;
        let whole = axis.quantity == Quantity::Number && values.iter().all(|value| value.fract() == 0.0);
        Self { axis, units, unit, low, high, log, whole }
    }

    /// Reaches to zero, as any axis must whose lengths are compared.
    pub fn with_zero(self) -> Self {
        if self.log { self } else { Self { low: self.low.min(0.0), high: self.high.max(0.0), ..self } }
    }

    /// Reaches to zero if that costs less than half of the room.
    pub fn with_zero_if_near(self) -> Self {
        if self.low.max(-self.high) <= self.high - self.low { self.with_zero() } else { self }
    }

    pub fn linear(self) -> Self {
        Self { log: false, ..self }
    }

    /// Leaves a little room beyond the values, but not beyond zero or 100%.
    pub fn padded(self, share: f64) -> Self {
        if self.log {
            let factor = (self.high / self.low).powf(share);
            return Self { low: self.low / factor, high: self.high * factor, ..self };
        }
        let pad = (self.high - self.low) * share;
        let ceiling =
            if self.axis.quantity == Quantity::Share && self.high <= 1.0 + 1e-9 { 1.0 } else { f64::INFINITY };
        let low = if self.low >= 0.0 { (self.low - pad).max(0.0) } else { self.low - pad };
        let high = if self.high <= 0.0 { (self.high + pad).min(0.0) } else { (self.high + pad).min(ceiling) };
        Self { low, high, ..self }
    }

    /// Reaches further at each end. Plain numbers that are `counts` get no ticks between whole ones.
    pub fn widened(self, reach: f64, counts: bool) -> Self {
        let whole = counts && self.axis.quantity == Quantity::Number;
        Self { low: self.low - reach, high: self.high + reach, whole, ..self }
    }

    pub fn is_log(&self) -> bool {
        self.log
    }

    /// How far along the axis a value is, from 0 to 1. Values beyond its ends are held at them.
    pub fn fraction(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        if self.log {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    /// The axis's label with its unit: "Gold a week (gp)".
    pub fn title(&self) -> String {
        let label = self.bare_title();
        let detail = if self.log { "logarithmic scale".to_owned() } else { self.unit.plural() };
        if label.is_empty() || detail.is_empty() { label + &detail } else { format!("{label} ({detail})") }
    }

    /// The label without its unit, for ticks that carry their own.
    pub fn bare_title(&self) -> String {
        let (label, per) = (&self.axis.label, self.units.per_period());
        let says_so = label.contains(&self.units.period().name);
        if self.axis.quantity == Quantity::Rate && !says_so { format!("{label} {per}") } else { label.clone() }
    }

    /// The most ticks that fit along `length` pixels, given the room that each label `needs`.
    pub fn ticks(&self, length: f64, with_units: bool, needs: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        let candidates = if self.log { self.log_ticks() } else { self.linear_ticks(with_units) };
        let fits = |ticks: &&Vec<(f64, String)>| {
            ticks.windows(2).all(|pair| {
                let apart = (self.fraction(pair[1].0) - self.fraction(pair[0].0)) * length;
                apart >= (needs(&pair[0].1) + needs(&pair[1].1)) / 2.0
            })
        };
        let fitting = candidates.iter().filter(|ticks| ticks.len() >= 2).find(fits).cloned();
        fitting.unwrap_or_else(|| {
            // Too little room for a regular run, so only the outermost of the sparsest, or one alone.
            let sparsest = candidates.iter().rfind(|ticks| ticks.len() >= 2).or(candidates.first());
            let ends: Vec<_> =
                sparsest.into_iter().flat_map(|ticks| [ticks.first(), ticks.last()]).flatten().cloned().collect();
            if fits(&&ends) { ends } else { ends.into_iter().take(1).collect() }
        })
    }

    /// Runs of round ticks, densest first.
    fn linear_ticks(&self, with_units: bool) -> Vec<Vec<(f64, String)>> {
        // Keeps rounding error from dropping a tick that falls on the very end.
        let slack = (self.high - self.low) / self.unit.size * 1e-9;
        let range = RangedCoordf64::from(self.low / self.unit.size..self.high / self.unit.size + slack);
        let run = |most: usize| {
            let mut ticks = range.key_points(most);
            ticks.retain(|tick| !self.whole || (tick - tick.round()).abs() < 1e-9);
            let step = if let [first, second, ..] = ticks[..] { second - first } else { 1e-3 };
            ticks.into_iter().map(|tick| (tick * self.unit.size, self.tick_label(tick, step, with_units))).collect()
        };
        [12, 8, 6, 4, 3, 2].map(run).into()
    }

    fn tick_label(&self, tick: f64, step: f64, with_unit: bool) -> String {
        let top = self.low.abs().max(self.high.abs()) / self.unit.size;
        let (divisor, suffix) = match step {
            _ if tick == 0.0 || top >= 1e15 => (1.0, ""),
            step if step >= 1e8 && top >= 1e9 => (1e9, "bn"),
            step if step >= 1e5 && top >= 1e6 => (1e6, "M"),
            step if step >= 1e3 && top >= 2e4 => (1e3, "k"),
            _ => (1.0, ""),
        };
        let digits = display::fixed(tick / divisor, (1 - (step / divisor).log10().floor() as i32).max(0));
        match self.axis.quantity {
            Quantity::Share => format!("{digits}%"),
            Quantity::Number => format!("{digits}{suffix}"),
            _ if with_unit && tick.abs() == 1.0 => format!("{digits}{suffix} {}", self.unit.name),
            _ if with_unit && digits != "0" => format!("{digits}{suffix} {}", self.unit.plural()),
            _ => format!("{digits}{suffix}"),
        }
    }

    /// Runs of ticks at powers of ten, densest first. Each carries its unit, since one unit cannot suit them all.
    fn log_ticks(&self) -> Vec<Vec<(f64, String)>> {
        let unit = if self.axis.quantity == Quantity::Time { self.units.period() } else { self.unit.clone() };
        let power = |value: f64| (value / unit.size).log10().floor() as i32;
        let run = |(multiples, stride): (&[f64], usize)| {
            let powers = (power(self.low)..=power(self.high)).filter(|power| power.rem_euclid(stride as i32) == 0);
            let counts = powers.flat_map(|power| multiples.iter().map(move |multiple| multiple * 10f64.powi(power)));
            let ticks = counts.map(|count| match self.axis.quantity {
                // A tenth of a week means nothing to anyone, so shorter times are counted in days.
                Quantity::Time if count < 1.0 && self.units.time.is_none() => {
                    (count * 10.0, self.units.time(count * 10.0))
                }
                Quantity::Time => (count * unit.size, unit.show(count * unit.size, 0.0)),
                _ => (count * unit.size, self.axis.show(self.units, count * unit.size, 0.0)),
            });
            ticks.filter(|(value, _)| (self.low * 0.999..=self.high * 1.001).contains(value)).collect()
        };
        [(&[1.0, 3.0][..], 1), (&[1.0], 1), (&[1.0], 2), (&[1.0], 3), (&[1.0], 6)].map(run).into()
    }
}
