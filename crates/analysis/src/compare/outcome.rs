//! What it takes each system to reach the same outcome.

use indexmap::IndexSet;
use serde::Serialize;

use super::Entrant;
use super::bench::{Bench, Played, Source, Stint, Way, Who, gain};
use super::living::Kind;
use super::yardsticks::Goal;
use crate::sketch::Sketch;
use downtime_engine::parallel::try_each;
use downtime_engine::stats::Estimate;
use downtime_engine::{Figures, KnobChoices};
use downtime_rules::language::syntax::Activity;
use downtime_rules::language::{Diagnostics, Name};

/// A route with fewer finishers than this has no honest average time.
const FINISHES: f64 = 0.999;

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub outcome: String,
    pub label: String,
    pub family: Option<String>,
    pub character: Who,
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
    pub way: Way,
    /// Why the character cannot do it. Such a route has no `first`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ineligible: Option<String>,
    #[serde(flatten)]
    pub effort: Option<Effort>,
    #[serde(skip)]
    pub(super) played: Played,
}

#[derive(Clone, Debug, Serialize)]
pub struct Effort {
    /// The share of trials that get there within the horizon.
    pub finished: f64,
    /// In days.
    pub horizon: f64,
    /// `None` unless nearly every trial finishes.
    pub first: Option<Bill>,
    /// A second copy, where it takes a different time or cost.
    pub later: Option<Bill>,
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
pub struct Bill {
    pub days: Estimate,
    pub days_worked: Option<f64>,
    pub cost: Estimate,
    /// The cost over typical wealth.
    pub share_of_wealth: Option<f64>,
    /// The level at which a campaign has granted the time. `None` if it ends first.
    pub arrives_at_level: Option<u32>,
}

/// The downtime that a campaign grants, and the wealth that it gives.
#[derive(Clone, Debug, Serialize)]
pub struct Campaign {
    pub days_a_level: f64,
    /// In gp, from level 1 to the last.
    pub typical_wealth: Vec<f64>,
}

impl Campaign {
    pub fn wealth(&self, level: u32) -> Option<f64> {
        self.typical_wealth.get(level.checked_sub(1)? as usize).copied()
    }

    /// Work begins with the downtime of the level that it is begun at.
    fn arrival(&self, level: u32, days: f64) -> Option<u32> {
        let arrives = f64::from(level) + ((days / self.days_a_level - 1e-9).ceil() - 1.0).max(0.0);
        (arrives <= self.typical_wealth.len() as f64).then_some(arrives as u32)
    }

    fn bill(&self, level: u32, days: Estimate, days_worked: Option<f64>, gold: Estimate) -> Bill {
        let cost = Estimate { mean: 0.0 - gold.mean, ..gold };
        let share_of_wealth = self.wealth(level).filter(|wealth| *wealth > 0.0).map(|wealth| cost.mean / wealth);
        Bill { days, days_worked, cost, share_of_wealth, arrives_at_level: self.arrival(level, days.mean) }
    }
}

impl Route {
    pub fn character(&self) -> &downtime_rules::scenario::Character {
        &self.played.case.character
    }

    pub fn first(&self) -> Option<&Bill> {
        self.effort.as_ref()?.first.as_ref()
    }

    pub fn later(&self) -> Option<&Bill> {
        self.effort.as_ref()?.later.as_ref()
    }
}

/// The mean time, if it means anything.
pub(super) fn time(figures: &Figures) -> Option<Estimate> {
    (figures.finished.p >= FINISHES).then(|| figures.days.estimate())
}

/// Whether two estimates differ by more than chance would make them, even once in some thousands of comparisons.
pub(super) fn differ(a: &Estimate, b: &Estimate) -> bool {
    let gap = a.minus(b);
    gap.mean.abs() > 4.5 * gap.se + 1e-9 * (1.0 + a.mean.abs())
}

/// The outcomes of the basics, then any other purpose that an entrant names.
pub(super) fn goals(bench: &Bench) -> Result<Vec<Goal>, Diagnostics> {
    let mut goals = bench.yardsticks().goals()?;
    let is_known = |purpose: &&Name| {
        let covers =
            |goal: &Goal| goal.name == **purpose || goal.family.as_ref().is_some_and(|(it, ..)| it == *purpose);
        [Activity::INCOME, Kind::Honest.word(), Kind::Risky.word()].contains(&&***purpose) || goals.iter().any(covers)
    };
    let activities = bench.entrants.iter().flat_map(|entrant| entrant.book.activities.values());
    let purposes = activities.flat_map(|activity| &activity.purposes).map(|purpose| &purpose.name);
    let own: IndexSet<Name> = purposes.filter(|purpose| !is_known(purpose)).cloned().collect();
    goals.extend(own.into_iter().map(|name| plain_goal(bench, name)));
    for goal in &mut goals {
        if bench.chosen.0 && !bench.classes.contains(&goal.class) {
            goal.class = bench.classes[0].clone();
        }
        if let (true, &[level]) = (bench.chosen.1, &bench.levels[..]) {
            goal.level = level;
        }
    }
    Ok(goals)
}

fn plain_goal(bench: &Bench, name: Name) -> Goal {
    let (class, level) = (bench.classes[0].clone(), bench.usual_level());
    Goal { label: name.words(), name, family: None, class, level, training: None }
}

/// How an activity reaches a goal, if it does.
pub(super) fn way_to(goal: &Goal, activity: &Activity) -> Option<Way> {
    let way = Way::new(&activity.name.name);
    if activity.is_for(&goal.name) {
        return Some(way);
    }
    let (family, option, value) = goal.family.as_ref()?;
    let takes_option = activity.options.iter().any(|declared| declared.name.name == *option);
    (activity.is_for(family) && takes_option).then(|| way.with(option, value))
}

/// Each outcome that some entrant has a rule for.
pub(super) fn line_up(bench: &Bench, campaign: &Campaign) -> Result<Vec<Outcome>, Diagnostics> {
    let outcomes = try_each(&goals(bench)?, |goal| {
        outcome(bench, campaign, goal, |entrant| {
            entrant.book.activities.values().filter_map(|activity| way_to(goal, activity)).collect()
        })
    })?;
    Ok(outcomes.into_iter().filter(|outcome| !outcome.routes.is_empty()).collect())
}

/// One attempt at each activity that names no purpose, lined up by its name.
pub(super) fn others(bench: &Bench, campaign: &Campaign) -> Result<Vec<Outcome>, Diagnostics> {
    let aimless = |entrant: &Entrant| -> Vec<Name> {
        let activities = entrant.book.activities.values().filter(|activity| activity.purposes.is_empty());
        activities.filter(|_| entrant.baseline().is_none()).map(|activity| activity.name.name.clone()).collect()
    };
    let names: IndexSet<Name> = bench.entrants.iter().flat_map(aimless).collect();
    try_each(&Vec::from_iter(names), |name| {
        outcome(bench, campaign, &plain_goal(bench, name.clone()), |entrant| {
            aimless(entrant).iter().filter(|own| *own == name).map(Way::new).collect()
        })
    })
}

fn outcome(
    bench: &Bench,
    campaign: &Campaign,
    goal: &Goal,
    ways: impl Fn(&Entrant) -> Vec<Way> + Sync,
) -> Result<Outcome, Diagnostics> {
    let character = Who { class: goal.class.clone(), level: goal.level };
    let routes = try_each(bench.entrants, |entrant| -> Result<_, Diagnostics> {
        let routes = try_each(&ways(entrant), |way| route(bench, campaign, entrant, goal, way))?;
        let slowness = |route: &Route| {
            let unfinished = route.effort.as_ref().map_or(2.0, |effort| 1.0 - effort.finished);
            route.first().map_or((1.0, unfinished), |first| (0.0, first.days.mean))
        };
        let routes = routes.into_iter().flatten();
        Ok(routes.min_by(|a, b| slowness(a).partial_cmp(&slowness(b)).unwrap_or(std::cmp::Ordering::Equal)))
    })?;
    let (outcome, label, wealth) = (goal.name.to_string(), goal.label.clone(), campaign.wealth(goal.level));
    let family = goal.family.as_ref().map(|(family, ..)| family.to_string());
    Ok(Outcome { outcome, label, family, character, wealth, routes: routes.into_iter().flatten().collect() })
}

/// One attempt. A character who is barred is put in the first circumstance that lifts the bar, such as a higher rank.
fn qualified(bench: &Bench, entrant: &Entrant, sketch: &Sketch, way: &Way) -> Result<Played, Diagnostics> {
    let plain = bench.play(entrant, sketch, way, Stint::Once)?;
    if plain.result.ineligible.is_none() {
        return Ok(plain);
    }
    let knobs = bench.options(entrant, sketch, way)?;
    for knob in knobs.iter().filter(|knob| knob.given && !way.options.contains_key(&*knob.name)) {
        let KnobChoices::Listed(choices) = &knob.choices else { continue };
        for choice in choices {
            if let Ok(mut played) = bench.play(entrant, sketch, &way.clone().with(&knob.name, choice), Stint::Once)
                && played.result.ineligible.is_none()
            {
                played.granted.push(format!("{} {choice}", knob.name.words()));
                return Ok(played);
            }
        }
    }
    Ok(plain)
}

/// `None` if the activity does not offer this member of its family.
fn route(
    bench: &Bench,
    campaign: &Campaign,
    entrant: &Entrant,
    goal: &Goal,
    way: &Way,
) -> Result<Option<Route>, Diagnostics> {
    let who = Who { class: goal.class.clone(), level: goal.level };
    let sketch = goal.training.iter().fold(bench.sketch(entrant, &who), |sketch, it| sketch.with("proficient", it));
    if !way.options.is_empty() && bench.options(entrant, &sketch, way).is_err() {
        return Ok(None);
    }
    let played = qualified(bench, entrant, &sketch, way)?;
    let effort = |once: &Figures| -> Result<Effort, Diagnostics> {
        let worked = |figures: &Figures| figures.days_worked.map(|days| days.mean);
        let first = time(once).map(|days| campaign.bill(goal.level, days, worked(once), once.gold.estimate()));
        // Only goods come in copies: nobody learns the same thing twice.
        let worth = gain(once).mean - once.gold.mean;
        let twice = (first.is_some() && worth > 1e-9).then(|| bench.repeat(&played, 2)).transpose()?;
        let later = twice.as_ref().and_then(|twice| twice.figures.as_ref()).and_then(|twice| {
            let (days, gold) =
                (time(twice)?.minus(&once.days.estimate()), twice.gold.estimate().minus(&once.gold.estimate()));
            let is_different = differ(&twice.days.estimate(), &once.days.estimate().scaled(2.0))
                || differ(&twice.gold.estimate(), &once.gold.estimate().scaled(2.0));
            let days_worked = worked(twice).zip(worked(once)).map(|(both, first)| both - first);
            is_different.then(|| campaign.bill(goal.level, days, days_worked, gold))
        });
        Ok(Effort {
            finished: once.finished.p,
            horizon: played.result.horizon,
            first,
            later,
            days_p5: once.days.p5,
            days_p95: once.days.p95,
            worth,
            any_failure: once.any_failure.p,
            source: played.source(once),
        })
    };
    let effort = played.result.figures.as_ref().map(effort).transpose()?;
    let (system, ineligible) = (entrant.name.clone(), played.result.ineligible.clone());
    Ok(Some(Route { system, way: way.clone(), ineligible, effort, played }))
}
