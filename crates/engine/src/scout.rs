//! Looks for outcomes too rare for a sample, with a few trials with loaded dice.
//!
//! This is importance sampling: each trial's likelihood ratio says how rare its outcome really is. Most
//! trials load a short run of rolls, to find a jackpot. The others lean all of their rolls, to find what compounds.

use std::rc::Rc;

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use crate::column::{Column, Found};
use crate::program::{Expr, Odds, Operation, Program, RollKind, Shape, Value, Witness};
use crate::rolling::{Observer, Roller, as_f64};

const MOST_SCOUTS: usize = 1000;
const LONGEST_RUN: u64 = 6;
/// The steps for the odds of one roll. They are worked out only once if it reads no variable.
const FIXED_ODDS: usize = 50_000;
const CHANGING_ODDS: usize = 3000;

/// The standard error to allow for the chance of what none of these trials drew. By the rule of three, that chance is
/// below 3 / `trials` with 95% confidence.
pub fn unseen_chance(trials: u64) -> f64 {
    1.5 / trials as f64
}

/// For each column, how far an outcome beyond the sample's range could move its mean. It stops after about `steps`.
pub fn scout(
    program: &Program,
    columns: &[Column],
    sample: &[Option<Found>],
    trials: u64,
    steps: u64,
    mut random: Xoshiro256PlusPlus,
) -> Vec<f64> {
    let mut allowances = vec![0.0f64; columns.len()];
    let mut dice = LoadedDice::default();
    for trial in 0..MOST_SCOUTS {
        let Some(left) = steps.checked_sub(dice.steps).filter(|left| *left > 0) else { break };
        // The trial before shows about how many rolls there are to choose from.
        let first = random.random_range(0..dice.rolls.max(1));
        (dice.loaded, dice.rolls, dice.ratio) = (first..first + random.random_range(1..=LONGEST_RUN), 0, 1.0);
        dice.leaning = (trial % 4 == 3).then(|| (random.random_range(0.2..1.0), FxHashMap::default()));
        let mut roller = Roller::within(program, left as usize);
        let ending = roller.trial(&mut random, &mut dice);
        dice.steps += roller.steps();
        let Ok(ending) = ending else { continue };
        // A short run of luck could have come at any of the rolls, and few trials lean by just the right amount.
        let places = if dice.leaning.is_some() { 4 } else { dice.rolls };
        let chance = unseen_chance(trials).min(dice.ratio * places as f64);
        for ((column, found), allowance) in columns.iter().zip(sample).zip(&mut allowances) {
            let (Some(Found { measure, .. }), value) = (found, roller.value(column, ending)) else { continue };
            *allowance = allowance.max(chance * (value - measure.max).max(measure.min - value));
        }
    }
    allowances
}

type Outcomes = Rc<[(Value, f64)]>;

#[derive(Default)]
struct LoadedDice {
    /// Which of a trial's rolls are loaded, and how many it has made.
    loaded: std::ops::Range<u64>,
    rolls: u64,
    /// In place of that: how often any roll is turned to one end of its range, and by its address, whether to the top.
    leaning: Option<(f64, FxHashMap<*const Expr, bool>)>,
    /// How likely the trial is with fair dice, over how likely with these.
    ratio: f64,
    steps: u64,
    /// By the address of the roll.
    fixed_odds: FxHashMap<*const Expr, Option<Outcomes>>,
}

impl LoadedDice {
    /// In rising order. `None` if there are too many.
    fn odds(&mut self, expr: &Expr, variables: &[Value]) -> Option<Outcomes> {
        if let Some(known) = self.fixed_odds.get(&std::ptr::from_ref(expr)) {
            return known.clone();
        }
        let is_fixed = expr.reads().is_empty();
        let budget = if is_fixed { FIXED_ODDS } else { CHANGING_ODDS };
        let mut odds = Odds { variables: variables.to_vec(), budget };
        let outcomes = odds.of(expr).ok().map(|mut outcomes| {
            crate::stats::sort_by_figure(&mut outcomes, |(value, _)| as_f64(value));
            Outcomes::from(outcomes)
        });
        if is_fixed {
            self.fixed_odds.insert(expr, outcomes.clone());
        } else {
            self.steps += (Odds::STEP * (budget - odds.budget)) as u64;
        }
        outcomes
    }

    fn lean(&mut self, expr: &Expr, variables: &[Value], random: &mut Xoshiro256PlusPlus) -> Option<Expr> {
        let outcomes = self.odds(expr, variables)?;
        let (strength, ends) = self.leaning.as_mut()?;
        let end = if *ends.entry(expr).or_insert_with(|| random.random()) { outcomes.len() - 1 } else { 0 };
        let mut left: f64 = random.random();
        let leant = |place: usize| (1.0 - *strength) * outcomes[place].1 + if place == end { *strength } else { 0.0 };
        let drawn = (0..outcomes.len()).find(|&place| {
            left -= leant(place);
            left < 0.0
        });
        let place = drawn.unwrap_or(end);
        self.ratio *= outcomes[place].1 / leant(place);
        self.steps += place as u64 / 16;
        Some(Expr::Const(outcomes[place].0.clone()))
    }

    /// Turns each handful of plain dice in an expression to all ones, or to all its highest face.
    fn turn_to_extremes(&mut self, expr: &mut Expr, random: &mut Xoshiro256PlusPlus) {
        match expr {
            Expr::Roll(RollKind::Dice(shape), parts, span)
                if *shape == Shape::default()
                    && let [Expr::Const(count), Expr::Const(sides)] = &**parts =>
            {
                self.ratio *= 2.0 * as_f64(sides).powf(-as_f64(count));
                let face = if random.random() { parts[1].clone() } else { Expr::whole(1) };
                *expr = Expr::apply(Operation::Multiply, [parts[0].clone(), face], span);
            }
            _ => expr.parts_mut().iter_mut().for_each(|part| self.turn_to_extremes(part, random)),
        }
    }
}

impl Witness for LoadedDice {}

impl Observer<'_> for LoadedDice {
    /// The lowest value, the highest, and any value at all each come up a third of the time.
    fn load(&mut self, expr: &Expr, variables: &[Value], random: &mut Xoshiro256PlusPlus) -> Option<Expr> {
        if !expr.rolls() {
            return None;
        }
        self.rolls += 1;
        if self.leaning.is_some() {
            return self.lean(expr, variables, random);
        }
        if !self.loaded.contains(&(self.rolls - 1)) {
            return None;
        }
        let Some(outcomes) = self.odds(expr, variables) else {
            let mut loaded = expr.clone();
            self.turn_to_extremes(&mut loaded, random);
            return Some(loaded);
        };
        let last = outcomes.len() - 1;
        let place = [0, last, random.random_range(0..=last as u64) as usize][random.random_range(0..3u8) as usize];
        let ends = f64::from(u8::from(place == 0) + u8::from(place == last));
        self.ratio *= outcomes[place].1 * 3.0 / (ends + 1.0 / outcomes.len() as f64);
        Some(Expr::Const(outcomes[place].0.clone()))
    }
}
