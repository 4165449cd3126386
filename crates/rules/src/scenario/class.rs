//! Stock characters, which rulebooks declare in two tables: how each class starts, and what it gains at each level.

use indexmap::IndexSet;

use super::node::{Data, Entry, Node};
use super::vocabulary::Vocabulary;
use crate::language::syntax::{ExprKind, PossessionKind};
use crate::language::{Diagnostic, Name};
use crate::quantity::Dimension;
use crate::rulebook::{Cell, Column, Library, Rulebook, Table};

const CLASSES: &str = "stock_classes";
const GAINS: &str = "stock_class_gains";

/// The classes of the rulebooks in use, and then those of the basics.
pub fn class_names(library: &Library) -> Vec<&str> {
    names(declared(library).into_iter().map(|(_, classes)| classes))
}

/// Only those that the rulebooks in use have themselves.
pub fn own_class_names(library: &Library) -> Vec<&str> {
    names(declared(library).into_iter().map(|(_, classes)| classes).filter(|it| it.origin != library.basics().name))
}

fn names<'a>(tables: impl Iterator<Item = &'a Table>) -> Vec<&'a str> {
    let rows = tables.flat_map(|classes| &classes.rows);
    rows.filter_map(|row| row[0].key.name.as_deref()).collect::<IndexSet<_>>().into_iter().collect()
}

#[derive(Default)]
pub(super) struct Class {
    pub name: Option<Name>,
    /// Character keys, each with the level at which it is gained, earliest first.
    pub gains: Vec<(u32, Entry)>,
    /// The level at which the character starts.
    pub reached: u32,
}

pub(super) fn read(class: &Node, level: Option<&Node>, library: &Library) -> Result<Class, Diagnostic> {
    let name = class.word()?.name;
    let unknown = || Diagnostic::unknown(&class.span, "class", &name, class_names(library));
    let has_class = |(_, classes): &(_, &Table)| rows_of(classes, &name).next().is_some();
    let (book, classes) = declared(library).into_iter().find(has_class).ok_or_else(unknown)?;
    // Another game's fighter must not grow like the fighter of the basics.
    let is_basic = |table: &Table| table.origin == library.basics().name;
    let gains = book.tables.get(GAINS).map(|gains| &**gains).filter(|gains| is_basic(classes) || !is_basic(gains));

    let [lowest, highest] =
        Vocabulary(library).limits("level").map_or([0, u32::MAX], |ends| ends.map(|end| end as u32));
    let whole = |level: &Node| level.whole(lowest.into(), highest.into()).map(|level| level as u32);
    let reached = level.map_or(Ok(lowest.max(1)), whole)?;
    let mut gained = Vec::new();
    for table in [classes].into_iter().chain(gains) {
        if let Some(fault) = table.faults.first() {
            return Err(fault.clone());
        }
        for row in rows_of(table, &name) {
            let level = table.column("level").map_or(Ok(lowest), |column| whole(&node(&row[column], book)))?;
            let cells = table.columns.iter().zip(row).skip(1).filter(|(column, _)| &*column.name != "level");
            let keys = cells.filter(|(_, cell)| !is_empty(cell));
            gained.extend(keys.map(|(column, cell)| (level, entry(column, cell, book))));
        }
    }
    gained.sort_by_key(|(level, _)| *level);
    Ok(Class { name: Some(name), gains: gained, reached })
}

/// Each rulebook's table of classes, with those that the basics supply last.
fn declared(library: &Library) -> Vec<(&Rulebook, &Table)> {
    let mut tables: Vec<_> = library.books().filter_map(|book| Some((&**book, &**book.tables.get(CLASSES)?))).collect();
    let basic = |book: &Rulebook, table| book.tables.get(table).is_none_or(|it| it.origin == library.basics().name);
    tables.sort_by_key(|(book, _)| (basic(book, CLASSES), basic(book, GAINS)));
    tables
}

fn rows_of<'a>(table: &'a Table, class: &'a Name) -> impl Iterator<Item = &'a Vec<Cell>> {
    table.rows.iter().filter(move |row| row[0].key.name.as_ref() == Some(class))
}

fn is_empty(cell: &Cell) -> bool {
    cell.text.is_empty() || cell.value.as_ref().is_ok_and(|value| matches!(value.kind, ExprKind::Nothing))
}

/// A table has no inner tables, so a stock's column stands for `has`, and a skill's for `bonuses`.
fn entry(column: &Column, cell: &Cell, book: &Rulebook) -> Entry {
    let entry = Entry::new(&column.name, &column.header.span, node(cell, book));
    let outer = match book.possessions.get(&column.name) {
        Some(found) if found.kind == PossessionKind::Stock => "has",
        None if book.skills.contains_key(&column.name) => "bonuses",
        _ => return entry,
    };
    Entry::implied(outer, Node::new(Data::Table(vec![entry]), &cell.span))
}

fn node(cell: &Cell, book: &Rulebook) -> Node {
    let data = match cell.value.as_ref().map(|value| &value.kind) {
        Ok(ExprKind::Amount(amount)) if amount.dimension == Dimension::PLAIN => Data::Number(amount.number.clone()),
        Ok(ExprKind::Amount(amount)) => Data::Text(book.notation().write(amount)),
        Ok(ExprKind::Flag(flag)) => Data::Flag(*flag),
        _ => Data::Text(cell.text.clone()),
    };
    Node::new(data, &cell.span)
}
