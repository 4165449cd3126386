//! The five workloads as a programmer would write them without the engine: each rule in Rust, every die rolled, on
//! all cores. It finds only the means of gold, days and one tally.

use std::path::PathBuf;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

pub struct Workload {
    pub name: &'static str,
    /// Runs this many trials, and returns the means.
    pub baseline: fn(u64) -> [f64; 3],
}

pub const WORKLOADS: [Workload; 5] = [
    Workload { name: "gambler", baseline: |trials| means(trials, gambler) },
    Workload { name: "burglar", baseline: |trials| means(trials, burglar) },
    Workload { name: "angler", baseline: |trials| means(trials, angler) },
    Workload { name: "artificer", baseline: |trials| means(trials, artificer) },
    Workload { name: "scholar", baseline: |trials| means(trials, scholar) },
];

impl Workload {
    pub fn scenario(&self) -> PathBuf {
        [env!("CARGO_MANIFEST_DIR"), "benches", "workloads", &format!("{}.toml", self.name)].iter().collect()
    }
}

struct Cup(Xoshiro256PlusPlus);

impl Cup {
    #[inline(always)]
    fn roll(&mut self, count: i32, sides: i32) -> i32 {
        (0..count).map(|_| self.0.random_range(1..=sides)).sum()
    }
}

fn means(trials: u64, trial: impl Fn(&mut Cup) -> [i32; 3] + Sync) -> [f64; 3] {
    const CHUNK: u64 = 4096;
    let add = |a: [i64; 3], b: [i64; 3]| std::array::from_fn(|i| a[i] + b[i]);
    let chunks = (0..trials.div_ceil(CHUNK)).into_par_iter().map(|chunk| {
        let mut cup = Cup(Xoshiro256PlusPlus::seed_from_u64(chunk));
        (0..CHUNK.min(trials - chunk * CHUNK)).map(|_| trial(&mut cup).map(i64::from)).fold([0; 3], add)
    });
    let [half_coppers, days, tally] = chunks.reduce(|| [0; 3], add).map(|total| total as f64 / trials as f64);
    [half_coppers / f64::from(GP), days, tally]
}

/// Money is counted in half coppers, so that it stays whole.
const GP: i32 = 200;

fn gambler(cup: &mut Cup) -> [i32; 3] {
    let (mut purse, mut trouble) = (0, 0);
    for _week in 0..52 {
        let mut wins = 0;
        for bonus in [4, 8, 2] {
            wins += usize::from(cup.roll(1, 20) + bonus >= 5 + cup.roll(2, 10));
        }
        purse += [-200 * GP, -50 * GP, 50 * GP, 100 * GP][wins];
        trouble += i32::from(cup.roll(1, 100) <= 15);
    }
    [purse, 364, trouble]
}

fn burglar(cup: &mut Cup) -> [i32; 3] {
    let (mut purse, mut weeks_left, mut trouble) = (100, 52, 0);
    while weeks_left > 0 {
        weeks_left -= 1;
        if purse < 200 {
            let total = cup.roll(1, 20) + 7;
            purse += 2 + 8 * i32::from(total >= 10) + 10 * i32::from(total >= 15) + 25 * i32::from(total >= 21);
            trouble += i32::from(cup.roll(1, 100) <= 10);
            continue;
        }
        let mut wins = 0;
        for needed in [10, 13, 12] {
            wins += usize::from(cup.roll(1, 20) >= needed);
        }
        purse += [-225, -25, 75, 175][wins];
        weeks_left -= [8, 0, 0, 0][wins];
        trouble += i32::from(wins == 1);
    }
    [(purse - 100) * GP, 364, trouble]
}

struct Fish {
    die: i32,
    length: (i32, i32),
    worth_an_inch: i32,
    can_be_snatched: bool,
    can_break_line: bool,
}

const PIKE: Fish = Fish { die: 6, length: (4, 6), worth_an_inch: 5, can_be_snatched: true, can_break_line: false };
const TROUT: Fish = Fish { die: 10, length: (10, 4), worth_an_inch: 40, can_be_snatched: true, can_break_line: true };
const SALMON: Fish = Fish { die: 12, length: (25, 6), worth_an_inch: 40, can_be_snatched: false, can_break_line: true };

/// What the fight earns or costs.
#[inline(always)]
fn fight(cup: &mut Cup, fish: &Fish) -> i32 {
    let mut last = 0;
    loop {
        let lead = cup.roll(1, 8) + 3 - cup.roll(1, fish.die);
        if lead <= -5 && fish.can_break_line {
            return -2;
        }
        if (lead >= 5 && fish.can_be_snatched) || (lead > 0 && last > 0) {
            return cup.roll(fish.length.0, fish.length.1) * fish.worth_an_inch;
        }
        if lead < 0 && last < 0 {
            return 0;
        }
        last = if lead == 0 { last } else { lead };
    }
}

fn angler(cup: &mut Cup) -> [i32; 3] {
    let (mut purse, mut landed) = (0, 0);
    for _day in 0..28 {
        let mut minutes_left = 480;
        while minutes_left > 0 {
            purse -= 4;
            minutes_left -= cup.roll(3, 20);
            if minutes_left >= 0 {
                let takings = match cup.roll(1, 20) {
                    10 | 11 => fight(cup, &PIKE),
                    17 => fight(cup, &SALMON),
                    18 => fight(cup, &TROUT),
                    _ => 0,
                };
                purse += takings;
                landed += i32::from(takings > 0);
            }
        }
    }
    [purse, 28, landed]
}

fn artificer(cup: &mut Cup) -> [i32; 3] {
    let retries = std::iter::repeat_with(|| cup.roll(1, 20)).take_while(|&die| die < 20).count() as i32;
    let weeks = 16 + retries + 160 + if cup.roll(1, 20) < 20 { 16 } else { 0 };
    [-(150_000 + 500 * retries) * GP, 7 * weeks, retries]
}

fn scholar(cup: &mut Cup) -> [i32; 3] {
    // In hundredths of a point.
    let (mut needed, mut days) = (10_000, 0);
    while needed > 0 {
        let dice = [cup.roll(1, 4), cup.roll(1, 8), cup.roll(1, 10)];
        let middle =
            dice[0] + dice[1] + dice[2] - dice[0].max(dice[1]).max(dice[2]) - dice[0].min(dice[1]).min(dice[2]);
        needed -= 42 * middle;
        days += 7;
    }
    [0, days, 0]
}
