//! Looks along a dial for the value that meets a target, without assuming that the result only rises or only falls.

use crate::dial::{Dial, Kind, Position, Scale, Values};
use crate::measure::Reading;
use downtime_engine::KnobChoices;
use downtime_engine::parallel;
use downtime_engine::stats::sort_by_figure;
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
pub struct Probe {
    pub value: Position,
    pub figure: Reading,
    /// Changes sign where the target is crossed. NaN where there is no figure.
    pub gap: f64,
    /// Whether the target is met, as nearly as can be told.
    pub meets: bool,
    /// Whether no finer value is worth looking for.
    pub settled: bool,
}

impl Probe {
    pub fn at(&self) -> f64 {
        self.value.number.unwrap_or(f64::NAN)
    }
}

pub struct Search<'a> {
    probe: &'a (dyn Fn(&Position) -> Result<Probe, Diagnostics> + Sync),
    /// In rising order, if they are amounts.
    pub tried: Vec<Probe>,
    /// Why the first value that could not be run was refused.
    pub refusal: Option<Diagnostics>,
    now: f64,
}

impl<'a> Search<'a> {
    pub fn new(dial: &Dial, probe: &'a (dyn Fn(&Position) -> Result<Probe, Diagnostics> + Sync)) -> Self {
        let now = dial.now.as_ref().and_then(|now| now.number).unwrap_or_default();
        Self { probe, tried: Vec::new(), refusal: None, now }
    }

    /// Says whether any of the values was new and could be run.
    pub fn try_each(&mut self, mut values: Vec<Position>) -> bool {
        values.dedup();
        values.retain(|value| !self.tried.iter().any(|known| known.value.text == value.text));
        let before = self.tried.len();
        for outcome in parallel::each(&values, self.probe) {
            match outcome {
                Ok(probe) => self.tried.push(probe),
                Err(problems) => drop(self.refusal.get_or_insert(problems)),
            }
        }
        if self.tried.iter().all(|probe| probe.value.number.is_some()) {
            sort_by_figure(&mut self.tried, |it| it.at());
        }
        self.tried.len() > before
    }

    /// Tries the likely values first, and then far ones, closing in on the crossing that is nearest to the present value.
    pub fn along(&mut self, dial: &Dial, scale: &Scale) {
        let [coarse, fine, far @ ..] = &stages(dial, scale, self.now)[..] else { return };
        self.try_each(coarse.clone());
        let only = |way: fn(&f64, &f64) -> bool| self.tried.is_sorted_by(|a, b| way(&a.gap, &b.gap));
        let first = if only(f64::le) || only(f64::ge) { coarse } else { fine };
        for values in [first].into_iter().chain(far).chain([fine]).cloned() {
            self.try_each(values);
            self.refine(scale);
            if self.tried.iter().any(|probe| probe.meets) {
                return;
            }
        }
        self.climb(scale);
        self.refine(scale);
    }

    /// The neighbouring values with the target between them, nearest to the present value first.
    pub fn crossings(&self) -> Vec<(&Probe, &Probe)> {
        let pairs = self.tried.iter().zip(self.tried.iter().skip(1));
        let mut found: Vec<_> =
            pairs.filter(|(a, b)| (a.gap < 0.0 && b.gap >= 0.0) || (a.gap >= 0.0 && b.gap < 0.0)).collect();
        let distance = |(a, b): &(&Probe, &Probe)| (a.at() - self.now).max(self.now - b.at()).max(0.0);
        sort_by_figure(&mut found, distance);
        found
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

    /// Closes in on a peak between the values tried, which may reach the target where they did not.
    fn climb(&mut self, scale: &Scale) {
        for _ in 0..MOST_REFINEMENTS / 4 {
            let Some(best) = self.nearest().map(Probe::at).filter(|_| self.crossings().is_empty()) else { return };
            let Some([before, _, after]) = self.tried.windows(3).find(|three| three[1].at() == best) else { return };
            let around = [before, after].map(|side| scale.between(side.at(), best, 3));
            if !self.try_each(around.into_iter().flatten().collect()) {
                return;
            }
        }
    }

    fn nearest(&self) -> Option<&Probe> {
        let known = self.tried.iter().filter(|probe| probe.gap.is_finite());
        known.min_by(|a, b| a.gap.abs().total_cmp(&b.gap.abs()).then(self.distance(a).total_cmp(&self.distance(b))))
    }

    fn distance(&self, probe: &Probe) -> f64 {
        (probe.at() - self.now).abs()
    }

    /// The smallest change that meets the target, or else the value that comes nearest.
    pub fn best(&self) -> Option<&Probe> {
        let closest = |keep: fn(&&Probe) -> bool| {
            self.tried.iter().filter(keep).min_by(|a, b| self.distance(a).total_cmp(&self.distance(b)))
        };
        closest(|probe| probe.settled).or_else(|| closest(|probe| probe.meets)).or_else(|| self.nearest())
    }

    /// The value with the fewest digits that does as well as the best.
    pub fn roundest(&self, scale: &Scale) -> Option<Probe> {
        let best = self.best().filter(|best| best.settled)?;
        let mut rounder: Vec<Position> = (1..DIGITS).map(|digits| scale.rounded(best.at(), digits)).collect();
        rounder.retain(|value| value.number.is_some_and(|value| (value - best.at()).abs() <= 0.01 * best.at().abs()));
        rounder.dedup();
        let is_within = |at: f64| self.tried.iter().any(|a| a.at() <= at) && self.tried.iter().any(|b| b.at() >= at);
        let candidates = rounder.iter().take_while(|value| **value != best.value);
        let allowed = candidates.filter(|value| value.number.is_some_and(is_within));
        allowed.filter_map(|value| (self.probe)(value).ok()).find(|probe| probe.settled)
    }
}

/// The likely range coarsely, then finely, and then values ever farther off.
/// A ruling may need to leave its plausible range. Anything else has to stay within its limits.
fn stages(dial: &Dial, scale: &Scale, now: f64) -> Vec<Vec<Position>> {
    let size = |end: &Option<Amount>| end.as_ref().map(|end| end.number.to_f64());
    let (low, high) = match (&dial.asked, &dial.choices) {
        (Some(Values::Range { low, high, .. }), _) => (Some(low.to_f64()), Some(high.to_f64())),
        (_, KnobChoices::Range(low, high)) => (size(low), size(high)),
        _ => (None, None),
    };
    let is_free = dial.asked.is_none() && matches!(dial.kind, Kind::Ruling { .. });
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
    let factors = if matches!(dial.kind, Kind::Character(_)) && scale.whole {
        &[1.0][..]
    } else {
        &[1.0, 3.0, 10.0, 100.0, 1000.0]
    };
    let far = factors.iter().map(|factor| {
        [to + reach * factor, (from - reach * factor).max(least)].map(|value| scale.rounded(value, 2)).to_vec()
    });
    let allowed = |value: &Position| value.number.is_some_and(|value| (least..=most).contains(&value));
    let in_order = |values: Vec<Position>| {
        let mut values: Vec<Position> = values.into_iter().filter(allowed).collect();
        sort_by_figure(&mut values, |it| it.number.unwrap_or_default());
        values
    };
    near.into_iter().chain(far).map(in_order).collect()
}
