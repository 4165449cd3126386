//! The further questions that a scenario asks, to be answered in the same report.

use std::path::Path;

use super::files::{Files, path_in, split_activity};
use super::limit::within;
use super::node::{Data, Entry, Node};
use crate::language::syntax::Word;
use crate::language::{Diagnostic, Problems, Span};

const MOST: usize = 50;

#[derive(Clone, Debug)]
pub struct Analysis {
    pub ask: Word,
    /// What it is asked of. With nothing here, that is the scenario itself.
    pub of: Vec<Span>,
    pub heading: Option<String>,
    pub notes: Option<String>,
    /// Only the command knows which of these it takes.
    pub flags: Vec<(Word, Vec<Given>)>,
}

/// One value of a flag.
#[derive(Clone, Debug)]
pub struct Given {
    /// As it would be typed.
    pub text: String,
    pub span: Span,
}

impl Analysis {
    pub const COMMANDS: [&str; 6] = ["run", "sweep", "tune", "best", "compare", "audit"];
    /// Any other key is a flag of the command that is asked.
    pub const KEYS: [&str; 4] = ["ask", "of", "heading", "notes"];

    /// A name or a path that is written in a scenario in `folder`, as a command would need it typed.
    pub fn locate(written: &Span, folder: &Path, files: &dyn Files) -> String {
        let path = |text: &str| path_in(folder, text);
        let (text, book) = (written.text(), split_activity(written).0);
        let is_file = [text, book.text(), &format!("{text}.toml")].iter().any(|name| files.exists(&path(name)))
            || files.holds_rules(&path(&format!("{}.md", book.text())));
        let has_ending = [".md", ".toml", ".json"].iter().any(|ending| text.to_lowercase().ends_with(ending));
        if is_file || has_ending { path(text).display().to_string() } else { text.to_owned() }
    }
}

pub(super) fn read_all(listed: Option<&Node>, problems: &mut Problems) -> Vec<Analysis> {
    let tables = listed.map(Node::items).unwrap_or_default();
    let excess = tables.get(MOST).map(|extra| within(&extra.span, tables.len(), MOST, "analyses"));
    problems.keep(excess.transpose());
    tables.iter().filter_map(|table| read(table, problems)).collect()
}

fn read(table: &Node, problems: &mut Problems) -> Option<Analysis> {
    let entries = problems.keep(table.entries())?;
    let missing =
        || Diagnostic::at(&table.span, "this analysis asks nothing").help("add a line such as `ask = \"sweep\"`");
    let ask = problems.keep(table.get("ask").ok_or_else(missing).and_then(Node::word))?;
    if !Analysis::COMMANDS.contains(&&*ask.name) {
        problems.add(Diagnostic::unknown(&ask.span, "analysis", &ask.name, Analysis::COMMANDS));
    }
    let of = table.get("of").map(Node::items).unwrap_or_default();
    let mut text = |key| problems.optional(table.get(key), Node::text).map(str::to_owned);
    Some(Analysis {
        ask,
        heading: text("heading"),
        notes: text("notes"),
        of: of.iter().filter_map(|name| problems.keep(name.written())).collect(),
        flags: (entries.iter().filter(|entry| !Analysis::KEYS.contains(&&*entry.key.name)))
            .filter_map(|entry| Some((entry.key.clone(), problems.keep(values(&entry.node))?)))
            .collect(),
    })
}

/// A list gives a value for each item, and a table a `name=value` for each key.
fn values(node: &Node) -> Result<Vec<Given>, Diagnostic> {
    let pair = |entry: &Entry| {
        let items: Vec<String> = entry.node.items().iter().map(typed).collect::<Result<_, _>>()?;
        Ok(Given { text: format!("{}={}", entry.spelling, items.join(", ")), span: entry.node.span.clone() })
    };
    match &node.data {
        Data::Table(entries) => entries.iter().map(pair).collect(),
        _ => node.items().iter().map(|item| Ok(Given { text: typed(item)?, span: item.span.clone() })).collect(),
    }
}

fn typed(node: &Node) -> Result<String, Diagnostic> {
    match &node.data {
        Data::Text(text) => Ok(text.clone()),
        Data::Number(_) | Data::Flag(_) => Ok(node.span.text().replace('_', "")),
        Data::List(_) | Data::Table(_) => Err(node.expected("one value", "`3` or `\"level=1..20\"`")),
    }
}
