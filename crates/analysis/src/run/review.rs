//! What a run means: its targets, whether its verdicts survive the plausible rulings, and where its gold comes from.

use std::collections::BTreeSet;

use serde::Serialize;

use super::ledger::{Ledger, ledger};
use super::{
    CaseResult, Inquiry, Run, Settings, Standing, TargetCase, TargetResult, downtime_gold, judge_target, standings,
    yardstick,
};
use crate::request::Request;
use crate::thresholds::{Confidence, USUALLY, exactly, is_gain, is_loss};
use crate::{
    ByFigure, Conclusion, Evaluator, Figure, Metric, Robustness, Sensitivity, Swing, Tried, Unit, Verdict, distinct,
    parse_figure,
};
use downtime_engine::parallel;
use downtime_rules::language::{Cause, Diagnostic, Field, Span};
use downtime_rules::scenario::{Scenario, Target};

/// Only the first so many cases that read a ruling are run again under other rulings.
const MOST_TRIED: usize = 24;
const TRIALS_UNDER_OTHER_RULINGS: u64 = 4_000;

/// How many cases of a report have a ledger, unless ledgers are asked for.
const LEDGERS_IN_A_REPORT: usize = 2;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Review {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<TargetResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plausible: Option<UnderRulings>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ledgers: Vec<CaseLedger>,
}

#[derive(Clone, Debug, Serialize)]
pub struct UnderRulings {
    pub verdicts: Vec<TriedVerdict>,
    /// For the leading case that reads a ruling.
    pub tornado: Option<Tornado>,
    /// How many cases that read a ruling were past the limit.
    pub cases_left_out: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct TriedVerdict {
    /// The case that it is about, or `None` if it ranks them.
    pub case: Option<usize>,
    pub verdict: Conclusion,
    #[serde(flatten)]
    pub robustness: Robustness,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tornado {
    pub case: usize,
    /// The income, the time or the gold.
    pub figure: Figure,
    #[serde(skip)]
    pub unit: Option<Unit>,
    pub base: f64,
    pub swings: Vec<Swing>,
}

#[derive(Clone, Debug, Serialize)]
pub struct CaseLedger {
    pub case: usize,
    #[serde(flatten)]
    pub ledger: Ledger,
}

impl Review {
    /// The parts that the request names, and `for_report` those that every report has. Targets are always judged.
    pub(crate) fn new(
        scenario: &Scenario,
        run: &Run,
        request: &Request,
        for_report: bool,
        settings: &Settings,
        inquiry: &Inquiry,
    ) -> Result<Self, Diagnostic> {
        let (cases, needs_ledgers) = (&scenario.cases(), request.is_on(Field::Ledger)?);
        let most_ledgers = if needs_ledgers { MOST_TRIED } else { LEDGERS_IN_A_REPORT * usize::from(for_report) };
        let plausible = (for_report || request.is_on(Field::Plausible)?).then(|| {
            let runs: Vec<Tried> = cases.iter().zip(&run.cases).map(|(case, result)| Tried::of(case, result)).collect();
            (Sensitivity::new(runs.len(), TRIALS_UNDER_OTHER_RULINGS, settings, inquiry), runs)
        });
        let judged = |target| {
            let mut judged = judge_target(target, cases, &run.cases)?;
            if let Some((sensitivity, runs)) = &plausible {
                judged.plausible = target_under_rulings(target, &judged.cases, runs, sensitivity)?;
            }
            Ok(judged)
        };
        let targets = scenario.targets.iter().map(judged).collect::<Result<_, Diagnostic>>()?;
        let gold = |case: usize| Metric::Gold.of(&run.cases[case]).unwrap_or(exactly(0.0));
        let play = |case: usize| run.cases[case].best_play.as_ref();
        let keep = |&case: &usize| match ledger(&cases[case], gold(case), play(case), settings, inquiry.watch) {
            Err(problem) if problem.is(Cause::TooMuchWork) && !needs_ledgers => Ok(None),
            kept => kept.map(|ledger| Some(CaseLedger { case, ledger })),
        };
        let (plausible, ledgers) = rayon::join(
            || plausible.as_ref().map(|(sensitivity, runs)| under_rulings(run, runs, sensitivity)).transpose(),
            || parallel::try_each(&worth_a_ledger(&run.cases, most_ledgers), keep),
        );
        Ok(Self { targets, plausible: plausible?, ledgers: ledgers?.into_iter().flatten().collect() })
    }

    /// Only the targets, which take no further runs.
    pub(crate) fn of_targets(scenario: &Scenario, run: &Run) -> Result<Self, Diagnostic> {
        let cases = scenario.cases();
        let targets = scenario.targets.iter().map(|target| judge_target(target, &cases, &run.cases));
        Ok(Self { targets: targets.collect::<Result<_, _>>()?, ..Self::default() })
    }

    /// Without the parts that only a report wanted, so that asking for one does not change what is printed.
    pub(crate) fn only(&self, plausible: bool, ledgers: bool) -> Self {
        let mut review = self.clone();
        review.ledgers.retain(|_| ledgers);
        if !plausible {
            review.plausible = None;
            review.targets.iter_mut().for_each(|target| target.plausible = None);
        }
        review
    }
}

/// `None` if it covers too many cases to try them all again.
fn target_under_rulings(
    target: &Target,
    judged: &[TargetCase],
    runs: &[Tried],
    sensitivity: &Sensitivity,
) -> Result<Option<Robustness>, Diagnostic> {
    // The cases that it names are tried again too, and follow those that are judged.
    let places = judged.iter().map(|it| it.case).chain(judged.iter().flat_map(|it| it.others.clone()));
    let covered = Vec::from_iter(distinct(places).into_iter().map(|case| runs[case].clone()));
    let judge = |runs: &[Tried]| {
        let all = Vec::from_iter(runs.iter().filter_map(Tried::result));
        let verdict = |run: &Tried| {
            Some(Evaluator::new(run.result()?, run.variant.library()).among(&all).judge(&target.expect).ok()?.verdict)
        };
        match runs[..judged.len()].iter().map(verdict).min()?? {
            Verdict::Met => Some(Conclusion::Met),
            Verdict::Missed => Some(Conclusion::Missed),
            Verdict::TooCloseToCall => None,
        }
    };
    let doubtful = covered.iter().filter_map(Tried::result).filter(|result| has_open_rulings(result)).count();
    (doubtful <= MOST_TRIED).then(|| sensitivity.verdict(&covered, &judge)).transpose()
}

fn has_open_rulings(result: &CaseResult) -> bool {
    result.figures.is_some() && result.rulings.iter().any(|ruling| ruling.plausible.is_some())
}

/// Whether one case pays, or whether it finishes.
fn conclusion(run: &Tried, usual: &CaseResult) -> Option<Conclusion> {
    let Some(figures) = run.figures() else { return Some(Conclusion::Ineligible) };
    let (as_project, lead) = (usual.is_project(), usual.lead());
    let total = lead.map_or(Metric::Gold, |lead| Metric::Gain(lead.name.to_owned()));
    let pay = run.get(&usual.income()).or(run.get(&total))?;
    let [gains, loses] = lead.map_or([Conclusion::Earns, Conclusion::Loses], |lead| {
        [Conclusion::Raises(lead.label()), Conclusion::Lowers(lead.label())]
    });
    match figures.finished {
        _ if !as_project && is_gain(&pay) => Some(gains),
        _ if !as_project && is_loss(&pay) => Some(loses),
        _ if !as_project => (pay.se == 0.0).then_some(Conclusion::BreaksEven),
        finished if finished.low > USUALLY => Some(Conclusion::UsuallyFinished),
        finished => (finished.high <= USUALLY).then_some(Conclusion::UsuallyUnfinished),
    }
}

fn under_rulings(run: &Run, runs: &[Tried], sensitivity: &Sensitivity) -> Result<UnderRulings, Diagnostic> {
    let results = &run.cases;
    let mut doubtful: Vec<usize> = (0..results.len()).filter(|&case| has_open_rulings(&results[case])).collect();
    let cases_left_out = doubtful.split_off(doubtful.len().min(MOST_TRIED)).len();
    let own = |&case: &usize| -> Result<_, Diagnostic> {
        let judge = |runs: &[Tried]| conclusion(&runs[0], &results[case]);
        let verdict = judge(&runs[case..]).unwrap_or(Conclusion::TooCloseToCall);
        Ok(TriedVerdict { case: Some(case), verdict, robustness: sensitivity.verdict(&runs[case..=case], &judge)? })
    };
    let mut verdicts = Vec::new();
    for standing in standings(results).into_iter().filter(|_| cases_left_out == 0) {
        verdicts.extend(leader(results, runs, standing, sensitivity)?);
    }
    verdicts.extend(parallel::try_each(&doubtful, own)?);
    let leading = by_pay(results).into_iter().find(|case| doubtful.contains(case));
    let tornado = leading.map(|case| tornado(case, run, &runs[case], sensitivity)).transpose()?.flatten();
    Ok(UnderRulings { verdicts, tornado, cases_left_out })
}

/// Which has most of an income, or which project is quickest.
fn leader(
    results: &[CaseResult],
    runs: &[Tried],
    Standing { metric, ranked, .. }: Standing,
    sensitivity: &Sensitivity,
) -> Result<Option<TriedVerdict>, Diagnostic> {
    let rivals = Vec::from_iter(ranked.into_iter().map(|case| runs[case].clone()));
    if rivals.len() < 2 || !rivals.iter().filter_map(Tried::result).any(has_open_rulings) {
        return Ok(None);
    }
    let sign = if metric == Metric::Duration { -1.0 } else { 1.0 };
    let ranked = |runs: &[Tried]| {
        let merits = runs.iter().enumerate().filter_map(|(place, run)| Some((place, run.get(&metric)?.scaled(sign))));
        merits.sorted_by_figure(|it| -it.1.mean)
    };
    let judge = |runs: &[Tried]| {
        let ranked = ranked(runs);
        let &(first, best) = ranked.first()?;
        let is_clear = ranked.get(1).is_none_or(|&(_, next)| Confidence::Among(ranked.len()).above(best, next));
        let name = runs[first].result()?.name_among(results);
        is_clear.then_some(match metric {
            Metric::Duration => Conclusion::Quickest(name),
            Metric::Pay => Conclusion::PaysBest(name),
            _ => Conclusion::GainsMost(name),
        })
    };
    let Some(verdict) = judge(&rivals) else { return Ok(None) };

    // The search for a flip is costly, so it runs only the cases that lead under some ruling.
    let alternatives = sensitivity.alternatives(&rivals);
    let firsts = alternatives.iter().chain([&rivals]).filter_map(|runs| Some(ranked(runs).first()?.0));
    let contenders: Vec<Tried> = BTreeSet::from_iter(firsts).into_iter().map(|place| rivals[place].clone()).collect();
    let robustness = sensitivity.verdict(if contenders.len() > 1 { &contenders } else { &rivals }, &judge)?;
    Ok(Some(TriedVerdict { case: None, verdict, robustness }))
}

fn tornado(case: usize, all: &Run, run: &Tried, sensitivity: &Sensitivity) -> Result<Option<Tornado>, Diagnostic> {
    let (usual, library) = (&all.cases[case], run.variant.library());
    let income = Figure::income_of(usual, &all.provenance.units.period());
    for text in if usual.is_project() { vec!["days", "gold"] } else { vec![&*income] } {
        let expr = parse_figure(&Span::whole("", text))?;
        let figure = Figure::new(&expr, library);
        let reading = |run: &Tried| {
            Evaluator::new(run.result().filter(|it| figure.cut_short(it).is_none())?, library).read(&expr).ok()
        };
        let read = |run: &Tried| reading(run)?.known();
        let Some(base) = read(run) else { continue };
        let swings = sensitivity.swings(run, read)?;
        // Less than this may be only the luck of the dice.
        if swings.first().is_some_and(|widest| widest.most.1 - widest.least.1 > 0.02 * base.abs()) {
            return Ok(Some(Tornado { case, unit: reading(run).and_then(|it| it.unit), figure, base, swings }));
        }
    }
    Ok(None)
}

/// The incomes from the best paid to the worst, and then the projects in the file's order.
fn by_pay(results: &[CaseResult]) -> Vec<usize> {
    let pay = |case: &usize| results[*case].income().of(&results[*case]).filter(|_| !results[*case].is_project());
    let pay = |case: &usize| pay(case).map_or(f64::NEG_INFINITY, |pay| pay.mean);
    let mut cases = (0..results.len()).filter(|&case| results[case].figures.is_some()).sorted_by_figure(|it| -pay(it));
    // The yardstick is not what the question is about, so it never comes first.
    if cases.len() > 1 && yardstick(results) == Some(&results[cases[0]].strategy) {
        cases.swap(0, 1);
    }
    cases
}

/// The best paid cases that move any gold, and the worst paid.
fn worth_a_ledger(results: &[CaseResult], most: usize) -> Vec<usize> {
    let mut cases = by_pay(results);
    cases.retain(|&case| results[case].figures.as_ref().map(downtime_gold).is_some_and(|gold| !gold.is_zero()));
    if most > 1 && cases.len() > most {
        cases.drain(most - 1..cases.len() - 1);
    }
    cases.truncate(most);
    cases
}
