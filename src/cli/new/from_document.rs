//! A designer's own document, with a first block of rules that reads one of its tables.

use std::path::Path;

use super::guess::rule_for;
use super::{Plan, Starter};
use crate::cli::console;
use crate::input::read_file;
use downtime_analysis::check::check;
use downtime_analysis::run::{Settings, run};
use downtime_engine::Watch;
use downtime_report::Document;
use downtime_rules::language::{Cause, Diagnostic, Diagnostics, Severity, Span};
use downtime_rules::rulebook::{Library, Meaning, Rulebook, Table};
use downtime_rules::scenario::{Overrides, Scenario};

const PLAIN_RULE: &str = "  spend 1 week\n  if d20 >= 11: earn 10 gp\n";
/// Each try reads the whole document again.
const MOST_TRIES: usize = 4;

pub(super) fn starter(plan: &Plan, path: &Path) -> Result<Starter, Diagnostics> {
    let file = read_file(path)?;
    let library = Library::load(std::slice::from_ref(&file), &[])?;
    let book = library.get(&Library::name_of(path)).unwrap_or(library.basics());
    if !book.activities.is_empty() {
        let shown = path.display();
        return Err(Diagnostic::new(format!("`{shown}` is a rulebook already"))
            .help(format!("run it with `downtime run {shown}`"))
            .into());
    }
    let tables: Vec<&Table> =
        book.tables.values().map(|table| &**table).filter(|table| table.origin == book.name).collect();
    let plan = Plan { title: book.title.clone(), ..plan.clone() };
    let with_rule = |rule: &str| Starter {
        rulebook: with_block(file.text(), &tables, rule),
        scenario: plan.scenario(&[], &[("Starter", format!("{}.starter", plan.name))], false),
    };
    let mut listing = found(&tables);
    let guesses = tables.iter().filter_map(|table| Some((table, rule_for(table, library.basics())?)));
    let (mut chosen, mut passed_over) = (None, Vec::new());
    for (table, rule) in guesses.take(MOST_TRIES) {
        let starter = with_rule(&rule);
        let Err(problem) = try_out(&plan, &starter, library.warnings()) else {
            chosen = Some(starter);
            break;
        };
        passed_over.push(format!(
            "The starter block does not read `{}`: {}.",
            table.name,
            cause(table, book, &problem)
        ));
    }
    if chosen.is_none() && passed_over.is_empty() && !tables.is_empty() {
        passed_over.push("The starter block reads no table, since it found no column of earnings to look up.".into());
    }
    passed_over.into_iter().for_each(|reason| _ = listing.paragraph(reason));
    let starter = match chosen {
        Some(starter) => starter,
        None => {
            let plain = with_rule(PLAIN_RULE);
            try_out(&plan, &plain, library.warnings()).map_err(|problem| cannot_add(path, problem))?;
            plain
        }
    };
    console::document(&listing)?;
    Ok(starter)
}

fn with_block(text: &str, tables: &[&Table], rule: &str) -> String {
    let comments: String = tables.iter().map(|table| format!("# {}: {}\n", table.name, columns(table))).collect();
    let known =
        if tables.is_empty() { String::new() } else { format!("# The tables above, and their columns:\n{comments}\n") };
    let block = format!(
        "\n\n## Simulation\n\nThis block is a guess to start from, not a reading of the text above. Change it to say what your rules say.\n\n\
         ```downtime\n{known}activity starter for income\n{rule}```\n"
    );
    text.trim_end().to_owned() + &block.replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" })
}

/// Does what `check` and `run` would. Any warning fails it, unless the document had that one already.
fn try_out(plan: &Plan, starter: &Starter, known: &Diagnostics) -> Result<(), Diagnostic> {
    let shown = plan.path.display().to_string();
    let files = |path: &Path| {
        let is_starter = path.file_name() == plan.path.file_name();
        if is_starter { Ok(Span::whole(&shown, &starter.rulebook)) } else { read_file(path) }
    };
    let first =
        |problems: Diagnostics| problems.0.into_iter().next().unwrap_or_else(|| Diagnostic::new("it does not load"));
    let checked =
        check(&Span::whole("", &shown), &Overrides::default(), &files, false, &|_, _| Ok(())).map_err(first)?;
    let is_new = |problem: &Diagnostic| known.0.iter().all(|old| old.message != problem.message);
    let new = checked.problems.0.into_iter().filter(is_new);
    if let Some(problem) = new.min_by_key(|problem| problem.severity == Severity::Warning) {
        return Err(problem);
    }
    let folder = plan.path.parent().unwrap_or(Path::new(""));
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

fn cannot_add(path: &Path, problem: Diagnostic) -> Diagnostic {
    let message = format!("a block of rules cannot be added at the end of `{}`", path.display());
    match problem.span {
        Some(_) => {
            Diagnostic { severity: Severity::Error, message: format!("{message}: {}", problem.message), ..problem }
        }
        None => Diagnostic::new(message).help("close any ``` fence or <!-- comment that is left open in it"),
    }
}

fn found(tables: &[&Table]) -> Document {
    let later: Vec<Vec<Table>> = tables.iter().map(|table| namesakes(table)).collect();
    let mut all: Vec<(&Table, bool)> = Vec::new();
    for (table, later) in tables.iter().zip(&later) {
        let needs_title = table.title.is_empty() || !later.is_empty();
        all.extend(std::iter::once(*table).chain(later).map(|table| (table, needs_title)));
    }
    all.sort_by_key(|(table, _)| table.span.start);
    let mut listed = downtime_report::Table::new().left("Table").right("Line").right("Rows").left("Columns");
    for (table, needs_title) in &all {
        let name = format!("{}{}", table.name, if *needs_title { " *" } else { "" });
        listed.row([name, table.span.line().to_string(), table.rows.len().to_string(), columns(table)]);
    }
    let mut document = Document::new("");
    match tables {
        [] => document.paragraph("The document has no Markdown tables, so the starter block reads none."),
        _ => document.paragraph("These are the document's tables, under the names that rules can use.").table(listed),
    };
    if all.iter().any(|(_, needs_title)| *needs_title) {
        document.paragraph("A table marked * needs a title of its own: put a heading such as `##### Wages` above it.");
    }
    document
}

/// Later tables of the same name, which a rulebook keeps only as faults of the first.
fn namesakes(table: &Table) -> Vec<Table> {
    let clashes = table.faults.iter().filter(|fault| fault.is(Cause::RepeatedTitle));
    let read = |header: &Span| {
        let text = &header.source.text;
        let start = text[..header.range().start].rfind('\n').map_or(0, |end| end + 1);
        let length: usize =
            text[start..].split_inclusive('\n').take_while(|line| line.contains('|')).map(str::len).sum();
        let alone = Library::tables_in(&Span { start: start as u32, end: (start + length) as u32, ..header.clone() });
        Some(Table { name: table.name.clone(), ..(**alone.first()?).clone() })
    };
    clashes.filter_map(|fault| read(fault.span.as_ref()?)).collect()
}

fn columns(table: &Table) -> String {
    table.columns.iter().map(|column| &*column.name).collect::<Vec<_>>().join(", ")
}
