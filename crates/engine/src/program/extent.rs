//! How large an amount the rules can come to, judged from their text alone.
//!
//! This is interval arithmetic that ignores every condition and follows a loop only twice. So it sees a prize that no
//! trial won, but it proves nothing.

use super::{CLOCK, Expr, GOLD, Op, Operation, Program, Role, RollKind, Value, Var};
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
    /// The size of the most that one rule adds to any of these variables at once, if any rule adds to them. `seen` has
    /// the least and the most that some variables were seen to change by, the clock among them.
    pub fn largest_step(&self, vars: &[Var], seen: &[(Var, f64, f64)]) -> Option<f64> {
        let mut variables: Vec<Extent> = self.variables.iter().map(|it| Extent::of_value(&it.start)).collect();
        for &(var, least, most) in seen {
            variables[var] =
                variables[var].corners(Extent(least.min(0.0), most.max(0.0)), |start, change| start + change);
        }
        // A wait starts out endless, but none outlasts the trial.
        let waits = self.variables.iter().map(|it| it.role == Role::Wait);
        let is_settled: Vec<bool> =
            waits.enumerate().map(|(var, waits)| waits || var == GOLD || var == CLOCK).collect();
        (GOLD + 1..variables.len()).filter(|&var| is_settled[var]).for_each(|var| variables[var] = variables[CLOCK]);

        // Every trial of a campaign gets its loot, so none can have missed it.
        let pays_loot = |op: &Op| matches!(op, Op::Add(var, _) if self.variables[*var].role == Role::LessLoot);
        let loot = self.code.iter().find(|it| pays_loot(&it.op)).map(|it| &it.span);
        let (passes, mut largest) = (self.passes_at_once(), None::<f64>);
        for (instruction, passes) in self.code.iter().zip(&passes).chain(self.code.iter().zip(&passes)) {
            let (Op::Set(var, value) | Op::Add(var, value)) = &instruction.op else { continue };
            let mut extent = value.extent(&mut variables);
            if let Some(most) = &self.variables[*var].most {
                extent.1 = extent.1.min(Extent::of_value(most).1);
            }
            if !is_settled[*var] {
                variables[*var] = variables[*var].join(extent);
            }
            if vars.contains(var) {
                // A step of 0 still shows that the variable can change.
                let passes = if loot == Some(&instruction.span) { 0.0 } else { *passes };
                let size = (passes * extent.1.max(-extent.0)).clamp(0.0, Number::LARGEST as f64);
                largest = Some(largest.map_or(size, |largest| largest.max(size)));
            }
        }
        largest
    }

    /// For each instruction, how often the loops around it that have a fixed count and take no time run it.
    fn passes_at_once(&self) -> Vec<f64> {
        let mut passes = vec![1.0; self.code.len()];
        for (at, instruction) in self.code.iter().enumerate() {
            if let Op::Jump(head) = instruction.op
                && head < at
                && let Op::Branch(Expr::Apply(Operation::LESS, sides, _), _) = &self.code[head].op
                && let Some(Ok(count)) = sides[1].constant().map(Value::integer)
                && !self.code[head..at].iter().any(|it| matches!(it.op, Op::Add(CLOCK, _)))
            {
                passes[head..at].iter_mut().for_each(|passes| *passes *= count as f64);
            }
        }
        passes
    }
}
