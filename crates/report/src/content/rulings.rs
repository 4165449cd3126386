//! The rulings and stand-ins that a result rests on.

use super::phrases::{place, sentence};
use crate::{Document, Text};
use downtime_engine::{RulingUsed, StandInUsed};

/// Each ruling and stand-in once, in the order met.
#[derive(Debug, Clone, Default)]
pub struct RestsOn<'a> {
    rulings: Vec<&'a RulingUsed>,
    stand_ins: Vec<&'a StandInUsed>,
}

impl<'a> RestsOn<'a> {
    pub fn new(
        rulings: impl IntoIterator<Item = &'a RulingUsed>,
        stand_ins: impl IntoIterator<Item = &'a StandInUsed>,
    ) -> Self {
        Self { rulings: distinct(rulings), stand_ins: distinct(stand_ins) }
    }

    /// A line for each, for a terminal.
    pub fn brief(&self, document: &mut Document) {
        let rulings = self
            .rulings
            .iter()
            .map(|ruling| Text::from(format!("{}.{} = ", ruling.rulebook, ruling.name)).then(value(ruling)));
        let stand_ins = self.stand_ins.iter().map(|table| {
            Text::from("The table ")
                .strong(&table.table)
                .plain(format!(" in {} is a stand-in, not its author's", table.rulebook))
        });
        if let Some(heading) = self.heading() {
            document.section(heading).list(rulings.chain(stand_ins));
        }
    }

    /// Each with its reason, for a report.
    pub fn full(&self, document: &mut Document) {
        let Some(heading) = self.heading() else { return };
        document.section(heading);
        if !self.rulings.is_empty() {
            document.paragraph("The rules leave these points open. A different ruling could change the figures.");
            document.list(self.rulings.iter().map(|ruling| {
                let why = sentence(ruling.because.as_deref().unwrap_or(""));
                let source = format!(". {why} See {}.", place(&ruling.line));
                Text::new().code(&ruling.name).plain(" is ").then(value(ruling)).plain(source.replace("  ", " "))
            }));
        }
        if !self.stand_ins.is_empty() {
            document.paragraph("These tables are stand-ins. Their numbers do not come from the author of the rules.");
            document.list(self.stand_ins.iter().map(|table| {
                Text::new().strong(&table.table).plain(format!(
                    " ({}). {}",
                    place(&table.line),
                    sentence(&table.because)
                ))
            }));
        }
    }

    fn heading(&self) -> Option<&'static str> {
        match (self.rulings.is_empty(), self.stand_ins.is_empty()) {
            (true, true) => None,
            (false, true) => Some("Rulings that this rests on"),
            (true, false) => Some("Stand-ins that this rests on"),
            (false, false) => Some("Rulings and stand-ins that this rests on"),
        }
    }
}

fn value(ruling: &RulingUsed) -> Text {
    let plausible = ruling.plausible.as_ref().map_or(String::new(), |values| format!(" (plausibly {values})"));
    Text::new().strong(&ruling.value).plain(if ruling.changed { ", changed for this run" } else { "" }).plain(plausible)
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
