//! How much work each method may do, from what the alternative is counted to cost.
//!
//! Work is counted and never timed, so that results do not depend on the machine. Each method counts steps of its own,
//! which are compared in ticks.

use crate::record::{Source, Stream};
use downtime_rules::language::{Diagnostic, Field};
use downtime_rules::quantity::display::count;

/// The ticks in a step of each kind. A tick is about a nanosecond on an ordinary processor.
pub struct Ticks;

impl Ticks {
    /// One sum in a single trial.
    pub const ROLLING: u64 = 15;
    /// One sum in all the trials of a batch.
    pub const BATCH: u64 = 12;
    /// One draw from a table.
    pub const SAMPLING: u64 = 4;
    /// One value of a trial, into the statistics.
    pub const RECORDING: u64 = 3;
    /// A step of the tabulator or of the solver.
    const SOLVING: u64 = 100;
}

/// The ticks in an average trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(u64);

impl Cost {
    pub fn ticks(ticks: u64) -> Self {
        Self(ticks.max(1))
    }

    /// Draws a small share of the `trials` to come from tables. One trial finds an endless loop far sooner than many.
    pub fn of(sampler: &impl Source, trials: u64, stream: Stream) -> Result<Self, Diagnostic> {
        let mut random = stream.random(0);
        let first = Ticks::SAMPLING * sampler.trials(1, &mut random, &mut ())?;
        let more = (Budget::PILOT / first.max(1)).min(trials / 256).min(63);
        let others = if more > 0 { Ticks::SAMPLING * sampler.trials(more, &mut random, &mut ())? } else { 0 };
        Ok(Self::ticks((first + others) / (1 + more)))
    }

    /// What this many trials come to, which is what any other way to the answer is weighed against.
    pub fn times(self, trials: u64) -> Budget {
        Budget(self.0.saturating_mul(trials))
    }

    pub fn trials_within(self, ticks: u64) -> u64 {
        ticks / self.0
    }

    /// How many trials to follow for gold over time.
    pub fn trials_for_timeline(self) -> u64 {
        self.trials_within(200_000_000).clamp(20, 1000)
    }

    /// Why this many trials would take too long.
    pub fn refusal(self, trials: u64) -> Option<Diagnostic> {
        const MOST: Budget = Budget(75_000_000_000);
        const A_FEW_SECONDS: u64 = 6_000_000_000;
        /// Whoever asks for more trials of a light case knows how long they take.
        const COUNTED_TRIALS: u64 = 100_000;
        if self.times(trials.min(COUNTED_TRIALS)) <= MOST {
            return None;
        }
        let [steps, few] = [self.0 / Ticks::ROLLING, A_FEW_SECONDS / self.0].map(to_one_digit);
        let message = format!(
            "one trial of this takes about {} steps, so {} trials would take too long",
            count(steps),
            count(trials)
        );
        let help = format!("ask for fewer, as in `trials = {few}`, or shorten the horizon");
        Some(Diagnostic::new(message).help(help).naming(&[Field::Trials]))
    }
}

fn to_one_digit(number: u64) -> u64 {
    let unit = 10u64.pow(number.max(1).ilog10());
    ((number + unit / 2) / unit).max(1) * unit
}

/// The ticks that a whole run would take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Budget(u64);

impl Budget {
    /// For trials that take too many steps to be counted.
    pub const ENDLESS: Self = Self(u64::MAX);
    /// The ticks for finding what a trial costs.
    pub const PILOT: u64 = 2_000_000;
    /// The fewest and the most steps that the tabulator is given. Even where tables save no time, they let the solver
    /// check a sample.
    pub const FIRST_TABULATING: u64 = 100_000;
    pub const TABULATING: u64 = 6_000_000;

    /// The tabulator's steps for a second try, if this run in batches is long enough to repay one. It has one
    /// thread, where the batches have all of them.
    pub fn for_tabulating(self) -> Option<u64> {
        Some((self.0 / 6 / Ticks::SOLVING).min(Self::TABULATING)).filter(|steps| *steps > 2 * Self::FIRST_TABULATING)
    }

    /// Whether another method could save more than it takes to try it.
    pub fn is_worth_beating(self) -> bool {
        self.0 > 10 * Self::PILOT
    }

    /// The steps for the odds that a pilot works out, before this many trials in batches.
    pub fn for_odds(trials: u64) -> usize {
        trials.saturating_mul(20).clamp(20_000, 4_000_000) as usize
    }

    /// For solving the means alone, to check any sample: a small share of the sample's own time.
    pub fn for_a_check(self) -> SolverBudget {
        SolverBudget::means_only((self.0 / 30 / Ticks::SOLVING).clamp(10_000, 500_000))
    }

    /// The same for a sample that there is reason to doubt.
    pub fn for_a_doubt(self) -> SolverBudget {
        SolverBudget::means_only((self.0 / Ticks::SOLVING).clamp(500_000, SolverBudget::FULL.work))
    }

    /// For solving in place of a long run, with half of its time. `None` for a short one.
    pub fn for_solving_instead(self) -> Option<SolverBudget> {
        let work = (self.0 / 2 / Ticks::SOLVING).min(SolverBudget::FULL.work);
        (work >= 100_000).then_some(SolverBudget {
            work,
            quantiles: 4 * work,
            needs_quantiles: true,
            ..SolverBudget::FULL
        })
    }

    /// The steps for trials with loaded dice. A sample that rests on a few trials needs far more.
    pub fn for_scouts(self, is_lopsided: bool) -> u64 {
        (self.0 / 100 / Ticks::ROLLING).clamp(if is_lopsided { 500_000 } else { 20_000 }, 2_000_000)
    }
}

/// How much the solver may do.
#[derive(Clone, Copy, Debug)]
pub struct SolverBudget {
    pub work: u64,
    pub states: usize,
    /// For the whole distribution of gold. Each other distribution gets a fifth of it.
    pub quantiles: u64,
    /// Whether to give up as soon as the distribution of gold does.
    pub needs_quantiles: bool,
}

impl SolverBudget {
    pub const FULL: Self = Self { work: 15_000_000, states: 250_000, quantiles: 120_000_000, needs_quantiles: false };
    /// About as much as an ordinary sample costs.
    pub const CHEAP: Self = Self { work: 40_000, states: 20_000, quantiles: 200_000, needs_quantiles: true };
    /// For a search, which ranks by means alone.
    pub const FOR_MEANS: Self = Self { work: 100_000, quantiles: 0, ..Self::FULL };
    /// For a ledger, whose small lines a sample measures poorly.
    pub const FOR_A_LEDGER: Self = Self { work: 5_000_000, ..Self::FOR_MEANS };
    /// For showing that a rule which goes wrong is reached.
    pub const FOR_FAULTS: Self = Self { work: 500_000, ..Self::CHEAP };

    /// For a sample that misleads. An analysis has many small ones, and lists fewer values for each.
    pub fn in_place_of(trials: u64) -> Self {
        Self { quantiles: trials.saturating_mul(2500).clamp(25_000_000, Self::FULL.quantiles), ..Self::FULL }
    }

    fn means_only(work: u64) -> Self {
        Self { work, quantiles: 0, ..Self::FULL }
    }
}
