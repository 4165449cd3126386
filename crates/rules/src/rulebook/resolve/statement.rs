//! Resolves statements: which words are variables, and what each statement changes or counts.

use super::Resolver;
use crate::language::syntax::{
    self, ExprKind as WrittenValue, Operator, OptionDeclaration, StatementKind as Written, Word,
};
use crate::language::{Diagnostic, Name, Span, Standard, parse_expression};
use crate::quantity::Amount;
use crate::rulebook::Meaning;
use crate::rulebook::book::belongs;
use crate::rulebook::tree::{Block, Body, Expr, ExprKind, Family, Mistake, Reason, Statement, StatementKind};

/// Each word that a block sets, with the statement that does.
fn assigned(block: &syntax::Block) -> impl Iterator<Item = (&Word, &Written)> {
    block.iter().flat_map(syntax::Statement::flattened).filter_map(|line| Some((line.sets()?, &line.kind)))
}

impl Resolver<'_> {
    pub(super) fn body(&mut self, block: &syntax::Block, options: &[OptionDeclaration]) -> Body {
        let mut copies = Vec::<Expr>::new();
        for (word, statement) in assigned(block) {
            let name = &word.name;
            let is_own = options.iter().any(|option| option.name.name == *name);
            let is_shared = match self.book.meaning(name) {
                Some(Meaning::Option(_) | Meaning::Ruling(_)) => true,
                Some(Meaning::Formula(_) | Meaning::SkillList(_)) => {
                    matches!(statement, Written::Assign { index: Some(_), .. })
                }
                _ => false,
            };
            if is_own || (is_shared && !self.is_variable(name)) {
                self.scope.variables.entry(name.clone()).or_insert(false);
                if copies.iter().all(|copy| copy.variable() != Some(name)) {
                    copies.push(Expr { kind: self.word(word), span: word.span.clone() });
                }
            } else if let Written::Assign { index: Some(_), operator, .. } = statement {
                *self.scope.families.entry(name.clone()).or_default() |= operator.is_none();
            }
        }
        self.scope.set.extend(copies.iter().filter_map(Expr::variable).cloned());
        let statements = self.block(block);
        Body { copies, statements: self.start_totals().chain(statements).collect() }
    }

    /// A running total starts at 0, so that it reads the same whether or not a line has set it or added to it yet.
    fn start_totals(&self) -> impl Iterator<Item = Statement> {
        self.scope.totals.iter().filter(|(name, _)| self.scope.maybe_unset.contains(*name)).map(|(name, span)| {
            let [target, value] = [ExprKind::Variable(name.clone(), None), ExprKind::Amount(Amount::default())]
                .map(|kind| Expr { kind, span: span.clone() });
            Statement { kind: StatementKind::Assign { target, operator: None, value }, span: span.clone() }
        })
    }

    fn block(&mut self, block: &syntax::Block) -> Block {
        let before = self.scope.set.len();
        let lines = block.iter().map(|line| Statement { kind: self.statement(line), span: line.span.clone() });
        let block = lines.collect();
        self.scope.set.truncate(before);
        block
    }

    /// A later pass of a loop can read what any line of it sets.
    fn enter_loop(&mut self, body: &syntax::Block) {
        for (Word { name, .. }, statement) in assigned(body) {
            let is_variable = match (statement, self.book.meaning(name)) {
                (Written::Assign { index: Some(_), .. } | Written::Reroll { .. }, _) => false,
                (Written::Assign { operator: Some(_), .. }, None) => false,
                (_, None | Some(Meaning::Label(_) | Meaning::Formula(_))) => self.book.ability(name).is_none(),
                _ => false,
            };
            if is_variable {
                self.scope.variables.entry(name.clone()).or_insert(false);
            }
        }
    }

    fn looped(&mut self, body: &syntax::Block) -> Block {
        self.enter_loop(body);
        self.scope.loops += 1;
        let body = self.block(body);
        self.scope.loops -= 1;
        body
    }

    fn statement(&mut self, syntax::Statement { kind, span }: &syntax::Statement) -> StatementKind {
        let call = |kind| StatementKind::Call(Expr { kind, span: span.clone() });
        let misplaced = |message| {
            call(Mistake::from(Diagnostic::at(span, message).help("write `stop` to end the attempt")).alone())
        };
        match kind {
            Written::Assign { target, index, operator, value } => {
                self.assignment(target, index, *operator, value, span)
            }
            Written::Spend { time, cost, worked, every } => StatementKind::Spend {
                time: self.value(time),
                cost: self.optional(cost),
                worked: *worked,
                every: every.as_ref().map(|(period, body)| (self.value(period), self.looped(body))),
            },
            Written::Earn(amount) => StatementKind::Earn(self.value(amount)),
            Written::Pay(amount) => StatementKind::Pay(self.value(amount)),
            Written::Tally { amount, what } => {
                StatementKind::Tally { amount: self.optional(amount), what: self.counted("tally", what) }
            }
            Written::Gain { amount, what } => {
                StatementKind::Gain { amount: self.optional(amount), what: self.counted("gain", what) }
            }
            Written::Use { amount, what } => {
                StatementKind::Use { amount: self.optional(amount), what: self.counted("use", what) }
            }
            Written::Learn { skill, expertise } => {
                let named =
                    skill.word().filter(|it| !self.is_variable(&it.name) && self.book.skills.contains_key(&it.name));
                let named = named.map(|word| Expr { kind: ExprKind::Label(word.name), span: word.span });
                StatementKind::Learn { what: named.unwrap_or_else(|| self.value(skill)), expertise: *expertise }
            }
            Written::Requires { condition, reason } => StatementKind::Requires {
                condition: self.value(condition),
                reason: match reason {
                    Some(reason) => self.reason(reason, span),
                    None => vec![(format!("needs {}", condition.span.text()), None)],
                },
            },
            Written::Reroll { pool, except, which } => self.reroll(pool, *except, which, span),
            Written::If { condition, then, otherwise } => StatementKind::If {
                condition: self.value(condition),
                then: self.block(then),
                otherwise: self.block(otherwise),
            },
            Written::Match { value, arms } => {
                let value = self.value(value);
                let arm = |(patterns, body): &(Vec<syntax::Pattern>, syntax::Block)| {
                    (patterns.iter().map(|pattern| pattern.map(|end| self.arm(end))).collect(), self.block(body))
                };
                StatementKind::Match { value, arms: arms.iter().map(arm).collect() }
            }
            Written::While { condition, body } => {
                self.enter_loop(body);
                StatementKind::While { condition: self.value(condition), body: self.looped(body) }
            }
            Written::Repeat { times, body } => {
                StatementKind::Repeat { times: self.value(times), body: self.looped(body) }
            }
            Written::For { item, items, last, body } => {
                let (items, last) = (self.value(items), self.optional(last));
                self.scope.variables.entry(item.name.clone()).or_insert(false);
                self.scope.set.insert(item.name.clone());
                StatementKind::For { item: item.name.clone(), items, last, body: self.looped(body) }
            }
            Written::Break if self.scope.loops == 0 => misplaced("`break` is not inside a loop"),
            Written::Break => StatementKind::Break,
            Written::Stop => StatementKind::Stop,
            Written::Return(_) if !self.scope.in_procedure => misplaced("`return` is not inside a procedure"),
            Written::Return(value) => StatementKind::Return(self.optional(value)),
            Written::Do(attempt) => self.attempt(attempt, span),
            Written::Call(procedure) => call(self.call(procedure, span, true)),
            Written::Scale { changes, body } => StatementKind::Scale {
                changes: changes.iter().map(|(what, to)| (*what, self.with_it(to))).collect(),
                body: self.block(body),
            },
        }
    }

    fn assignment(
        &mut self,
        word: &Word,
        index: &Option<syntax::Expr>,
        operator: Option<Operator>,
        value: &syntax::Expr,
        span: &Span,
    ) -> StatementKind {
        let at = |kind| Expr { kind, span: word.span.clone() };
        let (index, value) = (self.optional(index), self.value(value));
        if let Some(index) = index {
            let family = self.family(&word.name).filter(|_| !self.is_variable(&word.name));
            if family == Some(Family::Variables) && self.scope.families.get(&word.name) == Some(&false) {
                let member = format!("{}[{}]", word.name, index.span.text());
                let problem = Diagnostic::at(&word.span, format!("`{member}` is changed here, but is never set"));
                let mistake = Mistake::from(problem.help(format!("start it with `{member} = 0`")));
                return StatementKind::Call(at(mistake.around(vec![index, value])));
            }
            if let Some(family) = family {
                let target = at(ExprKind::Member(family, word.name.clone(), index.into()));
                return StatementKind::Assign { target, operator, value };
            }
            let list = at(self.word(word));
            let kind = ExprKind::WithItem([list.clone(), index, value].into(), operator);
            return StatementKind::Assign { target: list, operator: None, value: Expr { kind, span: span.clone() } };
        }
        self.scope.set.extend(operator.is_none().then(|| word.name.clone()));
        let target = at(self.target(word, operator.is_some(), span));
        let is_target = |other: &Expr| match (&other.kind, &target.kind) {
            (ExprKind::Variable(one, _), ExprKind::Variable(other, _)) => one == other,
            (ExprKind::Possession(one), ExprKind::Possession(other)) => one == other,
            _ => false,
        };
        let (operator, value) = match (operator, value.kind) {
            // `x = x + 1` is a running total too, which the engine can follow much faster than any other value.
            (None, ExprKind::Binary(sign @ (Operator::Add | Operator::Subtract), left, more)) if is_target(&left) => {
                (Some(sign), *more)
            }
            (_, kind) => (operator, Expr { kind, span: value.span }),
        };
        if operator.is_some() {
            self.scope.totals.entry(word.name.clone()).or_insert_with(|| span.clone());
        }
        StatementKind::Assign { target, operator, value }
    }

    /// What a word means on the left of `=`, or of `+=` and `-=` where it `adds`.
    fn target(&mut self, word: &Word, adds: bool, span: &Span) -> ExprKind {
        let (book, name) = (self.book, &word.name);
        if self.is_variable(name) {
            return self.word(word);
        }
        let own = self.library.id(book, &book.possessions, &book.short_name(name));
        if let Some(id) = own.or_else(|| self.library.find_possession(book, name).filter(|_| adds)) {
            return ExprKind::Possession(id);
        }
        self.scope.variables.insert(name.clone(), false);
        let fixed = |help: &str| {
            Diagnostic::at(&word.span, format!("`{name}` is not a variable that can be changed here")).help(help)
        };
        let mistake: Mistake = match Standard::named(name) {
            Some(Standard::Gold) => {
                self.scope.variables.pop();
                Diagnostic::at(span, "the purse cannot be set").help("change it with `earn` or `pay`").into()
            }
            Some(Standard::Elapsed) => fixed("use `spend` or `wait` to pass time").into(),
            _ if !adds => return self.word(word),
            _ if book.meaning(name).is_some() => {
                fixed(&format!("give it a starting value first, as in `{name} = 0`, or declare it as a `stock`")).into()
            }
            _ => {
                let others = self.scope.variables.keys().filter(|other| *other != name);
                let known: Vec<Name> = others.chain(book.possessions.keys()).cloned().collect();
                let cure = format!("start it with `{name} = 0`, or declare `stock {name}` to keep it between attempts");
                self.unknown(word, "variable or stock", known, Some(cure))
            }
        };
        mistake.alone()
    }

    fn reroll(&mut self, word: &Word, except: bool, which: &syntax::Expr, span: &Span) -> StatementKind {
        let at = |kind| Expr { kind, span: span.clone() };
        let which = if except { self.value(which) } else { self.with_it(which) };
        if !self.is_variable(&word.name) {
            let known: Vec<Name> = self.scope.variables.keys().cloned().collect();
            return StatementKind::Call(at(self.unknown(word, "pool", known, None).alone()));
        }
        let pool = Expr { kind: self.word(word), span: word.span.clone() };
        if except {
            return StatementKind::Reroll { pool, kept: which };
        }
        let stays = Expr { span: which.span.clone(), kind: ExprKind::Not(which.into()) };
        StatementKind::Reroll { kept: at(ExprKind::Binary(Operator::Where, pool.clone().into(), stays.into())), pool }
    }

    /// A name in an arm has to be one that some value could be.
    fn arm(&mut self, value: &syntax::Expr) -> Expr {
        if let WrittenValue::Label(name) = &value.kind
            && !self.library.books().any(|book| book.meaning(name).is_some())
            && !self.is_variable(name)
        {
            let word = Word { name: name.clone(), span: value.span.clone() };
            return Expr { kind: self.unknown(&word, "name", self.book.words(), None).alone(), span: word.span };
        }
        self.value(value)
    }

    /// What follows `tally`, `gain` or `use`, which is the `verb`.
    fn counted(&mut self, verb: &str, what: &syntax::Expr) -> Expr {
        let (book, is_tally) = (self.book, verb == "tally");
        let (base, key) = what.keyed();
        let is_stock = |name: &Name| self.library.find_possession(book, name).is_some();
        let holds_a_name = |name: &Name| match book.meaning(name) {
            _ if self.is_variable(name) || book.options.contains_key(name) => true,
            _ if key.is_some() => book.tables.contains_key(name),
            Some(Meaning::Formula(_) | Meaning::Ruling(_)) => !is_tally && !is_stock(name),
            _ => false,
        };
        let name = match &base.kind {
            WrittenValue::Word(name) if !holds_a_name(name) => name.clone(),
            WrittenValue::Label(name) => book.short_name(name),
            WrittenValue::InUnit(count, unit) if book.unit(&unit.name).is_none() => {
                return Expr { kind: self.lacks_of(verb, count, unit, &what.span).alone(), span: what.span.clone() };
            }
            _ => return self.value(what),
        };
        let mut stocks = self.library.books().flat_map(|book| book.possessions.keys());
        let is_known = is_tally || is_stock(&name) || (key.is_some() && stocks.any(|stock| belongs(stock, &name)));
        let kind = match key {
            _ if !is_known => {
                let cure = format!("declare it outside the activity, with the line `stock {name}`");
                let word = Word { name, span: base.span.clone() };
                self.unknown(&word, "stock", book.possessions.keys(), Some(cure)).around(self.values(key))
            }
            Some(key) => {
                ExprKind::Member(if is_tally { Family::Tallies } else { Family::Stocks }, name, self.value(key).into())
            }
            None => ExprKind::Label(name),
        };
        Expr { kind, span: what.span.clone() }
    }

    /// `use 1 potion` reads as an amount in a unit.
    fn lacks_of(&self, verb: &str, count: &syntax::Expr, unit: &Word, span: &Span) -> Mistake {
        let known = self.book.possessions.keys().chain(self.book.tallies.keys()).take(1000);
        let thing = known.filter(|known| unit.name.starts_with(&***known));
        let thing = unit.name.nearest(thing).unwrap_or_else(|| unit.name.to_string());
        let cure = format!("write `{verb} {} of {thing}`", count.span.text());
        Diagnostic::at(span, "`of` is missing after the amount").help(cure).into()
    }

    /// Splits a reason at each `{value}`.
    fn reason(&mut self, mut text: &str, statement: &Span) -> Reason {
        let mut pieces = Vec::new();
        while let Some((before, rest)) = text.split_once('{')
            && let Some((quoted, after)) = rest.split_once('}')
        {
            let span = match statement.text().find(&format!("{{{quoted}}}")) {
                Some(brace) => statement.slice(brace + 1..brace + 1 + quoted.len()),
                None => Span::whole(&*statement.source.name, quoted),
            };
            let value = match parse_expression(&span) {
                Ok(value) => self.value(&value),
                Err(problem) => Expr { kind: Mistake::from(problem).alone(), span },
            };
            pieces.push((before.to_owned(), Some(value)));
            text = after;
        }
        pieces.push((text.to_owned(), None));
        pieces
    }
}
