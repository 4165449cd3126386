//! Edits a case, runs each variant once, and searches among the variants for the best.

mod action;
mod activity;
mod build;
mod options;
mod reward;
mod runner;
mod variant;

pub use action::{Action, Condition};
pub use activity::{ActivityInfo, Needs, activity_of};
pub use build::{Attribute, Build, LEVEL, number_label, whole};
pub use options::{MOST_COMBINATIONS, OpenOption, combinations, pairs};
pub use reward::Reward;
pub use runner::{Runner, Tried};
pub use variant::{Shared, Variant};

use self::options::trades;
use crate::Breadth;
use crate::thresholds::Confidence;
use downtime_engine::stats::Estimate;

const MOST_PASSES: usize = 3;

/// Higher is better, and `None` is worst.
pub type Score<'a> = &'a dyn Fn(&Tried) -> Option<Estimate>;

impl Tried {
    /// A gain smaller than its own error is not taken, which leaves an option that does not matter alone.
    pub(crate) fn or_better(self, next: Self, score: Score) -> Self {
        match (score(&self), score(&next)) {
            (Some(old), Some(new)) if !Confidence::Likely.above(new, old) => self,
            (_, Some(_)) => next,
            (_, None) => self,
        }
    }
}

impl Runner<'_> {
    /// The best variant that the options lead to from `start`. Every value of an option is tried, so none need be
    /// monotonic.
    pub fn climb(&self, start: &Variant, options: &[OpenOption], score: Score) -> Tried {
        let better = |held: Tried, next| held.or_better(next, score);
        let mut best = self.run(start);
        if let Some(variants) = combinations(start, options) {
            return self.run_all(&variants).into_iter().fold(best, better);
        }
        for _ in 0..MOST_PASSES {
            let before = best.variant.clone();
            for option in options {
                best = self.run_all(&option.variants(&best.variant)).into_iter().fold(best, better);
            }
            if best.variant == before {
                break;
            }
        }
        self.run_all(&trades(&best.variant, options)).into_iter().fold(best, better)
    }

    /// A climb over all of its options, with any amount that has no limit left at its default.
    pub fn at_best(&self, start: &Variant, score: Score) -> Tried {
        self.climb(start, &OpenOption::all(start, Breadth::Modest), score)
    }
}
