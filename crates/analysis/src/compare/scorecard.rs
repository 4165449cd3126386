//! Every system by every question, with how far each answer is from the baseline's.

use super::{Comparison, LivingKind, Outcome, PartyPay, Route, ScoreWay, System};
use crate::thresholds::STRAYS;

/// One question, and each system's answer in the comparison's order. `None` where it has no such rule.
pub enum Question<'a> {
    Score(Vec<Option<&'a ScoreWay>>),
    Living(LivingKind, Vec<Option<&'a PartyPay>>),
    Time(&'a Outcome, Vec<Option<&'a Route>>),
}

impl Comparison {
    /// Those that some system answers.
    pub fn questions(&self) -> Vec<Question<'_>> {
        let scores = self.best_scores();
        let score = |system: &System| scores.iter().copied().find(|it| it.system == system.name);
        let scored = (!scores.is_empty()).then(|| Question::Score(self.systems.iter().map(score).collect()));
        let livings = LivingKind::ALL.into_iter().filter(|kind| self.livings_at(*kind, self.level).next().is_some());
        let livings = livings.map(|kind| {
            let own = |system: &System| self.livings_at(kind, self.level).find(|it| it.system == system.name);
            Question::Living(kind, self.systems.iter().map(own).collect())
        });
        let times = self
            .outcomes
            .iter()
            .map(|it| Question::Time(it, self.systems.iter().map(|own| it.route(&own.name)).collect()));
        scored.into_iter().chain(livings).chain(times).collect()
    }

    /// Drops the outcomes that only baselines have a rule for, unless baselines are all that there is.
    pub fn keep_what_is_compared(&mut self) {
        let own = Vec::from_iter(self.systems.iter().filter(|it| it.baseline.is_none()));
        self.outcomes.retain(|outcome| own.is_empty() || own.iter().any(|it| outcome.route(&it.name).is_some()));
    }

    /// The systems that others are measured against, the first choice first.
    pub fn baselines(&self) -> Vec<&System> {
        let mut baselines: Vec<&System> = self.systems.iter().filter(|it| it.baseline.is_some()).collect();
        baselines.sort_by_key(|it| it.baseline);
        if baselines.is_empty() || baselines.len() == self.systems.len() {
            baselines = self.systems.iter().take(1).collect();
        }
        baselines
    }

    /// The living of the first baseline that the same characters can earn.
    pub fn yardstick_for(&self, living: &PartyPay) -> Option<&PartyPay> {
        let baselines = self.baselines();
        let own = |system: &&System| self.livings_at(living.kind, living.level).find(|it| it.system == system.name);
        let found = baselines.iter().filter_map(own).find(|it| it.for_classes(&living.only).is_some());
        found.filter(|_| baselines.iter().all(|it| it.name != living.system))
    }

    /// Whether the answer of the system at this place is far from its baseline's, for the same characters. `None` if
    /// there is nothing to set it against.
    pub fn strays(&self, question: &Question, system: usize) -> Option<bool> {
        let (own, theirs) = match question {
            Question::Score(ways) => {
                let first = self
                    .systems
                    .iter()
                    .position(|it| it.name == self.baselines()[0].name)
                    .filter(|it| *it != system)?;
                (ways[system]?.per_week.mean, ways[first]?.per_week.mean)
            }
            Question::Living(_, livings) => {
                let own = livings[system]?;
                (own.gold_per_week.mean, self.yardstick_for(own)?.for_classes(&own.only)?.mean)
            }
            Question::Time(outcome, routes) => {
                let (own, theirs) = (routes[system]?, self.yardstick(outcome, &self.systems[system].name)?);
                (
                    own.effort.as_ref()?.first.as_ref().map_or(f64::INFINITY, |it| it.days.mean),
                    theirs.first()?.days.mean,
                )
            }
        };
        (theirs > 0.0).then_some(own > STRAYS * theirs || own * STRAYS < theirs)
    }
}
