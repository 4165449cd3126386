//! An audit for other programs: as JSON, and as a table of plain values.

use serde_json::{Value, json};

use super::cures::{change, outcome};
use super::evidence::{command, number_name, scenario, what, who};
use super::findings::{activities, evidence, stand_ins};
use super::profiled;
use super::summary::summary;
use crate::Data;
use crate::content::columns::data_of;
use crate::content::phrases::capitalised;
use downtime_analysis::audit::{Audit, Cure, Edit, Finding, Growth, Profile, Purchase};
use downtime_analysis::{Metric, Tried};

pub fn json(audit: &Audit) -> Value {
    let run = |run: &Tried| {
        let mut json =
            json!({ "what": what(run), "who": who(run), "command": command(audit, run), "result": run.result()? });
        if json["command"].is_null() {
            json["scenario"] = json!(scenario(audit, run));
        }
        Some(json)
    };
    let cure = |finding: &Finding| {
        let Cure { edits, after } = finding.cure.as_ref()?;
        let edit = |it: &Edit| json!({ "file": it.at.source.name, "line": it.at.line(), "old": it.old, "new": it.new });
        Some(json!({
            "summary": change(finding),
            "edits": Vec::from_iter(edits.iter().map(edit)),
            "outcome": outcome(&audit.provenance.units, finding),
            "result": after[0].result(),
            "house_rule": audit.house_rule([finding]),
        }))
    };
    let purchase = |it: &Purchase| {
        json!({
            "what": what(&it.runs[1]),
            "helps": &*it.runs[0].variant.steps[1].activity,
            "price": it.price(),
            "gain_per_week": it.gain(),
            "weeks_to_repay": it.weeks_to_repay(),
        })
    };
    let finding = |it: &Finding| {
        json!({
            "kind": it.fault.kind(),
            "severity": it.severity,
            "score": it.reward.score(),
            "activities": Vec::from_iter(activities(it).iter().map(|(book, name)| format!("{book}.{name}"))),
            "summary": capitalised(&summary(&audit.provenance.units, it)),
            "cure": cure(it),
            "line": it.line,
            "command": command(audit, &it.evidence[0]),
            "evidence": Vec::from_iter(evidence(it).filter_map(run)),
            "robustness": it.robustness,
            "stand_ins": stand_ins(it),
        })
    };
    let profile = |it: &Profile| {
        let growth = |Growth { by, class, points }: &Growth| {
            let points: Vec<_> = points.iter().map(|(at, point)| (at, run(point))).collect();
            json!({ "by": number_name(&it.usual, by), "class": class, "rungs": points })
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
        "score": audit.score,
        "findings": Vec::from_iter(audit.findings.iter().map(finding)),
        "activities": Vec::from_iter(audit.activities.iter().map(profile)),
        "purchases": Vec::from_iter(audit.purchases.iter().map(purchase)),
        "omissions": audit.omissions,
        "comparison": audit.comparison,
        "cases_run": audit.provenance.trials.len(),
        "seed": audit.provenance.seed,
        "rules_hash": audit.provenance.rules_hash,
    })
}

/// A row for each run that a finding or an activity's figures come from.
pub fn data(audit: &Audit) -> Data {
    let found =
        audit.findings.iter().zip(1..).flat_map(|(it, rank)| evidence(it).map(move |run| (Some((rank, it)), run)));
    let word = |name: Value| name.as_str().unwrap_or_default().to_owned();
    data_of(found.chain(profiled(audit).map(|run| (None, run))))
        .number("finding", |(found, _)| found.map(|(rank, _): (u32, _)| rank.into()))
        .text("kind", |(found, _)| word(json!(found.map(|(_, it)| it.fault.kind()))))
        .text("severity", |(found, _)| word(json!(found.map(|(_, it)| it.severity))))
        .text("activities", |(_, run)| run.result().map(|it| it.steps.join(" ")).unwrap_or_default())
        .text("what", |(_, run)| what(run))
        .text("who", |(_, run)| who(run))
        .number("gold_mean", |(_, run)| Some(run.figures()?.gold.mean))
        .number("gold_se", |(_, run)| Some(run.figures()?.gold.se))
        .number("days_mean", |(_, run)| Some(run.figures()?.days.mean))
        .number("gold_per_week_mean", |(_, run)| Some(run.figures()?.gold_per_week?.mean))
        .number("score_per_week_mean", |(_, run)| Some(run.get(&Metric::PerWeek(audit.score.clone()?))?.mean))
        .number("cost_of_a_point", |(_, run)| Some(run.get(&Metric::CostOfAPoint(audit.score.clone()?))?.mean))
        .number("finished", |(_, run)| Some(run.figures()?.finished.p))
        .number("any_failure", |(_, run)| Some(run.figures()?.any_failure.p))
        .text("command", |(_, run)| command(audit, run).unwrap_or_default())
        .built
}
