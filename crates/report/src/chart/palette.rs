//! Colours, and the dashes and shapes that tell series apart without them.

use indexmap::IndexSet;
use plotters::style::RGBColor;

use super::{Chart, Plot};
use downtime_rules::language::Name;

pub const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
pub const MUTED: RGBColor = RGBColor(0x59, 0x61, 0x6b);
pub const RULE: RGBColor = RGBColor(0x8c, 0x93, 0x9c);
pub const GRID: RGBColor = RGBColor(0xe4, 0xe7, 0xeb);
pub const STRIPE: RGBColor = RGBColor(0xf6, 0xf7, 0xf9);
pub const PAPER: RGBColor = RGBColor(0xff, 0xff, 0xff);

/// From Paul Tol's colour-blind-safe schemes, in an order that keeps neighbours apart in lightness too.
pub const SERIES: [RGBColor; 8] = [
    RGBColor(0x00, 0x44, 0x88),
    RGBColor(0xdd, 0xaa, 0x33),
    RGBColor(0xbb, 0x55, 0x66),
    RGBColor(0x66, 0x99, 0xcc),
    RGBColor(0x11, 0x77, 0x33),
    RGBColor(0xee, 0x99, 0xaa),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x44, 0xaa, 0x99),
];

/// How one series is drawn.
#[derive(Debug, Clone, Copy)]
pub struct Look {
    pub colour: RGBColor,
    /// Picks the shape of its points, and the dashes of its line.
    pub pattern: usize,
}

/// Gives each colour key its colour, in the order that a document declares them, and then as it first uses any others.
/// Keys match as names do.
pub struct Palette {
    keys: IndexSet<Name>,
}

impl Palette {
    pub fn new<'a>(declared: &'a [String], charts: impl Iterator<Item = &'a Chart>) -> Self {
        let used = charts.flat_map(|chart| keys(&chart.plot)).flatten();
        Self { keys: declared.iter().chain(used).map(|key| Name::new(key)).collect() }
    }

    /// The look of a key, or of the series at `position` if it has none.
    pub fn look(&self, key: &Option<String>, position: usize) -> Look {
        let index = key.as_ref().and_then(|key| self.keys.get_index_of(&Name::new(key))).unwrap_or(position);
        Look { colour: SERIES[index % SERIES.len()], pattern: index }
    }

    /// Looks for series that share a plot. Those with no key take the colours that are left, and no two are alike.
    pub fn looks<'a>(&self, keys: impl Iterator<Item = &'a Option<String>> + Clone) -> Vec<Look> {
        let taken: Vec<usize> =
            keys.clone().flatten().filter_map(|key| self.keys.get_index_of(&Name::new(key))).collect();
        let mut free = (0..).filter(|index| !taken.contains(index));
        let mut looks: Vec<Look> = Vec::new();
        for key in keys {
            let mut look = self.look(key, if key.is_none() { free.next().unwrap_or(0) } else { 0 });
            while looks.iter().any(|other| other.pattern == look.pattern) {
                look.pattern += 1;
            }
            looks.push(look);
        }
        looks
    }
}

fn keys(plot: &Plot) -> Vec<&Option<String>> {
    match plot {
        Plot::Distribution { histograms, .. } => histograms.iter().map(|histogram| &histogram.colour).collect(),
        Plot::Curves { curves, .. } => curves.iter().map(|curve| &curve.colour).collect(),
        Plot::Estimates { rows, .. } => rows.iter().map(|row| &row.colour).collect(),
        Plot::Bars { series, .. } => series.iter().map(|series| &series.colour).collect(),
        Plot::Scatter { points, .. } => points.iter().map(|point| &point.colour).collect(),
        Plot::HeatMap { .. } | Plot::Tornado { .. } => Vec::new(),
    }
}

/// The colour `share` of the way from one to another.
pub fn blend(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * share).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

/// How light a colour prints in greyscale, from 0 to 1 (Rec. 601 luma).
pub fn lightness(colour: RGBColor) -> f64 {
    (0.299 * f64::from(colour.0) + 0.587 * f64::from(colour.1) + 0.114 * f64::from(colour.2)) / 255.0
}
