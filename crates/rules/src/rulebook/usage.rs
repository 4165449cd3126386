//! The words that a piece of rules reads, leaving out its own variables.

use indexmap::IndexSet;

use crate::language::Name;
use crate::language::syntax::{Activity, Block, Call, Expr, ExprKind, Parameter, StatementKind, Word};

#[derive(Default)]
pub struct Usage<'a> {
    locals: IndexSet<&'a Name>,
    /// Bare words, and the formulas and procedures that it calls in its own rulebook.
    pub words: IndexSet<&'a Name>,
    /// The words before a dot, any of which may be a rulebook.
    pub qualifiers: IndexSet<&'a Name>,
    /// The same with the word after the dot, apart from the activities that it does.
    pub foreign: IndexSet<(&'a Name, &'a Name)>,
    /// What its `tally` statements name, and whether a key follows, as in `done[goal]`.
    pub tallies: Vec<(Word, bool)>,
    /// The names that it has in quotes.
    pub quoted: Vec<&'a Name>,
}

impl<'a> Usage<'a> {
    pub fn of_activity(activity: &'a Activity) -> Self {
        let mut usage = Self::default();
        for option in &activity.options {
            option.values().for_each(|value| usage.value(value));
            usage.locals.insert(&option.name.name);
        }
        activity.works.iter().for_each(|works| usage.value(works));
        usage.block(&activity.body);
        usage
    }

    pub fn of_routine(parameters: &'a [Parameter], body: Option<&'a Block>, value: Option<&'a Expr>) -> Self {
        let mut usage = Self::default();
        for parameter in parameters {
            parameter.default.iter().for_each(|default| usage.value(default));
            usage.locals.insert(&parameter.name.name);
        }
        body.into_iter().for_each(|body| usage.block(body));
        value.into_iter().for_each(|value| usage.value(value));
        usage
    }

    pub fn of_values(values: impl IntoIterator<Item = &'a Expr>) -> Self {
        let mut usage = Self::default();
        values.into_iter().for_each(|value| usage.value(value));
        usage
    }

    fn block(&mut self, block: &'a Block) {
        for statement in block {
            statement.values().into_iter().for_each(|value| self.value(value));
            match &statement.kind {
                StatementKind::Assign { target, operator, .. } => {
                    if operator.is_some() {
                        self.word(&target.name);
                    }
                    self.locals.insert(&target.name);
                }
                StatementKind::For { item, .. } => drop(self.locals.insert(&item.name)),
                StatementKind::Call(call) => self.call(call),
                StatementKind::Do(call) => self.qualifiers.extend(call.rulebook.iter().map(|book| &book.name)),
                StatementKind::Tally { what, .. } => self.tally(what, false),
                _ => {}
            }
            statement.blocks().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn tally(&mut self, what: &Expr, keyed: bool) {
        match &what.kind {
            ExprKind::Word(name) if self.locals.contains(name) || &**name == "it" => {}
            ExprKind::Word(name) | ExprKind::Label(name) => {
                self.tallies.push((Word { name: name.clone(), span: what.span.clone() }, keyed));
            }
            ExprKind::Index(family, _) => self.tally(family, true),
            _ => {}
        }
    }

    fn word(&mut self, name: &'a Name) {
        if !self.locals.contains(name) {
            self.words.insert(name);
        }
    }

    fn call(&mut self, call: &'a Call) {
        match &call.rulebook {
            Some(book) => self.qualified(&book.name, &call.name.name),
            None => drop(self.words.insert(&call.name.name)),
        }
    }

    fn qualified(&mut self, book: &'a Name, name: &'a Name) {
        self.qualifiers.insert(book);
        self.foreign.insert((book, name));
    }

    fn value(&mut self, value: &'a Expr) {
        match &value.kind {
            ExprKind::Word(name) => self.word(name),
            ExprKind::Label(name) if !value.span.text().starts_with(char::is_alphanumeric) => self.quoted.push(name),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Field(owner, field) => {
                if let ExprKind::Word(name) = &owner.kind {
                    self.qualified(name, &field.name);
                }
            }
            _ => {}
        }
        value.parts().into_iter().for_each(|part| self.value(part));
    }
}

impl super::Rulebook {
    /// What each of its declarations reads, under the name declared.
    pub(super) fn usages(&self) -> impl Iterator<Item = (Option<&Name>, Usage<'_>)> {
        let activities = self.written.values().map(|activity| (None, Usage::of_activity(activity)));
        let procedures = (self.procedures.iter())
            .map(|(name, found)| (Some(name), Usage::of_routine(&found.parameters, Some(&found.body), None)));
        let formulas = (self.formulas.iter())
            .map(|(name, found)| (Some(name), Usage::of_routine(&found.parameters, None, Some(&found.value))));
        let options = self.options.iter().map(|(name, option)| (Some(name), Usage::of_values(option.values())));
        let rulings = self.rulings.iter().map(|(name, ruling)| {
            let plausible = ruling.plausible.iter().flat_map(|choices| choices.values());
            (Some(name), Usage::of_values(plausible.chain([&ruling.default])))
        });
        let possessions = self.possessions.values().flat_map(|found| found.values());
        let rest = (None, Usage::of_values(possessions.chain(&self.works)));
        activities.chain(procedures).chain(formulas).chain(options).chain(rulings).chain([rest])
    }
}
