//! Reading a scenario's rulings and prices.

use super::case::{Changes, Prices};
use super::node::{Data, Entry, Node};
use super::overrides::Pair;
use super::strategy::find_book;
use super::vocabulary::Vocabulary;
use crate::language::syntax::{Expr, ExprKind, Operator};
use crate::language::{Diagnostic, Name, Problems, Span};
use crate::quantity::{Amount, Dimension, Number};
use crate::rulebook::{Library, Rulebook};

/// Each ruling that is set, with its rulebook where that is given.
pub(super) fn listed(table: Option<&Node>, overrides: &[Pair], problems: &mut Problems) -> Vec<(Option<Span>, Entry)> {
    let mut rulings = Vec::new();
    for entry in problems.entries(table) {
        match &entry.node.data {
            Data::Table(inner) => {
                rulings.extend(inner.iter().map(|ruling| (Some(entry.key.span.clone()), ruling.clone())))
            }
            _ => rulings.push((None, entry.clone())),
        }
    }
    rulings.extend(overrides.iter().map(|pair| (pair.owner.clone(), pair.entry())));
    rulings
}

pub(super) fn read(table: Option<&Node>, overrides: &[Pair], library: &Library, problems: &mut Problems) -> Changes {
    let mut changes = Changes::default();
    for (book, entry) in listed(table, overrides, problems) {
        if problems.is_full() {
            break;
        }
        let books: Vec<&Rulebook> = match book {
            Some(book) => problems.keep(find_book(&book, library)).into_iter().collect(),
            None => library.books().map(|book| &**book).collect(),
        };
        let name = &entry.key.name;
        let owners: Vec<_> = books.iter().filter(|book| book.rulings.contains_key(name)).collect();
        if owners.is_empty() && !books.is_empty() {
            problems.add(entry.unknown("ruling", books.iter().flat_map(|book| book.rulings.keys())));
        }
        for book in owners {
            changes.rulings.insert((book.name.clone(), name.clone()), Vocabulary(library).setting(&entry.node));
        }
    }
    changes
}

pub(super) fn prices(table: Option<&Node>, overrides: &[Pair], library: &Library, problems: &mut Problems) -> Prices {
    let names = Vocabulary(library);
    let mut prices = Prices::default();
    for entry in problems.entries(table).iter().cloned().chain(overrides.iter().map(Pair::entry)) {
        if &*entry.key.name == "lifestyle" {
            prices.lifestyle = problems.keep(lifestyle(&entry.node, library));
        } else if names.is_tally(&entry.key.name) {
            prices.tallies.extend(problems.keep(entry.node.expression()).map(|price| (entry.key.name, price)));
        } else {
            let known = names.all(|book| book.tallies.keys());
            problems.add(entry.unknown("tally", known.into_iter().chain(["lifestyle"])));
        }
    }
    prices
}

/// A row of the `lifestyles` table, an amount a day, or an amount for some other time, such as `7 gp per week`.
fn lifestyle(node: &Node, library: &Library) -> Result<Expr, Diagnostic> {
    let Some(text) = node.text().ok().filter(|text| text.chars().all(|letter| !letter.is_numeric())) else {
        return node.expression().map(for_one_day);
    };
    let name = Name::new(text);
    let costs = Vocabulary(library).named_cells(("lifestyles", "cost"));
    costs.get(&name).ok_or_else(|| Diagnostic::unknown(&node.span, "lifestyle", &name, costs.keys()))?.value.clone()
}

fn for_one_day(price: Expr) -> Expr {
    let is_time = |value: &Expr| match &value.kind {
        ExprKind::Word(unit) => Amount::unit(unit).is_some_and(|unit| unit.dimension == Dimension::TIME),
        _ => value.standard_amount().is_some_and(|amount| amount.dimension == Dimension::TIME),
    };
    if !matches!(&price.kind, ExprKind::Binary(Operator::Divide, _, period) if is_time(period)) {
        return price;
    }
    let span = price.span.clone();
    let day = Expr { kind: ExprKind::Amount(Amount::days(Number::ONE)), span: span.clone() };
    Expr { kind: ExprKind::Binary(Operator::Multiply, Box::new(price), Box::new(day)), span }
}
