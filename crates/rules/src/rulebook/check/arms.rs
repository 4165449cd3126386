//! Arms of a `match` that overlap or can never run.

use super::Checker;
use super::inferred::Inferred;
use crate::language::{Diagnostic, Name, Span};
use crate::quantity::{Dimension, Number};
use crate::rulebook::tree::{Block, Expr, ExprKind, Pattern};

/// Each pattern is compared with all those before it.
const MOST_PATTERNS: usize = 200;

/// What a pattern fits, where that is written out.
enum Fit<'a> {
    Name(&'a Name),
    /// A missing end is open.
    Range(Option<&'a Number>, Option<&'a Number>, Dimension),
}

impl<'a> Fit<'a> {
    fn of(pattern: &'a Pattern) -> Option<(Self, Span)> {
        let amount = |end: &'a Expr| if let ExprKind::Amount(amount) = &end.kind { Some(amount) } else { None };
        let ends = pattern.values();
        let span = ends.first()?.span.to(&ends.last()?.span);
        if let Pattern::Is(Expr { kind: ExprKind::Label(name), .. }) = pattern {
            return Some((Self::Name(name), span));
        }
        let ends = ends.into_iter().map(amount).collect::<Option<Vec<_>>>()?;
        let (first, last) = (&ends.first()?.number, ends.last()?);
        let (low, high) = match pattern {
            Pattern::Is(_) => (true, true),
            Pattern::Range(low, high) => (low.is_some(), high.is_some()),
        };
        Some((Self::Range(low.then_some(first), high.then_some(&last.number), last.dimension), span))
    }

    fn holds(&self, number: &Number) -> bool {
        matches!(self, Self::Range(low, high, _) if in_order(*low, Some(number)) && in_order(Some(number), *high))
    }

    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Name(own), Self::Name(other)) => own == other,
            (Self::Range(own_low, own_high, _), Self::Range(low, high, _)) => {
                let reaches =
                    |own: &Option<&Number>, end: &Option<&Number>| end.map_or(own.is_none(), |end| self.holds(end));
                reaches(own_low, low) && reaches(own_high, high)
            }
            _ => false,
        }
    }

    /// Money and time come in fractions, so their ranges have to share an end to leave no gap.
    fn meets(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Range(a, b, Dimension::PLAIN), Self::Range(c, d, Dimension::PLAIN))
            if in_order(*a, *d) && in_order(*c, *b) && [a, b, c, d].into_iter().flatten().all(|end| end.to_whole().is_some()))
    }
}

fn in_order(low: Option<&Number>, high: Option<&Number>) -> bool {
    low.zip(high).is_none_or(|(low, high)| low <= high)
}

impl Checker<'_> {
    /// A narrow arm before a wider one is a ladder, and is left alone.
    pub(super) fn arms(&mut self, matched: &Inferred, arms: &[(Vec<Pattern>, Block)], span: &Span) {
        if !self.is_as_written(span) {
            return;
        }
        let patterns =
            arms.iter().enumerate().flat_map(|(arm, (patterns, _))| patterns.iter().map(move |one| (arm, one)));
        let fits: Vec<_> = patterns.take(MOST_PATTERNS).filter_map(|(arm, one)| Some((arm, Fit::of(one)?))).collect();
        let rolls = self.every_roll(matched, span);
        for (arm, (fit, at)) in &fits {
            if self.problems.is_full() {
                return;
            }
            let earlier = || fits.iter().take_while(|(other, _)| other < arm).map(|(_, found)| found);
            if let Some((_, first)) = earlier().find(|(other, _)| other.covers(fit)) {
                let message = format!("this can never be chosen, because the arm on line {} fits first", first.line());
                self.problems
                    .add(Diagnostic::at(at, message).help("put the narrower arm first, or change one of them"));
            } else if let Some((_, first)) = earlier().find(|(other, _)| other.meets(fit) && !fit.covers(other)) {
                let problem = Diagnostic::at(at, format!("this arm and the one on line {} overlap", first.line()));
                self.problems
                    .add(problem.help("change one of them: the first takes the numbers that they share").warning());
            } else if rolls
                .is_some_and(|rolls| matches!(fit, Fit::Range(..)) && !rolls.list.iter().any(|roll| fit.holds(roll)))
            {
                let help = format!("change the arm, or the roll on line {}", span.line());
                self.problems.add(Diagnostic::at(at, "no roll reaches this arm").help(help).warning());
            }
        }
    }
}
