//! The balance report on one rulebook.

mod activities;
mod charts;
mod evidence;
mod export;
mod findings;
mod summary;

pub use export::{data, json};

use self::findings::title;
use self::summary::summary;
use super::phrases::{agreeing, capitalised, listed, names, sentence};
use super::rulings::RestsOn;
use super::{Method, Workings, compare, plausible};
use crate::{Document, Text};
use downtime_analysis::Tried;
use downtime_analysis::audit::{Audit, Finding, LONGEST_CHAIN, MOST_COMBINATIONS, Omission, Severity};
use downtime_rules::quantity::display::{count, count_of};

/// The summary for a terminal.
pub fn brief(audit: &Audit) -> Document {
    let mut document = Document::new("").with_units(audit.units.clone());
    document.lead(opening(audit, &audit.rulebook));
    findings::brief(&mut document, audit);
    not_tried(&mut document, audit);
    activities::overview(&mut document, audit);
    document
}

pub fn full(audit: &Audit, method: &Method) -> Document {
    let mut document = Document::new(format!("Balance report: {}", audit.title)).with_units(audit.units.clone());
    document.lead(opening(audit, "this rulebook"));
    let verdict = |finding: &Finding| {
        let title = Text::new().strong(format!("{}. ", title(finding.fault.kind())));
        let text = title.plain(capitalised(&summary(&audit.units, finding)));
        text.plain(if finding.robustness.holds { "" } else { " This turns on a ruling." })
    };
    document.list(audit.findings.iter().filter(|it| it.severity != Severity::Minor).map(verdict));
    document.paragraph(activities::in_short(audit));
    findings::full(&mut document, audit);
    not_tried(&mut document, audit);
    activities::overview(&mut document, audit);
    charts::overview(&mut document, audit);
    charts::growth(&mut document, audit);
    if let Some(comparison) = &audit.comparison {
        compare::section(&mut document, comparison);
    }
    activities::each(&mut document, audit);
    rests_on(&mut document, audit);
    scope(&mut document, audit);
    let (seed, trials) = (audit.settings.seed, audit.trials.clone());
    method.close(document, &Workings { seed, rules_hash: &audit.rules_hash, trials })
}

fn profiled(audit: &Audit) -> impl Iterator<Item = &Tried> {
    audit.activities.iter().flat_map(|profile| {
        let grown = profile.growth.iter().flat_map(|growth| &growth.rungs).map(|(_, evidence)| evidence);
        profile.usual.result().map(|_| &profile.usual).into_iter().chain(&profile.choices).chain(grown)
    })
}

fn opening(audit: &Audit, rulebook: &str) -> Text {
    let with = |severity| audit.findings.iter().filter(|it| it.severity == severity).count();
    let kinds =
        [(Severity::Serious, "serious fault"), (Severity::Notable, "notable fault"), (Severity::Minor, "minor point")];
    let counted = kinds.into_iter().filter(|(severity, _)| with(*severity) > 0);
    let found = listed(counted.map(|(severity, noun)| Text::new().strong(count_of(with(severity) as u64, noun))));
    let found = if audit.findings.is_empty() { Text::new().strong("nothing broken") } else { found };
    let (all, run) = (audit.activities.len(), audit.activities.iter().filter(|it| it.was_run).count());
    let activities = count_of(all as u64, "activity");
    let text = match run {
        0 if audit.findings.is_empty() => {
            return format!("The audit could run none of the {activities} of {rulebook}.").into();
        }
        _ if run == all || !audit.findings.is_empty() => format!(" in the {activities} of {rulebook}."),
        _ => format!(" in the {} of {rulebook} that it could run.", count_of(run as u64, "activity")),
    };
    let unrun =
        Some(names(audit.activities.iter().filter(|it| !it.was_run).map(|it| it.name.words()))).filter(|_| run < all);
    let unrun = unrun.map_or(Text::new(), |names| Text::from(" It could not run ").then(names).plain("."));
    Text::from("The audit found ").then(found).plain(text).then(unrun)
}

fn not_tried(document: &mut Document, audit: &Audit) {
    let unrun = audit.activities.iter().filter(|profile| !profile.was_run).map(|profile| {
        let why = sentence(&activities::obstacle(&profile.usual));
        Text::new().strong(activities::name(profile)).plain(format!(" never started, so it was not tested. {why}"))
    });
    let omitted = audit.omissions.iter().map(|omission| match omission {
        Omission::Chains { tried } => {
            format!("Only the {tried} shortest chains of activities were tried, so a money loop may lie in another.")
        }
        Omission::BaselineWages => {
            "Its pay was not set against the baselines', as it has its own coins or its own kind of character."
                .to_owned()
        }
        Omission::Baselines { problem } => {
            format!("Its times and costs were not set against the baselines', as a rule went wrong: {problem}.")
        }
    });
    let items: Vec<Text> = unrun.chain(omitted.map(Text::from)).collect();
    if !items.is_empty() {
        document.section("Not tried").list(items);
    }
}

fn rests_on(document: &mut Document, audit: &Audit) {
    let runs = || profiled(audit).chain(audit.findings.iter().map(|it| &it.evidence[0])).filter_map(Tried::result);
    let before = document.blocks.len();
    RestsOn::new(runs().flat_map(|it| &it.rulings), runs().flat_map(|it| &it.stand_ins)).full(document);
    if document.blocks.len() == before || audit.findings.is_empty() {
        return;
    }
    let dependence = |(finding, rank): (&Finding, usize)| {
        let flips = (!finding.robustness.holds).then(|| plausible::clause(&finding.robustness));
        let tables = findings::stand_ins(finding);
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
        document.paragraph(format!("{rest} holds under each plausible ruling, tried alone, and rests on no stand-in."));
    }
}

fn scope(document: &mut Document, audit: &Audit) {
    document.section("What was tried").paragraph(format!(
        "The audit ran {} cases. Each activity was tried with its options, by three made-up characters and by one who \
         grows. Each was given whatever the activity requires, and unlimited credit. Options were combined only where \
         that makes at most {MOST_COMBINATIONS} cases. A chain had at most {LONGEST_CHAIN} activities, each \
         supplied by one other.",
        count(audit.trials.len() as u64)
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
