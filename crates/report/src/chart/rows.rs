//! The layout that estimates, bars and tornadoes share: a named row for each thing, along one horizontal axis.

use super::Baseline;
use super::canvas::{Anchor, Canvas, Dash, Rect};
use super::frame::{TICK_ROW, Ticks};
use super::legend::baseline_dash;
use super::lettering::Lettering;
use super::palette::{GRID, INK, RULE, STRIPE};
use super::scale::Scale;

/// Past this height the ticks are repeated at the top.
const TALL: f64 = 340.0;

pub struct Row {
    pub name: String,
    pub group: Option<String>,
    /// Written to the right of the plot, one under another.
    pub readings: Vec<String>,
}

pub struct Rows<'a> {
    scale: Scale<'a>,
    span: (f64, f64),
    /// The space for each row's marks.
    pub lanes: Vec<Rect>,
}

impl<'a> Rows<'a> {
    /// Draws everything but the marks. On a phone each name goes above its row, and leaves the width to the plot.
    pub fn draw(canvas: &mut Canvas, scale: Scale<'a>, rows: &[Row], lane_height: f64) -> Self {
        let (style, narrow) = (Lettering::LABEL, canvas.is_narrow());
        let name_room = if narrow { canvas.room() - 4.0 } else { canvas.room() * 0.34 };
        let names: Vec<_> =
            rows.iter().map(|row| style.wrap(&row.name, name_room, if narrow { 2 } else { 3 })).collect();
        let gutter = if narrow { 8.0 } else { style.widest(names.iter().flatten()) + 18.0 };
        let reading_room = style.widest(rows.iter().flat_map(|row| &row.readings)).min(canvas.room() * 0.33);
        let span = (canvas.left + gutter, canvas.right - reading_room - 16.0);
        let ticks = Ticks::new(&scale, span, (canvas.left, canvas.right), false);
        if rows.len() as f64 * (lane_height + if narrow { 16.0 } else { 0.0 }) > TALL {
            ticks.label(canvas, canvas.y + 7.0);
            canvas.y += 16.0;
        }

        let mut lanes = Vec::new();
        for (index, (row, name)) in rows.iter().zip(&names).enumerate() {
            if index + 4 < rows.len() && canvas.offer_page_break() {
                ticks.label(canvas, canvas.y + 9.0);
                canvas.y += 18.0;
            }
            if let Some(group) = row.group.as_ref().filter(|_| index == 0 || rows[index - 1].group != row.group) {
                canvas.y += if index == 0 { 0.0 } else { 8.0 };
                canvas.paragraph(group, Lettering::HEADING);
                canvas.y += 2.0;
            }
            let readings: Vec<_> =
                row.readings.iter().flat_map(|text| style.wrap(text, reading_room + 0.5, 2)).collect();
            let height_of = |lines: &[String]| lines.len() as f64 * style.line_height();
            let (above, beside) = if narrow { (height_of(name) + 2.0, 0.0) } else { (0.0, height_of(name)) };
            let top = canvas.y + above;
            let lane = Rect::between(span, (top, top + lane_height.max(beside.max(height_of(&readings)) + 4.0)));
            if index % 2 == 0 {
                canvas.fill(Rect::between((canvas.left, canvas.right), (canvas.y, lane.bottom)), STRIPE);
            }
            for x in ticks.positions() {
                canvas.line([(x, lane.top), (x, lane.bottom)], GRID, 1.0, None);
            }
            let middle = lane.centre().1;
            let name_top = if narrow { canvas.y + 2.0 } else { middle - beside / 2.0 };
            canvas.lines(name, (canvas.left + 4.0, name_top), Anchor::Start, style);
            canvas.lines(&readings, (canvas.right - 4.0, middle - height_of(&readings) / 2.0), Anchor::End, style);
            canvas.y = lane.bottom;
            lanes.push(lane);
        }

        canvas.line([(span.0, canvas.y), (span.1, canvas.y)], RULE, 1.0, None);
        ticks.label(canvas, canvas.y + 11.0);
        canvas.y += TICK_ROW;
        let under = if narrow { (canvas.left, canvas.right) } else { span };
        canvas.caption(&scale.title(), under, Anchor::Middle, Lettering::NOTE);
        let laid_out = Self { scale, span, lanes };
        let zero = laid_out.scale.fraction(0.0);
        if laid_out.scale.fraction(-f64::MAX) < zero && zero < 1.0 {
            laid_out.rule(canvas, 0.0, None);
        }
        laid_out
    }

    pub fn x_at(&self, value: f64) -> f64 {
        self.span.0 + self.scale.fraction(value) * (self.span.1 - self.span.0)
    }

    pub fn baselines(&self, canvas: &mut Canvas, baselines: &[Baseline]) {
        for (position, line) in baselines.iter().enumerate().filter(|(_, line)| line.value.is_finite()) {
            self.rule(canvas, line.value, baseline_dash(position));
        }
    }

    /// A line down the lanes, broken wherever a name or a heading comes between them.
    fn rule(&self, canvas: &mut Canvas, value: f64, dash: Dash) {
        let x = self.x_at(value);
        for run in self.lanes.chunk_by(|above, below| above.bottom == below.top) {
            let ends = [(x, run[0].top), (x, run[run.len() - 1].bottom)];
            canvas.line(ends, if dash.is_some() { INK } else { RULE }, 1.25, dash);
        }
    }
}

/// A bar whose middle is at `y`.
pub fn bar(y: f64, x: (f64, f64), height: f64) -> Rect {
    Rect::between(x, (y - height / 2.0, y + height / 2.0))
}
