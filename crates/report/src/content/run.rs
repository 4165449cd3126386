//! What happened when the cases were run.

mod answer;
mod cases;
mod caveats;
mod data;
mod detail;
mod failures;
mod gold;
mod tables;
#[cfg(test)]
mod tests;
mod time;

use cases::Cases;
pub use data::data;

use super::rulings::RestsOn;
use super::{Method, glossary, review};
use crate::Document;
use downtime_analysis::review::Review;
use downtime_analysis::run::Run;

/// The summary for a terminal. It has no title unless the caller gives it one.
pub fn brief(run: &Run) -> Document {
    brief_with(run, &Review::default())
}

pub fn brief_with(run: &Run, review: &Review) -> Document {
    let cases = Cases::new(run);
    let mut document = opening(&cases, "");
    tables::add(&mut document, &cases, true);
    failures::brief(&mut document, &cases);
    if let [case] = &cases.all[..] {
        document.table(detail::tallies(case, cases.units, false));
    }
    caveats::add(&mut document, &cases);
    rests_on(run).brief(&mut document);
    review::under_rulings(&mut document, run, review);
    review::ledgers(&mut document, run, review);
    review::targets(&mut document, run, review);
    document
}

/// The report, under a title that the caller may replace.
pub fn full(run: &Run, method: &Method) -> Document {
    full_with(run, &Review::default(), method)
}

pub fn full_with(run: &Run, review: &Review, method: &Method) -> Document {
    full_with_parts(run, review, Vec::new(), method)
}

/// The report with other reports as sections of it, and one glossary and one account of the method for them all.
pub fn full_with_parts(run: &Run, review: &Review, mut parts: Vec<Document>, method: &Method) -> Document {
    let workings: Vec<_> = parts.iter_mut().map(Method::take_from).collect();
    let mut document = body(run, review, parts);
    glossary::section(&mut document);
    method.section_with_parts(&mut document, &Cases::new(run).workings(), workings);
    document
}

/// The report without its glossary and method, for a first look.
pub fn findings(run: &Run) -> Document {
    body(run, &Review::default(), Vec::new())
}

fn body(run: &Run, review: &Review, parts: Vec<Document>) -> Document {
    let cases = Cases::new(run);
    let mut document = opening(&cases, "Downtime report");
    tables::add(&mut document, &cases, false);
    caveats::add(&mut document, &cases);
    review::targets(&mut document, run, review);
    if cases.earners().is_empty() {
        time::section(&mut document, &cases);
        gold::section(&mut document, &cases);
    } else {
        gold::section(&mut document, &cases);
        time::section(&mut document, &cases);
    }
    failures::section(&mut document, &cases);
    review::ledgers(&mut document, run, review);
    parts.into_iter().for_each(|part| _ = document.include(part));
    rests_on(run).full(&mut document);
    review::under_rulings(&mut document, run, review);
    detail::section(&mut document, &cases);
    document
}

fn opening(cases: &Cases, title: &str) -> Document {
    let mut document = Document::new(title).with_units(cases.units.clone());
    for answer in answer::sentences(cases) {
        document.lead(answer);
    }

    document
}

fn rests_on(run: &Run) -> RestsOn<'_> {
    RestsOn::new(run.cases.iter().flat_map(|case| &case.rulings), run.cases.iter().flat_map(|case| &case.stand_ins))
}
