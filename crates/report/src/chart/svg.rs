//! Has plotters write a chart's marks as SVG.

use std::error::Error;

use plotters::element::{Circle, DashedPathElement, PathElement, Polygon, Rectangle, Text};
use plotters::prelude::{IntoDrawingArea, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontTransform};

use super::Picture;
use super::canvas::{Anchor, Mark, Rect, Xy};
use super::palette::PAPER;
use crate::document::one_line;

/// plotters draws on whole pixels, so it is given a finer grid than the reader's.
const ZOOM: f64 = 4.0;

/// The marks as they appear within `view`.
pub fn picture<'a>(marks: impl Iterator<Item = &'a Mark>, view: Rect, alt: &str) -> Picture {
    let (width, height) = (view.width(), view.bottom - view.top);
    let size = ((width * ZOOM) as u32, (height * ZOOM) as u32);
    let mut drawn = String::new();
    plot(marks, view.top, SVGBackend::with_string(&mut drawn, size)).expect("drawing into a string cannot fail");
    // plotters' opening tag has the size of the fine grid, and no place for a text alternative.
    let body = drawn.split_once('\n').map_or("", |(_, body)| body).replace(r#" opacity="1""#, "");
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
         stroke-linejoin=\"round\" role=\"img\" aria-label=\"{}\">\n{body}",
        size.0,
        size.1,
        html_escape::encode_double_quoted_attribute(&one_line(alt)),
    );
    Picture { svg, width, height }
}

fn plot<'a>(marks: impl Iterator<Item = &'a Mark>, top: f64, backend: SVGBackend) -> Result<(), Box<dyn Error>> {
    let fine = |length: f64| (length * ZOOM).round() as i32;
    let point = |(x, y): Xy| (fine(x), fine(y - top));
    let path = |points: Vec<Xy>| {
        let mut points: Vec<_> = points.into_iter().map(point).collect();
        points.dedup();
        points
    };
    let root = backend.into_drawing_area();
    root.fill(&PAPER)?;
    for mark in marks.cloned() {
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
                    Some((on, off)) => root.draw(&DashedPathElement::new(path(points), fine(on), fine(off), style))?,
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
