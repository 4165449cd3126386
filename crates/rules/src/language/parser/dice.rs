//! Dice and their modifiers.

use super::cursor::Cursor;
use super::{Parsed, token};
use crate::language::Diagnostic;
use crate::language::syntax::{Dice, Expr, ExprKind, Keep};
use crate::quantity::Amount;

/// The digits of a word such as `d20`.
pub fn faces(word: &str) -> Option<&str> {
    word.strip_prefix('d').filter(|digits| {
        digits.starts_with(|first: char| first.is_ascii_digit())
            && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_')
    })
}

impl Cursor<'_> {
    pub fn at_die(&self) -> bool {
        let open = self.spelling(0) == "d" && matches!(self.spelling(1), "%" | "(") && self.touches(1);
        open || faces(self.spelling(0)).is_some()
    }

    pub fn dice(&mut self, start: usize, count: Expr) -> Parsed<Expr> {
        let (written, span) = (faces(self.spelling(0)), self.here());
        self.at += 1;
        let sides = match written {
            Some("66") => None,
            Some(digits) => {
                Some(Expr { kind: ExprKind::Amount(Amount::plain(token::number(digits, span)?)), span: span.clone() })
            }
            None if self.eat("%") => Some(Expr::whole(100, span)),
            None => Some(self.atom()?),
        };
        if self.touches(0) && self.starts_value(0) && Amount::unit(self.spelling(0)).is_none() {
            return Err(Diagnostic::at(self.here(), format!("`{}` cannot follow a die", self.here().text()))
                .help("write it out, like `4d6 keep highest 3`, `3d6 explode` or `3d6 * 10`"));
        }
        let mut dice = Dice::plain(count, sides);
        while self.modifier(&mut dice)? {}
        self.node(start, ExprKind::Dice(dice.into()))
    }

    /// Adds the next modifier, if there is one.
    fn modifier(&mut self, dice: &mut Dice) -> Parsed<bool> {
        let at = self.here();
        let repeated = if self.eat("reroll") {
            let faces = self.pattern(Self::lookup)?;
            dice.reroll_repeatedly = self.eat("repeatedly");
            dice.reroll.replace(faces).is_some()
        } else if self.eat("explode") {
            let faces = if self.eat("on") { Some(self.pattern(Self::lookup)?) } else { None };
            dice.explode.replace(faces).is_some()
        } else if let Some((_, keep)) = Keep::ALL.into_iter().find(|(words, _)| self.eat_all(words)) {
            let counted = self.starts_value(0) && Amount::unit(self.spelling(0)).is_none();
            let count = if counted { self.lookup()? } else { Expr::whole(1, at) };
            dice.keep.replace((keep, count)).is_some()
        } else if self.eat("keep") || self.eat("drop") {
            return Err(self.expected("`highest` or `lowest`", "").help("write it like `4d6 keep highest 3`"));
        } else {
            return Ok(false);
        };
        if repeated {
            return Err(Diagnostic::at(at, "these dice already have a modifier of this kind")
                .help("give `reroll`, `explode` and `keep` or `drop` once each"));
        }
        Ok(true)
    }
}
