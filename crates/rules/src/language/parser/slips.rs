//! Ways of writing numbers that arithmetic would misread.

use super::Parsed;
use super::cursor::Cursor;
use super::token::TokenKind;
use crate::language::Diagnostic;
use crate::language::syntax::{Expr, ExprKind};
use crate::quantity::{Amount, Number};

impl Cursor<'_> {
    /// Refuses `1-3`, which has just been read as a subtraction. With spaces it is refused only if it stands `alone`.
    pub fn not_a_range(&self, start: usize, dash: usize, ends: [&Expr; 2], alone: bool) -> Parsed<()> {
        let [ExprKind::Amount(low), ExprKind::Amount(high)] = ends.map(|end| &end.kind) else { return Ok(()) };
        let (TokenKind::Number(first), TokenKind::Number(last)) =
            (&self.tokens[start].kind, &self.tokens[dash + 1].kind)
        else {
            return Ok(());
        };
        let [from, to] = ends.map(|end| end.span.text());
        let rises = if dash == start + 1 {
            // The unit of `1-4 sp` belongs to both ends, but `1-20%` is what is left after a fifth.
            first < last && !(*first == Number::ONE && to.ends_with('%'))
        } else {
            low.dimension == high.dimension && low.number < high.number
        };
        let tight = !self.tokens[dash].spaced && !self.tokens[dash + 1].spaced;
        if !rises || !(tight || (alone && !first.is_zero())) {
            return Ok(());
        }
        let whole = self.since(start);
        let rest = &to[self.tokens[dash + 1].span.text().len()..];
        let from = if dash == start + 1 { format!("{from}{rest}") } else { from.to_owned() };
        let die = if *first == Number::ONE && last.to_whole().is_some() { format!("d{to}") } else { "2d4".into() };
        Err(Diagnostic::at(&whole, format!("`{}` looks like a range, but one value is needed", whole.text()))
            .help(format!("write dice, like `{die}`, or for an option, `{from} from {from} to {to}`; to subtract, write `({} - {to})`", ends[0].span.text())))
    }

    /// Takes the `1/2` of `1/2 gp`, which would otherwise be 1 divided by 2 gp. In a longer product it still is.
    pub fn fraction(&mut self) -> Option<Expr> {
        let (TokenKind::Number(top), TokenKind::Number(bottom)) = (self.kind(0)?, self.kind(2)?) else { return None };
        let before = self.at.checked_sub(1).map_or("", |at| self.tokens[at].spelling());
        let tight = self.spelling(1) == "/" && self.touches(1) && self.touches(2);
        if !tight || matches!(before, "*" | "/" | "per" | "mod") || Amount::unit(self.spelling(3)).is_none() {
            return None;
        }
        let kind = ExprKind::Amount(Amount::plain(top.checked_div(bottom).filter(Number::is_manageable)?));
        self.at += 3;
        Some(Expr { kind, span: self.since(self.at - 3) })
    }
}
