//! Looks a value up in every lane at once, by comparing with each of a few thresholds.

use fearless_simd::{f64x8, prelude::*};

use super::code::Term;
use super::lanes::{Groups, Register};

/// Gives the value beside the last threshold that a key reaches, or else `lowest`.
#[derive(Clone, Debug)]
pub struct Ladder {
    pub lowest: f64,
    pub rungs: Vec<(f64, f64)>,
}

impl Ladder {
    /// From whole keys in rising order, each with its value. Any other whole number finds NaN.
    pub fn through(known: &[(f64, f64)]) -> Self {
        let runs = known.chunk_by(|a, b| a.0 + 1.0 == b.0);
        let mut rungs = Vec::from_iter(runs.flat_map(|run| [run, &[(run[run.len() - 1].0 + 1.0, f64::NAN)]].concat()));
        rungs.dedup_by_key(|(_, value)| value.to_bits());
        Self { lowest: f64::NAN, rungs }
    }

    /// For a whole batch.
    pub fn ticks(&self) -> u64 {
        5 * (1 + self.rungs.len() as u64)
    }

    #[inline(always)]
    pub fn climb<S: Simd>(&self, simd: S, registers: &mut [Register], of: Term, to: usize, mut groups: Groups) {
        // Two groups climb together, so that no comparison waits for the one before.
        while let Some(first) = groups.next() {
            let pair = [first, groups.next().unwrap_or(first)];
            let (mut keys, mut values) = ([f64x8::splat(simd, 0.0); 2], [f64x8::splat(simd, self.lowest); 2]);
            for (key, group) in keys.iter_mut().zip(pair) {
                *key = f64x8::load_array_ref(simd, &registers[of.register].0[group]) * of.times;
            }
            for &(threshold, above) in &self.rungs {
                for (value, key) in values.iter_mut().zip(keys) {
                    *value = key.simd_ge(threshold).select(f64x8::splat(simd, above), *value);
                }
            }
            for (value, group) in values.iter().zip(pair) {
                value.store_array(&mut registers[to].0[group]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_with_one_value_share_a_rung_and_gaps_are_unknown() {
        let ladder = Ladder::through(&[(-1.0, 7.0), (0.0, 7.0), (1.0, 8.0), (3.0, 8.0)]);
        assert_eq!(format!("{:?}", ladder.rungs), "[(-1.0, 7.0), (1.0, 8.0), (2.0, NaN), (3.0, 8.0), (4.0, NaN)]");
    }
}
