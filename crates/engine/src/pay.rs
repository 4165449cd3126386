//! Pay that does not depend on where the horizon cuts an attempt.
//!
//! If any trial ends part-way through an attempt, the case is compiled and run again with that attempt played to its
//! end. By Wald's identity, mean gold over mean time is then the long-run rate. Every other figure keeps the first run.

use crate::budget::SolverBudget;
use crate::figures::{Figures, Unfinished};
use crate::lower::Overtime;
use crate::model::{Measured, Model};
use crate::watch::Watch;
use downtime_rules::language::{Diagnostic, Span};

/// How far past the horizon a loop may run, in years. Each is tried in turn, as a short one needs smaller tables.
const OVERTIMES: [i64; 5] = [2, 16, A_LIFETIME, 1024, 8192];
/// A loop is taken never to end if it usually outlasts this, or if trials have stopped leaving it by then.
const A_LIFETIME: i64 = 128;

/// Unfinished work is reported if it is worth this share of the gold.
const NOTABLE_SHARE: f64 = 0.02;

/// Unfinished work is told of, whatever it is worth, if it runs past the horizon by this share of it.
const NOTABLE_OVERRUN: f64 = 0.1;
/// The trials for pay where the last attempt alone makes a case too large to solve.
const TRIALS_BESIDE_A_SOLUTION: u64 = 100_000;
/// The runs for pay get as many trials as the first run up to this, and an eighth of any more.
const TRIALS_IN_FULL: u64 = 100_000;

/// Runs a model in the way that the case is being run, with the random stream of this name.
type Runner<'a> = &'a dyn Fn(&Model, &str) -> Result<Measured, Diagnostic>;

impl Model {
    /// The figures at the horizon, with their pay and their chance of a loss put right.
    pub(crate) fn with_pay(&self, at_horizon: Measured, run: Runner, watch: &Watch) -> Result<Figures, Diagnostic> {
        let (mut figures, cuts) = (self.figures(&at_horizon), at_horizon.cuts);
        if !cuts.is_empty()
            && let Err(problem) = self.play_out(&mut figures, &cuts, run)
        {
            // What goes wrong only past the horizon is no fault of the case.
            watch.advance(0)?;
            figures.pay_cut_because = Some(problem.message);
        }
        Ok(figures)
    }

    pub(crate) fn with_solved_pay(&self, solved: Measured) -> Result<Figures, Diagnostic> {
        self.with_pay_within(solved, SolverBudget::FULL, TRIALS_BESIDE_A_SOLUTION)
    }

    /// The exact means and ranges with no distributions, if they cost no more than checking a sample would. The pay is
    /// from these `trials` if it alone is too large to solve.
    pub fn solve_means_if_cheap(&self, trials: u64) -> Option<Figures> {
        self.with_pay_within(self.solve_within(SolverBudget::FOR_MEANS).ok()?, SolverBudget::FOR_MEANS, trials).ok()
    }

    fn with_pay_within(&self, solved: Measured, budget: SolverBudget, trials: u64) -> Result<Figures, Diagnostic> {
        let watch = Watch::default();
        let again = |model: &Self, name: &str| {
            let sampled = |_| Ok(model.estimate_once(self.trials_for_pay(trials), 1, name, &watch)?.0);
            model.solve_within(budget).or_else(sampled)
        };
        self.with_pay(solved, &again, &watch)
    }

    /// The trials for each run with overtime. The character and each background step need a run, and share them out.
    pub(crate) fn trials_for_pay(&self, trials: u64) -> u64 {
        let in_all = trials.min(TRIALS_IN_FULL) + trials.saturating_sub(TRIALS_IN_FULL) / 8;
        (in_all / (1 + self.backgrounds() as u64)).max(trials.min(100))
    }

    fn play_out(&self, figures: &mut Figures, cuts: &[Span], run: Runner) -> Result<(), Diagnostic> {
        let is_stuck_in_a_loop = || self.never_finishes().is_some_and(|at| at != self.lowered.program.goal);
        let has_one_step = self.case.strategy.steps.len() == 1 && self.backgrounds() == 0;
        if has_one_step && figures.finished.p == 0.0 && is_stuck_in_a_loop() {
            return Ok(());
        }
        let endless = self.plainly_endless(None);
        if self.backgrounds() == 0 && cuts.iter().all(|cut| endless.contains(cut)) {
            return Ok(());
        }
        let own = self.run_overtime(None, endless, run)?;
        let mut rates = [own.gold_per_week, own.net_worth_per_week];
        for background in (0..self.backgrounds()).map(Some) {
            let other = self.run_overtime(background, self.plainly_endless(background), run)?;
            for (rate, more) in rates.iter_mut().zip([other.gold_per_week, other.net_worth_per_week]) {
                *rate = rate.zip(more).map(|(rate, more)| rate.plus(&more));
            }
        }
        [figures.gold_per_week, figures.net_worth_per_week] = rates;
        figures.loss = own.loss;
        for (name, stock) in &mut figures.stocks {
            stock.per_week = own.stocks.get(name).map_or(stock.per_week, |played_out| played_out.per_week);
        }
        for (name, tally) in &mut figures.tallies {
            tally.per_week = own.tallies.get(name).and_then(|played_out| played_out.per_week).or(tally.per_week);
        }

        let days = own.days.estimate().minus(&figures.days.estimate());
        let worth = |figures: &Figures| figures.net_worth.as_ref().unwrap_or(&figures.gold).estimate();
        let gold = worth(&own).minus(&worth(figures)).plus(&days.scaled(self.lifestyle()));
        let least = (NOTABLE_SHARE * worth(figures).mean.abs()).max(2.0 * gold.margin()).max(1e-6);
        let runs_well_over = !self.has_goal() && days.low() > NOTABLE_OVERRUN * self.horizon();
        figures.unfinished = (gold.mean.abs() > least || runs_well_over).then_some(Unfinished { gold, days });
        Ok(())
    }

    /// Most loops that never end show it in any trial, which is far cheaper than a whole run of them.
    fn plainly_endless(&self, background: Option<usize>) -> Vec<Span> {
        let is_in_a_loop = self.lowered.program.endings.iter().any(|ending| ending.held_by.is_some());
        let overtime = Overtime { background, years: A_LIFETIME, endless: Vec::new() };
        Vec::from_iter((is_in_a_loop || self.backgrounds() > 0).then(|| self.cut_in_first_trials(overtime)).flatten())
    }

    fn run_overtime(
        &self,
        background: Option<usize>,
        mut endless: Vec<Span>,
        run: Runner,
    ) -> Result<Figures, Diagnostic> {
        loop {
            let (mut cuts, mut share_cut) = (Vec::new(), 1.0);
            for years in OVERTIMES {
                let overtime = Overtime { background, years, endless: endless.clone() };
                let last_day = self.horizon() + overtime.days() as f64;
                let model = self.with_overtime(overtime)?;
                let measured = run(&model, &format!("pay {}", background.map_or(0, |place| place + 1)))?;
                let figures = model.figures(&measured);
                if measured.cuts.is_empty() {
                    return Ok(figures);
                }
                cuts = measured.cuts;
                let still_cut = figures.days.distribution.map_or(1.0, |days| days.share_where(|day| day >= last_day));
                if years >= A_LIFETIME && still_cut > 0.9 * share_cut {
                    break;
                }
                share_cut = still_cut;
            }
            endless.extend(cuts);
        }
    }
}
