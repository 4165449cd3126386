//! What happened when the cases were run.

mod answer;
mod campaign;
mod cases;
mod caveats;
mod data;
mod detail;
mod effects;
mod failures;
mod gains;
mod gold;
mod headline;
mod ledger;
mod measures;
mod play;
mod projects;
mod ranking;
mod shifts;
mod tables;
mod targets;
#[cfg(test)]
mod tests;
mod time;
mod turning;

pub(super) use data::data;

use self::cases::Cases;
use super::Length;
use super::charts::add_charts;
use super::columns::add_list;
use super::phrases::joined;
use super::prose::strong;
use super::rulings::rests_on;
use crate::{Block, Chart, Document, Text, Topic};
use downtime_analysis::distinct;
use downtime_analysis::request::RunAnswer;
use downtime_analysis::run::{Review, Run, is_by_character};

/// The most characters that the answer has a paragraph for.
const MOST_CHARACTERS: usize = 6;
const DEPENDS: &str = "What it depends on";

/// The summary for a terminal. `parts` are the scenario's other analyses.
pub(super) fn brief(run: &Run, review: &Review, title: Option<&str>, parts: Vec<Document>) -> Document {
    let cases = Cases::new(run);
    let mut document = verdict(&cases, review, title, Length::Brief);
    tables::add(&mut document, &cases, false);
    add_list(&mut document, DEPENDS, effects::told(&cases));
    failures::brief(&mut document, &cases);
    match &cases.all[..] {
        [case] => document.table(detail::stocks(case, cases.units)).table(detail::tallies(case, cases.units, false)),
        _ => document.table(measures::table(&cases)),
    };
    campaign::section(&mut document, &cases, Length::Brief);
    caveats::add(&mut document, &cases, Length::Brief);
    play::section(&mut document, &cases);
    rests_on(&mut document, run.cases.iter(), &[], Length::Brief);
    turning::section(&mut document, run, review);
    ledger::section(&mut document, &cases, review);
    targets::brief(&mut document, run, review);
    parts.into_iter().fold(&mut document, Document::include);
    document
}

/// The answer, its chart and the table of the cases, for a first look.
pub fn glance(run: &Run, review: &Review, title: Option<&str>) -> Document {
    let cases = Cases::new(run);
    let mut document = opening(&cases, review, title);
    tables::add(&mut document, &cases, true);
    caveats::add(&mut document, &cases, Length::Full);
    document
}

/// What an edit did to a run.
pub fn before_and_after(before: &RunAnswer, after: &RunAnswer) -> Document {
    shifts::opening(before, after).in_plain_words()
}

/// A sentence for each case that changes stocks which the answer does not lead with.
pub fn besides(run: &Run) -> Vec<Text> {
    let cases = Cases::new(run);
    cases.all.iter().filter_map(|case| gains::besides(cases.units, case)).collect()
}

pub fn full(run: &Run, review: &Review, title: Option<&str>, parts: Vec<Document>) -> Document {
    let cases = Cases::new(run);
    let mut document = opening(&cases, review, title);
    let mut figures = Document::new("The figures");
    tables::add(&mut figures, &cases, true);
    if figures.blocks.iter().any(|block| matches!(block, Block::Table(_))) {
        document.include(figures);
    }
    effects::section(&mut document, &cases);
    campaign::section(&mut document, &cases, Length::Full);
    let mut caveats = Document::new("Things to know");
    caveats::add(&mut caveats, &cases, Length::Full);
    if !caveats.blocks.is_empty() {
        // Where many campaigns each wait for a level, that is a list and no call-out, and their levels tell it anyway.
        let is_long = run.cases.iter().all(|it| it.is_campaign && it.figures.is_some())
            && caveats.blocks.iter().all(|block| !matches!(block, Block::Callout { .. }));
        document.include_as(if is_long { Topic::Appendix } else { Topic::Findings }, caveats);
    }
    play::section(&mut document, &cases);
    measures::leads(&mut document, &cases);
    time::section(&mut document, &cases);
    gold::section(&mut document, &cases, ledger::chart(&cases, review));
    failures::section(&mut document, &cases);
    parts.into_iter().fold(&mut document, |document, part| document.include_as(Topic::Analyses, part.abridged()));
    rests_on(&mut document, run.cases.iter(), &[], Length::Full);
    turning::section(&mut document, run, review);
    measures::others(&mut document, &cases);
    ledger::section(&mut document, &cases, review);
    detail::section(&mut document, &cases);
    document
}

/// A report's first page: the answer, the picture that shows it, why, and what would change it.
fn opening(cases: &Cases, review: &Review, title: Option<&str>) -> Document {
    let mut document = verdict(cases, review, title, Length::Full);
    document.colours = distinct(
        [false, true]
            .iter()
            .flat_map(|last| cases.all.iter().filter(|case| case.is_yardstick == *last))
            .filter_map(|case| case.colour.clone()),
    );
    add_charts(&mut document, key_chart(cases, review));
    let levers = targets::alternatives(cases.run, review).into_iter().chain(turning::told(cases, review));
    let levers = Vec::from_iter(levers.chain(ledger::lever(cases, review)));
    for (heading, items) in [(DEPENDS, effects::told(cases)), ("What would change it", levers)] {
        if !items.is_empty() {
            document.subsection(heading).list(items);
        }
    }
    document
}

fn verdict(cases: &Cases, review: &Review, title: Option<&str>, length: Length) -> Document {
    let mut document = length.document("Downtime report", cases.units);
    let finding = targets::finding(cases, review).or_else(|| headline::of(cases));
    let headline = [targets::answer(review, title).map(str::to_owned), finding];
    if headline.iter().any(Option::is_some) {
        document.headline(joined(headline.into_iter().flatten(), ". ") + ".");
    }
    if length.is_full() {
        match &targets::items(cases.run, review, length)[..] {
            [only] => document.lead(only.clone()),
            several => document.list(several.to_vec()),
        };
    }
    let characters = cases.characters();
    if characters.len() > 1 && is_by_character(&cases.run.cases) {
        let told = |character: &&str| {
            let sentences = answer::sentences(&cases.of_character(character));
            (!sentences.is_empty())
                .then(|| sentences.into_iter().fold(strong(format!("{character}.")), |all, it| all.plain(" ").then(it)))
        };
        document.list(characters.iter().take(MOST_CHARACTERS).filter_map(told));
    } else {
        answer::sentences(cases).into_iter().fold(&mut document, Document::lead);
        if characters.len() > 1 && distinct(cases.all.iter().map(|case| &case.result.strategy)).len() > 1 {
            document
                .paragraph("These cases differ in character as well as in strategy, so a gap may be due to either.");
        }
    }
    campaign::sentences(cases, length).into_iter().fold(&mut document, Document::lead);
    document
}

/// The first of these that has something to show.
fn key_chart(cases: &Cases, review: &Review) -> Option<Chart> {
    let ranked = || {
        let metric = &cases.standings.first()?.metric;
        ranking::chart(cases, metric, targets::baselines(review, metric))
    };
    campaign::key_chart(cases)
        .or_else(ranked)
        .or_else(|| time::completion(cases))
        .or_else(|| measures::of_the_lead(cases))
        .or_else(|| gold::distribution(cases))
        .or_else(|| gold::over_time(cases))
}
