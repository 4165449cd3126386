//! A whole column of a table, with every amount in it multiplied by one factor.

use std::sync::Arc;

use crate::{Literal, Scale, amount_of};
use downtime_rules::language::Diagnostic;
use downtime_rules::language::syntax::{Expr, ExprKind, Operator};
use downtime_rules::quantity::{Amount, Dimension};
use downtime_rules::rulebook::{Cell, Library, Table};
use downtime_rules::scenario::CellChange;

#[derive(Clone, Debug)]
pub struct Column {
    pub table: Arc<Table>,
    pub place: usize,
}

impl Column {
    /// The cells that hold an amount or dice, by row. Words and blanks are left as they are.
    pub fn amounts(&self) -> impl Iterator<Item = (usize, &Cell, &Expr)> {
        let cells = self.table.rows.iter().map(|cells| &cells[self.place]).enumerate();
        let valued = cells.filter_map(|(row, cell)| Some((row, cell, cell.value.as_ref().ok()?)));
        valued
            .filter(|(_, cell, value)| cell.text.contains(char::is_numeric) && !matches!(value.kind, ExprKind::Word(_)))
    }

    pub(super) fn changes(&self, factor: &Literal, library: &Library) -> Result<Vec<CellChange>, Diagnostic> {
        let by = factor.amount().filter(|by| by.dimension == Dimension::PLAIN).ok_or_else(|| {
            Diagnostic::new(format!("a column cannot be multiplied by `{}`", factor.text))
                .help("give a share of its present values, such as `80%`")
        })?;
        let change = |(row, _, value): (usize, &Cell, &Expr)| {
            let here = |kind| Expr { kind, span: value.span.clone() };
            let kind = match scaled(value, by, library) {
                Some(amount) => ExprKind::Amount(amount),
                None => ExprKind::Binary(
                    Operator::Multiply,
                    value.clone().into(),
                    here(ExprKind::Amount(by.clone())).into(),
                ),
            };
            let (origin, table) = (self.table.origin.clone(), self.table.name.clone());
            CellChange { origin, table, row, column: self.place, value: here(kind) }
        };
        Ok(self.amounts().map(change).collect())
    }

    /// The new text of each cell, by row.
    pub fn texts(&self, factor: &Literal, library: &Library) -> Vec<(usize, String)> {
        let text = |cell: &Cell, value| match factor.amount().and_then(|by| scaled(value, by, library)) {
            Some(amount) => {
                Scale::of([&amount], &cell.text, library.books().map(|book| &**book)).at(amount.number).text
            }
            None => format!("({}) x {}", cell.text, factor.amount().map(ToString::to_string).unwrap_or_default()),
        };
        self.amounts().map(|(row, cell, value)| (row, text(cell, value))).collect()
    }
}

/// `None` for dice.
fn scaled(value: &Expr, by: &Amount, library: &Library) -> Option<Amount> {
    let amount = amount_of(value, library).ok()?;
    Some(Amount { number: &amount.number * &by.number, ..amount })
}
