//! Composes tables that take many steps in one draw, where the trials to come will repay them.
//!
//! A pilot shows how often each square is come to. An outcome is followed one table further if that saves the trials
//! that draw it more time than it takes. Any such tables are exact, so the pilot affects the speed alone.

use indexmap::IndexMap;
use rand::Rng;
use rustc_hash::FxBuildHasher;

use super::batch::Batch;
use super::first::First;
use super::grid::{Grid, Terrain};
use super::tables::{LARGEST_STEP, Tables, node_of};
use super::{NANOSECONDS_A_DRAW, Sampler};
use crate::alias::Alias;
use crate::graph::{Fate, Junction, Propagated, Test};
use crate::parallel;
use crate::record::{BATCH, Stream};

/// Tables for more draws or trials than this would outgrow a processor's caches.
const MOST_DRAWS: f64 = 2e7;
const MOST_TRIALS: f64 = 1e8;
const MOST_OUTCOMES: usize = 1 << 17;
/// What it takes to make one more outcome.
const NANOSECONDS_A_BRANCH: f64 = 40.0;

/// Where some trials were before each of their draws, after the first.
pub struct Pilot {
    trials: f64,
    /// The registers and the node.
    places: Vec<i64>,
    draws: f64,
    terrains: Vec<Terrain>,
}

impl Pilot {
    pub fn draws_a_trial(&self) -> f64 {
        self.draws / self.trials
    }
}

impl Sampler<'_> {
    /// Walks a few of these trials. `None` if the rules go wrong, which the run itself will report.
    pub(super) fn pilot(&self, trials: f64) -> Option<Pilot> {
        const ENOUGH_DRAWS: f64 = 30_000.0;
        let (registers, mut random) = (self.graph.registers, Stream::new(0).random(0));
        let mut pilot = Pilot { trials: 0.0, places: Vec::new(), draws: 0.0, terrains: self.terrains.clone() };
        // For each register and each way that it moves: how often, and the sum of the squares.
        let mut moves = vec![[(0.0, 0.0); 2]; registers];
        let (mut batch, mut count) = (Batch::new(self), 1f64);
        while count >= 1.0 {
            let firsts: Vec<usize> = (0..count as usize).map(|_| self.first.alias.pick(random.next_u64())).collect();
            batch.begin(&self.cells, &self.first.rows, &firsts);
            let mut before: Vec<i64> = (0..firsts.len()).flat_map(|trial| batch.registers(trial)).collect();
            let mut watch = |batch: &Batch, live: &[usize]| {
                for &trial in live {
                    let latest = &mut before[trial * registers..][..registers];
                    for (lane, value) in batch.registers(trial).enumerate() {
                        let step = (value - std::mem::replace(&mut latest[lane], value)) as f64;
                        let ((times, squares), seen) =
                            (&mut moves[lane][usize::from(step > 0.0)], &mut pilot.terrains[lane].seen);
                        (*times, *squares) = (*times + f64::from(step != 0.0), *squares + step * step);
                        *seen = (seen.0.min(value), seen.1.max(value));
                    }
                    pilot.places.extend(&*latest);
                    pilot.places.push(self.settle(batch.nodes[trial], latest) as i64);
                }
                pilot.draws += live.len() as f64;
                pilot.draws < 4.0 * ENOUGH_DRAWS
            };
            self.walk(&mut batch, &mut random, Some(&mut watch)).ok()?;
            pilot.trials += count.floor();
            let wanted = (ENOUGH_DRAWS / (pilot.draws_a_trial() + 0.5)).min(trials / 100.0);
            count = (wanted - pilot.trials).min(8.0 * pilot.trials).min(BATCH as f64);
        }
        for (terrain, moves) in pilot.terrains.iter_mut().zip(moves) {
            let reach = |(times, squares): (f64, f64)| {
                (3.0 * (squares / f64::max(times, 1.0)).sqrt()).min(LARGEST_STEP as f64) as i64
            };
            terrain.reach = moves.map(reach);
        }
        Some(pilot)
    }

    /// Longer tables change where trials stop, so they are made for a share of the trials first, and then made anew.
    pub(super) fn compose(&mut self, trials: f64, mut pilot: Pilot) -> Option<()> {
        const FEWEST_DRAWS: f64 = 30_000.0;
        let effort = |pilot: &Pilot| trials.min(MOST_DRAWS / (pilot.draws_a_trial() + 1.0));
        let mut fineness = 3;
        for share in [1.0 / 64.0, 1.0 / 8.0] {
            let some = effort(&pilot) * share;
            if some * pilot.draws_a_trial() < FEWEST_DRAWS {
                continue;
            }
            self.compose_first(some, trials * share);
            self.compose_squares(some, &pilot, fineness);
            let mut best = self.pilot(8.0 * some)?;
            // A finer grid has more tables, each of them smaller, but fewer of its tests are left open.
            while fineness < 50 && best.draws_a_trial() > 0.5 {
                self.compose_squares(some, &pilot, 3 * fineness);
                let finer = self.pilot(8.0 * some)?;
                if finer.draws_a_trial() > 0.9 * best.draws_a_trial() {
                    break;
                }
                (best, fineness) = (finer, 3 * fineness);
            }
            pilot = best;
        }
        self.compose_first(effort(&pilot), trials);
        self.compose_squares(effort(&pilot), &pilot, fineness);
        self.first = self.first.with_wholes(self, trials.min(MOST_TRIALS))?;
        Some(())
    }

    /// Gives a table to each square that the pilot came to.
    fn compose_squares(&mut self, trials: f64, pilot: &Pilot, fineness: i64) {
        let (grid, registers) = (Grid::new(self.steps.nodes.len(), &pilot.terrains, fineness), self.graph.registers);
        let mut visits: IndexMap<usize, f64, FxBuildHasher> = IndexMap::default();
        for place in pilot.places.chunks_exact(registers + 1) {
            *visits.entry(place[registers] as usize + grid.offset(place)).or_default() += trials / pilot.trials;
        }
        let mut squares = Vec::from_iter(visits);
        // The outcomes that are drawn most come to lie together.
        squares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let composed = parallel::each(&squares, |&(square, visits)| {
            let (node, bounds) = (square % grid.nodes, self.steps.bounds_at(square % grid.nodes));
            let repays = visits * NANOSECONDS_A_DRAW > NANOSECONDS_A_BRANCH * self.steps.links(node).len() as f64;
            let table = repays.then(|| self.table_from(node, &grid.narrow(square, bounds), visits, LARGEST_STEP));
            table.map(|it| (it.listed(), it.furthest)).map(|((rows, chances), far)| (rows, Alias::new(&chances), far))
        });

        let mut tables = Tables::new(&self.steps);
        let mut by_square = vec![(0, 0); grid.squares];
        (0..grid.nodes).filter(|&node| self.is_stop[node]).for_each(|node| by_square[node] = tables.plain[node]);
        let mut tests_before = vec![Vec::new(); grid.nodes];
        for (node, junction) in self.steps.nodes.iter().enumerate() {
            if let Junction::Test(test) = junction {
                (0..2).for_each(|side| tests_before[test.next[side]].push((node, *test, side == 1)));
            }
        }
        for (&(square, _), own) in squares.iter().zip(&composed) {
            let node = square % grid.nodes;
            let own = own.as_ref().filter(|(rows, ..)| tables.has_room_for(rows.len() / self.stride));
            let table = own.map_or(tables.plain[node], |(rows, alias, _)| tables.add(&self.steps, rows, alias));
            tables.largest = tables.largest.max(own.map_or(0, |(.., furthest)| *furthest));
            // The table also serves the tests that surely lead to its node.
            let (mut open, bounds) = (vec![node], grid.narrow(square, self.steps.bounds_at(grid.nodes - 1)));
            while let Some(before) = open.pop() {
                if std::mem::replace(&mut by_square[square - node + before], table).1 == 0 {
                    let leads_here = |(_, test, is_above): &&(usize, Test, bool)| {
                        <[i64; 2]>::from(bounds[test.lane]).iter().all(|&end| (end >= test.threshold) == *is_above)
                    };
                    open.extend(tests_before[before].iter().filter(leads_here).map(|(node, ..)| node));
                }
            }
        }
        (self.grid, self.tables, self.by_square) = (grid, tables, by_square);
    }

    /// Makes the first table for the `effort`. If a larger one ends most trials, it is made as large as all of the
    /// `trials` repay, as it saves recording them too.
    fn compose_first(&mut self, effort: f64, trials: f64) {
        const FEW: usize = 4000;
        let table = |draws: f64| self.table_from(self.graph.start, &self.graph.starting_bounds(), draws, i64::MAX);
        let unfinished = |table: &Propagated<f64>| {
            table.outcomes().filter(|(row, _)| !self.is_stop[node_of(row)]).map(|(_, chance)| chance).sum::<f64>()
        };
        let (mut best, mut larger) = (table(effort), None);
        for draws in (1..8).map(|times| effort * f64::from(1 << (2 * times))) {
            let latest = larger.as_ref().unwrap_or(&best);
            let (left, outcomes) = (unfinished(latest), latest.outcomes().count());
            let is_dear = latest.nanoseconds as f64 > 2.0 * trials * left;
            if is_dear || outcomes > if left > 0.9 { FEW } else { MOST_OUTCOMES / 2 } {
                break;
            }
            let next = table(draws);
            (best, larger) = if unfinished(&next) < 0.5 { (next, None) } else { (best, Some(next)) };
        }
        let (rows, chances) = best.listed();
        self.first = First::new(self.graph, rows, &chances);
    }

    /// The table from a node, for this many draws. It goes no further from where any lane has changed by the `most`.
    fn table_from(&self, node: usize, bounds: &[(i64, i64)], draws: f64, most: i64) -> Propagated<f64> {
        let saving = draws * NANOSECONDS_A_DRAW;
        self.steps.propagate(node, bounds, &mut (), |chance, progress| {
            // One more step makes a smaller difference to a table that takes many already.
            let repays = chance * saving > NANOSECONDS_A_BRANCH * progress.branches as f64 * f64::from(progress.depth);
            let fits = progress.outcomes < MOST_OUTCOMES && (progress.nanoseconds as f64) < saving.min(2e8);
            if repays && fits && progress.size <= most && progress.depth < 1 << 14 { Fate::Follow } else { Fate::Keep }
        })
    }
}
