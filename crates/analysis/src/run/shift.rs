//! What did an edit do? Sets each case of a run beside its earlier self.

use super::{CaseResult, Standing, standings};
use crate::thresholds::{Confidence, USUALLY, is_gain, is_loss};
use crate::{Conclusion, Metric};
use downtime_engine::stats::Estimate;

#[derive(Clone, Debug)]
pub struct Shift {
    /// Its place in the later run.
    pub case: usize,
    pub metric: Metric,
    /// `None` where it could not be attempted.
    pub before: Option<Estimate>,
    pub after: Option<Estimate>,
    /// Its verdicts that are no longer what they were, each as it was and as it is.
    pub flips: Vec<[Conclusion; 2]>,
}

impl Shift {
    /// `None` unless the trials show one.
    pub fn change(&self) -> Option<Estimate> {
        let (before, after) = self.before.zip(self.after)?;
        Confidence::Shown.differ(before, after).then(|| after.minus(&before))
    }
}

/// For each case that both runs have. A lone case is the same one whatever it is called.
pub fn shifts(before: &[CaseResult], after: &[CaseResult]) -> Vec<Shift> {
    let (old_standings, new_standings) = (standings(before), standings(after));
    let shift = |(case, new): (usize, &CaseResult)| {
        let is_same = |old: &CaseResult| (&old.character, &old.strategy) == (&new.character, &new.strategy);
        let place = before.iter().position(is_same).or((before.len() + after.len() == 2).then_some(0))?;
        let old = &before[place];
        let metric = match if new.figures.is_some() { new.merit() } else { old.merit() } {
            Metric::Duration if old.falls_short().or(new.falls_short()).is_some() => Metric::Finished,
            merit => merit,
        };
        let verdicts = verdicts(before, place, &old_standings).into_iter().zip(verdicts(after, case, &new_standings));
        let flips = verdicts.filter_map(|(was, is)| Some([was?, is?])).filter(|[was, is]| was != is).collect();
        Some(Shift { case, before: metric.of(old), after: metric.of(new), metric, flips })
    };
    after.iter().enumerate().filter_map(shift).collect()
}

/// Whether it pays or finishes, whether it beats the yardstick, and whether it leads. `None` is not known.
fn verdicts(cases: &[CaseResult], case: usize, standings: &[Standing]) -> [Option<Conclusion>; 3] {
    let Some(standing) = standings.iter().find(|it| it.ranked.contains(&case)) else {
        return [Some(Conclusion::Ineligible), None, None];
    };
    let result = &cases[case];
    let own = match (&standing.metric, standing.metric.of(result), result.lead()) {
        (Metric::Duration, ..) if result.falls_short().is_some_and(|it| it < USUALLY) => Conclusion::UsuallyUnfinished,
        (Metric::Duration, ..) => Conclusion::UsuallyFinished,
        (_, Some(it), lead) if is_gain(&it) => lead.map_or(Conclusion::Earns, |it| Conclusion::Raises(it.label())),
        (_, Some(it), lead) if is_loss(&it) => lead.map_or(Conclusion::Loses, |it| Conclusion::Lowers(it.label())),
        _ => Conclusion::BreaksEven,
    };
    let against = standing.yardstick.map(|it| cases[it].strategy.clone()).and_then(|name| match () {
        () if standing.ahead.contains(&case) => Some(Conclusion::Beats(name)),
        () => standing.behind.contains(&case).then_some(Conclusion::Trails(name)),
    });
    let has_rivals = standing.rivals().len() > 1 && standing.leaders.len() == 1;
    let place = if standing.leaders.contains(&case) { Conclusion::Leads } else { Conclusion::Overtaken };
    [Some(own), against, has_rivals.then_some(place)]
}
