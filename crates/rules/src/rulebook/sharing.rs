//! Gives each activity the shared options that it reads, through its own rulebook's routines or another's.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Declaration;
use super::tree::Id;
use super::{Library, Named};
use crate::language::Name;
use crate::language::syntax::{Activity, OptionDeclaration};

/// The library must be resolved before, to tell what is read, and again after, since a `do` can then set more options.
pub fn share_options(library: &mut Library) {
    let (mut leads, mut shared) = (FxHashMap::default(), Vec::<Named<Activity>>::new());
    for (book, rulebook) in library.books().enumerate() {
        let whole =
            |(index, name): (_, &Name)| (name.clone(), with_shared(library, Id { book, index }, &mut leads).into());
        shared.push(rulebook.activities.keys().enumerate().map(whole).collect());
    }
    for (book, activities) in library.books.values_mut().zip(shared) {
        Arc::make_mut(book).activities = activities;
    }
}

/// `leads` remembers what each declaration names, since many activities can call one long procedure.
fn with_shared(library: &Library, id: Id, leads: &mut FxHashMap<Declaration, IndexSet<Declaration>>) -> Activity {
    let (mut reached, mut read, mut next) = (IndexSet::from([Declaration::Activity(id)]), Vec::new(), 0);
    while let Some(&declaration) = reached.get_index(next) {
        if let Declaration::Option(option) = declaration {
            read.push(option);
        }
        // An activity that it does has options of its own.
        let named = leads.entry(declaration).or_insert_with(|| library.leads_to(declaration));
        reached.extend(named.iter().filter(|other| !matches!(other, Declaration::Activity(_))));
        next += 1;
    }
    read.sort_by_key(|option| (option.book != id.book, option.book, option.index));

    let activity = &*library.book(id).activities[id.index];
    let mut taken: FxHashSet<_> = activity.options.iter().map(|option| &option.name.name).collect();
    let mut whole = activity.clone();
    for option in read {
        let holder = library.book(option);
        let (declared, home) = (&*holder.options[option.index], (option.book != id.book).then(|| holder.name.clone()));
        if taken.insert(&declared.name.name) {
            whole.options.push(OptionDeclaration { home, ..declared.clone() });
        }
    }
    whole
}
