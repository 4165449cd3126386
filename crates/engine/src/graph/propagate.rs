//! Pushes probability through a network in clock order, merging equal states.
//!
//! This one propagation composes the sampler's tables, sums up inner loops, and is the exact solver.

use std::collections::BTreeMap;
use std::ops::Bound;

use smallvec::SmallVec;

use super::{Junction, LANE_LIMIT, Link, MOST_REGISTERS, Network, Registers};

const LONG_PROPAGATION: u64 = 1_000_000;

/// The work of following one link. It grows with the number of states, as they outgrow a processor's caches.
fn work_of_a_link(states: usize) -> u64 {
    match states {
        ..8_000 => 1,
        8_000..64_000 => 2,
        _ => 5,
    }
}

/// Probability, with whatever is known about the accumulators along with it.
pub trait Weight: Sized {
    /// What all the weights of one propagation share.
    type Context;

    fn nothing(context: &Self::Context) -> Self;
    /// All of the probability, with nothing accumulated.
    fn certain(context: &Self::Context) -> Self;
    fn mass(&self) -> f64;
    /// How many rows it would take in a table.
    fn outcomes(&self) -> usize;
    /// Whether more can safely be added to it.
    fn has_room(&self) -> bool;
    /// Adds `first` followed by `second`. Returns a measure of the work done.
    fn add_product(&mut self, first: &Self, second: &Self, context: &mut Self::Context) -> u64;
}

/// The least and the most that each register may hold.
pub type Bounds = SmallVec<[(i64, i64); 4]>;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// About how many outcomes may be open or finished at once.
    pub outcomes: usize,
    pub work: u64,
    /// A state that is no likelier than this is not followed.
    pub least_mass: f64,
}

pub struct Propagated<W> {
    /// Where the probability ended up. None of it is lost.
    pub links: Vec<Link<W>>,
    /// Whether a limit on outcomes or work stopped it.
    pub gave_up: bool,
    pub work: u64,
}

/// In the order in which states are followed. The registers are changes since the start, or values once reset.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    clock: i64,
    rank: u32,
    registers: Registers,
    resets: u32,
    node: usize,
}

/// Within a loop that takes no time, states take turns, so that none is followed again and again before the others:
/// first the nodes with the same registers, round and round, and then the next registers up.
fn next_in_turn<W>(open: &BTreeMap<State, W>, last: State) -> Option<State> {
    let later = open.range((Bound::Excluded(&last), Bound::Unbounded)).next().map(|(state, _)| state);
    let (clock, rank) = (last.clock, last.rank);
    let next = later.filter(|state| state.registers == last.registers);
    let next = next.or_else(|| open.range(State { resets: 0, node: 0, ..last }..).next().map(|(state, _)| state));
    next.filter(|state| (state.clock, state.rank) == (clock, rank)).cloned()
}

impl<W: Weight> Network<W> {
    /// What is known of the registers at a node, whatever the trial.
    pub fn bounds_at(&self, node: usize) -> Bounds {
        (0..self.registers)
            .map(|lane| if self.zeroes[node] >> lane & 1 == 1 { (0, 0) } else { (-4 * LANE_LIMIT, 4 * LANE_LIMIT) })
            .collect()
    }

    /// Follows every test that has one answer for all registers within the bounds.
    #[inline]
    fn settle(&self, mut node: usize, registers: Registers, resets: u32, bounds: &Bounds, work: &mut u64) -> State {
        // Tests alone can form a loop.
        for passed in 1..=self.nodes.len() {
            let Junction::Test(test) = &self.nodes[node] else { break };
            let (low, high) = if resets >> test.lane & 1 == 1 { (0, 0) } else { bounds[test.lane] };
            let above = |start: i64| start + registers[test.lane] >= test.threshold;
            if above(low) != above(high) || resets >> (MOST_REGISTERS + test.lane) & 1 == 1 {
                break;
            }
            node = test.next[usize::from(above(low))];
            *work += u64::from(passed % 16 == 0);
        }
        State { clock: registers[0], rank: self.order[node].rank, registers, resets, node }
    }

    /// Follows the network from a node, for registers anywhere within the bounds, until each way meets a test that the
    /// bounds leave open, a stop, or a limit. The first table is always followed.
    pub fn propagate(&self, start: usize, bounds: &Bounds, limits: Limits, context: &mut W::Context) -> Propagated<W> {
        let mut open = BTreeMap::from([(
            self.settle(start, Registers::from_elem(0, self.registers), 0, bounds, &mut 0),
            W::certain(context),
        )]);
        let mut stopped: BTreeMap<State, W> = BTreeMap::new();
        let (mut outcomes, mut work, mut gave_up) = (1usize, 0, false);
        let certain = W::certain(context);
        let mut last: Option<State> = None;
        loop {
            let in_turn =
                last.take().and_then(|last| next_in_turn(&open, last)).and_then(|next| open.remove_entry(&next));
            let Some((state, weight)) = in_turn.or_else(|| open.pop_first()) else { break };
            let links = self.links(state.node);
            let branches: usize = links.iter().map(|link| link.weight.outcomes()).sum();
            let has_room = state.registers.iter().all(|value| value.abs() <= LANE_LIMIT) && weight.has_room();
            // A table with one outcome adds no states, and most that a larger one adds will merge.
            let fits = branches == 1 || outcomes.saturating_add(weight.outcomes() * branches / 8) <= limits.outcomes;
            let wanted = branches == 1 || (branches > 1 && (work == 0 || weight.mass() > limits.least_mass));
            let affordable = work == 0 || (has_room && work < limits.work && fits);
            gave_up |= wanted && !affordable;
            if !(wanted && affordable) {
                match stopped.get_mut(&state) {
                    Some(sum) => work += sum.add_product(&weight, &certain, context),
                    None => drop(stopped.insert(state, weight)),
                }
                continue;
            }
            outcomes -= weight.outcomes();
            // Making a state costs as much as a few links, which matters only once a propagation is long.
            work += if work > LONG_PROPAGATION { 3 } else { 0 };
            let each = work_of_a_link(open.len() + stopped.len());
            for link in links {
                let mut registers = state.registers.clone();
                link.apply(&mut registers);
                let known_zero = |lane: &usize| bounds[*lane] == (0, 0);
                let resets = (0..self.registers)
                    .filter(known_zero)
                    .fold(state.resets | link.resets, |mask, lane| mask & !(1 << lane));
                let sum = open
                    .entry(self.settle(link.next, registers, resets, bounds, &mut work))
                    .or_insert_with(|| W::nothing(context));
                outcomes -= sum.outcomes();
                work += each + sum.add_product(&weight, &link.weight, context);
                outcomes += sum.outcomes();
            }
            last = self.order[state.node].is_loop.then_some(state);
        }
        let link = |(state, weight): (State, W)| Link {
            resets: state.resets,
            adds: state.registers,
            next: state.node,
            weight,
        };
        Propagated {
            links: stopped.into_iter().filter(|(_, weight)| weight.outcomes() > 0).map(link).collect(),
            gave_up,
            work,
        }
    }

    /// Replaces each stretch in which a register lives and dies, such as the casts of one day, with a single table.
    pub fn sum_up_loops(&mut self, start: usize, mut limits: Limits, context: &mut W::Context) {
        for node in (0..self.nodes.len()).rev() {
            let enters_loop =
                |link: &Link<W>| self.order[link.next].is_loop && self.zeroes[node] & !self.zeroes[link.next] != 0;
            if limits.work > 0 && self.links(node).iter().any(enters_loop) {
                let propagated = self.propagate(node, &self.bounds_at(node), limits, context);
                limits.work = limits.work.saturating_sub(propagated.work);
                if !propagated.gave_up {
                    self.nodes[node] = Junction::Draw(propagated.links);
                }
            }
        }
        self.clear_unreached(start);
    }
}
