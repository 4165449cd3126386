//! The parts of charts that several analyses share.

use super::phrases::capitalised;
use crate::chart::{Axis, BarSeries, Curve, Estimate, Plot};
use crate::{Chart, Document};
use downtime_analysis::{ByFigure, Literal, Reading};
use downtime_rules::quantity::Dimension;

/// A row with its interval.
pub fn dot(name: impl Into<String>, value: impl Into<Reading>) -> Estimate {
    let Reading { value, low, high, .. } = value.into();
    Estimate::new(name, value).interval(low, high)
}

pub fn dots(x: Axis, rows: impl IntoIterator<Item = Estimate>) -> Plot {
    Plot::Estimates { x, rows: Vec::from_iter(rows), baselines: Vec::new() }
}

/// A line through figures at places along an axis, with their intervals as a band.
pub fn line<V: Into<Reading>>(name: impl Into<String>, points: impl Iterator<Item = (f64, V)>) -> Curve {
    let points = points.map(|(at, value)| (at, value.into())).sorted_by_figure(|it| it.0);
    let curve = Curve::new(name, points.iter().map(|(at, it)| (*at, it.value)).collect());
    let is_sampled = points.iter().any(|(_, it)| it.margin() > 0.0);
    if is_sampled { curve.band(points.iter().map(|(at, it)| (*at, it.low, it.high)).collect()) } else { curve }
}

pub fn lines(x: Axis, y: Axis, curves: impl IntoIterator<Item = Curve>) -> Plot {
    let curves = curves.into_iter().filter(|curve| !curve.points.is_empty()).collect();
    Plot::Curves { x, y, curves, baselines: Vec::new() }
}

/// One bar for each name.
pub fn bars(x: Axis, series: &str, bars: impl Iterator<Item = (String, f64)>) -> Plot {
    let (categories, values) = bars.unzip();
    Plot::Bars { x, categories, series: vec![BarSeries::new(series, values)], stacked: false }
}

/// The axis for a parameter whose values are all amounts, and the factor that puts a value on it.
pub fn parameter_axis<'a>(label: &str, values: impl IntoIterator<Item = &'a Literal>) -> Option<(Axis, f64)> {
    let (label, values) = (capitalised(label), Vec::from_iter(values));
    let dimensions = values.iter().map(|value| Some(value.amount()?.dimension)).collect::<Option<Vec<_>>>()?;
    Some(match dimensions.into_iter().find(|dimension| *dimension != Dimension::PLAIN) {
        Some(Dimension::MONEY) => (Axis::money(label), 1.0),
        Some(Dimension::TIME) => (Axis::time(label), 1.0),
        Some(Dimension::RATE) => (Axis::rate(label), 7.0),
        _ if values.iter().all(|value| value.text.ends_with('%')) => (Axis::share(label), 1.0),
        _ => (Axis::number(label), 1.0),
    })
}

pub fn add_charts(document: &mut Document, charts: impl IntoIterator<Item = Chart>) {
    charts.into_iter().fold(document, Document::chart);
}
