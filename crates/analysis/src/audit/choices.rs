//! Weighs the values of each option against each other, alone and with every setting of the rest.

use indexmap::IndexSet;

use super::subject::{PARTY, Subject};
use super::{Fault, Finding, Severity};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{CLOSE, FAR, PLAINLY_WORSE, RICHES, ROUNDING};
use crate::{Attribute, Build, ByFigure, LEVEL, Metric, OpenOption, Tried, Variant};
use downtime_engine::{Line, parallel};
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::rulebook::Input;

/// The most settings of an activity's options that are tried together.
pub const MOST_SETTINGS: usize = 100;

/// Whether its values are more or less of one thing.
fn is_amount(option: &OpenOption) -> bool {
    !option.parameter.is_listed() || option.parameter.is_money()
}

/// The variant at each listed value of an option, or at the ends of its range.
fn corners(option: &OpenOption, variant: &Variant) -> Vec<Variant> {
    let mut all = ordered(option, variant);
    if !option.parameter.is_listed() && all.len() > 2 {
        all.drain(1..all.len() - 1);
    }
    all
}

/// The variant at each value, with those of a range from the lowest.
fn ordered(option: &OpenOption, variant: &Variant) -> Vec<Variant> {
    let amount = |it: &Variant| it.steps[0].options.get(&option.name).or(option.parameter.now.as_ref())?.number;
    let place = |it: &Variant| amount(it).filter(|_| is_amount(option)).unwrap_or(0.0);
    option.variants(variant).into_iter().sorted_by_figure(place)
}

/// The options in every combination if there are few, and otherwise in pairs. `start` comes first.
pub(super) fn settings(start: &Variant, options: &[&OpenOption]) -> Vec<Variant> {
    let size = options.iter().fold(1, |size: usize, option| size.saturating_mul(corners(option, start).len()));
    let mut all = IndexSet::from([start.clone()]);
    for option in options {
        let is_joined = |it: &&Variant| size <= MOST_SETTINGS || it.steps[0].options.len() < 2;
        all.extend(Vec::from_iter(all.iter().filter(is_joined).flat_map(|it| corners(option, it))));
        all.truncate(2 * MOST_SETTINGS);
    }
    all.into_iter().collect()
}

pub(super) fn findings(subject: &Subject) -> Vec<Finding> {
    if let Some(finding) = always_best(subject) {
        return vec![finding];
    }
    // What a choice is worth cannot be told on credit if the rules look at the purse.
    let options = subject.weighed().filter(|_| !subject.activity.reads(Input::Purse));
    parallel::some(&Vec::from_iter(options), |option| poor(subject, option))
}

/// One setting of the listed options that gives several times what any other does, whoever plays.
fn always_best(subject: &Subject) -> Option<Finding> {
    let listed = |run: &Tried| {
        let set = &run.variant.steps[0].options;
        Vec::from_iter(subject.listed().map(|option| set.get(&option.name).cloned()))
    };
    let lead = |(best, runs): (&Tried, &Vec<Tried>)| {
        let others = runs.iter().filter(|run| listed(run) != listed(best) && run.variant.who == best.variant.who);
        let next = others.max_by_figure(|run| subject.rate(run)).filter(|next| subject.reward.is_gained(next))?;
        let is_far_ahead = AmongMany.above(subject.reward.of(best)?, subject.reward.of(next)?.scaled(FAR));
        let is_free = subject.yardstick.compare(next, best).shortfall().is_some();
        (is_far_ahead && is_free && listed(best) == listed(&subject.best[0])).then(|| vec![best.clone(), next.clone()])
    };
    let leads = subject.best.iter().zip(&subject.explored).map(lead).collect::<Option<Vec<_>>>()?;
    let pair = leads.into_iter().next()?;
    let [ours, theirs] = [0, 1].map(|place| listed(&pair[place]));
    let (option, _) = subject.listed().zip(ours.iter().zip(&theirs)).find(|(_, (ours, theirs))| ours != theirs)?;
    // Of two values, it is as likely that the other is the poor one.
    let is_one_of_many = subject.listed().map(|it| it.variants(subject.usual()).len()).sum::<usize>() > 2;
    let line = Line::from(&option.parameter.span);
    is_one_of_many.then(|| subject.finding(Fault::AlwaysBest, Severity::Notable, line, pair).while_over(RICHES))
}

/// The party, then those between and beyond them, since a choice may be meant for the very best alone.
fn everyone(subject: &Subject) -> Vec<Build> {
    let party = Vec::from_iter(subject.party.iter().map(|run| run.variant.who.clone()));
    let highest = subject.needs.numbers.iter().filter(|(name, _)| {
        let is_a_bonus = subject.activity.is_basic(name) && subject.activity.reads(Input::FlatBonus);
        !is_a_bonus || &**name == LEVEL && subject.survey.mentions.contains(name)
    });
    let peak = party[party.len() - 1].and(highest.map(|(name, range)| Attribute::Number(name.clone(), *range.end())));
    let top = subject.benchmarks().ceilings().bonus;
    let bonuses = (2..=top + 6).step_by(3).filter(|_| subject.activity.reads(Input::FlatBonus));
    let between = Vec::from_iter(bonuses.map(|it| if it > top { &peak } else { &party[0] }.with(Attribute::Bonus(it))));
    Vec::from_iter(party.into_iter().chain([peak]).chain(between).collect::<IndexSet<_>>())
}

/// How a value of an option falls short of another.
struct Shortfall {
    poor: Tried,
    better: Tried,
    metric: Metric,
    /// Whether it costs more and gives much less, or loses where the other gains.
    is_plain: bool,
    loses: bool,
    /// Whether it has nothing to be said for it, such as fewer failures.
    is_beaten: bool,
    /// As a share of the larger figure.
    gap: f64,
}

fn shortfall(subject: &Subject, option: &OpenOption, poor: &Tried, better: &Tried) -> Option<Shortfall> {
    let (standing, reward) = (subject.yardstick.compare(poor, better), &subject.reward);
    let (ours, theirs) = (&poor.completed()?.gold, &better.completed()?.gold);
    let (metric, gap) = standing.behind.first().filter(|(metric, _)| *metric != Metric::Failures)?.clone();
    let is_rated = subject.yardstick.is_rated;
    let loses = is_rated && reward.is_lost(poor) && reward.is_gained(better) && !is_purchase(poor, better);
    let has_better_luck = ours.max > theirs.max + ROUNDING && ours.min < ours.max;
    let (is_safer, is_dearer) = (ours.min > theirs.min + ROUNDING, ours.min < theirs.min - ROUNDING);
    let is_wide = standing.behind.iter().any(|(metric, gap)| *gap >= PLAINLY_WORSE && *metric != Metric::Failures);
    let is_beaten = standing.ahead.is_empty() && !standing.differs && !is_purchase(poor, better);
    let counts = match is_rated {
        // More of a stake at poor odds is a gamble, and no trap.
        true if is_amount(option) => is_beaten && is_dearer && !has_better_luck,
        true => {
            !reward.is_lost(better) && (is_wide || !is_safer) && standing.ahead.iter().all(|it| *it == Metric::Failures)
        }
        // A project that only costs more, or only takes longer, may be buying something in the story.
        false => is_beaten && standing.behind.iter().filter(|(metric, _)| *metric != Metric::Failures).count() > 1,
    };
    let is_plain = loses || (is_wide && is_dearer && !has_better_luck);
    counts.then(|| Shortfall { poor: poor.clone(), better: better.clone(), metric, is_plain, loses, is_beaten, gap })
}

/// Whether a choice never pays, and counts something that the other does not, which is then what it is for.
fn is_purchase(chosen: &Tried, other: &Tried) -> bool {
    chosen.played().is_some_and(|chosen| {
        let mut bought = chosen.tallies.iter().filter(|(_, it)| it.kind != TallyKind::Failure && it.any > 0.0);
        chosen.gold.max < 0.0 && bought.any(|(name, _)| other.mean(&Metric::Any(name.clone())) == 0.0)
    })
}

/// The values of an option that fall short of another for every character, whatever the other options are.
fn poor(subject: &Subject, option: &OpenOption) -> Option<Finding> {
    let others = Vec::from_iter(subject.weighed().filter(|other| other.name != option.name));
    let contexts = settings(subject.usual(), &others);
    let mut left = Vec::from_iter((0..ordered(option, subject.usual()).len()).map(|place| (place, Vec::new())));
    let is_listed = !is_amount(option);
    let people = everyone(subject);
    let others = contexts[1..].iter().flat_map(|it| people[..PARTY.min(people.len())].iter().map(move |who| (it, who)));
    let trials = people.iter().map(|who| (&contexts[0], who)).chain(others.take(MOST_SETTINGS / left.len().max(1)));
    for (context, who) in trials {
        let runs = parallel::each(&ordered(option, context), |variant| subject.tried_by(who, variant));
        left.retain_mut(|(place, shortfalls)| {
            // Only less of an amount is set against more, and only what the same character may choose.
            let (poor, rivals) = (&runs[*place], if is_listed { &runs[..] } else { &runs[..1] });
            let is_open =
                |it: &&Tried| it.variant.who == poor.variant.who || it.variant.who.0.len() < poor.variant.who.0.len();
            let all = rivals.iter().filter(is_open).filter_map(|it| shortfall(subject, option, poor, it));
            let worst = all.max_by_figure(|it| {
                it.better.mean(&it.metric).atan() + 4.0 * f64::from(it.is_plain) + 8.0 * f64::from(it.is_beaten)
            });
            // Where nothing pays, or it cannot be played, it is no better than the rest.
            let is_moot = poor.completed().is_none()
                || (subject.yardstick.is_rated && runs.iter().all(|it| subject.reward.is_lost(it)));
            let stays = worst.is_some() || (is_moot && is_listed);
            shortfalls.extend(worst);
            stays
        });
        if left.is_empty() || (!is_listed && left.len() + 1 < runs.len()) {
            return None;
        }
    }
    // One that is close to the best for someone is a matter of taste.
    let is_plain = |all: &[Shortfall]| {
        all[0].is_plain && all[0].poor.variant.who == subject.usual().who && all.iter().all(|it| it.gap > CLOSE)
    };
    let is_poor = |all: &Vec<Shortfall>| {
        !all.is_empty() && (all.iter().take(2).all(|it| it.loses) || all.iter().all(|it| it.is_beaten))
    };
    let is_a_switch = option.parameter.now.as_ref().is_some_and(|it| ["true", "false"].contains(&&*it.text));
    let mut found = Vec::from_iter(left.into_iter().map(|(_, all)| all).filter(is_poor));
    found.retain(|all| is_plain(all) || !is_a_switch);
    found.drain(..if is_listed { 0 } else { found.len().saturating_sub(1) });
    found.sort_by_key(|all| !is_plain(all));
    let (severity, worst) = (Severity::notable_if(is_plain(found.first()?)), &found[0][0]);
    let evidence = found.iter().map(|all| all[0].poor.clone()).chain([worst.better.clone()]).collect();
    let fault = Fault::PoorChoices { option: option.name.clone(), loses: worst.loses };
    let finding = subject.finding(fault, severity, Line::from(&option.parameter.span), evidence);
    let (metric, loses) = (worst.metric.clone(), worst.loses);
    Some(finding.by(metric.clone()).decided_by(vec![worst.poor.clone(), worst.better.clone()], {
        let (was, sign) = (worst.better.mean(&metric), if metric == Metric::Days { -1.0 } else { 1.0 });
        // Spoiling the better choice is no cure.
        move |runs| sign * (if loses { 0.0 } else { was.max(runs[1].mean(&metric)) } - runs[0].mean(&metric))
    }))
}
