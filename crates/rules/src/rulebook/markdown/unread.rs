//! Finds rules that are in no `downtime` block, and would silently do nothing.

use std::ops::Range;

use super::{FENCE, comments};
use crate::language::{Diagnostic, Name, Rules, Span};

/// A block in one of these only shows its rules.
const EXAMPLES: [&str; 7] = ["text", "txt", "plain", "plaintext", "markdown", "md", "diff"];
/// What an activity most often starts with.
const OPENERS: [&str; 8] = ["spend", "earn", "pay", "wait", "option", "requires", "tally", "gain"];

pub fn is_example(language: &str) -> bool {
    EXAMPLES.contains(&language)
}

pub fn is_near_fence(tag: &str) -> bool {
    // Other words can follow the language, and `down time` is two.
    (1..=2)
        .map(|count| Name::new(&tag.split_whitespace().take(count).collect::<String>()))
        .any(|name| name.len() <= 2 * FENCE.len() && strsim::damerau_levenshtein(&name, FENCE) <= 2)
}

/// A fence typed with the wrong marks, or too few. One quotation mark starts a quotation.
pub fn is_mistyped_fence(line: &str) -> bool {
    let marks = ['`', '\'', '’', '‘', '´', '~'];
    let tag = line.trim_start_matches(marks);
    let is_marked = line.starts_with('`') || line[..line.len() - tag.len()].chars().count() >= 3;
    is_marked && !tag.contains(marks) && tag.len() < 20 && is_near_fence(tag)
}

/// A line such as `Skill Athletics` is more likely from a stat block.
pub fn reads_as_rules(lines: &[Span]) -> bool {
    let first = lines.iter().map(|line| line.text().trim()).find(|line| !line.is_empty()).unwrap_or_default();
    let mut rules = Rules::default();
    if !first.starts_with(char::is_uppercase) || first.starts_with("Activity") {
        rules.parse_block(lines);
    }
    !rules.declarations.is_empty() && rules.problems.errors().is_empty()
}

pub fn misspelt_fence(line: &Span) -> Diagnostic {
    Diagnostic::at(line, "the rules in this block would not be read")
        .help("start the block with ```downtime, or with ```text if it is only an example")
}

/// Rules on the line that opens their block, where Markdown takes them for its label.
pub fn on_fence(line: &Span) -> Option<Diagnostic> {
    let rest = line.text().trim_start_matches(['`', '~', ' ']).strip_prefix(FENCE)?.strip_prefix(' ')?.trim_start();
    let start = line.text().len() - rest.len();
    let rules = line.slice(start..start + rest.trim_end_matches('`').len());
    (begins_rules("", rules.text(), "spend") || reads_as_rules(std::slice::from_ref(&rules))).then(|| {
        Diagnostic::at(&rules, "rules on the same line as ```downtime would not be read")
            .help("start them on the next line, and end the block with ``` on a line of its own")
    })
}

/// The first line of rules in each stretch of `text` between the `settled` ones, which were read, shown or reported.
pub fn outside(file: &Span, text: &str, mut settled: Vec<Range<usize>>) -> Vec<Diagnostic> {
    settled.extend(comments::closed(text));
    settled.sort_by_key(|range| range.start);
    settled.push(text.len()..text.len());
    let (mut from, mut problems) = (0, Vec::new());
    for range in settled {
        if let Some(found) = text.get(from..range.start).and_then(first_rules) {
            let (start, end) = (from + found.start, from + found.end);
            let line = file.slice(file.text().floor_char_boundary(start)..file.text().floor_char_boundary(end));
            problems.push(
                Diagnostic::at(&line, "these rules are in no ```downtime block, so they would not be read").help(
                    "put a line of ```downtime above them, or ```text if they are only an example, and close any fence \
                 or <!-- comment left open before them",
                ),
            );
        }
        from = from.max(range.end);
    }
    problems
}

fn first_rules(text: &str) -> Option<Range<usize>> {
    let (mut at, mut previous) = (0, "");
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let bare = line.trim_start_matches(['>', ' ', '\t', '\u{a0}']);
        let start = at + line.len() - bare.len();
        // The margin is taken off the next line too, so that only a deeper one is left indented.
        let next = lines.peek().map_or("", |next| next.strip_prefix(&text[at..start]).unwrap_or(next));
        let bare = bare.trim_end();
        if bare.strip_prefix("```").is_some_and(|tag| tag.trim() == FENCE) || begins_rules(previous, bare, next) {
            return Some(start..start + bare.len());
        }
        (at, previous) = (at + line.len(), bare);
    }
    None
}

/// Whether a line plainly begins a declaration. A sentence that is wrapped before `activity` does not.
fn begins_rules(previous: &str, line: &str, next: &str) -> bool {
    let Some((keyword @ ("activity" | "procedure" | "ruling" | "define" | "extends"), rest)) = line.split_once(' ')
    else {
        return false;
    };
    let after_name = rest.trim_start().trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    if after_name.len() == rest.trim_start().len() {
        return false;
    }
    let after = match after_name.strip_prefix('(').and_then(|parameters| parameters.split_once(')')) {
        Some((_, after)) => after,
        None => after_name,
    };
    let after = after.split('#').next().unwrap_or(after).trim();
    let opens = |body: &str| body.split_whitespace().next().is_some_and(|word| OPENERS.contains(&word));
    match keyword {
        "ruling" | "define" => after.starts_with('='),
        "extends" => {
            after.is_empty() && (previous.ends_with(FENCE) || !previous.contains(' ') || previous.ends_with(['.', ':']))
        }
        _ => {
            let (head, body) = after.rsplit_once(':').unwrap_or((after, ""));
            let purposes = head.split('"').next().unwrap_or(head);
            let is_head = purposes.is_empty()
                || purposes
                    .strip_prefix("for ")
                    .is_some_and(|list| list.split(',').all(|one| !one.trim().contains([' ', '.'])));
            let is_indented =
                next.starts_with([' ', '\t', '\u{a0}']) && next.trim_start().starts_with(char::is_lowercase);
            let is_wrapped = previous.split(' ').count() > 2 && previous.ends_with(char::is_alphabetic);
            if is_wrapped && !(is_indented && opens(next)) {
                return false;
            }
            (is_head && (opens(body) || (body.is_empty() && (is_indented || opens(next)))))
                || after.strip_prefix(':').is_some_and(opens)
        }
    }
}
