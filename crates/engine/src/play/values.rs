//! Works out what each state is worth, backwards from the end, and so what is best to choose.

use std::collections::BTreeMap;

use super::course::{Course, Visit};
use super::moments::{self, Moment};
use super::states::{Kind, Link, SCALE, States};
use downtime_rules::language::Diagnostic;

/// Values that differ by less than this share are tied.
const TIED: f64 = 1e-12;
/// Best play is proved if nothing that was left out could gain more than this share.
const PROVED_WITHIN: f64 = 1e-9;
/// The chance with which best play may come to what was left out.
pub const MOST_LOST: f64 = 1e-11;
pub const MOST_SWEEPS: usize = 100_000;

pub struct Solution {
    pub moments: Vec<Moment>,
    /// What a trial is worth under best play.
    pub value: f64,
    /// For each site.
    pub visits: Vec<Vec<Visit>>,
    pub is_proved: bool,
}

/// Is shown each moment once it is worked out, with what it is worth to take a link then.
type Onlooker<'a> = &'a mut dyn FnMut(i64, &dyn Fn(&Link) -> f64);

struct Values {
    of_a_trial: f64,
    /// For each state of each moment, the link that is best if it is a choice.
    picks: Vec<Vec<u16>>,
    work: usize,
}

/// A player who can always roll again has no end of states, and a goal can have a century to be reached in. So rolls
/// and time are followed only so far, and twice as far each round, until best play keeps clear of what is left out.
///
/// That is a proof if it would gain nothing to find there the most that the aim allows. An aim with no most has none,
/// and the rounds end when they have stopped improving.
pub fn solve(states: &mut States, has_goal: bool) -> Result<Solution, Diagnostic> {
    let (mut reach, mut earlier) = (if has_goal { 8 } else { 64 }, f64::NAN);
    loop {
        let (moments, is_whole) = moments::find(states, reach.max(64), if has_goal { 4 * reach } else { usize::MAX })?;
        let Values { of_a_trial: value, picks, work } = evaluate(states, &moments, false, &mut |_, _| {})?;
        states.effort.work += work;
        let best = &mut |moment: usize, place: usize| usize::from(picks[moment][place]);
        let Course { visits, lost, .. } = Course::of(states, &moments, best).ok_or_else(|| endless(states))?;
        if lost < MOST_LOST {
            let mut is_proved = is_whole && states.all.iter().all(|state| state.kind != Kind::Overflow);
            if !is_proved && states.goal.most_worth(0.0).is_some() {
                let bound = evaluate(states, &moments, true, &mut |_, _| {})?.of_a_trial;
                is_proved = bound - value <= PROVED_WITHIN * value.abs();
            }
            let is_long = reach >= 1024 || states.effort.work > 5_000_000;
            if is_proved || is_whole || (is_long && (value - earlier).abs() <= 1e-10 * value.abs()) {
                return Ok(Solution { moments, value, visits, is_proved });
            }
        }
        (reach, earlier) = (2 * reach, value);
    }
}

impl Solution {
    /// For each of these visits, how much less each link is worth than the best.
    pub fn regrets(&self, states: &States, visits: &[&Visit]) -> Result<Vec<Vec<f64>>, Diagnostic> {
        let (mut by_time, mut regrets) = (BTreeMap::<i64, Vec<usize>>::new(), vec![Vec::new(); visits.len()]);
        visits.iter().enumerate().for_each(|(place, visit)| by_time.entry(visit.time).or_default().push(place));
        evaluate(states, &self.moments, false, &mut |time, worth| {
            for place in by_time.remove(&time).unwrap_or_default() {
                let links = states.links(visits[place].state);
                let best = links.iter().map(worth).fold(f64::MIN, f64::max);
                let regret = |link| Some(best - worth(link)).filter(|less| *less > TIED * best.abs()).unwrap_or(0.0);
                regrets[place] = links.iter().map(regret).collect();
            }
        })?;
        Ok(regrets)
    }
}

fn endless(states: &States) -> Diagnostic {
    Diagnostic::at(&states.program.goal, "best play can go round and round here with no time passing")
        .help("make each round take time or cost something, or limit the rounds with `repeat … times`")
}

/// A trial that comes to what was left out is given up there, or if `is_hopeful`, ends as well as any could.
fn evaluate(states: &States, moments: &[Moment], is_hopeful: bool, onlooker: Onlooker) -> Result<Values, Diagnostic> {
    /// A loop's values rise from below any true one, so that going round for ever never seems as good as leaving.
    const LOWEST: f64 = -1e18;
    let (goal, longest) = (states.goal, states.waits.iter().copied().max().unwrap_or(0));
    let day = |time: i64| time as f64 / SCALE as f64;
    let beyond = |time: i64| goal.most_worth(day(time)).filter(|_| is_hopeful).unwrap_or(goal.worth_of(None, 0.0));
    let (mut known, mut all_picks, mut work) = (BTreeMap::<i64, Vec<f64>>::new(), Vec::new(), 0);
    for moment in moments.iter().rev() {
        let (time, mut picks) = (moment.time, vec![0; moment.states.len()]);
        // Every value is written before it is read, so an old moment's room can be used as it is.
        let mut old = known.split_off(&time.saturating_add(longest).saturating_add(1));
        let mut now = old.pop_first().map_or_else(|| vec![0.0; states.all.len()], |(_, room)| room);
        let later = Vec::from_iter(states.waits.iter().map(|wait| known.get(&time.saturating_add(*wait))));
        let worth = |link: &Link, now: &[f64]| {
            let values = if link.wait == 0 { Some(now) } else { later[link.wait as usize].map(Vec::as_slice) };
            let left_out = || beyond(time.saturating_add(states.waits[link.wait as usize]));
            link.worth + values.map_or_else(left_out, |values| values[link.next as usize])
        };
        let update = |state: u32, pick: &mut u16, now: &[f64]| {
            let links = states.open_links(state, time);
            match states.all[state as usize].kind {
                Kind::Draw | Kind::Clock(_) => links.iter().map(|link| link.chance * worth(link, now)).sum(),
                Kind::Choice(_) => {
                    let mut best = worth(&links[usize::from(*pick)], now);
                    for (place, value) in links.iter().map(|link| worth(link, now)).enumerate() {
                        if value - best > TIED * value.abs() {
                            (best, *pick) = (value, place as u16);
                        }
                    }
                    best
                }
                Kind::End(ending) => goal.worth_of(Some(&states.program.endings[ending]), day(time)),
                Kind::Barred => f64::NEG_INFINITY,
                _ => beyond(time),
            }
        };
        for (stretch, is_loop) in moment.stretches() {
            let (members, picks) = (&moment.states[stretch.clone()], &mut picks[stretch]);
            members.iter().filter(|_| is_loop).for_each(|state| now[*state as usize] = LOWEST);
            for sweep in 0.. {
                let mut is_steady = true;
                for (&state, pick) in members.iter().zip(&mut *picks) {
                    let value = update(state, pick, &now);
                    let before = std::mem::replace(&mut now[state as usize], value);
                    is_steady &= value == before || (value - before).abs() <= 1e-15 * value.abs() + 1e-40;
                }
                if is_steady || !is_loop {
                    break;
                }
                work += 2 * members.len();
                if sweep > MOST_SWEEPS || work > states.effort.for_sweeping() {
                    return Err(if sweep > MOST_SWEEPS / 100 { endless(states) } else { states.refusal() });
                }
            }
        }
        onlooker(time, &|link| worth(link, &now));
        known.insert(time, now);
        all_picks.push(picks);
    }
    all_picks.reverse();
    Ok(Values { of_a_trial: known[&0][0], picks: all_picks, work })
}
