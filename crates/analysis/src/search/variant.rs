//! A case with edits, which is cheap to change, compare and remember.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::build::StockCharacters;
use crate::{Action, Attribute, Build, Condition, Literal, set_ruling};
use downtime_rules::language::syntax::{Expr, ExprKind};
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Case, Character};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    base: Shared<Case>,
    stock: Shared<StockCharacters>,
    /// Added to the case's character.
    pub who: Build,
    /// Where the character's class is declared, if the case's own rulebooks lack it.
    pub class_from: Option<Shared<Library>>,
    /// In place of the case's, if there are any.
    pub steps: Vec<Action>,
    /// A horizon in place of the case's, or of its campaign.
    pub weeks: Option<u32>,
    /// A rulebook, one of its rulings, and another value for it.
    pub ruling: Option<(Name, Name, Literal)>,
}

/// A value that is too large to compare, and so is equal only to its own clones.
#[derive(Debug)]
pub struct Shared<T>(pub(super) Arc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl Variant {
    /// The case as it is.
    pub(crate) fn of(case: Case) -> Self {
        Self {
            base: Shared::new(case),
            stock: Shared::new(StockCharacters::default()),
            who: Build::default(),
            class_from: None,
            steps: Vec::new(),
            weeks: None,
            ruling: None,
        }
    }

    /// The case before any edits.
    pub fn base(&self) -> &Case {
        &self.base.0
    }

    pub fn library(&self) -> &Library {
        &self.base().library
    }

    pub(crate) fn stock_character(&self, class: &str, level: u32) -> Result<Arc<Character>, Diagnostic> {
        self.stock.0.character(&Name::new(class), level.into(), self.library())
    }

    pub fn shares_base(&self, other: &Self) -> bool {
        self.base == other.base
    }

    /// The same edits, to a changed case.
    pub fn rebased(&self, change: impl FnOnce(&mut Case)) -> Self {
        let mut case = self.base().clone();
        change(&mut case);
        Self { base: Shared::new(case), ..self.clone() }
    }

    /// The same under best play, which with `may_stop` can do nothing while a step could start.
    pub fn playing_best(&self, may_stop: bool) -> Self {
        self.rebased(|case| (case.strategy.plays_best, case.strategy.may_stop) = (true, may_stop))
    }

    pub fn plays_best(&self) -> bool {
        self.base().strategy.plays_best
    }

    pub fn by(&self, who: &Build) -> Self {
        Self { who: who.clone(), ..self.clone() }
    }

    pub fn given(&self, attribute: Attribute) -> Self {
        self.by(&self.who.with(attribute))
    }

    pub fn doing(&self, steps: impl IntoIterator<Item = Action>) -> Self {
        Self { steps: steps.into_iter().collect(), ..self.clone() }
    }

    /// Each step after the first makes what the one before it uses up.
    pub fn chaining(&self, steps: impl IntoIterator<Item = Action>) -> Self {
        self.doing(steps.into_iter().enumerate().map(|(place, step)| Action { supplies: place > 0, ..step }))
    }

    /// With one more step, for when no other can start.
    pub fn or_else(&self, last: Option<&Action>) -> Self {
        self.doing(self.steps.iter().chain(last).cloned())
    }

    /// With this many attempts at each step.
    pub fn times(&self, times: u64) -> Self {
        self.doing(self.steps.iter().map(|step| Action { times: Some(times), ..step.clone() }))
    }

    pub fn lasting(&self, weeks: Option<u32>) -> Self {
        Self { weeks, ..self.clone() }
    }

    /// Its activities, in order.
    pub fn activities(&self) -> Vec<(&Name, &Name)> {
        self.steps.iter().map(|step| (&step.rulebook, &step.activity)).collect()
    }

    /// Its activities, in any order.
    pub(crate) fn kind(&self) -> BTreeSet<(&Name, &Name)> {
        BTreeSet::from_iter(self.activities())
    }

    /// How much a player has to be told, by which the simpler of two equal strategies wins.
    pub fn complexity(&self) -> usize {
        let steps =
            self.steps.iter().map(|step| 2 + step.options.len() + step.when.as_ref().map_or(0, Condition::tests));
        if self.plays_best() { usize::MAX } else { steps.sum() }
    }

    /// A strategy with no name takes its first activity's, which gives it the dice that `run` would.
    pub fn case(&self) -> Result<Case, Diagnostic> {
        let mut case = self.base().clone();
        let classes = self.class_from.as_ref().map_or(&case.library, |library| &library.0);
        self.who.apply(&mut case.character, classes, &self.stock.0)?;
        if let Some(first) = self.steps.first() {
            case.strategy.steps = self.steps.iter().map(|step| step.step(&case.library)).collect();
            if case.strategy.name.is_empty() {
                case.strategy.name = first.activity.to_string();
            }
        }
        if let Some(weeks) = self.weeks {
            let kind = ExprKind::Amount(Amount::days(Number::whole(7 * i64::from(weeks))));
            case.horizon = Some(Expr { kind, span: Span::whole("horizon", format!("{weeks} weeks")) });
            case.campaign = None;
        }
        if let Some((rulebook, name, value)) = &self.ruling {
            set_ruling(&mut case.changes, &case.library, rulebook, name, value.setting(name, &case.library));
        }
        Ok(case)
    }
}
