//! Round values of a parameter, written as the designer would write them.

use std::hash::{Hash, Hasher};

use serde::Serialize;

use crate::{ByFigure, amount_of};
use downtime_rules::language::syntax::{Expr, ExprKind};
use downtime_rules::language::{Name, Span, parse_expression};
use downtime_rules::quantity::display::NamedUnit;
use downtime_rules::quantity::{Amount, Dimension, Notation, Number, display};
use downtime_rules::rulebook::{Library, Rulebook};
use downtime_rules::scenario::Setting;

/// One value of a parameter. Two are equal if they mean the same, however they are written.
#[derive(Clone, Debug, Serialize)]
pub struct Literal {
    /// As a scenario would write it.
    pub text: String,
    /// In gp or days. `None` for a name or for dice.
    pub number: Option<f64>,
    #[serde(skip)]
    amount: Option<Amount>,
}

impl Literal {
    pub fn named(text: impl Into<String>) -> Self {
        Self { text: text.into(), number: None, amount: None }
    }

    pub fn of(amount: Amount, text: impl Into<String>) -> Self {
        Self { text: text.into(), number: Some(amount.number.to_f64()), amount: Some(amount) }
    }

    /// An amount if the text is one, and otherwise a name or dice.
    pub fn read(text: &str, library: &Library) -> Self {
        let written = parse_expression(&Span::whole("", text)).ok().filter(|_| text.contains(char::is_numeric));
        let amount = written.and_then(|written| amount_of(&written, library).ok());
        amount.map_or_else(|| Self::named(text), |amount| Self::of(amount, text))
    }

    /// For JSON: its number, or else its text.
    pub fn plain(&self) -> serde_json::Value {
        self.number.map_or_else(|| self.text.clone().into(), Into::into)
    }

    pub fn amount(&self) -> Option<&Amount> {
        self.amount.as_ref()
    }

    /// The name that it is, unless it is an amount, dice or a formula.
    pub fn name(&self) -> Option<Name> {
        let is_name = self.text.chars().all(|letter| letter.is_alphabetic() || "_ '’".contains(letter));
        is_name.then(|| Name::new(&self.text))
    }

    fn meaning(&self) -> Result<&Amount, String> {
        self.amount().ok_or_else(|| self.name().map_or_else(|| self.text.clone(), |name| name.to_string()))
    }

    /// `source` names it in any error that it causes.
    pub fn setting(&self, source: &str, library: &Library) -> Setting {
        let span = Span::whole(source, &*self.text);
        // Only the rulebook that it is for can say how long an hour is.
        let is_in_unit = parse_expression(&span).is_ok_and(|written| matches!(written.kind, ExprKind::InUnit(..)));
        let Some(amount) = self.amount.clone().filter(|_| !is_in_unit) else { return Setting::typed(&span, library) };
        Setting { label: None, value: Ok(Expr { kind: ExprKind::Amount(amount), span: span.clone() }), span }
    }
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        self.meaning() == other.meaning()
    }
}

impl Eq for Literal {}

impl Hash for Literal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.meaning().hash(state);
    }
}

/// How the values of a parameter that holds an amount are counted and written.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub dimension: Dimension,
    /// Whether only whole numbers make sense, as for a level or a DC.
    pub whole: bool,
    pub percent: bool,
    /// The unit that it was written in, with its size, unless that is a coin which can be broken into smaller ones.
    unit: Option<(String, Number)>,
    notation: Notation,
}

impl Scale {
    /// The scale of these amounts, one of which was `written` in a unit of one of the `books`.
    pub fn of<'a, 'b>(
        amounts: impl IntoIterator<Item = &'a Amount>,
        written: &str,
        books: impl IntoIterator<Item = &'b Rulebook>,
    ) -> Self {
        let amounts: Vec<&Amount> = amounts.into_iter().collect();
        let mut dimensions = amounts.iter().map(|amount| amount.dimension);
        let dimension = dimensions.find(|dimension| *dimension != Dimension::PLAIN).unwrap_or_default();
        let percent = written.trim().ends_with('%');
        let all_whole = amounts.iter().all(|amount| amount.number.to_whole().is_some());
        let word = Name::new(written.rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default());
        let mut books = books.into_iter().peekable();
        let notation = books.peek().map(|book| book.notation()).unwrap_or_default();
        let unit = books.find_map(|book| {
            let unit = book.unit(&word).filter(|unit| unit.dimension == dimension)?;
            let singular = word.strip_suffix('s').filter(|singular| book.unit(singular).is_some());
            let is_kept = dimension == Dimension::TIME || &*word == "cp" || book.units.contains_key(&word);
            is_kept.then(|| (singular.unwrap_or(&word).to_owned(), unit.number))
        });
        Self { dimension, whole: dimension == Dimension::PLAIN && !percent && all_whole, percent, unit, notation }
    }

    pub fn in_fractions(&self) -> Self {
        Self { whole: false, ..self.clone() }
    }

    /// The size of the unit that round numbers are counted in.
    fn size(&self) -> Number {
        self.unit.as_ref().map_or(Number::ONE, |(_, size)| size.clone())
    }

    pub fn at(&self, number: Number) -> Literal {
        let amount = Amount { number, dimension: self.dimension };
        let count = amount.number.checked_div(&self.size()).filter(|count| !count.to_string().contains('/'));
        let text = match (&self.unit, count) {
            (Some((name, _)), Some(count)) if count == Number::ONE => format!("1 {name}"),
            (Some((name, _)), Some(count)) => {
                format!("{} {}", count.before_unit(name), NamedUnit::new(name, 1.0).plural())
            }
            _ if self.percent => format!("{}%", &amount.number * &Number::whole(100)),
            _ => self.notation.write(&amount),
        };
        Literal::of(amount, text)
    }

    /// The nearest value with so many significant digits, or the nearest whole one on a whole scale.
    pub fn rounded(&self, value: f64, digits: i32) -> Literal {
        let count = value / self.size().to_f64();
        let places = if self.whole || count == 0.0 { 0 } else { digits - 1 - count.abs().log10().floor() as i32 };
        let count = display::fixed(count, places).replace(',', "").replace('−', "-").parse().ok();
        self.at(&count.and_then(Number::from_f64).unwrap_or_default() * &self.size())
    }

    /// The values on either side that a rulebook would print, the nearer first: 7 cp, 14 gp, 85% or 250 gp.
    pub fn printable(&self, value: f64) -> Vec<Literal> {
        let has_hundredths = self.dimension == Dimension::MONEY || (self.dimension == Dimension::PLAIN && !self.whole);
        let least = if has_hundredths && self.unit.is_none() { Number::fraction(1, 100) } else { self.size() };
        let count = value / least.to_f64();
        let power = 10f64.powf(count.abs().log10().floor());
        let step = match count.abs() / power {
            _ if self.whole && count.abs() < 100.0 => 1.0,
            ..2.0 => power / 10.0,
            _ => power / 2.0,
        };
        let step = step.max(1.0);
        let sides = [f64::floor, f64::ceil].map(|round| round(count / step) * step);
        let sides = sides.into_iter().filter(|side| *side != 0.0).sorted_by_figure(|side| (side - count).abs());
        sides.into_iter().filter_map(|side| Some(self.at(&Number::from_f64(side)? * &least))).collect()
    }

    /// The roundest value near the middle of two others, if there is one between them with at most `digits` digits.
    pub fn between(&self, a: f64, b: f64, digits: i32) -> Option<Literal> {
        let (middle, reach) = (a.midpoint(b), (a - b).abs() / 2.0);
        let within = |digits: i32, share: f64| {
            let found = self.rounded(middle, digits);
            found.number.is_some_and(|found| (found - middle).abs() < reach * share).then_some(found)
        };
        (1..digits).find_map(|digits| within(digits, 0.35)).or_else(|| within(digits, 1.0 - 1e-9))
    }
}
