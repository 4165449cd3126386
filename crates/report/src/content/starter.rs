//! What was found in a designer's document, and what its starter block makes of it.

use super::columns::table_of;
use super::phrases::only_if;
use crate::Document;
use downtime_analysis::starter::DocumentTables;

pub fn document(read: &DocumentTables) -> Document {
    let tables = table_of(&read.tables)
        .left("Table", |table| format!("{}{}", table.name, only_if(table.needs_title, " *")))
        .right("Line", |table| table.line.to_string())
        .right("Rows", |table| table.rows.to_string())
        .left("Columns", |table| &table.columns);
    let mut document = Document::new("");
    if !read.tables.is_empty() {
        document.paragraph("These are the document's tables, under the names that rules can use.").table(tables.built);
    }
    if read.tables.iter().any(|table| table.needs_title) {
        document.paragraph("A table marked * needs a title of its own: put a heading such as `##### Wages` above it.");
    }
    for (table, cause) in &read.passed_over {
        document.paragraph(format!("The starter block does not read `{table}`: {cause}."));
    }
    if let Some(reason) = &read.left_blank {
        let why = if read.passed_over.is_empty() { reason } else { "no table of earnings could be read" };
        document.paragraph(format!(
            "There is no figure yet, as {why}. The block's `earn` line is blank: write there what your rules pay."
        ));
    }
    document
}
