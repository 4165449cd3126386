//! How a campaign stands as each level's downtime ends.
//!
//! Each level is a run of its own, of the campaign cut short there. Reading the purse on the way instead would make it
//! part of every state, and leave the case without tables.

use crate::budget::SolverBudget;
use crate::figures::{Figures, Level};
use crate::model::{Model, Purpose};
use crate::parallel;
use crate::watch::Watch;
use downtime_rules::language::Diagnostic;

/// The levels share this many times the trials of the whole campaign.
const EXTRA_WORK: u64 = 2;
const FEWEST_TRIALS: u64 = 2000;

impl Model {
    /// Each level of a campaign, with the day on which its downtime ends. Empty for any other case.
    pub fn level_ends(&self) -> &[(u32, f64)] {
        &self.lowered.level_ends
    }

    /// Adds each level to the figures of a whole campaign, by the same method where it can.
    pub fn with_levels(&self, mut figures: Figures, seed: u64, watch: &Watch) -> Result<Figures, Diagnostic> {
        let Some((last, earlier)) = self.level_ends().split_last() else { return Ok(figures) };
        let whole = figures.trials.unwrap_or(100_000);
        let trials = (whole.saturating_mul(EXTRA_WORK) / self.level_ends().len() as u64).max(FEWEST_TRIALS).min(whole);
        let mut levels = parallel::try_each(earlier, |&(level, day)| {
            let mut case = self.case.clone();
            case.campaign.iter_mut().for_each(|campaign| campaign.levels = *campaign.levels.start()..=level);
            let purpose = match figures.trials {
                None => Purpose::Solving,
                Some(_) if self.has_tables() => Purpose::Sampling { trials },
                Some(_) => Purpose::Rolling,
            };
            let model = Self::compile(&case, purpose, false)?;
            let solved = figures.trials.is_none().then(|| model.solve_within(SolverBudget::FULL).ok()).flatten();
            let sampled = || Ok(model.estimate_once(trials, seed, &format!("level {level}"), watch)?.0);
            Ok::<_, Diagnostic>(Level::new(
                level,
                day,
                model.figures(&solved.map_or_else(sampled, Ok::<_, Diagnostic>)?),
            ))
        })?;
        levels.push(Level::new(last.0, last.1, figures.clone()));
        figures.levels = levels;
        Ok(figures)
    }
}
