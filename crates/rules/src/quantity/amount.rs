//! Numbers with units.

use std::fmt;

use super::{Notation, Number};

/// The powers of money and of time in a value: a wage is money¹ × time⁻¹.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dimension {
    pub money: i8,
    pub time: i8,
}

impl Dimension {
    pub const PLAIN: Self = Self { money: 0, time: 0 };
    pub const MONEY: Self = Self { money: 1, time: 0 };
    pub const TIME: Self = Self { money: 0, time: 1 };
    pub const RATE: Self = Self { money: 1, time: -1 };

    pub fn times(self, other: Self) -> Self {
        Self { money: self.money.saturating_add(other.money), time: self.time.saturating_add(other.time) }
    }

    pub fn over(self, other: Self) -> Self {
        Self { money: self.money.saturating_sub(other.money), time: self.time.saturating_sub(other.time) }
    }

    /// What to call such a value in a message.
    pub fn noun(self) -> &'static str {
        match self {
            Self::PLAIN => "a plain number",
            Self::MONEY => "money",
            Self::TIME => "time",
            Self::RATE => "money per day",
            _ => "a mixture of units",
        }
    }
}

/// An exact number of ones, gp or days.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Amount {
    pub number: Number,
    pub dimension: Dimension,
}

/// Each unit's spellings, and its size in gp or days as a fraction.
const UNITS: [(&[&str], i64, i64, Dimension); 13] = [
    (&["cp", "copper"], 1, 100, Dimension::MONEY),
    (&["sp", "silver"], 1, 10, Dimension::MONEY),
    (&["ep", "electrum"], 1, 2, Dimension::MONEY),
    (&["gp", "gold", "g"], 1, 1, Dimension::MONEY),
    (&["pp", "platinum"], 10, 1, Dimension::MONEY),
    (&["minute", "minutes"], 1, 1440, Dimension::TIME),
    (&["hour", "hours"], 1, 24, Dimension::TIME),
    (&["day", "days"], 1, 1, Dimension::TIME),
    (&["week", "weeks"], 7, 1, Dimension::TIME),
    (&["workweek", "workweeks"], 7, 1, Dimension::TIME),
    (&["tenday", "tendays"], 10, 1, Dimension::TIME),
    (&["month", "months"], 30, 1, Dimension::TIME),
    (&["year", "years"], 364, 1, Dimension::TIME),
];

impl Amount {
    pub fn plain(number: Number) -> Self {
        Self { number, dimension: Dimension::PLAIN }
    }

    pub fn gp(number: Number) -> Self {
        Self { number, dimension: Dimension::MONEY }
    }

    pub fn days(number: Number) -> Self {
        Self { number, dimension: Dimension::TIME }
    }

    /// One of a standard unit, by its lower-case name.
    pub fn unit(name: &str) -> Option<Self> {
        let &(_, top, bottom, dimension) = UNITS.iter().find(|(names, ..)| names.contains(&name))?;
        Some(Self { number: Number::fraction(top, bottom), dimension })
    }

    /// Whether a unit is an hour or a minute, whose size depends on the length of the working day.
    pub fn is_part_of_a_day(&self) -> bool {
        self.dimension == Dimension::TIME && self.number < Number::ONE
    }

    pub fn unit_names() -> impl Iterator<Item = &'static str> {
        UNITS.iter().flat_map(|(names, ..)| names.iter().copied())
    }
}

/// Exactly, and as a rule would write it in a rulebook with no units of its own.
impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&Notation::default().write(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_print_in_the_unit_that_a_rule_would_use() {
        let shown = [
            Amount::gp(Number::fraction(1, 10)),
            Amount::gp(Number::fraction(1, 500)),
            Amount::gp(Number::fraction(203, 2)),
            Amount::days(Number::fraction(31, 1440)),
            Amount::days(Number::ONE),
        ]
        .map(|amount| amount.to_string());
        assert_eq!(shown, ["1 sp", "0.2 cp", "101.5 gp", "31 minutes", "1 day"]);
    }
}
