//! The findings of an audit, each with its evidence.

use indexmap::IndexSet;

use super::activities::figures_table;
use super::cures::{change, outcome};
use super::evidence::{command, scenario, what, who};
use super::summary::summary;
use crate::content::columns::table_of;
use crate::content::phrases::{capitalised, listed, only_if, place};
use crate::content::prose::{code, strong};
use crate::content::rulings::under_rulings;
use crate::{Document, Table, Text, Tone};
use downtime_analysis::audit::{Audit, Fault, FaultKind, Finding, Severity};
use downtime_analysis::{Metric, Reward, Tried, Unit};
use downtime_rules::language::Name;

/// Its title, and what to say of its activity in a verdict.
fn naming(finding: &Finding) -> (&'static str, &'static str) {
    let is_score = finding.reward != Reward::Gold;
    match (&finding.fault, finding.fault.kind()) {
        (Fault::PoorChoices { .. }, _) => ("Never worth choosing", "offers a choice that is never worth taking"),
        (Fault::Dominates { blames_worse: true }, _) => ("Never worth doing", "pays too little to be worth doing"),
        (Fault::KeptGoods { .. }, _) => ("Sold but kept", "sells the same goods for ever"),
        (Fault::TakesNoTime, _) => ("Takes no time", "can take no time at all"),
        (Fault::PaidProject, _) => ("Paid instead of paying", "pays where it should cost"),
        (Fault::OutOfOrder { is_leap: true, .. }, _) => ("A sudden leap", "leaps in one step"),
        (_, FaultKind::MoneyLoop) if is_score => ("Something for nothing", "gives something for nothing"),
        (_, FaultKind::LosesMoney) if is_score => ("Loses ground", "loses ground"),
        (_, FaultKind::Outlier) if is_score => ("Far from the rest", "is far ahead of the rest"),
        (_, FaultKind::RuleError) => ("A gap in the rules", "runs into a gap in the rules"),
        (_, FaultKind::NeverFinishes) => ("Never finishes", "can be impossible to finish"),
        (_, FaultKind::Stock) => ("No source", "needs something that nothing gives"),
        (_, FaultKind::Unbounded) => ("No limit", "pays without limit"),
        (_, FaultKind::MoneyLoop) => ("A money loop", "makes a money loop"),
        (_, FaultKind::OutOfOrder) => ("More is worse", "rewards the worse result"),
        (_, FaultKind::TableSlip) => ("A slip in a table", "reads a table with a slip in it"),
        (_, FaultKind::Payback) => ("Wrongly priced", "is wrongly priced for what it adds"),
        (_, FaultKind::Dominates) => ("An easy best choice", "has an easy way to outdo the rest"),
        (_, FaultKind::LosesMoney) => ("Loses money", "loses money"),
        (_, FaultKind::Unreachable) => ("Out of reach", "has a result that nobody can reach"),
        (_, FaultKind::Outlier) => ("Unlike the published rules", "is far from the published rules"),
        (_, FaultKind::SignFlip) => ("The odds turn", "becomes a sure thing with skill"),
        (_, FaultKind::FailureRisk) => ("Often goes wrong", "often goes wrong"),
    }
}

/// "gambling pays without limit".
pub fn headline(finding: &Finding) -> Text {
    text!("{} {}", strong(finding.activities()[0].1.words()), naming(finding).1)
}

fn severity(severity: Severity) -> (Tone, &'static str) {
    match severity {
        Severity::Serious => (Tone::Bad, "Serious"),
        Severity::Notable => (Tone::Warning, "Notable"),
        Severity::Minor => (Tone::Note, "Minor"),
    }
}

/// Its own, and then those of its repeats, each with its rulebook.
pub fn activities(finding: &Finding) -> IndexSet<(&Name, &Name)> {
    [finding].into_iter().chain(&finding.repeats).flat_map(Finding::activities).collect()
}

/// Its own runs, and the first of each repeat.
pub fn evidence(finding: &Finding) -> impl Iterator<Item = &Tried> {
    let repeats = finding.repeats.iter().map(|repeat| &repeat.evidence[0]);
    finding.evidence.iter().chain(repeats).filter(|run| run.outcome.is_ok())
}

/// The stand-in tables that it rests on.
pub fn stand_ins(finding: &Finding) -> Vec<&String> {
    finding.evidence[0].result().into_iter().flat_map(|result| &result.stand_ins).map(|it| &it.table).collect()
}

pub fn heading(finding: &Finding, rank: usize) -> String {
    let subject = match &finding.fault {
        Fault::Slip { table, .. } => table.clone(),
        _ => finding.activities()[0].1.words(),
    };
    format!("{rank}. {}: {subject}", naming(finding).0)
}

fn statement(audit: &Audit, finding: &Finding) -> Text {
    let also: Vec<String> =
        activities(finding).iter().skip(finding.activities().len()).map(|(_, it)| it.words()).collect();
    Text::from(capitalised(&summary(&audit.provenance.units, finding)))
        .plain(only_if(finding.counts_goods(), " Goods count at their value."))
        .then(only_if(!also.is_empty(), text!(" The same rule does this to {}.", listed(&also))))
        .then(only_if(!finding.robustness.holds, under_rulings(&finding.robustness)))
        .plain(only_if(!stand_ins(finding).is_empty(), " It rests on a stand-in table."))
}

fn cure(audit: &Audit, finding: &Finding) -> Text {
    let checked = outcome(&audit.provenance.units, finding).map(|it| format!(" In a run with that change, {it}."));
    text!("{}{}", strong(change(finding)), checked.unwrap_or_default())
}

pub fn brief(document: &mut Document, audit: &Audit) {
    for (finding, rank) in audit.findings.iter().zip(1..) {
        let (_, grade) = severity(finding.severity);
        document.section(format!("{} ({})", heading(finding, rank), grade.to_lowercase()));
        document.paragraph(statement(audit, finding)).paragraph(cure(audit, finding));
        document.paragraph(text!("{}: {}", place(&finding.line), code(&finding.line.text)));
        command(audit, &finding.evidence[0]).into_iter().fold(&mut *document, Document::code);
    }
}

/// For the first page.
pub fn changes(findings: &[(&Finding, usize)]) -> Table {
    let fault = |(finding, rank)| strong(heading(finding, rank));
    table_of(findings.iter().copied()).left("Fault", fault).left("What to change", |(it, _)| change(it)).built
}

pub fn full(document: &mut Document, audit: &Audit) {
    let (minor, grave): (Vec<_>, Vec<_>) =
        audit.findings.iter().zip(1..).partition(|it| it.0.severity == Severity::Minor);
    if !grave.is_empty() {
        document.section("Findings");
    }
    for (finding, rank) in grave {
        let (tone, grade) = severity(finding.severity);
        document.subsection(heading(finding, rank)).callout(tone, grade, statement(audit, finding));
        document.paragraph(cure(audit, finding));
    }
    if !minor.is_empty() {
        let point = |(it, rank)| text!("{} {} {}", strong(heading(it, rank) + "."), statement(audit, it), change(it));
        document.section("Minor points, which may well be meant").list(minor.into_iter().map(point));
    }
}

/// Each finding's runs, how to make the first again, and its cure as a house rule.
pub fn appendix(document: &mut Document, audit: &Audit) {
    if !audit.findings.is_empty() {
        document.appendix("Method for each finding");
    }
    for (finding, rank) in audit.findings.iter().zip(1..) {
        let rows = evidence(finding).map(|run| (format!("{}, for {}", capitalised(&what(run)), who(run)), run));
        let is_rate = |it: &Metric| it.unit() == Unit::GpPerWeek || matches!(it, Metric::PerWeek(_));
        let table = figures_table(audit, "Evidence", Some(finding.metric.clone()).filter(is_rate), rows);
        let (line, first) = (&finding.line, &finding.evidence[0]);
        document.subsection(heading(finding, rank)).table(table);
        document.paragraph(text!("The rule is in {}: {}.", place(line), code(&line.text)));
        document.paragraph("To see it for yourself, run this:");
        document.code(command(audit, first).or_else(|| scenario(audit, first)).unwrap_or_default());
        if let Some(house_rule) = audit.house_rule([finding]) {
            document.paragraph("To play with the change, save this beside the rules:").code(house_rule);
        }
    }
}
