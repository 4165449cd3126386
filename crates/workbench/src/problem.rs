//! A diagnostic as the page needs it: with a place that its editor can mark.

use serde_json::{Value, json};
use toml_edit::{ImDocument, Item};

use downtime_report::content::phrases::capitalised;
use downtime_rules::language::{Diagnostic, Diagnostics, Field, Severity, Span};

/// In characters.
const LONGEST_QUOTE: usize = 300;

/// What the page is sent in place of a reply.
pub fn refusal(found: Diagnostics) -> Vec<u8> {
    json!({ "problems": problems(found) }).to_string().into()
}

pub fn problems(found: Diagnostics) -> Vec<Value> {
    let problem = |Diagnostic { severity, message, span, help, .. }| json!({ "warning": severity == Severity::Warning, "message": message, "help": help, "place": span.map(place) });
    found.0.into_iter().map(|found| problem(found.reworded(as_input))).collect()
}

/// The column and the length count UTF-16 units, as a browser does. The text is the start of the line, to quote.
fn place(span: Span) -> Value {
    let units = |line: Option<&str>| line.unwrap_or_default().encode_utf16().count();
    let line = span.source.text.lines().nth(span.line() - 1).unwrap_or_default();
    json!({
        "file": span.source.name,
        "line": span.line(),
        "column": units(span.source.text[..span.range().start].rsplit('\n').next()),
        "length": units(span.text().lines().next()),
        "path": ImDocument::parse(&*span.source.text).ok().and_then(|it| path_to(it.as_item(), span.range().start)),
        "text": line.trim().chars().take(LONGEST_QUOTE).collect::<String>(),
    })
}

/// The keys and places that lead to whatever a scenario has at an offset, so that the form can mark its control.
fn path_to(item: &Item, offset: usize) -> Option<Vec<Value>> {
    let keyed = item.as_table_like().into_iter().flat_map(|table| table.iter()).map(|(key, inner)| (json!(key), inner));
    let placed = (0..).map_while(|place| Some((json!(place), item.get(place)?)));
    let within = keyed.chain(placed).find_map(|(step, inner)| Some([vec![step], path_to(inner, offset)?].concat()));
    within.or_else(|| item.as_value()?.span()?.contains(&offset).then(Vec::new))
}

/// A field as the page labels its input: “Max risk”.
fn as_input(field: Field, value: Option<&str>) -> String {
    let label = capitalised(&field.key().replace('_', " "));
    value.map_or_else(|| format!("“{label}”"), |value| format!("“{label}” set to {value}"))
}
