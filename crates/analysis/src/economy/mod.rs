//! What pays best in the long run, when activities make and use up each other's stock.
//!
//! Each activity is measured as a [`Recipe`] for each choice of its options. How often to do each is then a linear
//! programme, whose answer is a [`Mix`]. That assumes that an attempt is the same however often it is made, so a mix
//! is only a proposal until [`Mix::check`] has run it.

mod mix;
mod programme;
mod recipe;
mod supply;

pub use mix::Mix;
pub use recipe::Recipe;
pub use supply::{is_kind_of, plenty_of, supplied};

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use self::programme::Plan;
use self::supply::{Batches, is_blocked, offer, stocked};
use crate::thresholds::{ROUNDING, exactly};
use crate::{ActivityInfo, Breadth, ByFigure, OpenOption, Reward, Runner, Tried, Variant};
use downtime_engine::parallel;
use downtime_rules::language::Name;

/// The most mixes that are found for one reward, and the most programmes that are solved to find them.
const MOST_MIXES: usize = 8;
const MOST_PROGRAMMES: usize = 24;
/// How often the options are chosen again, at the prices that the last plan puts on the goods.
const MOST_REPRICINGS: usize = 3;
/// Up to this many combinations of listed options are all measured at the outset.
const MOST_OPENINGS: usize = 64;

pub struct Economy<'a> {
    runner: &'a Runner<'a>,
    /// The stocks that one activity makes for another.
    goods: IndexSet<Name>,
    may_qualify: bool,
    pub recipes: Vec<Recipe>,
}

impl<'a> Economy<'a> {
    /// Measures those of the `activities` that `ends` picks and that draw on another, and all that supply them.
    /// `start` is a character with no steps and no goal. With `may_qualify`, they are given what each one requires.
    pub fn new(
        runner: &'a Runner<'a>,
        start: &Variant,
        activities: &[ActivityInfo],
        ends: impl Fn(&ActivityInfo) -> bool,
        may_qualify: bool,
    ) -> Self {
        let (traders, goods) = traders(activities, ends);
        let mut economy = Self { runner, goods, may_qualify, recipes: Vec::new() };
        // What one activity is tried with depends on what the others have been seen to make.
        let (mut batches, mut largest, mut measured) = (Batches::new(), Batches::new(), IndexMap::new());
        for _ in &traders {
            let offers = traders.iter().map(|it| (*it, [&batches, &largest].map(|made| offer(it, made)))).enumerate();
            let is_new = |(place, (_, offer)): &(usize, _)| measured.get(place).is_none_or(|(old, _)| old != offer);
            let fresh = Vec::from_iter(offers.filter(is_new));
            let recipes = parallel::each(&fresh, |(_, (activity, offer))| economy.openings(start, activity, offer));
            for (stock, amount) in recipes.iter().flatten().flat_map(Recipe::products) {
                batches.entry(stock.clone()).or_insert(amount);
                let most = largest.entry(stock.clone()).or_insert(amount);
                *most = most.max(amount);
            }
            measured.extend(fresh.into_iter().zip(recipes).map(|((place, (_, offer)), it)| (place, (offer, it))));
        }
        economy.recipes = measured.into_values().flat_map(|(_, recipes)| recipes).collect();
        economy
    }

    /// Mixes of two or more activities that give the reward: the best, and then the best without each of its parts.
    pub fn mixes(&mut self, reward: &Reward) -> Vec<Mix> {
        let (mut mixes, mut bans) = (IndexMap::new(), IndexSet::from([BTreeSet::<Name>::new()]));
        for next in 0..MOST_PROGRAMMES {
            let Some(barred) = bans.get_index(next).filter(|_| mixes.len() < MOST_MIXES).cloned() else { break };
            let value = |recipe: &Recipe| (!barred.contains(recipe.activity())).then(|| recipe.gives(reward));
            let Some(plan) = self.repriced(&value).filter(|plan| plan.rate > ROUNDING) else { continue };
            let takings = |(place, attempts): &&(usize, f64)| attempts * self.recipes[*place].gives(reward);
            let Some((chief, _)) = plan.attempts.iter().max_by_figure(takings) else { continue };
            let used = BTreeSet::from_iter(plan.attempts.iter().map(|(it, _)| self.recipes[*it].activity().clone()));
            bans.extend(used.iter().map(|part| barred.iter().chain([part]).cloned().collect()));
            if let Some(mix) = self.mix(&plan, *chief) {
                mixes.entry(used).or_insert(mix);
            }
        }
        mixes.into_values().sorted_by_figure(|mix| -mix.rate)
    }

    /// The mix that does an activity most often, if it needs another.
    pub fn supplying(&self, activity: &Name) -> Option<Mix> {
        let plan = Plan::best(&self.recipes, &|recipe| Some(f64::from(recipe.activity() == activity)))?;
        let (chief, _) = plan.attempts.iter().find(|(place, _)| self.recipes[*place].activity() == activity)?;
        self.mix(&plan, *chief)
    }

    /// Adds whatever makes the tools that a plan needs, and that making's own supplies.
    fn mix(&self, plan: &Plan, chief: usize) -> Option<Mix> {
        let mut parts: IndexMap<usize, f64> = [(chief, 0.0)].into_iter().chain(plan.attempts.clone()).collect();
        let mut next = 0;
        while let Some((&place, _)) = parts.get_index(next) {
            for tool in self.recipes[place].tools() {
                let making = Plan::best(&self.recipes, &|recipe| Some(recipe.change_in(tool)))?;
                making.attempts.iter().for_each(|(maker, _)| _ = parts.entry(*maker).or_default());
            }
            next += 1;
        }
        let parts = Vec::from_iter(parts.into_iter().map(|(place, attempts)| (self.recipes[place].clone(), attempts)));
        (parts.len() > 1).then(|| Mix::new(parts, plan.rate))
    }

    /// The best plan, with new recipes for any options that pay at its prices. This is column generation.
    fn repriced(&mut self, value: programme::Value) -> Option<Plan> {
        let mut plan = Plan::best(&self.recipes, value)?;
        for _ in 0..MOST_REPRICINGS {
            let surplus = |recipe: &Recipe| Some(plan.surplus(recipe, value(recipe)?));
            let open = self.recipes.iter().filter_map(|recipe| Some((surplus(recipe)?, recipe)));
            let mut leaders = IndexMap::new();
            for (_, recipe) in open.sorted_by_figure(|(surplus, _)| -surplus) {
                leaders.entry(recipe.activity()).or_insert(recipe);
            }
            let improved = |leader: &&Recipe| {
                let mut plain = leader.run.variant.clone();
                plain.steps[0].options.retain(|name, _| leader.fixed.contains(name));
                let score = |run: &Tried| surplus(&leader.like(run.clone(), &self.goods)?).map(exactly);
                let run = self.runner.climb(&leader.run.variant, &OpenOption::all(&plain, Breadth::Modest), &score);
                let is_new = self.recipes.iter().all(|known| known.run.variant != run.variant);
                leader.like(run, &self.goods).filter(|_| is_new)
            };
            let better = parallel::some(&Vec::from_iter(leaders.into_values()), improved);
            if better.is_empty() {
                break;
            }
            self.recipes.extend(better);
            plan = Plan::best(&self.recipes, value)?;
        }
        Some(plan)
    }

    /// An activity with its listed options in every combination if they are few, and otherwise with each in turn.
    /// It is offered the first batch that is made of each stock, and the largest.
    fn openings(&self, start: &Variant, activity: &ActivityInfo, offers: &[Batches; 2]) -> Vec<Recipe> {
        let attempt = |variant: &Variant| match self.may_qualify {
            true => self.runner.qualified(variant, true),
            false => self.runner.run(variant),
        };
        let bare = attempt(&start.doing([activity.usual.once()]));
        let (has_started, mut starts) = (!is_blocked(&bare), vec![bare.variant.clone()]);
        if !has_started || offers[0].keys().any(|stock| activity.takes().any(|taken| is_kind_of(stock, taken))) {
            starts.truncate(usize::from(has_started));
            starts.extend(offers.iter().map(|offer| stocked(&attempt, &bare.variant, activity, offer).variant));
        }
        let options = OpenOption::all(&bare.variant, Breadth::Modest);
        let listed = Vec::from_iter(options.iter().filter(|option| option.parameter.is_listed()));
        let size = listed.iter().fold(1, |size: usize, it| size.saturating_mul(it.variants(&bare.variant).len()));
        let mut variants = IndexSet::<Variant>::from_iter(starts.clone());
        for option in listed {
            let from = if size <= MOST_OPENINGS { Vec::from_iter(variants.clone()) } else { starts.clone() };
            variants.extend(from.iter().flat_map(|variant| option.variants(variant)));
        }
        let recipe = |variant: &Variant| {
            // Another choice may need other stock than the default does, or more of it.
            let restocked = || stocked(&attempt, &variant.by(&bare.variant.who), activity, &offers[0]);
            let run = Some(attempt(variant)).filter(|run| has_started || !is_blocked(run)).unwrap_or_else(restocked);
            Recipe::new(run, activity, &self.goods, has_started)
        };
        parallel::some(&Vec::from_iter(variants), recipe)
    }
}

/// The activities that take part, and the stocks that pass between them.
fn traders<'p, 'a>(
    all: &'p [ActivityInfo<'a>],
    ends: impl Fn(&ActivityInfo) -> bool,
) -> (Vec<&'p ActivityInfo<'a>>, IndexSet<Name>) {
    let is_supplied = |user: &ActivityInfo| all.iter().any(|maker| maker.makes_for(user).next().is_some());
    let mut places = IndexSet::<usize>::from_iter((0..all.len()).filter(|&it| ends(&all[it]) && is_supplied(&all[it])));
    let (mut goods, mut next) = (IndexSet::new(), 0);
    while let Some(&user) = places.get_index(next) {
        for (place, maker) in all.iter().enumerate() {
            for stock in maker.makes_for(&all[user]) {
                goods.insert(stock.clone());
                places.insert(place);
            }
        }
        next += 1;
    }
    places.sort();
    (places.into_iter().map(|place| &all[place]).collect(), goods)
}

#[cfg(test)]
mod tests;
