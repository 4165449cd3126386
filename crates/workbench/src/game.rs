//! What a scenario's rules are about, so that the form offers nothing from another game.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use downtime_rules::language::Name;
use downtime_rules::language::syntax::{Possession, PossessionKind};
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::rulebook::{Effects, Input, Rulebook};
use downtime_rules::scenario::{Campaign, Scenario, class_names, own_class_names};

pub struct Game<'a> {
    scenario: &'a Scenario,
    /// Each step's rulebook, with what its activity reads and does.
    steps: Vec<(&'a Rulebook, Effects)>,
    /// Whether any of those rulebooks is for the game of the basics, all of which then apply.
    is_basic: bool,
}

impl<'a> Game<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let library = &scenario.library;
        let steps = scenario.strategies.iter().flat_map(|strategy| &strategy.steps);
        let actions: IndexSet<_> = steps.map(|step| (&step.rulebook, &step.activity)).collect();
        let effects = |(book, activity): (&Name, &Name)| {
            let book = &**library.get(book)?;
            Some((book, library.effects(book, book.activities.get(activity)?)))
        };
        let steps: Vec<_> = actions.into_iter().filter_map(effects).collect();
        let books: IndexMap<_, _> = steps.iter().map(|(book, _)| (&book.name, *book)).collect();
        Self { scenario, is_basic: books.values().any(|book| library.is_basic_game(book)), steps }
    }

    fn book(&self) -> &Rulebook {
        self.steps.first().map_or(self.scenario.library.basics(), |(book, _)| book)
    }

    /// Whether a step names it, or names a skill that goes with it.
    fn is_read(&self, name: &Name) -> bool {
        self.steps.iter().any(|(book, effects)| {
            let goes_with =
                |skill| effects.reads(&Input::Training) && book.skills.get(skill) == Some(&Some(name.clone()));
            effects.names.iter().chain(&effects.listed_skills).any(|read| read == name || goes_with(read))
        })
    }

    /// The rulebooks' own, and those of the basics that apply, that a step reads or that a character has.
    pub fn possessions(&self, kind: PossessionKind) -> Vec<&'a Possession> {
        let Scenario { library, characters, .. } = self.scenario;
        let is_held = |name| characters.iter().any(|character| character.possessions.contains_key(name));
        let mut offered = IndexMap::new();
        for (book, (name, found)) in library.books().flat_map(|book| book.possessions.iter().map(move |it| (book, it)))
        {
            if !library.is_basic(book, name) {
                offered.insert(name, &**found);
            } else if self.is_basic || self.is_read(name) || is_held(name) {
                offered.entry(name).or_insert(&**found);
            }
        }
        offered.into_values().filter(|found| found.kind == kind).collect()
    }

    pub fn skills(&self) -> IndexSet<&'a str> {
        let library = &self.scenario.library;
        let applies =
            |skill: &&Name| self.is_basic || !library.basics().skills.contains_key(*skill) || self.is_read(skill);
        library.books().flat_map(|book| book.skills.keys()).filter(applies).map(|skill| &**skill).collect()
    }

    /// Those that a step names, each with the amount that a character starts with when it is first added.
    pub fn stocks(&self) -> IndexMap<&'a str, &'a str> {
        let named = self.possessions(PossessionKind::Stock).into_iter().filter(|stock| self.is_read(&stock.name.name));
        named.map(|stock| (&*stock.name.name, stock.start.as_ref().map_or("1", |start| start.span.text()))).collect()
    }

    /// Those that a step may count, and so that can be given a price.
    pub fn tallies(&self) -> IndexSet<&str> {
        let counted = self.steps.iter().flat_map(|(book, effects)| book.tallies.keys().filter(|it| effects.moves(it)));
        counted.map(|tally| &**tally).collect()
    }

    pub fn classes(&self) -> Vec<&'a str> {
        if self.is_basic { class_names(&self.scenario.library) } else { own_class_names(&self.scenario.library) }
    }

    /// The campaign that the form starts from, and the paces that it offers.
    pub fn campaign(&self) -> Json {
        const USUAL_LEVELS: f64 = 10.0;
        let (book, library) = (self.book(), &self.scenario.library);
        let [low, high] = book.possessions.get("level").and_then(|level| level.range()).unwrap_or([1.0, f64::MAX]);
        let paces = Campaign::paces(library);
        let has_own_wealth = book.tables.get(Campaign::WEALTH).is_some_and(|it| it.origin != library.basics().name);
        let usual = json!({
            "levels": format!("{low} to {}", high.min(low + USUAL_LEVELS)),
            "downtime": paces.keys().next().map(|pace| &***pace),
            "loot": (self.is_basic || has_own_wealth).then_some(Campaign::TYPICAL.0),
        });
        let paces = Vec::from_iter(paces.iter().map(|(pace, time)| format!("{} ({})", pace.words(), time.text)));
        json!({ "usual": usual, "paces": paces })
    }

    /// What the page's hints and menus are worded with.
    pub fn words(&self) -> Json {
        let (book, notation) = (self.book(), self.book().notation());
        let coin = notation.coin.as_ref().map_or(Number::ONE, |(_, worth)| worth.clone());
        let coins = |count| notation.write(&Amount::gp(&coin * &Number::whole(count)));
        let score = self.steps.iter().find_map(|(book, _)| book.score.as_ref());
        let changed = self.steps.iter().flat_map(|(_, effects)| &effects.changes);
        let measures: IndexSet<&str> = score.into_iter().chain(changed).map(|name| &**name).collect();
        json!({
            "money": book.report_units().money_noun(),
            "coins": { "few": coins(14), "many": coins(500) },
            "score": score.map(|score| &**score),
            "measures": measures,
        })
    }
}
