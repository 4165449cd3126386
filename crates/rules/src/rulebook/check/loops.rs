//! Loops, and whether they can end.

use super::Checker;
use super::inferred::Inferred;
use super::possible::Possible;
use crate::language::{Diagnostic, Span};
use crate::rulebook::tree::{Block, Expr, ExprKind, StatementKind, statements_in};

/// How often each thing has been seen to happen. A stretch of rules does it if the count goes up.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub rolls: usize,
    /// Of the purse, the clock, a stock, a tally or the character.
    pub reads: usize,
    /// Those of the reads that the passing of time can change.
    pub clock: usize,
    /// Values that there may be none of: a stock, a tally, a count, an option or a ruling.
    pub may_be_zero: usize,
    pub changes: usize,
    pub time: usize,
    /// Ends the attempt.
    pub stops: usize,
    /// Leaves a loop or a procedure.
    pub breaks: usize,
}

impl Counts {
    /// For rules that are not followed.
    pub fn anything(&mut self) {
        for count in [&mut self.rolls, &mut self.reads, &mut self.clock, &mut self.changes, &mut self.time] {
            *count += 1;
        }
    }
}

impl<'a> Checker<'a> {
    /// A body that runs any number of times. `test` is its condition and its line, if it is a `while`.
    pub(super) fn looped(&mut self, body: &'a Block, test: Option<(&'a Expr, &'a Span)>) {
        if !self.is_over_budget() || self.frame.loops == 0 {
            self.unsettle(body);
        }
        let start = self.counts;
        self.frame.loops += 1;
        test.into_iter().for_each(|(condition, _)| self.condition(condition));
        let tested = self.counts;
        self.guard();
        self.block(body);
        self.frame.loops -= 1;
        if self.is_over_budget() {
            return self.counts.anything();
        }
        self.unsettle(body);
        let end = self.counts;
        if !statements_in(body).any(|line| matches!(line.kind, StatementKind::Return(_))) {
            self.counts.breaks = start.breaks;
        }
        let Some((condition, span)) = test else { return };
        let (endless, timed) = (matches!(condition.kind, ExprKind::Flag(true)), end.time > start.time);
        // A loop with no condition is meant to go on to the horizon.
        let leaves = (endless && timed) || end.stops > start.stops || end.breaks > start.breaks;
        let shifts = tested.rolls > start.rolls
            || (tested.reads > start.reads && end.changes > start.changes)
            || (tested.clock > start.clock && timed);
        if leaves || shifts || self.problems.is_full() || changes(body, condition) {
            return;
        }
        self.problems.add(if endless {
            Diagnostic::at(span, "this loop cannot end, and no time passes in it")
                .help("add a `break` or a `spend`, or say how often, like `repeat 3 times`")
        } else {
            Diagnostic::at(span, "once this loop starts it cannot end: nothing in it changes its condition")
                .help("change a value that the condition reads, or put the roll in the condition itself")
        });
    }

    /// Forgets what is known of the variables that a block sets. Adding to one keeps its unit.
    fn unsettle(&mut self, block: &'a Block) {
        for statement in statements_in(block) {
            self.work += 1;
            let StatementKind::Assign { target, operator, .. } = &statement.kind else { continue };
            let ExprKind::Variable(name, _) = &target.kind else { continue };
            let inferred = self.frame.locals.entry(name).or_default();
            *inferred = match operator {
                Some(_) => Inferred { possible: Possible::Unknown, ..std::mem::take(inferred).changeable() },
                None => Inferred::default(),
            };
        }
    }
}

/// Whether a block sets any variable that a value reads.
fn changes(block: &Block, value: &Expr) -> bool {
    value.variable().is_some_and(|name| statements_in(block).any(|statement| statement.sets() == Some(name)))
        || value.parts().into_iter().any(|part| changes(block, part))
}
