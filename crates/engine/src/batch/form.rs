//! How a value is held in a lane, which has room for one float.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::types::{Amounts, Type};
use crate::program::{Value, simplest_fraction};
use downtime_rules::quantity::{Amount, Dimension, Number};

/// A change of unit leaves it as it is.
pub const NONE: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An exact amount is a whole number of its unit. A float holds those without error up to 2⁵³.
    Amount { dimension: Dimension, is_exact: bool },
    /// The same, or `none`, which is held as [`NONE`].
    Optional { dimension: Dimension, is_exact: bool },
    /// 1 or 0.
    Flag,
    /// Anything else, as its number among the [`Symbols`].
    Symbol,
}

/// What a lane holds, times `unit`, is a number of this kind. NaN is a variable that is not set.
#[derive(Clone, Debug)]
pub struct Form {
    pub kind: Kind,
    pub unit: Number,
}

impl Form {
    pub const FLAG: Self = Self { kind: Kind::Flag, unit: Number::ONE };
    pub const SYMBOL: Self = Self { kind: Kind::Symbol, unit: Number::ONE };

    pub fn of(values: &Type) -> Self {
        match values {
            _ if values.is_amount() => Self::of_amounts(&values.amounts()),
            _ if *values == Type::flag() => Self::FLAG,
            _ => match values.optional_amounts().map(Self::of_amounts) {
                Some(Self { kind: Kind::Amount { dimension, is_exact }, unit }) => {
                    Self { kind: Kind::Optional { dimension, is_exact }, unit }
                }
                _ => Self::SYMBOL,
            },
        }
    }

    pub fn of_amounts(amounts: &Amounts) -> Self {
        let Some(dimension) = amounts.dimension else { return Self::SYMBOL };
        let unit = amounts.step.clone().filter(|step| !step.is_zero()).unwrap_or(Number::ONE);
        Self { kind: Kind::Amount { dimension, is_exact: amounts.step.is_some() }, unit }
    }

    pub fn is_amount(&self) -> bool {
        matches!(self.kind, Kind::Amount { .. })
    }

    pub fn is_optional(&self) -> bool {
        matches!(self.kind, Kind::Optional { .. })
    }

    pub fn is_float(&self) -> bool {
        matches!(self.kind, Kind::Amount { is_exact: false, .. } | Kind::Optional { is_exact: false, .. })
    }

    /// How many of its unit a number is.
    pub fn count(&self, number: &Number) -> f64 {
        if self.unit == Number::ONE {
            number.to_f64()
        } else {
            number.checked_div(&self.unit).map_or(0.0, |n| n.to_f64())
        }
    }

    pub fn encode(&self, value: Value, symbols: &mut Symbols) -> f64 {
        match (self.kind, value) {
            (_, Value::Unset) => f64::NAN,
            (Kind::Symbol, value) => symbols.number(value) as f64,
            (Kind::Flag, Value::Flag(flag)) => f64::from(u8::from(flag)),
            (Kind::Optional { .. }, Value::Nothing) => NONE,
            (Kind::Amount { .. } | Kind::Optional { .. }, Value::Amount(amount)) => self.count(&amount.number),
            (kind, value) => unreachable!("`{value}` was inferred to be held as {kind:?}"),
        }
    }

    /// `None` for an amount that has grown too large.
    pub fn decode(&self, held: f64, symbols: &Symbols) -> Option<Value> {
        if held.is_nan() || (held == NONE && self.is_optional()) {
            return Some(if held.is_nan() { Value::Unset } else { Value::Nothing });
        }
        let number = match self.is_float() || held.abs() > Number::LARGEST as f64 {
            true => simplest_fraction(held * self.unit.to_f64())?,
            false => &Number::whole(held as i64) * &self.unit,
        };
        Some(match self.kind {
            Kind::Amount { dimension, .. } | Kind::Optional { dimension, .. } => {
                Value::Amount(Amount { number, dimension })
            }
            Kind::Flag => Value::Flag(!number.is_zero()),
            Kind::Symbol => symbols.value(number.to_whole()? as usize)?.clone(),
        })
    }
}

pub type Numbered = IndexSet<Value, FxBuildHasher>;

/// Numbers the names, rows, lists and pools that lanes hold.
pub struct Symbols<'a> {
    /// Those that every batch knows, which come first.
    shared: &'a Numbered,
    pub own: Numbered,
    /// Of its own, as a measure of the memory that they take.
    pub weight: usize,
}

impl<'a> Symbols<'a> {
    pub fn beyond(shared: &'a Numbered) -> Self {
        Self { shared, own: Numbered::default(), weight: 0 }
    }

    pub fn forget_own(&mut self) -> Self {
        std::mem::replace(self, Self::beyond(self.shared))
    }

    fn number(&mut self, value: Value) -> usize {
        self.shared.get_index_of(&value).unwrap_or_else(|| {
            let weight = 1 + value.weight();
            let (place, is_new) = self.own.insert_full(value);
            self.weight += if is_new { weight } else { 0 };
            self.shared.len() + place
        })
    }

    fn value(&self, number: usize) -> Option<&Value> {
        self.shared.get_index(number).or_else(|| self.own.get_index(number - self.shared.len()))
    }
}
