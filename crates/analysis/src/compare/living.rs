//! A year of earning a living.

use serde::Serialize;

use super::System;
use super::party::{Party, Source, StockCharacter, is_no_level};
use crate::run::{Approach, Settings};
use crate::thresholds::{LEAN_WEEKS, PITTANCE, ROUNDING, exactly};
use crate::{Action, Breadth, Build, ByFigure, Condition, Literal, Metric, Parameter, Reward, Runner, Tried, Variant};
use downtime_engine::parallel::{self, try_each};
use downtime_engine::stats::{Estimate, Measure};
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::rulebook::Library;

/// A search only has to rank the options, and runs some hundreds of them.
const SEARCH_YEARS: u64 = 100;
/// How many of a search's incomes are run afresh.
const FINALISTS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LivingKind {
    /// Steady pay. The rules cannot show whether it is lawful, so a report calls it steady.
    Honest,
    Risky,
    /// Any income, with its options searched.
    Best,
}

/// What one kind of living pays the party, in one system at one level. A system with no such living has none of these.
#[derive(Clone, Debug, Serialize)]
pub struct PartyPay {
    pub kind: LivingKind,
    pub system: String,
    #[serde(skip_serializing_if = "is_no_level")]
    pub level: u32,
    /// The mean over the characters who would take it up.
    pub gold_per_week: Estimate,
    /// Their classes, if they are not the whole party. The figure cannot then be set against a whole party's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
    /// Each character who can earn it, in the way that pays them most.
    pub characters: Vec<CharacterPay>,
    /// Every way that each of them tried.
    #[serde(skip)]
    pub(super) runs: Vec<Tried>,
}

/// What a living pays one character, with goods at their value.
#[derive(Clone, Debug, Serialize)]
pub struct CharacterPay {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    #[serde(flatten)]
    pub way: Action,
    /// The activity, or the other income that one of its options names.
    #[serde(skip)]
    pub named: String,
    pub gold_per_week: Estimate,
    /// The 5th and 95th percentiles of the year's gold.
    pub year_p5: Option<f64>,
    pub year_p95: Option<f64>,
    pub days: f64,
    pub days_worked: Option<f64>,
    /// How many the year has.
    pub failures: f64,
    #[serde(flatten)]
    pub source: Source,
}

impl LivingKind {
    pub const ALL: [Self; 3] = [Self::Honest, Self::Risky, Self::Best];

    pub fn word(self) -> &'static str {
        match self {
            Self::Honest => "honest",
            Self::Risky => "risky",
            Self::Best => "best",
        }
    }
}

impl PartyPay {
    /// The mean over just these classes, or over all if there are none. `None` unless it is open to each.
    pub fn for_classes(&self, classes: &[String]) -> Option<Estimate> {
        if classes.is_empty() {
            return self.only.is_empty().then_some(self.gold_per_week);
        }
        let pay = |class: &String| Some(self.characters.iter().find(|it| it.class == *class)?.gold_per_week);
        classes.iter().map(pay).collect::<Option<Vec<_>>>().map(average)
    }
}

/// The mean of independent estimates.
pub(super) fn average(estimates: impl IntoIterator<Item = Estimate>) -> Estimate {
    let (count, sum) = estimates.into_iter().fold((0, exactly(0.0)), |(count, sum), it| (count + 1, sum.plus(&it)));
    sum.scaled(1.0 / f64::from(count.max(1)))
}

/// The livings of one system. The best is left out unless there is to be a `search`.
pub(super) fn livings(party: &Party, system: &System, search: bool) -> Result<Vec<PartyPay>, Diagnostic> {
    let (ways, members) = (ways(party, system)?, party.members());
    let kinds = try_each(&ways, |way| kind(party, system, way))?;
    let play = |who: &StockCharacter, way: &Action| party.play(&party.year(system, who, way));
    let tried = try_each(&ways, |way| try_each(&members, |who| play(who, way)))?;
    let mut livings = Vec::new();
    for kind in [LivingKind::Honest, LivingKind::Risky] {
        let own = tried.iter().zip(&kinds).filter(|(_, own)| **own == kind).flat_map(|(tried, _)| tried.clone());
        livings.extend(by_level(party, system, kind, &party.levels, &Vec::from_iter(own)));
    }
    if search {
        let levels = party.searched_levels();
        let found = try_each(&Vec::from_iter(members.iter().filter(|who| levels.contains(&who.level))), |who| {
            let incomes = system.incomes(&party.start(system, who));
            let unusual = search_for(party, &incomes, &Reward::Gold)
                .into_iter()
                .take(FINALISTS)
                .filter(|way| !ways.contains(way));
            try_each(&Vec::from_iter(unusual), |way| play(who, way))
        })?;
        livings.extend(by_level(party, system, LivingKind::Best, &levels, &[tried, found].concat().concat()));
    }
    Ok(livings)
}

/// Each of these with the options that seem to give most, best first, to be run afresh.
pub(super) fn search_for(party: &Party, starts: &[Variant], reward: &Reward) -> Vec<Action> {
    let Runner { settings, inquiry, .. } = &party.runner;
    let (trials, seed) = (settings.trials.min(SEARCH_YEARS), !settings.seed);
    let runner = Runner::budgeted(Settings { trials, seed, approach: Approach::Means, ..Settings::default() }, inquiry);
    let at_best =
        |start: &Variant| runner.at_best(&start.made_eligible(false).unwrap_or(start.clone()), &|run| reward.of(run));
    let best = parallel::each(starts, at_best).into_iter().filter(|run| reward.of(run).is_some());
    let best = best.sorted_by_figure(|run| -run.mean(&reward.rate()));
    best.iter().map(|run| Action { times: None, ..run.variant.steps[0].clone() }).collect()
}

/// Whether a run is for the score and pays nothing, and so is no living.
fn is_for_score(run: &Tried) -> bool {
    let score = run.result().and_then(|result| result.score.clone());
    score.is_some_and(|score| Reward::Score(score).is_gained(run)) && !Reward::Gold.is_gained(run)
}

fn by_level(party: &Party, system: &System, kind: LivingKind, levels: &[u32], tried: &[Tried]) -> Vec<PartyPay> {
    let at = |&level: &u32| {
        let at_level = tried.iter().filter(|run| StockCharacter::of(run).level == level);
        let runs = Vec::from_iter(at_level.filter(|run| !is_for_score(run)).cloned());
        let characters = Vec::from_iter(best_paid(party, &runs).filter_map(CharacterPay::new));
        // Nobody takes up a living that loses them money or pays next to nothing, unless that is all that there is.
        let most = characters.iter().map(|it| it.gold_per_week.mean).fold(0.0, f64::max);
        let is_paid = |it: &&CharacterPay| it.gold_per_week.high() > PITTANCE * most;
        let mut takers = Vec::from_iter(characters.iter().filter(is_paid));
        if takers.is_empty() {
            takers.extend(&characters);
        }
        let only = takers.iter().filter(|_| takers.len() < party.classes.len()).map(|it| it.class.clone()).collect();
        let (system, gold_per_week) = (system.name.clone(), average(takers.iter().map(|it| it.gold_per_week)));
        (!characters.is_empty()).then_some(PartyPay { kind, system, level, gold_per_week, only, characters, runs })
    };
    levels.iter().filter_map(at).collect()
}

/// For each class that has any pay in these runs, the run that pays it most.
pub(super) fn best_paid<'a>(party: &Party, runs: &'a [Tried]) -> impl Iterator<Item = &'a Tried> {
    party.classes.iter().filter_map(|class| {
        let own = runs.iter().filter(|run| run.pay().is_some() && StockCharacter::of(run).class == *class);
        own.min_by_figure(|run| -run.mean(&Metric::PayWithGoods))
    })
}

fn net_worth(run: &Tried) -> Option<&Measure> {
    run.figures().map(|figures| figures.net_worth.as_ref().unwrap_or(&figures.gold))
}

impl CharacterPay {
    fn new(run: &Tried) -> Option<Self> {
        let (figures, way) = (run.figures()?, run.variant.steps[0].clone());
        let chosen = way.options.values().find(|value| names_income(run.variant.library(), value));
        Some(Self {
            class: StockCharacter::of(run).class,
            named: chosen.map_or(way.activity.to_string(), |income| income.text.clone()),
            way,
            gold_per_week: run.pay()?,
            year_p5: net_worth(run)?.p5,
            year_p95: net_worth(run)?.p95,
            days: figures.days.mean,
            days_worked: figures.days_worked.map(|days| days.mean),
            failures: figures.failures.mean,
            source: Source::new(&run.variant.by(&Build::default()), run)?,
        })
    }
}

fn names_income(library: &Library, choice: &Literal) -> bool {
    library.books().filter_map(|book| book.activities.get(&Name::new(&choice.text))).any(|it| it.is_income())
}

/// Each income at its default options. An option that chooses among other incomes makes it several.
fn ways(party: &Party, system: &System) -> Result<Vec<Action>, Diagnostic> {
    let mut ways = Vec::new();
    for (name, _) in system.book.activities.iter().filter(|(_, activity)| activity.is_income()) {
        let (way, before) = (Action::new(&system.book.name, name), ways.len());
        let case = party.once(system, &party.members()[0], &way).case()?;
        for (option, parameter) in Parameter::options(&case, &case.strategy.steps[0])? {
            let mut incomes = parameter.candidates(&case, Breadth::Ends);
            incomes.retain(|choice| names_income(system.library(), choice));
            if incomes.len() > 1 && !parameter.is_given() {
                ways.extend(incomes.into_iter().map(|income| way.with(&option, income)));
            }
        }
        if ways.len() == before {
            ways.push(way);
        }
    }
    Ok(ways)
}

/// The usual party judges, at the first level that allows it, so that a way keeps its kind whoever is compared.
fn kind(party: &Party, system: &System, way: &Action) -> Result<LivingKind, Diagnostic> {
    let activity = &system.book.activities[&way.activity];
    if let Some(declared) = [LivingKind::Risky, LivingKind::Honest].into_iter().find(|it| activity.is_for(it.word())) {
        return Ok(declared);
    }
    let a_week = Condition::ElapsedAtLeast(7).expr();
    let (classes, levels) = match party.is_basic_game {
        true => (party.benchmarks.classes(), party.benchmarks.levels()),
        false => (party.classes.clone(), Vec::new()),
    };
    for level in levels.into_iter().chain(party.levels.iter().copied()) {
        let weeks = try_each(&classes, |class| {
            let year = party.year(system, &StockCharacter { class: class.clone(), level }, way);
            let week = party.play(&year.rebased(|case| case.strategy.until = Some(a_week.clone())))?;
            // An attempt that outlasts the year is judged whole, if it can be.
            let whole = week.is_cut().then(|| party.play(&week.variant.lasting(None)).ok()).flatten();
            Ok::<_, Diagnostic>(whole.unwrap_or(week))
        })?;
        let gains = weeks.iter().filter_map(|week| net_worth(week)?.distribution.as_ref());
        if let Some(lean) = gains.map(|gain| gain.share_where(|gold| gold <= ROUNDING)).min_by(f64::total_cmp) {
            return Ok(if lean <= LEAN_WEEKS + ROUNDING { LivingKind::Honest } else { LivingKind::Risky });
        }
    }
    Ok(LivingKind::Risky)
}
