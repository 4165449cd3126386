//! Plain meanings for the words that reports use.

use super::phrases::joined;
use super::prose::strong;
use crate::{Block, Document};

/// Each term, what shows that a document uses it, and its meaning.
const TERMS: [(&str, &str, &str); 10] = [
    ("Case", "case", "One character following one strategy, which is a plan for how to spend their downtime."),
    ("Trial", "trial", "One play-through of a case, from the first day until it reaches its goal or its horizon."),
    (
        "Horizon",
        "horizon",
        "The longest that a trial may run. One that has not reached its goal by then is unfinished.",
    ),
    (
        "± and intervals",
        "±",
        "How far an average could be out because the trials are only a sample. The true figure lies this close 19 times \
         in 20. More trials narrow it.",
    ),
    (
        "9 in 10 trials",
        "9 in 10",
        "The spread that luck gives at the table: 1 trial in 20 falls below it, and 1 in 20 above. More trials do not \
         narrow it.",
    ),
    (
        "None seen",
        "none seen",
        "No trial had it. It may still be possible, with a chance under 3 in the number of trials.",
    ),
    ("Failure", "failure", "An event that the rulebook marks as a setback."),
    ("Tally", "tally", "Something that the rules count as it happens."),
    ("Ruling", "ruling", "A decision made where the rules are silent or can be read in two ways."),
    ("Stand-in", "stand-in", "A table that the rules call for but do not supply. Its numbers are not their author's."),
];

/// Adds a section that explains the terms which the document has used so far.
pub fn section(document: &mut Document) {
    let said = joined(document.blocks.iter().map(words), " ").to_lowercase();
    let used = TERMS.iter().filter(|(_, sign, _)| said.contains(sign));
    let entries = used.map(|(term, _, meaning)| text!("{} {meaning}", strong(format!("{term}."))));
    let entries = Vec::from_iter(entries);
    if !entries.is_empty() {
        document.appendix("Words used here").list(entries);
    }
}

fn words(block: &Block) -> String {
    match block {
        Block::Heading { text, .. } => text.clone(),
        Block::Lead(text) | Block::Paragraph(text) => text.to_string(),
        Block::List(items) => joined(items, " "),
        Block::Table(table) => {
            let headings = joined(table.columns.iter().map(|column| &column.heading), " ");
            format!("{headings} {}", joined(table.rows.iter().flatten(), " "))
        }
        Block::Callout { title, text, .. } => format!("{title} {text}"),
        Block::Code(_) | Block::Note(_) => String::new(),
        Block::Chart(chart) => format!("{} {}", chart.title, chart.note.as_deref().unwrap_or("")),
    }
}
