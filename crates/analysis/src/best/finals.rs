//! Picks the winner with one set of fresh dice and measures it with another, since the leader of a search is partly
//! the luckiest.

use indexmap::IndexSet;

use super::aim::Aim;
use super::{Candidate, Finalist, SCREENING, Search, Searched, usual_settings};
use crate::plausible::{Plausible, Robustness};
use crate::run::{Approach, CaseResult, Settings};
use crate::search::{Bench, Daring, Dial, Move, Plan, Tried, times};
use downtime_engine::Watch;
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Case;

const PLAY_OFF: u64 = 5 * SCREENING;

pub(super) fn decide(
    case: &Case,
    aim: &Aim,
    ranked: &[Tried],
    searched: Searched,
    settings: &Settings,
    watch: &Watch,
) -> Result<Search, Diagnostic> {
    let rough = Settings { trials: PLAY_OFF, approach: Approach::Sample, precision: None, ..*settings };
    let play_off = Bench::new(case.clone(), Settings { seed: settings.seed ^ (1 << 63), ..rough }, watch);
    let mut second = aim.ranked(play_off.run_all(&shortlist(aim, ranked, 8, 8)));
    let tied_for_first = (0..second.len()).filter(|&place| are_tied(aim, &second[0], &second[place]));
    if let Some(simplest) = tied_for_first.min_by_key(|&place| second[place].plan.intricacy()) {
        second[..=simplest].rotate_right(1);
    }
    let plans: Vec<Plan> = shortlist(aim, &second, 2, 5).into_iter().map(|plan| plan.lasting(None)).collect();
    let bench = Bench::new(case.clone(), *settings, watch);
    let last = if settings.trials == usual_settings().trials { bench } else { bench.unsparing() }.run_all(&plans);
    last.first().map(|first| first.result.clone()).transpose()?;
    let mut last = aim.ranked(last);
    if let Some(picked) = last.iter().position(|it| it.plan == plans[0] && are_tied(aim, &last[0], it)) {
        last[..=picked].rotate_right(1);
    }
    watch.advance(0)?;

    let screened = ranked.first().and_then(|top| top.figures()?.trials);
    let finalist = |tried: &Tried| {
        Some(Finalist {
            name: tried.plan.in_words(),
            risk: aim.risk(tried.figures()?),
            within_limit: aim.allows(tried),
            tied: tried.plan != last[0].plan && are_tied(aim, &last[0], tried),
            toml: tried.plan.case(case).ok()?.strategy.to_toml(),
            result: (**tried.result.as_ref().ok()?).clone(),
        })
    };
    let scenario = |winner: &Tried| {
        let trials = winner.figures()?.trials.map_or(String::new(), |trials| format!("trials = {trials}\n"));
        Some(format!("{trials}seed = {}\n{}", settings.seed, winner.plan.case(case).ok()?.to_toml()))
    };
    Ok(Search {
        character: case.character.name.clone(),
        ranking: last.iter().filter_map(finalist).collect(),
        scenario: last.first().and_then(scenario),
        unlimited: last.first().map(|winner| unlimited(case, &winner.plan)).unwrap_or_default(),
        robustness: robustness(case, aim, &last, &Settings { trials: screened.unwrap_or(SCREENING), ..rough }, watch)?,
        searched,
        candidates: ranked.iter().filter_map(|tried| candidate(aim, tried)).collect(),
    })
}

/// The first few, then the best of each other kind. A rival that mostly misses the goal is not worth its trials.
fn shortlist(aim: &Aim, ranked: &[Tried], first: usize, kinds: usize) -> Vec<Plan> {
    let mut seen = IndexSet::new();
    let is_rival = |tried: &Tried| !aim.has_goal || tried.figures().is_some_and(|it| it.finished.p >= 0.5);
    let chosen = ranked.iter().enumerate().filter(|(place, tried)| {
        (*place == 0 || is_rival(tried)) && ((seen.len() < kinds && seen.insert(tried.plan.family())) || *place < first)
    });
    chosen.map(|(_, tried)| tried.plan.clone()).collect()
}

fn are_tied(aim: &Aim, a: &Tried, b: &Tried) -> bool {
    let gap = aim.score(a).zip(aim.score(b)).map(|(a, b)| a.minus(&b));
    gap.is_some_and(|gap| gap.mean.abs() <= gap.margin() + 1e-9)
}

fn candidate(aim: &Aim, tried: &Tried) -> Option<Candidate> {
    let figures = tried.figures()?;
    Some(Candidate {
        name: tried.plan.in_words(),
        activity: tried.plan.steps.iter().find(|step| step.times.is_none())?.activity.words(),
        gold_per_week: figures.gold_per_week,
        gold_sd: figures.gold.sd,
        days: figures.days.estimate(),
        days_sd: figures.days.sd,
        risk: aim.risk(figures).p,
    })
}

fn unlimited(case: &Case, winner: &Plan) -> Vec<String> {
    let at_the_top = |step: &Move| {
        let bare = Plan::of([Move::new(&step.rulebook, &step.activity)]);
        let is_top = |dial: &Dial| {
            dial.open.as_ref().zip(step.options.get(&dial.name)).is_some_and(|(usual, value)| {
                *value == times(usual, Daring::MOST).to_string() || value.contains("gold")
            })
        };
        let dials = Dial::all(&bare, case, Daring::Bold).into_iter().filter(is_top);
        dials.map(|dial| dial.name.to_string()).collect::<Vec<_>>()
    };
    winner.steps.iter().flat_map(at_the_top).collect()
}

fn robustness(
    case: &Case,
    aim: &Aim,
    last: &[Tried],
    settings: &Settings,
    watch: &Watch,
) -> Result<Option<Robustness>, Diagnostic> {
    let is_rival = |it: &&Tried| it.plan.family() != last[0].plan.family() && aim.allows(it);
    let Some(rival) = last.iter().find(is_rival).or(last.get(1)) else { return Ok(None) };
    let pair = [&last[0], rival];
    let cases = pair.iter().map(|it| it.plan.case(case)).collect::<Result<Vec<_>, _>>()?;
    let results: Vec<CaseResult> = pair.iter().filter_map(|it| it.result.as_deref().ok().cloned()).collect();
    let judge = |now: &[&CaseResult]| {
        let [winner, other] =
            [0, 1].map(|side| Tried { plan: pair[side].plan.clone(), result: Ok(now[side].clone().into()) });
        let [ours, theirs] = [&winner, &other].map(|tried| aim.score(tried).map(|score| score.mean));
        let is_beaten = theirs > ours && !are_tied(aim, &winner, &other);
        Some(format!("{} does better", if is_beaten { &other } else { &winner }.plan.in_words()))
    };
    Plausible::new(&cases, &results, settings, watch).verdict(&[0, 1], &judge).map(Some)
}
