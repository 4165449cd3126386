//! Rows that claim the same numbers, and the ruling that gives those to one of them.

use std::sync::Arc;

use super::seams::{End, Seam, SeamKind, intervals, seams};
use super::{Cell, Rulebook, Table};
use crate::language::syntax::Winner;

pub struct Overlap<'a> {
    /// In the table's order.
    pub cells: [&'a Cell; 2],
    /// The row that starts higher, as with `10+` and `15+`, or else the one that ends lower.
    pub likelier: Winner,
}

impl Table {
    /// Those in its first column that have not been ruled on.
    pub fn overlaps(&self) -> Vec<Overlap<'_>> {
        let seams = seams(&intervals(self.keys())).into_iter();
        seams.filter(|seam| matches!(seam.kind, SeamKind::Overlap)).map(Overlap::at).collect()
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter_map(|row| row.first())
    }

    /// A row that would be left with no number keeps its own, so that the slip is still reported.
    fn give_overlaps_to(&mut self, winner: Winner) {
        let written: Vec<Cell> = self.keys().cloned().collect();
        let mut cells = Vec::from_iter(self.rows.iter_mut().filter_map(|row| row.first_mut()).zip(&written));
        if winner == Winner::Later {
            cells.reverse();
        }
        let mut unclaimed = vec![(End::Lowest, End::Highest)];
        for (cell, written) in cells {
            let ranges = intervals(std::iter::once(written)).into_iter();
            let won = Vec::from_iter(ranges.flat_map(|(low, high, _)| claim(&mut unclaimed, low, high)));
            if !won.is_empty() {
                cell.key.ranges = won.into_iter().map(|(low, high)| (low.bound(), high.bound())).collect();
            }
        }
    }
}

impl<'a> Overlap<'a> {
    fn at(seam: Seam<'a>) -> Self {
        let rank =
            |cell| intervals(std::iter::once(cell)).first().map(|&(low, high, _)| (low, std::cmp::Reverse(high)));
        let mut cells = seam.cells;
        cells.sort_by_key(|cell| cell.span.start);
        Self { cells, likelier: if rank(cells[0]) > rank(cells[1]) { Winner::Earlier } else { Winner::Later } }
    }
}

/// Takes whatever lies from `low` to `high` out of some ranges, which are in order.
fn claim<'a>(ranges: &mut Vec<(End<'a>, End<'a>)>, low: End<'a>, high: End<'a>) -> Vec<(End<'a>, End<'a>)> {
    let first = ranges.partition_point(|(_, end)| *end < low);
    let touched = &ranges[first..][..ranges[first..].partition_point(|(start, _)| *start <= high)];
    let won = Vec::from_iter(touched.iter().map(|&(start, end)| (start.max(low), end.min(high))));
    let beside = |end, step: i8| if let End::At(number, at) = end { Some(End::At(number, at + step)) } else { None };
    let below = touched.first().map(|(start, _)| *start).zip(beside(low, -1));
    let above = beside(high, 1).zip(touched.last().map(|(_, end)| *end));
    ranges.splice(first..first + won.len(), below.into_iter().chain(above).filter(|(start, end)| start <= end));
    won
}

pub fn settle(book: &mut Rulebook) {
    for (name, &winner) in &book.overlaps {
        if let Some(table) = book.tables.get_mut(name).filter(|table| !table.overlaps().is_empty()) {
            Arc::make_mut(table).give_overlaps_to(winner);
        }
    }
}
