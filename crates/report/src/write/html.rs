//! One HTML file that needs no other, and no script.

use serde_json::json;

use super::contents_position;
use crate::chart::{NARROW, Painter, WIDE};
use crate::document::one_line;
use crate::{Align, Block, Document, Inline, Table, Text, Topic};
use downtime_engine::parallel;

/// Styles for [`fragment`]. Every rule is confined to the `report` class, so it can join another page.
pub const STYLESHEET: &str = include_str!("report.css");

pub fn page(document: &Document) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en-GB\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\nbody {{ margin: 0; padding: clamp(14px, 4vw, 48px); background: #fff; }}\n\
         {STYLESHEET}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
        escape(&document.title),
        fragment(document),
    )
}

/// The report as an `article`, to go inside another page.
pub fn fragment(document: &Document) -> String {
    let mut out = String::from("<article class=\"report\">\n");
    if !document.title.is_empty() {
        out += &format!("<h1>{}</h1>\n", escape(&document.title));
    }
    if let Some(author) = &document.author {
        out += &format!("<p class=\"author\">{}</p>\n", escape(author));
    }
    for note in document.note_paragraphs() {
        out += &format!("<p class=\"notes\">{}</p>\n", escape(&note));
    }
    let painter = Painter::new(document);
    let placed = Vec::from_iter(document.blocks.iter().enumerate());
    let blocks = parallel::each(&placed, |(position, item)| block(item, *position, &painter));
    let contents_at = contents_position(document);
    let mut unfold = "";
    for (position, (block, markup)) in document.blocks.iter().zip(&blocks).enumerate() {
        if contents_at == Some(position) {
            out += &contents(document);
        }
        if block.opens().is_some() {
            out += std::mem::take(&mut unfold);
        }
        if block.opens() == Some(Topic::Appendix) {
            out += &format!("<details>\n<summary>{markup}</summary>\n");
            unfold = "</details>\n";
        } else {
            out += &format!("{markup}\n");
        }
    }
    out + unfold + "</article>\n"
}

fn block(block: &Block, position: usize, painter: &Painter) -> String {
    match block {
        Block::Heading { level, text, .. } => {
            let (rank, id) = (level.clamp(&1, &3) + 1, anchor(text, position));
            let topic = block.opens().map(|topic| format!(" data-topic={}", json!(topic))).unwrap_or_default();
            format!("<h{rank} id=\"{id}\"{topic}>{}</h{rank}>", escape(text))
        }
        Block::Lead(text) if text.is_all_strong() => format!("<p class=\"lead headline\">{}</p>", words(text)),
        Block::Lead(text) => format!("<p class=\"lead\">{}</p>", words(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", words(text)),
        Block::Note(note) => format!("<p class=\"notes\">{}</p>", escape(note)),
        Block::List(items) => {
            format!("<ul>\n{}</ul>", items.iter().map(|item| format!("<li>{}</li>\n", words(item))).collect::<String>())
        }
        Block::Table(table) => grid(table),
        Block::Callout { tone, title, text } => {
            format!("<aside class={}><strong>{}</strong><p>{}</p></aside>", json!(tone), escape(title), words(text))
        }
        Block::Code(code) => {
            format!("<pre><code>{}</code></pre>", code.lines().map(escape).collect::<Vec<_>>().join("\n"))
        }
        // Shrinking one drawing would make its labels too small for a phone, so each chart is laid out twice.
        Block::Chart(chart) => format!(
            "<figure>\n<div class=\"wide\">{}</div>\n<div class=\"narrow\">{}</div>\n</figure>",
            painter.draw(chart, WIDE).svg,
            painter.draw(chart, NARROW).svg,
        ),
    }
}

fn contents(document: &Document) -> String {
    let body = document.blocks.iter().take_while(|block| block.opens() != Some(Topic::Appendix));
    let entries =
        body.enumerate().skip_while(|(_, block)| block.opens().is_none()).filter_map(|(position, block)| match block {
            Block::Heading { level: level @ ..=2, text, .. } => Some(format!(
                "<li class=\"level-{level}\"><a href=\"#{}\">{}</a></li>\n",
                anchor(text, position),
                escape(text)
            )),
            _ => None,
        });
    format!(
        "<nav aria-label=\"Contents\"><strong>Contents</strong>\n<ul>\n{}</ul></nav>\n",
        entries.collect::<String>()
    )
}

/// An id that reads like the heading, and that its position keeps unique.
fn anchor(heading: &str, position: usize) -> String {
    let words: Vec<&str> =
        heading.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{}-{position}", words.join("-").to_lowercase())
}

fn grid(table: &Table) -> String {
    let class = |align| if align == Align::Right { " class=\"number\"" } else { "" };
    let mut out = String::from("<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>");
    for column in &table.columns {
        out += &format!("<th scope=\"col\"{}>{}</th>", class(column.align), escape(&column.heading));
    }
    out += "</tr></thead>\n<tbody>\n";
    for row in &table.rows {
        let cells = row.iter().zip(&table.columns).map(|(cell, column)| {
            let prose = cell.to_string().chars().count() > 18 && column.align == Align::Left;
            format!("<td{}>{}</td>", if prose { " class=\"prose\"" } else { class(column.align) }, words(cell))
        });
        out += &format!("<tr>{}</tr>\n", cells.collect::<String>());
    }
    out + "</tbody></table></div>"
}

fn words(text: &Text) -> String {
    let inline = |inline: &Inline| match inline {
        Inline::Plain(words) => escape(words),
        Inline::Strong(words) => format!("<strong>{}</strong>", escape(words)),
        Inline::Code(words) | Inline::Flag { flag: words, .. } => format!("<code>{}</code>", escape(words)),
    };
    text.0.iter().map(inline).collect()
}

fn escape(text: &str) -> String {
    html_escape::encode_text(&one_line(text)).into_owned()
}
