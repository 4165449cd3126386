//! Limits on the size of a scenario, so that no file can stall the reading.

use crate::language::{Diagnostic, Span};
use crate::quantity::display::count;

pub(super) const MOST_CASES: usize = 10_000;

/// The error points at only the start of `span`, which may be too long to quote.
pub(super) fn within(span: &Span, size: usize, most: usize, what: &str) -> Result<(), Diagnostic> {
    if size <= most {
        return Ok(());
    }
    let start = span.slice(0..span.text().ceil_char_boundary(1));
    Err(Diagnostic::at(&start, format!("this is past the limit of {} {what}", count(most as u64)))
        .help("shorten it, or split the scenario"))
}
