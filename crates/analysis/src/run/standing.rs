//! Who is ahead? Strategies are ranked only for the same character, and only by the same figure.

use super::CaseResult;
use crate::thresholds::{Confidence, is_gain, is_loss};
use crate::{ByFigure, Metric, distinct};

/// Cases that can fairly be set against each other. Each is given by its place in the run.
#[derive(Clone, Debug)]
pub struct Standing {
    /// An income, or the time that a project takes.
    pub metric: Metric,
    /// `None` where no character follows two strategies, so that the characters themselves are compared.
    pub character: Option<String>,
    /// From the best to the worst.
    pub ranked: Vec<usize>,
    /// Those that cannot be told from the best, in the file's order.
    pub leaders: Vec<usize>,
    pub yardstick: Option<usize>,
    /// Those that are shown to do better than the yardstick or, with none, to earn money.
    pub ahead: Vec<usize>,
    /// Those that are shown to do worse, or to lose money.
    pub behind: Vec<usize>,
}

impl CaseResult {
    /// The figure that it is judged by.
    pub fn merit(&self) -> Metric {
        if self.is_project() { Metric::Duration } else { self.income() }
    }

    /// Whether it is shown to do better than another, allowing for how many are compared. A project that the horizon
    /// cuts short has no fair time, and goes by its chance of finishing.
    pub fn beats(&self, other: &Self, among: usize) -> bool {
        let (metric, sure) = (self.merit(), Confidence::Among(among));
        match (metric.of(self), metric.of(other)) {
            (Some(own), Some(theirs)) if metric == Metric::Duration => sure.above(theirs, own),
            (Some(own), Some(theirs)) => sure.above(own, theirs),
            _ => Metric::Finished.of(self).zip(Metric::Finished.of(other)).is_some_and(|(a, b)| sure.above(a, b)),
        }
    }

    fn rank(&self) -> f64 {
        match (self.merit(), self.merit().of(self)) {
            (Metric::Duration, Some(days)) => days.mean,
            (Metric::Duration, None) => f64::MAX * (1.0 - Metric::Finished.of(self).map_or(0.0, |it| it.mean) / 2.0),
            (_, income) => -income.map_or(0.0, |income| income.mean),
        }
    }

    fn rulebook(&self) -> Option<&str> {
        Some(self.steps.first()?.split_once('.')?.0)
    }
}

/// The strategy that the others are measured against: the one that says so, or else the only one of three or more
/// that follows another rulebook.
pub fn yardstick(cases: &[CaseResult]) -> Option<&str> {
    let strategies = distinct(cases.iter().map(|case| (&*case.strategy, case.rulebook())));
    let sharing = |book| strategies.iter().filter(|(_, own)| *own == book).count();
    let rest_agree = strategies.len() > 2 && strategies.iter().any(|(_, book)| sharing(*book) == strategies.len() - 1);
    let odd_one = strategies.iter().find(|(_, book)| rest_agree && sharing(*book) == 1).map(|(name, _)| *name);
    cases.iter().find(|case| case.is_yardstick).map(|case| &*case.strategy).or(odd_one)
}

/// Whether several characters each have strategies to choose between, or at least one of them does.
pub fn is_by_character(cases: &[CaseResult]) -> bool {
    let played = || cases.iter().filter(|case| case.figures.is_some());
    distinct(played().map(|case| &case.character)).len() < played().count()
}

/// Those for a score come first, and then those for the figure that most cases are judged by.
pub fn standings(cases: &[CaseResult]) -> Vec<Standing> {
    let (by_character, yardstick) = (is_by_character(cases), yardstick(cases));
    let mut groups = indexmap::IndexMap::<Metric, indexmap::IndexMap<Option<&String>, Vec<usize>>>::new();
    for (place, case) in cases.iter().enumerate().filter(|(_, case)| case.figures.is_some()) {
        groups.entry(case.merit()).or_default().entry(by_character.then_some(&case.character)).or_default().push(place);
    }
    groups.sort_by_cached_key(|metric, characters| {
        let is_score = |score: &String| *metric == Metric::PerWeek(score.clone());
        let size: usize = characters.values().map(Vec::len).sum();
        (!cases.iter().filter_map(|case| case.score.as_ref()).any(is_score), std::cmp::Reverse(size))
    });
    let standing = |metric: &Metric, character: Option<&String>, own: &[usize]| {
        let ranked = own.iter().copied().sorted_by_figure(|&it| cases[it].rank());
        let those = |test: &dyn Fn(&CaseResult) -> bool| own.iter().copied().filter(|&it| test(&cases[it])).collect();
        let yardstick = own.iter().copied().find(|&it| by_character && Some(&*cases[it].strategy) == yardstick);
        let pay = |case: &CaseResult| Metric::Pay.of(case).filter(|_| *metric == Metric::Pay);
        let mark = yardstick.map(|it| &cases[it]);
        Standing {
            leaders: those(&|case| !cases[ranked[0]].beats(case, own.len())),
            ahead: those(&|case| mark.map_or(pay(case).is_some_and(|it| is_gain(&it)), |it| case.beats(it, own.len()))),
            behind: those(&|case| {
                mark.map_or(pay(case).is_some_and(|it| is_loss(&it)), |it| it.beats(case, own.len()))
            }),
            metric: metric.clone(),
            character: character.cloned(),
            ranked,
            yardstick,
        }
    };
    groups.iter().flat_map(|(metric, all)| all.iter().map(|(who, own)| standing(metric, *who, own))).collect()
}

impl Standing {
    /// All but the yardstick, from the best to the worst.
    pub fn rivals(&self) -> Vec<usize> {
        self.ranked.iter().copied().filter(|it| Some(*it) != self.yardstick).collect()
    }

    /// Whether no case can be told from another.
    pub fn is_tie(&self) -> bool {
        self.leaders.len() == self.ranked.len()
    }
}
