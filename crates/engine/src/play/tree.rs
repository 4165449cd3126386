//! Turns the choices made at one site into a decision tree, which reads no more than it has to.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::program::{Program, Role, Value, Var};

const MOST_LEAVES: usize = 20_000;
const DEEPEST: usize = 400;

/// What the player knows, and what they choose.
pub type Decision = (Vec<(Var, Value)>, Value);

#[derive(Debug)]
pub enum Tree {
    Leaf(Value),
    /// The side for a variable that fails the test, then the side for one that passes.
    Split(Var, Test, Box<[Self; 2]>),
}

#[derive(Debug)]
pub enum Test {
    AtLeast(Value),
    Among(Vec<Value>),
}

impl Tree {
    pub fn leaves(&self) -> usize {
        if let Self::Split(_, _, sides) = self { sides[0].leaves() + sides[1].leaves() } else { 1 }
    }
}

/// A variable, and its values. Amounts are in rising order.
struct Feature {
    var: Var,
    values: Vec<Value>,
    is_amount: bool,
}

/// A decision, with each value as its place among those of its feature, or among the choices.
struct Row {
    ranks: SmallVec<[u32; 6]>,
    choice: usize,
}

pub struct Decisions {
    features: Vec<Feature>,
    choices: IndexSet<Value, FxBuildHasher>,
    rows: Vec<Row>,
}

/// Rows part by whether a feature's rank is this or more.
#[derive(Clone, Copy)]
struct Cut {
    feature: usize,
    rank: u32,
    /// How much it lowers the entropy of the choices.
    gain: f64,
}

impl Decisions {
    pub fn new(program: &Program, decisions: impl Iterator<Item = Decision>) -> Self {
        // Each value is held with the first choice that it came with. A variable that has not been set has the first.
        let mut seen: IndexMap<Var, IndexMap<Value, usize, FxBuildHasher>, FxBuildHasher> = IndexMap::default();
        let (mut choices, mut rows) = (IndexSet::default(), Vec::new());
        for (knowing, choice) in decisions {
            let mut row = Row { ranks: SmallVec::new(), choice: choices.insert_full(choice).0 };
            for (var, value) in knowing {
                let entry = seen.entry(var);
                let feature = entry.index();
                let known = entry.or_insert_with(|| IndexMap::from_iter([(Value::Unset, 0)])).entry(value);
                row.ranks.resize(row.ranks.len().max(feature + 1), 0);
                row.ranks[feature] = known.index() as u32;
                known.or_insert(row.choice);
            }
            rows.push(row);
        }
        rows.iter_mut().for_each(|row| row.ranks.resize(seen.len(), 0));
        let mut features = Vec::new();
        for (feature, (var, values)) in seen.into_iter().enumerate() {
            let is_amount = values.keys().skip(1).all(|value| matches!(value, Value::Amount(_)));
            let mut sorted = values.clone();
            // Values that have no order are grouped by their choice, so that few tests part them.
            sorted.sort_by_cached_key(|value, choice| match value {
                Value::Amount(amount) if is_amount => (1, Some(amount.number.clone())),
                _ => (usize::from(*value != Value::Unset) * (1 + choice), None),
            });
            let ranks = Vec::from_iter(values.keys().filter_map(|value| sorted.get_index_of(value)));
            rows.iter_mut().for_each(|row| row.ranks[feature] = ranks[row.ranks[feature] as usize] as u32);
            features.push(Feature { var, values: sorted.into_keys().collect(), is_amount });
        }
        let mut decisions = Self { features, choices, rows };
        decisions.forget_needless(program);
        decisions
    }

    /// Leaves out each variable that the others make needless, trying first those that a player would least like to watch.
    fn forget_needless(&mut self, program: &Program) {
        // Only another variable can tell whether it is safe to read one that may not be set.
        if self.rows.iter().any(|row| row.ranks.contains(&0)) {
            return;
        }
        let mut order = Vec::from_iter((0..self.features.len()).filter(|&it| self.features[it].values.len() > 2));
        order.sort_by_key(|&feature| {
            let role = &program.variables[self.features[feature].var].role;
            [Role::Stage, Role::Gold, Role::Clock, Role::Scratch].map(|first| *role != first)
        });
        for feature in order {
            let mut merged: IndexMap<SmallVec<[u32; 6]>, usize, FxBuildHasher> = IndexMap::default();
            let agrees = |row: &Row| {
                let mut ranks = row.ranks.clone();
                ranks[feature] = 1;
                *merged.entry(ranks).or_insert(row.choice) == row.choice
            };
            if self.rows.iter().all(agrees) {
                self.rows = merged.into_iter().map(|(ranks, choice)| Row { ranks, choice }).collect();
            }
        }
    }

    /// One that makes every choice as it was made. `None` if it would be too large.
    pub fn tree(mut self) -> Option<Tree> {
        let (mut rows, mut room) = (std::mem::take(&mut self.rows), MOST_LEAVES);
        self.grow(&mut rows, &mut room, DEEPEST)
    }

    fn grow(&self, rows: &mut [Row], room: &mut usize, depth: usize) -> Option<Tree> {
        let Some(cut) = self.best_cut(rows) else {
            *room = room.checked_sub(1)?;
            return Some(Tree::Leaf(self.choices[rows[0].choice].clone()));
        };
        let (Feature { var, values, is_amount }, depth) = (&self.features[cut.feature], depth.checked_sub(1)?);
        let [below, above] = cut.part(rows);
        let test = if *is_amount {
            Test::AtLeast(values[cut.rank as usize].clone())
        } else {
            let same = above.chunk_by(|a, b| a.ranks[cut.feature] == b.ranks[cut.feature]);
            Test::Among(same.map(|rows| values[rows[0].ranks[cut.feature] as usize].clone()).collect())
        };
        Some(Tree::Split(*var, test, [self.grow(below, room, depth)?, self.grow(above, room, depth)?].into()))
    }

    /// The cut that tells most about the choice, as in Quinlan's C4.5. `None` if the rows all choose alike.
    fn best_cut(&self, rows: &mut [Row]) -> Option<Cut> {
        let spread = |weight: f64| if weight > 0.0 { weight * weight.ln() } else { 0.0 };
        let entropy = |weights: &BTreeMap<usize, f64>| {
            spread(weights.values().sum()) - weights.values().map(|weight| spread(*weight)).sum::<f64>()
        };
        let mut all = BTreeMap::new();
        rows.iter().for_each(|row| *all.entry(row.choice).or_default() += 1.0);
        let (whole, mut best) = (entropy(&all), None::<Cut>);
        for feature in (0..self.features.len()).filter(|_| all.len() > 1) {
            rows.sort_unstable_by_key(|row| row.ranks[feature]);
            let (mut below, mut above) = (BTreeMap::new(), all.clone());
            for pair in rows.windows(2).filter(|_| rows[0].ranks[feature] > 0) {
                *below.entry(pair[0].choice).or_default() += 1.0;
                *above.entry(pair[0].choice).or_default() -= 1.0;
                let rank = pair[1].ranks[feature];
                if pair[0].ranks[feature] != rank {
                    let gain = whole - entropy(&below) - entropy(&above);
                    if best.is_none_or(|best| gain > best.gain + 1e-9 * whole) {
                        best = Some(Cut { feature, rank, gain });
                    }
                }
            }
        }
        best
    }
}

impl Cut {
    /// The rows below it and the others, each in the feature's order.
    fn part(self, rows: &mut [Row]) -> [&mut [Row]; 2] {
        rows.sort_unstable_by_key(|row| row.ranks[self.feature]);
        rows.split_at_mut(rows.partition_point(|row| row.ranks[self.feature] < self.rank)).into()
    }
}
