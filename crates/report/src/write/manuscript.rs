//! A document laid out for the PDF's typesetter, which the site loads apart from all the rest.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{columns, contents_position};
use crate::chart::Painter;
use crate::{Block, Document, Topic, one_line};

#[derive(Clone, Copy)]
pub struct Paper {
    /// As typst calls it.
    name: &'static str,
    /// In points.
    text_width: f64,
}

impl Paper {
    pub const A4: Self = Self { name: "a4", text_width: 470.0 };
    pub const LETTER: Self = Self { name: "us-letter", text_width: 487.0 };
}

/// What the PDF's template reads, by file name: the document, and its charts.
pub type Manuscript = HashMap<String, String>;

pub fn manuscript(document: &Document, paper: Paper) -> Manuscript {
    let mut files = HashMap::new();
    let painter = Painter::new(document);
    let describe = |block: &Block| match block {
        Block::Code(code) => json!({ "kind": "code", "content": code.lines().collect::<Vec<_>>() }),
        Block::Chart(chart) => {
            let parts = painter.draw_in_pages(chart).into_iter().map(|picture| {
                let (file, shape) = (format!("{}.svg", files.len()), picture.height / picture.width);
                files.insert(file.clone(), picture.svg);
                json!({ "file": file, "alt": chart.alt, "shape": shape })
            });
            json!({ "kind": "chart", "content": parts.collect::<Vec<_>>() })
        }
        Block::Table(table) => {
            let size = if table.columns.len() > 7 { 7.5 } else { 8.3 };
            let columns::Fit { size, widths } = columns::fit(table, size, paper.text_width);
            json!({ "kind": "table", "content": { "columns": table.columns, "rows": table.rows, "size": size, "widths": widths } })
        }
        other => json!(other),
    };
    let mut report = json!({
        "title": document.title,
        "author": document.author,
        "notes": document.note_paragraphs(),
        "paper": paper.name,
        "text_width": paper.text_width,
        "contents_at": contents_position(document).filter(|_| document.sections().any(|(topic, _)| topic == Topic::Appendix)),
        "blocks": document.blocks.iter().map(describe).collect::<Vec<_>>(),
    });
    flatten(&mut report);
    files.insert("report.json".to_owned(), report.to_string());
    files
}

/// Puts every string on one line.
fn flatten(value: &mut Value) {
    match value {
        Value::String(text) => *text = one_line(text),
        Value::Array(items) => items.iter_mut().for_each(flatten),
        Value::Object(fields) => fields.values_mut().for_each(flatten),
        _ => {}
    }
}
