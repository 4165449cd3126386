//! Works out an expression: for one throw of the dice, or for all of them.

use indexmap::IndexMap;
use rand::{Rng, RngExt};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::dice::Prepared;
use super::{Expr, Operation, Value, Work};
use downtime_rules::language::{Diagnostic, Name, Span};

/// Sees each roll and each row looked up.
pub trait Witness {
    fn rolled(&mut self, _at: &Span, _faces: &[i64], _result: &Value) {}
    fn called(&mut self, _at: &Span, _result: &Value) {}
    fn found(&mut self, _at: &Span, _row: &Value) {}
}

impl Witness for () {}

type Values = SmallVec<[Value; 3]>;

fn read(variables: &[Value], var: usize) -> Result<Value, Diagnostic> {
    match &variables[var] {
        Value::Unset => Err(Diagnostic::new("this reads a variable that has not been set on the way here")
            .help("give it a starting value before the `if` or the loop that sets it")),
        value => Ok(value.clone()),
    }
}

/// The cell of a row.
fn cell<'a>(place: &'a [Value], span: &Span) -> Result<&'a Expr, Diagnostic> {
    let found = match &place[0] {
        Value::Row(sheet, row) => sheet.column(&place[1]).map(|column| &sheet.cells[*row][column]),
        other => Err(other.is_not("a row of a table").help("look up a row first, as in `wages[total].pay`")),
    };
    found.map_err(|problem| problem.or_at(span))
}

fn pick<'a>(key: &Value, values: &'a IndexMap<Name, Expr>, noun: &str, span: &Span) -> Result<&'a Expr, Diagnostic> {
    match key {
        Value::Label(name) => values.get(name).ok_or_else(|| Diagnostic::unknown(span, noun, name, values.keys())),
        Value::Nothing if let Some(value) = values.get("none") => Ok(value),
        other => Err(other.is_not(&format!("the name of some {noun}")).or_at(span)),
    }
}

#[inline]
fn apply(operation: Operation, values: &[Value], work: &mut Work) -> Result<Value, Diagnostic> {
    let result = operation.apply(values)?;
    work.add(operation.work(values, &result))?;
    Ok(result)
}

pub fn roll(
    expr: &Expr,
    variables: &mut [Value],
    random: &mut Xoshiro256PlusPlus,
    witness: &mut impl Witness,
    work: &mut Work,
) -> Result<Value, Box<Diagnostic>> {
    macro_rules! part {
        ($part:expr) => {
            match $part {
                Expr::Const(value) => value.clone(),
                other => roll(other, variables, random, witness, work)?,
            }
        };
    }
    macro_rules! parts {
        ($parts:expr) => {{
            let mut values = Values::new();
            for part in $parts.iter() {
                values.push(part!(part));
            }
            values
        }};
    }
    Ok(match expr {
        Expr::Const(value) => value.clone(),
        Expr::Var(var) => read(variables, *var)?,
        Expr::Apply(operation, parts, span) => {
            let result = match &**parts {
                [a, b] => apply(*operation, &[part!(a), part!(b)], work),
                _ => apply(*operation, &parts!(parts), work),
            };
            let result = result.map_err(|problem| problem.or_at(span))?;
            match (operation, &result) {
                (Operation::Show, _) => witness.called(span, &result),
                (_, Value::Row(..)) => witness.found(span, &result),
                _ => {}
            }
            result
        }
        Expr::Roll(kind, parts, span) => {
            let (result, faces) = match kind.prepare(&parts!(parts)).map_err(|problem| problem.or_at(span))? {
                Prepared::Throw(throw) => {
                    work.add(throw.work()).map_err(|problem| problem.or_at(span))?;
                    throw.throw(random)
                }
                Prepared::Chance(chance) => (Value::Flag(random.random::<f64>() < chance), SmallVec::new()),
            };
            witness.rolled(span, &faces, &result);
            result
        }
        Expr::If(parts) => part!(&parts[if part!(&parts[0]).holds()? { 1 } else { 2 }]),
        Expr::Let(var, parts) => {
            variables[*var] = part!(&parts[0]);
            part!(&parts[1])
        }
        Expr::Each(var, parts) => {
            let mut results = Vec::new();
            for item in part!(&parts[0]).list()? {
                work.add(1)?;
                variables[*var] = item.clone();
                results.push(part!(&parts[1]));
            }
            Value::List(results.into())
        }
        Expr::Advantaged(once, advantage, span) if advantage.rolls_twice() => {
            advantage.pick(&[part!(&**once), part!(&**once)]).map_err(|problem| problem.or_at(span))?
        }
        Expr::Advantaged(once, ..) => part!(&**once),
        Expr::Cell { place, span, .. } => {
            let place = parts!(place);
            part!(cell(&place, span)?)
        }
        Expr::Pick { key, values, noun, span } => part!(pick(&part!(&**key), values, noun, span)?),
        Expr::Drawn(drawn) => drawn.values[drawn.alias.pick(random.next_u64())].0.clone(),
        Expr::Average(average) => average.given(variables, work)?,
        Expr::Fail(problem) => return Err(Box::new((**problem).clone())),
    })
}

/// Why there are no odds.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// Some throw of the dice makes the rule go wrong.
    Fault(Diagnostic),
    TooLarge,
}

impl From<Diagnostic> for Refusal {
    fn from(problem: Diagnostic) -> Self {
        Self::Fault(problem)
    }
}

type Outcomes = SmallVec<[(Value, f64); 2]>;

/// Values in the order in which they came, each with its chance. Most have too few to be worth hashing.
#[derive(Default)]
struct Pmf {
    few: Outcomes,
    many: IndexMap<Value, f64, FxBuildHasher>,
}

impl Pmf {
    const FEW: usize = 12;

    fn count(&mut self, value: Value, chance: f64) {
        if let Some((_, sum)) = self.few.iter_mut().find(|(known, _)| *known == value) {
            *sum += chance;
        } else if self.many.is_empty() && self.few.len() < Self::FEW {
            self.few.push((value, chance));
        } else {
            if self.many.is_empty() {
                self.many.reserve(4 * Self::FEW);
                self.many.extend(self.few.drain(..));
            }
            *self.many.entry(value).or_default() += chance;
        }
    }
}

/// Works out every value that an expression can take, with its chance.
pub struct Odds {
    pub variables: Vec<Value>,
    /// How many more small steps of work it may take.
    pub budget: usize,
}

impl Odds {
    /// One of its steps, with its bookkeeping, is as long as this many of a trial's.
    pub const STEP: usize = 4;

    pub fn spend(&mut self, work: usize) -> Result<(), Refusal> {
        self.budget = self.budget.saturating_sub(work);
        if self.budget == 0 { Err(Refusal::TooLarge) } else { Ok(()) }
    }

    /// As [`Odds::of`], with no more of the budget than these steps.
    pub fn within(&mut self, steps: usize, expr: &Expr) -> Result<Vec<(Value, f64)>, Refusal> {
        let spare = self.budget.saturating_sub(steps);
        self.budget -= spare;
        let odds = self.of(expr);
        self.budget += spare;
        odds
    }

    pub fn of(&mut self, expr: &Expr) -> Result<Vec<(Value, f64)>, Refusal> {
        self.outcomes(expr).map(Outcomes::into_vec)
    }

    fn outcomes(&mut self, expr: &Expr) -> Result<Outcomes, Refusal> {
        let mut pmf = Pmf::default();
        self.add(expr, 1.0, &mut pmf)?;
        pmf.few.extend(pmf.many);
        pmf.few.retain(|(_, chance)| *chance > 0.0);
        Ok(pmf.few)
    }

    /// Adds the expression's odds, times `weight`, to `pmf`.
    fn add(&mut self, expr: &Expr, weight: f64, pmf: &mut Pmf) -> Result<(), Refusal> {
        let mut count = |value: Value, chance: f64| pmf.count(value, chance * weight);
        match expr {
            Expr::Const(value) => count(value.clone(), 1.0),
            Expr::Var(var) => count(read(&self.variables, *var)?, 1.0),
            Expr::Apply(operation, parts, _) if let Some(results) = self.of_pool(*operation, parts)? => {
                results.into_iter().for_each(|(result, chance)| count(result, chance));
            }
            Expr::Apply(operation, parts, span) => self.each(parts, |odds, values, chance| {
                let result = operation.apply(values).map_err(|problem| problem.or_at(span))?;
                odds.spend(operation.work(values, &result) / Self::STEP)?;
                count(result, chance);
                Ok(())
            })?,
            Expr::Roll(kind, parts, span) => self.each(parts, |odds, values, chance| {
                let results = match kind.prepare(values).map_err(|problem| problem.or_at(span))? {
                    Prepared::Throw(throw) => throw.odds(&mut |work| odds.spend(work).ok()).ok_or(Refusal::TooLarge)?,
                    Prepared::Chance(yes) => vec![(Value::Flag(true), yes), (Value::Flag(false), 1.0 - yes)],
                };
                odds.spend(results.len())?;
                results.into_iter().for_each(|(result, share)| count(result, chance * share));
                Ok(())
            })?,
            Expr::If(parts) => self.each(&parts[..1], |odds, condition, chance| {
                odds.add(&parts[if condition[0].holds()? { 1 } else { 2 }], weight * chance, pmf)
            })?,
            Expr::Let(var, parts) => self.each(&parts[..1], |odds, held, chance| {
                odds.variables[*var] = held[0].clone();
                odds.add(&parts[1], weight * chance, pmf)
            })?,
            Expr::Each(var, parts) => self.each(&parts[..1], |odds, list, chance| {
                let of_item = |item: &Value| {
                    odds.spend(1)?;
                    odds.variables[*var] = item.clone();
                    odds.outcomes(&parts[1])
                };
                let items = list[0].list()?.iter().map(of_item).collect::<Result<Vec<_>, _>>()?;
                odds.combine(&items, |odds, results, share| {
                    count(Value::List(results.into()), chance * share);
                    odds.spend(results.len() / Self::STEP)
                })
            })?,
            Expr::Advantaged(once, advantage, span) if advantage.rolls_twice() => {
                let once = self.outcomes(once)?;
                self.combine(&[once.clone(), once], |_, rolls, chance| {
                    count(advantage.pick(rolls).map_err(|problem| problem.or_at(span))?, chance);
                    Ok(())
                })?;
            }
            Expr::Advantaged(once, ..) => self.add(once, weight, pmf)?,
            Expr::Cell { place, span, .. } => {
                self.each(&**place, |odds, place, chance| odds.add(cell(place, span)?, weight * chance, pmf))?;
            }
            Expr::Pick { key, values, noun, span } => self.each(std::slice::from_ref(key), |odds, key, chance| {
                odds.add(pick(&key[0], values, noun, span)?, weight * chance, pmf)
            })?,
            Expr::Drawn(drawn) => drawn.values.iter().for_each(|(value, chance)| count(value.clone(), *chance)),
            Expr::Average(average) => {
                let mut work = Work::default();
                let mean = average.given(&self.variables, &mut work);
                self.spend(work.0 / Self::STEP)?;
                count(mean?, 1.0);
            }
            Expr::Fail(problem) => return Err((**problem).clone().into()),
        }
        Ok(())
    }

    /// Visits every combination of the parts' values.
    pub(super) fn each(
        &mut self,
        parts: &[Expr],
        visit: impl FnMut(&mut Self, &[Value], f64) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut odds = SmallVec::<[Outcomes; 2]>::new();
        for part in parts {
            odds.push(self.outcomes(part)?);
        }
        self.combine(&odds, visit)
    }

    fn combine(
        &mut self,
        odds: &[Outcomes],
        mut visit: impl FnMut(&mut Self, &[Value], f64) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let combinations = odds.iter().fold(1usize, |product, values| product.saturating_mul(values.len()));
        self.spend(combinations)?;
        let mut places = SmallVec::<[usize; 4]>::from_elem(0, odds.len());
        let mut values: Values = odds.iter().map(|values| values[0].0.clone()).collect();
        for _ in 0..combinations {
            visit(self, &values, odds.iter().zip(&places).map(|(values, &place)| values[place].1).product())?;
            for (part, place) in places.iter_mut().enumerate().rev() {
                *place = if *place + 1 == odds[part].len() { 0 } else { *place + 1 };
                values[part] = odds[part][*place].0.clone();
                if *place != 0 {
                    break;
                }
            }
        }
        Ok(())
    }
}
