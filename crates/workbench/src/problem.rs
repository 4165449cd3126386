//! A diagnostic as the page needs it: with a place that its editor can mark.

use serde::{Deserialize, Serialize};

use downtime_report::content::phrases::capitalised;
use downtime_rules::language::{Diagnostic, Diagnostics, Field, Severity};

/// In characters.
const LONGEST_QUOTE: usize = 300;

#[derive(Debug, Serialize, Deserialize)]
pub struct Problem {
    warning: bool,
    message: String,
    help: Option<String>,
    place: Option<Place>,
}

/// The column and the length count UTF-16 units, as a browser does.
#[derive(Debug, Serialize, Deserialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
    length: usize,
    /// The start of the line, to quote.
    text: String,
}

impl Problem {
    pub fn all(found: impl Into<Diagnostics>) -> Vec<Self> {
        found.into().0.into_iter().map(|problem| Self::new(problem.reworded(as_input))).collect()
    }

    fn new(Diagnostic { severity, message, span, help, .. }: Diagnostic) -> Self {
        let units = |line: Option<&str>| line.unwrap_or_default().encode_utf16().count();
        let place = span.map(|span| Place {
            file: span.source.name.clone(),
            line: span.line(),
            column: units(span.source.text[..span.range().start].rsplit('\n').next()),
            length: units(span.text().lines().next()),
            text: span
                .source
                .text
                .lines()
                .nth(span.line() - 1)
                .unwrap_or_default()
                .trim()
                .chars()
                .take(LONGEST_QUOTE)
                .collect(),
        });
        Self { warning: severity == Severity::Warning, message, help, place }
    }
}

/// A field as the page labels its input: “Max risk”.
fn as_input(field: Field, value: Option<&str>) -> String {
    let label = capitalised(&field.key().replace('_', " "));
    value.map_or_else(|| format!("“{label}”"), |value| format!("“{label}” set to {value}"))
}
