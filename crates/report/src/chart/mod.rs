//! Charts: plain data in `model`, and one file to draw each kind.
//!
//! A chart is laid out from the top down on a `Canvas`, which measures every label and grows to fit.

mod bars;
mod canvas;
mod curves;
mod distribution;
mod estimates;
mod frame;
mod heat_map;
mod legend;
mod lettering;
mod model;
mod palette;
mod rows;
mod scale;
mod scatter;
mod svg;
#[cfg(test)]
pub(super) mod tests;
mod tornado;

use canvas::Canvas;
pub use lettering::Lettering;
pub use model::*;
use palette::Palette;

use super::Document;
use downtime_rules::quantity::display::Units;

/// The width of a chart on a page or a desktop screen, in CSS pixels.
pub const WIDE: f64 = 720.0;
/// The width of a chart laid out for a phone.
pub const NARROW: f64 = 350.0;

/// More curves than there are colours get a small panel each.
pub const MOST_CURVES: usize = palette::SERIES.len();

/// A drawn chart.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Picture {
    pub svg: String,
    pub width: f64,
    pub height: f64,
}

/// Draws the charts of one document, so that they agree on units and colours.
pub struct Painter<'a> {
    units: &'a Units,
    palette: Palette,
}

impl<'a> Painter<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { units: &document.units, palette: Palette::new(&document.colours, document.charts()) }
    }

    pub fn draw(&self, chart: &Chart, width: f64) -> Picture {
        self.lay_out(chart, width).finish(&chart.alt)
    }

    /// The chart at the width of a page, in several parts if it is too tall for one.
    pub fn draw_in_pages(&self, chart: &Chart) -> Vec<Picture> {
        self.lay_out(chart, WIDE).finish_in_pages(&chart.alt)
    }

    fn lay_out(&'a self, chart: &'a Chart, width: f64) -> Canvas<'a> {
        let mut canvas = Canvas::new(width, chart.units.as_ref().unwrap_or(self.units), &self.palette);
        canvas.paragraph(&chart.title, Lettering::TITLE);
        if let Some(note) = &chart.note {
            canvas.y += 2.0;
            canvas.paragraph(note, Lettering::NOTE);
        }
        canvas.y += 10.0;
        let on = &mut canvas;
        match &chart.plot {
            Plot::Distribution { x, histograms } => distribution::draw(on, x, histograms),
            Plot::Curves { x, y, curves, baselines } => curves::draw(on, x, y, curves, baselines),
            Plot::Estimates { x, rows, baselines } => estimates::draw(on, x, rows, baselines),
            Plot::Bars { x, categories, series, stacked } => bars::draw(on, x, categories, series, *stacked),
            Plot::HeatMap { x, y, value, cells } => heat_map::draw(on, x, y, value, cells),
            Plot::Scatter { x, y, points, baselines } => scatter::draw(on, x, y, points, baselines),
            Plot::Tornado { x, base, swings } => tornado::draw(on, x, *base, swings),
        }
        canvas
    }
}
