//! Values and ranges to match against, and lists of choices.

use super::Parsed;
use super::cursor::Cursor;
use super::token::TokenKind;
use crate::language::syntax::{Choices, Expr, ExprKind, Pattern};
use crate::language::{Diagnostic, Name, OR_LESS, OR_MORE};
use crate::quantity::{Amount, Dimension};

impl Cursor<'_> {
    /// `end` reads a value, or either end of a range.
    pub fn pattern(&mut self, end: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Pattern> {
        if self.eat(">=") {
            return Ok(Pattern::Range(Some(end(self)?), None));
        }
        if self.eat("<=") {
            return Ok(Pattern::Range(None, Some(end(self)?)));
        }
        if matches!(self.spelling(0), "<" | ">") {
            return Err(self.expected("a value", "").help("write a range like `9 or less` or `10 or more`"));
        }
        let (start, first) = (self.at, end(self)?);
        let mut open = |words: [&str; 3]| words.iter().any(|word| self.eat_all(&["or", word]));
        if open(OR_MORE) {
            Ok(Pattern::Range(Some(first), None))
        } else if open(OR_LESS) {
            Ok(Pattern::Range(None, Some(first)))
        } else if self.eat("to") {
            let last = end(self)?;
            self.range(start, first, last)
        } else {
            Ok(Pattern::Is(first))
        }
    }

    /// The unit in `1 to 5 days` belongs to both ends.
    fn range(&self, start: usize, mut first: Expr, last: Expr) -> Parsed<Pattern> {
        if let ExprKind::Amount(low) = &mut first.kind
            && low.dimension == Dimension::PLAIN
        {
            match (&last.kind, Amount::unit(&Name::new(self.since(self.at - 1).text()))) {
                (ExprKind::Amount(_), Some(unit)) => *low = Amount { number: &low.number * &unit.number, ..unit },
                (ExprKind::InUnit(count, unit), _) if matches!(count.kind, ExprKind::Amount(_)) => {
                    first.kind = ExprKind::InUnit(first.clone().into(), unit.clone());
                }
                _ => {}
            }
        }
        if let (Some(low), Some(high)) = (first.standard_amount(), last.standard_amount())
            && low.dimension == high.dimension
            && low.number > high.number
        {
            return Err(Diagnostic::at(&self.since(start), "this range runs backwards, so nothing is in it")
                .help("put the lower end first, and give each end its unit"));
        }
        Ok(Pattern::Range(Some(first), Some(last)))
    }

    /// In a `match` arm or a list of choices, a bare word is a name, and `5-9` and `21+` are ranges as in a table.
    pub fn listed_pattern(&mut self) -> Parsed<Pattern> {
        let start = self.at;
        let is_number = |ahead| matches!(self.kind(ahead), Some(TokenKind::Number(_)));
        if is_number(0) && self.spelling(1) == "-" && is_number(2) {
            let first = self.atom()?;
            self.at += 1;
            let last = self.operand()?;
            return self.range(start, first, last);
        }
        if is_number(0) && self.spelling(1) == "+" && (self.peek(2).is_none() || self.spelling(2) == ":") {
            let first = self.atom()?;
            self.at += 1;
            return Ok(Pattern::Range(Some(first), None));
        }
        Ok(match self.pattern(Self::sum)? {
            Pattern::Is(Expr { kind: ExprKind::Word(name), span }) if self.at == start + 1 => {
                Pattern::Is(Expr { kind: ExprKind::Label(name), span })
            }
            other => other,
        })
    }

    pub fn choices(&mut self) -> Parsed<Choices> {
        let start = self.at;
        let patterns = self.list(Self::listed_pattern)?;
        let alone = patterns.len() == 1;
        let mut values = Vec::new();
        for pattern in patterns {
            match pattern {
                Pattern::Range(low, high) if alone => return Ok(Choices::Range(low, high)),
                Pattern::Range(..) => {
                    return Err(Diagnostic::at(&self.since(start), "a range cannot be part of a list of choices")
                        .help("give one range, or list every value"));
                }
                Pattern::Is(value) => match value.kind {
                    ExprKind::Label(name) if alone && value.span.text().starts_with(char::is_alphabetic) => {
                        return Ok(Choices::Among(Expr { kind: ExprKind::Word(name), span: value.span }));
                    }
                    ExprKind::Field(..) | ExprKind::List(_) | ExprKind::Word(_) if alone => {
                        return Ok(Choices::Among(value));
                    }
                    _ => values.push(value),
                },
            }
        }
        Ok(Choices::Listed(values))
    }
}
