//! A grid of results, coloured by size.

use plotters::style::RGBColor;

use super::canvas::{Anchor, Canvas, Rect};
use super::frame::{TICK_ROW, Ticks};
use super::lettering::Lettering;
use super::palette::{INK, PAPER, RULE, SERIES, STRIPE, blend, lightness};
use super::scale::Scale;
use super::{Axis, Categories};
use downtime_rules::quantity::display::BLANK;

const LOSS: RGBColor = RGBColor(0xb3, 0x58, 0x06);

pub fn draw(canvas: &mut Canvas, x: &Categories, y: &Categories, value: &Axis, cells: &[Vec<Option<f64>>]) {
    let units = canvas.units;
    let scale = Scale::new(value, units, cells.iter().flatten().flatten().copied());
    key(canvas, &scale);
    canvas.paragraph(&y.label, Lettering::NOTE);
    canvas.y += 4.0;

    let style = Lettering::TICK;
    let names: Vec<_> = y.names.iter().map(|name| style.wrap(name, canvas.room() * 0.3, 2)).collect();
    let left = canvas.left + style.widest(names.iter().flatten()) + 8.0;
    let width = (canvas.right - left) / x.names.len().max(1) as f64;
    let tallest = names.iter().map(Vec::len).max().unwrap_or(1) as f64 * style.line_height();
    let height = (340.0 / names.len().max(1) as f64).clamp(tallest + 1.0, 36.0);
    let cell = |row: usize, column: usize| cells.get(row)?.get(column)?.filter(|value| value.is_finite());
    let units = &value.units_for(units, cells.iter().flatten().flatten().copied());
    let reading = |cell: Option<f64>| cell.map_or(BLANK.to_owned(), |cell| value.show(units, cell, 0.0));
    let readable = style.widest(cells.iter().flatten().map(|cell| reading(*cell))) + 4.0 <= width;

    // The first row is at the bottom, so that both axes rise as they do on any other chart.
    for (row, name) in names.iter().enumerate().rev() {
        let top = canvas.y;
        let name_top = top + (height - name.len() as f64 * style.line_height()) / 2.0;
        canvas.lines(name, (left - 6.0, name_top), Anchor::End, style);
        for column in 0..x.names.len() {
            let (start, cell) = (left + column as f64 * width, cell(row, column));
            let rect = Rect::between((start, start + width - (width / 8.0).min(1.0)), (top, top + height - 1.0));
            let fill = cell.map_or(STRIPE, |cell| colour(&scale, scale.fraction(cell)));
            canvas.fill(rect, fill);
            if cell.is_none() && !readable {
                canvas.line([(rect.left, rect.bottom), (rect.right, rect.top)], RULE, 0.75, None);
            }
            // Without room for numbers, a sign still tells a loss from a gain in greyscale.
            let text = match cell {
                _ if readable => reading(cell),
                Some(cell) if cell < 0.0 && scale.fraction(0.0) < 1.0 && width >= 11.0 => "−".to_owned(),
                _ => String::new(),
            };
            let ink = if lightness(fill) < 0.5 { PAPER } else { INK };
            canvas.label(&text, rect.centre(), Anchor::Middle, Lettering { colour: ink, ..style });
        }
        canvas.y += height;
    }
    column_names(canvas, &x.names, left, width);
    canvas.caption(&x.label, (left, canvas.right), Anchor::Middle, Lettering::NOTE);
}

/// White at zero, or at the end nearest to it, and darker with distance from there.
fn colour(scale: &Scale, fraction: f64) -> RGBColor {
    let zero = scale.fraction(0.0);
    let (end, reach) = if fraction < zero { (LOSS, zero) } else { (SERIES[0], 1.0 - zero) };
    // The shorter side is deepened a little, so that small losses beside large gains can be seen.
    let reach = reach.max(zero.max(1.0 - zero) / 3.0);
    blend(PAPER, end, 0.07 + 0.93 * (fraction - zero).abs() / reach)
}

fn key(canvas: &mut Canvas, scale: &Scale) {
    const STEPS: u32 = 48;
    canvas.paragraph(&scale.title(), Lettering::NOTE);
    let (left, length, top) = (canvas.left, canvas.room().min(330.0), canvas.y + 2.0);
    for step in 0..STEPS {
        let from = f64::from(step) / f64::from(STEPS);
        let rect = Rect::between((left + from * length, left + length), (top, top + 10.0));
        canvas.fill(rect, colour(scale, from + 0.5 / f64::from(STEPS)));
    }
    Ticks::new(scale, (left, left + length), (left, canvas.right), false).label(canvas, top + 20.0);
    canvas.y = top + 16.0 + TICK_ROW;
}

/// Names go under their columns if they fit. If not, numbers are thinned out and words are turned on end.
fn column_names(canvas: &mut Canvas, names: &[String], left: f64, width: f64) {
    let style = Lettering::TICK;
    let numeric =
        names.iter().all(|name| name.trim_start_matches(['-', '−', '+']).starts_with(|c: char| c.is_ascii_digit()));
    let longest_word = style.widest(names.iter().flat_map(|name| name.split(' ')));
    let upright = longest_word + 4.0 <= width || (numeric && style.widest(names) < 70.0);
    let needs = match (upright, numeric) {
        (false, _) => style.line_height(),
        (true, true) => style.widest(names).min(70.0) + 8.0,
        (true, false) => width,
    };
    let stride = (needs / width - 1e-9).ceil().max(1.0);
    let mut depth: f64 = 0.0;
    for (column, name) in names.iter().enumerate().step_by(stride as usize) {
        let at = (left + (column as f64 + 0.5) * width, canvas.y + 3.0);
        if upright {
            let lines = style.wrap(name, stride * width - 4.0, 3);
            let half = style.widest(&lines) / 2.0;
            if at.0 + half <= canvas.right + 4.0 && at.0 >= half {
                canvas.lines(&lines, at, Anchor::Middle, style);
            }
            depth = depth.max(lines.len() as f64 * style.line_height());
        } else {
            let name = style.wrap(name, 130.0, 1).concat();
            canvas.label(&name, at, Anchor::Hanging, style);
            depth = depth.max(style.width(&name));
        }
    }
    canvas.y += depth + 6.0;
}
