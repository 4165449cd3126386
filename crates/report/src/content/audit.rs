//! The balance report on one rulebook.

mod activities;
mod charts;
mod findings;

use self::findings::title;
use super::phrases::{agreeing, capitalised, listed};
use super::rulings::RestsOn;
use super::{Method, Workings, compare, glossary, plausible};
use crate::{Data, Document, Text};
use downtime_analysis::audit::{Audit, Evidence, Finding, Severity};
use downtime_rules::quantity::display::{count, count_of};

/// The summary for a terminal.
pub fn brief(audit: &Audit) -> Document {
    let mut document = Document::new("").with_units(audit.units.clone());
    document.lead(opening(audit, &audit.rulebook));
    findings::brief(&mut document, audit);
    activities::overview(&mut document, audit);
    document
}

pub fn full(audit: &Audit, method: &Method) -> Document {
    let mut document = findings(audit);
    glossary::section(&mut document);
    let workings = Workings { seed: audit.seed, rules_hash: &audit.rules_hash, trials: audit.trials.clone() };
    method.section(&mut document, &workings);
    document
}

/// The report without its glossary and method, to be part of a larger one.
pub fn findings(audit: &Audit) -> Document {
    let mut document = Document::new(format!("Balance report: {}", audit.title)).with_units(audit.units.clone());
    document.lead(opening(audit, "this rulebook"));
    let verdict = |finding: &Finding| {
        let summary = Text::new().strong(format!("{}. ", title(finding.kind))).plain(capitalised(&finding.summary));
        summary.plain(if finding.robustness.holds { "" } else { " This turns on a ruling." })
    };
    document.list(audit.findings.iter().filter(|it| it.severity != Severity::Minor).map(verdict));
    document.paragraph(activities::in_short(audit));
    findings::full(&mut document, audit);
    activities::overview(&mut document, audit);
    charts::overview(&mut document, audit);
    charts::growth(&mut document, audit);
    if let Some(comparison) = &audit.comparison {
        compare::section(&mut document, comparison);
    }
    activities::each(&mut document, audit);
    rests_on(&mut document, audit);
    scope(&mut document, audit);
    document
}

/// A row for each run that a finding or an activity's figures come from.
pub fn data(audit: &Audit) -> Data {
    let found = audit
        .findings
        .iter()
        .zip(1..)
        .flat_map(|(finding, rank)| finding.evidence.iter().map(move |evidence| (Some((rank, finding)), evidence)));
    let rows: Vec<(Option<(u32, &Finding)>, &Evidence)> = found.chain(profiled(audit).map(|it| (None, it))).collect();
    let word = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let of_finding = |cell: fn(&Finding) -> serde_json::Value| {
        rows.iter().map(|(finding, _)| finding.map_or(String::new(), |(_, it)| word(cell(it)))).collect()
    };
    let text = |cell: fn(&Evidence) -> String| rows.iter().map(|(_, it)| cell(it)).collect();
    let column = |cell: fn(&downtime_engine::Figures) -> Option<f64>| {
        rows.iter().map(|(_, it)| it.figures().and_then(cell).unwrap_or(f64::NAN)).collect()
    };
    Data::new()
        .numbers("finding", rows.iter().map(|(it, _)| it.map_or(f64::NAN, |(rank, _)| rank.into())).collect())
        .text("kind", of_finding(|it| serde_json::json!(it.kind)))
        .text("severity", of_finding(|it| serde_json::json!(it.severity)))
        .text("activities", text(|it| it.result.steps.join(" ")))
        .text("what", text(|it| it.what.clone()))
        .text("who", text(|it| it.who.clone()))
        .numbers("gold_mean", column(|it| Some(it.gold.mean)))
        .numbers("gold_se", column(|it| Some(it.gold.se)))
        .numbers("days_mean", column(|it| Some(it.days.mean)))
        .numbers("gold_per_week_mean", column(|it| Some(it.gold_per_week?.mean)))
        .numbers("finished", column(|it| Some(it.finished.p)))
        .numbers("any_failure", column(|it| Some(it.any_failure.p)))
        .text("command", text(|it| it.command.clone()))
}

fn profiled(audit: &Audit) -> impl Iterator<Item = &Evidence> {
    audit.activities.iter().flat_map(|profile| {
        let grown = profile.growth.iter().flat_map(|growth| &growth.rungs).map(|(_, evidence)| evidence);
        profile.usual.iter().chain(&profile.choices).chain(grown)
    })
}

fn opening(audit: &Audit, rulebook: &str) -> Text {
    let with = |severity| audit.findings.iter().filter(|it| it.severity == severity).count();
    let kinds =
        [(Severity::Serious, "serious fault"), (Severity::Notable, "notable fault"), (Severity::Minor, "minor point")];
    let counted = kinds.into_iter().filter(|(severity, _)| with(*severity) > 0);
    let found = listed(counted.map(|(severity, noun)| Text::new().strong(count_of(with(severity) as u64, noun))));
    let found = if audit.findings.is_empty() { Text::new().strong("nothing broken") } else { found };
    let activities = count_of(audit.activities.len() as u64, "activity");
    Text::from("The audit found ").then(found).plain(format!(" in the {activities} of {rulebook}."))
}

fn rests_on(document: &mut Document, audit: &Audit) {
    let runs = || profiled(audit).chain(audit.findings.iter().filter_map(|it| it.evidence.first()));
    let before = document.blocks.len();
    RestsOn::new(runs().flat_map(|it| &it.result.rulings), runs().flat_map(|it| &it.result.stand_ins)).full(document);
    if document.blocks.len() == before || audit.findings.is_empty() {
        return;
    }
    let dependence = |(finding, rank): (&Finding, usize)| {
        let flips = (!finding.robustness.holds).then(|| plausible::clause(&finding.robustness));
        let tables = &finding.stand_ins;
        let noun = agreeing(tables.len(), "rests on the stand-in table ", "rests on the stand-in tables ");
        let borrowed = (!tables.is_empty()).then(|| Text::from(noun).then(listed(tables)));
        let clauses: Vec<Text> = flips.into_iter().chain(borrowed).collect();
        let name = Text::new().strong(findings::heading(finding, rank)).plain(" ");
        (!clauses.is_empty()).then(|| name.then(listed(clauses)).plain("."))
    };
    let turning: Vec<Text> = audit.findings.iter().zip(1..).filter_map(dependence).collect();
    let rest = if turning.is_empty() { "Every finding" } else { "Every other finding" };
    let has_rest = turning.len() < audit.findings.len();
    document.subsection("Which findings turn on them").list(turning);
    if has_rest {
        document.paragraph(format!("{rest} holds under all of the plausible rulings, and rests on no stand-in."));
    }
}

fn scope(document: &mut Document, audit: &Audit) {
    document.section("What was tried").paragraph(format!(
        "The audit ran {} cases. Each activity was tried with its options, by three made-up characters and by one who \
         grows. Each was also given whatever the activity requires.",
        count(audit.cases_run as u64)
    ));
    let people = [
        ("An ordinary character", " has the rulebook's starting numbers, and no training."),
        ("A capable character", " is a gifted beginner, trained in the skills that the activity names."),
        ("A master", " is the same late in a campaign."),
    ];
    document.list(people.map(|(who, meaning)| Text::new().strong(who).plain(meaning))).paragraph(
        "It weighs gold, time and the failures that the rulebook counts. It cannot weigh what the story makes of them, \
         so a finding may be just what the designer meant, and a clean audit is no proof of balance.",
    );
}
