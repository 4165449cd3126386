//! The pictures in an audit.

use indexmap::IndexMap;

use super::activities::{name, usual};
use super::evidence::number_name;
use crate::chart::{Axis, Curve, Estimate};
use crate::content::amounts::usual_range;
use crate::content::charts::{dot, dots, line, lines};
use crate::content::phrases::{capitalised, joined, only_if, uncapitalised};
use crate::{Chart, Document};
use downtime_analysis::audit::{Audit, Growth, Profile};
use downtime_analysis::thresholds::Confidence;
use downtime_analysis::{ByFigure, Tried};
use downtime_engine::{Figures, stats};

fn measured(figures: &Figures, is_income: bool) -> Option<stats::Estimate> {
    if is_income { figures.gold_per_week } else { Some(figures.days.estimate()).filter(|days| days.mean > 0.0) }
}

fn axis(is_income: bool) -> Axis {
    if is_income { Axis::rate("Pay") } else { Axis::time("Time to finish").log() }
}

fn shown(audit: &Audit, is_income: bool, value: f64) -> String {
    if is_income { audit.provenance.units.rate(value) } else { audit.provenance.units.time(value) }
}

/// The incomes by pay, and the projects by time.
pub fn overview(document: &mut Document, audit: &Audit) {
    for is_income in [true, false] {
        let row = |(profile, figures): (&Profile, &Figures)| {
            let value = measured(figures, is_income)?;
            let range = usual_range(&figures.days).filter(|(low, high)| !is_income && low < high);
            Some(Estimate { range, ..dot(name(profile), value) })
        };
        let rows = usual(audit, is_income).filter_map(row).sorted_by_figure(|row| -row.value.unwrap_or_default());
        let [top, next, ..] = &rows[..] else { continue };
        let is_clear = top.interval.zip(next.interval).is_some_and(|(top, next)| top.0 > next.1);
        let verb = if is_income { "pays most" } else { "takes longest" };
        let verb = if is_clear { verb.to_owned() } else { format!("or {} {verb}", uncapitalised(&next.name)) };
        let note = match is_income {
            true => "The average for an ordinary character with the default options.",
            false => "A dot is the average with the default options, and a pale bar holds 9 in 10 attempts.",
        };
        let title = format!("{} {verb}, at {}", top.name, shown(audit, is_income, top.value.unwrap_or_default()));
        let alt = format!("The figures of the table above, in order. {title}.");
        document.chart(Chart::new(title, alt, dots(axis(is_income), rows)).note(note));
    }
}

/// A chart for each thing that grows, leaving out the activities that it does not change.
pub fn growth(document: &mut Document, audit: &Audit) {
    let curve = |profile: &Profile, growth: &Growth| {
        let point = |(at, run): &(i64, Tried)| Some((*at as f64, measured(run.completed()?, profile.is_income)?));
        let points = Vec::from_iter(growth.points.iter().filter_map(point));
        let class = growth.class.as_ref().map(|class| format!(" ({class})")).unwrap_or_default();
        let changes = Confidence::AmongMany.differ(points.first()?.1, points.last()?.1);
        changes.then(|| line(name(profile) + &class, points.into_iter()))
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
        let ends = |curve: &Curve| [curve.points[0], curve.points[curve.points.len() - 1]];
        let change = |curve: &&Curve| (ends(curve)[1].1 - ends(curve)[0].1).abs();
        let told = |curve: &Curve| {
            let [from, to] = ends(curve).map(|(at, value)| format!("{} at {by} {at}", shown(audit, is_income, value)));
            format!("{} goes from {from} to {to}", curve.name)
        };
        let Some(title) = curves.iter().max_by_figure(change).map(told) else { continue };
        let alt = joined(curves.iter().map(|curve| told(curve) + "."), " ");
        let note = only_if(has_class, ", for the stock character who does best at it");
        let plot = lines(Axis::number(capitalised(&by)), axis(is_income), curves);
        document.chart(Chart::new(title, alt, plot).note(format!("Each activity has its default options{note}.")));
    }
}
