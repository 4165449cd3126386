//! What moved between two versions of a rulebook, and by how much.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::bench::{Bench, Played, Stint, Way, Who, gain};
use super::edits::{Edit, edits};
use super::living::{average, weekly};
use super::outcome::{differ, goals, time, way_to};
use super::yardsticks::Goal;
use crate::run::CaseResult;
use downtime_engine::parallel::try_each;
use downtime_engine::stats::{Estimate, sort_by_figure};
use downtime_engine::{Knob, KnobChoices};
use downtime_rules::language::syntax::Activity;
use downtime_rules::language::{Diagnostics, Name};
use downtime_rules::quantity::Dimension;

/// An option with more choices than this is tried at its default alone.
const MOST_CHOICES: usize = 24;

#[derive(Clone, Debug, Serialize)]
pub struct Versions {
    pub before: String,
    pub after: String,
    pub edits: Vec<Edit>,
    /// By activity, with the activity that moved most first.
    pub moves: Vec<Move>,
    /// The activities of both versions in which nothing was seen to move.
    pub unmoved: Vec<String>,
    /// How many pairs of cases were run.
    pub cases: usize,
}

/// One figure that differs, as the mean over the characters for whom both versions have it.
#[derive(Clone, Debug, Serialize)]
pub struct Move {
    #[serde(flatten)]
    pub way: Way,
    #[serde(flatten)]
    pub figure: Figure,
    pub characters: Vec<Who>,
    pub before: Estimate,
    pub after: Estimate,
    pub change: Estimate,
    pub stand_in: bool,
    /// Each character's two cases.
    #[serde(skip)]
    pub(super) played: Vec<[Played; 2]>,
}

/// An income is measured over a year, and anything else over one attempt.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "figure", content = "tally", rename_all = "snake_case")]
pub enum Figure {
    /// The share of the characters who may do it.
    Eligible,
    Finished,
    GoldPerWeek,
    Days,
    /// The fall in the purse.
    Cost,
    /// The value of the goods made.
    Worth,
    Failures,
    /// By its label.
    Count(String),
}

impl Move {
    /// The change as a share of the larger figure, by which moves of any unit are ranked.
    pub fn size(&self) -> f64 {
        self.change.mean.abs() / self.before.mean.abs().max(self.after.mean.abs())
    }

    /// Whether it is gold, time or who can do it, and not a count of events.
    pub fn is_main(&self) -> bool {
        !matches!(self.figure, Figure::Failures | Figure::Count(_))
    }
}

/// Every figure that a case has.
pub(super) fn figures(result: &CaseResult) -> IndexMap<Figure, Estimate> {
    let exactly = |mean| Estimate { mean, se: 0.0 };
    let mut all = IndexMap::from([(Figure::Eligible, exactly(f64::from(result.figures.is_some())))]);
    let Some(found) = &result.figures else { return all };
    if result.has_goal {
        let finished = Estimate { mean: found.finished.p, se: found.finished.margin() / 2.0 };
        all.insert(Figure::Finished, finished);
        let Some(days) = time(found) else { return all };
        let worth =
            found.net_worth.as_ref().map_or(exactly(0.0), |_| gain(found).estimate().minus(&found.gold.estimate()));
        all.extend([(Figure::Days, days), (Figure::Cost, found.gold.estimate().scaled(-1.0)), (Figure::Worth, worth)]);
    } else {
        all.insert(Figure::GoldPerWeek, weekly(found));
    }
    all.insert(Figure::Failures, found.failures.estimate());
    let counts = found.tallies.values().filter(|tally| !tally.money);
    all.extend(counts.map(|tally| (Figure::Count(tally.label.clone()), tally.count.estimate())));
    all
}

/// The first entrant is the older version.
pub(super) fn versions(bench: &Bench) -> Result<Versions, Diagnostics> {
    let (old, new) = (&bench.entrants[0], &bench.entrants[1]);
    let shared: Vec<&Activity> = new
        .book
        .activities
        .iter()
        .filter(|(name, _)| old.book.activities.contains_key(*name))
        .map(|(_, it)| &**it)
        .collect();
    let goals = goals(bench)?;
    let found = try_each(&shared, |activity| -> Result<_, Diagnostics> {
        let stint = if activity.is_income() { Stint::Year } else { Stint::Once };
        let tried = try_each(&trials(bench, activity, &goals)?, |(way, party)| moves(bench, way, party, stint))?;
        let cases: usize = tried.iter().map(|(cases, _)| cases).sum();
        Ok((cases, without_echoes(tried.into_iter().flat_map(|(_, moves)| moves).collect())))
    })?;
    let cases = found.iter().map(|(cases, _)| cases).sum();
    let still = shared.iter().zip(&found).filter(|(_, (_, moves))| moves.is_empty());
    let unmoved = still.map(|(activity, _)| activity.name.name.to_string()).collect();
    let mut moved: Vec<Vec<Move>> = found.into_iter().map(|(_, moves)| moves).collect();
    let most = |moves: &[Move]| moves.iter().filter(|it| it.is_main()).map(Move::size).fold(0.0, f64::max);
    sort_by_figure(&mut moved, |it| -most(it));
    let (before, after, edits) = (old.name.clone(), new.name.clone(), edits(&old.book, &new.book));
    Ok(Versions { before, after, edits, moves: moved.concat(), unmoved, cases })
}

/// The defaults for the whole party, then each other choice of each option alone, for one character.
fn trials(bench: &Bench, activity: &Activity, goals: &[Goal]) -> Result<Vec<(Way, Vec<Who>)>, Diagnostics> {
    let (entrant, usual, party) = (&bench.entrants[1], Way::new(&activity.name.name), bench.party());
    let reached: Vec<(Way, Who)> = (goals.iter())
        .filter_map(|goal| Some((way_to(goal, activity)?, Who { class: goal.class.clone(), level: goal.level })))
        .collect();
    // The highest level has the most choices open to it.
    let who = match reached.first() {
        Some((_, who)) => Who { level: bench.levels[bench.levels.len() - 1], ..who.clone() },
        None => Who { class: bench.classes[0].clone(), level: bench.usual_level() },
    };
    let mut trials = vec![(usual.clone(), party)];
    trials.extend(reached.into_iter().filter(|(way, _)| *way != usual).map(|(way, who)| (way, vec![who])));
    for knob in bench.options(entrant, &bench.sketch(entrant, &who), &usual)? {
        for choice in choices(&knob) {
            let is_tried = |(way, _): &(Way, _)| {
                way.options.get(&*knob.name).is_some_and(|it| Name::new(it) == Name::new(&choice))
            };
            if choice != knob.text && !trials.iter().any(is_tried) {
                trials.push((usual.clone().with(&knob.name, &choice), vec![who.clone()]));
            }
        }
    }
    Ok(trials)
}

fn choices(knob: &Knob) -> Vec<String> {
    match &knob.choices {
        KnobChoices::Listed(choices) if choices.len() <= MOST_CHOICES => choices.clone(),
        KnobChoices::Range(Some(low), Some(high)) if !knob.given => {
            let (from, to) = (low.number.to_f64(), high.number.to_f64());
            let is_count = high.dimension == Dimension::PLAIN && from.fract() == 0.0 && to.fract() == 0.0;
            if is_count && to - from < MOST_CHOICES as f64 {
                (from as i64..=to as i64).map(|number| number.to_string()).collect()
            } else {
                vec![low.to_string(), high.to_string()]
            }
        }
        _ => Vec::new(),
    }
}

/// How many pairs of cases were run, and what moved in them.
fn moves(bench: &Bench, way: &Way, party: &[Who], stint: Stint) -> Result<(usize, Vec<Move>), Diagnostics> {
    let pairs = try_each(party, |who| {
        let play = |entrant| bench.play_as(entrant, who, way, stint);
        match (play(&bench.entrants[0]), play(&bench.entrants[1])) {
            (Ok(old), Ok(new)) => Ok(Some((who, [old, new]))),
            (Err(problem), _) | (_, Err(problem)) if way.options.is_empty() => Err(problem),
            // One version does not offer this choice, which the list of edits shows.
            _ => bench.watch.advance(0).map(|()| None).map_err(Diagnostics::from),
        }
    })?;
    let pairs: Vec<_> = pairs.into_iter().flatten().collect();
    let found: Vec<_> = pairs.iter().map(|(_, played)| played.each_ref().map(|it| figures(&it.result))).collect();
    let names: IndexSet<&Figure> = found.iter().flatten().flat_map(IndexMap::keys).collect();
    let moved = |figure: &Figure| {
        let having = pairs.iter().zip(&found).filter_map(|(pair, [old, new])| {
            // A tally that one version cannot count is 0 there.
            let read = |all: &IndexMap<Figure, Estimate>| {
                let is_uncounted = matches!(figure, Figure::Count(_)) && all.contains_key(&Figure::Failures);
                all.get(figure).copied().or(is_uncounted.then_some(Estimate { mean: 0.0, se: 0.0 }))
            };
            Some((pair, (read(old)?, read(new)?)))
        });
        let (pairs, (olds, news)): (Vec<_>, (Vec<_>, Vec<_>)) = having.unzip();
        let (before, after) = (average(&olds), average(&news));
        differ(&before, &after).then(|| Move {
            way: way.clone(),
            figure: figure.clone(),
            characters: pairs.iter().map(|(who, _)| (*who).clone()).collect(),
            before,
            after,
            change: after.minus(&before),
            stand_in: pairs.iter().flat_map(|(_, played)| played).any(|played| !played.result.stand_ins.is_empty()),
            played: pairs.iter().map(|(_, played)| played.clone()).collect(),
        })
    };
    Ok((pairs.len(), names.into_iter().filter_map(moved).collect()))
}

/// Drops a move that only repeats an earlier one of the same activity, under an option that makes no difference to it.
fn without_echoes(moves: Vec<Move>) -> Vec<Move> {
    moves.into_iter().fold(Vec::new(), |mut kept: Vec<Move>, next| {
        let echoes = |it: &Move| {
            it.figure == next.figure && !differ(&it.before, &next.before) && !differ(&it.after, &next.after)
        };
        if !kept.iter().any(echoes) {
            kept.push(next);
        }
        kept
    })
}
