//! How large an amount the rules can come to, judged from their text alone.
//!
//! This is interval arithmetic that ignores every condition and follows a loop only twice. So it sees a prize that no
//! trial won, but it proves nothing.

use super::{Expr, GOLD, Op, Operation, Program, RollKind, Value, Var};
use downtime_rules::quantity::Number;

/// From the least to the most. The default is empty.
#[derive(Clone, Copy, Debug)]
pub struct Extent(f64, f64);

impl Default for Extent {
    fn default() -> Self {
        Self(f64::INFINITY, f64::NEG_INFINITY)
    }
}

impl Extent {
    pub fn join(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn of_value(value: &Value) -> Self {
        match value.items() {
            Some(items) => items.iter().map(Self::of_value).fold(Self::default(), Self::join),
            None => value.amount().map_or(Self(0.0, 1.0), |it| Self(it.number.to_f64(), it.number.to_f64())),
        }
    }

    /// For an operation that is at its least and its most where its values are at theirs.
    fn corners(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        let results = [self.0, self.1].into_iter().flat_map(|a| [other.0, other.1].map(|b| operation(a, b)));
        results.filter(|result| result.is_finite()).map(|result| Self(result, result)).fold(Self::default(), Self::join)
    }
}

impl Expr {
    /// `variables` may be empty for an expression that reads none.
    pub fn extent(&self, variables: &mut Vec<Extent>) -> Extent {
        if let Self::Let(var, parts) | Self::Each(var, parts) = self {
            variables.resize(variables.len().max(var + 1), Extent::default());
            variables[*var] = parts[0].extent(variables);
            return parts[1].extent(variables);
        }
        let parts: Vec<Extent> = self.parts().map(|part| part.extent(variables)).collect();
        let any_from = |first: usize| parts[first..].iter().copied().fold(Extent::default(), Extent::join);
        match (self, &parts[..]) {
            (Self::Const(value), _) => Extent::of_value(value),
            (Self::Var(var), _) => variables.get(*var).copied().unwrap_or_default(),
            (Self::Cell { extent, .. }, _) => *extent,
            (Self::If(_) | Self::Pick { .. }, _) => any_from(1),
            (Self::Roll(RollKind::Dice(_), ..), [count, sides, ..]) => Extent(1.0, count.1 * sides.1),
            (Self::Apply(operation, ..), &[a, b]) => match operation {
                Operation::Add => a.corners(b, |a, b| a + b),
                Operation::Subtract => a.corners(b, |a, b| a - b),
                Operation::Multiply => a.corners(b, |a, b| a * b),
                Operation::Divide => a.corners(b, |a, b| a / b),
                Operation::Power => a.corners(b, f64::powf),
                Operation::Min => a.corners(b, f64::min),
                Operation::Max => a.corners(b, f64::max),
                Operation::Modulo => b.join(Extent(0.0, 0.0)),
                Operation::Compare(_) | Operation::In => Extent(0.0, 1.0),
                Operation::List => a.join(b),
                _ => a,
            },
            (Self::Apply(Operation::Negate, ..), [a]) => Extent(-a.1, -a.0),
            // A list's length is not followed, and is taken to be a handful.
            (Self::Apply(Operation::Count | Operation::Size, ..), _) => Extent(0.0, 10.0),
            _ => any_from(0),
        }
    }
}

impl Program {
    /// The size of the largest amount that one rule adds to any of these variables, if any rule adds to them.
    /// `gold` is the least and the most that the purse was seen to change by.
    pub fn largest_step(&self, vars: &[Var], gold: (f64, f64)) -> Option<f64> {
        let mut variables: Vec<Extent> = self.variables.iter().map(|it| Extent::of_value(&it.start)).collect();
        let purse = variables[GOLD].corners(Extent(gold.0.min(0.0), gold.1.max(0.0)), |start, change| start + change);
        let mut largest = None::<f64>;
        for instruction in self.code.iter().chain(&self.code) {
            let (Op::Set(var, value) | Op::Add(var, value)) = &instruction.op else { continue };
            variables[GOLD] = purse;
            let extent = value.extent(&mut variables);
            variables[*var] = variables[*var].join(extent);
            if vars.contains(var) {
                let size = extent.1.max(-extent.0).clamp(0.0, Number::LARGEST as f64);
                largest = Some(largest.map_or(size, |largest| largest.max(size)));
            }
        }
        largest
    }
}
