//! The inner loop: takes a batch of trials through their tables, a draw each in turn.
//!
//! One trial's draws are a chain of dependent loads. Taking turns lets the processor overlap those of many trials. For
//! the same reason, no loop that waits on a table stores to a place that depends on it.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Sampler;
use super::batch::Batch;
use super::tables::{LARGEST_STEP, Table, mask_of, packed_node};
use crate::record::BATCH;
use crate::rolling::endless;
use downtime_rules::language::Diagnostic;

const MOST_ROUNDS_PACKED: i64 = 1 << 10;
const MOST_ROUNDS_WITHOUT_TIME: u64 = 1 << 15;
const MOST_ROUNDS: u64 = 1 << 21;
/// A register is packed as this if it is any further from 0. It moves by two of the largest steps at most while it is
/// packed, and by two more within a draw, so it neither overflows nor meets a threshold.
const FAR: i64 = 11 * LARGEST_STEP / 2;

/// Sees a batch, and which of its trials are still going, before each round. Says whether to go on.
pub type Watcher<'a> = &'a mut dyn FnMut(&Batch, &[usize]) -> bool;

impl Sampler<'_> {
    /// Walks every trial to a stop. All are drained, since keeping only the first to stop would favour short trials.
    /// Returns how many draws it made.
    pub(super) fn walk(
        &self,
        batch: &mut Batch,
        random: &mut Xoshiro256PlusPlus,
        mut watcher: Option<Watcher>,
    ) -> Result<u64, Diagnostic> {
        let packable = (2 * LARGEST_STEP / self.tables.largest).min(MOST_ROUNDS_PACKED) as u64;
        let mut live = Vec::from_iter(0..batch.nodes.len());
        let (mut rounds, mut most, mut draws, mut watched) = (0, 1, 0, None);
        loop {
            if watcher.is_some() {
                batch.settle_registers(&live, random);
            }
            let mut kept = 0;
            for place in 0..live.len() {
                live[kept] = live[place];
                kept += usize::from(!self.is_stop[batch.nodes[live[place]]]);
            }
            live.truncate(kept);
            if live.is_empty() || watcher.as_mut().is_some_and(|watch| !watch(batch, &live)) {
                return Ok(draws);
            }
            if rounds % MOST_ROUNDS_WITHOUT_TIME < most && rounds >= MOST_ROUNDS_WITHOUT_TIME {
                let now = Some((live[0], batch.total(0)[live[0]]));
                if now == watched || rounds >= MOST_ROUNDS {
                    let rule = &self.program.code[self.graph.nodes[batch.nodes[live[0]]].at].span;
                    return Err(endless(rule, now == watched));
                }
                watched = now;
            }
            most = match watcher {
                Some(_) => 1,
                None if self.drifts.is_empty() => packable,
                None => self.settle_urgent(batch, &live, most, random).min(packable),
            };
            // A row of a fixed length is added in a few wide instructions.
            draws += match self.tables.width {
                4 => self.walk_packed::<4>(batch, &live, most, random),
                8 => self.walk_packed::<8>(batch, &live, most, random),
                12 => self.walk_packed::<12>(batch, &live, most, random),
                16 => self.walk_packed::<16>(batch, &live, most, random),
                _ => self.walk_packed::<0>(batch, &live, most, random),
            };
            rounds += most;
        }
    }

    /// Packs the live trials for the `most` rounds. A `WIDTH` of 0 is any.
    fn walk_packed<const WIDTH: usize>(
        &self,
        batch: &mut Batch,
        live: &[usize],
        most: u64,
        random: &mut Xoshiro256PlusPlus,
    ) -> u64 {
        let (width, registers) = (if WIDTH == 0 { self.tables.width } else { WIDTH }, self.graph.registers);
        // The cells that nothing reads are packed as 0, and so come to hold their changes.
        let mut packed = vec![0; live.len() * width];
        packed.chunks_exact_mut(width).zip(live).for_each(|(row, &trial)| row[width - 1] = batch.nodes[trial] as i32);
        for lane in 0..registers.min(width) {
            let values = batch.total(lane);
            for (row, &trial) in packed.chunks_exact_mut(width).zip(live) {
                row[lane] = values[trial].clamp(-FAR, FAR) as i32;
            }
        }
        let draws = self.rounds::<WIDTH>(&mut packed, most, random);
        packed.chunks_exact(width).zip(live).for_each(|(row, &trial)| batch.nodes[trial] = packed_node(row));
        for (cell, &total) in self.cells.iter().enumerate().take(width) {
            let values = batch.total(total);
            for (row, &trial) in packed.chunks_exact(width).zip(live) {
                let (value, now) = (&mut values[trial], i64::from(row[cell]));
                // A register that was far from 0, and is not now, has been reset.
                *value = match cell < registers {
                    false => *value + now,
                    true if now.abs() <= 2 * LARGEST_STEP => now,
                    true => *value - (*value).clamp(-FAR, FAR) + now,
                };
            }
        }
        draws
    }

    /// Where the tests from a node lead a trial with these registers.
    pub(super) fn settle<T: Copy + Into<i64>>(&self, node: usize, registers: &[T]) -> usize {
        self.steps.settle(node, |lane| (registers[lane].into(), registers[lane].into()))
    }

    /// The table for a trial whose square has none.
    #[cold]
    fn table_past_tests(&self, row: &[i32], square: usize) -> Table {
        let node = self.settle(packed_node(row), row);
        let table = self.by_square[square - packed_node(row) + node];
        if table.1 > 0 { table } else { self.tables.plain[node] }
    }

    /// Draws for packed rows until all have stopped, or for the `most` rounds. Returns how many draws that was.
    #[inline(never)]
    fn rounds<const WIDTH: usize>(&self, packed: &mut [i32], most: u64, random: &mut Xoshiro256PlusPlus) -> u64 {
        let width = if WIDTH == 0 { self.tables.width } else { WIDTH };
        let (mut going, mut places) = (packed.to_vec(), Vec::from_iter(0..packed.len() / width));
        let (mut found, mut draws) = ([0; BATCH], 0);
        for round in 1..=most {
            self.choose::<WIDTH>(&going, &mut found[..places.len()], random);
            let stopped = apply::<WIDTH>(width, &mut going, &found, &self.tables.outcomes, &self.tables.masks);
            draws += places.len() as u64;
            // A trial that has stopped draws in vain until enough have for it to be worth closing the gaps.
            if 3 * stopped < places.len() && round < most {
                continue;
            }
            let mut kept = 0;
            for (row, &place) in going.chunks_exact(width).zip(&places) {
                packed[place * width..][..width].copy_from_slice(row);
            }
            for (row, at) in going.chunks_exact(width).zip(0..) {
                places[kept] = places[at];
                kept += usize::from(row[width - 1] >= 0);
            }
            places.truncate(kept);
            going.truncate(kept * width);
            for (row, &place) in going.chunks_exact_mut(width).zip(&places) {
                row.copy_from_slice(&packed[place * width..][..width]);
            }
            if kept == 0 {
                break;
            }
        }
        draws
    }

    /// Draws an outcome for each row.
    #[inline(never)]
    fn choose<const WIDTH: usize>(&self, rows: &[i32], found: &mut [u32], random: &mut Xoshiro256PlusPlus) {
        let width = if WIDTH == 0 { self.tables.width } else { WIDTH };
        found.fill(0);
        for axis in &self.grid.axes {
            let (offset, lane) = (axis.offset(), axis.lane.min(width - 1));
            rows.chunks_exact(width).zip(&mut *found).for_each(|(row, square)| *square += offset(row[lane].into()));
        }
        let (by_square, mut tables) = (&self.by_square[..], [(0, 0); BATCH]);
        for ((row, &offset), table) in rows.chunks_exact(width).zip(&*found).zip(&mut tables) {
            let square = packed_node(row) + (offset & !(row[width - 1] >> 31) as u32) as usize;
            *table = Some(by_square[square])
                .filter(|table| table.1 > 0)
                .unwrap_or_else(|| self.table_past_tests(row, square));
        }
        let mut local = random.clone();
        found
            .iter_mut()
            .zip(&tables)
            .for_each(|(outcome, &table)| *outcome = self.tables.pick(table, local.next_u64()));
        *random = local;
    }
}

/// Applies an outcome to each row. Returns how many have stopped.
#[inline(never)]
fn apply<const WIDTH: usize>(width: usize, rows: &mut [i32], found: &[u32], outcomes: &[i32], masks: &[i32]) -> usize {
    let (width, mut stopped) = (if WIDTH == 0 { width } else { WIDTH }, 0);
    for (row, &outcome) in rows.chunks_exact_mut(width).zip(found) {
        let adds = &outcomes[outcome as usize * width..][..width];
        let mask = &masks[mask_of(adds) * width..][..width];
        (0..width).for_each(|cell| row[cell] = (row[cell] & mask[cell]).wrapping_add(adds[cell]));
        stopped += usize::from(adds[width - 1] < 0);
    }
    stopped
}
