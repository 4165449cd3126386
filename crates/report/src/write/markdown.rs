//! Ordinary Markdown, as GitHub and Obsidian read it. Homebrewery's writer shares its lists and tables.

use super::{chart_names, data_address, pictures};
use crate::document::one_line;
use crate::{Align, Block, Column, Document, Inline, Table, Text};

/// How a dialect keeps text from becoming markup.
pub struct Dialect {
    /// Spells a character that would otherwise mean something.
    pub literal: fn(char) -> String,
    /// Spells a piece of code, given whether it is in a table.
    pub code: fn(&str, bool) -> String,
}

const GITHUB: Dialect = Dialect { literal: |c| format!("\\{c}"), code: code_span };

/// The report, linking to charts in `folder` beside it. Without a folder, the charts go inside it.
pub fn markdown(document: &Document, folder: Option<&str>) -> String {
    let mut parts = GITHUB.opening(document);
    let addresses: Vec<String> = match folder {
        Some(folder) => chart_names(document).map(|name| format!("{}/{name}.svg", link(folder))).collect(),
        None => pictures(document).iter().map(|(_, picture)| data_address(picture)).collect(),
    };
    let mut addresses = addresses.into_iter();
    parts.extend(document.blocks.iter().map(|block| match block {
        Block::Heading { level, text, .. } => GITHUB.heading(*level, text),
        Block::Lead(text) | Block::Paragraph(text) => GITHUB.paragraph(text),
        Block::Note(note) => GITHUB.paragraph(&note.into()),
        Block::List(items) => GITHUB.list(items),
        Block::Table(table) => GITHUB.table(table, &table.rows, &[]),
        Block::Callout { title, text, .. } => {
            format!("> {}\n>\n> {}", GITHUB.paragraph(&Text::new().strong(title)), GITHUB.paragraph(text))
        }
        Block::Code(code) => {
            let fence = fence(code, 3);
            format!("{fence}\n{}\n{fence}", code.lines().map(one_line).collect::<Vec<_>>().join("\n"))
        }
        Block::Chart(chart) => {
            format!("![{}]({})", GITHUB.escape(&chart.alt), addresses.next().unwrap_or_default())
        }
    }));
    parts.join("\n\n") + "\n"
}

impl Dialect {
    /// The title, the author and the notes.
    pub fn opening(&self, document: &Document) -> Vec<String> {
        let byline = document.author.iter().map(|author| format!("By {author}"));
        let paragraphs = byline.chain(document.note_paragraphs()).map(|text| self.paragraph(&text.into()));
        std::iter::once(self.heading(0, &document.title)).chain(paragraphs).collect()
    }

    pub fn heading(&self, level: u8, text: &str) -> String {
        format!("{} {}", "#".repeat(usize::from(level.min(3)) + 1), self.escape(text))
    }

    pub fn paragraph(&self, text: &Text) -> String {
        let line = self.words(text, false);
        let line = line.trim();
        // What would start a list, a rule or an underlined heading matters only at the start of a line.
        let (digits, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len()));
        match rest.chars().next() {
            Some(mark @ ('-' | '+' | '=')) if digits.is_empty() => format!("{}{}", (self.literal)(mark), &rest[1..]),
            Some(mark @ ('.' | ')')) if !digits.is_empty() && (rest.len() == 1 || rest[1..].starts_with(' ')) => {
                format!("{digits}{}{}", (self.literal)(mark), &rest[1..])
            }
            _ => line.to_owned(),
        }
    }

    pub fn list(&self, items: &[Text]) -> String {
        items.iter().map(|item| format!("- {}", self.paragraph(item))).collect::<Vec<_>>().join("\n")
    }

    /// Some rows of a table, under its headings. Only Homebrewery reads the columns' `percentages` of its width.
    pub fn table(&self, table: &Table, rows: &[Vec<Text>], percentages: &[f64]) -> String {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let rule = |(index, column): (usize, &Column)| {
            let width = percentages.get(index).map(|share| format!("{share}%--")).unwrap_or_default();
            if column.align == Align::Right { format!("--{width}:") } else { format!(":--{width}") }
        };
        let mut lines = vec![
            line(table.columns.iter().map(|column| self.escape(&column.heading)).collect()),
            line(table.columns.iter().enumerate().map(rule).collect()),
        ];
        lines.extend(rows.iter().map(|row| line(row.iter().map(|cell| self.words(cell, true)).collect())));
        lines.join("\n")
    }

    fn words(&self, text: &Text, in_table: bool) -> String {
        let inline = |inline: &Inline| match inline {
            Inline::Strong(words) if !words.trim().is_empty() => {
                let space = |there: bool| if there { " " } else { "" };
                let (before, after) = (space(words.starts_with(' ')), space(words.ends_with(' ')));
                format!("{before}**{}**{after}", self.escape(words.trim()))
            }
            Inline::Plain(words) | Inline::Strong(words) => self.escape(words),
            Inline::Code(words) | Inline::Flag { flag: words, .. } => (self.code)(&one_line(words), in_table),
        };
        text.0.iter().map(inline).collect()
    }

    pub fn escape(&self, text: &str) -> String {
        let characters: Vec<char> = one_line(text).chars().collect();
        let spell = |(index, &c): (usize, &char)| {
            let (before, after) =
                (index.checked_sub(1).map(|index| characters[index]), characters.get(index + 1).copied());
            let special = match c {
                '\\' | '`' | '*' | '{' | '}' | '[' | ']' | '<' | '>' | '#' | '|' | '~' | '^' | '$' | '&' => true,
                '_' => !(before.is_some_and(char::is_alphanumeric) && after.is_some_and(char::is_alphanumeric)),
                // Emoji codes and definition lists.
                ':' => after.is_some_and(|next| next != ' ') || before.is_none_or(|last| last == ':'),
                // Obsidian's highlights and comments.
                '=' | '%' => after == Some(c) || before == Some(c),
                _ => false,
            };
            if special { (self.literal)(c) } else { c.to_string() }
        };
        characters.iter().enumerate().map(spell).collect()
    }
}

fn code_span(code: &str, in_table: bool) -> String {
    let (fence, pad) = (fence(code, 1), if code.contains('`') { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", if in_table { code.replace('|', "\\|") } else { code.to_owned() })
}

/// More backticks than any run of them in the code.
fn fence(code: &str, least: usize) -> String {
    "`".repeat(code.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn link(folder: &str) -> String {
    let encode = |byte: u8| match byte {
        b'-' | b'_' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    folder.bytes().map(encode).collect()
}
