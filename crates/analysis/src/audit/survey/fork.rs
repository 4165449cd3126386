//! A place where the rules go one of several ways by a roll or a number: a table, a `match` or a test.

use std::ops::Bound;
use std::sync::Arc;

use super::Surveyor;
use crate::ByFigure;
use crate::audit::reach::Reach;
use downtime_rules::language::syntax::{self, ExprKind};
use downtime_rules::language::{Name, Span};
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::Table;
use downtime_rules::rulebook::tree::{self, Block, Expr, Pattern};

#[derive(Clone, Debug)]
pub struct Fork {
    /// The value that decides it.
    pub at: Span,
    /// The activity, procedure or formula that it is in.
    pub owner: Name,
    pub table: Option<Arc<Table>>,
    /// From the lowest roll to the highest, or failure and then success.
    pub branches: Vec<Branch>,
    /// Of the roll or the number.
    pub reach: Reach,
    /// What a test sets that against.
    pub target: Option<Span>,
    /// Whether skill leads to the later branches, so that they should be the better ones.
    pub is_ordered: bool,
    /// Whether there is anything to learn from holding it to each branch in turn.
    pub can_fix: bool,
    /// Whether it is in a loop that might never end if it were held.
    pub may_spin: bool,
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// Its row's first cell, its arm's pattern, or the test.
    pub at: Span,
    /// The numbers that lead to it. A test's branches have none.
    pub numbers: Option<Reach>,
    /// What to put in place of the deciding value, to take it.
    pub value: syntax::Expr,
    pub is_reached: bool,
}

impl Branch {
    pub(super) fn of(at: &Span, numbers: Reach, reach: Reach) -> Option<Self> {
        let number = Number::from_f64(if numbers.low.is_finite() { numbers.low } else { numbers.high })?;
        let value = syntax::Expr { kind: ExprKind::Amount(Amount::plain(number)), span: Span::default() };
        Some(Self { at: at.clone(), numbers: Some(numbers), value, is_reached: numbers.meets(reach) })
    }
}

impl Fork {
    /// Takes in the same place, as it is come to in another way.
    pub fn join(&mut self, other: &Self) {
        self.reach = self.reach.or(other.reach);
        self.is_ordered &= other.is_ordered;
        self.can_fix &= other.can_fix;
        for branch in &mut self.branches {
            let is_same = |it: &&Branch| it.at == branch.at && it.value.in_words() == branch.value.in_words();
            branch.is_reached |= other.branches.iter().find(is_same).is_none_or(|it| it.is_reached);
        }
    }
}

impl Surveyor<'_> {
    pub(super) fn add(
        &mut self,
        at: &Span,
        reach: Reach,
        branches: Vec<Branch>,
        finish: impl FnOnce(&mut Fork),
    ) -> bool {
        let is_fork = (reach.rolls || reach.is_skilled) && branches.len() > 1 && !self.at.is_aside && self.is_own(at);
        let (is_ordered, can_fix) = (reach.is_skilled, reach.rolls && !self.at.may_spin);
        let branches = branches.into_iter().sorted_by_figure(|it| it.numbers.map_or(0.0, |numbers| numbers.low));
        let mut fork = Fork {
            at: at.clone(),
            owner: self.at.owner.clone(),
            table: None,
            branches,
            reach,
            target: None,
            is_ordered,
            can_fix,
            may_spin: self.at.may_spin,
        };
        finish(&mut fork);
        fork.can_fix &= fork.is_ordered || self.at.may_fail;
        match self.found.forks.iter_mut().find(|known| known.at == *at) {
            Some(known) if !self.at.is_aside => known.join(&fork),
            None if is_fork => self.found.forks.push(fork),
            _ => {}
        }
        is_fork
    }

    /// Gives whether the look-up is a fork.
    pub(super) fn fork_of_rows(&mut self, key: &Expr, reach: Reach, table: &Arc<Table>) -> bool {
        let end = |bound: &Bound<Number>, step: f64| match bound {
            Bound::Included(number) => number.to_f64(),
            Bound::Excluded(number) => number.to_f64() + step,
            Bound::Unbounded => -step * f64::INFINITY,
        };
        let branches = table.rows.iter().map(|row| {
            let cell = row.first().filter(|cell| cell.key.dimension == Dimension::PLAIN)?;
            let ranges = cell.key.ranges.iter().map(|(low, high)| Reach::between(end(low, 1.0), end(high, -1.0)));
            Branch::of(&cell.span, ranges.reduce(Reach::or)?, reach)
        });
        let branches = branches.collect::<Option<_>>().unwrap_or_default();
        self.add(&key.span, reach, branches, |fork| fork.table = Some(table.clone()))
    }

    /// An `else` arm stands for the numbers below the others, or else for those above.
    pub(super) fn fork_of_arms(&mut self, value: &Expr, reach: Reach, arms: &[(Vec<Pattern>, Block)]) {
        let number = |value: &Expr| match &value.kind {
            tree::ExprKind::Amount(it) if it.dimension == Dimension::PLAIN => Some(it.number.to_f64()),
            _ => None,
        };
        let numbers = |pattern: &Pattern| match pattern {
            Pattern::Is(value) => number(value).map(Reach::exactly),
            Pattern::Range(low, high) => Some(Reach::between(
                low.as_ref().map_or(Some(f64::NEG_INFINITY), number)?,
                high.as_ref().map_or(Some(f64::INFINITY), number)?,
            )),
        };
        let patterns = arms.iter().flat_map(|(patterns, _)| patterns);
        let branch = |pattern: &Pattern| Branch::of(&pattern.values().first()?.span, numbers(pattern)?, reach);
        let Some(mut branches) = patterns.map(branch).collect::<Option<Vec<_>>>() else { return };
        let all = Reach::covering(branches.iter().filter_map(|branch| branch.numbers));
        let rest = [Reach::between(f64::NEG_INFINITY, all.low - 1.0), Reach::between(all.high + 1.0, f64::INFINITY)];
        let rest = rest.into_iter().find(|rest| rest.low < rest.high && rest.meets(reach));
        let otherwise = arms.iter().filter(|(patterns, _)| patterns.is_empty()).find_map(|(_, body)| body.first());
        branches.extend(otherwise.zip(rest).and_then(|(first, rest)| Branch::of(&first.span, rest, reach)));
        self.add(&value.span, reach, branches, |_| {});
    }

    /// A check is a side that both rolls and rises with skill, and it succeeds by being the higher.
    pub(super) fn fork_of_test(&mut self, test: &Expr, answer: Reach, mut sides: [(&Expr, Reach); 2]) {
        sides.sort_by_key(|(_, side)| (!side.rolls, !side.is_skilled));
        let [(_, roll), (target, other)] = sides;
        let is_equality = matches!(test.kind, tree::ExprKind::Binary(syntax::Operator::Equal, ..));
        let is_ordered = roll.is_skilled && !other.is_skilled && !is_equality;
        let branch = |holds: bool| Branch {
            at: test.span.clone(),
            numbers: None,
            value: syntax::Expr { kind: ExprKind::Flag(holds), span: Span::default() },
            is_reached: answer.meets(Reach::exactly(f64::from(holds))),
        };
        let success = answer.is_skilled || !is_ordered;
        self.add(&test.span, roll, vec![branch(!success), branch(success)], |fork| {
            (fork.is_ordered, fork.target) = (is_ordered, Some(target.span.clone()))
        });
    }
}
