//! Gives each activity the shared options that it reads, through its own rulebook's routines or another's.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Library, Named, Rulebook};
use crate::language::syntax::{Activity, OptionDeclaration};

/// The library must be resolved before, to tell what is read, and again after, since a `do` can then set more options.
pub fn share_options(library: &mut Library) {
    let activities = |book: &Arc<Rulebook>| -> Named<Activity> {
        book.activities.iter().map(|(name, it)| (name.clone(), with_shared(library, book, it).into())).collect()
    };
    let shared: Vec<_> = library.books().map(activities).collect();
    for (book, activities) in library.books.values_mut().zip(shared) {
        Arc::make_mut(book).activities = activities;
    }
}

fn with_shared(library: &Library, book: &Rulebook, activity: &Activity) -> Activity {
    let mut read = library.options_read(book, activity);
    read.sort_by_key(|id| (library.book(*id).name != book.name, id.book, id.index));
    let mut taken: FxHashSet<_> = activity.options.iter().map(|option| &option.name.name).collect();
    let mut whole = activity.clone();
    for id in read {
        let holder = library.book(id);
        let (option, home) = (&*holder.options[id.index], (holder.name != book.name).then(|| holder.name.clone()));
        if taken.insert(&option.name.name) {
            whole.options.push(OptionDeclaration { home, ..option.clone() });
        }
    }
    whole
}
