//! Points on two axes, named where there is room.

use indexmap::IndexSet;

use super::canvas::{Anchor, Canvas, Rect, extent};
use super::frame::Frame;
use super::legend::{self, Swatch};
use super::lettering::Lettering;
use super::palette::{INK, Look};
use super::scale::Scale;
use super::{Axis, Baseline, Point};

/// More names than this hide the points.
const MOST_NAMES: usize = 14;

pub fn draw(canvas: &mut Canvas, x: &Axis, y: &Axis, points: &[Point], baselines: &[Baseline]) {
    let units = canvas.units;
    let mut points: Vec<&Point> = points.iter().filter(|point| (point.x + point.y).is_finite()).collect();
    points.sort_by_key(|point| !point.highlight);
    let keys: IndexSet<&Option<String>> = points.iter().map(|point| &point.colour).collect();
    let looks = canvas.palette.looks(keys.iter().copied());
    let named = keys.iter().zip(&looks).filter(|_| keys.len() > 1);
    let entries = named.filter_map(|(key, look)| Some(((*key).clone()?, Swatch::Point(*look))));
    legend::draw(canvas, entries.chain(legend::baselines(units, y, baselines)));

    let heights = points.iter().map(|point| point.y).chain(baselines.iter().map(|line| line.value));
    let across = Scale::new(x, units, points.iter().map(|point| point.x)).with_zero_if_near().padded(0.06);
    let frame = Frame::whole(canvas, across, Scale::new(y, units, heights).with_zero_if_near().padded(0.08));
    frame.baselines(canvas, baselines);
    let radius = |point: &Point| if point.highlight { 6.5 } else { 4.0 };
    for point in points.iter().rev() {
        let (at, look) = (frame.at((point.x, point.y)), looks[keys.get_index_of(&point.colour).unwrap_or(0)]);
        if point.highlight {
            canvas.marker(at, radius(point) + 2.25, Look { colour: INK, ..look });
        }
        canvas.marker(at, radius(point), look);
    }

    let mut taken: Vec<Rect> = canvas.labels().map(|(_, rect)| rect).collect();
    taken.extend(points.iter().map(|point| Rect::around(frame.at((point.x, point.y)), radius(point))));
    for point in points.iter().filter(|point| !point.name.is_empty()).take(MOST_NAMES) {
        let style = Lettering { size: 11.5, ..if point.highlight { Lettering::HEADING } else { Lettering::LABEL } };
        let name = style.wrap(&point.name, frame.plot.width() * 0.6, 1).concat();
        let ((x, y), gap) = (frame.at((point.x, point.y)), radius(point) + if point.highlight { 7.0 } else { 4.0 });
        let beside = [0.0, -gap, gap]
            .into_iter()
            .flat_map(|dy| [((x + gap, y + dy), Anchor::Start), ((x - gap, y + dy), Anchor::End)]);
        let mut places = beside.chain([-1.0, 1.0].map(|side| ((x, y + side * (gap + 5.0)), Anchor::Middle)));
        let room = Rect { top: frame.plot.top - 8.0, ..frame.plot };
        let is_free = |rect: Rect| room.holds(&rect) && !taken.iter().any(|other| other.overlaps(&rect));
        if let Some((at, anchor)) = places.find(|&(at, anchor)| is_free(extent(&name, at, anchor, style))) {
            taken.push(extent(&name, at, anchor, style));
            canvas.label(&name, at, anchor, style);
        }
    }
}
