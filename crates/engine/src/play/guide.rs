//! Sums best play up in rules of thumb, and works out exactly what a player gives up by following them.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Advice;
use super::course::{Course, Visit};
use super::rules::{Bound, Rule};
use super::states::States;
use super::terms::{Move, Terms, is_waiting};
use super::values::Solution;
use crate::lower::{Form, Lowered};
use crate::program::CLOCK;
use downtime_rules::language::Diagnostic;

/// Rules are learnt from no more than about this many visits in all, and this many to one site.
const MOST_VISITS: [usize; 2] = [12_000, 3000];
const MOST_LESSONS: usize = 3;
/// What each word of a rule has to save, as a share of what best play is worth, from the shortest rules to the fullest.
const PRICES: [f64; 6] = [3e-2, 5e-3, 1e-3, 2e-4, 1e-5, 1e-8];

/// Rules for each site that best play comes to.
pub struct Draft {
    pub rules: Vec<Vec<Rule>>,
    /// What is done at each site where none of its rules applies, in the order in which it is tried.
    pub fallbacks: Vec<Vec<Move>>,
    /// How much less they give than best play. `None` if they lead where it was not worked out.
    pub shortfall: Option<f64>,
}

/// The terms of each site, and ever fuller drafts in them.
///
/// Rules can lead where best play never goes, and have learnt nothing of it. So while none come close, they are learnt
/// again with those visits too, as in Ross, Gordon and Bagnell's DAgger.
pub fn drafts(states: &States, best: &Solution, lowered: &Lowered) -> Result<(Vec<Terms>, Vec<Draft>), Diagnostic> {
    let visited = Vec::from_iter(best.visits.iter().enumerate().filter(|(_, visits)| !visits.is_empty()));
    let most = (MOST_VISITS[0] / visited.len().max(1)).clamp(100, MOST_VISITS[1]);
    let mut samples = Vec::from_iter(visited.iter().map(|(site, visits)| (*site, thinned(visits, most))));
    let scale = if best.value.abs() > 1e-9 { best.value.abs() } else { 1.0 };
    let (mut kept, mut least) = (Default::default(), f64::INFINITY);
    for _ in 0..MOST_LESSONS {
        let mut regrets = best.regrets(states, &Vec::from_iter(samples.iter().flat_map(|(_, all)| all)))?.into_iter();
        let terms = Vec::from_iter(samples.iter().map(|(site, visits)| {
            Terms::new(states, lowered, *site, &Vec::from_iter(visits.iter().zip(regrets.by_ref())), scale)
        }));
        let (mut drafts, mut rules, mut last) = (Vec::<Draft>::new(), vec![Vec::new(); terms.len()], None);
        for price in PRICES {
            terms.iter().zip(&mut rules).for_each(|(terms, rules)| terms.learner.improve(rules, price * scale));
            if drafts.iter().all(|draft| draft.rules != rules) {
                let (course, fallbacks) = course_of(states, best, &terms, &rules);
                let shortfall = course.as_ref().filter(|it| it.lost < 1e-9).map(|it| best.value - it.value);
                let shortfall = shortfall.map(|less| if less > 1e-8 * scale { less } else { 0.0 });
                drafts.push(Draft { rules: rules.clone(), fallbacks, shortfall });
                last = course.or(last);
            }
        }
        let closest = drafts.iter().filter_map(|draft| draft.shortfall).fold(f64::MAX, f64::min);
        if closest < least {
            (kept, least) = ((terms, drafts), closest);
        }
        let Some(course) = last.filter(|_| least > Advice::CLOSE * scale) else { break };
        samples.iter_mut().for_each(|(site, visits)| visits.extend(thinned(&course.visits[*site], most / 2)));
    }
    Ok(kept)
}

/// A systematic sample, in which the visits that are kept stand for those that are not. It goes by
/// the root of their chances, since a rare choice can matter much.
fn thinned(visits: &[Visit], most: usize) -> Vec<Visit> {
    if visits.len() <= most {
        return visits.to_vec();
    }
    let stride = visits.iter().map(|visit| visit.chance.sqrt()).sum::<f64>() / most as f64;
    let mut passed = stride / 2.0;
    let kept = visits.iter().filter(|visit| {
        let next = passed + visit.chance.sqrt();
        passed = next % stride;
        next >= stride
    });
    kept.map(|visit| Visit { chance: visit.chance.max(visit.chance.sqrt() * stride), ..*visit }).collect()
}

/// Where no rule applies, the first open link is taken. The moves that this comes to are returned too.
fn course_of(
    states: &States,
    best: &Solution,
    terms: &[Terms],
    rules: &[Vec<Rule>],
) -> (Option<Course>, Vec<Vec<Move>>) {
    // Whether a rule applies in a state, the clock apart, is the same at every moment.
    let mut known = FxHashMap::<u32, Vec<(&Terms, &[Bound], usize)>>::default();
    let mut unruled = FxHashSet::default();
    let course = Course::of(states, &best.moments, &mut |moment, place| {
        let (time, state) = (best.moments[moment].time, best.moments[moment].states[place]);
        let fitting = known.entry(state).or_insert_with(|| {
            let (site, offer) = states.offer(state);
            let Some((terms, rules)) = terms.iter().zip(rules).find(|(terms, _)| terms.site == site) else {
                return Vec::new();
            };
            let knowing = states.knowing(state, time);
            let holds = |bound: &Bound| {
                let feature = &terms.features[bound.feature].0;
                feature.var == CLOCK || feature.read(&knowing).is_some_and(|value| terms.admits(bound, &value))
            };
            let rules = rules.iter().filter(|rule| rule.bounds.iter().all(holds));
            let all = rules.map(|rule| (&rule.bounds[..], rule.choice)).chain(terms.otherwise.map(|it| (&[][..], it)));
            all.filter_map(|(bounds, choice)| Some((terms, bounds, terms.moves[choice].place(offer)?))).collect()
        });
        let is_in_time = |terms: &Terms, bound: &Bound| {
            terms.features[bound.feature].0.var != CLOCK || terms.admits(bound, &States::clock(time))
        };
        let timely = fitting.iter().filter(|(terms, bounds, _)| bounds.iter().all(|it| is_in_time(terms, it)));
        let is_open = |link: &usize| states.is_open(state, *link, time);
        timely.map(|(.., link)| *link).find(is_open).unwrap_or_else(|| {
            unruled.insert((state, time));
            (0..states.links(state).len()).find(is_open).unwrap_or(0)
        })
    });
    let fallbacks = |terms: &Terms| {
        let site = &states.sites[terms.site];
        let mut visits = Vec::from_iter(course.iter().flat_map(|course| &course.visits[terms.site]));
        visits.retain(|it| it.chance > 1e-9 && unruled.contains(&(it.state, it.time)));
        visits.sort_by_key(|visit| visit.pick);
        let made = |visit: &&Visit| match (site.form, states.offer(visit.state).1) {
            (_, offer) if offer.has_written && site.question.is_some() => Move::Written,
            (Form::Range(_), _) => Move::Least,
            (Form::Part, _) => Move::All,
            (_, offer) => Move::Exactly(offer.choices[usize::from(visit.pick)].clone()),
        };
        let moves = IndexSet::<_, FxBuildHasher>::from_iter(visits.iter().map(made));
        Vec::from_iter(moves.into_iter().filter(|it| !is_waiting(site, it)))
    };
    let fallbacks = terms.iter().map(fallbacks).collect();
    (course, fallbacks)
}
