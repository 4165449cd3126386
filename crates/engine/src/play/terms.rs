//! What a rule of thumb can look at, and what it can tell a player to do.

use std::cmp::Ordering;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Site;
use super::course::Visit;
use super::rules::{Bound, Learner, Side, Situation};
use super::states::{Offer, States};
use crate::lower::{Form, Lowered};
use crate::program::{CLOCK, Operation, Role, Value, Var};

/// The commonest of best play's choices at a site that a rule can make.
const MOST_MOVES: usize = 12;

/// A variable, or a number that is read from the dice in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Feature {
    pub var: Var,
    /// The total, or the size of the largest set or of the longest straight.
    pub reading: Option<Operation>,
}

impl Feature {
    fn all_of(var: Var, value: &Value) -> impl Iterator<Item = Self> + use<> {
        let readings = [Operation::LargestSet, Operation::LongestStraight, Operation::Sum].map(Some);
        let readings = readings.into_iter().take(if matches!(value, Value::Pool(_)) { 3 } else { 0 });
        readings.chain([None]).map(move |reading| Self { var, reading })
    }

    pub fn read(&self, knowing: &[(Var, Value)]) -> Option<Value> {
        let (_, value) = knowing.iter().find(|(var, _)| *var == self.var)?;
        let Some(reading) = self.reading else { return Some(value.clone()) };
        let read = reading.apply(std::slice::from_ref(value)).ok()?;
        Some(read.items().map_or(read.clone(), |dice| Value::whole(dice.len() as i64)))
    }
}

/// `None` unless both are amounts.
fn compare(one: &Value, other: &Value) -> Option<Ordering> {
    Some(one.amount().ok()?.number.cmp(&other.amount().ok()?.number))
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Exactly(Value),
    /// The ends of a range.
    Most,
    Least,
    /// The whole of a pool or a list.
    All,
    /// Its largest set, or its longest straight.
    Part(Operation),
    /// Its items of this size or more.
    From(i64),
    Written,
}

impl Move {
    /// Its place among the choices, if it is one of them.
    pub fn place(&self, Offer { choices, has_written }: &Offer) -> Option<usize> {
        let all = || choices.iter().max_by_key(|choice| choice.items().map(<[Value]>::len));
        let by_size = |one: &&Value, other: &&Value| compare(one, other).unwrap_or(Ordering::Equal);
        let wanted = match self {
            Self::Written => return has_written.then_some(0),
            Self::Exactly(value) => value.clone(),
            Self::Most => choices.iter().max_by(by_size)?.clone(),
            Self::Least => choices.iter().min_by(by_size)?.clone(),
            Self::All => all()?.clone(),
            Self::Part(operation) => operation.apply(std::slice::from_ref(all()?)).ok()?,
            Self::From(least) => {
                let is_kept = |item: &&Value| item.integer().is_ok_and(|size| size >= *least);
                Value::List(all()?.items()?.iter().filter(is_kept).cloned().collect())
            }
        };
        choices.iter().position(|it| *it == wanted || it.items().is_some_and(|items| Some(items) == wanted.items()))
    }
}

/// What the rules for one site are made of.
pub struct Terms {
    pub site: usize,
    /// Each with its values, in rising order if they are amounts. The first is for one that has not been set.
    pub features: Vec<(Feature, Vec<Value>)>,
    pub moves: Vec<Move>,
    /// The move where no rule applies. Without one it is the first that is open.
    pub otherwise: Option<usize>,
    pub learner: Learner,
}

/// To wait while no step can start is no choice.
pub fn is_waiting(site: &Site, made: &Move) -> bool {
    site.question.is_none() && *made == Move::Exactly(Value::whole(site.steps.len() as i64))
}

impl Terms {
    pub fn new(states: &States, lowered: &Lowered, site: usize, visits: &[(&Visit, Vec<f64>)], scale: f64) -> Self {
        let knowing = Vec::from_iter(visits.iter().map(|(visit, _)| states.knowing(visit.state, visit.time)));
        let all = knowing.iter().flatten().flat_map(|(var, value)| Feature::all_of(*var, value));
        let mut named = Vec::from_iter(IndexSet::<_, FxBuildHasher>::from_iter(all));
        let role = |feature: &Feature| &states.program.variables[feature.var].role;
        let is_counted = |feature: &Feature| lowered.counts.iter().any(|(var, _)| *var == feature.var);
        named.retain(|it| is_counted(it) || !matches!(role(it), Role::Scratch | Role::Stage | Role::Wait));
        // A player would least like to watch the purse, and then the clock.
        named.sort_by_key(|it| [Role::Gold, Role::Clock].map(|last| *role(it) == last));

        let (moves, otherwise) = moves(states, site, visits);
        let situation = |(visit, regrets): &(&Visit, Vec<f64>)| {
            let regret = |it: &Move| it.place(states.offer(visit.state).1).map_or(f64::INFINITY, |link| regrets[link]);
            let losses = Vec::from_iter(moves.iter().map(|it| visit.chance * regret(it)));
            // Rules that say nothing of a situation are worse than any that do.
            let worst = losses.iter().copied().filter(|loss| loss.is_finite()).fold(0.0, f64::max);
            let otherwise = otherwise.map_or(worst + visit.chance * scale, |choice| losses[choice]);
            Situation { ranks: Default::default(), losses, otherwise }
        };
        let mut situations = Vec::from_iter(visits.iter().map(situation));
        let (mut features, mut shapes) = (Vec::new(), Vec::new());
        for feature in named {
            let read = Vec::from_iter(knowing.iter().map(|knowing| feature.read(knowing)));
            let mut values = IndexSet::<_, FxBuildHasher>::from_iter(read.iter().flatten());
            let is_amount = values.iter().all(|value| matches!(value, Value::Amount(_)));
            if is_amount {
                values.sort_by(|one, other| compare(one, other).unwrap_or(std::cmp::Ordering::Equal));
            }
            for (situation, value) in situations.iter_mut().zip(&read) {
                let rank = value.as_ref().and_then(|value| values.get_index_of(value));
                situation.ranks.push(rank.map_or(0, |rank| 1 + rank as u32));
            }
            shapes.push((1 + values.len(), is_amount));
            features.push((feature, [&Value::Unset].into_iter().chain(values).cloned().collect()));
        }
        let learner = Learner { situations, features: shapes, choices: 0..otherwise.unwrap_or(moves.len()) };
        Self { site, features, moves, otherwise, learner }
    }

    pub fn value(&self, bound: &Bound) -> &Value {
        &self.features[bound.feature].1[bound.rank as usize]
    }

    pub fn admits(&self, bound: &Bound, value: &Value) -> bool {
        let (feature, values) = &self.features[bound.feature];
        match bound.side {
            // A time is told by the moment before which it has to be.
            Side::AtMost if feature.var == CLOCK => {
                values.get(bound.rank as usize + 1).is_none_or(|next| compare(value, next).is_some_and(|it| it.is_lt()))
            }
            Side::AtLeast => compare(value, self.value(bound)).is_some_and(|order| order.is_ge()),
            Side::AtMost => compare(value, self.value(bound)).is_some_and(|order| order.is_le()),
            Side::Exactly => value == self.value(bound),
        }
    }
}

/// The moves worth trying at a site, of which the first wins a tie, and any that is made where no rule applies.
fn moves(states: &States, site: usize, visits: &[(&Visit, Vec<f64>)]) -> (Vec<Move>, Option<usize>) {
    let (site, mut weights) = (&states.sites[site], IndexMap::<Move, f64, FxBuildHasher>::default());
    for (visit, regrets) in visits {
        let chosen = &states.offer(visit.state).1.choices[regrets.iter().position(|it| *it == 0.0).unwrap_or(0)];
        let lowest = chosen.items().and_then(|items| items.iter().filter_map(|item| item.integer().ok()).min());
        let from = lowest.filter(|_| site.form == Form::Part).map(Move::From);
        for made in from.into_iter().chain([Move::Exactly(chosen.clone())]) {
            *weights.entry(made).or_default() += visit.chance;
        }
    }
    weights.retain(|it, _| !is_waiting(site, it));
    weights.sort_by(|_, one, _, other| other.total_cmp(one));
    let (first, last): (&[Move], &[Move]) = match site.form {
        Form::YesOrNo => return ([true, false].map(|yes| Move::Exactly(Value::Flag(yes))).into(), Some(1)),
        Form::Item if site.question.is_none() => (&[], &[]),
        Form::Item => (&[], &[Move::Written]),
        Form::Range(_) => (&[], &[Move::Most, Move::Least, Move::Written]),
        Form::Part => {
            (&[Move::All, Move::Part(Operation::LargestSet), Move::Part(Operation::LongestStraight)], &[Move::Written])
        }
    };
    let commonest = weights.into_keys().take(MOST_MOVES);
    (first.iter().cloned().chain(commonest).chain(last.iter().cloned()).collect(), None)
}
