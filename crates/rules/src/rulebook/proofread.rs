//! The slips that a table has whether or not a rule reads it.
//!
//! With no rule to say how the table is used, only what would be a slip to any reader counts. A price list can have two
//! rows at 5 gp, and a table of DCs can go from 10 to 15.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::seams::{self, End, Seam, SeamKind, intervals, seams};
use super::{Cell, Table};
use crate::language::Diagnostic;
use crate::quantity::{Dimension, Number};

/// In one table. More would not be read.
const MOST_SLIPS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SlipKind {
    Overlap,
    Gap,
    Repeat,
    Backwards,
    /// A first cell that is no number, among others that are.
    Unreadable,
    /// A missing or extra cell, or rows that are cut off.
    Layout,
}

#[derive(Clone, Debug)]
pub struct Slip {
    pub kind: SlipKind,
    pub problem: Diagnostic,
}

type Found = Vec<(SlipKind, Diagnostic)>;

impl Table {
    /// Each as a warning, in order. `totals` are what the dice in its header can roll, lowest first, if it has any.
    pub fn slips(&self, totals: &[Number]) -> Vec<Slip> {
        let keys: Vec<&Cell> = self.keys().collect();
        let numbered = keys.iter().filter(|cell| !cell.key.ranges.is_empty()).count();
        let has_range = intervals(keys.iter().copied()).iter().any(|(low, high, _)| low != high);
        let is_rolled = 2 * numbered > keys.len() && (has_range || !totals.is_empty() || self.counts_up(&keys));
        let mut found = if is_rolled { self.in_ranges(&keys, totals) } else { self.repeated_rows() };
        let short = self
            .rows
            .iter()
            .filter_map(|row| row[..self.written_columns()].iter().find(|cell| cell.is_missing())?.value.clone().err());
        // Where most rows are short, the last column is one for notes.
        let short: Vec<Diagnostic> = short.collect();
        let short = short.iter().filter(|_| 2 * short.len() <= self.rows.len());
        found.extend(self.faults.iter().chain(short).map(|fault| (SlipKind::Layout, fault.clone())));
        found.sort_by_key(|(_, problem)| problem.span.as_ref().map(|span| span.start));
        found.into_iter().take(MOST_SLIPS).map(|(kind, problem)| Slip { kind, problem: problem.warning() }).collect()
    }

    /// Whether the rows are numbered one by one, but for a slip or two.
    fn counts_up(&self, keys: &[&Cell]) -> bool {
        let is_plain = keys.iter().all(|cell| cell.key.dimension == Dimension::PLAIN);
        !self.is_list && is_plain && 6 * seams(&intervals(keys.iter().copied())).len() <= keys.len()
    }

    fn in_ranges(&self, keys: &[&Cell], totals: &[Number]) -> Found {
        // A table can have all of its ranges from high to low.
        let is_forwards = |cell: &&Cell| {
            let is_closed =
                |(low, high, _): &(End, End, _)| low != high && matches!((low, high), (End::At(..), End::At(..)));
            !cell.key.is_backwards && intervals(std::iter::once(*cell)).iter().any(is_closed)
        };
        let clashes = |seam: &Seam| !matches!(seam.kind, SeamKind::Gap(..));
        let is_style = !keys.iter().any(is_forwards) && !seams(&intervals(keys.iter().copied())).iter().any(clashes);
        let is_garbled =
            |cell: &&Cell| cell.key.ranges.is_empty() && cell.value.is_err() && cell.text.contains(char::is_numeric);
        let (faulty, sound): (Vec<&Cell>, Vec<&Cell>) =
            keys.iter().partition(|cell| is_garbled(cell) || (cell.key.is_backwards && !is_style));
        let mut found: Found = faulty.iter().map(|cell| faulty_key(cell)).collect();

        let all = intervals(sound.iter().copied());
        let seams = seams(&all);
        // Many repeats mean that the second column is a key too.
        let repeats = seams.iter().filter(|seam| matches!(seam.kind, SeamKind::Repeat)).count();
        if repeats > 1 && 4 * repeats > keys.len() {
            return [found, self.repeated_rows()].concat();
        }
        // A faulty key may have been meant to fill a gap, and so may a row in words.
        let has_all_keys =
            faulty.is_empty() && keys.iter().all(|cell| !cell.key.ranges.is_empty() || cell.text.is_empty());
        let ends = || all.iter().flat_map(|(low, high, _)| [low, high]);
        let is_d66 = ends().all(|end| matches!(end, End::At(number, _) if number.to_whole().is_some_and(on_d66)));
        // `1–10 years` is followed by `11–20`, with no day between them in mind.
        let is_counted = keys.iter().all(|cell| matches!(cell.key.dimension, Dimension::PLAIN | Dimension::MONEY));
        let is_rolled = |first: &Number, last: &Number| {
            if let Some((first, last)) = first.to_whole().zip(last.to_whole()).filter(|_| is_d66 && totals.is_empty()) {
                return (first..=last).any(on_d66);
            }
            let is_beyond =
                totals.first().is_none_or(|least| last < least) || totals.last().is_some_and(|most| first > most);
            is_beyond || totals.iter().any(|total| (first..=last).contains(&total))
        };
        let is_point = |cell: &&Cell| intervals(std::iter::once(*cell)).iter().all(|(low, high, _)| low == high);
        // `10`, `15` and `20+` are steps, each of which holds until the next.
        let are_steps =
            totals.is_empty() && 2 * seams.iter().filter(|seam| seam.cells.iter().any(is_point)).count() >= keys.len();
        for seam in seams.iter().take(10 * MOST_SLIPS) {
            let kind = match &seam.kind {
                SeamKind::Gap(first, last) if has_all_keys && is_counted && !are_steps && is_rolled(first, last) => {
                    SlipKind::Gap
                }
                SeamKind::Gap(..) => continue,
                // `10+` and `15+` are thresholds, of which the highest that is reached counts.
                SeamKind::Overlap if seam.cells.iter().all(|cell| is_threshold(cell)) => continue,
                SeamKind::Overlap => SlipKind::Overlap,
                SeamKind::Repeat => SlipKind::Repeat,
            };
            let problem = seam.problem(self);
            found.push((kind, if kind == SlipKind::Repeat { problem.help(REPEATED) } else { problem }));
        }
        if has_all_keys {
            found.extend(self.uncovered(&all, totals));
        }
        found
    }

    /// What the dice can roll below the first row and above the last, unless a modifier may move them.
    fn uncovered(&self, all: &[seams::Interval], totals: &[Number]) -> Found {
        let (Some((low, _, first)), Some((_, high, last))) = (all.first(), all.iter().max_by_key(|(_, high, _)| *high))
        else {
            return Found::new();
        };
        let below = &totals[..totals.partition_point(|total| End::At(total, 0) < *low)];
        let above = &totals[totals.partition_point(|total| End::At(total, 0) <= *high)..];
        let is_shifted = !below.is_empty() && totals.last().is_some_and(|most| *high > End::At(most, 0));
        let ends = [(below, first), (above, last)].into_iter().filter(|_| !is_shifted && !self.has_modifier());
        let slip = |(totals, cell): (&[Number], &&Cell)| {
            let problem = seams::missing(self, cell, totals.first()?, totals.last()?, Dimension::PLAIN);
            Some((SlipKind::Gap, problem.help("add a row, widen this one, or change the dice in the header")))
        };
        ends.filter_map(slip).collect()
    }

    fn repeated_rows(&self) -> Found {
        let mut seen = FxHashSet::default();
        let is_filled = |row: &&Vec<Cell>| row.len() > 1 && row[0].text.contains(char::is_alphanumeric);
        let mut repeats: Vec<&Vec<Cell>> = self.rows.iter().filter(is_filled).collect();
        repeats.retain(|row| !seen.insert(row.iter().map(|cell| cell.text.to_lowercase()).collect::<Vec<_>>()));
        repeats.iter().map(|row| (SlipKind::Repeat, seams::repeated(self, &row[0]).help(REPEATED))).collect()
    }
}

const REPEATED: &str = "remove one, or change its first cell";

fn on_d66(total: i64) -> bool {
    [total / 10, total % 10].iter().all(|die| (1..=6).contains(die))
}

fn is_threshold(cell: &Cell) -> bool {
    intervals(std::iter::once(cell)).iter().all(|(_, high, _)| *high == End::Highest)
}

fn faulty_key(cell: &Cell) -> (SlipKind, Diagnostic) {
    if !cell.key.is_backwards {
        return (SlipKind::Unreadable, seams::unreadable(cell));
    }
    let problem = Diagnostic::at(&cell.span, format!("the range `{}` runs backwards", cell.text));
    (SlipKind::Backwards, problem.help("put the lower number first, and see whether one of them is mistyped"))
}
