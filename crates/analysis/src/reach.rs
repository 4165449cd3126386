//! Everything that an activity can touch, itself or through formulas, procedures, options and other activities.

use indexmap::IndexSet;

use downtime_rules::language::Name;
use downtime_rules::language::syntax::{
    Activity, Block, Call, Expr, ExprKind, OptionDeclaration, Statement, StatementKind,
};
use downtime_rules::rulebook::{Library, Rulebook};

pub struct Reach<'a> {
    library: &'a Library,
    /// A rulebook, a name in it, and whether that is an activity's.
    named: IndexSet<(&'a Name, &'a Name, bool)>,
    /// Names that stand for themselves: quoted, among choices, or in the cells of a table that is read.
    labels: IndexSet<&'a Name>,
    /// The activity's own come first.
    pub statements: Vec<&'a Statement>,
}

impl<'a> Reach<'a> {
    pub fn of(library: &'a Library, book: &'a Rulebook, activity: &'a Activity) -> Self {
        let mut reach = Self { library, named: IndexSet::new(), labels: IndexSet::new(), statements: Vec::new() };
        reach.activity(book, activity);
        let mut next = 0;
        while let Some(&(book, name, is_activity)) = reach.named.get_index(next) {
            next += 1;
            match library.get(book) {
                Some(book) if is_activity => {
                    book.activities.get(name).into_iter().for_each(|found| reach.activity(book, found))
                }
                Some(book) => reach.declaration(book, name),
                None => {}
            }
        }
        reach
    }

    /// Each word and call, with the rulebook that gives it its meaning.
    pub fn words(&self) -> impl Iterator<Item = (&'a Rulebook, &'a Name)> + '_ {
        let words = self.named.iter().filter(|(.., is_activity)| !is_activity);
        words.filter_map(|&(book, name, _)| Some((&**self.library.get(book)?, name)))
    }

    /// The words, then the labels.
    pub fn names(&self) -> IndexSet<&'a Name> {
        self.words().map(|(_, name)| name).chain(self.labels.iter().copied()).collect()
    }

    pub fn reads(&self, word: &str) -> bool {
        self.words().any(|(_, name)| &**name == word)
    }

    pub fn first(&self, wanted: impl Fn(&StatementKind) -> bool) -> Option<&'a Statement> {
        self.statements.iter().copied().find(|statement| wanted(&statement.kind))
    }

    fn declaration(&mut self, book: &'a Rulebook, name: &Name) {
        book.formulas.get(name).inspect(|found| self.value(book, &found.value));
        book.procedures.get(name).inspect(|found| self.block(book, &found.body));
        let parameters = (book.formulas.get(name).into_iter().flat_map(|found| &found.parameters))
            .chain(book.procedures.get(name).into_iter().flat_map(|found| &found.parameters));
        parameters.flat_map(|parameter| &parameter.default).for_each(|default| self.value(book, default));
        let cells = book.tables.get(name).into_iter().flat_map(|table| table.rows.iter().flatten());
        self.labels.extend(cells.filter_map(|cell| cell.key.name.as_ref()));
    }

    fn activity(&mut self, book: &'a Rulebook, activity: &'a Activity) {
        activity.options.iter().flat_map(OptionDeclaration::values).for_each(|value| self.value(book, value));
        self.block(book, &activity.body);
    }

    fn block(&mut self, book: &'a Rulebook, block: &'a Block) {
        for statement in block {
            self.statements.push(statement);
            if let StatementKind::Do(call) | StatementKind::Call(call) = &statement.kind {
                self.call(book, call, matches!(statement.kind, StatementKind::Do(_)));
            }
            statement.values().into_iter().for_each(|value| self.value(book, value));
            statement.blocks().into_iter().for_each(|inner| self.block(book, inner));
        }
    }

    fn call(&mut self, book: &'a Rulebook, call: &'a Call, is_activity: bool) {
        let home = call.rulebook.as_ref().map_or(&book.name, |other| &other.name);
        self.named.insert((home, &call.name.name, is_activity));
    }

    fn value(&mut self, book: &'a Rulebook, value: &'a Expr) {
        match &value.kind {
            ExprKind::Word(name) => drop(self.named.insert((&book.name, name, false))),
            ExprKind::Label(name) => drop(self.labels.insert(name)),
            ExprKind::Call(call) => self.call(book, call, false),
            ExprKind::Field(owner, field) => {
                if let ExprKind::Word(other) = &owner.kind
                    && self.library.get(other).is_some()
                {
                    self.named.insert((other, &field.name, false));
                }
            }
            _ => {}
        }
        value.parts().into_iter().for_each(|part| self.value(book, part));
    }
}
