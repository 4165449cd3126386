//! Finds the mistakes in a rulebook that can be known without a character or a roll.
//!
//! It goes through the rules once, following calls, with what it can tell about each value in place of the value.
//! An error is a certain mistake. Where a condition might excuse one, it is a warning or is left to the engine.

mod arms;
mod call;
mod condition;
mod declaration;
mod hints;
mod inferred;
mod keys;
mod lookup;
mod loops;
mod operator;
mod possible;
mod purpose;
mod scenario;
mod statement;
mod value;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::tree::Id;
use super::{Library, Rulebook};
use crate::language::{Diagnostic, Name, Problems, Span};
use inferred::Inferred;
pub use scenario::Wanted;

struct Checker<'a> {
    library: &'a Library,
    problems: Problems,
    /// Words on lines that could not be parsed, any of which may have been declared there.
    unread: FxHashSet<Name>,
    frame: Frame<'a>,
    /// Whether a scenario's value is being checked, and not a rulebook.
    in_scenario: bool,
    /// The declarations being followed, outermost first.
    calls: Vec<&'a Span>,
    depth: usize,
    /// Counts up towards the point at which calls are no longer followed.
    work: usize,
    counts: loops::Counts,
    tables: IndexMap<Place, lookup::TableUse<'a>>,
    /// The declarations that a rule has read.
    reached: FxHashSet<Place>,
    /// The activity that is being gone through.
    activity: Option<Id>,
    /// Each activity with another that it does, and where.
    attempts: IndexMap<(Id, Id), &'a Span>,
}

/// Tells declarations apart by where they were written.
type Place = (usize, u32);

fn place(span: &Span) -> Place {
    (std::sync::Arc::as_ptr(&span.source) as usize, span.start)
}

/// The activity, procedure or formula that is being gone through.
struct Frame<'a> {
    book: &'a Rulebook,
    locals: IndexMap<&'a str, Inferred<'a>>,
    /// A condition has come before, so not every value can get this far.
    guarded: bool,
    /// The call that brought it here, unless it is being checked for itself.
    caller: Option<&'a Span>,
    /// The arguments of that call may never take this branch.
    excused: bool,
    /// Where it, or a caller, has changed its own copy of an option or a ruling.
    copied: Vec<&'a Span>,
    loops: usize,
    /// What a procedure returns, so far.
    returns: Option<Inferred<'a>>,
}

impl<'a> Frame<'a> {
    fn new(book: &'a Rulebook) -> Self {
        let (locals, copied) = Default::default();
        Self { book, locals, copied, guarded: false, caller: None, excused: false, loops: 0, returns: None }
    }
}

/// Adds to the `problems` found so far. `unparsed` are the places where rules could not be parsed.
pub fn check(library: &Library, books: &[&Rulebook], unparsed: &[Span], problems: Problems) -> Problems {
    let unread = unparsed.iter().take(50).flat_map(words_around).collect();
    let mut checker = Checker { problems, unread, ..Checker::new(library, library.basics()) };
    books.iter().for_each(|book| checker.rulebook(book));
    checker.circular_attempts();
    checker.problems.extend(checker.tables.values().flat_map(keys::judge));
    if unparsed.is_empty() {
        books.iter().for_each(|book| checker.unused(book));
        books.iter().for_each(|book| checker.score(book));
    }
    checker.problems
}

/// The words of a faulty line, of the lines under it, and of the declaration that it is in.
fn words_around(span: &Span) -> IndexSet<Name> {
    let (before, after) = span.source.text.split_at(span.start as usize);
    let (above, rest) = span.source.text.split_at(before.rfind('\n').map_or(0, |end| end + 1));
    let indent = |line: &str| line.len() - line.trim_start().len();
    let own = indent(rest);
    let under = after.lines().skip(1).take(1000).take_while(|line| line.trim().is_empty() || indent(line) > own);
    let head = above.lines().rev().take(1000).find(|line| !line.trim().is_empty() && indent(line) == 0);
    let lines = rest.lines().take(1).chain(under).chain(head.filter(|_| own > 0));
    let words = lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    words.take(10_000).map(Name::new).collect()
}

impl<'a> Checker<'a> {
    fn new(library: &'a Library, book: &'a Rulebook) -> Self {
        Self {
            library,
            problems: Problems::default(),
            unread: FxHashSet::default(),
            frame: Frame::new(book),
            in_scenario: false,
            calls: Vec::new(),
            depth: 0,
            work: 0,
            counts: loops::Counts::default(),
            tables: IndexMap::new(),
            reached: FxHashSet::default(),
            activity: None,
            attempts: IndexMap::new(),
        }
    }

    /// A mistake in a value. One that shows inside another file's formula is put at the call.
    fn mistake(&mut self, span: &Span, message: String, help: impl Into<String>) {
        let elsewhere = self.frame.caller.filter(|call| !call.is_beside(span));
        let problem = match elsewhere {
            Some(call) => Diagnostic::at(call, format!("{message}, in `{}` at {span}", span.text())),
            None => Diagnostic::at(span, message),
        };
        if !self.frame.excused {
            self.problems.add(problem.help(help));
        }
    }

    fn unknown<S: AsRef<str>>(&mut self, span: &Span, what: &str, name: &Name, known: impl IntoIterator<Item = S>) {
        if self.is_unreported(span, name) {
            self.problems.add(Diagnostic::unknown(span, what, name, known));
        }
    }

    /// Whether an unknown name is still to be reported.
    fn is_unreported(&self, span: &Span, name: &Name) -> bool {
        let reported = self.problems.errors().iter().any(|problem| problem.span.as_ref() == Some(span));
        !self.problems.is_full() && !reported && !self.unread.contains(name) && !self.library.unloadable.contains(name)
    }

    /// Whether a rule is being checked for itself, and not with a caller's values or a house rule's.
    fn is_as_written(&self, span: &Span) -> bool {
        self.frame.caller.is_none() && (self.in_scenario || span.is_beside(&self.frame.book.span))
    }

    /// After a condition, a variable no longer surely takes every value that it was given.
    fn guard(&mut self) {
        self.frame.guarded = true;
        self.frame.excused |= self.frame.caller.is_some();
        self.work += self.frame.locals.len();
        if !self.is_over_budget() {
            self.frame.locals.values_mut().for_each(|inferred| inferred.possible.doubt());
        }
    }
}
