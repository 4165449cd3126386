//! Checks one value that was written outside any rulebook: in a scenario, a flag or a form.

use super::Checker;
use super::inferred::{Inferred, Type};
use crate::language::{Diagnostic, Diagnostics, syntax};
use crate::quantity::{Dimension, Number};
use crate::rulebook::tree::{Expr, ExprKind};
use crate::rulebook::{Library, Rulebook};

/// What a value has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Condition,
    Amount(Dimension),
    /// What a campaign grants at each level.
    Downtime,
    /// What a stock starts as.
    Stock,
    Anything,
}

impl Library {
    /// Holds a value to the same checks as a rule. Its words are looked for in `book` first, then in the others.
    pub fn check_value(&self, book: &Rulebook, value: &syntax::Expr, wanted: Wanted) -> Result<(), Diagnostics> {
        let value = self.resolve(book, value);
        let mut checker = Checker { in_scenario: true, ..Checker::new(self, book) };
        match wanted {
            Wanted::Condition => checker.condition(&value),
            Wanted::Amount(dimension) => drop(checker.amount(&value, dimension)),
            Wanted::Downtime => checker.downtime(&value),
            Wanted::Stock => {
                checker.stock(&value);
                checker.value(&value);
            }
            Wanted::Anything => drop(checker.value(&value)),
        }
        match checker.problems.errors() {
            [] => Ok(()),
            errors => Err(Diagnostics(errors.to_vec())),
        }
    }
}

impl<'a> Checker<'a> {
    fn downtime(&mut self, value: &'a Expr) {
        let time = self.amount(value, Dimension::TIME);
        if self.counts.rolls > 0 {
            let help = "give a fixed time, such as the average; it can depend on `level`";
            self.mistake(&value.span, "a campaign's downtime cannot be rolled".into(), help);
        } else if self.library.changes_in_play(value) {
            let message =
                "a campaign's downtime is settled before play, so it cannot read money, time, stock or tallies";
            self.mistake(&value.span, message.into(), "give a fixed time; it can depend on `level`");
        } else if time.is_zero() || time.surely_reaches(|days| *days < Number::ZERO) {
            self.mistake(&value.span, "this campaign has no downtime".into(), "grant some, such as \"2 weeks\"");
        }
    }

    fn amount(&mut self, value: &'a Expr, wanted: Dimension) -> Inferred<'a> {
        let inferred = self.value(value);
        match inferred.kind {
            Type::Number(found) if found != wanted => {
                self.problems.add(Diagnostic::wrong_unit(value.span.text(), found, wanted).or_at(&value.span));
            }
            _ => drop(self.need(&inferred, &value.span, Some(wanted))),
        }
        inferred
    }
}

/// The cure for a goal that only names an amount. One that `may_be_zero`, as a stock may, asks whether there is any.
pub fn not_a_goal(value: &Expr, inferred: &Inferred, may_be_zero: bool) -> Option<String> {
    let text = value.span.text();
    Some(match (&value.kind, &inferred.kind) {
        (ExprKind::Possession(_), _) if may_be_zero => return None,
        (ExprKind::Gold, _) => "compare it with an amount, like `gold >= 1000 gp`".into(),
        (ExprKind::Elapsed, _) => "compare it with a time, like `elapsed >= 4 weeks`".into(),
        (_, Type::Number(Dimension::MONEY)) => format!("say what has to reach it, like `gold >= {text}`"),
        (_, Type::Number(Dimension::TIME)) => format!("say what has to reach it, like `elapsed >= {text}`"),
        // Numbers that can be listed are judged as they are in a rule.
        (_, Type::Number(_)) if !may_be_zero && inferred.possible.numbers().is_none() => {
            format!("say what it has to reach, like `{text} >= 5`")
        }
        (_, Type::List(_) | Type::Table(_) | Type::Row(_)) => "compare one value from it with something".into(),
        _ => return None,
    })
}
