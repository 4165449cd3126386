//! Settles what a table is called, where its title could name it in two ways or names another table too.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::table_name;
use super::markdown::Grid;
use super::{Rulebook, Table};
use crate::language::{Diagnostic, Name, Span};

/// Drops the captions that are only remarks, such as `**Roll once a week**`. `book` has only its inherited tables.
pub fn drop_remarks(grids: &mut [Grid], blocks: &[Span], book: &Rulebook) {
    if grids.iter().all(|grid| grid.caption.is_none()) {
        return;
    }
    let (mentioned, looked_up) = words_of(blocks);
    let is_house_rule = book.lineage().nth(2).is_some();
    let mut sharing: FxHashMap<Name, usize> = FxHashMap::default();
    for grid in &*grids {
        *sharing.entry(table_name(&grid.heading)).or_default() += 1;
    }
    for grid in grids {
        let heading = table_name(&grid.heading);
        grid.caption.take_if(|caption| {
            let caption = table_name(caption);
            // A house rule's table replaces the one that its heading names, whatever remark stands between them.
            let is_meant = match book.tables.contains_key(&heading) {
                true => is_house_rule,
                false => sharing[&heading] == 1 && looked_up.contains(&heading) && !mentioned.contains(&caption),
            };
            is_meant && !book.tables.contains_key(&caption)
        });
    }
}

/// Every word in the rules, and those that are used as a table is: `loot[…]`, `loot.pay` or `from loot`.
fn words_of(blocks: &[Span]) -> (FxHashSet<Name>, FxHashSet<Name>) {
    let (mut mentioned, mut looked_up, mut previous) = (FxHashSet::default(), FxHashSet::default(), "");
    let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let lines = blocks.iter().flat_map(|block| block.text().lines()).filter_map(|line| line.split('#').next());
    for word in lines.flat_map(|line| line.split_inclusive(ends_word)) {
        if word.ends_with(['[', '.']) || previous == "from " {
            looked_up.insert(Name::new(word));
        }
        mentioned.insert(Name::new(word));
        previous = word;
    }
    (mentioned, looked_up)
}

/// A table that has the name of one of the basics' by accident would change what inherited rules do. It is taken as
/// meant only in a rulebook that `extends` another, and with the same columns. `is_own` tells what the rulebook declares.
pub fn clash(book: &Rulebook, table: &Table, extends: bool, is_own: impl Fn(&Name) -> bool) -> Option<Diagnostic> {
    let (parent, basics) = (book.parent.as_deref()?, book.lineage().last()?);
    let original = parent.tables.get(&table.name).filter(|original| original.origin == basics.name)?;
    let columns: Vec<&str> = original.columns.iter().map(|column| &*column.name).collect();
    if table.origin != book.name || (extends && columns.iter().skip(1).all(|name| table.column(name).is_some())) {
        return None;
    }
    let used: FxHashSet<&Name> = book.usages().flat_map(|(_, usage)| usage.words).collect();
    let mut readers = parent.usages().filter(|(_, usage)| usage.words.contains(&table.name)).map(|(name, _)| name);
    let reader = readers.find(|name| name.is_none_or(|name| used.contains(name) && !is_own(name)))?;
    let message = format!(
        "the basics have a table called `{}` too, which `{}` reads",
        table.name,
        reader.unwrap_or(&parent.name)
    );
    let first = if extends { "" } else { "write `extends basics` and " };
    let help =
        format!("give yours another heading; or, to replace theirs, {first}keep its columns: {}", columns.join(", "));
    Some(Diagnostic::at(&table.columns.first()?.header.span, message).help(help))
}
