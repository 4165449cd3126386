//! Resolves expressions: bare words, units, columns and lookups.

use super::Resolver;
use crate::language::syntax::{self, ExprKind as Written, Offer, Operator, Word};
use crate::language::{Diagnostic, Name, Standard};
use crate::quantity::{Amount, Dimension};
use crate::rulebook::book::belongs;
use crate::rulebook::tree::{Choices, Choose, Expr, ExprKind, Family, Mistake};
use crate::rulebook::{Meaning, Rulebook};

impl<'a> Resolver<'a> {
    pub(super) fn value(&mut self, value: &syntax::Expr) -> Expr {
        let span = value.span.clone();
        let kind = match &value.kind {
            Written::Amount(amount) => ExprKind::Amount(amount.clone()),
            Written::Flag(flag) => ExprKind::Flag(*flag),
            Written::Nothing => ExprKind::Nothing,
            Written::Label(name) => ExprKind::Label(self.book.short_name(name)),
            Written::Word(name) => self.word(&Word { name: name.clone(), span: span.clone() }),
            Written::InUnit(count, unit) => self.in_unit(count, unit),
            Written::List(items) => ExprKind::List(self.values(items)),
            Written::Dice(dice) => ExprKind::Dice(dice.map(|part| self.value(part)).into()),
            Written::Negate(inner) => ExprKind::Negate(self.value(inner).into()),
            Written::Not(inner) => ExprKind::Not(self.value(inner).into()),
            Written::Binary(operator @ (Operator::Where | Operator::RankedBy), list, test) => {
                ExprKind::Binary(*operator, self.value(list).into(), self.with_it(test).into())
            }
            Written::Binary(operator, left, right) => {
                ExprKind::Binary(*operator, self.value(left).into(), self.value(right).into())
            }
            Written::If(parts) => ExprKind::If(parts.each_ref().map(|part| self.value(part)).into()),
            Written::Field(owner, field) => self.field(owner, field),
            Written::Index(owner, keys) => self.index(owner, keys),
            Written::Call(call) => self.call(call, &span, false),
            Written::Choose(choose) => ExprKind::Choose(self.choose(choose).into()),
        };
        Expr { kind, span }
    }

    pub(super) fn values<'e>(&mut self, values: impl IntoIterator<Item = &'e syntax::Expr>) -> Vec<Expr> {
        values.into_iter().map(|value| self.value(value)).collect()
    }

    pub(super) fn optional(&mut self, value: &Option<syntax::Expr>) -> Option<Expr> {
        value.as_ref().map(|value| self.value(value))
    }

    pub(super) fn with_it(&mut self, value: &syntax::Expr) -> Expr {
        let it = Name::new("it");
        let outer = self.scope.variables.insert(it.clone(), true);
        let value = self.value(value);
        match outer {
            Some(outer) => self.scope.variables.insert(it, outer),
            None => self.scope.variables.swap_remove(&it),
        };
        value
    }

    /// A value in which a word may be one of an option's or a ruling's choices.
    pub(super) fn choice(&mut self, value: &syntax::Expr) -> Expr {
        let kind = match &value.kind {
            Written::Word(name) | Written::Label(name) if !self.is_variable(name) => {
                let mut otherwise = self.value(value);
                if let ExprKind::TallyOrLabel(label) = otherwise.kind {
                    otherwise.kind = ExprKind::Label(label);
                }
                ExprKind::Choice(name.clone(), otherwise.into())
            }
            Written::List(items) => ExprKind::List(items.iter().map(|item| self.choice(item)).collect()),
            _ => return self.value(value),
        };
        Expr { kind, span: value.span.clone() }
    }

    fn choose(&mut self, syntax::Choose { name, written, offer, question }: &syntax::Choose) -> Choose {
        let (written, offer) = match offer {
            Offer::YesOrNo => (self.value(written), Offer::YesOrNo),
            Offer::From(choices) => (self.choice(written), Offer::From(self.choices(choices))),
            Offer::Among(pool) => (self.value(written), Offer::Among(self.value(pool))),
        };
        Choose { name: name.clone(), written, offer, question: question.clone() }
    }

    pub(super) fn choices(&mut self, choices: &syntax::Choices) -> Choices {
        match choices {
            syntax::Choices::Listed(values) => Choices::Listed(self.values(values)),
            syntax::Choices::Range(low, high) => Choices::Range(self.optional(low), self.optional(high)),
            // After `from`, a table comes before anything else of its name.
            syntax::Choices::Among(source) => Choices::Among(
                match source.word().and_then(|word| self.library.id(self.book, &self.book.tables, &word.name)) {
                    Some(table) => Expr { kind: ExprKind::Table(table), span: source.span.clone() },
                    None => self.value(source),
                },
            ),
        }
    }

    pub(super) fn is_variable(&self, name: &Name) -> bool {
        self.scope.variables.contains_key(name)
    }

    /// The rulebooks whose declarations are in scope, nearest first.
    pub(super) fn books(&self) -> impl Iterator<Item = &'a Rulebook> + use<'a> {
        let others = self.in_scenario.then(|| self.library.books()).into_iter().flatten();
        std::iter::once(self.book).chain(others.map(|book| &**book))
    }

    pub(super) fn word(&mut self, word: &Word) -> ExprKind {
        if let Some((_, variable)) = self.scope.gaps.iter().rfind(|(gap, _)| *gap == word.name) {
            return ExprKind::Variable(variable.clone(), None);
        }
        match self.scope.variables.get(&word.name) {
            Some(true) => ExprKind::Variable(word.name.clone(), None),
            Some(false) => {
                let until_set = Expr { kind: self.global(word), span: word.span.clone() };
                let has_value =
                    matches!(until_set.kind, ExprKind::Formula(..) | ExprKind::Option(_) | ExprKind::Ruling(_));
                if !has_value && !self.scope.set.contains(&word.name) {
                    self.scope.maybe_unset.insert(word.name.clone());
                }
                ExprKind::Variable(word.name.clone(), Some(until_set.into()))
            }
            None => self.global(word),
        }
    }

    fn global(&self, word: &Word) -> ExprKind {
        let name = &word.name;
        let meanings = || self.books().filter_map(|book| self.meaning(book, name));
        // In a scenario, one rulebook's stock or tally matters more than a word in another's table.
        let declared = meanings().find(|meaning| !matches!(meaning, ExprKind::Label(_)));
        declared
            .or_else(|| self.counted_by_rules(word))
            .or_else(|| meanings().next())
            .or_else(|| self.library.find_possession(self.book, name).map(ExprKind::Possession))
            .or_else(|| self.is_tally(name).then(|| ExprKind::Tally(name.clone())))
            .or_else(|| misread(self.book, word).map(Mistake::alone))
            .unwrap_or_else(|| ExprKind::Unknown(name.clone()))
    }

    fn meaning(&self, book: &Rulebook, name: &Name) -> Option<ExprKind> {
        let library = self.library;
        Some(match book.meaning(name)? {
            Meaning::Option(_) => ExprKind::Option(library.id(book, &book.options, name)?),
            Meaning::Ruling(_) => ExprKind::Ruling(library.id(book, &book.rulings, name)?),
            Meaning::Formula(_) => ExprKind::Formula(library.id(book, &book.formulas, name)?, Vec::new()),
            Meaning::Possession(_) => ExprKind::Possession(library.id(book, &book.possessions, name)?),
            Meaning::Table(_) => ExprKind::Table(library.id(book, &book.tables, name)?),
            Meaning::SkillList(skills) => ExprKind::SkillList(skills.to_vec()),
            Meaning::Standard(Standard::Gold) => ExprKind::Gold,
            Meaning::Standard(Standard::Elapsed) => ExprKind::Elapsed,
            Meaning::Standard(Standard::Lifestyle) => ExprKind::Lifestyle,
            Meaning::Standard(Standard::Skills) => ExprKind::Labels(book.skills.keys().cloned().collect()),
            Meaning::Standard(Standard::Abilities) => {
                ExprKind::Labels(book.abilities().map(|ability| ability.name.name.clone()).collect())
            }
            Meaning::Tally(_) => ExprKind::Tally(name.clone()),
            Meaning::Unit(size) => ExprKind::Amount(size),
            Meaning::Label(label) => ExprKind::Label(label),
        })
    }

    fn is_tally(&self, name: &str) -> bool {
        self.library.books().any(|book| book.tallies.contains_key(name))
    }

    /// A scenario can read what has no declaration of its own: `done_feat`, `formula_rare`, or a name from a table.
    fn counted_by_rules(&self, Word { name, span }: &Word) -> Option<ExprKind> {
        if !self.in_scenario {
            return None;
        }
        if self.library.is_label(name) {
            return self.library.may_tally(name).then(|| ExprKind::TallyOrLabel(name.clone()));
        }
        self.library.as_member(name).find_map(|(family, key)| {
            let (family, key) = (Name::new(family), Expr { kind: ExprKind::Label(Name::new(key)), span: span.clone() });
            Some(ExprKind::Member(self.family(&family)?, family, key.into()))
        })
    }

    fn in_unit(&mut self, count: &syntax::Expr, unit: &Word) -> ExprKind {
        let count = self.value(count);
        let standard = Amount::unit(&unit.name);
        let on_the_clock = standard.clone().filter(|_| self.scope.is_waiting);
        match (on_the_clock.or_else(|| self.books().find_map(|book| book.unit(&unit.name))), &count.kind) {
            (Some(size), ExprKind::Amount(count)) if standard.is_some() && count.dimension == Dimension::PLAIN => {
                ExprKind::Amount(Amount { number: &count.number * &size.number, ..size })
            }
            (Some(size), _) => ExprKind::InUnit(count.into(), size, unit.clone()),
            (None, _) => {
                let known = self.book.units.keys().cloned().chain(Amount::unit_names().map(Name::new));
                self.unknown(unit, "unit", known, None).around(vec![count])
            }
        }
    }

    /// `row.column`, `table.column` or `rulebook.name`.
    fn field(&mut self, owner: &syntax::Expr, field: &Word) -> ExprKind {
        let has_column = |name: &Name| self.book.tables.get(name).is_some_and(|it| it.column(&field.name).is_some());
        if let Some(word) = owner.word().filter(|word| !self.is_variable(&word.name) && !has_column(&word.name)) {
            if let Some(book) = self.library.get(&word.name) {
                return self.meaning(book, &field.name).unwrap_or_else(|| {
                    misread(book, field).unwrap_or_else(|| self.unknown(field, "value", book.words(), None)).alone()
                });
            }
            if self.library.unloadable.contains(&word.name) {
                return self.unknown(&word, "rulebook", [""; 0], None).alone();
            }
        }
        ExprKind::Column(self.hidden_table(owner).unwrap_or_else(|| self.value(owner)).into(), field.clone())
    }

    fn index(&mut self, owner: &syntax::Expr, keys: &[syntax::Expr]) -> ExprKind {
        let mut keys = self.values(keys);
        if let Some(table) = self.hidden_table(owner) {
            return ExprKind::Index(table.into(), keys);
        }
        if let Some(word) = owner.word().filter(|word| !self.is_variable(&word.name)) {
            let book = self.book;
            if let Some(problem) = book.shared_titles.get(&word.name) {
                return Mistake::from(problem.clone()).around(keys);
            }
            if let Some(family) = self.family(&word.name).filter(|_| keys.len() == 1) {
                return ExprKind::Member(family, word.name, keys.remove(0).into());
            }
            if matches!(self.global(&word), ExprKind::Unknown(_) | ExprKind::Label(_)) {
                return match self.library.id(book, &book.tables, &word.name) {
                    Some(list) => ExprKind::Index(Expr { kind: ExprKind::Table(list), span: word.span }.into(), keys),
                    None => self.unknown(&word, "table", book.tables.keys(), None).around(keys),
                };
            }
        }
        ExprKind::Index(self.value(owner).into(), keys)
    }

    /// A table whose heading happens to be a name in the basics, such as `Level`. Only the table can be looked up in.
    fn hidden_table(&self, owner: &syntax::Expr) -> Option<Expr> {
        let Word { name, span } = owner.word().filter(|word| !self.is_variable(&word.name))?;
        let table = self.library.id(self.book, &self.book.tables, &name)?;
        let declared = match self.book.meaning(&name)? {
            Meaning::Possession(possession) => &possession.name,
            Meaning::Formula(formula) => &formula.name,
            _ => return None,
        };
        declared.span.is_beside(&self.library.basics().span).then_some(Expr { kind: ExprKind::Table(table), span })
    }

    /// What `name[key]` is one of, unless it is an item of a list or a row of a table.
    pub(super) fn family(&self, name: &Name) -> Option<Family> {
        let stocks = || self.library.books().flat_map(|book| book.possessions.keys());
        let stock = self.library.find_possession(self.book, name).map(|id| &self.library.book(id).possessions[name]);
        let is_list = |start: &syntax::Expr| matches!(start.kind, Written::List(_));
        let declared = self.books().find_map(|book| book.meaning(name).filter(|it| !matches!(it, Meaning::Label(_))));
        match declared {
            Some(Meaning::Possession(_)) => (!stock?.start.as_ref().is_some_and(is_list)).then_some(Family::Stocks),
            // The members may be declared one by one.
            None if self.book.possessions.keys().any(|member| belongs(member, name)) => Some(Family::Stocks),
            _ if self.scope.families.contains_key(name) => Some(Family::Variables),
            None if stock.is_some() || stocks().any(|member| belongs(member, name)) => Some(Family::Stocks),
            Some(Meaning::Tally(_)) | None if self.is_tally(name) => Some(Family::Tallies),
            _ => None,
        }
    }
}

/// A word that has no value in a rulebook, though the rulebook has something of its name.
fn misread(book: &Rulebook, Word { name, span }: &Word) -> Option<Mistake> {
    let needs_brackets = (book.formulas.contains_key(name) || book.procedures.contains_key(name)).then(|| {
        Diagnostic::at(span, format!("`{name}` needs brackets after it"))
            .help(format!("write `{name}(…)`, with its values in the brackets"))
    });
    book.shared_titles.get(name).cloned().or(needs_brackets).map(Mistake::from)
}
