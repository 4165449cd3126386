//! Compiles calls, with arguments that take few enough different values to be remembered.

use std::ops::Bound::{Excluded, Included};

use super::code::{Call, Held, ROUNDING_ERROR, Step};
use super::compile::Compiler;
use super::form::{Form, Kind};
use super::ladder::Ladder;
use crate::program::{Expr, Operation, Sheet, Value, Var};
use downtime_rules::quantity::Number;

/// A key that can take more values than this between the ends of a table is first brought to one for each row.
const MOST_KEYS: f64 = 200.0;

impl Compiler<'_> {
    pub fn call(&mut self, expr: &Expr, form: Form) -> Held {
        let mut arguments = Vec::new();
        let expr = self.with_arguments(expr, &mut arguments);
        self.call_with(expr, arguments, form)
    }

    pub fn call_with(&mut self, expr: Expr, arguments: Vec<(Var, Held)>, form: Form) -> Held {
        let (call, lanes) = (self.calls.len(), self.lanes);
        let result = self.emit(form, |_| Step::Call { call, lanes });
        self.calls.push(Call { rolls: expr.rolls(), expr, arguments, result: result.clone(), rule: self.rule.clone() });
        result
    }

    /// Has the evaluator say what is wrong with an expression, in these lanes.
    pub fn fault_in(&mut self, lanes: usize, expr: Expr, arguments: Vec<(Var, Held)>) {
        self.among(lanes, |this| this.call_with(expr, arguments, Form::SYMBOL));
    }

    /// An expression for a call. Its parts are worked out beforehand and passed in, apart from rows and lists that
    /// would need calls of their own. That leaves few enough different arguments to remember.
    pub fn with_arguments(&mut self, expr: &Expr, arguments: &mut Vec<(Var, Held)>) -> Expr {
        match expr {
            Expr::Const(_) | Expr::Fail(_) => expr.clone(),
            Expr::Apply(Operation::Index, parts, span)
                if let [table @ Expr::Const(Value::Table(sheet)), key] = &parts[..]
                    && let Some(held) = self.stand_in_key(sheet, key) =>
            {
                Expr::Apply(Operation::Index, [table.clone(), self.pass(held, arguments)].into(), span.clone())
            }
            Expr::Apply(..) | Expr::Roll(..) | Expr::Cell { .. } if !self.is_native(expr) => {
                let mut whole = expr.clone();
                for part in whole.parts_mut() {
                    let stays = part.constant().is_some() || self.form(part).kind == Kind::Symbol;
                    *part = if stays { self.with_arguments(part, arguments) } else { self.argument(part, arguments) };
                }
                whole
            }
            _ if matches!(expr, Expr::Var(_)) || !self.is_native(expr) => {
                for var in expr.reads() {
                    if arguments.iter().all(|(given, _)| *given != var) {
                        arguments.push((var, self.variables[&var].clone()));
                    }
                }
                expr.clone()
            }
            _ => self.argument(expr, arguments),
        }
    }

    fn argument(&mut self, expr: &Expr, arguments: &mut Vec<(Var, Held)>) -> Expr {
        let held = self.value(expr);
        self.pass(held, arguments)
    }

    fn pass(&self, held: Held, arguments: &mut Vec<(Var, Held)>) -> Expr {
        arguments.push((self.spare_variable + arguments.len(), held));
        Expr::Var(self.spare_variable + arguments.len() - 1)
    }

    /// For a key with very many values, such as the purse: one of a few amounts that finds the same row.
    fn stand_in_key(&mut self, sheet: &Sheet, key: &Expr) -> Option<Held> {
        let form = self.form(key);
        let Kind::Amount { dimension, is_exact } = form.kind else { return None };
        let ranges = sheet.table.rows.iter().flat_map(|row| &row[0].key.ranges);
        let ends = ranges.flat_map(|(low, high)| [low, high]);
        let ends =
            ends.filter_map(|end| if let Included(end) | Excluded(end) = end { Some(end.to_f64()) } else { None });
        let mut ends: Vec<f64> = ends.chain([0.0]).collect();
        ends.sort_by(f64::total_cmp);
        ends.dedup();
        if is_exact && ends[ends.len() - 1] - ends[0] <= MOST_KEYS * form.unit.to_f64() {
            return None;
        }
        let rungs = ends.iter().enumerate().flat_map(|(place, &end)| {
            let leeway = (end.abs() * ROUNDING_ERROR).max(f64::MIN_POSITIVE);
            let beyond = ends.get(place + 1).map_or(end + 1.0, |next| end.midpoint(*next));
            [(end - leeway, end), (end + leeway, beyond)]
        });
        let (of, lowest, rungs) = (self.value(key).in_units_of(&Form::FLAG), ends[0] - 1.0, rungs.collect());
        let form = Form { kind: Kind::Amount { dimension, is_exact: false }, unit: Number::ONE };
        Some(self.emit(form, |to| Step::Climb { to, of, ladder: Ladder { lowest, rungs } }))
    }
}
