//! How much of a trial's gold each rule and each row of a table moves.

use std::sync::Arc;

use crate::budget::SolverBudget;
use crate::lower::{Detail, lower};
use crate::model::{Model, Purpose};
use crate::play::Policy;
use crate::program::Var;
use crate::stats::Measure;
use crate::watch::Watch;
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::rulebook::Table;
use downtime_rules::scenario::Case;

/// A sample has fewer trials than the run if they would take longer than this, but never fewer than the least.
const MOST_TICKS: u64 = 1_000_000_000;
const LEAST_TRIALS: u64 = 100;

/// A table, and the place of one of its rows.
pub type TableRow = (Arc<Table>, usize);

/// One rule's payments in an average trial.
#[derive(Clone, Debug)]
pub struct Payments {
    /// `None` is the cost of living.
    pub rule: Option<Span>,
    /// The first step that can make them.
    pub step: usize,
    pub times: f64,
    /// Their gold, by the row that decided it, if one did.
    pub gold: Vec<(Option<TableRow>, Measure)>,
}

/// Solves the case with a sum for each rule and row, or else samples it. Also returns the trials of a sample.
/// `policy` is that of any best play which has been found.
pub fn payments(
    case: &Case,
    policy: Option<Arc<Policy>>,
    trials: u64,
    seed: u64,
    watch: &Watch,
) -> Result<(Vec<Payments>, Option<u64>), Diagnostic> {
    let mut detail = Detail::default();
    detail.known.policy = policy;
    let mut lowered = lower(case, detail)?;
    let books = lowered.program.itemise();
    let model = Model::of(case.clone(), lowered, Purpose::Sampling { trials }, false);
    let measured = match model.solve_within(SolverBudget::FOR_A_LEDGER) {
        Ok(solved) => solved,
        Err(_) => {
            let trials = model.ready(trials)?.1.trials_within(MOST_TICKS).max(LEAST_TRIALS).min(trials);
            model.sample_once(trials, seed, "ledger", watch)?.0
        }
    };
    let measure = |var: Var| {
        let found = model.columns.iter().zip(&measured.found).find(|(column, _)| column.vars == [var])?.1;
        Some(found.as_ref()?.measure.clone()).filter(|measure| measure.min != 0.0 || measure.max != 0.0)
    };
    let row = |number| books.row(number).map(|(sheet, row)| (sheet.table.clone(), row));
    let all = books.accounts.iter().map(|(rule, account)| Payments {
        rule: rule.clone(),
        step: account.step,
        times: measure(account.payments).map_or(0.0, |count| count.mean),
        gold: account.gold.iter().filter_map(|(number, var)| Some((row(*number), measure(*var)?))).collect(),
    });
    Ok((all.filter(|payments| !payments.gold.is_empty()).collect(), measured.trials))
}
