//! Exact fractions.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;

/// An exact fraction. Arithmetic never overflows or rounds: callers bound growth with [`Number::is_manageable`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Form);

/// Always in lowest terms, and `Small` whenever it fits, so that equal numbers are equal in form.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Small(i64, i64),
    Big(Arc<BigRational>),
}

impl Number {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);
    /// No value in a rule may be further from zero than this.
    pub const LARGEST: i64 = 1_000_000_000_000_000;
    /// The most bits in the denominator of a value in a rule.
    const FINEST_BITS: u64 = 8192;

    pub const fn whole(value: i64) -> Self {
        Self(Form::Small(value, 1))
    }

    /// `denominator` must not be zero.
    pub fn fraction(numerator: i64, denominator: i64) -> Self {
        Self::reduce(numerator.into(), denominator.into())
    }

    /// Reads digits with an optional decimal point, such as `12` or `0.35`.
    pub fn from_decimal(text: &str) -> Option<Self> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let digits = format!("{whole}{decimals}");
        if digits.len() > 36 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        Some(Self::reduce(digits.parse().ok()?, 10i128.pow(decimals.len() as u32)))
    }

    /// Whether the point in `written` might group thousands, as in `1.000` or `1.125 gp`. `rest` is the text after it.
    pub fn could_be_thousands(written: &str, rest: &str) -> bool {
        let Some((lead, decimals)) = written.split_once('.') else { return false };
        let starts = |coin: &&str| rest.trim_start().get(..coin.len()).is_some_and(|it| it.eq_ignore_ascii_case(coin));
        let grouped = decimals.len() == 3 && (1..=3).contains(&lead.len()) && !lead.starts_with('0');
        grouped && (decimals.ends_with('0') || ["g", "sp", "cp", "ep", "pp"].iter().any(starts))
    }

    /// As it is written before `unit`, with a fourth decimal where three could be taken for thousands.
    pub fn before_unit(&self, unit: &str) -> String {
        let text = self.to_string();
        if Self::could_be_thousands(text.trim_start_matches('-'), unit) { text + "0" } else { text }
    }

    /// The shortest decimal that reads back as this float, so that `1.32` is exactly 132/100.
    pub fn from_f64(value: f64) -> Option<Self> {
        let magnitude = Self::from_decimal(&value.abs().to_string())?;
        Some(if value < 0.0 { -&magnitude } else { magnitude })
    }

    fn reduce(numerator: i128, denominator: i128) -> Self {
        if let (Ok(top), Ok(bottom @ 1..)) = (i64::try_from(numerator), i64::try_from(denominator)) {
            let common = if bottom == 1 { 1 } else { top.gcd(&bottom) };
            return Self(if common == 1 {
                Form::Small(top, bottom)
            } else {
                Form::Small(top / common, bottom / common)
            });
        }
        let common = numerator.gcd(&denominator) * denominator.signum();
        let (top, bottom) = (numerator / common, denominator / common);
        match (i64::try_from(top), i64::try_from(bottom)) {
            (Ok(top), Ok(bottom)) => Self(Form::Small(top, bottom)),
            _ => Self(Form::Big(Arc::new(BigRational::new_raw(top.into(), bottom.into())))),
        }
    }

    fn from_big(value: BigRational) -> Self {
        Self(match (value.numer().to_i64(), value.denom().to_i64()) {
            (Some(top), Some(bottom)) => Form::Small(top, bottom),
            _ => Form::Big(Arc::new(value)),
        })
    }

    fn big(&self) -> BigRational {
        match &self.0 {
            Form::Small(top, bottom) => BigRational::new_raw(BigInt::from(*top), BigInt::from(*bottom)),
            Form::Big(value) => (**value).clone(),
        }
    }

    /// The numerator and denominator, if both fit in 64 bits.
    #[inline]
    pub fn parts(&self) -> Option<(i64, i64)> {
        match self.0 {
            Form::Small(top, bottom) => Some((top, bottom)),
            Form::Big(_) => None,
        }
    }

    #[inline]
    fn wide_parts(&self, other: &Self) -> Option<[i128; 4]> {
        let ((a, b), (c, d)) = (self.parts()?, other.parts()?);
        Some([a, b, c, d].map(i128::from))
    }

    #[inline]
    pub fn to_whole(&self) -> Option<i64> {
        self.parts().and_then(|(top, bottom)| (bottom == 1).then_some(top))
    }

    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Form::Small(top, bottom) => *top as f64 / *bottom as f64,
            Form::Big(value) => value.to_f64().unwrap_or(f64::NAN),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Form::Small(0, _))
    }

    /// Whether it is small and coarse enough to go on computing with.
    #[inline]
    pub fn is_manageable(&self) -> bool {
        match &self.0 {
            Form::Small(top, _) if top.unsigned_abs() <= Self::LARGEST as u64 => true,
            Form::Big(value) if value.denom().bits() > Self::FINEST_BITS => false,
            _ => self.to_f64().abs() <= Self::LARGEST as f64,
        }
    }

    /// Roughly how many sums of small numbers are added to the time of a sum by putting this in lowest terms.
    #[inline]
    pub fn weight(&self) -> usize {
        match &self.0 {
            Form::Small(_, bottom) => bottom.ilog2() as usize / 12,
            Form::Big(value) => {
                let bits = value.denom().bits().max(value.numer().bits()) as usize;
                bits * (8 + bits / 256)
            }
        }
    }

    /// `None` when dividing by zero.
    pub fn checked_div(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| match self.wide_parts(other) {
            Some([a, b, c, d]) => Self::reduce(a * d * c.signum(), b * c.abs()),
            None => Self::from_big(self.big() / other.big()),
        })
    }

    pub fn floor(&self) -> Self {
        match &self.0 {
            Form::Small(top, bottom) => Self::whole(top.div_euclid(*bottom)),
            Form::Big(value) => Self::from_big(value.floor()),
        }
    }

    pub fn ceil(&self) -> Self {
        -&(-self).floor()
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: Self) -> Number {
        match self.wide_parts(other) {
            Some([a, b, c, d]) if b == d => Number::reduce(a + c, b),
            Some([a, b, c, d]) => Number::reduce(a * d + c * b, b * d),
            None => Number::from_big(self.big() + other.big()),
        }
    }
}

impl Sub for &Number {
    type Output = Number;

    fn sub(self, other: Self) -> Number {
        self + &-other
    }
}

impl Mul for &Number {
    type Output = Number;

    #[inline]
    fn mul(self, other: Self) -> Number {
        match self.wide_parts(other) {
            Some([a, b, c, d]) => Number::reduce(a * c, b * d),
            None => Number::from_big(self.big() * other.big()),
        }
    }
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        match self.0 {
            Form::Small(top, bottom) if top != i64::MIN => Number(Form::Small(-top, bottom)),
            _ => Number::from_big(-self.big()),
        }
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.wide_parts(other) {
            Some([a, b, c, d]) => (a * d).cmp(&(c * b)),
            None => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A decimal where one is exact and short, and otherwise a fraction.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            Some((top, 1)) => write!(out, "{top}"),
            Some((top, bottom)) if 1_000_000_000 % bottom != 0 && bottom < 10_000 => write!(out, "{top}/{bottom}"),
            _ => write!(out, "{}", self.to_f64()),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eleven_steps_of_twelve_hundredths_reach_their_goal() {
        let step = Number::from_decimal("0.12").unwrap();
        assert_eq!(Some((0..11).fold(Number::ZERO, |sum, _| &sum + &step)), Number::from_f64(1.32));
    }

    #[test]
    fn a_fraction_that_outgrows_a_machine_word_comes_back_exactly() {
        let factor = Number::fraction(5, 4);
        let grown = (0..100).fold(Number::ONE, |value, _| &value * &factor);
        assert_eq!(grown.parts(), None);
        assert_eq!((0..100).fold(grown, |value, _| value.checked_div(&factor).unwrap()), Number::ONE);
    }

    #[test]
    fn negative_numbers_round_along_the_number_line() {
        let value = Number::fraction(7, -2);
        assert_eq!((value.floor(), value.ceil()), (Number::whole(-4), Number::whole(-3)));
    }
}
