//! One step of a strategy, as an analysis makes it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::{LEVEL, Literal, Shared};
use downtime_rules::language::syntax::{Expr, ExprKind, Operator, Word};
use downtime_rules::language::{Name, Span};
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::Step;

/// When a step may start, or a strategy ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// As a scenario has it.
    Written(Shared<Expr>),
    /// In gp.
    GoldAtLeast(i64),
    /// In days.
    ElapsedAtMost(i64),
    ElapsedAtLeast(i64),
    LevelAtLeast(i64),
    /// Of a stock or a number.
    AtLeast(Name, i64),
    Below(Name, i64),
}

impl Condition {
    /// How many comparisons it makes.
    pub(crate) fn tests(&self) -> usize {
        fn within(expr: &Expr) -> usize {
            match &expr.kind {
                ExprKind::Binary(Operator::And | Operator::Or, left, right) => within(left) + within(right),
                _ => 1,
            }
        }
        if let Self::Written(expr) = self { within(&expr.0) } else { 1 }
    }

    pub(crate) fn amount_mut(&mut self) -> Option<&mut i64> {
        match self {
            Self::Written(_) => None,
            Self::GoldAtLeast(amount) | Self::LevelAtLeast(amount) => Some(amount),
            Self::ElapsedAtMost(amount) | Self::ElapsedAtLeast(amount) => Some(amount),
            Self::AtLeast(_, amount) | Self::Below(_, amount) => Some(amount),
        }
    }

    pub fn expr(&self) -> Expr {
        let (word, operator, sign, amount, unit) = match *self {
            Self::Written(ref expr) => return Expr::clone(&expr.0),
            Self::GoldAtLeast(gp) => ("gold", Operator::AtLeast, ">=", Amount::gp(Number::whole(gp)), "gp"),
            Self::ElapsedAtMost(days) => ("elapsed", Operator::AtMost, "<=", Amount::days(Number::whole(days)), "days"),
            Self::ElapsedAtLeast(days) => {
                ("elapsed", Operator::AtLeast, ">=", Amount::days(Number::whole(days)), "days")
            }
            Self::LevelAtLeast(level) => (LEVEL, Operator::AtLeast, ">=", Amount::plain(Number::whole(level)), ""),
            Self::AtLeast(ref name, count) => {
                (&**name, Operator::AtLeast, ">=", Amount::plain(Number::whole(count)), "")
            }
            Self::Below(ref name, count) => (&**name, Operator::Less, "<", Amount::plain(Number::whole(count)), ""),
        };
        // The text is only for the strategy's name, and for the scenario that is printed.
        let span = Span::whole("strategy", format!("{word} {sign} {} {unit}", amount.number.to_f64()).trim_end());
        let [left, right] = [ExprKind::Word(Name::new(word)), ExprKind::Amount(amount)]
            .map(|kind| Box::new(Expr { kind, span: span.clone() }));
        Expr { kind: ExprKind::Binary(operator, left, right), span }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    pub rulebook: Name,
    pub activity: Name,
    /// Those that are not left at their defaults.
    pub options: BTreeMap<Name, Literal>,
    pub when: Option<Condition>,
    pub times: Option<u64>,
    pub background: bool,
    /// Whether it makes what the step before it uses up, and so comes first in the strategy's name.
    pub supplies: bool,
}

impl Action {
    pub fn new(rulebook: &Name, activity: &Name) -> Self {
        let (rulebook, activity, options) = (rulebook.clone(), activity.clone(), BTreeMap::new());
        Self { rulebook, activity, options, when: None, times: None, background: false, supplies: false }
    }

    /// A step that a scenario has.
    pub fn of(step: &Step, library: &Library) -> Self {
        let literal = |span: &Span| Literal::read(&span.text().replace(['"', '\''], ""), library);
        Self {
            options: step.options.iter().map(|(word, set)| (word.name.clone(), literal(&set.span))).collect(),
            when: step.when.clone().map(|when| Condition::Written(Shared::new(when))),
            times: step.times,
            background: step.background,
            ..Self::new(&step.rulebook, &step.activity)
        }
    }

    pub fn once(&self) -> Self {
        Self { times: Some(1), ..self.clone() }
    }

    pub fn with(&self, option: &Name, value: Literal) -> Self {
        let mut action = self.clone();
        action.options.insert(option.clone(), value);
        action
    }

    pub fn is_same_activity(&self, other: &Self) -> bool {
        (&self.rulebook, &self.activity) == (&other.rulebook, &other.activity)
    }

    pub(super) fn step(&self, library: &Library) -> Step {
        let Self { rulebook, activity, times, background, .. } = self.clone();
        let span = Span::whole("strategy", format!("{rulebook}.{activity}"));
        let option = |(name, value): (&Name, &Literal)| {
            (Word { name: name.clone(), span: span.clone() }, value.setting("option", library))
        };
        let options = self.options.iter().map(option).collect();
        Step { rulebook, activity, options, when: self.when.as_ref().map(Condition::expr), times, background, span }
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let options: BTreeMap<&str, &str> = self.options.iter().map(|(name, it)| (&**name, &*it.text)).collect();
        serde_json::json!({ "activity": &*self.activity, "options": options }).serialize(out)
    }
}
