//! Places in the files that users write.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The text of a file, or of a value typed on the command line.
#[derive(Debug, Default)]
pub struct Source {
    /// What messages call it: a path, or where in a request it was given.
    pub name: String,
    pub text: String,
    /// Where its line feeds are, once a line's number has been asked for.
    line_ends: OnceLock<Vec<usize>>,
}

/// A stretch of a source.
#[derive(Clone, Default)]
pub struct Span {
    pub source: Arc<Source>,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The whole of a new source. If carriage returns alone end its lines, line feeds take their place.
    pub fn whole(name: impl Into<String>, text: impl Into<String>) -> Self {
        let text: String = text.into();
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        let source = Source { name: name.into(), text, line_ends: OnceLock::new() };
        Self { start: 0, end: source.text.len() as u32, source: Arc::new(source) }
    }

    /// A part of this span, by byte offsets into its text.
    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { source: self.source.clone(), start: self.start + range.start as u32, end: self.start + range.end as u32 }
    }

    /// From the start of this span to the end of a later one in the same source.
    pub fn to(&self, last: &Self) -> Self {
        Self { end: last.end, ..self.clone() }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// Whether the two are in the same source.
    pub fn is_beside(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    /// Whether it was written in a scenario, as against a rulebook or a request.
    pub fn is_in_toml(&self) -> bool {
        self.source.name.to_lowercase().ends_with(".toml")
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        let ends =
            self.source.line_ends.get_or_init(|| self.source.text.match_indices('\n').map(|(at, _)| at).collect());
        1 + ends.partition_point(|&end| end < self.start as usize)
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.is_beside(other) && self.range() == other.range()
    }
}

impl Eq for Span {}

impl Hash for Span {
    /// By place, so that a file read twice hashes alike.
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.source.name, self.start, self.end).hash(state);
    }
}

/// As `file:line`.
impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.source.name, self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
