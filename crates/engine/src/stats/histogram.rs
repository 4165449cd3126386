//! Counts of values, in bounded memory.

use rustc_hash::FxHashMap;

/// Exact until it holds too many different values. Then each bin doubles in relative width, as often as it takes.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// Each bin's count, and the largest value seen in it, so that a quantile is always a value that occurred.
    bins: FxHashMap<u64, (u64, f64)>,
    dropped_bits: u32,
    /// Counts of the whole numbers from `least` up. Tallies and most purses are far quicker to count so.
    wholes: Vec<u64>,
    least: i64,
}

impl Histogram {
    const MOST_BINS: usize = 16_384;

    #[inline]
    pub fn add(&mut self, value: f64, count: u64) {
        // Round numbers have no low bits to hash, so the high ones are folded in. Adding 0 turns -0 into 0.
        let bits = (value + 0.0).to_bits() >> self.dropped_bits;
        let bin = self.bins.entry(bits ^ (bits >> 32)).or_insert((0, value));
        bin.0 += count;
        if value > bin.1 {
            bin.1 = value;
        }
        if self.bins.len() > Self::MOST_BINS {
            self.coarsen_to_fit();
        }
    }

    /// Counts values that lie from `min` to `max`.
    pub fn extend(&mut self, values: &[f64], min: f64, max: f64) {
        if min.fract() != 0.0 || !self.cover(min, max) {
            return values.iter().for_each(|&value| self.add(value, 1));
        }
        // Adding 2^52 leaves a small number's nearest whole in the lowest bits.
        let shift = (1u64 << 52) as f64 - self.least as f64;
        let mut wholes = std::mem::take(&mut self.wholes);
        for &value in values {
            let shifted = value + shift;
            match wholes.get_mut(shifted.to_bits() as u32 as usize) {
                Some(count) if shifted - shift == value => *count += 1,
                _ => self.add(value, 1),
            }
        }
        self.wholes = wholes;
    }

    /// Widens the counts of whole numbers to take in a range, unless that would make them too many.
    fn cover(&mut self, min: f64, max: f64) -> bool {
        if min.abs().max(max.abs()) > 1e9 {
            return false;
        }
        let least = if self.wholes.is_empty() { min as i64 } else { self.least };
        let (low, high) = (least.min(min as i64), (least + self.wholes.len() as i64).max(max as i64 + 1));
        let fits = high - low <= Self::MOST_BINS as i64;
        if fits {
            self.wholes.splice(..0, std::iter::repeat_n(0, (least - low) as usize));
            self.wholes.resize((high - low) as usize, 0);
            self.least = low;
        }
        fits
    }

    /// Leaves a quarter of the bins free, so that it is not needed again at once.
    #[cold]
    fn coarsen_to_fit(&mut self) {
        let mut patterns: Vec<u64> = self.bins.values().map(|(_, value)| value.to_bits()).collect();
        patterns.sort_unstable();
        let bins_without = |bits: u32| 1 + patterns.windows(2).filter(|pair| (pair[0] ^ pair[1]) >> bits != 0).count();
        let enough = (self.dropped_bits + 1..63).find(|&bits| bins_without(bits) <= Self::MOST_BINS * 3 / 4);
        self.drop_bits(enough.unwrap_or(63));
    }

    fn drop_bits(&mut self, bits: u32) {
        self.dropped_bits = bits;
        let room = FxHashMap::with_capacity_and_hasher(self.bins.len(), Default::default());
        for (count, value) in std::mem::replace(&mut self.bins, room).into_values() {
            self.add(value, count);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        if other.dropped_bits > self.dropped_bits {
            self.drop_bits(other.dropped_bits);
        }
        self.bins.reserve(other.bins.len().min(Self::MOST_BINS - self.bins.len()));
        if other.wholes.is_empty()
            || !self.cover(other.least as f64, (other.least + other.wholes.len() as i64 - 1) as f64)
        {
            return other.counts().for_each(|(value, count)| self.add(value, count));
        }
        let overlap = self.wholes[(other.least - self.least) as usize..].iter_mut();
        overlap.zip(&other.wholes).for_each(|(sum, count)| *sum += count);
        other.bins.values().for_each(|&(count, value)| self.add(value, count));
    }

    /// In no order, and a value may come twice.
    pub fn counts(&self) -> impl Iterator<Item = (f64, u64)> {
        let wholes = (self.least..)
            .zip(&self.wholes)
            .filter(|(_, count)| **count > 0)
            .map(|(value, count)| (value as f64, *count));
        self.bins.values().map(|&(count, value)| (value + 0.0, count)).chain(wholes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Distribution;

    #[test]
    fn a_million_different_values_stay_within_the_limit_and_keep_their_median() {
        let mut histogram = Histogram::default();
        (1..=1_000_000).for_each(|value| histogram.add(f64::from(value), 1));
        histogram.add(1e15, 1);
        assert!(histogram.counts().count() <= Histogram::MOST_BINS);
        let median = Distribution::new(histogram.counts().map(|(value, count)| (value, count as f64))).quantile(0.5);
        assert!((median.unwrap() / 500_000.0 - 1.0).abs() < 1e-3, "{median:?}");
    }
}
