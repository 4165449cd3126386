//! What it takes each system to reach the same outcome.

use indexmap::IndexSet;
use serde::Serialize;

use super::System;
use super::living::LivingKind;
use super::party::{Party, Source, StockCharacter};
use super::score::ScoreWay;
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::ROUNDING;
use crate::{Action, Attribute, Breadth, ByFigure, Goal, Metric, OpenOption, Tried, Variant};
use downtime_engine::parallel::try_each;
use downtime_engine::stats::Estimate;
use downtime_rules::language::syntax::Activity;
use downtime_rules::language::{Diagnostic, Name};

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub outcome: String,
    pub label: String,
    pub family: Option<String>,
    pub character: StockCharacter,
    /// What is typical at the character's level, in gp.
    pub wealth: Option<f64>,
    /// A system with no rule for it is left out.
    pub routes: Vec<Route>,
}

/// A system's quickest way to an outcome.
#[derive(Clone, Debug, Serialize)]
pub struct Route {
    pub system: String,
    #[serde(flatten)]
    pub way: Action,
    /// Why the character cannot do it. Such a route has no `first`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ineligible: Option<String>,
    #[serde(flatten)]
    pub effort: Option<RouteFigures>,
    #[serde(skip)]
    pub run: Tried,
}

#[derive(Clone, Debug, Serialize)]
pub struct RouteFigures {
    /// The share of trials that get there within the horizon.
    pub finished: f64,
    /// In days.
    pub horizon: f64,
    /// `None` unless nearly every trial finishes.
    pub first: Option<TimeAndCost>,
    /// A second copy, where it takes a different time or cost.
    pub later: Option<TimeAndCost>,
    /// The 5th and 95th percentiles of the first copy's days.
    pub days_p5: Option<f64>,
    pub days_p95: Option<f64>,
    /// The value of the goods made, in gp.
    pub worth: f64,
    /// The share of trials with a failure.
    pub any_failure: f64,
    #[serde(flatten)]
    pub source: Source,
}

/// What one copy takes.
#[derive(Clone, Debug, Serialize)]
pub struct TimeAndCost {
    pub days: Estimate,
    pub days_worked: Option<f64>,
    pub cost: Estimate,
    /// The cost over typical wealth.
    pub share_of_wealth: Option<f64>,
    /// The level at which a campaign has granted the time. `None` if it ends first.
    pub arrives_at_level: Option<u32>,
}

/// The downtime that a campaign grants, and the wealth that it gives.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Campaign {
    pub days_a_level: f64,
    /// In gp, from level 1 to the last. Empty for another game than that of the basics.
    pub typical_wealth: Vec<f64>,
}

impl Campaign {
    pub fn wealth(&self, level: u32) -> Option<f64> {
        self.typical_wealth.get(level.checked_sub(1)? as usize).copied()
    }

    /// Work begins with the downtime of the level that it is begun at.
    fn arrival(&self, level: u32, days: f64) -> Option<u32> {
        let arrives = f64::from(level) + ((days / self.days_a_level - 1e-9).ceil() - 1.0).max(0.0);
        (level > 0 && arrives <= self.typical_wealth.len() as f64).then_some(arrives as u32)
    }

    fn time_and_cost(&self, level: u32, days: Estimate, days_worked: Option<f64>, cost: Estimate) -> TimeAndCost {
        let share_of_wealth = self.wealth(level).filter(|wealth| *wealth > 0.0).map(|wealth| cost.mean / wealth);
        TimeAndCost { days, days_worked, cost, share_of_wealth, arrives_at_level: self.arrival(level, days.mean) }
    }
}

impl Outcome {
    pub fn route(&self, system: &str) -> Option<&Route> {
        self.routes.iter().find(|route| route.system == system)
    }
}

impl Route {
    pub fn first(&self) -> Option<&TimeAndCost> {
        self.effort.as_ref()?.first.as_ref()
    }

    pub fn later(&self) -> Option<&TimeAndCost> {
        self.effort.as_ref()?.later.as_ref()
    }
}

/// The outcomes of the basics, then any other purpose that a system names.
pub(super) fn goals(party: &Party) -> Vec<Goal> {
    let mut goals = party.benchmarks.goals();
    let is_known = |purpose: &&Name| {
        let covers =
            |goal: &Goal| goal.name == **purpose || goal.family.as_ref().is_some_and(|(it, ..)| it == *purpose);
        [Activity::INCOME, LivingKind::Honest.word(), LivingKind::Risky.word()].contains(&&***purpose)
            || goals.iter().any(covers)
    };
    let activities = party.systems.iter().flat_map(|system| system.book.activities.values());
    let purposes = activities.flat_map(|activity| &activity.purposes).map(|purpose| &purpose.name);
    let own: IndexSet<Name> = purposes.filter(|purpose| !is_known(purpose)).cloned().collect();
    goals.extend(own.into_iter().map(|name| plain_goal(party, name)));
    for Goal { character, training, .. } in &mut goals {
        if !party.is_basic_game {
            (*character, *training) = (party.usual_member(), None);
        }
        if party.chose_classes && !party.classes.contains(&character.class) {
            character.class = party.classes[0].clone();
        }
        if let (true, &[level]) = (party.chose_levels, &party.levels[..]) {
            character.level = level;
        }
    }
    goals
}

fn plain_goal(party: &Party, name: Name) -> Goal {
    Goal { label: name.words(), name, family: None, character: party.usual_member(), training: None }
}

/// How an activity reaches a goal, if it does.
pub(super) fn way_to(goal: &Goal, system: &System, activity: &Activity) -> Option<Action> {
    let way = Action::new(&system.book.name, &activity.name.name);
    if activity.is_for(&goal.name) {
        return Some(way);
    }
    let (family, option, value) = goal.family.as_ref()?;
    let takes_option = activity.options.iter().any(|declared| declared.name.name == *option);
    (activity.is_for(family) && takes_option).then(|| way.with(option, value.clone()))
}

/// Each outcome that some system has a rule for.
pub(super) fn line_up(party: &Party, campaign: &Campaign) -> Result<Vec<Outcome>, Diagnostic> {
    let outcomes = try_each(&goals(party), |goal| {
        outcome(party, campaign, goal, |system| {
            system.book.activities.values().filter_map(|activity| way_to(goal, system, activity)).collect()
        })
    })?;
    Ok(outcomes.into_iter().filter(|outcome| !outcome.routes.is_empty()).collect())
}

/// One attempt at each activity that names no purpose and is not among the `scores`, lined up by its name.
pub(super) fn others(party: &Party, campaign: &Campaign, scores: &[ScoreWay]) -> Result<Vec<Outcome>, Diagnostic> {
    let without_purpose = |system: &System| -> Vec<Name> {
        let is_listed = |name: &Name| scores.iter().any(|it| it.system == system.name && it.way.activity == *name);
        let activities = system.book.activities.values().filter(|activity| activity.purposes.is_empty());
        let names = activities.map(|activity| activity.name.name.clone());
        names.filter(|name| system.baseline.is_none() && !is_listed(name)).collect()
    };
    let names: IndexSet<Name> = party.systems.iter().flat_map(without_purpose).collect();
    try_each(&Vec::from_iter(names), |name| {
        outcome(party, campaign, &plain_goal(party, name.clone()), |system| {
            without_purpose(system)
                .iter()
                .filter(|own| *own == name)
                .map(|own| Action::new(&system.book.name, own))
                .collect()
        })
    })
}

fn outcome(
    party: &Party,
    campaign: &Campaign,
    goal: &Goal,
    ways: impl Fn(&System) -> Vec<Action> + Sync,
) -> Result<Outcome, Diagnostic> {
    let character = goal.character.clone();
    let routes = try_each(party.systems, |system| -> Result<_, Diagnostic> {
        let routes = try_each(&ways(system), |way| route(party, campaign, system, goal, way))?;
        let routes = routes.into_iter().flatten();
        let quickest = routes.clone().filter(|it| it.first().is_some()).min_by_figure(|it| it.run.mean(&Metric::Days));
        let unfinished = |route: &Route| route.effort.as_ref().map_or(2.0, |effort| 1.0 - effort.finished);
        Ok(quickest.or_else(|| routes.min_by_figure(unfinished)))
    })?;
    let (outcome, label, wealth) = (goal.name.to_string(), goal.label.clone(), campaign.wealth(character.level));
    let family = goal.family.as_ref().map(|(family, ..)| family.to_string());
    Ok(Outcome { outcome, label, family, character, wealth, routes: routes.into_iter().flatten().collect() })
}

/// A character who is barred is put in the first circumstance that lifts the bar, such as a higher rank.
fn qualified(party: &Party, variant: &Variant) -> Result<Tried, Diagnostic> {
    let plain = party.attempt(variant)?;
    let circumstances = plain.ineligible().map(|_| OpenOption::circumstances(variant, Breadth::Ends));
    let mut others = circumstances.into_iter().flatten().filter_map(|it| party.play(&it).ok());
    Ok(others.find(|run| run.ineligible().is_none()).unwrap_or_else(|| with_training(party, plain)))
}

/// A barred run, made again with the training that other outcomes are given, so that it names what really bars it.
fn with_training(party: &Party, run: Tried) -> Tried {
    let Some(grown) = run.ineligible().and_then(|_| run.variant.made_eligible(true)) else { return run };
    let training = grown.who.0.into_iter().filter(|it| matches!(it, Attribute::Skill(_) | Attribute::Trait(_)));
    party.runner.run(&run.variant.by(&run.variant.who.and(training)))
}

/// `None` if the activity does not offer this member of its family.
fn route(
    party: &Party,
    campaign: &Campaign,
    system: &System,
    goal: &Goal,
    way: &Action,
) -> Result<Option<Route>, Diagnostic> {
    let asked = party.once(system, &goal.character, way);
    let asked = asked.by(&asked.who.and(goal.training.clone().map(Attribute::Skill)));
    let case = asked.case()?;
    if !way.options.is_empty() && downtime_engine::options(&case, &case.strategy.steps[0]).is_err() {
        return Ok(None);
    }
    let run = qualified(party, &asked)?;
    // Only goods come in copies: nobody learns the same thing twice. The second run has dice of its own.
    let again = run.variant.times(2).rebased(|case| case.strategy.name = format!("{} again", way.activity));
    let has_copies = run.get(&Metric::Duration).is_some() && run.mean(&Metric::Worth) > ROUNDING;
    let twice = has_copies.then(|| party.runner.run(&again).checked()).transpose()?;
    let effort = effort(campaign, goal.character.level, &asked, &run, twice.as_ref());
    let (system, ineligible) = (system.name.clone(), run.ineligible().cloned());
    Ok(Some(Route { system, way: way.clone(), ineligible, effort, run }))
}

fn effort(
    campaign: &Campaign,
    level: u32,
    asked: &Variant,
    once: &Tried,
    twice: Option<&Tried>,
) -> Option<RouteFigures> {
    let spent = |run: &Tried| Some((run.get(&Metric::Duration)?, run.get(&Metric::Cost)?));
    let worked = |run: &Tried| Some(run.figures()?.days_worked?.mean);
    let later = |twice: &Tried| {
        let ((days, cost), (both_days, both_cost)) = (spent(once)?, spent(twice)?);
        let differs = AmongMany.differ(both_days, days.scaled(2.0)) || AmongMany.differ(both_cost, cost.scaled(2.0));
        let days_worked = worked(twice).zip(worked(once)).map(|(both, first)| both - first);
        differs.then(|| campaign.time_and_cost(level, both_days.minus(&days), days_worked, both_cost.minus(&cost)))
    };
    let figures = once.figures()?;
    Some(RouteFigures {
        finished: figures.finished.p,
        horizon: once.result()?.horizon,
        first: spent(once).map(|(days, cost)| campaign.time_and_cost(level, days, worked(once), cost)),
        later: twice.and_then(later),
        days_p5: figures.days.p5,
        days_p95: figures.days.p95,
        worth: once.mean(&Metric::Worth),
        any_failure: figures.any_failure.p,
        source: Source::new(asked, once)?,
    })
}
