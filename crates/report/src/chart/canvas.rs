//! Collects a chart's marks from the top down, so that its height need not be known until they are all placed.

use plotters::style::{Color, RGBAColor, RGBColor};

use super::lettering::Lettering;
use super::palette::{Look, PAPER, Palette};
use super::{Picture, svg};
use crate::document::one_line;
use downtime_rules::quantity::display::Units;

const MARGIN: f64 = 8.0;
/// How much of a tall chart goes on one printed page.
const PAGE_HEIGHT: f64 = 780.0;

pub type Xy = (f64, f64);
/// The length of a dash and of the gap after it.
pub type Dash = Option<(f64, f64)>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    /// The rectangle between two values of x and two of y, each in either order.
    pub fn between(x: (f64, f64), y: (f64, f64)) -> Self {
        Self { left: x.0.min(x.1), right: x.0.max(x.1), top: y.0.min(y.1), bottom: y.0.max(y.1) }
    }

    pub fn around((x, y): Xy, reach: f64) -> Self {
        Self::between((x - reach, x + reach), (y - reach, y + reach))
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn centre(&self) -> Xy {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Reads upwards, and ends at the point.
    Hanging,
}

#[derive(Clone)]
pub enum Mark {
    Fill(Rect, RGBAColor),
    Area(Vec<Xy>, RGBAColor),
    Line(Vec<Xy>, RGBColor, f64, Dash),
    Dot(Xy, f64, RGBColor),
    Label(String, Xy, Anchor, Lettering),
}

impl Mark {
    /// A height that the mark touches.
    fn y(&self) -> f64 {
        match self {
            Self::Fill(rect, _) => rect.centre().1,
            Self::Area(points, _) | Self::Line(points, ..) => points.first().map_or(0.0, |point| point.1),
            Self::Dot(at, ..) | Self::Label(_, at, ..) => at.1,
        }
    }
}

pub struct Canvas<'a> {
    pub units: &'a Units,
    pub palette: &'a Palette,
    /// The sides of the space inside the margins.
    pub left: f64,
    pub right: f64,
    /// Where the next thing goes. Whatever is drawn moves it down.
    pub y: f64,
    marks: Vec<Mark>,
    /// Heights at which the chart may be cut between pages. No mark crosses one.
    page_breaks: Vec<f64>,
}

impl<'a> Canvas<'a> {
    pub fn new(width: f64, units: &'a Units, palette: &'a Palette) -> Self {
        let (left, right) = (MARGIN, width - MARGIN);
        Self { units, palette, left, right, y: MARGIN, marks: Vec::new(), page_breaks: Vec::new() }
    }

    pub fn room(&self) -> f64 {
        self.right - self.left
    }

    pub fn is_narrow(&self) -> bool {
        self.room() < 500.0
    }

    /// Starts a new page at this height if the present one is full, and says whether it did.
    pub fn offer_page_break(&mut self) -> bool {
        let full = self.y - self.page_breaks.last().unwrap_or(&0.0) > PAGE_HEIGHT;
        if full {
            self.y = (self.y + 2.0).ceil();
            self.page_breaks.push(self.y);
        }
        full
    }

    pub fn fill(&mut self, rect: Rect, colour: impl Color) {
        self.marks.push(Mark::Fill(rect, colour.to_rgba()));
    }

    pub fn area(&mut self, outline: Vec<Xy>, colour: impl Color) {
        self.marks.push(Mark::Area(outline, colour.to_rgba()));
    }

    pub fn line(&mut self, points: impl Into<Vec<Xy>>, colour: RGBColor, width: f64, dash: Dash) {
        self.marks.push(Mark::Line(points.into(), colour, width, dash));
    }

    /// A point, shaped by its series and ringed in white to stand clear of what is under it.
    pub fn marker(&mut self, (x, y): Xy, radius: f64, look: Look) {
        let corners: &[Xy] = match look.pattern % 5 {
            0 => &[],
            1 => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            2 => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
            3 => &[(0.0, -1.3), (1.25, 0.9), (-1.25, 0.9)],
            _ => &[(0.0, 1.3), (1.25, -0.9), (-1.25, -0.9)],
        };
        for (size, colour) in [(radius + 1.0, PAPER), (radius, look.colour)] {
            match corners {
                [] => self.marks.push(Mark::Dot((x, y), size, colour)),
                _ => self.area(corners.iter().map(|(dx, dy)| (x + dx * size, y + dy * size)).collect(), colour),
            }
        }
    }

    /// One line of text, centred on the point's height.
    pub fn label(&mut self, text: &str, at: Xy, anchor: Anchor, style: Lettering) {
        if !text.is_empty() {
            self.marks.push(Mark::Label(one_line(text), at, anchor, style));
        }
    }

    /// Lines of text, running down from the point.
    pub fn lines(&mut self, lines: &[String], (x, top): Xy, anchor: Anchor, style: Lettering) {
        for (index, line) in lines.iter().enumerate() {
            self.label(line, (x, top + (index as f64 + 0.5) * style.line_height()), anchor, style);
        }
    }

    /// Text across the whole width.
    pub fn paragraph(&mut self, text: &str, style: Lettering) {
        self.caption(text, (self.left, self.right), Anchor::Start, style);
    }

    /// Text wrapped between two values of x.
    pub fn caption(&mut self, text: &str, (left, right): (f64, f64), anchor: Anchor, style: Lettering) {
        let lines = style.wrap(text, right - left, 8);
        let x = if anchor == Anchor::Middle { (left + right) / 2.0 } else { left };
        self.lines(&lines, (x, self.y), anchor, style);
        self.y += lines.len() as f64 * style.line_height();
    }

    /// Each label with the space that it takes.
    pub fn labels(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.marks.iter().filter_map(|mark| match mark {
            Mark::Label(text, at, anchor, style) => Some((text.as_str(), extent(text, *at, *anchor, *style))),
            _ => None,
        })
    }

    pub fn bounds(&self) -> Rect {
        Rect::between((0.0, self.right + MARGIN), (0.0, (self.y + MARGIN).ceil()))
    }

    pub fn finish(&self, alt: &str) -> Picture {
        svg::picture(self.marks.iter(), self.bounds(), alt)
    }

    /// The chart in one picture for each page.
    pub fn finish_in_pages(&self, alt: &str) -> Vec<Picture> {
        let cuts: Vec<f64> = [&[0.0], &self.page_breaks[..], &[self.bounds().bottom]].concat();
        let page = |cut: &[f64]| {
            let marks = self.marks.iter().filter(|mark| (cut[0]..cut[1]).contains(&mark.y()));
            svg::picture(marks, Rect { top: cut[0], bottom: cut[1], ..self.bounds() }, alt)
        };
        cuts.windows(2).map(page).collect()
    }
}

/// The space that a label would take.
pub fn extent(text: &str, (x, y): Xy, anchor: Anchor, style: Lettering) -> Rect {
    let (width, half) = (style.width(text), style.size * 0.55);
    match anchor {
        Anchor::Start => Rect::between((x, x + width), (y - half, y + half)),
        Anchor::Middle => Rect::between((x - width / 2.0, x + width / 2.0), (y - half, y + half)),
        Anchor::End => Rect::between((x - width, x), (y - half, y + half)),
        Anchor::Hanging => Rect::between((x - half, x + half), (y, y + width)),
    }
}
