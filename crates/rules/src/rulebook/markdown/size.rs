//! Refuses a document that would take too much memory, before it is parsed.

use super::wrappers::is_delimiter;
use crate::language::{Diagnostic, Span};

const MOST_LINES: usize = 500_000;
/// Of the characters that Markdown looks twice at.
const MOST_MARKS: usize = 2_000_000;
const MOST_CELLS: usize = 1_000_000;
const MOST_DICE: usize = 200_000;

pub fn measure(file: &Span) -> Result<(), Diagnostic> {
    let text = file.text();
    let (mut at, mut width, mut marks, mut cells, mut dice) = (0, 0, 0, 0, 0);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let row = line.trim_start_matches(['>', ' ', '\t']).trim_end();
        // Markdown fills out each short row to the width of its header.
        if row.is_empty() {
            width = 0;
        } else if is_delimiter(row) {
            width = width.max(row.trim_matches('|').matches('|').count() + 1);
        }
        cells += width;
        marks += line.bytes().filter(|byte| b"*_~`[]<>&\\!+".contains(byte)).count();
        if width > 0 {
            dice += row.as_bytes().windows(2).filter(|pair| matches!(pair, [b'd' | b'D', b'0'..=b'9' | b'%'])).count();
        } else {
            marks += row.matches('|').count();
        }
        let counts = [
            (number + 1, MOST_LINES, "lines"),
            (marks, MOST_MARKS, "marks such as `*` and `[`"),
            (cells, MOST_CELLS, "table cells"),
            (dice, MOST_DICE, "rolls in its tables"),
        ];
        if let Some((_, limit, what)) = counts.iter().find(|(count, limit, _)| count > limit) {
            let problem =
                Diagnostic::at(&file.slice(at..at), format!("here the file passes its limit of {limit} {what}"));
            return Err(problem.help("leave out the chapters that no rule reads"));
        }
        at += line.len();
    }
    Ok(())
}
