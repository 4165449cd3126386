//! Systems side by side, or what moved between two versions of one.

mod data;
mod livings;
mod notes;
mod outcomes;
mod printed;
mod routes;
mod scorecard;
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
    document.colours = comparison.systems.iter().map(|system| system.name.clone()).collect();
    match &comparison.versions {
        Some(found) => versions::add(&mut document, comparison, found, length),
        None if length.is_full() => side_by_side(&mut document, comparison),
        None => {
            verdicts::opening(&mut document, comparison);
            verdicts::list(&mut document, comparison);
            scores::add(&mut document, comparison, false);
            livings::brief(&mut document, comparison);
            outcomes::brief(&mut document, comparison);
            notes::brief(&mut document, comparison);
        }
    }
    if length.is_full() {
        rests_on(&mut document, comparison.results(), &[], length);
        let systems = table_of(&comparison.systems)
            .left("System", |system| strong(&system.name))
            .left("Rulebook", |system| &system.title)
            .left("Part", |system| if system.baseline.is_some() { "baseline" } else { "compared" });
        document.appendix("The systems").table(systems.built);
        return document;
    }
    document.paragraph(sampling(&comparison.provenance.trials, comparison.provenance.seed, "case"));
    document
}

fn side_by_side(document: &mut Document, comparison: &Comparison) {
    scorecard::headline(comparison).into_iter().fold(&mut *document, Document::headline);
    verdicts::opening(document, comparison);
    scorecard::add(document, comparison);
    notes::marks(document, comparison);
    verdicts::what_they_turn_on(document, comparison);
    verdicts::list(document, comparison);
    scores::add(document, comparison, true);
    livings::full(document, comparison);
    outcomes::full(document, comparison);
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
