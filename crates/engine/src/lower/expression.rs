//! Lowers expressions, working out whatever is already known.

use super::{Lowerer, Lowering};
use crate::program::{Advantage, CLOCK, Expr, GOLD, Operation, Role, Value, Var};
use downtime_rules::language::syntax::{Operator, Word};
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::Amount;
use downtime_rules::rulebook::tree::{self, ExprKind, Family, Pattern};

const TRUE: Expr = Expr::Const(Value::Flag(true));
const FALSE: Expr = Expr::Const(Value::Flag(false));

impl Lowerer<'_> {
    pub fn expr(&mut self, expr: &tree::Expr) -> Lowering<Expr> {
        if let Some((_, value)) = self.changes.values.iter().find(|(place, _)| *place == expr.span) {
            return self.expr(&self.library.resolve(&self.frame.book, value));
        }
        let lowered = self.nested(&expr.span, |this| this.expr_kind(expr))?;
        self.exert_steps(lowered.constant().map_or(0, Value::weight), &expr.span)?;
        Ok(lowered)
    }

    /// Lowers an expression that may not be evaluated, or may be evaluated many times.
    pub fn pure(&mut self, expr: &tree::Expr) -> Lowering<Expr> {
        self.without_procedures(|this| this.expr(expr))
    }

    fn without_procedures(&mut self, lower: impl FnOnce(&mut Self) -> Lowering<Expr>) -> Lowering<Expr> {
        let was = std::mem::replace(&mut self.frame.runs_once, false);
        let lowered = lower(self);
        self.frame.runs_once = was;
        lowered
    }

    /// A value that has to be known before any roll.
    pub fn fixed(&mut self, expr: &tree::Expr) -> Lowering<Value> {
        match self.pure(expr)? {
            Expr::Const(value) => Ok(value),
            Expr::Fail(problem) => Err((*problem).clone()),
            _ => Err(Diagnostic::at(&expr.span, "this has to be known before any dice are rolled")
                .help("use a plain value, an option or a ruling, or choose between the cases with `match`")),
        }
    }

    /// Lowers values that are worked out from left to right, so that a procedure cannot change one before it.
    pub fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e tree::Expr>) -> Lowering<Vec<Expr>> {
        let exprs: Vec<&tree::Expr> = exprs.into_iter().collect();
        let last_call = exprs.iter().rposition(|expr| self.frame.runs_once && expr.calls_procedure()).unwrap_or(0);
        let mut values = Vec::new();
        for (place, expr) in exprs.into_iter().enumerate() {
            let value = self.expr(expr)?;
            let is_lasting = |var: &Var| !matches!(self.code.variables[*var].role, Role::Local(_) | Role::Scratch);
            values.push(if place < last_call && value.reads().iter().any(is_lasting) {
                self.copy(value)
            } else {
                value
            });
        }
        Ok(values)
    }

    /// Makes one roll of `value` available to `body`, however often it is read there.
    pub fn holding(&mut self, value: Expr, body: impl FnOnce(&mut Self, Expr) -> Lowering<Expr>) -> Lowering<Expr> {
        if matches!(value, Expr::Const(_) | Expr::Var(_) | Expr::Fail(_)) {
            return body(self, value);
        }
        let var = self.code.scratch();
        self.note_holds(var, &value);
        Ok(match self.without_procedures(|this| body(this, Expr::Var(var)))? {
            known @ Expr::Const(_) => known,
            body => Expr::Let(var, Box::new([value, body])),
        })
    }

    /// Lowers an expression in which `it` is the given value.
    pub fn with_it(&mut self, it: Expr, expr: &tree::Expr) -> Lowering<Expr> {
        let mut frame = self.frame.clone();
        frame.bound.insert(Name::new("it"), it);
        self.within(frame, |this| this.pure(expr))
    }

    fn expr_kind(&mut self, expr: &tree::Expr) -> Lowering<Expr> {
        let span = &expr.span;
        self.kept.settled.note(&expr.kind);
        Ok(match &expr.kind {
            // Adding it to nothing holds a literal to the same limit as any other value.
            ExprKind::Amount(amount) => {
                Expr::apply(Operation::Add, [Expr::Const(Value::Amount(amount.clone())), Expr::whole(0)], span)
            }
            ExprKind::Flag(flag) => Expr::Const(Value::Flag(*flag)),
            ExprKind::Nothing => Expr::Const(Value::Nothing),
            ExprKind::Label(name) => Expr::Const(Value::Label(name.clone())),
            ExprKind::Labels(names) | ExprKind::SkillList(names) => {
                Expr::Const(Value::List(names.iter().cloned().map(Value::Label).collect()))
            }
            ExprKind::Variable(name, until_set) => self.variable(name, until_set.as_deref(), span)?,
            ExprKind::Option(id) => self.shared_option(*id, span)?,
            ExprKind::Ruling(id) => self.ruling(*id)?,
            ExprKind::Possession(id) => self.possession(*id, &self.library.possession(*id).declared.name.name)?,
            ExprKind::Table(id) => Expr::Const(Value::Table(self.table(*id)?)),
            ExprKind::Tally(name) => Expr::Var(self.tally(name, None)),
            ExprKind::TallyOrLabel(name) => self.tally_or_label(name),
            ExprKind::Gold => self.now(GOLD),
            ExprKind::Elapsed => self.now(CLOCK),
            ExprKind::Lifestyle => Expr::Const(Value::Amount(Amount::gp(self.plan.lifestyle.clone()))),
            ExprKind::Member(members, family, key) => self.read_member(*members, family, key, span)?,
            ExprKind::Choice(_, otherwise) => self.expr_kind(otherwise)?,
            ExprKind::InUnit(value, size, _) => {
                Expr::apply(Operation::Multiply, [self.expr(value)?, Expr::Const(Value::Amount(size.clone()))], span)
            }
            ExprKind::List(items) => Expr::apply(Operation::List, self.exprs(items)?, span),
            ExprKind::Dice(dice) => self.dice(dice, span)?,
            ExprKind::Negate(value) => Expr::apply(Operation::Negate, [self.expr(value)?], span),
            ExprKind::Not(value) => Expr::apply(Operation::Not, [self.expr(value)?], span),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span)?,
            ExprKind::If(parts) => {
                let condition = self.expr(&parts[0])?;
                match condition.constant().map(Value::holds) {
                    Some(holds) => {
                        self.expr(&parts[if holds.map_err(|problem| problem.or_at(span))? { 1 } else { 2 }])?
                    }
                    None => Expr::choose(condition, self.pure(&parts[1])?, self.pure(&parts[2])?),
                }
            }
            ExprKind::Column(base, field) => self.field(base, field, span)?,
            ExprKind::Index(base, keys) => self.index(base, keys, span)?,
            ExprKind::WithItem(parts, operator) => self.with_item(parts, *operator, span)?,
            ExprKind::Function(function, values) => self.function(*function, values, span)?,
            ExprKind::Formula(id, given) => self.formula(*id, given, span)?,
            ExprKind::Procedure(id, given) => self.procedure(*id, given, span)?,
            ExprKind::Choose(choose) => self.choose(choose, span)?,
            ExprKind::Unknown(name) => return Err(Diagnostic::unknown(span, "name", name, self.frame.book.words())),
            ExprKind::Mistake(mistake) => return Err(mistake.problem.clone()),
        })
    }

    fn binary(&mut self, operator: Operator, left: &tree::Expr, right: &tree::Expr, span: &Span) -> Lowering<Expr> {
        let operation = match operator {
            Operator::Add => Operation::Add,
            Operator::Subtract => Operation::Subtract,
            Operator::Multiply => Operation::Multiply,
            Operator::Divide => Operation::Divide,
            Operator::Modulo => Operation::Modulo,
            Operator::Equal => Operation::EQUAL,
            Operator::NotEqual => Operation::NOT_EQUAL,
            Operator::Less => Operation::LESS,
            Operator::AtMost => Operation::AT_MOST,
            Operator::Greater => Operation::GREATER,
            Operator::AtLeast => Operation::AT_LEAST,
            Operator::In => Operation::In,
            Operator::And | Operator::Or => return self.either(operator == Operator::Or, left, right, span),
            Operator::With => return self.with_advantage(left, right, span),
            Operator::Where => return self.each_item(Operation::Filter, left, right, span),
            Operator::RankedBy => return self.each_item(Operation::Rank, left, right, span),
        };
        Ok(Expr::apply(operation, self.exprs([left, right])?, span))
    }

    /// `or` when `settled_by` is true, and `and` when it is false.
    fn either(&mut self, settled_by: bool, left: &tree::Expr, right: &tree::Expr, span: &Span) -> Lowering<Expr> {
        let (left, settled) = (self.expr(left)?, Expr::Const(Value::Flag(settled_by)));
        match left.constant().map(Value::holds) {
            Some(Ok(holds)) if holds == settled_by => Ok(settled),
            Some(Ok(_)) => Ok(Expr::apply(Operation::Or, [FALSE, self.expr(right)?], span)),
            _ => self.holding(left, |this, left| {
                let operation = if settled_by { Operation::Or } else { Operation::And };
                let both = Expr::apply(operation, [left.clone(), this.pure(right)?], span);
                // A list of conditions is never settled by its left side alone.
                let as_flag = Expr::apply(Operation::Or, [FALSE, left], span);
                let whole = [as_flag, settled.clone()].map(|side| Expr::apply(Operation::List, [side], span));
                let is_settled = Expr::apply(Operation::EQUAL, whole, span);
                Ok(Expr::choose(is_settled, settled, both))
            }),
        }
    }

    /// `where` and `ranked by`.
    fn each_item(&mut self, operation: Operation, list: &tree::Expr, test: &tree::Expr, span: &Span) -> Lowering<Expr> {
        let list = self.expr(list).and_then(|list| self.named_table(list))?;
        let (list, length) = match list {
            Expr::Const(Value::Table(sheet)) => {
                let rows = (0..sheet.cells.len()).map(|row| Value::Row(sheet.clone(), row));
                (Expr::Const(Value::List(rows.collect())), Some(sheet.cells.len()))
            }
            Expr::Const(ref value) => (list.clone(), value.items().map(<[Value]>::len)),
            Expr::Apply(Operation::List, ref items, _) => (list.clone(), Some(items.len())),
            _ => (list, None),
        };
        self.holding(list, |this, list| {
            let verdicts = match length {
                Some(length) => {
                    let item =
                        |place: usize| Expr::apply(Operation::Index, [list.clone(), Expr::whole(place as i64)], span);
                    let verdicts = (1..=length).map(|place| this.with_it(item(place), test));
                    Expr::apply(Operation::List, verdicts.collect::<Lowering<Vec<_>>>()?, span)
                }
                None => {
                    let item = this.code.scratch();
                    this.note_holds(item, &Expr::apply(Operation::Index, [list.clone(), Expr::whole(1)], span));
                    match this.with_it(Expr::Var(item), test)? {
                        test if test.rolls() || test.reads().contains(&item) => {
                            Expr::Each(item, [list.clone(), test].into())
                        }
                        // `hand where hand >= 5` has a verdict for each die already.
                        for_all => for_all,
                    }
                }
            };
            Ok(Expr::apply(operation, [list, verdicts], span))
        })
    }

    fn field(&mut self, base: &tree::Expr, field: &Word, span: &Span) -> Lowering<Expr> {
        let base = self.expr(base).and_then(|base| self.named_table(base))?;
        if let Some(Value::Table(sheet) | Value::Row(sheet, _)) = base.constant() {
            let known = sheet.table.columns.iter().map(|column| &column.name);
            let unknown = || Diagnostic::unknown(&field.span, "column", &field.name, known);
            let column = sheet.table.column(&field.name).ok_or_else(unknown)?;
            if let Some(Value::Table(_)) = base.constant() {
                let rolled = sheet.cells.iter().map(|row| &row[column]).filter(|cell| cell.constant().is_none());
                self.exert(if rolled.count() > 0 { sheet.cells.len() } else { 0 }, span)?;
                return Ok(Expr::apply(
                    Operation::List,
                    sheet.cells.iter().map(|row| row[column].clone()).collect::<Vec<_>>(),
                    span,
                ));
            }
        }
        Ok(self.cell(base, Expr::Const(Value::Label(field.name.clone())), span))
    }

    fn cell(&mut self, row: Expr, column: Expr, span: &Span) -> Expr {
        match (&row, column.constant()) {
            (Expr::Const(Value::Row(sheet, row)), Some(which)) => {
                match sheet.column(which).map(|found| sheet.cells[*row][found].clone()) {
                    // A cell is one roll, however many dice it adds up.
                    Ok(sum @ Expr::Apply(..)) if sum.rolls() => {
                        Expr::Advantaged(sum.into(), Advantage::default(), span.clone())
                    }
                    Ok(value) => value,
                    Err(problem) => Expr::fail(problem.or_at(span)),
                }
            }
            (Expr::Fail(_), _) => row,
            _ => {
                let cells = self.cells_under(&row, &column);
                Expr::Cell {
                    rolls: cells.roll,
                    extent: cells.extent,
                    place: Box::new([row, column]),
                    span: span.clone(),
                }
            }
        }
    }

    fn index(&mut self, base: &tree::Expr, keys: &[tree::Expr], span: &Span) -> Lowering<Expr> {
        let mut parts = self.exprs(std::iter::once(base).chain(keys))?;
        if let [row, column] = &parts[..]
            && self.is_row(row)
        {
            return Ok(self.cell(row.clone(), column.clone(), span));
        }
        parts[0] = self.table_named_in_play(parts[0].clone(), span)?;
        Ok(Expr::apply(Operation::Index, parts, span))
    }

    /// A table's name, as an option gives it, stands for the table. Any other value is unchanged.
    pub fn named_table(&mut self, value: Expr) -> Lowering<Expr> {
        let book = &self.frame.book;
        match value.constant() {
            Some(Value::Label(name)) if let Some(id) = self.library.id(book, &book.tables, name) => {
                Ok(Expr::Const(Value::Table(self.table(id)?)))
            }
            _ => Ok(value),
        }
    }

    /// The same where the name is not known until it is rolled or chosen, as in a cell that says which table is next.
    fn table_named_in_play(&mut self, value: Expr, span: &Span) -> Lowering<Expr> {
        if !matches!(value, Expr::Var(_) | Expr::Cell { .. } | Expr::If(_)) {
            return self.named_table(value);
        }
        let mut names = self.names_in(&value);
        names.retain(|name| self.frame.book.tables.contains_key(name));
        if names.is_empty() {
            return Ok(value);
        }
        self.holding(value, |this, value| {
            names.into_iter().try_fold(value.clone(), |otherwise, name| {
                let name = Expr::Const(Value::Label(name));
                // Each side is put in a list, so that a list of names is compared whole.
                let sides = [value.clone(), name.clone()].map(|side| Expr::apply(Operation::List, [side], span));
                let is_named = Expr::apply(Operation::EQUAL, sides, span);
                Ok(Expr::choose(is_named, this.named_table(name)?, otherwise))
            })
        })
    }

    fn with_item(&mut self, parts: &[tree::Expr; 3], operator: Option<Operator>, span: &Span) -> Lowering<Expr> {
        let (list, place, mut item) = (self.expr(&parts[0])?, self.expr(&parts[1])?, self.expr(&parts[2])?);
        self.holding(place, |_, place| {
            if let Some(operator) = operator {
                let change = if operator == Operator::Add { Operation::Add } else { Operation::Subtract };
                item = Expr::apply(
                    change,
                    [Expr::apply(Operation::Index, [list.clone(), place.clone()], span), item],
                    span,
                );
            }
            Ok(Expr::apply(Operation::SetItem, [list, place, item], span))
        })
    }

    fn read_member(&mut self, members: Family, family: &Name, key: &tree::Expr, span: &Span) -> Lowering<Expr> {
        let name = self.member(family, key)?;
        match members {
            Family::Variables => self.variable(&name, None, span),
            Family::Stocks => self.possession(self.stock(&name, Some(family), span)?, &name),
            Family::Tallies => Ok(Expr::Var(self.tally(&name, Some(family)))),
        }
    }

    /// The conditions that all hold when a value fits a pattern.
    pub fn pattern_tests(&mut self, value: &Expr, pattern: &Pattern, span: &Span) -> Lowering<Vec<Expr>> {
        let sides = match pattern {
            Pattern::Is(wanted) => [Some((Operation::EQUAL, wanted)), None],
            Pattern::Range(low, high) => [
                low.as_ref().map(|low| (Operation::AT_LEAST, low)),
                high.as_ref().map(|high| (Operation::AT_MOST, high)),
            ],
        };
        let tests = sides
            .into_iter()
            .flatten()
            .map(|(test, side)| Ok(Expr::apply(test, [value.clone(), self.pure(side)?], span)));
        tests.collect()
    }

    pub fn all_of(tests: Vec<Expr>) -> Expr {
        tests.into_iter().rfold(TRUE, |rest, test| Expr::choose(test, rest, FALSE))
    }
}
