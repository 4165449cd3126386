//! What makes one strategy better than another.

use crate::Tried;
use crate::thresholds::{Confidence, ROUNDING, exactly};
use downtime_engine::stats::{Estimate, Share};
use downtime_rules::language::Name;

#[derive(Clone, Debug, Default)]
pub(super) struct Aim {
    pub has_goal: bool,
    pub most_risk: Option<f64>,
    pub risk_of: Option<Name>,
    /// Whether a risk has to be shown to be within the limit. A first round has too few trials for that.
    pub is_strict: bool,
}

impl Aim {
    /// Higher is better. A trial that does not reach the goal counts as the whole horizon, so that a gamble which
    /// is quick when it works is not ranked on those times alone. Gold counts what the attempt under way at the
    /// horizon has still to lose, and not what it has still to earn.
    pub fn merit(&self, tried: &Tried) -> Option<Estimate> {
        let figures = tried.figures()?;
        if self.has_goal {
            return (figures.finished.p > 0.0).then(|| figures.days.estimate().scaled(-1.0));
        }
        let owed = figures.unfinished.map(|it| it.gold).filter(|gold| gold.mean < 0.0).unwrap_or(exactly(0.0));
        (0..tried.variant.steps.len()).any(|step| tried.started(step)).then(|| figures.gold.estimate().plus(&owed))
    }

    pub fn risk(&self, tried: &Tried) -> Option<Share> {
        let figures = tried.figures()?;
        let missed = |Share { p, low, high }| Share { p: 1.0 - p, low: 1.0 - high, high: 1.0 - low };
        // With no distribution of gold, its least value shows only whether there is any risk.
        let is_possible = f64::from(figures.gold.min < 0.0);
        let unknown = Share { p: is_possible, low: 0.0, high: is_possible };
        match &self.risk_of {
            Some(tally) => Some(figures.share_with(tally)),
            None if self.has_goal => Some(missed(figures.finished)),
            None => Some(figures.loss.unwrap_or(unknown)),
        }
    }

    /// No risk at all always needs proof.
    pub fn allows(&self, tried: &Tried) -> bool {
        let is_within = |risk: Share, most: f64| match most {
            0.0 => risk.is_never(),
            _ => (if self.is_strict { risk.high } else { risk.p }) <= most * (1.0 + ROUNDING),
        };
        self.risk(tried).is_some_and(|risk| self.most_risk.is_none_or(|most| is_within(risk, most)))
    }

    /// Whether the trials leave it open that the risk is within the limit.
    pub fn is_in_doubt(&self, tried: &Tried) -> bool {
        let risk = self.risk(tried).zip(self.most_risk);
        risk.is_some_and(|(risk, most)| risk.low <= most && most < risk.high)
    }

    /// The merit within the limit on risk. Past it, less risk is better, which leads a search back inside.
    pub fn score(&self, tried: &Tried) -> Option<Estimate> {
        const PAST_THE_LIMIT: f64 = -1e18;
        let merit = self.merit(tried)?;
        Some(if self.allows(tried) { merit } else { exactly(PAST_THE_LIMIT * (1.0 + self.risk(tried)?.p)) })
    }

    pub fn are_tied(&self, a: &Tried, b: &Tried) -> bool {
        [Self::score, Self::merit]
            .iter()
            .all(|read| read(self, a).zip(read(self, b)).is_some_and(|(a, b)| !Confidence::Shown.differ(a, b)))
    }

    /// Best first, leaving out what has no merit and what plays out exactly as a simpler strategy does.
    pub fn ranked(&self, mut all: Vec<Tried>) -> Vec<Tried> {
        let key = |tried: &Tried| Some([self.score(tried)?.mean, self.merit(tried)?.mean, -tried.figures()?.gold.sd]);
        let uses_each_step = |tried: &Tried| (0..tried.variant.steps.len() - 1).all(|step| tried.started(step));
        all.retain(|tried| key(tried).is_some() && uses_each_step(tried));
        all.sort_by_key(|tried| tried.variant.complexity());
        all.sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
        all.dedup_by_key(|tried| key(tried));
        all
    }
}
