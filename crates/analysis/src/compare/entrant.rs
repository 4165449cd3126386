//! A rulebook that takes part in a comparison.

use std::path::Path;
use std::sync::Arc;

use crate::runner::Tried;
use crate::search::Pursuit;
use crate::variant::Variant;
use crate::yardsticks::Yardsticks;
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::{Library, Rulebook};
use downtime_rules::scenario::{
    Case, Changes, Character, Files, Overrides, Pair, Prices, Scenario, Strategy, open_rulebook,
};

/// Each has a library of its own, so that two versions of a file can share a name.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// What the comparison calls it.
    pub name: String,
    pub library: Library,
    pub book: Arc<Rulebook>,
    pub changes: Changes,
    pub prices: Prices,
    /// What is worth a look in its files.
    pub warnings: Diagnostics,
}

impl Entrant {
    /// A rulebook as it is written.
    pub fn new(library: &Library, book: &Arc<Rulebook>) -> Self {
        let (changes, prices, warnings) = Default::default();
        Self { name: book.name.to_string(), library: library.clone(), book: book.clone(), changes, prices, warnings }
    }

    /// Opens rulebooks by name or path. With none, these are all the built-in ones. One alone is joined by the
    /// rulebook that it extends, or else by the baselines. Of `overrides`, rulebooks, rulings and prices are read.
    pub fn open_all(named: &[Span], overrides: &Overrides, files: &dyn Files) -> Result<Vec<Self>, Diagnostics> {
        let more = Overrides { rulebooks: overrides.rulebooks.clone(), ..Overrides::default() };
        let open = |name: &Span| Scenario::of_rulebook(name, None, &more, files);
        let mut opened = named.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let mut entrants: Vec<Self> = opened.iter().map(Self::of_scenario).collect();
        let joining = match &entrants[..] {
            [] => built_in()?,
            [only] if only.book.lineage().count() > 2 => {
                // Only the library's copy of a rulebook has its shared options given to its activities.
                let parent = only.book.parent.as_ref().and_then(|parent| only.library.get(&parent.name));
                entrants.insert(0, Self::new(&only.library, parent.unwrap_or(&only.book)));
                opened.push(opened[0].clone());
                Vec::new()
            }
            [only] => only.other_baselines(),
            _ => Vec::new(),
        };
        for name in joining {
            let file = Span::whole("", &*name);
            opened.push(Scenario::of_rulebook(&file, None, &Overrides::default(), &no_files)?);
            entrants.extend(opened.last().map(Self::of_scenario));
        }
        change(&mut entrants, &opened, overrides)?;
        tell_apart(&mut entrants);
        Ok(entrants)
    }

    /// This rulebook, then the baselines.
    pub fn with_baselines(self) -> Result<Vec<Self>, Diagnostics> {
        let mut entrants = vec![self];
        for name in entrants[0].other_baselines() {
            let (library, book) = open_rulebook(&Span::whole("", &*name), &Overrides::default(), &no_files)?;
            entrants.push(Self::new(&library, &book));
        }
        tell_apart(&mut entrants);
        Ok(entrants)
    }

    /// The rulebook of a scenario's first step, as it is written.
    pub fn of_scenario(scenario: &Scenario) -> Self {
        let step = scenario.strategies.iter().flat_map(|strategy| &strategy.steps).next();
        let book = step.and_then(|step| scenario.library.get(&step.rulebook));
        let entrant = Self::new(&scenario.library, book.unwrap_or(scenario.library.basics()));
        Self { warnings: scenario.warnings.clone(), ..entrant }
    }

    /// A character under its rules, with nothing to do.
    pub(crate) fn start(&self, character: Character) -> Variant {
        let Self { library, changes, prices, .. } = self.clone();
        let strategy = Strategy { name: String::new(), steps: Vec::new(), until: None };
        Variant::of(Case { library, character, strategy, horizon: None, changes, prices })
    }

    /// Each income with its default options, for as long as it takes to show its pay.
    pub(crate) fn incomes(&self, start: &Variant) -> Vec<Variant> {
        let incomes = Pursuit::all(&self.library, &self.book).into_iter().filter(Pursuit::is_income);
        incomes.map(|income| start.doing([income.steady()])).collect()
    }

    pub(super) fn is_played_in(&self, run: &Tried) -> bool {
        let played = run.variant.library().get(&run.variant.steps[0].rulebook);
        played.is_some_and(|book| Arc::ptr_eq(book, &self.book))
    }

    fn other_baselines(&self) -> Vec<Name> {
        let baselines = Yardsticks(&self.library).baselines().into_iter();
        baselines.filter(|name| !(self.is_built_in() && *name == self.book.name)).collect()
    }

    fn is_built_in(&self) -> bool {
        Library::builtin_file(&self.book.name).is_some_and(|file| file.text() == self.book.span.text())
    }

    /// Its place among the baselines, if it is one.
    pub(crate) fn baseline(&self) -> Option<usize> {
        let baselines = Yardsticks(&self.library).baselines();
        baselines.iter().position(|name| *name == self.book.name).filter(|_| self.is_built_in())
    }

    /// Whether one is a house rule of the other, or they are two drafts of the same rules.
    pub(super) fn is_version_of(&self, other: &Self) -> bool {
        let is_root = |book: &&Rulebook| book.parent.as_ref().is_some_and(|parent| parent.parent.is_none());
        let root = |entrant: &Self| entrant.book.lineage().find(is_root).map(|book| book.name.clone());
        let (ours, theirs) = (&self.book.activities, &other.book.activities);
        let shared = ours.keys().filter(|name| theirs.contains_key(*name)).count();
        let mostly_shared = 2 * shared >= ours.len() + theirs.len() - shared;
        shared > 0 && (root(self) == root(other) || mostly_shared && !(self.is_built_in() && other.is_built_in()))
    }
}

/// No files at all, so that a baseline is never mistaken for a file of the same name.
fn no_files(path: &Path) -> Result<Span, Diagnostic> {
    Err(Diagnostic::new(format!("`{}` is not built in", path.display())))
}

/// The systems in alphabetical order, then the baselines.
fn built_in() -> Result<Vec<Name>, Diagnostics> {
    let library = Library::load(&[], &[])?;
    let baselines = Yardsticks(&library).baselines();
    let is_system = |name: &Name| *name != library.basics().name && !baselines.contains(name);
    Ok(Library::builtin_names().into_iter().filter(is_system).chain(baselines.clone()).collect())
}

/// Gives each entrant the rulings and prices that mean something to it. One that suits none is an error.
fn change(entrants: &mut [Entrant], scenarios: &[Scenario], overrides: &Overrides) -> Result<(), Diagnostics> {
    type Suits = fn(&Rulebook, &Pair) -> bool;
    let has_ruling: Suits = |book, pair| {
        book.rulings.contains_key(&Name::new(pair.key.text()))
            && pair.owner.as_ref().is_none_or(|owner| Name::new(owner.text()) == book.name)
    };
    let has_tally: Suits = |book, pair| book.tallies.contains_key(&Name::new(pair.key.text()));
    for (entrant, scenario) in entrants.iter_mut().zip(scenarios) {
        let own = |pairs: &[Pair], suits: Suits| -> Vec<Pair> {
            let knows = |scenario: &Scenario, pair: &Pair| scenario.library.books().any(|book| suits(book, pair));
            let kept = |pair: &&Pair| knows(scenario, pair) || !scenarios.iter().any(|other| knows(other, pair));
            pairs.iter().filter(kept).cloned().collect()
        };
        let (rulings, prices) = (own(&overrides.rulings, has_ruling), own(&overrides.prices, has_tally));
        let changed = scenario.vary(&Overrides { rulings, prices, ..Overrides::default() })?;
        (entrant.changes, entrant.prices) = (changed.changes, changed.prices);
    }
    Ok(())
}

/// Entrants with one name go by their paths, and then by number.
fn tell_apart(entrants: &mut [Entrant]) {
    let names: Vec<String> = entrants.iter().map(|entrant| entrant.name.clone()).collect();
    for (place, name) in names.iter().enumerate() {
        let entrant = &entrants[place];
        let file = &entrant.book.span.source.name;
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        let name = if is_shared && *file != format!("rulebooks/{name}.md") { file } else { name };
        let is_taken = entrants[..place].iter().any(|earlier| earlier.name == *name);
        entrants[place].name = if is_taken { format!("{name} ({})", place + 1) } else { name.clone() };
    }
}
