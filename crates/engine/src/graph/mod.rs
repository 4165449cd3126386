//! Outcome tables: a program as draws and tests on whole-number lanes, with nothing left of the language.
//!
//! A variable is an *accumulator* if nothing reads it, a *register* if it is only added to, reset and compared, and
//! otherwise part of a node's identity. Registers and accumulators are the lanes.

mod explore;
mod layout;
mod network;
mod order;
mod pmf;
mod propagate;
mod scale;
mod simplify;
mod tabulate;

pub use network::{Junction, Link, Network, Registers};
pub use pmf::Pmf;
pub use propagate::{Bounds, Limits, Weight};

use super::program::{Program, Var};
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::quantity::Dimension;

/// A link's `resets` is a `u32` with two bits for each register.
pub const MOST_REGISTERS: usize = 16;
/// No lane's value, and so no step of one, may pass this. It leaves room to add many before checking.
pub const LANE_LIMIT: i64 = 1 << 56;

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
    /// No trial can come here.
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
}

impl Graph {
    /// `budget` counts small steps of work, never time, so that results do not depend on the machine.
    pub fn build(program: &Program, budget: u64) -> Result<Self, TooLarge> {
        let refuse = |why: &str| TooLarge { why: why.into(), at: program.code[0].span.clone() };
        let liveness =
            super::program::Liveness::of(program).ok_or_else(|| refuse("it holds too many variables at once"))?;
        let mut layouts = layout::Layout::candidates(program).into_iter();
        let attempt = |layout: layout::Layout| {
            let draft = explore::explore(program, &liveness, &layout, budget as usize)?;
            let mut graph = scale::to_whole_numbers(program, &layout, draft)?;
            graph.simplify();
            Ok(graph)
        };
        let first = layouts.next().map_or_else(|| Err(refuse("it compares too many running totals")), attempt);
        first.or_else(|refusal| layouts.find_map(|layout| attempt(layout).ok()).ok_or(refusal))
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
        let moves = |lane: usize, sign: i64| self.edges().any(|edge| edge.adds[lane].signum() == sign);
        // A register that never moves one way stays on that side of its start, or of 0 once it is reset.
        let range = |lane: usize| {
            let start = self.lanes[lane].start;
            (
                if moves(lane, -1) { i64::MIN } else { start.min(0) },
                if moves(lane, 1) { i64::MAX } else { start.max(0) },
            )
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
