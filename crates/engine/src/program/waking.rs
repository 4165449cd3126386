//! Works out how long a character waits: until the first moment at which a test that held a step back turns.

use std::ops::Range;

use indexmap::IndexMap;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{CLOCK, Expr, GOLD, Liveness, Op, Operation, Program, Role, Rounding, Value, Var, Variable};
use downtime_rules::language::Span;
use downtime_rules::quantity::{Amount, Dimension, Number};

const MINUTES_A_DAY: i64 = 24 * 60;

/// How a value changes while time passes and nothing else happens.
#[derive(Clone, PartialEq)]
enum Trend {
    /// By this much a day, up to its next turn.
    Linear(Amount),
    /// By dice, or in some way that is not followed. A test of it is tried again and again.
    Unknown,
}

const STEADY: Trend = Trend::Linear(Amount { number: Number::ZERO, dimension: Dimension::PLAIN });

/// A moment at which an expression changes other than steadily.
struct Turn {
    /// The time until then, which is 0 or less once it is past.
    wait: Expr,
    /// What a comparison becomes, if it is the whole expression.
    to: Option<bool>,
}

struct Forecast<'a> {
    variables: &'a mut Vec<Variable>,
    trends: FxHashMap<Var, Trend>,
    /// For each fixed day that is waited for, the variable that counts down to it. Reading the clock instead would
    /// need a separate outcome table for every day up to the horizon.
    countdowns: IndexMap<Number, Var>,
    /// The time between tries of a test that rolls no dice.
    tick: Number,
    span: Span,
}

impl Program {
    /// The operations to insert so that the code that decides whether a step can start also lowers `wait` to the time
    /// until that may change. Each of `starts` is such code, and ends where its step begins. `lifestyle` is gp a day.
    pub fn waits(&mut self, starts: &[Range<usize>], wait: Var, lifestyle: &Number) -> Vec<(usize, Op)> {
        let liveness = Liveness::of(self);
        let living = Amount { number: -lifestyle, dimension: Dimension::RATE };
        let trends = FxHashMap::from_iter([(CLOCK, Trend::Linear(Amount::plain(Number::ONE))), (GOLD, linear(living))]);
        let (tick, span) = (self.tick(), self.goal.clone());
        let mut forecast = Forecast { variables: &mut self.variables, trends, countdowns: IndexMap::new(), tick, span };
        let mut ops = Vec::new();
        for start in starts.iter().filter(|start| liveness.as_ref().is_none_or(|live| live.is_live(wait, start.start)))
        {
            for at in start.clone() {
                forecast.span = self.code[at].span.clone();
                let mut turns = forecast.turns_of(&self.code[at].op);
                if let Op::Branch(_, targets) = self.code[at].op {
                    // A turn is of use only if it opens a new way to the step.
                    let opens = |to: bool| {
                        let [after, before] = [!to, to].map(|fails| targets[usize::from(fails)]);
                        leads_to_end(&self.code, start, after, before)
                    };
                    turns.retain(|turn| turn.to.is_none_or(opens));
                }
                for Turn { wait: until, .. } in turns {
                    let is_ahead = forecast.apply(Operation::GREATER, [&until, &Expr::whole(0)]);
                    let sooner = forecast.apply(Operation::Min, [&Expr::Var(wait), &until]);
                    ops.push((at, Op::Set(wait, Expr::choose(is_ahead, sooner, Expr::Var(wait)))));
                }
            }
        }
        let read: Vec<Var> = ops.iter().filter_map(|(_, op)| op.expr()).flat_map(Expr::reads).collect();
        for (at, instruction) in self.code.iter().enumerate() {
            let Op::Add(CLOCK, time) = &instruction.op else { continue };
            for &left in forecast.countdowns.values().filter(|left| read.contains(left)) {
                let less = forecast.apply(Operation::Subtract, [&Expr::Var(left), time]);
                ops.push((at, Op::Set(left, forecast.apply(Operation::Max, [&less, &Expr::days(Number::ZERO)]))));
            }
        }
        ops
    }

    /// The longest part of a day of which every time in the rules is a whole multiple, or else a minute.
    fn tick(&self) -> Number {
        let mut ticks_a_day = 1;
        for expr in self.code.iter().filter_map(|it| it.op.expr()) {
            expr.walk(&mut |part| {
                let values = part.constant().map(|value| value.items().unwrap_or(std::slice::from_ref(value)));
                let amounts = values.into_iter().flatten().filter_map(|value| value.amount().ok());
                for (_, bottom) in amounts.filter(|it| it.dimension == Dimension::TIME).flat_map(|it| it.number.parts())
                {
                    ticks_a_day = bottom.min(MINUTES_A_DAY).lcm(&ticks_a_day).min(MINUTES_A_DAY);
                }
            });
        }
        Number::fraction(1, ticks_a_day)
    }
}

/// Whether control can get from one place to the end of a stretch of code, without passing another.
fn leads_to_end(code: &[super::Instruction], stretch: &Range<usize>, from: usize, avoiding: usize) -> bool {
    let (mut open, mut seen) = (vec![from], rustc_hash::FxHashSet::from_iter([avoiding]));
    while let Some(at) = open.pop() {
        if seen.insert(at) && stretch.contains(&at) {
            open.extend(code[at].op.successors(at));
        }
    }
    avoiding != stretch.end && seen.contains(&stretch.end)
}

fn linear(slope: Amount) -> Trend {
    if slope.number.is_zero() { STEADY } else { Trend::Linear(slope) }
}

fn amount_of(expr: &Expr) -> Option<&Amount> {
    expr.constant()?.amount().ok()
}

impl Forecast<'_> {
    fn apply(&self, operation: Operation, parts: [&Expr; 2]) -> Expr {
        Expr::apply(operation, parts.map(Expr::clone), &self.span)
    }

    fn turns_of(&mut self, op: &Op) -> Vec<Turn> {
        let mut turns = Vec::new();
        let trend = op.expr().map_or(STEADY, |expr| self.trend(expr, &mut turns));
        match op {
            Op::Set(var, _) | Op::Add(var, _) if trend != STEADY => {
                let is_first = matches!(op, Op::Set(..)) && !self.trends.contains_key(var);
                self.trends.insert(*var, if is_first { trend } else { Trend::Unknown });
            }
            Op::Branch(test, _) if trend != STEADY => {
                let gap = if test.rolls() { Number::ONE } else { self.tick.clone() };
                turns.push(Turn { wait: Expr::days(gap), to: None });
            }
            _ => {}
        }
        turns
    }

    /// The trend of a part of an expression. `guard` makes a wait safe to work out outside that expression.
    fn part(&mut self, part: &Expr, turns: &mut Vec<Turn>, guard: impl Fn(Expr) -> Expr) -> Trend {
        let mut own = Vec::new();
        let trend = self.trend(part, &mut own);
        turns.extend(own.into_iter().map(|turn| Turn { wait: guard(turn.wait), to: None }));
        trend
    }

    fn trend(&mut self, expr: &Expr, turns: &mut Vec<Turn>) -> Trend {
        match expr {
            _ if expr.rolls() => Trend::Unknown,
            _ if expr.reads().iter().all(|var| self.trends.get(var).is_none_or(|trend| *trend == STEADY)) => STEADY,
            Expr::Var(var) => self.trends[var].clone(),
            Expr::Let(var, parts) => {
                let held = self.part(&parts[0], turns, |wait| wait);
                self.trends.insert(*var, held);
                self.part(&parts[1], turns, |wait| Expr::Let(*var, Box::new([parts[0].clone(), wait])))
            }
            Expr::If(parts) => {
                let test = self.part(&parts[0], turns, |wait| wait);
                let yes = self.part(&parts[1], turns, |wait| Expr::choose(parts[0].clone(), wait, Expr::whole(0)));
                let no = self.part(&parts[2], turns, |wait| Expr::choose(parts[0].clone(), Expr::whole(0), wait));
                if test == STEADY && yes == no { yes } else { Trend::Unknown }
            }
            Expr::Apply(operation, parts, _) => {
                let slope = |trend| if let Trend::Linear(slope) = trend { Some(slope) } else { None };
                let slopes: Option<Vec<Amount>> =
                    parts.iter().map(|part| slope(self.part(part, turns, |wait| wait))).collect();
                slopes.and_then(|slopes| self.slope(*operation, parts, slopes, turns)).map_or(Trend::Unknown, linear)
            }
            _ => Trend::Unknown,
        }
    }

    /// The slope of an operation's result, from those of its parts.
    fn slope(
        &mut self,
        operation: Operation,
        parts: &[Expr],
        slopes: Vec<Amount>,
        turns: &mut Vec<Turn>,
    ) -> Option<Amount> {
        let of = |operation: Operation, amounts: &[Amount]| {
            let values: Vec<Value> = amounts.iter().cloned().map(Value::Amount).collect();
            operation.apply(&values).ok()?.amount().ok().cloned()
        };
        let flat = Amount::plain(Number::ZERO);
        match (operation, parts) {
            _ if slopes.iter().all(|slope| slope.number.is_zero()) => Some(flat),
            (Operation::Add | Operation::Subtract | Operation::Negate, _) => of(operation, &slopes),
            (Operation::Show | Operation::Demand(_), _) => slopes.into_iter().next(),
            (Operation::Multiply | Operation::Divide, [_, by]) if let Some(by) = amount_of(by) => {
                of(operation, &[slopes[0].clone(), by.clone()])
            }
            (Operation::Multiply, [by, _]) => of(operation, &[amount_of(by)?.clone(), slopes[1].clone()]),
            (Operation::Modulo | Operation::Round(Rounding::Down), [value, step @ ..]) => {
                let one = Amount { number: Number::ONE, dimension: slopes[0].dimension.times(Dimension::TIME) };
                let step = step.first().map_or(Some(&one), amount_of)?;
                if step.number <= Number::ZERO || slopes[0].number <= Number::ZERO {
                    return None;
                }
                let [step, slope] = [step, &slopes[0]].map(|amount| Expr::Const(Value::Amount(amount.clone())));
                let rest = self.apply(Operation::Subtract, [&step, &self.apply(Operation::Modulo, [value, &step])]);
                turns.push(Turn { wait: self.apply(Operation::Divide, [&rest, &slope]), to: None });
                Some(if operation == Operation::Modulo { slopes[0].clone() } else { flat })
            }
            (Operation::Compare(wanted), [a, b]) => {
                if parts.iter().any(|part| part.constant().is_some() && amount_of(part).is_none()) {
                    return None;
                }
                turns.extend(self.crossing(wanted, a, b, of(Operation::Subtract, &slopes)?));
                Some(flat)
            }
            _ => None,
        }
    }

    /// The turns of a comparison as `a`, which gains on `b` at `slope`, reaches it and then passes it.
    fn crossing(&mut self, mut wanted: [bool; 3], a: &Expr, b: &Expr, slope: Amount) -> Vec<Turn> {
        if slope.number.is_zero() {
            return Vec::new();
        }
        if slope.number < Number::ZERO {
            wanted.reverse();
        }
        // There is no first moment after another, so "after day 6" is day 7, and any other "after" is a minute later.
        let fixed = amount_of(a).or(amount_of(b));
        let is_whole_days = fixed.is_some_and(|at| at.dimension == Dimension::TIME && at.number.to_whole().is_some());
        let after = if is_whole_days { Number::ONE } else { Number::fraction(1, MINUTES_A_DAY) };
        let day = fixed.filter(|_| matches!(a, Expr::Var(CLOCK)) || matches!(b, Expr::Var(CLOCK)));
        let gap = self.apply(Operation::Subtract, [b, a]);
        let until_equal = self.apply(Operation::Divide, [&gap, &Expr::Const(Value::Amount(slope))]);
        let mut turns = Vec::new();
        for (from, delay) in [Number::ZERO, after].into_iter().enumerate() {
            if wanted[from] != wanted[from + 1] {
                let wait = match day {
                    Some(day) => Expr::Var(self.countdown(&day.number + &delay)),
                    None => self.apply(Operation::Add, [&until_equal, &Expr::days(delay)]),
                };
                turns.push(Turn { wait, to: Some(wanted[from + 1]) });
            }
        }
        turns
    }

    fn countdown(&mut self, day: Number) -> Var {
        *self.countdowns.entry(day.clone()).or_insert_with(|| {
            self.variables.push(Variable::new(Role::Scratch, Value::Amount(Amount::days(day))));
            self.variables.len() - 1
        })
    }
}
