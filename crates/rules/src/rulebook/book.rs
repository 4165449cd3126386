//! A rulebook with everything that it inherits, and what each word means in it.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Table;
use super::naming::NamedTable;
use crate::language::syntax::{
    Activity, Dispute, Expr, Formula, OptionDeclaration, Possession, PossessionKind, Procedure, Ruling, Tally, Winner,
    Word,
};
use crate::language::{Diagnostic, Draft, Name, Span, Standard};
use crate::quantity::display::{NamedUnit, Units};
use crate::quantity::{Amount, Notation};

pub type Named<T> = IndexMap<Name, Arc<T>>;

/// Its own declarations have replaced the inherited ones of the same name.
#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    pub name: Name,
    pub title: String,
    /// The whole file.
    pub span: Span,
    /// What it extends. Only the basics extend nothing.
    pub parent: Option<Arc<Rulebook>>,
    /// Whether it has an `extends` line. Without one, it extends the basics.
    pub(super) says_extends: bool,
    /// Each lists the shared options that it reads after its own.
    pub activities: Named<Activity>,
    /// Its own activities that have open questions, and so are not among those.
    pub drafts: Vec<Draft>,
    pub procedures: Named<Procedure>,
    pub formulas: Named<Formula>,
    /// Options declared outside any activity.
    pub options: Named<OptionDeclaration>,
    pub rulings: Named<Ruling>,
    pub tables: Named<Table>,
    /// Each title that several tables have, and the error for a rule that reads it.
    pub(super) shared_titles: IndexMap<Name, Diagnostic>,
    /// The reason for each table that is a stand-in.
    pub stand_ins: IndexMap<Name, String>,
    /// The tables whose overlaps or gaps have been ruled on. A house rule's table of the same name is settled alike.
    pub(super) disputes: IndexMap<(Name, Dispute), Winner>,
    pub possessions: Named<Possession>,
    /// Declared tallies, and those that a `tally` statement names outright.
    pub tallies: Named<Tally>,
    /// Each skill's ability, if it has one.
    pub skills: IndexMap<Name, Option<Name>>,
    pub skill_lists: IndexMap<Name, Vec<Name>>,
    /// Its own units, under both the singular and the plural. With a working day, hours and minutes are among them.
    pub units: IndexMap<Name, Amount>,
    /// Each unit with its size as it was written, and the tables written in this file. A house rule that changes a
    /// unit or the working day reads them again.
    pub(super) unit_sizes: Vec<(Word, Expr)>,
    pub(super) raw_tables: Arc<[NamedTable]>,
    pub report_money: Option<Name>,
    pub report_time: Option<Name>,
    /// The stock or the tally that the rulebook is about.
    pub score: Option<Name>,
    /// Where that was said.
    pub(super) score_span: Span,
    /// Time worked in each week spent.
    pub works: Option<Expr>,
    /// Every name in a table cell, a header or a list of choices.
    pub labels: IndexSet<Name>,
}

/// What a bare word means when no variable, parameter or option of the activity has its name.
#[derive(Clone, Debug)]
pub enum Meaning<'a> {
    Option(&'a Arc<OptionDeclaration>),
    Ruling(&'a Arc<Ruling>),
    Formula(&'a Arc<Formula>),
    /// A stock, a number or a trait. An ability's name is a label.
    Possession(&'a Arc<Possession>),
    Table(&'a Arc<Table>),
    SkillList(&'a [Name]),
    Standard(Standard),
    Tally(&'a Arc<Tally>),
    Unit(Amount),
    Label(Name),
}

/// Whether `formula_rare` is one of the family `formula`.
pub(super) fn belongs(member: &str, family: &str) -> bool {
    member.strip_prefix(family).is_some_and(|rest| rest.starts_with('_'))
}

impl Rulebook {
    pub fn meaning(&self, name: &Name) -> Option<Meaning<'_>> {
        let possession = || self.possessions.get(name).filter(|found| found.kind != PossessionKind::Ability);
        let label =
            || self.skills.contains_key(name) || self.labels.contains(name) || Standard::EDGES.contains(&&**name);
        (self.options.get(name).map(Meaning::Option))
            .or_else(|| self.rulings.get(name).map(Meaning::Ruling))
            .or_else(|| self.formulas.get(name).filter(|found| found.parameters.is_empty()).map(Meaning::Formula))
            .or_else(|| possession().map(Meaning::Possession))
            .or_else(|| self.tables.get(name).filter(|table| !table.is_list).map(Meaning::Table))
            .or_else(|| self.skill_lists.get(name).map(|list| Meaning::SkillList(list)))
            .or_else(|| Standard::named(name).map(Meaning::Standard))
            .or_else(|| self.ability(name).map(|found| Meaning::Label(found.name.name.clone())))
            .or_else(|| self.tallies.get(name).map(Meaning::Tally))
            .or_else(|| self.unit(name).map(Meaning::Unit))
            .or_else(|| label().then(|| Meaning::Label(name.clone())))
            .or_else(|| self.tables.get(name).map(Meaning::Table))
    }

    /// Every word that has a meaning, for suggestions.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let declared = (self.options.keys().chain(self.rulings.keys()).chain(self.formulas.keys()))
            .chain(self.possessions.keys().chain(self.tables.keys()).chain(self.skill_lists.keys()))
            .chain(self.tallies.keys().chain(self.skills.keys()).chain(&self.labels));
        declared.map(|name| &**name).chain(Standard::ALL.map(|(word, _)| word)).chain(Standard::EDGES)
    }

    /// An ability, by its name or its label: `str` or `strength`.
    pub fn ability(&self, name: &Name) -> Option<&Arc<Possession>> {
        let labelled =
            |found: &Possession| found.about.as_deref().is_some_and(|label| name.eq_ignore_ascii_case(label));
        self.abilities().find(|found| found.name.name == *name || labelled(found))
    }

    /// `str` for `strength`. Any other name is unchanged.
    pub fn short_name(&self, name: &Name) -> Name {
        self.ability(name).map_or(name, |ability| &ability.name.name).clone()
    }

    pub fn abilities(&self) -> impl Iterator<Item = &Arc<Possession>> {
        self.possessions.values().filter(|found| found.kind == PossessionKind::Ability)
    }

    /// One of a unit: the rulebook's own, or a standard one.
    pub fn unit(&self, name: &str) -> Option<Amount> {
        self.units.get(name).cloned().or_else(|| Amount::unit(name))
    }

    /// The units that its results are told in.
    pub fn report_units(&self) -> Units {
        let unit = |name: &Option<Name>| {
            let name = name.as_ref()?;
            Some(NamedUnit::new(name.words(), self.unit(name)?.number.to_f64()))
        };
        Units { money: unit(&self.report_money), time: unit(&self.report_time) }
    }

    /// How it writes an amount.
    pub fn notation(&self) -> Notation {
        let coin = self.report_money.as_ref().and_then(|name| {
            let (size, shown) = (self.units.get(name)?, NamedUnit::new(&**name, 1.0));
            let readable = |form: String| if self.units.contains_key(&*form) { form } else { name.to_string() };
            Some(([shown.name.clone(), shown.plural()].map(readable), size.number.clone()))
        });
        Notation { coin, hour: self.units.get("hour").map_or(Notation::default().hour, |hour| hour.number.clone()) }
    }

    /// The tables that are written in its own file, in order.
    pub fn own_tables(&self) -> Vec<&Arc<Table>> {
        let mut own: Vec<_> = self.tables.values().filter(|table| table.span.is_beside(&self.span)).collect();
        own.sort_by_key(|table| table.span.start);
        own
    }

    /// This rulebook, then those that it extends.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |book| book.parent.as_deref())
    }
}
