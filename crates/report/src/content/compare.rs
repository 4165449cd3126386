//! Systems side by side, or what moved between two versions of one.

mod data;
mod livings;
mod notes;
mod outcomes;
mod printed;
mod routes;
mod verdicts;
mod versions;

pub use data::data;

use super::rulings::RestsOn;
use super::{Method, Workings};
use crate::{Block, Document, Table, Text};
use downtime_analysis::compare::Comparison;

/// The summary for a terminal.
pub fn brief(comparison: &Comparison) -> Document {
    let mut document = opening(comparison, "");
    if let Some(found) = &comparison.versions {
        versions::brief(&mut document, comparison, found);
    } else {
        livings::brief(&mut document, comparison);
        outcomes::brief(&mut document, comparison);
        notes::brief(&mut document, comparison);
    }
    document.paragraph(workings(comparison).summary());
    document
}

/// The report, under a title that the caller may replace.
pub fn full(comparison: &Comparison, method: &Method) -> Document {
    let comparison = &printed::printed(comparison);
    let title = match (&comparison.versions, &comparison.systems[..]) {
        (Some(found), _) => format!("What moved from {} to {}", found.before, found.after),
        (None, [first, second]) => format!("{} beside {}", first.title, second.title),
        _ => "Downtime systems side by side".to_owned(),
    };
    let mut document = opening(comparison, &title);
    if let Some(found) = &comparison.versions {
        versions::full(&mut document, comparison, found);
    }
    systems(&mut document, comparison);
    livings::full(&mut document, comparison);
    outcomes::full(&mut document, comparison);
    RestsOn::new(&comparison.rulings, &comparison.stand_ins).full(&mut document);
    method.close(document, &workings(comparison))
}

/// Adds one section with the tables and charts of a line-up, as a rulebook's audit shows it beside the baselines.
pub fn section(document: &mut Document, comparison: &Comparison) {
    let comparison = &printed::printed(comparison);
    let mut part = Document::new("Beside the baselines");
    livings::overview(&mut part, comparison);
    outcomes::overview(&mut part, comparison);
    if part.blocks.iter().any(|block| matches!(block, Block::Table(_))) {
        notes::marks(&mut part, comparison);
        document.include(part);
    }
}

fn opening(comparison: &Comparison, title: &str) -> Document {
    let mut document = Document::new(title).with_units(comparison.units.clone());
    match &comparison.versions {
        Some(found) => versions::opening(&mut document, comparison, found),
        None => verdicts::opening(&mut document, comparison),
    }
    document
}

fn systems(document: &mut Document, comparison: &Comparison) {
    let mut table = Table::new().left("System").left("Rulebook").left("Part");
    for system in &comparison.systems {
        let part = if system.baseline.is_some() { "baseline" } else { "compared" };
        table.row([Text::new().strong(&system.name), (&system.title).into(), part.into()]);
    }
    document.section("The systems").table(table);
    notes::marks(document, comparison);
}

fn workings(comparison: &Comparison) -> Workings<'_> {
    Workings { seed: comparison.seed, rules_hash: &comparison.rules_hash, trials: comparison.trials.clone() }
}
