//! Words in a table that the rules know by something else: `Strength` as `str`, or a word as a number.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cell, Rulebook};
use crate::language::Name;
use crate::language::syntax::{Expr, ExprKind};
use crate::quantity::Amount;

/// The table that lists words, each with the number that it counts as.
const NUMBER_WORDS: &str = "number_words";

/// Makes the cells and headers of a rulebook's own tables answer to both.
pub fn apply(book: &mut Rulebook) {
    let long = book.abilities().filter_map(|it| Some((Name::new(it.about.as_ref()?), it.name.name.clone())));
    let abilities: FxHashMap<Name, Name> = long.collect();
    let rows = book.tables.get(NUMBER_WORDS).into_iter().flat_map(|table| &table.rows);
    let numbers: FxHashMap<Name, Amount> = rows.filter_map(|row| number_word(row)).collect();
    for table in book.tables.values_mut().filter(|table| table.origin == book.name).map(Arc::make_mut) {
        let headers = table.columns.iter_mut().map(|column| &mut column.header);
        for Cell { key, value, .. } in headers.chain(table.rows.iter_mut().flatten()) {
            let Some(name) = &key.name else { continue };
            key.ability = abilities.get(name).cloned();
            if let (Some(amount), Ok(value)) = (numbers.get(name), value) {
                (value.kind, *key) = (ExprKind::Amount(amount.clone()), key.clone().also_found_by(amount));
            }
        }
    }
}

fn number_word(row: &[Cell]) -> Option<(Name, Amount)> {
    let [word, Cell { value: Ok(Expr { kind: ExprKind::Amount(amount), .. }), .. }, ..] = row else { return None };
    Some((word.key.name.clone()?, amount.clone()))
}
