//! What a run means: its targets, whether its verdicts survive the plausible rulings, and where its gold comes from.

use serde::Serialize;

use super::ledger::{Ledger, ledger};
use super::measure::{Gauge, Reading, Verdict, figures_in};
use super::plausible::{Plausible, Robustness, Swing};
use super::run::{CaseResult, Run, Settings};
use downtime_engine::Watch;
use downtime_engine::parallel;
use downtime_engine::stats::{Estimate, sort_by_figure};
use downtime_rules::language::{Cause, Diagnostic};
use downtime_rules::scenario::{Case, Scenario, Target};

/// Only the first so many cases that read a ruling are run again under other rulings.
pub const MOST_TRIED: usize = 24;
const TRIALS_UNDER_OTHER_RULINGS: u64 = 4_000;
const EVENTS_IN_A_LEDGER: u64 = 1_000_000;

/// What to do beyond judging the targets, which costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    pub plausible: bool,
    /// The most cases to keep a ledger for. The best and the worst paid come first.
    pub ledgers: usize,
    /// Whether a case too long to follow die by die is an error, or simply has no ledger.
    pub needs_ledgers: bool,
}

impl Extras {
    /// What a report has.
    pub const REPORT: Self = Self { plausible: true, ledgers: 2, needs_ledgers: false };

    /// These, with the parts that were asked for by name.
    pub fn and(self, plausible: bool, ledgers: bool) -> Self {
        Self {
            plausible: self.plausible || plausible,
            ledgers: if ledgers { MOST_TRIED } else { self.ledgers },
            needs_ledgers: ledgers,
        }
    }
}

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
pub struct TargetResult {
    pub name: String,
    pub expect: String,
    /// The worst among its cases. Ineligible cases do not count, unless there are no others.
    pub verdict: Verdict,
    pub cases: Vec<TargetCase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plausible: Option<Robustness>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TargetCase {
    /// Its place among the run's cases.
    pub case: usize,
    pub character: String,
    pub strategy: String,
    pub verdict: Verdict,
    /// Each figure that the target names.
    pub figures: indexmap::IndexMap<String, Reading>,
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
    pub verdict: String,
    #[serde(flatten)]
    pub robustness: Robustness,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tornado {
    pub case: usize,
    /// `gold_per_week`, `days` or `gold`.
    pub figure: &'static str,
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
    /// `run` has the results of `cases`, which are the scenario's.
    pub fn new(
        scenario: &Scenario,
        cases: &[Case],
        run: &Run,
        extras: Extras,
        settings: &Settings,
        watch: &Watch,
    ) -> Result<Self, Diagnostic> {
        let lighter = Settings { trials: settings.trials.min(TRIALS_UNDER_OTHER_RULINGS), ..*settings };
        let plausible = extras.plausible.then(|| Plausible::new(cases, &run.cases, &lighter, watch));
        let judged = |target| judge(target, cases, &run.cases, plausible.as_ref());
        let targets = scenario.targets.iter().map(judged).collect::<Result<_, _>>()?;
        let keep = |&case: &usize| match ledger(&cases[case], settings.seed, EVENTS_IN_A_LEDGER, watch) {
            Err(problem) if problem.is(Cause::TooMuchWork) && !extras.needs_ledgers => Ok(None),
            kept => kept.map(|ledger| Some(CaseLedger { case, ledger })),
        };
        let (plausible, ledgers) = rayon::join(
            || plausible.as_ref().map(|plausible| under_rulings(&run.cases, plausible)).transpose(),
            || parallel::try_each(&worth_a_ledger(&run.cases, extras.ledgers), keep),
        );
        Ok(Self { targets, plausible: plausible?, ledgers: ledgers?.into_iter().flatten().collect() })
    }

    /// Without the parts that only a report wanted, so that asking for one does not change what is printed.
    pub fn only(&self, plausible: bool, ledgers: bool) -> Self {
        let mut review = self.clone();
        review.ledgers.retain(|_| ledgers);
        if !plausible {
            review.plausible = None;
            review.targets.iter_mut().for_each(|target| target.plausible = None);
        }
        review
    }

    pub fn has_missed(&self) -> bool {
        self.targets.iter().any(|target| target.verdict == Verdict::Missed)
    }
}

pub(super) fn judge(
    target: &Target,
    cases: &[Case],
    results: &[CaseResult],
    plausible: Option<&Plausible>,
) -> Result<TargetResult, Diagnostic> {
    let mut covered: Vec<usize> = (0..cases.len()).filter(|&case| target.covers(&cases[case])).collect();
    if covered.iter().any(|&case| results[case].figures.is_some()) {
        covered.retain(|&case| results[case].figures.is_some());
    }
    let library = &cases[0].library;
    let one = |&case: &usize| {
        let (result, gauge) = (&results[case], Gauge { result: &results[case], library });
        let verdict = gauge.judge(&target.expect)?.verdict;
        let named = figures_in(&target.expect).into_iter();
        let figures = named.map(|figure| Ok((figure.span.text().to_owned(), gauge.read(figure)?)));
        let figures = figures.collect::<Result<_, Diagnostic>>()?;
        Ok(TargetCase {
            case,
            character: result.character.clone(),
            strategy: result.strategy.clone(),
            verdict,
            figures,
        })
    };
    let judged: Vec<TargetCase> = covered.iter().map(one).collect::<Result<_, Diagnostic>>()?;
    let again = |results: &[&CaseResult]| {
        let verdicts = results.iter().map(|result| Some(Gauge { result, library }.judge(&target.expect).ok()?.verdict));
        match verdicts.min()?? {
            Verdict::Met => Some("it is met".to_owned()),
            Verdict::Missed => Some("it is missed".to_owned()),
            Verdict::TooCloseToCall => None,
        }
    };
    let plausible =
        plausible.filter(|_| covered.iter().filter(|&&case| has_doubts(&results[case])).count() <= MOST_TRIED);
    Ok(TargetResult {
        name: target.name.clone(),
        expect: target.expect.span.text().to_owned(),
        verdict: judged.iter().map(|case| case.verdict).min().unwrap_or(Verdict::Missed),
        cases: judged,
        plausible: plausible.map(|plausible| plausible.verdict(&covered, &again)).transpose()?,
    })
}

fn has_doubts(result: &CaseResult) -> bool {
    result.figures.is_some() && result.rulings.iter().any(|ruling| ruling.plausible.is_some())
}

/// Higher is better: the pay of an income, or minus the time of a project that can be relied on to finish.
fn merit(result: &CaseResult, as_project: bool) -> Option<Estimate> {
    let figures = result.figures.as_ref()?;
    if as_project {
        result.falls_short().is_none().then(|| figures.days.estimate().scaled(-1.0))
    } else {
        figures.gold_per_week
    }
}

/// Whether one case pays, or whether it finishes.
fn outcome(result: &CaseResult, as_project: bool) -> Option<String> {
    let Some(figures) = &result.figures else { return Some("it cannot be attempted".into()) };
    let gold = figures.gold.estimate();
    let words = match figures.finished {
        _ if !as_project && gold.low() > 1e-9 => "it earns money",
        _ if !as_project && gold.high() < -1e-9 => "it loses money",
        _ if !as_project => (gold.se == 0.0).then_some("it breaks even")?,
        finished if finished.low > 0.5 => "most trials finish",
        finished => (finished.high <= 0.5).then_some("most trials do not finish")?,
    };
    Some(words.into())
}

fn under_rulings(results: &[CaseResult], plausible: &Plausible) -> Result<UnderRulings, Diagnostic> {
    let mut doubtful: Vec<usize> = (0..results.len()).filter(|&case| has_doubts(&results[case])).collect();
    let cases_left_out = doubtful.split_off(doubtful.len().min(MOST_TRIED)).len();
    let own = |&case: &usize| -> Result<_, Diagnostic> {
        let as_project = results[case].is_project();
        let verdict = outcome(&results[case], as_project).unwrap_or("it is too close to call".into());
        let robustness = plausible.verdict(&[case], &|results| outcome(results[0], as_project))?;
        Ok(TriedVerdict { case: Some(case), verdict, robustness })
    };
    let mut verdicts = Vec::new();
    for as_project in [false, true].into_iter().filter(|_| cases_left_out == 0) {
        verdicts.extend(leader(results, as_project, plausible)?);
    }
    verdicts.extend(parallel::try_each(&doubtful, own)?);
    let leading = by_pay(results).into_iter().find(|case| doubtful.contains(case));
    let tornado = leading.map(|case| tornado(case, &results[case], plausible)).transpose()?.flatten();
    Ok(UnderRulings { verdicts, tornado, cases_left_out })
}

/// Which income pays best, or which project is quickest.
fn leader(results: &[CaseResult], as_project: bool, plausible: &Plausible) -> Result<Option<TriedVerdict>, Diagnostic> {
    let competes = |case: &usize| results[*case].figures.is_some() && results[*case].is_project() == as_project;
    let rivals: Vec<usize> = (0..results.len()).filter(competes).collect();
    if rivals.len() < 2 || !rivals.iter().any(|&case| has_doubts(&results[case])) {
        return Ok(None);
    }
    let ranked = |cases: &[usize], tried: &[&CaseResult]| {
        let merits = cases.iter().zip(tried).filter_map(|(case, result)| Some((*case, merit(result, as_project)?)));
        let mut ranked: Vec<(usize, Estimate)> = merits.collect();
        sort_by_figure(&mut ranked, |it| -it.1.mean);
        ranked
    };
    let judge = |cases: &[usize], tried: &[&CaseResult]| {
        let ranked = ranked(cases, tried);
        let (first, best) = ranked.first()?;
        let is_clear = ranked.get(1).is_none_or(|(_, next)| best.minus(next).low() > 1e-9);
        let claim = if as_project { "is quickest" } else { "pays best" };
        is_clear.then(|| format!("{} {claim}", results[*first].name_among(results)))
    };
    let usual: Vec<&CaseResult> = rivals.iter().map(|&case| &results[case]).collect();
    let Some(verdict) = judge(&rivals, &usual) else { return Ok(None) };
    // The search for a flip is costly, so it runs only the cases that lead under some ruling.
    let first = |tried: &[&CaseResult]| Some(ranked(&rivals, tried).first()?.0);
    let leaders = [plausible.each(&rivals, first), vec![first(&usual)]].concat();
    let contenders: Vec<usize> = rivals.iter().copied().filter(|case| leaders.contains(&Some(*case))).collect();
    let searched = if contenders.len() > 1 { &contenders } else { &rivals };
    Ok(Some(TriedVerdict {
        case: None,
        verdict,
        robustness: plausible.verdict(searched, &|tried| judge(searched, tried))?,
    }))
}

fn tornado(case: usize, result: &CaseResult, plausible: &Plausible) -> Result<Option<Tornado>, Diagnostic> {
    type Read = fn(&CaseResult) -> Option<f64>;
    let pay: (&str, Read) = ("gold_per_week", |result| Some(merit(result, false)?.mean));
    let time: (&str, Read) = ("days", |result| Some(-merit(result, true)?.mean));
    let gold: (&str, Read) = ("gold", |result| Some(result.figures.as_ref()?.gold.mean));
    for (figure, read) in if result.is_project() { vec![time, gold] } else { vec![pay] } {
        let Some(base) = read(result) else { continue };
        let swings = plausible.swings(&[case], |results| read(results[0]))?;
        // Less than this may be only the luck of the dice.
        if swings.first().is_some_and(|widest| widest.most.1 - widest.least.1 > 0.02 * base.abs()) {
            return Ok(Some(Tornado { case, figure, base, swings }));
        }
    }
    Ok(None)
}

/// The incomes from the best paid to the worst, and then the projects in the file's order.
fn by_pay(results: &[CaseResult]) -> Vec<usize> {
    let pay = |case: &usize| merit(&results[*case], false).filter(|_| !results[*case].is_project());
    let pay = |case: &usize| pay(case).map_or(f64::NEG_INFINITY, |pay| pay.mean);
    let mut cases: Vec<usize> = (0..results.len()).filter(|&case| results[case].figures.is_some()).collect();
    sort_by_figure(&mut cases, |it| -pay(it));
    cases
}

fn worth_a_ledger(results: &[CaseResult], most: usize) -> Vec<usize> {
    let mut cases = by_pay(results);
    cases.retain(|&case| {
        results[case].figures.as_ref().is_some_and(|found| found.gold.min != 0.0 || found.gold.max != 0.0)
    });
    if most > 1 && cases.len() > most {
        cases.drain(most - 1..cases.len() - 1);
    }
    cases.truncate(most);
    cases
}
