//! Calls of formulas, procedures and other activities.

use rustc_hash::FxHashSet;

use super::inferred::Inferred;
use super::{Checker, Frame, place};
use crate::language::syntax::Word;
use crate::language::{Diagnostic, Span};
use crate::rulebook::tree::{Arguments, Body, Expr, Id, Routine};

/// Formulas and procedures that each call the next.
const LONGEST_CHAIN: usize = 50;
/// The height of the tree once its calls are followed.
const DEEPEST: usize = 400;
/// Formulas that each call the next twice would take for ever to follow.
const MOST_WORK: usize = 2_000_000;

impl<'a> Checker<'a> {
    /// From then on, calls are not followed and nothing is known of variables. Names are still checked.
    pub(super) fn is_over_budget(&self) -> bool {
        self.work > MOST_WORK
    }

    /// The name of the declaration that is being gone through.
    pub(super) fn reader(&self) -> &'a str {
        self.calls.last().map_or("", |declared| declared.text())
    }

    /// Goes into a declaration, which cannot see the variables here.
    pub(super) fn follow(
        &mut self,
        id: Id,
        declared: &'a Word,
        call: &'a Span,
        read: impl FnOnce(&mut Self) -> Inferred<'a>,
    ) -> Inferred<'a> {
        self.reached.insert(place(&declared.span));
        if self.calls.contains(&&declared.span) {
            let problem = Diagnostic::at(call, format!("`{}` depends on itself", declared.name));
            self.problems
                .add(problem.help("use a loop, or a new name: a replacement cannot call the one that it replaces"));
        } else if self.calls.len() > LONGEST_CHAIN || self.depth > DEEPEST {
            let message = format!("calls go more than {LONGEST_CHAIN} deep here, or {DEEPEST} with their brackets");
            self.problems.add(
                Diagnostic::at(self.calls.first().unwrap_or(&call), message)
                    .help("merge some of the formulas or procedures"),
            );
        } else if !self.is_over_budget() {
            // A mistake is put at the last call in the file that the first call is in.
            let caller = self.frame.caller.filter(|outer| !outer.is_beside(call)).or(Some(call));
            let inner = Frame {
                caller,
                guarded: self.frame.guarded,
                excused: self.frame.excused,
                copied: self.frame.copied.clone(),
                ..Frame::new(self.library.book(id))
            };
            let outer = std::mem::replace(&mut self.frame, inner);
            self.calls.push(&declared.span);
            let inferred = read(self);
            self.calls.pop();
            self.frame = outer;
            return inferred;
        }
        self.counts.anything();
        Inferred::default()
    }

    pub(super) fn formula(&mut self, id: Id, given: &'a Arguments, span: &'a Span) -> Inferred<'a> {
        let (formula, given) = (self.library.formula(id), self.arguments(given));
        self.follow(id, &formula.name, span, |checker| {
            checker.bind(&formula.parameters, given);
            checker.value(&formula.body)
        })
    }

    pub(super) fn procedure(&mut self, id: Id, given: &'a Arguments, span: &'a Span) -> Inferred<'a> {
        let (procedure, given) = (self.library.procedure(id), self.arguments(given));
        let inferred = self.follow(id, &procedure.name, span, |checker| {
            checker.bind(&procedure.parameters, given);
            checker.procedure_body(procedure)
        });
        // It may have stopped the attempt.
        self.guard();
        inferred
    }

    fn arguments(&mut self, given: &'a Arguments) -> Vec<Option<Inferred<'a>>> {
        given.iter().map(|value| value.as_ref().map(|value| self.value(value))).collect()
    }

    fn bind(&mut self, parameters: &'a [(Word, Option<Expr>)], given: Vec<Option<Inferred<'a>>>) {
        for ((word, default), given) in parameters.iter().zip(given) {
            let inferred = given.or_else(|| default.as_ref().map(|default| self.value(default))).unwrap_or_default();
            self.frame.locals.insert(&word.name, inferred);
        }
    }

    pub(super) fn procedure_body(&mut self, procedure: &'a Routine<Body>) -> Inferred<'a> {
        // Leaving the procedure does not leave a loop around its call.
        let breaks = self.counts.breaks;
        self.block(&procedure.body.statements);
        self.counts.breaks = breaks;
        let mut returned = self.frame.returns.take().unwrap_or_default();
        if self.frame.guarded {
            returned.possible.doubt();
        }
        returned
    }

    /// A `do` statement.
    pub(super) fn attempt(&mut self, activity: Id, at: &'a Span, options: &'a Arguments) {
        self.counts.anything();
        self.arguments(options);
        if let Some(from) = self.activity {
            self.attempts.entry((from, activity)).or_insert(at);
        }
    }

    /// Reports an activity that does itself, directly or through others.
    pub(super) fn circular_attempts(&mut self) {
        // Each pass takes a link off both ends of every chain, so only a circle or a very long chain is left.
        for _ in 0..LONGEST_CHAIN / 2 {
            let (doers, done): (FxHashSet<Id>, FxHashSet<Id>) = self.attempts.keys().copied().unzip();
            self.attempts.retain(|(from, to), _| done.contains(from) && doers.contains(to));
        }
        let Some((_, span)) = self.attempts.last() else { return };
        let message = format!("`{}` comes round to doing itself, or goes more than {LONGEST_CHAIN} deep", span.text());
        self.problems.add(Diagnostic::at(span, message).help("use a loop such as `repeat` to do something again"));
    }
}
