//! The things in a case that an analysis can turn, and the values that it turns them to.

mod scale;

pub use scale::{Position, Scale};

use crate::language::Name;
use crate::scenario::{Case, Setting};

/// Sets a ruling in the rulebook that has it, and in each one that shares it.
pub fn set_ruling(case: &mut Case, rulebook: &Name, name: &Name, setting: Setting) {
    let Some(ruling) = case.library.get(rulebook).and_then(|book| book.rulings.get(name)) else { return };
    let shares = |held| std::sync::Arc::ptr_eq(held, ruling);
    for book in case.library.books().filter(|book| book.rulings.get(name).is_some_and(shares)) {
        case.changes.rulings.insert((book.name.clone(), name.clone()), setting.clone());
    }
}
