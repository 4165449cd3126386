//! What a pilot has found that one call comes to, by a hash of its arguments.

use super::code::Outcomes;
use super::ladder::Ladder;

/// Past this, looking a result up takes nearly as long as working it out.
const MOST_KEYS: usize = 100_000;
/// There are at least this many slots for each key, so that a search nearly always ends at the first that it tries.
const SLOTS_A_KEY: usize = 6;
/// So few keys stay in the fastest cache however far apart they are, and get more slots still.
const FEW_KEYS: usize = 200;
const EMPTY: (u64, f64) = (0, f64::NAN);

/// Mixes one more argument into a key. Among as many keys as are kept, two are the same with a chance below 10⁻⁹.
#[inline(always)]
pub fn mix(key: u64, argument: f64) -> u64 {
    // Adding 0 turns -0 into 0. Round numbers differ only in their high bits, so those are folded in.
    let bits = key ^ (argument + 0.0).to_bits();
    (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The key of no arguments.
pub const FIRST_KEY: u64 = 0x243f_6a88_85a3_08d3;

/// A table with open addressing. A general map takes several times as long, and most calls are nothing but a search.
#[derive(Clone)]
pub struct Memory {
    /// Each key, with its value. For a call that rolls, that is a place in `odds`, or NaN if it has to be rolled.
    slots: Vec<(u64, f64)>,
    keys: usize,
    pub odds: Vec<Outcomes>,
    /// The same by the argument, for a call whose only one is a whole number, and those as a ladder.
    pub by_argument: Vec<(f64, f64)>,
    pub ladder: Option<Ladder>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { slots: vec![EMPTY; 64], keys: 0, odds: Vec::new(), by_argument: Vec::new(), ladder: None }
    }
}

impl Memory {
    /// The slot that has the key, or else the one that would.
    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        let mut slot = (key >> (self.slots.len() as u64 - 1).leading_zeros()) as usize;
        while self.slots[slot].0 != key && self.slots[slot].0 != EMPTY.0 {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// NaN if it is not known.
    #[inline(always)]
    pub fn get(&self, key: u64) -> f64 {
        self.slots[self.slot(key)].1
    }

    pub fn build_ladder(&mut self) {
        // Past 2⁵³ the next whole number is no different, and a variable that is not set is NaN.
        self.by_argument.retain(|(argument, _)| argument.abs() < 1e15);
        self.by_argument.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.ladder = (!self.by_argument.is_empty()).then(|| Ladder::through(&self.by_argument));
    }

    pub fn has_room_for(&self, key: u64) -> bool {
        self.keys < MOST_KEYS && self.slots[self.slot(key)].0 != key
    }

    pub fn insert(&mut self, key: u64, value: f64) {
        (self.keys, self.ladder) = (self.keys + 1, None);
        let wanted = self.keys * if self.keys < FEW_KEYS { 8 * SLOTS_A_KEY } else { SLOTS_A_KEY };
        let larger = (wanted > self.slots.len()).then(|| vec![EMPTY; 4 * self.slots.len()]);
        let before = larger.map(|larger| std::mem::replace(&mut self.slots, larger)).unwrap_or_default();
        for entry in before.into_iter().filter(|(key, _)| *key != EMPTY.0).chain([(key, value)]) {
            let slot = self.slot(entry.0);
            self.slots[slot] = entry;
        }
    }
}
