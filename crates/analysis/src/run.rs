//! What happens? Runs each case, and gathers what its figures rest on.

use std::collections::BTreeSet;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::precision::sample_until_precise;
use downtime_engine::parallel;
use downtime_engine::{Figures, Line, Model, Moment, Purpose, Rows, RulingUsed, StandInUsed, Watch};
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::quantity::display::{NamedUnit, Units};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Case, Scenario};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub trials: u64,
    pub seed: u64,
    pub approach: Approach,
    /// Takes the place of `trials`.
    pub precision: Option<Precision>,
    /// Whether to follow gold over time, for charts.
    pub timeline: bool,
    /// Whether to count days worked apart from days passed.
    pub days_worked: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            trials: 100_000,
            seed: 1,
            approach: Approach::Sample,
            precision: None,
            timeline: false,
            days_worked: false,
        }
    }
}

impl Settings {
    /// For a variation on a case: if that one had to be sampled, no time is lost in trying to solve this one.
    pub fn after(&self, result: &CaseResult) -> Self {
        let was_sampled = result.figures.as_ref().is_some_and(|figures| figures.trials.is_some());
        if was_sampled && self.approach == Approach::Either {
            Self { approach: Approach::Sample, ..*self }
        } else {
            *self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// Sample, unless outcomes too rare for the trials matter and the case can be solved.
    Sample,
    /// Solve exactly, or refuse.
    Solve,
    /// Solve where that is cheap, and sample otherwise.
    Either,
    /// Solve wherever that can be done, and sample otherwise.
    SolveOrSample,
}

/// How wide half of the 95% interval may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// A share of the mean, for both gold and days.
    Relative(f64),
    Gp(f64),
    Days(f64),
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub cases: Vec<CaseResult>,
    pub seed: u64,
    /// A short hash of every rulebook that was loaded.
    pub rules_hash: String,
    /// The units that the rulebooks ask to be reported in.
    #[serde(skip)]
    pub units: Units,
}

#[derive(Clone, Debug, Serialize)]
pub struct CaseResult {
    pub character: String,
    pub strategy: String,
    /// Why the character can never follow the strategy. Such a case has no figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ineligible: Option<String>,
    #[serde(flatten)]
    pub figures: Option<Figures>,
    /// The horizon, in days.
    pub horizon: f64,
    /// Whether a trial can finish, by an `until` or by `times`, or simply runs to the horizon.
    pub has_goal: bool,
    /// The line that keeps every trial from reaching its goal, however long it runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub never_finishes: Option<Line>,
    /// Each step, as `rulebook.activity`.
    pub steps: Vec<String>,
    /// The steps that never got a turn, counted from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unused_steps: Vec<usize>,
    /// The share of the variance of gold that comes from a few extreme trials, where that is much.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rare_variance: Option<f64>,
    /// Whether it was solved though a sample was asked for, because outcomes too rare for the trials matter.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub solved_for_rare_outcomes: bool,
    pub rulings: Vec<RulingUsed>,
    pub stand_ins: Vec<StandInUsed>,
    /// Empty unless it was asked for.
    #[serde(skip)]
    pub timeline: Vec<Moment>,
}

/// A project that finishes this often can be judged by its average time.
pub const RELIABLE: f64 = 0.99;

impl CaseResult {
    /// As much of the character and the strategy as it takes to tell it from the others.
    pub fn name_among(&self, cases: &[Self]) -> String {
        if cases.iter().filter(|other| other.strategy == self.strategy).count() == 1 {
            self.strategy.clone()
        } else if cases.iter().all(|other| other.strategy == self.strategy) {
            self.character.clone()
        } else {
            format!("{} ({})", self.strategy, self.character)
        }
    }

    /// Whether it is judged by its time, and not by its pay. A set number of paying attempts has a goal too, but when
    /// its length never varies the pay is the news.
    pub fn is_project(&self) -> bool {
        let is_set_spell = |Figures { days, gold, finished, .. }: &Figures| {
            finished.p >= RELIABLE && days.min == days.max && days.max > 0.0 && gold.max > 0.0
        };
        self.has_goal && !self.figures.as_ref().is_some_and(is_set_spell)
    }

    /// The share of trials that reach the goal, if the horizon stops enough of them to distort the time.
    pub fn falls_short(&self) -> Option<f64> {
        Some(self.figures.as_ref()?.finished.p).filter(|share| self.has_goal && *share < RELIABLE)
    }
}

/// Runs the cases on the current thread pool.
pub fn run(cases: &[Case], settings: &Settings, watch: &Watch) -> Result<Run, Diagnostic> {
    Ok(Run {
        cases: parallel::try_each(cases, |case| run_case(case, settings, watch))?,
        seed: settings.seed,
        rules_hash: rules_hash(cases.iter().map(|case| &case.library)),
        units: cases.first().map(units).unwrap_or_default(),
    })
}

fn compile(case: &Case, settings: &Settings) -> Result<Model, Diagnostic> {
    if !(1..=Scenario::MOST_TRIALS).contains(&settings.trials) {
        return Err(
            Diagnostic::new(format!("cannot run {} trials", settings.trials)).help("ask for 1 to 1,000,000,000,000")
        );
    }
    let purpose = match (settings.approach, settings.precision) {
        (Approach::Solve, _) => Purpose::Solving,
        (Approach::SolveOrSample, _) | (_, Some(_)) => Purpose::Sampling { trials: Scenario::MOST_TRIALS },
        (_, None) => Purpose::Sampling { trials: settings.trials },
    };
    Model::compile(case, purpose, settings.days_worked)
}

fn figures(model: &Model, settings: &Settings, watch: &Watch) -> Result<Figures, Diagnostic> {
    match (settings.approach, settings.precision) {
        (Approach::Solve, _) => model.solve(),
        (Approach::Either, _) if let Some(figures) = model.solve_if_cheap() => Ok(figures),
        (Approach::SolveOrSample, _) if let Ok(figures) = model.solve() => Ok(figures),
        (_, Some(precision)) => sample_until_precise(model, precision, settings.seed, watch),
        (_, None) => model.estimate(settings.trials, settings.seed, "", watch),
    }
}

pub fn run_case(case: &Case, settings: &Settings, watch: &Watch) -> Result<CaseResult, Diagnostic> {
    watch.advance(0)?;
    result(case, &compile(case, settings)?, settings, watch)
}

/// Tries a case a few times, for its faults. In place of a result there is a warning if a full run would be too slow.
pub fn try_out(case: &Case, settings: &Settings) -> Result<CaseResult, Diagnostic> {
    const TRIALS: u64 = 20;
    let model = compile(case, settings)?;
    if model.ineligible().is_none()
        && let Some(refusal) = model.too_slow_for(settings.trials)?
    {
        return Err(refusal.warning());
    }
    result(case, &model, &Settings { trials: settings.trials.min(TRIALS), ..*settings }, &Watch::default())
}

fn result(case: &Case, model: &Model, settings: &Settings, watch: &Watch) -> Result<CaseResult, Diagnostic> {
    let figures = model.ineligible().is_none().then(|| figures(model, settings, watch)).transpose()?;
    let unfinished = figures.as_ref().is_some_and(|figures| figures.finished.p == 0.0);
    let attempts = figures.iter().flat_map(|figures| &figures.attempts).enumerate();
    let timeline = match figures.as_ref().filter(|figures| settings.timeline && figures.days.max > 0.0) {
        Some(Figures { days, .. }) => model.timeline(
            settings.seed,
            days.distribution
                .as_ref()
                .and_then(|days| days.quantile(0.99))
                .filter(|day| *day > 0.0)
                .unwrap_or(days.max),
        )?,
        None => Vec::new(),
    };
    Ok(CaseResult {
        character: case.character.name.clone(),
        strategy: case.strategy.name.clone(),
        ineligible: model.ineligible().map(str::to_owned),
        horizon: model.horizon(),
        has_goal: model.has_goal(),
        never_finishes: unfinished.then(|| model.never_finishes()).flatten().as_ref().map(Line::from),
        steps: case.strategy.steps.iter().map(|step| format!("{}.{}", step.rulebook, step.activity)).collect(),
        unused_steps: attempts.filter(|(_, mean)| **mean == 0.0).map(|(step, _)| step).collect(),
        rare_variance: figures.as_ref().and_then(|figures| figures.gold.variance_in_rare_trials(figures.trials?)),
        solved_for_rare_outcomes: settings.approach == Approach::Sample
            && figures.as_ref().is_some_and(|figures| figures.trials.is_none()),
        rulings: model.rulings().to_vec(),
        stand_ins: model.stand_ins().to_vec(),
        timeline,
        figures,
    })
}

/// Hands over the very trials that [`run`] samples, in batches. An ineligible case has none.
pub fn each_trial(
    case: &Case,
    settings: &Settings,
    take: &mut dyn FnMut(&Rows) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let model = compile(case, settings)?;
    if model.ineligible().is_some() {
        return Ok(());
    }
    let precise =
        settings.precision.map(|precision| sample_until_precise(&model, precision, settings.seed, &Watch::default()));
    model.each_trial(
        precise.transpose()?.and_then(|figures| figures.trials).unwrap_or(settings.trials),
        settings.seed,
        take,
    )
}

/// The same for the same rules, however their lines end.
pub fn rules_hash<'a>(libraries: impl IntoIterator<Item = &'a Library>) -> String {
    let books = libraries.into_iter().flat_map(Library::books);
    let texts: BTreeSet<(&str, &str)> = books.map(|book| (&*book.name, book.span.text())).collect();
    let mut hash = Sha256::new();
    texts.iter().flat_map(|(_, text)| text.lines()).for_each(|line| hash.update([line, "\n"].concat()));
    hash.finalize().iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

/// The units that the rulebook of a case's first step reports in.
pub fn units(case: &Case) -> Units {
    let book =
        case.strategy.steps.first().and_then(|step| case.library.get(&step.rulebook)).unwrap_or(case.library.basics());
    let unit =
        |name: &Option<Name>| Some(NamedUnit::new(name.as_ref()?.words(), book.unit(name.as_ref()?)?.number.to_f64()));
    Units { money: unit(&book.report_money), time: unit(&book.report_time) }
}
