//! Lays a document's declarations and tables over the rulebook that it extends.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::markdown::Document;
use super::{Meaning, Rulebook, Table, disputes, excerpts, implied, joining, layout, naming, synonyms, unit};
use crate::language::syntax::{Activity, Choices, Declaration, Expr, ExprKind, Procedure, Ruling, Word};
use crate::language::{Diagnostic, Name, Problems, Rules, Span, Standard};
use crate::quantity::{Amount, Dimension};

pub fn assemble(
    name: Name,
    span: Span,
    document: Document,
    parent: Option<Arc<Rulebook>>,
    problems: &mut Problems,
) -> Rulebook {
    let Document { title, rules: Rules { declarations, drafts, mentions, .. }, mut raw_tables, .. } = document;
    let title = title.unwrap_or_else(|| name.words());
    let inherited = parent.as_deref().cloned().unwrap_or_default();
    let mut book = Rulebook { name, title, span, parent, says_extends: false, drafts, ..inherited };

    // Cells can be in the rulebook's own units, and declarations can name its tables.
    book.declare_units(&declarations, problems);
    raw_tables.iter_mut().for_each(layout::straighten);
    let (named, shared_titles) = naming::name(joining::join(raw_tables), &mentions, &book);
    let tables: Vec<Table> = named.iter().map(|it| layout::read(it.clone(), &book.name, &book.units)).collect();
    let (lists, tables): (Vec<Table>, Vec<Table>) = tables.into_iter().partition(|table| table.is_list);
    book.raw_tables = named.into();
    tables.into_iter().for_each(|table| book.add_table(table));
    book.shared_titles.extend(shared_titles);
    book.declare_all(declarations, problems);
    book.labels.extend(mentions.quoted.into_iter().chain(implied::labels(&book)));
    for tally in implied::tallies(&book) {
        book.tallies.entry(tally.name.name.clone()).or_insert(tally.into());
    }
    // A list may be only prose, so it takes no name that means anything else.
    for mut list in lists {
        let meaning = book.meaning(&list.name);
        if !matches!(meaning, None | Some(Meaning::Label(_)))
            && !matches!(meaning, Some(Meaning::Table(it)) if it.is_list)
        {
            list.name = Name::new(&format!("{} list", list.name));
        }
        book.add_table(list);
    }
    synonyms::apply(&mut book);
    disputes::settle(&mut book);
    excerpts::add(&mut book);
    book
}

/// What a declaration names. Two names clash if they are of the same kind.
fn names(declaration: &Declaration) -> Vec<(&'static str, Word)> {
    let setting = |name: &str, span: &Span| vec![("setting", Word { name: Name::new(name), span: span.clone() })];
    let (kind, word) = match declaration {
        Declaration::Activity(activity) => ("activity", &activity.name),
        Declaration::Procedure(procedure) => ("call", &procedure.name),
        Declaration::Formula(formula) if !formula.parameters.is_empty() => ("call", &formula.name),
        Declaration::Formula(formula) => ("value", &formula.name),
        Declaration::Option(option) => ("value", &option.name),
        Declaration::Ruling(ruling) => ("value", &ruling.name),
        Declaration::Possession(possession) => ("value", &possession.name),
        Declaration::StandIn { table, .. } => ("stand-in", table),
        Declaration::Disputes { table, dispute, .. } => (dispute.word(), table),
        Declaration::Tally(tally) => ("tally", &tally.name),
        Declaration::Unit { name, .. } => ("unit", name),
        Declaration::Skills { names, .. } => return names.iter().map(|name| ("skill", name.clone())).collect(),
        Declaration::Extends(word) => return setting("extends", &word.span),
        Declaration::ReportMoney(word) => return setting("report money", &word.span),
        Declaration::ReportTime(word) => return setting("report time", &word.span),
        Declaration::ReportScore(word) => return setting("report score", &word.span),
        Declaration::Works(time) => return setting("works", &time.span),
        Declaration::WorkingDay(time) => return setting("working day", &time.span),
    };
    vec![(kind, word.clone())]
}

pub fn twice(word: &Word, first: &Span) -> Diagnostic {
    Diagnostic::at(&word.span, format!("`{}` is declared twice", word.name))
        .help(format!("remove or rename this one, or the one on line {}", first.line()))
}

/// Renames a second activity or procedure of one name, so that both are checked.
fn set_apart(declaration: &mut Declaration) {
    if let Declaration::Activity(Activity { name: word, .. }) | Declaration::Procedure(Procedure { name: word, .. }) =
        declaration
    {
        word.name = Name::new(&format!("{} on line {}", word.name, word.span.line()));
    }
}

impl Rulebook {
    /// The working day comes first, as another unit can be so many hours.
    fn declare_units(&mut self, declarations: &[Declaration], problems: &mut Problems) {
        for declaration in declarations {
            match declaration {
                Declaration::WorkingDay(length) => drop(problems.keep(unit::set_working_day(&mut self.units, length))),
                Declaration::Unit { name, size } => self.unit_sizes.push((name.clone(), size.clone())),
                _ => {}
            }
        }
        for (name, size) in &self.unit_sizes {
            problems.keep(unit::declare(&mut self.units, name, size));
        }
        let Some(parent) = self.parent.clone() else { return };
        if self.units.keys().all(|name| parent.unit(name).is_none_or(|size| size == self.units[name])) {
            return;
        }
        for author in parent.lineage().filter(|author| author.parent.is_some()) {
            for named in author.raw_tables.iter() {
                if let Some(inherited) = self.tables.get_mut(&named.name).filter(|it| it.span == named.raw.span) {
                    *inherited = layout::read(named.clone(), &author.name, &self.units).into();
                }
            }
        }
    }

    fn add_table(&mut self, table: Table) {
        let headers = table.columns.iter().map(|column| &column.header);
        self.labels.extend(headers.chain(table.rows.iter().flatten()).filter_map(|cell| cell.key.name.clone()));
        if !table.is_list {
            self.stand_ins.shift_remove(&table.name);
        }
        self.shared_titles.shift_remove(&table.name);
        self.tables.insert(table.name.clone(), table.into());
    }

    fn declare_all(&mut self, declarations: Vec<Declaration>, problems: &mut Problems) {
        let (mut declared, mut abilities) = (FxHashMap::default(), Vec::new());
        for mut declaration in declarations {
            for (kind, word) in names(&declaration) {
                let first = declared.entry((kind, word.name.clone())).or_insert_with(|| word.span.clone());
                if problems.is_full() {
                    return;
                } else if *first != word.span {
                    problems.add(twice(&word, first));
                    set_apart(&mut declaration);
                }
            }
            if let Declaration::Skills { ability: Some(ability), .. } = &declaration {
                abilities.push(ability.clone());
            }
            problems.keep(self.declare(declaration));
        }
        problems.extend(abilities.iter().filter_map(|word| self.settle_ability(word).err()).take(50));
    }

    fn declare(&mut self, declaration: Declaration) -> Result<(), Diagnostic> {
        self.displace(&declaration);
        match declaration {
            Declaration::Activity(found) => drop(self.activities.insert(found.name.name.clone(), found.into())),
            Declaration::Procedure(found) => drop(self.procedures.insert(found.name.name.clone(), found.into())),
            Declaration::Formula(found) => drop(self.formulas.insert(found.name.name.clone(), found.into())),
            Declaration::Option(found) => drop(self.options.insert(found.name.name.clone(), found.into())),
            Declaration::Ruling(found) => drop(self.rulings.insert(found.name.name.clone(), self.settle(found).into())),
            Declaration::Possession(found) => drop(self.possessions.insert(found.name.name.clone(), found.into())),
            Declaration::Tally(found) => drop(self.tallies.insert(found.name.name.clone(), found.into())),
            Declaration::StandIn { table, because } => drop(self.stand_ins.insert(self.table_called(table)?, because)),
            Declaration::Disputes { table, dispute, winner } => {
                self.disputes.insert((self.table_called(table)?, dispute), winner);
            }
            Declaration::Skills { names, ability, lists } => {
                let names = || names.iter().map(|word| word.name.clone());
                self.skills.extend(names().map(|name| (name, ability.as_ref().map(|word| word.name.clone()))));
                for list in lists {
                    let members = self.skill_lists.entry(list.name).or_default();
                    let added: Vec<Name> = names().filter(|name| !members.contains(name)).collect();
                    members.extend(added);
                }
            }
            Declaration::ReportMoney(unit) => self.report_money = Some(self.unit_of(unit, Dimension::MONEY)?),
            Declaration::ReportTime(unit) => self.report_time = Some(self.unit_of(unit, Dimension::TIME)?),
            Declaration::ReportScore(word) => (self.score, self.score_span) = (Some(word.name), word.span),
            Declaration::Works(time) => self.works = Some(time),
            Declaration::Extends(_) => self.says_extends = true,
            Declaration::Unit { .. } | Declaration::WorkingDay(_) => {}
        }
        Ok(())
    }

    /// Lists are not among the tables yet, when declarations are read.
    fn table_called(&self, Word { name, span }: Word) -> Result<Name, Diagnostic> {
        let is_known = self.tables.contains_key(&name) || self.raw_tables.iter().any(|table| table.name == name);
        if is_known { Ok(name) } else { Err(Diagnostic::unknown(&span, "table", &name, self.tables.keys())) }
    }

    fn unit_of(&self, word: Word, dimension: Dimension) -> Result<Name, Diagnostic> {
        let measures = |name: &Name| self.unit(name).is_some_and(|unit| unit.dimension == dimension);
        if measures(&word.name) {
            return Ok(word.name);
        }
        let known = self.units.keys().cloned().chain(Amount::unit_names().map(Name::new)).filter(measures);
        Err(Diagnostic::unknown(&word.span, &format!("unit of {}", dimension.noun()), &word.name, known))
    }

    /// Skills that use `strength` use `str`, which may have been declared after them.
    fn settle_ability(&mut self, word: &Word) -> Result<(), Diagnostic> {
        let Some(name) = self.ability(&word.name).map(|ability| ability.name.name.clone()) else {
            let known = self.abilities().map(|ability| &ability.name.name);
            return Err(Diagnostic::unknown(&word.span, "ability", &word.name, known));
        };
        if name != word.name {
            self.skills.values_mut().flatten().filter(|used| **used == word.name).for_each(|used| *used = name.clone());
        }
        Ok(())
    }

    /// A house rule can turn a ruling into a formula, say. The original must go, or it could still be found first.
    fn displace(&mut self, declaration: &Declaration) {
        let [(kind @ ("value" | "call"), Word { name, .. })] = &*names(declaration) else { return };
        let is_value = *kind == "value";
        if is_value && !matches!(declaration, Declaration::Option(_)) {
            self.options.shift_remove(name);
        }
        if is_value && !matches!(declaration, Declaration::Ruling(_)) {
            self.rulings.shift_remove(name);
        }
        if !is_value && !matches!(declaration, Declaration::Procedure(_)) {
            self.procedures.shift_remove(name);
        }
        if self.formulas.get(name).is_some_and(|formula| formula.parameters.is_empty() == is_value) {
            self.formulas.shift_remove(name);
        }
    }

    /// One word after `plausible` is the only other value, unless it names a table or a list.
    fn settle(&self, mut ruling: Ruling) -> Ruling {
        if let Some(Choices::Among(Expr { kind: ExprKind::Word(other), span })) = &ruling.plausible
            && let ExprKind::Word(default) = &ruling.default.kind
            && !self.tables.contains_key(other)
            && !self.skill_lists.contains_key(other)
            && Standard::named(other).is_none()
        {
            let label = Expr { kind: ExprKind::Label(other.clone()), span: span.clone() };
            (ruling.default.kind, ruling.plausible) =
                (ExprKind::Label(default.clone()), Some(Choices::Listed(vec![label])));
        }
        ruling
    }
}
