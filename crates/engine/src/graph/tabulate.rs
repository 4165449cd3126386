//! Turns one stretch of a program into one table, by advancing a weighted set of states and merging equal ones.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::ceilings::capped;
use super::layout::{Layout, comparison};
use crate::program::{Expr, Liveness, Odds, Op, Program, Refusal, Value, Var};
use downtime_rules::language::Diagnostic;
use downtime_rules::quantity::{Amount, Dimension, Number};

/// A table is cut rather than grown past this many outcomes.
pub const MOST_OUTCOMES: usize = 4096;

/// The live variables that are part of a node's identity, in rising order.
pub type Identity = Vec<(Var, Value)>;

/// What a way through the rules does to the lanes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effect {
    pub resets: u32,
    /// By lane, in rising order.
    pub adds: SmallVec<[(usize, Number); 2]>,
}

/// Each effect with the node that it leads to, and its chance.
pub type Edges = Vec<((Effect, usize), f64)>;

type Outcomes = Rc<[(Value, f64)]>;
type Effects = IndexMap<Effect, f64, FxBuildHasher>;

/// A node, before its table is made.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// An instruction. `zeroes` are the registers known to be 0 on arrival.
    At {
        at: usize,
        identity: Identity,
        zeroes: u32,
    },
    /// Goes to `next[1]` if the lane is at the threshold or above, or when `strict`, only if above.
    Test {
        at: usize,
        lane: usize,
        threshold: Number,
        strict: bool,
        next: [usize; 2],
    },
    End(usize),
    /// An index into the faults.
    Fault(usize),
}

pub struct Tabulator<'a> {
    program: &'a Program,
    liveness: &'a Liveness,
    layout: &'a Layout,
    pub places: IndexSet<Place, FxBuildHasher>,
    pub faults: Vec<Diagnostic>,
    /// The unit of each lane, once something other than a plain 0 has gone into it.
    pub dimensions: Vec<Option<Dimension>>,
    pub visited: Vec<bool>,
    /// The instruction being worked on.
    pub at: usize,
    pub odds: Odds,
    /// For each variable, the value at which to hold it. It may be empty.
    pub ceilings: &'a [Option<Number>],
    /// The heads of loops, where a table has to end.
    heads: Vec<bool>,
    reads: Vec<Vec<Var>>,
    known_odds: FxHashMap<(usize, Vec<Value>), Outcomes>,
    waiting: BTreeMap<usize, IndexMap<Identity, Effects, FxBuildHasher>>,
    edges: IndexMap<(Effect, usize), f64, FxBuildHasher>,
    /// The registers known to be 0 where the table starts.
    zeroes: u32,
}

impl Effect {
    fn add(&mut self, lane: usize, amount: &Number) {
        match self.adds.binary_search_by_key(&lane, |(lane, _)| *lane) {
            Ok(place) => self.adds[place].1 = &self.adds[place].1 + amount,
            Err(place) => self.adds.insert(place, (lane, amount.clone())),
        }
        self.adds.retain(|(_, total)| !total.is_zero());
    }

    fn reset(&mut self, lanes: u32) {
        self.resets |= lanes;
        self.adds.retain(|(lane, _)| *lane >= 32 || lanes >> *lane & 1 == 0);
    }
}

impl<'a> Tabulator<'a> {
    pub fn new(program: &'a Program, liveness: &'a Liveness, layout: &'a Layout, budget: usize) -> Self {
        let mut heads = vec![false; program.code.len()];
        for (at, instruction) in program.code.iter().enumerate() {
            instruction.op.successors(at).filter(|&to| to <= at).for_each(|to| heads[to] = true);
        }
        Self {
            program,
            liveness,
            layout,
            places: IndexSet::default(),
            faults: Vec::new(),
            dimensions: vec![None; layout.lanes.len()],
            visited: vec![false; program.code.len()],
            at: 0,
            odds: Odds { variables: vec![Value::Unset; program.variables.len()], budget },
            ceilings: &[],
            heads,
            reads: program
                .code
                .iter()
                .map(|instruction| instruction.op.expr().map(Expr::reads).unwrap_or_default())
                .collect(),
            known_odds: FxHashMap::default(),
            waiting: BTreeMap::new(),
            edges: IndexMap::default(),
            zeroes: 0,
        }
    }

    /// Makes an instruction begin a table, whatever leads to it.
    pub fn end_tables_at(&mut self, at: usize) {
        self.heads[at] = true;
    }

    /// The registers that nothing will read before they are next set. They are kept at 0, so that states can merge.
    pub fn dead_registers(&self, at: usize) -> u32 {
        let is_dead = |var: Var| !self.program.variables[var].is_output && !self.liveness.is_live(var, at);
        (0..self.layout.registers)
            .filter(|&lane| is_dead(self.layout.lanes[lane]))
            .fold(0, |mask, lane| mask | 1 << lane)
    }

    pub fn place_at(&mut self, at: usize, identity: &[(Var, Value)], zeroes: u32) -> usize {
        let identity = identity.iter().filter(|(var, _)| self.liveness.is_live(*var, at)).cloned().collect();
        self.places.insert_full(Place::At { at, identity, zeroes }).0
    }

    /// The number that goes into a lane. A lane holds one kind of amount throughout.
    pub fn for_lane(&mut self, lane: usize, value: &Value) -> Result<Number, Refusal> {
        let Amount { number, dimension } = value.amount().map_err(|_| Refusal::TooLarge)?;
        let fits = (number.is_zero() && *dimension == Dimension::PLAIN)
            || self.dimensions[lane].get_or_insert(*dimension) == dimension;
        if fits && number.parts().is_some() { Ok(number.clone()) } else { Err(Refusal::TooLarge) }
    }

    /// The edges that leave an instruction.
    pub fn table(&mut self, start: usize, identity: Identity, zeroes: u32) -> Result<Edges, Refusal> {
        self.zeroes = zeroes;
        let mut states = vec![(identity, Effects::from_iter([(Effect::default(), 1.0)]))];
        self.at = start;
        loop {
            self.visited[self.at] = true;
            for (identity, effects) in states {
                match self.step(&identity, &effects) {
                    Err(Refusal::Fault(problem)) => {
                        let problem = problem.or_at(&self.program.code[self.at].span);
                        let known = self.faults.iter().position(|other| other.span == problem.span);
                        let fault = self.places.insert_full(Place::Fault(known.unwrap_or(self.faults.len()))).0;
                        self.faults.extend(known.is_none().then_some(problem));
                        self.leave(&effects, 1.0, fault, 0);
                    }
                    other => other?,
                }
            }
            let Some((at, waiting)) = self.waiting.pop_first() else { return Ok(self.edges.drain(..).collect()) };
            (self.at, states) = (at, waiting.into_iter().collect());
        }
    }

    /// Ends these ways through the table at a node, where the `dead` registers are put to 0.
    fn leave(&mut self, effects: &Effects, weight: f64, next: usize, dead: u32) {
        for (effect, chance) in effects {
            let mut effect = effect.clone();
            effect.reset(dead);
            effect.resets &= !self.zeroes;
            *self.edges.entry((effect, next)).or_default() += chance * weight;
        }
    }

    fn cut(&mut self, at: usize, identity: &[(Var, Value)], effects: &Effects, weight: f64) {
        let dead = self.dead_registers(at);
        let next = self.place_at(at, identity, dead);
        self.leave(effects, weight, next, dead);
    }

    fn go(&mut self, to: usize, mut identity: Identity, effects: &Effects, weight: f64, change: impl Fn(&mut Effect)) {
        identity.retain(|(var, _)| self.liveness.is_live(*var, to));
        let changed = effects.iter().map(|(effect, chance)| {
            let mut effect = effect.clone();
            change(&mut effect);
            (effect, chance * weight)
        });
        let add_to = |sum: &mut Effects| changed.for_each(|(effect, chance)| *sum.entry(effect).or_default() += chance);
        if self.heads[to] {
            let mut sum = Effects::default();
            add_to(&mut sum);
            self.cut(to, &identity, &sum, 1.0);
        } else {
            add_to(self.waiting.entry(to).or_default().entry(identity).or_default());
        }
    }

    fn odds_of(&mut self, expr: &Expr, identity: &Identity) -> Result<Outcomes, Refusal> {
        if let Expr::Const(value) = expr {
            return Ok(Rc::new([(value.clone(), 1.0)]));
        }
        let key = (self.at, self.reads[self.at].iter().map(|&var| value_of(identity, var).clone()).collect::<Vec<_>>());
        if let Some(known) = self.known_odds.get(&key) {
            return Ok(known.clone());
        }
        self.reads[self.at].iter().zip(&key.1).for_each(|(&var, value)| self.odds.variables[var] = value.clone());
        let odds: Rc<[_]> = self.odds.of(expr)?.into();
        self.known_odds.insert(key, odds.clone());
        Ok(odds)
    }

    fn step(&mut self, identity: &Identity, effects: &Effects) -> Result<(), Refusal> {
        let (at, layout, op) = (self.at, self.layout, &self.program.code[self.at].op);
        let test =
            if let Op::Branch(condition, _) = op { comparison(condition, |var| layout.is_register(var)) } else { None };
        let odds = match test.map(|(_, _, other)| other).or(op.expr()) {
            Some(expr) => self.odds_of(expr, identity)?,
            None => Rc::new([(Value::Unset, 1.0)]),
        };
        if effects.len() > 1 && odds.len() > 1 && effects.len() * odds.len() > MOST_OUTCOMES {
            self.cut(at, identity, effects, 1.0);
            return Ok(());
        }
        let adds = effects.keys().flat_map(|effect| &effect.adds).map(|(_, amount)| 1 + amount.weight());
        let weight = identity.iter().map(|(_, value)| value.weight()).chain(adds).sum::<usize>() / (2 * Odds::STEP);
        self.odds.spend(odds.len() * (effects.len() + 2 + identity.len() / 2 + weight))?;
        for (value, chance) in odds.iter() {
            let mut identity = identity.clone();
            match op {
                Op::Set(var, _) | Op::Add(var, _) => {
                    let adding = matches!(op, Op::Add(..));
                    if layout.in_node[*var] && self.liveness.is_live(*var, at + 1) {
                        let value = if adding { value_of(&identity, *var).added(value)? } else { value.clone() };
                        set(&mut identity, *var, capped(value, self.ceilings.get(*var).and_then(Option::as_ref)));
                    }
                    let lane = layout.lane(*var);
                    let amount = lane.map(|lane| self.for_lane(lane, value)).transpose()?;
                    self.go(at + 1, identity, effects, *chance, |effect| {
                        if let (Some(lane), Some(amount)) = (lane, &amount) {
                            effect.reset(if adding { 0 } else { 1 << lane });
                            effect.add(lane, amount);
                        }
                    });
                }
                Op::Clear(vars) => {
                    identity.retain(|(var, _)| !vars.contains(var));
                    let lanes = vars.iter().filter_map(|&var| layout.lane(var)).fold(0, |mask, lane| mask | 1 << lane);
                    self.go(at + 1, identity, effects, 1.0, |effect| effect.reset(lanes));
                }
                Op::Branch(_, targets) => match test.and_then(|(var, wanted, _)| Some((layout.lane(var)?, wanted))) {
                    Some((lane, wanted)) => {
                        let dead = self.dead_registers(at);
                        let [less, equal, greater] =
                            wanted.map(|holds| self.place_at(targets[usize::from(!holds)], &identity, dead));
                        let threshold = self.for_lane(lane, value)?;
                        let mut split = |strict, next: [usize; 2]| {
                            let test = Place::Test { at, lane, threshold: threshold.clone(), strict, next };
                            if next[0] == next[1] { next[0] } else { self.places.insert_full(test).0 }
                        };
                        let not_less = split(true, [equal, greater]);
                        let first = if less == equal { not_less } else { split(false, [less, not_less]) };
                        self.leave(effects, *chance, first, dead);
                    }
                    None => self.go(targets[usize::from(!value.holds()?)], identity, effects, *chance, |_| {}),
                },
                Op::Jump(to) => self.go(*to, identity, effects, 1.0, |_| {}),
                Op::Begin(_) | Op::TestUntil => self.go(at + 1, identity, effects, 1.0, |_| {}),
                Op::End(ending) => {
                    let end = self.places.insert_full(Place::End(*ending)).0;
                    self.leave(effects, 1.0, end, self.dead_registers(at));
                }
            }
        }
        Ok(())
    }
}

fn value_of(identity: &Identity, var: Var) -> &Value {
    identity.binary_search_by_key(&var, |(var, _)| *var).map_or(&Value::Unset, |place| &identity[place].1)
}

fn set(identity: &mut Identity, var: Var, value: Value) {
    match identity.binary_search_by_key(&var, |(var, _)| *var) {
        Ok(place) => identity[place].1 = value,
        Err(place) => identity.insert(place, (var, value)),
    }
}
