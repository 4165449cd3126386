//! The characters and options that one activity is tried with, and what it does for them.

use std::ops::RangeInclusive;

use indexmap::IndexSet;

use super::{Fault, Finding, Omission, Severity};
use crate::search::combinations;
use crate::thresholds::{MOST_LISTED, hangs_on_rare_outcomes};
use crate::{
    ActivityInfo, Attribute, Benchmarks, Breadth, Build, ByFigure, LEVEL, Needs, OpenOption, Reading, Reward, Runner,
    Tried, Variant, whole,
};
use downtime_engine::{Line, parallel};
use downtime_rules::language::Name;
use downtime_rules::language::syntax::PossessionKind;

/// How far a rulebook's own number is raised for a capable character, for a master, and at the top of a curve.
const CAPABLE_RAISE: i64 = 1;
const MASTER_RAISE: i64 = 3;
pub(super) const TOP_RAISE: i64 = 4;
const MOST_PROFILED_CHOICES: usize = 12;

/// An activity under audit.
#[derive(Clone)]
pub(super) struct Subject<'a> {
    pub runner: &'a Runner<'a>,
    pub activity: &'a ActivityInfo<'a>,
    /// What it is judged by.
    pub reward: Reward,
    pub needs: Needs,
    /// Someone with nothing but what the activity requires, with the default options.
    pub ordinary: Tried,
    /// A beginner who is trained for it, and as gifted as the best of the stock party.
    pub capable: Build,
    /// The same at the last level that is compared.
    pub master: Build,
    pub options: Vec<OpenOption>,
    pub growth: Option<Growth>,
}

/// What an activity does, whether or not anything is wrong with it.
#[derive(Clone, Debug)]
pub struct Profile {
    pub name: Name,
    pub about: Option<String>,
    pub is_income: bool,
    pub reward: Reward,
    pub line: Line,
    /// An ordinary character with the default options.
    pub usual: Tried,
    /// A capable character, with the defaults and then with each other choice.
    pub choices: Vec<Tried>,
    /// `None` unless it reads something that grows.
    pub growth: Option<Growth>,
    /// Whether it started in any run, alone or in a chain. If not, the audit shows nothing about it.
    pub was_run: bool,
}

impl Profile {
    pub fn runs(&self) -> impl Iterator<Item = &Tried> + Clone {
        let grown = self.growth.iter().flat_map(|growth| &growth.points).map(|(_, run)| run);
        [&self.usual].into_iter().chain(&self.choices).chain(grown)
    }
}

/// The default options as a character grows.
#[derive(Clone, Debug)]
pub struct Growth {
    /// The level, or a number of the rulebook's own.
    pub by: Name,
    /// The stock class that does best, where it is by level.
    pub class: Option<String>,
    pub points: Vec<(i64, Tried)>,
}

/// From a number's starting value to so much more, within its limits.
pub(super) fn raised(range: &RangeInclusive<i64>, by: i64) -> RangeInclusive<i64> {
    *range.start()..=(range.start() + by).min(*range.end())
}

impl<'a> Subject<'a> {
    /// `start` has no character and no steps.
    pub fn new(runner: &'a Runner<'a>, start: &Variant, activity: &'a ActivityInfo<'a>) -> Self {
        let mut ordinary = runner.qualified(&start.doing([activity.shortest_for_pay()]), true);
        if activity.is_income() && ordinary.is_cut() && !ordinary.idles() {
            // One attempt that may not end shows no pay, so it is given the year that a run would give it.
            ordinary = runner.run(&ordinary.variant.doing([activity.usual.clone()]));
        }
        let (needs, options) = (activity.needs(), OpenOption::all(&ordinary.variant, Breadth::Modest));
        let (capable, master) = Default::default();
        let reward = activity.reward();
        let mut subject = Self { runner, activity, reward, needs, ordinary, capable, master, options, growth: None };
        subject.ordinary = subject.supplied(subject.ordinary.clone());
        let levels = subject.benchmarks().levels();
        subject.capable = subject.gifted(levels[0], CAPABLE_RAISE);
        subject.master = subject.gifted(levels[levels.len() - 1], MASTER_RAISE);
        subject.growth = subject.by_level(&levels).or_else(|| subject.by_own_number());
        subject
    }

    /// The ordinary character with the default options.
    pub fn usual(&self) -> &Variant {
        &self.ordinary.variant
    }

    /// Whether it is judged by its reward for each week, as an income or a way to the score is.
    pub fn is_rated(&self) -> bool {
        self.activity.is_income() || self.reward != Reward::Gold
    }

    /// A run's reward for each week, or 0.
    pub fn rate(&self, run: &Tried) -> f64 {
        run.mean(&self.reward.rate())
    }

    /// A fault in how it gives its reward.
    pub fn finding(&self, fault: Fault, severity: Severity, line: Line, evidence: Vec<Tried>, size: f64) -> Finding {
        Finding { reward: self.reward.clone(), ..Finding::new(fault, severity, line, evidence, size) }
    }

    pub fn benchmarks(&self) -> Benchmarks<'_> {
        Benchmarks(self.usual().library())
    }

    pub fn is_ability(&self, name: &Name) -> bool {
        self.activity.book.possessions.get(name).is_some_and(|found| found.kind == PossessionKind::Ability)
    }

    /// Someone trained for it, at this level, with the rulebook's own numbers raised by so much.
    fn gifted(&self, level: u32, raise: i64) -> Build {
        let stock = |class: &String| self.usual().stock_character(class, level).ok();
        let party = Vec::from_iter(self.benchmarks().classes().iter().filter_map(stock));
        let scores = party.iter().flat_map(|it| &it.possessions).filter(|(name, _)| self.is_ability(name));
        let best_score = scores.filter_map(|(_, score)| whole(score)).max();
        let numbers = self.needs.numbers.iter().filter_map(|(name, range)| {
            let value = match self.activity.is_basic(name) {
                true if self.is_ability(name) => best_score?,
                true => (&**name == LEVEL).then_some(level.into())?,
                false => *raised(range, raise).end(),
            };
            (value > *range.start()).then(|| Attribute::Number(name.clone(), value))
        });
        let listed = self.needs.listed_skills.iter().take(usize::from(self.needs.skills.is_empty()));
        Build::default().and(numbers).and(self.needs.skills.iter().chain(listed).cloned().map(Attribute::Skill))
    }

    /// The member of the stock party who does best at it, at each level.
    fn by_level(&self, levels: &[u32]) -> Option<Growth> {
        self.needs.numbers.iter().find(|(name, _)| self.activity.is_basic(name))?;
        let at = |class: &str, level| self.runner.qualified(&self.usual().by(&Build::stock(class, level)), false);
        // Of two who are as quick, the better is the one who had to be given less.
        let merit = |run: Tried| match self.is_rated() {
            true => Some(self.reward.of(&run)?.mean),
            false => Some(-run.played()?.days.mean - run.variant.who.0.len() as f64 * 1e-6),
        };
        let classes = self.benchmarks().classes();
        let able = parallel::some(&classes, |class| Some((class, merit(at(class, levels[(levels.len() - 1) / 2]))?)));
        let (class, _) = able.into_iter().rev().max_by_figure(|it| it.1)?;
        let points = parallel::each(levels, |&level| (level.into(), at(class, level)));
        Some(Growth { by: Name::new(LEVEL), class: Some(class.clone()), points })
    }

    fn by_own_number(&self) -> Option<Growth> {
        let (name, range) = self.needs.numbers.iter().find(|(name, _)| !self.activity.is_basic(name))?;
        let values = Vec::from_iter(raised(range, TOP_RAISE));
        let point =
            |&value: &i64| (value, self.runner.run(&self.usual().given(Attribute::Number(name.clone(), value))));
        Some(Growth { by: name.clone(), class: None, points: parallel::each(&values, point) })
    }

    pub fn grown(&self) -> impl Iterator<Item = &Tried> {
        self.growth.iter().flat_map(|growth| &growth.points).map(|(_, run)| run)
    }

    /// The default options for the ordinary character, for each that grows, and last for the master.
    pub fn everyone(&self) -> Vec<Tried> {
        let master = self.tried_by(&self.master, self.usual());
        [&self.ordinary].into_iter().chain(self.grown()).cloned().chain([master]).collect()
    }

    /// That character's run, or the ordinary one's where a gift gets in the way, as in learning what is already known.
    pub fn tried_by(&self, who: &Build, variant: &Variant) -> Tried {
        let own = self.runner.qualified(&variant.by(who), true);
        let plain = || self.runner.qualified(&variant.by(&Build::default()), true);
        self.supplied(if own.figures().is_some() { own } else { plain() })
    }

    /// Only a project is given supplies, as a rate would leave out the time that they take to come by.
    fn supplied(&self, run: Tried) -> Tried {
        let is_free = !self.is_rated() && !self.activity.is_basic_game && !self.activity.yields(&Reward::Gold);
        if is_free { crate::economy::supplied(self.runner, &run.variant, self.activity) } else { run }
    }

    /// The same character and activity, with the options that give most.
    pub fn at_best(&self, run: &Tried) -> Tried {
        self.runner.at_best(&run.variant, &|run| self.reward.of(run))
    }

    /// The median of the incomes that pay this character anything, each with its defaults.
    pub fn wage(&self, who: &Build, incomes: &[Variant]) -> Option<Tried> {
        let paying = incomes.iter().map(|it| self.runner.run(&it.by(who))).filter(|run| self.reward.is_gained(run));
        let paying = paying.sorted_by_figure(|run| self.rate(run));
        paying.get(paying.len().checked_sub(1)? / 2).cloned()
    }

    /// Those that list their values.
    pub fn listed(&self) -> impl Iterator<Item = &OpenOption> {
        self.options.iter().filter(|option| option.parameter.is_listed())
    }

    pub fn omissions(&self) -> impl Iterator<Item = Omission> {
        let (activity, run) = (|| self.activity.name().to_string(), &self.ordinary);
        let is_rare = match self.reward {
            Reward::Gold => run.figures().is_some_and(hangs_on_rare_outcomes),
            _ => self.reward.of(run).is_some_and(|rate| Reading::from(rate).is_vague()),
        };
        let is_unknown = self.is_rated() && is_rare && !self.reward.is_gained(run) && !self.reward.is_lost(run);
        let long_lists = self.listed().filter(|it| it.is_cut_short());
        let values = long_lists.map(move |it| Omission::Values {
            activity: activity(),
            option: it.name.to_string(),
            tried: MOST_LISTED,
        });
        values.chain(is_unknown.then(|| Omission::Pay { activity: activity() }))
    }

    /// The defaults, then each other value of each option that lists its values.
    pub fn choices(&self) -> Vec<Variant> {
        let listed = self.listed().flat_map(|option| option.variants(self.usual()));
        Vec::from_iter(std::iter::once(self.usual().clone()).chain(listed).collect::<IndexSet<_>>())
    }

    /// Each value of each option in turn, and for a project every combination of them if there are few.
    pub fn variants(&self) -> impl Iterator<Item = Variant> {
        let singly = self.options.iter().flat_map(|option| option.variants(self.usual()));
        let together = combinations(self.usual(), &self.options).filter(|_| !self.activity.is_income());
        self.choices().into_iter().chain(singly).chain(together.into_iter().flatten())
    }

    /// `runs` are those that show something of the rulebook.
    pub fn profile(&self, runs: &[Tried]) -> Profile {
        let choices = Vec::from_iter(self.choices().into_iter().take(MOST_PROFILED_CHOICES));
        let choices =
            parallel::some(&choices, |it| Some(self.tried_by(&self.capable, it)).filter(|it| it.played().is_some()));
        let mut growth = self.growth.clone();
        growth.iter_mut().for_each(|growth| growth.points.retain(|(_, run)| run.played().is_some()));
        let ran_it = |run: &Tried| {
            let mut steps = run.variant.steps.iter().enumerate();
            run.variant.shares_base(self.usual())
                && steps.any(|(place, step)| step.is_same_activity(&self.activity.usual) && run.started(place))
        };
        Profile {
            name: self.activity.name().clone(),
            about: self.activity.syntax.about.clone(),
            is_income: self.activity.is_income(),
            reward: self.reward.clone(),
            line: Line::from(&self.activity.syntax.name.span),
            usual: self.ordinary.clone(),
            was_run: runs.iter().chain(&choices).any(ran_it),
            choices,
            growth,
        }
    }
}
