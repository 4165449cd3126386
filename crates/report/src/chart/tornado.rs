//! How far each ruling swings a result, widest first.

use super::canvas::Canvas;
use super::legend::{self, Swatch};
use super::palette::SERIES;
use super::rows::{Row, Rows, bar};
use super::scale::{Scale, extremes};
use super::{Axis, Baseline, TornadoRow};
use downtime_engine::stats::sort_by_figure;

pub fn draw(canvas: &mut Canvas, x: &Axis, base: f64, swings: &[TornadoRow]) {
    let units = canvas.units;
    let width = |swing: &TornadoRow| extremes([swing.low.1, swing.high.1, base]).map_or(0.0, |(low, high)| high - low);
    let mut swings: Vec<&TornadoRow> = swings.iter().collect();
    sort_by_figure(&mut swings, |it| -width(it));

    let baselines = [Baseline::new("As ruled", base)];
    let colours = [SERIES[1], SERIES[0]];
    let settings = ["First setting", "Second setting"].map(String::from).into_iter().zip(colours.map(Swatch::Block));
    legend::draw(canvas, settings.chain(legend::baselines(units, x, &baselines)));

    let row = |TornadoRow { name, low, high }: &TornadoRow| Row {
        name: format!("{name}: {} or {}", low.0, high.0),
        group: None,
        readings: vec![x.show(units, low.1, 0.0), x.show(units, high.1, 0.0)],
    };
    let rows: Vec<Row> = swings.iter().copied().map(row).collect();
    let values = swings.iter().flat_map(|swing| [swing.low.1, swing.high.1]).chain([base]);
    let rows = Rows::draw(canvas, Scale::new(x, units, values).padded(0.04), &rows, 36.0);
    for (swing, lane) in swings.iter().zip(&rows.lanes) {
        // Each bar is level with its reading, and both show even if they swing the same way.
        for ((value, colour), shift) in [swing.low.1, swing.high.1].into_iter().zip(colours).zip([-7.0, 7.0]) {
            if (value + base).is_finite() {
                canvas.fill(bar(lane.centre().1 + shift, (rows.x_at(base), rows.x_at(value)), 13.0), colour);
            }
        }
    }
    rows.baselines(canvas, &baselines);
}
