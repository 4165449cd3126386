//! What goes wrong: which failures, how likely, and how many in a trial.

use indexmap::IndexMap;

use super::cases::{Case, Cases, ranked, read_out, some_of};
use super::gold::histogram;
use crate::chart::{Axis, BarSeries, Plot};
use crate::content::amounts::{digits, or_blank};
use crate::content::charts::add_charts;
use crate::content::columns::table_of;
use crate::content::phrases::{capitalised, chance_cell, only_if, share_with};
use crate::{Chart, Document, Table, Topic};
use downtime_engine::TallyFigures;
use downtime_engine::stats::Measure;
use downtime_rules::quantity::display::{number, number_with_margin};

/// The most kinds of failure that get a column each.
const MOST_COLUMNS: usize = 4;
/// More cases than this are easier to take in as bars.
const MOST_IN_A_TABLE: usize = 6;
const MOST_BARS: usize = 24;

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
    if failing.is_empty() {
        return;
    }
    document.section_on(Topic::Failures, "Failures");
    let how_to_read = "The table gives the number of each kind in the average trial.";
    match &failing[..] {
        [case] if cases.all.len() == 1 => _ = document.table(by_kind(case)),
        few if few.len() <= MOST_IN_A_TABLE => by_case(document.paragraph(how_to_read), cases, few),
        many => _ = document.chart(cases_chart(&many[..many.len().min(MOST_BARS)])),
    }
    add_charts(document, counts_chart(cases, &failing));
    if failing.len() > MOST_IN_A_TABLE {
        by_case(document.appendix("Failures, case by case").paragraph(how_to_read), cases, &failing);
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

fn average(count: &Measure) -> String {
    digits(count.estimate())
}

fn by_kind(case: &Case) -> Table {
    let (figures, failures) = (case.figures, case.failures());
    let each = failures.iter().map(|failure| (&*failure.label, share_with(failure, figures), &failure.count));
    table_of(each.chain((failures.len() > 1).then_some(("any failure", figures.any_failure, &figures.failures))))
        .left("Failure", |(label, ..)| capitalised(label))
        .right("Trials with it", |(_, share, _)| chance_cell(share))
        .right("Average in a trial", |(.., count)| number_with_margin(count.mean, count.estimate().margin()))
        .right("19 in 20 have at most", |(.., count)| or_blank(count.p95.map(number)))
        .built
}

fn by_case(document: &mut Document, cases: &Cases, failing: &[&Case]) {
    let mut kinds = kinds(failing);
    let others = kinds.split_off(if kinds.len() > MOST_COLUMNS { MOST_COLUMNS - 1 } else { kinds.len() });
    let mut table = table_of(failing.iter().copied()).left("Case", |case| &case.name);
    for label in kinds {
        table = table.right(capitalised(label), |case| or_blank(kind(case, label).map(|it| average(&it.count))));
    }
    let rest = |case| number(others.iter().filter_map(|label| kind(case, label)).map(|it| it.count.mean).sum());
    let table = table.right_if(!others.is_empty(), "Others", rest);
    document.table(table.right("Trials with any", |case| chance_cell(case.figures.any_failure)).built);
    if failing.len() < cases.all.len() {
        document.paragraph("Cases that are not listed had no failures.");
    }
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
    let (worst, total) =
        (ranked(cases, |case| -case.figures.failures.mean)[0], |case: &Case| average(&case.figures.failures));
    let title = format!("Failures run as high as {} in the average trial, for {}", total(worst), worst.spoken());
    Chart::new(title, read_out("Failures in the average trial", cases, total), plot)
}

fn counts_chart(all: &Cases, cases: &[&Case]) -> Option<Chart> {
    let varies = |count: &Measure| count.distribution.is_some() && count.sd > 0.0;
    let known: Vec<&Case> = cases.iter().copied().filter(|case| varies(&case.figures.failures)).collect();
    let shown = &all.featured(&known)[..];
    let cut = some_of(shown, &known);
    let most = |case: &Case| case.figures.failures.p95.unwrap_or(0.0);
    let worst = *ranked(shown, |case| -most(case)).first()?;
    let whose = only_if(shown.len() > 1, format!(" of {}", worst.spoken()));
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
