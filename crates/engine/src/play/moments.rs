//! Finds the states that some play can come to at each moment, forwards in time.

use std::collections::BTreeMap;
use std::ops::Range;

use super::states::{Kind, States};
use downtime_rules::language::Diagnostic;

/// The states that can come up at one time.
#[derive(Default)]
pub struct Moment {
    pub time: i64,
    /// Each comes after all that it leads to, except within a loop.
    pub states: Vec<u32>,
    /// The stretches of them that hold loops, in rising order.
    loops: Vec<Range<usize>>,
}

impl Moment {
    /// All of its states in stretches, and whether each stretch holds a loop.
    pub fn stretches(&self) -> Vec<(Range<usize>, bool)> {
        let (mut all, mut next) = (Vec::new(), 0);
        for stretch in &self.loops {
            all.extend([(next..stretch.start, false), (stretch.clone(), true)]);
            next = stretch.end;
        }
        all.push((next..self.states.len(), false));
        all
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    Open,
    LoopedTo,
    Done,
}

/// The first so many moments, each followed for `reach` links, and whether nothing was left out.
pub fn find(states: &mut States, reach: usize, most: usize) -> Result<(Vec<Moment>, bool), Diagnostic> {
    states.restart()?;
    let (mut due, mut moments, mut marks) = (BTreeMap::from([(0, vec![0])]), Vec::new(), Vec::new());
    let mut is_whole = true;
    while moments.len() < most
        && let Some((time, roots)) = due.pop_first()
    {
        states.explore(&roots, reach)?;
        let mut moment = Moment { time, ..Moment::default() };
        let (mut later, mut work) = (vec![Vec::new(); states.waits.len()], states.all.len() / 32 + 100);
        marks.resize(states.all.len(), Mark::Unseen);
        let mut path = Vec::new();
        for root in roots {
            let mut entering = Some(root).filter(|root| marks[*root as usize] == Mark::Unseen);
            loop {
                if let Some(state) = entering.take() {
                    match states.all[state as usize].kind {
                        Kind::Fault(fault) => return Err(states.fault(fault)),
                        kind => is_whole &= kind != Kind::Frontier,
                    }
                    marks[state as usize] = Mark::Open;
                    path.push((state, states.open_links(state, time).iter(), moment.states.len()));
                }
                let Some((state, links, first)) = path.last_mut() else { break };
                for link in links {
                    work += 1;
                    match marks[link.next as usize] {
                        _ if link.wait > 0 => later[link.wait as usize].push(link.next),
                        Mark::Unseen => {
                            entering = Some(link.next);
                            break;
                        }
                        Mark::Open => marks[link.next as usize] = Mark::LoopedTo,
                        Mark::LoopedTo | Mark::Done => {}
                    }
                }
                if entering.is_none() {
                    moment.states.push(*state);
                    // A loop lies within what was first reached from its head.
                    if std::mem::replace(&mut marks[*state as usize], Mark::Done) == Mark::LoopedTo {
                        moment.loops.truncate(moment.loops.partition_point(|inner| inner.start < *first));
                        moment.loops.push(*first..moment.states.len());
                    }
                    path.pop();
                }
            }
        }
        moment.states.iter().for_each(|state| marks[*state as usize] = Mark::Unseen);
        for (wait, mut next) in states.waits.iter().zip(later).filter(|(_, next)| !next.is_empty()) {
            due.entry(time.saturating_add(*wait)).or_default().append(&mut next);
        }
        states.effort.work += work + 10 * states.waits.len();
        states.effort.held += moment.states.len();
        if states.effort.is_spent() || states.effort.is_hopeless(time) {
            return Err(states.refusal());
        }
        moments.push(moment);
    }
    Ok((moments, is_whole && due.is_empty()))
}
