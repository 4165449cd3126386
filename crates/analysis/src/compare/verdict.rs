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
use crate::{ByFigure, Conclusion, Metric, Robustness, Sensitivity, Tried, distinct};
use downtime_engine::parallel::try_each;
use downtime_engine::stats::Estimate;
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
        let livings: Vec<&PartyPay> =
            comparison.livings_at(kind, comparison.level).filter(|it| it.only.is_empty()).collect();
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
    Sensitivity::new(runs.len(), MOST_TRIALS, &party.runner.settings, party.runner.inquiry)
}

fn scores_most(party: &Party, comparison: &Comparison) -> Result<Option<TestedClaim>, Diagnostic> {
    let best = comparison.best_scores();
    let [first, _, ..] = best[..] else { return Ok(None) };
    let is_rival = |way: &&ScoreWay| way.level == first.level && way.score == first.score;
    let ways = Vec::from_iter(comparison.scores.iter().filter(is_rival).map(|way| (&way.system, &way.runs[..])));
    let metric = Metric::PerWeek(first.score.clone());
    let rate = |runs: &[Tried]| average(runs.iter().filter_map(|run| run.get(&metric)));
    let (systems, robustness) = leading_systems(party, &ways, rate)?;
    Ok(Some(TestedClaim { claim: Claim::ScoresMost { systems }, robustness }))
}

fn pays_most(party: &Party, kind: LivingKind, livings: &[&PartyPay]) -> Result<TestedClaim, Diagnostic> {
    let rivals = Vec::from_iter(livings.iter().map(|living| (&living.system, &living.runs[..])));
    // Another ruling may change which way pays a character most.
    let pay = |runs: &[Tried]| average(best_paid(party, runs).filter_map(Tried::pay));
    let (systems, robustness) = leading_systems(party, &rivals, pay)?;
    let pays = Vec::from_iter(livings.iter().filter(|it| systems.contains(&it.system)).map(|it| it.gold_per_week));
    let alike = pays.windows(2).all(|pair| are_alike(pair[0], pair[1]));
    Ok(TestedClaim { claim: Claim::PaysMost { kind, systems, are_alike: alike }, robustness })
}

/// The systems of the rivals whose `figure` cannot be told from the highest. Each rival is a system with its runs.
/// Under another ruling, the verdict holds as long as they are all still among the leaders.
fn leading_systems(
    party: &Party,
    rivals: &[(&String, &[Tried])],
    figure: impl Fn(&[Tried]) -> Estimate + Sync,
) -> Result<(Vec<String>, Robustness), Diagnostic> {
    let leaders = |runs: &[Tried]| {
        let mut rest = runs;
        let figures = Vec::from_iter(rivals.iter().filter_map(|(_, own)| rest.split_off(..own.len())).map(&figure));
        let top = figures.iter().max_by_figure(|it| it.mean);
        let leading = rivals.iter().zip(&figures).filter(|(_, it)| top.is_some_and(|top| !AmongMany.above(*top, **it)));
        distinct(leading.map(|((system, _), _)| (*system).clone()))
    };
    let runs = Vec::from_iter(rivals.iter().flat_map(|(_, own)| own.to_vec()));
    let systems = leaders(&runs);
    let judge = |runs: &[Tried]| {
        let now = leaders(runs);
        Some(Conclusion::PaysMost(if systems.iter().all(|it| now.contains(it)) { systems.clone() } else { now }))
    };
    let robustness = sensitivity(party, &runs).verdict(&runs, &judge)?;
    Ok((systems, robustness))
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
    let robustness = sensitivity(party, &runs).verdict(&runs, &judge)?;
    Ok(TestedClaim { claim: Claim::Pace { system, against, outcome, ratio: *ratio, pace }, robustness })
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
