//! Calls of formulas, procedures, functions and other activities.

use super::shape::Shape;
use super::{Checker, Frame, Place, place};
use crate::language::syntax::{Call, Expr, Parameter, Procedure, Word};
use crate::language::{Diagnostic, Function, Name, Span};
use crate::rulebook::Rulebook;

/// Formulas and procedures that each call the next.
const LONGEST_CHAIN: usize = 50;
/// The height of the tree once its calls are followed.
const DEEPEST: usize = 400;
/// Formulas that each call the next twice would take for ever to follow.
const MOST_WORK: usize = 2_000_000;

impl<'a> Checker<'a> {
    /// From then on, calls are not followed and nothing is known of variables. Names are still checked.
    pub(super) fn is_tired(&self) -> bool {
        self.work > MOST_WORK
    }

    /// Goes into a declaration, which cannot see the variables here.
    pub(super) fn follow(
        &mut self,
        book: &'a Rulebook,
        declared: &'a Word,
        call: &'a Span,
        read: impl FnOnce(&mut Self) -> Shape<'a>,
    ) -> Shape<'a> {
        self.reached.insert(place(&declared.span));
        if self.calls.contains(&&declared.span) {
            let problem = Diagnostic::at(call, format!("`{}` depends on itself", declared.name));
            self.report(problem.help("use a loop, or a new name: a replacement cannot call the one that it replaces"));
        } else if self.calls.len() > LONGEST_CHAIN || self.depth > DEEPEST {
            let message = format!("calls go more than {LONGEST_CHAIN} deep here, or {DEEPEST} with their brackets");
            self.report(Diagnostic::at(self.calls[0], message).help("merge some of the formulas or procedures"));
        } else if !self.is_tired() {
            let own = place(call).0 == self.frame.caller.map_or(place(call).0, |outer| place(outer).0);
            let caller = if own { Some(call) } else { self.frame.caller };
            let inner = Frame { caller, guarded: self.frame.guarded, excused: self.frame.excused, ..Frame::new(book) };
            let outer = std::mem::replace(&mut self.frame, inner);
            self.calls.push(&declared.span);
            let shape = read(self);
            self.calls.pop();
            self.frame = outer;
            return shape;
        }
        self.effects.anything();
        Shape::default()
    }

    /// The rulebook named before a dot, or this one.
    fn book_of(&mut self, call: &Call) -> Option<&'a Rulebook> {
        let Some(word) = &call.rulebook else { return Some(self.frame.book) };
        let book = self.library.get(&word.name);
        if book.is_none() && !self.library.unloadable.contains(&word.name) {
            let loaded = self.library.books().map(|book| book.name.clone());
            let known: indexmap::IndexSet<Name> = loaded.chain(crate::rulebook::Library::builtin_names()).collect();
            self.unknown(&word.span, "rulebook", &word.name, known);
        }
        book.map(|book| &**book)
    }

    pub(super) fn call(&mut self, call: &'a Call, span: &'a Span, is_statement: bool) -> Shape<'a> {
        let Word { name, span: at } = &call.name;
        let Some(book) = self.book_of(call) else { return self.abandon(call) };
        // A formula without parameters is a value, so `define count = 3` leaves `count(…)` alone.
        let formula = book.formulas.get(name).filter(|found| !found.parameters.is_empty() || call.arguments.is_empty());
        let function = Function::named(name).filter(|_| call.rulebook.is_none());
        if let Some(procedure) = book.procedures.get(name) {
            let given = self.arguments(call, &procedure.parameters, false);
            let shape = self.follow(book, &procedure.name, span, |checker| checker.procedure(procedure, given));
            // It may have stopped the attempt.
            self.guard();
            return shape;
        }
        if is_statement && (formula.is_some() || function.is_some()) {
            let problem = Diagnostic::at(span, format!("`{name}` gives a value, and nothing is done with it"));
            self.report(problem.help(format!("give it a name, like `result = {name}(…)`")));
        } else if let Some(formula) = formula.or(book.formulas.get(name).filter(|_| function.is_none())) {
            let given = self.arguments(call, &formula.parameters, true);
            return self.follow(book, &formula.name, span, |checker| {
                checker.bind(&formula.parameters, given);
                checker.value(&formula.value)
            });
        } else if let Some(function) = function {
            let (arity, given) = (function.arity(), call.arguments.len());
            if let Some(word) = call.arguments.iter().find_map(|(word, _)| word.as_ref()) {
                let problem = Diagnostic::at(&word.span, format!("the values of `{name}` have no names"));
                self.report(problem.help("to compare two values, write `==`"));
            } else if arity.contains(&given) {
                return self.function(function, &call.values().collect::<Vec<_>>(), span);
            } else {
                let (bound, count) =
                    if given < *arity.start() { ("least", arity.start()) } else { ("most", arity.end()) };
                let problem = Diagnostic::at(span, format!("`{name}` takes at {bound} {}", values(*count)));
                self.report(problem.help(format!("it is given {given} here")));
            }
        } else if book.activities.contains_key(name) {
            self.report(Diagnostic::at(at, format!("`{name}` is an activity")).help(format!("write `do {name}`")));
        } else if book.tables.contains_key(name) {
            let keys: Vec<&str> = call.values().map(|key| key.span.text()).collect();
            let help = format!("look it up with square brackets: `{name}[{}]`", keys.join(", "));
            self.report(Diagnostic::at(at, format!("`{name}` is a table")).help(help));
        } else if is_statement {
            let statements = ["stop", "break", "return", "earn", "spend"];
            self.unknown(at, "procedure", name, book.procedures.keys().map(|name| &**name).chain(statements));
        } else if let Some(ours) = other_spelling(name) {
            self.report(
                Diagnostic::at(at, format!("there is no formula called `{name}`")).help(format!("write `{ours}`")),
            );
        } else {
            let declared = book.formulas.keys().chain(book.procedures.keys()).map(|name| &**name);
            self.unknown(at, "formula", name, declared.chain(Function::ALL.map(|(name, _)| name)));
        }
        self.abandon(call)
    }

    /// Goes through the values of a call that cannot be followed.
    fn abandon(&mut self, call: &'a Call) -> Shape<'a> {
        self.list(call.values());
        self.effects.anything();
        self.effects.stops += 1;
        Shape::default()
    }

    /// What is given for each parameter.
    fn arguments(&mut self, call: &'a Call, parameters: &'a [Parameter], gathers: bool) -> Vec<Option<Shape<'a>>> {
        let named = call.arguments.iter().any(|(word, _)| word.is_some());
        if gathers && parameters.len() == 1 && call.arguments.len() > 1 && !named {
            return vec![Some(self.list(call.values()))];
        }
        let names: Vec<&Name> = parameters.iter().map(|parameter| &parameter.name.name).collect();
        let (mut given, fitted) = self.fit(call, &names, "parameter");
        for (parameter, slot) in parameters.iter().zip(&mut given) {
            if slot.is_none() && parameter.default.is_none() {
                let message = format!("`{}` needs a value for `{}`", call.name.name, parameter.name.name);
                if fitted {
                    self.report(Diagnostic::at(&call.name.span, message).help(signature(call, &names)));
                }
                *slot = Some(Shape::default());
            }
        }
        given
    }

    /// Puts each argument with its name, and gives whether they all had a place.
    fn fit(&mut self, call: &'a Call, names: &[&Name], what: &str) -> (Vec<Option<Shape<'a>>>, bool) {
        let (mut given, mut fitted) = (vec![None; names.len()], true);
        for (position, (word, value)) in call.arguments.iter().enumerate() {
            let slot = word.as_ref().map_or(Some(position), |word| names.iter().position(|name| **name == word.name));
            if slot.and_then(|slot| names.get(slot)).is_some_and(|name| &***name == "skill") {
                self.undeclared_skill(value);
            }
            let shape = self.value(value);
            let message = match (slot.and_then(|slot| Some((given.get_mut(slot)?, names[slot]))), word) {
                (Some((slot @ None, _)), _) => {
                    *slot = Some(shape);
                    continue;
                }
                (Some((_, name)), _) => Some(format!("`{name}` is given twice")),
                (None, None) => Some(format!("`{}` takes at most {}", call.name.name, values(names.len()))),
                (None, Some(word)) => {
                    self.unknown(&word.span, what, &word.name, names);
                    None
                }
            };
            fitted = false;
            if let Some(message) = message {
                self.report(Diagnostic::at(&value.span, message).help(signature(call, names)));
            }
        }
        (given, fitted)
    }

    pub(super) fn bind(&mut self, parameters: &'a [Parameter], given: Vec<Option<Shape<'a>>>) {
        for (parameter, given) in parameters.iter().zip(given) {
            let default = |value: &'a Expr| self.value(value);
            let shape = given.or_else(|| parameter.default.as_ref().map(default)).unwrap_or_default();
            self.frame.locals.insert(&parameter.name.name, shape);
        }
    }

    pub(super) fn procedure(&mut self, procedure: &'a Procedure, given: Vec<Option<Shape<'a>>>) -> Shape<'a> {
        self.bind(&procedure.parameters, given);
        self.frame.returns = Some(None);
        // Leaving the procedure does not leave a loop around its call.
        let breaks = self.effects.breaks;
        self.block(&procedure.body);
        // A line that could not be read might end the attempt.
        self.effects.stops += usize::from(self.has_unparsed(&procedure.name.span));
        self.effects.breaks = breaks;
        let mut returned = self.frame.returns.take().flatten().unwrap_or_default();
        if self.frame.guarded {
            returned.reach.doubt();
        }
        returned
    }

    /// A `do` statement.
    pub(super) fn attempt(&mut self, call: &'a Call) {
        self.effects.anything();
        let book = self.book_of(call);
        let Some(activity) = book.and_then(|book| book.activities.get(&call.name.name)) else {
            if let Some(book) = book {
                self.unknown(&call.name.span, "activity", &call.name.name, book.activities.keys());
            }
            self.abandon(call);
            return;
        };
        self.fit(call, &activity.options.iter().map(|option| &option.name.name).collect::<Vec<_>>(), "option");
        // Another rulebook's activity is bound in that rulebook, so only a call within one can come round again.
        let own = book.is_some_and(|book| !self.frame.book.lineage().skip(1).any(|older| std::ptr::eq(older, book)));
        if let Some(from) = self.activity.filter(|_| own) {
            self.attempts.entry(from).or_default().push((place(&activity.name.span), &call.name.span));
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

fn values(count: usize) -> String {
    if count == 1 { "1 value".into() } else { format!("{count} values") }
}

fn signature(call: &Call, names: &[&Name]) -> String {
    let names: Vec<&str> = names.iter().map(|name| &***name).collect();
    format!("it is declared as `{}({})`", call.name.name, names.join(", "))
}

/// What spreadsheets and programming languages call a function.
fn other_spelling(name: &str) -> Option<&'static str> {
    match name {
        "floor" => Some("round_down"),
        "ceil" | "ceiling" => Some("round_up"),
        "len" | "length" => Some("size"),
        _ => None,
    }
}
