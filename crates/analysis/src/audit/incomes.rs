//! Faults in the ways of earning: a loss for everyone, odds that turn, and no limit.

use std::ops::RangeInclusive;

use super::edit::{Edit, Role};
use super::finding::GrowsWith;
use super::subject::{Subject, TOP_RAISE, raised};
use super::wages::Wages;
use super::{Fault, Finding, Severity};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{KEEPS_PACE, RICHES};
use crate::{Attribute, OpenOption, Reward, Tried, Variant};
use downtime_engine::{Line, parallel};
use downtime_rules::language::Name;
use downtime_rules::language::syntax::Choices;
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
    if subject.best.iter().any(|run| reward.is_gained(run)) {
        return None;
    }
    let best = subject.best.last().filter(|best| best.variant != *subject.usual());
    let evidence = [&subject.ordinary].into_iter().chain(best).cloned().collect();
    let line = Line::from(&subject.activity.syntax.name.span);
    // The house is meant to have an edge.
    let severity = if subject.has_stake() { Severity::Minor } else { Severity::Serious };
    Some(subject.finding(Fault::AlwaysLoses, severity, line, evidence).while_figure(|pay| 1e-3 - pay))
}

/// An income that loses below some skill and wins above it. It matters where the player sets the
/// stake, since whoever has the edge can then press it.
pub(super) fn sign_flip(subject: &Subject, wages: &Wages) -> Option<Finding> {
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
        !gains(&low) && gains(&high)
    };
    let (number, values) = bonus.into_iter().chain(numbers).find(turns)?;
    let points = parallel::each(&Vec::from_iter(values), |&value| (value, run_at(&number, value)));
    let (first, last) = (points.first()?, points.last()?);
    let turn = points.iter().position(|(_, run)| gains(run))?;
    let before = points[..turn].iter().rfind(|(_, run)| loses(run))?;

    // That skill pays is no news unless it opens up more than a living.
    let wage = wages.of(reward, 2, subject).map_or(0.0, |wage| pay(&wage));
    let most = subject.best.iter().map(pay).fold(0.0, f64::max);
    (subject.has_stake() && most > RICHES * wage).then_some(())?;
    let ends = [first, last].into_iter().filter(|end| end.0 != before.0 && end.0 != points[turn].0);
    let evidence = [&points[turn], before].into_iter().chain(ends).map(|(_, run)| run.clone()).collect();
    let fault = Fault::SignFlip { number, at: points[turn].0, ends: [first, last].map(|(at, run)| (*at, pay(run))) };
    let finding = subject.finding(fault, Severity::Minor, activity.line_of(reward), evidence);
    Some(finding.while_figure(|pay| pay))
}

/// A weekly return that keeps pace with an amount that has no limit: an option, or the purse itself.
pub(super) fn unbounded(subject: &Subject, reward: &Reward) -> Option<Finding> {
    let open = subject.options.iter().filter(|option| option.parameter.times(1).is_some()).map(Some);
    let amounts: Vec<Option<&OpenOption>> = open.chain(subject.activity.reads(Input::Purse).then_some(None)).collect();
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
        let fault = Fault::Unbounded(option.map_or(GrowsWith::Purse, |it| GrowsWith::Option(it.name.clone())));
        // The purse is a limit of a kind on what has to be paid for.
        let severity = if reward.is_bought(&runs[0]) { Severity::Minor } else { Severity::Serious };
        let finding = Finding::new(fault, reward, severity, line, runs).while_over(KEEPS_PACE);
        Some(finding.offering(Vec::from_iter(option.and_then(|option| ceiling(subject, option))), start))
    };
    let scales = |run: &Tried| amounts.iter().find_map(|option| grows(&run.variant, *option));
    amounts.first()?;
    subject.party.iter().chain(&subject.best).find_map(scales)
}

/// Makes an option's default the most that it can be.
fn ceiling(subject: &Subject, option: &OpenOption) -> Option<Edit> {
    let declared = subject.activity.syntax.options.iter().find(|it| it.name.name == option.name)?;
    let (default, least) = (&declared.default.span, option.parameter.scale.as_ref()?.at(Default::default()).text);
    let (at, least) = match &declared.choices {
        Some(Choices::Range(Some(low), None)) => {
            let rest = &low.span.source.text[low.span.end as usize..];
            let end = rest.lines().next()?.find("or more")? + "or more".len();
            (default.to(&low.span.slice(0..low.span.text().len() + end)), low.span.text())
        }
        None => (default.clone(), &*least),
        _ => return None,
    };
    let owner = if declared.shared { &option.name } else { subject.activity.name() };
    Some(Edit::of_rule(&at, owner, Role::Fixed, format!("{0} from {least} to {0}", default.text())))
}

/// A reward that feeds on itself, so that ten years pay at several times the rate of one.
pub(super) fn compounds(subject: &Subject) -> Option<Finding> {
    let (year, activity) = (&subject.ordinary, subject.activity);
    (!year.has_goal() && activity.does(Deed::Keep) && subject.reward.is_gained(year)).then_some(())?;
    let years = |count: u32| subject.runner.run(&year.variant.lasting(Some(52 * count)));
    // What doubles and doubles again is past counting long before ten years are up.
    let (long, times) =
        Some((years(10), KEEPS_PACE)).filter(|(it, _)| it.played().is_some()).unwrap_or_else(|| (years(2), 1.5));
    AmongMany.above(subject.reward.of(&long)?, subject.reward.of(year)?.scaled(times)).then_some(())?;
    let (fault, line) = (Fault::Unbounded(GrowsWith::Time), activity.line(Deed::Keep));
    Some(subject.finding(fault, Severity::Notable, line, vec![long, year.clone()]).while_over(times))
}
