//! Homebrewery V3. It clips whatever overflows a page, so this writer measures each piece and lays out the pages itself.

mod pages;
mod pieces;

use crate::Document;
use crate::document::one_line;
use pages::Band;

const STYLE: &str = include_str!("brew.css");

pub fn homebrewery(document: &Document) -> String {
    let pieces = pieces::of(document);
    let pages = Vec::from_iter(pages::lay_out(&pieces).iter().map(|bands| page(bands)));
    let title = serde_json::Value::from(one_line(&document.title));
    let metadata = format!("title: {title}\ndescription: ''\nrenderer: V3\ntheme: 5ePHB\nlang: en");
    format!("```metadata\n{metadata}\n```\n\n```css\n{STYLE}```\n\n{}", pages.join("\n\\page\n\n"))
}

fn page(bands: &[Band]) -> String {
    let band = |band: &Band| match band {
        Band::Wide(shape) => format!("{{{{wide\n{}\n}}}}\n\n", shape.source),
        Band::Columns(shapes) => shapes.iter().map(|shape| format!("{}\n\n", shape.source)).collect(),
    };
    // A browser evens out only the columns that have something wide under them.
    let closing = if matches!(bands.last(), Some(Band::Columns(_))) { "<div class=\"wide\"></div>\n\n" } else { "" };
    bands.iter().map(band).collect::<String>() + closing + "{{pageNumber,auto}}\n"
}
