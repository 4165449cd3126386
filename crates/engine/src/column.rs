//! The values that are recorded for each trial, and the figures made from them.

use super::figures::{Figures, Idle, Method, TallyFigures};
use super::model::Measured;
use super::program::{CLOCK, Ending, GOLD, Program, Role, Var};
use crate::stats::{Distribution, Estimate, Measure, Share};
use downtime_rules::language::syntax::TallyKind;

/// The change over a trial in the sum of some variables, or something that follows from how the trial ended.
#[derive(Clone, Debug)]
pub struct Column {
    pub quantity: Quantity,
    pub vars: Vec<Var>,
    /// Whether any ending carries it on to the horizon.
    pub is_carried: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Gold,
    Days,
    Finished,
    TimeToFinish,
    Failures,
    NetWorth,
    Variable(Role),
}

/// These come first, in this order.
pub const GOLD_COLUMN: usize = 0;
pub const DAYS_COLUMN: usize = 1;

/// What was found for one column, over the trials that have a value in it.
pub struct Found {
    pub measure: Measure,
    /// The share of those in which it is not 0.
    pub any: f64,
    /// Its covariance with the days, for a sampled column of money.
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
        let is_proven = self.bounds.is_some_and(|(least, most)| passes(least) == passes(most));
        // The solver drops chances this small, but they are not none.
        let p = if trials.is_none() && !is_proven { p.clamp(1e-20, 1.0 - f64::EPSILON) } else { p };
        Share::new(p, trials.filter(|_| !is_proven))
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
            Self { is_carried: carried.any(|(var, _)| vars.contains(var)), quantity, vars }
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
        columns.extend((worth.len() > 1).then_some(column(Quantity::NetWorth, worth)));
        let others =
            roles().filter(|(var, role)| role.is_output() && ![CLOCK, GOLD].contains(var) && **role != Role::Worth);
        columns.extend(others.map(|(var, role)| column(Quantity::Variable(role.clone()), vec![var])));
        columns
    }

    /// Whether a weekly rate is made of it.
    pub fn is_paid(&self) -> bool {
        matches!(self.quantity, Quantity::Gold | Quantity::NetWorth | Quantity::Variable(Role::Takings))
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
        // Takes out the noise of subtracting in floating point, so that equal results stay equal.
        let tidy = |value: f64| if value.abs() < 1e6 { (value * 1e9).round() / 1e9 } else { value };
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
            _ if self.is_carried => {
                for (value, (clock, ending)) in trials {
                    let carried = self.rate(ending) * (program.horizon - clock);
                    *value = if carried == 0.0 { *value } else { tidy(*value + carried) };
                }
            }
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
            Quantity::Variable(Role::Tally { name, .. }) => format!("tally_{name}"),
            Quantity::Variable(Role::Since(name)) => format!("day_of_{name}"),
            Quantity::Variable(Role::Attempts(step)) => format!("attempts_at_step_{}", step + 1),
            Quantity::Variable(Role::Idle(reason)) => format!("idle_days ({reason})"),
            Quantity::Variable(_) => "days_worked".into(),
        }
    }
}

/// `steps` is how many the strategy has.
pub fn figures(columns: &[Column], measured: &Measured, steps: usize) -> Figures {
    let Measured { found, trials, cut_off, money, .. } = measured;
    let trials = *trials;
    let nothing = Found::exact(Measure::new(0.0, 0.0, 0.0, (0.0, 0.0), Some(Distribution::new([(0.0, 1.0)]))), 0.0);
    let find = |quantity: &Quantity| {
        columns.iter().position(|column| column.quantity == *quantity).and_then(|place| found[place].as_ref())
    };
    let measure = |quantity: Quantity| find(&quantity).map(Found::reported);
    let [gold, days, finished, failures] = [Quantity::Gold, Quantity::Days, Quantity::Finished, Quantity::Failures]
        .map(|quantity| find(&quantity).unwrap_or(&nothing));
    let weekly = |money: &Found| {
        let daily = Estimate::ratio(&money.measure, &days.measure, money.with_days, trials)?;
        let allowance = money.allowance.hypot(daily.mean * days.allowance) / days.measure.mean;
        Some(Estimate { se: daily.se.hypot(allowance), ..daily }.scaled(7.0))
    };
    let is_loss = |change: f64| change < 0.0;
    let coin = find(&Quantity::Variable(Role::Takings)).unwrap_or(gold);
    let mut figures = Figures {
        method: if trials.is_some() { Method::Sampled } else { Method::Exact },
        trials,
        gold: gold.reported(),
        days: days.reported(),
        gold_per_week: weekly(coin),
        net_worth_per_week: weekly(find(&Quantity::NetWorth).unwrap_or(coin)),
        unfinished: None,
        pay_cut_because: None,
        finished: finished.share(finished.measure.mean, trials, |finished| finished > 0.0),
        tallies: Default::default(),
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
        let count = found.reported();
        match role {
            Role::Tally { name, label, kind } if *kind != TallyKind::Plain || count.max > 0.0 || !count.is_certain => {
                let (label, kind, money) = (label.clone(), *kind, money.contains(&column.vars[0]));
                let (any, day) =
                    (Share::new(found.any, trials).p, measure(Quantity::Variable(Role::Since(name.clone()))));
                figures.tallies.insert(name.to_string(), TallyFigures { label, kind, money, count, any, day });
            }
            Role::Idle(reason) if count.mean > 0.0 => {
                figures.idle.push(Idle { reason: reason.clone(), days: count.mean })
            }
            Role::Attempts(step) => figures.attempts[*step] = count.mean,
            _ => {}
        }
    }
    figures.tallies.sort_keys();
    figures
}
