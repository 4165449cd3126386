//! A section for each stock, number or score that changes: how it is spread, and how it moves over time.

use super::cases::{Cases, Counted, some_of};
use super::gold::{BANDS, curve, histogram, is_bent};
use super::ranking;
use crate::chart::{Axis, Plot};
use crate::content::amounts::or_blank;
use crate::content::charts::lines;
use crate::content::columns::table_of;
use crate::content::counters::{RewardWords, axis, cell, usual};
use crate::content::phrases::{capitalised, joined, only_if};
use crate::{Chart, Document, Table, Topic};
use downtime_analysis::thresholds::exactly;
use downtime_analysis::{ByFigure, Counter, Metric};
use downtime_rules::quantity::Dimension;

/// The most stocks that have a column, or a section with charts. The tables of each case have them all.
const MOST_SHOWN: usize = 4;

/// What some case is judged by.
pub fn leads(document: &mut Document, cases: &Cases) {
    for counted in cases.measures().iter().filter(|counted| is_lead(counted)).take(MOST_SHOWN) {
        section(document, cases, Topic::Score, counted);
    }
}

/// The rest, for cases that are not told by level. A stock of time is usually a rule's timer, and has only its table.
pub fn others(document: &mut Document, cases: &Cases) {
    beside(cases)
        .iter()
        .filter(|it| it[0].1.dimension != Dimension::TIME)
        .for_each(|counted| section(document, cases, Topic::Appendix, counted));
}

fn is_lead(counted: &[Counted]) -> bool {
    counted.iter().any(|(case, counter)| case.leads_with(counter) && !case.result.is_project())
}

fn beside<'c, 'a>(cases: &'c Cases<'a>) -> Vec<Vec<Counted<'c, 'a>>> {
    let is_shown = |counted: &Vec<Counted>| !is_lead(counted) && !counted.iter().all(|it| it.0.result.is_campaign);
    cases.measures().into_iter().filter(is_shown).take(MOST_SHOWN).collect()
}

/// The cases side by side, with where each leaves the stocks that it is not judged by.
pub fn table(cases: &Cases) -> Table {
    let shown = beside(cases);
    let rows = cases.all.iter().filter(|case| shown.iter().flatten().any(|it| it.0.name == case.name));
    let table = shown.iter().fold(table_of(rows).left("Average at the end", |case| &case.name), |table, counted| {
        table.right(capitalised(&counted[0].1.label()), |case| {
            let found = Counter::named(case.figures, counted[0].1.name);
            or_blank(found.map(|it| cell(cases.units, &it, it.end.estimate())))
        })
    });
    table.built
}

/// The one chart that says most about a lone case's lead.
pub fn of_the_lead(cases: &Cases) -> Option<Chart> {
    let counted = cases.measures().into_iter().find(|counted| is_lead(counted))?;
    spreads(cases, &counted, "").or_else(|| over_time(cases, &counted, ""))
}

fn section(document: &mut Document, cases: &Cases, topic: Topic, counted: &[Counted]) {
    let featured = cases.featured(&Vec::from_iter(counted.iter().map(|it| it.0)));
    let shown =
        Vec::from_iter(counted.iter().copied().filter(|it| featured.iter().any(|case| case.place == it.0.place)));
    let cut = some_of(&shown, counted);
    let charts = [
        ranking::chart(cases, &Metric::PerWeek(counted[0].1.name.to_owned()), Vec::new()),
        spreads(cases, &shown, &cut),
        over_time(cases, &shown, &cut).filter(|chart| is_bent(&chart.plot)),
    ];
    document.section_of_charts(topic, &capitalised(&counted[0].1.label()), charts.into_iter().flatten());
}

fn read_out(what: String, counted: &[Counted], figure: impl Fn(&Counter) -> String) -> String {
    format!("{what}. {}.", joined(counted.iter().map(|(case, it)| format!("{}: {}", case.name, figure(it))), "; "))
}

fn spreads(cases: &Cases, counted: &[Counted], cut: &str) -> Option<Chart> {
    let units = cases.units;
    let varies = |(_, it): &Counted| it.end.distribution.is_some() && it.end.min < it.end.max;
    let shown = Vec::from_iter(counted.iter().copied().filter(varies));
    let (case, widest) = shown.iter().max_by_figure(|it| it.1.end.sd)?;
    let (label, whose) = (widest.label(), only_if(cases.all.len() > 1, format!("for {}, ", case.spoken())));
    let title = capitalised(&format!("{whose}9 in 10 trials leave {label} at {}", usual(units, widest)));
    let histograms = shown.iter().map(|(case, it)| histogram(case, it.end)).collect();
    let plot = Plot::Distribution { x: axis(widest, capitalised(&format!("{label} at the end"))), histograms };
    let alt = read_out(format!("Where 9 in 10 trials leave {label}"), &shown, |it| usual(units, it));
    Some(Chart::new(title, alt, plot).note(format!("The taller the bar, the more trials ended with that much.{cut}")))
}

/// A campaign is told by level instead.
fn over_time(cases: &Cases, counted: &[Counted], cut: &str) -> Option<Chart> {
    let units = cases.units;
    let followed = |(case, it): &Counted| {
        let timeline = case.result.timelines.get(it.name).filter(|all| all.len() > 1 && !case.result.is_campaign)?;
        Some(curve(case, timeline))
    };
    let shown = Vec::from_iter(counted.iter().copied().filter(|it| followed(it).is_some()));
    let (case, top) = shown.iter().max_by_figure(|it| it.1.gain().mean.abs())?;
    let (label, whose) = (capitalised(&top.label()), only_if(cases.all.len() > 1, format!(" for {}", case.spoken())));
    let (from, to) = (cell(units, top, exactly(top.start)), RewardWords::of(units, top).amount(top.end.estimate()));
    let alt =
        read_out(format!("{label} over time, ending on average at"), &shown, |it| cell(units, it, it.end.estimate()));
    let plot = lines(Axis::time("Time"), axis(top, label), shown.iter().filter_map(followed));
    let title = format!("The average trial{whose} goes from {from} to {to}");
    Some(Chart::new(title, alt, plot).note(format!("{BANDS}{cut}")))
}
