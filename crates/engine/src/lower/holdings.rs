//! What a variable or a cell may turn out to hold: which names, whether a row, and whether dice.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowerer;
use crate::program::{Expr, Extent, Operation, Sheet, Value, Var};
use downtime_rules::language::Name;

#[derive(Default)]
pub struct Holdings {
    /// The tables read so far, by the rulebook that each was written in and its name.
    pub sheets: IndexMap<(Name, Name), Arc<Sheet>>,
    /// The variables that hold a roll given to a formula, or for the number or the size of dice.
    pub rolled_arguments: FxHashSet<Var>,
    names: FxHashMap<Var, BTreeSet<Name>>,
    /// The variables that hold rows, each with how many lists deep the rows are.
    rows: FxHashMap<Var, usize>,
    /// By table and column. Either is `None` where it could be any.
    cells: FxHashMap<(Option<Value>, Option<Value>), Cells>,
}

#[derive(Default)]
pub struct Cells {
    pub roll: bool,
    pub extent: Extent,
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
            None => self.holdings.sheets.values().skip(cells.tables).cloned().collect(),
        };
        for sheet in unseen {
            let columns = match column.constant() {
                Some(which) => sheet.find_column(which).map_or(0..0, |found| found..found + 1),
                None => 0..sheet.table.columns.len(),
            };
            for cell in sheet.cells.iter().flat_map(|row| &row[columns.clone()]) {
                cells.roll |= cell.rolls();
                cells.extent = cells.extent.join(cell.extent(&mut Vec::new()));
                self.gather_names(cell, &mut cells.names);
            }
            cells.tables += 1;
        }
        self.holdings.cells.entry(key).or_insert(cells)
    }

    pub fn is_row(&self, expr: &Expr) -> bool {
        self.depth_of_rows(expr) == Some(0)
    }

    /// 0 for a row, 1 for a list of rows or a table, and so on.
    fn depth_of_rows(&self, expr: &Expr) -> Option<usize> {
        let of_any = |parts: &[Expr]| parts.iter().find_map(|part| self.depth_of_rows(part));
        match expr {
            Expr::Const(Value::Row(..)) => Some(0),
            Expr::Const(Value::Table(_)) => Some(1),
            Expr::Const(Value::List(items)) => Some(1 + self.depth_of_rows(&Expr::Const(items.first()?.clone()))?),
            Expr::Var(var) => self.holdings.rows.get(var).copied(),
            Expr::If(parts) => of_any(&parts[1..]),
            Expr::Let(_, parts) => of_any(&parts[1..]),
            Expr::Apply(Operation::List, items, _) => Some(1 + of_any(items)?),
            Expr::Apply(Operation::Index, parts, _) => of_any(&parts[..1])?.checked_sub(1),
            Expr::Apply(Operation::Add, parts, _) => of_any(parts),
            Expr::Apply(Operation::Filter | Operation::Rank | Operation::SetItem | Operation::Show, parts, _) => {
                of_any(&parts[..1])
            }
            _ => None,
        }
    }

    /// Remembers what kind of thing a variable may hold.
    pub fn note_holds(&mut self, var: Var, value: &Expr) {
        if let Some(depth) = self.depth_of_rows(value) {
            self.holdings.rows.insert(var, depth);
        }
        let names = self.names_in(value);
        if !names.is_empty() {
            self.holdings.names.entry(var).or_default().extend(names);
        }
    }
}
