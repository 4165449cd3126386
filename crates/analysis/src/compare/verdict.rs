//! The conclusions of a comparison, each tried under the plausible rulings.

use indexmap::IndexMap;
use serde::Serialize;

use super::Comparison;
use super::bench::{Bench, Played};
use super::living::{Kind, Living, average, weekly};
use super::outcome::{Outcome, Route, differ, time};
use super::versions::{Move, figures};
use crate::plausible::{Plausible, Robustness};
use crate::run::{CaseResult, Settings};
use downtime_engine::parallel::try_each;
use downtime_engine::stats::{Estimate, sort_by_figure};
use downtime_rules::language::Diagnostics;

/// Two times within this factor of each other are about the same.
pub const ALIKE: f64 = 1.25;
/// Under another ruling, a verdict needs only its direction.
const MOST_TRIALS: u64 = 2000;

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    #[serde(flatten)]
    pub claim: Claim,
    pub robustness: Robustness,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "claim", rename_all = "snake_case")]
pub enum Claim {
    /// The systems that pay most at the comparison's `level`: several if they cannot be told apart.
    PaysMost { kind: Kind, systems: Vec<String> },
    /// The outcome in which a system's time is furthest from that of the system it is measured against.
    Pace {
        system: String,
        against: String,
        outcome: String,
        /// Its time over the other's. `None` if it does not reliably finish.
        ratio: Option<f64>,
    },
    /// The first of the `moves` between two versions.
    Moved,
}

impl Claim {
    /// What follows the names of the leaders under another ruling.
    pub const PAYS_MOST: &str = " pays most";
}

pub(super) fn verdicts(bench: &Bench, comparison: &Comparison) -> Result<Vec<Verdict>, Diagnostics> {
    if let Some(versions) = &comparison.versions {
        return versions.moves.first().map(|first| moved(bench, first)).into_iter().collect();
    }
    let livings = try_each(&Kind::ALL, |&kind| {
        let livings: Vec<&Living> = comparison.livings_at(kind, comparison.level).collect();
        (livings.len() > 1).then(|| pays_most(bench, kind, &livings)).transpose()
    })?;
    let mut gaps: Vec<Gap> = comparison.systems.iter().filter_map(|it| widest_gap(comparison, &it.name)).collect();
    sort_by_figure(&mut gaps, |it| -it.width());
    Ok(livings.into_iter().flatten().chain(try_each(&gaps, |gap| pace(bench, gap))?).collect())
}

fn tried(
    bench: &Bench,
    claim: Claim,
    played: &[&Played],
    judge: impl Fn(&[&CaseResult]) -> Option<String> + Sync,
) -> Result<Verdict, Diagnostics> {
    let (cases, results): (Vec<_>, Vec<_>) = played.iter().map(|it| (it.case.clone(), it.result.clone())).unzip();
    let settings = Settings { trials: bench.settings.trials.min(MOST_TRIALS), ..bench.settings };
    let plausible = Plausible::new(&cases, &results, &settings, bench.watch);
    Ok(Verdict { claim, robustness: plausible.verdict(&Vec::from_iter(0..cases.len()), &judge)? })
}

fn pays_most(bench: &Bench, kind: Kind, livings: &[&Living]) -> Result<Verdict, Diagnostics> {
    let leaders = |results: &[&CaseResult]| -> Vec<String> {
        let mut results = results.iter().copied();
        let rates: Vec<Estimate> =
            livings.iter().map(|it| party_rate(results.by_ref().take(it.played.len()))).collect();
        let top = rates.iter().max_by(|a, b| a.mean.total_cmp(&b.mean));
        let leading = livings.iter().zip(&rates).filter(|(_, rate)| top.is_some_and(|top| !differ(top, rate)));
        leading.map(|(living, _)| living.system.clone()).collect()
    };
    let played: Vec<&Played> = livings.iter().flat_map(|living| &living.played).collect();
    let systems = leaders(&played.iter().map(|played| &played.result).collect::<Vec<_>>());
    let judge = |results: &[&CaseResult]| {
        let now = leaders(results);
        let still_lead = systems.iter().all(|system| now.contains(system));
        Some(if still_lead { &systems } else { &now }.join(" or ") + Claim::PAYS_MOST)
    };
    tried(bench, Claim::PaysMost { kind, systems: systems.clone() }, &played, judge)
}

/// Each character takes the way that pays most, which another ruling may change.
fn party_rate<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Estimate {
    let mut best: IndexMap<&str, Estimate> = IndexMap::new();
    for (character, rate) in results.filter_map(|result| Some((&result.character, weekly(result.figures.as_ref()?)))) {
        let held = best.entry(character).or_insert(rate);
        *held = if rate.mean > held.mean { rate } else { *held };
    }
    average(&best.into_values().collect::<Vec<_>>())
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

fn pace(bench: &Bench, Gap { outcome, routes: [own, other], ratio }: &Gap) -> Result<Verdict, Diagnostics> {
    let judge = |results: &[&CaseResult]| {
        let [ours, theirs] = [0, 1].map(|side| results[side].figures.as_ref().and_then(time));
        let words = match (ours, theirs?) {
            (None, _) => "it does not reliably finish",
            (Some(ours), theirs) if ours.mean > theirs.mean * ALIKE => "it is slower",
            (Some(ours), theirs) if ours.mean * ALIKE < theirs.mean => "it is quicker",
            _ => "it takes about as long",
        };
        Some(words.to_owned())
    };
    let (system, against, outcome) = (own.system.clone(), other.system.clone(), outcome.outcome.clone());
    tried(bench, Claim::Pace { system, against, outcome, ratio: *ratio }, &[&own.played, &other.played], judge)
}

fn moved(bench: &Bench, moved: &Move) -> Result<Verdict, Diagnostics> {
    let judge = |results: &[&CaseResult]| {
        let [before, after] = [0, 1].map(|side| {
            let own = results.iter().skip(side).step_by(2);
            average(&own.filter_map(|result| figures(result).get(&moved.figure).copied()).collect::<Vec<_>>())
        });
        differ(&before, &after).then(|| if after.mean > before.mean { "it rises" } else { "it falls" }.to_owned())
    };
    tried(bench, Claim::Moved, &moved.played.iter().flatten().collect::<Vec<_>>(), judge)
}
