//! What a variable or a cell may turn out to hold: which names, whether a row, and whether dice.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowerer;
use crate::program::{Expr, Operation, Sheet, Value, Var};
use downtime_rules::language::Name;

#[derive(Default)]
pub struct Holdings {
    names: FxHashMap<Var, BTreeSet<Name>>,
    rows: FxHashSet<Var>,
    /// By table and column. Either is `None` where it could be any.
    cells: FxHashMap<(Option<Value>, Option<Value>), Cells>,
}

#[derive(Default)]
pub struct Cells {
    pub roll: bool,
    names: BTreeSet<Name>,
    /// How many tables have been taken in, so that each is gone through once.
    tables: usize,
}

/// The table that a row is looked up in, if the expression names it.
fn table_of(row: &Expr) -> Option<&Arc<Sheet>> {
    match row {
        Expr::Const(Value::Row(sheet, _)) => Some(sheet),
        Expr::Apply(Operation::Index, parts, _) if let Expr::Const(Value::Table(sheet)) = &parts[0] => Some(sheet),
        _ => None,
    }
}

fn names_in_value(value: &Value, names: &mut BTreeSet<Name>) {
    match value {
        Value::Label(name) => _ = names.insert(name.clone()),
        Value::List(items) => items.iter().for_each(|item| names_in_value(item, names)),
        _ => {}
    }
}

impl Lowerer<'_> {
    /// Every name that an expression might turn out to be.
    pub fn names_in(&mut self, expr: &Expr) -> Vec<Name> {
        let mut names = BTreeSet::new();
        self.gather_names(expr, &mut names);
        names.into_iter().collect()
    }

    fn gather_names(&mut self, expr: &Expr, names: &mut BTreeSet<Name>) {
        let before = names.len();
        match expr {
            Expr::Const(value) => names_in_value(value, names),
            Expr::Var(var) => names.extend(self.holdings.names.get(var).into_iter().flatten().cloned()),
            Expr::Cell { place, .. } => names.extend(self.cells_under(&place[0], &place[1]).names.iter().cloned()),
            Expr::If(parts) => parts[1..].iter().for_each(|part| self.gather_names(part, names)),
            Expr::Let(_, parts) => self.gather_names(&parts[1], names),
            Expr::Apply(_, parts, _) => parts.iter().for_each(|part| self.gather_names(part, names)),
            Expr::Pick { values, .. } => values.values().for_each(|value| self.gather_names(value, names)),
            _ => {}
        }
        self.effort += (names.len() - before) / 32;
    }

    /// All the cells that a row and a column could mean, in the tables met so far.
    pub fn cells_under(&mut self, row: &Expr, column: &Expr) -> &Cells {
        let key = (table_of(row).cloned().map(Value::Table), column.constant().cloned());
        let mut cells = self.holdings.cells.remove(&key).unwrap_or_default();
        let unseen: Vec<Arc<Sheet>> = match table_of(row) {
            Some(sheet) => [sheet].into_iter().skip(cells.tables).cloned().collect(),
            None => self.sheets.values().skip(cells.tables).cloned().collect(),
        };
        for sheet in unseen {
            let columns = match column.constant() {
                Some(which) => sheet.find_column(which).map_or(0..0, |found| found..found + 1),
                None => 0..sheet.table.columns.len(),
            };
            for cell in sheet.cells.iter().flat_map(|row| &row[columns.clone()]) {
                cells.roll |= cell.rolls();
                self.gather_names(cell, &mut cells.names);
            }
            cells.tables += 1;
        }
        self.holdings.cells.entry(key).or_insert(cells)
    }

    pub fn is_row(&self, expr: &Expr) -> bool {
        match expr {
            Expr::If(parts) => self.is_row(&parts[1]) || self.is_row(&parts[2]),
            Expr::Let(_, parts) => self.is_row(&parts[1]),
            Expr::Var(var) => self.holdings.rows.contains(var),
            _ => table_of(expr).is_some(),
        }
    }

    /// Remembers what kind of thing a variable may hold.
    pub fn note_holds(&mut self, var: Var, value: &Expr) {
        if self.is_row(value) {
            self.holdings.rows.insert(var);
        }
        let names = self.names_in(value);
        if !names.is_empty() {
            self.holdings.names.entry(var).or_default().extend(names);
        }
    }
}
