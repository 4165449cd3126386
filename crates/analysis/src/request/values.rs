//! Reads the text in a request's fields as what it stands for.

use std::ops::RangeInclusive;

use super::{Ask, Request};
use crate::pick::Pick;
use crate::run::{Approach, Precision, Settings};
use downtime_rules::language::syntax::{ExprKind, Word};
use downtime_rules::language::{Diagnostic, Field, Name, Span, parse_expression};
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::count;
use downtime_rules::scenario::{Overrides, Pair, Scenario};

impl Request {
    pub(super) fn all(&self, field: Field) -> Vec<Span> {
        self.fields.get(&field).cloned().unwrap_or_default()
    }

    pub(super) fn one(&self, field: Field) -> Option<Span> {
        joined(&self.all(field))
    }

    pub(super) fn needed(&self, field: Field) -> Result<Span, Diagnostic> {
        let key = field.key();
        self.one(field).ok_or_else(|| {
            Diagnostic::new(format!("`{}` needs a `{key}`", self.ask))
                .help(format!("set `{key}`"))
                .naming(self.ask.needs())
        })
    }

    pub(super) fn is_on(&self, switch: Field) -> Result<bool, Diagnostic> {
        let Some(value) = self.one(switch) else { return Ok(false) };
        value
            .text()
            .parse()
            .map_err(|_| Diagnostic::at(&value, "this should be true or false").help("write it like `true`"))
    }

    /// Names with commas between them.
    pub(super) fn words(&self, field: Field) -> Vec<Word> {
        let split = |list: &Span| {
            let ends = list.text().match_indices(',').map(|(at, _)| at).chain([list.text().len()]);
            ends.scan(0, |start, end| Some(word(list.slice(std::mem::replace(start, end + 1)..end))))
                .collect::<Vec<_>>()
        };
        self.all(field).iter().flat_map(split).collect()
    }

    /// Takes `100000`, `100_000`, `100,000` or `1e5`.
    pub(super) fn whole(&self, field: Field, range: RangeInclusive<u64>) -> Result<Option<u64>, Diagnostic> {
        let Some(value) = self.one(field) else { return Ok(None) };
        let is_grouped = value.text().split(',').skip(1).all(|group| group.len() == 3);
        let digits = value.text().replace(['_', ','], "");
        let in_powers =
            digits.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number));
        let number = digits.parse().ok().or(in_powers.map(|number| number as u64));
        number.filter(|number| is_grouped && range.contains(number)).map(Some).ok_or_else(|| {
            Diagnostic::at(&value, format!("`{}` is not a whole number in range", value.text())).help(format!(
                "write a whole number from {} to {}",
                range.start(),
                count(*range.end())
            ))
        })
    }

    /// The request wins over the scenario, and that over `usual`.
    pub(super) fn settings(&self, scenario: Option<&Scenario>, usual: Settings) -> Result<Settings, Diagnostic> {
        let (trials, seed) =
            (self.whole(Field::Trials, 1..=Scenario::MOST_TRIALS)?, self.whole(Field::Seed, 0..=u64::MAX)?);
        let (is_exact, margin) = (self.is_on(Field::Exact)?, self.one(Field::Precision));
        if self.ask == Ask::Audit && (is_exact || margin.is_some()) {
            return Err(Diagnostic::new("an audit solves each case that it cheaply can, and samples the rest")
                .help("use `trials` in place of `exact` or `precision`")
                .naming(&[Field::Trials, Field::Exact, Field::Precision]));
        }
        if let Some(margin) = margin.as_ref().filter(|_| is_exact || trials.is_some()) {
            return Err(Diagnostic::at(margin, "a precision chooses its own number of trials")
                .help("leave out `precision`, or else both `trials` and `exact`")
                .naming(&[Field::Trials, Field::Exact, Field::Precision]));
        }
        Ok(Settings {
            trials: trials.or(scenario.and_then(|scenario| scenario.trials)).unwrap_or(usual.trials),
            seed: seed.or(scenario.and_then(|scenario| scenario.seed)).unwrap_or(usual.seed),
            approach: if is_exact { Approach::Solve } else { usual.approach },
            precision: margin.as_ref().map(precision).transpose()?.or(usual.precision),
            ..usual
        })
    }

    pub(super) fn pick(&self) -> Pick {
        Pick { strategy: self.one(Field::Strategy), character: self.one(Field::Character) }
    }

    /// What the request changes in a scenario.
    pub fn overrides(&self) -> Result<Overrides, Diagnostic> {
        Ok(Overrides {
            character: self.character()?,
            options: self.pairs(Field::With)?,
            rulings: self.pairs(Field::Ruling)?,
            prices: self.pairs(Field::Price)?,
            rulebooks: self.all(Field::Rulebook),
            otherwise: self.all(Field::Else),
            horizon: self.one(Field::Horizon),
            times: self.one(Field::Times),
            when: self.one(Field::When),
            until: self.one(Field::Until),
            ..Overrides::default()
        })
    }

    /// As the keys of a character in a scenario.
    fn character(&self) -> Result<Vec<Pair>, Diagnostic> {
        let pair = |field: Field, value| Pair::of(&Span::whole("", field.key()), value);
        let mut pairs = Vec::new();
        for field in [Field::Class, Field::Level, Field::Foundry, Field::Gold] {
            pairs.extend(self.one(field).map(|value| pair(field, value)));
        }
        for field in [Field::Proficient, Field::Expert, Field::Traits] {
            pairs.extend(self.all(field).into_iter().map(|value| pair(field, value)));
        }
        pairs.extend(self.numbers.iter().cloned().chain(self.pairs(Field::Set)?));
        for (field, table) in [(Field::Bonus, "bonuses"), (Field::Has, "has")] {
            pairs.extend(
                self.pairs(field)?.into_iter().map(|pair| Pair { owner: Some(Span::whole("", table)), ..pair }),
            );
        }
        Ok(pairs)
    }

    fn pairs(&self, field: Field) -> Result<Vec<Pair>, Diagnostic> {
        Ok(self.all(field).iter().map(Pair::parse).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

/// A list where one value is wanted, as in `level = [3, 9]`, is that value with commas in it.
pub(super) fn joined(values: &[Span]) -> Option<Span> {
    match values {
        [] => None,
        [one] => Some(one.clone()),
        _ => Some(Span::whole("", values.iter().map(Span::text).collect::<Vec<_>>().join(", "))),
    }
}

pub(super) fn word(span: Span) -> Word {
    Word { name: Name::new(span.text()), span }
}

/// Takes `10%` or `0.1`.
pub(super) fn chance(value: &Span) -> Result<f64, Diagnostic> {
    let text = value.text().trim();
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let chance = number.trim().parse::<f64>().ok().map(|number| number / whole);
    let refusal = || Diagnostic::at(value, format!("`{text}` is not a chance")).help("write a chance from 0% to 100%");
    chance.filter(|chance| (0.0..=1.0).contains(chance)).ok_or_else(refusal)
}

/// In days.
pub(super) fn pace(value: &Span) -> Result<f64, Diagnostic> {
    match size(value)? {
        Some((days, Dimension::TIME)) => Ok(days),
        _ => Err(Diagnostic::at(value, "a pace is a time, above zero").help("write it like `\"2 weeks\"`")),
    }
}

fn precision(value: &Span) -> Result<Precision, Diagnostic> {
    match size(value)? {
        Some((gp, Dimension::MONEY)) => Ok(Precision::Gp(gp)),
        Some((days, Dimension::TIME)) => Ok(Precision::Days(days)),
        Some((share, Dimension::PLAIN)) if value.text().contains('%') => Ok(Precision::Relative(share)),
        _ => Err(Diagnostic::at(value, "a precision is a percentage, money or time, above zero")
            .help("write it like `1%`, `\"0.5 gp\"` or `\"1 day\"`")),
    }
}

/// `None` unless the value is a plain amount above zero.
fn size(value: &Span) -> Result<Option<(f64, Dimension)>, Diagnostic> {
    let ExprKind::Amount(amount) = parse_expression(value)?.kind else { return Ok(None) };
    Ok(Some((amount.number.to_f64(), amount.dimension)).filter(|(size, _)| *size > 0.0))
}
