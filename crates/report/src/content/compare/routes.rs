//! The tables of what each system's route to an outcome takes.

use super::notes::mark;
use crate::Table;
use crate::content::amounts::{Wording, coin_for, digits, in_unit, or_blank, span_for};
use crate::content::columns::table_of;
use crate::content::counters::changes;
use crate::content::phrases::{capitalised, chance_cell, finishing, only_if};
use downtime_analysis::compare::{Comparison, Outcome, Route, TimeAndCost};
use downtime_analysis::thresholds::ROUNDING;
use downtime_rules::language::Name;
use downtime_rules::quantity::display::{BLANK, number, number_within};

/// What stands in the place of a route's figures, if it has none.
pub fn shortfall(route: &Route) -> String {
    match route.run.figures() {
        None => "barred".to_owned(),
        Some(_) if is_impossible(route) => "never".to_owned(),
        Some(figures) => finishing(figures.finished),
    }
}

/// Whether it is proven that it cannot be finished.
pub fn is_impossible(route: &Route) -> bool {
    route.run.result().is_some_and(|result| result.never_finishes.is_some())
}

pub fn marks(route: &Route) -> String {
    mark(route.effort.iter().map(|effort| &effort.source))
}

fn short_name(outcome: &Outcome) -> String {
    capitalised(&Name::new(&outcome.outcome).words())
}

fn days(days: f64, margin: f64) -> String {
    if days >= 10.0 { number(days.round()) } else { number_within(days, margin.max(0.05)) }
}

/// "70 (50)" where only 50 of the days are worked.
pub fn days_passed_and_worked(_: &Comparison, spent: &TimeAndCost) -> String {
    let passed = days(spent.days.mean, spent.days.margin());
    match spent.days_worked.map(|worked| days(worked, spent.days.margin())) {
        Some(worked) if worked != passed => format!("{passed} ({worked})"),
        _ => passed,
    }
}

pub fn cost(comparison: &Comparison, spent: &TimeAndCost) -> String {
    let coin = comparison.provenance.units.money_unit(1.0).size;
    digits(spent.cost.scaled(1.0 / coin))
}

pub fn of_wealth(_: &Comparison, spent: &TimeAndCost) -> String {
    spent.share_of_wealth.map_or("n/a".to_owned(), |part| format!("{}%", number_within(100.0 * part, 0.5)))
}

pub fn arrival(comparison: &Comparison, spent: &TimeAndCost) -> String {
    let past_the_end = || format!("past {}", comparison.campaign.typical_wealth.len());
    spent.arrives_at_level.map_or_else(past_the_end, |level| level.to_string())
}

/// One figure, with a row for each outcome and a column for each system.
pub fn grid(comparison: &Comparison, cell: fn(&Comparison, &TimeAndCost) -> String, with_later_copies: bool) -> Table {
    let mut table = comparison.systems.iter().fold(Table::new().left("Outcome"), |table, it| table.right(&it.name));
    for outcome in &comparison.outcomes {
        let row = |name: String, later: bool| {
            let cells = comparison.systems.iter().map(move |system| match outcome.route(&system.name) {
                None => BLANK.to_owned(),
                Some(route) => match (route.first(), route.later()) {
                    (None, _) => shortfall(route),
                    (Some(first), _) if !later => cell(comparison, first) + &marks(route),
                    (_, Some(copy)) => cell(comparison, copy) + &marks(route),
                    (_, None) => "same".to_owned(),
                },
            });
            std::iter::once(name).chain(cells)
        };
        table.row(row(short_name(outcome), false));
        if with_later_copies && outcome.routes.iter().any(|route| route.later().is_some()) {
            table.row(row("…a later copy".to_owned(), true));
        }
    }
    table
}

/// The main figures of several outcomes, with a row for each system.
pub fn list(comparison: &Comparison, outcomes: &[Outcome]) -> Table {
    if !comparison.is_basic_game {
        return list_for_another_game(comparison, outcomes);
    }
    let table = Table::new().left("Outcome").left("System").right("Days").right("Arrives");
    let mut table = table.right("Cost").right("Of wealth").right("Worth");
    for outcome in outcomes {
        for (place, row) in rows(comparison, outcome, false).into_iter().enumerate() {
            table.row([only_if(place == 0, short_name(outcome))].into_iter().chain(row));
        }
    }
    table
}

/// With what an attempt changes, in place of the levels and the wealth that the game does not have.
fn list_for_another_game(comparison: &Comparison, outcomes: &[Outcome]) -> Table {
    let units = &comparison.provenance.units;
    let rows = Vec::from_iter(outcomes.iter().flat_map(|outcome| {
        outcome.routes.iter().enumerate().map(|(place, route)| (only_if(place == 0, short_name(outcome)), route))
    }));
    let changed = |route: &Route| route.first().and(route.run.result()).map(|it| changes(units, it, None, false));
    let waits = |route: &Route| route.run.figures().is_some_and(|it| it.idle.iter().any(|idle| idle.days > 0.0));
    let why_not = |route: &Route| if waits(route) { "cannot start".to_owned() } else { shortfall(route) };
    let costs = rows.iter().any(|(_, route)| route.first().is_some_and(|it| it.cost.mean != 0.0));
    let changes_any = rows.iter().any(|(_, route)| changed(route).is_some_and(|it| !it.is_empty()));
    table_of(&rows)
        .left("Outcome", |(name, _)| name)
        .left("System", |(_, route)| format!("{}{}", route.system, marks(route)))
        .right("Time", |(_, route)| route.first().map_or_else(|| why_not(route), |it| units.duration(it.days)))
        .right_if(costs, "Cost", |(_, route)| or_blank(route.first().map(|it| units.gold(it.cost))))
        .right_if(changes_any, "Changes", |(_, route)| changed(route).unwrap_or_default())
        .built
}

/// Every figure of one outcome.
pub fn detail(comparison: &Comparison, outcome: &Outcome) -> Table {
    let table = Table::new().left("System").right("Time").right("Days worked").right("Arrives");
    let mut table = table.right("Cost").right("Of wealth").right("Worth").right("Any failure");
    rows(comparison, outcome, true).into_iter().fold(&mut table, Table::row);
    table
}

fn rows(comparison: &Comparison, outcome: &Outcome, in_full: bool) -> Vec<Vec<String>> {
    let units = &comparison.provenance.units;
    let firsts = || outcome.routes.iter().filter_map(Route::first);
    let (span, coin) =
        (span_for(units, firsts().map(|it| it.days.mean)), coin_for(units, firsts().map(|it| it.cost.mean)));
    let mut rows = Vec::new();
    for system in &comparison.systems {
        let Some(route) = outcome.route(&system.name) else {
            rows.push(vec![system.name.clone(), BLANK.to_owned()]);
            continue;
        };
        let name = format!("{}{}", system.name, marks(route));
        let (Some(effort), Some(first)) = (&route.effort, route.first()) else {
            rows.push(vec![name, shortfall(route)]);
            continue;
        };
        let row = |name: String, spent: &TimeAndCost| {
            let worked = or_blank(spent.days_worked.map(|worked| days(worked, spent.days.margin())));
            let time = if in_full {
                vec![in_unit(&span, spent.days), worked]
            } else {
                vec![days_passed_and_worked(comparison, spent)]
            };
            let worth = only_if(effort.worth.abs() > ROUNDING, units.money(effort.worth));
            let money = vec![in_unit(&coin, spent.cost), of_wealth(comparison, spent), worth];
            [vec![name], time, vec![arrival(comparison, spent)], money].concat()
        };
        rows.push(
            [row(name, first), Vec::from_iter(route.run.figures().map(|it| chance_cell(it.any_failure)))].concat(),
        );
        rows.extend(route.later().map(|later| row("…a later copy".to_owned(), later)));
    }
    rows
}
