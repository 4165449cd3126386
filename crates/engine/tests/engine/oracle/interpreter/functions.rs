//! The functions that the language provides.

use std::mem::{discriminant, replace, take};

use downtime_rules::language::syntax::{Expr, ExprKind, Operator};
use downtime_rules::language::{Function, Name};
use downtime_rules::quantity::{Amount, Number};

use super::dice::{Chance, Edge};
use super::expression::arithmetic;
use super::value::Value;
use super::{Played, Trial, fault};

impl<'a> Trial<'a, '_> {
    pub(super) fn function(
        &mut self,
        function: Function,
        given: &[&'a Expr],
        edge: &mut Edge,
    ) -> Played<'a, Value<'a>> {
        self.coverage.functions.insert(discriminant(&function));
        match function {
            Function::Average => return self.average(given[0]),
            Function::Pool => return self.pool(given[0], edge),
            _ => {}
        }
        let values = given.iter().map(|value| self.value_with(value, edge)).collect::<Played<Vec<_>>>()?;
        let first = &values[0];
        let items = if values.len() == 1 { first.items().unwrap_or(values.clone()) } else { values.clone() };
        let name = || first.name().map_or_else(|| fault("not a name"), Ok);
        let book = self.scope().book;
        Ok(match function {
            Function::Min => nth_lowest(&items, 0)?,
            Function::Max => nth_lowest(&items, items.len().saturating_sub(1))?,
            Function::Middle => nth_lowest(&items, items.len().saturating_sub(1) / 2)?,
            Function::Sum => {
                items.iter().try_fold(Value::whole(0), |sum, item| arithmetic(Operator::Add, &sum, item))?
            }
            Function::Count => Value::whole(items.iter().map(|item| item.truth().map(i64::from)).sum::<Played<i64>>()?),
            Function::Size => Value::whole(first.items()?.len() as i64),
            Function::RoundDown => rounded(&values, Number::floor)?,
            Function::RoundUp => rounded(&values, Number::ceil)?,
            Function::Round => rounded(&values, |number| (number + &Number::fraction(1, 2)).floor())?,
            Function::Abs => {
                let Amount { number, dimension } = first.amount()?;
                Value::Amount(Amount { number: number.clone().max(-&number), dimension })
            }
            Function::Power => {
                let exponent = values[1].integer()?;
                let step = if exponent < 0 { Operator::Divide } else { Operator::Multiply };
                (0..exponent.abs()).try_fold(Value::whole(1), |product, _| arithmetic(step, &product, first))?
            }
            Function::Chance => Value::Flag(self.chance.happens(first.number()?.to_f64())?),
            Function::Position => match first {
                Value::Row(_, row) => Value::whole(*row as i64 + 1),
                _ => return fault("not a row"),
            },
            Function::Has | Function::Score => {
                let name = name()?;
                self.held(self.possession(&name)?, &name, edge)?
            }
            Function::Training => self.training(&name()?),
            Function::AbilityFor => Value::Name(self.ability_for(&name()?)),
            Function::FlatBonus => {
                let mut sources = vec![name()?, self.ability_for(&name()?), Name::new("all")];
                sources.dedup();
                let mut total = Value::whole(0);
                for bonus in sources.iter().filter_map(|source| self.case.character.bonuses.get(source)) {
                    let scope = self.scope_in(book);
                    total = arithmetic(Operator::Add, &total, &self.within(scope, |this| this.value(bonus))?)?;
                }
                total
            }
            Function::LargestSet | Function::LongestStraight | Function::Sets => {
                let mut faces = first.items()?.iter().map(Value::integer).collect::<Played<Vec<_>>>()?;
                faces.sort();
                if function == Function::Sets {
                    let least = values[1].integer()? as usize;
                    return Ok(Value::whole(faces.chunk_by(i64::eq).filter(|set| set.len() >= least).count() as i64));
                }
                let gap = i64::from(function == Function::LongestStraight);
                faces.dedup_by(|one, other| gap == 1 && one == other);
                let best = faces.chunk_by(|one, next| one + gap == *next).max_by_key(|group| group.len());
                let best = best.unwrap_or_default().to_vec();
                match first {
                    Value::Pool(_, die) => Value::Pool(best, die.clone()),
                    _ => Value::List(best.into_iter().map(Value::whole).collect()),
                }
            }
            Function::Average | Function::Pool => unreachable!("these take dice, and not values"),
        })
    }

    pub(super) fn training(&self, skill: &Name) -> Value<'a> {
        let at_start = self.case.character.training.get(skill).copied().unwrap_or(0);
        self.state.training.get(skill).cloned().unwrap_or(Value::whole(at_start.into()))
    }

    /// An ability goes with itself.
    fn ability_for(&mut self, skill: &Name) -> Name {
        self.scope().book.skills.get(skill).cloned().flatten().unwrap_or(skill.clone())
    }

    fn pool(&mut self, dice: &'a Expr, edge: &mut Edge) -> Played<'a, Value<'a>> {
        let ExprKind::Dice(dice) = &dice.kind else { return fault("a pool of something that is not dice") };
        self.roll(dice, take(edge)).map(|(faces, die)| Value::Pool(faces, die))
    }

    fn average(&mut self, expr: &'a Expr) -> Played<'a, Value<'a>> {
        let outer = replace(self.chance, Chance::first_path());
        let mut mean = || {
            let mut sum = 0.0;
            loop {
                let amount = match self.value(expr)? {
                    Value::Flag(flag) => Value::whole(flag.into()).amount()?,
                    other => other.amount()?,
                };
                let (probability, more) = self.chance.advance();
                sum += probability * amount.number.to_f64();
                if !more {
                    let number = Number::fraction((sum * 1e9).round() as i64, 1_000_000_000);
                    return Ok(Value::Amount(Amount { number, ..amount }));
                }
            }
        };
        let mean = mean();
        *self.chance = outer;
        mean
    }
}

/// Of no values at all, it is 0.
fn nth_lowest<'a>(items: &[Value<'a>], place: usize) -> Played<'a, Value<'a>> {
    let mut amounts = items.iter().map(Value::amount).collect::<Played<Vec<_>>>()?;
    amounts.sort_by(|one, other| one.number.cmp(&other.number));
    Ok(amounts.get(place).cloned().map_or(Value::whole(0), Value::Amount))
}

fn rounded<'a>(values: &[Value<'a>], to_whole: fn(&Number) -> Number) -> Played<'a, Value<'a>> {
    let (amount, step) = (values[0].amount()?, values.get(1).map_or(Ok(Number::ONE), Value::number)?);
    let Some(steps) = amount.number.checked_div(&step) else { return fault("a step of zero") };
    Ok(Value::Amount(Amount { number: &to_whole(&steps) * &step, ..amount }))
}
