//! Times, costs and pay that are far from every baseline's.

use super::lab::{Lab, Probe, is_above, mean_pay};
use super::survey::Survey;
use super::{Finding, Kind, Severity};
use crate::compare::{Comparison, Outcome, Route};
use crate::run::CaseResult;
use crate::search::{Move, Plan};
use crate::sketch::Sketch;
use downtime_rules::language::Name;
use downtime_rules::language::syntax::StatementKind;
use downtime_rules::quantity::display::number;

/// How many times more, or less, than every baseline.
const FAR: f64 = 3.0;
/// Smaller gaps do not matter at the table, however large their ratio.
const LEAST_DAYS: f64 = 28.0;
const LEAST_GP: f64 = 250.0;

fn plan(lab: &Lab, route: &Route) -> Plan {
    let options = route.way.options.iter().map(|(name, value)| (Name::new(name), as_typed(value))).collect();
    Plan::of([Move { options, ..Move::new(&lab.book.name, &Name::new(&route.way.activity)) }.once()])
}

/// `Very Rare` as `very_rare`, which is how the choices are spelt.
fn as_typed(value: &str) -> String {
    if value.starts_with(char::is_alphabetic) { Name::new(value).to_string() } else { value.replace(',', "") }
}

fn label(outcome: &Outcome) -> String {
    let mut letters = outcome.label.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// The outcomes that this activity is the rulebook's way to, each with its label.
fn own<'a>(survey: &'a Survey, all: &'a Comparison) -> impl Iterator<Item = (&'a Outcome, &'a Route)> {
    let routes = all.outcomes.iter().filter_map(|outcome| Some((outcome, outcome.route(&all.systems.first()?.name)?)));
    routes.filter(|(_, route)| route.way.activity == **survey.pursuit.name())
}

pub(super) fn named(survey: &Survey, comparison: &Comparison) -> Vec<(Plan, String)> {
    own(survey, comparison).map(|(outcome, route)| (plan(survey.lab, route), label(outcome))).collect()
}

fn replay(lab: &Lab, outcome: &Outcome, route: &Route) -> Probe {
    let stock = Sketch::stock(&outcome.character.class, outcome.character.level.into());
    let known = stock.character(&lab.case.library).unwrap_or_default().training;
    let taught = route.character().training.keys().filter(|skill| !known.contains_key(*skill));
    lab.qualified(&taught.fold(stock, |who, skill| who.with("proficient", skill)), &plan(lab, route), false)
}

/// The one outcome in which an activity is furthest from the baselines. `baselines` are in the comparison's order.
pub(super) fn project(survey: &Survey, comparison: &Comparison, baselines: &[Lab]) -> Option<Finding> {
    let lab = survey.lab;
    let gap = |by_time: bool, outcome: &Outcome, route: &Route| {
        let figure = |route: &Route| route.first().map(|bill| if by_time { bill.days.mean } else { bill.cost.mean });
        let theirs: Vec<f64> =
            outcome.routes.iter().filter(|it| it.system != route.system).filter_map(figure).collect();
        let (ours, least) = (figure(route)?, if by_time { LEAST_DAYS } else { LEAST_GP });
        let is_far = theirs.iter().all(|it| ours >= FAR * it && ours - it >= least)
            || theirs.iter().all(|it| ours * FAR <= *it && it - ours >= least);
        theirs.first().filter(|_| is_far).map(|first| (ours - first).abs())
    };
    let widest = |by_time| {
        let gaps = own(survey, comparison).filter_map(|(it, route)| Some((gap(by_time, it, route)?, it, route)));
        gaps.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, outcome, route)| (by_time, outcome, route))
    };
    let (by_time, outcome, route) = widest(true).or_else(|| widest(false))?;
    let (home, other) = comparison.systems[1..].iter().zip(baselines).find_map(|(system, home)| {
        Some((home, outcome.route(&system.name).filter(|route| route.first().is_some())?))
    })?;
    let evidence =
        [lab.evidence([&replay(lab, outcome, route)]), home.evidence([&replay(home, outcome, other)])].concat();
    let figure = |result: &CaseResult| {
        result.figures.as_ref().map_or(0.0, |it| if by_time { it.days.mean } else { -it.gold.mean })
    };
    let (ours, theirs) = (figure(&evidence.first()?.result), figure(&evidence.get(1)?.result));
    let show = |value| if by_time { lab.units.time(value) } else { lab.units.money(value) };
    let summary = format!(
        "By {}, {} {} {} on average for {}, against {} in {}.",
        survey.pursuit.name().words(),
        label(outcome),
        if by_time { "takes" } else { "costs" },
        show(ours),
        evidence[0].who,
        show(theirs),
        home.book.name,
    );
    let line = survey.line(|kind| matches!(kind, StatementKind::Spend { .. }));
    let finding = Finding::new(Kind::Outlier, Severity::Notable, summary, line, evidence);
    lab.tested(finding.sized((ours / theirs).ln().abs()), 2, "it is nearer the baseline", |results| {
        let (ours, theirs) = (figure(results[0]), figure(results[1]));
        ours >= FAR * theirs || ours * FAR <= theirs
    })
}

/// An income that pays an ordinary character far more than anything in the baselines can.
pub(super) fn income(survey: &Survey, baselines: &[Lab]) -> Option<Finding> {
    let (lab, ours) = (survey.lab, &survey.ordinary);
    let best = baselines.iter().flat_map(|home| {
        let incomes = home.pursuits.iter().filter(|it| it.is_income());
        incomes.map(move |it| (home, home.at_best(&home.run(&Sketch::default(), &it.steady()))))
    });
    let rate = |probe: &Probe| probe.pay().map_or(0.0, |pay| pay.mean);
    let is_open_to_all = ours.who == Sketch::default() && ours.gains();
    let (home, theirs) = is_open_to_all.then(|| best.max_by(|a, b| rate(&a.1).total_cmp(&rate(&b.1))))??;
    if !is_above(ours.pay()?, FAR * rate(&theirs)) {
        return None;
    }
    let ratio = rate(ours) / rate(&theirs);
    let summary = format!(
        "{} pays an ordinary character {}. That is {} times the most that the baselines pay, which is {} from {} in {}.",
        survey.usual.in_words(),
        lab.units.rate(rate(ours)),
        number(ratio.round()),
        lab.units.rate(rate(&theirs)),
        theirs.tried.plan.in_words(),
        home.book.name,
    );
    let evidence = [lab.evidence([ours]), home.evidence([&theirs])].concat();
    let finding = Finding::new(Kind::Outlier, Severity::Notable, summary, survey.earning_line(), evidence);
    lab.tested(finding.sized(ratio.ln()), 2, "it is nearer the baseline", |results| {
        mean_pay(results[0]) >= FAR * mean_pay(results[1])
    })
}
