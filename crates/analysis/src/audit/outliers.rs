//! Times, costs and pay that are far from every baseline's.

use super::subject::Subject;
use super::{Fault, Finding, Severity};
use crate::compare::{Comparison, Outcome, Route};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{FAR, FAR_IN_DAYS, FAR_IN_GP};
use crate::{Build, ByFigure, Metric, Tried, Variant};
use downtime_rules::rulebook::Deed;
use downtime_rules::scenario::Character;

/// The outcomes that this activity is the rulebook's way to.
pub(super) fn routes<'a>(subject: &Subject, all: &'a Comparison) -> Vec<(&'a Outcome, &'a Route)> {
    let routes = all.outcomes.iter().filter_map(|outcome| Some((outcome, outcome.route(&all.systems.first()?.name)?)));
    routes.filter(|(_, route)| route.way.activity == *subject.activity.name()).collect()
}

/// The one outcome in which an activity is furthest from the baselines.
pub(super) fn project(subject: &Subject, comparison: &Comparison) -> Option<Finding> {
    let widest = |(metric, least): (Metric, f64)| {
        let figure = |route: &Route| Some(route.first().and(route.run.get(&metric))?.mean);
        let gaps = routes(subject, comparison).into_iter().filter_map(|(outcome, route)| {
            let others = outcome.routes.iter().filter(|other| other.system != route.system);
            let (ours, theirs): (f64, Vec<_>) =
                (figure(route)?, others.filter_map(|it| Some((figure(it)?, it))).collect());
            let is_far = |more: f64, less: f64| more >= FAR * less && more - less >= least;
            let is_outlier = theirs.iter().all(|it| is_far(ours, it.0)) || theirs.iter().all(|it| is_far(it.0, ours));
            theirs.first().filter(|_| is_outlier).map(|&(first, other)| ((ours - first).abs(), outcome, [route, other]))
        });
        gaps.max_by_figure(|it| it.0).map(|(_, outcome, routes)| (metric.clone(), outcome, routes))
    };
    let (metric, outcome, routes) =
        [(Metric::Days, FAR_IN_DAYS), (Metric::Cost, FAR_IN_GP)].into_iter().find_map(widest)?;
    // A comparison gives each character a name, and so dice, that a reader could not ask for.
    let unnamed = |route: &Route| route.run.variant.rebased(|case| case.character.name = Character::UNNAMED.into());
    let evidence = subject.runner.run_all(&routes.map(unnamed));
    let is_over = evidence[0].get(&metric).filter(|it| it.mean >= 0.0)?.mean > evidence[1].get(&metric)?.mean;
    let line = subject.activity.line(if metric == Metric::Days { Deed::PassTime } else { Deed::Pay });
    let fault = Fault::FarProject { outcome: outcome.label.clone() };
    let finding = subject.finding(fault, Severity::Notable, line, evidence.clone()).by(metric.clone());
    Some(finding.decided_by(evidence, move |runs| {
        let [ours, theirs] = [0, 1].map(|place| runs[place].mean(&metric));
        if is_over { ours - FAR * theirs } else { theirs - FAR * ours }
    }))
}

/// An income that pays an ordinary character far more than any of the `baselines` can.
pub(super) fn income(subject: &Subject, baselines: &[Variant]) -> Option<Finding> {
    let ours =
        Some(&subject.ordinary).filter(|run| run.variant.who == Build::default() && subject.reward.is_gained(run))?;
    let best = baselines.iter().map(|income| subject.runner.at_best(income, &Tried::pay));
    let (most, theirs) = best.filter_map(|run| Some((run.pay()?, run))).max_by_figure(|it| it.0.mean)?;
    let (line, is_far) = (subject.activity.line(Deed::Earn), AmongMany.above(ours.pay()?, most.scaled(FAR)));
    is_far
        .then(|| subject.finding(Fault::FarIncome, Severity::Notable, line, vec![ours.clone(), theirs]).while_over(FAR))
}
