//! Flags that say where an answer goes.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::cli::console;
use crate::cli::session::{Answer, Session};
use crate::output::{Outputs, Paper, Style};
use downtime_analysis::command::for_a_shell;
use downtime_report::content::Method;
use downtime_report::{Data, Document};
use downtime_rules::language::{Diagnostic, Diagnostics};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Print JSON instead of the summary, with money in gp and time in days
    #[arg(long)]
    json: bool,
    /// Write a report as .html, .pdf or .md; this can be repeated
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    /// Write a .md report in pages for the Homebrewery, with its charts inside it
    #[arg(long, requires = "report")]
    homebrewery: bool,
    /// The paper size of a .pdf report
    #[arg(long, value_enum, ignore_case = true, requires = "report")]
    paper: Option<Paper>,
    /// Write each chart into this folder, as SVG and PNG
    #[arg(long, value_name = "FOLDER")]
    charts: Option<PathBuf>,
    /// Write the figures as .csv or .parquet
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Run again each time that a file is saved
    #[arg(long)]
    pub watch: bool,
}

impl OutputFlags {
    /// Call this once the inputs have been read and before the analysis, so that a bad path costs no waiting.
    pub fn outputs(&self, session: &Session) -> Result<Outputs, Diagnostics> {
        if let Some(within) = session.outer() {
            return Ok(within.outputs);
        }
        let outputs = Outputs {
            reports: self.report.clone(),
            charts: self.charts.clone(),
            data: self.data.clone(),
            style: Style { paper: self.paper.unwrap_or_default(), homebrewery: self.homebrewery },
            inputs: session.inputs(),
        };
        outputs.check()?;
        Ok(outputs)
    }

    /// Prints a result and writes its files, making only those forms of it that were asked for.
    /// Within another command, it hands the result to that instead.
    pub fn deliver(
        &self,
        session: &Session,
        outputs: &Outputs,
        result: &impl Serialize,
        brief: impl FnOnce() -> Document,
        full: impl FnOnce() -> Document,
        data: impl FnOnce() -> Data,
    ) -> Result<(), Diagnostics> {
        if session.outer().is_some() {
            let result = serde_json::to_value(result).map_err(|error| Diagnostic::new(error.to_string()))?;
            session.keep(Answer {
                result,
                brief: brief(),
                full: outputs.wants_document().then(full).unwrap_or_default(),
            });
            return Ok(());
        }
        if self.json { console::json(result) } else { console::document(&brief()) }?;
        let mut written = if outputs.wants_document() { outputs.save(&full())? } else { Vec::new() };
        if let Some(path) = &outputs.data {
            outputs.save_data(&data())?;
            written.push(path.clone());
        }
        written.iter().for_each(|path| console::wrote(path));
        Ok(())
    }

    /// The command that was typed, without the flags that leave the result the same, for a report to quote.
    pub fn method() -> Method {
        const WITH_VALUE: [&str; 5] = ["--report", "--paper", "--charts", "--data", "--threads"];
        const ALONE: [&str; 4] = ["--json", "--homebrewery", "--watch", "--each-trial"];
        let mut arguments = Session::arguments().into_iter();
        let mut line = "downtime".to_owned();
        while let Some(argument) = arguments.next() {
            let flag = argument.split('=').next().unwrap_or_default();
            if WITH_VALUE.contains(&&*argument) {
                arguments.next();
            } else if !WITH_VALUE.contains(&flag) && !ALONE.contains(&flag) {
                line = format!("{line} {}", for_a_shell(&argument));
            }
        }
        Method { command: line }
    }
}
