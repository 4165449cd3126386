//! What happened when the cases were run.

mod answer;
mod campaign;
mod cases;
mod caveats;
mod data;
mod detail;
mod failures;
mod gains;
mod gold;
mod measures;
mod play;
mod projects;
mod review;
mod tables;
#[cfg(test)]
mod tests;
mod time;

pub(super) use data::data;

use self::cases::Cases;
use super::Length;
use super::rulings::rests_on;
use crate::{Document, Text, Topic};
use downtime_analysis::run::{Review, Run};

/// The summary for a terminal. `parts` are the scenario's other analyses.
pub(super) fn brief(run: &Run, review: &Review, parts: Vec<Document>) -> Document {
    let cases = Cases::new(run);
    let mut document = opening(&cases, Length::Brief);
    failures::brief(&mut document, &cases);
    match &cases.all[..] {
        [case] => document.table(detail::stocks(case, cases.units)).table(detail::tallies(case, cases.units, false)),
        _ => document.table(measures::table(&cases)),
    };
    campaign::section(&mut document, &cases, Length::Brief);
    caveats::add(&mut document, &cases);
    play::section(&mut document, &cases);
    rests_on(&mut document, run.cases.iter(), &[], Length::Brief);
    review::rulings(&mut document, run, review);
    review::ledgers(&mut document, run, review);
    review::targets(&mut document, run, review);
    parts.into_iter().fold(&mut document, Document::include);
    document
}

/// The report of the cases alone, for a first look.
pub fn findings(run: &Run) -> Document {
    full(run, &Review::default(), Vec::new())
}

/// A sentence for each case that changes stocks which the answer does not lead with.
pub fn besides(run: &Run) -> Vec<Text> {
    let cases = Cases::new(run);
    cases.all.iter().filter_map(|case| gains::besides(cases.units, case)).collect()
}

pub(super) fn full(run: &Run, review: &Review, parts: Vec<Document>) -> Document {
    let cases = Cases::new(run);
    let mut document = opening(&cases, Length::Full);
    // A campaign's levels are its answer, so they come before all that qualifies it.
    let is_campaign = campaign::section(&mut document, &cases, Length::Full);
    let mut caveats = Length::Full.document("Things to know", cases.units);
    caveats::add(if is_campaign { &mut caveats } else { &mut document }, &cases);
    if !caveats.blocks.is_empty() {
        document.include(caveats);
    }
    review::targets(&mut document, run, review);
    play::section(&mut document, &cases);
    measures::leads(&mut document, &cases);
    let sections =
        if cases.earners().is_empty() { [time::section, gold::section] } else { [gold::section, time::section] };
    sections.iter().for_each(|section| section(&mut document, &cases));
    measures::others(&mut document, &cases);
    failures::section(&mut document, &cases);
    review::ledgers(&mut document, run, review);
    parts.into_iter().fold(&mut document, |document, part| document.include_as(Topic::Analyses, part));
    rests_on(&mut document, run.cases.iter(), &[], Length::Full);
    review::rulings(&mut document, run, review);
    detail::section(&mut document, &cases);
    document
}

fn opening(cases: &Cases, length: Length) -> Document {
    let mut document = length.document("Downtime report", cases.units);
    answer::sentences(cases).into_iter().chain(campaign::sentences(cases)).fold(&mut document, Document::lead);
    tables::add(&mut document, cases, length.is_full());
    document
}
