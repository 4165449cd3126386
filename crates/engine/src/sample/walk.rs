//! The inner loop: takes a batch of trials through their tables, a draw each in turn.
//!
//! One trial's draws are a chain of dependent loads. Taking turns lets the processor overlap those of many trials.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Sampler;
use super::batch::Batch;
use crate::graph::{LANE_LIMIT, MOST_REGISTERS};
use crate::program::overflow;
use crate::rolling::endless;
use downtime_rules::language::Diagnostic;

/// A step is at most twice the lane limit, so this many cannot overflow between checks.
const ROUNDS_PER_CHECK: u32 = 16;
const MOST_ROUNDS_WITHOUT_TIME: u32 = 1 << 15;
const MOST_ROUNDS: u32 = 1 << 21;

/// Applies an outcome to a trial's row.
#[inline(always)]
pub fn apply(row: &mut [i64], outcome: &[i64]) {
    let last = row.len() - 1;
    let (next, mut resets) = (outcome[last] as u32, (outcome[last] >> 32) as u32 % (1 << MOST_REGISTERS));
    while resets != 0 {
        row[resets.trailing_zeros() as usize] = 0;
        resets &= resets - 1;
    }
    row.iter_mut().zip(outcome).for_each(|(value, add)| *value = value.wrapping_add(*add));
    row[last] = next.into();
}

impl Sampler<'_> {
    /// Walks every row to a stop. All are drained, since keeping only the first to stop would favour short trials.
    /// Returns how many draws that took.
    pub(super) fn walk(
        &self,
        rows: &mut [i64],
        batch: &mut Batch,
        random: &mut Xoshiro256PlusPlus,
    ) -> Result<u64, Diagnostic> {
        let stride = self.stride;
        let node = |rows: &[i64], start: u32| rows[start as usize + stride - 1] as usize;
        let is_prompt = self.schedule.deferred.iter().any(|deferred| deferred.is_prompt);
        let mut live: Vec<u32> = (0..rows.len() as u32).step_by(stride).collect();
        batch.settle_registers(rows, &live, random);
        live.retain(|&start| node(rows, start) >= self.stops);
        let (mut rounds, mut draws, mut watched) = (0u32, 0, None);
        while !live.is_empty() {
            draws += live.len() as u64;
            let drawing = if is_prompt { live.clone() } else { Vec::new() };
            // A row of a fixed length is added in a few wide instructions.
            let still_live = match stride {
                2 => self.round::<2>(rows, &mut live, random),
                4 => self.round::<4>(rows, &mut live, random),
                6 => self.round::<6>(rows, &mut live, random),
                8 => self.round::<8>(rows, &mut live, random),
                10 => self.round::<10>(rows, &mut live, random),
                12 => self.round::<12>(rows, &mut live, random),
                _ => self.round::<0>(rows, &mut live, random),
            };
            live.truncate(still_live);
            batch.settle_registers(rows, &drawing, random);
            rounds += 1;
            let Some(&first) = live.first().filter(|_| rounds % ROUNDS_PER_CHECK == 0) else { continue };
            let rule = || &self.program.code[self.graph.nodes[self.nodes[node(rows, first)]].at].span;
            let sizes = live
                .iter()
                .flat_map(|&start| &rows[start as usize..][..stride])
                .fold(0, |all, value| all | (value ^ (value >> 63)));
            if sizes > 2 * LANE_LIMIT {
                return Err(overflow().or_at(rule()));
            }
            if rounds % MOST_ROUNDS_WITHOUT_TIME == 0 {
                let now = Some((first, rows[first as usize]));
                if now == watched || rounds >= MOST_ROUNDS {
                    return Err(endless(rule(), now == watched));
                }
                watched = now;
            }
        }
        Ok(draws)
    }

    /// One draw for each live row. Those that go on are moved to the front, and counted. A `STRIDE` of 0 is any.
    ///
    /// Choosing, drawing and adding are separate passes, which keeps each chain of loads short.
    #[inline(never)]
    fn round<const STRIDE: usize>(&self, rows: &mut [i64], live: &mut [u32], random: &mut Xoshiro256PlusPlus) -> usize {
        const GROUP: usize = 64;
        let stride = if STRIDE == 0 { self.stride } else { STRIDE };
        let (stations, stops) = (&self.stations[..], self.stops);
        let (mut local, mut kept) = (random.clone(), 0);
        let (mut starts, mut tables, mut outcomes) =
            ([0; GROUP], [&self.first; GROUP], [&self.first.rows[..stride]; GROUP]);
        for first in (0..live.len()).step_by(GROUP) {
            let starts = &mut starts[..GROUP.min(live.len() - first)];
            starts.copy_from_slice(&live[first..first + starts.len()]);
            for (&start, table) in starts.iter().zip(&mut tables) {
                let row = &rows[start as usize..][..stride];
                let number = row[stride - 1] as usize;
                let station = stations[number].get().unwrap_or_else(|| self.make_station(number));
                let choice = station.choose(row);
                *table = station.tables[choice].get().unwrap_or_else(|| self.make_table(number, station, choice));
            }
            for (table, outcome) in tables[..starts.len()].iter().zip(&mut outcomes) {
                *outcome = &table.rows[table.alias.pick(local.next_u64()) * stride..][..stride];
            }
            for (&start, outcome) in starts.iter().zip(&outcomes) {
                apply(&mut rows[start as usize..][..stride], &outcome[..stride]);
                live[kept] = start;
                kept += usize::from(outcome[stride - 1] as u32 as usize >= stops);
            }
        }
        *random = local;
        kept
    }
}
