//! One character with one strategy: all that the engine needs to run.

use indexmap::IndexMap;

use crate::language::syntax::{Expr, Word};
use crate::language::{Name, Span};
use crate::rulebook::Library;

/// Its names have been checked against the library. Its expressions are worked out by the engine.
#[derive(Clone, Debug)]
pub struct Case {
    pub library: Library,
    pub character: Character,
    pub strategy: Strategy,
    pub horizon: Option<Expr>,
    pub changes: Changes,
    pub prices: Prices,
}

impl Case {
    /// Removes the value that was written at this place, and gives whether there was one.
    pub fn leave_out(&mut self, place: &Span) -> bool {
        let mut found = false;
        let mut is_there = |value: &Span| {
            let is_there = value.is_beside(place) && value.start <= place.start && place.end <= value.end;
            found |= is_there;
            is_there
        };
        let Self { character, strategy, horizon, changes, prices, .. } = self;
        for value in [horizon, &mut character.gold, &mut strategy.until, &mut prices.lifestyle] {
            value.take_if(|value| is_there(&value.span));
        }
        for values in [&mut character.possessions, &mut character.bonuses, &mut prices.tallies] {
            values.retain(|_, value| !is_there(&value.span));
        }
        for step in &mut strategy.steps {
            step.when.take_if(|when| is_there(&when.span));
            step.options.retain(|(name, setting)| !is_there(&name.span) && !is_there(&setting.span));
        }
        changes.rulings.retain(|_, setting| !is_there(&setting.span));
        found
    }
}

#[derive(Clone, Debug, Default)]
pub struct Character {
    /// As the scenario spells it.
    pub name: String,
    /// Numbers, abilities, traits and stock. Any other has its rulebook's starting value.
    pub possessions: IndexMap<Name, Expr>,
    /// 1 for proficient, 2 for expert.
    pub training: IndexMap<Name, u8>,
    /// The skills that go with another ability than their rulebook gives them.
    pub ability_for: IndexMap<Name, Name>,
    /// Flat bonuses by skill or ability. The one called `all` is added to every check.
    pub bonuses: IndexMap<Name, Expr>,
    /// Without a purse, the character starts at 0 with unlimited credit.
    pub gold: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Strategy {
    /// As the scenario spells it.
    pub name: String,
    pub steps: Vec<Step>,
    pub until: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub rulebook: Name,
    pub activity: Name,
    pub options: Vec<(Word, Setting)>,
    pub when: Option<Expr>,
    pub times: Option<u64>,
    pub background: bool,
    pub span: Span,
}

/// A value for an option or a ruling, which can be read in two ways.
#[derive(Clone, Debug)]
pub struct Setting {
    /// As a name, such as `Very Rare`. This reading wins if the name is one of the choices.
    pub label: Option<Name>,
    /// As an expression, or why it is not one.
    pub value: Result<Expr, crate::language::Diagnostic>,
    pub span: Span,
}

/// Departures from the rulebooks as they are written.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// By rulebook and ruling. A house rule that inherits a ruling inherits its change too.
    pub rulings: IndexMap<(Name, Name), Setting>,
    pub cells: Vec<CellChange>,
}

#[derive(Clone, Debug)]
pub struct CellChange {
    /// The rulebook that the table was written in.
    pub origin: Name,
    pub table: Name,
    pub row: usize,
    pub column: usize,
    pub value: Expr,
}

#[derive(Clone, Debug, Default)]
pub struct Prices {
    /// Money charged for each day that passes.
    pub lifestyle: Option<Expr>,
    /// Money charged each time that a tally is counted.
    pub tallies: IndexMap<Name, Expr>,
}
