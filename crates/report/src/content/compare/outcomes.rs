//! What it takes to make or to learn the same thing.

use super::routes::{self, grid};
use crate::chart::{Axis, Estimate};
use crate::content::amounts::Wording;
use crate::content::charts::{add_charts, dot, dots};
use crate::content::columns::grouped;
use crate::content::phrases::{capitalised, joined, listed};
use crate::{Chart, Document, Topic};
use downtime_analysis::ByFigure;
use downtime_analysis::compare::{Comparison, Outcome, Route, TimeAndCost};
use downtime_analysis::thresholds::ROUNDING;
use downtime_rules::language::Name;

/// Up to this many systems are listed one under another, and more get a column each.
const MOST_LISTED: usize = 3;
/// The rows of one chart, so that it shares a page.
const MOST_ROWS: usize = 14;
const HEADING: &str = "Making and learning things";

pub fn brief(document: &mut Document, comparison: &Comparison) {
    if !comparison.outcomes.is_empty() {
        document.section_on(Topic::Time, HEADING).paragraph(explanation(comparison));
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

/// The tables and the chart, with no section for each outcome.
pub fn overview(document: &mut Document, comparison: &Comparison) {
    brief(document, comparison);
    add_charts(document, times(comparison));
}

pub fn full(document: &mut Document, comparison: &Comparison) {
    if comparison.outcomes.is_empty() || !comparison.is_basic_game || comparison.systems.len() <= MOST_LISTED {
        return overview(document, comparison);
    }
    document.section_on(Topic::Time, HEADING).paragraph(explanation(comparison));
    add_charts(document, times(comparison));
    let pace = pace(comparison);
    document.subsection(format!("The level at which the first arrives, with {pace} of downtime a level"));
    document.table(grid(comparison, routes::arrival, false));
    document.subsection(format!("Cost in {}", comparison.provenance.units.money_unit(1.0).plural()));
    document.table(grid(comparison, routes::cost, true));
    document.appendix("Each thing that is made or learnt").paragraph(format!(
        "“Arrives” is the level reached when the work is done, at {pace} of downtime a level. “Of wealth” sets the cost \
         against what one character typically owns, and “worth” is the value of the goods made."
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

/// The outcomes on which the systems differ most. `None` if they agree on all.
fn times(comparison: &Comparison) -> Option<Chart> {
    let gap = |outcome: &Outcome| extremes(outcome).map_or(0.0, |[least, most]| most.1.days.mean - least.1.days.mean);
    let mut outcomes = comparison.outcomes.iter().filter(|it| gap(it) > ROUNDING).sorted_by_figure(|it| -gap(it));
    outcomes.truncate((MOST_ROWS / comparison.systems.len()).max(1));
    let said = |outcome: &Outcome| format!("{} {}", capitalised(&outcome.label), takes(comparison, outcome));
    let (title, alt) = (said(outcomes.first()?), joined(outcomes.iter().map(|outcome| said(outcome) + "."), " "));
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
    let note = "Where the systems differ most. The point is the average, and the pale bar holds 9 in 10 trials.";
    Some(Chart::new(title, alt, dots(Axis::time("Time for the first").log(), rows)).note(note))
}
