//! TOML text to values that remember their place.

use std::collections::HashMap;

use regex_lite::{Captures, Regex};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::{Entry, Kind, Node, Problems};
use crate::language::{Diagnostic, Diagnostics, Span};
use crate::quantity::Number;

const MOST_BYTES: usize = 2_000_000;

pub(super) fn parse(file: &Span, problems: &mut Problems) -> Result<Node, Diagnostics> {
    if file.text().len() > MOST_BYTES {
        let message = format!("`{}` is larger than the limit of 2 MB for a scenario", file.source.name);
        return Err(Diagnostic::new(message).help("split it into several scenarios").into());
    }
    if let Ok(table) = DeTable::parse(file.text()) {
        return Ok(Node::new(entries(file, table.get_ref(), problems), &file.slice(0..0)));
    }
    let file = Span::whole(&file.source.name, straighten(file.text()));
    let (table, errors) = DeTable::parse_recoverable(file.text());
    let mut last_line = None;
    let mut faults = Problems::default();
    for fault in errors.iter().take(200).map(|error| syntax_error(&file, error)) {
        // One slip confuses the rest of its line.
        let line = fault.span.as_ref().map(Span::line);
        if last_line.replace(line) != Some(line) {
            faults.add(fault);
        }
    }
    faults.finish()?;
    Ok(Node::new(entries(&file, table.get_ref(), problems), &file.slice(0..0)))
}

/// Undoes what a word processor does to TOML's own punctuation, and leaves text in straight quotes and comments alone.
fn straighten(text: &str) -> String {
    if text.is_ascii() && !["True", "TRUE", "False", "FALSE"].iter().any(|word| text.contains(word)) {
        return text.to_owned();
    }
    let kept = r#"(?s:""".*?"""|'''.*?''')|#.*|"(?:\\.|[^"\\\n])*"|'[^'\n]*'"#;
    let curled = "[\"“”„]([^\"“”\n]*)[\"“”]|‘([^’\n]*)’";
    let pattern = format!(r"({kept})|{curled}|\b(True|TRUE|False|FALSE)\b|[−–{}]", "\u{a0}\u{202f}\u{2009}");
    let pattern = Regex::new(&pattern).expect("the pattern is fixed");
    let straight = pattern.replace_all(text, |found: &Captures| match (found.get(2).or(found.get(3)), &found[0]) {
        (Some(inner), _) => format!("\"{}\"", inner.as_str()),
        (_, whole) if found.get(1).is_some() => whole.to_owned(),
        (_, whole) if found.get(4).is_some() => whole.to_lowercase(),
        (_, "−" | "–") => "-".to_owned(),
        _ => " ".to_owned(),
    });
    straight.into_owned()
}

fn syntax_error(file: &Span, error: &toml::de::Error) -> Diagnostic {
    let text = file.text();
    let range = error.span().unwrap_or(0..0);
    let span = file.slice(text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end));
    let line = text.lines().nth(span.line() - 1).unwrap_or_default();
    let message = error.message();
    let help = if message.contains("duplicate") {
        "remove one of the two, or give it another name"
    } else if message.contains("escape") {
        "write `/` in a path, or put the text in single quotes"
    } else if line.contains('=') {
        "put text and amounts in quotes, as in `gold = \"100 gp\"`, and close each quote and bracket"
    } else {
        "a scenario is TOML: each line is a `[heading]`, a `key = value` or a `# comment`"
    };
    Diagnostic::at(&span, format!("this is not valid TOML: {message}")).help(help)
}

fn entries(file: &Span, table: &DeTable, problems: &mut Problems) -> Kind {
    let mut seen = HashMap::new();
    let mut entries = Vec::new();
    for (key, value) in table {
        let Some(node) = node(file, value, problems) else { continue };
        let entry = Entry::new(key.get_ref(), &file.slice(key.span()), node);
        match seen.insert(entry.key.name.clone(), key.get_ref()).filter(|_| !entry.key.name.is_empty()) {
            Some(first) => problems.add(
                Diagnostic::at(&entry.key.span, format!("`{}` and `{first}` are the same name", entry.spelt))
                    .help("names match whatever their case and punctuation, so rename or remove one"),
            ),
            None => entries.push(entry),
        }
    }
    Kind::Table(entries)
}

fn node(file: &Span, value: &Spanned<DeValue>, problems: &mut Problems) -> Option<Node> {
    let mut span = file.slice(value.span());
    let number = |number: Option<Number>| {
        let unusable = || Diagnostic::at(&span, "this number cannot be used").help("write one of at most 18 digits");
        number.map(Kind::Number).ok_or_else(unusable)
    };
    let kind = match value.get_ref() {
        DeValue::String(text) => {
            let quotes = if span.text().len() >= 6 && span.text().get(..3).is_some_and(is_triple) { 3 } else { 1 };
            span = span.slice(quotes..span.text().len() - quotes);
            Kind::Text(text.to_string())
        }
        DeValue::Integer(whole) => {
            problems.keep(number(i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Number::whole)))?
        }
        DeValue::Float(float) => problems.keep(number(decimal(float.as_str())))?,
        DeValue::Boolean(flag) => Kind::Flag(*flag),
        DeValue::Datetime(_) => Kind::Text(span.text().to_owned()),
        DeValue::Array(items) => Kind::List(items.iter().filter_map(|item| node(file, item, problems)).collect()),
        DeValue::Table(table) => entries(file, table, problems),
    };
    Some(Node { kind, span })
}

fn is_triple(quotes: &str) -> bool {
    matches!(quotes, "\"\"\"" | "'''")
}

/// The digits as they were written, so that `1.32` is exactly 132/100.
fn decimal(text: &str) -> Option<Number> {
    let magnitude = Number::from_decimal(text.trim_start_matches(['+', '-']));
    let exact = magnitude.map(|number| if text.starts_with('-') { -&number } else { number });
    exact.or_else(|| Number::from_f64(text.parse().ok()?)).filter(Number::is_manageable)
}
