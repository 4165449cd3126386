//! A diagnostic as the page needs it: with a place that its editor can mark.

use serde::{Deserialize, Serialize};

use downtime_rules::language::{Diagnostic, Diagnostics, Severity};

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
}

impl Problem {
    pub fn all(found: impl Into<Diagnostics>) -> Vec<Self> {
        found.into().0.into_iter().map(Self::new).collect()
    }

    fn new(Diagnostic { severity, message, span, help, .. }: Diagnostic) -> Self {
        let units = |line: Option<&str>| line.unwrap_or_default().encode_utf16().count();
        let place = span.map(|span| Place {
            file: span.source.name.clone(),
            line: span.line(),
            column: units(span.source.text[..span.range().start].rsplit('\n').next()),
            length: units(span.text().lines().next()),
        });
        Self { warning: severity == Severity::Warning, message, help, place }
    }
}
