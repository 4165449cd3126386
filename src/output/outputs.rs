//! The files that a command was asked to write.

use std::path::{Path, PathBuf};

use downtime_data::DataFormat;
use downtime_report::{Data, Document};

use super::format::{chart_files, data_format};
use super::save::{self, Draft, Problem};
use super::{Format, SaveError, Style};

#[derive(Debug, Clone, Default)]
pub struct Outputs {
    pub reports: Vec<PathBuf>,
    /// A folder for each chart as SVG and PNG.
    pub charts: Option<PathBuf>,
    pub data: Option<PathBuf>,
    pub style: Style,
    /// The files that the analysis reads, which no output may replace.
    pub inputs: Vec<PathBuf>,
}

impl Outputs {
    /// Finds what would stop the files being written, so that it is known before a long analysis. Writes nothing.
    pub fn check(&self) -> Result<(), SaveError> {
        for report in &self.reports {
            self.report_format(report)?;
        }
        if let Some(path) = &self.data {
            self.data_format(path)?;
        }
        if let Some(folder) = &self.charts {
            save::check(&folder.join("01.svg"), &self.inputs).map_err(|error| error.problem.at(folder))?;
        }
        Ok(())
    }

    pub fn wants_document(&self) -> bool {
        !self.reports.is_empty() || self.charts.is_some()
    }

    /// Writes the reports and the charts, and returns their places. No file is replaced until all are ready.
    pub fn save(&self, document: &Document) -> Result<Vec<PathBuf>, SaveError> {
        let mut files = Vec::new();
        for path in &self.reports {
            let rendered = self.report_format(path)?.render(document, path, self.style.paper);
            files.extend(rendered.map_err(|reason| Problem::Render(reason).at(path))?);
        }
        if let Some(folder) = &self.charts {
            files.extend(chart_files(document, folder).map_err(|reason| Problem::Render(reason).at(folder))?);
        }
        let drafts: Vec<Draft> =
            files.iter().map(|file| Draft::holding(&file.path, &file.bytes, &self.inputs)).collect::<Result<_, _>>()?;
        drafts.into_iter().try_for_each(Draft::commit)?;
        let charts = self.charts.iter().filter(|_| document.charts().next().is_some());
        Ok(self.reports.iter().chain(charts).cloned().collect())
    }

    /// Writes the data file, if one was asked for.
    pub fn save_data(&self, data: &Data) -> Result<(), SaveError> {
        self.stream_data(std::iter::once(Ok(data.clone())))
    }

    /// Writes the data file a batch at a time, if one was asked for. An error among the batches leaves the old file.
    pub fn stream_data<E: From<SaveError>>(&self, batches: impl Iterator<Item = Result<Data, E>>) -> Result<(), E> {
        let Some(path) = &self.data else { return Ok(()) };
        let format = self.data_format(path)?;
        let mut draft = Draft::new(path, &self.inputs)?;
        let mut failure = None;
        let mut batches = batches.map_while(|batch| batch.map_err(|error| failure = Some(error)).ok());
        let written = format.write(draft.file.as_file_mut(), &mut batches);
        drop(batches);
        failure.map_or(Ok(()), Err)?;
        written.map_err(|reason| Problem::Render(reason).at(path))?;
        Ok(draft.commit()?)
    }

    fn report_format(&self, path: &Path) -> Result<Format, SaveError> {
        let target = save::check(path, &self.inputs)?;
        let format = Format::of(path, self.style).ok_or_else(|| Problem::Extension(".html, .pdf or .md").at(path))?;
        let is_own_work = std::fs::read(target).is_ok_and(|old| !format.may_replace(&String::from_utf8_lossy(&old)));
        if is_own_work { Err(Problem::NotAReport.at(path)) } else { Ok(format) }
    }

    fn data_format(&self, path: &Path) -> Result<DataFormat, SaveError> {
        save::check(path, &self.inputs)?;
        data_format(path).ok_or_else(|| Problem::Extension(".csv or .parquet").at(path))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// A folder that holds one input, and outputs that know of it.
    fn folder() -> (tempfile::TempDir, Outputs) {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("rules.md");
        fs::write(&input, "my rules").unwrap();
        (folder, Outputs { inputs: vec![input], ..Outputs::default() })
    }

    #[test]
    fn missing_folders_are_made_by_saving_and_not_by_checking() {
        let (folder, outputs) = folder();
        let path = folder.path().join("a/b/Report.HTML");
        let outputs = Outputs { reports: vec![path.clone()], ..outputs };
        outputs.check().unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(outputs.save(&Document::new("Title")).unwrap(), outputs.reports);
        assert!(fs::read_to_string(path).unwrap().contains("<h1>Title</h1>"));
    }

    #[test]
    fn an_input_is_not_overwritten_under_any_name() {
        let (folder, outputs) = folder();
        fs::hard_link(&outputs.inputs[0], folder.path().join("hard.md")).unwrap();
        let mut names = vec!["rules.md", "./rules.md", "missing/../rules.md", "hard.md"];
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink("rules.md", folder.path().join("soft.html")).unwrap();
            std::os::unix::fs::symlink(".", folder.path().join("here")).unwrap();
            names.extend(["soft.html", "here/rules.md"]);
        }
        for name in names {
            let outputs = Outputs { reports: vec![folder.path().join(name)], ..outputs.clone() };
            assert!(matches!(outputs.check().unwrap_err().problem, Problem::Input(_)), "{name}");
            assert!(outputs.save(&Document::new("Title")).is_err(), "{name}");
        }
        assert_eq!(fs::read_to_string(&outputs.inputs[0]).unwrap(), "my rules");
    }

    #[test]
    fn markdown_is_replaced_only_if_it_is_an_earlier_report() {
        let (folder, outputs) = folder();
        let path = folder.path().join("brew.md");
        for homebrewery in [false, true] {
            let style = Style { homebrewery, ..Style::default() };
            let outputs = Outputs { reports: vec![path.clone()], style, ..outputs.clone() };
            fs::write(&path, "# My brew\r\n").unwrap();
            assert!(matches!(outputs.check().unwrap_err().problem, Problem::NotAReport));
            fs::remove_file(&path).unwrap();
            outputs.save(&Document::new("First")).unwrap();
            outputs.save(&Document::new("Second")).unwrap();
            assert!(fs::read_to_string(&path).unwrap().contains("# Second"));
        }
    }

    #[test]
    fn an_unknown_ending_is_refused_with_the_known_ones() {
        let outputs = Outputs { reports: vec![std::env::temp_dir().join("report.docx")], ..Outputs::default() };
        let message = outputs.check().unwrap_err().to_string();
        assert!(
            message.ends_with("report.docx: its ending names no format. End it in .html, .pdf or .md"),
            "{message}"
        );
    }

    #[test]
    fn one_bad_output_leaves_the_others_as_they_were() {
        let (folder, outputs) = folder();
        let report = folder.path().join("report.html");
        fs::write(&report, "old").unwrap();
        let outputs = Outputs { reports: vec![report.clone(), folder.path().join("rules.md/b.html")], ..outputs };
        assert!(matches!(outputs.save(&Document::new("New")).unwrap_err().problem, Problem::NotAFolder(_)));
        assert_eq!(fs::read_to_string(report).unwrap(), "old");
    }

    #[test]
    fn a_stream_that_fails_leaves_the_old_file_and_no_litter() {
        let (folder, outputs) = folder();
        let path = folder.path().join("trials.csv");
        fs::write(&path, "old").unwrap();
        let batches: [Result<_, Box<dyn std::error::Error>>; 2] =
            [Ok(Data::new().integers("trial", vec![1])), Err("stopped".into())];
        let error = Outputs { data: Some(path.clone()), ..outputs }.stream_data(batches.into_iter()).unwrap_err();
        assert_eq!(error.to_string(), "stopped");
        assert_eq!(fs::read_to_string(path).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
