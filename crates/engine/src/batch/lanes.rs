//! Registers and masks, which have one lane for each trial of a batch, and the dice that fill a register.

use fearless_simd::{f64x8, mask64x8, prelude::*, u64x8};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Enough to spread the cost of choosing a step, and few enough for the registers to stay in the fastest cache. A
/// lane's number is a byte.
pub const LANES: usize = 256;
/// Lanes are worked on in groups of eight, whatever the width of the processor's own vectors.
pub const GROUPS: usize = LANES / 8;
const WORDS: usize = LANES / 64;

#[derive(Clone)]
#[repr(align(64))]
pub struct Register(pub [[f64; 8]; GROUPS]);

impl Register {
    pub const fn full_of(value: f64) -> Self {
        Self([[value; 8]; GROUPS])
    }
}

impl std::ops::Index<usize> for Register {
    type Output = f64;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0.as_flattened()[lane]
    }
}

impl std::ops::IndexMut<usize> for Register {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f64 {
        &mut self.0.as_flattened_mut()[lane]
    }
}

/// For each byte, the places of its bits, a byte each.
static PLACES: [u64; 256] = {
    let (mut places, mut byte) = ([0; 256], 1);
    while byte < 256 {
        places[byte] = places[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    places
};

/// A set of lanes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Mask([u64; WORDS]);

impl Mask {
    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    #[inline(always)]
    fn combine(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    #[inline(always)]
    pub fn except(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// In rising order.
    #[inline(always)]
    pub fn lanes(mut self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = std::mem::take(self.0.get_mut(word)?);
            }
            let lane = word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(lane)
        })
    }

    /// The same as a list. A loop over it is mispredicted once, where one over the bits is for each word.
    #[inline(always)]
    pub fn listed(self, room: &mut [u8; LANES + 8]) -> &[u8] {
        let mut count = 0;
        for (group, bits) in self.bytes().into_iter().enumerate() {
            let lanes = PLACES[usize::from(bits)] + 0x0808_0808_0808_0808 * group as u64;
            room[count % LANES..][..8].copy_from_slice(&lanes.to_le_bytes());
            count += bits.count_ones() as usize;
        }
        &room[..count]
    }

    /// A byte for each group.
    #[inline(always)]
    pub fn bytes(self) -> [u8; GROUPS] {
        let mut bytes = [0; GROUPS];
        for (eight, word) in bytes.as_chunks_mut().0.iter_mut().zip(self.0) {
            *eight = word.to_le_bytes();
        }
        bytes
    }

    /// The groups that have any of its lanes.
    #[inline(always)]
    pub fn groups(self) -> Groups {
        // The product gathers a bit from each byte into the highest.
        let gathered = |word: &u64| (bytes_in_use(*word).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
        Groups(self.0.iter().rev().fold(0, |groups, word| groups << 8 | gathered(word)))
    }

    /// With all the other lanes of its groups.
    #[inline(always)]
    fn in_whole_groups(self) -> Self {
        self.combine(self, |word, _| bytes_in_use(word) * 0xff)
    }

    /// Those of its lanes that pass a test.
    #[inline(always)]
    pub fn those<S: Simd>(self, groups: Groups, verdicts: impl Fn(usize) -> mask64x8<S>) -> Self {
        let mut bytes = [0; GROUPS];
        for group in groups {
            bytes[group] = verdicts(group).to_bitmask() as u8;
        }
        self.and(Self(std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))))
    }
}

/// Has 1 in place of each byte that is not 0.
#[inline(always)]
fn bytes_in_use(word: u64) -> u64 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    ((((word & LOW_BITS) + LOW_BITS) | word) & !LOW_BITS) >> 7
}

/// A set of groups. A step skips all others, so a branch that few trials take costs little.
#[derive(Clone, Copy)]
pub struct Groups(u32);

impl Groups {
    /// The part of some ticks for a whole batch that these take. A step has a cost of its own too.
    #[inline(always)]
    pub fn share_of(self, ticks: u64) -> u64 {
        const FIXED: u64 = 4;
        (ticks * (FIXED + u64::from(self.0.count_ones()))).div_ceil(FIXED + GROUPS as u64)
    }
}

impl Iterator for Groups {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let group = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(group % GROUPS)
    }
}

/// Eight xoshiro256++ generators side by side (Blackman and Vigna, 2021).
pub struct Generators {
    state: [[u64; 8]; 4],
    /// The lanes that have used their latest number.
    used: Mask,
}

impl Generators {
    pub fn new(random: &mut Xoshiro256PlusPlus) -> Self {
        Self { state: [(); 4].map(|()| [(); 8].map(|()| random.next_u64())), used: Mask([u64::MAX; WORDS]) }
    }

    /// Gives these lanes of the register new numbers. The arms of a branch have different lanes, and share one filling.
    #[inline(always)]
    pub fn renew<S: Simd>(&mut self, simd: S, lanes: Mask, register: &mut Register) {
        let stale = self.used.and(lanes);
        if !stale.is_empty() {
            self.fill(simd, stale.groups(), register);
            self.used = self.used.except(stale.in_whole_groups());
        }
        self.used = self.used.or(lanes);
    }

    /// Fills some groups of a register with random numbers from 0 up to 1, of 52 bits each.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, groups: Groups, register: &mut Register) {
        let mut state = load(simd, &self.state);
        for group in groups {
            (f64x8::from_bits((next(&mut state) >> 12) | 1f64.to_bits()) - 1.0).store_array(&mut register.0[group]);
        }
        for (kept, word) in self.state.iter_mut().zip(state) {
            word.store_array(kept);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [a, b, c, d]: &[[u64; 8]; 4]) -> [u64x8<S>; 4] {
    [u64x8::load_array(simd, *a), u64x8::load_array(simd, *b), u64x8::load_array(simd, *c), u64x8::load_array(simd, *d)]
}

#[inline(always)]
fn next<S: Simd>(state: &mut [u64x8<S>; 4]) -> u64x8<S> {
    let [a, b, c, d] = *state;
    let (sum, c, d) = (a + d, c ^ a, d ^ b);
    *state = [a ^ d, b ^ c, c ^ (b << 17), (d << 45) | (d >> 19)];
    ((sum << 23) | (sum >> 41)) + a
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_masks_groups_are_those_with_a_lane_in_it() {
        let mut mask = Mask::default();
        [0, 7, 15, 64, 130, 255].into_iter().for_each(|lane| mask.insert(lane));
        assert_eq!(Vec::from_iter(mask.groups()), [0, 1, 8, 16, 31]);
        assert_eq!(mask.in_whole_groups().count(), 40);
    }

    #[test]
    fn each_generator_gives_the_numbers_of_the_librarys_own() {
        let mut generators = Generators::new(&mut Xoshiro256PlusPlus::seed_from_u64(1));
        let seed: Vec<u8> = generators.state.iter().flat_map(|words| words[3].to_le_bytes()).collect();
        let mut twin = Xoshiro256PlusPlus::from_seed(seed.try_into().unwrap());
        let mut register = Register::full_of(0.0);
        for level in [Level::new(), Level::baseline()] {
            dispatch!(level, simd => generators.fill(simd, Groups(u32::MAX), &mut register));
            for lane in (3..LANES).step_by(8) {
                assert_eq!(register[lane], (twin.next_u64() >> 12) as f64 / 2f64.powi(52));
            }
        }
    }
}
