//! A plot with two axes, alone or as one of a grid of small panels.

use super::Baseline;
use super::canvas::{Anchor, Canvas, Rect, Xy};
use super::legend::baseline_dash;
use super::lettering::Lettering;
use super::palette::{GRID, INK, RULE};
use super::scale::Scale;

/// The height taken by a row of ticks.
pub const TICK_ROW: f64 = 20.0;
/// Room at each side of the plot for half of a point or a bar.
const INSET: f64 = 7.0;

pub struct Frame<'a> {
    pub plot: Rect,
    x: Scale<'a>,
    y: Scale<'a>,
}

impl<'a> Frame<'a> {
    /// Draws the axes across the whole canvas, with their titles.
    pub fn whole(canvas: &mut Canvas, x: Scale<'a>, y: Scale<'a>) -> Self {
        canvas.paragraph(&y.title(), Lettering::NOTE);
        let height = if canvas.is_narrow() { 220.0 } else { 270.0 };
        let cell = Rect::between((canvas.left, canvas.right), (canvas.y + 4.0, canvas.y + height));
        let frame = Self::within(canvas, cell, x, y, (false, false));
        canvas.y = cell.bottom + 2.0;
        canvas.caption(&frame.x.title(), (frame.plot.left, frame.plot.right), Anchor::Middle, Lettering::NOTE);
        frame
    }

    /// Draws the axes inside `cell`. `with_units` says whether the ticks of x and of y name their unit.
    pub fn within(canvas: &mut Canvas, cell: Rect, x: Scale<'a>, y: Scale<'a>, with_units: (bool, bool)) -> Self {
        let (top, bottom) = (cell.top + 7.0, cell.bottom - TICK_ROW);
        let ticks = y.ticks(bottom - top, with_units.1, |_| ((bottom - top) / 8.0).max(20.0));
        let gutter = Lettering::TICK.widest(ticks.iter().map(|(_, label)| label)).max(24.0) + 4.0;
        let plot = Rect::between((cell.left + gutter + INSET, cell.right - INSET), (top, bottom));
        let (start, end) = (plot.left - INSET, cell.right);
        let frame = Self { plot, x, y };
        for (value, label) in &ticks {
            let height = frame.y_at(*value);
            canvas.line([(start, height), (end, height)], if label == "0" { RULE } else { GRID }, 1.0, None);
            canvas.label(label, (start - 4.0, height), Anchor::End, Lettering::TICK);
        }
        canvas.line([(start, bottom), (end, bottom)], RULE, 1.0, None);
        let ticks = Ticks::new(&frame.x, (plot.left, plot.right), (cell.left, cell.right), with_units.0);
        for at in ticks.positions() {
            canvas.line([(at, bottom), (at, bottom + 4.0)], RULE, 1.0, None);
        }
        ticks.label(canvas, bottom + 13.0);
        frame
    }

    pub fn x_at(&self, value: f64) -> f64 {
        self.plot.left + self.x.fraction(value) * self.plot.width()
    }

    pub fn y_at(&self, value: f64) -> f64 {
        self.plot.bottom - self.y.fraction(value) * (self.plot.bottom - self.plot.top)
    }

    pub fn at(&self, (x, y): Xy) -> Xy {
        (self.x_at(x), self.y_at(y))
    }

    pub fn baselines(&self, canvas: &mut Canvas, baselines: &[Baseline]) {
        for (position, line) in baselines.iter().enumerate().filter(|(_, line)| line.value.is_finite()) {
            let y = self.y_at(line.value);
            canvas.line([(self.plot.left, y), (self.plot.right, y)], INK, 1.25, baseline_dash(position));
        }
    }
}

/// The ticks of a horizontal axis: where each falls, where its label is centred, and the label.
pub struct Ticks(Vec<(f64, f64, String)>);

impl Ticks {
    /// Ticks for an axis that runs along `span`. A label that would pass the `limits` is nudged inside them.
    pub fn new(scale: &Scale, span: (f64, f64), limits: (f64, f64), with_units: bool) -> Self {
        let length = span.1 - span.0;
        let needs = |label: &str| (Lettering::TICK.width(label) + 12.0).max(length / 12.0);
        let mut ticks: Vec<(f64, f64, String)> = Vec::new();
        for (value, label) in scale.ticks(length, with_units, needs) {
            let (at, half) = (span.0 + scale.fraction(value) * length, Lettering::TICK.width(&label) / 2.0);
            let centre = at.max(limits.0 + half).min(limits.1 - half);
            let clear = ticks
                .last()
                .is_none_or(|(_, last, text)| last + Lettering::TICK.width(text) / 2.0 + 5.0 < centre - half);
            ticks.push((at, centre, if clear { label } else { String::new() }));
        }
        Self(ticks)
    }

    pub fn positions(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|tick| tick.0)
    }

    pub fn label(&self, canvas: &mut Canvas, y: f64) {
        for (_, centre, label) in &self.0 {
            canvas.label(label, (*centre, y), Anchor::Middle, Lettering::TICK);
        }
    }
}

/// Writes each panel's name in a grid, and returns the cell under each.
pub fn panels(canvas: &mut Canvas, names: &[&str]) -> Vec<Rect> {
    const GAP: f64 = 16.0;
    let columns = match (canvas.is_narrow(), names.len()) {
        (true, ..=3) => 1,
        (true, _) | (false, 2 | 4) => 2,
        (false, ..=12) => 3,
        (false, _) => 4,
    };
    let height = match names.len() {
        ..=4 if !canvas.is_narrow() => 150.0,
        ..=9 => 112.0,
        // Low enough that two grids of four rows share a printed page.
        _ => 86.0,
    };
    let style = Lettering { size: 11.5, ..Lettering::HEADING };
    let width = (canvas.room() + GAP) / columns as f64 - GAP;
    let mut cells = Vec::new();
    let rows = names.len().div_ceil(columns);
    for (index, row) in names.chunks(columns).enumerate() {
        if index + 1 < rows {
            canvas.offer_page_break();
        }
        let wrapped: Vec<_> = row.iter().map(|name| style.wrap(name, width, 3)).collect();
        let top = canvas.y + 6.0 + wrapped.iter().map(Vec::len).max().unwrap_or(0) as f64 * style.line_height();
        for (column, lines) in wrapped.iter().enumerate() {
            let left = canvas.left + column as f64 * (width + GAP);
            canvas.lines(lines, (left, top - lines.len() as f64 * style.line_height()), Anchor::Start, style);
            cells.push(Rect::between((left, left + width), (top + 1.0, top + height)));
        }
        canvas.y = top + height + 3.0;
    }
    cells
}

/// Whether panels with these ranges can share a scale without many shrinking to under `sliver` of it.
pub fn can_share(ranges: &[(f64, f64)], sliver: f64) -> bool {
    let whole = super::scale::extremes(ranges.iter().flat_map(|&(low, high)| [low, high]));
    let span = whole.map_or(0.0, |(low, high)| high - low);
    let varying = ranges.iter().map(|(low, high)| high - low).filter(|width| *width > 0.0);
    let slivers = varying.clone().filter(|width| *width < span * sliver).count();
    3 * slivers <= varying.count()
}

/// The titles of a grid's axes, under it. The ticks of an axis that is not shared carry their own units.
pub fn grid_caption(canvas: &mut Canvas, (x, y): (&Scale, &Scale), shared: (bool, bool)) {
    let title = |scale: &Scale, shared: bool| if shared { scale.title() } else { scale.bare_title() };
    let own = if shared.0 && shared.1 { "" } else { " Scales differ from panel to panel." };
    canvas.y += 4.0;
    canvas.paragraph(&format!("Across: {}. Up: {}.{own}", title(x, shared.0), title(y, shared.1)), Lettering::NOTE);
}
