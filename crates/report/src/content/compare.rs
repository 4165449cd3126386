//! Systems side by side, or what moved between two versions of one.

mod data;
mod livings;
mod notes;
mod outcomes;
mod printed;
mod routes;
mod scores;
mod verdicts;
mod versions;

pub use data::data;

use super::Length;
use super::columns::table_of;
use super::method::sampling;
use super::prose::strong;
use super::rulings::rests_on;
use crate::{Block, Document};
use downtime_analysis::compare::Comparison;

pub fn document(comparison: &Comparison, length: Length) -> Document {
    let comparison = &if length.is_full() { printed::printed(comparison) } else { comparison.clone() };
    let title = match (&comparison.versions, &comparison.systems[..]) {
        (Some(found), _) => format!("What moved from {} to {}", found.before, found.after),
        (None, [first, second]) => format!("{} beside {}", first.title, second.title),
        (None, [only]) => only.title.clone(),
        _ => "Downtime systems side by side".to_owned(),
    };
    let mut document = length.document(title, &comparison.provenance.units);
    match &comparison.versions {
        Some(found) => versions::add(&mut document, comparison, found, length),
        None => verdicts::opening(&mut document, comparison),
    }
    if length.is_full() {
        let systems = table_of(&comparison.systems)
            .left("System", |system| strong(&system.name))
            .left("Rulebook", |system| &system.title)
            .left("Part", |system| if system.baseline.is_some() { "baseline" } else { "compared" });
        notes::marks(document.section("The systems").table(systems.built), comparison);
        scores::add(&mut document, comparison, true);
        livings::full(&mut document, comparison);
        outcomes::full(&mut document, comparison);
        rests_on(&mut document, comparison.results(), &[], length);
        return document;
    }
    if comparison.versions.is_none() {
        scores::add(&mut document, comparison, false);
        livings::brief(&mut document, comparison);
        outcomes::brief(&mut document, comparison);
        notes::brief(&mut document, comparison);
    }
    document.paragraph(sampling(&comparison.provenance.trials, comparison.provenance.seed, "case"));
    document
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
