//! Works out an expression over a case's figures, such as `gold_per_week >= 10 gp`, with how sure the answer is.

use serde::Serialize;

use super::metric::Statistic;
use super::names::{self, Summary};
use super::other_case::Qualified;
use crate::run::CaseResult;
use crate::thresholds::{ROUNDING, ROUNDING_OF_SHARES};
use crate::{Figure, Metric, Reading, Unit, amount_of, figures_in};
use downtime_rules::language::syntax::{Expr, ExprKind, Operator};
use downtime_rules::language::{Diagnostic, Field, Span};
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::Library;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Missed,
    TooCloseToCall,
    Met,
}

/// What a condition came to.
#[derive(Clone, Copy, Debug)]
pub struct Judged {
    pub verdict: Verdict,
    /// How far the estimate is inside the condition, as a share of the figures compared. Below zero it is outside.
    pub room: f64,
}

/// Works out expressions over the figures of one case. An expression's names have to pass [`check_tallies`] too.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    result: &'a CaseResult,
    /// The cases that an expression can name.
    cases: &'a [&'a CaseResult],
    library: &'a Library,
    /// Whether an interval is opened on the side that the trials show nothing about, as a verdict needs.
    is_judging: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(result: &'a CaseResult, library: &'a Library) -> Self {
        Self { result, cases: &[], library, is_judging: false }
    }

    pub fn among(self, cases: &'a [&'a CaseResult]) -> Self {
        Self { cases, ..self }
    }

    /// For each figure in an expression, the place of the case that it names, if it names one.
    pub fn cases_in(&self, expr: &Expr) -> Result<Vec<Option<usize>>, Diagnostic> {
        let case = |figure| Qualified::new(figure, self.cases, self.library).map(|it| it.case(self.result, self.cases));
        figures_in(expr, self.library).into_iter().map(|figure| case(figure).transpose()).collect()
    }

    /// Whether a target is about this case. One that it is measured against is not, unless every figure names a case.
    pub fn is_subject(&self, target: &Expr) -> Result<bool, Diagnostic> {
        let named = self.cases_in(target)?;
        let is_own = |case: &Option<usize>| case.is_some_and(|case| std::ptr::eq(self.cases[case], self.result));
        Ok(if named.contains(&None) { !named.iter().any(is_own) } else { named.first().is_none_or(is_own) })
    }

    fn is_constant(&self, expr: &Expr) -> bool {
        figures_in(expr, self.library).is_empty()
    }

    pub fn read(&self, expr: &Expr) -> Result<Reading, Diagnostic> {
        if let Some(other) = Qualified::new(expr, self.cases, self.library) {
            return Self { result: self.cases[other.case(self.result, self.cases)?], ..*self }.read(&other.figure);
        }
        if let Some((metric, summary)) = names::figure(expr, self.library).transpose()? {
            return self.figure(&metric, summary, &expr.span);
        }
        if let Some((total, days)) = names::per_period(expr, self.library) {
            return self.each_period(total, days);
        }
        match &expr.kind {
            ExprKind::Binary(operator, ..) if is_condition(*operator) => {
                Err(Diagnostic::at(&expr.span, "this needs a figure, and not a condition")
                    .help("write it like `gold_per_week` or `days.p95`"))
            }
            ExprKind::Negate(inner) => Ok(Reading::exactly(0.0, None).with(self.read(inner)?, |a, b| a - b)),
            ExprKind::Binary(operator, left, right) if !self.is_constant(expr) => {
                self.combine(*operator, left, right, &expr.span)
            }
            _ if !self.is_constant(expr) => Err(unsupported(&expr.span)),
            _ => {
                let amount = amount_of(expr, self.library)?;
                Ok(Reading::exactly(amount.number.to_f64(), None).of_dimension(amount.dimension))
            }
        }
    }

    fn figure(&self, metric: &Metric, summary: Summary, span: &Span) -> Result<Reading, Diagnostic> {
        let figures = self.result.figures.as_ref();
        let unit = metric.unit_in(self.result);
        let (measure, share) = match metric.statistic(self.result) {
            None => return Ok(Reading::exactly(f64::NAN, unit)),
            Some(Statistic::Mean(estimate)) => return Ok(Reading::of(estimate, unit)),
            Some(Statistic::Share(it)) => return Ok(Reading { value: it.p, low: it.low, high: it.high, unit }),
            Some(Statistic::PerTrial(measure, share)) => (measure, share),
        };
        let trials = figures.and_then(|figures| figures.trials).map(|trials| (trials as f64 * share).ceil() as u64);
        // A solution that drops minute chances may miss an extreme, as a sample may.
        let is_whole = figures.is_some_and(|figures| figures.cut_off == Some(0.0));
        let is_proven = measure.is_certain || is_whole || (trials.is_none() && measure.min == measure.max);
        let unseen = if self.is_judging && !is_proven { f64::INFINITY } else { 0.0 };
        let mut reading = match summary {
            Summary::Mean => Reading::of(measure.estimate(), unit),
            Summary::Least => Reading { low: measure.min - unseen, ..Reading::exactly(measure.min, unit) },
            Summary::Most => Reading { high: measure.max + unseen, ..Reading::exactly(measure.max, unit) },
            Summary::Quantile(below) => {
                let problem = || Diagnostic::at(span, "this takes too many different values to be solved exactly");
                let all = measure
                    .distribution
                    .as_ref()
                    .ok_or_else(|| problem().help("leave out `exact` to sample it").naming(&[Field::Exact]))?;
                let value = all.quantile(below).unwrap_or(f64::NAN);
                let (low, high) =
                    trials.and_then(|trials| all.quantile_interval(below, trials)).unwrap_or((value, value));
                Reading { value, low, high, unit }
            }
        };
        // The trials that the horizon stopped could have taken any time at all.
        let is_cut_short = summary == Summary::Mean || reading.high >= self.result.horizon;
        if self.is_judging && *metric == Metric::Days && self.result.falls_short().is_some() && is_cut_short {
            reading.high = f64::INFINITY;
        }
        Ok(reading)
    }

    /// `failures per week` is the count for each week that passes, and not the whole count over seven days.
    fn each_period(&self, total: &Expr, days: f64) -> Result<Reading, Diagnostic> {
        let mean = |metric| self.figure(&metric, Summary::Mean, &total.span);
        let weekly = match Figure::new(total, self.library).metric {
            Some(Metric::Gold) => mean(Metric::Pay)?,
            Some(Metric::NetWorth) => mean(Metric::PayWithGoods)?,
            Some(Metric::Stock(name) | Metric::Count(name)) => mean(Metric::PerWeek(name))?,
            _ => self.read(total)?.with(mean(Metric::Days)?, |total, days| 7.0 * total / days),
        };
        let each = weekly.with(Reading::exactly(days / 7.0, None), |weekly, weeks| weekly * weeks);
        match self.read(total)?.unit {
            Some(Unit::GpPerWeek | Unit::Share) => {
                let problem = Diagnostic::at(&total.span, format!("`{}` is not a total", total.span.text()));
                Err(problem.help("leave out the period after it"))
            }
            Some(Unit::Gp) if days == 7.0 => Ok(Reading { unit: Some(Unit::GpPerWeek), ..each }),
            unit => Ok(Reading { unit, ..each }),
        }
    }

    fn combine(&self, operator: Operator, left: &Expr, right: &Expr, span: &Span) -> Result<Reading, Diagnostic> {
        let (a, b) = (self.read(left)?, self.read(right)?);
        let (mut result, power): (Reading, fn(Dimension, Dimension) -> Dimension) = match operator {
            Operator::Add => return self.alike(left, right).map(|(a, b)| a.with(b, |a, b| a + b)),
            Operator::Subtract => return self.alike(left, right).map(|(a, b)| a.with(b, |a, b| a - b)),
            Operator::Multiply => (a.with(b, |a, b| a * b), Dimension::times),
            Operator::Divide => (a.with(b, |a, b| a / b), Dimension::over),
            _ => return Err(unsupported(span)),
        };
        if operator == Operator::Divide && b.low <= 0.0 && b.high >= 0.0 {
            (result.low, result.high) = (f64::NEG_INFINITY, f64::INFINITY);
        }
        Ok(match (a.unit, b.unit) {
            (Some(unit), Some(Unit::Number)) => Reading { unit: Some(unit), ..result },
            (Some(a), Some(b)) => result.of_dimension(power(a.dimension(), b.dimension())),
            _ => Reading { unit: None, ..result },
        })
    }

    /// Two readings that can be compared or added.
    pub fn alike(&self, left: &Expr, right: &Expr) -> Result<(Reading, Reading), Diagnostic> {
        let (a, b) = (self.read(left)?, self.read(right)?);
        let is_nothing = |side: &Expr, reading: &Reading| reading.value == 0.0 && self.is_constant(side);
        let Some((first, second)) = a.unit.zip(b.unit).filter(|_| !is_nothing(left, &a) && !is_nothing(right, &b))
        else {
            return Ok((a, b));
        };
        let [one, other] = [left, right].map(|side| side.span.text());
        let help = match first {
            Unit::Share => "compare a share with a percentage, such as `25%`",
            Unit::Gp | Unit::GpPerWeek => "compare it with money, such as `10 gp`",
            Unit::Days => "compare it with a time, such as `10 weeks`",
            _ => "give both sides the same unit",
        };
        // Only a rate with the week in its name can be compared with plain money.
        let is_weekly = |figure: &&Expr| self.read(figure).is_ok_and(|it| it.unit == Some(Unit::GpPerWeek));
        let names_week = |side| figures_in(side, self.library).iter().any(is_weekly);
        let (problem, help) = match (first, second) {
            (Unit::Share, Unit::Number) if b.value > 1.0 && self.is_constant(right) => {
                (format!("`{one}` is a share, so it is never as much as {other}"), help)
            }
            (Unit::Gp, Unit::GpPerWeek) if !names_week(right) => {
                (format!("`{one}` is money, but `{other}` is a rate"), help)
            }
            (Unit::GpPerWeek, Unit::Gp) if !names_week(left) => {
                (format!("`{one}` is a rate, but `{other}` is money"), "compare it with a rate, such as `2 gp per day`")
            }
            _ if first.dimension() == second.dimension() => return Ok((a, b)),
            _ => (
                format!("`{one}` is {}, but `{other}` is {}", first.dimension().noun(), second.dimension().noun()),
                help,
            ),
        };
        Err(Diagnostic::at(&left.span.to(&right.span), problem).help(help))
    }

    /// A limit inside a figure's interval is too close to call. A figure that the case lacks misses any limit.
    pub fn judge(&self, expr: &Expr) -> Result<Judged, Diagnostic> {
        self.judge_widened(expr, 1.0)
    }

    /// The same with every interval so many times as wide.
    pub fn judge_widened(&self, expr: &Expr, times: f64) -> Result<Judged, Diagnostic> {
        let (operator, left, right) = match &expr.kind {
            ExprKind::Not(inner) => return self.judge_widened(inner, times).map(opposite),
            ExprKind::Binary(operator, left, right) if is_condition(*operator) => (*operator, left, right),
            _ => {
                self.read(expr)?;
                return Err(Diagnostic::at(&expr.span, "a target has to compare a figure with something")
                    .help("write it like `gold_per_week >= 10 gp`"));
            }
        };
        if let Operator::And | Operator::Or = operator {
            let (a, b) = (self.judge_widened(left, times)?, self.judge_widened(right, times)?);
            return Ok(match operator {
                Operator::And => Judged { verdict: a.verdict.min(b.verdict), room: a.room.min(b.room) },
                _ => Judged { verdict: a.verdict.max(b.verdict), room: a.room.max(b.room) },
            });
        }
        let (a, b) = Self { is_judging: true, ..*self }.alike(left, right)?;
        let gap = a.with(b, |a, b| a - b);
        if gap.known().is_none() {
            return Ok(Judged { verdict: Verdict::Missed, room: f64::NEG_INFINITY });
        }
        let size = a.value.abs() + b.value.abs();
        let [low, high] = [gap.low, gap.high].map(|end| gap.value + times * (end - gap.value));
        let is_share = [a.unit, b.unit].contains(&Some(Unit::Share));
        let slack = if is_share { ROUNDING_OF_SHARES * size } else { ROUNDING * size.max(1.0) };
        let room = gap.value / (size + ROUNDING);
        let judged = |sure: bool, possible: bool, room| {
            let unsure = if possible { Verdict::TooCloseToCall } else { Verdict::Missed };
            Judged { verdict: if sure { Verdict::Met } else { unsure }, room }
        };
        let at_least = judged(low >= -slack, high >= -slack, room);
        let at_most = judged(high <= slack, low <= slack, -room);
        let equal = Judged { verdict: at_least.verdict.min(at_most.verdict), room: -room.abs() };
        Ok(match operator {
            Operator::AtLeast => at_least,
            Operator::AtMost => at_most,
            Operator::Greater => opposite(at_most),
            Operator::Less => opposite(at_least),
            Operator::Equal => equal,
            _ => opposite(equal),
        })
    }
}

fn opposite(judged: Judged) -> Judged {
    let verdict = match judged.verdict {
        _ if judged.room == f64::NEG_INFINITY => return judged,
        Verdict::Met => Verdict::Missed,
        Verdict::Missed => Verdict::Met,
        unsure => unsure,
    };
    Judged { verdict, room: -judged.room }
}

fn is_condition(operator: Operator) -> bool {
    use Operator::{And, AtLeast, AtMost, Equal, Greater, Less, NotEqual, Or};
    matches!(operator, And | Or | Equal | NotEqual | Less | AtMost | Greater | AtLeast)
}

fn unsupported(span: &Span) -> Diagnostic {
    Diagnostic::at(span, "this cannot be done with a result's figures")
        .help("use `+`, `-`, `*` and `/`, and name a statistic after a dot, as in `days.p95`")
}
