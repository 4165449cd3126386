//! Homebrewery V3. It clips whatever overflows a page, so this writer estimates heights and breaks the pages itself.
//!
//! Prose flows in the two columns. Tables, charts and code span them both.

use super::data_address;
use super::markdown::Dialect;
use crate::chart::Painter;
use crate::document::one_line;
use crate::{Block, Document, Table, Text};

// Lengths are CSS pixels in the default theme, on the safe side.
const PAGE_HEIGHT: f64 = 880.0;
const PAGE_WIDTH: f64 = 670.0;
const LINE: f64 = 17.0;
const GAP: f64 = 16.0;
const COLUMN_CHARACTERS: usize = 46;
const PAGE_CHARACTERS: usize = 100;

/// Homebrewery looks for variables and page breaks before it reads backslashes or code, so only entities are safe.
const BREW: Dialect =
    Dialect { literal: |c| format!("&#{};", u32::from(c)), code: |code, _| format!("<code>{}</code>", entities(code)) };

/// Something that stays on one page.
struct Piece {
    source: String,
    /// In a column, or across the page if it is `wide`.
    height: f64,
    wide: bool,
    heading: bool,
}

impl Piece {
    fn column(source: String, height: f64) -> Self {
        Self { source, height: height + GAP, wide: false, heading: false }
    }

    fn wide(source: String, height: f64) -> Self {
        Self { wide: true, ..Self::column(source, height) }
    }
}

pub fn homebrewery(document: &Document) -> String {
    let mut pieces = pieces(document);
    // A heading spans the page if what it introduces does.
    for index in (1..pieces.len()).rev() {
        if pieces[index - 1].heading && pieces[index].wide {
            pieces[index - 1].wide = true;
        }
    }
    let page = |pieces: &[Piece]| {
        let runs = pieces.chunk_by(|a, b| a.wide == b.wide).map(|run| {
            let source = run.iter().map(|piece| piece.source.as_str()).collect::<Vec<_>>().join("\n\n");
            if run[0].wide { format!("{{{{wide\n{source}\n}}}}") } else { source }
        });
        runs.collect::<Vec<_>>().join("\n\n") + "\n\n{{pageNumber,auto}}\n"
    };
    format!(
        "```metadata\ntitle: {}\ndescription: ''\nrenderer: V3\ntheme: 5ePHB\nlang: en\n```\n\n{}",
        serde_json::Value::from(one_line(&document.title)),
        paginate(&pieces).into_iter().map(page).collect::<Vec<_>>().join("\n\\page\n\n"),
    )
}

fn pieces(document: &Document) -> Vec<Piece> {
    let prose = |source: String, text: &str| Piece::column(source, lines(text, COLUMN_CHARACTERS) * LINE);
    let mut opening = BREW.opening(document).into_iter();
    let title = opening.next().map(|title| Piece::wide(title, lines(&document.title, 34) * 40.0));
    let mut pieces: Vec<Piece> =
        title.into_iter().chain(opening.map(|source| prose(source.clone(), &source))).collect();
    let painter = Painter::new(document);
    for block in &document.blocks {
        match block {
            Block::Heading { level, text, .. } => {
                let piece = Piece::column(BREW.heading(*level, text), lines(text, 20) * 30.0);
                pieces.push(Piece { heading: true, ..piece });
            }
            Block::Lead(text) | Block::Paragraph(text) => pieces.push(prose(BREW.paragraph(text), &text.to_string())),
            Block::Note(note) => pieces.push(prose(BREW.paragraph(&note.into()), note)),
            Block::List(items) => {
                pieces.extend(items.chunks(1).map(|item| prose(BREW.list(item), &item[0].to_string())));
            }
            Block::Callout { title, text, .. } => {
                let source = format!("{{{{note\n##### {}\n{}\n}}}}", BREW.escape(title), BREW.paragraph(text));
                let height = (lines(title, 30) + lines(&text.to_string(), 42)) * LINE;
                pieces.push(Piece::column(source, height + 2.0 * GAP));
            }
            Block::Table(table) => pieces.extend(table_pieces(table)),
            Block::Code(code) => pieces.extend(code.lines().collect::<Vec<_>>().chunks(24).map(|part| {
                let source = part.iter().map(|line| entities(&one_line(line))).collect::<Vec<_>>().join("&#10;");
                let height = part.iter().map(|line| lines(line, 76)).sum::<f64>() * LINE;
                Piece::wide(format!("<pre><code>{source}</code></pre>"), height + 2.0 * GAP)
            })),
            Block::Chart(chart) => pieces.extend(painter.draw_in_pages(chart).into_iter().map(|picture| {
                let scale = f64::min(PAGE_WIDTH / picture.width, (PAGE_HEIGHT - 110.0) / picture.height);
                // Multiplying lets the parchment show through the chart's white.
                let source = format!(
                    "![{}]({}){{width:{:.0}px,mix-blend-mode:multiply}}",
                    chart.alt.replace(|c: char| c.is_control() || "\\`*{}[]<>|$&\"".contains(c), " "),
                    data_address(&picture),
                    picture.width * scale,
                );
                Piece::wide(source, picture.height * scale)
            })),
        }
    }
    pieces
}

/// A table in parts of under half a page, each under the headings.
fn table_pieces(table: &Table) -> Vec<Piece> {
    let headings: Vec<Text> = table.columns.iter().map(|column| Text::from(&column.heading)).collect();
    let length = |cell: &Text| cell.to_string().chars().count();
    let longest = |column| table.rows.iter().chain([&headings]).filter_map(|row| row.get(column)).map(length).max();
    let widths: Vec<usize> = (0..headings.len()).map(|column| longest(column).unwrap_or(0) + 2).collect();
    // A browser shares out the width roughly in proportion to each column's longest cell.
    let total = widths.iter().sum::<usize>().max(PAGE_CHARACTERS);
    let height = |row: &[Text]| {
        let cells =
            row.iter().zip(&widths).map(|(cell, width)| lines(&cell.to_string(), width * PAGE_CHARACTERS / total));
        cells.fold(1.0, f64::max) * LINE
    };
    let (mut pieces, mut start, mut used) = (Vec::new(), 0, height(&headings));
    for (index, row) in table.rows.iter().enumerate() {
        used += height(row);
        if table.rows.get(index + 1).is_none_or(|next| used + height(next) >= PAGE_HEIGHT / 2.0 - GAP) {
            pieces.push(Piece::wide(BREW.table(table, &table.rows[start..=index]), used));
            (start, used) = (index + 1, height(&headings));
        }
    }
    pieces
}

fn paginate(mut pieces: &[Piece]) -> Vec<&[Piece]> {
    let mut pages = Vec::new();
    while !pieces.is_empty() {
        let fitting = (1..=pieces.len()).take_while(|&count| height(&pieces[..count]) <= PAGE_HEIGHT).count();
        let ends_well = |&count: &usize| count == pieces.len() || !pieces[count - 1].heading;
        let (page, rest) = pieces.split_at((1..=fitting).rfind(ends_well).unwrap_or(fitting.max(1)));
        pages.push(page);
        pieces = rest;
    }
    pages
}

/// The height of some pieces on one page. Columns are taken to break only between pieces, which errs on the tall side.
fn height(pieces: &[Piece]) -> f64 {
    let sum = |pieces: &[Piece]| pieces.iter().map(|piece| piece.height).sum::<f64>();
    let run_height = |run: &[Piece]| {
        let breaks = (1..run.len()).filter(|&at| !run[0].wide && !run[at - 1].heading);
        breaks.map(|at| sum(&run[..at]).max(sum(&run[at..]))).fold(sum(run), f64::min)
    };
    pieces.chunk_by(|a, b| a.wide == b.wide).map(run_height).sum()
}

fn lines(text: &str, characters: usize) -> f64 {
    textwrap::wrap(text, characters.max(4)).len() as f64
}

/// Code with all of its punctuation spelt out.
fn entities(code: &str) -> String {
    code.chars()
        .map(|c| if c.is_ascii_punctuation() && !"-./,".contains(c) { (BREW.literal)(c) } else { c.to_string() })
        .collect()
}
