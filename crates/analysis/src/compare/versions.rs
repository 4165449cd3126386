//! What moved between two versions of a rulebook, and by how much.

use indexmap::IndexSet;
use serde::Serialize;

use super::edits::{Edit, edits};
use super::living::average;
use super::outcome::{goals, way_to};
use super::party::{Party, StockCharacter};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{USUALLY, is_gain, is_loss};
use crate::{Action, Breadth, ByFigure, Conclusion, Goal, Metric, Parameter, Reading, Reward, Tried, Unit};
use downtime_engine::parallel::try_each;
use downtime_engine::stats::Estimate;
use downtime_rules::language::Diagnostic;
use downtime_rules::language::syntax::Activity;

/// An option with more choices than this is tried at its default alone.
const MOST_CHOICES: usize = 24;

#[derive(Clone, Debug, Serialize)]
pub struct Versions {
    pub before: String,
    pub after: String,
    pub edits: Vec<Edit>,
    /// By activity, with the activity that moved most first.
    pub moves: Vec<Movement>,
    /// The activities of both versions in which nothing was seen to move.
    pub unmoved: Vec<String>,
    /// Those whose pay, time or cost is too vague to tell whether it moved.
    pub unclear: Vec<String>,
    /// Those that no character could start in either version.
    pub unstarted: Vec<String>,
    /// How many pairs of cases were run.
    pub cases: usize,
}

/// One figure that differs, as the mean over the characters for whom both versions have it.
#[derive(Clone, Debug, Serialize)]
pub struct Movement {
    #[serde(flatten)]
    pub way: Action,
    #[serde(flatten)]
    pub figure: Metric,
    #[serde(skip)]
    pub unit: Unit,
    /// Whether the figure is one of the score.
    #[serde(skip)]
    pub is_score: bool,
    pub characters: Vec<StockCharacter>,
    pub before: Estimate,
    pub after: Estimate,
    pub change: Estimate,
    pub stand_in: bool,
    /// Each character's two cases.
    #[serde(skip)]
    pub(super) runs: Vec<[Tried; 2]>,
}

impl Movement {
    /// The change as a share of the larger figure, by which moves of any unit are ranked.
    pub fn size(&self) -> f64 {
        self.change.mean.abs() / self.before.mean.abs().max(self.after.mean.abs())
    }

    /// The verdict as it was and as it is, if the move crosses the line between two.
    pub fn flip(&self) -> Option<[Conclusion; 2]> {
        let verdict = |it: Estimate| match self.figure {
            Metric::PayWithGoods if is_gain(&it) => Some(Conclusion::Earns),
            Metric::PayWithGoods if is_loss(&it) => Some(Conclusion::Loses),
            Metric::PayWithGoods => Some(Conclusion::BreaksEven),
            Metric::Finished if it.mean > USUALLY => Some(Conclusion::UsuallyFinished),
            Metric::Finished => Some(Conclusion::UsuallyUnfinished),
            Metric::Eligible => Some(if it.mean > 0.0 { Conclusion::Eligible } else { Conclusion::Ineligible }),
            _ => None,
        };
        Some([verdict(self.before)?, verdict(self.after)?]).filter(|[was, is]| was != is)
    }

    /// Rules that are the same meet the same dice, so their figures are equal however vague.
    fn is_unclear(&self) -> bool {
        self.is_main()
            && self.before != self.after
            && [self.before, self.after].iter().any(|it| Reading::from(*it).is_vague())
    }

    /// Whether it is gold, time, a stock, the score or who can do it, and not a count of events.
    pub fn is_main(&self) -> bool {
        !matches!(self.figure, Metric::Failures | Metric::Count(_))
    }
}

/// The figures that a run is compared by. An income is measured over a year, and anything else over one attempt.
fn metrics(run: &Tried, reward: &Reward) -> Vec<Metric> {
    let Some((result, figures)) = run.result().zip(run.figures()) else { return vec![Metric::Eligible] };
    let (start, main) = match result.has_goal {
        true if result.falls_short().is_some() => return vec![Metric::Eligible, Metric::Finished],
        true => (vec![Metric::Eligible, Metric::Finished], vec![Metric::Duration, Metric::Cost, Metric::Worth]),
        false => (vec![Metric::Eligible], vec![Metric::PayWithGoods]),
    };
    let mut scored = score_metrics(reward);
    scored.retain(|metric| run.get(metric).is_some() && (result.has_goal || *metric != reward.total()));
    // The goods of the basics are counted by their worth.
    let is_own = |name: &&String| {
        reward.score() != Some(name)
            && run.variant.library().basics().possessions.get(&***name).is_none_or(|it| it.worth.is_none())
    };
    let stocks = figures.stocks.keys().filter(is_own).map(|name| Metric::Gain(name.clone()));
    let tallies = figures.tallies.iter().filter(|(name, tally)| !tally.money && reward.score() != Some(name));
    let counts = tallies.map(|(_, tally)| Metric::Count(tally.label.clone()));
    [start, scored, main].into_iter().flatten().chain(stocks).chain([Metric::Failures]).chain(counts).collect()
}

fn score_metrics(reward: &Reward) -> Vec<Metric> {
    let of = |score: &str| vec![reward.rate(), Metric::CostOfAPoint(score.to_owned()), reward.total()];
    reward.score().map(of).unwrap_or_default()
}

/// What the two versions of one activity showed.
#[derive(Default)]
struct Seen {
    cases: usize,
    moves: Vec<Movement>,
    is_unclear: bool,
    has_started: bool,
}

/// The first system is the older version.
pub(super) fn versions(party: &Party) -> Result<Versions, Diagnostic> {
    let (old, new) = (&party.systems[0], &party.systems[1]);
    let shared = new.book.activities.values().filter(|it| old.book.activities.contains_key(&it.name.name));
    let shared: Vec<&Activity> = shared.map(|activity| &**activity).collect();
    let goals = goals(party);
    let found = try_each(&shared, |activity| -> Result<_, Diagnostic> {
        let mut seen = Seen::default();
        let ways = ways(party, activity, &goals)?;
        for ((way, _), pairs) in ways.iter().zip(try_each(&ways, |(way, members)| pairs(party, way, members))?) {
            let figures = figures(way, &pairs, &party.reward(new));
            seen.cases += pairs.len();
            seen.has_started |= pairs.iter().flat_map(|(_, runs)| runs).any(|run| run.started(0));
            seen.is_unclear |= figures.iter().any(Movement::is_unclear);
            seen.moves.extend(figures.into_iter().filter(|it| AmongMany.differ(it.before, it.after)));
        }
        Ok(seen)
    })?;
    let cases = found.iter().map(|seen| seen.cases).sum();
    let still = |test: fn(&Seen) -> bool| {
        let still = shared.iter().zip(&found).filter(|(_, seen)| seen.moves.is_empty() && test(seen));
        still.map(|(activity, _)| activity.name.name.to_string()).collect()
    };
    let (unmoved, unclear) = (still(|it| it.has_started && !it.is_unclear), still(|it| it.is_unclear));
    let unstarted = still(|it| !it.has_started);
    // A size is at most 2, so any move in the score comes before all others.
    let weight = |moved: &Movement| moved.size() + if moved.is_score { 2.0 } else { 0.0 };
    let most = |moves: &[Movement]| moves.iter().filter(|it| it.is_main()).map(weight).fold(0.0, f64::max);
    let moved = found.into_iter().map(|seen| without_repeats(seen.moves)).sorted_by_figure(|it| -most(it));
    let (before, after, edits) = (old.name.clone(), new.name.clone(), edits(&old.book, &new.book));
    Ok(Versions { before, after, edits, moves: moved.concat(), unmoved, unclear, unstarted, cases })
}

/// The defaults for the whole party, then each other choice of each option alone, for one character.
fn ways(party: &Party, activity: &Activity, goals: &[Goal]) -> Result<Vec<(Action, Vec<StockCharacter>)>, Diagnostic> {
    let system = &party.systems[1];
    let usual = Action::new(&system.book.name, &activity.name.name);
    let reached: Vec<(Action, StockCharacter)> =
        (goals.iter()).filter_map(|it| Some((way_to(it, system, activity)?, it.character.clone()))).collect();
    // The highest level has the most choices open to it.
    let who = match reached.first() {
        Some((_, who)) => StockCharacter { level: party.levels[party.levels.len() - 1], ..who.clone() },
        None => party.usual_member(),
    };
    let mut ways = vec![(usual.clone(), party.members())];
    ways.extend(reached.into_iter().filter(|(way, _)| *way != usual).map(|(way, who)| (way, vec![who])));
    let case = party.once(system, &who, &usual).case()?;
    let options = Parameter::options(&case, &case.strategy.steps[0])?;
    for (name, option) in options.iter().filter(|(_, option)| option.is_listed() || !option.is_given()) {
        let counts = option.whole_values(MOST_CHOICES as i64).filter(|_| !option.is_money());
        let choices = counts.unwrap_or_else(|| option.candidates(&case, Breadth::Ends));
        for choice in choices.iter().filter(|it| choices.len() <= MOST_CHOICES && option.now.as_ref() != Some(it)) {
            if ways.iter().all(|(way, _)| way.options.get(name) != Some(choice)) {
                ways.push((usual.with(name, choice.clone()), vec![who.clone()]));
            }
        }
    }
    Ok(ways)
}

/// A character's run in each version.
type Pair = (StockCharacter, [Tried; 2]);

fn pairs(party: &Party, way: &Action, members: &[StockCharacter]) -> Result<Vec<Pair>, Diagnostic> {
    let is_income = party.systems[1].book.activities[&way.activity].is_income();
    let pairs = try_each(members, |who| {
        let play = |system| match is_income {
            true => party.play(&party.year(system, who, way)),
            false => party.attempt(&party.once(system, who, way)),
        };
        match [&party.systems[0], &party.systems[1]].map(play) {
            [Ok(old), Ok(new)] => Ok(Some((who.clone(), [old, new]))),
            [Err(problem), _] | [_, Err(problem)] if way.options.is_empty() => Err(problem),
            // One version does not offer this choice, which the list of edits shows.
            _ => party.runner.inquiry.watch.advance(0).map(|()| None),
        }
    })?;
    Ok(pairs.into_iter().flatten().collect())
}

/// Each figure in the two versions.
fn figures(way: &Action, pairs: &[Pair], reward: &Reward) -> Vec<Movement> {
    let moved = |figure: Metric| {
        // A tally or a stock that one version lacks is 0 there.
        let needed = if matches!(figure, Metric::Count(_) | Metric::Gain(_)) { &Metric::Failures } else { &figure };
        let having = pairs.iter().filter(|(_, runs)| runs.iter().all(|run| metrics(run, reward).contains(needed)));
        let (characters, runs): (Vec<StockCharacter>, Vec<[Tried; 2]>) = having.cloned().unzip();
        let [before, after] = [0, 1].map(|side| average(runs.iter().filter_map(|pair| pair[side].get(&figure))));
        let (change, stand_in) = (after.minus(&before), runs.iter().flatten().any(Tried::rests_on_stand_in));
        let unit = runs.iter().flatten().find_map(|run| figure.unit_in(run.result()?)).unwrap_or(figure.unit());
        let is_score = score_metrics(reward).contains(&figure);
        Movement { way: way.clone(), figure, unit, is_score, characters, before, after, change, stand_in, runs }
    };
    let figures: IndexSet<Metric> =
        pairs.iter().flat_map(|(_, runs)| runs).flat_map(|it| metrics(it, reward)).collect();
    figures.into_iter().map(moved).collect()
}

/// Drops a move that only repeats an earlier one of the same activity, under an option that makes no difference to it.
fn without_repeats(moves: Vec<Movement>) -> Vec<Movement> {
    let mut kept: Vec<Movement> = Vec::new();
    for next in moves {
        let differs =
            |it: &Movement| AmongMany.differ(it.before, next.before) || AmongMany.differ(it.after, next.after);
        if kept.iter().all(|it| it.figure != next.figure || differs(it)) {
            kept.push(next);
        }
    }
    kept
}
