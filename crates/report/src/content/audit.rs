//! The balance report on one rulebook.

mod activities;
mod charts;
mod evidence;
mod export;
mod findings;
mod summary;

pub use export::{data, json};

use super::columns::add_list;
use super::phrases::{agreeing, capitalised, counted, listed, names, only_if, sentence};
use super::prose::{code, strong};
use super::rulings::{holds_or_flips, rests_on};
use super::{Length, compare};
use crate::{Document, Text};
use downtime_analysis::audit::{Audit, Finding, Omission, Profile, Severity};
use downtime_analysis::{MOST_COMBINATIONS, Tried, label};
use downtime_rules::quantity::display::count;

pub fn document(audit: &Audit, length: Length) -> Document {
    let mut document = length.document(format!("Balance report: {}", audit.title), &audit.provenance.units);
    if length.is_full() {
        let verdict = |finding: &Finding| {
            let title = strong(format!("{}. ", findings::title(finding)));
            let turns = only_if(!finding.robustness.holds, " This turns on a ruling.");
            text!("{}{}{turns}", title, capitalised(&summary::summary(&audit.provenance.units, finding)))
        };
        document.lead(opening(audit, "this rulebook"));
        document.list(audit.findings.iter().filter(|it| it.severity != Severity::Minor).map(verdict));
        findings::full(document.paragraph(activities::in_short(audit)), audit);
    } else {
        findings::brief(document.lead(opening(audit, &audit.rulebook)), audit);
    }
    not_tried(&mut document, audit);
    activities::overview(&mut document, audit);
    if length.is_full() {
        charts::overview(&mut document, audit);
        charts::growth(&mut document, audit);
        audit.comparison.iter().for_each(|comparison| compare::section(&mut document, comparison));
        activities::each(&mut document, audit);
        dependence(&mut document, audit);
        scope(&mut document, audit);
    }
    document
}

fn profiled(audit: &Audit) -> impl Iterator<Item = &Tried> + Clone {
    audit.activities.iter().flat_map(Profile::runs).filter(|run| run.result().is_some())
}

fn opening(audit: &Audit, rulebook: &str) -> Text {
    let with = |severity| audit.findings.iter().filter(|it| it.severity == severity).count();
    let kinds =
        [(Severity::Serious, "serious fault"), (Severity::Notable, "notable fault"), (Severity::Minor, "minor point")];
    let kinds = kinds.into_iter().filter(|(severity, _)| with(*severity) > 0);
    let found = listed(kinds.map(|(severity, noun)| strong(counted(with(severity), noun))));
    let unrun = Vec::from_iter(audit.activities.iter().filter(|it| !it.was_run).map(|it| it.name.words()));
    let (all, run) = (counted(audit.activities.len(), "activity"), audit.activities.len() - unrun.len());
    let found = match run {
        _ if !audit.findings.is_empty() => text!("{} in the {all} of {rulebook}", found),
        0 => return text!("The audit could run none of the {all} of {rulebook}."),
        _ => {
            let scope = only_if(!unrun.is_empty(), " that it could run");
            text!("{} in the {} of {rulebook}{scope}", strong("nothing broken"), counted(run, "activity"))
        }
    };
    text!("The audit found {}.{}", found, only_if(!unrun.is_empty(), text!(" It could not run {}.", names(&unrun))))
}

fn not_tried(document: &mut Document, audit: &Audit) {
    let unrun = audit.activities.iter().filter(|profile| !profile.was_run).map(|profile| {
        let why = sentence(&activities::obstacle(&profile.usual));
        text!("{} never started, so it was not tested. {why}", strong(activities::name(profile)))
    });
    let omitted = audit.omissions.iter().map(|omission| match omission {
        Omission::Values { activity, option, tried } => {
            text!("No more than {tried} values of {} were tried in {}.", code(option), code(activity))
        }
        Omission::Pay { activity } => {
            text!("The pay of {} hangs on rare outcomes, and was too uncertain to test.", code(activity))
        }
        Omission::Baselines { problem } => {
            text!("Its times and costs were not set against the baselines', as a rule went wrong: {problem}.")
        }
    });
    let alone =
        (!audit.is_basic_game).then(|| text!("This is a game of its own, so it was not set against any other."));
    add_list(document, "Not tried", unrun.chain(omitted).chain(alone));
}

/// The rulings and stand-ins, and which findings turn on them.
fn dependence(document: &mut Document, audit: &Audit) {
    let runs = profiled(audit).chain(audit.findings.iter().map(|it| &it.evidence[0]));
    let before = document.blocks.len();
    rests_on(document, runs.filter_map(Tried::result), &[], Length::Full);
    if document.blocks.len() == before || audit.findings.is_empty() {
        return;
    }
    let dependence = |(finding, rank): (&Finding, usize)| {
        let flips = match &finding.robustness {
            _ if finding.decisive().is_empty() => Some(text!("was not tried under other rulings")),
            it => (!it.holds || !it.untried.is_empty()).then(|| holds_or_flips(it)),
        };
        let tables = findings::stand_ins(finding);
        let noun = agreeing(tables.len(), "table", "tables");
        let borrowed = (!tables.is_empty()).then(|| text!("rests on the stand-in {noun} {}", listed(tables)));
        let clauses: Vec<Text> = flips.into_iter().chain(borrowed).collect();
        (!clauses.is_empty()).then(|| text!("{} {}.", strong(findings::heading(finding, rank)), listed(clauses)))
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
         that makes at most {MOST_COMBINATIONS} cases.",
        count(audit.provenance.trials.len() as u64)
    ));
    let people = [
        ("An ordinary character", " has the rulebook's starting numbers, and no training."),
        ("A capable character", " is a gifted beginner, trained in the skills that the activity names."),
        ("A master", " is the same late in a campaign."),
    ];
    let score = audit.score.as_ref().map(|score| format!("{}, ", label(score))).unwrap_or_default();
    let money = if audit.is_basic_game { "gold" } else { "money" };
    document.list(people.map(|(who, meaning)| strong(who).plain(meaning))).paragraph(format!(
        "It weighs {score}{money}, time and the failures that the rulebook counts. It cannot weigh what the story makes of them, \
         so a finding may be just what the designer meant, and a clean audit is no proof of balance.",
    ));
}
