//! What moved between two versions of a rulebook, and by how much.

use indexmap::IndexSet;
use serde::Serialize;

use super::edits::{Edit, edits};
use super::living::average;
use super::outcome::{goals, way_to};
use super::party::{Party, StockCharacter};
use crate::thresholds::Confidence::AmongMany;
use crate::{Action, Breadth, ByFigure, Goal, Metric, Parameter, Tried};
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

    /// Whether it is gold, time or who can do it, and not a count of events.
    pub fn is_main(&self) -> bool {
        !matches!(self.figure, Metric::Failures | Metric::Count(_))
    }
}

/// The figures that a run is compared by. An income is measured over a year, and anything else over one attempt.
fn metrics(run: &Tried) -> Vec<Metric> {
    let Some((result, figures)) = run.result().zip(run.figures()) else { return vec![Metric::Eligible] };
    let main = match result.has_goal {
        true if result.falls_short().is_some() => return vec![Metric::Eligible, Metric::Finished],
        true => vec![Metric::Eligible, Metric::Finished, Metric::Duration, Metric::Cost, Metric::Worth],
        false => vec![Metric::Eligible, Metric::PayWithGoods],
    };
    let counts = figures.tallies.values().filter(|tally| !tally.money).map(|it| Metric::Count(it.label.clone()));
    main.into_iter().chain([Metric::Failures]).chain(counts).collect()
}

/// The first system is the older version.
pub(super) fn versions(party: &Party) -> Result<Versions, Diagnostic> {
    let (old, new) = (&party.systems[0], &party.systems[1]);
    let shared = new.book.activities.values().filter(|it| old.book.activities.contains_key(&it.name.name));
    let shared: Vec<&Activity> = shared.map(|activity| &**activity).collect();
    let goals = goals(party);
    let found = try_each(&shared, |activity| -> Result<_, Diagnostic> {
        let tried =
            try_each(&ways(party, activity, &goals)?, |(way, who)| moves(party, way, who, activity.is_income()))?;
        let cases: usize = tried.iter().map(|(cases, _)| cases).sum();
        Ok((cases, without_repeats(tried.into_iter().flat_map(|(_, moves)| moves).collect())))
    })?;
    let cases = found.iter().map(|(cases, _)| cases).sum();
    let still = shared.iter().zip(&found).filter(|(_, (_, moves))| moves.is_empty());
    let unmoved = still.map(|(activity, _)| activity.name.name.to_string()).collect();

    let most = |moves: &[Movement]| moves.iter().filter(|it| it.is_main()).map(Movement::size).fold(0.0, f64::max);
    let moved = found.into_iter().map(|(_, moves)| moves).sorted_by_figure(|it| -most(it));
    let (before, after, edits) = (old.name.clone(), new.name.clone(), edits(&old.book, &new.book));
    Ok(Versions { before, after, edits, moves: moved.concat(), unmoved, cases })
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

/// How many pairs of cases were run, and what moved in them.
fn moves(
    party: &Party,
    way: &Action,
    members: &[StockCharacter],
    is_income: bool,
) -> Result<(usize, Vec<Movement>), Diagnostic> {
    let pairs = try_each(members, |who| {
        let span = if is_income { Party::year } else { Party::once };
        match [0, 1].map(|side| party.play(&span(party, &party.systems[side], who, way))) {
            [Ok(old), Ok(new)] => Ok(Some((who, [old, new]))),
            [Err(problem), _] | [_, Err(problem)] if way.options.is_empty() => Err(problem),
            // One version does not offer this choice, which the list of edits shows.
            _ => party.runner.watch.advance(0).map(|()| None),
        }
    })?;
    let pairs: Vec<_> = pairs.into_iter().flatten().collect();
    let moved = |figure: Metric| {
        // A tally that one version cannot count is 0 there.
        let needed = if matches!(figure, Metric::Count(_)) { &Metric::Failures } else { &figure };
        let having = pairs.iter().filter(|(_, runs)| runs.iter().all(|run| metrics(run).contains(needed)));
        let (characters, runs): (Vec<StockCharacter>, Vec<[Tried; 2]>) =
            having.map(|(who, runs)| ((*who).clone(), runs.clone())).unzip();
        let [before, after] = [0, 1].map(|side| average(runs.iter().filter_map(|pair| pair[side].get(&figure))));
        let (change, stand_in) = (after.minus(&before), runs.iter().flatten().any(Tried::rests_on_stand_in));
        let moved = Movement { way: way.clone(), figure, characters, before, after, change, stand_in, runs };
        AmongMany.differ(before, after).then_some(moved)
    };
    let figures: IndexSet<Metric> = pairs.iter().flat_map(|(_, runs)| runs).flat_map(metrics).collect();
    Ok((pairs.len(), figures.into_iter().filter_map(moved).collect()))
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
