//! Which writer a file's name asks for, and the files that it makes, in memory.

use std::path::{Path, PathBuf};

use downtime_data::DataFormat;
use downtime_engine::parallel;
use downtime_report::Document;
use downtime_report::chart::Picture;
use downtime_report::write::{SIGNATURE, homebrewery, html, markdown, pictures};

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

impl From<Paper> for downtime_pdf::Paper {
    fn from(paper: Paper) -> Self {
        match paper {
            Paper::A4 => Self::A4,
            Paper::Letter => Self::Letter,
        }
    }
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
        matches!(self, Self::Html | Self::Pdf) || last.is_none_or(|line| line == SIGNATURE)
    }

    /// The report at `path`, which comes last, after any files that it links to.
    pub fn render(self, document: &Document, path: &Path, paper: Paper) -> Result<Vec<File>, String> {
        let mut files = Vec::new();
        let bytes = match self {
            Self::Html => html::page(document).into_bytes(),
            Self::Pdf => downtime_pdf::pdf(document, paper.into())?,
            Self::Homebrewery => homebrewery(document).into_bytes(),
            Self::Markdown => {
                let folder = format!("{}-charts", path.file_stem().unwrap_or_default().to_string_lossy());
                files.extend(pictures(document).into_iter().map(|(name, picture)| File {
                    path: path.with_file_name(&folder).join(format!("{name}.svg")),
                    bytes: picture.svg.into_bytes(),
                }));
                markdown(document, &folder).into_bytes()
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
        Ok([file("png", downtime_pdf::png(picture)?), file("svg", picture.svg.clone().into_bytes())])
    };
    parallel::try_each(&pictures(document), both).map(|files| files.concat())
}

/// The format of data that a file's extension asks for.
pub fn data_format(path: &Path) -> Option<DataFormat> {
    match extension(path).as_str() {
        "csv" => Some(DataFormat::Csv),
        "parquet" => Some(DataFormat::Parquet),
        _ => None,
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
