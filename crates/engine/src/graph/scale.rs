//! Scales each lane by the common denominator of its steps, so that it holds whole numbers.

use num_integer::Integer;

use super::explore::{Draft, DraftNode};
use super::layout::Layout;
use super::tabulate::Place;
use super::{Action, Edge, Graph, LANE_LIMIT, Lane, Node, Stop, Test, TooLarge};
use crate::column::Column;
use crate::program::Program;
use downtime_rules::quantity::Number;

const FINEST_SCALE: i64 = 1 << 30;

pub fn to_whole_numbers(program: &Program, layout: &Layout, draft: Draft) -> Result<Graph, TooLarge> {
    let refuse = |lane: usize, at: usize| TooLarge {
        why: format!(
            "{} changes by amounts that are too large or too finely divided",
            program.variables[layout.lanes[lane]].role.in_words()
        ),
        at: program.code[at].span.clone(),
    };
    let mut scales = vec![1; layout.lanes.len()];
    let mut refine = |lane: usize, denominator: Option<i64>| {
        scales[lane] = denominator.filter(|&bottom| bottom <= FINEST_SCALE).map(|bottom| bottom.lcm(&scales[lane]))?;
        Some(scales[lane]).filter(|&scale| scale <= FINEST_SCALE)
    };
    let denominator = |number: &Number| number.parts().map(|(_, bottom)| bottom);
    for (lane, start) in draft.starts.iter().enumerate() {
        refine(lane, denominator(start)).ok_or_else(|| refuse(lane, 0))?;
    }
    for node in &draft.nodes {
        for (lane, amount) in node.edges.iter().flatten().flat_map(|((effect, _), _)| &effect.adds) {
            refine(*lane, denominator(amount)).ok_or_else(|| refuse(*lane, instruction(&node.place)))?;
        }
    }
    // Lanes that are reported as one sum share a scale. Twice over, since the last of them may be the finest.
    for column in Column::all(program) {
        let lanes: Vec<usize> = column.vars.iter().filter_map(|&var| layout.lane(var)).collect();
        let mut shared = 1;
        for &lane in lanes.iter().chain(&lanes) {
            shared = refine(lane, Some(shared)).ok_or_else(|| refuse(lane, 0))?;
        }
    }

    let scaled = |lane: usize, number: &Number| number * &Number::whole(scales[lane]);
    let whole = |lane: usize, number: &Number, at: usize| {
        scaled(lane, number)
            .to_whole()
            .filter(|value| value.unsigned_abs() <= LANE_LIMIT as u64)
            .ok_or_else(|| refuse(lane, at))
    };
    let mut nodes = Vec::new();
    for DraftNode { place, zeroes, edges } in draft.nodes {
        let at = instruction(&place);
        let action = match (place, edges) {
            (_, None) => Action::Stop(Stop::Unreachable),
            (Place::End(ending), _) => Action::Stop(Stop::End(ending)),
            (Place::Fault(fault), _) => Action::Stop(Stop::Fault(draft.faults[fault].clone())),
            (Place::Test { lane, threshold, strict, next, .. }, _) => {
                let threshold = scaled(lane, &threshold);
                let least = if strict { &threshold.floor() + &Number::ONE } else { threshold.ceil() };
                let least = least.clamp(Number::whole(-2 * LANE_LIMIT), Number::whole(2 * LANE_LIMIT));
                Action::Test(Test { lane, threshold: least.to_whole().unwrap_or_default(), next })
            }
            (Place::At { .. }, Some(edges)) => {
                let mut table = Vec::with_capacity(edges.len());
                for ((effect, next), chance) in edges.into_iter().filter(|(_, chance)| *chance > 0.0) {
                    let mut adds = vec![0; scales.len()];
                    for (lane, amount) in &effect.adds {
                        adds[*lane] = whole(*lane, amount, at)?;
                    }
                    table.push(Edge { chance, resets: effect.resets, adds, next });
                }
                Action::Draw(table)
            }
        };
        nodes.push(Node { action, zeroes, at });
    }
    let lane = |(lane, &var): (usize, &usize)| {
        let dimension = draft.dimensions[lane].unwrap_or_default();
        Ok(Lane { var, scale: scales[lane], start: whole(lane, &draft.starts[lane], 0)?, dimension })
    };
    let lanes = layout.lanes.iter().enumerate().map(lane).collect::<Result<_, _>>()?;
    let (complete, completes_attempts) = (draft.complete, draft.completes_attempts);
    Ok(Graph { nodes, start: 0, lanes, registers: layout.registers, complete, completes_attempts })
}

fn instruction(place: &Place) -> usize {
    if let Place::At { at, .. } | Place::Test { at, .. } = place { *at } else { 0 }
}
