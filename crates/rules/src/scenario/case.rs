//! One character with one strategy: all that the engine needs to run.

use indexmap::IndexMap;

use super::{Aim, Campaign};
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
    /// In place of a horizon. The character is at its first level.
    pub campaign: Option<Campaign>,
    pub changes: Changes,
    pub prices: Prices,
}

impl Case {
    /// The stock or the tally that its rules are about, from the first step whose rulebook names one.
    pub fn score(&self) -> Option<&Name> {
        self.strategy.steps.iter().find_map(|step| self.library.get(&step.rulebook)?.score.as_ref())
    }

    /// Removes the value that was written at this place, and gives whether there was one.
    pub fn leave_out(&mut self, place: &Span) -> bool {
        let mut found = false;
        let mut is_there = |value: &Span| {
            let is_there = value.is_beside(place) && value.start <= place.start && place.end <= value.end;
            found |= is_there;
            is_there
        };
        let Self { character, strategy, horizon, campaign, changes, prices, .. } = self;
        for value in [horizon, &mut strategy.until, &mut prices.lifestyle] {
            value.take_if(|value| is_there(&value.span));
        }
        campaign.take_if(|it| is_there(&it.downtime.span) || it.loot.iter().any(|loot| is_there(&loot.span)));
        prices.tallies.retain(|_, value| !is_there(&value.span));
        character.edit(|sheet| {
            sheet.gold.take_if(|value| is_there(&value.span));
            for values in [&mut sheet.possessions, &mut sheet.bonuses] {
                values.retain(|_, value| !is_there(&value.span));
            }
        });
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
    /// The class of a stock character.
    pub class: Option<Name>,
    /// A stock character's whole sheet from the lowest level, and from each at which its class gains something.
    /// Each has the `level` that the character starts at, and no growth of its own.
    pub growth: Vec<(u32, Character)>,
}

impl Character {
    /// Makes a change of the character's own, which holds at every level.
    pub fn edit(&mut self, mut change: impl FnMut(&mut Self)) {
        change(self);
        self.growth.iter_mut().for_each(|(_, sheet)| change(sheet));
    }

    /// This character with the class of a stock one. Its own values come before those of the class.
    pub fn with_class_of(&self, stock: &Self) -> Self {
        let mut merged = Self { name: self.name.clone(), gold: self.gold.clone(), ..stock.clone() };
        merged.edit(|sheet| {
            sheet.possessions.extend(self.possessions.clone());
            sheet.ability_for.extend(self.ability_for.clone());
            sheet.bonuses.extend(self.bonuses.clone());
            self.training.iter().for_each(|(skill, mastery)| sheet.train(skill.clone(), *mastery));
        });
        merged
    }

    /// Training is never lost.
    pub fn train(&mut self, skill: Name, mastery: u8) {
        let held = self.training.entry(skill).or_default();
        *held = mastery.max(*held);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Strategy {
    /// As the scenario spells it.
    pub name: String,
    pub steps: Vec<Step>,
    pub until: Option<Expr>,
    pub aim: Option<Aim>,
    /// Whether every choice is made so as to serve the aim best, and not as it is written.
    pub plays_best: bool,
    /// Whether best play may do nothing while a step could start.
    pub may_stop: bool,
    /// Whether the other strategies are measured against this one.
    pub is_yardstick: bool,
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
    /// Values to use in place of those that the rules have at these places.
    pub values: Vec<(Span, Expr)>,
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
