//! One thing that is wrong, and the runs that show it.

use std::sync::Arc;

use serde::Serialize;

use crate::plausible::Robustness;
use crate::run::CaseResult;
use downtime_engine::{Figures, Line};
use downtime_rules::scenario::Case;

/// In the order that findings of the same severity are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The rules reach a state that they have no answer for, such as a missing row.
    RuleError,
    NeverFinishes,
    Unbounded,
    MoneyLoop,
    Dominates,
    LosesMoney,
    Outlier,
    SignFlip,
    FailureRisk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It breaks play.
    Serious,
    /// Players will notice.
    Notable,
    /// It may well be meant.
    Minor,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    /// As `rulebook.activity`, the one at fault first.
    pub activities: Vec<String>,
    pub summary: String,
    pub line: Line,
    /// The first piece of evidence's.
    pub command: String,
    pub evidence: Vec<Evidence>,
    pub robustness: Robustness,
    /// The stand-in tables that it rests on.
    pub stand_ins: Vec<String>,
    /// Ranks findings of one kind and severity, largest first.
    #[serde(skip)]
    pub(super) size: f64,
}

/// One run, and the command that makes it again.
#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    /// The activities and options, in words.
    pub what: String,
    /// The character, in words.
    pub who: String,
    pub command: String,
    #[serde(serialize_with = "shared")]
    pub result: Arc<CaseResult>,
    #[serde(skip)]
    pub(super) case: Case,
}

impl Evidence {
    pub fn figures(&self) -> Option<&Figures> {
        self.result.figures.as_ref()
    }
}

fn shared<S: serde::Serializer>(result: &Arc<CaseResult>, out: S) -> Result<S::Ok, S::Error> {
    (**result).serialize(out)
}

impl Finding {
    /// It is about the activities of its first piece of evidence.
    pub(super) fn new(kind: Kind, severity: Severity, summary: String, line: Line, evidence: Vec<Evidence>) -> Self {
        let first = evidence.first();
        Self {
            kind,
            severity,
            activities: first.map(|it| it.result.steps.clone()).unwrap_or_default(),
            summary,
            line,
            command: first.map(|it| it.command.clone()).unwrap_or_default(),
            stand_ins: first.iter().flat_map(|it| &it.result.stand_ins).map(|table| table.table.clone()).collect(),
            evidence,
            robustness: Robustness { holds: true, ..Robustness::default() },
            size: 0.0,
        }
    }

    pub(super) fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }
}

/// Worst first. Findings of one kind on the same line have one cause, so they become one, led by a finding that rests
/// on the author's own numbers if there is such.
pub(super) fn ranked(mut all: Vec<Finding>) -> Vec<Finding> {
    let order = |it: &Finding| (it.severity, it.kind, !it.stand_ins.is_empty());
    all.sort_by(|a, b| order(a).cmp(&order(b)).then(b.size.total_cmp(&a.size)));
    let mut kept: Vec<Finding> = Vec::new();
    for finding in all {
        match kept.iter_mut().find(|it| it.kind == finding.kind && it.line == finding.line) {
            Some(same) if finding.activities.iter().all(|name| same.activities.contains(name)) => {}
            Some(same) => {
                let new: Vec<_> = finding.activities.into_iter().filter(|it| !same.activities.contains(it)).collect();
                same.activities.extend(new);
                same.evidence.extend(finding.evidence.into_iter().next());
            }
            None => kept.push(finding),
        }
    }
    kept
}
