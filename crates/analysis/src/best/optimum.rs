//! Has the engine work out best play over all of the activities, or failing that, over the steps that lead the search.

use indexmap::IndexSet;
use serde::Serialize;

use super::aim::Aim;
use super::ways::{self, Sampled, Way};
use crate::{Action, ActivityInfo, Condition, Shared, Tried, Variant};
use downtime_engine::{Advice, Circumstance, Guide, best_play};
use downtime_rules::language::{Name, Span, parse_expression};
use downtime_rules::rulebook::{Input, Library};
use downtime_rules::scenario;

/// The shares of the engine's limits for all of the activities, and for the leading steps. Giving up has to be quick.
const SHARES: [f64; 2] = [0.4, 0.04];
/// How many kinds of strategy give their steps.
const LEADERS: usize = 3;

#[derive(Clone, Debug, Serialize)]
pub struct Optimum {
    #[serde(flatten)]
    pub advice: Advice,
    /// Whether it picks among all of the activities, and not only among the leading steps.
    pub has_every_activity: bool,
    /// How many steps it picks among, each an activity with its options.
    pub ways: usize,
    pub sampled: Vec<Sampled>,
    /// The activities that could run in the background. It takes them only as the search's leader does.
    pub passive: Vec<String>,
    /// Whether time matters in itself, so that it might pay to pause and then carry on, which best play never does.
    pub might_pause: bool,
    /// Best play over only the steps that it ever takes.
    #[serde(skip)]
    pub(super) variant: Variant,
    /// Written strategies that follow its rules of thumb.
    #[serde(skip)]
    pub(super) imitations: Vec<Vec<Action>>,
}

/// Why the winner is not proved best.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "because", content = "detail", rename_all = "snake_case")]
pub enum Unproved {
    /// The options have more combinations than this.
    Combinations(usize),
    /// In the engine's words.
    Refused(String),
    /// Rolls can go on without end.
    Endless,
    /// Best play heeds only its aim, and not a limit on risk, a goal, or what is owed after the horizon.
    Heedless,
    /// No play does better than doing nothing.
    Futile,
    /// A strategy does better by something that best play does not try.
    Beaten,
}

impl Optimum {
    /// `ranked` are the strategies of the search. The reason is why no optimum over everything was found.
    pub(super) fn find(
        start: &Variant,
        activities: &[ActivityInfo],
        aim: &Aim,
        ranked: &[Tried],
    ) -> (Option<Self>, Option<Unproved>) {
        let stated = scenario::Aim::parse(&Span::whole("aim", aim.sought.text())).ok();
        let start = &start.rebased(|case| case.strategy.aim = stated).playing_best(true);
        let mut kinds = IndexSet::new();
        let leaders = ranked.iter().filter(|it| kinds.insert(it.variant.kind())).take(LEADERS);
        let steps = Vec::from_iter(leaders.flat_map(|it| &it.variant.steps));
        let (own, others) = steps.split_at(ranked.first().map_or(0, |it| it.variant.steps.len()));
        let behind = Vec::from_iter(own.iter().filter(|step| step.background));
        let is_in_front = |step: &Action| behind.iter().all(|it| !it.is_same_activity(step));

        let in_front = Vec::from_iter(activities.iter().filter(|it| is_in_front(&it.usual)));
        let whole = ways::all(start, &in_front, &steps).ok_or(Unproved::Combinations(ways::MOST_WAYS));
        let whole = whole.and_then(|(mut ways, sampled)| {
            ways.extend(behind.iter().flat_map(|step| ways::only(start, step)));
            let passive = activities.iter().filter(|it| it.is_passive() && activities.len() > 1);
            Ok(Self {
                has_every_activity: true,
                sampled,
                passive: passive.map(|it| it.name().words()).collect(),
                might_pause: start.base().campaign.is_some() || activities.iter().any(|it| it.reads(Input::Clock)),
                ..Self::among(start, &ways, SHARES[0])?
            })
        });
        let why = match whole {
            Ok(optimum) => return (Some(optimum), None),
            Err(why) => why,
        };
        // A supplier keeps its condition, without which its stock would have no end of values.
        let freed = |step: &&Action| Action { when: step.when.clone().filter(|_| step.supplies), ..(*step).clone() };
        let stands_alone = |it: &&&Action| it.times.is_none() && !it.supplies && !it.background && is_in_front(it);
        let leading = own.iter().chain(others.iter().filter(stands_alone)).map(freed);
        let ways = IndexSet::<Way>::from_iter(leading.flat_map(|step| ways::only(start, &step)));
        (Self::among(start, &Vec::from_iter(ways), SHARES[1]).ok(), Some(why))
    }

    fn among(start: &Variant, ways: &[Way], share: f64) -> Result<Self, Unproved> {
        let case = start.doing(ways.iter().map(|way| way.fixed.clone())).case();
        let case = case.ok().filter(|_| !ways.is_empty()).ok_or(Unproved::Beaten)?;
        let advice = best_play(&case, share).map_err(|problem| Unproved::Refused(problem.message))?;
        // Where it would rather do nothing at all, it still needs a step to decline.
        let is_kept = |place: usize| advice.steps.contains(&place) || (advice.steps.is_empty() && place == 0);
        let kept = ways.iter().enumerate().filter(|(place, way)| is_kept(*place) || way.fixed.background);
        let guides = advice.simplest.iter().chain([&advice.guide]);
        Ok(Self {
            has_every_activity: false,
            ways: ways.len(),
            sampled: Vec::new(),
            passive: Vec::new(),
            might_pause: false,
            variant: start.doing(kept.map(|(_, way)| way.fixed.clone())).playing_best(advice.stops),
            imitations: guides
                .map(|guide| imitation(guide, ways, start.library()))
                .filter(|steps| !steps.is_empty())
                .collect(),
            advice,
        })
    }
}

/// The first step that can start does, just as the first rule that applies decides.
fn imitation(guide: &Guide, ways: &[Way], library: &Library) -> Vec<Action> {
    let rules = guide.choices.iter().flat_map(|choice| &choice.rules);
    let steps = rules.filter_map(|rule| {
        let plain = &ways[rule.step?].plain;
        let tests = Vec::from_iter(rule.when.iter().flat_map(|it| tests(it, library))).join(" and ");
        let when = parse_expression(&Span::whole("strategy", tests)).ok().map(Shared::new).map(Condition::Written);
        Some(Action { when: when.or(plain.when.clone()), supplies: false, ..plain.clone() })
    });
    ways.iter().map(|way| way.plain.clone()).filter(|step| step.background).chain(steps).collect()
}

/// In the rule language. There are none for what a `when` cannot read as a number, such as training.
fn tests(circumstance: &Circumstance, library: &Library) -> Vec<String> {
    let is_kept = |name| {
        library
            .books()
            .any(|book| book.possessions.contains_key::<Name>(&name) || book.tallies.contains_key::<Name>(&name))
    };
    let (name, limits) = match circumstance.clone() {
        Circumstance::Time { from, before } => {
            let time = |days: f64| {
                if days % 7.0 == 0.0 && days > 7.0 { format!("{} weeks", days / 7.0) } else { format!("{days} days") }
            };
            ("elapsed".into(), [(">=", from.map(time)), ("<", before.map(time))])
        }
        Circumstance::Purse { least, most } => ("gold".into(), [(">=", least), ("<=", most)]),
        Circumstance::Amount { name, least, most } if is_kept(Name::new(&name)) => {
            (Name::new(&name).to_string(), [(">=", least), ("<=", most)])
        }
        _ => return Vec::new(),
    };
    limits.into_iter().filter_map(|(sign, limit)| Some(format!("{name} {sign} {}", limit?))).collect()
}
