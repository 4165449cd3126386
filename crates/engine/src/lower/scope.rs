//! What a word means at a place in the rules.

use std::sync::Arc;

use indexmap::IndexMap;

use super::builder::Label;
use super::{Lowerer, Lowering};
use crate::figures::{Line, StandInUsed};
use crate::program::{CLOCK, Expr, GOLD, Role, Sheet, Value, Var};
use downtime_rules::language::syntax::{self, ExprKind, Word};
use downtime_rules::language::{Diagnostic, Name, Span, Standard};
use downtime_rules::quantity::Amount;
use downtime_rules::rulebook::{Meaning, Rulebook, Table};

/// The names of one activity, procedure or formula.
#[derive(Clone)]
pub struct Frame {
    pub book: Arc<Rulebook>,
    /// A scenario's expressions see every loaded rulebook.
    pub sees_all: bool,
    /// Names that stand for an expression: options, a formula's parameters, and `it`.
    pub bound: IndexMap<Name, Expr>,
    pub slots: IndexMap<Name, Var>,
    /// Names that are assigned with an index, as in `progress[goal]`.
    pub families: Vec<Name>,
    /// Where `break` goes.
    pub breaks: Vec<Label>,
    /// Where `return` goes, and where it leaves its value.
    pub exit: Option<(Label, Var)>,
}

impl Frame {
    pub fn new(book: &Arc<Rulebook>) -> Self {
        let (bound, slots, families, breaks) = Default::default();
        Self { book: book.clone(), sees_all: false, bound, slots, families, breaks, exit: None }
    }

    pub fn for_scenario(book: &Arc<Rulebook>) -> Self {
        Self { sees_all: true, ..Self::new(book) }
    }

    pub fn has(&self, name: &Name) -> bool {
        self.bound.contains_key(name) || self.slots.contains_key(name)
    }
}

pub fn labels<'a>(names: impl IntoIterator<Item = &'a Name>) -> Expr {
    Expr::Const(Value::List(names.into_iter().cloned().map(Value::Label).collect()))
}

impl Lowerer<'_> {
    pub fn within<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    /// Lowers an expression that a rulebook declares outside any activity.
    pub fn declared(&mut self, book: &Arc<Rulebook>, expr: &syntax::Expr) -> Lowering<Expr> {
        self.within(Frame::new(book), |this| this.pure(expr))
    }

    pub fn in_scenario<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        self.within(Frame::for_scenario(&self.frame.book.clone()), work)
    }

    /// The rulebooks whose names are in scope, nearest first.
    pub fn books(&self) -> Vec<Arc<Rulebook>> {
        let others = self.library.books().filter(|_| self.frame.sees_all);
        std::iter::once(&self.frame.book).chain(others).cloned().collect()
    }

    pub fn rulebook(&self, word: &Word) -> Lowering<Arc<Rulebook>> {
        let known = || self.library.books().map(|book| book.name.clone());
        self.library
            .get(&word.name)
            .cloned()
            .ok_or_else(|| Diagnostic::unknown(&word.span, "rulebook", &word.name, known()))
    }

    pub fn slot(&mut self, name: &Name) -> Var {
        *self
            .frame
            .slots
            .entry(name.clone())
            .or_insert_with(|| self.code.variable(Role::Local(name.clone()), Value::Unset))
    }

    pub fn word(&mut self, name: &Name, span: &Span) -> Lowering<Expr> {
        if let Some(bound) = self.frame.bound.get(name).cloned() {
            self.exert(bound.size(), span)?;
            Self::check_depth(bound.depth(), span)?;
            return Ok(bound);
        }
        if let Some(&var) = self.frame.slots.get(name) {
            return Ok(self.code.read(var));
        }
        let books = self.books();
        // In a scenario, one rulebook's stock or tally matters more than a word in another's table.
        let declares =
            |book: &&Arc<Rulebook>| book.meaning(name).is_some_and(|found| !matches!(found, Meaning::Label(_)));
        if let Some(book) = books.iter().find(declares) {
            return self.word_in(book, name, span);
        }
        match self.tallies.get(name) {
            Some(&tally) if self.frame.sees_all => Ok(Expr::Var(tally)),
            _ => self.word_in(books.iter().find(|book| book.meaning(name).is_some()).unwrap_or(&books[0]), name, span),
        }
    }

    pub fn word_in(&mut self, book: &Arc<Rulebook>, name: &Name, span: &Span) -> Lowering<Expr> {
        let Some(meaning) = book.meaning(name) else {
            let local = self.frame.bound.keys().chain(self.frame.slots.keys()).map(|known| &**known);
            return Err(Diagnostic::unknown(
                span,
                "name",
                name,
                local.chain(Standard::ALL.map(|(word, _)| word)).chain(book.words()),
            ));
        };
        Ok(match meaning {
            Meaning::Option(option) => match self.attempt.as_ref().and_then(|attempt| attempt.options.get(name)) {
                Some(value) => value.clone(),
                None => self.within(Frame::new(book), |this| this.option_default(option))?,
            },
            Meaning::Ruling(ruling) => self.ruling(book, ruling)?,
            Meaning::Formula(formula) => self.declared(book, &formula.value)?,
            Meaning::Possession(possession) => self.possession(book, possession, name)?,
            Meaning::Table(table) => {
                self.note_stand_in(book, table);
                Expr::Const(Value::Table(self.sheet(book, table)?))
            }
            Meaning::SkillList(skills) => labels(skills),
            Meaning::Standard(standard) => self.standard(book, standard),
            Meaning::Tally(_) => Expr::Var(self.tally(name, None)),
            Meaning::Unit(unit) => Expr::Const(Value::Amount(unit)),
            Meaning::Label(label) => Expr::Const(Value::Label(label)),
        })
    }

    fn standard(&mut self, book: &Rulebook, standard: Standard) -> Expr {
        let now = |this: &Self, var: Var| {
            if this.at_start { Expr::Const(this.code.variables[var].start.clone()) } else { Expr::Var(var) }
        };
        match standard {
            Standard::Gold => now(self, GOLD),
            Standard::Elapsed => now(self, CLOCK),
            Standard::Lifestyle => Expr::Const(Value::Amount(Amount::gp(self.plan.lifestyle.clone()))),
            Standard::Skills => labels(book.skills.keys()),
            Standard::Abilities => labels(book.abilities().map(|ability| &ability.name.name)),
        }
    }

    pub fn sheet(&mut self, book: &Arc<Rulebook>, table: &Arc<Table>) -> Lowering<Arc<Sheet>> {
        let key = (table.origin.clone(), table.name.clone());
        if let Some(sheet) = self.sheets.get(&key) {
            return Ok(sheet.clone());
        }
        let mut values: Vec<Vec<_>> =
            table.rows.iter().map(|row| row.iter().map(|cell| cell.value.as_ref()).collect()).collect();
        for change in self.changes.cells.iter().filter(|change| (&change.origin, &change.table) == (&key.0, &key.1)) {
            if let Some(value) = values.get_mut(change.row).and_then(|row| row.get_mut(change.column)) {
                *value = Ok(&change.value);
            }
        }
        let mut cells = Vec::new();
        for row in values {
            // A cell is an error only once a rule reads it.
            let lowered = row.into_iter().map(|value| self.declared(book, value.map_err(Diagnostic::clone)?));
            cells.push(lowered.map(|cell| cell.unwrap_or_else(Expr::fail)).collect());
        }
        self.exert(0, &table.span)?;
        let sheet = Arc::new(Sheet::new(table.clone(), cells));
        self.sheets.insert(key, sheet.clone());
        Ok(sheet)
    }

    fn note_stand_in(&mut self, book: &Rulebook, table: &Table) {
        if let Some(because) = book.stand_ins.get(&table.name) {
            self.stand_ins.entry((table.origin.clone(), table.name.clone())).or_insert_with(|| StandInUsed {
                rulebook: table.origin.to_string(),
                table: table.title.clone(),
                because: because.clone(),
                line: Line::from(&table.span),
            });
        }
    }

    /// The name of one member of a family of variables: `formula[rare]` is `formula_rare`.
    pub fn member(&mut self, family: &Name, index: &syntax::Expr) -> Lowering<Name> {
        let key = match self.fixed(index)? {
            Value::Row(sheet, row) => sheet.table.rows[row][0].text.clone(),
            key => key.to_string().replace('-', "minus "),
        };
        Ok(Name::new(&format!("{family} {key}")))
    }

    /// Splits `family[index]`, where the family is not a variable's own name.
    pub fn as_member<'e>(&self, expr: &'e syntax::Expr) -> Option<(&'e Name, &'e syntax::Expr)> {
        let ExprKind::Index(base, keys) = &expr.kind else { return None };
        let (ExprKind::Word(family), [index]) = (&base.kind, &keys[..]) else { return None };
        let lasting = |book: &Arc<Rulebook>| match book.meaning(family) {
            Some(Meaning::Possession(_) | Meaning::Tally(_)) => true,
            // The members may be declared one by one.
            None | Some(Meaning::Label(_)) => {
                book.possessions.keys().any(|name| name.starts_with(&format!("{family}_")))
            }
            Some(_) => false,
        };
        let is_family =
            self.frame.families.contains(family) || (!self.frame.has(family) && self.books().iter().any(lasting));
        is_family.then_some((family, index))
    }
}
