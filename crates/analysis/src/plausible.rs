//! Does a verdict hold under every plausible ruling? Each ruling is tried alone, with the others left as they are.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::dial::{Position, Scale, set_ruling};
use super::run::{Approach, CaseResult, Settings, run_case};
use downtime_engine::parallel;
use downtime_engine::stats::sort_by_figure;
use downtime_engine::{KnobChoices, RulingUsed, Watch};
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::scenario::Case;

/// What became of a verdict under the plausible rulings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Robustness {
    /// Whether no plausible ruling changes it.
    pub holds: bool,
    /// The rulings that were tried, as `rulebook.ruling`.
    pub tried: Vec<String>,
    pub flips: Vec<Flip>,
    /// Each plausible value at which the rules could not be run, with the reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub untried: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Flip {
    pub rulebook: String,
    pub ruling: String,
    pub when: When,
    pub value: Position,
    /// The verdict there.
    pub becomes: String,
}

/// How a ruling stands to the value of its [`Flip`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    Is,
    Below,
    Above,
}

/// The least and the most that a figure comes to over one ruling's plausible values.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Swing {
    pub rulebook: String,
    pub ruling: String,
    pub least: (String, f64),
    pub most: (String, f64),
}

/// A ruling, with the values to try it at.
struct Doubt {
    rulebook: Name,
    name: Name,
    /// In rising order, for a range.
    values: Vec<Position>,
    /// For a range: its scale, and the value that the ruling has now.
    range: Option<(Scale, f64)>,
}

type Outcome = Result<Arc<CaseResult>, Diagnostic>;

/// Some cases with their results. It remembers each run, so several verdicts on the same cases cost little more than one.
pub struct Plausible<'a> {
    cases: &'a [Case],
    results: &'a [CaseResult],
    settings: Settings,
    watch: &'a Watch,
    runs: Mutex<FxHashMap<(usize, String), Outcome>>,
}

/// No case is sampled more often than this under another ruling.
pub const MOST_TRIALS: u64 = 20_000;

impl<'a> Plausible<'a> {
    /// `results` are those of `cases`, in the same order.
    pub fn new(cases: &'a [Case], results: &'a [CaseResult], settings: &Settings, watch: &'a Watch) -> Self {
        let trials = settings.trials.min(MOST_TRIALS);
        let settings = Settings { trials, approach: Approach::Either, precision: None, timeline: false, ..*settings };
        Self { cases, results, settings, watch, runs: Mutex::default() }
    }

    /// Tries a verdict on the cases at the places `among`. `judge` gets their results in that order, and gives words
    /// that follow "then": "it loses money". Different words are a flip. `None` is too close to call, and is never one.
    pub fn verdict(
        &self,
        among: &[usize],
        judge: &(dyn Fn(&[&CaseResult]) -> Option<String> + Sync),
    ) -> Result<Robustness, Diagnostic> {
        let usual = judge(&among.iter().map(|&case| &self.results[case]).collect::<Vec<_>>());
        let doubts = self.doubts(among);
        let tried = parallel::each(&doubts, |doubt| self.flips(among, doubt, &usual, judge));
        self.watch.advance(0)?;
        let (flips, untried): (Vec<Vec<Flip>>, Vec<Vec<String>>) = tried.into_iter().unzip();
        let (flips, untried) = (flips.concat(), untried.concat());
        let tried = doubts.iter().map(|doubt| format!("{}.{}", doubt.rulebook, doubt.name)).collect();
        Ok(Robustness { holds: flips.is_empty(), tried, flips, untried })
    }

    /// How far each ruling moves a figure of the cases at the places `among`, widest first.
    pub fn swings(
        &self,
        among: &[usize],
        figure: impl Fn(&[&CaseResult]) -> Option<f64> + Sync,
    ) -> Result<Vec<Swing>, Diagnostic> {
        let swing = |doubt: &Doubt| {
            let at = |value: &Position| Some((value.text.clone(), self.under(among, doubt, value, &figure).ok()??));
            let mut found = parallel::some(&doubt.values, at);
            sort_by_figure(&mut found, |it| it.1);
            let (rulebook, ruling) = (doubt.rulebook.to_string(), doubt.name.to_string());
            Some(Swing { rulebook, ruling, least: found.first()?.clone(), most: found.last()?.clone() })
        };
        let mut swings = parallel::some(&self.doubts(among), swing);
        self.watch.advance(0)?;
        sort_by_figure(&mut swings, |it| it.least.1 - it.most.1);
        Ok(swings)
    }

    /// What `read` makes of the cases at the places `among` under each value that a verdict is first tried at.
    pub fn each<T: Send>(&self, among: &[usize], read: impl Fn(&[&CaseResult]) -> T + Sync) -> Vec<T> {
        let doubts = self.doubts(among);
        let values: Vec<_> =
            doubts.iter().flat_map(|doubt| doubt.values.iter().map(move |value| (doubt, value))).collect();
        parallel::some(&values, |(doubt, value)| self.under(among, doubt, value, &read).ok())
    }

    fn doubts(&self, among: &[usize]) -> Vec<Doubt> {
        let mut seen = IndexSet::new();
        let read = among.iter().flat_map(|&case| self.results[case].rulings.iter().map(move |used| (case, used)));
        read.filter(|(_, used)| seen.insert((&used.rulebook, &used.name)))
            .filter_map(|(case, used)| Doubt::new(&self.cases[case], used, self.cases.len() <= FEW_CASES))
            .collect()
    }

    fn under<T>(
        &self,
        among: &[usize],
        doubt: &Doubt,
        value: &Position,
        read: &dyn Fn(&[&CaseResult]) -> T,
    ) -> Result<T, Diagnostic> {
        let changed = parallel::try_each(among, |&case| self.run(case, doubt, value).transpose())?;
        let results = among.iter().zip(&changed).map(|(&case, new)| new.as_deref().unwrap_or(&self.results[case]));
        Ok(read(&results.collect::<Vec<_>>()))
    }

    /// `None` if the case cannot tell the difference.
    fn run(&self, place: usize, doubt: &Doubt, value: &Position) -> Option<Outcome> {
        let is_read = |used: &&RulingUsed| used.rulebook == *doubt.rulebook && used.name == *doubt.name;
        self.results[place].rulings.iter().find(is_read).filter(|used| used.value != value.text)?;
        let key = (place, format!("{}.{}={}", doubt.rulebook, doubt.name, value.text));
        let runs = || self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let known = runs().get(&key).cloned();
        known.or_else(|| {
            let mut case = self.cases[place].clone();
            let setting = value.setting(&doubt.name, &case.library);
            set_ruling(&mut case, &doubt.rulebook, &doubt.name, setting);
            let outcome = run_case(&case, &self.settings.after(&self.results[place]), self.watch).map(Arc::new);
            runs().insert(key, outcome.clone());
            Some(outcome)
        })
    }

    fn flips(
        &self,
        among: &[usize],
        doubt: &Doubt,
        usual: &Option<String>,
        judge: &(dyn Fn(&[&CaseResult]) -> Option<String> + Sync),
    ) -> (Vec<Flip>, Vec<String>) {
        let verdicts = parallel::each(&doubt.values, |value| self.under(among, doubt, value, judge));
        let tried = || doubt.values.iter().zip(&verdicts);
        let untried = tried().filter_map(|(value, verdict)| {
            Some(format!("{} = {}: {}", doubt.name, value.text, verdict.as_ref().err()?.message))
        });
        let flipped = |verdict: &Result<Option<String>, Diagnostic>| {
            verdict.clone().ok().flatten().filter(|verdict| Some(verdict) != usual.as_ref())
        };
        let flip = |when, value, becomes| {
            let (rulebook, ruling) = (doubt.rulebook.to_string(), doubt.name.to_string());
            Flip { rulebook, ruling, when, value, becomes }
        };
        let Some((scale, now)) = &doubt.range else {
            let flips = tried().filter_map(|(value, verdict)| Some(flip(When::Is, value.clone(), flipped(verdict)?)));
            return (flips.collect(), untried.collect());
        };
        let number = |value: &Position| value.number.unwrap_or(*now);
        let search = |&when: &When| {
            let is_beyond = |value| if when == When::Below { number(value) < *now } else { number(value) > *now };
            let mut side: Vec<_> = tried().filter(|(value, _)| is_beyond(value)).collect();
            sort_by_figure(&mut side, |it| (number(it.0) - now).abs());
            let first = side.iter().position(|(_, verdict)| flipped(verdict).is_some())?;
            let held = side[..first].iter().rfind(|(_, verdict)| verdict.as_ref().is_ok_and(|found| found == usual));
            let mut holds = held.map_or_else(|| scale.rounded(*now, 6), |(value, _)| (*value).clone());
            let (mut fails, mut becomes) = (number(side[first].0), flipped(side[first].1)?);
            for _ in 0..MOST_HALVINGS {
                let Some(middle) = scale.between(number(&holds), fails, 2) else { break };
                let verdict = self.under(among, doubt, &middle, judge);
                match flipped(&verdict) {
                    Some(other) => (fails, becomes) = (number(&middle), other),
                    None => holds = middle,
                }
            }
            Some(flip(when, holds, becomes))
        };
        (parallel::some(&[When::Below, When::Above], search), untried.collect())
    }
}

const MOST_HALVINGS: usize = 10;
/// With more cases than this, a range is tried only at its ends before any search.
const FEW_CASES: usize = 4;

impl Doubt {
    /// `None` for a ruling with no other plausible value.
    fn new(case: &Case, used: &RulingUsed, thorough: bool) -> Option<Self> {
        let (rulebook, name) = (Name::new(&used.rulebook), Name::new(&used.name));
        let book = case.library.get(&rulebook)?;
        let ruling = book.rulings.get(&name)?;
        let knob = downtime_engine::ruling(case, book, ruling).ok()?;
        let (values, range) = match knob.choices {
            KnobChoices::Any => return None,
            KnobChoices::Listed(values) => (values.into_iter().map(Position::named).collect(), None),
            KnobChoices::Range(low, high) => {
                let now = knob.value.as_ref().and_then(|value| value.amount().ok()).or(low.as_ref())?.clone();
                let [low, high] = [low, high].map(|end| end.unwrap_or_else(|| now.clone()));
                let scale = Scale::of([&low, &high, &now], ruling.default.span.text(), [book]);
                let [from, to] = [&low, &high].map(|end| end.number.to_f64());
                // A verdict need not be at its worst at either end.
                let inner = [1.0, 2.0].map(|third| scale.rounded(from + (to - from) * third / 3.0, 2));
                let inner = inner
                    .into_iter()
                    .filter(|_| thorough)
                    .filter(|value| value.number.is_some_and(|at| from < at && at < to));
                let mut values: Vec<_> =
                    [scale.at(low.number)].into_iter().chain(inner).chain([scale.at(high.number)]).collect();
                values.dedup();
                (values, Some((scale, now.number.to_f64())))
            }
        };
        Some(Self { rulebook, name, values, range })
    }
}
