//! Lays a document's declarations and tables over the rulebook that it extends.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::check::MOST_PROBLEMS;
use super::markdown::{Document, Stray};
use super::{Rulebook, Table, layout, synonyms, titles, unit};
use crate::language::syntax::{Choices, Declaration, Expr, ExprKind, Ruling, Tally, TallyKind, Word};
use crate::language::{Diagnostic, Name, Span};
use crate::quantity::{Amount, Dimension};

pub fn assemble(
    name: Name,
    span: Span,
    document: Document,
    parent: Option<Arc<Rulebook>>,
    problems: &mut Vec<Diagnostic>,
) -> Rulebook {
    let Document { title, declarations, mut grids, stray_rows, blocks, .. } = document;
    let title = title.unwrap_or_else(|| name.words());
    let inherited = parent.as_deref().cloned().unwrap_or_else(|| Rulebook::empty(&name, &span));
    let mut book = Rulebook { name, title, span, parent, ..inherited };

    // Cells can be in the rulebook's own units, and declarations can name its tables.
    for declaration in &declarations {
        if let Declaration::Unit { name, size } = declaration {
            problems.extend(unit::declare(&mut book.units, name, size).err());
        }
    }
    titles::drop_remarks(&mut grids, &blocks, &book);
    let mut tables = layout::tables(grids, &book.name, &book.units);
    for Stray { heading, is_doubtful, problem } in stray_rows {
        match tables.get_mut(&layout::table_name(&heading)) {
            Some(table) if is_doubtful && table.span.text().starts_with('|') => {}
            Some(table) => table.faults.push(problem),
            None => drop(book.broken_tables.insert(layout::table_name(&heading), problem)),
        }
    }
    for (name, table) in tables {
        let headers = table.columns.iter().map(|column| &column.header);
        book.labels.extend(headers.chain(table.rows.iter().flatten()).filter_map(|cell| cell.key.name.clone()));
        book.stand_ins.shift_remove(&name);
        book.broken_tables.shift_remove(&name);
        book.tables.insert(name, table.into());
    }
    let extends = declarations.iter().any(|declaration| matches!(declaration, Declaration::Extends(_)));
    let (mut declared, mut abilities) = (FxHashMap::default(), Vec::new());
    for declaration in declarations {
        if problems.len() > MOST_PROBLEMS {
            break;
        }
        for (kind, word) in names(&declaration) {
            if let Some(first) = declared.insert((kind, word.name.clone()), word.span.clone())
                && problems.len() <= MOST_PROBLEMS
            {
                problems.push(twice(&word, &first));
            }
        }
        if let Declaration::Skills { ability: Some(ability), .. } = &declaration {
            abilities.push(ability.clone());
        }
        problems.extend(book.declare(declaration).err());
    }
    problems.extend(abilities.iter().filter_map(|word| book.settle_ability(word).err()).take(MOST_PROBLEMS));
    let is_own = |name: &Name| ["call", "value"].iter().any(|kind| declared.contains_key(&(*kind, name.clone())));
    let clash = |table: &Arc<Table>| Some((table.name.clone(), titles::clash(&book, table, extends, is_own)?));
    let clashes: Vec<_> = book.tables.values().filter_map(clash).collect();
    problems.extend(clashes.iter().map(|(_, problem)| problem.clone()));
    // As broken tables, they lead to no further errors in the rules that read them.
    book.broken_tables.extend(clashes);
    synonyms::apply(&mut book);
    book.collect_names();
    book.activities = book.written.clone();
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
        Declaration::Tally(tally) => ("tally", &tally.name),
        Declaration::Unit { name, .. } => ("unit", name),
        Declaration::Skills { names, .. } => return names.iter().map(|name| ("skill", name.clone())).collect(),
        Declaration::Extends(word) => return setting("extends", &word.span),
        Declaration::ReportMoney(word) => return setting("report money", &word.span),
        Declaration::ReportTime(word) => return setting("report time", &word.span),
        Declaration::Works(time) => return setting("works", &time.span),
    };
    vec![(kind, word.clone())]
}

pub fn twice(word: &Word, first: &Span) -> Diagnostic {
    Diagnostic::at(&word.span, format!("`{}` is declared twice", word.name))
        .help(format!("remove or rename this one, or the one on line {}", first.line()))
}

impl Rulebook {
    fn empty(name: &Name, span: &Span) -> Self {
        Self {
            name: name.clone(),
            title: String::new(),
            span: span.clone(),
            parent: None,
            activities: IndexMap::new(),
            written: IndexMap::new(),
            procedures: IndexMap::new(),
            formulas: IndexMap::new(),
            options: IndexMap::new(),
            rulings: IndexMap::new(),
            tables: IndexMap::new(),
            broken_tables: IndexMap::new(),
            stand_ins: IndexMap::new(),
            possessions: IndexMap::new(),
            tallies: IndexMap::new(),
            skills: IndexMap::new(),
            skill_lists: IndexMap::new(),
            units: IndexMap::new(),
            report_money: None,
            report_time: None,
            works: None,
            labels: IndexSet::new(),
        }
    }

    fn declare(&mut self, declaration: Declaration) -> Result<(), Diagnostic> {
        self.displace(&declaration);
        match declaration {
            Declaration::Activity(found) => drop(self.written.insert(found.name.name.clone(), found.into())),
            Declaration::Procedure(found) => drop(self.procedures.insert(found.name.name.clone(), found.into())),
            Declaration::Formula(found) => drop(self.formulas.insert(found.name.name.clone(), found.into())),
            Declaration::Option(found) => drop(self.options.insert(found.name.name.clone(), found.into())),
            Declaration::Ruling(found) => drop(self.rulings.insert(found.name.name.clone(), self.settle(found).into())),
            Declaration::Possession(found) => drop(self.possessions.insert(found.name.name.clone(), found.into())),
            Declaration::Tally(found) => drop(self.tallies.insert(found.name.name.clone(), found.into())),
            Declaration::StandIn { table, because } => {
                if !self.tables.contains_key(&table.name) {
                    return Err(Diagnostic::unknown(&table.span, "table", &table.name, self.tables.keys()));
                }
                self.stand_ins.insert(table.name, because);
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
            Declaration::Works(time) => self.works = Some(time),
            Declaration::Extends(_) | Declaration::Unit { .. } => {}
        }
        Ok(())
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
            && crate::language::Standard::named(other).is_none()
        {
            let label = Expr { kind: ExprKind::Label(other.clone()), span: span.clone() };
            (ruling.default.kind, ruling.plausible) =
                (ExprKind::Label(default.clone()), Some(Choices::Listed(vec![label])));
        }
        ruling
    }

    /// Gathers the labels and the tallies that need no declaration.
    fn collect_names(&mut self) {
        let (mut labels, mut tallies) = (Vec::new(), Vec::new());
        for (_, usage) in self.usages() {
            labels.extend(usage.quoted.into_iter().cloned());
            tallies.extend(usage.tallies);
        }
        let options = self.written.values().flat_map(|activity| &activity.options);
        let options = options.chain(self.options.values().map(|option| &**option)).flat_map(|option| option.values());
        let plausible = self.rulings.values().flat_map(|ruling| &ruling.plausible).flat_map(Choices::values);
        let defaults = self.rulings.values().map(|ruling| &ruling.default);
        let limits = self.possessions.values().flat_map(|found| &found.limits).flat_map(Choices::values);
        for value in options.chain(plausible).chain(defaults).chain(limits) {
            if let ExprKind::Label(name) = &value.kind {
                labels.push(name.clone());
            }
        }
        // `stock rod = normal` introduces its name. Any other meaning of the word comes first.
        for start in self.possessions.values().filter_map(|possession| possession.start.as_ref()) {
            if let ExprKind::Word(name) = &start.kind {
                labels.push(name.clone());
            }
        }
        self.labels.extend(labels);
        for (word, keyed) in tallies {
            let holds_a_name = self.options.contains_key(&word.name) || (keyed && self.tables.contains_key(&word.name));
            if !holds_a_name && !self.tallies.contains_key(&word.name) {
                self.tallies
                    .insert(word.name.clone(), Tally { name: word, kind: TallyKind::Plain, label: None }.into());
            }
        }
    }
}
