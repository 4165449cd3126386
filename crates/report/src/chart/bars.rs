//! Horizontal bars, stacked or side by side.

use super::canvas::{Canvas, Rect};
use super::legend::{self, Swatch};
use super::lettering::Lettering;
use super::palette::SERIES;
use super::rows::{Row, Rows, bar};
use super::scale::Scale;
use super::{Axis, BarSeries};
use downtime_engine::stats::sort_by_figure;

pub fn draw(canvas: &mut Canvas, x: &Axis, categories: &[String], series: &[BarSeries], stacked: bool) {
    let units = canvas.units;
    let series = if stacked { with_smallest_merged(series, categories.len()) } else { series.to_vec() };
    let looks = canvas.palette.looks(series.iter().map(|series| &series.colour));
    if series.len() > 1 {
        let entries = series.iter().zip(&looks).map(|(series, look)| (series.name.clone(), Swatch::Block(look.colour)));
        legend::draw(canvas, entries);
    }

    let values_in = |category: usize| series.iter().map(move |series| value(series, category));
    let spans: Vec<Vec<(f64, f64)>> =
        (0..categories.len()).map(|category| spans(values_in(category), stacked)).collect();
    let scale = Scale::new(x, units, spans.iter().flatten().map(|span| span.1).chain([0.0])).linear().padded(0.02);
    let column = &x.units_for(units, series.iter().flat_map(|series| series.values.iter().copied()));
    let readings = |category: usize| {
        let show = |value: f64| x.show(column, value, 0.0);
        if stacked {
            vec![show(values_in(category).filter(|value| value.is_finite()).sum())]
        } else {
            values_in(category).map(show).collect()
        }
    };
    let row =
        |(category, name): (usize, &String)| Row { name: name.clone(), group: None, readings: readings(category) };
    let rows: Vec<Row> = categories.iter().enumerate().map(row).collect();
    let pitch = Lettering::LABEL.line_height();
    let rows = Rows::draw(canvas, scale, &rows, if stacked { 24.0 } else { series.len() as f64 * pitch + 8.0 });

    for (lane, spans) in rows.lanes.iter().zip(&spans) {
        for (index, &(from, to)) in spans.iter().enumerate().filter(|(_, (from, to))| from != to) {
            let shift = if stacked { 0.0 } else { (index as f64 - (series.len() as f64 - 1.0) / 2.0) * pitch };
            let whole = bar(lane.centre().1 + shift, (rows.x_at(from), rows.x_at(to)), 13.0);
            // A hairline between the parts of a stack keeps them apart in greyscale.
            canvas.fill(Rect { right: (whole.right - 1.0).max(whole.left + 1.0), ..whole }, looks[index].colour);
        }
    }
    if stacked && series.len() > 1 && spans.iter().flatten().any(|span| span.1 < 0.0) {
        canvas.y += 4.0;
        canvas.paragraph("The figure on the right is the sum of both sides.", Lettering::NOTE);
    }
}

fn value(series: &BarSeries, category: usize) -> f64 {
    series.values.get(category).copied().unwrap_or(f64::NAN)
}

/// Where each bar starts and ends. Gains stack to the right of zero, and losses to the left.
fn spans(values: impl Iterator<Item = f64>, stacked: bool) -> Vec<(f64, f64)> {
    let (mut losses, mut gains) = (0.0, 0.0);
    let span = |value: f64| {
        let end = if value < 0.0 { &mut losses } else { &mut gains };
        let from = if stacked { *end } else { 0.0 };
        *end = from + if value.is_finite() { value } else { 0.0 };
        (from, *end)
    };
    values.map(span).collect()
}

/// Gathers the smallest series into one, when there are more than there are colours.
fn with_smallest_merged(series: &[BarSeries], categories: usize) -> Vec<BarSeries> {
    let mut series = series.to_vec();
    if series.len() > SERIES.len() {
        let size = |series: &BarSeries| {
            series.values.iter().filter(|value| value.is_finite()).map(|value| value.abs()).sum::<f64>()
        };
        sort_by_figure(&mut series, |it| -size(it));
        let rest = series.split_off(SERIES.len() - 1);
        let sum = |category| rest.iter().map(|series| value(series, category)).filter(|value| value.is_finite()).sum();
        series.push(BarSeries::new(format!("{} others", rest.len()), (0..categories).map(sum).collect()));
    }
    series
}
