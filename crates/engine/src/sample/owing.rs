//! Lets a register wait for its deferred draws for as long as they cannot take it across a threshold.
//!
//! Every test then has the same answer as if they had been made. Far from a goal, a year of days owes one sum.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::Sampler;
use super::batch::Batch;
use super::deferred::Deferred;

/// More rounds at a time would save little, and make trials settle sooner.
const MOST_ROUNDS: u64 = 16;

/// How far deferred draws can move a register one way, but for a chance below 10⁻²².
///
/// This is Bernstein's bound, with θ as 3 over the largest step. Then e^θx ≤ 1 + θx + 1.8 θ²x² for every step x that
/// way, and the sum passes its draws' `rates` by 51 / θ with a chance of e⁻⁵¹ at most, however many there are.
pub struct Drift {
    lane: usize,
    sign: i64,
    leeway: f64,
    /// Each counter, with the allowance for one of its draws.
    rates: Vec<(usize, f64)>,
}

impl Drift {
    pub fn all(deferred: &[Deferred], registers: usize) -> Vec<Self> {
        let one = |lane: usize, sign: i64| {
            let steps =
                |it: &Deferred| Vec::from_iter(it.steps(lane).map(|(step, p)| ((sign * step).max(0) as f64, p)));
            let largest = deferred.iter().flat_map(steps).fold(0.0, |largest, (step, _)| step.max(largest));
            let rate = |it| steps(it).iter().map(|(step, p)| p * (step + 5.4 * step * step / largest)).sum::<f64>();
            let rates = deferred.iter().filter(|it| it.is_prompt).map(|it| (it.counter, rate(it)));
            (largest > 0.0).then(|| Self { lane, sign, leeway: 17.0 * largest, rates: rates.collect() })
        };
        (0..registers).flat_map(|lane| [one(lane, -1), one(lane, 1)]).flatten().collect()
    }
}

impl Sampler<'_> {
    /// Makes the draws that these trials cannot go on owing, and returns for how many rounds the rest can wait. `last`
    /// is what it returned the time before.
    pub(super) fn settle_urgent(
        &self,
        batch: &mut Batch,
        live: &[usize],
        last: u64,
        random: &mut Xoshiro256PlusPlus,
    ) -> u64 {
        let (wanted, rounds) = ((2 * last).min(MOST_ROUNDS) as f64, self.safe_rounds(batch, live));
        let urgent = live.iter().zip(rounds).filter(|(_, rounds)| *rounds < wanted);
        let urgent = Vec::from_iter(urgent.map(|(trial, _)| *trial));
        batch.settle_registers(&urgent, random);
        self.safe_rounds(batch, &urgent).into_iter().fold(wanted, f64::min).max(1.0) as u64
    }

    /// For how many rounds each of these trials is sure to stay on its side of every threshold.
    fn safe_rounds(&self, batch: &mut Batch, trials: &[usize]) -> Vec<f64> {
        let mut rounds = vec![f64::MAX; trials.len()];
        for Drift { lane, sign, leeway, rates } in &self.drifts {
            let (mut needed, mut a_round) = (vec![*leeway; trials.len()], self.tables.largest as f64);
            for &(counter, rate) in rates {
                let owed = batch.total(counter);
                needed.iter_mut().zip(trials).for_each(|(needed, &trial)| *needed += rate * owed[trial] as f64);
                let cell = self.cells.iter().position(|&total| total == counter);
                a_round += cell.map_or(0.0, |cell| rate * self.tables.most_added[cell] as f64);
            }
            let (values, thresholds) = (batch.total(*lane), &self.terrains[*lane].thresholds);
            for ((rounds, needed), &trial) in rounds.iter_mut().zip(needed).zip(trials) {
                // The rounds may also take it towards a threshold that is now behind it.
                let value = values[trial];
                let is_ahead = |threshold: i64| (value < threshold) == (*sign > 0);
                let room = |&at: &i64| ((at - value).abs() - 1) as f64 - if is_ahead(at) { needed } else { 0.0 };
                *rounds = rounds.min(thresholds.iter().map(room).fold(f64::MAX, f64::min) / a_round);
            }
        }
        rounds
    }
}
