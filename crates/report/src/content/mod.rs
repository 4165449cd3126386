//! Words each analysis as a document. The prose is built from the numbers, and knows no particular rulebook.

use crate::Document;
use downtime_rules::quantity::display::Units;

#[macro_use]
mod prose;

mod amounts;
pub mod answer;
mod audit;
mod best;
mod charts;
pub mod check;
mod columns;
mod compare;
mod conclusions;
mod counters;
mod glossary;
pub mod list;
mod method;
pub mod phrases;
mod readings;
mod rulings;
pub mod run;
pub mod starter;
mod strategies;
mod sweep;
mod trace;
mod tune;

pub use audit::{finding_heading, scenario_of};

/// How much of an answer a document tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    /// The summary for a terminal, with no title and no charts.
    Brief,
    Full,
}

impl Length {
    fn is_full(self) -> bool {
        self == Self::Full
    }

    fn document(self, title: impl Into<String>, units: &Units) -> Document {
        Document::new(if self.is_full() { title.into() } else { String::new() }).with_units(units.clone())
    }
}
