//! What a strategy is trying to do: `most xp`, `least days`.

use std::fmt;

use super::Target;
use super::node::trimmed;
use crate::language::syntax::{Expr, ExprKind, Operator};
use crate::language::{Diagnostic, Span, parse_expression};

#[derive(Clone, Debug)]
pub struct Aim {
    /// Whether more of the figure is better.
    pub most: bool,
    /// As a target would write it. Only an analysis knows which figures a case has.
    pub figure: Expr,
}

impl Aim {
    pub fn parse(text: &Span) -> Result<Self, Diagnostic> {
        let text = trimmed(text);
        let (first, rest) = text.text().split_once(char::is_whitespace).unwrap_or_default();
        let most = first.eq_ignore_ascii_case("most");
        if !most && !first.eq_ignore_ascii_case("least") {
            return Err(Diagnostic::at(&text, "an aim is `most` or `least` of a figure")
                .help("write it like `most gold`, `most xp` or `least days`"));
        }
        let figure = trimmed(&text.slice(text.text().len() - rest.len()..text.text().len()));
        Ok(Self { most, figure: parse_expression(&figure)? })
    }

    /// A target that can be judged just when the aim's figure exists.
    pub fn as_target(&self) -> Target {
        let (figure, span) = (self.figure.clone(), self.figure.span.clone());
        let kind = ExprKind::Binary(Operator::AtLeast, figure.into(), Expr::whole(0, &span).into());
        Target { name: self.to_string(), strategy: None, character: None, expect: Expr { kind, span }, if_met: None }
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", if self.most { "most" } else { "least" }, self.figure.span.text())
    }
}
