//! The values that a parameter is asked to take: a range, or a list.

use crate::{Literal, Parameter, Scale};
use downtime_engine::KnobChoices;
use downtime_rules::language::syntax::{Expr, ExprKind};
use downtime_rules::language::{Diagnostic, Span, parse_expression};
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::Library;

const MOST_VALUES: usize = 500;
/// A range with no step of its own is cut into no more pieces than this.
const MOST_STEPS: f64 = 30.0;

#[derive(Clone, Debug)]
pub enum Values {
    Listed(Vec<Literal>),
    Range { low: Number, high: Number, step: Option<Number>, ends: [Literal; 2] },
}

/// The value of an expression with no dice, which may be in a rulebook's own unit.
pub fn amount_of(expr: &Expr, library: &Library) -> Result<Amount, Diagnostic> {
    if let ExprKind::InUnit(count, word) = &expr.kind
        && let Some(unit) = library.books().find_map(|book| book.units.get(&word.name))
    {
        return Ok(Amount { number: &amount_of(count, library)?.number * &unit.number, dimension: unit.dimension });
    }
    downtime_engine::constant(library, expr)?.amount().cloned().map_err(|problem| problem.or_at(&expr.span))
}

fn split(span: &Span, marks: &[&str]) -> Option<(Span, Span)> {
    let (at, mark) = marks.iter().find_map(|mark| Some((span.text().find(mark)?, mark)))?;
    Some((span.slice(0..at), span.slice(at + mark.len()..span.text().len())))
}

impl Values {
    pub(super) fn parse(span: &Span, library: &Library) -> Result<Self, Diagnostic> {
        let amount = |span: &Span| amount_of(&parse_expression(span)?, library);
        // `8-20` is a range, as it is in a table, and never a subtraction.
        let dashed = || split(span, &["-", "–", "—"]).filter(|(first, _)| first.text().trim().parse::<f64>().is_ok());
        let Some((first, rest)) = split(span, &["...", "..=", "..", " to "]).or_else(dashed) else {
            return Self::listed(span, library);
        };
        let (last, step) = split(&rest, &[" step ", " by "]).map_or((rest, None), |(last, step)| (last, Some(step)));
        // In `2..25 cp step 5`, the one unit is meant for all three.
        let unit =
            last.text().trim().trim_start_matches(|letter: char| letter.is_ascii_digit() || ",.-".contains(letter));
        let in_unit = |span: &Span| match span.text().trim() {
            bare if bare.parse::<f64>().is_ok() => amount(&Span::whole(super::TRIED, format!("{bare}{unit}"))),
            _ => amount(span),
        };
        let high = amount(&last)?;
        let (low, stride) = (in_unit(&first)?, step.as_ref().map(in_unit).transpose()?);
        if [&low].into_iter().chain(&stride).any(|other| other.dimension != high.dimension) {
            return Err(Diagnostic::at(span, "this range mixes units").help("write it like `2 cp..25 cp` or `1..20`"));
        }
        if let Some(step) = step.filter(|_| stride.as_ref().is_some_and(|stride| stride.number <= Number::ZERO)) {
            return Err(Diagnostic::at(&step, "a step has to be above zero").help("write it like `1..20 step 2`"));
        }
        let mut numbers = [low.number.clone(), high.number.clone()];
        numbers.sort();
        let ends = [Literal::of(low, first.text().trim()), Literal::of(high, last.text().trim())];
        let [low, high] = numbers;
        Ok(Self::Range { low, high, step: stride.map(|stride| stride.number), ends })
    }

    /// A comma with no space after it marks thousands, if any other has a space.
    fn listed(span: &Span, library: &Library) -> Result<Self, Diagnostic> {
        let comma = if span.text().contains(", ") { ", " } else { "," };
        let texts: indexmap::IndexSet<&str> = span.text().split(comma).map(str::trim).collect();
        if texts.iter().any(|text| text.is_empty() || text.starts_with("00")) || texts.len() > MOST_VALUES {
            let help =
                format!("list up to {MOST_VALUES} with a comma and a space between them, or give a range: `1..20`");
            return Err(Diagnostic::at(span, "this is not a list of values").help(help));
        }
        Ok(Self::Listed(texts.into_iter().map(|text| Literal::read(text, library)).collect()))
    }

    /// The scale that these values give a parameter, once their units have been checked against its own.
    pub(super) fn scale(
        &self,
        parameter: &Parameter,
        span: &Span,
        library: &Library,
    ) -> Result<Option<Scale>, Diagnostic> {
        let (given, step) = match self {
            Self::Listed(values) => (&values[..], None),
            Self::Range { ends, step, .. } => (&ends[..], step.clone().map(Amount::plain)),
        };
        let amounts = || given.iter().filter_map(Literal::amount);
        if let Some(now) = &parameter.now
            && let Some(usual) = now.amount().filter(|usual| *usual != &Amount::plain(Number::ZERO))
            && amounts().any(|amount| amount.dimension != usual.dimension && !amount.number.is_zero())
        {
            return Err(Diagnostic::at(span, format!("`{}` has to be {}", parameter.name, usual.dimension.noun()))
                .help(format!("write each value like the present one, `{}`", now.text)));
        }
        let Some(last) = given.last().filter(|_| amounts().count() == given.len()) else { return Ok(None) };
        let all = amounts().chain(&step).chain(parameter.now.as_ref().and_then(Literal::amount));
        Ok(Some(Scale::of(all, &last.text, library.books_by_units())))
    }
}

impl Parameter {
    /// The values that were asked for, or else all that the parameter is declared to take.
    pub fn values(&self, library: &Library) -> Result<Vec<Literal>, Diagnostic> {
        match (&self.asked, &self.choices, &self.scale) {
            (Some(Values::Listed(values)), ..) => Ok(values.clone()),
            (Some(Values::Range { low, high, step, ends }), _, Some(scale)) => {
                let step = step.clone().unwrap_or_else(|| round_step(scale, low, high, ends, library));
                self.stepped(scale, low, high, &step)
            }
            (None, KnobChoices::Listed(texts), _) => {
                Ok(texts.iter().map(|text| Literal::read(text, library)).collect())
            }
            (None, KnobChoices::Range(Some(low), Some(high)), Some(scale)) => {
                let (low, high) = (&low.number, &high.number);
                let step = round_step(scale, low, high, &[scale.at(low.clone()), scale.at(high.clone())], library);
                self.stepped(scale, low, high, &step)
            }
            _ => Err(Diagnostic::at(&self.span, format!("`{}` needs some values to take", self.name)).help(format!(
                "give a range or a list, like `{0}=1..20` or `{0}=5 gp, 10 gp`",
                self.span.text().trim()
            ))),
        }
    }

    /// A step that was asked for counts from the low end. One that was not lands on round numbers.
    fn stepped(&self, scale: &Scale, low: &Number, high: &Number, step: &Number) -> Result<Vec<Literal>, Diagnostic> {
        if (high - low).to_f64() / step.to_f64() >= MOST_VALUES as f64 {
            let message = format!("this range has more than {MOST_VALUES} values");
            return Err(Diagnostic::at(&self.span, message).help("take a larger `step`"));
        }
        let is_asked = matches!(self.asked, Some(Values::Range { step: Some(_), .. }));
        let first = if is_asked { low.clone() } else { &low.checked_div(step).unwrap_or_default().ceil() * step };
        let between = std::iter::successors(Some(first), |last| Some(last + step)).take_while(|value| value <= high);
        let mut values: Vec<Number> = [low.clone()].into_iter().chain(between).collect();
        values.extend((!is_asked).then(|| high.clone()));
        values.dedup();
        Ok(values.into_iter().map(|value| scale.at(value)).collect())
    }
}

/// 1, 2 or 5 times a power of ten of the smaller unit that the ends are written in, and a whole one if it can be.
fn round_step(scale: &Scale, low: &Number, high: &Number, ends: &[Literal; 2], library: &Library) -> Number {
    let unit_of = |end: &Literal| {
        let word = end.text.rsplit(|letter: char| !letter.is_alphabetic()).next()?;
        library.books_by_units().find_map(|book| book.unit(word)).filter(|unit| unit.dimension == scale.dimension)
    };
    let plain = if scale.percent { Number::fraction(1, 100) } else { Number::ONE };
    let unit = ends.iter().filter_map(unit_of).map(|unit| unit.number).min().unwrap_or(plain);
    let count = (high - low).to_f64() / unit.to_f64();
    let has_parts = scale.dimension == Dimension::PLAIN && !scale.percent;
    let is_whole = scale.whole || (count >= 4.0 && !has_parts) || count == 0.0;
    let least = (count / MOST_STEPS).max(if is_whole { 1.0 } else { 1e-9 });
    let power = least.log10().floor();
    let digit = [1, 2, 5].into_iter().find(|digit| f64::from(*digit) * 10f64.powf(power) >= least).unwrap_or(10);
    let step = format!("{digit}e{power}").parse().ok().and_then(Number::from_f64);
    &step.unwrap_or(Number::ONE) * &unit
}
