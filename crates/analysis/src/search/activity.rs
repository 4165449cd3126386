//! What an activity takes and gives, as far as its rules show without running them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::{Action, Benchmarks, LEVEL, Reward, whole};
use downtime_engine::Line;
use downtime_rules::language::Name;
use downtime_rules::language::syntax::{Activity, Choices, PossessionKind};
use downtime_rules::rulebook::{Deed, Effects, Input, Library, Rulebook};
use downtime_rules::scenario::Step;

/// How far above its starting value a rulebook's own number is raised to meet a requirement.
const MOST_RAISE: i64 = 19;

/// An activity, with what its rules can do.
pub struct ActivityInfo<'a> {
    library: &'a Library,
    pub book: &'a Rulebook,
    pub syntax: &'a Activity,
    effects: Effects,
    pub is_basic_game: bool,
    /// How it is done unless a search says otherwise.
    pub usual: Action,
}

/// The parts of a character that an activity may read.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub traits: Vec<Name>,
    /// Those that it names outright.
    pub skills: Vec<Name>,
    /// Those that it names only through a list, such as `tools`.
    pub listed_skills: Vec<Name>,
    /// Whole numbers and abilities, each from its starting value to the most that is worth trying.
    pub numbers: Vec<(Name, RangeInclusive<i64>)>,
}

impl<'a> ActivityInfo<'a> {
    pub fn all(library: &'a Library, book: &'a Rulebook) -> Vec<Self> {
        let is_basic_game = library.is_basic_game(book);
        let info = |syntax: &'a Arc<Activity>| {
            let (usual, effects) = (Action::new(&book.name, &syntax.name.name), library.effects(book, syntax));
            Self { library, book, syntax, usual, effects, is_basic_game }
        };
        book.activities.values().map(info).collect()
    }

    pub fn name(&self) -> &'a Name {
        &self.syntax.name.name
    }

    pub fn is_income(&self) -> bool {
        self.syntax.is_income()
    }

    pub fn moves(&self, name: &str) -> bool {
        self.effects.moves(&Name::new(name))
    }

    /// Whether it may change a stock or a number.
    pub fn changes(&self, name: &Name) -> bool {
        self.effects.changes.contains(name)
    }

    /// Whether it may add to a stock, a number or a tally. Only of a stock do the rules show that it is never added to.
    pub fn raises(&self, name: &str) -> bool {
        self.moves(name) && (self.effects.gives.contains(name) || !self.effects.takes.contains(name))
    }

    /// The rulebook's score if it raises that, and otherwise gold.
    pub fn reward(&self) -> Reward {
        let score = self.book.score.as_ref().filter(|score| self.raises(score));
        score.map_or(Reward::Gold, |score| Reward::Score(score.to_string()))
    }

    pub fn yields(&self, reward: &Reward) -> bool {
        reward.score().map_or(self.does(Deed::Earn), |score| self.raises(score))
    }

    /// The first statement that gives a reward, as far as that is known, or else the activity's own line.
    pub fn line_of(&self, reward: &Reward) -> Line {
        self.line(reward.score().map_or(Deed::Earn, |score| match self.book.tallies.contains_key(score) {
            true => Deed::Tally(Name::new(score)),
            false => Deed::Change(Name::new(score)),
        }))
    }

    pub fn does(&self, deed: Deed) -> bool {
        self.effects.does(&deed)
    }

    pub fn reads(&self, input: Input) -> bool {
        self.effects.reads(&input)
    }

    /// Whether it reads a tally, or something that another activity gives.
    pub fn follows_from(&self, all: &[Self]) -> bool {
        let mut given = all.iter().filter(|other| other.usual != self.usual).flat_map(|other| &other.effects.gives);
        self.reads(Input::Tally) || given.any(|stock| self.reads_stock(stock) || self.effects.takes.contains(stock))
    }

    pub fn reads_stock(&self, stock: &Name) -> bool {
        self.reads(Input::Possession(stock.clone()))
    }

    /// The first statement that does this, or else the activity's own line.
    pub fn line(&self, deed: Deed) -> Line {
        Line::from(self.effects.first(&deed).unwrap_or(&self.syntax.name.span))
    }

    /// Whether a number is one that stock characters have. Another game has no use for them, whatever it reads.
    pub fn is_basic(&self, name: &Name) -> bool {
        self.is_basic_game && self.library.is_basic(self.book, name)
    }

    pub fn needs(&self) -> Needs {
        let (book, names, ceilings) = (self.book, &self.effects.names, Benchmarks(self.library).ceilings());
        let skills: Vec<Name> = names.iter().filter(|name| book.skills.contains_key(*name)).cloned().collect();
        let listed_skills: Vec<Name> = self.effects.listed_skills.iter().cloned().collect();
        let used = if skills.is_empty() { &listed_skills[..listed_skills.len().min(1)] } else { &skills[..] };
        let behind_skills = used.iter().filter_map(|skill| book.skills.get(skill)?.as_ref());
        let held = (names.iter().chain(behind_skills))
            .filter_map(|name| book.possessions.get(name).or_else(|| book.ability(name)));
        let (mut traits, mut numbers) = (IndexSet::new(), IndexSet::new());
        for found in held {
            let name = found.name.name.clone();
            let limit = match &found.limits {
                Some(Choices::Range(_, high)) => high.as_ref().and_then(whole),
                Some(listed) => listed.values().into_iter().filter_map(whole).max(),
                None => None,
            };
            match (found.kind, found.start.as_ref().map_or(Some(0), whole)) {
                (PossessionKind::Trait, _) => drop(traits.insert(name)),
                (PossessionKind::Ability | PossessionKind::Number, Some(start)) => {
                    let top = match self.is_basic(&name) {
                        true if &*name == LEVEL => ceilings.level,
                        true if found.kind == PossessionKind::Ability => ceilings.ability,
                        _ => start.saturating_add(MOST_RAISE),
                    };
                    numbers.insert((name, start..=top.min(limit.unwrap_or(top)).max(start)));
                }
                _ => {}
            }
        }
        Needs { traits: Vec::from_iter(traits), skills, listed_skills, numbers: Vec::from_iter(numbers) }
    }

    /// Whether none of its time is work, so that it can run beside another activity.
    pub fn is_passive(&self) -> bool {
        !self.does(Deed::Work) && self.does(Deed::PassTime)
    }

    /// The shortest run that shows its weekly rate: one attempt, unless an attempt can change the next.
    pub fn shortest_for_pay(&self) -> Action {
        let remembers =
            self.does(Deed::Keep) || self.does(Deed::Learn) || self.reads(Input::Purse) || self.reads(Input::Clock);
        if remembers && self.is_income() { self.usual.clone() } else { self.usual.once() }
    }

    /// The stocks and the numbers that it changes and `other` reads, apart from a supply that `other` only uses up.
    pub fn affects<'s>(&'s self, other: &'s Self) -> impl Iterator<Item = &'s Name> {
        let is_stock = |name: &Name| self.effects.gives.contains(name) || self.effects.takes.contains(name);
        self.effects.changes.iter().filter(move |name| match is_stock(name) {
            true => other.reads_stock(name) && other.uses_up().all(|supply| supply != *name),
            false => other.effects.names.contains(*name),
        })
    }

    /// Whether a stock or a number holds a count, and not money or a name.
    pub fn is_plain_number(&self, name: &Name) -> bool {
        let found = self.book.possessions.get(name).filter(|found| found.kind != PossessionKind::Trait);
        found.is_some_and(|found| found.start.as_ref().is_none_or(|start| whole(start).is_some()))
    }

    pub fn teaches_for(&self, other: &Self) -> bool {
        self.usual != other.usual && self.does(Deed::Learn) && other.reads(Input::Training)
    }

    /// What it adds to and never takes from.
    pub fn gathers(&self) -> impl Iterator<Item = &Name> {
        self.effects.gives.difference(&self.effects.takes)
    }

    /// What it takes from and never adds to.
    pub fn uses_up(&self) -> impl Iterator<Item = &Name> {
        self.effects.takes.difference(&self.effects.gives)
    }

    /// What it may take from.
    pub fn takes(&self) -> impl Iterator<Item = &Name> {
        self.effects.takes.iter()
    }

    /// The stocks that it may take from or read.
    pub fn draws_on(&self) -> impl Iterator<Item = &Name> {
        let stocks = self.book.possessions.iter().filter(|(_, found)| found.kind == PossessionKind::Stock);
        let read = stocks.map(|(name, _)| name).filter(|name| self.reads_stock(name));
        self.takes().chain(read.filter(|name| !self.effects.takes.contains(*name)))
    }

    /// What it gives that another draws on. A stock that both of them raise and lower is only a record that they
    /// share, such as a clock.
    pub fn makes_for<'s>(&'s self, user: &'s Self) -> impl Iterator<Item = &'s Name> {
        let is_record = |stock: &Name| self.effects.takes.contains(stock) && user.effects.gives.contains(stock);
        user.draws_on().filter(move |it| self.usual != user.usual && self.effects.gives.contains(*it) && !is_record(it))
    }
}

/// The activity that a step does.
pub fn activity_of<'a>(library: &'a Library, step: &Step) -> Option<&'a Arc<Activity>> {
    library.get(&step.rulebook)?.activities.get(&step.activity)
}
