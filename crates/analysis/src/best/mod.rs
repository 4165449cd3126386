//! What would a cunning player do? Searches for the strategy that serves an aim best, and proves it where it can.

mod aim;
mod explore;
mod finals;
mod grow;
mod optimum;
mod refine;
mod sought;
mod standing;
mod ways;

pub use optimum::{Optimum, Unproved};
pub use standing::Plain;
pub use ways::Sampled;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use self::aim::Aim;
use self::explore::Explorer;
use self::sought::Sought;
use crate::economy::Economy;
use crate::request::{Request, word};
use crate::run::{Approach, CaseResult, Inquiry, Settings};
use crate::thresholds::{Confidence, RELIABLE};
use crate::{
    Action, ActivityInfo, Breadth, Figure, Literal, Metric, OpenOption, Provenance, Reading, Reward, Robustness,
    Runner, Tried, Variant, combinations,
};
use downtime_engine::stats::{Estimate, Share};
use downtime_rules::language::syntax::Expr;
use downtime_rules::language::{Diagnostic, Diagnostics, Field, Name};
use downtime_rules::scenario::{Case, Character, Pair, Scenario, Step, Strategy};

/// The name of every strategy that is tried, which the winner keeps so that it rolls the same dice when it is pasted.
const STRATEGY: &str = "best";
/// The trials of each strategy in the first round.
const FIRST_ROUND: u64 = 400;
/// A goal with no horizon is sought within each of these many weeks in turn, as a hopeless strategy runs to the end.
const GOAL_HORIZONS: [u32; 3] = [104, 728, 5200];
/// The horizon where there is neither one nor a goal.
const USUAL_WEEKS: u32 = 52;
const MOST_CHARACTERS: usize = 20;

#[derive(Clone, Debug, Serialize)]
pub struct Best {
    /// Such as `most gold`, `least days` or `most xp`.
    pub aim: String,
    /// What the aim names, and whether more is better, unless it is gold by the horizon or the time to a goal.
    #[serde(skip)]
    pub sought: Option<(Figure, bool)>,
    /// The condition that ends a trial.
    pub goal: Option<String>,
    pub most_risk: Option<f64>,
    pub risk_of: Option<String>,
    /// One for each character.
    pub searches: Vec<Search>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

#[derive(Clone, Debug, Serialize)]
pub struct Search {
    pub character: String,
    /// The first and the last, in a campaign.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub levels: Option<[u32; 2]>,
    /// Whether the character has no purse, and so can meet any cost.
    pub on_credit: bool,
    /// Run afresh after the search, the winner first. Empty if nothing can start, or reach the goal.
    pub ranking: Vec<Finalist>,
    /// Whether the winner is shown to reach the `optimum`, and that to be the best of all that it ranges over.
    pub proved: bool,
    pub unproved: Option<Unproved>,
    pub optimum: Option<Optimum>,
    pub plain: Option<Plain>,
    /// A whole scenario that gives the winner's figures again, and then the plain strategy's.
    pub scenario: Option<String>,
    /// The winner's options that have no upper limit, and did best at the most that was tried.
    pub unlimited: Vec<String>,
    /// The next strategy of another kind after the plain one, or else the winner, and whether it stays behind.
    #[serde(skip)]
    pub rival: Option<Variant>,
    pub robustness: Option<Robustness>,
    pub searched: Searched,
    /// Every distinct strategy of the first round, best first.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finalist {
    #[serde(skip)]
    pub variant: Variant,
    /// The one that the aim names.
    pub figure: Reading,
    pub risk: Share,
    /// Whether the risk is shown to be within the limit.
    pub within_limit: bool,
    /// Whether the trials cannot tell it from the winner. The plain strategy has its own shortfall instead.
    pub tied: bool,
    /// Its strategy, to paste into a scenario.
    pub toml: String,
    #[serde(flatten)]
    pub result: CaseResult,
}

#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    #[serde(skip)]
    pub variant: Variant,
    /// The activity that it is built on.
    pub activity: String,
    /// The one that the aim names.
    pub figure: Reading,
    /// Without any loot.
    pub gold: Estimate,
    pub gold_per_week: Option<Estimate>,
    pub gold_sd: f64,
    pub days: Estimate,
    pub days_sd: f64,
    pub risk: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Searched {
    pub strategies: usize,
    pub activities: usize,
    /// Those with more than one step.
    pub combined: usize,
    pub trials_each: u64,
    /// The activities whose options had too many combinations to try them all.
    pub partly_combined: Vec<String>,
    /// Why the character cannot do an activity, for each that no strategy could use.
    pub closed: IndexMap<String, String>,
    /// Strategies that the rules could not run, such as one whose gold grows past counting.
    pub failed: usize,
    pub first_failure: Option<String>,
}

impl Search {
    /// The optimum, if best play itself is among the finalists.
    pub fn played_optimum(&self) -> Option<&Optimum> {
        self.optimum.as_ref().filter(|optimum| self.ranking.iter().any(|it| it.variant == optimum.variant))
    }

    /// A finalist that is shown to pay more in a week than the winner, though it ends with less gold.
    pub fn better_paid(&self) -> Option<&Finalist> {
        let pay = |finalist: &Finalist| Metric::Pay.of(&finalist.result);
        let winners = pay(self.ranking.first()?)?;
        let ends_poorer = |it: &Finalist| it.figure.value < self.ranking[0].figure.value;
        let pays_more =
            |it: &&Finalist| ends_poorer(it) && pay(it).is_some_and(|pay| Confidence::Shown.above(pay, winners));
        self.ranking.iter().filter(|it| it.within_limit && !it.tied).find(pays_more)
    }
}

/// Searches for each of the scenario's characters. The goal is the `until` that all of its strategies share.
pub fn best(
    scenario: &Scenario,
    request: &Request,
    settings: &Settings,
    inquiry: &Inquiry,
) -> Result<Best, Diagnostics> {
    if scenario.characters.len() > MOST_CHARACTERS {
        let message = format!("a search takes at most {MOST_CHARACTERS} characters");
        return Err(Diagnostic::new(message).help("split the scenario").into());
    }
    let activities = activities(scenario, request)?;
    let until = shared_goal(scenario);
    let tallies = || scenario.library.books().flat_map(|book| book.tallies.keys());
    let risk_of = request.one(Field::RiskOf).map(word);
    if let Some(word) = risk_of.as_ref().filter(|word| tallies().all(|name| *name != word.name)) {
        return Err(Diagnostic::unknown(&word.span, "tally", &word.name, tallies().collect::<IndexSet<_>>()).into());
    }
    let (most_risk, risk_of) = (request.most_risk()?, risk_of.map(|word| word.name));
    let score = activities.iter().find_map(|it| it.book.score.as_ref());
    let sought = Sought::new(scenario, score, until.is_some())?;
    let aim = Aim { sought, has_goal: until.is_some(), most_risk, risk_of, is_strict: false };
    let written = written(scenario, &activities, &aim);
    let given = if let Sought::Other(given, _) = &aim.sought { Some(given) } else { None };
    let strategy =
        Strategy { name: STRATEGY.to_owned(), until: until.cloned(), aim: given.cloned(), ..Strategy::default() };
    let one = |character: &Character| {
        let case = scenario.case(character.clone(), strategy.clone());
        search(&case, &activities, &written, &aim, settings, inquiry)
    };
    let searches: Vec<Search> = scenario.characters.iter().map(one).collect::<Result<_, _>>()?;
    let finalists = searches.iter().flat_map(|search| &search.ranking).map(|finalist| &finalist.result);
    Ok(Best {
        aim: aim.sought.text(),
        sought: aim.sought.figure().cloned().zip(given.map(|aim| aim.most)),
        goal: until.map(|until| until.span.text().trim_matches(['"', '\'']).to_owned()),
        most_risk,
        risk_of: aim.risk_of.as_ref().map(Name::to_string),
        provenance: Provenance::of_cases(settings.seed, &scenario.cases(), finalists),
        searches,
    })
}

fn shared_goal(scenario: &Scenario) -> Option<&Expr> {
    let goal = scenario.strategies.first()?.until.as_ref()?;
    let agrees = |other: &Strategy| other.until.as_ref().is_some_and(|until| until.span.text() == goal.span.text());
    scenario.strategies.iter().all(agrees).then_some(goal)
}

/// The activities that the request names, or else all those of the rulebooks in use. Each has the options that the
/// request fixes, and the circumstances that the scenario first gives it.
fn activities<'a>(scenario: &'a Scenario, request: &Request) -> Result<Vec<ActivityInfo<'a>>, Diagnostic> {
    let (only, fixed) = (request.words(Field::Only), request.overrides()?.options);
    let steps = || scenario.strategies.iter().flat_map(|strategy| &strategy.steps);
    let books: IndexSet<&Name> = steps().map(|step| &step.rulebook).collect();
    let books = books.into_iter().filter_map(|name| scenario.library.get(name));
    let mut all: Vec<ActivityInfo> = books.flat_map(|book| ActivityInfo::all(&scenario.library, book)).collect();
    if let Some(word) = only.iter().find(|word| all.iter().all(|it| *it.name() != word.name)) {
        return Err(Diagnostic::unknown(&word.span, "activity", &word.name, all.iter().map(ActivityInfo::name)));
    }
    all.retain(|it| only.is_empty() || only.iter().any(|word| word.name == *it.name()));
    for ActivityInfo { usual, syntax, .. } in &mut all {
        let declared = |name: &Name| syntax.options.iter().find(|option| option.name.name == *name);
        let first = steps().map(|step| Action::of(step, &scenario.library)).find(|it| it.is_same_activity(usual));
        let options = first.into_iter().flat_map(|step| step.options);
        let givens = options.filter(|(name, _)| declared(name).is_some_and(|option| option.given));
        let read = |pair: &Pair| (Name::new(pair.key.text()), Literal::read(pair.value.text(), &scenario.library));
        let fixed = fixed.iter().map(read).filter(|(name, _)| declared(name).is_some());
        usual.options = givens.chain(fixed).collect();
    }
    Ok(all)
}

/// The scenario's own strategies that could serve the aim, and that use only the activities being searched.
fn written(scenario: &Scenario, all: &[ActivityInfo], aim: &Aim) -> Vec<Strategy> {
    let activity = |step: &Step| all.iter().find(|it| it.usual.is_same_activity(&Action::of(step, &scenario.library)));
    let is_rival = |strategy: &&Strategy| {
        let activities: Option<Vec<&ActivityInfo>> = strategy.steps.iter().map(activity).collect();
        activities.is_some_and(|activities| activities.iter().any(|it| aim.is_served_by(it, all)))
    };
    scenario.strategies.iter().filter(is_rival).cloned().collect()
}

fn search(
    case: &Case,
    activities: &[ActivityInfo],
    written: &[Strategy],
    aim: &Aim,
    settings: &Settings,
    inquiry: &Inquiry,
) -> Result<Search, Diagnostic> {
    let first_round = Settings { trials: FIRST_ROUND, seed: !settings.seed, ..Settings::default() };
    let runner = &Runner::budgeted(first_round, inquiry);
    let long_run =
        &Runner::budgeted(Settings { trials: 5 * FIRST_ROUND, approach: Approach::Means, ..first_round }, inquiry);
    // Left to itself, a strategy with `times` would have a far longer horizon than its rivals.
    let needs_horizon = !aim.has_goal && case.horizon.is_none() && case.campaign.is_none();
    let case = &Variant::of(case.clone()).lasting(needs_horizon.then_some(USUAL_WEEKS)).case()?;
    let start = Variant::of(case.clone());
    let on_credit = &start.rebased(|case| {
        (case.character.gold, case.horizon, case.campaign, case.strategy.until) = (None, None, None, None);
        case.strategy.name.clear();
    });
    let serves = |activity: &ActivityInfo| aim.is_served_by(activity, activities);
    let mut economy = Economy::new(long_run, on_credit, activities, serves, false);
    let reward = aim.sought.gathered().map_or(Reward::Gold, |name| Reward::Score(name.to_string()));
    let mut chains = economy.mixes(&reward);
    let others = activities.iter().filter(|it| serves(it) && (aim.has_goal || !it.yields(&reward)));
    chains.extend(others.filter_map(|it| economy.supplying(it.name())));
    let is_open_ended = aim.has_goal && case.horizon.is_none() && case.campaign.is_none();
    let stages = if is_open_ended { GOAL_HORIZONS.map(Some).to_vec() } else { vec![None] };
    let (mut explorer, mut fallback) =
        (Explorer { runner, start: start.clone(), on_credit, long_run, activities, aim }, None);
    for weeks in stages {
        explorer.start = start.lasting(weeks);
        fallback = explorer.explore(written, &chains);
        inquiry.watch.advance(0)?;
        let tried = runner.tried();
        let results = Vec::from_iter(tried.iter().filter(|it| it.figures().is_some()).filter_map(Tried::result));
        aim.sought.check(&case.library, &results)?;
        if explorer.ranked().first().is_some_and(|top| aim.allows(top) && top.mean(&Metric::Finished) >= RELIABLE) {
            break;
        }
    }
    explorer.improve_leaders(fallback.as_ref());
    let (optimum, unproved) = Optimum::find(&start, activities, aim, &aim.without_padding(explorer.ranked(), 0.0));
    for steps in optimum.iter().flat_map(|optimum| &optimum.imitations) {
        explorer.refine(runner.run(&explorer.start.doing(steps.clone())));
    }
    inquiry.watch.advance(0)?;

    let tried = runner.tried();
    let failures = || tried.iter().filter_map(|tried| tried.outcome.as_ref().err());
    if let Some(problem) = failures().next().filter(|_| tried.iter().all(|tried| tried.figures().is_none())) {
        return Err(problem.clone());
    }
    let strategies: IndexSet<&Vec<Action>> = tried.iter().map(|tried| &tried.variant.steps).collect();
    let anywhere = [runner.tried(), long_run.tried()].concat();
    let closed = |it: &ActivityInfo| Some((it.name().to_string(), objection(&it.usual, &anywhere)?));
    let is_partly_combined = |it: &&ActivityInfo| {
        let alone = start.doing([it.usual.clone()]);
        serves(it) && combinations(&alone, &OpenOption::all(&alone, Breadth::Bold)).is_none()
    };
    let searched = Searched {
        strategies: strategies.len(),
        activities: tried.iter().flat_map(|tried| tried.variant.activities()).collect::<IndexSet<_>>().len(),
        combined: strategies.iter().filter(|steps| steps.len() > 1).count(),
        trials_each: FIRST_ROUND,
        partly_combined: activities.iter().filter(is_partly_combined).map(|it| it.name().words()).collect(),
        closed: activities.iter().filter_map(closed).collect(),
        failed: failures().count(),
        first_failure: failures().next().map(|problem| problem.message.clone()),
    };
    finals::decide(case, aim, &explorer.ranked(), (optimum, unproved), searched, settings, inquiry)
}

/// Why the character cannot do an activity, if no strategy that has it could be followed.
fn objection(activity: &Action, tried: &[Tried]) -> Option<String> {
    let mut using = tried.iter().filter(|it| it.variant.steps.iter().any(|step| step.is_same_activity(activity)));
    let shortest = using.clone().min_by_key(|it| it.variant.steps.len())?;
    let is_the_cause = shortest.variant.steps.last()?.is_same_activity(activity);
    shortest.ineligible().filter(|_| is_the_cause && using.all(|it| it.figures().is_none())).cloned()
}
