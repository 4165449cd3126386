//! Numbers that two rows claim, or that fall between two, and the ruling that gives those to one of them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::seams::{End, Seam, SeamKind, ends, intervals, seams};
use super::{Cell, Rulebook, Table};
use crate::language::syntax::{Dispute, Winner};

pub struct Disputed<'a> {
    /// In the table's order.
    pub cells: [&'a Cell; 2],
    /// The highest row that a number has reached, as with `10+` and `15+`, or `10` and `15`.
    pub likelier: Winner,
}

impl Table {
    /// Those in its first column that have not been ruled on. A repeated row is to be mended first, as it may be their cause.
    pub fn disputed(&self, dispute: Dispute) -> Vec<Disputed<'_>> {
        let seams = seams(&intervals(self.keys()));
        let has_repeat = seams.iter().any(|seam| matches!(seam.kind, SeamKind::Repeat));
        seams.into_iter().filter(|seam| !has_repeat && seam.kind.dispute() == Some(dispute)).map(Disputed::at).collect()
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

    fn give_gaps_to(&mut self, winner: Winner) {
        let mut ranges = Vec::from_iter(self.keys().enumerate().flat_map(|(row, cell)| {
            cell.key.ranges.iter().map(ends).enumerate().map(move |(place, (low, high))| (low, high, row, place))
        }));
        ranges.sort();
        let widened = ranges.windows(2).filter(|pair| pair[0].1 < pair[1].0).filter_map(|pair| {
            let [(low, end, lower, first), (start, high, higher, second)] = [pair[0], pair[1]];
            Some(match (lower < higher) == (winner == Winner::Earlier) {
                true => (lower, first, (low.bound(), start.beside(-1)?.bound())),
                false => (higher, second, (end.beside(1)?.bound(), high.bound())),
            })
        });
        for (row, place, range) in Vec::from_iter(widened) {
            self.rows[row][0].key.ranges[place] = range;
        }
    }
}

impl<'a> Disputed<'a> {
    fn at(seam: Seam<'a>) -> Self {
        let rank = |cell: &'a Cell| cell.key.ranges.first().map(ends).map(|(low, high)| (low, Reverse(high)));
        let mut cells = seam.cells;
        cells.sort_by_key(|cell| cell.span.start);
        let is_earlier = (rank(cells[0]) > rank(cells[1])) == matches!(seam.kind, SeamKind::Overlap);
        Self { cells, likelier: if is_earlier { Winner::Earlier } else { Winner::Later } }
    }
}

/// Takes whatever lies from `low` to `high` out of some ranges, which are in order.
fn claim<'a>(ranges: &mut Vec<(End<'a>, End<'a>)>, low: End<'a>, high: End<'a>) -> Vec<(End<'a>, End<'a>)> {
    let first = ranges.partition_point(|(_, end)| *end < low);
    let touched = &ranges[first..][..ranges[first..].partition_point(|(start, _)| *start <= high)];
    let won = Vec::from_iter(touched.iter().map(|&(start, end)| (start.max(low), end.min(high))));
    let below = touched.first().map(|(start, _)| *start).zip(low.beside(-1));
    let above = high.beside(1).zip(touched.last().map(|(_, end)| *end));
    ranges.splice(first..first + won.len(), below.into_iter().chain(above).filter(|(start, end)| start <= end));
    won
}

pub fn settle(book: &mut Rulebook) {
    // Gaps are found between neighbours, which needs the overlaps to be gone.
    for dispute in Dispute::ALL {
        for ((name, _), &winner) in book.disputes.iter().filter(|((_, ruled), _)| *ruled == dispute) {
            let Some(table) = book.tables.get_mut(name).filter(|it| !it.disputed(dispute).is_empty()) else { continue };
            match dispute {
                Dispute::Overlaps => Arc::make_mut(table).give_overlaps_to(winner),
                Dispute::Gaps => Arc::make_mut(table).give_gaps_to(winner),
            }
        }
    }
}
