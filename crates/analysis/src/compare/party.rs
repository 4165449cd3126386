//! The stock characters that every system is given, and how they are set to work.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::IndexSet;
use serde::Serialize;

use super::System;
use crate::economy::supplied;
use crate::run::{Inquiry, Settings};
use crate::{Action, ActivityInfo, Attribute, Benchmarks, Build, LEVEL, Reward, Runner, Shared, Tried, Variant};
use downtime_engine::Method;
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::Deed;
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Character, NoFiles, Pair, class_names};

const WEEKS_IN_A_YEAR: u32 = 52;

pub(super) struct Party<'a> {
    pub systems: &'a [System],
    pub runner: Runner<'a>,
    pub benchmarks: Benchmarks<'a>,
    /// Whether any system is for the game of the basics. If none is, the party is one character with the rulebook's
    /// starting numbers, unless the designer names classes or levels.
    pub is_basic_game: bool,
    pub classes: Vec<String>,
    pub levels: Vec<u32>,
    /// Whether the designer chose them.
    pub chose_classes: bool,
    pub chose_levels: bool,
    /// For each system, a case with the designer's changes to every character, and nothing to do.
    starts: Vec<Variant>,
    libraries: Vec<Shared<Library>>,
}

/// A stock character. In another game it may have no class, which is empty, and no level, which is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct StockCharacter {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    #[serde(skip_serializing_if = "is_no_level")]
    pub level: u32,
}

pub(super) fn is_no_level(level: &u32) -> bool {
    *level == 0
}

impl StockCharacter {
    /// Who made a run.
    pub(super) fn of(run: &Tried) -> Self {
        let who = &run.variant.who;
        let class = who.class().map(ToString::to_string).unwrap_or_default();
        Self { class, level: who.number(LEVEL).unwrap_or(0) as u32 }
    }

    fn build(&self) -> Build {
        let class = (!self.class.is_empty()).then(|| Attribute::Class(Name::new(&self.class)));
        let level = (self.level > 0).then(|| Attribute::Number(Name::new(LEVEL), self.level.into()));
        Build::default().and(class).and(level)
    }
}

/// Where a figure comes from.
#[derive(Clone, Debug, Serialize)]
pub struct Source {
    pub method: Method,
    pub trials: Option<u64>,
    /// Whether it rests on a stand-in table.
    pub stand_in: bool,
    /// What the character was given in order to qualify.
    pub granted: Vec<String>,
}

impl fmt::Display for StockCharacter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.level > 0 {
            write!(out, "level {} ", self.level)?;
        }
        out.write_str(if self.class.is_empty() { "character" } else { &self.class })
    }
}

impl Source {
    /// `run` is what came of playing `asked`.
    pub(super) fn new(asked: &Variant, run: &Tried) -> Option<Self> {
        let gifts = run.variant.who.0.iter().filter(|it| !asked.who.0.contains(it)).filter_map(|gift| match gift {
            Attribute::Skill(name) | Attribute::Trait(name) => Some(name.words()),
            Attribute::Stock(name, _) => Some(format!("a supply of {}", name.words())),
            _ => None,
        });
        let givens =
            run.variant.steps[0].options.iter().filter(|(name, _)| !asked.steps[0].options.contains_key(*name));
        let granted = gifts.chain(givens.map(|(name, value)| format!("{} {}", name.words(), value.text))).collect();
        let figures = run.figures()?;
        Some(Self { method: figures.method, trials: figures.trials, stand_in: run.rests_on_stand_in(), granted })
    }
}

impl<'a> Party<'a> {
    /// The designer's changes to a character apply wherever a rulebook knows the name.
    pub fn new(
        systems: &'a [System],
        character: &[Pair],
        settings: &Settings,
        inquiry: &'a Inquiry<'a>,
    ) -> Result<Self, Diagnostics> {
        let first = systems.first().ok_or_else(|| Diagnostic::new("there are no rulebooks to compare"))?;
        let benchmarks = Benchmarks(first.library());
        let is = |pair: &Pair, key: &str| pair.owner.is_none() && &*Name::new(pair.key.text()) == key;
        let [classes, levels] = ["class", LEVEL].map(|key| character.iter().rfind(|pair| is(pair, key)));
        let changes = || character.iter().filter(|pair| !is(pair, "class") && !is(pair, LEVEL));
        let read = |system: &System, pairs: &[Pair]| Character::from_pairs("", pairs, system.library(), &NoFiles);
        let suits = |system: &System, pair: &Pair| read(system, std::slice::from_ref(pair)).map(drop);
        for pair in changes() {
            if is(pair, "foundry") {
                let problem = Diagnostic::at(&pair.key, "a comparison uses stock characters, and not an export");
                return Err(problem.help("choose them by class and level").into());
            }
            if systems.iter().all(|system| suits(system, pair).is_err()) {
                suits(first, pair)?;
            }
        }
        let is_basic_game = systems.iter().any(System::is_basic_game);
        let has_classes = is_basic_game || classes.is_some();
        let start = |system: &System| {
            let own: Vec<Pair> = changes().filter(|pair| suits(system, pair).is_ok()).cloned().collect();
            let name = if has_classes { "" } else { Character::UNNAMED }.to_owned();
            read(system, &own).map(|(character, _)| system.start(Character { name, ..character }))
        };
        let top = benchmarks.ceilings().level;
        let classes = classes.map(|pair| listed(pair, |at, text| class(at, text, systems))).transpose()?;
        let levels = levels.map(|pair| listed(pair, |at, text| level(at, text, top))).transpose()?;
        Ok(Self {
            systems,
            runner: Runner::new(Settings { days_worked: true, timeline: false, ..*settings }, inquiry),
            benchmarks,
            chose_classes: classes.is_some(),
            chose_levels: levels.is_some(),
            is_basic_game,
            classes: classes.unwrap_or_else(|| if is_basic_game { benchmarks.classes() } else { vec![String::new()] }),
            levels: levels.unwrap_or_else(|| if is_basic_game { benchmarks.levels() } else { vec![0] }),
            libraries: systems.iter().map(|system| Shared::new(system.library().clone())).collect(),
            starts: systems.iter().map(start).collect::<Result<_, _>>()?,
        })
    }

    /// The level that verdicts are given at: the middle one, or the lower of two.
    pub fn usual_level(&self) -> u32 {
        self.levels[(self.levels.len() - 1) / 2]
    }

    /// Who tries whatever names no character of its own.
    pub fn usual_member(&self) -> StockCharacter {
        StockCharacter { class: self.classes[0].clone(), level: self.usual_level() }
    }

    /// A search costs more than all the rest, so it is made at several levels only if the designer names them.
    pub fn searched_levels(&self) -> Vec<u32> {
        if self.chose_levels { self.levels.clone() } else { vec![self.usual_level()] }
    }

    /// Each class at each level, lowest level first.
    pub fn members(&self) -> Vec<StockCharacter> {
        let at = |&level: &u32| self.classes.iter().map(move |class| StockCharacter { class: class.clone(), level });
        self.levels.iter().flat_map(at).collect()
    }

    /// A character with nothing to do. Its names leave the rulebook out, so that two versions meet the same dice.
    pub fn start(&self, system: &System, who: &StockCharacter) -> Variant {
        let place = self.systems.iter().position(|it| it.name == system.name).unwrap_or_default();
        let mut start = self.starts[place].by(&who.build());
        // Every system gets the same character, so one that lacks the class borrows it from the first that has it.
        let has_class = |system: &System| class_names(system.library()).contains(&&*who.class);
        let lender = self.systems.iter().position(has_class).filter(|_| !has_class(system));
        start.class_from = lender.map(|lender| self.libraries[lender].clone());
        start
    }

    /// One attempt, at the system's activity of that name.
    pub fn once(&self, system: &System, who: &StockCharacter, action: &Action) -> Variant {
        self.start(system, who).doing([Action { rulebook: system.book.name.clone(), ..action.once() }])
    }

    /// A year of attempts.
    pub fn year(&self, system: &System, who: &StockCharacter, action: &Action) -> Variant {
        let action = Action { rulebook: system.book.name.clone(), times: None, ..action.clone() };
        self.start(system, who).doing([action]).lasting(Some(WEEKS_IN_A_YEAR))
    }

    /// A year of an income, or one attempt at anything else.
    pub fn spell(&self, system: &System, who: &StockCharacter, action: &Action) -> Variant {
        let is_income = system.book.activities.get(&action.activity).is_some_and(|it| it.is_income());
        if is_income { self.year(system, who, action) } else { self.once(system, who, action) }
    }

    /// The score that a system is judged by: its own, or else that of the first system to have one.
    pub fn reward(&self, system: &System) -> Reward {
        let score = [system].into_iter().chain(self.systems).find_map(|it| it.book.score.as_ref());
        score.map_or(Reward::Gold, |score| Reward::Score(score.to_string()))
    }

    /// Plays one attempt, with a supply of anything that it uses up.
    pub fn attempt(&self, variant: &Variant) -> Result<Tried, Diagnostic> {
        let (run, step) = (self.play(variant)?, &variant.steps[0]);
        let book = variant.library().get(&step.rulebook).filter(|_| run.idles());
        let all = book.map(|book| ActivityInfo::all(variant.library(), book)).unwrap_or_default();
        // In the game of the basics, and for whatever earns, goods have a price and a free supply would mislead.
        let free = all.iter().find(|it| *it.name() == step.activity && !it.is_basic_game && !it.does(Deed::Earn));
        Ok(free.map(|activity| supplied(&self.runner, &run.variant, activity)).unwrap_or(run))
    }

    /// Runs it with any training or trait that it requires. What takes no time cannot fill a year, and is run once.
    pub fn play(&self, variant: &Variant) -> Result<Tried, Diagnostic> {
        self.runner.qualified(variant, false).checked().or_else(|problem| {
            let once = variant.times(1).rebased(|case| case.strategy.until = None);
            Some(self.runner.qualified(&once, false)).filter(Tried::takes_no_time).ok_or(problem)
        })
    }
}

/// The values between the commas, each once.
fn listed<T: Ord>(pair: &Pair, read: impl Fn(&Span, &str) -> Result<T, Diagnostic>) -> Result<Vec<T>, Diagnostic> {
    let values = pair.value.text().split(',').map(|text| read(&pair.value, text.trim()));
    Ok(Vec::from_iter(values.collect::<Result<BTreeSet<T>, _>>()?))
}

fn class(span: &Span, text: &str, systems: &[System]) -> Result<String, Diagnostic> {
    let known: IndexSet<&str> = systems.iter().flat_map(|system| class_names(system.library())).collect();
    let name = Name::new(text);
    if known.contains(&*name) { Ok(name.to_string()) } else { Err(Diagnostic::unknown(span, "class", &name, known)) }
}

fn level(span: &Span, text: &str, top: i64) -> Result<u32, Diagnostic> {
    text.parse().ok().filter(|level: &u32| (1..=top).contains(&i64::from(*level))).ok_or_else(|| {
        Diagnostic::at(span, format!("`{text}` is not a level from 1 to {top}")).help("write them like `1,5,11`")
    })
}
