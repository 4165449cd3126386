//! A chart as plain data. Money is in gp, time in days, rates in gp a week, and shares run from 0 to 1.
//!
//! A `colour` is a key, such as a system's name. Everything with the same key has the same colour throughout a
//! document. A value that is not finite is left out of the drawing.

use downtime_rules::quantity::display::Units;

#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    /// The finding, as a sentence without its full stop.
    pub title: String,
    /// What the chart shows, for a reader who cannot see it.
    pub alt: String,
    /// How to read the marks, in small type under the title.
    pub note: Option<String>,
    pub plot: Plot,
    /// The units of its axes, if they are not the document's.
    pub units: Option<Units>,
}

impl Chart {
    pub fn new(title: impl Into<String>, alt: impl Into<String>, plot: Plot) -> Self {
        Self { title: title.into(), alt: alt.into(), note: None, plot, units: None }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Plot {
    /// Bars of how often each result came up, with a small panel for each histogram.
    Distribution { x: Axis, histograms: Vec<Histogram> },
    /// Lines, with a small panel for each when there are too many to tell apart. Baselines are values of `y`.
    Curves { x: Axis, y: Axis, curves: Vec<Curve>, baselines: Vec<Baseline> },
    /// A row for each estimate, with its interval.
    Estimates { x: Axis, rows: Vec<Estimate>, baselines: Vec<Baseline> },
    /// Horizontal bars for each category. Values may be negative.
    Bars { x: Axis, categories: Vec<String>, series: Vec<BarSeries>, stacked: bool },
    /// `cells[row][column]`. Colours diverge from zero if the values have both signs.
    HeatMap { x: Categories, y: Categories, value: Axis, cells: Vec<Vec<Option<f64>>> },
    /// Baselines are values of `y`.
    Scatter { x: Axis, y: Axis, points: Vec<Point>, baselines: Vec<Baseline> },
    /// How far each ruling moves a result from `base`, drawn widest first.
    Tornado { x: Axis, base: f64, swings: Vec<TornadoRow> },
}

/// The drawing adds the unit to the label.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub label: String,
    pub quantity: Quantity,
    /// Logarithmic if the values span orders of magnitude and none is negative.
    pub log: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Money,
    Rate,
    Time,
    Share,
    Number,
}

impl Axis {
    pub fn new(label: impl Into<String>, quantity: Quantity) -> Self {
        Self { label: label.into(), quantity, log: false }
    }

    pub fn money(label: impl Into<String>) -> Self {
        Self::new(label, Quantity::Money)
    }

    pub fn rate(label: impl Into<String>) -> Self {
        Self::new(label, Quantity::Rate)
    }

    pub fn time(label: impl Into<String>) -> Self {
        Self::new(label, Quantity::Time)
    }

    pub fn share(label: impl Into<String>) -> Self {
        Self::new(label, Quantity::Share)
    }

    pub fn number(label: impl Into<String>) -> Self {
        Self::new(label, Quantity::Number)
    }

    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }
}

/// A value to judge the others by, drawn as a dashed line.
#[derive(Debug, Clone, PartialEq)]
pub struct Baseline {
    pub label: String,
    pub value: f64,
}

impl Baseline {
    pub fn new(label: impl Into<String>, value: f64) -> Self {
        Self { label: label.into(), value }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Histogram {
    pub name: String,
    pub colour: Option<String>,
    /// Each value with its share, in rising order. Values too close to draw apart are gathered into equal bars.
    pub shares: Vec<(f64, f64)>,
    pub mean: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Curve {
    pub name: String,
    pub colour: Option<String>,
    /// `(x, y)`, in rising order of `x`.
    pub points: Vec<(f64, f64)>,
    /// Shaded bands, widest first, each a run of `(x, low, high)`.
    pub bands: Vec<Vec<(f64, f64, f64)>>,
    /// Holds each value until the next, as a share that has finished does.
    pub stepped: bool,
}

impl Curve {
    pub fn new(name: impl Into<String>, points: Vec<(f64, f64)>) -> Self {
        Self { name: name.into(), points, ..Self::default() }
    }

    pub fn band(mut self, band: Vec<(f64, f64, f64)>) -> Self {
        self.bands.push(band);
        self
    }

    pub fn stepped(self) -> Self {
        Self { stepped: true, ..self }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Estimate {
    pub name: String,
    pub colour: Option<String>,
    /// Neighbouring rows of the same group share a heading.
    pub group: Option<String>,
    pub value: Option<f64>,
    /// How well the value is known, drawn as a whisker.
    pub interval: Option<(f64, f64)>,
    /// How much trials differ, drawn as a pale bar. An infinite end runs off the chart.
    pub range: Option<(f64, f64)>,
    /// Shown in place of a missing value ("never finishes"), or after one ("stand-in").
    pub remark: Option<String>,
}

impl Estimate {
    pub fn new(name: impl Into<String>, value: f64) -> Self {
        Self { name: name.into(), value: Some(value), ..Self::default() }
    }

    pub fn missing(name: impl Into<String>, why: impl Into<String>) -> Self {
        Self { name: name.into(), remark: Some(why.into()), ..Self::default() }
    }

    pub fn interval(self, low: f64, high: f64) -> Self {
        Self { interval: Some((low, high)), ..self }
    }

    pub fn group(self, group: impl Into<String>) -> Self {
        Self { group: Some(group.into()), ..self }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct BarSeries {
    pub name: String,
    pub colour: Option<String>,
    /// One for each category.
    pub values: Vec<f64>,
}

impl BarSeries {
    pub fn new(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), colour: None, values }
    }
}

/// One side of a heat map.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Categories {
    pub label: String,
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Point {
    /// Written beside the point where there is room. Earlier points have the first claim on it.
    pub name: String,
    pub colour: Option<String>,
    pub x: f64,
    pub y: f64,
    /// Drawn larger, as the best of a search is.
    pub highlight: bool,
}

impl Point {
    pub fn new(name: impl Into<String>, x: f64, y: f64) -> Self {
        Self { name: name.into(), x, y, ..Self::default() }
    }
}

/// The result at the two ends of a ruling's plausible values, each with the setting that gives it ("2 cp").
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TornadoRow {
    pub name: String,
    pub low: (String, f64),
    pub high: (String, f64),
}

macro_rules! with_colour {
    ($($series:ty),*) => {$(
        impl $series {
            pub fn colour(self, key: impl Into<String>) -> Self {
                Self { colour: Some(key.into()), ..self }
            }
        }
    )*};
}
with_colour!(Curve, Estimate, BarSeries, Point);

impl Plot {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Distribution { .. } => "distribution",
            Self::Curves { .. } => "curves",
            Self::Estimates { .. } => "estimates",
            Self::Bars { .. } => "bars",
            Self::HeatMap { .. } => "heat-map",
            Self::Scatter { .. } => "scatter",
            Self::Tornado { .. } => "tornado",
        }
    }
}
