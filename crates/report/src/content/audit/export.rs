//! An audit for other programs: as JSON, and as a table of plain values.

use serde_json::{Value, json};

use super::evidence::{command, number_name, who};
use super::findings::{activities, evidence, stand_ins};
use super::profiled;
use super::summary::summary;
use crate::Data;
use downtime_analysis::Tried;
use downtime_analysis::audit::{Audit, Finding, Growth, Profile};
use downtime_analysis::metric::Metric;

pub fn json(audit: &Audit) -> Value {
    let run = |run: &Tried| {
        let (what, command) = (run.variant.to_string(), command(audit, run));
        Some(json!({ "what": what, "who": who(run), "command": command, "result": run.result()? }))
    };
    let finding = |it: &Finding| {
        json!({
            "kind": it.fault.kind(),
            "severity": it.severity,
            "activities": Vec::from_iter(activities(it).iter().map(|(book, name)| format!("{book}.{name}"))),
            "summary": summary(&audit.units, it),
            "line": it.line,
            "command": command(audit, &it.evidence[0]),
            "evidence": Vec::from_iter(evidence(it).filter_map(run)),
            "robustness": it.robustness,
            "stand_ins": stand_ins(it),
        })
    };
    let profile = |it: &Profile| {
        let growth = |Growth { by, class, rungs }: &Growth| {
            let rungs: Vec<_> = rungs.iter().map(|(at, rung)| (at, run(rung))).collect();
            json!({ "by": number_name(&it.usual, by), "class": class, "rungs": rungs })
        };
        json!({
            "name": &*it.name,
            "about": it.about,
            "is_income": it.is_income,
            "line": it.line,
            "was_run": it.was_run,
            "usual": run(&it.usual),
            "choices": Vec::from_iter(it.choices.iter().filter_map(run)),
            "growth": it.growth.as_ref().map(growth),
        })
    };
    json!({
        "rulebook": audit.rulebook,
        "title": audit.title,
        "findings": Vec::from_iter(audit.findings.iter().map(finding)),
        "activities": Vec::from_iter(audit.activities.iter().map(profile)),
        "omissions": audit.omissions,
        "comparison": audit.comparison,
        "cases_run": audit.trials.len(),
        "seed": audit.settings.seed,
        "rules_hash": audit.rules_hash,
    })
}

/// A row for each run that a finding or an activity's figures come from.
pub fn data(audit: &Audit) -> Data {
    let found =
        audit.findings.iter().zip(1..).flat_map(|(it, rank)| evidence(it).map(move |run| (Some((rank, it)), run)));
    let rows: Vec<(Option<(u32, &Finding)>, &Tried)> = found.chain(profiled(audit).map(|run| (None, run))).collect();
    let word = |cell: fn(&Finding) -> Value| {
        let cells = rows.iter().map(|(finding, _)| finding.map(|(_, it)| cell(it)).unwrap_or_default());
        cells.map(|cell| cell.as_str().unwrap_or_default().to_owned()).collect()
    };
    let text = |cell: &dyn Fn(&Tried) -> String| rows.iter().map(|(_, run)| cell(run)).collect();
    let estimates = |metric: Metric| rows.iter().map(move |(_, run)| run.get(&metric));
    let means = |metric| estimates(metric).map(|it| it.map_or(f64::NAN, |it| it.mean)).collect();
    Data::new()
        .numbers("finding", rows.iter().map(|(it, _)| it.map_or(f64::NAN, |(rank, _)| rank.into())).collect())
        .text("kind", word(|it| json!(it.fault.kind())))
        .text("severity", word(|it| json!(it.severity)))
        .text("activities", text(&|run| run.result().map(|it| it.steps.join(" ")).unwrap_or_default()))
        .text("what", text(&|run| run.variant.to_string()))
        .text("who", text(&who))
        .numbers("gold_mean", means(Metric::Gold))
        .numbers("gold_se", estimates(Metric::Gold).map(|it| it.map_or(f64::NAN, |it| it.se)).collect())
        .numbers("days_mean", means(Metric::Days))
        .numbers("gold_per_week_mean", means(Metric::Pay))
        .numbers("finished", means(Metric::Finished))
        .numbers("any_failure", means(Metric::AnyFailure))
        .text("command", text(&|run| command(audit, run)))
}
