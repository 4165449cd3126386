//! Recipes in the proportions that pay best, and a strategy that plays them.

use indexmap::IndexMap;

use super::Recipe;
use super::supply::holding;
use crate::thresholds::{Confidence, ROUNDING};
use crate::{Action, Attribute, Build, Condition, Reward, Runner, Shared, Tried, Variant};
use downtime_rules::language::{Name, Span, parse_expression};

/// A mix is checked over this many rounds, so that a last, unfinished one hardly counts.
const ROUNDS: f64 = 100.0;
const LONGEST_CHECK_IN_WEEKS: f64 = 100.0 * 52.0;
/// One round stands for the long run if their rates are within this factor.
const AGREES: f64 = 1.05;

#[derive(Clone, Debug)]
pub struct Mix {
    /// Each with its attempts in a week, which is 0 for what only makes a tool. Users come before their suppliers.
    pub parts: Vec<(Recipe, f64)>,
    /// The reward in a week, if each attempt goes as the first does.
    pub rate: f64,
}

impl Mix {
    pub(super) fn new(mut left: Vec<(Recipe, f64)>, rate: f64) -> Self {
        let mut parts = Vec::new();
        while !left.is_empty() {
            let supplies_none = |maker: &Recipe| left.iter().all(|(user, _)| maker.makes_for(user).next().is_none());
            let next = left.iter().position(|(maker, _)| supplies_none(maker));
            parts.push(left.remove(next.unwrap_or(0)));
        }
        Self { parts, rate }
    }

    fn recipes(&self) -> impl Iterator<Item = &Recipe> {
        self.parts.iter().map(|(recipe, _)| recipe)
    }

    pub fn takes_no_time(&self) -> bool {
        self.recipes().all(|recipe| recipe.days == 0.0)
    }

    /// Whether it cannot begin with nothing in hand, as when the only seed comes from the crop.
    pub fn is_circular(&self) -> bool {
        let (mut waiting, mut made) = (Vec::from_iter(self.recipes()), Vec::new());
        while let Some(next) = waiting.iter().position(|it| it.needs.keys().all(|stock| made.contains(&stock))) {
            made.extend(waiting.remove(next).products().map(|(stock, _)| stock));
        }
        !waiting.is_empty()
    }

    /// The steps of a strategy that plays it for as long as there is time.
    ///
    /// The first step that can start does, so along a single line of supply the rules' own needs keep the proportions.
    /// Otherwise each maker works only while what it makes is short.
    pub fn steps(&self) -> Vec<Action> {
        let is_line = self.recipes().filter(|it| it.needs.is_empty()).count() == 1
            && self.recipes().all(|it| it.needs.len() <= 1 && it.tools().next().is_none());
        let step = |(place, recipe): (usize, &Recipe)| {
            let test = |sign, (stock, amount): (&Name, f64)| {
                format!("{stock} {sign} {}", holding(recipe.run.variant.library(), stock, amount).text)
            };
            let mut wanted = IndexMap::new();
            for (stock, need) in self.recipes().flat_map(|user| recipe.makes_for(user)).filter(|_| !is_line) {
                wanted.entry(stock).and_modify(|most: &mut f64| *most = most.max(need)).or_insert(need);
            }
            let short = Vec::from_iter(wanted.into_iter().map(|it| test("<", it))).join(" or ");
            let awaited = recipe.needs.iter().filter(|_| recipe.starts_short);
            let mut tests = Vec::from_iter(awaited.map(|(stock, need)| test(">=", (stock, *need))));
            tests.extend((!short.is_empty()).then(|| if tests.is_empty() { short } else { format!("({short})") }));
            let when = parse_expression(&Span::whole("strategy", tests.join(" and "))).ok();
            let when = when.map(|when| Condition::Written(Shared::new(when)));
            Action { when, times: None, supplies: place > 0, ..recipe.action().clone() }
        };
        self.recipes().enumerate().map(step).collect()
    }

    /// Each part as often as its step says, with the stock for all of that given first. `None` if it is not put back.
    fn run_on_loan(&self, runner: &Runner, steps: &[Action]) -> Option<Tried> {
        let mut lent = IndexMap::<&Name, f64>::new();
        for (recipe, step) in self.recipes().zip(steps) {
            for (stock, need) in &recipe.needs {
                let times = step.times.filter(|_| recipe.change_in(stock) < 0.0).unwrap_or(1);
                *lent.entry(stock).or_default() += need * times as f64;
            }
        }
        let player = self.player().doing(steps.to_vec()).lasting(Some(LONGEST_CHECK_IN_WEEKS as u32));
        let held =
            lent.iter().map(|(&it, amount)| Attribute::Stock(it.clone(), holding(player.library(), it, *amount)));
        let run = runner.run(&player.by(&player.who.and(held)));
        let stocks = &run.completed()?.stocks;
        let is_repaid = |stock: &&Name| stocks.get(&***stock).is_none_or(|it| it.end.mean * AGREES >= it.start);
        lent.keys().all(is_repaid).then_some(run)
    }

    /// A character who can do all of it, and who starts with no stock.
    fn player(&self) -> Variant {
        let mut who = Build::default();
        for attribute in self.recipes().flat_map(|recipe| &recipe.run.variant.who.0) {
            match attribute {
                Attribute::Stock(..) => {}
                Attribute::Number(name, value) if who.number(name).is_some_and(|held| held > *value) => {}
                _ => who = who.with(attribute.clone()),
            }
        }
        self.parts[0].0.run.variant.by(&who)
    }

    /// A run that shows what it really gives: a single round if that tells the truth, and otherwise many.
    pub fn check(&self, runner: &Runner, reward: &Reward) -> Tried {
        let attempts = Vec::from_iter(self.parts.iter().map(|(_, attempts)| *attempts));
        let rarest = attempts.iter().copied().filter(|it| *it > 0.0).fold(f64::MAX, f64::min);
        let steps = self.steps();
        let times = attempts.iter().map(|it| Some((ROUNDS * it / rarest).round().max(1.0) as u64));
        let counted =
            Vec::from_iter(steps.iter().zip(times).map(|(it, times)| Action { times, when: None, ..it.clone() }));
        if let Some(run) = self.is_circular().then(|| self.run_on_loan(runner, &counted)).flatten() {
            return run;
        }
        if self.takes_no_time() {
            return runner.run(&self.player().doing(counted));
        }
        let weeks = (ROUNDS / rarest).clamp(52.0, LONGEST_CHECK_IN_WEEKS).ceil() as u32;
        let long = runner.run(&self.player().doing(steps.clone()).lasting(Some(weeks)));
        let is_even = attempts.iter().all(|it| (it / rarest - 1.0).abs() < ROUNDING.sqrt());
        let round = || runner.run(&self.player().doing(steps.iter().map(|it| Action { when: None, ..it.once() })));
        let agrees = |round: &Tried| {
            let rates = round.rate(&reward.rate_in_hand()).zip(long.get(&reward.rate_in_hand()));
            rates.is_some_and(|(once, often)| {
                let gap = once.minus(&often);
                let is_over = |gap| Confidence::Shown.above(gap, often.scaled((AGREES - 1.0) * often.mean.signum()));
                !is_over(gap) && !is_over(gap.scaled(-1.0))
            })
        };
        is_even.then(round).filter(agrees).unwrap_or(long)
    }
}
