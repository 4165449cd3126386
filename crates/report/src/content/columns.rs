//! Lists, tables and exports. The last two are built a column at a time, with each heading beside its cells.

use std::hash::Hash;

use indexmap::IndexMap;

use crate::{Data, Document, Table, Text};

/// `T` is what is being built, with a row for each `R`.
pub struct Columns<R, T> {
    rows: Vec<R>,
    pub built: T,
}

pub fn table_of<R>(rows: impl IntoIterator<Item = R>) -> Columns<R, Table> {
    let rows = Vec::from_iter(rows);
    Columns { built: Table { columns: Vec::new(), rows: vec![Vec::new(); rows.len()] }, rows }
}

pub fn data_of<R>(rows: impl IntoIterator<Item = R>) -> Columns<R, Data> {
    Columns { rows: Vec::from_iter(rows), built: Data::new() }
}

impl<R: Copy> Columns<R, Table> {
    /// A column of words.
    pub fn left<C: Into<Text>>(self, heading: impl Into<String>, cell: impl Fn(R) -> C) -> Self {
        Self { built: self.built.left(heading), ..self }.fill(cell)
    }

    /// A column of numbers.
    pub fn right<C: Into<Text>>(self, heading: impl Into<String>, cell: impl Fn(R) -> C) -> Self {
        Self { built: self.built.right(heading), ..self }.fill(cell)
    }

    pub fn right_if<C: Into<Text>>(self, is_wanted: bool, heading: &str, cell: impl Fn(R) -> C) -> Self {
        if is_wanted { self.right(heading, cell) } else { self }
    }

    fn fill<C: Into<Text>>(mut self, cell: impl Fn(R) -> C) -> Self {
        self.built.rows.iter_mut().zip(&self.rows).for_each(|(cells, row)| cells.push(cell(*row).into()));
        self
    }
}

impl<R: Copy> Columns<R, Data> {
    pub fn text<C: ToString>(self, name: &str, cell: impl Fn(R) -> C) -> Self {
        Self { built: self.built.text(name, self.rows.iter().map(|row| cell(*row).to_string()).collect()), ..self }
    }

    pub fn number(self, name: &str, cell: impl Fn(R) -> Option<f64>) -> Self {
        let cells = self.rows.iter().map(|row| cell(*row).unwrap_or(f64::NAN));
        Self { built: self.built.numbers(name, cells.collect()), ..self }
    }

    pub fn integer(self, name: &str, cell: impl Fn(R) -> i64) -> Self {
        Self { built: self.built.integers(name, self.rows.iter().copied().map(cell).collect()), ..self }
    }

    pub fn flag(self, name: &str, cell: impl Fn(R) -> bool) -> Self {
        Self { built: self.built.flags(name, self.rows.iter().copied().map(cell).collect()), ..self }
    }
}

/// The items under each key, in the order met.
pub fn grouped<K: Hash + Eq, T>(items: impl IntoIterator<Item = (K, T)>) -> IndexMap<K, Vec<T>> {
    let mut groups: IndexMap<K, Vec<T>> = IndexMap::new();
    items.into_iter().for_each(|(key, item)| groups.entry(key).or_default().push(item));
    groups
}

/// Adds a list under a heading of its own, unless it has no items.
pub fn add_list<T: Into<Text>>(document: &mut Document, heading: &str, items: impl IntoIterator<Item = T>) {
    let items = Vec::from_iter(items);
    if !items.is_empty() {
        document.section(heading).list(items);
    }
}
