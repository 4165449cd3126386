//! Expressions with every name resolved.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexMap;

use super::average::Average;
use super::shortcut::Drawn;
use super::{Extent, Operation, RollKind, Value, Var, Work};
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::{Amount, Number};

/// Given the variables, the parts of an expression are independent of each other.
#[derive(Clone, Debug)]
pub enum Expr {
    Const(Value),
    Var(Var),
    Apply(Operation, Box<[Expr]>, Span),
    Roll(RollKind, Box<[Expr]>, Span),
    /// The condition, then the two values.
    If(Box<[Expr; 3]>),
    /// Holds one roll of the first part in a variable, for the second.
    Let(Var, Box<[Expr; 2]>),
    /// A list of what the second part comes to, with the variable holding each item of the first in turn.
    Each(Var, Box<[Expr; 2]>),
    /// One whole roll, such as a d66, which is made twice if it has advantage or disadvantage.
    Advantaged(Box<Expr>, Advantage, Span),
    /// A row and a column. `rolls` and `extent` are of all the cells that it could be.
    Cell {
        place: Box<[Expr; 2]>,
        rolls: bool,
        extent: Extent,
        span: Span,
    },
    /// The value for whichever name the key turns out to be.
    Pick {
        key: Box<Expr>,
        values: Arc<IndexMap<Name, Expr>>,
        noun: &'static str,
        span: Span,
    },
    /// The mean of a value, with nothing rolled.
    Average(Arc<Average>),
    /// A roll whose odds have been worked out.
    Drawn(Arc<Drawn>),
    /// An error, but only if it is reached.
    Fail(Arc<Diagnostic>),
}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::mem::discriminant(self), self.parts().count()).hash(state);
        match self {
            Self::Const(value) => value.hash(state),
            Self::Var(var) | Self::Let(var, _) | Self::Each(var, _) => var.hash(state),
            Self::Apply(operation, _, span) => (operation, span).hash(state),
            Self::Roll(kind, _, span) => (kind, span).hash(state),
            Self::Advantaged(_, advantage, span) => (advantage, span).hash(state),
            Self::Cell { span, .. } => span.hash(state),
            Self::Pick { values, .. } => values.keys().for_each(|name| name.hash(state)),
            Self::Drawn(drawn) => drawn.values.iter().for_each(|(value, chance)| (value, chance.to_bits()).hash(state)),
            Self::Fail(problem) => (&problem.message, &problem.span).hash(state),
            Self::If(_) | Self::Average(_) => {}
        }
        self.parts().for_each(|part| part.hash(state));
    }
}

/// Whether a roll has advantage, and whether disadvantage. Neither adds up, and together they cancel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Advantage {
    pub better: bool,
    pub worse: bool,
}

impl Advantage {
    pub fn rolls_twice(self) -> bool {
        self.better != self.worse
    }

    /// The one of two rolls that counts. Yes is better than no.
    pub fn pick(self, rolls: &[Value]) -> Result<Value, Diagnostic> {
        let operation = match (&rolls[0], self.better) {
            (Value::Flag(_), true) => Operation::Or,
            (Value::Flag(_), false) => Operation::And,
            (Value::Pool(_), _) => {
                return Err(Diagnostic::new("advantage cannot tell which of two pools of dice is the better")
                    .help("roll it twice and compare, as in `max(highest(pool(3d6)), highest(pool(3d6)))`"));
            }
            (_, true) => Operation::Max,
            (_, false) => Operation::Min,
        };
        operation.apply(rolls)
    }
}

impl Expr {
    pub const fn whole(number: i64) -> Self {
        Self::Const(Value::whole(number))
    }

    pub fn days(number: Number) -> Self {
        Self::Const(Value::Amount(Amount::days(number)))
    }

    pub fn fail(problem: Diagnostic) -> Self {
        Self::Fail(Arc::new(problem))
    }

    /// Works the operation out now if its values are known.
    pub fn apply(operation: Operation, parts: impl Into<Box<[Self]>>, span: &Span) -> Self {
        let parts = parts.into();
        if let Some(failed @ Self::Fail(_)) = parts.iter().find(|part| part.constant().is_none()) {
            return failed.clone();
        }
        match parts.iter().map(|part| part.constant().cloned()).collect::<Option<Vec<Value>>>() {
            Some(values) => {
                operation.apply(&values).map_or_else(|problem| Self::fail(problem.or_at(span)), Self::Const)
            }
            None => Self::Apply(operation, parts, span.clone()),
        }
    }

    pub fn average(value: Self, span: &Span, work: &mut Work) -> Self {
        let mut most_bound = 0;
        value.walk(&mut |part| {
            most_bound =
                if let Self::Let(var, _) | Self::Each(var, _) = part { most_bound.max(*var) } else { most_bound }
        });
        let average = Average::new(value, span);
        if average.reads.is_empty() {
            return average.given(&vec![Value::Unset; most_bound + 1], work).map_or_else(Self::fail, Self::Const);
        }
        Self::Average(Arc::new(average))
    }

    pub fn choose(condition: Self, yes: Self, no: Self) -> Self {
        match condition.constant().map(Value::holds) {
            Some(Ok(true)) => yes,
            Some(Ok(false)) => no,
            _ => Self::If(Box::new([condition, yes, no])),
        }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Self::Const(value) = self { Some(value) } else { None }
    }

    pub fn is_zero(&self) -> bool {
        self.constant().and_then(|value| value.amount().ok()).is_some_and(|amount| amount.number.is_zero())
    }

    /// Whether it is a number whatever happens, as far as its form shows.
    pub fn is_surely_amount(&self) -> bool {
        use Operation::{
            Abs, Add, Count, Demand, Divide, Max, Min, Modulo, Multiply, Negate, Round, Size, Subtract, Sum,
        };
        match self {
            Self::Const(value) => matches!(value, Value::Amount(_)),
            Self::Apply(operation, ..) => matches!(
                operation,
                Add | Subtract
                    | Multiply
                    | Divide
                    | Modulo
                    | Negate
                    | Abs
                    | Round(_)
                    | Min
                    | Max
                    | Sum
                    | Count
                    | Size
                    | Demand(_)
            ),
            Self::Roll(RollKind::Dice(shape), ..) => !shape.pool,
            Self::If(parts) => parts[1..].iter().all(Self::is_surely_amount),
            _ => false,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let parts: &[Self] = match self {
            Self::Const(_) | Self::Var(_) | Self::Drawn(_) | Self::Fail(_) => &[],
            Self::Apply(_, parts, _) | Self::Roll(_, parts, _) => parts,
            Self::Average(average) => std::slice::from_ref(&average.value),
            Self::Pick { key: part, .. } | Self::Advantaged(part, ..) => std::slice::from_ref(part),
            Self::If(parts) => &**parts,
            Self::Let(_, parts) | Self::Each(_, parts) | Self::Cell { place: parts, .. } => &**parts,
        };
        let picked = if let Self::Pick { values, .. } = self { Some(values.values()) } else { None };
        parts.iter().chain(picked.into_iter().flatten())
    }

    /// The parts that it does not share with other expressions.
    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Apply(_, parts, _) | Self::Roll(_, parts, _) => parts,
            Self::If(parts) => &mut **parts,
            Self::Advantaged(roll, ..) => std::slice::from_mut(roll),
            Self::Let(_, parts) | Self::Each(_, parts) | Self::Cell { place: parts, .. } => &mut **parts,
            _ => &mut [],
        }
    }

    /// Calls `visit` on this expression and on everything in it.
    pub(super) fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.parts().for_each(|part| part.walk(visit));
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    pub fn depth(&self) -> usize {
        1 + self.parts().map(Self::depth).max().unwrap_or(0)
    }

    pub fn rolls(&self) -> bool {
        match self {
            Self::Roll(..) | Self::Drawn(_) | Self::Cell { rolls: true, .. } => true,
            Self::Average(..) => false,
            _ => self.parts().any(Self::rolls),
        }
    }

    /// The variables that it reads and does not bind itself, in rising order.
    pub fn reads(&self) -> Vec<Var> {
        let (mut read, mut bound) = (Vec::new(), rustc_hash::FxHashSet::default());
        self.walk(&mut |part| match part {
            Self::Var(var) if !bound.contains(var) => read.push(*var),
            Self::Let(var, _) | Self::Each(var, _) => _ = bound.insert(*var),
            _ => {}
        });
        read.sort_unstable();
        read.dedup();
        read
    }

    /// Whether two constants or rolls are the same, wherever they were written.
    pub fn same_as(&self, other: &Self) -> bool {
        let alike = |a: &[Self], b: &[Self]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same_as(b));
        match (self, other) {
            (Self::Const(a), Self::Const(b)) => a.equals(b).unwrap_or(false),
            (Self::Apply(f, a, _), Self::Apply(g, b, _)) => f == g && alike(a, b),
            (Self::Roll(f, a, _), Self::Roll(g, b, _)) => f == g && alike(a, b),
            (Self::Advantaged(a, f, _), Self::Advantaged(b, g, _)) => f == g && a.same_as(b),
            _ => false,
        }
    }
}
