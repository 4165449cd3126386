//! The reports, charts and data that a command was asked to write.

use std::path::{Path, PathBuf};

use super::batch::{cannot_write, refused};
use super::{Batch, Replace, Sealed};
use downtime_data::DataFormat;
use downtime_engine::parallel;
use downtime_report::chart::Picture;
use downtime_report::write::{homebrewery, html, markdown, pictures};
use downtime_report::{Data, Document};
use downtime_rules::language::Diagnostic;

#[derive(clap::Args, Debug)]
pub struct Outputs {
    /// Write a report as .html, .pdf or .md; this can be repeated
    #[arg(long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
    /// Write a .md report in pages for the Homebrewery, with its charts inside it
    #[arg(long, requires = "reports")]
    homebrewery: bool,
    /// The paper size of a .pdf report
    #[arg(long, value_enum, ignore_case = true, requires = "reports")]
    paper: Option<Paper>,
    /// Write each chart into this folder, as SVG and PNG
    #[arg(long, value_name = "FOLDER")]
    charts: Option<PathBuf>,
    /// Write the figures as .csv or .parquet
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Paper {
    A4,
    Letter,
}

impl Outputs {
    /// Finds what would stop the files being written, so that it is known before a long analysis.
    pub fn check(&self, batch: &Batch) -> Result<(), Diagnostic> {
        for path in &self.reports {
            batch.check(path, Replace::Our(report_format(path)?))?;
        }
        if let Some(path) = &self.data {
            batch.check(path, Replace::OurData(data_format(path)?))?;
        }
        self.charts.iter().try_for_each(|folder| batch.check(&folder.join("01.svg"), Replace::Anything))
    }

    pub fn wants_document(&self) -> bool {
        !self.reports.is_empty() || self.charts.is_some()
    }

    /// Adds the reports and the charts, and returns their places.
    pub fn add_document(&self, document: &Document, batch: &mut Batch) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut add = |path: &Path, kind: Sealed, bytes: &[u8]| batch.add(path, &kind.seal(bytes), Replace::Our(kind));
        for path in &self.reports {
            let format = report_format(path)?;
            let bytes = match format {
                Sealed::Html => html::page(document).into(),
                Sealed::Pdf => {
                    downtime_pdf::pdf(document, self.paper()).map_err(|reason| cannot_write(path, reason))?
                }
                _ if self.homebrewery => homebrewery(document).into(),
                _ => {
                    let folder = format!("{}-charts", path.file_stem().unwrap_or_default().to_string_lossy());
                    for (name, picture) in pictures(document) {
                        add(
                            &path.with_file_name(&folder).join(format!("{name}.svg")),
                            Sealed::Svg,
                            picture.svg.as_bytes(),
                        )?;
                    }
                    markdown(document, Some(&folder)).into()
                }
            };
            add(path, format, &bytes)?;
        }
        let charts = self.charts.as_ref().filter(|_| document.charts().next().is_some());
        if let Some(folder) = charts {
            let pictures = pictures(document);
            let draw = |(_, picture): &(String, Picture)| downtime_pdf::png(picture);
            let bitmaps = parallel::try_each(&pictures, draw).map_err(|reason| cannot_write(folder, reason))?;
            for ((name, picture), bitmap) in pictures.iter().zip(bitmaps) {
                add(&folder.join(format!("{name}.png")), Sealed::Png, &bitmap)?;
                add(&folder.join(format!("{name}.svg")), Sealed::Svg, picture.svg.as_bytes())?;
            }
        }
        Ok(self.reports.iter().chain(charts).cloned().collect())
    }

    /// Adds the data file, if one was asked for, holding only one part of its rows at a time.
    pub fn add_data(
        &self,
        parts: impl Iterator<Item = Result<Data, Diagnostic>>,
        batch: &mut Batch,
    ) -> Result<(), Diagnostic> {
        let Some(path) = &self.data else { return Ok(()) };
        let format = data_format(path)?;
        batch.stream(path, Replace::OurData(format), |file| {
            let mut failure = None;
            let written =
                format.write(file, &mut parts.map_while(|part| part.map_err(|error| failure = Some(error)).ok()));
            failure.map_or(written.map_err(|reason| cannot_write(path, reason)), Err)
        })
    }

    fn paper(&self) -> downtime_pdf::Paper {
        match self.paper {
            Some(Paper::Letter) => downtime_pdf::Paper::Letter,
            Some(Paper::A4) | None => downtime_pdf::Paper::A4,
        }
    }
}

fn report_format(path: &Path) -> Result<Sealed, Diagnostic> {
    match ending(path).as_str() {
        "html" | "htm" => Ok(Sealed::Html),
        "pdf" => Ok(Sealed::Pdf),
        "md" | "markdown" => Ok(Sealed::Markdown),
        _ => Err(refused(path, "its ending names no format", "End it in .html, .pdf or .md")),
    }
}

fn data_format(path: &Path) -> Result<DataFormat, Diagnostic> {
    match ending(path).as_str() {
        "csv" => Ok(DataFormat::Csv),
        "parquet" => Ok(DataFormat::Parquet),
        _ => Err(refused(path, "its ending names no format", "End it in .csv or .parquet")),
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
