//! The marks beside figures, and what they mean.

use crate::content::columns::grouped;
use crate::content::phrases::{counted, listed, only_if, sentence};
use crate::content::prose::{code, strong};
use crate::{Document, Text};
use downtime_analysis::compare::{Comparison, Source};
use downtime_analysis::distinct;
use downtime_rules::quantity::display::BLANK;

pub const STAND_IN: &str = "*";
pub const PART_OF_THE_PARTY: &str = "‡";
const GRANTED: &str = "†";

/// The marks for a figure that comes from these sources.
pub fn mark<'a>(sources: impl IntoIterator<Item = &'a Source> + Clone) -> String {
    let any = |has: fn(&Source) -> bool, mark| only_if(sources.clone().into_iter().any(has), mark);
    [any(|source| source.stand_in, STAND_IN), any(|source| !source.granted.is_empty(), GRANTED)].concat()
}

pub fn brief(document: &mut Document, comparison: &Comparison) {
    marks(document.section("Notes"), comparison);
    if !comparison.rulings.is_empty() {
        let advice = text!("{} gives the reasons, with charts and each character's figures.", code("--report"));
        document.paragraph(text!("The figures rest on {}. {}", counted(comparison.rulings.len(), "ruling"), advice));
    }
}

pub fn marks(document: &mut Document, comparison: &Comparison) {
    let mut notes = vec![text!("A blank ({BLANK}) means that the system has no such rule for these characters.")];
    for (incomes, why) in [
        (&comparison.instant_incomes, "can take no time, and is then left out, as it has no pay for a week"),
        (&comparison.unstarted_incomes, "never started on its own, so it is left out: chains are not tried"),
    ] {
        notes.extend(incomes.iter().map(|(system, income)| text!("In {}, {} {why}.", strong(system), code(income))));
    }
    notes.extend(stand_ins(comparison).chain(grants(comparison)).chain(takers(comparison)));
    let barred = comparison.routes().filter_map(|(_, route)| Some((&route.system, route.ineligible.as_ref()?)));
    notes.extend(distinct(barred).into_iter().map(|(system, why)| text!("Barred in {}: {why}.", strong(system))));
    document.list(notes);
}

/// A rulebook's only stand-in is given with its reason.
pub fn stand_ins(comparison: &Comparison) -> impl Iterator<Item = Text> {
    grouped(comparison.stand_ins.iter().map(|table| (&table.rulebook, table))).into_iter().map(|(book, tables)| {
        text!("A star ({STAND_IN}) for {}", strong(book)).plain(match tables[..] {
            [only] => format!(" marks the stand-in table {}. {}", only.table, sentence(&only.because)),
            _ => format!(" marks any of {} stand-in tables, whose numbers are not its author's.", tables.len()),
        })
    })
}

fn grants(comparison: &Comparison) -> impl Iterator<Item = Text> {
    let earnings = comparison.livings.iter().flat_map(|it| it.characters.iter().map(|own| (&it.system, &own.source)));
    let earnings = earnings.chain(comparison.scores.iter().map(|way| (&way.system, &way.source)));
    let efforts = comparison.routes().filter_map(|(_, route)| Some((&route.system, &route.effort.as_ref()?.source)));
    let gifts = earnings.chain(efforts).flat_map(|(system, source)| source.granted.iter().map(move |it| (system, it)));
    grouped(distinct(gifts)).into_iter().map(|(system, gifts)| {
        let meaning = text!("A dagger ({GRANTED}) for {} marks a character given {}", strong(system), listed(gifts));
        meaning.plain(", as the rule requires. Getting that is not counted.")
    })
}

fn takers(comparison: &Comparison) -> Option<Text> {
    let partial = comparison.livings.iter().filter(|it| !it.only.is_empty());
    let whose = distinct(partial.map(|it| format!("the {} in {}", listed(&it.only), it.system)));
    let meaning =
        "marks a living that is closed to some of the party, or pays them next to nothing or less. It is the pay of";
    (!whose.is_empty()).then(|| text!("A double dagger ({PART_OF_THE_PARTY}) {meaning} {}.", whose.join("; of ")))
}
