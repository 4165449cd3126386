//! How a report was made, and how to make it again.

use super::phrases::range;
use crate::quantity::display::{NamedUnit, count};
use crate::report::{Document, Table, Text};

/// What only the caller knows.
#[derive(Debug, Clone, Default)]
pub struct Method {
    /// The command that makes the report again. Empty if there is none.
    pub command: String,
}

/// What the analysis knows.
#[derive(Debug, Clone, Default)]
pub struct Workings<'a> {
    pub seed: u64,
    pub rules_hash: &'a str,
    /// The trials of each case, or `None` for one that was solved exactly.
    pub trials: Vec<Option<u64>>,
}

impl Workings<'_> {
    /// "100,000", or a range if the cases differ. `None` if none was sampled.
    pub fn trials_each(&self) -> Option<String> {
        let (least, most) = (*self.trials.iter().flatten().min()?, *self.trials.iter().flatten().max()?);
        Some(range(&NamedUnit::new("", 1.0), least as f64, most as f64).trim_end().to_owned())
    }

    /// One sentence on where the figures come from.
    pub fn summary(&self) -> String {
        let solved = self.trials.iter().filter(|trials| trials.is_none()).count();
        let trials =
            |each: &str| format!("{each} {} (seed {})", if each == "1" { "trial" } else { "trials" }, self.seed);
        match self.trials_each() {
            None => "The figures are solved exactly, with no sampling.".to_owned(),
            Some(each) if self.trials.len() == 1 => format!("The figures come from {}.", trials(&each)),
            Some(each) if solved == 0 => format!("Each case had {}.", trials(&each)),
            Some(each) => {
                format!(
                    "Exact solutions cover {} of the cases, and the rest had {}.",
                    count(solved as u64),
                    trials(&each)
                )
            }
        }
    }
}

impl Method {
    /// Adds the section that lets a reader check the report.
    pub fn section(&self, document: &mut Document, workings: &Workings) {
        let mut table = Table::new().left("Made with").left(format!("downtime {}", env!("CARGO_PKG_VERSION")));
        if let Some(each) = workings.trials_each() {
            table.row(["Trials of each case".to_owned(), each]).row(["Seed".to_owned(), workings.seed.to_string()]);
        }
        table.row([Text::from("Hash of the rules"), Text::new().code(workings.rules_hash)]);
        let played = if workings.trials_each().is_some() {
            "A computer played these rules many times over, with fair dice. The seed fixes the rolls, so the same \
             rules and seed always give the same figures."
        } else {
            "A computer worked out the chance of every way that the dice can fall, so the figures are exact."
        };
        document.section("Method");
        document.paragraph(format!("{played} The hash is a fingerprint, which changes if any rule does.")).table(table);
        if !self.command.is_empty() {
            document.paragraph("To make this report again:").code(&self.command);
        }
    }
}
