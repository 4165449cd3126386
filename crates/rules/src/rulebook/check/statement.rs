//! Goes through statements, keeping track of variables.

use indexmap::IndexMap;

use super::Checker;
use super::shape::{Kind, Shape};
use super::value::belongs;
use crate::language::syntax::{Block, Expr, ExprKind, Operator, Pattern, Scaled, Statement, StatementKind, Word};
use crate::language::{Diagnostic, Span};
use crate::quantity::{Dimension, Number};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.depth += 1;
        for statement in block {
            self.work += 1;
            self.statement(statement);
        }
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &'a Statement) {
        let span = &statement.span;
        match &statement.kind {
            StatementKind::Assign { target, index, operator, value } => {
                let indexed = index.iter().map(|index| self.value(index)).count() > 0;
                self.assign(target, indexed, *operator, value, span);
            }
            StatementKind::Spend { time, cost, every, .. } => {
                self.effects.time += usize::from(!self.time(time).is_zero());
                cost.iter().for_each(|cost| self.money(cost));
                if let Some((period, body)) = every {
                    self.time(period);
                    self.looped(body, None);
                }
            }
            StatementKind::Earn(amount) | StatementKind::Pay(amount) => self.money(amount),
            StatementKind::Tally { amount, what } => {
                self.counted(amount.as_ref());
                if !self.lacks_of("tally", what) {
                    self.tally(what);
                }
            }
            StatementKind::Gain { amount, what } | StatementKind::Use { amount, what } => {
                let uses = matches!(statement.kind, StatementKind::Use { .. });
                self.effects.stops += usize::from(uses);
                self.counted(amount.as_ref());
                if !self.lacks_of(if uses { "use" } else { "gain" }, what) {
                    self.stock(what, if uses { "pay" } else { "earn" });
                }
            }
            StatementKind::Learn { skill, .. } => {
                self.effects.changes += 1;
                self.value(skill);
            }
            StatementKind::Requires { condition, .. } => {
                self.effects.stops += 1;
                self.condition(condition);
                self.guard();
            }
            StatementKind::Reroll { pool, which, .. } => {
                if !self.frame.locals.contains_key(&*pool.name) {
                    self.unknown(&pool.span, "pool", &pool.name, self.frame.locals.keys().copied().collect::<Vec<_>>());
                }
                self.with_it(Shape::default(), |checker| checker.value(which));
            }
            StatementKind::If { condition, then, otherwise } => {
                self.condition(condition);
                self.branches([then, otherwise].into_iter());
            }
            StatementKind::Match { value, arms } => {
                let matched = self.value(value);
                let patterns = arms.iter().flat_map(|(patterns, _)| patterns).flat_map(Pattern::values);
                patterns.for_each(|pattern| self.arm(&matched.kind, pattern));
                self.arms(&matched, arms, span);
                self.branches(arms.iter().map(|(_, body)| body));
            }
            StatementKind::While { condition, body } => self.looped(body, Some((condition, span))),
            StatementKind::Repeat { times, body } => {
                self.number(times, Dimension::PLAIN);
                self.looped(body, None);
            }
            StatementKind::For { item, items, last, body } => {
                let kind = self.value(items).kind;
                self.whole_table(&kind);
                last.iter().for_each(|last| drop(self.number(last, None)));
                self.frame.locals.insert(&item.name, kind.item().into());
                self.looped(body, None);
            }
            StatementKind::Break => self.leave(self.frame.loops > 0, "`break` is not inside a loop", span),
            StatementKind::Stop => self.effects.stops += 1,
            StatementKind::Return(value) => {
                let shape = value.as_ref().map(|value| self.value(value)).unwrap_or_default();
                self.leave(self.frame.returns.is_some(), "`return` is not inside a procedure", span);
                if let Some(returns) = &mut self.frame.returns {
                    *returns = Some(returns.as_ref().map_or(shape.clone(), |earlier| earlier.either(&shape)));
                }
            }
            StatementKind::Do(call) => self.attempt(call),
            StatementKind::Call(call) => drop(self.call(call, span, true)),
            StatementKind::Scale { changes, body } => {
                changes.iter().for_each(|(scaled, value)| self.scale(*scaled, value));
                self.block(body);
            }
        }
    }

    fn leave(&mut self, allowed: bool, message: &str, span: &Span) {
        self.effects.breaks += 1;
        if !allowed {
            self.report(Diagnostic::at(span, message).help("write `stop` to end the attempt"));
        }
    }

    fn money(&mut self, amount: &'a Expr) {
        self.effects.changes += 1;
        self.number(amount, Dimension::MONEY);
    }

    fn time(&mut self, time: &'a Expr) -> Shape<'a> {
        let shape = self.number(time, Dimension::TIME);
        if shape.reach.numbers().is_some_and(|numbers| numbers.sure && numbers.list[0] < Number::ZERO) {
            self.mistake(&time.span, "this time can be less than none".into(), "keep it at 0 or more, with `max`");
        }
        shape
    }

    fn counted(&mut self, amount: Option<&'a Expr>) {
        self.effects.changes += 1;
        amount.into_iter().for_each(|amount| drop(self.number(amount, None)));
    }

    fn scale(&mut self, scaled: Scaled, value: &'a Expr) {
        let dimension = match scaled {
            Scaled::Earn | Scaled::Pay => Some(Dimension::MONEY),
            Scaled::Spend | Scaled::Wait => Some(Dimension::TIME),
            Scaled::Gain => None,
        };
        self.with_it(dimension.map_or(Kind::Unknown, Kind::Number).into(), |checker| checker.number(value, dimension));
    }

    fn assign(&mut self, target: &'a Word, indexed: bool, operator: Option<Operator>, value: &'a Expr, span: &'a Span) {
        let (name, mut shape) = (&target.name, self.value(value));
        let (book, local) = (self.frame.book, self.frame.locals.get(&**name).cloned());
        let possessed = book.ability(name).is_some()
            || self.library.books().any(|book| book.possessions.contains_key(name))
            || (indexed && book.possessions.keys().any(|stock| belongs(stock, name)));
        let lasts = local.is_none() && possessed;
        self.effects.changes += usize::from(lasts);
        match (operator, local) {
            _ if indexed => shape = Shape::default(),
            (Some(operator), Some(old)) => {
                shape = self.arithmetic(operator, [(old, &target.span), (shape, &value.span)], span);
            }
            (Some(operator), None) if lasts && book.ability(name).is_none() => {
                let old = self.global(book, name, &target.span);
                self.arithmetic(operator, [(old, &target.span), (shape.clone(), &value.span)], span);
            }
            (_, None) if &**name == "gold" => {
                self.report(Diagnostic::at(span, "the purse cannot be set").help("change it with `earn` or `pay`"));
            }
            (Some(_), None) if !lasts && book.meaning(name).is_none() => {
                let known = self.frame.locals.keys().copied().chain(book.possessions.keys().map(|name| &**name));
                let cure = format!("start it with `{name} = 0`, or declare `stock {name}` to keep it between attempts");
                self.unknown_or(&target.span, "variable or stock", name, known.collect::<Vec<_>>(), cure);
                shape = Shape::default();
            }
            (Some(_), None) => shape = Shape::default(),
            (None, _) => {}
        }
        if !lasts {
            self.frame.locals.insert(name, shape);
        }
    }

    /// Afterwards, a variable has what any of the branches left in it.
    fn branches(&mut self, bodies: impl Iterator<Item = &'a Block>) {
        self.guard();
        if self.is_tired() {
            return bodies.for_each(|body| self.block(body));
        }
        let before = self.frame.locals.clone();
        let mut after: IndexMap<&str, Shape> = IndexMap::new();
        for body in bodies {
            self.block(body);
            self.work += before.values().map(|shape| shape.reach.len()).sum::<usize>();
            for (name, shape) in std::mem::replace(&mut self.frame.locals, before.clone()) {
                after.entry(name).and_modify(|known| *known = known.either(&shape)).or_insert(shape);
            }
        }
        self.frame.locals.extend(after);
        self.guard();
    }

    fn arm(&mut self, matched: &Kind<'a>, pattern: &'a Expr) {
        let kind = self.value(pattern).kind;
        self.comparable(matched, &kind, &pattern.span);
        if let ExprKind::Label(name) = &pattern.kind
            && !self.library.books().any(|book| book.labels.contains(name) || book.meaning(name).is_some())
            && !self.frame.locals.contains_key(&**name)
        {
            self.unknown(&pattern.span, "name", name, self.frame.book.words().take(20_000));
        }
    }

    /// The word that a `tally`, `gain` or `use` names outright, and whether a key follows it. `for_money` is the
    /// statement that does the same to the purse.
    fn named(&mut self, what: &'a Expr, for_money: Option<&str>) -> Option<(&'a Expr, bool)> {
        let book = self.frame.book;
        let (base, keys) = match &what.kind {
            ExprKind::Index(base, keys) => (&**base, &keys[..]),
            _ => (what, &[][..]),
        };
        let outright = match &base.kind {
            ExprKind::Label(_) => true,
            ExprKind::Word(name) => {
                let held = self.frame.locals.contains_key(&**name) || book.options.contains_key(name);
                !held && (keys.is_empty() || !book.tables.contains_key(name))
            }
            _ => false,
        };
        if !outright {
            if let kind @ (Kind::Number(_) | Kind::Row(_)) = self.value(what).kind {
                let message = format!("this is {}, but the name of what is counted is needed", kind.noun());
                let help = match (kind, for_money) {
                    (Kind::Number(Dimension::MONEY), Some(verb)) => format!("write `{verb} {}`", what.span.text()),
                    _ => "write it like `tally 2 of answer`, and not with a variable's name".into(),
                };
                self.mistake(&what.span, message, help);
            }
            return None;
        }
        self.list(keys.iter());
        Some((base, !keys.is_empty()))
    }

    fn tally(&mut self, what: &'a Expr) {
        let Some((Expr { kind: ExprKind::Word(name), span }, _)) = self.named(what, None) else { return };
        let tallies = &self.frame.book.tallies;
        let undeclared = tallies.get(name).is_some_and(|tally| tally.name.span == *span);
        let slip = |other: &str| name.len() > 4 && strsim::damerau_levenshtein(name, other) == 1;
        let declared = tallies.values().take(1000).filter(|tally| undeclared && tally.label.is_some());
        if let Some(meant) = declared.map(|tally| &tally.name.name).find(|other| slip(other)) {
            let problem = Diagnostic::at(span, format!("`{name}` is a new tally, but is spelt almost like `{meant}`"));
            self.report(problem.help(format!("write `{meant}`, or declare `tally {name}`")).warning());
        }
    }

    fn stock(&mut self, what: &'a Expr, for_money: &str) {
        let Some((Expr { kind: ExprKind::Word(name) | ExprKind::Label(name), span }, keyed)) =
            self.named(what, Some(for_money))
        else {
            return;
        };
        let book = self.frame.book;
        let mut stocks = self.library.books().flat_map(|book| book.possessions.keys());
        if book.formulas.contains_key(name) || book.rulings.contains_key(name) {
            self.global(book, name, span);
        } else if !stocks.any(|stock| stock == name || (keyed && belongs(stock, name))) {
            let cure = format!("declare it outside the activity, with the line `stock {name}`");
            self.unknown_or(span, "stock", name, book.possessions.keys(), cure);
        }
    }
}
