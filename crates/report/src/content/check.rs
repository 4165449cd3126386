//! The outcome of a check, and tables as they were understood, in words.

use super::phrases::{counted, sentence, shortened};
use crate::{Document, Table};
use downtime_analysis::check::{CellReading, Checked, TableReading};
use downtime_rules::language::Severity;
use downtime_rules::quantity::display::count_of;

const WIDEST_CELL: usize = 40;

/// One sentence.
pub fn verdict(checked: &Checked) -> String {
    let count = |severity| checked.problems.0.iter().filter(|problem| problem.severity == severity).count() as u64;
    let found = match (count(Severity::Error), count(Severity::Warning)) {
        (0, 0) => "no problems".to_owned(),
        (0, warnings) => format!("no errors and {}", count_of(warnings, "warning")),
        (errors, 0) => count_of(errors, "error"),
        (errors, warnings) => format!("{} and {}", count_of(errors, "error"), count_of(warnings, "warning")),
    };
    let scope = match (checked.activities, checked.cases) {
        (Some(0), _) => ", but it has no activities yet".to_owned(),
        (Some(activities), _) => format!(" in {}", counted(activities, "activity")),
        (_, Some(cases)) => format!(" in {}", counted(cases, "case")),
        _ => String::new(),
    };
    format!("{}: {found}{scope}.", checked.subject)
}

pub fn tables(tables: &[TableReading]) -> Document {
    let mut document = Document::new("Tables, as they were understood");
    if tables.is_empty() {
        document.paragraph("There are none. A table needs a header, with a row like |---|---| under it.");
    }
    for found in tables {
        let mut table = found.columns.iter().fold(Table::new(), Table::left);
        for row in &found.rows {
            table.row(row.iter().map(understood));
        }
        document.section(format!("{} ({}:{})", found.name, found.file, found.line)).table(table);
        let unclear = found.rows.iter().flatten().filter(|cell| cell.numbers.is_none());
        let causes = unclear.filter_map(|cell| cell.problem.as_deref()).take(10).map(sentence);
        document.list(found.faults.iter().cloned().chain(causes));
    }
    document
}

fn understood(cell: &CellReading) -> String {
    cell.value.as_ref().or(cell.numbers.as_ref()).map_or("?".into(), |words| shortened(words, WIDEST_CELL))
}
