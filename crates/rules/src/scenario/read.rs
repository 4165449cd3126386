//! A whole scenario, checked against its rulebooks.

use std::sync::Arc;

use indexmap::IndexMap;

use super::analysis::{self, Analysis};
use super::campaign::Campaign;
use super::case::{Case, Changes, Character, Prices, Strategy};
use super::contents::Contents;
use super::foundry::Actor;
use super::limit::MOST_CASES;
use super::node::{Node, word};
use super::overrides::{Overrides, or_own};
use super::target::{self, Roster, Target};
use super::{character, rulings, strategy};
use crate::language::syntax::Expr;
use crate::language::{Cause, Diagnostic, Diagnostics, Problems};
use crate::quantity::display::count;
use crate::rulebook::Library;

pub(super) const KEYS: [&str; 16] = [
    "title",
    "author",
    "notes",
    "sections",
    "appendix",
    "horizon",
    "campaign",
    "trials",
    "seed",
    "rulebooks",
    "characters",
    "strategies",
    "rulings",
    "prices",
    "targets",
    "analyses",
];

#[derive(Clone, Debug)]
pub struct Scenario {
    pub title: Option<String>,
    pub author: Option<String>,
    pub notes: Option<String>,
    pub contents: Contents,
    pub horizon: Option<Expr>,
    /// By the name of the character who plays it.
    pub campaigns: IndexMap<String, Campaign>,
    pub trials: Option<u64>,
    pub seed: Option<u64>,
    pub library: Library,
    pub characters: Vec<Character>,
    pub strategies: Vec<Strategy>,
    pub changes: Changes,
    pub prices: Prices,
    pub targets: Vec<Target>,
    pub analyses: Vec<Analysis>,
    pub warnings: Diagnostics,
    /// For each strategy that lists its own characters, their places in `characters`.
    followers: Vec<Option<Vec<usize>>>,
    sources: Arc<Sources>,
    overrides: Overrides,
}

/// All that was read from files, apart from the rulebooks.
#[derive(Debug)]
pub(super) struct Sources {
    pub root: Node,
    pub actors: Vec<Actor>,
}

impl Scenario {
    pub const MOST_TRIALS: u64 = 1_000_000_000_000;

    /// Each character with each of its strategies, in the file's order.
    pub fn cases(&self) -> Vec<Case> {
        let case = |(character, strategy): (&Character, &Strategy)| self.case(character.clone(), strategy.clone());
        self.pairings().map(case).collect()
    }

    /// Any character and strategy, under this scenario's horizon or that character's campaign, and its rulings and prices.
    pub fn case(&self, character: Character, strategy: Strategy) -> Case {
        let Self { library, horizon, changes, prices, .. } = self;
        let (library, horizon, changes, prices) = (library.clone(), horizon.clone(), changes.clone(), prices.clone());
        let campaign = self.campaigns.get(&character.name).cloned();
        Case { library, character, strategy, horizon, campaign, changes, prices }
    }

    /// The same scenario with more overrides. It reads no files, so it is quick, but cannot add a rulebook or an export.
    pub fn vary(&self, more: &Overrides) -> Result<Self, Diagnostics> {
        Self::read(self.sources.clone(), self.overrides.then(more), self.library.clone(), Problems::default())
    }

    fn pairings(&self) -> impl Iterator<Item = (&Character, &Strategy)> {
        self.characters.iter().enumerate().flat_map(move |(place, character)| {
            let strategies = self.strategies.iter().zip(&self.followers);
            let own =
                strategies.filter(move |(_, listed)| listed.as_ref().is_none_or(|listed| listed.contains(&place)));
            own.map(move |(strategy, _)| (character, strategy))
        })
    }

    pub(super) fn read(
        sources: Arc<Sources>,
        overrides: Overrides,
        library: Library,
        mut found: Problems,
    ) -> Result<Self, Diagnostics> {
        let (root, problems) = (&sources.root, &mut found);
        let strategies = problems.entries(root.get("strategies"));
        let (characters, campaigns): (Vec<_>, Vec<_>) =
            character::read_all(root, &overrides, &sources.actors, &library, problems).into_iter().unzip();
        let campaigns: IndexMap<_, _> =
            characters.iter().zip(campaigns).filter_map(|(who, its)| Some((who.name.clone(), its?))).collect();
        let horizon = read_horizon(root, &overrides, &campaigns, problems);
        let character_names = Roster::new(characters.iter().map(|character| &*character.name));
        let strategy_names = Roster::new(strategies.iter().map(|entry| &*entry.spelling));
        let followers: Vec<_> =
            strategies.iter().map(|entry| read_followers(&entry.node, &character_names, problems)).collect();
        let targets = root.get("targets").map(Node::items).unwrap_or_default().iter();
        let mut text = |key| problems.optional(root.get(key), Node::text).map(str::to_owned);
        let mut scenario = Self {
            title: text("title"),
            author: text("author"),
            notes: text("notes"),
            contents: Contents::read(root, problems),
            trials: problems.optional(root.get("trials"), |trials| trials.whole(1, Self::MOST_TRIALS)),
            seed: problems.optional(root.get("seed"), |seed| seed.whole(0, i64::MAX as u64)),
            strategies: strategies.iter().map(|entry| strategy::read(entry, &overrides, &library, problems)).collect(),
            changes: rulings::read(root.get("rulings"), &overrides.rulings, &library, problems),
            prices: rulings::prices(root.get("prices"), &overrides.prices, &library, problems),
            targets: targets
                .filter_map(|table| target::read(table, &character_names, &strategy_names, &followers, problems))
                .collect(),
            analyses: analysis::read_all(root.get("analyses"), problems),
            warnings: Diagnostics::default(),
            sources: sources.clone(),
            horizon,
            campaigns,
            characters,
            followers,
            library,
            overrides,
        };
        // A step that could not be read may be the one that has an option.
        let steps_read: usize = scenario.strategies.iter().map(|strategy| strategy.steps.len()).sum();
        if steps_read == strategy::all_steps(strategies).count() {
            scenario.check_options(&mut found);
        }
        scenario.check_values(&mut found);
        if let Err(errors) = found.finish().map_err(|errors| scenario.library.in_own_coin(errors)) {
            let can_go_on = scenario.overrides.despite_errors && scenario.pairings().nth(MOST_CASES).is_none();
            return if can_go_on && !found.is_full() { Ok(Self { warnings: errors, ..scenario }) } else { Err(errors) };
        }
        scenario.check_as_a_whole(&mut found);
        scenario.warnings = Diagnostics([scenario.library.warnings().0.clone(), found.finish()?.0].concat());
        Ok(scenario)
    }

    /// An overriding option must belong to at least one step.
    fn check_options(&self, problems: &mut Problems) {
        let steps = || self.strategies.iter().flat_map(|strategy| &strategy.steps);
        for key in self.overrides.options.iter().map(|pair| word(&pair.key)) {
            if !steps().flat_map(|step| &step.options).any(|(set, _)| set.name == key.name) {
                let activities =
                    steps().filter_map(|step| self.library.get(&step.rulebook)?.activities.get(&step.activity));
                let known: indexmap::IndexSet<_> =
                    activities.flat_map(|found| &found.options).map(|option| &option.name.name).collect();
                problems.add(Diagnostic::unknown(&key.span, "option", &key.name, known));
            }
        }
    }

    /// Any other error can cause these, so they are looked for only when there is none.
    fn check_as_a_whole(&self, problems: &mut Problems) {
        if self.strategies.is_empty() {
            let help = "add `[strategies.plan]`, and under it `steps = [{ do = \"rulebook.activity\" }]`";
            let problem = Diagnostic::at(&self.sources.root.span, "this scenario has no strategies").help(help);
            problems.add(Diagnostic { cause: Some(Cause::NoStrategies), ..problem });
        }
        let strategies = self.sources.root.get("strategies").and_then(|all| all.entries().ok()).unwrap_or_default();
        let yardsticks = strategies.iter().zip(&self.strategies).filter(|(_, strategy)| strategy.is_yardstick);
        for mark in yardsticks.skip(1).filter_map(|(entry, _)| entry.node.get("yardstick")) {
            problems.add(Diagnostic::at(&mark.span, "a scenario has only one yardstick").help("remove all but one"));
        }
        if self.pairings().nth(MOST_CASES).is_some() {
            let message = format!("this scenario is past the limit of {} cases", count(MOST_CASES as u64));
            let help = "give each strategy its own `characters`, or split the scenario";
            problems.add(Diagnostic::at(&self.sources.root.span, message).help(help));
        }
    }
}

fn read_horizon(
    root: &Node,
    overrides: &Overrides,
    campaigns: &IndexMap<String, Campaign>,
    problems: &mut Problems,
) -> Option<Expr> {
    let horizon = or_own(&overrides.horizon, root, "horizon")?;
    if campaigns.is_empty() {
        return problems.keep(horizon.expression());
    }
    if overrides.horizon.is_some() || !overrides.has_levels() {
        let problem =
            Diagnostic::at(&horizon.span, "a campaign has no horizon: it ends with its last level's downtime");
        problems.add(problem.help("leave out either the horizon or the campaign"));
    }
    None
}

fn read_followers(strategy: &Node, characters: &Roster, problems: &mut Problems) -> Option<Vec<usize>> {
    let listed = strategy.get("characters")?;
    if listed.items().is_empty() {
        let help = "name some, or remove the line to have them all";
        problems.add(Diagnostic::at(&listed.span, "this strategy has no characters").help(help));
    }
    let place = |name| problems.optional(Some(name), |name| Ok(characters.find(name, "character")?.0));
    Some(listed.items().iter().filter_map(place).collect())
}
