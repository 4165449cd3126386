//! What the rulebooks declare, for checking a scenario's names and telling them from expressions.

use std::sync::{Arc, LazyLock};

use indexmap::{IndexMap, IndexSet};

use super::case::Setting;
use super::node::{Data, Node, split_at_commas, word};
use crate::language::syntax::{Expr, ExprKind, Possession, PossessionKind, Word};
use crate::language::{Diagnostic, Diagnostics, Name, Span};
use crate::rulebook::{Cell, Library, Rulebook};

/// The names that a scenario can use.
#[derive(Clone, Copy)]
pub(super) struct Vocabulary<'a>(pub &'a Library);

/// Every built-in rulebook, loaded once.
pub fn builtin_library() -> Result<&'static Library, Diagnostics> {
    static ALL: LazyLock<Result<Library, Diagnostics>> = LazyLock::new(|| {
        let wanted: Vec<Word> = Library::builtin_names().iter().map(|name| word(&Span::whole("", &**name))).collect();
        Library::load(&[], &wanted)
    });
    ALL.as_ref().map_err(Clone::clone)
}

pub fn is_builtin(name: &Name) -> bool {
    Library::builtin_names().contains(name)
}

/// They are loaded only if the search gets this far, so most runs never pay for them.
fn builtins() -> impl Iterator<Item = &'static Arc<Rulebook>> {
    std::iter::once_with(builtin_library).flatten().flat_map(Library::books)
}

/// Asks whether an activity with a name like this one was meant, in each rulebook that has it.
pub(super) fn activities_like(name: &Name, library: Option<&Library>) -> Option<String> {
    let books: Vec<_> = library.into_iter().flat_map(Library::books).cloned().chain(builtins().cloned()).collect();
    let activity = name.nearest(books.iter().flat_map(|book| book.activities.keys()))?;
    let owners = books.iter().filter(|book| book.activities.contains_key(&*activity));
    let owners: IndexSet<String> = owners.map(|book| format!("`{}.{activity}`", book.name)).collect();
    Some(format!("did you mean {}?", Vec::from_iter(owners).join(" or ")))
}

impl<'a> Vocabulary<'a> {
    /// The rulebooks in use, then the other built-in ones: a character keeps a skill that this scenario never asks for.
    pub fn books(self) -> impl Iterator<Item = &'a Rulebook> {
        self.0.books().map(|book| &**book).chain(builtins().map(|book| -> &'a Rulebook { book }))
    }

    /// Every name of one sort, once each, for suggestions.
    pub fn all<I: Iterator<Item = &'a Name>>(self, of: impl Fn(&'a Rulebook) -> I) -> IndexSet<&'a str> {
        self.books().flat_map(of).map(|name| &**name).collect()
    }

    pub fn possessions(self, kinds: &[PossessionKind]) -> IndexSet<&'a str> {
        self.all(|book| {
            book.possessions.values().filter(|found| kinds.contains(&found.kind)).map(|found| &found.name.name)
        })
    }

    /// A number, an ability, a trait or a stock.
    pub fn possession(self, name: &Name) -> Option<&'a Possession> {
        self.books().find_map(|book| book.possessions.get(name).or_else(|| book.ability(name))).map(|found| &**found)
    }

    /// The lowest and the highest that the rulebooks in use allow a number, if each one that declares it has both.
    pub fn limits(self, name: &str) -> Option<[f64; 2]> {
        let each = self.0.books().filter_map(|book| book.possessions.get(name)).map(|found| found.range());
        each.collect::<Option<Vec<_>>>()?.into_iter().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// One column of a table, by the name of each row. A rulebook's own table is preferred to that of the basics.
    pub fn named_cells(self, (table, column): (&str, &str)) -> IndexMap<&'a Name, &'a Cell> {
        let mut tables: Vec<_> = self.0.books().filter_map(|book| book.tables.get(table)).collect();
        tables.sort_by_key(|table| table.origin == self.0.basics().name);
        let mut cells = IndexMap::new();
        for (table, column) in tables.iter().filter_map(|table| Some((table, table.column(column)?))) {
            for (name, row) in table.rows.iter().filter_map(|row| Some((row[0].key.name.as_ref()?, row))) {
                cells.entry(name).or_insert(&row[column]);
            }
        }
        cells
    }

    /// A stock, or one of a family such as `formula_rare`.
    pub fn stock(self, name: &Name) -> Option<&'a Possession> {
        self.books().find_map(|book| {
            let stock = |name: &str| book.possessions.get(name).filter(|found| found.kind == PossessionKind::Stock);
            stock(name).or_else(|| self.0.as_member(name).find_map(|(family, _)| stock(family))).map(|found| &**found)
        })
    }

    /// A rule can also tally a name that it finds in a table.
    pub fn is_tally(self, name: &Name) -> bool {
        let in_family =
            |book: &Arc<Rulebook>| self.0.as_member(name).any(|(family, _)| book.tallies.contains_key(family));
        self.0.books().any(in_family)
            || self.0.may_tally(name)
            || self.books().any(|book| book.tallies.contains_key(name))
    }

    /// A skill or an ability, by its canonical name.
    pub fn skill(self, word: &Word) -> Result<Name, Diagnostic> {
        let found = self.books().find_map(|book| {
            let skill = book.skills.contains_key(&word.name).then(|| word.name.clone());
            skill.or_else(|| book.ability(&word.name).map(|ability| ability.name.name.clone()))
        });
        found.ok_or_else(|| Diagnostic::unknown(&word.span, "skill", &word.name, self.all(|book| book.skills.keys())))
    }

    /// An ability, by its canonical name.
    pub fn ability(self, word: &Word) -> Result<Name, Diagnostic> {
        let found = self.0.books().find_map(|book| book.ability(&word.name)).map(|ability| ability.name.name.clone());
        let known = || self.possessions(&[PossessionKind::Ability]);
        found.ok_or_else(|| Diagnostic::unknown(&word.span, "ability", &word.name, known()))
    }

    /// A value in which a name that the rulebooks know stands for itself, however it is spelt.
    pub fn value(self, node: &Node) -> Result<Expr, Diagnostic> {
        let span = node.span.clone();
        if let Data::List(items) = &node.data {
            let items = items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?;
            return Ok(Expr { kind: ExprKind::List(items), span });
        }
        let parsed = node.expression();
        // A table's header can be `Level`, but `level` here is still the character's number.
        let is_number = |name: &Name| {
            self.0.books().filter_map(|book| book.possessions.get(name)).any(|it| it.kind == PossessionKind::Number)
        };
        match label(node)
            .filter(|name| !parsed.as_ref().is_ok_and(is_literal) && self.0.is_label(name) && !is_number(name))
        {
            Some(name) => Ok(Expr { kind: ExprKind::Label(name), span }),
            None => parsed,
        }
    }

    pub fn setting(self, node: &Node) -> Setting {
        let value = match node.expression() {
            // A single word can be the purse or a stock, which only the activity's choices can overrule.
            Ok(word @ Expr { kind: ExprKind::Word(_), .. }) => Ok(word),
            _ => self
                .value(node)
                .or_else(|problem| names_between_commas(node).map_or(Err(problem), |list| self.value(&list))),
        };
        Setting { label: label(node), value, span: node.span.clone() }
    }
}

impl Setting {
    /// A value as it would be typed after a flag.
    pub fn typed(text: &Span, library: &Library) -> Self {
        Vocabulary(library).setting(&Node::typed(text))
    }
}

/// A value with no names in it, such as `2d6 + 1`, is never a name itself.
fn is_literal(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Binary(_, left, right) => is_literal(left) && is_literal(right),
        ExprKind::Dice(_) | ExprKind::Flag(_) | ExprKind::Nothing => true,
        _ => value.standard_amount().is_some(),
    }
}

/// Text that could be a name. A sign would be lost in one, so `-5 gp` is not.
fn label(node: &Node) -> Option<Name> {
    let text = node.text().ok()?.trim();
    (text.contains(char::is_alphabetic) && !text.starts_with(['-', '−', '–', '['])).then(|| Name::new(text))
}

/// `stealth, deception`, as a flag gives a list.
fn names_between_commas(node: &Node) -> Option<Node> {
    let parts = split_at_commas(&node.written().ok()?);
    let all_names = parts.len() > 1 && parts.iter().all(|part| part.text().starts_with(char::is_alphabetic));
    all_names.then(|| Node::new(Data::List(parts.iter().map(Node::typed).collect()), &node.span))
}
