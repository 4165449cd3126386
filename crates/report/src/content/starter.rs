//! What was found in a designer's document, and what its starter block makes of it.

use crate::{Document, Table};
use downtime_analysis::starter::Survey;

pub fn document(survey: &Survey) -> Document {
    let mut listed = Table::new().left("Table").right("Line").right("Rows").left("Columns");
    for table in &survey.tables {
        let name = format!("{}{}", table.name, if table.needs_title { " *" } else { "" });
        listed.row([name, table.line.to_string(), table.rows.to_string(), table.columns.clone()]);
    }
    let mut document = Document::new("");
    if !survey.tables.is_empty() {
        document.paragraph("These are the document's tables, under the names that rules can use.").table(listed);
    }
    if survey.tables.iter().any(|table| table.needs_title) {
        document.paragraph("A table marked * needs a title of its own: put a heading such as `##### Wages` above it.");
    }
    for (table, cause) in &survey.passed_over {
        document.paragraph(format!("The starter block does not read `{table}`: {cause}."));
    }
    if let Some(reason) = &survey.left_blank {
        let why = if survey.passed_over.is_empty() { reason } else { "no table of earnings could be read" };
        document.paragraph(format!(
            "There is no figure yet, as {why}. The block's `earn` line is blank: write there what your rules pay."
        ));
    }
    document
}
