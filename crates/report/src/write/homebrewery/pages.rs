//! Shares pieces among columns and pages, in order, so as to leave the least room empty.
//!
//! This is a shortest path, as in Knuth and Plass's line breaking: each step adds a band to a page or turns the page,
//! and costs the height that it takes, with more for any hole that it leaves.

use std::collections::BTreeMap;

use super::pieces::{LINE, PAGE_HEIGHT, Piece, Shape};

/// A hole of this many pixels costs twice its height, and larger ones ever more.
const TOLERATED_HOLE: f64 = 100.0;
/// Pages that are this nearly as full as each other are not told apart.
const GRAIN: f64 = 8.0;
/// In one band of columns.
const MOST_PIECES: usize = 30;
const FEWEST_LINES: f64 = 8.0;

pub enum Band<'a> {
    Wide(&'a Shape),
    Columns(Vec<&'a Shape>),
}

/// The last step of the cheapest way to lay out the pieces before some place.
#[derive(Clone, Copy, Default)]
struct Way<'a> {
    cost: f64,
    /// Of the last page.
    used: f64,
    /// The place where the last band starts, and the key of the way to there.
    from: (usize, Key),
    starts_page: bool,
    /// That band's piece, unless it is in columns.
    wide: Option<&'a Shape>,
}

/// How full the page is, in grains, and whether it ends in columns. Two bands of those would run together.
type Key = (u32, bool);

pub fn lay_out(pieces: &[Piece]) -> Vec<Vec<Band<'_>>> {
    let mut ways: Vec<BTreeMap<Key, Way>> = vec![BTreeMap::new(); pieces.len() + 1];
    ways[0].insert(Key::default(), Way::default());
    for start in 0..pieces.len() {
        let (earlier, later) = ways.split_at_mut(start + 1);
        let is_led = start > 0 && pieces[start - 1].leads;
        let turned = earlier[start].iter().map(|(key, way)| (*key, way.cost + hole(PAGE_HEIGHT - way.used)));
        // Only a piece that is too tall to share a page is parted from its heading.
        let parting = if is_led { 100.0 * PAGE_HEIGHT } else { 0.0 };
        let turned = turned.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(key, cost)| (key, cost + parting, 0.0, true));
        let carried_on = earlier[start].iter().map(|(key, way)| (*key, way.cost, way.used, false));
        let bands = bands(pieces, start);
        for (key, cost, used, starts_page) in carried_on.chain(turned) {
            for &(end, band) in &bands {
                let (used, is_columns) = (used + band.used, band.wide.is_none());
                let fits = used <= PAGE_HEIGHT || (starts_page && end == start + 1);
                if fits && !(is_columns && key.1 && !starts_page) {
                    let way = Way { cost: cost + band.cost, used, from: (start, key), starts_page, ..band };
                    let known = later[end - start - 1].entry(((used / GRAIN) as u32, is_columns)).or_insert(way);
                    *known = if way.cost < known.cost { way } else { *known };
                }
            }
        }
    }
    pages(pieces, &ways)
}

fn hole(height: f64) -> f64 {
    height.max(0.0) + height.powi(2) / TOLERATED_HOLE
}

/// Each band that can start at a place, with the place after it.
fn bands(pieces: &[Piece], start: usize) -> Vec<(usize, Way<'_>)> {
    let across = pieces[start].across.iter();
    let wide =
        |shape| Way { wide: Some(shape), cost: shape.height + shape.demerit, used: shape.height, ..Way::default() };
    let mut bands = Vec::from_iter(across.map(|shape| (start + 1, wide(shape))));
    let fitting = pieces[start..].iter().take(MOST_PIECES).map_while(|it| Some((it, it.in_column.as_ref()?.height)));
    let fitting = Vec::from_iter(fitting);
    // A heading goes across the page, if what it introduces does.
    let runs = (1..=fitting.len()).map(|count| &fitting[..count]);
    bands.extend(runs.filter(|run| run.last().is_some_and(|(it, _)| it.flows || !it.leads)).map(|run| {
        let whole: f64 = run.iter().map(|(_, height)| height).sum();
        let used = taller_column(run, whole);
        // A few lines read better across the page than in two stubs.
        let stubs = (FEWEST_LINES * LINE - whole).max(0.0);
        (
            start + run.len(),
            Way { cost: (whole + hole(2.0 * used - whole)) / 2.0 + hole(stubs), used, ..Way::default() },
        )
    }));
    bands
}

/// The height of two columns that are as even as they can be. A paragraph leaves two lines or more in each.
fn taller_column(run: &[(&Piece, f64)], whole: f64) -> f64 {
    let (mut above, mut least) = (0.0, whole);
    for &(piece, height) in run {
        let inside = (2..(height / LINE) as usize).rev().skip(1).map(|lines| (lines + 1) as f64 * LINE);
        let breaks = inside.filter(|_| piece.flows).chain((!piece.leads).then_some(height));
        least = breaks.map(|at| f64::max(above + at, whole - above - at + LINE)).fold(least, f64::min);
        above += height;
    }
    least
}

/// Follows the cheapest way back from the end.
fn pages<'a>(pieces: &'a [Piece], ways: &[BTreeMap<Key, Way<'a>>]) -> Vec<Vec<Band<'a>>> {
    let (mut pages, mut page, mut end) = (Vec::new(), Vec::new(), pieces.len());
    let mut last = ways[end].values().min_by(|a, b| a.cost.total_cmp(&b.cost));
    while let Some(way) = last.filter(|_| end > 0) {
        let (start, key) = way.from;
        let columns = || Band::Columns(pieces[start..end].iter().flat_map(|piece| &piece.in_column).collect());
        page.insert(0, way.wide.map_or_else(columns, Band::Wide));
        if way.starts_page || start == 0 {
            pages.insert(0, std::mem::take(&mut page));
        }
        (end, last) = (start, ways[start].get(&key));
    }
    pages
}
