//! Finds every node that a trial can reach, and makes its table.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::TooLarge;
use super::layout::Layout;
use super::tabulate::{Edges, Effect, Place, Tabulator};
use crate::program::{CLOCK, Liveness, Odds, Op, Program, Role, Value, Var};
use downtime_rules::language::Diagnostic;
use downtime_rules::quantity::{Dimension, Number};

/// A graph whose amounts are still fractions.
pub struct Draft {
    /// The first is the start.
    pub nodes: Vec<DraftNode>,
    pub starts: Vec<Number>,
    pub dimensions: Vec<Option<Dimension>>,
    pub faults: Vec<Diagnostic>,
    pub complete: bool,
    pub completes_attempts: bool,
}

pub struct DraftNode {
    pub place: Place,
    pub zeroes: u32,
    /// `None` if no trial can come here.
    pub edges: Option<Edges>,
}

/// The least that each register can hold at a node. `None` is no bound.
type Floors = Vec<Option<Number>>;

/// Following the registers' floors keeps a variable that grows with each attempt from being explored past the horizon.
pub fn explore(program: &Program, liveness: &Liveness, layout: &Layout, budget: usize) -> Result<Draft, TooLarge> {
    let mut tabulator = Tabulator::new(program, liveness, layout, budget);
    let start = |var: Var| match &program.variables[var].start {
        Value::Unset => &Value::Nothing,
        value => value,
    };
    let dead = tabulator.dead_registers(0);
    let mut starts = Vec::new();
    for (lane, &var) in layout.lanes.iter().enumerate() {
        let number = tabulator.for_lane(lane, start(var)).map_err(|_| blame(program, &tabulator))?;
        starts.push(if lane < layout.registers && dead >> lane & 1 == 1 { Number::ZERO } else { number });
    }
    let in_node = program
        .variables
        .iter()
        .enumerate()
        .filter(|(var, variable)| layout.in_node[*var] && variable.start != Value::Unset);
    tabulator.place_at(0, &in_node.map(|(var, variable)| (var, variable.start.clone())).collect::<Vec<_>>(), dead);

    let mut tables = FxHashMap::default();
    let mut floors: FxHashMap<usize, Floors> = FxHashMap::default();
    floors.insert(0, starts[..layout.registers].iter().cloned().map(Some).collect());
    let mut open = VecDeque::from([0]);
    while let Some(node) = open.pop_front() {
        let here = floors[&node].clone();
        let mut arrivals: Vec<(usize, Floors)> = Vec::new();
        match &tabulator.places[node] {
            Place::At { at, identity, zeroes } => {
                if let Entry::Vacant(table) = tables.entry(node) {
                    table.insert(
                        tabulator.table(*at, identity.clone(), *zeroes).map_err(|_| blame(program, &tabulator))?,
                    );
                }
                arrivals.extend(tables[&node].iter().map(|((effect, next), _)| (*next, after(&here, effect))));
            }
            Place::Test { lane, threshold, strict, next, .. } => {
                let surely_above =
                    here[*lane].as_ref().is_some_and(|floor| floor > threshold || (floor == threshold && !strict));
                arrivals.extend((!surely_above).then(|| (next[0], here.clone())));
                // What is done only at the horizon must not seem to happen early, and lead on to states of its own.
                let mut above = here.clone();
                if *lane == 0 && !surely_above {
                    above[0] = Some(threshold.clone());
                }
                arrivals.push((next[1], above));
            }
            Place::End(_) | Place::Fault(_) => {}
        }
        // Each edge comes to hold a number for every lane.
        let weight = here.iter().flatten().map(Number::weight).sum::<usize>() / Odds::STEP + layout.lanes.len() / 16;
        tabulator.odds.spend(arrivals.len() * (1 + weight)).map_err(|_| blame(program, &tabulator))?;
        for (next, arriving) in arrivals {
            let known = floors.get(&next);
            let lowest: Floors = known
                .map_or(arriving.clone(), |known| known.iter().zip(&arriving).map(|(a, b)| a.min(b).clone()).collect());
            if known != Some(&lowest) {
                floors.insert(next, lowest);
                open.extend((open.back() != Some(&next)).then_some(next));
            }
        }
    }

    let beyond_horizon =
        |place: &Place| matches!(place, Place::Test { lane: 0, next, .. } if !floors.contains_key(&next[0]));
    let complete = !layout.in_node[CLOCK] && !tabulator.places.iter().any(beyond_horizon);
    let nodes = tabulator.places.iter().enumerate().map(|(node, place)| DraftNode {
        zeroes: match place {
            Place::At { zeroes, .. } => *zeroes,
            Place::Test { at, .. } => tabulator.dead_registers(*at),
            Place::End(_) | Place::Fault(_) => 0,
        },
        place: place.clone(),
        edges: floors.contains_key(&node).then(|| tables.remove(&node).unwrap_or_default()),
    });
    let nodes = nodes.collect();
    let tests_until = |at: usize| tabulator.visited[at] && matches!(program.code[at].op, Op::TestUntil);
    let completes_attempts = (0..program.code.len()).any(tests_until);
    Ok(Draft {
        nodes,
        starts,
        dimensions: tabulator.dimensions,
        faults: tabulator.faults,
        complete,
        completes_attempts,
    })
}

fn after(floors: &Floors, effect: &Effect) -> Floors {
    let floor = |(lane, before): (usize, &Option<Number>)| {
        let added =
            effect.adds.iter().find(|(other, _)| *other == lane).map_or(Number::ZERO, |(_, amount)| amount.clone());
        if effect.resets >> lane & 1 == 1 {
            return Some(added);
        }
        // A register that can fall may do so without end.
        before.as_ref().filter(|_| added >= Number::ZERO).map(|before| before + &added)
    };
    floors.iter().enumerate().map(floor).collect()
}

/// Names the variable that takes the most values.
fn blame(program: &Program, tabulator: &Tabulator) -> TooLarge {
    const MANY: usize = 50;
    let mut values: FxHashMap<Var, FxHashSet<&Value>> = FxHashMap::default();
    for place in &tabulator.places {
        if let Place::At { identity, .. } = place {
            identity.iter().for_each(|(var, value)| _ = values.entry(*var).or_default().insert(value));
        }
    }
    let named =
        values.iter().filter(|(var, values)| values.len() > MANY && program.variables[**var].role != Role::Scratch);
    let why = match named.max_by_key(|(var, values)| (values.len(), **var)) {
        Some((var, _)) => format!("{} can take too many values", program.variables[*var].role.in_words()),
        None => "this rule has too many outcomes".into(),
    };
    TooLarge { why, at: program.code[tabulator.at].span.clone() }
}
