//! Operators, from the loosest to the tightest.

use super::cursor::Cursor;
use super::{DEEPEST_BRACKETS, Parsed};
use crate::language::Diagnostic;
use crate::language::syntax::{Expr, ExprKind, Operator};
use crate::quantity::Amount;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Filter,
    Or,
    And,
    Compare,
    Sum,
    Product,
    With,
}

/// Longer spellings come before their beginnings. `not in` is negated afterwards.
const OPERATORS: [(&[&str], Operator, Level); 21] = [
    (&["where"], Operator::Where, Level::Filter),
    (&["ranked", "by"], Operator::RankedBy, Level::Filter),
    (&["or"], Operator::Or, Level::Or),
    (&["and"], Operator::And, Level::And),
    (&["=="], Operator::Equal, Level::Compare),
    (&["!="], Operator::NotEqual, Level::Compare),
    (&["is", "not"], Operator::NotEqual, Level::Compare),
    (&["is"], Operator::Equal, Level::Compare),
    (&["<"], Operator::Less, Level::Compare),
    (&["<="], Operator::AtMost, Level::Compare),
    (&[">"], Operator::Greater, Level::Compare),
    (&[">="], Operator::AtLeast, Level::Compare),
    (&["in"], Operator::In, Level::Compare),
    (&["not", "in"], Operator::In, Level::Compare),
    (&["+"], Operator::Add, Level::Sum),
    (&["-"], Operator::Subtract, Level::Sum),
    (&["*"], Operator::Multiply, Level::Product),
    (&["/"], Operator::Divide, Level::Product),
    (&["per"], Operator::Divide, Level::Product),
    (&["mod"], Operator::Modulo, Level::Product),
    (&["with"], Operator::With, Level::With),
];

impl Cursor<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|inner| inner.binary(None))
    }

    /// Arithmetic alone, so that `or more` can follow it.
    pub fn sum(&mut self) -> Parsed<Expr> {
        self.binary(Some(Level::Compare))
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.brackets > DEEPEST_BRACKETS {
            return Err(Diagnostic::at(self.here(), format!("this is nested more than {DEEPEST_BRACKETS} deep"))
                .help("split it into several lines, giving each part a name"));
        }
        self.brackets += 1;
        let value = read(self);
        self.brackets -= 1;
        value
    }

    /// Takes the operators that bind tighter than `above`.
    fn binary(&mut self, above: Option<Level>) -> Parsed<Expr> {
        let start = self.at;
        let mut left = self.prefixed()?;
        let mut compared = false;
        loop {
            let (at, sign) = (self.here(), self.at);
            let mut tighter = OPERATORS.iter().filter(|(.., level)| Some(*level) > above);
            let Some(&(spelling, operator, level)) = tighter.find(|(spelling, ..)| self.eat_all(spelling)) else {
                return Ok(left);
            };
            if level == Level::Compare && std::mem::replace(&mut compared, true) {
                return Err(Diagnostic::at(at, "comparisons cannot be chained")
                    .help("join two of them with `and`, like `x >= 1 and x <= 5`"));
            }
            let right = self.binary(Some(level))?;
            if operator == Operator::Subtract {
                let goes_on = OPERATORS.iter().any(|(spelling, ..)| spelling[0] == self.spelling(0));
                self.not_a_range(start, sign, [&left, &right], above.is_none() && self.brackets == 1 && !goes_on)?;
            }
            left = self.node(start, ExprKind::Binary(operator, left.into(), right.into()))?;
            if spelling[0] == "not" {
                left = self.node(start, ExprKind::Not(left.into()))?;
            }
        }
    }

    fn prefixed(&mut self) -> Parsed<Expr> {
        const CHOICE: &str = "if lucky then 2 else 1";
        let start = self.at;
        if self.eat("if") {
            let condition = self.expression()?;
            self.expect("then", CHOICE)?;
            let then = self.expression()?;
            self.expect("else", CHOICE)?;
            let otherwise = self.expression()?;
            self.node(start, ExprKind::If([condition, then, otherwise].into()))
        } else if self.eat("not") {
            let value = self.nested(|inner| inner.binary(Some(Level::And)))?;
            self.node(start, ExprKind::Not(value.into()))
        } else if self.eat("-") {
            let value = self.nested(|inner| inner.binary(Some(Level::Product)))?;
            let kind = match value.kind {
                ExprKind::Amount(amount) => ExprKind::Amount(Amount { number: -&amount.number, ..amount }),
                _ => ExprKind::Negate(value.into()),
            };
            self.node(start, kind)
        } else if self.eat("+") || (self.starts_value(1) && self.eat("roll")) {
            self.nested(Self::prefixed)
        } else {
            self.operand()
        }
    }
}
