//! What the page can ask a worker for.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::desk::{Desk, Drafts};
use downtime_rules::language::Diagnostic;

/// The flags that the page can set. None of them writes a file.
const FLAGS: [&str; 11] =
    ["trials", "seed", "character", "strategy", "vary", "target", "show", "class", "level", "until", "max-risk"];
const COMMANDS: [&str; 7] = ["run", "compare", "sweep", "tune", "best", "audit", "trace"];

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job {
    /// The controls for a scenario.
    Form { scenario: String },
    /// A command's report.
    Ask { question: Question, format: Output },
    /// The report on a scenario beside an earlier state of it, whose files are all among `before`.
    Pinned { scenario: String, before: Drafts, format: Output },
    /// The top of either report on a scenario, as a fragment, while the whole is awaited.
    Glance { scenario: String, before: Option<Drafts> },
    /// The text of a new rulebook and its scenario.
    Start { name: String, source: Source },
}

/// A job, with all that a worker needs to do it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Order {
    pub job: Job,
    pub desk: Desk,
    /// An empty folder for the commands to write in.
    pub scratch: PathBuf,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Question {
    command: String,
    subjects: Vec<String>,
    flags: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    /// HTML to go inside the page.
    Fragment,
    Html,
    Pdf,
    Markdown,
    Homebrewery,
    Csv,
    Parquet,
    Json,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Template(String),
    /// A built-in rulebook.
    Extends(String),
    /// The text of a document that has no rules in it yet.
    Brew(String),
}

impl Question {
    /// As they would be typed after `downtime`.
    pub fn arguments(&self) -> Result<Vec<String>, Diagnostic> {
        let refuse = |word: &str| Err(Diagnostic::new(format!("the workbench cannot ask for `{word}`")));
        if !COMMANDS.contains(&&*self.command) {
            return refuse(&self.command);
        }
        let mut arguments = vec![self.command.clone()];
        for subject in &self.subjects {
            arguments.push(if subject.starts_with('-') { format!("./{subject}") } else { subject.clone() });
        }
        for (flag, value) in &self.flags {
            if !FLAGS.contains(&&**flag) {
                return refuse(flag);
            } else if value.starts_with('-') {
                // Apart from its flag, this value would be read as another flag.
                arguments.push(format!("--{flag}={value}"));
            } else {
                arguments.extend([format!("--{flag}"), value.clone()]);
            }
        }
        Ok(arguments)
    }
}

impl Output {
    pub fn file(self) -> &'static str {
        match self {
            Self::Fragment | Self::Html => "report.html",
            Self::Pdf => "report.pdf",
            Self::Markdown | Self::Homebrewery => "report.md",
            Self::Csv => "report.csv",
            Self::Parquet => "report.parquet",
            Self::Json => PRINTED,
        }
    }

    /// The flags with which a command writes [`Self::file`].
    pub fn flags(self) -> Vec<&'static str> {
        match self {
            Self::Homebrewery => vec!["--report", self.file(), "--homebrewery"],
            Self::Csv | Self::Parquet => vec!["--data", self.file()],
            Self::Json => vec!["--json"],
            _ => vec!["--report", self.file()],
        }
    }
}

/// Files in the scratch folder: the worker's standard output, and then one of its two kinds of reply.
pub const PRINTED: &str = "printed";
pub const ANSWER: &str = "answer";
pub const PROBLEMS: &str = "problems";
