//! TOML text to values that remember their place.

use std::collections::HashMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::limit::{MOST_CASES, within};
use super::node::{Data, Entry, Node};
use super::straighten::straighten;
use crate::language::{Diagnostic, Diagnostics, Problems, Span};
use crate::quantity::Number;

const MOST_BYTES: usize = 1_000_000;
/// In a list, or in any table but those of characters and strategies.
const MOST_ITEMS: usize = 500;
const LONGEST_KEY: usize = 200;
/// Of any text but the notes.
const LONGEST_TEXT: usize = 2000;

pub(super) fn parse(file: &Span, problems: &mut Problems) -> Result<Node, Diagnostics> {
    if file.text().len() > MOST_BYTES {
        let message = format!("`{}` is larger than the limit of 1 MB for a scenario", file.source.name);
        return Err(Diagnostic::new(message).help("split it into several scenarios").into());
    }
    if let Ok(table) = DeTable::parse(file.text()) {
        return Converter::read(file, table.get_ref(), problems);
    }
    let file = Span::whole(&file.source.name, straighten(file.text()));
    let (table, errors) = DeTable::parse_recoverable(file.text());
    let mut last_line = None;
    let mut faults = Problems::default();
    for fault in errors.iter().take(50).map(|error| syntax_error(&file, error)) {
        // One slip confuses the rest of its line.
        let line = fault.span.as_ref().map(Span::line);
        if last_line.replace(line) != Some(line) {
            faults.add(fault);
        }
    }
    faults.finish()?;
    Converter::read(&file, table.get_ref(), problems)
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

struct Converter<'a> {
    file: &'a Span,
    line_ends: Vec<usize>,
    problems: &'a mut Problems,
}

impl Converter<'_> {
    /// Passing a limit ends the reading. Other faults are added to `problems`.
    fn read(file: &Span, table: &DeTable, problems: &mut Problems) -> Result<Node, Diagnostics> {
        let line_ends = file.text().match_indices('\n').map(|(at, _)| at).collect();
        let start = file.slice(0..0);
        within(&start, table.len(), MOST_ITEMS, "keys in a table")?;
        Ok(Node::new(Converter { file, line_ends, problems }.entries(table, true)?, &start))
    }

    fn entries(&mut self, table: &DeTable, is_top: bool) -> Result<Data, Diagnostic> {
        let mut seen = HashMap::new();
        let mut entries = Vec::new();
        for (key, value) in table {
            let (spelt, span) = (key.get_ref(), self.file.slice(key.span()));
            within(&span, spelt.chars().count(), LONGEST_KEY, "letters in a name")?;
            let is = |name: &str| is_top && spelt.eq_ignore_ascii_case(name);
            match value.get_ref() {
                DeValue::Table(inner) if is("characters") || is("strategies") => {
                    within(&span, inner.len(), MOST_CASES, "cases")?
                }
                DeValue::Table(inner) => within(&span, inner.len(), MOST_ITEMS, "keys in a table")?,
                _ => {}
            }
            let entry = Entry::new(
                spelt,
                &span,
                self.node(value, spelt.eq_ignore_ascii_case("notes") && (is_top || table.contains_key("ask")))?,
            );
            match seen.insert(entry.key.name.clone(), spelt).filter(|_| !entry.key.name.is_empty()) {
                Some(first) => self.problems.add(
                    Diagnostic::at(&span, format!("`{spelt}` and `{first}` are the same name"))
                        .help("names match whatever their case and punctuation, so rename or remove one"),
                ),
                None => entries.push(entry),
            }
        }
        Ok(Data::Table(entries))
    }

    fn node(&mut self, value: &Spanned<DeValue>, is_prose: bool) -> Result<Node, Diagnostic> {
        let span = self.file.slice(value.span());
        let number = |number: Option<Number>| {
            let unusable =
                || Diagnostic::at(&span, "this number cannot be used").help("write one of at most 15 digits");
            number.map(Data::Number).ok_or_else(unusable)
        };
        let data = match value.get_ref() {
            DeValue::String(text) => {
                within(&span, if is_prose { 0 } else { text.chars().count() }, LONGEST_TEXT, "letters in a value")?;
                // TOML takes the `\n` of a Windows path such as `"rules\new.md"` for a line break.
                let is_path = [".md", ".json", ".toml"].iter().any(|ending| text.ends_with(ending));
                if is_path && !is_prose && text.contains(char::is_control) {
                    return Ok(Node::typed(&span.slice(1..span.text().len() - 1)));
                }
                return Ok(Node::typed(&self.inside_quotes(&span, text)));
            }
            DeValue::Integer(whole) => {
                number(i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Number::whole))?
            }
            DeValue::Float(float) if Number::could_be_thousands(float.as_str(), "") => {
                // The rule language has the message for this.
                return Ok(Node::typed(&span));
            }
            DeValue::Float(float) => number(decimal(float.as_str()))?,
            DeValue::Boolean(flag) => Data::Flag(*flag),
            DeValue::Datetime(_) => Data::Text(span.text().to_owned()),
            DeValue::Array(items) => {
                within(&span, items.len(), MOST_ITEMS, "items in a list")?;
                Data::List(items.iter().map(|item| self.node(item, false)).collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => self.entries(table, false)?,
        };
        Ok(Node { data, span })
    }

    /// Escapes make text differ from what the file shows, and then it is a source of its own.
    fn inside_quotes(&self, quoted: &Span, text: &str) -> Span {
        let mut starts = [1, 3, 4, 5].into_iter();
        match starts.find(|&start| quoted.text().get(start..start + text.len()) == Some(text)) {
            Some(start) => quoted.slice(start..start + text.len()),
            None => {
                let line = 1 + self.line_ends.partition_point(|&end| end < quoted.start as usize);
                Span::whole(format!("line {line} of {}", quoted.source.name), text)
            }
        }
    }
}

/// The digits as they were written, so that `1.32` is exactly 132/100.
fn decimal(text: &str) -> Option<Number> {
    let magnitude = Number::from_decimal(text.trim_start_matches(['+', '-']));
    let exact = magnitude.map(|number| if text.starts_with('-') { -&number } else { number });
    exact.or_else(|| Number::from_f64(text.parse().ok()?)).filter(Number::is_manageable)
}
