//! The reports, charts and data that a command was asked to write.

use std::path::{Path, PathBuf};

use super::batch::refused;
use super::{Batch, Replace, Sealed, cannot_write};
use downtime_data::DataFormat;
use downtime_engine::parallel;
use downtime_report::Document;
use downtime_report::chart::Picture;
use downtime_report::write::Paper;
use downtime_report::write::{homebrewery, html, markdown, pictures};
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Contents;

#[derive(clap::Args, Debug)]
pub struct Outputs {
    /// Write a report as .html, .pdf or .md; this can be repeated
    #[arg(long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
    /// Write a .md report in pages for the Homebrewery, with its charts inside it
    #[arg(long, requires = "reports")]
    homebrewery: bool,
    /// The paper size of a .pdf report
    #[arg(long, value_parser = ["a4", "letter"], ignore_case = true, requires = "reports")]
    paper: Option<String>,
    /// Write each chart into this folder, as SVG and PNG
    #[arg(long, value_name = "FOLDER")]
    charts: Option<PathBuf>,
    /// Write the figures as .csv or .parquet
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
}

impl Outputs {
    /// Finds what would stop the files being written, so that it is known before a long analysis.
    pub fn check(&self, batch: &Batch) -> Result<(), Diagnostic> {
        for path in &self.reports {
            batch.check(path, Replace::Our(report_format(path)?))?;
        }
        if let Some((path, _)) = self.data_file()? {
            batch.check(path, Replace::OurData)?;
        }
        self.charts.iter().try_for_each(|folder| batch.check(&folder.join("01.svg"), Replace::Anything))
    }

    pub fn wants_document(&self) -> bool {
        !self.reports.is_empty() || self.charts.is_some()
    }

    /// Adds the reports and the charts, and returns their places.
    pub fn add_document(
        &self,
        whole: &Document,
        contents: &Contents,
        batch: &mut Batch,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let document = &whole.with_only(contents);
        for path in &self.reports {
            let format = report_format(path)?;
            let bytes = match format {
                Sealed::Html => html::page(&whole.with_only(&contents.clone().folding())).into(),
                Sealed::Pdf => {
                    let is_letter = self.paper.as_ref().is_some_and(|paper| paper.eq_ignore_ascii_case("letter"));
                    let paper = if is_letter { Paper::LETTER } else { Paper::A4 };
                    downtime_pdf::pdf(document, paper).map_err(|reason| cannot_write(path, reason))?
                }
                _ if self.homebrewery => homebrewery(document).into(),
                _ => {
                    let folder = format!("{}-charts", path.file_stem().unwrap_or_default().to_string_lossy());
                    add_svgs(&pictures(document), &path.with_file_name(&folder), batch)?;
                    markdown(document, Some(&folder)).into()
                }
            };
            batch.add(path, &bytes, Replace::Our(format))?;
        }
        let charts = self.charts.as_ref().filter(|_| document.charts().next().is_some());
        if let Some(folder) = charts {
            let pictures = pictures(document);
            let bitmaps = parallel::try_each(&pictures, |(_, picture)| downtime_pdf::png(picture));
            for ((name, _), bitmap) in pictures.iter().zip(bitmaps.map_err(|reason| cannot_write(folder, reason))?) {
                batch.add(&folder.join(format!("{name}.png")), &bitmap, Replace::Our(Sealed::Png))?;
            }
            add_svgs(&pictures, folder, batch)?;
        }
        Ok(self.reports.iter().chain(charts).cloned().collect())
    }

    /// The data file, if one was asked for.
    pub fn data_file(&self) -> Result<Option<(&Path, DataFormat)>, Diagnostic> {
        let Some(path) = &self.data else { return Ok(None) };
        match ending(path).as_str() {
            "csv" => Ok(Some((path, DataFormat::Csv))),
            "parquet" => Ok(Some((path, DataFormat::Parquet))),
            _ => Err(refused(path, "its ending names no format", "End it in .csv or .parquet")),
        }
    }
}

fn add_svgs(pictures: &[(String, Picture)], folder: &Path, batch: &mut Batch) -> Result<(), Diagnostic> {
    pictures.iter().try_for_each(|(name, picture)| {
        batch.add(&folder.join(format!("{name}.svg")), picture.svg.as_bytes(), Replace::Our(Sealed::Svg))
    })
}

fn report_format(path: &Path) -> Result<Sealed, Diagnostic> {
    match ending(path).as_str() {
        "html" | "htm" => Ok(Sealed::Html),
        "pdf" => Ok(Sealed::Pdf),
        "md" | "markdown" => Ok(Sealed::Markdown),
        _ => Err(refused(path, "its ending names no format", "End it in .html, .pdf or .md")),
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
