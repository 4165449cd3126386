//! `nearest(table, total)`, which keeps a total within a table's rows, wherever an edit has left their ends.

use super::Resolver;
use crate::language::{Diagnostic, Function, Span};
use crate::quantity::{Amount, Number};
use crate::rulebook::Table;
use crate::rulebook::seams::{End, intervals};
use crate::rulebook::tree::{Expr, ExprKind};

impl Resolver<'_> {
    pub(super) fn nearest(&self, values: &[Expr], span: &Span) -> Result<ExprKind, Diagnostic> {
        let [Expr { kind: ExprKind::Table(id), .. }, total] = values else {
            let problem = Diagnostic::at(span, "`nearest` takes a table and a number");
            return Err(problem.help("write it like `wages[nearest(wages, check(athletics))]`"));
        };
        let at = |kind| Expr { kind, span: span.clone() };
        let ends = [Function::Max, Function::Min].into_iter().zip(self.library.table(*id).ends());
        let limits = ends.filter_map(|(function, end)| Some((function, at(ExprKind::Amount(Amount::plain(end?))))));
        Ok(limits.fold(total.clone(), |total, (function, end)| at(ExprKind::Function(function, vec![total, end]))).kind)
    }
}

impl Table {
    /// The lowest and the highest number that has a row, unless a row is open that way.
    pub fn ends(&self) -> [Option<Number>; 2] {
        let all = intervals(self.keys());
        let ends = [all.iter().map(|(low, ..)| low).min(), all.iter().map(|(_, high, _)| high).max()];
        ends.map(|end| if let End::At(number, 0) = end? { Some((*number).clone()) } else { None })
    }
}
