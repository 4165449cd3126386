//! What it takes to make or to learn the same thing.

use indexmap::IndexSet;

use super::notes::STAND_IN;
use super::routes::{self, grid};
use crate::chart::{Axis, Curve, Estimate};
use crate::content::amounts::Wording;
use crate::content::charts::{add_charts, dot, dots, lines};
use crate::content::columns::grouped;
use crate::content::phrases::{capitalised, joined, listed, only_if, uncapitalised};
use crate::{Chart, Document};
use downtime_analysis::ByFigure;
use downtime_analysis::compare::{Comparison, Outcome, Route, TimeAndCost};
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
        if !comparison.is_basic_game {
            document.table(routes::list(comparison, &comparison.outcomes));
        } else if comparison.systems.len() <= MOST_LISTED {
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
    add_charts(document, charts(comparison));
}

pub fn full(document: &mut Document, comparison: &Comparison) {
    if comparison.outcomes.is_empty() || !comparison.is_basic_game || comparison.systems.len() <= MOST_LISTED {
        return overview(document, comparison);
    }
    document.section(HEADING).paragraph(explanation(comparison));
    add_charts(document, charts(comparison));
    let pace = pace(comparison);
    document.paragraph(format!(
        "In the tables below, “arrives” is the level reached when the work is done, at {pace} of downtime a level. \
         “Of wealth” sets the cost against what one character typically owns, and “worth” is the value of the goods made."
    ));
    for outcome in &comparison.outcomes {
        document.subsection(capitalised(&outcome.label)).paragraph(summary(comparison, outcome));
        document.table(routes::detail(comparison, outcome));
    }
}

fn pace(comparison: &Comparison) -> String {
    comparison.provenance.units.time(comparison.campaign.days_a_level)
}

fn explanation(comparison: &Comparison) -> String {
    let entry = |it: &Outcome| format!("{} ({})", Name::new(&it.outcome).words(), it.character.level);
    let by_class = grouped(comparison.outcomes.iter().map(|outcome| (&outcome.character.class, entry(outcome))));
    let cast: Vec<_> = by_class.iter().map(|(class, all)| format!("a {class} for {}", listed(all))).collect();
    let who = match &comparison.outcomes[..] {
        [first, rest @ ..] if rest.iter().all(|it| it.character == first.character) => format!("a {}", first.character),
        _ => format!("{}. Levels are in brackets", cast.join("; ")),
    };
    format!("Every step on the way counts, research included. Every system gets the same character: {who}.")
}

fn key(comparison: &Comparison) -> String {
    format!(
        "Days worked are in brackets where they are fewer than days passed. “Arrives” is the level reached when the work \
         is done, at {} of downtime a level. “Of wealth” sets the cost against what one character typically owns.",
        pace(comparison)
    )
}

fn grids(document: &mut Document, comparison: &Comparison) {
    let pace = pace(comparison);
    document.subsection("Days passed, with days worked in brackets where they are fewer");
    document.table(grid(comparison, routes::days_passed_and_worked, true));
    document.subsection(format!("The level at which the first arrives, with {pace} of downtime a level"));
    document.table(grid(comparison, routes::arrival, false));
    document.subsection(format!("Cost in {}", comparison.provenance.units.money_unit(1.0).plural()));
    document.table(grid(comparison, routes::cost, true));
    document.subsection("The cost of the first, against typical wealth at its level");
    document.table(grid(comparison, routes::of_wealth, false));
}

/// The quickest route and the slowest, among those that finish.
fn extremes(outcome: &Outcome) -> Option<[(&Route, &TimeAndCost); 2]> {
    let timed = outcome.routes.iter().filter_map(|route| Some((route, route.first()?)));
    let timed = timed.sorted_by_figure(|it| it.1.days.mean);
    Some([*timed.first()?, *timed.last()?])
}

/// "takes from 2 weeks in a to 9 weeks in b".
fn takes(comparison: &Comparison, outcome: &Outcome) -> String {
    match extremes(outcome)
        .map(|ends| ends.map(|(route, spent)| (comparison.provenance.units.duration(spent.days), &route.system)))
    {
        None => "is not reliably finished in any system".to_owned(),
        Some([(least, _), (most, _)]) if least == most => format!("takes {most}"),
        Some([(least, quick), (most, slow)]) => format!("takes from {least} in {quick} to {most} in {slow}"),
    }
}

fn summary(comparison: &Comparison, outcome: &Outcome) -> String {
    let wealth = outcome.wealth.map(|gp| format!(", who typically owns {}", comparison.provenance.units.money(gp)));
    let pace = pace(comparison);
    let arrives = extremes(outcome).map(|[_, (route, slowest)]| match slowest.arrives_at_level {
        Some(level) => format!(" At {pace} a level, it arrives at level {level} in {}.", route.system),
        None => format!(" At {pace} a level, the campaign ends before it arrives in {}.", route.system),
    });
    let (wealth, arrives) = (wealth.unwrap_or_default(), arrives.unwrap_or_default());
    format!("For a {}{wealth}, it {}.{arrives}", outcome.character, takes(comparison, outcome))
}

fn charts(comparison: &Comparison) -> Vec<Chart> {
    let is_large = |family: &&String| {
        comparison.outcomes.iter().filter(|it| it.family.as_ref() == Some(family)).count() >= LARGE_FAMILY
    };
    let groups = grouped(comparison.outcomes.iter().map(|outcome| (outcome.family.as_ref().filter(is_large), outcome)));
    let charts = groups.iter().flat_map(|(family, outcomes)| {
        let parts = outcomes.iter().map(|outcome| outcome.routes.len()).sum::<usize>().div_ceil(MOST_ROWS);
        let times = outcomes.chunks(outcomes.len().div_ceil(parts.max(1))).map(|part| times(comparison, part));
        times.chain(family.and_then(|_| costs(comparison, outcomes)))
    });
    charts.collect()
}

fn times(comparison: &Comparison, outcomes: &[&Outcome]) -> Chart {
    let gap = |outcome: &Outcome| extremes(outcome).map_or(0.0, |[least, most]| most.1.days.mean - least.1.days.mean);
    let widest = outcomes.iter().max_by_figure(|it| gap(it)).unwrap_or(&outcomes[0]);
    let said = |outcome: &Outcome| format!("{} {}", capitalised(&outcome.label), takes(comparison, outcome));
    let alt = joined(outcomes.iter().map(|outcome| said(outcome) + "."), " ");
    let row = |route: &Route| match (&route.effort, route.first()) {
        (Some(effort), Some(first)) => Estimate {
            range: effort.days_p5.zip(effort.days_p95),
            remark: effort.source.stand_in.then(|| "stand-in".to_owned()),
            ..dot(&route.system, first.days)
        },
        _ => Estimate::missing(&route.system, routes::shortfall(route)),
    };
    let rows = outcomes.iter().flat_map(|outcome| {
        outcome.routes.iter().map(|route| row(route).colour(&route.system).group(capitalised(&outcome.label)))
    });
    let plot = dots(Axis::time("Time for the first").log(), rows);
    Chart::new(said(widest), alt, plot).note("The point is the average, and the pale bar holds 9 in 10 trials.")
}

/// A family's costs beside typical wealth. `None` unless each outcome has a level of its own.
fn costs(comparison: &Comparison, outcomes: &[&Outcome]) -> Option<Chart> {
    let levels: IndexSet<u32> = outcomes.iter().map(|outcome| outcome.character.level).collect();
    let shares = outcomes.iter().flat_map(|outcome| {
        outcome.routes.iter().filter_map(move |route| Some((outcome, route, route.first()?.share_of_wealth?)))
    });
    let (dearest, route, part) = shares.max_by_figure(|it| it.2).filter(|_| levels.len() == outcomes.len())?;
    let points = |value: &dyn Fn(&Outcome) -> Option<f64>| -> Vec<(f64, f64)> {
        outcomes.iter().filter_map(|it| Some((f64::from(it.character.level), value(it)?))).collect()
    };
    let curves = comparison.systems.iter().map(|system| {
        let mut efforts = outcomes.iter().filter_map(|outcome| outcome.route(&system.name)?.effort.as_ref());
        let star = only_if(efforts.any(|effort| effort.source.stand_in), STAND_IN);
        let costs = points(&|outcome| Some(outcome.route(&system.name)?.first()?.cost.mean));
        Curve::new(format!("{}{star}", system.name), costs).colour(&system.name)
    });
    let wealth = Curve::new("typical wealth", points(&|outcome| outcome.wealth)).colour("typical wealth");
    let part = if part > 2.0 { format!("{part:.1} times") } else { format!("{} of", share(part)) };
    let title =
        format!("At the most, {} costs {part} typical wealth, in {}", uncapitalised(&dearest.label), route.system);
    let at = listed(outcomes.iter().map(|it| format!("{} at {}", Name::new(&it.outcome).words(), it.character.level)));
    let plot = lines(Axis::number("Level"), Axis::money("Cost").log(), curves.chain([wealth]));
    let alt = format!("The cost of the first copy in each system, beside typical wealth. {title}.");
    Some(Chart::new(title, alt, plot).note(format!("The first copy, by level: {at}.")))
}
