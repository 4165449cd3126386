//! Readies a program for batches: a roll that reads no variable becomes a single draw, and a known wait a constant.

use std::sync::Arc;

use super::{Expr, Odds, Op, Program, Role, Value, Var};
use crate::alias::Alias;
use crate::batch::Type;

/// The steps for the odds of one roll, and for those of a whole program.
const FOR_ONE: usize = 40_000;
const FOR_ALL: usize = 400_000;

/// The values of an expression, ready to draw from.
#[derive(Debug)]
pub struct Drawn {
    pub values: Vec<(Value, f64)>,
    pub type_of_values: Type,
    pub alias: Alias,
}

impl Program {
    pub fn shorten_rolls(&mut self) {
        let mut odds = Odds { variables: vec![Value::Unset; self.variables.len()], budget: FOR_ALL };
        for instruction in &mut self.code {
            if let Op::Set(_, expr) | Op::Add(_, expr) | Op::Branch(expr, _) = &mut instruction.op {
                shorten(expr, &mut odds);
            }
        }
    }

    /// The wait is reset for every attempt, though most strategies have no test that shortens it.
    pub fn settle_waits(&mut self) {
        let Some(wait) = self.variables.iter().position(|variable| variable.role == Role::Wait) else { return };
        let sets =
            |at: usize| if let Op::Set(var, to) = &self.code[at].op { (*var == wait).then_some(to) } else { None };
        let Some(reset) = (0..self.code.len()).filter_map(sets).find(|to| to.constant().is_some()).cloned() else {
            return;
        };
        let changes = (0..self.code.len()).filter(|&at| sets(at).is_some_and(|to| !to.same_as(&reset)));
        let (mut open, mut is_known) =
            (Vec::from_iter(changes.map(|at| at + 1).chain([0])), vec![true; self.code.len()]);
        while let Some(at) = open.pop() {
            if std::mem::take(&mut is_known[at]) && sets(at).is_none() {
                open.extend(self.code[at].op.successors(at));
            }
        }
        for (instruction, _) in self.code.iter_mut().zip(is_known).filter(|(_, is_known)| *is_known) {
            if let Op::Set(_, expr) | Op::Add(_, expr) | Op::Branch(expr, _) = &mut instruction.op {
                substitute(expr, wait, &reset);
            }
        }
        self.tidy();
    }
}

fn substitute(expr: &mut Expr, var: Var, value: &Expr) {
    match expr {
        Expr::Var(read) if *read == var => *expr = value.clone(),
        _ => expr.parts_mut().iter_mut().for_each(|part| substitute(part, var, value)),
    }
}

fn shorten(expr: &mut Expr, odds: &mut Odds) {
    if odds.budget == 0 || !expr.rolls() {
        return;
    }
    // A roll that can go wrong stays as it is, so that it goes wrong only when it should.
    if let Some(values) = expr.reads().is_empty().then(|| odds.within(FOR_ONE, expr).ok()).flatten() {
        let alias = Alias::new(&values.iter().map(|(_, chance)| *chance).collect::<Vec<f64>>());
        let type_of_values = values.iter().map(|(value, _)| value).collect();
        *expr = Expr::Drawn(Arc::new(Drawn { values, type_of_values, alias }));
        return;
    }
    expr.parts_mut().iter_mut().for_each(|part| shorten(part, odds));
}
