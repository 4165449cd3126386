//! Outcome tables: a program as draws and tests on whole-number lanes, with nothing left of the language.
//!
//! A variable is an *accumulator* if nothing reads it, a *register* if it is only added to, reset and compared, and
//! otherwise part of a node's identity. Registers and accumulators are the lanes.

mod ceilings;
mod explore;
mod layout;
mod network;
mod order;
mod pmf;
mod propagate;
mod rows;
mod scale;
mod simplify;
mod tabulate;

pub use layout::Layout;
pub use network::{Junction, Link, Network, Registers};
pub use pmf::Pmf;
pub use propagate::{Bounds, Fate, Limits, Propagated, Weight};
pub use rows::RowSet;
pub use tabulate::{Place, Tabulator};

use self::explore::Explorer;
use super::program::{Liveness, Program, Var};
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::quantity::Dimension;

/// A link's `resets` is a `u32` with two bits for each register.
pub const MOST_REGISTERS: usize = 16;
/// No lane's value, and so no step of one, may pass this. It leaves room to add many before checking.
pub const LANE_LIMIT: i64 = 1 << 56;
/// Work is counted in steps, each of which stands for about this many nanoseconds.
pub const STEP: u64 = 100;
/// Whatever is less likely than this can move no mean and no variance, even if it pays the largest number there is.
pub const BENEATH_NOTICE: f64 = 1e-36;

#[derive(Clone, Debug)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub start: usize,
    /// The clock, the other registers, then the accumulators.
    pub lanes: Vec<Lane>,
    pub registers: usize,
    /// Whether every way to a finish was followed, however far past the horizon.
    complete: bool,
    /// Whether a trial can get as far as testing its `until`.
    completes_attempts: bool,
}

#[derive(Clone, Debug)]
pub struct Lane {
    pub var: Var,
    /// The lane holds the variable times this.
    pub scale: i64,
    pub start: i64,
    pub dimension: Dimension,
    pub is_output: bool,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub action: Action,
    /// The registers that are known to be 0 here.
    pub zeroes: u32,
    /// The instruction that it starts at.
    pub at: usize,
}

#[derive(Clone, Debug)]
pub enum Action {
    Test(Test),
    Draw(Vec<Edge>),
    Stop(Stop),
}

#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub lane: usize,
    pub threshold: i64,
    /// For a value below the threshold, and for one at or above it.
    pub next: [usize; 2],
}

#[derive(Clone, Debug)]
pub enum Stop {
    /// One of the program's endings.
    End(usize),
    Fault(Diagnostic),
    /// No trial can come here, or the chance of it is beneath notice.
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub chance: f64,
    /// The registers that go to 0 before the adding.
    pub resets: u32,
    pub adds: Vec<i64>,
    pub next: usize,
}

/// Why a program has no tables.
#[derive(Clone, Debug)]
pub struct TooLarge {
    /// A clause, such as "`gold` can take too many values".
    pub why: String,
    pub at: Span,
    /// Whether more work is unlikely to give tables that are quick to sample.
    pub is_hopeless: bool,
}

impl Graph {
    /// `budget` counts steps of work, never time, so that results do not depend on the machine.
    pub fn build(program: &Program, mut budget: u64) -> Result<Self, TooLarge> {
        let refuse = |why: &str| TooLarge { why: why.into(), at: program.code[0].span.clone(), is_hopeless: true };
        let liveness = Liveness::of(program).ok_or_else(|| refuse("it holds too many variables at once"))?;
        let (layouts, ceilings, mut refusal) = (Layout::candidates(program), ceilings::of(program), None);
        for (place, layout) in layouts.iter().enumerate() {
            // Each layout may use most of what the better ones left.
            let share = if place + 1 == layouts.len() { budget } else { budget - budget / 3 };
            let mut explorer = Explorer::new(program, &liveness, layout, share as usize)?;
            explorer.tabulator.ceilings = &ceilings;
            match Self::explored(&mut explorer) {
                Ok(graph) => return Ok(graph),
                Err(why) => _ = refusal.get_or_insert(why),
            }
            budget -= share - explorer.tabulator.odds.budget as u64;
        }
        Err(refusal.unwrap_or_else(|| refuse("it compares too many running totals")))
    }

    /// Explores ever less likely nodes, until there are no more or the chance of coming to any of them is beneath notice.
    /// So a count can grow without bound, in a loop that is ever less likely to go on.
    fn explored(explorer: &mut Explorer) -> Result<Self, TooLarge> {
        let budget = explorer.tabulator.odds.budget;
        // Most graphs are whole before a check would be worth its cost.
        let (mut surprise, mut next_check) = (128.0, (budget / 8).min(30_000));
        loop {
            let is_whole = explorer.explore(surprise)?;
            let left = explorer.tabulator.odds.budget;
            surprise *= 1.25;
            if !is_whole && budget - left < next_check {
                continue;
            }
            let mut graph = scale::to_whole_numbers(explorer)?;
            if !is_whole {
                let limits =
                    Limits { outcomes: 100_000, work: left as u64 / 2, least_mass: 1e-44, most_lost: BENEATH_NOTICE };
                let chances = Network::new(&graph).map(|_, link| link.weight.total());
                let found = chances.propagate_within(graph.start, &graph.starting_bounds(), limits, &mut ());
                if found.gave_up || found.lost() > BENEATH_NOTICE {
                    // A check that ran out of work would do so again.
                    next_check = if found.lost() > BENEATH_NOTICE { 2 * (budget - left) } else { usize::MAX };
                    explorer.spend((found.nanoseconds / STEP) as usize + graph.edges().count())?;
                    continue;
                }
            }
            graph.simplify();
            return Ok(graph);
        }
    }

    pub fn starting_bounds(&self) -> Bounds {
        self.lanes[..self.registers].iter().map(|lane| (lane.start, lane.start)).collect()
    }

    /// A number of which a lane only ever holds multiples.
    pub fn grain(&self, lane: usize) -> i64 {
        self.edges().fold(self.lanes[lane].start, |grain, edge| num_integer::gcd(grain, edge.adds[lane])).abs().max(1)
    }

    /// Whether any rule lowers a lane, and whether any raises it.
    fn moves(&self, lane: usize) -> [bool; 2] {
        [-1, 1].map(|sign| self.edges().any(|edge| edge.adds[lane].signum() == sign))
    }

    /// The least multiple of its grain that passes each test of a register, in rising order.
    pub fn thresholds(&self, lane: usize) -> Vec<i64> {
        let grain = self.grain(lane);
        let threshold = |node: &Node| match node.action {
            Action::Test(test) if test.lane == lane => Some(test.threshold + (-test.threshold).rem_euclid(grain)),
            _ => None,
        };
        self.nodes.iter().filter_map(threshold).collect::<std::collections::BTreeSet<i64>>().into_iter().collect()
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.nodes.iter().flat_map(|node| if let Action::Draw(edges) = &node.action { &edges[..] } else { &[] })
    }

    /// The lanes of those variables that have one. The others never change.
    pub fn lanes_of(&self, vars: &[Var]) -> Vec<usize> {
        (0..self.lanes.len()).filter(|&lane| vars.contains(&self.lanes[lane].var)).collect()
    }

    /// The variables that count something other than a plain number.
    pub fn units(&self) -> impl Iterator<Item = (Var, Dimension)> {
        self.lanes.iter().filter(|lane| lane.dimension != Dimension::PLAIN).map(|lane| (lane.var, lane.dimension))
    }

    pub fn loops_without_time(&self) -> bool {
        Network::new(self).order.iter().any(|component| component.is_loop)
    }

    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        self.nodes
            .iter()
            .filter_map(|node| if let Action::Stop(Stop::Fault(problem)) = &node.action { Some(problem) } else { None })
    }

    /// If no trial can ever finish, the loop or the goal that holds it back.
    pub fn never_finishes(&self, program: &Program) -> Option<Span> {
        // A register that never moves one way stays on that side of its start, or of 0 once it is reset.
        let range = |lane: usize| {
            let (start, [falls, rises]) = (self.lanes[lane].start, self.moves(lane));
            (if falls { i64::MIN } else { start.min(0) }, if rises { i64::MAX } else { start.max(0) })
        };
        let ranges: Vec<(i64, i64)> = (0..self.registers).map(range).collect();
        let reached = order::reachable(self.nodes.len(), self.start, |node| match &self.nodes[node].action {
            Action::Test(test) => [ranges[test.lane].0, ranges[test.lane].1]
                .map(|value| test.next[usize::from(value >= test.threshold)])
                .to_vec(),
            action => action.successors(),
        });
        let mut endings: Vec<usize> = (self.nodes.iter().zip(reached))
            .filter_map(|(node, reached)| {
                if let Action::Stop(Stop::End(ending)) = node.action { reached.then_some(ending) } else { None }
            })
            .collect();
        if !self.complete || endings.iter().any(|&ending| program.endings[ending].finished) {
            return None;
        }
        endings.sort_unstable();
        let last_loop = endings.iter().rev().find_map(|&ending| program.endings[ending].held_by.clone());
        last_loop.filter(|_| !self.completes_attempts).or_else(|| Some(program.goal.clone()))
    }
}

impl Action {
    fn successors(&self) -> Vec<usize> {
        match self {
            Self::Test(test) => test.next.to_vec(),
            Self::Draw(edges) => edges.iter().map(|edge| edge.next).collect(),
            Self::Stop(_) => Vec::new(),
        }
    }
}
