//! The pictures in an audit.

use indexmap::IndexMap;

use super::activities::{name, usual};
use super::evidence::number_name;
use crate::chart::{Axis, Curve, Estimate, Plot};
use crate::content::phrases::capitalised;
use crate::{Chart, Document};
use downtime_analysis::audit::{Audit, Growth, Profile};
use downtime_analysis::thresholds::Confidence;
use downtime_engine::Figures;
use downtime_engine::stats;

fn measured(figures: &Figures, is_income: bool) -> Option<stats::Estimate> {
    if is_income { figures.gold_per_week } else { Some(figures.days.estimate()).filter(|days| days.mean > 0.0) }
}

fn axis(is_income: bool) -> Axis {
    if is_income { Axis::rate("Pay") } else { Axis::time("Time to finish").log() }
}

fn shown(audit: &Audit, is_income: bool, value: f64) -> String {
    if is_income { audit.units.rate(value) } else { audit.units.time(value) }
}

/// The incomes by pay, and the projects by time.
pub fn overview(document: &mut Document, audit: &Audit) {
    for is_income in [true, false] {
        let row = |(profile, figures): (&Profile, &Figures)| {
            let value = measured(figures, is_income)?;
            let range = figures.days.p5.zip(figures.days.p95).filter(|(low, high)| !is_income && low < high);
            Some(Estimate { range, ..Estimate::new(name(profile), value.mean).interval(value.low(), value.high()) })
        };
        let mut rows: Vec<Estimate> = usual(audit, is_income).filter_map(row).collect();
        rows.sort_by(|a, b| b.value.partial_cmp(&a.value).unwrap_or(std::cmp::Ordering::Equal));
        let [top, _, ..] = &rows[..] else { continue };
        let (verb, note) = match is_income {
            true => ("pays most", "The average for an ordinary character with the default options."),
            false => (
                "takes longest",
                "A dot is the average with the default options, and a pale bar holds 9 in 10 attempts.",
            ),
        };
        let title = format!("{} {verb}, at {}", top.name, shown(audit, is_income, top.value.unwrap_or_default()));
        let alt = format!("The figures of the table above, in order. {title}.");
        document.chart(
            Chart::new(title, alt, Plot::Estimates { x: axis(is_income), rows, baselines: Vec::new() }).note(note),
        );
    }
}

/// A chart for each thing that grows, leaving out the activities that it does not change.
pub fn growth(document: &mut Document, audit: &Audit) {
    let curve = |profile: &Profile, growth: &Growth| {
        let rungs = growth
            .rungs
            .iter()
            .filter_map(|(at, it)| Some((*at as f64, measured(it.completed()?, profile.is_income)?)));
        let rungs: Vec<(f64, stats::Estimate)> = rungs.collect();
        let changes = Confidence::AmongMany.differ(rungs.first()?.1, rungs.last()?.1);
        let name = name(profile) + &growth.class.as_ref().map_or(String::new(), |class| format!(" ({class})"));
        let curve = Curve::new(name, rungs.iter().map(|(at, value)| (*at, value.mean)).collect());
        let band = rungs.iter().map(|(at, value)| (*at, value.low(), value.high())).collect();
        changes.then(|| curve.band(band))
    };
    let mut groups: IndexMap<(bool, String, bool), Vec<Curve>> = IndexMap::new();
    for (profile, growth) in audit.activities.iter().filter_map(|it| Some((it, it.growth.as_ref()?))) {
        let group = (profile.is_income, number_name(&profile.usual, &growth.by), growth.class.is_some());
        groups.entry(group).or_default().extend(curve(profile, growth));
    }
    groups.retain(|_, curves| !curves.is_empty());
    groups.sort_by_key(|(is_income, ..), _| !is_income);
    if !groups.is_empty() {
        document.section("As characters grow");
    }
    for ((is_income, by, has_class), curves) in groups {
        let ends = |curve: &Curve| (curve.points[0], curve.points[curve.points.len() - 1]);
        let change = |curve: &&Curve| (ends(curve).1.1 - ends(curve).0.1).abs();
        let told = |curve: &Curve| {
            let [from, to] = <[_; 2]>::from(ends(curve))
                .map(|(at, value)| format!("{} at {by} {at}", shown(audit, is_income, value)));
            format!("{} goes from {from} to {to}", curve.name)
        };
        let Some(title) = curves.iter().max_by(|a, b| change(a).total_cmp(&change(b))).map(told) else { continue };
        let alt = curves.iter().map(|curve| told(curve) + ".").collect::<Vec<_>>().join(" ");

        let note = if has_class { ", for the stock character who does best at it" } else { "" };
        let plot =
            Plot::Curves { x: Axis::number(capitalised(&by)), y: axis(is_income), curves, baselines: Vec::new() };
        document.chart(Chart::new(title, alt, plot).note(format!("Each activity has its default options{note}.")));
    }
}
