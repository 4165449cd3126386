//! Loops, and whether they can end.

use super::Checker;
use super::reach::Reach;
use super::shape::Shape;
use crate::language::syntax::{Block, Expr, ExprKind, StatementKind};
use crate::language::{Diagnostic, Name, Span};

/// How often each thing has been seen to happen. A stretch of rules does it if the count goes up.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub rolls: usize,
    /// Of the purse, the clock, a stock, a tally or the character.
    pub reads: usize,
    pub changes: usize,
    pub time: usize,
    /// Ends the attempt.
    pub stops: usize,
    /// Leaves a loop or a procedure.
    pub breaks: usize,
}

impl Effects {
    /// For rules that are not followed.
    pub fn anything(&mut self) {
        for count in [&mut self.rolls, &mut self.reads, &mut self.changes, &mut self.time] {
            *count += 1;
        }
    }
}

impl<'a> Checker<'a> {
    /// A body that runs any number of times. `test` is its condition and its line, if it is a `while`.
    pub(super) fn looped(&mut self, body: &'a Block, test: Option<(&'a Expr, &'a Span)>) {
        if !self.is_tired() || self.frame.loops == 0 {
            self.unsettle(body);
        }
        let start = self.effects;
        test.into_iter().for_each(|(condition, _)| drop(self.value(condition)));
        let tested = self.effects;
        self.guard();
        self.frame.loops += 1;
        self.block(body);
        self.frame.loops -= 1;
        if self.is_tired() {
            return self.effects.anything();
        }
        self.unsettle(body);
        let end = self.effects;
        if !returns(body) {
            self.effects.breaks = start.breaks;
        }
        let Some((condition, span)) = test else { return };
        let leaves = end.time > start.time || end.stops > start.stops || end.breaks > start.breaks;
        let shifts = tested.rolls > start.rolls || (tested.reads > start.reads && end.changes > start.changes);
        if leaves || shifts || !self.unread.is_empty() || reads_any(condition, &|name| sets(body, name)) {
            return;
        }
        self.report(if matches!(condition.kind, ExprKind::Flag(true)) {
            Diagnostic::at(span, "this loop cannot end, and no time passes in it")
                .help("add a `break` or a `spend`, or say how often, like `repeat 3 times`")
        } else {
            Diagnostic::at(span, "once this loop starts it cannot end: nothing in it changes its condition")
                .help("change a value that the condition reads, or put the roll in the condition itself")
        });
    }

    /// Forgets what is known of the variables that a block sets. Adding to one keeps its unit.
    fn unsettle(&mut self, block: &'a Block) {
        self.work += block.len();
        for statement in block {
            if let StatementKind::Assign { target, operator, index, .. } = &statement.kind {
                let book = self.frame.book;
                match self.frame.locals.get_mut(&*target.name) {
                    Some(shape) if operator.is_some() => {
                        *shape = Shape { reach: Reach::Unknown, ..std::mem::take(shape).changeable() };
                    }
                    Some(shape) => *shape = Shape::default(),
                    None if operator.is_some() || index.is_some() || book.meaning(&target.name).is_some() => {}
                    None => drop(self.frame.locals.insert(&target.name, Shape::default())),
                }
            }
            statement.blocks().into_iter().for_each(|inner| self.unsettle(inner));
        }
    }
}

fn any_statement(block: &Block, test: &dyn Fn(&StatementKind) -> bool) -> bool {
    block.iter().any(|next| test(&next.kind) || next.blocks().into_iter().any(|inner| any_statement(inner, test)))
}

fn returns(block: &Block) -> bool {
    any_statement(block, &|kind| matches!(kind, StatementKind::Return(_)))
}

fn sets(block: &Block, name: &Name) -> bool {
    any_statement(block, &|kind| match kind {
        StatementKind::Assign { target: word, .. }
        | StatementKind::Reroll { pool: word, .. }
        | StatementKind::For { item: word, .. } => word.name == *name,
        _ => false,
    })
}

fn reads_any(value: &Expr, test: &dyn Fn(&Name) -> bool) -> bool {
    matches!(&value.kind, ExprKind::Word(name) if test(name)) || value.parts().iter().any(|part| reads_any(part, test))
}
