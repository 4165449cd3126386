//! What goes wrong: which failures, how likely, and how many in a trial.

use indexmap::IndexMap;

use super::cases::{Case, Cases, for_panels, ranked, read_out};
use super::gold::histogram;
use crate::chart::{Axis, BarSeries, Plot};
use crate::content::phrases::{capitalised, chance_cell, of_trials, share_with};
use crate::{Chart, Document, Table};
use downtime_engine::TallyFigures;
use downtime_rules::quantity::display::{BLANK, number, number_with_margin, number_within};

/// The most kinds of failure that get a column each.
const MOST_COLUMNS: usize = 4;

pub fn brief(document: &mut Document, cases: &Cases) {
    let failing = failing(cases);
    match &failing[..] {
        [] => {}
        [case] if cases.all.len() == 1 => {
            document.table(by_kind(case));
        }
        _ => by_case(document.section("Failures in the average trial"), cases, &failing),
    }
}

pub fn section(document: &mut Document, cases: &Cases) {
    let failing = failing(cases);
    if cases.all.is_empty() {
        return;
    }
    document.section("Failures");
    match &failing[..] {
        [] => {
            document.paragraph("No trial had anything that the rules count as a failure.");
        }
        [case] if cases.all.len() == 1 => {
            document.table(by_kind(case)).chart(kinds_chart(case));
        }
        _ => {
            document
                .chart(cases_chart(&failing))
                .paragraph("The table gives the number of each kind in the average trial.");
            by_case(document, cases, &failing);
        }
    }
    if let Some(chart) = counts_chart(&failing) {
        document.chart(chart);
    }
}

fn failing<'c, 'a>(cases: &'c Cases<'a>) -> Vec<&'c Case<'a>> {
    cases.all.iter().filter(|case| !case.failures().is_empty()).collect()
}

/// The label of each kind of failure, commonest first.
fn kinds<'a>(cases: &[&Case<'a>]) -> Vec<&'a str> {
    let mut totals: IndexMap<&str, f64> = IndexMap::new();
    for failure in cases.iter().flat_map(|case| case.failures()) {
        *totals.entry(&failure.label).or_default() += failure.count.mean;
    }
    totals.sorted_by(|_, a, _, b| b.total_cmp(a)).map(|(label, _)| label).collect()
}

fn kind<'a>(case: &Case<'a>, label: &str) -> Option<&'a TallyFigures> {
    case.failures().into_iter().find(|failure| failure.label == label)
}

fn average(case: &Case) -> String {
    number_within(case.figures.failures.mean, case.figures.failures.estimate().margin())
}

fn by_kind(case: &Case) -> Table {
    let mut table =
        Table::new().left("Failure").right("Trials with it").right("Average in a trial").right("19 in 20 have at most");
    let failures = case.failures();
    let each =
        failures.iter().map(|failure| (capitalised(&failure.label), share_with(failure, case.figures), &failure.count));
    let any =
        (failures.len() > 1).then(|| ("Any failure".to_owned(), case.figures.any_failure, &case.figures.failures));
    for (label, share, count) in each.chain(any) {
        let average = number_with_margin(count.mean, count.estimate().margin());
        table.row([label, chance_cell(share), average, count.p95.map_or(BLANK.to_owned(), number)]);
    }
    table
}

fn by_case(document: &mut Document, cases: &Cases, failing: &[&Case]) {
    let mut kinds = kinds(failing);
    let others = kinds.split_off(if kinds.len() > MOST_COLUMNS { MOST_COLUMNS - 1 } else { kinds.len() });
    let headings =
        kinds.iter().map(|label| capitalised(label)).chain((!others.is_empty()).then(|| "Others".to_owned()));
    let mut table = headings.fold(Table::new().left("Case"), Table::right).right("Trials with any");
    for case in failing {
        let cell = |label: &&str| {
            kind(case, label).map_or(BLANK.to_owned(), |failure| {
                number_within(failure.count.mean, failure.count.estimate().margin())
            })
        };
        let rest = others.iter().filter_map(|label| kind(case, label)).map(|failure| failure.count.mean).sum();
        let cells = kinds.iter().map(cell).chain((!others.is_empty()).then(|| number(rest)));
        let any = chance_cell(case.figures.any_failure);
        table.row(std::iter::once(case.name.clone()).chain(cells).chain([any]));
    }
    document.table(table);
    if failing.len() < cases.all.len() {
        document.paragraph("Cases that are not listed had no failures.");
    }
}

fn kinds_chart(case: &Case) -> Chart {
    let failures = case.failures();
    // Once failures are all but certain, only their number tells them apart.
    let certain = failures[0].any > 0.99;
    let value = |failure: &&TallyFigures| if certain { failure.count.mean } else { failure.any };
    let reading = |failure: &TallyFigures| match certain {
        true => {
            format!("{} in the average trial", number_within(failure.count.mean, failure.count.estimate().margin()))
        }
        false => format!("in {}", of_trials(share_with(failure, case.figures))),
    };
    let plot = Plot::Bars {
        x: if certain { Axis::number("Failures in the average trial") } else { Axis::share("Trials with the failure") },
        categories: failures.iter().map(|failure| capitalised(&failure.label)).collect(),
        series: vec![BarSeries::new("Failures", failures.iter().map(value).collect())],
        stacked: false,
    };
    let readings: Vec<String> =
        failures.iter().map(|failure| format!("{}: {}", failure.label, reading(failure))).collect();
    let which = if failures.len() > 1 { "commonest" } else { "only" };
    Chart::new(
        format!("The {which} failure is “{}”: {}", failures[0].label, reading(failures[0])),
        format!("Failures. {}.", readings.join("; ")),
        plot,
    )
}

fn cases_chart(cases: &[&Case]) -> Chart {
    let series = |label: &str| {
        let means = cases.iter().map(|case| kind(case, label).map_or(0.0, |failure| failure.count.mean));
        BarSeries::new(capitalised(label), means.collect())
    };
    let plot = Plot::Bars {
        x: Axis::number("Failures in the average trial"),
        categories: cases.iter().map(|case| case.name.clone()).collect(),
        series: kinds(cases).into_iter().map(series).collect(),
        stacked: true,
    };
    let worst = ranked(cases, |case| -case.figures.failures.mean)[0];
    let title = format!("Failures run as high as {} in the average trial, for {}", average(worst), worst.spoken());
    Chart::new(title, read_out("Failures in the average trial", cases, average), plot)
}

fn counts_chart(cases: &[&Case]) -> Option<Chart> {
    let known: Vec<&Case> = cases
        .iter()
        .copied()
        .filter(|case| case.figures.failures.distribution.is_some() && case.figures.failures.sd > 0.0)
        .collect();
    let (shown, cut) = for_panels(&known);
    let most = |case: &Case| case.figures.failures.p95.unwrap_or(0.0);
    let worst = *ranked(shown, |case| -most(case)).first()?;
    let whose = if shown.len() > 1 { format!(" of {}", worst.spoken()) } else { String::new() };
    let title = match most(worst) {
        0.0 => format!("At least 19 in 20 trials{whose} have no failure"),
        1.0 => format!("The unluckiest trial in 20{whose} has a failure"),
        count => format!("The unluckiest trial in 20{whose} has {} failures or more", number(count)),
    };
    let histograms = shown.iter().map(|case| histogram(case, &case.figures.failures)).collect();
    let alt = read_out("The most failures that 19 in 20 trials have", shown, |case| number(most(case)));
    let plot = Plot::Distribution { x: Axis::number("Failures in a trial"), histograms };
    Some(Chart::new(title, alt, plot).note(format!("The taller the bar, the more trials had that many failures.{cut}")))
}
