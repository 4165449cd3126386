//! What makes one strategy better than another.

use crate::search::Tried;
use downtime_engine::Figures;
use downtime_engine::stats::{Estimate, Share};
use downtime_rules::language::Name;

#[derive(Clone, Debug, Default)]
pub(super) struct Aim {
    pub has_goal: bool,
    pub most_risk: Option<f64>,
    pub risk_of: Option<Name>,
}

impl Aim {
    /// Higher is better. A trial that does not reach the goal counts as the whole horizon, so that a gamble which
    /// is quick when it works is not ranked on those times alone.
    pub fn merit(&self, tried: &Tried) -> Option<Estimate> {
        let figures = tried.figures()?;
        let idle: f64 = figures.idle.iter().map(|idle| idle.days).sum();
        match self.has_goal {
            true => (figures.finished.p > 0.0).then(|| figures.days.estimate().scaled(-1.0)),
            false => (idle < figures.days.mean * 0.999).then(|| figures.gold.estimate()),
        }
    }

    pub fn risk(&self, figures: &Figures) -> Share {
        let p = match &self.risk_of {
            Some(tally) => figures.tallies.get(&**tally).map_or(0.0, |tally| tally.any),
            None if self.has_goal => 1.0 - figures.finished.p,
            None => figures.loss.map_or(f64::from(figures.gold.min < 0.0), |loss| loss.p),
        };
        Share::new(p.clamp(0.0, 1.0), figures.trials)
    }

    pub fn allows(&self, tried: &Tried) -> bool {
        tried.figures().is_some_and(|figures| self.most_risk.is_none_or(|most| self.risk(figures).p <= most + 1e-9))
    }

    /// The merit within the limit on risk. Past it, less risk is better, which leads a search back inside.
    pub fn score(&self, tried: &Tried) -> Option<Estimate> {
        const PAST_THE_LIMIT: f64 = -1e18;
        let merit = self.merit(tried)?;
        let past = || Some(Estimate { mean: PAST_THE_LIMIT * (1.0 + self.risk(tried.figures()?).p), se: 0.0 });
        if self.allows(tried) { Some(merit) } else { past() }
    }

    /// Best first, leaving out what has no merit and what plays out exactly as a simpler plan does.
    pub fn ranked(&self, mut all: Vec<Tried>) -> Vec<Tried> {
        let key = |tried: &Tried| Some([self.score(tried)?.mean, self.merit(tried)?.mean, -tried.figures()?.gold.sd]);
        let has_idle_step = |tried: &Tried| {
            let last = tried.plan.steps.len() - 1;
            tried.result.as_ref().is_ok_and(|result| result.unused_steps.iter().any(|&step| step < last))
        };
        all.retain(|tried| key(tried).is_some() && !has_idle_step(tried));
        all.sort_by_key(|tried| tried.plan.intricacy());
        all.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
        all.dedup_by_key(|tried| key(tried));
        all
    }
}
