//! Chains that turn gold into more gold, or nothing into the score, far faster than any one activity does.

use super::subject::Subject;
use super::{Fault, Finding, Severity};
use crate::economy::Economy;
use crate::run::Approach;
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{RICHES, exactly};
use crate::{ActivityInfo, Attribute, Build, LEVEL, Reward, Tried, Variant};
use downtime_engine::stats::Estimate;
use downtime_rules::language::Name;
use downtime_rules::rulebook::Input;

/// How often gold that takes no time is made in a row, to see that it does not run out.
const REPEATS: u64 = 100;

fn is_instant(reward: &Reward, run: &Tried) -> bool {
    let gains = run.get(&reward.total()).is_some_and(|total| AmongMany.above(total, exactly(0.0)));
    run.takes_no_time() && gains && !reward.is_bought(run)
}

/// What a run gives in a week. A score that is paid for is no loop.
fn takings(reward: &Reward, run: &Tried) -> Option<Estimate> {
    run.rate(&reward.rate_in_hand()).filter(|_| !reward.is_bought(run))
}

/// A finding if one `round` pays in no time, and can be done again at once.
fn instant_gold(seller: &Subject, round: Tried) -> Option<Finding> {
    let reward = &seller.reward;
    let often = is_instant(reward, &round).then(|| seller.runner.run(&round.variant.times(REPEATS)))?;
    let keeps_paying = often.mean(&reward.total()) > round.mean(&reward.total()) * REPEATS as f64 / 2.0;
    let (fault, line) = (Fault::InstantGold { repeats: REPEATS }, seller.activity.line_of(reward));
    let finding = seller.finding(fault, Severity::Serious, line, vec![round], f64::MAX);
    (is_instant(reward, &often) && keeps_paying).then_some(finding)
}

/// The same for an activity on its own.
pub(super) fn instant(subject: &Subject) -> Option<Finding> {
    subject.choices().iter().find_map(|it| instant_gold(subject, subject.tried_by(&subject.capable, &it.times(1))))
}

/// Each wage comes from the first of the lists of `incomes` that has one.
pub(super) fn money_loops(
    all: &[Subject],
    activities: &[ActivityInfo],
    reward: &Reward,
    incomes: &[Vec<Variant>],
) -> Vec<Finding> {
    let mut found = Vec::new();
    for who in all.first().into_iter().flat_map(|_| characters(&Vec::from_iter(all))) {
        let (runner, start) = (all[0].runner, all[0].usual().by(&who));
        let means = runner.with_approach(Approach::Means);
        let mixes = Economy::new(&means, &start, activities, |it| it.yields(reward), true).mixes(reward);
        found.extend(mixes.iter().filter_map(|mix| {
            let seller = all.iter().find(|it| it.activity.name() == mix.parts[0].0.activity())?;
            let seller = Subject { reward: reward.clone(), ..seller.clone() };
            let run = mix.check(runner, reward);
            if mix.takes_no_time() {
                return instant_gold(&seller, runner.run(&run.variant.times(1)));
            }
            let wage = incomes.iter().find_map(|incomes| seller.wage(&run.variant.who, incomes))?;
            let pay = takings(reward, &run)?;
            AmongMany.above(pay, reward.of(&wage)?.scaled(RICHES)).then_some(())?;
            let line = seller.activity.line_of(reward);
            Some(seller.finding(Fault::MoneyLoop, Severity::Serious, line, vec![run, wage], pay.mean))
        }));
    }
    found
}

/// Someone who is good at the chain, and someone who is as good as can be.
fn characters(chain: &[&Subject]) -> [Build; 2] {
    if !chain.iter().any(|link| link.activity.reads(Input::FlatBonus)) {
        let all_of = |builds: Vec<&Build>| Build::default().and(builds.into_iter().flat_map(|who| who.0.clone()));
        return [chain.iter().map(|it| &it.capable).collect(), chain.iter().map(|it| &it.master).collect()].map(all_of);
    }
    let ceilings = chain[0].benchmarks().ceilings();
    // The level brings no bonus to someone who is trained in nothing, but it opens the dearest items.
    let level = Attribute::Number(Name::new(LEVEL), chain.iter().find_map(|it| it.master.number(LEVEL)).unwrap_or(1));
    [Build(vec![Attribute::Bonus(ceilings.skilled_bonus)]), Build(vec![level, Attribute::Bonus(ceilings.bonus)])]
}
