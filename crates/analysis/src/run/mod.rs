//! What happens? Runs each case, and gathers what its figures rest on.

mod campaign;
mod effects;
mod inquiry;
mod ledger;
mod plan;
mod play;
mod precision;
mod review;
mod shift;
mod standing;
mod target;

pub use campaign::Landmarks;
pub use effects::{Change, Effect, deciding, effects};
pub use inquiry::Inquiry;
pub use ledger::{Item, Ledger, RowEntry, RuleEntry, TableEntry, ledger};
pub use plan::{Outlay, Plan};
pub use play::BestPlay;
pub(crate) use play::aimed_at;
pub use review::{CaseLedger, Review, Tornado, TriedVerdict, UnderRulings};
pub use shift::{Shift, shifts};
pub use standing::{Standing, is_by_character, standings, yardstick};
pub use target::{Limit, TargetCase, TargetResult};
pub(crate) use target::{judge_target, subjects};

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use self::precision::sample_until_precise;
use crate::thresholds::RELIABLE;
use crate::thresholds::is_gain;
use crate::{Counter, LEVEL, Metric, Provenance};
use downtime_engine::stats::Measure;
use downtime_engine::{Figures, Line, Model, Moment, Purpose, Rows, RulingUsed, StandInUsed, Watch, parallel};
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::scenario::{Case, Scenario};

/// The most stocks and tallies of a case that are followed over time.
const MOST_FOLLOWED: usize = 4;
/// A larger run is not searched for cases that differ by one option.
const MOST_PLANS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub trials: u64,
    pub seed: u64,
    pub approach: Approach,
    /// Takes the place of `trials`.
    pub precision: Option<Precision>,
    /// Whether to follow gold and the stocks over time, for charts.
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
    fn solve_if_cheap(&self, model: &Model) -> Option<Figures> {
        match self.approach {
            Approach::Either => model.solve_if_cheap(),
            Approach::Means => model.solve_means_if_cheap(self.trials),
            Approach::Sample | Approach::Solve => None,
        }
    }

    /// With its trials cut to this many, but not to too few to show anything.
    pub(crate) fn with_fewer(&self, trials: u64) -> Self {
        const FEWEST: u64 = 20;
        Self { trials: trials.max(FEWEST).min(self.trials), ..*self }
    }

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Approach {
    /// Sample, unless outcomes too rare for the trials matter and the case can be solved.
    Sample,
    /// Solve exactly, or refuse.
    Solve,
    /// Solve where that is cheap, and sample otherwise.
    Either,
    /// The same for whoever needs no quantiles and no chance of a loss, which makes far more cases cheap.
    Means,
}

/// How wide half of the 95% interval may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// A share of the mean, for both the days and the gold, or what leads in its place.
    Relative(f64),
    Gp(f64),
    Days(f64),
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub cases: Vec<CaseResult>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

#[derive(Clone, Debug, Default, Serialize)]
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
    /// The stock or the tally that its rulebook is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    #[serde(skip)]
    pub is_campaign: bool,
    #[serde(skip)]
    pub is_yardstick: bool,
    /// Whether its steps move the score in some case of the run, so that it is judged by that even if it gains none.
    #[serde(skip)]
    pub is_for_score: bool,
    /// Empty unless there are other strategies to tell it from.
    #[serde(skip)]
    pub plan: Plan,
    #[serde(flatten)]
    pub landmarks: Landmarks,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_play: Option<BestPlay>,
    /// The stocks that its steps would use up.
    #[serde(skip)]
    pub uses_up: Vec<Name>,
    pub rulings: Vec<RulingUsed>,
    pub stand_ins: Vec<StandInUsed>,
    /// Empty unless it was asked for.
    #[serde(skip)]
    pub timeline: Vec<Moment>,
    /// The same for its lead and the stocks that change, by name.
    #[serde(skip)]
    pub timelines: IndexMap<String, Vec<Moment>>,
}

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

    /// Whether it is judged by its time, and not by its pay. A fixed number of paying attempts has a goal too, but if
    /// its length never varies, it is judged by its pay, or by the stock that it gains in place of pay.
    pub fn is_project(&self) -> bool {
        let is_reward =
            |it: Counter| self.score.as_deref() == Some(it.name) || (it.tally.is_none() && !it.is_one_item());
        let has_reward = self.lead().is_some_and(is_reward);
        let has_fixed_length = |figures: &Figures| {
            let (Figures { days, finished, .. }, gold) = (figures, downtime_gold(figures));
            finished.p >= RELIABLE && days.min == days.max && days.max > 0.0 && (gold.max > 0.0 || has_reward)
        };
        self.has_goal && !self.figures.as_ref().is_some_and(has_fixed_length)
    }

    /// The stocks, numbers and tallies that its rules change, with the score first. Failures are told apart.
    pub fn changed(&self) -> Vec<Counter<'_>> {
        self.figures.iter().flat_map(|figures| changed(figures, self.score.as_deref(), self.is_campaign)).collect()
    }

    /// What it is judged by in place of gold: its score, or else the first thing that it changes if it moves no gold.
    pub fn lead(&self) -> Option<Counter<'_>> {
        let (figures, score) = (self.figures.as_ref()?, self.score.as_deref());
        let missed = score.filter(|_| self.is_for_score).and_then(|score| Counter::named(figures, score));
        missed.or_else(|| lead(figures, score, self.is_campaign))
    }

    /// The change in its lead for each week, or else its pay.
    pub fn income(&self) -> Metric {
        self.lead().map_or(Metric::Pay, |lead| Metric::PerWeek(lead.name.to_owned()))
    }

    /// The share of trials that reach the goal, if the horizon stops enough of them to distort the time.
    pub fn falls_short(&self) -> Option<f64> {
        Some(self.figures.as_ref()?.finished.p).filter(|share| self.has_goal && *share < RELIABLE)
    }
}

/// The gold that downtime moves, which in a campaign leaves out the loot.
pub fn downtime_gold(figures: &Figures) -> &Measure {
    figures.earned.as_ref().unwrap_or(&figures.gold)
}

fn changed<'a>(figures: &'a Figures, score: Option<&str>, is_campaign: bool) -> Vec<Counter<'a>> {
    let kind = |it: &Counter| it.tally.map(|tally| tally.kind);
    let is_aside = |it: &Counter| kind(it) == Some(TallyKind::Failure) || (is_campaign && it.name == LEVEL);
    // An attempt that outlasts the horizon gives the score a rate, though none of it has come in.
    let is_on_its_way = |it: &Counter| Some(it.name) == score && it.per_week.is_some_and(|rate| is_gain(&rate));
    let mut all = Vec::from_iter(Counter::all(figures).filter(|it| it.changes() || is_on_its_way(it)));
    all.retain(|it| Some(it.name) == score || !is_aside(it));
    all.sort_by_key(|it| (Some(it.name) != score, it.gain().mean <= 0.0, it.is_milestone()));
    all
}

fn lead<'a>(figures: &'a Figures, score: Option<&str>, is_campaign: bool) -> Option<Counter<'a>> {
    let gold = downtime_gold(figures);
    let first =
        changed(figures, score, is_campaign).into_iter().find(|it| Some(it.name) == score || !it.is_milestone());
    first.filter(|it| Some(it.name) == score || gold.is_zero())
}

/// Runs the cases on the current thread pool, with each level of a campaign.
pub fn run(cases: &[Case], settings: &Settings, watch: &Watch) -> Result<Run, Diagnostic> {
    let inquiry = Inquiry::new(watch);
    let has_rivals = cases.len() <= MOST_PLANS && cases.iter().any(|it| it.strategy.name != cases[0].strategy.name);
    let mut results = parallel::try_each(cases, |case| {
        watch.advance(0)?;
        let model = compile(case, settings)?;
        let mut found = run_model(case, &model, settings, watch)?;
        found.best_play = BestPlay::of(case, &model, &found, settings, watch);
        if settings.timeline {
            found.follow_over_time(&model, settings.seed)?;
        }
        let mut figures = found.figures.map(|figures| model.with_levels(figures, settings.seed, watch)).transpose()?;
        for (name, tally) in figures.iter_mut().flat_map(|figures| &mut figures.tallies) {
            if tally.label == name.replace('_', " ") {
                tally.label = plan::own_spelling(&case.library, name).unwrap_or(&tally.label).clone();
            }
        }
        let plan = if has_rivals { Plan::of(case, settings, &inquiry) } else { Plan::default() };
        Ok::<_, Diagnostic>(CaseResult { figures, plan, landmarks: Landmarks::of(case), ..found })
    })?;
    let scores = |it: &&CaseResult| it.lead().is_some_and(|lead| it.score.as_deref() == Some(lead.name));
    let scoring: HashSet<Vec<String>> = results.iter().filter(scores).map(|it| it.steps.clone()).collect();
    results.iter_mut().for_each(|it| it.is_for_score = scoring.contains(&it.steps));
    Ok(Run { provenance: Provenance::of_cases(settings.seed, cases, &results), cases: results })
}

/// The case as a program, with no tables yet.
pub(crate) fn lower(case: &Case, settings: &Settings) -> Result<Model, Diagnostic> {
    if !(1..=Scenario::MOST_TRIALS).contains(&settings.trials) {
        let problem = Diagnostic::new(format!("cannot run {} trials", settings.trials));
        return Err(problem.help("ask for 1 to 1,000,000,000,000"));
    }
    Model::compile(case, Purpose::Rolling, settings.days_worked)
}

fn purpose(settings: &Settings) -> Purpose {
    match (settings.approach, settings.precision) {
        (Approach::Solve, _) => Purpose::Solving,
        (_, Some(_)) => Purpose::Sampling { trials: Scenario::MOST_TRIALS },
        (_, None) => Purpose::Sampling { trials: settings.trials },
    }
}

fn compile(case: &Case, settings: &Settings) -> Result<Model, Diagnostic> {
    Ok(lower(case, settings)?.prepared_for(purpose(settings)))
}

/// For a case that has no cheap solution, or is not to be given one.
fn figures(case: &Case, model: &Model, settings: &Settings, watch: &Watch) -> Result<Figures, Diagnostic> {
    match (settings.approach, settings.precision) {
        (Approach::Solve, _) => model.solve(),
        (_, Some(precision)) => sample_until_precise(case, model, precision, settings.seed, watch),
        (_, None) => model.estimate(settings.trials, settings.seed, "", watch),
    }
}

fn run_model(case: &Case, model: &Model, settings: &Settings, watch: &Watch) -> Result<CaseResult, Diagnostic> {
    if model.ineligible().is_some() {
        return Ok(result(case, model));
    }
    let figures = settings.solve_if_cheap(model).map_or_else(|| figures(case, model, settings, watch), Ok)?;
    Ok(result(case, model).with(Found::new(figures, model), settings))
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
    run_model(case, &model, &Settings { trials: settings.trials.min(TRIALS), ..*settings }, &Watch::default())
}

/// What running a program shows.
#[derive(Clone)]
struct Found {
    figures: Figures,
    never_finishes: Option<Line>,
}

impl Found {
    fn new(figures: Figures, model: &Model) -> Self {
        let never_finishes = (figures.finished.p == 0.0).then(|| model.never_finishes()).flatten();
        Self { figures, never_finishes: never_finishes.as_ref().map(Line::from) }
    }
}

/// What is known of a case before it is run.
fn result(case: &Case, model: &Model) -> CaseResult {
    CaseResult {
        character: case.character.name.clone(),
        strategy: case.strategy.name.clone(),
        ineligible: model.ineligible().map(str::to_owned),
        horizon: model.horizon(),
        has_goal: model.has_goal(),
        score: case.score().map(ToString::to_string),
        is_campaign: case.campaign.is_some(),
        is_yardstick: case.strategy.is_yardstick,
        steps: case.strategy.steps.iter().map(|step| format!("{}.{}", step.rulebook, step.activity)).collect(),
        rulings: model.rulings().to_vec(),
        stand_ins: model.stand_ins().to_vec(),
        uses_up: model.uses_up().to_vec(),
        ..CaseResult::default()
    }
}

impl CaseResult {
    fn with(self, found: impl Into<Arc<Found>>, settings: &Settings) -> Self {
        let Found { figures, never_finishes } = Arc::unwrap_or_clone(found.into());
        Self {
            never_finishes,
            unused_steps: (0..figures.attempts.len()).filter(|&step| figures.attempts[step] == 0.0).collect(),
            rare_variance: figures.trials.and_then(|trials| figures.gold.variance_in_rare_trials(trials)),
            solved_for_rare_outcomes: settings.approach == Approach::Sample && figures.trials.is_none(),
            figures: Some(figures),
            ..self
        }
    }

    fn follow_over_time(&mut self, model: &Model, seed: u64) -> Result<(), Diagnostic> {
        let Some(Figures { days, .. }) = self.figures.as_ref().filter(|it| it.days.max > 0.0) else { return Ok(()) };
        let nearly_all = days.distribution.as_ref().and_then(|days| days.quantile(0.99));
        let last_day = nearly_all.filter(|day| *day > 0.0).unwrap_or(days.max);
        let lead = self.lead().map(|lead| lead.name);
        let followed = self.changed().into_iter().filter(|it| it.tally.is_none() || Some(it.name) == lead);
        let names = Vec::from_iter([None].into_iter().chain(followed.take(MOST_FOLLOWED).map(|it| Some(it.name))));
        let mut timelines = parallel::try_each(&names, |of| model.timeline(seed, last_day, *of))?;
        let gold = timelines.remove(0);
        (self.timelines, self.timeline) =
            (names.into_iter().flatten().map(str::to_owned).zip(timelines).collect(), gold);
        Ok(())
    }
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
    let precise = settings
        .precision
        .map(|precision| sample_until_precise(case, &model, precision, settings.seed, &Watch::default()));
    let trials = precise.transpose()?.and_then(|figures| figures.trials).unwrap_or(settings.trials);
    model.each_trial(trials, settings.seed, take)
}
