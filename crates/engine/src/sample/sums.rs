//! Draws the sum of many throws of one distribution, with one draw for each digit of their number.

use std::sync::OnceLock;

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::NEGLIGIBLE;
use crate::alias::Alias;

/// The distribution of a sum: the chances of `least`, `least + 1`, and so on.
struct Sum {
    least: i64,
    chances: Vec<f64>,
    alias: Alias,
}

impl Sum {
    fn new(least: i64, chances: &[f64]) -> Self {
        let first = chances.iter().position(|&chance| chance > NEGLIGIBLE).unwrap_or(0);
        let last = chances.iter().rposition(|&chance| chance > NEGLIGIBLE).unwrap_or(first);
        Self {
            least: least + first as i64,
            chances: chances[first..=last].to_vec(),
            alias: Alias::new(&chances[first..=last]),
        }
    }

    fn plus(&self, other: &Self) -> Self {
        let mut chances = vec![0.0; self.chances.len() + other.chances.len() - 1];
        for (shift, weight) in other.chances.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            chances[shift..].iter_mut().zip(&self.chances).for_each(|(sum, chance)| *sum += chance * weight);
        }
        Self::new(self.least + other.least, &chances)
    }
}

pub struct Sums {
    /// Each digit has this many bits.
    bits: u32,
    /// For each digit of each place, made when it is first needed.
    tables: Vec<OnceLock<Sum>>,
    /// The largest table, and how many throws it stands for.
    largest: (usize, u64),
}

impl Sums {
    /// `chances` are those of 0, 1, 2 and so on. No table is made much wider than `widest`.
    pub fn new(chances: &[f64], widest: usize) -> Self {
        let mean: f64 = chances.iter().enumerate().map(|(value, chance)| value as f64 * chance).sum();
        let variance: f64 =
            chances.iter().enumerate().map(|(value, chance)| (value as f64 - mean).powi(2) * chance).sum();
        // Nearly all of a sum of many lies within ten standard deviations of its mean.
        let most =
            ((widest as f64 / 20.0).powi(2) / variance).max((widest / chances.len()) as f64).clamp(1.0, 4e9) as u64;
        let bits = if variance < 10.0 { 6 } else { 3 };
        let place = most.ilog2() / bits;
        let digit = most >> (place * bits);
        let largest = (((place as usize) << bits) + digit as usize, digit << (place * bits));
        let tables: Vec<OnceLock<Sum>> = (0..(place as usize + 1) << bits).map(|_| OnceLock::new()).collect();
        tables[1].get_or_init(|| Sum::new(0, chances));
        Self { bits, tables, largest }
    }

    #[inline]
    fn table(&self, index: usize) -> &Sum {
        self.tables[index].get().unwrap_or_else(|| self.make(index))
    }

    #[cold]
    fn make(&self, index: usize) -> &Sum {
        let base = 1 << self.bits;
        let (row, digit) = (index - index % base, index % base);
        self.tables[index].get_or_init(|| match digit {
            0 => Sum::new(0, &[1.0]),
            1 => self.table(row - base / 2).plus(self.table(row - base / 2)),
            _ if digit.is_power_of_two() => self.table(row + digit / 2).plus(self.table(row + digit / 2)),
            _ => self.table(row + (digit & (digit - 1))).plus(self.table(row + (1 << digit.trailing_zeros()))),
        })
    }

    #[inline(always)]
    pub fn draw(&self, mut throws: u64, random: &mut Xoshiro256PlusPlus) -> i64 {
        let mut from = |index: usize| {
            let table = self.table(index);
            table.least + table.alias.pick(random.next_u64()) as i64
        };
        let (mut total, mut row) = (0, 0);
        while throws > self.largest.1 {
            total += from(self.largest.0);
            throws -= self.largest.1;
        }
        loop {
            total += from(row + (throws % (1 << self.bits)) as usize);
            (throws, row) = (throws >> self.bits, row + (1 << self.bits));
            if throws == 0 {
                return total;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::stats::Summary;

    #[test]
    fn sums_have_the_mean_and_spread_of_their_throws() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (chances, mean, variance) in [(vec![0.7, 0.3], 0.3, 0.21), (vec![0.05; 20], 9.5, 33.25)] {
            let sums = Sums::new(&chances, 512);
            for throws in [1, 7, 64, 777, 20_000] {
                let mut summary = Summary::default();
                (0..4000).for_each(|_| summary.add(sums.draw(throws, &mut random) as f64, 1));
                let found = summary.measure().unwrap();
                assert!((found.mean - mean * throws as f64).abs() < 5.0 * found.se, "{throws}: {found:?}");
                assert!((found.sd / (variance * throws as f64).sqrt() - 1.0).abs() < 0.06, "{throws}: {found:?}");
            }
        }
    }
}
