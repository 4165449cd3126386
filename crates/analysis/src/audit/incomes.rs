//! Faults in the ways of earning: losses, an easy best choice, odds that turn, and no limit.

use std::ops::RangeInclusive;

use super::subject::{Subject, TOP_RAISE, raised};
use super::{Fault, Finding, Severity};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{DOMINANCE, KEEPS_PACE, RICHES};
use crate::{Attribute, Metric, OpenOption, Reward, Tried, Variant};
use downtime_engine::{Line, parallel};
use downtime_rules::language::Name;
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::rulebook::{Deed, Input};

/// An amount with no limit is tried at these multiples, and then at the far ones to see whether the pay levels off.
const MULTIPLES: [i64; 3] = [1000, 100, 10];
const FAR_MULTIPLES: [i64; 2] = [1_000_000, 100_000];
/// The purse that is multiplied, in gp.
const PURSE: i64 = 100;

/// An income that loses for everyone. One that also gathers something with no price may be worth its cost, unless that
/// is only a record that it keeps for itself.
pub(super) fn always_loses(subject: &Subject) -> Option<Finding> {
    let Subject { activity, reward, .. } = subject;
    let is_priced = |stock: &Name| {
        reward.score() == Some(stock) || activity.book.possessions.get(stock).is_some_and(|it| it.worth.is_some())
    };
    if !reward.is_lost(&subject.ordinary)
        || !activity.gathers().all(|stock| is_priced(stock) || activity.reads_stock(stock))
    {
        return None;
    }
    let mut everyone = subject.everyone();
    if everyone.iter().any(|run| reward.is_gained(&subject.at_best(run))) {
        return None;
    }
    let master = everyone.pop().filter(|master| master.variant != *subject.usual());
    let evidence = [subject.ordinary.clone()].into_iter().chain(master).collect();
    let line = Line::from(&subject.activity.syntax.name.span);
    Some(subject.finding(Fault::AlwaysLoses, Severity::Serious, line, evidence, -subject.rate(&subject.ordinary)))
}

/// A choice that turns a paying income into a loss, and is never the better one. A hard choice that pays the skilled is
/// not a trap.
pub(super) fn traps(subject: &Subject) -> Vec<Finding> {
    let Subject { runner, reward, ordinary: usual, .. } = subject;
    let trap = |(option, variant): &(&OpenOption, Variant)| {
        let chosen = runner.run(variant);
        let has_niche = |default: &Tried| {
            let pays = reward.of(&runner.run(&variant.by(&default.variant.who))).zip(reward.of(default));
            pays.is_some_and(|(chosen, default)| chosen.mean > default.mean.max(0.0))
        };
        if !reward.is_lost(&chosen) || is_purchase(&chosen, usual) || subject.everyone().iter().any(has_niche) {
            return None;
        }
        let others = subject.listed().filter(|other| other.name != option.name).flat_map(|it| it.variants(variant));
        let others: Vec<Tried> =
            others.filter(|it| it != variant).map(|it| runner.run(&it)).filter(|it| reward.of(it).is_some()).collect();
        if others.iter().any(|run| reward.is_gained(run)) {
            return None;
        }
        let loss = -subject.rate(&chosen);
        let losses = [f64::min, f64::max].map(|pick| others.iter().map(|run| -subject.rate(run)).fold(loss, pick));
        let evidence = [chosen].into_iter().chain(others.into_iter().take(3)).chain([usual.clone()]).collect();
        let line = Line::from(&option.parameter.span);
        Some(subject.finding(Fault::Trap { losses }, Severity::Notable, line, evidence, loss))
    };
    let listed = subject.listed().filter(|_| reward.is_gained(usual));
    let choices = listed.flat_map(|option| option.variants(subject.usual()).into_iter().map(move |it| (option, it)));
    parallel::some(&Vec::from_iter(choices), trap)
}

/// Whether a choice never pays, and counts something that the default does not, which is then what it is for.
fn is_purchase(chosen: &Tried, usual: &Tried) -> bool {
    chosen.played().is_some_and(|chosen| {
        let mut bought = chosen.tallies.iter().filter(|(_, it)| it.kind != TallyKind::Failure && it.any > 0.0);
        chosen.gold.max < 0.0 && bought.any(|(name, _)| usual.mean(&Metric::Any(name.clone())) == 0.0)
    })
}

/// An income that pays several times what another does, has no worse a result, and is never the poorer for anyone.
pub(super) fn dominates(subject: &Subject, all: &[Subject]) -> Option<Finding> {
    let worst = |run: &Tried| Some(run.played()?.gold.min.min(0.0));
    let beaten = |other: &Subject| {
        let ours = subject.runner.run(&subject.usual().by(&other.usual().who));
        let theirs = subject.at_best(&other.ordinary);
        let ours = [subject.at_best(&ours), ours].into_iter().find(|run| worst(run) >= worst(&theirs))?;
        let keeps_up = |grown: &Tried| {
            let pays = subject.runner.run(&ours.variant.by(&grown.variant.who)).pay().zip(subject.at_best(grown).pay());
            pays.is_some_and(|(ours, theirs)| ours.mean >= theirs.mean)
        };
        let is_far_ahead = AmongMany.above(ours.pay()?, theirs.pay()?.scaled(DOMINANCE));
        (subject.reward.is_gained(&theirs) && is_far_ahead && other.grown().all(keeps_up)).then_some([ours, theirs])
    };
    let is_rival = |other: &&Subject| {
        let is_plain = other.activity.gathers().next().is_none() && other.activity.reward() == Reward::Gold;
        other.activity.is_income() && other.usual() != subject.usual() && is_plain
    };
    let pay = |run: &Tried| subject.rate(run);
    let is_steady = |run: &Tried| worst(run) == Some(0.0);
    let pair = (all.iter().filter(is_rival).filter_map(beaten))
        .max_by(|[_, a], [_, b]| is_steady(a).cmp(&is_steady(b)).then(pay(a).total_cmp(&pay(b))))?;
    let (fault, ratio) =
        (Fault::Dominates { has_costs: subject.activity.does(Deed::Pay) }, pay(&pair[0]) / pay(&pair[1]));
    Some(subject.finding(fault, Severity::Notable, subject.activity.line(Deed::Earn), pair.into(), ratio))
}

/// An income that loses below some skill and wins above it, or the reverse. It matters most where the player sets the
/// stake, since whoever has the edge can then press it. `incomes` are the rulebook's.
pub(super) fn sign_flip(subject: &Subject, incomes: &[Variant]) -> Option<Finding> {
    let Subject { activity, reward, .. } = subject;
    let (gains, loses) = (|run: &Tried| reward.is_gained(run), |run: &Tried| reward.is_lost(run));
    let pay = |run: &Tried| subject.rate(run);
    let makes_checks = activity.reads(Input::FlatBonus);
    let bonus = makes_checks.then(|| (None, 0..=subject.benchmarks().ceilings().bonus));
    let numbers = subject.needs.numbers.iter().filter_map(|(name, range)| match activity.is_basic(name) {
        true => (!makes_checks).then(|| (Some(name.clone()), range.clone())),
        false => Some((Some(name.clone()), raised(range, TOP_RAISE))),
    });
    let run_at = |number: &Option<Name>, value: i64| {
        let attribute = number.clone().map_or(Attribute::Bonus(value), |name| Attribute::Number(name, value));
        subject.runner.run(&subject.usual().given(attribute))
    };
    let turns = |(number, values): &(Option<Name>, RangeInclusive<i64>)| {
        let [low, high] = [values.start(), values.end()].map(|end| run_at(number, *end));
        (!gains(&low) && gains(&high)) || (gains(&low) && loses(&high))
    };
    let (number, values) = bonus.into_iter().chain(numbers).find(turns)?;
    let points = parallel::each(&Vec::from_iter(values), |&value| (value, run_at(&number, value)));
    let (first, last) = (points.first()?, points.last()?);
    let rises = gains(&last.1);
    let turn = points.iter().position(|(_, run)| if rises { gains(run) } else { loses(run) })?;
    let before = points[..turn].iter().rfind(|(_, run)| if rises { loses(run) } else { gains(run) })?;
    let has_stake = subject.options.iter().any(|option| option.parameter.is_money());
    let swing = (reward.of(&last.1)?.mean - reward.of(&first.1)?.mean).abs();
    if !has_stake && subject.wage(&first.1.variant.who, incomes).is_some_and(|wage| swing < RICHES * pay(&wage)) {
        return None;
    }
    let ends = [first, last].into_iter().filter(|end| end.0 != before.0 && end.0 != points[turn].0);
    let evidence = [&points[turn], before].into_iter().chain(ends).map(|(_, run)| run.clone()).collect();
    let fault = Fault::SignFlip { number, at: points[turn].0, ends: [first, last].map(|(at, run)| (*at, pay(run))) };
    let severity = if has_stake || !rises { Severity::Notable } else { Severity::Minor };
    Some(subject.finding(fault, severity, activity.line_of(reward), evidence, swing))
}

/// A weekly return that keeps pace with an amount that has no limit: an option, or the purse itself.
pub(super) fn unbounded(subject: &Subject) -> Option<Finding> {
    let open = subject.options.iter().filter(|option| option.parameter.times(1).is_some()).map(Some);
    let amounts: Vec<Option<&OpenOption>> = open.chain(subject.activity.reads(Input::Purse).then_some(None)).collect();
    let reward = &subject.reward;
    let keeps_pace =
        |pair: &[Tried]| Some(AmongMany.above(reward.of(&pair[0])?, reward.of(&pair[1])?.scaled(KEEPS_PACE)));
    let grows = |start: &Variant, option: Option<&OpenOption>| {
        let run = |by: i64| {
            Some(subject.runner.run(&match option {
                Some(option) => start.doing([start.steps[0].with(&option.name, option.parameter.times(by)?)]),
                None => start.times(1).given(Attribute::Purse(by * PURSE)),
            }))
        };
        let runs: Vec<Tried> = MULTIPLES.into_iter().map(run).collect::<Option<_>>()?;
        let levels_off = || keeps_pace(&Vec::from_iter(FAR_MULTIPLES.into_iter().filter_map(run))) == Some(false);
        if !reward.is_gained(&runs[1]) || runs.windows(2).any(|pair| keeps_pace(pair) != Some(true)) || levels_off() {
            return None;
        }
        let line = option.map_or_else(|| subject.activity.line_of(reward), |it| Line::from(&it.parameter.span));
        let (fault, size) = (Fault::Unbounded { option: option.map(|it| it.name.clone()) }, subject.rate(&runs[0]));
        // The purse is a limit of a kind on what has to be paid for.
        let severity = if reward.is_bought(&runs[0]) { Severity::Minor } else { Severity::Serious };
        Some(subject.finding(fault, severity, line, runs, size))
    };
    let scales = |run: &Tried| amounts.iter().find_map(|option| grows(&run.variant, *option));
    amounts.first()?;
    subject.everyone().iter().find_map(|run| scales(run).or_else(|| scales(&subject.at_best(run))))
}
