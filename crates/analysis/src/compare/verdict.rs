//! The conclusions of a comparison, each tried under the plausible rulings.

use serde::Serialize;

use super::Comparison;
use super::edits::RULING;
use super::living::{LivingKind, PartyPay, average, best_paid};
use super::outcome::{Outcome, Route};
use super::party::Party;
use super::score::ScoreWay;
use super::versions::{Movement, Versions};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{ALIKE, are_alike};
use crate::{ByFigure, Conclusion, Judge, Metric, Robustness, Sensitivity, Tried, distinct};
use downtime_engine::parallel::try_each;
use downtime_rules::language::Diagnostic;

/// Under another ruling, a verdict needs only its direction.
const MOST_TRIALS: u64 = 2000;

#[derive(Clone, Debug, Serialize)]
pub struct TestedClaim {
    #[serde(flatten)]
    pub claim: Claim,
    pub robustness: Robustness,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "claim", rename_all = "snake_case")]
pub enum Claim {
    /// The systems whose best ways give most of the score in a week: several if they cannot be told apart.
    ScoresMost { systems: Vec<String> },
    /// The systems that pay most at the comparison's `level`: several if they cannot be told apart.
    PaysMost {
        kind: LivingKind,
        systems: Vec<String>,
        /// Whether they are also shown to pay about the same.
        #[serde(skip)]
        are_alike: bool,
    },
    /// The outcome in which a system's time is furthest from that of the system it is measured against.
    Pace {
        system: String,
        against: String,
        outcome: String,
        /// Its time over the other's. `None` if it does not reliably finish.
        ratio: Option<f64>,
        #[serde(skip)]
        pace: Conclusion,
    },
    /// The first of the `moves` between two versions.
    Moved,
}

pub(super) fn verdicts(party: &Party, comparison: &Comparison) -> Result<Vec<TestedClaim>, Diagnostic> {
    if let Some(versions) = &comparison.versions {
        return versions.moves.first().map(|first| moved(party, versions, first)).into_iter().collect();
    }
    let livings = try_each(&LivingKind::ALL, |&kind| {
        let livings: Vec<&PartyPay> = comparison.livings_at(kind, comparison.level).collect();
        (livings.len() > 1).then(|| pays_most(party, kind, &livings)).transpose()
    })?;
    let gaps =
        comparison.systems.iter().filter_map(|it| widest_gap(comparison, &it.name)).sorted_by_figure(|it| -it.width());
    let scores = scores_most(party, comparison)?;
    Ok(scores
        .into_iter()
        .chain(livings.into_iter().flatten())
        .chain(try_each(&gaps, |gap| pace(party, gap))?)
        .collect())
}

fn sensitivity<'a>(party: &Party<'a>, runs: &[Tried]) -> Sensitivity<'a> {
    Sensitivity::new(runs.len(), MOST_TRIALS, &party.runner.settings, party.runner.watch)
}

fn tested(party: &Party, claim: Claim, runs: &[Tried], judge: Judge) -> Result<TestedClaim, Diagnostic> {
    Ok(TestedClaim { claim, robustness: sensitivity(party, runs).verdict(runs, judge)? })
}

fn scores_most(party: &Party, comparison: &Comparison) -> Result<Option<TestedClaim>, Diagnostic> {
    let best = comparison.best_scores();
    let [first, _, ..] = best[..] else { return Ok(None) };
    let is_rival = |way: &&ScoreWay| way.level == first.level && way.score == first.score;
    let (ways, rate) =
        (Vec::from_iter(comparison.scores.iter().filter(is_rival)), Metric::PerWeek(first.score.clone()));
    let leaders = |runs: &[Tried]| {
        let mut rest = runs;
        let own = ways.iter().filter_map(|way| rest.split_off(..way.runs.len()));
        let rates = Vec::from_iter(own.map(|runs| average(runs.iter().filter_map(|run| run.get(&rate)))));
        let top = rates.iter().max_by_figure(|it| it.mean);
        let leading = ways.iter().zip(&rates).filter(|(_, it)| top.is_some_and(|top| !AmongMany.above(*top, **it)));
        distinct(leading.map(|(way, _)| way.system.clone()))
    };
    let runs = Vec::from_iter(ways.iter().flat_map(|way| way.runs.clone()));
    let systems = leaders(&runs);
    let judge = |runs: &[Tried]| Some(still_leading(&systems, leaders(runs)));
    tested(party, Claim::ScoresMost { systems: systems.clone() }, &runs, &judge).map(Some)
}

/// A verdict holds as long as its leaders are among those that lead `now`.
fn still_leading(leaders: &[String], now: Vec<String>) -> Conclusion {
    Conclusion::PaysMost(if leaders.iter().all(|system| now.contains(system)) { leaders.to_vec() } else { now })
}

fn pays_most(party: &Party, kind: LivingKind, livings: &[&PartyPay]) -> Result<TestedClaim, Diagnostic> {
    let leaders = |runs: &[Tried]| -> Vec<String> {
        let mut rest = runs;
        let own = livings.iter().filter_map(|living| rest.split_off(..living.runs.len()));
        // Another ruling may change which way pays a character most.
        let pays = Vec::from_iter(own.map(|runs| average(best_paid(party, runs).filter_map(Tried::pay))));
        let top = pays.iter().max_by_figure(|it| it.mean);
        let leading = livings.iter().zip(&pays).filter(|(_, pay)| top.is_some_and(|top| !AmongMany.above(*top, **pay)));
        leading.map(|(living, _)| living.system.clone()).collect()
    };
    let runs: Vec<Tried> = livings.iter().flat_map(|living| living.runs.clone()).collect();
    let systems = leaders(&runs);
    let judge = |runs: &[Tried]| Some(still_leading(&systems, leaders(runs)));
    let pays = Vec::from_iter(livings.iter().filter(|it| systems.contains(&it.system)).map(|it| it.gold_per_week));
    let alike = pays.windows(2).all(|pair| are_alike(pair[0], pair[1]));
    tested(party, Claim::PaysMost { kind, systems: systems.clone(), are_alike: alike }, &runs, &judge)
}

struct Gap<'a> {
    outcome: &'a Outcome,
    routes: [&'a Route; 2],
    ratio: Option<f64>,
}

impl Gap<'_> {
    fn width(&self) -> f64 {
        self.ratio.map_or(f64::INFINITY, |ratio| ratio.ln().abs())
    }
}

/// A gap in days decides, so that a day against a week does not hide a year against four.
fn widest_gap<'a>(comparison: &'a Comparison, system: &str) -> Option<Gap<'a>> {
    let gaps = comparison.outcomes.iter().filter_map(|outcome| {
        let (own, other) = (outcome.route(system)?, comparison.yardstick(outcome, system)?);
        let theirs = Some(other.first()?.days.mean).filter(|days| *days > 0.0)?;
        let ours = own.effort.as_ref()?.first.as_ref().map(|first| first.days.mean);
        let gap = Gap { outcome, routes: [own, other], ratio: ours.map(|days| days / theirs) };
        let days = ours.map_or(f64::INFINITY, |days| (days - theirs).abs());
        Some(((gap.width() > ALIKE.ln(), days), gap))
    });
    gaps.max_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, gap)| gap)
}

fn pace(party: &Party, Gap { outcome, routes: [own, other], ratio }: &Gap) -> Result<TestedClaim, Diagnostic> {
    let judge = |runs: &[Tried]| {
        Some(match (runs[0].get(&Metric::Duration), runs[1].get(&Metric::Duration)?) {
            (None, _) => Conclusion::Unreliable,
            (Some(ours), theirs) if ours.mean > theirs.mean * ALIKE => Conclusion::Slower,
            (Some(ours), theirs) if ours.mean * ALIKE < theirs.mean => Conclusion::Quicker,
            _ => Conclusion::AsLong,
        })
    };
    let runs = [own.run.clone(), other.run.clone()];
    let (system, against, outcome) = (own.system.clone(), other.system.clone(), outcome.outcome.clone());
    let pace = judge(&runs).unwrap_or(Conclusion::TooCloseToCall);
    tested(party, Claim::Pace { system, against, outcome, ratio: *ratio, pace }, &runs, &judge)
}

fn moved(party: &Party, versions: &Versions, moved: &Movement) -> Result<TestedClaim, Diagnostic> {
    let judge = |runs: &[Tried]| {
        let side = |first: usize| average(runs.iter().skip(first).step_by(2).filter_map(|run| run.get(&moved.figure)));
        let (before, after) = (side(0), side(1));
        let direction = if after.mean > before.mean { Conclusion::Rises } else { Conclusion::Falls };
        AmongMany.differ(before, after).then_some(direction)
    };
    let edited = versions.edits.iter().filter(|edit| edit.kind == RULING).map(|edit| edit.name.clone()).collect();
    let runs = moved.runs.concat();
    let robustness = sensitivity(party, &runs).of_versions(edited).verdict(&runs, &judge)?;
    Ok(TestedClaim { claim: Claim::Moved, robustness })
}
