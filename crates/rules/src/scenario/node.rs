//! Untyped values that remember where they were written. TOML, flags, stock classes and imports all become these, so
//! one reader checks them all.

use crate::language::syntax::{Expr, ExprKind, Word};
use crate::language::{Diagnostic, Name, Problems, Span, parse_expression};
use crate::quantity::display::count;
use crate::quantity::{Amount, Number};

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub data: Data,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Data {
    Text(String),
    Number(Number),
    Flag(bool),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub key: Word,
    /// The key as it was written.
    pub spelling: String,
    pub node: Node,
}

impl Entry {
    pub fn new(key: &str, span: &Span, node: Node) -> Self {
        Self { key: Word { name: Name::new(key), span: span.clone() }, spelling: key.to_owned(), node }
    }

    /// An entry that was not written anywhere, so its key is placed at its value.
    pub fn implied(key: &str, node: Node) -> Self {
        Self::new(key, &node.span.clone(), node)
    }

    pub fn unknown<S: AsRef<str>>(&self, what: &str, known: impl IntoIterator<Item = S>) -> Diagnostic {
        Diagnostic::unknown(&self.key.span, what, &self.key.name, known)
    }
}

impl Node {
    pub fn new(data: Data, span: &Span) -> Self {
        Self { data, span: span.clone() }
    }

    /// The text that a span covers.
    pub fn typed(span: &Span) -> Self {
        Self::new(Data::Text(span.text().to_owned()), span)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().ok()?.iter().find(|entry| &*entry.key.name == key).map(|entry| &entry.node)
    }

    pub fn expected(&self, what: &str, example: &str) -> Diagnostic {
        let found = match self.data {
            Data::Text(_) => "text",
            Data::Number(_) => "a number",
            Data::Flag(_) => "true or false",
            Data::List(_) => "a list",
            Data::Table(_) => "a table",
        };
        Diagnostic::at(&self.span, format!("this should be {what}, not {found}"))
            .help(format!("write it like {example}"))
    }

    pub fn entries(&self) -> Result<&[Entry], Diagnostic> {
        match &self.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table", "`{ name = value }`, or as lines under a `[heading]`")),
        }
    }

    /// A list's items. Anything else is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.data {
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        match &self.data {
            Data::Text(text) => Ok(text),
            _ => Err(self.expected("text", "`\"this\"`, in quotes")),
        }
    }

    /// Text as a span. Text that no file spells just so, such as an import's, is a source of its own.
    pub fn written(&self) -> Result<Span, Diagnostic> {
        let text = self.text()?;
        Ok(if text == self.span.text() {
            self.span.clone()
        } else {
            Span::whole(format!("imported from {}", self.span.text()), text)
        })
    }

    pub fn word(&self) -> Result<Word, Diagnostic> {
        Ok(Word { name: Name::new(self.text()?), span: self.span.clone() })
    }

    /// Names, given as a list or with commas between them.
    pub fn words(&self) -> impl Iterator<Item = Result<Word, Diagnostic>> {
        self.items().iter().flat_map(|item| match item.written() {
            Ok(text) => split_at_commas(&text).iter().map(|part| Ok(word(part))).collect(),
            Err(problem) => vec![Err(problem)],
        })
    }

    pub fn expression(&self) -> Result<Expr, Diagnostic> {
        let kind = match &self.data {
            Data::Text(_) => return parse_expression(&self.written()?),
            Data::Number(number) => ExprKind::Amount(Amount::plain(number.clone())),
            Data::Flag(flag) => ExprKind::Flag(*flag),
            Data::List(_) | Data::Table(_) => return Err(self.expected("one value", "`3` or `\"25 gp\"`")),
        };
        Ok(Expr { kind, span: self.span.clone() })
    }

    pub fn flag(&self) -> Result<bool, Diagnostic> {
        match self.expression().map(|value| value.kind) {
            Ok(ExprKind::Flag(flag)) => Ok(flag),
            _ => Err(self.expected("true or false", "`true`")),
        }
    }

    pub fn whole(&self, least: u64, most: u64) -> Result<u64, Diagnostic> {
        // The rule language refuses `1.000`, and says why.
        if Number::could_be_thousands(self.span.text(), "") {
            self.expression()?;
        }
        let whole = match self.expression().map(|value| value.kind) {
            Ok(ExprKind::Amount(amount)) if amount == Amount::plain(amount.number.clone()) => amount.number.to_whole(),
            _ => None,
        };
        let in_range = whole.and_then(|whole| u64::try_from(whole).ok()).filter(|whole| (least..=most).contains(whole));
        in_range.ok_or_else(|| {
            Diagnostic::at(&self.span, "this is not a whole number in range")
                .help(format!("write a whole number from {least} to {}", count(most)))
        })
    }
}

pub(super) fn word(span: &Span) -> Word {
    Word { name: Name::new(span.text()), span: span.clone() }
}

pub(super) fn trimmed(span: &Span) -> Span {
    let text = span.text();
    let start = text.len() - text.trim_start().len();
    span.slice(start..start + text.trim().len())
}

pub(super) fn split_at_commas(span: &Span) -> Vec<Span> {
    let mut start = 0;
    let parts = span.text().split(',').map(|part| {
        let range = start..start + part.len();
        start = range.end + 1;
        trimmed(&span.slice(range))
    });
    parts.filter(|part| !part.text().is_empty()).collect()
}

/// The two sides of the last dot in `rulebook.name`.
pub(super) fn split_at_dot(span: &Span) -> (Option<Span>, Span) {
    match span.text().rfind('.') {
        Some(dot) => (Some(span.slice(0..dot)), span.slice(dot + 1..span.text().len())),
        None => (None, span.clone()),
    }
}

/// Reading nodes while collecting what is wrong with them.
impl Problems {
    /// A table's entries, or none if the value is missing or is not a table.
    pub(super) fn entries<'a>(&mut self, node: Option<&'a Node>) -> &'a [Entry] {
        node.filter(|_| !self.is_full()).and_then(|node| self.keep(node.entries())).unwrap_or_default()
    }

    /// Reports each key of a table that is not among those given.
    pub(super) fn only(&mut self, node: &Node, what: &str, keys: &[&str]) {
        for entry in self.entries(Some(node)).iter().filter(|entry| !keys.contains(&&*entry.key.name)) {
            self.add(entry.unknown(what, keys));
        }
    }

    /// Reads a value that may be missing.
    pub(super) fn optional<'a, T>(
        &mut self,
        node: Option<&'a Node>,
        read: impl FnOnce(&'a Node) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.keep(read(node.filter(|_| !self.is_full())?))
    }
}
