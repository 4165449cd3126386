//! What a case's trials cost, found from a few of them, so that a run of hours is refused before it begins.

use super::record::{Source, Stream};
use downtime_rules::language::Diagnostic;
use downtime_rules::quantity::display::count;

const MOST_STEPS: u64 = 5_000_000_000;
/// Only this many trials count towards the limit. Whoever asks for more of a light case knows how long they take.
const COUNTED_TRIALS: u64 = 100_000;
/// A few seconds.
const COMFORTABLE_STEPS: u64 = 400_000_000;

/// The steps in an average trial.
#[derive(Clone, Copy, Debug)]
pub struct Cost(u64);

impl Cost {
    /// Tries a small share of the `trials` to come. One trial also finds an endless loop far sooner than a batch would.
    pub fn of(source: &impl Source, trials: u64, stream: Stream) -> Result<Self, Diagnostic> {
        const ENOUGH_STEPS: u64 = 200_000;
        let mut random = stream.random(0);
        let first = source.trials(1, &mut random, &mut ())?;
        let more = (ENOUGH_STEPS / first.max(1)).min(trials / 256).min(63);
        let others = if more > 0 { source.trials(more, &mut random, &mut ())? } else { 0 };
        Ok(Self(((first + others) / (1 + more)).max(1)))
    }

    /// How many trials these steps pay for.
    pub fn trials_in(self, steps: u64) -> u64 {
        steps / self.0
    }

    /// Why this many trials would take too long.
    pub fn refusal(self, trials: u64) -> Option<Diagnostic> {
        if trials.min(COUNTED_TRIALS) <= self.trials_in(MOST_STEPS) {
            return None;
        }
        let [steps, few] = [self.0, self.trials_in(COMFORTABLE_STEPS)].map(to_one_digit);
        let message = format!(
            "one trial of this takes about {} steps, so {} trials would take too long",
            count(steps),
            count(trials)
        );
        Some(Diagnostic::new(message).help(format!("ask for fewer, as in `--trials {few}`, or shorten the horizon")))
    }
}

fn to_one_digit(number: u64) -> u64 {
    let unit = 10u64.pow(number.max(1).ilog10());
    ((number + unit / 2) / unit).max(1) * unit
}
