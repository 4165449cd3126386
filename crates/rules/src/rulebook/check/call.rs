//! Calls of formulas, procedures and other activities.

use super::inferred::Inferred;
use super::{Checker, Frame, Place, place};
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
            self.report(problem.help("use a loop, or a new name: a replacement cannot call the one that it replaces"));
        } else if self.calls.len() > LONGEST_CHAIN || self.depth > DEEPEST {
            let message = format!("calls go more than {LONGEST_CHAIN} deep here, or {DEEPEST} with their brackets");
            self.report(
                Diagnostic::at(self.calls.first().unwrap_or(&call), message)
                    .help("merge some of the formulas or procedures"),
            );
        } else if !self.is_over_budget() {
            let own = place(call).0 == self.frame.caller.map_or(place(call).0, |outer| place(outer).0);
            let caller = if own { Some(call) } else { self.frame.caller };
            let inner = Frame {
                caller,
                guarded: self.frame.guarded,
                excused: self.frame.excused,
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
        // A line that could not be read might end the attempt.
        self.counts.stops += usize::from(self.has_unparsed(&procedure.name.span));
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
        // Another rulebook's activity is bound in that rulebook, so only a call within one can come round again.
        let book = self.library.book(activity);
        let own = !self.frame.book.lineage().skip(1).any(|older| older.name == book.name);
        if let Some(from) = self.activity.filter(|_| own) {
            self.attempts.entry(from).or_default().push((place(&book.activities[activity.index].name.span), at));
        }
    }

    /// Reports an activity that does itself, directly or through others.
    pub(super) fn circular_attempts(&mut self) {
        let mut attempts: Vec<_> = std::mem::take(&mut self.attempts).into_iter().collect();
        attempts.sort_by_key(|(from, _)| from.1);
        let mut left: indexmap::IndexMap<Place, Vec<(Place, &Span)>> = attempts.into_iter().collect();
        // Each pass takes away the activities that do none of those left.
        for _ in 0..LONGEST_CHAIN {
            let before = left.clone();
            left.retain(|_, next| next.iter().any(|(to, _)| before.contains_key(to)));
            if left.len() == before.len() {
                break;
            }
        }
        let Some(mut at) = left.keys().next().copied() else { return };
        let mut passed = rustc_hash::FxHashSet::default();
        let mut last = None;
        while passed.insert(at) {
            let Some(&(to, span)) = left[&at].iter().find(|(to, _)| left.contains_key(to)) else { break };
            (at, last) = (to, Some(span));
        }
        let span = last.unwrap_or(left[&at][0].1);
        let message = format!("`{}` comes round to doing itself, or goes more than {LONGEST_CHAIN} deep", span.text());
        self.report(Diagnostic::at(span, message).help("use a loop such as `repeat` to do something again"));
    }
}
