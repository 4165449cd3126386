//! The things in a scenario that an analysis can turn, and the values that it turns them to.

mod find;
mod scale;
mod values;

use std::sync::Arc;

pub use scale::{Position, Scale};
use serde::Serialize;
pub use values::{Values, amount_of};

use downtime_engine::KnobChoices;
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::{Library, Table};
use downtime_rules::scenario::{Case, CellChange, Changes, Overrides, Pair, Scenario, Setting};

/// Something that `--vary` names, with the values that it asks for.
#[derive(Clone, Debug, Serialize)]
pub struct Dial {
    /// As `--vary` takes it.
    pub name: String,
    /// As a sentence calls it.
    #[serde(skip)]
    pub label: String,
    /// The value that it has before it is turned, in the first case that has one.
    pub now: Option<Position>,
    #[serde(skip)]
    pub kind: Kind,
    /// `None` unless it holds an amount.
    #[serde(skip)]
    pub scale: Option<Scale>,
    /// An option's limits, or a ruling's plausible values.
    #[serde(skip)]
    pub choices: KnobChoices,
    #[serde(skip)]
    pub asked: Option<Values>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Ruling {
        rulebook: Name,
        name: Name,
    },
    Cell {
        table: Arc<Table>,
        row: usize,
        column: usize,
    },
    Option(Name),
    /// A key of every character, such as `level` or `has.lore`.
    Character(String),
    Price(Name),
    Horizon,
}

impl Dial {
    /// Reads `name`, `name=a..b` or `name=a, b, c`.
    pub fn parse(request: &Span, scenario: &Scenario) -> Result<Self, Diagnostic> {
        let text = request.text();
        let (name, values) = match text.find('=') {
            Some(at) => (request.slice(0..at), Some(request.slice(at + 1..text.len()))),
            None => (request.clone(), None),
        };
        let mut dial = find::dial(&name, scenario)?;
        if let Some(values) = values {
            let asked = Values::parse(&values, &scenario.library)?;
            dial.scale = asked.scale(&dial, &values, &scenario.library)?;
            dial.asked = Some(asked);
        }
        Ok(dial)
    }
}

/// The scenario's cases, with each dial turned to its value.
pub fn turned(scenario: &Scenario, turns: &[(&Dial, &Position)]) -> Result<Vec<Case>, Diagnostics> {
    let mut overrides = Overrides::default();
    for (dial, value) in turns {
        let pair = |key: &str| Pair::new("--vary", key, &value.text);
        match &dial.kind {
            Kind::Option(name) => overrides.options.push(pair(name)),
            Kind::Character(key) => overrides.character.push(pair(key)),
            Kind::Price(name) => overrides.prices.push(pair(name)),
            Kind::Horizon => overrides.horizon = Some(pair("horizon").value),
            Kind::Ruling { .. } | Kind::Cell { .. } => {}
        }
    }
    let mut scenario = scenario.vary(&overrides)?;
    for (dial, value) in turns {
        let setting = value.setting("--vary", &scenario.library);
        match &dial.kind {
            Kind::Ruling { rulebook, name } => rule(&mut scenario.changes, &scenario.library, rulebook, name, setting),
            &Kind::Cell { ref table, row, column } => {
                let (origin, table) = (table.origin.clone(), table.name.clone());
                scenario.changes.cells.push(CellChange { origin, table, row, column, value: setting.value? });
            }
            _ => {}
        }
    }
    Ok(scenario.cases())
}

/// Sets a ruling in the rulebook that has it, and in each one that shares it.
pub fn set_ruling(case: &mut Case, rulebook: &Name, name: &Name, setting: Setting) {
    rule(&mut case.changes, &case.library, rulebook, name, setting);
}

fn rule(changes: &mut Changes, library: &Library, rulebook: &Name, name: &Name, setting: Setting) {
    let Some(ruling) = library.get(rulebook).and_then(|book| book.rulings.get(name)) else { return };
    for book in library.books().filter(|book| book.rulings.get(name).is_some_and(|held| Arc::ptr_eq(held, ruling))) {
        changes.rulings.insert((book.name.clone(), name.clone()), setting.clone());
    }
}

/// Narrows a scenario's cases down. Each name that is left out matches them all.
#[derive(Clone, Debug, Default)]
pub struct Pick {
    pub strategy: Option<Span>,
    pub character: Option<Span>,
}

impl Pick {
    /// The places of the cases that match, of which there is at least one.
    pub fn places(&self, cases: &[Case]) -> Result<Vec<usize>, Diagnostic> {
        let mut places: Vec<usize> = (0..cases.len()).collect();
        let strategy: fn(&Case) -> Name = |case| Name::new(&case.strategy.name);
        let character: fn(&Case) -> Name = |case| Name::new(&case.character.name);
        for (wanted, what, name_of) in
            [(&self.strategy, "strategy", strategy), (&self.character, "character", character)]
        {
            let Some(wanted) = wanted else { continue };
            let name = Name::new(wanted.text());
            let known: indexmap::IndexSet<Name> = places.iter().map(|&place| name_of(&cases[place])).collect();
            if !known.contains(&name) {
                return Err(Diagnostic::unknown(wanted, what, &name, known));
            }
            places.retain(|&place| name_of(&cases[place]) == name);
        }
        Ok(places)
    }
}
