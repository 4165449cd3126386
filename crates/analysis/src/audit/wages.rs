//! Sets what each activity pays at its best against an ordinary living, at the bonuses that a party has.

use super::subject::{PARTY, Subject};
use super::{Fault, Finding, Severity};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{DOMINANCE, FAR, RICHES};
use crate::{Attribute, Build, ByFigure, Metric, Reward, Tried, Variant};
use downtime_rules::rulebook::Deed;

pub(super) struct Wages<'a> {
    pub subjects: &'a [Subject<'a>],
    /// The incomes of the baselines, for a rulebook that has none to go by.
    pub baselines: Vec<Variant>,
}

fn is_steady(run: &Tried) -> bool {
    run.played().is_some_and(|figures| figures.gold.min >= 0.0)
}

/// How many times a living is too much. The greatest of characters may well do far better at one thing than another.
pub(super) fn too_much(rank: usize, run: &Tried) -> f64 {
    match rank {
        _ if rank + 1 == PARTY => 2.0 * FAR,
        0 if is_steady(run) => DOMINANCE,
        _ => FAR,
    }
}

impl Wages<'_> {
    /// The best that each other way to the reward gives one of the party, from the least. Only those that risk no
    /// gold count, if there are any.
    fn rivals(&self, reward: &Reward, rank: usize, except: &Subject) -> Vec<Tried> {
        let is_rival = |it: &&Subject| {
            it.reward == *reward
                && it.is_living()
                && !it.has_stake()
                && reward.is_gained(&it.best[0])
                && it.usual() != except.usual()
        };
        let best = self.subjects.iter().filter(is_rival).map(|it| it.best[rank].clone());
        let mut all = best.filter(|run| reward.is_gained(run)).sorted_by_figure(|run| run.mean(&reward.rate()));
        if *reward == Reward::Gold && all.iter().any(is_steady) {
            all.retain(is_steady);
        }
        all
    }

    fn baseline(&self, rank: usize) -> Option<Tried> {
        let first = self.subjects.first()?;
        let who = Build(Vec::from_iter((rank > 0).then(|| Attribute::Bonus(first.bonus_at(rank)))));
        let mut runs = self.baselines.iter().map(|income| first.runner.run(&income.by(&who)));
        runs.find(|run| Reward::Gold.is_gained(run) && is_steady(run))
    }

    /// A middling living for one of the party, from the rulebook or else from the baselines.
    pub fn of(&self, reward: &Reward, rank: usize, except: &Subject) -> Option<Tried> {
        let rivals = self.rivals(reward, rank, except);
        let own = rivals.get(rivals.len().saturating_sub(1) / 2).cloned();
        own.or_else(|| self.baseline(rank).filter(|_| *reward == Reward::Gold))
    }

    /// Where there are only two livings, the one that is further from the baselines' is out of step.
    fn is_the_odd_one(&self, ours: &Tried, theirs: &Tried) -> Option<bool> {
        let usual = self.baseline(0)?.pay()?.mean;
        let [ours, theirs] = [ours, theirs].map(|run| (run.mean(&Metric::PayWithGoods) / usual).ln().abs());
        Some(ours >= theirs)
    }

    /// A way of earning that leaves no reason for the others, or that is not meant as one and pays better than they do.
    pub fn too_rich(&self, subject: &Subject) -> Option<Finding> {
        let is_income = subject.activity.is_income();
        let at = |(rank, ours): (usize, &Tried)| {
            let rivals = self.rivals(&Reward::Gold, rank, subject);
            let theirs =
                if is_income { rivals.get(rivals.len() / 2)?.clone() } else { self.of(&Reward::Gold, rank, subject)? };
            let is_over = |times: f64| Some(AmongMany.above(ours.pay()?, theirs.pay()?.scaled(times)));
            let is_alone = is_income && rivals.len() == 1;
            let is_blamed = !is_alone || self.is_the_odd_one(ours, &theirs).unwrap_or(true);
            let severity = match is_over(too_much(rank, ours))? {
                true if !is_income || (rank + 1 < PARTY && is_over(10.0)?) => Severity::Serious,
                true => Severity::Notable,
                false => is_over(FAR)?.then_some(Severity::Minor)?,
            };
            let fault = if is_income { Fault::Dominates { blames_worse: false } } else { Fault::MoneyLoop };
            let finding =
                subject.finding(fault, severity, subject.activity.line(Deed::Earn), vec![ours.clone(), theirs]);
            is_blamed.then_some((rank, finding))
        };
        let mut all = Vec::from_iter(subject.best.iter().enumerate().filter_map(at));
        all.sort_by_key(|(_, finding)| finding.severity);
        // A cure has to hold for everyone whom it overpays.
        let runs = all.iter().flat_map(|(_, finding)| finding.evidence.clone()).collect();
        let most = Vec::from_iter(all.iter().map(|(rank, _)| if rank + 1 == PARTY { FAR } else { RICHES }));
        Some(all.into_iter().next()?.1.decided_by(runs, move |runs| {
            let pay = |run: &Tried| run.mean(&Metric::PayWithGoods);
            runs.chunks(2).zip(&most).map(|(pair, most)| pay(&pair[0]) - most * pay(&pair[1])).fold(f64::MIN, f64::max)
        }))
    }

    /// A living that pays everyone a fraction of what the others do, and gives nothing else.
    pub fn too_poor(&self, subject: &Subject) -> Option<Finding> {
        let at = |(rank, ours): (usize, &Tried)| {
            let rivals = self.rivals(&Reward::Gold, rank, subject);
            let theirs = rivals.get(rivals.len().checked_sub(1)? / 2)?;
            let is_far =
                AmongMany.above(theirs.pay()?, ours.pay()?.scaled(if rivals.len() > 1 { FAR } else { DOMINANCE }));
            let is_blamed = rivals.len() > 1 || !subject.reward.is_gained(ours) || self.is_the_odd_one(ours, theirs)?;
            (is_far && is_blamed).then(|| vec![theirs.clone(), ours.clone()])
        };
        let all = subject.best.iter().enumerate().map(at).collect::<Option<Vec<_>>>()?;
        let pair = all.into_iter().find(|pair| subject.reward.is_gained(&pair[1]))?;
        let has_more =
            subject.activity.gathers().next().is_some() || subject.activity.is_passive() || subject.has_stake();
        let (fault, line) = (Fault::Dominates { blames_worse: true }, subject.activity.line(Deed::Earn));
        let finding = subject.finding(fault, Severity::notable_if(!has_more), line, pair.clone());
        let excess =
            |runs: &[Tried]| runs[1].mean(&Metric::PayWithGoods) - RICHES * runs[0].mean(&Metric::PayWithGoods);
        Some(finding.decided_by(pair.into_iter().rev().collect(), excess))
    }

    /// Something that should be paid for, such as training or a tool, and that leaves the character richer.
    pub fn paid_project(&self, subject: &Subject, is_purchase: bool) -> Option<Finding> {
        let activity = subject.activity;
        let is_project = is_purchase || activity.does(Deed::Learn) || !activity.syntax.purposes.is_empty();
        (is_project && !activity.is_income() && activity.does(Deed::Earn) && !subject.is_supplied()).then_some(())?;
        let runs = subject.choices().into_iter().map(|it| subject.tried_by(&subject.usual().who, &it.times(1)));
        let run = runs.filter(|run| run.completed().is_some()).max_by_figure(|run| run.mean(&Metric::Gold))?;
        let wage = self.of(&Reward::Gold, 0, subject).map_or(0.0, |wage| wage.mean(&Metric::PayWithGoods));
        let (gold, forgone) = (run.get(&Metric::Gold)?, wage * run.mean(&Metric::Days) / 7.0);
        let (severity, least) = (Severity::notable_if(gold.mean >= forgone), run.figures()?.gold.min);
        let finding = subject.finding(Fault::PaidProject, severity, activity.line(Deed::Earn), vec![run]);
        (least > 0.0).then(|| finding.by(Metric::Gold).while_figure(|gold| gold))
    }
}
