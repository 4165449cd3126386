//! The findings of an audit, each with its evidence.

use super::activities::figures_table;
use crate::content::phrases::{capitalised, listed, place};
use crate::content::plausible;
use crate::{Document, Text, Tone};
use downtime_analysis::audit::{Audit, Finding, Kind, Severity};

pub fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::RuleError => "A gap in the rules",
        Kind::NeverFinishes => "Never finishes",
        Kind::Unbounded => "No limit",
        Kind::MoneyLoop => "A money loop",
        Kind::Dominates => "An easy best choice",
        Kind::LosesMoney => "Loses money",
        Kind::Outlier => "Far from the baselines",
        Kind::SignFlip => "The odds turn",
        Kind::FailureRisk => "Often goes wrong",
    }
}

fn remedy(kind: Kind) -> &'static str {
    match kind {
        Kind::RuleError => "Give the rule an answer for this case, or rule the case out.",
        Kind::NeverFinishes => "Lower or cap what is asked, or let a failed try make some progress.",
        Kind::Unbounded => "Put a ceiling on the amount, or make larger amounts harder.",
        Kind::MoneyLoop => "Narrow the gap between cost and sale price, or limit how often a buyer can be found.",
        Kind::Dominates => "Lower its pay, or give it a cost or a danger that the other does not have.",
        Kind::LosesMoney => "Lower the cost or raise the reward, unless the loss is the point.",
        Kind::Outlier => "Check that the difference is meant, since players will compare the two.",
        Kind::SignFlip => "If it should never be a sure living, let the difficulty rise with the stake or the skill.",
        Kind::FailureRisk => "Lower the odds, or give the player a way to guard against it.",
    }
}

fn severity(severity: Severity) -> (Tone, &'static str) {
    match severity {
        Severity::Serious => (Tone::Bad, "Serious"),
        Severity::Notable => (Tone::Warning, "Notable"),
        Severity::Minor => (Tone::Note, "Minor"),
    }
}

fn activities(finding: &Finding) -> Vec<String> {
    finding.activities.iter().map(|name| name.rsplit('.').next().unwrap_or(name).replace('_', " ")).collect()
}

pub fn heading(finding: &Finding, rank: usize) -> String {
    format!("{rank}. {}: {}", title(finding.kind), activities(finding).first().cloned().unwrap_or_default())
}

fn statement(finding: &Finding) -> Text {
    let named = if finding.kind == Kind::Dominates {
        2
    } else {
        finding.evidence.first().map_or(1, |it| it.result.steps.len())
    };
    let also: Vec<String> = activities(finding).into_iter().skip(named).collect();
    let mut text = Text::from(capitalised(&finding.summary));
    if !also.is_empty() {
        text = text.plain(" The same rule does this to ").then(listed(also)).plain(".");
    }
    if !finding.robustness.tried.is_empty() {
        text = text.plain(" ").then(plausible::sentence(&finding.robustness));
    }
    text.plain(if finding.stand_ins.is_empty() { "" } else { " It rests on a stand-in table." })
}

fn rule(finding: &Finding) -> Text {
    Text::from(format!("{}: ", place(&finding.line))).code(&finding.line.text)
}

pub fn brief(document: &mut Document, audit: &Audit) {
    for (finding, rank) in audit.findings.iter().zip(1..) {
        let (_, grade) = severity(finding.severity);
        document.section(format!("{} ({})", heading(finding, rank), grade.to_lowercase()));
        document.paragraph(statement(finding)).paragraph(rule(finding)).code(&finding.command);
    }
}

pub fn full(document: &mut Document, audit: &Audit) {
    if !audit.findings.is_empty() {
        document.section("Findings").paragraph(
            "A serious fault breaks play. Players will notice a notable one. A minor point may well be meant.",
        );
    }
    for (finding, rank) in audit.findings.iter().zip(1..) {
        let (tone, grade) = severity(finding.severity);
        document.subsection(heading(finding, rank)).callout(tone, grade, statement(finding));
        let rows = finding.evidence.iter().map(|it| (format!("{}, for {}", capitalised(&it.what), it.who), it));
        let by_the_week = !matches!(finding.kind, Kind::NeverFinishes | Kind::FailureRisk)
            && (finding.kind != Kind::Outlier
                || audit
                    .activities
                    .iter()
                    .any(|it| it.is_income && activities(finding)[0] == it.name.replace('_', " ")));
        document.table(figures_table(&audit.units, "Evidence", by_the_week, rows));
        document.paragraph(Text::from("The rule is in ").then(rule(finding)).plain(". ").plain(remedy(finding.kind)));
        document.paragraph("To see it for yourself:").code(&finding.command);
    }
}
