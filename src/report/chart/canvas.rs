//! Collects a chart's marks until its height is known, then has plotters write them as SVG.

use plotters::element::{Circle, DashedPathElement, PathElement, Polygon, Rectangle, Text};
use plotters::prelude::{IntoDrawingArea, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontTransform, RGBAColor, RGBColor};

use super::Picture;
use super::palette::{Look, PAPER};
use super::typeface::Type;
use crate::report::document::one_line;

/// plotters draws on whole pixels, so it is given a finer grid than the reader's.
const ZOOM: f64 = 4.0;
const MARGIN: f64 = 8.0;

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

enum Mark {
    Fill(Rect, RGBAColor),
    Area(Vec<Xy>, RGBAColor),
    Line(Vec<Xy>, RGBColor, f64, Dash),
    Dot(Xy, f64, RGBColor),
    Label(String, Xy, Anchor, Type),
}

pub struct Canvas {
    width: f64,
    /// Where the next thing goes. Whatever is drawn moves it down.
    pub y: f64,
    marks: Vec<Mark>,
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self { width, y: MARGIN, marks: Vec::new() }
    }

    pub fn left(&self) -> f64 {
        MARGIN
    }

    pub fn right(&self) -> f64 {
        self.width - MARGIN
    }

    pub fn room(&self) -> f64 {
        self.right() - self.left()
    }

    pub fn is_narrow(&self) -> bool {
        self.width < 500.0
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
    pub fn label(&mut self, text: &str, at: Xy, anchor: Anchor, style: Type) {
        if !text.is_empty() {
            self.marks.push(Mark::Label(one_line(text), at, anchor, style));
        }
    }

    /// Lines of text, running down from the point.
    pub fn lines(&mut self, lines: &[String], (x, top): Xy, anchor: Anchor, style: Type) {
        for (index, line) in lines.iter().enumerate() {
            self.label(line, (x, top + (index as f64 + 0.5) * style.line_height()), anchor, style);
        }
    }

    /// Text across the whole width.
    pub fn paragraph(&mut self, text: &str, style: Type) {
        self.caption(text, (self.left(), self.right()), Anchor::Start, style);
    }

    /// Text wrapped between two values of x.
    pub fn caption(&mut self, text: &str, (left, right): (f64, f64), anchor: Anchor, style: Type) {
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
        Rect::between((0.0, self.width), (0.0, (self.y + MARGIN).ceil()))
    }

    pub fn finish(self, alt: &str) -> Picture {
        let Rect { right: width, bottom: height, .. } = self.bounds();
        let size = ((width * ZOOM) as u32, (height * ZOOM) as u32);
        let mut drawn = String::new();
        self.plot(SVGBackend::with_string(&mut drawn, size)).expect("drawing into a string cannot fail");
        // plotters' opening tag has the size of the fine grid, and no place for a text alternative.
        let marks = drawn.split_once('\n').map_or("", |(_, marks)| marks).replace(r#" opacity="1""#, "");
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
             stroke-linejoin=\"round\" role=\"img\" aria-label=\"{}\">\n{marks}",
            size.0,
            size.1,
            html_escape::encode_double_quoted_attribute(&one_line(alt)),
        );
        Picture { svg, width, height }
    }

    fn plot(self, backend: SVGBackend) -> Result<(), Box<dyn std::error::Error>> {
        let fine = |length: f64| (length * ZOOM).round() as i32;
        let point = |(x, y): Xy| (fine(x), fine(y));
        let path = |points: Vec<Xy>| {
            let mut points: Vec<_> = points.into_iter().map(point).collect();
            points.dedup();
            points
        };
        let root = backend.into_drawing_area();
        root.fill(&PAPER)?;
        for mark in self.marks {
            match mark {
                Mark::Fill(rect, colour) => {
                    let corners = [point((rect.left, rect.top)), point((rect.right, rect.bottom))];
                    root.draw(&Rectangle::new(corners, colour.filled()))?;
                }
                Mark::Area(outline, colour) => root.draw(&Polygon::new(path(outline), colour.filled()))?,
                Mark::Dot(at, radius, colour) => root.draw(&Circle::new(point(at), fine(radius), colour.filled()))?,
                Mark::Line(points, colour, width, dash) => {
                    let style = colour.stroke_width(fine(width) as u32);
                    match dash {
                        Some((on, off)) => {
                            root.draw(&DashedPathElement::new(path(points), fine(on), fine(off), style))?
                        }
                        None => root.draw(&PathElement::new(path(points), style))?,
                    }
                }
                Mark::Label(text, at, anchor, style) => {
                    let (side, turn) = match anchor {
                        Anchor::Start => (HPos::Left, FontTransform::None),
                        Anchor::Middle => (HPos::Center, FontTransform::None),
                        Anchor::End => (HPos::Right, FontTransform::None),
                        Anchor::Hanging => (HPos::Right, FontTransform::Rotate270),
                    };
                    let font = style.font(ZOOM).transform(turn).color(&style.colour).pos(Pos::new(side, VPos::Center));
                    // plotters centres the small letters, which leaves digits and capitals riding high.
                    let drop = if anchor == Anchor::Hanging { 0.0 } else { 0.08 * style.size };
                    root.draw(&Text::new(text, point((at.0, at.1 + drop)), font))?;
                }
            }
        }
        Ok(root.present()?)
    }
}

/// The space that a label would take.
pub fn extent(text: &str, (x, y): Xy, anchor: Anchor, style: Type) -> Rect {
    let (width, half) = (style.width(text), style.size * 0.55);
    match anchor {
        Anchor::Start => Rect::between((x, x + width), (y - half, y + half)),
        Anchor::Middle => Rect::between((x - width / 2.0, x + width / 2.0), (y - half, y + half)),
        Anchor::End => Rect::between((x - width, x), (y - half, y + half)),
        Anchor::Hanging => Rect::between((x - half, x + half), (y, y + width)),
    }
}
