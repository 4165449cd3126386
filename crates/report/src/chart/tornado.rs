//! How far each ruling swings a result, widest first.

use super::canvas::Canvas;
use super::legend::{self, Swatch};
use super::palette::SERIES;
use super::rows::{Row, Rows, bar};
use super::scale::{Scale, extremes};
use super::{Axis, Baseline, Painter, TornadoRow};
use downtime_engine::stats::sort_by_figure;

pub fn draw(painter: &Painter, canvas: &mut Canvas, x: &Axis, base: f64, swings: &[TornadoRow]) {
    let width = |swing: &TornadoRow| extremes([swing.low.1, swing.high.1, base]).map_or(0.0, |(low, high)| high - low);
    let mut swings: Vec<&TornadoRow> = swings.iter().collect();
    sort_by_figure(&mut swings, |it| -width(it));

    let baselines = [Baseline::new("As ruled", base)];
    let colours = [SERIES[1], SERIES[0]];
    let mut entries = vec![
        ("First setting".to_owned(), Swatch::Block(colours[0])),
        ("Second setting".to_owned(), Swatch::Block(colours[1])),
    ];
    entries.extend(legend::baselines(painter, x, &baselines));
    legend::draw(canvas, &entries);

    let names: Vec<String> =
        swings.iter().map(|swing| format!("{}: {} or {}", swing.name, swing.low.0, swing.high.0)).collect();
    let reading =
        |swing: &TornadoRow| [swing.low.1, swing.high.1].map(|value| x.show(painter.units, value, 0.0)).to_vec();
    let rows: Vec<Row> =
        swings.iter().zip(&names).map(|(swing, name)| Row { name, group: None, readings: reading(swing) }).collect();
    let values = swings.iter().flat_map(|swing| [swing.low.1, swing.high.1]).chain([base]);
    let rows = Rows::draw(canvas, Scale::new(x, painter.units, values).padded(0.04), &rows, 36.0);
    for (swing, lane) in swings.iter().zip(&rows.lanes) {
        // Each bar is level with its reading, and both show even if they swing the same way.
        for ((value, colour), shift) in [swing.low.1, swing.high.1].into_iter().zip(colours).zip([-7.0, 7.0]) {
            if (value + base).is_finite() {
                let mut rect = bar(lane, (rows.x_at(base), rows.x_at(value)), 13.0);
                (rect.top, rect.bottom) = (rect.top + shift, rect.bottom + shift);
                canvas.fill(rect, colour);
            }
        }
    }
    rows.baselines(canvas, &baselines);
}
