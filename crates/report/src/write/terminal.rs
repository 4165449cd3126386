//! Wrapped text and tables for a terminal. Charts are left out.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, TableStyle, Width};
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

use crate::document::one_line;
use crate::{Align, Block, Document, Inline, Table, Text, Tone};

/// Prose is hard to read in longer lines than this, however wide the window.
const WIDEST_PROSE: usize = 100;
const BOLD: &str = "\x1b[1m";
const RESET: &str = "\x1b[0m";

/// The document as text, with ANSI styles. Print it through `anstream`, which drops them when they are not wanted.
pub fn terminal(document: &Document, width: usize) -> String {
    let wrap = |text: &str, first: &str, rest: &str| {
        let options = Options::new(width.clamp(20, WIDEST_PROSE)).initial_indent(first).subsequent_indent(rest);
        textwrap::fill(text, options.break_words(false).word_splitter(WordSplitter::NoHyphenation))
    };
    let heading = |text: &str| wrap(&styled(BOLD, text), "", "");
    let mut out = if document.title.is_empty() { String::new() } else { heading(&document.title) + "\n\n" };
    for block in &document.blocks {
        out += &match block {
            Block::Heading { text, .. } => heading(text),
            Block::Lead(text) | Block::Paragraph(text) => wrap(&words(text), "", ""),
            Block::Note(note) => wrap(&one_line(note), "", ""),
            Block::List(items) => {
                items.iter().map(|item| wrap(&words(item), "- ", "  ")).collect::<Vec<_>>().join("\n")
            }
            Block::Table(table) => grid(table, width),
            Block::Callout { tone, title, text } => {
                let style = match tone {
                    Tone::Note => BOLD,
                    Tone::Good => "\x1b[1;32m",
                    Tone::Warning => "\x1b[1;33m",
                    Tone::Bad => "\x1b[1;31m",
                };
                [wrap(&styled(style, title), "", ""), wrap(&words(text), "  ", "  ")].join("\n").trim_end().to_owned()
            }
            Block::Code(code) => {
                code.lines().map(|line| format!("    {}", one_line(line))).collect::<Vec<_>>().join("\n")
            }
            Block::Chart(_) => continue,
        };
        out += if matches!(block, Block::Heading { .. }) { "\n" } else { "\n\n" };
    }
    out.trim_end().to_owned() + "\n"
}

fn styled(style: &str, text: &str) -> String {
    format!("{style}{}{RESET}", one_line(text))
}

fn words(text: &Text) -> String {
    let inline = |inline: &Inline| match inline {
        Inline::Plain(words) => one_line(words),
        Inline::Strong(words) => styled(BOLD, words),
        Inline::Code(words) | Inline::Flag { flag: words, .. } => format!("`{}`", one_line(words)),
    };
    text.0.iter().map(inline).collect()
}

fn grid(table: &Table, width: usize) -> String {
    let cells: Vec<Vec<String>> =
        table.rows.iter().map(|row| row.iter().map(|cell| one_line(&cell.to_string())).collect()).collect();
    let mut grid = comfy_table::Table::new();
    grid.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')))
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(width.clamp(20, 1000) as u16)
        .set_header(table.columns.iter().map(|column| one_line(&column.heading)))
        .add_rows(cells.clone());
    for (index, (drawn, column)) in grid.column_iter_mut().zip(&table.columns).enumerate() {
        let padding = if index == 0 { 0 } else { 2 };
        drawn.set_padding((padding, 0));
        // A figure stays on one line and a word stays whole, even if the table must then outgrow the window.
        let texts = cells.iter().filter_map(|row| row.get(index)).map(String::as_str);
        let unbroken: Vec<&str> = match column.align {
            Align::Right => texts.collect(),
            Align::Left => texts.flat_map(|text| text.split(' ')).collect(),
        };
        let least = unbroken.into_iter().chain(column.heading.split(' ')).map(display_width).max().unwrap_or(0);
        if column.align == Align::Right {
            drawn.set_cell_alignment(CellAlignment::Right);
        }
        drawn.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(least.min(40) as u16 + padding)));
    }
    grid.trim_fmt()
}
