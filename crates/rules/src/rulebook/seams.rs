//! How the ranges in a column of keys meet: the gaps, overlaps and repeats between them.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use super::{Cell, Table};
use crate::language::syntax::Dispute;
use crate::language::{Cause, Diagnostic};
use crate::quantity::{Amount, Dimension, Number};

/// Where a range starts or ends. The second part puts an excluded end just inside its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum End<'a> {
    Lowest,
    At(&'a Number, i8),
    Highest,
}

/// A range, and the cell that has it.
pub type Interval<'a> = (End<'a>, End<'a>, &'a Cell);

/// Two cells that do not meet as they should.
pub struct Seam<'a> {
    pub kind: SeamKind,
    /// The one whose range starts lower comes first.
    pub cells: [&'a Cell; 2],
}

pub enum SeamKind {
    /// The first and last whole numbers between them.
    Gap(Number, Number),
    Overlap,
    Repeat,
}

impl<'a> Seam<'a> {
    /// The cell that is further down the table.
    pub fn later(&self) -> &'a Cell {
        let [first, second] = self.cells;
        if second.span.start > first.span.start { second } else { first }
    }

    pub fn problem(&self, table: &Table) -> Diagnostic {
        let [first, second] = self.cells;
        match &self.kind {
            SeamKind::Gap(low, high) => {
                let dimension = if second.key.dimension == Dimension::PLAIN { first } else { second }.key.dimension;
                missing(table, self.later(), low, high, dimension)
                    .help("add a row, or widen the range on either side of the gap")
            }
            SeamKind::Overlap => {
                Diagnostic::at(&self.later().span, format!("`{}` and `{}` overlap", first.text, second.text))
                    .help("change one of them, so that each number has one row")
            }
            SeamKind::Repeat => repeated(table, self.later()),
        }
    }
}

pub fn missing(table: &Table, beside: &Cell, first: &Number, last: &Number, dimension: Dimension) -> Diagnostic {
    let amount = |number: &Number| Amount { number: number.clone(), dimension };
    let numbers =
        if first == last { amount(first).to_string() } else { format!("{} to {}", amount(first), amount(last)) };
    Diagnostic::at(&beside.span, format!("`{}` has no row for {numbers}", table.name))
}

pub fn repeated(table: &Table, cell: &Cell) -> Diagnostic {
    Diagnostic::at(&cell.span, format!("`{}` has two rows for `{}`", table.name, cell.text))
        .help("remove one, or look them up by two keys, like `prices[rarity, kind]`")
}

/// The error for a key that cannot be read.
pub fn unreadable(cell: &Cell) -> Diagnostic {
    let is_date = cell.value.as_ref().is_err_and(|problem| problem.is(Cause::SpreadsheetDate));
    cell.value.clone().err().filter(|_| is_date).unwrap_or_else(|| {
        Diagnostic::at(&cell.span, format!("`{:.60}` cannot be read as a number or a range", cell.text))
            .help("write it like `7`, `5–9`, `21+` or `9 or less`")
    })
}

fn end_of<'a>(bound: &'a Bound<Number>, open: End<'a>, inward: i8) -> End<'a> {
    match bound {
        Included(number) => End::At(number, 0),
        Excluded(number) => End::At(number, inward),
        Unbounded => open,
    }
}

impl SeamKind {
    pub fn dispute(&self) -> Option<Dispute> {
        match self {
            Self::Gap(..) => Some(Dispute::Gaps),
            Self::Overlap => Some(Dispute::Overlaps),
            Self::Repeat => None,
        }
    }
}

pub fn ends((low, high): &(Bound<Number>, Bound<Number>)) -> (End<'_>, End<'_>) {
    (end_of(low, End::Lowest, 1), end_of(high, End::Highest, -1))
}

impl End<'_> {
    /// The end of a range that touches this one, just below it or just above.
    pub fn beside(self, step: i8) -> Option<Self> {
        if let Self::At(number, at) = self { Some(Self::At(number, at + step)) } else { None }
    }

    pub fn bound(self) -> Bound<Number> {
        match self {
            Self::At(number, 0) => Included(number.clone()),
            Self::At(number, _) => Excluded(number.clone()),
            Self::Lowest | Self::Highest => Unbounded,
        }
    }
}

/// The cells' ranges, lowest first.
pub fn intervals<'a>(cells: impl Iterator<Item = &'a Cell>) -> Vec<Interval<'a>> {
    let ranges = cells.flat_map(|cell| cell.key.ranges.iter().map(ends).map(move |(low, high)| (low, high, cell)));
    let mut all: Vec<Interval> = ranges.collect();
    all.sort_by_key(|(low, ..)| *low);
    all
}

/// Compares each range with the one that reaches furthest before it.
pub fn seams<'a>(all: &[Interval<'a>]) -> Vec<Seam<'a>> {
    let (Some(mut furthest), mut found) = (all.first().copied(), Vec::new()) else { return Vec::new() };
    for &(low, high, cell) in &all[1..] {
        let (start, end, other) = furthest;
        let kind = match low > end {
            true => between(end, low),
            false => Some(if (low, high) == (start, end) { SeamKind::Repeat } else { SeamKind::Overlap }),
        };
        found.extend(kind.map(|kind| Seam { kind, cells: [other, cell] }));
        if high > end {
            furthest = (low, high, cell);
        }
    }
    found
}

fn between(end: End, start: End) -> Option<SeamKind> {
    let (End::At(end, open), End::At(start, late)) = (end, start) else { return None };
    let first = if open < 0 { end.ceil() } else { &end.floor() + &Number::ONE };
    let last = if late > 0 { start.floor() } else { &start.ceil() - &Number::ONE };
    (first <= last).then_some(SeamKind::Gap(first, last))
}
