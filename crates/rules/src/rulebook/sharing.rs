//! Gives each activity the shared options that it reads, through its own rulebook's routines or another's.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::usage::Usage;
use super::{Named, Rulebook};
use crate::language::Name;
use crate::language::syntax::{Activity, OptionDeclaration};

/// A rulebook, and a word in it.
type Qualified<'a> = (&'a Name, &'a Name);

pub fn share_options(books: &mut Named<Rulebook>) {
    if books.values().all(|book| book.options.is_empty()) {
        return;
    }
    let mut reads: FxHashMap<Qualified, Vec<Qualified>> = FxHashMap::default();
    for book in books.values() {
        for (name, usage) in book.usages().filter_map(|(name, usage)| Some((name?, usage))) {
            reads.entry((&book.name, name)).or_default().extend(qualified(book, usage));
        }
    }
    let with_shared = |book: &Rulebook, activity: &Activity| {
        let works = Usage::of_values(book.works.iter().filter(|_| activity.works.is_none()));
        let mut reached: IndexSet<Qualified> =
            qualified(book, Usage::of_activity(activity)).chain(qualified(book, works)).collect();
        let mut next = 0;
        while let Some(&word) = reached.get_index(next) {
            reached.extend(reads.get(&word).into_iter().flatten());
            next += 1;
        }
        let mut whole = activity.clone();
        let mut taken: IndexSet<&Name> = activity.options.iter().map(|option| &option.name.name).collect();
        for holder in std::iter::once(book).chain(books.values().map(|other| &**other)) {
            let home = (holder.name != book.name).then_some(&holder.name);
            for (name, option) in &holder.options {
                if reached.contains(&(&holder.name, name)) && taken.insert(name) {
                    whole.options.push(OptionDeclaration { home: home.cloned(), ..(**option).clone() });
                }
            }
        }
        Arc::new(whole)
    };
    let activities = |book: &Arc<Rulebook>| -> Named<Activity> {
        book.written.iter().map(|(name, activity)| (name.clone(), with_shared(book, activity))).collect()
    };
    let shared: Vec<Named<Activity>> = books.values().map(activities).collect();
    for (book, activities) in books.values_mut().zip(shared) {
        Arc::make_mut(book).activities = activities;
    }
}

fn qualified<'a>(book: &'a Rulebook, usage: Usage<'a>) -> impl Iterator<Item = Qualified<'a>> {
    usage.words.into_iter().map(|word| (&book.name, word)).chain(usage.foreign)
}
