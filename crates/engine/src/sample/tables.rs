//! Outcome tables, ready to draw from.
//!
//! A trial's row is *packed* into 32-bit cells while it is walked, since the size of the tables decides the speed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::alias::Alias;
use crate::graph::{Junction, MOST_REGISTERS, Network, RowSet};

/// No threshold and no step may pass this, and no outcome twice this.
pub const LARGEST_STEP: i64 = 1 << 28;
/// The last cell of a packed row has its node in these bits, then the number of its mask, and a sign if it has stopped.
pub const NODE_BITS: u32 = 20;
pub const MASK_BITS: u32 = 11;
const OUTCOME_BITS: u32 = 20;

/// Some slots in a row. It is two numbers, and not a struct, so that a list of empty ones takes no time to make.
pub type Table = (u32, u32);

/// Tables share their outcomes, which keeps them within a processor's caches.
pub struct Tables {
    /// The length of a packed row.
    pub width: usize,
    /// Each slot of an alias table has the top of its threshold, then the numbers of its two outcomes. The whole
    /// threshold is kept apart, as only one draw in millions needs it.
    slots: Vec<u64>,
    thresholds: Vec<u64>,
    /// What each outcome adds to a packed row, and for each set of resets, what is kept of the row before that.
    pub outcomes: Vec<i32>,
    pub masks: Vec<i32>,
    /// The most that any outcome adds or takes, even on its way, and the most that it adds to each cell.
    pub largest: i64,
    pub most_added: Vec<i64>,
    /// Each node's own table. A test or a stop has one that leads back to it.
    pub plain: Vec<Table>,
    known: RowSet,
    resets: IndexSet<u32, FxBuildHasher>,
}

impl Tables {
    pub fn new(steps: &Network<f64>) -> Self {
        let (width, known) = ((steps.width + 1).next_multiple_of(4), RowSet::new(steps.width + 1));
        let (slots, thresholds, outcomes, masks, plain, resets) = Default::default();
        let most_added = vec![0; steps.width];
        let mut tables =
            Self { width, slots, thresholds, outcomes, masks, largest: 1, most_added, plain, known, resets };
        for node in 0..steps.nodes.len() {
            let (mut rows, mut chances) = (Vec::new(), Vec::new());
            for link in steps.links(node) {
                rows.extend(link.adds.iter().copied().chain([link.next as i64 | i64::from(link.resets) << 32]));
                chances.push(link.weight);
            }
            if chances.is_empty() {
                rows.extend(std::iter::repeat_n(0, steps.width).chain([node as i64]));
                chances.push(1.0);
            }
            let table = tables.add(steps, &rows, &Alias::new(&chances));
            tables.plain.push(table);
        }
        tables
    }

    /// The rows are as a propagation gives them, in the order of the alias table's weights.
    pub fn add(&mut self, steps: &Network<f64>, rows: &[i64], alias: &Alias) -> Table {
        let number = |row: &[i64]| {
            let (number, is_new) = self.known.insert(row);
            if is_new {
                let (adds, resets) = (&row[..steps.width], (row[steps.width] >> 32) as u32 % (1 << MOST_REGISTERS));
                let (mask, is_new) = self.resets.insert_full(resets);
                let is_kept = |cell: usize| cell < adds.len() && (cell >= MOST_REGISTERS || resets >> cell & 1 == 0);
                self.masks.extend((0..if is_new { self.width } else { 0 }).map(|cell| -i32::from(is_kept(cell))));
                self.largest = adds.iter().fold(self.largest, |largest, add| largest.max(add.abs()));
                self.most_added.iter_mut().zip(adds).for_each(|(most, add)| *most = *add.max(most));
                self.outcomes.extend(adds.iter().map(|&add| add as i32));
                self.outcomes.resize((number + 1) * self.width - 1, 0);
                let is_stop = matches!(steps.nodes[node_of(row)], Junction::Stop(_));
                self.outcomes.push((node_of(row) | mask << NODE_BITS) as i32 | i32::from(is_stop) << 31);
            }
            number as u32
        };
        let numbers: Vec<u32> = rows.chunks_exact(steps.width + 1).map(number).collect();
        self.add_numbered(&numbers, alias)
    }

    fn add_numbered(&mut self, numbers: &[u32], alias: &Alias) -> Table {
        for ((threshold, other), &own) in alias.slots().zip(numbers) {
            let top = threshold >> (2 * OUTCOME_BITS) << (2 * OUTCOME_BITS);
            self.slots.push(top | u64::from(numbers[other]) << OUTCOME_BITS | u64::from(own));
            self.thresholds.push(threshold);
        }
        ((self.slots.len() - numbers.len()) as u32, numbers.len() as u32)
    }

    /// Whether this many more outcomes can be numbered.
    pub fn has_room_for(&self, outcomes: usize) -> bool {
        (self.outcomes.len() / self.width + outcomes) >> OUTCOME_BITS == 0
    }

    /// The number of the outcome that these random bits choose.
    #[inline(always)]
    pub fn pick(&self, (first, len): Table, bits: u64) -> u32 {
        let product = u128::from(bits) * u128::from(len);
        let (place, rest) = (first as usize + (product >> 64) as usize, product as u64);
        let slot = self.slots[place];
        let threshold = if (rest ^ slot) >> (2 * OUTCOME_BITS) == 0 { self.thresholds[place] } else { slot };
        std::hint::select_unpredictable(rest < threshold, slot, slot >> OUTCOME_BITS) as u32 % (1 << OUTCOME_BITS)
    }

    /// What an outcome keeps of a row, and what it then adds.
    pub fn outcome(&self, number: u32) -> (&[i32], &[i32]) {
        let adds = &self.outcomes[number as usize * self.width..][..self.width];
        (&self.masks[mask_of(adds) * self.width..][..self.width], adds)
    }
}

/// The node that a trial's row is at, or that an outcome of a propagation leads to.
#[inline(always)]
pub fn node_of(row: &[i64]) -> usize {
    row[row.len() - 1] as u32 as usize
}

#[inline(always)]
pub fn packed_node(row: &[i32]) -> usize {
    row[row.len() - 1] as usize % (1 << NODE_BITS)
}

#[inline(always)]
pub fn mask_of(outcome: &[i32]) -> usize {
    (outcome[outcome.len() - 1] as usize >> NODE_BITS) % (1 << MASK_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_far_rarer_than_a_slot_can_show_is_drawn_just_as_often_as_it_should_be() {
        let (slots, thresholds, outcomes, masks, plain, resets) = Default::default();
        let (known, most_added) = (RowSet::new(1), Vec::new());
        let mut tables =
            Tables { width: 4, slots, thresholds, outcomes, masks, largest: 1, most_added, plain, known, resets };
        let table = tables.add_numbered(&[7, 9], &Alias::new(&[2f64.powi(-40), 1.0 - 2f64.powi(-40)]));
        assert_eq!(
            [0, (1 << 24) - 1, 1 << 24, 1 << 50, u64::MAX].map(|bits| tables.pick(table, bits)),
            [7, 7, 9, 9, 9]
        );
    }
}
