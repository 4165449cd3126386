//! A cell as it was understood, written as a rule would write it.

use std::ops::Bound::{Excluded, Included, Unbounded};

use crate::language::syntax::{Expr, ExprKind, Operator};
use crate::quantity::{Amount, Number};
use crate::rulebook::{Cell, Key};

impl Cell {
    /// Its value, if it has one.
    pub fn value_in_words(&self) -> Option<String> {
        self.value.as_ref().ok().map(written)
    }
}

impl Key {
    /// The numbers that find it, if any do.
    pub fn numbers_in_words(&self) -> Option<String> {
        let amount = |number: &Number| Amount { number: number.clone(), dimension: self.dimension };
        let ranges = self.ranges.iter().map(|range| match range {
            (Included(low), Included(high)) if low == high => amount(low).to_string(),
            (Included(low), Unbounded) => format!("{} or more", amount(low)),
            (Excluded(low), Unbounded) => format!("more than {}", amount(low)),
            (Unbounded, Included(high)) => format!("{} or less", amount(high)),
            (Unbounded, Excluded(high)) => format!("less than {}", amount(high)),
            (Included(low) | Excluded(low), Included(high) | Excluded(high)) => {
                format!("{} to {}", amount(low), amount(high))
            }
            (Unbounded, Unbounded) => "any number".into(),
        });
        Some(ranges.collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
    }
}

fn written(value: &Expr) -> String {
    let enclosed = |part: &Expr| match part.kind {
        ExprKind::Binary(Operator::Add | Operator::Subtract, ..) => format!("({})", written(part)),
        _ => written(part),
    };
    match &value.kind {
        ExprKind::Amount(amount) => amount.to_string(),
        ExprKind::Flag(flag) => flag.to_string(),
        ExprKind::Nothing => "none".into(),
        ExprKind::Label(name) => name.to_string(),
        ExprKind::Dice(dice) => {
            format!("{}d{}", written(&dice.count), dice.sides.as_ref().map_or("66".into(), written))
        }
        ExprKind::Binary(Operator::Add, left, right) => format!("{} + {}", written(left), written(right)),
        ExprKind::Binary(Operator::Subtract, left, right) => format!("{} - {}", written(left), enclosed(right)),
        ExprKind::Binary(Operator::Multiply, left, right) => format!("{} * {}", enclosed(left), enclosed(right)),
        ExprKind::Binary(Operator::Divide, left, right) => format!("{} / {}", enclosed(left), enclosed(right)),
        // No cell is read as any other kind.
        _ => value.span.text().into(),
    }
}
