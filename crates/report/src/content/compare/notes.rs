//! The marks beside figures, and what they mean.

use indexmap::{IndexMap, IndexSet};

use crate::content::phrases::{listed, sentence};
use crate::{Document, Text};
use downtime_analysis::compare::{Comparison, Route, Source};
use downtime_rules::quantity::display::{BLANK, count_of};

pub const STAND_IN: &str = "*";
const GRANTED: &str = "†";

/// The marks for a figure that comes from these sources.
pub fn mark<'a>(sources: impl IntoIterator<Item = &'a Source> + Clone) -> String {
    let any = |has: fn(&Source) -> bool, mark| if sources.clone().into_iter().any(has) { mark } else { "" };
    [any(|source| source.stand_in, STAND_IN), any(|source| !source.granted.is_empty(), GRANTED)].concat()
}

pub fn brief(document: &mut Document, comparison: &Comparison) {
    document.section("Notes");
    marks(document, comparison);
    if !comparison.rulings.is_empty() {
        let rulings = count_of(comparison.rulings.len() as u64, "ruling");
        let text = Text::from(format!("The figures rest on {rulings}. ")).code("--report");
        document.paragraph(text.plain(" gives the reasons, with charts and each character's figures."));
    }
}

pub fn marks(document: &mut Document, comparison: &Comparison) {
    let blank = Text::from(format!("A blank ({BLANK}) means that the system has no such rule for these characters."));
    let instant = comparison.instant_incomes.iter().map(|(system, income)| {
        Text::from("In ")
            .strong(system)
            .plain(", ")
            .code(income)
            .plain(" can take no time, and is then left out, as it has no pay for a week.")
    });
    document.list(
        [blank]
            .into_iter()
            .chain(instant)
            .chain(stand_ins(comparison))
            .chain(grants(comparison))
            .chain(bars(comparison)),
    );
}

/// A rulebook's only stand-in is given with its reason.
pub fn stand_ins(comparison: &Comparison) -> Vec<Text> {
    let mut by_book: IndexMap<&str, Vec<_>> = IndexMap::new();
    comparison.stand_ins.iter().for_each(|table| by_book.entry(&table.rulebook).or_default().push(table));
    let note = |(book, tables): (&str, Vec<&downtime_engine::StandInUsed>)| {
        Text::from(format!("A star ({STAND_IN}) for ")).strong(book).plain(match tables[..] {
            [only] => format!(" marks the stand-in table {}. {}", only.table, sentence(&only.because)),
            _ => format!(" marks any of {} stand-in tables, whose numbers are not its author's.", tables.len()),
        })
    };
    by_book.into_iter().map(note).collect()
}

fn routes(comparison: &Comparison) -> impl Iterator<Item = &Route> {
    comparison.outcomes.iter().chain(&comparison.others).flat_map(|outcome| &outcome.routes)
}

fn grants(comparison: &Comparison) -> Vec<Text> {
    let earnings = comparison.livings.iter().flat_map(|it| it.characters.iter().map(|own| (&it.system, &own.source)));
    let efforts = routes(comparison).filter_map(|route| Some((&route.system, &route.effort.as_ref()?.source)));
    let mut by_system: IndexMap<&String, IndexSet<&String>> = IndexMap::new();
    for (system, source) in earnings.chain(efforts).filter(|(_, source)| !source.granted.is_empty()) {
        by_system.entry(system).or_default().extend(&source.granted);
    }
    let note = |(system, granted): (&String, IndexSet<&String>)| {
        let opening =
            Text::from(format!("A dagger ({GRANTED}) for ")).strong(system).plain(" marks a character given ");
        opening.then(listed(granted)).plain(", as the rule requires. Getting that is not counted.")
    };
    by_system.into_iter().map(note).collect()
}

fn bars(comparison: &Comparison) -> Vec<Text> {
    let barred = routes(comparison).filter_map(|route| Some((&route.system, route.ineligible.as_ref()?)));
    let note = |(system, why): (&String, &String)| Text::from("Barred in ").strong(system).plain(format!(": {why}."));
    barred.collect::<IndexSet<_>>().into_iter().map(note).collect()
}
