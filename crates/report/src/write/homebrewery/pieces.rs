//! The things that a page is made of, each with the ways in which it can be set and the room that those take.
//!
//! Lengths are CSS pixels, in the default theme with `brew.css` over it. Its fonts are not ours to embed, so text is
//! measured in the charts' font, at the size where that runs a little wider than each of them.

use crate::chart::{Lettering, NARROW, Painter, Picture};
use crate::document::one_line;
use crate::write::markdown::Dialect;
use crate::write::{columns, data_address};
use crate::{Block, Chart, Document, Table, Text};

/// The browser has 938. The rest allows for a line that wraps where it was not expected to.
pub const PAGE_HEIGHT: f64 = 922.0;
const PAGE_WIDTH: f64 = 672.0;
const COLUMN_WIDTH: f64 = 319.0;
pub const LINE: f64 = 16.0;
const GAP: f64 = 12.0;
const PROSE_SIZE: f64 = 13.0;
const TABLE_SIZE: f64 = 11.5;
/// For the title and each level of heading: the size, and the height of a line.
const HEADINGS: [(f64, f64); 4] = [(35.0, 34.0), (29.5, 28.0), (22.5, 23.0), (18.0, 18.0)];
/// Longer tables and listings are cut into parts.
const TALLEST_PART: f64 = PAGE_HEIGHT * 0.5;

/// Homebrewery looks for variables and page breaks before it reads backslashes or code, so only entities are safe.
const BREW: Dialect =
    Dialect { literal: |c| format!("&#{};", u32::from(c)), code: |code, _| format!("<code>{}</code>", entities(code)) };

/// Something that stays on one page.
#[derive(Default)]
pub struct Piece {
    pub in_column: Option<Shape>,
    pub across: Vec<Shape>,
    /// Whether it introduces the next piece, which has to come straight under it.
    pub leads: bool,
    /// Whether it can run on from one column into the next.
    pub flows: bool,
}

pub struct Shape {
    pub source: String,
    /// With the gap under it.
    pub height: f64,
    /// How much more room it is worth taking, to set the piece some other way.
    pub demerit: f64,
}

impl Shape {
    fn new(source: String, height: f64) -> Self {
        Self { source, height: height + GAP, demerit: 0.0 }
    }
}

impl Piece {
    /// Words, whose `height` depends on the width.
    fn words(source: String, height: impl Fn(f64) -> f64) -> Self {
        let in_column = Some(Shape::new(source.clone(), height(COLUMN_WIDTH)));
        Self { in_column, ..Self::wide(Shape::new(source, height(PAGE_WIDTH))) }
    }

    fn wide(shape: Shape) -> Self {
        Self { across: vec![shape], ..Self::default() }
    }
}

pub fn of(document: &Document) -> Vec<Piece> {
    let byline = document.author.iter().map(|author| format!("By {author}"));
    let title = Piece { in_column: None, ..heading(0, &document.title) };
    let notes = byline.chain(document.note_paragraphs()).map(|note| paragraph(&note.into()));
    let mut pieces: Vec<Piece> = std::iter::once(title).chain(notes).collect();
    let painter = Painter::new(document);
    for (place, block) in document.blocks.iter().enumerate() {
        let next = document.blocks.get(place + 1);
        let leads = matches!(next, Some(Block::Table(_) | Block::List(_) | Block::Code(_)));
        match block {
            Block::Heading { level, text, .. } => pieces.push(heading(*level, text)),
            Block::Lead(text) => pieces.push(paragraph(text)),
            Block::Paragraph(text) => pieces.push(Piece { leads, ..paragraph(text) }),
            Block::Note(note) => pieces.push(paragraph(&note.into())),
            Block::List(items) => pieces.extend(items.chunks(1).map(list_item)),
            Block::Callout { title, text, .. } => {
                let source = format!("{{{{note\n##### {}\n{}\n}}}}", BREW.escape(title), BREW.paragraph(text));
                let callout = Piece::words(source, |width| {
                    let lines = lines(title, 14.5, width - 14.0) + lines(&text.to_string(), TABLE_SIZE, width - 14.0);
                    lines * LINE + 30.0
                });
                pieces.push(Piece { leads, ..callout });
            }
            Block::Table(table) => pieces.extend(table_parts(table)),
            Block::Code(code) => pieces.extend(Vec::from_iter(code.lines()).chunks(20).map(listing)),
            Block::Chart(chart) => pieces.extend(chart_parts(chart, &painter)),
        }
    }
    pieces
}

fn heading(level: u8, text: &str) -> Piece {
    let (size, line) = HEADINGS[usize::from(level.min(3))];
    Piece { leads: true, ..Piece::words(BREW.heading(level, text), |width| lines(text, size, width) * line) }
}

fn paragraph(text: &Text) -> Piece {
    let mut piece = Piece::words(BREW.paragraph(text), |width| prose_height(text, width));
    // Any more is hard to read across a page.
    piece.across.retain(|shape| shape.height <= 3.0 * LINE + GAP);
    Piece { flows: true, ..piece }
}

fn list_item(item: &[Text]) -> Piece {
    let height = prose_height(&item[0], COLUMN_WIDTH - 1.4 * PROSE_SIZE);
    Piece { in_column: Some(Shape::new(BREW.list(item), height)), flows: true, ..Piece::default() }
}

fn listing(code: &[&str]) -> Piece {
    const LETTERS_ACROSS: usize = 86;
    let source = Vec::from_iter(code.iter().map(|line| entities(&one_line(line)))).join("&#10;");
    let lines: usize = code.iter().map(|line| textwrap::wrap(line, LETTERS_ACROSS).len()).sum();
    Piece::wide(Shape::new(format!("<pre><code>{source}</code></pre>"), lines as f64 * LINE + 22.0))
}

/// A table in parts, each under the headings. It can sit in a column if no cell would wrap there.
fn table_parts(table: &Table) -> Vec<Piece> {
    let headings: Vec<Text> = table.columns.iter().map(|column| Text::from(&column.heading)).collect();
    // Widths are written in whole percents, so each column needs room to be rounded up.
    let percents = (100.0 - headings.len() as f64).max(50.0);
    let [narrow, wide] =
        [COLUMN_WIDTH, PAGE_WIDTH].map(|room| columns::fit(table, TABLE_SIZE, room * percents / 100.0));
    let height = |row: &[Text], fit: &columns::Fit| {
        let cells = row.iter().zip(&fit.widths);
        let lines = cells.map(|(cell, width)| lines(&cell.to_string(), fit.size, width - columns::INSET + 0.5));
        lines.fold(1.0, f64::max) * LINE * fit.size / TABLE_SIZE
    };
    let shape = |rows: &[Vec<Text>], fit: &columns::Fit| {
        let percent = fit.widths.iter().sum::<f64>() / percents;
        let source = BREW.table(table, rows, &Vec::from_iter(fit.widths.iter().map(|it| (it / percent).ceil())));
        let zoom = fit.size / TABLE_SIZE;
        let source = if zoom < 1.0 { format!("{{{{zoom:{zoom:.2}\n{source}\n}}}}") } else { source };
        Shape::new(source, rows.iter().chain([&headings]).map(|row| height(row, fit)).sum())
    };
    let is_narrow = narrow.size == TABLE_SIZE && table.rows.iter().all(|row| height(row, &narrow) == LINE);
    let whole: f64 = table.rows.iter().map(|row| height(row, &wide)).sum();
    let even_part = whole / (whole / TALLEST_PART).ceil();
    let (mut parts, mut start, mut used) = (Vec::new(), 0, 0.0);
    for (index, row) in table.rows.iter().enumerate() {
        used += height(row, &wide);
        if used >= even_part || index + 1 == table.rows.len() {
            let rows = &table.rows[start..=index];
            parts.push(Piece { in_column: is_narrow.then(|| shape(rows, &narrow)), ..Piece::wide(shape(rows, &wide)) });
            (start, used) = (index + 1, 0.0);
        }
    }
    parts
}

/// A chart can be set a little smaller to fill a page, or in a column if it does not grow too tall there.
fn chart_parts(chart: &Chart, painter: &Painter) -> Vec<Piece> {
    let alt = chart.alt.replace(|c: char| c.is_control() || "\\`*{}[]<>|$&\"".contains(c), " ");
    let shape = |picture: &Picture, width: f64| {
        let source = format!("![{alt}]({}){{width:{width:.0}px}}", data_address(picture));
        Shape::new(source, picture.height * width / picture.width)
    };
    let part = |picture: &Picture| {
        let widest = f64::min(PAGE_WIDTH, (PAGE_HEIGHT - 110.0) * picture.width / picture.height);
        let smaller = |share: f64| {
            let shape = shape(picture, widest * share);
            Shape { demerit: 1.5 * (1.0 - share) * shape.height / share, ..shape }
        };
        Piece { across: [1.0, 0.9, 0.8].map(smaller).into(), ..Piece::default() }
    };
    let mut parts = Vec::from_iter(painter.draw_in_pages(chart).iter().map(part));
    if let [whole] = &mut *parts {
        let narrow = shape(&painter.draw(chart, NARROW), COLUMN_WIDTH);
        whole.in_column = Some(narrow).filter(|narrow| narrow.height < 1.7 * whole.across[0].height);
    }
    parts
}

fn prose_height(text: &Text, width: f64) -> f64 {
    lines(&text.to_string(), PROSE_SIZE, width) * LINE
}

fn lines(text: &str, size: f64, width: f64) -> f64 {
    Lettering { size, ..Lettering::LABEL }.wrap(text, width, usize::MAX).len() as f64
}

/// Code with all of its punctuation spelt out.
fn entities(code: &str) -> String {
    code.chars()
        .map(|c| if c.is_ascii_punctuation() && !"-./,".contains(c) { (BREW.literal)(c) } else { c.to_string() })
        .collect()
}
