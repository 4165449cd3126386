//! What best play gains over the written play.

use std::sync::Arc;

use serde::Serialize;

use super::{Approach, CaseResult, Settings, compile, downtime_gold, run_model};
use crate::{Counter, Metric};
use downtime_engine::stats::Estimate;
use downtime_engine::{Advice, Model, Policy, Watch};
use downtime_rules::quantity::Dimension;
use downtime_rules::scenario::Case;

#[derive(Clone, Debug, Serialize)]
pub struct BestPlay {
    #[serde(flatten)]
    pub advice: Advice,
    /// The aim's figure.
    pub best: Estimate,
    /// The same with each choice, option and step as it is written. `None` if that cannot be run.
    pub written: Option<Estimate>,
    #[serde(skip)]
    pub dimension: Dimension,
    #[serde(skip)]
    pub(super) policy: Arc<Policy>,
}

impl BestPlay {
    pub(super) fn of(
        case: &Case,
        model: &Model,
        result: &CaseResult,
        settings: &Settings,
        watch: &Watch,
    ) -> Option<Self> {
        let policy = model.policy()?.clone();
        let (advice, metric) = (policy.advice.clone(), aimed_at(&policy.advice));
        let dimension = match &metric {
            Metric::Gain(name) => Counter::named(result.figures.as_ref()?, name)?.dimension,
            Metric::Gold | Metric::NetWorth => Dimension::MONEY,
            Metric::Days => Dimension::TIME,
            _ => Dimension::PLAIN,
        };
        let read = |result: &CaseResult| match &result.figures {
            Some(figures) if metric == Metric::Gold => Some(downtime_gold(figures).estimate()),
            _ => metric.of(result),
        };
        let (best, mut as_written) = (read(result)?, case.clone());
        as_written.strategy.plays_best = false;
        let run = |approach| {
            let settings = Settings { approach, precision: None, ..*settings };
            compile(&as_written, &settings).and_then(|model| run_model(&as_written, &model, &settings, watch)).ok()
        };
        let solved = (settings.approach == Approach::Solve).then(|| run(Approach::Solve)).flatten();
        let written = solved.or_else(|| run(Approach::Means)).and_then(|written| read(&written));
        Some(Self { advice, best, written, dimension, policy })
    }
}

/// The figure of which best play finds the optimum.
pub(crate) fn aimed_at(advice: &Advice) -> Metric {
    match advice.figure.as_str() {
        "gold" => Metric::Gold,
        "net_worth" => Metric::NetWorth,
        "days" => Metric::Days,
        "finished" => Metric::Finished,
        "failures" => Metric::Failures,
        name => Metric::Gain(name.into()),
    }
}
