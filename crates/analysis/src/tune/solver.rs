//! Looks for the value that meets a target, without assuming that the figure only rises or only falls.

use crate::{ByFigure, Literal, Parameter, Reading, Scale, Slot, Values};
use downtime_engine::stats::sort_by_figure;
use downtime_engine::{KnobChoices, parallel};
use downtime_rules::language::Diagnostics;
use downtime_rules::quantity::Amount;

const DIGITS: i32 = 4;
const MOST_REFINEMENTS: usize = 30;
/// A whole range this short is tried in full.
const FEW: f64 = 24.0;
/// How many pieces the likely range is cut into: at first, and if that shows a bend or finds nothing.
const PIECES: [u32; 2] = [4, 16];

/// What one value gave.
#[derive(Clone, Debug)]
pub struct Point {
    pub value: Literal,
    pub figure: Reading,
    /// Changes sign where the target is crossed. NaN where there is no figure.
    pub gap: f64,
    /// Whether the target is met, as nearly as can be told.
    pub meets: bool,
    /// Whether no finer value is worth looking for.
    pub settled: bool,
    /// Whether every tally that the target names can be counted here.
    pub knows_tallies: bool,
}

impl Point {
    pub fn at(&self) -> f64 {
        self.value.number.unwrap_or(f64::NAN)
    }
}

pub struct Solver<'a> {
    evaluate: &'a (dyn Fn(&Literal) -> Result<Point, Diagnostics> + Sync),
    /// In rising order, if they are amounts.
    pub tried: Vec<Point>,
    /// Why the first value that could not be run was refused.
    pub refusal: Option<Diagnostics>,
    now: f64,
}

impl<'a> Solver<'a> {
    pub fn new(parameter: &Parameter, evaluate: &'a (dyn Fn(&Literal) -> Result<Point, Diagnostics> + Sync)) -> Self {
        let now = parameter.now.as_ref().and_then(|now| now.number).unwrap_or_default();
        Self { evaluate, tried: Vec::new(), refusal: None, now }
    }

    /// Says whether any of the values was new and could be run.
    pub fn try_each(&mut self, mut values: Vec<Literal>) -> bool {
        values.dedup();
        values.retain(|value| !self.tried.iter().any(|known| known.value.text == value.text));
        let before = self.tried.len();
        for outcome in parallel::each(&values, self.evaluate) {
            match outcome {
                Ok(point) => self.tried.push(point),
                Err(problems) => drop(self.refusal.get_or_insert(problems)),
            }
        }
        if self.tried.iter().all(|point| point.value.number.is_some()) {
            sort_by_figure(&mut self.tried, |it| it.at());
        }
        self.tried.len() > before
    }

    /// Tries the likely values first, and then far ones, closing in on the crossing nearest to the present value.
    pub fn along(&mut self, parameter: &Parameter, scale: &Scale) {
        let [coarse, fine, far @ ..] = &stages(parameter, scale, self.now)[..] else { return };
        self.try_each(coarse.clone());
        let only = |way: fn(&f64, &f64) -> bool| self.tried.is_sorted_by(|a, b| way(&a.gap, &b.gap));
        let first = if only(f64::le) || only(f64::ge) { coarse } else { fine };
        for values in [first].into_iter().chain(far).chain([fine]).cloned() {
            self.try_each(values);
            self.refine(scale);
            if self.tried.iter().any(|point| point.meets) {
                return;
            }
        }
        self.climb(scale);
        self.refine(scale);
    }

    /// The neighbouring values with the target between them, nearest to the present value first.
    pub fn crossings(&self) -> Vec<(&Point, &Point)> {
        let pairs = self.tried.iter().zip(self.tried.iter().skip(1));
        let crossings = pairs.filter(|(a, b)| (a.gap < 0.0 && b.gap >= 0.0) || (a.gap >= 0.0 && b.gap < 0.0));
        crossings.sorted_by_figure(|(a, b)| (a.at() - self.now).max(self.now - b.at()).max(0.0))
    }

    /// A straight line finds a price at once. Halving every other time bounds the work where the result is not one.
    pub fn refine(&mut self, scale: &Scale) {
        for round in 0..MOST_REFINEMENTS {
            let mut next = None;
            for (a, b) in self.crossings() {
                if a.settled || b.settled {
                    return;
                }
                let guess = scale.rounded(a.at() + (b.at() - a.at()) * a.gap / (a.gap - b.gap), DIGITS);
                let is_inside = guess.number.is_some_and(|guess| a.at() < guess && guess < b.at());
                next = if is_inside && round % 2 == 0 { Some(guess) } else { scale.between(a.at(), b.at(), DIGITS) };
                if next.is_some() || a.meets || b.meets {
                    break;
                }
            }
            if !self.try_each(next.into_iter().collect()) {
                return;
            }
        }
    }

    /// Where a whole stretch of values meets the target, closes in on the end of it nearest to the present value.
    pub fn approach(&mut self, scale: &Scale) {
        for round in 0..MOST_REFINEMENTS {
            let Some(best) = self.best().filter(|best| best.settled).map(Point::at) else { return };
            let nearer = self.tried.iter().map(Point::at).filter(|at| (at - best) * (self.now - best) > 0.0);
            let Some(next) = nearer.min_by_figure(|at| (at - best).abs()) else { return };
            // One small step shows whether there is such a stretch at all.
            let step = (0.01 * best.abs().max((next - best).abs())).max(f64::from(scale.whole));
            let value = match round {
                0 => (step < (next - best).abs()).then(|| scale.rounded(best + step.copysign(next - best), DIGITS)),
                _ => scale.between(best, next, DIGITS),
            };
            if !self.try_each(Vec::from_iter(value)) || (round == 0 && self.best().map(Point::at) == Some(best)) {
                return;
            }
        }
    }

    /// Closes in on a peak between the values tried, which may reach the target where they did not.
    fn climb(&mut self, scale: &Scale) {
        for _ in 0..MOST_REFINEMENTS / 4 {
            let Some(best) = self.nearest().map(Point::at).filter(|_| self.crossings().is_empty()) else { return };
            let Some([before, _, after]) = self.tried.windows(3).find(|three| three[1].at() == best) else { return };
            let around = [before, after].map(|side| scale.between(side.at(), best, 3));
            if !self.try_each(around.into_iter().flatten().collect()) {
                return;
            }
        }
    }

    fn nearest(&self) -> Option<&Point> {
        let known = self.tried.iter().filter(|point| point.gap.is_finite());
        known.min_by(|a, b| a.gap.abs().total_cmp(&b.gap.abs()).then(self.distance(a).total_cmp(&self.distance(b))))
    }

    fn distance(&self, point: &Point) -> f64 {
        (point.at() - self.now).abs()
    }

    /// The smallest change that meets the target, or else the value that comes nearest.
    pub fn best(&self) -> Option<&Point> {
        let closest = |keep: fn(&&Point) -> bool| self.tried.iter().filter(keep).min_by_figure(|it| self.distance(it));
        closest(|point| point.settled).or_else(|| closest(|point| point.meets)).or_else(|| self.nearest())
    }

    /// The value with the fewest digits that does as well as the best.
    pub fn roundest(&self, scale: &Scale) -> Option<Point> {
        let best = self.best().filter(|best| best.settled)?;
        let mut rounder: Vec<Literal> = (1..DIGITS).map(|digits| scale.rounded(best.at(), digits)).collect();
        rounder.retain(|value| value.number.is_some_and(|value| (value - best.at()).abs() <= 0.01 * best.at().abs()));
        rounder.dedup();
        let is_within = |at: f64| self.tried.iter().any(|a| a.at() <= at) && self.tried.iter().any(|b| b.at() >= at);
        let candidates = rounder.iter().take_while(|value| **value != best.value);
        let allowed = candidates.filter(|value| value.number.is_some_and(is_within));
        allowed.filter_map(|value| (self.evaluate)(value).ok()).find(|point| point.settled)
    }
}

/// The likely range coarsely, then finely, and then values ever farther off.
/// A ruling may need to leave its plausible range. Anything else has to stay within its limits.
fn stages(parameter: &Parameter, scale: &Scale, now: f64) -> Vec<Vec<Literal>> {
    let size = |end: &Option<Amount>| end.as_ref().map(|end| end.number.to_f64());
    let (low, high) = match (&parameter.asked, &parameter.choices) {
        (Some(Values::Range { low, high, .. }), _) => (Some(low.to_f64()), Some(high.to_f64())),
        (_, KnobChoices::Range(low, high)) => (size(low), size(high)),
        _ => (None, None),
    };
    let is_free = parameter.asked.is_none() && matches!(parameter.slot, Slot::Ruling { .. } | Slot::Column(_));
    let least =
        low.filter(|_| !is_free).unwrap_or(if now > 0.0 || !scale.whole { now.min(0.0) * 1e3 } else { f64::MIN });
    let most =
        high.filter(|_| !is_free).unwrap_or(if scale.percent && now <= 1.0 && !is_free { 1.0 } else { f64::MAX });
    let unit = if now == 0.0 { 1.0 } else { now.abs() };
    let reach = if scale.whole { unit.max(10.0) } else { unit };
    let from = low.unwrap_or((now - reach).max(least));
    let to = high.unwrap_or((now + reach).min(most));
    let near = PIECES.map(|pieces| {
        let pieces = if scale.whole && to - from <= FEW && pieces > PIECES[0] { (to - from) as u32 } else { pieces };
        let inner =
            (1..pieces).map(|piece| scale.rounded(from + (to - from) * f64::from(piece) / f64::from(pieces), 2));
        [from, now, to].map(|value| scale.rounded(value, 12)).into_iter().chain(inner).collect()
    });
    let is_score = matches!(parameter.slot, Slot::Character(_)) && scale.whole;
    let factors = if is_score { &[1.0][..] } else { &[1.0, 3.0, 10.0, 100.0, 1000.0] };
    let far = factors.iter().map(|factor| {
        [to + reach * factor, (from - reach * factor).max(least)].map(|value| scale.rounded(value, 2)).to_vec()
    });
    let allowed = |value: &Literal| value.number.is_some_and(|value| (least..=most).contains(&value));
    let in_order =
        |values: Vec<Literal>| values.into_iter().filter(allowed).sorted_by_figure(|it| it.number.unwrap_or_default());
    near.into_iter().chain(far).map(in_order).collect()
}
