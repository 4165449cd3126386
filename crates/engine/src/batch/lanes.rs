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
        for group in 0..GROUPS {
            let bits = self.0[group / 8].to_le_bytes()[group % 8];
            let lanes = PLACES[usize::from(bits)] + 0x0808_0808_0808_0808 * group as u64;
            room[count % LANES..][..8].copy_from_slice(&lanes.to_le_bytes());
            count += bits.count_ones() as usize;
        }
        &room[..count]
    }

    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, group: usize) -> mask64x8<S> {
        mask64x8::from_bitmask(simd, self.0[group / 8].to_le_bytes()[group % 8].into())
    }

    #[inline(always)]
    pub fn from_groups<S: Simd>(verdicts: impl Fn(usize) -> mask64x8<S>) -> Self {
        let mut mask = Self::default();
        for word in 0..WORDS {
            for byte in 0..8 {
                mask.0[word] |= verdicts(8 * word + byte).to_bitmask() << (8 * byte);
            }
        }
        mask
    }
}

/// Sixteen xoshiro256++ generators side by side (Blackman and Vigna, 2021), as two groups that a processor can overlap.
pub struct Generators {
    states: [[[u64; 8]; 4]; 2],
    /// The lanes that have used their latest number.
    used: Mask,
}

impl Generators {
    pub fn new(random: &mut Xoshiro256PlusPlus) -> Self {
        let states = [(); 2].map(|()| [(); 4].map(|()| [(); 8].map(|()| random.next_u64())));
        Self { states, used: Mask([u64::MAX; WORDS]) }
    }

    /// Gives these lanes of the register new numbers. The arms of a branch have different lanes, and share one filling.
    #[inline(always)]
    pub fn renew<S: Simd>(&mut self, simd: S, lanes: Mask, register: &mut Register) {
        if !self.used.and(lanes).is_empty() {
            self.fill(simd, register);
            self.used = Mask::default();
        }
        self.used = self.used.or(lanes);
    }

    /// Fills a register with random numbers from 0 up to 1, of 52 bits each.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, register: &mut Register) {
        let mut states = [load(simd, &self.states[0]), load(simd, &self.states[1])];
        for pair in register.0.as_chunks_mut::<2>().0 {
            for (group, state) in pair.iter_mut().zip(&mut states) {
                (f64x8::from_bits((next(state) >> 12) | 1f64.to_bits()) - 1.0).store_array(group);
            }
        }
        for (kept, word) in self.states.as_flattened_mut().iter_mut().zip(states.as_flattened()) {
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
    fn each_generator_gives_the_numbers_of_the_librarys_own() {
        let mut generators = Generators::new(&mut Xoshiro256PlusPlus::seed_from_u64(1));
        let seed: Vec<u8> = generators.states[1].iter().flat_map(|words| words[3].to_le_bytes()).collect();
        let mut twin = Xoshiro256PlusPlus::from_seed(seed.try_into().unwrap());
        let mut register = Register::full_of(0.0);
        for level in [Level::new(), Level::baseline()] {
            dispatch!(level, simd => generators.fill(simd, &mut register));
            for lane in (11..LANES).step_by(16) {
                assert_eq!(register[lane], (twin.next_u64() >> 12) as f64 / 2f64.powi(52));
            }
        }
    }
}
