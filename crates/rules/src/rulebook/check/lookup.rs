//! Rules that read tables: which columns they read, and what they look up.

use rustc_hash::FxHashMap;

use super::reach::Reach;
use super::shape::{Kind, Shape};
use super::{Checker, Frame, Place, place};
use crate::language::syntax::{self, Word};
use crate::language::{Diagnostic, Name, Span};
use crate::rulebook::tree::Expr;
use crate::rulebook::{Rulebook, Table};

/// How the rules use one table.
pub struct Reading<'a> {
    pub table: &'a Table,
    /// By where each was written.
    pub lookups: indexmap::IndexMap<Place, Lookup<'a>>,
    /// Some rule goes through its rows without looking them up.
    pub whole: bool,
    /// What each column that is read holds, and whether it has dice.
    columns: FxHashMap<usize, (Shape<'a>, bool)>,
}

impl Reading<'_> {
    pub fn reads(&self, column: usize) -> bool {
        self.columns.contains_key(&column)
    }
}

pub struct Lookup<'a> {
    pub span: &'a Span,
    /// The keys, each time that the lookup was reached.
    pub keys: Vec<Vec<Shape<'a>>>,
    /// It has been reached through a call, which says more about its keys than its own procedure does.
    called: bool,
}

const MOST_KEYS: usize = 6;
/// Past this many calls, a lookup's keys are taken as unknown.
const MOST_CALLS: usize = 20;

impl<'a> Checker<'a> {
    fn reading(&mut self, table: &'a Table) -> &mut Reading<'a> {
        let unread = || Reading { table, lookups: Default::default(), whole: false, columns: FxHashMap::default() };
        self.tables.entry(place(&table.span)).or_insert_with(unread)
    }

    pub(super) fn table(&mut self, book: &'a Rulebook, table: &'a Table) -> Shape<'a> {
        // A house rule's broken table would otherwise leave the original in force.
        let broken = book.broken_tables.get(&table.name);
        let first = self.reached.insert(place(&table.span));
        broken.into_iter().chain(table.faults.iter().filter(|_| first)).for_each(|fault| self.report(fault.clone()));
        if broken.is_some() { Shape::default() } else { Kind::Table(table).into() }
    }

    pub(super) fn whole_table(&mut self, kind: &Kind<'a>) {
        if let Kind::Table(table) = kind {
            self.reading(table).whole = true;
        }
    }

    /// What a cell of this column can be. Those that cannot be read are reported.
    pub(super) fn column(&mut self, table: &'a Table, column: usize) -> Shape<'a> {
        if let Some((shape, dice)) = self.reading(table).columns.get(&column).cloned() {
            self.effects.rolls += usize::from(dice);
            return shape;
        }
        let (rolls, work, cells) = (self.effects.rolls, self.work, Frame::new(self.frame.book));
        let outer = std::mem::replace(&mut self.frame, cells);
        let mut kinds: Vec<(Kind, &Span)> = Vec::new();
        let mut numbers = Some(Vec::new());
        for (row, values) in table.rows.iter().zip(self.library.cells(outer.book, table)) {
            let (cell, value) = (&row[column], &values[column]);
            if let Err(problem) = &cell.value {
                self.report(problem.clone());
                continue;
            }
            let Shape { kind, reach } = self.value(value);
            match (&mut numbers, reach.fixed()) {
                (Some(numbers), Some(number)) => numbers.push(number.clone()),
                _ => numbers = None,
            }
            if !matches!(kind, Kind::Blank) && !kinds.iter().any(|(known, _)| known.noun() == kind.noun()) {
                kinds.push((kind.either(&Kind::Blank), &cell.span));
            }
        }
        (self.frame, self.work) = (outer, work.max(self.work.min(work + 1000)));
        let kind = match &*kinds {
            [] => Kind::Unknown,
            [(kind, _)] => kind.clone(),
            _ => Kind::Mixed(kinds),
        };
        let shape = Shape { kind, reach: Reach::among(numbers.unwrap_or_default(), false) };
        let dice = self.effects.rolls > rolls;
        self.reading(table).columns.insert(column, (shape.clone(), dice));
        shape
    }

    /// A column that at least one of these tables must have.
    fn named_column(&mut self, tables: &[&'a Table], name: &Name, span: &Span) -> Shape<'a> {
        let found = tables.iter().filter_map(|&table| Some((table, table.column(name)?)));
        let shape = found.map(|(table, column)| self.column(table, column)).reduce(|all, next| all.either(&next));
        if shape.is_none() {
            let known = tables[0].columns.iter().map(|column| &column.name).filter(|name| !name.is_empty());
            let what = format!("column of `{}`", tables[0].name);
            self.unknown(span, &what, name, known);
        }
        shape.unwrap_or_default()
    }

    pub(super) fn field(&mut self, owner: &'a Expr, field: &'a Word) -> Shape<'a> {
        match self.value(owner).kind {
            Kind::Table(table) => {
                self.reading(table).whole = true;
                let item = self.named_column(&[table], &field.name, &field.span).kind;
                Kind::List(item.into()).into()
            }
            Kind::Row(tables) => self.named_column(&tables, &field.name, &field.span),
            kind @ (Kind::Number(_) | Kind::Name(_) | Kind::Flag) => {
                let message = format!("this is {}, so it has no column called `{}`", kind.noun(), field.name);
                self.mistake(&owner.span, message, format!("look up its row first, like `table[…].{}`", field.name));
                Shape::default()
            }
            _ => {
                self.effects.rolls += 1;
                Shape::default()
            }
        }
    }

    pub(super) fn index(&mut self, owner: &'a Expr, keys: &'a [Expr], span: &'a Span) -> Shape<'a> {
        let keys: Vec<Shape> = keys.iter().map(|key| self.value(key)).collect();
        match self.value(owner).kind {
            Kind::Table(table) => self.row(table, keys, span),
            Kind::Row(tables) => {
                let cells = tables.into_iter().map(|table| self.grid_cell(table, &keys[0].kind, span));
                cells.reduce(|all, next| all.either(&next)).unwrap_or_default()
            }
            list @ Kind::List(_) => list.item().into(),
            _ => {
                self.effects.rolls += 1;
                Shape::default()
            }
        }
    }

    fn row(&mut self, table: &'a Table, mut keys: Vec<Shape<'a>>, span: &'a Span) -> Shape<'a> {
        let most = table.columns.len().min(MOST_KEYS);
        if keys.len() > most {
            let message = format!("`{}` can be looked up by at most {most} keys", table.name);
            self.report(Diagnostic::at(span, message).help("give one key for each of its first columns"));
            return Shape::default();
        }
        // A name that a condition may have ruled out is no longer sure to be looked up.
        let literal = |name: &Name| !self.frame.excused && Name::new(span.text()).contains(&**name);
        for key in &mut keys {
            if matches!(&key.kind, Kind::Name(Some(name)) if self.frame.guarded && !literal(name)) {
                key.kind = Kind::Name(None);
            } else if self.frame.excused && matches!(key.kind, Kind::Number(_)) {
                key.kind = Kind::Unknown;
            }
        }
        let called = self.frame.caller.is_some();
        let lookups = &mut self.reading(table).lookups;
        let lookup = lookups.entry(place(span)).or_insert(Lookup { span, keys: Vec::new(), called });
        if called && !lookup.called {
            *lookup = Lookup { span, keys: Vec::new(), called };
        }
        match lookup.keys.len() {
            _ if called != lookup.called => {}
            ..MOST_CALLS => lookup.keys.push(keys),
            MOST_CALLS => lookup.keys.push(vec![Shape::default(); keys.len()]),
            _ => {}
        }
        Kind::Row(vec![table]).into()
    }

    /// `row[key]` can read any column that holds amounts. The others are taken as notes.
    fn grid_cell(&mut self, table: &'a Table, key: &Kind, span: &Span) -> Shape<'a> {
        if let Kind::Name(Some(name)) = key
            && (table.column(name).is_some() || !self.frame.guarded)
        {
            let headed = table.columns.iter().position(|column| column.header.key.is_called(name));
            return match headed {
                Some(column) => self.column(table, column),
                None => self.named_column(&[table], name, span),
            };
        }
        self.effects.rolls += 1;
        for column in 1..table.columns.len() {
            let values = table.rows.iter().take(20).filter_map(|row| row[column].value.as_ref().ok());
            let amounts =
                values.filter(|value| !matches!(value.kind, syntax::ExprKind::Label(_) | syntax::ExprKind::Nothing));
            self.work += 20;
            if 2 * amounts.count() >= table.rows.len().min(20) {
                self.column(table, column);
            }
        }
        Shape::default()
    }
}
