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
use super::{Method, glossary};
use crate::analysis::run::Run;
use crate::report::Document;

/// The summary for a terminal. It has no title unless the caller gives it one.
pub fn brief(run: &Run) -> Document {
    let cases = Cases::new(run);
    let mut document = opening(&cases, "");
    tables::add(&mut document, &cases, true);
    failures::brief(&mut document, &cases);
    if let [case] = &cases.all[..] {
        document.table(detail::tallies(case, cases.units, false));
    }
    caveats::add(&mut document, &cases);
    rests_on(run).brief(&mut document);
    document
}

/// The report, under a title that the caller may replace.
pub fn full(run: &Run, method: &Method) -> Document {
    let mut document = findings(run);
    glossary::section(&mut document);
    method.section(&mut document, &Cases::new(run).workings());
    document
}

/// The report without its glossary and method, to be part of a larger one.
pub fn findings(run: &Run) -> Document {
    let cases = Cases::new(run);
    let mut document = opening(&cases, "Downtime report");
    tables::add(&mut document, &cases, false);
    caveats::add(&mut document, &cases);
    if cases.earners().is_empty() {
        time::section(&mut document, &cases);
        gold::section(&mut document, &cases);
    } else {
        gold::section(&mut document, &cases);
        time::section(&mut document, &cases);
    }
    failures::section(&mut document, &cases);
    rests_on(run).full(&mut document);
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
