//! How a report was made, and how to make it again.

use super::glossary;
use super::phrases::range;
use crate::{Block, Document, Table, Text};
use downtime_rules::quantity::display::{NamedUnit, count};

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

const HEADING: &str = "Method";
const COLUMNS: [&str; 3] = ["Trials of each case", "Seed", "Hash of the rules"];

impl Method {
    /// Ends a report with its glossary, and the section that lets a reader check it.
    pub fn close(&self, mut document: Document, workings: &Workings) -> Document {
        glossary::section(&mut document);
        self.section_with_parts(&mut document, workings, Vec::new());
        document
    }

    /// Takes the glossary and the method off a report that is to be part of another, and gives its row of the method.
    pub(super) fn take_from(part: &mut Document) -> Vec<Text> {
        let method = part.take_section(HEADING);
        part.take_section(glossary::HEADING);
        let row = method.into_iter().find_map(|block| match block {
            Block::Table(mut table) => table.rows.pop(),
            _ => None,
        });
        [vec![Text::from(&part.title)], row.unwrap_or_default()].concat()
    }

    pub(super) fn section_with_parts(&self, document: &mut Document, workings: &Workings, parts: Vec<Vec<Text>>) {
        let (trials, seed) = match workings.trials_each() {
            Some(each) => (each, workings.seed.to_string()),
            None => ("none: solved exactly".to_owned(), "none".to_owned()),
        };
        let mut own = vec![trials.into(), seed.into(), Text::new().code(workings.rules_hash)];
        let mut table = Table::new();
        let played = if !parts.is_empty() {
            own.insert(0, "The cases at the top".into());
            table = table.left("Part");
            "A computer played these rules many times over with fair dice, or worked out every way that the dice can \
             fall. The same rules and seed always give the same figures."
        } else if workings.trials_each().is_some() {
            "A computer played these rules many times over, with fair dice. The seed fixes the rolls, so the same \
             rules and seed always give the same figures."
        } else {
            "A computer worked out the chance of every way that the dice can fall, so the figures are exact."
        };
        let mut table = COLUMNS.into_iter().fold(table, Table::left);
        std::iter::once(own).chain(parts).for_each(|row| _ = table.row(row));
        document.section(HEADING);
        document.paragraph(format!("{played} The hash is a fingerprint, which changes if any rule does.")).table(table);
        let made = format!("This report was made with downtime {}.", env!("CARGO_PKG_VERSION"));
        if self.command.is_empty() {
            document.paragraph(made);
        } else {
            document.paragraph(format!("{made} To make it again:")).code(&self.command);
        }
    }
}
