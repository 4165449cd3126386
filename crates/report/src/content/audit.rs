//! The balance report on one rulebook.

mod activities;
mod charts;
mod cures;
mod evidence;
mod export;
mod figures;
mod findings;
mod summary;

pub use evidence::scenario as scenario_of;
pub use export::{data, json};
pub use findings::heading as finding_heading;

use super::charts::add_charts;
use super::columns::add_list;
use super::phrases::{agreeing, counted, listed, names, only_if, sentence};
use super::prose::strong;
use super::rulings::{holds_or_flips, rests_on};
use super::{Length, compare};
use crate::{Block, Chart, Document, Text, Topic};
use downtime_analysis::audit::{Audit, Finding, MOST_SETTINGS, Omission, Profile, Severity};
use downtime_analysis::{Tried, label};
use downtime_rules::quantity::display::count;

/// The most faults that the verdict names, and that the first page gives cures for.
const MOST_IN_VERDICT: usize = 3;
const MOST_CHANGES: usize = 6;

pub fn document(audit: &Audit, length: Length) -> Document {
    let mut document = length.document(format!("Balance report: {}", audit.title), &audit.provenance.units);
    if !length.is_full() {
        findings::brief(document.lead(opening(audit, &audit.rulebook)), audit);
        not_tried(&mut document, audit);
        activities::overview(&mut document, audit);
        return document;
    }
    let first_chart = charts::first(audit);
    first_page(&mut document, audit, first_chart.clone());
    findings::full(&mut document, audit);
    activities::overview(&mut document, audit);
    add_charts(&mut document, charts::times(audit).filter(|it| first_chart.is_some_and(|first| first != *it)));
    not_tried(&mut document, audit);
    scope(&mut document, audit);
    findings::appendix(&mut document, audit);
    charts::growth(&mut document, audit);
    activities::each(&mut document, audit);
    let mut detail = Document::new("");
    audit.comparison.iter().for_each(|comparison| compare::section(&mut detail, comparison));
    dependence(&mut detail, audit);
    for block in detail.blocks {
        match block {
            Block::Heading { level: 1, text, .. } => document.appendix(text),
            other => document.push(other),
        };
    }
    document
}

/// The verdict, what it depends on, one chart and what to change.
fn first_page(document: &mut Document, audit: &Audit, chart: Option<Chart>) {
    let grave = Vec::from_iter(audit.findings.iter().zip(1..).filter(|(it, _)| it.severity != Severity::Minor));
    let worst = grave.iter().filter(|(it, _)| it.severity == grave[0].0.severity).take(MOST_IN_VERDICT);
    let worst = listed(worst.map(|(finding, _)| findings::headline(finding)));
    let tally = opening(audit, "this rulebook");
    match grave.first().map(|(it, _)| it.severity) {
        Some(Severity::Serious) => document.lead(text!("These rules can break a game: {}.", worst)),
        Some(_) => document.lead(text!("Nothing here breaks a game, but players will notice that {}.", worst)),
        None if audit.findings.is_empty() => document.lead(tally.clone()),
        None => document.lead("The audit found nothing that needs to change."),
    };
    let such = |is_such: fn(&Finding) -> bool, one: &str, several: &str| {
        let ranks = Vec::from_iter(grave.iter().filter(|(it, _)| is_such(it)).map(|(_, rank)| rank.to_string()));
        let (noun, verb) = (agreeing(ranks.len(), "Fault", "Faults"), agreeing(ranks.len(), one, several).to_owned());
        only_if(!ranks.is_empty(), format!(" {noun} {} {verb}.", listed(ranks)))
    };
    let borrowed = "on stand-in tables, whose numbers are not the author's";
    let stand_ins =
        such(|it| !findings::stand_ins(it).is_empty(), &format!("rests {borrowed}"), &format!("rest {borrowed}"));
    let open = "on a point that the rules leave open";
    let rulings = such(|it| !it.robustness.holds, &format!("turns {open}"), &format!("turn {open}"));
    if !audit.findings.is_empty() {
        document.paragraph(tally.plain(rulings).plain(stand_ins));
    }
    add_charts(document, chart);
    document.table(findings::changes(&grave[..grave.len().min(MOST_CHANGES)]));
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
            text!("No more than {tried} choices of {} were tried in {}.", label(option), label(activity))
        }
        Omission::Pay { activity } => {
            text!("The pay of {} hangs on rare outcomes, and was too uncertain to test.", label(activity))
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
            _ if !finding.was_tried_under_rulings() => Some(text!("was not tried under other rulings")),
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
    let score = audit.score.as_ref().map(|score| format!("{}, ", label(score))).unwrap_or_default();
    let money = if audit.is_basic_game { "gold" } else { "money" };
    document.section_on(Topic::Method, "What was tried").paragraph(format!(
        "The audit ran {} cases. Each activity was played by an ordinary character with no training, a skilled one and \
         the best that a party would have. Each was given whatever the activity needs, and unlimited credit. Options \
         were tried in every combination up to {MOST_SETTINGS}, and past that in pairs. It weighs {score}{money}, goods, \
         time and the failures that the rulebook counts. It cannot weigh what the story makes of them, so a finding may \
         be just what the designer meant, and a clean audit is no proof of balance.",
        count(audit.provenance.trials.len() as u64)
    ));
}
