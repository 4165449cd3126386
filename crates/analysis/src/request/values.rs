//! Reads the text in a request's fields as what it stands for.

use std::ops::RangeInclusive;

use indexmap::IndexSet;

use super::{Ask, Request};
use crate::run::{Approach, Precision, Settings};
use downtime_rules::language::syntax::Word;
use downtime_rules::language::{Diagnostic, Field, Name, Span, parse_expression};
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::count;
use downtime_rules::scenario::{Case, Contents, Overrides, Pair, Scenario, Topic};

const USUAL_LINES: u64 = 200;
const MOST_LINES: u64 = 100_000;

impl Request {
    pub(crate) fn all(&self, field: Field) -> Vec<Span> {
        self.fields.get(&field).cloned().unwrap_or_default()
    }

    pub(crate) fn one(&self, field: Field) -> Option<Span> {
        joined(&self.all(field))
    }

    pub(crate) fn needed(&self, field: Field) -> Result<Span, Diagnostic> {
        let key = field.key();
        let problem = || Diagnostic::new(format!("`{}` needs a `{key}`", self.ask)).help(format!("set `{key}`"));
        self.one(field).ok_or_else(|| problem().naming(self.ask.needs()))
    }

    pub(crate) fn is_on(&self, switch: Field) -> Result<bool, Diagnostic> {
        let Some(value) = self.one(switch) else { return Ok(false) };
        let problem = |_| Diagnostic::at(&value, "this should be true or false").help("write it like `true`");
        value.text().parse().map_err(problem)
    }

    /// Names with commas between them.
    pub(crate) fn words(&self, field: Field) -> Vec<Word> {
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
            let help = format!("write a whole number from {} to {}", range.start(), count(*range.end()));
            Diagnostic::at(&value, format!("`{}` is not a whole number in range", value.text())).help(help)
        })
    }

    /// The request wins over the scenario, and that over what is usual for the question.
    pub(super) fn settings(&self, scenario: Option<&Scenario>) -> Result<Settings, Diagnostic> {
        let usual = self.ask.usual_settings();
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
            precision: margin.as_ref().map(precision).transpose()?,
            ..usual
        })
    }

    /// The places of the cases that have the strategy and the character asked for. There is at least one.
    pub(crate) fn pick(&self, cases: &[Case]) -> Result<Vec<usize>, Diagnostic> {
        let mut places: Vec<usize> = (0..cases.len()).collect();
        for field in [Field::Strategy, Field::Character] {
            let Some(Word { name, span }) = self.one(field).map(word) else { continue };
            let name_of = |case: &Case| {
                Name::new(if field == Field::Strategy { &case.strategy.name } else { &case.character.name })
            };
            let known: IndexSet<Name> = places.iter().map(|&place| name_of(&cases[place])).collect();
            if !known.contains(&name) {
                return Err(Diagnostic::unknown(&span, &field.key(), &name, known));
            }
            places.retain(|&place| name_of(&cases[place]) == name);
        }
        Ok(places)
    }

    pub(super) fn contents(&self) -> Result<Contents, Diagnostic> {
        let sections = self.words(Field::Sections).iter().map(Topic::named).collect::<Result<_, _>>()?;
        Ok(Contents { sections, appendix: self.is_on(Field::Appendix)? })
    }

    /// Which page of a trace, from 1.
    pub(crate) fn page(&self) -> Result<usize, Diagnostic> {
        Ok(self.whole(Field::Page, 1..=MOST_LINES)?.unwrap_or(1) as usize)
    }

    /// The most lines on a page of a trace.
    pub(crate) fn lines(&self) -> Result<usize, Diagnostic> {
        Ok(self.whole(Field::Lines, 1..=MOST_LINES)?.unwrap_or(USUAL_LINES) as usize)
    }

    /// Takes `10%` or `0.1`.
    pub(crate) fn most_risk(&self) -> Result<Option<f64>, Diagnostic> {
        let Some(value) = self.one(Field::MaxRisk) else { return Ok(None) };
        let text = value.text().trim();
        let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        match number.trim().parse::<f64>().map(|number| number / whole) {
            Ok(chance @ 0.0..=1.0) => Ok(Some(chance)),
            _ => {
                Err(Diagnostic::at(&value, format!("`{text}` is not a chance")).help("write a chance from 0% to 100%"))
            }
        }
    }

    /// The days of downtime that a campaign grants at each level.
    pub(crate) fn pace(&self) -> Result<Option<f64>, Diagnostic> {
        let Some(value) = self.one(Field::Pace) else { return Ok(None) };
        match size(&value)? {
            Some((days, Dimension::TIME)) => Ok(Some(days)),
            _ => Err(Diagnostic::at(&value, "a pace is a time, above zero").help("write it like `\"2 weeks\"`")),
        }
    }

    /// What the request changes in a scenario.
    pub fn overrides(&self) -> Result<Overrides, Diagnostic> {
        Ok(Overrides {
            character: self.character()?,
            options: self.pairs(Field::With)?,
            rulings: self.pairs(Field::Ruling)?,
            prices: self.pairs(Field::Price)?,
            campaign: [Field::Levels, Field::Downtime, Field::Loot].iter().filter_map(|it| self.keyed(*it)).collect(),
            rulebooks: self.all(Field::Rulebook),
            otherwise: self.all(Field::Else),
            horizon: self.one(Field::Horizon),
            times: self.one(Field::Times),
            when: self.one(Field::When),
            until: self.one(Field::Until),
            aim: self.one(Field::Aim),
            play: self.one(Field::Play),
            ..Overrides::default()
        })
    }

    /// As the keys of a character in a scenario.
    fn character(&self) -> Result<Vec<Pair>, Diagnostic> {
        let single = [Field::Class, Field::Level, Field::Foundry, Field::Gold];
        let mut pairs: Vec<Pair> = single.iter().filter_map(|field| self.keyed(*field)).collect();
        for field in [Field::Proficient, Field::Expert, Field::Traits] {
            pairs.extend(self.all(field).into_iter().map(|value| pair(field, value)));
        }
        pairs.extend(self.numbers.iter().cloned().chain(self.pairs(Field::Set)?));
        for (field, table) in [(Field::Bonus, "bonuses"), (Field::Has, "has")] {
            let owner = Some(Span::whole("", table));
            pairs.extend(self.pairs(field)?.into_iter().map(|pair| Pair { owner: owner.clone(), ..pair }));
        }
        Ok(pairs)
    }

    fn keyed(&self, field: Field) -> Option<Pair> {
        self.one(field).map(|value| pair(field, value))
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

fn pair(field: Field, value: Span) -> Pair {
    Pair::of(&Span::whole("", field.key()), value)
}

pub(crate) fn word(span: Span) -> Word {
    Word { name: Name::new(span.text()), span }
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
    let Some(amount) = parse_expression(value)?.standard_amount() else { return Ok(None) };
    Ok(Some((amount.number.to_f64(), amount.dimension)).filter(|(size, _)| *size > 0.0))
}
