//! The key above a plot.

use plotters::style::RGBColor;

use super::canvas::{Anchor, Canvas, Dash, Rect};
use super::lettering::Lettering;
use super::palette::{INK, Look};
use super::{Axis, Baseline};
use downtime_rules::quantity::display::Units;

const SWATCH_WIDTH: f64 = 26.0;

pub enum Swatch {
    Block(RGBColor),
    Point(Look),
    /// A curve, and whether it has points on it.
    Curve(Look, bool),
    /// The baseline at this position.
    Baseline(usize),
}

pub fn curve_dash(look: Look) -> Dash {
    [None, Some((9.0, 3.0)), Some((2.5, 2.5)), Some((16.0, 4.0)), Some((5.0, 5.0))][look.pattern % 5]
}

pub fn baseline_dash(position: usize) -> Dash {
    Some([(5.0, 3.0), (1.5, 2.5), (12.0, 3.0), (3.0, 7.0)][position % 4])
}

/// Entries for baselines, each with its value.
pub fn baselines(units: &Units, axis: &Axis, baselines: &[Baseline]) -> Vec<(String, Swatch)> {
    let entry = |(position, line): (usize, &Baseline)| {
        let value = axis.show(units, line.value, 0.0);
        let name = if line.label.contains(&value) { line.label.clone() } else { format!("{} ({value})", line.label) };
        (name, Swatch::Baseline(position))
    };
    baselines.iter().enumerate().filter(|(_, line)| line.value.is_finite()).map(entry).collect()
}

/// Lays the entries out in lines, like words.
pub fn draw(canvas: &mut Canvas, entries: impl IntoIterator<Item = (String, Swatch)>) {
    let style = Lettering::LABEL;
    let (mut x, mut height) = (canvas.left, 0.0);
    for (name, swatch) in entries {
        let indent = 6.0 + if matches!(swatch, Swatch::Block(_) | Swatch::Point(_)) { 12.0 } else { SWATCH_WIDTH };
        let lines = style.wrap(&name, canvas.room() - indent, 2);
        let width = indent + style.widest(&lines);
        if x > canvas.left && x + width > canvas.right {
            canvas.y += height + 2.0;
            (x, height) = (canvas.left, 0.0);
        }
        let y = canvas.y + style.line_height() / 2.0;
        let stroke = [(x, y), (x + SWATCH_WIDTH, y)];
        match swatch {
            Swatch::Block(colour) => canvas.fill(Rect::around((x + 6.0, y), 6.0), colour),
            Swatch::Point(look) => canvas.marker((x + 6.0, y), 4.5, look),
            Swatch::Baseline(position) => canvas.line(stroke, INK, 1.25, baseline_dash(position)),
            Swatch::Curve(look, false) => canvas.line(stroke, look.colour, 2.25, curve_dash(look)),
            Swatch::Curve(look, true) => {
                canvas.line(stroke, look.colour, 2.0, None);
                canvas.marker((x + SWATCH_WIDTH / 2.0, y), 3.5, look);
            }
        }
        canvas.lines(&lines, (x + indent, canvas.y), Anchor::Start, style);
        height = f64::max(height, lines.len() as f64 * style.line_height());
        x += width + 16.0;
    }
    if x > canvas.left {
        canvas.y += height + 10.0;
    }
}
