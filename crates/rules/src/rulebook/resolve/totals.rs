//! Starts each running total at 0, so that it reads the same whether or not a line has set it or added to it yet.

use rustc_hash::FxHashMap;

use crate::quantity::{Amount, Number};
use crate::rulebook::tree::{Block, Expr, ExprKind, Statement, StatementKind, statements_in};

/// Puts `total = 0` first, for each variable that is added to and that does not begin with an `=` that always runs.
pub fn start_totals(body: Block) -> Block {
    let mut is_started = FxHashMap::default();
    let mut starts = Vec::new();
    for statement in statements_in(&body) {
        let StatementKind::Assign { target, operator, .. } = &statement.kind else { continue };
        let ExprKind::Variable(name, Some(until_set)) = &target.kind else { continue };
        // A variable with the name of one of these starts from its value.
        let has_value = matches!(until_set.kind, ExprKind::Formula(..) | ExprKind::Option(_) | ExprKind::Ruling(_));
        let always_runs = body.as_ptr_range().contains(&std::ptr::from_ref(statement));
        let started = is_started.entry(name).or_insert(has_value || (always_runs && operator.is_none()));
        if operator.is_some() && !std::mem::replace(started, true) {
            let value = Expr { kind: ExprKind::Amount(Amount::plain(Number::ZERO)), span: target.span.clone() };
            let kind = StatementKind::Assign { target: target.clone(), operator: None, value };
            starts.push(Statement { kind, span: statement.span.clone() });
        }
    }
    starts.extend(body);
    starts
}
