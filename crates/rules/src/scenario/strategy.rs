//! Reading a strategy and its steps.

use std::sync::Arc;

use super::aim::Aim;
use super::case::{Step, Strategy};
use super::node::{Entry, Node, split_at_dot, word};
use super::overrides::{Overrides, Pair, or_own};
use super::vocabulary::{Vocabulary, activities_like};
use crate::language::syntax::{Activity, Word};
use crate::language::{Diagnostic, Field, Problems, Span};
use crate::rulebook::{Library, Rulebook};

pub(super) const KEYS: [&str; 7] = ["steps", "until", "aim", "play", "may_stop", "characters", "yardstick"];
pub(super) const STEP_KEYS: [&str; 5] = ["do", "with", "when", "times", "background"];
const MOST_STEPS: usize = 100;
const MOST_TIMES: u64 = 1_000_000_000;
const EXAMPLE: &str = "`steps = [{ do = \"rulebook.activity\" }]`";

pub(super) fn read(entry: &Entry, overrides: &Overrides, library: &Library, problems: &mut Problems) -> Strategy {
    let table = &entry.node;
    problems.only(table, "strategy key", &KEYS);
    let steps = table.get("steps").map(Node::items).unwrap_or_default();
    let misspelt = || table.entries().map_or(true, |all| all.iter().any(|entry| !KEYS.contains(&&*entry.key.name)));
    if steps.is_empty() && !misspelt() {
        let message = format!("the strategy `{}` has no steps", entry.spelling);
        problems.add(Diagnostic::at(&entry.key.span, message).help(format!("add {EXAMPLE}")));
    }
    if let Some(extra) = steps.get(MOST_STEPS) {
        let message = format!("this is past the limit of {MOST_STEPS} steps in a strategy");
        problems.add(Diagnostic::at(&extra.span, message).help("repeat a step with `times`, or split the strategy"));
    }
    Strategy {
        name: entry.spelling.clone(),
        steps: steps.iter().take(MOST_STEPS).filter_map(|step| read_step(step, overrides, library, problems)).collect(),
        until: problems.optional(or_own(&overrides.until, table, "until").as_ref(), Node::expression),
        aim: problems.optional(or_own(&overrides.aim, table, "aim").as_ref(), |aim| Aim::parse(&aim.written()?)),
        plays_best: problems.optional(or_own(&overrides.play, table, "play").as_ref(), is_best).unwrap_or(false),
        may_stop: problems.optional(table.get("may_stop"), Node::flag).unwrap_or(false),
        is_yardstick: problems.optional(table.get("yardstick"), Node::flag).unwrap_or(false),
    }
}

fn is_best(play: &Node) -> Result<bool, Diagnostic> {
    match play.word().as_ref().map(|word| &*word.name) {
        Ok("best") => Ok(true),
        Ok("written") => Ok(false),
        _ => Err(Diagnostic::at(&play.span, "`play` is either \"best\" or \"written\"")
            .help("write `play = \"best\"` to have every choice made as well as it can be")
            .naming(&[Field::Play])),
    }
}

pub(super) fn all_steps(strategies: &[Entry]) -> impl Iterator<Item = &Node> {
    strategies.iter().filter_map(|strategy| strategy.node.get("steps")).flat_map(Node::items)
}

/// What a step does. A step that sets nothing else can be just that text.
pub(super) fn action(step: &Node) -> Option<&Node> {
    if step.text().is_ok() { Some(step) } else { step.get("do") }
}

fn read_step(table: &Node, overrides: &Overrides, library: &Library, problems: &mut Problems) -> Option<Step> {
    if problems.is_full() {
        return None;
    }
    if table.text().is_err() {
        problems.keep(table.entries().map_err(|_| table.expected("a step", EXAMPLE)))?;
        problems.only(table, "step key", &STEP_KEYS);
    }
    let when = problems.optional(or_own(&overrides.when, table, "when").as_ref(), Node::expression);
    let times =
        problems.optional(or_own(&overrides.times, table, "times").as_ref(), |times| times.whole(1, MOST_TIMES));
    let background = problems.optional(table.get("background"), Node::flag).unwrap_or(false);
    let missing =
        || Diagnostic::at(&table.span, "this step does not say what to do").help(format!("write it like {EXAMPLE}"));
    let span = problems.keep(action(table).ok_or_else(missing).and_then(Node::written))?;
    let (book, activity) = problems.keep(locate(&span, library))?;

    let declares = |entry: &Entry| activity.options.iter().any(|option| option.name.name == entry.key.name);
    let replacements: Vec<Entry> = overrides.options.iter().map(Pair::entry).filter(declares).collect();
    let mut options = Vec::new();
    for entry in problems.entries(table.get("with")).iter().chain(&replacements) {
        if !declares(entry) {
            problems.add(entry.unknown("option", activity.options.iter().map(|option| &option.name.name)));
        }
        options.retain(|(set, _): &(Word, _)| set.name != entry.key.name);
        options.push((entry.key.clone(), Vocabulary(library).setting(&entry.node)));
    }
    // A step that is not from a scenario file has no line of its own for a message to point at.
    let span = if span.text() == span.source.text { activity.name.span.clone() } else { span };
    Some(Step {
        rulebook: book.name.clone(),
        activity: activity.name.name.clone(),
        options,
        when,
        times,
        background,
        span,
    })
}

/// Finds `rulebook.activity`. The rulebook can be left out where only one in use has the activity.
fn locate<'a>(span: &Span, library: &'a Library) -> Result<(&'a Rulebook, &'a Activity), Diagnostic> {
    let (book, activity) = split_at_dot(span);
    let name = word(&activity).name;
    let book = match book {
        Some(book) => find_book(&book, library)?,
        None => {
            let offers = |book: &&Rulebook| book.activities.contains_key(&name);
            let in_use: Vec<&Rulebook> = library.books().map(|book| &**book).filter(offers).collect();
            let [only] = in_use[..] else { return Err(needs_rulebook(span, library)) };
            only
        }
    };
    Ok((book, find_activity(book, &activity)?))
}

pub fn find_activity<'a>(book: &'a Rulebook, activity: &Span) -> Result<&'a Arc<Activity>, Diagnostic> {
    let name = word(activity).name;
    if let Some(draft) = book.drafts.iter().find(|draft| draft.name == name) {
        return Err(draft.questions[0].clone());
    }
    book.activities.get(&name).ok_or_else(|| Diagnostic::unknown(activity, "activity", &name, book.activities.keys()))
}

pub(super) fn find_book<'a>(span: &Span, library: &'a Library) -> Result<&'a Rulebook, Diagnostic> {
    let name = word(span).name;
    let unknown =
        || Diagnostic::unknown(span, "rulebook", &name, Vocabulary(library).all(|book| [&book.name].into_iter()));
    library.get(&name).map(|book| &**book).ok_or_else(unknown)
}

fn needs_rulebook(span: &Span, library: &Library) -> Diagnostic {
    let usual = || "write it as `rulebook.activity`; `downtime list` shows them all".to_owned();
    Diagnostic::at(span, format!("`{}` does not say which rulebook it is in", span.text()))
        .help(activities_like(&word(span).name, Some(library)).unwrap_or_else(usual))
}
