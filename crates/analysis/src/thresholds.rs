//! Where the analyses draw their lines: what counts as different, as finished, and as too much.

use downtime_engine::Figures;
use downtime_engine::stats::{Estimate, z95};

/// Figures that differ by less than this share differ only by rounding error.
pub const ROUNDING: f64 = 1e-9;
/// The same for a chance, where one in a billion is not none.
pub const ROUNDING_OF_SHARES: f64 = 1e-12;
/// An estimate whose margin is more than this share of it is vague.
pub const VAGUE: f64 = 0.2;
/// A project that finishes at least this often usually finishes.
pub const USUALLY: f64 = 0.5;
/// A project that finishes this often can be judged by its average time.
pub const RELIABLE: f64 = 0.99;
/// Two figures within this factor of each other are about the same.
pub const ALIKE: f64 = 1.25;
/// A system strays from a baseline if its figure is further off than this factor.
pub const STRAYS: f64 = 2.0;
/// A living pays a character next to nothing if it pays them under this share of what it pays another.
pub const PITTANCE: f64 = 0.01;
/// A steady living leaves someone no better off in at most this share of weeks.
pub const LEAN_WEEKS: f64 = 0.05;

/// No more of the values that an option lists are tried as a player's choices.
pub const MOST_LISTED: usize = 60;

/// How many times as much an income must pay to leave no reason for another.
pub const DOMINANCE: f64 = 2.5;
/// How many times a wage a chain of activities must pay to be a money loop.
pub const RICHES: f64 = 2.0;
/// Two choices that differ by less than this share are as good as each other.
pub const NOTICEABLE: f64 = 0.02;
/// Two that differ by less than this are too close for a player to care.
pub const CLOSE: f64 = 0.05;
/// A higher roll that gives this share less is one that players will notice.
pub const PLAIN_TO_SEE: f64 = 0.1;
/// The same for a choice that also costs more.
pub const PLAINLY_WORSE: f64 = 0.25;
/// A reward that is multiplied by this in one step has leapt.
pub const A_LEAP: f64 = 4.0;
/// A factor this large is more likely a slip than meant, allowing for what is added to it.
pub const A_SLIPPED_DIGIT: f64 = 7.0;
/// A purchase that repays within these is no decision, is worth repeating for ever if it can be, or is never made.
pub const AT_ONCE_IN_WEEKS: f64 = 2.0;
pub const QUICKLY_IN_WEEKS: f64 = 26.0;
pub const NEVER_IN_WEEKS: f64 = 156.0;
/// Pay keeps pace with an amount if ten times the amount multiplies it by this much.
pub const KEEPS_PACE: f64 = 3.0;
/// How many times more, or less, than every baseline makes an outlier.
pub const FAR: f64 = 3.0;
/// Smaller gaps do not matter at the table, however large their ratio.
pub const FAR_IN_DAYS: f64 = 28.0;
pub const FAR_IN_GP: f64 = 250.0;

/// The chance of a failure that is too high for a capable character with the default options.
pub const RISKY_FOR_THE_CAPABLE: f64 = 0.6;
/// The chance that is too high for a master with any options.
pub const RISKY_FOR_A_MASTER: f64 = 0.4;
/// The same for a setback that can come several times in an attempt, and so adds up over any long one.
pub const RISKY_IF_REPEATED: f64 = 0.75;
/// Skill helps against a failure if it changes the chance by more than this.
pub const SKILL_HELPS: f64 = 0.04;

/// A tuned figure within this share of what is wanted is equal to it, as no designer wants a price to six digits.
pub const NEAR_ENOUGH: f64 = 0.005;
/// A sampled one is shown to be equal if its whole interval is within this share.
pub const SHOWN_NEAR: f64 = 0.05;

/// How sure a comparison of two independent estimates has to be.
#[derive(Clone, Copy, Debug)]
pub enum Confidence {
    /// One standard error: enough for a search to move on, but not to report.
    Likely,
    /// 95%, for a single claim.
    Shown,
    /// 95% for every pair of so many figures at once, by a Gaussian tail bound on Bonferroni's correction.
    Among(usize),
    /// Four standard errors, for a claim that is picked from hundreds of comparisons.
    AmongMany,
}

impl Confidence {
    pub fn above(self, a: Estimate, b: Estimate) -> bool {
        let errors = match self {
            Self::Likely => 1.0,
            Self::Shown => z95(),
            Self::Among(count) => (z95().powi(2) + 2.0 * ((count * count - count) as f64 / 2.0).max(1.0).ln()).sqrt(),
            Self::AmongMany => 4.0,
        };
        let gap = a.minus(&b);
        gap.mean > errors * gap.se + ROUNDING * a.mean.abs().max(b.mean.abs()).max(1.0)
    }

    pub fn differ(self, a: Estimate, b: Estimate) -> bool {
        self.above(a, b) || self.above(b, a)
    }
}

pub fn exactly(mean: f64) -> Estimate {
    Estimate { mean, se: 0.0 }
}

/// Whether two independent estimates are shown to be about the same, which is more than not being told apart.
pub fn are_alike(a: Estimate, b: Estimate) -> bool {
    let gap = a.minus(&b);
    gap.mean.abs() + gap.margin() <= (ALIKE - 1.0) * a.mean.abs().max(b.mean.abs()) + ROUNDING
}

/// Whether the whole interval is above zero.
pub fn is_gain(gold: &Estimate) -> bool {
    Confidence::Shown.above(*gold, exactly(0.0))
}

/// Whether the whole interval is below zero.
pub fn is_loss(gold: &Estimate) -> bool {
    Confidence::Shown.above(exactly(0.0), *gold)
}

/// Whether the error of its gold is mostly an allowance for outcomes that the trials may have missed.
pub fn hangs_on_rare_outcomes(figures: &Figures) -> bool {
    figures.trials.is_some_and(|trials| figures.gold.is_widened(trials))
}
