//! Sets the finalists against the optimum, and picks the plainest of them that comes close.

use serde::Serialize;

use super::aim::Aim;
use super::optimum::{Optimum, Unproved};
use super::sought::Sought;
use crate::run::{Approach, aimed_at};
use crate::thresholds::{Confidence, exactly};
use crate::{Reading, Runner, Tried};
use downtime_engine::Advice;
use downtime_engine::stats::Estimate;

/// A strategy has reached the optimum if it is short of it by less than this share, which is rounding error.
const REACHED: f64 = 1e-8;

/// A simpler strategy than the winner.
#[derive(Clone, Debug, Serialize)]
pub struct Plain {
    /// In the ranking, counted from 0.
    pub place: usize,
    /// How much worse the aim's figure is than the winner's.
    pub shortfall: Reading,
    /// The same, as a share of that figure.
    pub share: f64,
}

impl Plain {
    pub fn is_close(&self) -> bool {
        self.share <= Advice::CLOSE
    }
}

pub(super) struct Referee<'a> {
    aim: &'a Aim,
    /// The one that ran the finalists.
    runner: &'a Runner<'a>,
    means: Runner<'a>,
    solver: Runner<'a>,
}

impl<'a> Referee<'a> {
    pub fn new(aim: &'a Aim, runner: &'a Runner<'a>) -> Self {
        Self {
            aim,
            runner,
            means: runner.with_approach(Approach::Means),
            solver: runner.with_approach(Approach::Solve),
        }
    }

    fn is_fit(&self, tried: &Tried) -> bool {
        self.aim.allows(tried) && !self.aim.shirks(tried)
    }

    /// Whether gold is the aim, and the attempt under way at the horizon has still to lose some.
    fn owes(&self, tried: &Tried) -> bool {
        let unfinished = tried.figures().and_then(|figures| figures.unfinished);
        matches!(self.aim.sought, Sought::Gold) && unfinished.is_some_and(|it| it.gold.high() < 0.0)
    }

    /// How much worse than the optimum a strategy is. That is worked out exactly where it is small.
    fn shortfall(&self, tried: &Tried, advice: &Advice, may_solve: bool) -> Option<Estimate> {
        let (optimum, sign) = (advice.optimum?, if advice.most { 1.0 } else { -1.0 });
        let of = |run: &Tried| Some(exactly(optimum).minus(&run.get(&aimed_at(advice))?).scaled(sign));
        let mut gap = of(tried)?;
        for (runner, share) in
            [(&self.means, 1.0), (&self.solver, Advice::CLOSE)].iter().take(1 + usize::from(may_solve))
        {
            if gap.se > 0.0 && gap.mean - 4.0 * gap.se <= share * optimum.abs() {
                gap = of(&runner.run(&tried.variant)).filter(|gap| gap.se == 0.0).unwrap_or(gap);
            }
        }
        Some(if gap.mean.abs() <= REACHED * optimum.abs() { Estimate { mean: 0.0, ..gap } } else { gap })
    }

    /// Puts first the simplest finalist that reaches the optimum, or else adds best play itself.
    pub fn add(&self, optimum: &Optimum, finalists: &mut Vec<Tried>) -> Result<(), Unproved> {
        let gap = |(place, it): (usize, &Tried)| {
            self.shortfall(it, &optimum.advice, place == 0 && optimum.has_every_activity)
        };
        let gaps = Vec::from_iter(finalists.iter().enumerate().map(gap));
        let is_ahead = |gap: &Estimate| Confidence::AmongMany.above(exactly(0.0), *gap);
        if gaps.iter().flatten().any(is_ahead) {
            return Err(Unproved::Beaten);
        }
        let is_optimal = |place: &usize| gaps[*place] == Some(exactly(0.0)) && self.is_fit(&finalists[*place]);
        let optimal = (0..finalists.len()).filter(is_optimal).min_by_key(|&it| finalists[it].variant.complexity());
        if let Some(place) = optimal.filter(|&it| !self.owes(&finalists[it]) || it == 0) {
            finalists[..=place].rotate_right(1);
            return Ok(());
        }
        let is_behind = |gap: &Option<Estimate>| gap.is_some_and(|gap| Confidence::Shown.above(gap, exactly(0.0)));
        if !optimum.has_every_activity && !gaps.first().is_none_or(is_behind) {
            return Ok(());
        }
        let best = self.runner.run(&optimum.variant).checked().map_err(|problem| Unproved::Refused(problem.message))?;
        let score = self.aim.score(&best).ok_or(Unproved::Futile)?;
        let beats = |other: &Tried| self.aim.score(other).is_none_or(|other| Confidence::Shown.above(score, other));
        if self.is_fit(&best) && !self.owes(&best) {
            finalists.insert(0, best);
            return Ok(());
        }
        finalists.insert(finalists.iter().position(beats).unwrap_or(finalists.len()), best);
        Err(Unproved::Heedless)
    }

    /// The simplest finalist that comes close to the winner, or if none does, to the best that is written out. `optimum`
    /// is given if the winner reaches it.
    pub fn plain(&self, finalists: &[Tried], optimum: Option<&Optimum>) -> Option<Plain> {
        let winner = finalists.first()?;
        let (merit, figure) = (self.aim.merit(winner)?, self.aim.sought.read(winner)?);
        let plain = |(place, tried): (usize, &Tried)| {
            let gap = optimum.and_then(|it| self.shortfall(tried, &it.advice, false).filter(|_| place > 0));
            let gap = gap.or_else(|| Some(merit.minus(&self.aim.merit(tried)?)))?;
            let share = if gap.mean > 0.0 { gap.mean / merit.mean.abs() } else { 0.0 };
            let is_written = !tried.variant.plays_best() && self.is_fit(tried);
            is_written.then(|| Plain { place, shortfall: Reading::of(gap, figure.unit), share })
        };
        let written = Vec::from_iter(finalists.iter().enumerate().filter_map(plain));
        let least = written.iter().map(|it| it.share).fold(f64::INFINITY, f64::min);
        let most = Advice::CLOSE + if least <= Advice::CLOSE { 0.0 } else { least };
        let near = written.into_iter().filter(|it| it.share <= most);
        near.min_by_key(|it| finalists[it.place].variant.complexity()).filter(|it| it.place > 0)
    }
}
