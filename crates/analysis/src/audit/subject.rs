//! The characters and options that one activity is tried with, and what it does for them.

use std::ops::RangeInclusive;

use indexmap::IndexSet;

use super::choices::settings;
use super::standing::Yardstick;
use super::survey::Survey;
use super::{Fault, Finding, Omission, Severity};
use crate::economy::{is_kind_of, supplied};
use crate::thresholds::{Confidence, MOST_LISTED, NOTICEABLE, hangs_on_rare_outcomes};
use crate::{
    ActivityInfo, Attribute, Benchmarks, Breadth, Build, ByFigure, LEVEL, Metric, Needs, OpenOption, Reading, Reward,
    Runner, Tried, Variant, combinations, whole,
};
use downtime_engine::{Line, parallel};
use downtime_rules::language::Name;
use downtime_rules::language::syntax::PossessionKind;
use downtime_rules::rulebook::{Deed, Input};

/// An ordinary character, a skilled one and the best of a party.
pub(super) const PARTY: usize = 3;
/// How far a rulebook's own number is raised for a capable character, for a master, and at the top of a curve.
const CAPABLE_RAISE: i64 = 1;
const MASTER_RAISE: i64 = 3;
pub(super) const TOP_RAISE: i64 = 4;
const MOST_PROFILED_CHOICES: usize = 12;

/// An activity under audit.
pub(super) struct Subject<'a> {
    pub runner: &'a Runner<'a>,
    pub activity: &'a ActivityInfo<'a>,
    /// All of the rulebook's.
    pub all: &'a [ActivityInfo<'a>],
    /// What it is judged by.
    pub reward: Reward,
    pub yardstick: Yardstick,
    pub needs: Needs,
    pub survey: Survey,
    /// Someone with nothing but what the activity requires, with the default options.
    pub ordinary: Tried,
    /// The same for each of the party.
    pub party: Vec<Tried>,
    /// If it is judged by the week, each of the party with the settings that were tried, and with the best of them.
    pub explored: Vec<Vec<Tried>>,
    pub best: Vec<Tried>,
    /// A beginner who is trained for it, and as gifted as the best of the stock party.
    pub capable: Build,
    /// The same at the last level that is compared.
    pub master: Build,
    pub options: Vec<OpenOption>,
}

/// What an activity does, whether or not anything is wrong with it.
#[derive(Clone, Debug)]
pub struct Profile {
    pub name: Name,
    pub about: Option<String>,
    pub is_income: bool,
    /// Whether it can be done over and over for its reward, with no other activity to supply it.
    pub is_rated: bool,
    pub reward: Reward,
    pub line: Line,
    /// An ordinary character with the default options.
    pub usual: Tried,
    /// The same with no quantiles, as the findings quote it.
    pub judged: Tried,
    /// A capable character, with the defaults and then with each other choice.
    pub choices: Vec<Tried>,
    /// If it is rated, a skilled character with the options that give most.
    pub best: Option<Tried>,
    /// `None` unless it reads something that grows.
    pub growth: Option<Growth>,
    /// Whether it started in any run. If not, the audit shows nothing about it.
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

/// One attempt, unless it is done for gold or the score and a year of it pays at another rate.
fn shortest_run(runner: &Runner, start: &Variant, activity: &ActivityInfo) -> Tried {
    let (once, reward) = (supplied(runner, &start.doing([activity.usual.once()]), activity), activity.reward());
    let remembers = [Deed::Keep, Deed::Learn].into_iter().any(|it| activity.does(it))
        || [Input::Purse, Input::Clock, Input::Tally].into_iter().any(|it| activity.reads(it));
    let pays = activity.is_income() || reward != Reward::Gold || is_earner(activity, &once);
    if !pays || uses_supplies(activity, &once) || once.takes_no_time() || !(remembers || once.is_cut()) {
        return once;
    }
    let year = runner.run(&once.variant.doing([activity.usual.clone()]));
    let is_alike = reward.of(&once).zip(reward.of(&year)).is_some_and(|(once, year)| {
        !Confidence::Shown.differ(once, year) && (once.mean - year.mean).abs() <= NOTICEABLE * year.mean.abs()
    });
    if is_alike && !activity.reads(Input::Purse) { once } else { year }
}

/// Whether it is done for the gold, though it is not marked as an income.
fn is_earner(activity: &ActivityInfo, run: &Tried) -> bool {
    let is_project = activity.does(Deed::Learn) || !activity.syntax.purposes.is_empty();
    !is_project && run.figures().is_some_and(|figures| figures.gold.max > 0.0)
}

fn uses_supplies(activity: &ActivityInfo, run: &Tried) -> bool {
    run.variant
        .who
        .0
        .iter()
        .any(|it| matches!(it, Attribute::Stock(stock, _) if activity.takes().any(|it| is_kind_of(stock, it))))
}

/// The stocks that have a price, that something is made of, or that no rule looks at. Any other may be a burden.
fn goods(all: &[ActivityInfo]) -> Vec<(Name, bool)> {
    let stocks = all[0].book.possessions.iter().filter(|(_, it)| it.kind == PossessionKind::Stock);
    let is_good = |stock: &Name| {
        let gives_more = |it: &&ActivityInfo| it.does(Deed::Earn) || it.gathers().next().is_some();
        all.iter().all(|it| !it.reads_stock(stock))
            || all.iter().filter(gives_more).any(|it| it.uses_up().any(|it| it == stock))
    };
    stocks
        .map(|(name, it)| (name.clone(), it.worth.is_some()))
        .filter(|(name, is_priced)| *is_priced || is_good(name))
        .collect()
}

impl<'a> Subject<'a> {
    /// `start` has no character and no steps.
    pub fn new(
        runner: &'a Runner<'a>,
        start: &Variant,
        activity: &'a ActivityInfo<'a>,
        all: &'a [ActivityInfo<'a>],
    ) -> Self {
        let (ordinary, reward) = (shortest_run(runner, start, activity), activity.reward());
        let pays = activity.is_income() || reward != Reward::Gold || is_earner(activity, &ordinary);
        let is_rated = pays && !uses_supplies(activity, &ordinary);
        let (capable, master, party, explored, best) = Default::default();
        let mut subject = Self {
            yardstick: Yardstick { reward: reward.clone(), is_rated, goods: goods(all) },
            needs: activity.needs(),
            survey: Survey::new(activity, all, start.base(), 2),
            options: OpenOption::all(&ordinary.variant, Breadth::Modest),
            runner,
            activity,
            all,
            reward,
            ordinary,
            party,
            explored,
            best,
            capable,
            master,
        };
        let levels = subject.benchmarks().levels();
        subject.capable = subject.gifted(levels[0], CAPABLE_RAISE);
        subject.master = subject.gifted(levels[levels.len() - 1], MASTER_RAISE);
        subject.party =
            Vec::from_iter((0..PARTY).map(|rank| subject.tried_by(&subject.gifts_at(rank), subject.usual())));
        if is_rated {
            (subject.explored, subject.best) =
                parallel::each(&subject.party, |run| subject.explore(run)).into_iter().unzip();
        }
        subject
    }

    pub fn bonus_at(&self, rank: usize) -> i64 {
        let ceilings = self.benchmarks().ceilings();
        [0, ceilings.skilled_bonus, ceilings.bonus][rank]
    }

    /// What one of the party has that bears on it. Where it makes checks, a bonus stands for scores and training.
    pub fn gifts_at(&self, rank: usize) -> Build {
        let levels = self.benchmarks().levels();
        let mut gifts = match rank {
            0 => return Build::default(),
            1 => self.gifted(levels[1.min(levels.len() - 1)], CAPABLE_RAISE),
            _ => self.master.clone(),
        };
        if self.activity.reads(Input::FlatBonus) && self.activity.is_basic_game {
            gifts.0.retain(|it| match it {
                Attribute::Number(name, _) if &**name == LEVEL => self.survey.mentions.contains(name),
                Attribute::Number(name, _) => !self.activity.is_basic(name),
                _ => false,
            });
            gifts = gifts.with(Attribute::Bonus(self.bonus_at(rank)));
        }
        gifts
    }

    /// The options in pairs, and then each value of each from the best of those.
    fn explore(&self, usual: &Tried) -> (Vec<Tried>, Tried) {
        let options = Vec::from_iter(self.weighed());
        let merit = |run: &&Tried| {
            self.reward.of(run).map_or(f64::MIN, |rate| rate.low() - 1e-9 * run.variant.complexity() as f64)
        };
        let mut runs = self.runner.run_all(&settings(&usual.variant, &options));
        for option in options.iter().filter(|option| !option.parameter.is_listed()) {
            let leader = runs.iter().max_by_figure(merit).unwrap_or(usual);
            runs.extend(self.runner.run_all(&option.variants(&leader.variant)));
        }
        let best = runs.iter().max_by_figure(merit).unwrap_or(usual).clone();
        (runs, best)
    }

    /// The options that are a choice between ways of doing the same thing. Which skill to use depends on the
    /// character, and what a project is for, such as an item's rarity, on what the player wants.
    pub fn weighed(&self) -> impl Iterator<Item = &OpenOption> {
        let (book, goals) = (self.activity.book, self.benchmarks().goals());
        let is_skill = |name: Name| book.skills.contains_key(&name) || book.ability(&name).is_some();
        self.options.iter().filter(move |option| {
            let is_outcome = goals.iter().filter_map(|goal| goal.family.as_ref()).any(|(purpose, name, _)| {
                *name == option.name && self.activity.syntax.purposes.iter().any(|it| it.name == *purpose)
            });
            let names = option
                .variants(self.usual())
                .into_iter()
                .filter_map(|it| it.steps[0].options.get(&option.name)?.name());
            !is_outcome && !names.chain(option.parameter.now.iter().filter_map(|it| it.name())).any(is_skill)
        })
    }

    /// Whether the player chooses how much to put in.
    pub fn has_stake(&self) -> bool {
        self.options.iter().any(|option| option.parameter.is_money())
    }

    /// Whether it had to be given some stock.
    pub fn is_supplied(&self) -> bool {
        self.usual().who.0.iter().any(|it| matches!(it, Attribute::Stock(..)))
    }

    /// Whether it is meant as a way to gold or to the score, and needs nothing else to be done first.
    pub fn is_living(&self) -> bool {
        (self.activity.is_income() || self.reward != Reward::Gold) && !self.is_supplied()
    }

    /// The ordinary character with the default options.
    pub fn usual(&self) -> &Variant {
        &self.ordinary.variant
    }

    /// A run's reward for each week, or 0.
    pub fn rate(&self, run: &Tried) -> f64 {
        run.mean(&self.reward.rate())
    }

    /// A fault in how it gives its reward.
    pub fn finding(&self, fault: Fault, severity: Severity, line: Line, evidence: Vec<Tried>) -> Finding {
        Finding::new(fault, &self.reward, severity, line, evidence)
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
        let at = |class: &str, level| {
            let held = self.usual().who.0.iter().filter(|it| matches!(it, Attribute::Stock(..) | Attribute::Purse(_)));
            self.runner.qualified(&self.usual().by(&Build::stock(class, level).and(held.cloned())), false)
        };
        // Of two who are as quick, the better is the one who had to be given less.
        let merit = |run: Tried| match self.yardstick.is_rated {
            true => Some(self.reward.of(&run)?.mean),
            false => Some(-run.played().map(|_| run.mean(&Metric::Days))? - run.variant.who.0.len() as f64 * 1e-6),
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

    /// That character's run, or the ordinary one's where a gift gets in the way, as in learning what is already known.
    pub fn tried_by(&self, who: &Build, variant: &Variant) -> Tried {
        let own = supplied(self.runner, &variant.by(who), self.activity);
        if own.figures().is_some() { own } else { supplied(self.runner, &variant.by(&Build::default()), self.activity) }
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
        let is_unknown = self.yardstick.is_rated && is_rare && !self.reward.is_gained(run) && !self.reward.is_lost(run);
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

    /// Each value of each option in turn, and for a project their settings together.
    pub fn variants(&self) -> impl Iterator<Item = Variant> {
        let singly = self.options.iter().flat_map(|option| option.variants(self.usual()));
        let together = combinations(self.usual(), &self.options).filter(|_| !self.activity.is_income());
        self.choices().into_iter().chain(singly).chain(together.into_iter().flatten())
    }

    /// `shown` makes the runs whose spread is shown, and not only their means.
    pub fn profile(&self, shown: &Runner) -> Profile {
        let choices = Vec::from_iter(self.choices().into_iter().take(MOST_PROFILED_CHOICES));
        let choices =
            parallel::some(&choices, |it| Some(self.tried_by(&self.capable, it)).filter(|it| it.played().is_some()));
        let mut growth = self.by_level(&self.benchmarks().levels()).or_else(|| self.by_own_number());
        growth.iter_mut().for_each(|growth| growth.points.retain(|(_, run)| run.played().is_some()));
        Profile {
            name: self.activity.name().clone(),
            about: self.activity.syntax.about.clone(),
            is_income: self.activity.is_income(),
            is_rated: self.yardstick.is_rated,
            reward: self.reward.clone(),
            line: Line::from(&self.activity.syntax.name.span),
            usual: shown.run(self.usual()),
            judged: self.ordinary.clone(),
            best: self.best.get(1).cloned(),
            was_run: self.party.iter().chain(&choices).any(|run| run.started(0)),
            choices,
            growth,
        }
    }
}
