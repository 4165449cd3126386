//! Follows one way of playing forwards, to find where it goes and what it is worth.

use std::collections::BTreeMap;

use super::moments::Moment;
use super::states::{Kind, SCALE, States};
use super::values::MOST_SWEEPS;

/// A choice that comes up less often than this moves no figure, however it is made.
const NEGLIGIBLE: f64 = 1e-15;

/// A choice that is come to.
#[derive(Clone, Copy)]
pub struct Visit {
    pub state: u32,
    pub time: i64,
    pub pick: u16,
    /// How often it comes up in a trial.
    pub chance: f64,
}

pub struct Course {
    /// For each site.
    pub visits: Vec<Vec<Visit>>,
    /// The chance of coming to what was left out, or to a step that cannot start.
    pub lost: f64,
    /// What a trial is worth, apart from those.
    pub value: f64,
}

impl Course {
    /// `pick` gives the link to take at a place in a moment. `None` if that goes round for ever with no time passing.
    pub fn of(states: &States, moments: &[Moment], pick: &mut dyn FnMut(usize, usize) -> usize) -> Option<Self> {
        let mut course = Self { visits: vec![Vec::new(); states.sites.len()], lost: 0.0, value: 0.0 };
        let (mut due, mut now) = (BTreeMap::from([(0, vec![(0, 1.0)])]), vec![0.0; states.all.len()]);
        let mut work = 0;
        for (index, moment) in moments.iter().enumerate() {
            let (time, mut later) = (moment.time, vec![Vec::new(); states.waits.len()]);
            let Some(arrivals) = due.remove(&time) else { continue };
            arrivals.into_iter().for_each(|(state, chance): (u32, f64)| now[state as usize] += chance);
            let mut passed = vec![0.0; moment.states.len()];
            for (stretch, is_loop) in moment.stretches().into_iter().rev() {
                for sweep in 0.. {
                    let mut has_moved = false;
                    for place in stretch.clone().rev() {
                        let state = moment.states[place];
                        let chance = std::mem::take(&mut now[state as usize]);
                        if chance < NEGLIGIBLE * 1e-6 {
                            continue;
                        }
                        (passed[place], has_moved) = (passed[place] + chance, true);
                        let links = match states.all[state as usize].kind {
                            Kind::Choice(_) => std::slice::from_ref(&states.links(state)[pick(index, place)]),
                            _ => states.open_links(state, time),
                        };
                        for link in links {
                            course.value += chance * link.chance * link.worth;
                            match link.wait {
                                0 => now[link.next as usize] += chance * link.chance,
                                wait => later[wait as usize].push((link.next, chance * link.chance)),
                            }
                        }
                    }
                    if !(is_loop && has_moved) {
                        break;
                    }
                    work += 2 * stretch.len();
                    if sweep > MOST_SWEEPS || work > 2 * states.effort.work + 10_000_000 {
                        return None;
                    }
                }
            }
            for (place, chance) in passed.into_iter().enumerate().filter(|(_, chance)| *chance > 0.0) {
                let (state, day) = (moment.states[place], time as f64 / SCALE as f64);
                match states.all[state as usize].kind {
                    Kind::Choice(site) if chance >= NEGLIGIBLE => {
                        course.visits[site].push(Visit { state, time, pick: pick(index, place) as u16, chance })
                    }
                    Kind::End(ending) => {
                        course.value += chance * states.goal.worth_of(Some(&states.program.endings[ending]), day)
                    }
                    Kind::Frontier | Kind::Barred => course.lost += chance,
                    _ => {}
                }
            }
            for (wait, mut next) in states.waits.iter().zip(later).filter(|(_, next)| !next.is_empty()) {
                due.entry(time.saturating_add(*wait)).or_default().append(&mut next);
            }
        }
        course.lost += due.values().flatten().map(|(_, chance)| chance).sum::<f64>();
        Some(course)
    }
}
