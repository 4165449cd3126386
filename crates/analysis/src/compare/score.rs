//! What each way to a score gives in a week, and what a point of it costs.

use serde::Serialize;

use super::System;
use super::living::{average, search_for};
use super::party::{Party, Source, is_no_level};
use crate::{Action, ActivityInfo, Build, ByFigure, Reward, Tried, distinct, quotient};
use downtime_engine::parallel::try_each;
use downtime_engine::stats::Estimate;
use downtime_rules::language::Diagnostic;

/// Its figures are means over the characters who can do it.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreWay {
    pub system: String,
    pub score: String,
    #[serde(skip_serializing_if = "is_no_level")]
    pub level: u32,
    #[serde(flatten)]
    pub way: Action,
    pub per_week: Estimate,
    pub gold_per_week: Estimate,
    /// Below zero if it earns gold too. `None` if it is not shown to give any points.
    pub cost_of_a_point: Option<Estimate>,
    #[serde(flatten)]
    pub source: Source,
    #[serde(skip)]
    pub runs: Vec<Tried>,
}

/// Each activity that raises the score, at its defaults and at the options that seem to give most. The best come first.
pub(super) fn ways(party: &Party, system: &System) -> Result<Vec<ScoreWay>, Diagnostic> {
    let reward = party.reward(system);
    let Some(score) = reward.score() else { return Ok(Vec::new()) };
    let mut scorers = ActivityInfo::all(system.library(), &system.book);
    scorers.retain(|activity| activity.raises(score));
    let at_level = |&level: &u32| {
        let members = Vec::from_iter(party.members().into_iter().filter(|who| who.level == level));
        let mut ways = Vec::from_iter(scorers.iter().map(|it| it.usual.clone()));
        for who in &members {
            let starts = Vec::from_iter(scorers.iter().map(|it| party.spell(system, who, &it.usual)));
            ways.extend(search_for(party, &starts, &reward));
        }
        let found = try_each(&distinct(ways), |way| {
            let runs = try_each(&members, |who| party.play(&party.spell(system, who, way)))?;
            Ok::<_, Diagnostic>(ScoreWay::new(system, &reward, level, way, runs))
        })?;
        Ok::<_, Diagnostic>(found.into_iter().flatten().sorted_by_figure(|it| -it.per_week.mean))
    };
    Ok(try_each(&party.searched_levels(), at_level)?.concat())
}

impl ScoreWay {
    fn new(system: &System, reward: &Reward, level: u32, way: &Action, mut runs: Vec<Tried>) -> Option<Self> {
        runs.retain(|run| reward.of(run).is_some());
        let per_week = average(runs.iter().filter_map(|run| reward.of(run)));
        let gold_per_week = average(runs.iter().filter_map(Tried::pay_in_coin));
        Some(Self {
            system: system.name.clone(),
            score: reward.score()?.to_owned(),
            level,
            way: way.clone(),
            per_week,
            gold_per_week,
            cost_of_a_point: quotient(gold_per_week.scaled(-1.0), per_week).filter(|_| per_week.mean > 0.0),
            source: Source::new(&runs.first()?.variant.by(&Build::default()), &runs[0])?,
            runs,
        })
    }
}
