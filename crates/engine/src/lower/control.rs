//! Lowers statements that choose, loop and assign.

use super::builder::Label;
use super::{Lowerer, Lowering};
use crate::program::{Chancy, Demand, Expr, Op, Operation, Value, Var};
use downtime_rules::language::syntax::{self, Block, ExprKind, Operator, Pattern, Statement, StatementKind, Word};
use downtime_rules::language::{Diagnostic, Name, Span, Standard};
use downtime_rules::rulebook::Meaning;

/// Each name that a block assigns, and whether it does so with an index.
fn assigned(block: &Block, names: &mut Vec<(Name, bool)>) {
    for statement in block {
        match &statement.kind {
            StatementKind::Assign { target, index, .. } => names.push((target.name.clone(), index.is_some())),
            StatementKind::Reroll { pool, .. } => names.push((pool.name.clone(), false)),
            StatementKind::For { item, body, .. } => {
                names.push((item.name.clone(), false));
                assigned(body, names);
            }
            StatementKind::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|arm| assigned(arm, names))
            }
            StatementKind::Match { arms, .. } => arms.iter().for_each(|(_, arm)| assigned(arm, names)),
            StatementKind::While { body, .. }
            | StatementKind::Repeat { body, .. }
            | StatementKind::Scale { body, .. }
            | StatementKind::Spend { every: Some((_, body)), .. } => assigned(body, names),
            _ => {}
        }
    }
}

impl Lowerer<'_> {
    /// Lowers the body of an activity or a procedure, whose variables start unset and end with it.
    pub fn scoped(&mut self, body: &Block, lower: impl FnOnce(&mut Self) -> Lowering) -> Lowering {
        let clear = self.code.is_reachable().then_some(self.code.instructions.len());
        self.code.emit(Op::Clear(Vec::new()));
        let mut names = Vec::new();
        assigned(body, &mut names);
        for (name, indexed) in names {
            let has_value = matches!(self.frame.book.meaning(&name), Some(Meaning::Option(_) | Meaning::Ruling(_)));
            if indexed {
                self.frame.families.push(name);
            } else if !self.frame.slots.contains_key(&name) && (has_value || self.frame.bound.contains_key(&name)) {
                // A rule that changes an option or a ruling changes its own copy.
                let value = self.word(&name, &self.code.span.clone())?;
                self.frame.bound.shift_remove(&name);
                let var = self.slot(&name);
                self.assign(var, value);
            }
        }
        lower(self)?;
        self.frame.slots.values().for_each(|&var| self.code.know(var, None));
        if let Some(at) = clear {
            self.code.instructions[at].op = Op::Clear(self.frame.slots.values().copied().collect());
        }
        Ok(())
    }

    pub fn block(&mut self, block: &Block) -> Lowering {
        for statement in block {
            if self.code.is_reachable() {
                self.code.span = statement.span.clone();
                // Each branch takes a copy of what is known, and each loop goes through the variables.
                self.exert(2 + (self.code.known_count() + self.frame.slots.len()) / 32, &statement.span)?;
                self.nested(&statement.span, |this| this.statement(statement))?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) -> Lowering {
        match kind {
            StatementKind::Assign { target, index, operator, value } => {
                self.assignment(target, index.as_ref(), *operator, value)?
            }
            StatementKind::Spend { time, cost, worked, every } => {
                self.spend(time, cost.as_ref(), *worked, every.as_ref())?
            }
            StatementKind::Earn(amount) => self.earn(amount)?,
            StatementKind::Pay(amount) => self.price(Some(amount)).map(|price| self.pay(price))?,
            StatementKind::Tally { amount, what } => self.count(amount.as_ref(), what)?,
            StatementKind::Gain { amount, what } => self.gain(amount.as_ref(), what)?,
            StatementKind::Use { amount, what } => self.use_up(amount.as_ref(), what)?,
            StatementKind::Learn { skill, expertise } => self.learn(skill, *expertise)?,
            StatementKind::Requires { condition, reason } => self.requires(condition, reason.as_deref())?,
            StatementKind::Reroll { pool, except, which } => self.reroll(pool, *except, which, span)?,
            StatementKind::If { condition, then, otherwise } => {
                let [yes, no, end] = [(); 3].map(|()| self.code.label());
                self.condition(condition, yes, no)?;
                self.in_doubt(self.code.is_wanted(yes) && self.code.is_wanted(no), |this| {
                    this.code.place(yes);
                    this.block(then)?;
                    this.code.jump(end);
                    this.code.place(no);
                    this.block(otherwise)
                })?;
                self.code.place(end);
            }
            StatementKind::Match { value, arms } => self.arms(value, arms, span)?,
            StatementKind::While { condition, body } => {
                self.looping(body, |this, on, out| this.condition(condition, on, out))?
            }
            StatementKind::Repeat { times, body } => {
                let times = Expr::apply(Operation::Demand(Demand::Times), [self.expr(times)?], &times.span);
                self.counted(times, body, |_, _| {})?;
            }
            StatementKind::For { item, items, last, body } => self.for_each(item, items, last.as_ref(), body, span)?,
            StatementKind::Break => {
                let misplaced = || {
                    Diagnostic::at(span, "there is no loop here to break out of").help("use `stop` to end the attempt")
                };
                self.code.jump(*self.frame.breaks.last().ok_or_else(misplaced)?);
            }
            StatementKind::Return(value) if let Some((exit, result)) = self.frame.exit => {
                let value = self.exprs(value)?.pop().unwrap_or(Expr::Const(Value::Nothing));
                self.assign(result, value);
                self.leave(exit);
            }
            StatementKind::Stop | StatementKind::Return(_) => self.stop(),
            StatementKind::Do(call) => self.nested_attempt(call)?,
            StatementKind::Call(call) => drop(self.call(call, span)?),
            StatementKind::Scale { changes, body } => {
                let outer = self.scales.len();
                self.scales.extend(changes.iter().map(|(what, to)| (*what, to.clone(), self.frame.clone())));
                self.block(body)?;
                self.scales.truncate(outer);
            }
        }
        Ok(())
    }

    /// `and`, `or` and `not` become branches, which leaves each comparison in plain sight of the tabulator.
    pub fn condition(&mut self, condition: &syntax::Expr, yes: Label, no: Label) -> Lowering {
        match &condition.kind {
            _ if !self.code.is_reachable() => {}
            ExprKind::Not(inner) => self.condition(inner, no, yes)?,
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let on = self.code.label();
                if *operator == Operator::And {
                    self.condition(left, on, no)?
                } else {
                    self.condition(left, yes, on)?
                }
                self.code.place(on);
                self.condition(right, yes, no)?;
            }
            _ => {
                let test = self.expr(condition)?;
                self.branch(test, yes, no);
            }
        }
        Ok(())
    }

    pub fn branch(&mut self, test: Expr, yes: Label, no: Label) {
        self.start_if_unknowable(&test);
        self.code.branch(test, yes, no);
    }

    pub fn assign(&mut self, var: Var, value: Expr) {
        self.note_holds(var, &value);
        if !self.skips_in_rehearsal(var, &value) {
            self.code.set(var, value);
        }
    }

    /// Keeps a value as it is now, in a variable of its own.
    pub fn copy(&mut self, value: Expr) -> Expr {
        let var = self.code.scratch();
        self.assign(var, value);
        Expr::Var(var)
    }

    /// Makes a value safe to read more than once.
    pub fn hold(&mut self, value: Expr) -> Expr {
        if matches!(value, Expr::Const(_) | Expr::Var(_)) { value } else { self.copy(value) }
    }

    fn assignment(
        &mut self,
        target: &Word,
        index: Option<&syntax::Expr>,
        operator: Option<Operator>,
        value: &syntax::Expr,
    ) -> Lowering {
        let Word { name: family, span } = target;
        // `x = x + 1` is a running total too.
        let (operator, value) = match (&value.kind, operator) {
            (ExprKind::Binary(sign @ (Operator::Add | Operator::Subtract), left, more), None)
                if index.is_none()
                    && matches!(&left.kind, ExprKind::Word(name) if name == family)
                    && (self.frame.slots.contains_key(family) || self.frame.book.possessions.contains_key(family)) =>
            {
                (Some(*sign), &**more)
            }
            _ => (operator, value),
        };
        let name = index.map_or(Ok(family.clone()), |index| self.member(family, index))?;
        let mut value = self.expr(value)?;
        if operator == Some(Operator::Subtract) {
            value = Expr::apply(Operation::Negate, [value], span);
        }
        if !self.frame.slots.contains_key(&name) {
            // An ability has a long name too.
            let name = self.frame.book.ability(&name).map_or(name.clone(), |ability| ability.name.name.clone());
            if let Some(declared) =
                [&name, family].into_iter().find_map(|name| self.frame.book.possessions.get(name).cloned())
            {
                return self.change_possession(
                    &(self.frame.book.clone(), declared),
                    &name,
                    operator.is_some(),
                    value,
                    span,
                );
            }
            let help = match Standard::named(&name) {
                Some(Standard::Gold) => Some("use `earn` or `pay` to change the purse".into()),
                Some(Standard::Elapsed) => Some("use `spend` or `wait` to pass time".into()),
                _ => operator
                    .map(|_| format!("give it a starting value first, as in `{name} = 0`, or declare it as a `stock`")),
            };
            if let Some(help) = help {
                return Err(
                    Diagnostic::at(span, format!("`{name}` is not a variable that can be changed here")).help(help)
                );
            }
        }
        let var = self.slot(&name);
        match operator {
            None => self.assign(var, value),
            Some(_) if self.skips_in_rehearsal(var, &value) => {}
            Some(_) => {
                self.note_holds(var, &value);
                self.code.add(var, value);
            }
        }
        Ok(())
    }

    fn reroll(&mut self, pool: &Word, except: bool, which: &syntax::Expr, span: &Span) -> Lowering {
        let known = self.frame.slots.keys();
        let var = *self
            .frame
            .slots
            .get(&pool.name)
            .ok_or_else(|| Diagnostic::unknown(&pool.span, "pool", &pool.name, known))?;
        let kept = if except {
            self.expr(which)?
        } else {
            let stays = syntax::Expr { kind: ExprKind::Not(Box::new(which.clone())), span: which.span.clone() };
            self.each_item(Operation::Filter, Expr::Var(var), &stays, span)?
        };
        self.assign(var, Expr::Roll(Chancy::Refill, Box::new([Expr::Var(var), kept]), span.clone()));
        Ok(())
    }

    fn arms(&mut self, value: &syntax::Expr, arms: &[(Vec<Pattern>, Block)], span: &Span) -> Lowering {
        let value = self.expr(value)?;
        let value = self.hold(value);
        let end = self.code.label();
        self.in_doubt(value.constant().is_none(), |this| {
            for (patterns, body) in arms {
                let (fits, next) = (this.code.label(), this.code.label());
                this.code.span = span.clone();
                for pattern in patterns {
                    let misses = this.code.label();
                    for test in this.pattern_tests(&value, pattern, span)? {
                        this.start_if_unknowable(&test);
                        this.code.jump_unless(test, misses);
                    }
                    this.code.jump(fits);
                    this.code.place(misses);
                }
                this.code.jump(if patterns.is_empty() { fits } else { next });
                this.code.place(fits);
                this.block(body)?;
                this.code.jump(end);
                this.code.place(next);
            }
            Ok(())
        })?;
        let what = value.constant().map_or("a value that it can be given".into(), |value| format!("`{value}`"));
        let no_fit = Diagnostic::at(span, format!("no arm of this `match` fits {what}"))
            .help("add an arm for it, or an `else:` arm");
        self.copy(Expr::fail(no_fit));
        self.code.place(end);
        Ok(())
    }

    /// `test` goes to its first label for another pass, and to its second to leave.
    pub fn looping(&mut self, body: &Block, test: impl FnOnce(&mut Self, Label, Label) -> Lowering) -> Lowering {
        self.loop_around(body, |this, out| {
            let on = this.code.label();
            test(this, on, out)?;
            this.code.place(on);
            this.block(body)
        })
    }

    /// Repeats `pass`, which is given the label that leaves the loop. `body` holds the rules that a pass runs.
    pub fn loop_around(&mut self, body: &Block, pass: impl FnOnce(&mut Self, Label) -> Lowering) -> Lowering {
        let mut names = Vec::new();
        assigned(body, &mut names);
        for (name, indexed) in &names {
            let book = &self.frame.book;
            if !indexed && book.ability(name).is_none() && matches!(book.meaning(name), None | Some(Meaning::Label(_)))
            {
                self.slot(name);
            }
        }
        let changes =
            |slot: &Name| names.iter().any(|(name, indexed)| slot == name || (*indexed && slot.starts_with(&**name)));
        self.frame.slots.iter().filter(|(slot, _)| changes(slot)).for_each(|(_, &var)| self.code.know(var, None));
        self.time_may_have_passed();

        let span = self.code.span.clone();
        let (head, out) = (self.code.here(), self.code.label());
        self.loops.push(span.clone());
        self.frame.breaks.push(out);
        self.in_doubt(true, |this| pass(this, out))?;
        self.frame.breaks.pop();
        self.loops.pop();
        self.code.span = span;
        self.start_now();
        self.code.jump(head);
        self.code.place(out);
        Ok(())
    }

    /// `begin` starts each pass, and is given its number.
    fn counted(&mut self, times: Expr, body: &Block, begin: impl FnOnce(&mut Self, Expr)) -> Lowering {
        let times = if times.constant().is_some() { times } else { self.copy(times) };
        let passes = self.code.scratch();
        self.code.emit(Op::Set(passes, Expr::whole(0)));
        self.looping(body, |this, on, out| {
            let another = this.code.label();
            this.branch(
                Expr::apply(Operation::LESS, [Expr::Var(passes), times], &this.code.span.clone()),
                another,
                out,
            );
            this.code.place(another);
            this.code.add(passes, Expr::whole(1));
            begin(this, Expr::Var(passes));
            this.code.jump(on);
            Ok(())
        })
    }

    fn for_each(
        &mut self,
        item: &Word,
        items: &syntax::Expr,
        last: Option<&syntax::Expr>,
        body: &Block,
        span: &Span,
    ) -> Lowering {
        /// Up to this many known items are written out, so that each pass knows its own.
        const MOST_WRITTEN_OUT: i64 = 1000;
        let apply = |operation, parts: &[&Expr]| {
            Expr::apply(operation, parts.iter().copied().cloned().collect::<Vec<_>>(), span)
        };
        let source = self.expr(items)?;
        let source = if source.constant().is_some() { source } else { self.copy(source) };
        let before = apply(Operation::Subtract, &[&source, &Expr::whole(1)]);
        let count = match self.exprs(last)?.pop() {
            Some(last) => apply(Operation::Subtract, &[&last, &before]),
            None => apply(Operation::Size, &[&source]),
        };
        let nth = |place: Expr| match (source.constant(), place.constant().map(Value::integer)) {
            _ if last.is_some() => apply(Operation::Add, &[&before, &place]),
            (Some(Value::Table(sheet)), Some(Ok(place))) => Expr::Const(Value::Row(sheet.clone(), place as usize - 1)),
            _ => apply(Operation::Index, &[&source, &place]),
        };
        let var = self.slot(&item.name);
        let is_table = matches!(source.constant(), Some(Value::Table(_)));
        match count.constant().map(Value::integer) {
            Some(Ok(count)) if count <= MOST_WRITTEN_OUT || is_table => {
                let out = self.code.label();
                self.frame.breaks.push(out);
                for place in 1..=count {
                    self.code.span = span.clone();
                    self.assign(var, nth(Expr::whole(place)));
                    self.block(body)?;
                }
                self.frame.breaks.pop();
                self.code.place(out);
                Ok(())
            }
            _ => {
                self.code.know(var, None);
                self.counted(count, body, |this, place| this.assign(var, nth(place)))
            }
        }
    }
}
