//! What it takes to make or to learn the same thing.

use indexmap::{IndexMap, IndexSet};

use super::notes::STAND_IN;
use super::routes::{self, grid};

use crate::chart::{Axis, Curve, Estimate, Plot};
use crate::content::phrases::{capitalised, listed, uncapitalised};
use crate::{Chart, Document, Text};
use downtime_analysis::compare::{Bill, Comparison, Outcome, Route};
use downtime_engine::stats::sort_by_figure;
use downtime_rules::language::Name;
use downtime_rules::quantity::display::share;

/// Up to this many systems are listed one under another, and more get a column each.
const MOST_LISTED: usize = 3;
/// A family with this many outcomes has charts of its own.
const LARGE_FAMILY: usize = 3;
/// The rows of one chart, so that it shares a page.
const MOST_ROWS: usize = 24;
const HEADING: &str = "Making and learning things";

pub fn brief(document: &mut Document, comparison: &Comparison) {
    if !comparison.outcomes.is_empty() {
        document.section(HEADING).paragraph(explanation(comparison));
        if comparison.systems.len() <= MOST_LISTED {
            document.paragraph(key(comparison)).table(routes::list(comparison, &comparison.outcomes));
        } else {
            grids(document, comparison);
        }
    }
    if let Some(first) = comparison.others.first() {
        let how = format!("These name no purpose. Each row is one attempt by a {}.", first.character);
        document.section("Other activities").paragraph(how).table(routes::list(comparison, &comparison.others));
    }
}

/// The tables and the charts, with no section for each outcome.
pub fn overview(document: &mut Document, comparison: &Comparison) {
    brief(document, comparison);
    charts(comparison).into_iter().fold(&mut *document, Document::chart);
}

pub fn full(document: &mut Document, comparison: &Comparison) {
    if comparison.outcomes.is_empty() || comparison.systems.len() <= MOST_LISTED {
        return overview(document, comparison);
    }
    document.section(HEADING).paragraph(explanation(comparison));
    charts(comparison).into_iter().fold(&mut *document, Document::chart);
    let pace = comparison.units.time(comparison.campaign.days_a_level);
    document.paragraph(format!(
        "In the tables below, “arrives” is the level reached when the work is done, at {pace} of downtime a level. \
         “Of wealth” sets the cost against what one character typically owns, and “worth” is the value of the goods made."
    ));
    for outcome in &comparison.outcomes {
        document.subsection(capitalised(&outcome.label)).paragraph(summary(comparison, outcome));
        document.table(routes::detail(comparison, outcome));
    }
}

fn explanation(comparison: &Comparison) -> Text {
    let mut by_class: IndexMap<&str, Vec<String>> = IndexMap::new();
    for outcome in &comparison.outcomes {
        let entry = format!("{} ({})", Name::new(&outcome.outcome).words(), outcome.character.level);
        by_class.entry(&outcome.character.class).or_default().push(entry);
    }
    let cast: Vec<_> = by_class.iter().map(|(class, all)| format!("a {class} for {}", listed(all))).collect();
    let who = match &comparison.outcomes[..] {
        [first, rest @ ..] if rest.iter().all(|it| it.character == first.character) => format!("a {}", first.character),
        _ => format!("{}. Levels are in brackets", cast.join("; ")),
    };
    format!("Every step on the way counts, research included. Every system gets the same character: {who}.").into()
}

fn key(comparison: &Comparison) -> String {
    format!(
        "Days worked are in brackets where they are fewer than days passed. “Arrives” is the level reached when the work \
         is done, at {} of downtime a level. “Of wealth” sets the cost against what one character typically owns.",
        comparison.units.time(comparison.campaign.days_a_level)
    )
}

fn grids(document: &mut Document, comparison: &Comparison) {
    let pace = comparison.units.time(comparison.campaign.days_a_level);
    document.subsection("Days passed, with days worked in brackets where they are fewer");
    document.table(grid(comparison, routes::days_passed_and_worked, true));
    document.subsection(format!("The level at which the first arrives, with {pace} of downtime a level"));
    document.table(grid(comparison, routes::arrival, false));
    document.subsection(format!("Cost in {}", comparison.units.money_unit(1.0).plural()));
    document.table(grid(comparison, routes::cost, true));
    document.subsection("The cost of the first, against typical wealth at its level");
    document.table(grid(comparison, routes::of_wealth, false));
}

/// The quickest route and the slowest, among those that finish.
fn extremes(outcome: &Outcome) -> Option<[(&Route, &Bill); 2]> {
    let mut timed: Vec<_> = outcome.routes.iter().filter_map(|route| Some((route, route.first()?))).collect();
    sort_by_figure(&mut timed, |it| it.1.days.mean);
    Some([*timed.first()?, *timed.last()?])
}

fn time(comparison: &Comparison, bill: &Bill) -> String {
    comparison.units.time_within(bill.days.mean, bill.days.margin())
}

/// "takes from 2 weeks in a to 9 weeks in b".
fn takes(comparison: &Comparison, outcome: &Outcome) -> String {
    match extremes(outcome).map(|ends| ends.map(|(route, bill)| (time(comparison, bill), &route.system))) {
        None => "is not reliably finished in any system".to_owned(),
        Some([(least, _), (most, _)]) if least == most => format!("takes {most}"),
        Some([(least, quick), (most, slow)]) => format!("takes from {least} in {quick} to {most} in {slow}"),
    }
}

fn summary(comparison: &Comparison, outcome: &Outcome) -> String {
    let wealth = outcome.wealth.map(|gp| format!(", who typically owns {}", comparison.units.money(gp)));
    let pace = comparison.units.time(comparison.campaign.days_a_level);
    let arrives = extremes(outcome).map(|[_, (route, slowest)]| match slowest.arrives_at_level {
        Some(level) => format!(" At {pace} a level, it arrives at level {level} in {}.", route.system),
        None => format!(" At {pace} a level, the campaign ends before it arrives in {}.", route.system),
    });
    let (wealth, arrives) = (wealth.unwrap_or_default(), arrives.unwrap_or_default());
    format!("For a {}{wealth}, it {}.{arrives}", outcome.character, takes(comparison, outcome))
}

fn charts(comparison: &Comparison) -> Vec<Chart> {
    let mut groups: IndexMap<Option<&String>, Vec<&Outcome>> = IndexMap::new();
    for outcome in &comparison.outcomes {
        let size = comparison.outcomes.iter().filter(|other| other.family == outcome.family).count();
        groups.entry(outcome.family.as_ref().filter(|_| size >= LARGE_FAMILY)).or_default().push(outcome);
    }
    let charts = groups.iter().flat_map(|(family, outcomes)| {
        let parts = outcomes.iter().map(|outcome| outcome.routes.len()).sum::<usize>().div_ceil(MOST_ROWS);
        let times = outcomes.chunks(outcomes.len().div_ceil(parts.max(1))).map(|part| times(comparison, part));
        times.chain(family.and_then(|_| costs(comparison, outcomes)))
    });
    charts.collect()
}

fn times(comparison: &Comparison, outcomes: &[&Outcome]) -> Chart {
    let gap = |outcome: &Outcome| extremes(outcome).map_or(0.0, |[least, most]| most.1.days.mean - least.1.days.mean);
    let widest = outcomes.iter().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(&outcomes[0]);
    let said = |outcome: &Outcome| format!("{} {}", capitalised(&outcome.label), takes(comparison, outcome));
    let alt = outcomes.iter().map(|outcome| said(outcome) + ".").collect::<Vec<_>>().join(" ");
    let row = |route: &Route| match (&route.effort, route.first()) {
        (Some(effort), Some(first)) => Estimate {
            range: effort.days_p5.zip(effort.days_p95),
            remark: effort.source.stand_in.then(|| "stand-in".to_owned()),
            ..Estimate::new(&route.system, first.days.mean).interval(first.days.low(), first.days.high())
        },
        _ => Estimate::missing(&route.system, routes::shortfall(route)),
    };
    let rows = outcomes.iter().flat_map(|outcome| {
        outcome.routes.iter().map(|route| row(route).colour(&route.system).group(capitalised(&outcome.label)))
    });
    let plot =
        Plot::Estimates { x: Axis::time("Time for the first").log(), rows: rows.collect(), baselines: Vec::new() };
    Chart::new(said(widest), alt, plot).note("The point is the average, and the pale bar holds 9 in 10 trials.")
}

/// A family's costs beside typical wealth. `None` unless each outcome has a level of its own.
fn costs(comparison: &Comparison, outcomes: &[&Outcome]) -> Option<Chart> {
    let levels: IndexSet<u32> = outcomes.iter().map(|outcome| outcome.character.level).collect();
    let shares = outcomes.iter().flat_map(|outcome| {
        outcome.routes.iter().filter_map(move |route| Some((outcome, route, route.first()?.share_of_wealth?)))
    });
    let (dearest, route, part) =
        shares.max_by(|a, b| a.2.total_cmp(&b.2)).filter(|_| levels.len() == outcomes.len())?;
    let points = |value: &dyn Fn(&Outcome) -> Option<f64>| -> Vec<(f64, f64)> {
        outcomes.iter().filter_map(|it| Some((f64::from(it.character.level), value(it)?))).collect()
    };
    let curves = comparison.systems.iter().map(|system| {
        let mut efforts = outcomes.iter().filter_map(|outcome| outcome.route(&system.name)?.effort.as_ref());
        let star = if efforts.any(|effort| effort.source.stand_in) { STAND_IN } else { "" };
        let costs = points(&|outcome| Some(outcome.route(&system.name)?.first()?.cost.mean));
        Curve::new(format!("{}{star}", system.name), costs).colour(&system.name)
    });
    let curves =
        curves.chain([Curve::new("typical wealth", points(&|outcome| outcome.wealth)).colour("typical wealth")]);
    let curves = curves.filter(|curve| !curve.points.is_empty()).collect();
    let part = if part > 2.0 { format!("{part:.1} times") } else { format!("{} of", share(part)) };
    let title =
        format!("At the most, {} costs {part} typical wealth, in {}", uncapitalised(&dearest.label), route.system);
    let at = listed(outcomes.iter().map(|it| format!("{} at {}", Name::new(&it.outcome).words(), it.character.level)));
    let plot = Plot::Curves { x: Axis::number("Level"), y: Axis::money("Cost").log(), curves, baselines: Vec::new() };
    let alt = format!("The cost of the first copy in each system, beside typical wealth. {title}.");
    Some(Chart::new(title, alt, plot).note(format!("The first copy, by level: {at}.")))
}
