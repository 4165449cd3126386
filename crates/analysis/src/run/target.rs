//! Is a target met?

use serde::Serialize;

use super::CaseResult;
use crate::{Evaluator, Figure, Metric, Reading, Robustness, Verdict, amount_of, check_tallies, figures_in};
use downtime_rules::language::Diagnostic;
use downtime_rules::language::syntax::{Expr, ExprKind, Operator};
use downtime_rules::quantity::{Amount, Dimension};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Case, Target};

#[derive(Clone, Debug, Serialize)]
pub struct TargetResult {
    pub name: String,
    pub expect: String,
    /// The worst among its cases. Ineligible cases do not count, unless there are no others.
    pub verdict: Verdict,
    pub cases: Vec<TargetCase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plausible: Option<Robustness>,
    #[serde(skip)]
    pub limit: Option<Limit>,
    /// The answer to the title if it is met, where the designer gives one.
    #[serde(skip)]
    pub if_met: Option<bool>,
    /// The other strategies' cases, for the same characters, that would meet it if it is missed, or else that would turn
    /// its answer to the title.
    #[serde(skip)]
    pub turned_by: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TargetCase {
    /// Its place among the run's cases.
    pub case: usize,
    pub character: String,
    pub strategy: String,
    pub verdict: Verdict,
    /// Each figure that the target names.
    pub figures: indexmap::IndexMap<Figure, Reading>,
    /// The places of the cases that those figures name.
    #[serde(skip)]
    pub others: Vec<usize>,
}

/// A target that sets one figure against a bound.
#[derive(Clone, Debug)]
pub struct Limit {
    pub figure: Figure,
    pub relation: Operator,
    /// An amount, or another figure.
    pub bound: Figure,
    /// The amount, in gp, days or gp a week.
    pub amount: Option<f64>,
}

impl Limit {
    fn of(expect: &Expr, library: &Library) -> Option<Self> {
        use Operator::*;
        let ExprKind::Binary(relation @ (Equal | Less | AtMost | Greater | AtLeast), figure, bound) = &expect.kind
        else {
            return None;
        };
        let weekly = |it: Amount| it.number.to_f64() * if it.dimension == Dimension::RATE { 7.0 } else { 1.0 };
        let amount =
            figures_in(bound, library).is_empty().then(|| amount_of(bound, library).ok()).flatten().map(weekly);
        Some(Self {
            amount,
            figure: Figure::new(figure, library),
            relation: *relation,
            bound: Figure::new(bound, library),
        })
    }

    /// Whether it asks that things go well for the character: enough of a reward, or not too much time or risk.
    pub fn asks_for_success(&self) -> bool {
        use Metric::*;
        let metric = &self.figure.metric;
        match self.relation {
            Operator::Greater | Operator::AtLeast => {
                matches!(metric, Some(Pay | Gold | NetWorth | Finished | Stock(_) | PerWeek(_)))
            }
            Operator::Less | Operator::AtMost => {
                matches!(metric, Some(Days | TimeToFinish | Loss | Failures | AnyFailure))
            }
            _ => false,
        }
    }
}

pub fn judge_target(target: &Target, cases: &[Case], results: &[CaseResult]) -> Result<TargetResult, Diagnostic> {
    let mut covered: Vec<usize> = (0..cases.len()).filter(|&case| target.covers(&cases[case])).collect();
    if covered.iter().any(|&case| results[case].figures.is_some()) {
        covered.retain(|&case| results[case].figures.is_some());
    }
    let library = &cases[0].library;
    check_tallies(&target.expect, library, results)?;
    let all = Vec::from_iter(results);
    let evaluator = |case: usize| Evaluator::new(&results[case], library).among(&all);
    let covered = subjects(covered, |case| evaluator(case).is_subject(&target.expect))?;
    let one = |&case: &usize| {
        let evaluator = evaluator(case);
        let verdict = evaluator.judge(&target.expect)?.verdict;
        let named = figures_in(&target.expect, library).into_iter();
        let figures =
            named.map(|it| Ok((Figure::new(it, library), evaluator.read(it)?))).collect::<Result<_, Diagnostic>>()?;
        let (character, strategy) = (results[case].character.clone(), results[case].strategy.clone());
        let others = evaluator.cases_in(&target.expect)?.into_iter().flatten().collect();
        Ok(TargetCase { case, character, strategy, verdict, figures, others })
    };
    let judged: Vec<TargetCase> = covered.iter().map(one).collect::<Result<_, Diagnostic>>()?;
    let found = judged.iter().map(|case| case.verdict).min().unwrap_or(Verdict::Missed);
    let is_answered = found == Verdict::Met && target.if_met.is_some();
    let (was, other) = if is_answered { (Verdict::Met, Verdict::Missed) } else { (Verdict::Missed, Verdict::Met) };
    let would_turn = |&case: &usize| {
        let is_rival = |it: &TargetCase| it.verdict == was && it.character == results[case].character;
        let verdict = || evaluator(case).judge(&target.expect).ok().map(|it| it.verdict);
        !target.covers(&cases[case])
            && judged.iter().any(|it| is_rival(it) && !it.others.contains(&case))
            && results[case].figures.is_some()
            && verdict() == Some(other)
    };
    Ok(TargetResult {
        turned_by: (0..cases.len()).filter(would_turn).collect(),
        name: target.name.clone(),
        expect: target.expect.span.text().to_owned(),
        verdict: found,
        cases: judged,
        plausible: None,
        limit: Limit::of(&target.expect, library),
        if_met: target.if_met,
    })
}

/// The cases that a target is about, or all of them if it is about none.
pub fn subjects(
    cases: Vec<usize>,
    is_subject: impl Fn(usize) -> Result<bool, Diagnostic>,
) -> Result<Vec<usize>, Diagnostic> {
    let kept = cases.iter().filter_map(|&case| is_subject(case).map(|is| is.then_some(case)).transpose());
    let kept = kept.collect::<Result<Vec<_>, _>>()?;
    Ok(if kept.is_empty() { cases } else { kept })
}
