//! A point for each case, with its interval and its range.

use indexmap::IndexSet;

use super::canvas::{Anchor, Canvas};
use super::legend::{self, Swatch};
use super::lettering::Lettering;
use super::palette::{INK, PAPER, blend};
use super::rows::{Row, Rows, bar};
use super::scale::Scale;
use super::{Axis, Baseline, Estimate};
use downtime_rules::quantity::display::BLANK;

pub fn draw(canvas: &mut Canvas, x: &Axis, estimates: &[Estimate], baselines: &[Baseline]) {
    let Canvas { units, palette, .. } = *canvas;
    let value_of = |estimate: &Estimate| estimate.value.filter(|value| value.is_finite());
    let values = estimates.iter().flat_map(|estimate| {
        let ends = estimate.interval.into_iter().chain(estimate.range).flat_map(|(low, high)| [low, high]);
        ends.chain(estimate.value)
    });
    let values = values.chain(baselines.iter().map(|line| line.value));
    // A zero sits at the edge of a logarithmic axis, where its reading says what it is.
    let scale = Scale::new(x, units, values.clone().filter(|value| *value != 0.0));
    let scale = if scale.is_log() { scale } else { Scale::new(x, units, values).with_zero() }.padded(0.04);

    // A colour needs no key if the rows that have it already say its name.
    let plain = |name: &str| name.to_lowercase().replace('_', " ");
    let is_unexplained = |Estimate { name, group, colour, .. }: &Estimate| {
        let said = plain(&format!("{name} {}", group.as_deref().unwrap_or("")));
        colour.as_ref().is_some_and(|key| !said.contains(&plain(key)))
    };
    let mut keys: IndexSet<_> = estimates.iter().filter_map(|estimate| estimate.colour.clone()).collect();
    if keys.len() < 2 || !estimates.iter().any(is_unexplained) {
        keys.clear();
    }
    let key_entry = |key: String| (key.clone(), Swatch::Point(palette.look(&Some(key), 0)));
    legend::draw(canvas, keys.into_iter().map(key_entry).chain(legend::baselines(units, x, baselines)));

    let column = &x.units_for(units, estimates.iter().filter_map(value_of));
    let reading = |estimate: &Estimate| {
        let Some(value) = value_of(estimate) else { return BLANK.to_owned() };
        let shown = x.show(column, value, estimate.interval.map_or(0.0, |(low, high)| (high - low) / 2.0));
        estimate.remark.as_ref().map_or(shown.clone(), |remark| format!("{shown} ({remark})"))
    };
    let row = |it: &Estimate| Row { name: it.name.clone(), group: it.group.clone(), readings: vec![reading(it)] };
    let rows: Vec<Row> = estimates.iter().map(row).collect();
    let rows = Rows::draw(canvas, scale, &rows, if estimates.len() > 16 { 20.0 } else { 26.0 });
    rows.baselines(canvas, baselines);

    for (estimate, lane) in estimates.iter().zip(&rows.lanes) {
        let (look, y) = (palette.look(&estimate.colour, 0), lane.centre().1);
        let Some(value) = value_of(estimate) else {
            let why = Lettering::NOTE.wrap(estimate.remark.as_deref().unwrap_or(""), lane.width() - 8.0, 1).concat();
            if !why.is_empty() {
                canvas.fill(bar(y, (lane.left - 1.0, lane.left + Lettering::NOTE.width(&why) + 8.0), 16.0), PAPER);
                canvas.label(&why, (lane.left + 4.0, y), Anchor::Start, Lettering::NOTE);
            }
            continue;
        };
        let drawable = |ends: Option<(f64, f64)>| ends.filter(|(low, high)| low <= high);
        if let Some((low, high)) = drawable(estimate.range) {
            let (pale, end) = (blend(look.colour, PAPER, 0.68), rows.x_at(high));
            canvas.fill(bar(y, (rows.x_at(low), end), 10.0), pale);
            if high.is_infinite() {
                canvas.area(vec![(end, y - 8.0), (end + 8.0, y), (end, y + 8.0)], pale);
            }
        }
        if let Some((low, high)) = drawable(estimate.interval).map(|(low, high)| (rows.x_at(low), rows.x_at(high))) {
            canvas.line([(low, y), (high, y)], INK, 1.5, None);
            for end in [low, high] {
                canvas.line([(end, y - 4.0), (end, y + 4.0)], INK, 1.5, None);
            }
        }
        canvas.marker((rows.x_at(value), y), 4.5, look);
    }
}
