//! A designer's own document, with a first block of rules that reads one of its tables.

use std::path::Path;

use super::guess::rule_for;
use super::{NewRulebook, Starter};
use crate::check::check;
use crate::run::{Settings, run};
use downtime_engine::Watch;
use downtime_rules::language::{Cause, Diagnostic, Diagnostics, Severity, Span};
use downtime_rules::rulebook::{Library, Meaning, Rulebook, Table};
use downtime_rules::scenario::{Files, Overrides, Scenario};

/// Each try reads the whole document again.
const MOST_TRIES: usize = 4;
/// Never written. If even this rule fails, the fault is in the document around the block.
const FAULTLESS_RULE: &str = "  spend 1 week\n  earn 1 gp\n";

/// What was found in a designer's document.
pub struct DocumentTables {
    pub tables: Vec<FoundTable>,
    /// Each table of earnings that a rule could not read, with the reason.
    pub passed_over: Vec<(String, String)>,
    /// Why the starter cannot run until the designer says what it pays, if no table could say.
    pub left_blank: Option<String>,
}

pub struct FoundTable {
    pub name: String,
    pub line: usize,
    pub rows: usize,
    pub columns: String,
    /// Whether it has no title, or shares one.
    pub needs_title: bool,
}

impl NewRulebook {
    pub fn copying(&self, document: &Span, files: &dyn Files) -> Result<(Starter, DocumentTables), Diagnostics> {
        let shown = &document.source.name;
        let library = Library::load(std::slice::from_ref(document), &[])?;
        let book = library.get(&Library::name_of(Path::new(shown))).unwrap_or(library.basics());
        if !book.activities.is_empty() {
            let help = format!("run it with `downtime run {shown}`");
            return Err(Diagnostic::new(format!("`{shown}` is a rulebook already")).help(help).into());
        }
        let tables: Vec<&Table> =
            book.tables.values().map(|table| &**table).filter(|table| table.origin == book.name).collect();
        let copy = Self { title: book.title.clone(), ..self.clone() };
        let with_rule = |rule: &str| Starter {
            rulebook: with_block(document.text(), &tables, rule),
            scenario: copy.scenario(&[], &[("Starter", format!("{}.starter", self.name))], false),
        };
        let mut read = DocumentTables { tables: found(&tables), passed_over: Vec::new(), left_blank: None };
        let guesses = tables.iter().filter_map(|table| Some((table, rule_for(table, library.basics())?)));
        for (table, rule) in guesses.take(MOST_TRIES) {
            let starter = with_rule(&rule);
            match try_out(&self.path, &starter, library.warnings(), files) {
                Ok(()) => return Ok((starter, read)),
                Err(problem) => read.passed_over.push((table.name.to_string(), cause(table, book, &problem))),
            }
        }
        try_out(&self.path, &with_rule(FAULTLESS_RULE), library.warnings(), files)
            .map_err(|problem| cannot_add(shown, problem))?;
        let reason = match read.passed_over.first() {
            Some((table, cause)) => format!("the table `{table}` cannot be read: {}", cause.replace(['\n', '\r'], " ")),
            None if tables.is_empty() => "the document has no Markdown tables".to_owned(),
            None => "the tables have no column of earnings to look up".to_owned(),
        };
        // The blank is an error, so whoever runs it is shown this line.
        let starter = with_rule(&format!("  spend 1 week\n  earn  # Left for you to fill in, as {reason}.\n"));
        Ok((starter, DocumentTables { left_blank: Some(reason), ..read }))
    }
}

fn with_block(text: &str, tables: &[&Table], rule: &str) -> String {
    let comments: String = tables.iter().map(|table| format!("# {}: {}\n", table.name, columns(table))).collect();
    let known =
        if tables.is_empty() { String::new() } else { format!("# The tables above, and their columns:\n{comments}\n") };
    let block = format!(
        "\n\n## Simulation\n\nThis block is a guess to start from, not a reading of the text above. Change it \
         to say what your rules say.\n\n\
         ```downtime\n{known}activity starter for income\n{rule}```\n"
    );
    text.trim_end().to_owned() + &block.replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" })
}

/// Does what `check` and `run` would. Any warning fails it, unless the document had that one already.
fn try_out(place: &Path, starter: &Starter, known: &Diagnostics, others: &dyn Files) -> Result<(), Diagnostic> {
    let shown = place.display().to_string();
    let files = |path: &Path| {
        if path.file_name() == place.file_name() {
            Ok(Span::whole(&shown, &starter.rulebook))
        } else {
            others.read(path)
        }
    };
    let first =
        |problems: Diagnostics| problems.0.into_iter().next().unwrap_or_else(|| Diagnostic::new("it does not load"));
    let checked = check(&Span::whole("", &shown), &Overrides::default(), &files, false).map_err(first)?;
    let is_new = |problem: &Diagnostic| known.0.iter().all(|old| old.message != problem.message);
    let new = checked.problems.0.into_iter().filter(is_new);
    if let Some(problem) = new.min_by_key(|problem| problem.severity == Severity::Warning) {
        return Err(problem);
    }
    let folder = place.parent().unwrap_or(Path::new(""));
    let scenario =
        Scenario::parse(&Span::whole("", &starter.scenario), folder, &Overrides::default(), &files).map_err(first)?;
    // Enough to meet a fault on one row of a d100 table many times over.
    let settings = Settings { trials: 1000, ..Settings::default() };
    run(&scenario.cases(), &settings, &Watch::default()).map(drop)
}

/// Why a rule could not read a table, in the document's terms.
fn cause(table: &Table, book: &Rulebook, problem: &Diagnostic) -> String {
    if !matches!(book.meaning(&table.name), Some(Meaning::Table(_))) {
        return "that name means something else in a rule, so give the table another title".to_owned();
    }
    let last = book.span.text().trim_end().lines().count();
    match problem.span.as_ref().filter(|span| span.source.text.starts_with(book.span.text().trim_end())).map(Span::line)
    {
        Some(line) if line <= last => format!("{} (line {line})", problem.message),
        _ => problem.message.clone(),
    }
}

fn cannot_add(document: &str, problem: Diagnostic) -> Diagnostic {
    let message = format!("a block of rules cannot be added at the end of `{document}`");
    match problem.span {
        Some(_) => {
            Diagnostic { severity: Severity::Error, message: format!("{message}: {}", problem.message), ..problem }
        }
        None => Diagnostic::new(message).help("close any ``` fence or <!-- comment that is left open in it"),
    }
}

fn found(tables: &[&Table]) -> Vec<FoundTable> {
    let mut all = Vec::new();
    for table in tables {
        let later = namesakes(table);
        let needs_title = table.title.is_empty() || !later.is_empty();
        all.extend(std::iter::once(*table).chain(&later).map(|table| FoundTable {
            name: table.name.to_string(),
            line: table.span.line(),
            rows: table.rows.len(),
            columns: columns(table),
            needs_title,
        }));
    }
    all.sort_by_key(|table| table.line);
    all
}

/// Later tables of the same name. A rulebook keeps each only as a fault of the first, placed at the later one's header.
fn namesakes(table: &Table) -> Vec<Table> {
    let places =
        table.faults.iter().filter(|fault| fault.is(Cause::RepeatedTitle)).filter_map(|fault| fault.span.as_ref());
    let read = |header: &Span| {
        let text = &header.source.text;
        let start = text[..header.range().start].rfind('\n').map_or(0, |end| end + 1);
        let length: usize =
            text[start..].split_inclusive('\n').take_while(|line| line.contains('|')).map(str::len).sum();
        let alone = Library::tables_in(&Span { start: start as u32, end: (start + length) as u32, ..header.clone() });
        Some(Table { name: table.name.clone(), ..(**alone.first()?).clone() })
    };
    places.filter_map(read).collect()
}

fn columns(table: &Table) -> String {
    table.columns.iter().map(|column| &*column.name).collect::<Vec<_>>().join(", ")
}
