//! Picks the winner with one set of fresh dice and measures it with another, since the leader of a search is partly
//! the luckiest.

use indexmap::IndexSet;

use super::aim::Aim;
use super::optimum::{Optimum, Unproved};
use super::standing::Referee;
use super::{Candidate, FIRST_ROUND, Finalist, Search, Searched};
use crate::request::Ask;
use crate::run::{Approach, Inquiry, Settings, downtime_gold};
use crate::thresholds::{USUALLY, exactly};
use crate::{Breadth, ByFigure, Conclusion, Metric, Parameter, Robustness, Runner, Sensitivity, Tried, Variant};
use downtime_engine::Advice;
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Case;

/// The trials of each strategy on the shortlist.
const SECOND_ROUND: u64 = 5 * FIRST_ROUND;
const PLAIN: &str = "plain";

pub(super) fn decide(
    case: &Case,
    aim: &Aim,
    ranked: &[Tried],
    (optimum, unproved): (Option<Optimum>, Option<Unproved>),
    searched: Searched,
    settings: &Settings,
    inquiry: &Inquiry,
) -> Result<Search, Diagnostic> {
    let rough = Settings { trials: SECOND_ROUND, approach: Approach::Sample, precision: None, ..*settings };
    let second_round = Runner::budgeted(Settings { seed: settings.seed ^ (1 << 63), ..rough }, inquiry);
    let mut second =
        aim.ranked(second_round.run_all(&shortlist(aim, &aim.without_padding(ranked.to_vec(), 0.0), 8, 8)));
    let tied_for_first = (0..second.len()).filter(|&place| aim.are_tied(&second[0], &second[place]));
    let tied = Vec::from_iter(tied_for_first.clone().map(|place| &second[place]));
    if let Some(simplest) = tied_for_first.min_by_key(|&place| aim.drawbacks(&second[place], &tied)) {
        second[..=simplest].rotate_right(1);
    }

    let finalists: Vec<Variant> =
        shortlist(aim, &aim.without_padding(second, 1.0), 2, 5).iter().map(|it| it.lasting(None)).collect();
    let runner = if settings.trials == Ask::Best.usual_settings().trials { Runner::budgeted } else { Runner::new };
    let runner = runner(*settings, inquiry);
    let mut last = runner.run_all(&finalists);
    let solver = Runner::new(Settings { approach: Approach::Solve, ..*settings }, inquiry);
    for tried in last.iter_mut().filter(|tried| aim.is_in_doubt(tried)) {
        *tried = solver.run(&tried.variant).checked().unwrap_or(tried.clone());
    }
    last.first().cloned().map(Tried::checked).transpose()?;
    let strict = Aim { is_strict: true, ..aim.clone() };
    let mut last = strict.ranked(last);
    if let Some(picked) = last.iter().position(|it| it.variant == finalists[0] && strict.are_tied(&last[0], it)) {
        last[..=picked].rotate_right(1);
    }
    let referee = Referee::new(&strict, &runner);
    let missed = optimum.as_ref().and_then(|optimum| referee.add(optimum, &mut last).err());
    let reached = optimum.as_ref().filter(|it| it.has_every_activity && missed.is_none());
    let unproved = unproved.or(missed).or(reached.filter(|it| !it.advice.is_proved).map(|_| Unproved::Endless));
    let plain = referee.plain(&last, reached);
    if let Some(place) = plain.as_ref().map(|plain| plain.place) {
        // It shares the winner's scenario, and so needs a name of its own and the same trials.
        let trials = last[0].figures().and_then(|figures| figures.trials).unwrap_or(settings.trials);
        let renamed = last[place].variant.rebased(|case| case.strategy.name = PLAIN.into());
        last[place] =
            Runner::new(Settings { trials, precision: None, ..*settings }, inquiry).run(&renamed).checked()?;
    }
    inquiry.watch.advance(0)?;

    let is_set_apart =
        |it: &Tried| [0].iter().chain(plain.iter().map(|it| &it.place)).any(|at| last[*at].variant == it.variant);
    let finalist = |tried: &Tried| {
        Some(Finalist {
            variant: tried.variant.clone(),
            figure: aim.sought.read(tried)?,
            risk: aim.risk(tried)?,
            within_limit: strict.allows(tried),
            tied: !is_set_apart(tried) && strict.are_tied(&last[0], tried),
            toml: tried.variant.case().ok()?.strategy.to_toml(),
            result: tried.result()?.clone(),
        })
    };
    let scenario = |winner: &Tried| {
        let trials = winner.figures()?.trials.map_or(String::new(), |trials| format!("trials = {trials}\n"));
        let plain = plain.as_ref().and_then(|plain| Some(format!("\n{}", finalist(&last[plain.place])?.toml)));
        let winner = winner.variant.case().ok()?.to_toml();
        Some(format!("{trials}seed = {}\n{winner}{}", settings.seed, plain.unwrap_or_default()))
    };
    let screened = ranked.first().and_then(|top| top.figures()?.trials).unwrap_or(FIRST_ROUND);
    // Best play would have to be worked out again for each ruling, so only written strategies are tried under them.
    let written = last.iter().skip(plain.as_ref().map_or(0, |plain| plain.place));
    let written = Vec::from_iter(written.take_while(|it| !it.variant.plays_best()));
    let is_rival = |it: &&&Tried| it.variant.kind() != written[0].variant.kind() && aim.allows(it);
    let rival = written.iter().find(is_rival).or(written.get(1)).copied();
    let sensitivity = Sensitivity::new(2, screened, &rough, inquiry);
    Ok(Search {
        character: case.character.name.clone(),
        levels: case.campaign.as_ref().map(|campaign| [*campaign.levels.start(), *campaign.levels.end()]),
        on_credit: case.character.gold.is_none(),
        ranking: last.iter().filter_map(finalist).collect(),
        proved: unproved.is_none() && !last.is_empty(),
        scenario: last.first().and_then(scenario),
        unlimited: last.first().and_then(|winner| unlimited(&winner.variant).ok()).unwrap_or_default(),
        rival: rival.map(|rival| rival.variant.clone()),
        robustness: rival
            .map(|rival| robustness(aim, [written[0].clone(), rival.clone()], &sensitivity))
            .transpose()?,
        unproved,
        optimum,
        plain,
        searched,
        candidates: ranked.iter().filter_map(|tried| candidate(aim, tried)).collect(),
    })
}

/// The first few, then the best of each other kind. A rival that mostly misses the goal is not worth its trials.
fn shortlist(aim: &Aim, ranked: &[Tried], first: usize, kinds: usize) -> Vec<Variant> {
    let mut seen = IndexSet::new();
    let is_rival = |tried: &Tried| !aim.has_goal || tried.mean(&Metric::Finished) >= USUALLY;
    let leaders = ranked.iter().enumerate().filter(|(place, tried)| {
        let mut is_new_kind = || seen.len() < kinds && seen.insert(tried.variant.kind());
        (*place == 0 || is_rival(tried)) && (is_new_kind() || *place < first)
    });
    // A closer look may show the leaders to be too risky, another to be safe, or a rare prize to be worth more.
    let strict = Aim { is_strict: true, ..aim.clone() };
    let safest = ranked.iter().find(|tried| strict.allows(tried));
    let upper_bound = |tried: &&Tried| aim.score(tried).map_or(f64::MIN, |score| score.high());
    let hopeful = ranked.iter().rev().max_by_figure(upper_bound);
    let merit = |tried: &&Tried| aim.merit(tried).map_or(f64::MIN, |merit| merit.mean);
    let unproven = ranked.iter().rev().filter(|tried| aim.is_in_doubt(tried)).max_by_figure(merit);
    let score = |tried: &Tried| aim.score(tried).unwrap_or(exactly(f64::MIN));
    let is_close =
        |it: &&Tried| score(&ranked[0]).minus(&score(it)).low() <= Advice::CLOSE * score(&ranked[0]).mean.abs();
    let plainest = ranked.iter().filter(is_close).min_by_key(|tried| tried.variant.complexity());
    let chosen = leaders.map(|(_, tried)| tried).chain(plainest).chain(safest).chain(hopeful).chain(unproven);
    Vec::from_iter(chosen.map(|tried| tried.variant.clone()).collect::<IndexSet<_>>())
}

fn candidate(aim: &Aim, tried: &Tried) -> Option<Candidate> {
    let figures = tried.figures()?;
    Some(Candidate {
        variant: tried.variant.clone(),
        activity: tried.variant.steps.iter().find(|step| step.times.is_none())?.activity.words(),
        figure: aim.sought.read(tried)?,
        gold: downtime_gold(figures).estimate(),
        gold_per_week: figures.gold_per_week,
        gold_sd: figures.gold.sd,
        days: figures.days.estimate(),
        days_sd: figures.days.sd,
        risk: aim.risk(tried)?.p,
    })
}

/// The options with no upper limit that the winner has at the most that was tried.
fn unlimited(winner: &Variant) -> Result<Vec<String>, Diagnostic> {
    let mut case = winner.case()?;
    case.strategy.steps.iter_mut().for_each(|step| step.options.clear());
    let mut names = Vec::new();
    for (step, chosen) in case.strategy.steps.iter().zip(&winner.steps) {
        for (name, option) in Parameter::options(&case, step)? {
            let tops = option.times(Breadth::BOLDEST).map(|most| [Some(most), option.share_of_purse()]);
            if tops.into_iter().flatten().flatten().any(|top| chosen.options.get(&name) == Some(&top)) {
                names.push(name.to_string());
            }
        }
    }
    Ok(names)
}

fn robustness(aim: &Aim, winner_and_rival: [Tried; 2], sensitivity: &Sensitivity) -> Result<Robustness, Diagnostic> {
    let judge = |pair: &[Tried]| {
        let [ours, theirs] = [0, 1].map(|side| aim.score(&pair[side]).map(|score| score.mean));
        let is_beaten = theirs > ours && !aim.are_tied(&pair[0], &pair[1]);
        Some(if is_beaten { Conclusion::Overtaken } else { Conclusion::Leads })
    };
    sensitivity.verdict(&winner_and_rival, &judge)
}
