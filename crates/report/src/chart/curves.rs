//! Lines with their bands: together where they can be told apart, otherwise a panel each.

use plotters::style::Color;

use super::canvas::{Canvas, Xy};
use super::frame::{self, Frame};
use super::legend::{self, Swatch, curve_dash};
use super::palette::Look;
use super::scale::{Scale, extremes};
use super::{Axis, Baseline, Curve, MOST_CURVES, Quantity};

/// A curve with no more points than this was worked out at each of them, and shows them.
const FEW_POINTS: usize = 21;

pub fn draw(canvas: &mut Canvas, x: &Axis, y: &Axis, curves: &[Curve], baselines: &[Baseline]) {
    let (units, curves) = (canvas.units, &merged(curves)[..]);
    let across = |curves: &[Curve]| Scale::new(x, units, curves.iter().flat_map(x_values));
    let up = |curves: &[Curve]| {
        let values = curves.iter().flat_map(y_values).chain(baselines.iter().map(|line| line.value));
        Scale::new(y, units, values).with_zero_if_near().padded(0.04)
    };
    let keys = legend::baselines(units, y, baselines);
    let crowded = curves.len() > MOST_CURVES || (curves.len() > 1 && curves.iter().any(|curve| curve.bands.len() > 1));
    if crowded {
        legend::draw(canvas, keys);
        let shares = |values: fn(&Curve) -> Vec<f64>| {
            frame::can_share(&curves.iter().filter_map(|curve| extremes(values(curve))).collect::<Vec<_>>(), 0.1)
        };
        let shared = (shares(x_values), y.log || y.quantity == Quantity::Share || shares(y_values));
        let names: Vec<&str> = curves.iter().map(|curve| curve.name.as_str()).collect();
        for (curve, cell) in curves.iter().zip(frame::panels(canvas, &names)) {
            let among = |shared: bool| if shared { curves } else { std::slice::from_ref(curve) };
            let frame =
                Frame::within(canvas, cell, across(among(shared.0)), up(among(shared.1)), (!shared.0, !shared.1));
            let look = Look { pattern: 0, ..canvas.palette.look(&curve.colour, 0) };
            bands(canvas, &frame, curve, look);
            frame.baselines(canvas, baselines);
            line(canvas, &frame, curve, look, false);
        }
        return frame::grid_caption(canvas, (&across(curves), &up(curves)), shared);
    }
    let looks = canvas.palette.looks(curves.iter().map(|curve| &curve.colour));
    let dotted = curves.iter().all(|curve| !curve.stepped && curve.bands.len() < 2 && curve.points.len() <= FEW_POINTS);
    let named = curves.iter().zip(&looks).filter(|_| curves.len() > 1 || !baselines.is_empty());
    legend::draw(canvas, named.map(|(curve, look)| (curve.name.clone(), Swatch::Curve(*look, dotted))).chain(keys));
    let frame = Frame::whole(canvas, across(curves), up(curves));
    for (curve, look) in curves.iter().zip(&looks) {
        bands(canvas, &frame, curve, *look);
    }
    frame.baselines(canvas, baselines);
    for (curve, look) in curves.iter().zip(&looks) {
        line(canvas, &frame, curve, *look, dotted);
    }
}

fn x_values(curve: &Curve) -> Vec<f64> {
    curve.points.iter().map(|point| point.0).collect()
}

fn y_values(curve: &Curve) -> Vec<f64> {
    let edges = curve.bands.iter().flatten().flat_map(|&(_, low, high)| [low, high]);
    curve.points.iter().map(|point| point.1).chain(edges).collect()
}

fn bands(canvas: &mut Canvas, frame: &Frame, curve: &Curve, look: Look) {
    let undefined = |&(x, low, high): &(f64, f64, f64)| !(x + low + high).is_finite();
    for run in curve.bands.iter().flat_map(|band| band.split(undefined)).filter(|run| run.len() > 1) {
        let mut outline = path(frame, run.iter().map(|&(x, _, high)| (x, high)), curve.stepped);
        outline.extend(path(frame, run.iter().map(|&(x, low, _)| (x, low)), curve.stepped).into_iter().rev());
        canvas.area(outline, look.colour.mix(0.17));
    }
}

/// An undefined point breaks the line, rather than being bridged.
fn line(canvas: &mut Canvas, frame: &Frame, curve: &Curve, look: Look, dotted: bool) {
    for run in curve.points.split(|(x, y)| !(x + y).is_finite()) {
        let points = path(frame, run.iter().copied(), curve.stepped);
        canvas.line(points.clone(), look.colour, 2.0, if dotted { None } else { curve_dash(look) });
        if dotted || run.len() == 1 {
            points.into_iter().for_each(|point| canvas.marker(point, 3.25, look));
        }
    }
}

fn path(frame: &Frame, points: impl Iterator<Item = Xy>, stepped: bool) -> Vec<Xy> {
    let mut path: Vec<Xy> = Vec::new();
    for (x, y) in points.map(|point| frame.at(point)) {
        if let Some(&(_, held)) = path.last().filter(|_| stepped) {
            path.push((x, held));
        }
        path.push((x, y));
    }
    path
}

/// Curves that would lie on top of one another, as one curve with all of their names.
fn merged(curves: &[Curve]) -> Vec<Curve> {
    let near = |a: f64, b: f64| (a - b).abs() <= 0.015 * a.abs().max(b.abs());
    let same = |a: &Curve, b: &Curve| {
        let edges = |curve: &Curve| Vec::from_iter(curve.bands.iter().filter_map(|band| band.last().copied()));
        a.points.len() == b.points.len()
            && edges(a).iter().zip(edges(b)).all(|(a, b)| near(a.1, b.1) && near(a.2, b.2))
            && a.points.iter().zip(&b.points).all(|(a, b)| near(a.0, b.0) && near(a.1, b.1))
    };
    let mut groups: Vec<Vec<&Curve>> = Vec::new();
    for curve in curves.iter().filter(|curve| !curve.points.is_empty()) {
        match groups.iter_mut().find(|group| same(group[0], curve)) {
            Some(group) => group.push(curve),
            None => groups.push(vec![curve]),
        }
    }
    let name = |group: &[&Curve]| Vec::from_iter(group.iter().map(|it| &*it.name)).join(" = ");
    groups.iter().map(|group| Curve { name: name(group), ..group[0].clone() }).collect()
}
