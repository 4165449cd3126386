//! Pushes probability through a network in clock order, merging equal states.
//!
//! This one propagation composes the sampler's tables, sums up inner loops, and is the exact solver.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{Junction, LANE_LIMIT, Link, MOST_REGISTERS, Network, RowSet, STEP, Stop};

/// Probability, with whatever is known about the accumulators along with it.
pub trait Weight: Sized {
    /// What all the weights of one propagation share.
    type Context;

    fn nothing(context: &Self::Context) -> Self;
    /// All of the probability, with nothing accumulated.
    fn certain(context: &Self::Context) -> Self;
    /// Makes it nothing, and keeps its memory.
    fn clear(&mut self);
    fn mass(&self) -> f64;
    /// How many rows it would take in a table.
    fn outcomes(&self) -> usize;
    /// How many rows these would take. Most kinds of weight take one each.
    fn branches(links: &[Link<Self>]) -> usize {
        links.len()
    }
    /// Whether more can safely be added to it.
    fn has_room(&self) -> bool;
    /// Adds `first` followed by `second`. Returns the nanoseconds that this is counted as.
    fn add_product(&mut self, first: &Self, second: &Self, context: &mut Self::Context) -> u64;
}

impl Weight for f64 {
    type Context = ();

    fn nothing((): &()) -> Self {
        0.0
    }

    fn certain((): &()) -> Self {
        1.0
    }

    fn clear(&mut self) {
        *self = 0.0;
    }

    fn mass(&self) -> f64 {
        *self
    }

    fn outcomes(&self) -> usize {
        usize::from(*self > 0.0)
    }

    fn has_room(&self) -> bool {
        true
    }

    fn add_product(&mut self, first: &Self, second: &Self, (): &mut ()) -> u64 {
        *self += first * second;
        0
    }
}

/// The least and the most that each register may hold.
pub type Bounds = SmallVec<[(i64, i64); 4]>;

/// What becomes of a state that could be followed.
#[derive(PartialEq)]
pub enum Fate {
    Follow,
    /// It is one of the outcomes.
    Keep,
    /// It is too unlikely to matter, and joins what was lost.
    Drop,
}

/// How things stand as a state's fate is decided.
pub struct Progress {
    /// How many tables led to the state, and how many outcomes its own has.
    pub depth: u32,
    pub branches: usize,
    /// The most that any lane has changed by.
    pub size: i64,
    /// How many outcomes are open or kept.
    pub outcomes: usize,
    /// The probability that was dropped, or came to where the graph was not explored.
    pub lost: f64,
    pub nanoseconds: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// About how many outcomes may be open or finished at once.
    pub outcomes: usize,
    /// In steps.
    pub work: u64,
    /// A state that is no likelier than this is dropped.
    pub least_mass: f64,
    pub most_lost: f64,
}

/// Where the probability ended up.
pub struct Propagated<W> {
    /// A state's row has the change in each lane since the start, or its value once reset. Last comes its node, with its
    /// resets in the upper half.
    rows: RowSet,
    weights: Vec<W>,
    kept: Vec<usize>,
    pub nanoseconds: u64,
    /// The most that any lane changed by, before the last table on any way.
    pub furthest: i64,
    /// Whether a limit stopped it.
    pub gave_up: bool,
}

/// The state that takes all that is lost.
const LOST: usize = 0;

impl<W: Weight> Propagated<W> {
    pub fn outcomes(&self) -> impl Iterator<Item = (&[i64], &W)> {
        let kept = self.kept.iter().map(|&state| (self.rows.row(state), &self.weights[state]));
        kept.filter(|(_, weight)| weight.outcomes() > 0)
    }

    pub fn lost(&self) -> f64 {
        self.weights[LOST].mass()
    }

    pub fn into_links(mut self, context: &W::Context) -> Vec<Link<W>> {
        self.kept.retain(|&state| self.weights[state].outcomes() > 0);
        let link = |&state: &usize| {
            let (adds, last) = self.rows.row(state).split_at(self.rows.row(state).len() - 1);
            let weight = std::mem::replace(&mut self.weights[state], W::nothing(context));
            Link { resets: (last[0] >> 32) as u32, adds: adds.into(), next: last[0] as u32 as usize, weight }
        };
        self.kept.iter().map(link).collect()
    }
}

impl Propagated<f64> {
    /// The outcomes' rows, one after another, and their chances.
    pub fn listed(&self) -> (Vec<i64>, Vec<f64>) {
        (
            self.outcomes().flat_map(|(row, _)| row).copied().collect(),
            self.outcomes().map(|(_, chance)| *chance).collect(),
        )
    }
}

/// When a state is followed. Within a loop that takes no time, sweeps go the way that the registers move, so that no
/// state is followed again and again before the others.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    clock: i64,
    rank: u32,
    sweep: u32,
    level: i64,
}

impl<W: Weight> Network<W> {
    /// What is known of the registers at a node, whatever the trial.
    pub fn bounds_at(&self, node: usize) -> Bounds {
        (0..self.registers)
            .map(|lane| if self.zeroes[node] >> lane & 1 == 1 { (0, 0) } else { (-4 * LANE_LIMIT, 4 * LANE_LIMIT) })
            .collect()
    }

    /// Follows every test that has one answer, given the least and the most that each register holds.
    #[inline(always)]
    pub fn settle(&self, mut node: usize, mut range: impl FnMut(usize) -> (i64, i64)) -> usize {
        // Tests alone can form a loop.
        for _ in 0..self.nodes.len() {
            let Junction::Test(test) = &self.nodes[node] else { break };
            let (low, high) = range(test.lane);
            if (low >= test.threshold) != (high >= test.threshold) {
                break;
            }
            node = test.next[usize::from(low >= test.threshold)];
        }
        node
    }

    /// Makes `next` the state to which a link takes another. Returns how many tests that passed.
    #[inline(always)]
    fn follow(&self, link: &Link<W>, here: &[i64], next: &mut [i64], bounds: &[(i64, i64)]) -> u64 {
        let last = here.len() - 1;
        next.iter_mut().zip(here.iter().zip(&link.adds[..])).for_each(|(sum, (value, add))| *sum = value + add);
        let (mut resets, mut setting) = ((here[last] >> 32) as u32, link.resets as u16);
        resets |= link.resets ^ u32::from(setting);
        // A register that is known at the start stays a change, so that equal states look alike.
        let set = |next: &mut [i64], resets: &mut u32, lane: usize, value: i64| match bounds[lane] {
            (low, high) if low == high => next[lane] = value - low,
            _ => (next[lane], *resets) = (value, *resets | 1 << lane),
        };
        let range = |next: &[i64], resets: u32, lane: usize| {
            let (low, high) = if resets >> lane & 1 == 1 { (0, 0) } else { bounds[lane] };
            (low + next[lane], high + next[lane])
        };
        while setting != 0 {
            let lane = setting.trailing_zeros() as usize;
            set(next, &mut resets, lane, link.adds[lane]);
            setting &= setting - 1;
        }
        for &(lane, least, most) in &self.caps {
            let (low, high) = range(next, resets, lane);
            if low >= most || high <= least {
                set(next, &mut resets, lane, low.clamp(least, most));
            }
        }
        let mut tests = 0;
        let node = self.settle(link.next, |lane| {
            tests += 1;
            if resets >> (MOST_REGISTERS + lane) & 1 == 1 { (i64::MIN, i64::MAX) } else { range(next, resets, lane) }
        });
        next[last] = node as i64 | i64::from(resets) << 32;
        tests
    }

    fn turn(&self, row: &[i64], node: usize, now: Turn) -> Turn {
        let signed = |lane: usize| if self.falling >> lane & 1 == 1 { -row[lane] } else { row[lane] };
        let level = if self.order[node].is_loop { (1..self.registers).map(signed).sum() } else { 0 };
        let (clock, rank) = (row[0], self.order[node].rank);
        let sweep = if (clock, rank) == (now.clock, now.rank) { now.sweep + u32::from(level < now.level) } else { 0 };
        Turn { clock, rank, sweep, level }
    }

    /// Follows the network from a node, for registers anywhere within the bounds, until each way meets a test that the
    /// bounds leave open, a stop, or another `fate`. The first table is always followed.
    pub fn propagate(
        &self,
        start: usize,
        bounds: &[(i64, i64)],
        context: &mut W::Context,
        mut fate: impl FnMut(&W, &Progress) -> Fate,
    ) -> Propagated<W> {
        let (width, certain) = (self.width, W::certain(context));
        let (mut rows, mut here, mut next) = (RowSet::new(width + 1), vec![0; width + 1], vec![0; width + 1]);
        for node in [self.nodes.len() - 1, self.settle(start, |lane| bounds[lane])] {
            here[width] = node as i64;
            rows.insert(&here);
        }
        let (mut weights, mut depths) = (vec![W::nothing(context), W::certain(context)], vec![0, 0]);
        let (mut open, mut kept) = (BTreeMap::from([(Turn::default(), vec![LOST + 1])]), vec![LOST]);
        let (mut outcomes, mut nanoseconds, mut weight) = (1usize, 0, W::nothing(context));
        let mut furthest = 0;
        while let Some((now, states)) = open.pop_first() {
            for state in states {
                here.copy_from_slice(rows.row(state));
                let (links, depth) = (self.links(here[width] as u32 as usize), depths[state]);
                let size = here[..width].iter().fold(0, |size, value| value.abs().max(size));
                furthest = size.max(furthest);
                let has_room = size <= LANE_LIMIT && weights[state].has_room();
                let branches = W::branches(links);
                let progress = Progress { depth, branches, size, outcomes, lost: weights[LOST].mass(), nanoseconds };
                let fate = match depth {
                    _ if links.is_empty() || !has_room => Fate::Keep,
                    0 => Fate::Follow,
                    _ => fate(&weights[state], &progress),
                };
                if fate == Fate::Keep {
                    kept.push(state);
                    continue;
                }
                rows.remove(state);
                weight.clear();
                std::mem::swap(&mut weight, &mut weights[state]);
                outcomes -= weight.outcomes();
                if fate == Fate::Drop {
                    nanoseconds += weights[LOST].add_product(&weight, &certain, context);
                    continue;
                }
                // States take longer to find as they outgrow a processor's caches.
                let each = 8 + width as u64 + (weights.len() as u64 / 4096).min(60);
                for link in links {
                    nanoseconds += each + self.follow(link, &here, &mut next, bounds);
                    let node = next[width] as u32 as usize;
                    let is_lost = matches!(self.nodes[node], Junction::Stop(Stop::Unreachable));
                    let (target, is_new) = if is_lost { (LOST, false) } else { rows.insert(&next) };
                    if is_new {
                        if target == weights.len() {
                            weights.push(W::nothing(context));
                            depths.push(0);
                        }
                        depths[target] = depth + 1;
                        nanoseconds += 3 * each;
                        match self.nodes[node] {
                            Junction::Draw(_) => open.entry(self.turn(&next, node, now)).or_default().push(target),
                            _ => kept.push(target),
                        }
                    }
                    let sum = &mut weights[target];
                    outcomes -= sum.outcomes();
                    nanoseconds += sum.add_product(&weight, &link.weight, context);
                    outcomes += sum.outcomes();
                }
            }
        }
        Propagated { rows, weights, kept, nanoseconds, furthest, gave_up: false }
    }

    /// Follows all that matters, or else gives up.
    pub fn propagate_within(
        &self,
        start: usize,
        bounds: &[(i64, i64)],
        limits: Limits,
        context: &mut W::Context,
    ) -> Propagated<W> {
        let mut gave_up = false;
        let propagated = self.propagate(start, bounds, context, |weight, progress| {
            // A table with one outcome adds no states, and most that a larger one adds will merge.
            if progress.branches > 1 && weight.mass() <= limits.least_mass {
                return Fate::Drop;
            }
            gave_up |= progress.outcomes.saturating_add(weight.outcomes() * progress.branches / 8) > limits.outcomes
                || progress.nanoseconds / STEP >= limits.work
                || progress.lost > limits.most_lost;
            if gave_up { Fate::Keep } else { Fate::Follow }
        });
        Propagated { gave_up, ..propagated }
    }

    /// Replaces each stretch in which a register lives and dies, such as the casts of one day, with a single table.
    pub fn sum_up_loops(&mut self, start: usize, mut limits: Limits, context: &mut W::Context) {
        for node in (0..self.nodes.len()).rev() {
            let enters_loop =
                |link: &Link<W>| self.order[link.next].is_loop && self.zeroes[node] & !self.zeroes[link.next] != 0;
            if limits.work > 0 && self.links(node).iter().any(enters_loop) {
                let propagated = self.propagate_within(node, &self.bounds_at(node), limits, context);
                limits.work = limits.work.saturating_sub(propagated.nanoseconds / STEP);
                if !propagated.gave_up {
                    self.nodes[node] = Junction::Draw(propagated.into_links(context));
                }
            }
        }
        self.clear_unreached(start);
    }
}
