//! A thin writer for each format. Each returns its files in memory.

mod columns;
mod homebrewery;
pub mod html;
mod markdown;
mod pdf;
mod terminal;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use terminal::terminal;

use super::chart::{Painter, Picture, WIDE};
use super::{Block, Document};
use crate::parallel;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Html,
    Pdf,
    Markdown,
    Homebrewery,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

/// The choices that a file's extension leaves open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub paper: Paper,
    /// Whether `.md` means Homebrewery's dialect.
    pub homebrewery: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Format {
    /// The format that a file's extension asks for.
    pub fn of(path: &Path, style: Style) -> Option<Self> {
        match extension(path).as_str() {
            "html" | "htm" => Some(Self::Html),
            "pdf" => Some(Self::Pdf),
            "md" | "markdown" => Some(if style.homebrewery { Self::Homebrewery } else { Self::Markdown }),
            _ => None,
        }
    }

    /// Whether this text may be replaced by a report. Markdown is what designers write in, so only an earlier report may.
    pub fn may_replace(self, old: &str) -> bool {
        let last = old.trim_end().lines().next_back();
        matches!(self, Self::Html | Self::Pdf) || last.is_none_or(|line| line == markdown::SIGNATURE)
    }

    /// The report at `path`, which comes last, after any files that it links to.
    pub fn render(self, document: &Document, path: &Path, paper: Paper) -> Result<Vec<File>, String> {
        let mut files = Vec::new();
        let bytes = match self {
            Self::Html => html::page(document).into_bytes(),
            Self::Pdf => pdf::pdf(document, paper)?,
            Self::Homebrewery => homebrewery::homebrewery(document).into_bytes(),
            Self::Markdown => {
                let folder = format!("{}-charts", path.file_stem().unwrap_or_default().to_string_lossy());
                files.extend(pictures(document).into_iter().map(|(name, picture)| File {
                    path: path.with_file_name(&folder).join(format!("{name}.svg")),
                    bytes: picture.svg.into_bytes(),
                }));
                markdown::markdown(document, &folder).into_bytes()
            }
        };
        files.push(File { path: path.to_owned(), bytes });
        Ok(files)
    }
}

/// Each chart as SVG and as PNG, in `folder`.
pub fn chart_files(document: &Document, folder: &Path) -> Result<Vec<File>, String> {
    let both = |(name, picture): &(String, Picture)| {
        let file = |extension: &str, bytes| File { path: folder.join(format!("{name}.{extension}")), bytes };
        Ok([file("png", picture.png()?), file("svg", picture.svg.clone().into_bytes())])
    };
    parallel::try_each(&pictures(document), both).map(|files| files.concat())
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The charts' file names. A title would change with its finding, and break links, so the name is its place and kind.
fn chart_names(document: &Document) -> impl Iterator<Item = String> {
    document.charts().enumerate().map(|(index, chart)| format!("{:02}-{}", index + 1, chart.plot.kind()))
}

/// Each chart's name, with its picture at the width of a page.
fn pictures(document: &Document) -> Vec<(String, Picture)> {
    let painter = Painter::new(document);
    let charts: Vec<_> = chart_names(document).zip(document.charts()).collect();
    parallel::each(&charts, |(name, chart)| (name.clone(), painter.draw(chart, WIDE)))
}

/// Where a table of contents goes: before the first section, in a document with enough of them to need one.
fn contents_position(document: &Document) -> Option<usize> {
    let mut headings = document.blocks.iter().enumerate().filter(|(_, block)| matches!(block, Block::Heading { .. }));
    let first = headings.next()?.0;
    headings.nth(1).map(|_| first)
}
