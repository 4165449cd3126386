//! The variables of the rule being lowered, and the tables that it reads.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::builder::Label;
use super::{Lowerer, Lowering};
use crate::figures::{Line, StandInUsed};
use crate::program::{Expr, Role, Sheet, Value, Var};
use downtime_rules::language::syntax::{self, Scaled};
use downtime_rules::language::{Name, Span};
use downtime_rules::rulebook::Rulebook;
use downtime_rules::rulebook::tree::{self, ExprKind, Id};

/// One activity, procedure or formula, as it is being lowered.
#[derive(Clone)]
pub struct Frame {
    pub book: Arc<Rulebook>,
    /// The options of the attempt under way.
    pub options: Rc<IndexMap<Name, Expr>>,
    /// The `scale` statements in force, outermost first, each with the frame that it stands in.
    pub scales: Rc<Vec<(Scaled, tree::Expr, Frame)>>,
    /// Whether the purse, the clock and the character read as they are when a trial starts.
    pub at_start: bool,
    /// Whether what is being lowered runs exactly once where it stands, and so can call a procedure.
    pub runs_once: bool,
    /// Variables that stand for an expression: options, a formula's parameters, and `it`.
    pub bound: IndexMap<Name, Expr>,
    pub slots: IndexMap<Name, Var>,
    /// Where `break` goes.
    pub breaks: Vec<Label>,
    /// Where `return` goes, and where it leaves its value.
    pub exit: Option<(Label, Var)>,
}

impl Frame {
    pub fn new(book: &Arc<Rulebook>) -> Self {
        let (options, scales, bound, slots, breaks) = Default::default();
        Self { book: book.clone(), options, scales, at_start: true, runs_once: false, bound, slots, breaks, exit: None }
    }

    /// The frame of a declaration that this one calls, which sees none of its variables.
    pub fn callee(&self, book: &Arc<Rulebook>) -> Self {
        Self { options: self.options.clone(), scales: self.scales.clone(), at_start: self.at_start, ..Self::new(book) }
    }
}

impl Lowerer<'_> {
    pub fn within<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    pub fn inside<T>(&mut self, declaration: Id, work: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        self.within(self.frame.callee(self.library.book(declaration)), work)
    }

    /// A value that a scenario gives.
    pub fn resolve(&self, value: &syntax::Expr) -> tree::Expr {
        self.library.resolve(&self.frame.book, value)
    }

    pub fn slot(&mut self, name: &Name) -> Var {
        let new = || self.code.variable(Role::Local(name.clone()), Value::Unset);
        *self.frame.slots.entry(name.clone()).or_insert_with(new)
    }

    /// The slot of a variable that is about to be changed. One that has a formula's name starts from its value.
    pub fn changed_slot(&mut self, name: &Name, until_set: Option<&tree::Expr>) -> Var {
        let is_formula = |meaning: &&tree::Expr| matches!(meaning.kind, ExprKind::Formula(..));
        let formula = until_set.filter(is_formula).filter(|_| !self.frame.slots.contains_key(name));
        let start = formula.and_then(|formula| self.pure(formula).ok()).filter(|start| !matches!(start, Expr::Fail(_)));
        let var = self.slot(name);
        start.into_iter().for_each(|start| self.assign(var, start));
        var
    }

    pub fn variable(&mut self, name: &Name, until_set: Option<&tree::Expr>, span: &Span) -> Lowering<Expr> {
        match (self.frame.bound.get(name), until_set) {
            (Some(bound), _) => self.written_out(bound.clone(), span),
            (None, Some(meaning)) if !self.frame.slots.contains_key(name) => self.expr(meaning),
            (None, _) => {
                let var = self.slot(name);
                Ok(self.code.read(var))
            }
        }
    }

    /// Counts one more copy of a value against the limits on size.
    pub fn written_out(&mut self, value: Expr, span: &Span) -> Lowering<Expr> {
        self.exert(value.size(), span)?;
        Self::check_depth(value.depth(), span).map(|()| value)
    }

    /// The purse or the clock.
    pub fn now(&self, var: Var) -> Expr {
        if self.frame.at_start { Expr::Const(self.code.variables[var].start.clone()) } else { Expr::Var(var) }
    }

    pub fn table(&mut self, id: Id) -> Lowering<Arc<Sheet>> {
        let (book, table) = (self.library.book(id), self.library.table(id));
        let key = (table.origin.clone(), table.name.clone());
        if let Some(because) = book.stand_ins.get(&table.name) {
            self.sources.stand_ins.entry(key.clone()).or_insert_with(|| StandInUsed {
                rulebook: table.origin.to_string(),
                table: table.title.clone(),
                because: because.clone(),
                line: Line::from(&table.span),
            });
        }
        if let Some(sheet) = self.holdings.sheets.get(&key) {
            return Ok(sheet.clone());
        }
        // A cell is an error only once a rule reads it.
        let lower =
            |this: &mut Self, cell: &tree::Expr| this.inside(id, |this| this.pure(cell)).unwrap_or_else(Expr::fail);
        let rows = self.library.cells(book, table).iter();
        let mut cells: Vec<Vec<Expr>> = rows.map(|row| row.iter().map(|cell| lower(self, cell)).collect()).collect();
        for change in self.changes.cells.iter().filter(|change| (&change.origin, &change.table) == (&key.0, &key.1)) {
            if let Some(cell) = cells.get_mut(change.row).and_then(|row| row.get_mut(change.column)) {
                let value = self.library.resolve(book, &change.value);
                *cell = lower(self, &value);
            }
        }
        self.exert(0, &table.span)?;
        let sheet = Arc::new(Sheet::new(table.clone(), cells));
        self.holdings.sheets.insert(key, sheet.clone());
        Ok(sheet)
    }

    /// The name of one member of a family: `formula[rare]` is `formula_rare`.
    pub fn member(&mut self, family: &Name, key: &tree::Expr) -> Lowering<Name> {
        let key = match self.fixed(key)? {
            Value::Row(sheet, row) => sheet.table.rows[row][0].text.clone(),
            key => key.to_string().replace('-', "minus "),
        };
        Ok(Name::new(&format!("{family} {key}")))
    }
}
