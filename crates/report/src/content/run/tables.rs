//! The cases side by side.

use super::cases::{Case, Cases};
use crate::content::phrases::{NONE_SEEN, chance_cell, range};
use crate::{Document, Table};
use downtime_engine::stats::Measure;
use downtime_rules::quantity::display::{BLANK, NamedUnit, Units, chance};

/// A column's heading, and its cell for a case.
type Column<'a> = (String, Box<dyn Fn(&Case) -> String + 'a>);

/// A table of the earners and one of the projects, then how to read them. `compact` ones suit a terminal.
pub fn add(document: &mut Document, cases: &Cases, compact: bool) {
    let tables = [earners(cases.units, &cases.earners()), projects(cases.units, &cases.projects(), compact)];
    let shows = |sign: &str| {
        tables.iter().flat_map(|table| table.rows.iter().flatten()).any(|cell| cell.to_string().contains(sign))
    };
    let fewest_trials = cases.all.iter().filter_map(|case| case.figures.trials).min();
    let partly =
        cases.projects().iter().any(|case| case.figures.finished.p > 0.0 && case.figures.finished.p < 1.0 - 1e-9);
    let notes = [
        (true, cases.workings().summary()),
        (shows("±"), "The ± is how far sampling could put an average out (a 95% interval).".to_owned()),
        (
            shows(NONE_SEEN) && fewest_trials > Some(3),
            format!("“None seen” is a chance {}.", chance(0.0, fewest_trials)),
        ),
        (partly, "The average time counts only the trials that finished.".to_owned()),
    ];
    let notes: Vec<String> = notes.into_iter().filter(|note| note.0).map(|note| note.1).collect();
    for table in tables {
        document.table(table);
    }
    if !cases.all.is_empty() {
        document.paragraph(notes.join(" "));
    }
}

fn earners(units: &Units, cases: &[&Case]) -> Table {
    let coin = coin_for(units, cases, |case| case.figures.gold.mean.abs().max(case.figures.gold.sd));
    let rate_coin = coin_for(units, cases, |case| units.each_period(case.rate().mean));
    let span = cases.first().map(|case| case.figures.days.mean);
    let same_span = span.filter(|_| cases.iter().all(|case| Some(case.figures.days.mean) == span));
    let rate = |case: &Case| {
        let rate = case.rate().scaled(units.each_period(1.0));
        rate_coin.show_with_margin(rate.mean, rate.margin())
    };
    let mut columns: Vec<Column> = vec![(format!("Gold {}", units.per_period()), Box::new(rate))];
    if same_span.is_none() {
        columns.push(("Time".into(), Box::new(|case| units.time(case.figures.days.mean))));
    }
    let total = same_span.map_or("In all".to_owned(), |days| format!("In {}", units.time(days)));
    columns.push((total, Box::new(|case| mean(&coin, &case.figures.gold))));
    if cases.iter().any(|case| case.figures.gold.min < case.figures.gold.max) {
        let loss = |case: &Case| case.figures.loss.map_or(BLANK.to_owned(), chance_cell);
        columns.push(("9 in 10 trials".into(), Box::new(|case| spread(&coin, &case.figures.gold))));
        columns.push(("Loss".into(), Box::new(loss)));
    }
    columns.extend(with_stock(&coin, cases));
    table(cases, &columns)
}

fn projects(units: &Units, cases: &[&Case], compact: bool) -> Table {
    let coin = coin_for(units, cases, |case| case.figures.gold.mean);
    let average = |case: &Case| match &case.figures.time_to_finish {
        Some(time) => units.time_with_margin(time.mean, time.estimate().margin()),
        None => BLANK.to_owned(),
    };
    let by = |share: f64| {
        move |case: &Case| match case.finished_by(share) {
            Some(day) => units.time(day),
            None if case.result.never_finishes.is_some() && case.figures.finished.p == 0.0 => "never".to_owned(),
            None if share > case.figures.finished.p => format!("over {}", units.time(case.result.horizon)),
            None => BLANK.to_owned(),
        }
    };
    let finished = |case: &Case| match case.figures.finished.p {
        0.0 if case.result.never_finishes.is_some() => "never".to_owned(),
        _ => chance_cell(case.figures.finished),
    };
    let mut columns: Vec<Column> =
        vec![("Finished".into(), Box::new(finished)), ("Average time".into(), Box::new(average))];
    if cases.iter().any(|case| case.figures.days.min < case.figures.days.max) {
        if !compact {
            columns.push(("Half by".into(), Box::new(by(0.5))));
        }
        columns.push(("19 in 20 by".into(), Box::new(by(0.95))));
    }
    if cases.iter().any(|case| case.figures.gold.min != 0.0 || case.figures.gold.max != 0.0) {
        columns.push(("Gold".into(), Box::new(|case| mean(&coin, &case.figures.gold))));
    }
    columns.extend(with_stock(&coin, cases).filter(|_| !compact));
    table(cases, &columns)
}

fn with_stock<'a>(coin: &'a NamedUnit, cases: &[&Case]) -> Option<Column<'a>> {
    let cell = |case: &Case| mean(coin, case.figures.net_worth.as_ref().unwrap_or(&case.figures.gold));
    cases.iter().any(|case| case.figures.net_worth.is_some()).then(|| ("With stock".to_owned(), Box::new(cell) as _))
}

fn table(cases: &[&Case], columns: &[Column]) -> Table {
    let mut table = columns.iter().fold(Table::new().left("Case"), |table, (heading, _)| table.right(heading));
    for case in cases {
        table.row(std::iter::once(case.name.clone()).chain(columns.iter().map(|(_, cell)| cell(case))));
    }
    table
}

/// One coin for a whole column, so that its figures can be compared at a glance.
fn coin_for(units: &Units, cases: &[&Case], size: impl Fn(&Case) -> f64) -> NamedUnit {
    units.money_unit(cases.iter().map(|case| size(case).abs()).fold(0.0, f64::max))
}

fn mean(unit: &NamedUnit, measure: &Measure) -> String {
    unit.show(measure.mean, measure.estimate().margin())
}

/// Where 9 in 10 trials fall.
pub fn spread(unit: &NamedUnit, measure: &Measure) -> String {
    measure.p5.zip(measure.p95).map_or(BLANK.to_owned(), |(low, high)| range(unit, low, high))
}
