//! The values that are recorded for each trial, and the figures made from them.

use super::figures::{Figures, Idle, Method, TallyFigures};
use super::program::{CLOCK, Ending, GOLD, Program, Role, Var};
use crate::stats::{Distribution, Estimate, Measure, Share};
use downtime_rules::language::syntax::TallyKind;

/// The change over a trial in the sum of some variables, or something that follows from how the trial ended.
#[derive(Clone, Debug)]
pub struct Column {
    pub what: What,
    pub vars: Vec<Var>,
    /// Whether any ending carries it on to the horizon.
    is_carried: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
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
}

impl Column {
    pub fn all(program: &Program) -> Vec<Self> {
        let roles = || program.variables.iter().map(|variable| &variable.role).enumerate();
        let vars = |wanted: fn(&Role) -> bool| {
            roles().filter(|(_, role)| wanted(role)).map(|(var, _)| var).collect::<Vec<Var>>()
        };
        let column = |what: What, vars: Vec<Var>| {
            let mut carried = program.endings.iter().flat_map(|ending| &ending.carried);
            Self { is_carried: carried.any(|(var, _)| vars.contains(var)), what, vars }
        };
        let mut columns = vec![
            column(What::Gold, vec![GOLD]),
            column(What::Days, Vec::new()),
            column(What::Finished, Vec::new()),
            column(What::TimeToFinish, Vec::new()),
            column(What::Failures, vars(|role| matches!(role, Role::Tally { kind: TallyKind::Failure, .. }))),
        ];
        let coin = vars(|role| *role == Role::Takings).pop().unwrap_or(GOLD);
        let worth = [vec![coin], vars(|role| *role == Role::Worth)].concat();
        columns.extend((worth.len() > 1).then_some(column(What::NetWorth, worth)));
        let others =
            roles().filter(|(var, role)| role.is_output() && ![CLOCK, GOLD].contains(var) && **role != Role::Worth);
        columns.extend(others.map(|(var, role)| column(What::Variable(role.clone()), vec![var])));
        columns
    }

    /// Whether a weekly rate is made of it.
    pub fn is_paid(&self) -> bool {
        matches!(self.what, What::Gold | What::NetWorth | What::Variable(Role::Takings))
    }

    /// Whether some trials have no value in it.
    pub fn is_partial(&self) -> bool {
        matches!(self.what, What::TimeToFinish | What::Variable(Role::Since(_)))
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
        match &self.what {
            What::Days => {
                trials.for_each(|(value, (clock, ending))| *value = either(ending.finished, clock, program.horizon))
            }
            What::Finished => trials.for_each(|(value, (_, ending))| *value = either(ending.finished, 1.0, 0.0)),
            What::TimeToFinish => {
                trials.for_each(|(value, (clock, ending))| *value = either(ending.finished, clock, f64::NAN))
            }
            What::Variable(Role::Since(_)) => trials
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
        match &self.what {
            What::Gold => "gold".into(),
            What::Days => "days".into(),
            What::Finished => "finished".into(),
            What::TimeToFinish => "days_to_finish".into(),
            What::Failures => "failures".into(),
            What::NetWorth => "net_worth".into(),
            What::Variable(Role::Tally { name, .. }) => format!("tally_{name}"),
            What::Variable(Role::Since(name)) => format!("day_of_{name}"),
            What::Variable(Role::Attempts(step)) => format!("attempts_at_step_{}", step + 1),
            What::Variable(Role::Idle(reason)) => format!("idle_days ({reason})"),
            What::Variable(_) => "days_worked".into(),
        }
    }
}

/// `trials` is `None` for an exact result. `is_money` says whether a tally counts gp.
pub fn figures(
    columns: &[Column],
    found: Vec<Option<Found>>,
    trials: Option<u64>,
    steps: usize,
    is_money: impl Fn(Var) -> bool,
) -> Figures {
    let nothing = Found {
        measure: Measure::new(0.0, 0.0, 0.0, (0.0, 0.0), Some(Distribution::new([(0.0, 1.0)]))),
        any: 0.0,
        with_days: 0.0,
    };
    let find =
        |what: &What| columns.iter().position(|column| column.what == *what).and_then(|place| found[place].as_ref());
    let measure = |what: What| find(&what).map(|found| found.measure.clone());
    let [gold, days, finished, failures] =
        [What::Gold, What::Days, What::Finished, What::Failures].map(|what| find(&what).unwrap_or(&nothing));
    let weekly = |money: &Found| {
        Estimate::ratio(&money.measure, &days.measure, money.with_days, trials).map(|daily| daily.scaled(7.0))
    };
    let coin = find(&What::Variable(Role::Takings)).unwrap_or(gold);
    let mut figures = Figures {
        method: if trials.is_some() { Method::Sampled } else { Method::Exact },
        trials,
        gold: gold.measure.clone(),
        days: days.measure.clone(),
        gold_per_week: weekly(coin),
        net_worth_per_week: weekly(find(&What::NetWorth).unwrap_or(coin)),
        unfinished: None,
        pay_cut_because: None,
        finished: Share::new(finished.measure.mean, trials),
        tallies: Default::default(),
        loss: gold
            .measure
            .distribution
            .as_ref()
            .map(|spread| Share::new(spread.share_where(|change| change < 0.0), trials)),
        time_to_finish: measure(What::TimeToFinish),
        failures: failures.measure.clone(),
        any_failure: Share::new(failures.any, trials),
        net_worth: measure(What::NetWorth),
        days_worked: find(&What::Variable(Role::Worked)).map(|found| found.measure.estimate()),
        idle: Vec::new(),
        attempts: vec![0.0; if steps > 1 { steps } else { 0 }],
        cut_off: None,
        quantiles_missing: None,
    };
    for (column, found) in columns.iter().zip(&found) {
        let (What::Variable(role), Some(Found { measure: count, any, .. })) = (&column.what, found) else { continue };
        match role {
            Role::Tally { name, label, kind } if *kind != TallyKind::Plain || count.max > 0.0 => {
                let (label, kind, money) = (label.clone(), *kind, is_money(column.vars[0]));
                let (any, day) = (Share::new(*any, trials).p, measure(What::Variable(Role::Since(name.clone()))));
                figures
                    .tallies
                    .insert(name.to_string(), TallyFigures { label, kind, money, count: count.clone(), any, day });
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
