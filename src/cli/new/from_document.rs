//! A designer's own document, with a first block of rules that reads one of its tables.

use std::ops::Bound;
use std::path::Path;

use super::{Plan, Starter};
use crate::cli::console;
use crate::language::syntax::{Expr, ExprKind};
use crate::language::{Diagnostic, Diagnostics, Name, Span, parse_expression, read_file};
use crate::quantity::{Amount, Dimension, Number};
use crate::report::{self, Document};
use crate::rulebook::{Library, Table};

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
    console::document(&found(&tables))?;

    let newline = if file.text().contains("\r\n") { "\r\n" } else { "\n" };
    let with_block = |rule: &str| {
        let comments: String = tables.iter().map(|table| format!("# {}: {}\n", table.name, columns(table))).collect();
        let known = if tables.is_empty() {
            String::new()
        } else {
            format!("# The tables above, and their columns:\n{comments}\n")
        };
        let block = format!(
            "\n\n## Simulation\n\nThis block is a guess to start from, not a reading of the text above. Change it to say what your rules say.\n\n\
             ```downtime\n{known}activity starter for income\n{rule}```\n"
        );
        file.text().trim_end().to_owned() + &block.replace('\n', newline)
    };
    // Loading is the sure test of a guess, and a long document allows only a few.
    let loads = |text: &String| {
        let library = Library::load(&[Span::whole(plan.path.display().to_string(), text)], &[]);
        library.is_ok_and(|library| library.get(&plan.name).is_some_and(|book| !book.activities.is_empty()))
    };
    let guesses = tables.iter().filter_map(|table| rule_for(table)).take(5).chain([PLAIN_RULE.to_owned()]);
    let rulebook = guesses.map(|rule| with_block(&rule)).find(loads).ok_or_else(|| {
        Diagnostic::new(format!("a block of rules cannot be added at the end of `{}`", path.display()))
            .help("close any ``` fence or <!-- comment that is left open in it")
    })?;
    let plan = Plan { title: book.title.clone(), ..plan.clone() };
    Ok(Starter { rulebook, scenario: plan.scenario(&[], &[("Starter", format!("{}.starter", plan.name))], false) })
}

const PLAIN_RULE: &str = "  spend 1 week\n  if d20 >= 11: earn 10 gp\n";

fn found(tables: &[&Table]) -> Document {
    let mut listed = report::Table::new().left("Table").right("Line").right("Rows").left("Columns");
    for table in tables {
        listed.row([
            table.name.to_string(),
            table.span.line().to_string(),
            table.rows.len().to_string(),
            columns(table),
        ]);
    }
    let mut document = Document::new("");
    match tables {
        [] => document.paragraph("The document has no Markdown tables, so the starter block reads none."),
        _ => document.paragraph("These are the document's tables, under the names that rules can use.").table(listed),
    };
    document
}

fn columns(table: &Table) -> String {
    table.columns.iter().map(|column| &*column.name).collect::<Vec<_>>().join(", ")
}

/// A week that earns from the table's first column of money, in a row that is rolled or chosen.
fn rule_for(table: &Table) -> Option<String> {
    let pays = |&column: &usize| {
        let values: Option<Vec<&Expr>> = table.rows.iter().map(|row| row[column].value.as_ref().ok()).collect();
        let is_prose = |value: &&Expr| matches!(value.kind, ExprKind::Label(_));
        values.is_some_and(|values| values.iter().any(|value| is_money(value)) && !values.iter().any(is_prose))
    };
    let (name, key) = (&table.name, &table.columns.first()?.name);
    let column = &table.columns[(1..table.columns.len()).find(pays)?].name;
    if let Some(roll) = roll_for(table) {
        return Some(format!("  spend 1 week\n  earn {name}[{roll}].{column}\n"));
    }
    let first = match &table.rows.first()?[0].value.as_ref().ok()?.kind {
        ExprKind::Label(label) => format!("\"{label}\""),
        ExprKind::Amount(amount) => amount.to_string(),
        _ => return None,
    };
    let option = if key == name || key.is_empty() { Name::new("choice") } else { key.clone() };
    Some(format!("  option {option} = {first} from {name}\n  spend 1 week\n  earn {name}[{option}].{column}\n"))
}

fn is_money(value: &Expr) -> bool {
    matches!(&value.kind, ExprKind::Amount(amount) if amount.dimension == Dimension::MONEY)
        || value.parts().into_iter().any(is_money)
}

/// The dice that head the first column, a check if the last row is open, or else a die that lands on a row whatever it shows.
fn roll_for(table: &Table) -> Option<String> {
    let header = table.columns[0].header.text.trim();
    if let Ok(Expr { kind: ExprKind::Dice(_), .. }) = parse_expression(&Span::whole("", header)) {
        return Some(header.to_owned());
    }
    let keys = || table.rows.iter().map(|row| &row[0].key);
    let has_row = |face: i64| keys().any(|key| key.holds(&Amount::plain(Number::whole(face))));
    let is_open = keys().flat_map(|key| &key.ranges).any(|(_, high)| *high == Bound::Unbounded);
    if is_open {
        return (1..=20).all(has_row).then(|| "check(athletics)".into());
    }
    (1..=100).take_while(|&face| has_row(face)).last().filter(|&faces| faces > 1).map(|faces| format!("d{faces}"))
}
