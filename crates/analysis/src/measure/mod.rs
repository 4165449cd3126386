//! Works out an expression over a case's figures, such as `gold_per_week >= 10 gp`, with how sure the answer is.

mod figure;

use serde::Serialize;

use super::dial::amount_of;
use super::run::CaseResult;
use downtime_rules::language::syntax::{Expr, ExprKind, Operator};
use downtime_rules::language::{Diagnostic, Name, Span, parse_expression};
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::Library;

/// What a figure is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Gp,
    GpPerWeek,
    Days,
    Share,
    Number,
    #[serde(serialize_with = "as_noun", untagged)]
    Mixed(Dimension),
}

impl Unit {
    /// Pay is compared with plain money, as its name has the week in it.
    fn dimension(self) -> Dimension {
        match self {
            Self::Gp | Self::GpPerWeek => Dimension::MONEY,
            Self::Days => Dimension::TIME,
            Self::Share | Self::Number => Dimension::PLAIN,
            Self::Mixed(dimension) => dimension,
        }
    }
}

/// A figure with its 95% interval. It is NaN where the case has no such figure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Reading {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// `None` for a tally that was never counted, which could be of events or of money.
    pub unit: Option<Unit>,
}

impl Reading {
    fn exactly(value: f64, unit: Option<Unit>) -> Self {
        Self { value, low: value, high: value, unit }
    }

    fn of_dimension(self, dimension: Dimension) -> Self {
        let (unit, by) = match dimension {
            Dimension::PLAIN => (Unit::Number, 1.0),
            Dimension::MONEY => (Unit::Gp, 1.0),
            Dimension::TIME => (Unit::Days, 1.0),
            Dimension::RATE => (Unit::GpPerWeek, 7.0),
            other => (Unit::Mixed(other), 1.0),
        };
        Self { value: self.value * by, low: self.low * by, high: self.high * by, unit: Some(unit) }
    }

    pub fn known(&self) -> Option<f64> {
        self.value.is_finite().then_some(self.value)
    }

    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// The widest interval that the two ends of each allow, which holds however the two figures are correlated.
    fn with(self, other: Self, work: fn(f64, f64) -> f64) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| work(a, b))).concat();
        let [low, high] = [f64::min, f64::max].map(|pick| corners.iter().copied().fold(f64::NAN, pick));
        Self { value: work(self.value, other.value), low, high, unit: self.unit.or(other.unit) }
    }
}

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

/// Reads an expression as it is typed after a flag, where `=` compares.
pub fn parse(text: &Span) -> Result<Expr, Diagnostic> {
    let source = &text.source.text;
    let is_lone = |at: &usize| !source[..*at].ends_with(['=', '<', '>', '!']) && !source[at + 1..].starts_with('=');
    let mut lone = text.text().match_indices('=').map(|(at, _)| at + text.range().start).filter(is_lone);
    let Some(at) = lone.next() else { return parse_expression(text) };
    let whole = Span::whole(&*text.source.name, format!("{}={}", &source[..at], &source[at..]));
    parse_expression(&whole.slice(text.range().start..text.range().end + 1))
}

/// The figures of one case, ready to be read.
#[derive(Clone, Copy)]
pub struct Gauge<'a> {
    pub result: &'a CaseResult,
    pub library: &'a Library,
}

impl Gauge<'_> {
    pub fn read(&self, expr: &Expr) -> Result<Reading, Diagnostic> {
        if let Some(path) = path(expr) {
            return figure::read(self, &path, &expr.span);
        }
        match &expr.kind {
            ExprKind::Binary(operator, ..) if is_condition(*operator) => {
                Err(Diagnostic::at(&expr.span, "this needs a figure, and not a condition")
                    .help("write it like `gold_per_week` or `days.p95`"))
            }
            ExprKind::Negate(inner) if !figures_in(inner).is_empty() => {
                Ok(Reading::exactly(0.0, None).with(self.read(inner)?, |a, b| a - b))
            }
            ExprKind::Binary(operator, left, right) if !figures_in(expr).is_empty() => {
                self.combine(*operator, left, right, &expr.span)
            }
            _ if !figures_in(expr).is_empty() => Err(unsupported(&expr.span)),
            _ => {
                let amount = amount_of(expr, self.library)?;
                Ok(Reading::exactly(amount.number.to_f64(), None).of_dimension(amount.dimension))
            }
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
        let is_nothing = |side: &Expr, reading: &Reading| reading.value == 0.0 && figures_in(side).is_empty();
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
        let problem = match (first, second) {
            (Unit::Share, Unit::Number) if b.value > 1.0 && figures_in(right).is_empty() => {
                format!("`{one}` is a share, so it is never as much as {other}")
            }
            (Unit::Gp, Unit::GpPerWeek) if figures_in(right).is_empty() => {
                format!("`{one}` is money, but `{other}` is a rate")
            }
            _ if first.dimension() == second.dimension() => return Ok((a, b)),
            _ => format!("`{one}` is {}, but `{other}` is {}", first.dimension().noun(), second.dimension().noun()),
        };
        Err(Diagnostic::at(&left.span.to(&right.span), problem).help(help))
    }

    /// A limit inside a figure's interval is too close to call. A figure that the case lacks misses any limit.
    pub fn judge(&self, expr: &Expr) -> Result<Judged, Diagnostic> {
        let (operator, left, right) = match &expr.kind {
            ExprKind::Not(inner) => return self.judge(inner).map(opposite),
            ExprKind::Binary(operator, left, right) if is_condition(*operator) => (*operator, left, right),
            _ => {
                self.read(expr)?;
                return Err(Diagnostic::at(&expr.span, "a target has to compare a figure with something")
                    .help("write it like `gold_per_week >= 10 gp`"));
            }
        };
        if let Operator::And | Operator::Or = operator {
            let (a, b) = (self.judge(left)?, self.judge(right)?);
            return Ok(match operator {
                Operator::And => Judged { verdict: a.verdict.min(b.verdict), room: a.room.min(b.room) },
                _ => Judged { verdict: a.verdict.max(b.verdict), room: a.room.max(b.room) },
            });
        }
        let (a, b) = self.alike(left, right)?;
        let gap = a.with(b, |a, b| a - b);
        if gap.known().is_none() {
            return Ok(Judged { verdict: Verdict::Missed, room: f64::NEG_INFINITY });
        }
        let size = a.value.abs() + b.value.abs();
        // An exact figure still carries rounding error.
        let (slack, room) = (1e-9 * size.max(1.0), gap.value / size.max(f64::MIN_POSITIVE));
        let judged = |sure: bool, possible: bool, room| {
            let unsure = if possible { Verdict::TooCloseToCall } else { Verdict::Missed };
            Judged { verdict: if sure { Verdict::Met } else { unsure }, room }
        };
        let at_least = judged(gap.low >= -slack, gap.high >= -slack, room);
        let at_most = judged(gap.high <= slack, gap.low <= slack, -room);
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

/// `gold.p5` as its two words. A unit, as in `per week`, is not a figure.
fn path(expr: &Expr) -> Option<Vec<Name>> {
    match &expr.kind {
        ExprKind::Word(name)
            if matches!(&**name, "gold" | "days") || downtime_rules::quantity::Amount::unit(name).is_none() =>
        {
            Some(vec![name.clone()])
        }
        ExprKind::Field(owner, word) => Some([path(owner)?, vec![word.name.clone()]].concat()),
        _ => None,
    }
}

/// Each figure that an expression names, once.
pub fn figures_in(expr: &Expr) -> Vec<&Expr> {
    let mut found: Vec<&Expr> = Vec::new();
    let inner = if path(expr).is_some() { vec![expr] } else { expr.parts().into_iter().flat_map(figures_in).collect() };
    for figure in inner {
        if !found.iter().any(|known| path(known) == path(figure)) {
            found.push(figure);
        }
    }
    found
}

fn as_noun<S: serde::Serializer>(dimension: &Dimension, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(dimension.noun())
}
