//! The values that are recorded for each trial, and the figures made from them.

use super::figures::{Figures, Idle, Method, StockFigures, TallyFigures};
use super::lower::Lowered;
use super::model::Measured;
use super::program::{Ending, GOLD, Program, Role, Var};
use super::rolling::as_f64;
use crate::stats::{Distribution, Estimate, Measure, Share};
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::{Amount, Dimension};
use rustc_hash::FxHashMap;

/// The change over a trial in the sum of some variables, or something that follows from how the trial ended.
#[derive(Clone, Debug)]
pub struct Column {
    pub quantity: Quantity,
    pub vars: Vec<Var>,
    /// Whether any ending carries it on to the horizon.
    pub is_carried: bool,
    /// Whether a weekly rate is made of it.
    pub has_rate: bool,
    pub is_score: bool,
    /// What is added to the change, so that a stock's column is what is held at the end.
    pub start: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Gold,
    Days,
    Finished,
    TimeToFinish,
    Failures,
    NetWorth,
    /// Gold and net worth, less the loot of a campaign.
    Earned,
    EarnedWorth,
    Variable(Role),
}

impl Quantity {
    fn is_money(&self) -> bool {
        matches!(self, Self::Gold | Self::NetWorth | Self::Earned | Self::EarnedWorth | Self::Variable(Role::Takings))
    }
}

/// These come first, in this order.
pub const GOLD_COLUMN: usize = 0;
pub const DAYS_COLUMN: usize = 1;

/// What was found for one column, over the trials that have a value in it.
pub struct Found {
    pub measure: Measure,
    /// The share of those in which it is not 0.
    pub any: f64,
    /// Its covariance with the days, for a sampled column that has a rate.
    pub with_days: f64,
    /// The least and the most that it can be, where that is proven.
    pub bounds: Option<(f64, f64)>,
    /// A further standard error, for outcomes that the trials may have missed.
    pub allowance: f64,
}

impl Found {
    pub fn exact(measure: Measure, any: f64) -> Self {
        Self { bounds: Some((measure.min, measure.max)), measure, any, with_days: 0.0, allowance: 0.0 }
    }

    fn reported(&self) -> Measure {
        let is_certain = self.bounds.is_some_and(|(least, most)| least == most);
        Measure { se: self.measure.se.hypot(self.allowance), is_certain, ..self.measure.clone() }
    }

    /// A share `p` of trials whose values pass a test, which is exact if the test is the same at both bounds.
    fn share(&self, p: f64, trials: Option<u64>, passes: fn(f64) -> bool) -> Share {
        match self.bounds.map(|(least, most)| [least, most].map(passes)) {
            Some([least, most]) if least == most => Share::new(f64::from(u8::from(least)), None),
            // The solver drops chances this small, but they are not none.
            _ if trials.is_none() => Share::new(p.clamp(1e-20, 1.0 - f64::EPSILON), None),
            _ => Share::new(p, trials),
        }
    }
}

impl Column {
    pub fn all(program: &Program) -> Vec<Self> {
        let roles = || program.variables.iter().map(|variable| &variable.role).enumerate();
        let vars = |wanted: fn(&Role) -> bool| {
            roles().filter(|(_, role)| wanted(role)).map(|(var, _)| var).collect::<Vec<Var>>()
        };
        let column = |quantity: Quantity, vars: Vec<Var>| {
            let mut carried = program.endings.iter().flat_map(|ending| &ending.carried);
            let is_carried = carried.any(|(var, _)| vars.contains(var));
            let is_score = matches!(quantity, Quantity::Variable(_)) && program.is_score(vars[0]);
            let (has_rate, start) = match quantity {
                Quantity::Variable(Role::Possession(_)) => (true, as_f64(&program.variables[vars[0]].start)),
                _ => (is_score || quantity.is_money(), 0.0),
            };
            Self { quantity, vars, is_carried, has_rate, is_score, start }
        };
        let mut columns = vec![
            column(Quantity::Gold, vec![GOLD]),
            column(Quantity::Days, Vec::new()),
            column(Quantity::Finished, Vec::new()),
            column(Quantity::TimeToFinish, Vec::new()),
            column(Quantity::Failures, vars(|role| matches!(role, Role::Tally { kind: TallyKind::Failure, .. }))),
        ];
        let coin = vars(|role| *role == Role::Takings).pop().unwrap_or(GOLD);
        let worth = [vec![coin], vars(|role| *role == Role::Worth)].concat();
        columns.extend((worth.len() > 1).then(|| column(Quantity::NetWorth, worth.clone())));
        if let Some(loot) = vars(|role| *role == Role::LessLoot).pop() {
            columns.push(column(Quantity::Earned, vec![GOLD, loot]));
            columns.extend(
                (worth.len() > 1 && coin == GOLD).then(|| column(Quantity::EarnedWorth, [worth, vec![loot]].concat())),
            );
        }
        let is_own_column = |(var, role): &(Var, &Role)| {
            program.variables[*var].is_output
                && !matches!(role, Role::Clock | Role::Gold | Role::Worth | Role::LessLoot)
        };
        columns.extend(
            roles().filter(is_own_column).map(|(var, role)| column(Quantity::Variable(role.clone()), vec![var])),
        );
        columns
    }

    /// Whether it is money, time or the score, and not a count of events. One missed event is only ever a small error
    /// in a count.
    pub fn is_amount(&self, units: &FxHashMap<Var, Dimension>) -> bool {
        let is_money =
            self.quantity.is_money() || self.vars.iter().any(|var| units.get(var) == Some(&Dimension::MONEY));
        is_money || self.is_score || self.quantity == Quantity::Days
    }

    /// The place of the column that counts the levels gained, if trials can end at any level of a campaign.
    pub fn of_stage(columns: &[Self]) -> Option<usize> {
        columns.iter().position(|column| column.quantity == Quantity::Variable(Role::Stage))
    }

    /// Whether some trials have no value in it.
    pub fn is_partial(&self) -> bool {
        matches!(self.quantity, Quantity::TimeToFinish | Quantity::Variable(Role::Since(_)))
    }

    /// How fast it changes between the end of an unfinished trial's clock and the horizon.
    fn rate(&self, ending: &Ending) -> f64 {
        ending.carried.iter().filter(|(var, _)| self.vars.contains(var)).fold(0.0, |sum, (_, rate)| sum + rate)
    }

    /// Turns each trial's change in the variables into the column's value, or NaN if it has none.
    pub fn finish(&self, changes: &mut [f64], clocks: &[f64], endings: &[&Ending], program: &Program) {
        let trials = changes.iter_mut().zip(clocks.iter().copied().zip(endings));
        let either = |finished: bool, yes: f64, no: f64| {
            f64::from_bits(std::hint::select_unpredictable(finished, yes.to_bits(), no.to_bits()))
        };
        match &self.quantity {
            Quantity::Days => {
                trials.for_each(|(value, (clock, ending))| *value = either(ending.finished, clock, program.horizon))
            }
            Quantity::Finished => trials.for_each(|(value, (_, ending))| *value = either(ending.finished, 1.0, 0.0)),
            Quantity::TimeToFinish => {
                trials.for_each(|(value, (clock, ending))| *value = either(ending.finished, clock, f64::NAN))
            }
            Quantity::Variable(Role::Since(_)) => trials
                .for_each(|(value, (clock, _))| *value = either(*value > 0.0, tidy(clock - *value + 1.0), f64::NAN)),
            _ if self.is_carried => wide!(for (value, (clock, ending)) in trials {
                let carried = self.rate(ending) * (program.horizon - clock);
                *value = if carried == 0.0 { *value } else { tidy(*value + carried) };
            }),
            _ if self.start != 0.0 => wide!(for value in changes {
                *value = tidy(*value + self.start);
            }),
            _ => {}
        }
    }

    /// The value for one trial.
    pub fn value(&self, mut change: f64, clock: f64, ending: &Ending, program: &Program) -> f64 {
        self.finish(std::slice::from_mut(&mut change), &[clock], &[ending], program);
        change
    }

    /// Its heading in a table with a row for each trial.
    pub fn name(&self) -> String {
        match &self.quantity {
            Quantity::Gold => "gold".into(),
            Quantity::Days => "days".into(),
            Quantity::Finished => "finished".into(),
            Quantity::TimeToFinish => "days_to_finish".into(),
            Quantity::Failures => "failures".into(),
            Quantity::NetWorth => "net_worth".into(),
            Quantity::Earned => "gold_less_loot".into(),
            Quantity::EarnedWorth => "net_worth_less_loot".into(),
            Quantity::Variable(Role::Possession(name)) => format!("stock_{name}"),
            Quantity::Variable(Role::Tally { name, .. }) => format!("tally_{name}"),
            Quantity::Variable(Role::Since(name)) => format!("day_of_{name}"),
            Quantity::Variable(Role::Attempts(step)) => format!("attempts_at_step_{}", step + 1),
            Quantity::Variable(Role::Idle(reason)) => format!("idle_days ({reason})"),
            Quantity::Variable(_) => "days_worked".into(),
        }
    }
}

/// Takes out the noise of sums in floating point, so that equal results stay equal.
#[inline(always)]
pub fn tidy(value: f64) -> f64 {
    if value.abs() < 1e6 { (value * 1e9).round() / 1e9 } else { value }
}

/// `steps` is how many the strategy has.
pub fn figures(lowered: &Lowered, columns: &[Column], measured: &Measured, steps: usize) -> Figures {
    let Measured { found, trials, cut_off, units, .. } = measured;
    let trials = *trials;
    let nothing = Found::exact(Measure::new(0.0, 0.0, 0.0, (0.0, 0.0), Some(Distribution::new([(0.0, 1.0)]))), 0.0);
    let find = |quantity: &Quantity| {
        columns.iter().position(|column| column.quantity == *quantity).and_then(|place| found[place].as_ref())
    };
    let measure = |quantity: Quantity| find(&quantity).map(Found::reported);
    let [gold, days, finished, failures] = [Quantity::Gold, Quantity::Days, Quantity::Finished, Quantity::Failures]
        .map(|quantity| find(&quantity).unwrap_or(&nothing));
    let rate_from = |start: f64, found: &Found| {
        let change = Measure { mean: found.measure.mean - start, distribution: None, ..found.measure };
        let daily = Estimate::ratio(&change, &days.measure, found.with_days, trials)?;
        let allowance = found.allowance.hypot(daily.mean * days.allowance) / days.measure.mean;
        Some(Estimate { se: daily.se.hypot(allowance), ..daily }.scaled(7.0))
    };
    let is_loss = |change: f64| change < 0.0;
    let weekly = |found: &Found| rate_from(0.0, found);
    let earned = find(&Quantity::Earned).unwrap_or(gold);
    let coin = find(&Quantity::Variable(Role::Takings)).unwrap_or(earned);
    let mut figures = Figures {
        method: if trials.is_some() { Method::Sampled } else { Method::Exact },
        sampled_by: measured.sampled_by,
        trials,
        gold: gold.reported(),
        days: days.reported(),
        gold_per_week: weekly(coin),
        net_worth_per_week: weekly(find(&Quantity::EarnedWorth).or(find(&Quantity::NetWorth)).unwrap_or(coin)),
        unfinished: None,
        pay_cut_because: None,
        finished: finished.share(finished.measure.mean, trials, |finished| finished > 0.0),
        tallies: Default::default(),
        stocks: Default::default(),
        earned: measure(Quantity::Earned),
        earned_worth: measure(Quantity::EarnedWorth),
        levels: Vec::new(),
        loss: gold.measure.distribution.as_ref().map(|all| gold.share(all.share_where(is_loss), trials, is_loss)),
        time_to_finish: measure(Quantity::TimeToFinish),
        failures: failures.reported(),
        any_failure: failures.share(failures.any, trials, |count| count > 0.0),
        net_worth: measure(Quantity::NetWorth),
        days_worked: find(&Quantity::Variable(Role::Worked)).map(|found| found.measure.estimate()),
        idle: Vec::new(),
        attempts: vec![0.0; if steps > 1 { steps } else { 0 }],
        cut_off: *cut_off,
        quantiles_missing: (!measured.has_gold_distribution())
            .then(|| "gold takes too many different values to list them all; sample it for its quantiles".into()),
    };
    for (column, found) in columns.iter().zip(found) {
        let (Quantity::Variable(role), Some(found)) = (&column.quantity, found) else { continue };
        let (count, dimension) = (found.reported(), units.get(&column.vars[0]).copied().unwrap_or_default());
        let per_week = column.has_rate.then(|| rate_from(column.start, found)).flatten();
        match role {
            Role::Possession(name) => {
                let stock = StockFigures { end: count, start: column.start, dimension, per_week };
                figures.stocks.insert(name.to_string(), stock);
            }
            Role::Tally { name, label, kind }
                if column.is_score || *kind != TallyKind::Plain || count.max > 0.0 || !count.is_certain =>
            {
                let (label, kind, money) = (label.clone(), *kind, dimension == Dimension::MONEY);
                let (any, day) = (
                    found.share(found.any, trials, |count| count > 0.0).p,
                    measure(Quantity::Variable(Role::Since(name.clone()))),
                );
                figures.tallies.insert(
                    name.to_string(),
                    TallyFigures { label, kind, money, dimension, count, per_week, any, day },
                );
            }
            Role::Idle(reason) if count.mean > 0.0 => {
                figures.idle.push(Idle { reason: reason.clone(), days: count.mean })
            }
            Role::Attempts(step) => figures.attempts[*step] = count.mean,
            _ => {}
        }
    }
    for (name, Amount { number, dimension }) in &lowered.unchanged_stocks {
        let (start, per_week) = (number.to_f64(), weekly(&nothing).map(|_| Estimate { mean: 0.0, se: 0.0 }));
        let stock = |end| StockFigures { end, start, dimension: *dimension, per_week };
        figures
            .stocks
            .extend(Measure::exact(Distribution::new([(start, 1.0)])).map(|end| (name.to_string(), stock(end))));
    }
    figures.tallies.sort_keys();
    figures.stocks.sort_keys();
    figures
}
