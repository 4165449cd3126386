//! A thin writer for each format that is text.

mod columns;
mod homebrewery;
pub mod html;
mod manuscript;
mod markdown;
mod terminal;
#[cfg(test)]
mod tests;

pub use homebrewery::homebrewery;
pub use manuscript::{Manuscript, Paper, manuscript};
pub use markdown::markdown;
pub use terminal::terminal;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Document;
use super::chart::{Painter, Picture, WIDE};
use downtime_engine::parallel;

/// The charts' file names. A title would change with its finding, and break links, so the name is its place and kind.
fn chart_names(document: &Document) -> impl Iterator<Item = String> {
    document.charts().enumerate().map(|(index, chart)| format!("{:02}-{}", index + 1, chart.plot.kind()))
}

/// Each chart's name, with its picture at the width of a page.
pub fn pictures(document: &Document) -> Vec<(String, Picture)> {
    let painter = Painter::new(document);
    let charts: Vec<_> = chart_names(document).zip(document.charts()).collect();
    parallel::each(&charts, |(name, chart)| (name.clone(), painter.draw(chart, WIDE)))
}

/// An address that holds the picture itself.
fn data_address(picture: &Picture) -> String {
    format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(&picture.svg))
}

/// Where a table of contents goes: before the first section, in a document with enough of them to need one.
fn contents_position(document: &Document) -> Option<usize> {
    let mut sections = document.blocks.iter().enumerate().filter(|(_, block)| block.opens().is_some());
    let first = sections.next()?.0;
    sections.nth(1).map(|_| first)
}
