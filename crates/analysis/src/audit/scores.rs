//! Ways to the score set against each other, by what they give in a week and by the cost of a point.

use super::subject::Subject;
use super::{Fault, Finding, Severity};
use crate::thresholds::Confidence::{AmongMany, Likely};
use crate::thresholds::{A_SLIPPED_DIGIT, DOMINANCE, FAR, exactly};
use crate::{Attribute, ByFigure, Metric, Reward, Tried, Variant};

/// Whether one run is shown to give so many times as much in a week, or `by_cost` for the same gold.
fn is_ahead(reward: &Reward, ours: &Tried, theirs: &Tried, by_cost: bool, times: f64) -> bool {
    let pair = match by_cost {
        true => reward.cost_of_a_point(theirs).zip(reward.cost_of_a_point(ours)),
        false => reward.of(ours).zip(reward.of(theirs)),
    };
    pair.is_some_and(|(more, less)| AmongMany.above(more, exactly(0.0)) && AmongMany.above(more, less.scaled(times)))
}

/// Whether one run is far ahead by cost, or else by its rate. `None` if it is neither, or is behind in anything.
fn outclasses(reward: &Reward, ours: &Tried, theirs: &Tried) -> Option<bool> {
    let mishaps = |run: &Tried| Some(run.get(&Metric::Failures)?.scaled(1.0 / run.mean(&Metric::Days)));
    let is_behind = Likely.above(reward.of(theirs)?, reward.of(ours)?)
        || Likely.above(mishaps(ours)?, mishaps(theirs)?)
        || match Reward::Gold.is_gained(theirs) {
            true => Likely.above(theirs.pay()?, ours.pay()?),
            false => Likely.above(reward.cost_of_a_point(ours)?, reward.cost_of_a_point(theirs)?),
        };
    [false, true].into_iter().find(|by_cost| !is_behind && is_ahead(reward, ours, theirs, *by_cost, DOMINANCE))
}

/// Another way that this one leaves no reason for, or else how far it is from them all.
pub(super) fn against_the_rest(subject: &Subject, all: &[Subject]) -> Option<Finding> {
    let is_rival =
        |other: &&Subject| other.reward == subject.reward && other.is_living() && other.usual() != subject.usual();
    let rivals = Vec::from_iter(all.iter().filter(is_rival));
    let beaten = rivals.iter().filter_map(|other| dominates(subject, other)).max_by_figure(|it| it.size);
    beaten.or_else(|| outlier(subject, &rivals))
}

/// Whether a run changes nothing but the score, gold and failures, so that those are all there is to weigh.
fn is_plain(reward: &Reward, run: &Tried) -> bool {
    run.result().is_some_and(|result| result.changed().iter().all(|it| Some(it.name) == reward.score()))
}

/// The usual characters, and one with every number at its highest, since a hard choice may be meant for them alone.
fn everyone(subject: &Subject) -> Vec<Tried> {
    let highest = subject.needs.numbers.iter().map(|(name, range)| Attribute::Number(name.clone(), *range.end()));
    [subject.party.clone(), vec![subject.tried_by(&subject.master.and(highest), subject.usual())]].concat()
}

/// It stands while the first run is so many times ahead of the second, in its rate or `by_cost`.
fn while_ahead(finding: Finding, by_cost: bool, times: f64) -> Finding {
    let (runs, reward) = (finding.evidence.clone(), finding.reward.clone());
    let cost = move |run: &Tried| reward.cost_of_a_point(run).map_or(0.0, |cost| cost.mean);
    match by_cost {
        true => finding.decided_by(runs, move |runs| cost(&runs[1]) - times * cost(&runs[0])),
        false => finding.while_over(times),
    }
}

/// Every choice that the other offers has to be outclassed, and its defaults for every character.
fn dominates(subject: &Subject, other: &Subject) -> Option<Finding> {
    let (runner, reward) = (subject.runner, &subject.reward);
    let mut theirs = runner.run_all(&Vec::from_iter(other.variants()));
    theirs.retain(|run| reward.is_gained(run));
    let best = theirs.iter().rev().max_by_figure(|run| subject.rate(run))?;
    if subject.activity.uses_up().next().is_some() || !theirs.iter().all(|run| is_plain(reward, run)) {
        return None;
    }
    let others = everyone(other).into_iter().filter(|run| reward.is_gained(run)).chain(theirs.clone());
    let rivals = Vec::from_iter(others);
    let by = |ours: &Variant, rival: &Tried| runner.run(&ours.by(&rival.variant.who));
    let beats_all = |ours: &Variant| rivals.iter().all(|it| outclasses(reward, &by(ours, it), it).is_some());
    let ours = subject.choices().into_iter().find(beats_all)?;
    let (evidence, line) = (vec![by(&ours, best), best.clone()], subject.activity.line_of(reward));
    let by_cost = outclasses(reward, &evidence[0], best)?;
    Some(while_ahead(subject.finding(Fault::Outclasses, Severity::Notable, line, evidence), by_cost, DOMINANCE))
}

/// There are no baselines for a score, so a way is set against the rulebook's others, if it has at least two.
fn outlier(subject: &Subject, rivals: &[&Subject]) -> Option<Finding> {
    let reward = &subject.reward;
    let ours = Some(&subject.ordinary).filter(|run| reward.is_gained(run))?;
    let theirs = rivals.iter().map(|other| subject.runner.qualified(&other.usual().by(&ours.variant.who), true));
    let theirs = Vec::from_iter(theirs.filter(|run| reward.is_gained(run)));
    let is_far = |by_cost: &bool| theirs.len() > 1 && theirs.iter().all(|it| is_ahead(reward, ours, it, *by_cost, FAR));
    // What is free is cheaper than anything, and says nothing about the prices.
    let by_cost = [false].into_iter().chain(reward.is_bought(ours).then_some(true)).find(is_far)?;
    let gap = |run: &&Tried| match reward.cost_of_a_point(run).filter(|_| by_cost) {
        Some(cost) => cost.mean,
        None => -subject.rate(run),
    };
    let evidence = vec![ours.clone(), theirs.iter().min_by_figure(gap)?.clone()];
    let line = subject.activity.line_of(reward);
    let severity = Severity::notable_if(is_ahead(reward, ours, &evidence[1], by_cost, A_SLIPPED_DIGIT));
    Some(while_ahead(subject.finding(Fault::FarFromTheRest { by_cost }, severity, line, evidence), by_cost, FAR))
}
