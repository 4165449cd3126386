//! What a table is good for: to roll on, or to choose a row from.

use std::ops::Bound;

use indexmap::IndexSet;

use super::plan::Pick;
use super::terms::Terms;
use super::text::regex;
use crate::starter::is_word;
use downtime_rules::language::Name;
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::{Cell, Meaning, Rulebook, Table};

/// The columns that the author wrote.
pub fn columns(table: &Table) -> impl Iterator<Item = usize> {
    0..table.written_columns()
}

pub fn header(table: &Table, column: usize) -> String {
    table.columns.get(column).map(|column| column.header.text.to_lowercase()).unwrap_or_default()
}

/// Those in which most cells are one amount, with what they are counted in.
pub fn amount_columns(table: &Table) -> Vec<(usize, Dimension)> {
    let amounts = |place: usize| {
        let cells = table.rows.iter().map(|row| &row[place]).filter(|cell| cell.text.contains(char::is_alphanumeric));
        let units: Vec<Option<Dimension>> = cells.map(|cell| cell.dimension()).collect();
        let unit = units.iter().flatten().find(|unit| **unit != Dimension::PLAIN).or(units.iter().flatten().next())?;
        let is_usable = table.columns[place].name.starts_with(char::is_alphabetic) && (place > 0 || !is_rolled(table));
        (is_usable && 2 * units.iter().flatten().count() > units.len()).then_some((place, *unit))
    };
    columns(table).filter_map(amounts).collect()
}

/// Whether numbers find most of its rows.
pub fn is_numbered(table: &Table) -> bool {
    let keys = table.rows.iter().filter_map(|row| Some(&row.first()?.key));
    2 * keys.filter(|key| !key.ranges.is_empty() && key.dimension == Dimension::PLAIN).count() > table.rows.len()
}

pub fn counts_successes(table: &Table) -> bool {
    is_numbered(table)
        && (header(table, 0).contains("success") || table.rows.iter().all(|row| row[0].text.contains("uccess")))
}

/// Whether its rows are named after how a check went.
pub fn is_by_degree(table: &Table) -> bool {
    let names = table.rows.iter().filter(|row| regex!(r"(?i)succe|fail|pass|miss|beat").is_match(&row[0].text));
    !is_numbered(table) && 2 * names.count() > table.rows.len()
}

/// Whether its rows are single numbers with gaps between them, such as 10, 15 and 20.
pub fn is_ladder(table: &Table) -> bool {
    let is_points = table.rows.iter().all(|row| row[0].dimension() == Some(Dimension::PLAIN));
    let [Some(low), Some(high)] = table.ends() else { return false };
    is_points && is_word(&table.columns[0].name) && &high - &low >= Number::whole(table.rows.len() as i64)
}

/// The lowest number of such a table, as a rule finds it.
pub fn lowest_rung(table: &Table) -> String {
    format!("min({}.{})", table.name, table.columns[0].name)
}

/// Whether its first column is the result of a roll.
pub fn is_rolled(table: &Table) -> bool {
    let says = regex!(r"\b\d*d(\d+|%)|roll|check|total|result|score|\bdie\b|\bdice\b|^$").is_match(&header(table, 0));
    // A list that only counts up is more likely to be steps.
    let counts_up = || table.rows.iter().zip(1..).all(|(row, place)| row[0].text.parse() == Ok::<u32, _>(place));
    if table.is_list && table.die().is_none() && counts_up() {
        return false;
    }
    // Nobody chooses a DC of `0-9`.
    let has_range = || table.rows.iter().any(|row| !row[0].key.ranges.is_empty() && row[0].dimension().is_none());
    (is_numbered(table) && (says || (header(table, 0) == "dc" && has_range())))
        || counts_successes(table)
        || is_by_degree(table)
}

pub fn is_of_complications(table: &Table) -> bool {
    let mut names = columns(table).take(2).map(|place| header(table, place)).chain([table.title.to_lowercase()]);
    names.any(|name| regex!(r"complication|mishap").is_match(&name))
}

/// The dice in its first header or else its title, with anything that is added to them.
pub fn dice(table: &Table) -> Option<String> {
    let dice = |words: String| Some(regex!(r"\b\d*d(?:\d+|%)(?:\s*\+[^()]*)?").find(&words)?.as_str().to_owned());
    dice(header(table, 0)).or_else(|| dice(table.title.to_lowercase()))
}

/// What a rule writes to find a cell: a number in its range, or else its name.
pub fn key(cell: &Cell, book: &Rulebook) -> Option<String> {
    match (cell.key.ranges.first(), &cell.key.name) {
        (Some((Bound::Included(number), _) | (_, Bound::Included(number))), _) => {
            let amount = Amount { number: number.clone(), dimension: cell.key.dimension };
            let written = book.sentence(cell).amounts.pop().filter(|_| amount.dimension == Dimension::MONEY);
            let written = written.and_then(|it| Terms::new(book).literal(&it)).filter(|_| cell.dimension().is_some());
            written.or(Some(book.notation().write(&amount)))
        }
        (None, Some(name)) if !cell.is_blank() => {
            let is_plain = is_word(name) && matches!(book.meaning(name), Some(Meaning::Label(_)));
            Some(if is_plain { name.to_string() } else { format!("\"{name}\"") })
        }
        _ => None,
    }
}

/// Each way to settle on a row, with its words: by the character's level, by the player's choice, or by a roll.
pub fn picks(table: &Table, book: &Rulebook) -> Vec<(Pick, String)> {
    let cells = |place: usize| table.rows.iter().map(move |row| &row[place]);
    let is_name = |cell: &Cell| cell.key.name.is_some() && cell.key.ranges.is_empty() && cell.value.is_ok();
    let is_single = cells(0).all(|cell| is_name(cell) || cell.dimension().is_some());
    let has_names = |place: &usize| {
        let names: IndexSet<_> = cells(*place).filter(|cell| is_name(cell)).map(|cell| &cell.key.name).collect();
        names.len() == table.rows.len() && is_word(&table.columns[*place].name)
    };
    // Rows that are found by a roll or a range are chosen by their names, if they have any.
    let named = columns(table).skip(1).find(has_names).filter(|_| !is_single || is_rolled(table));
    let column = &table.columns[named.unwrap_or(0)].name;
    let rows = Vec::from_iter(cells(named.unwrap_or(0)).filter_map(|cell| Some((key(cell, book)?, &cell.text))));
    let from = match named {
        Some(_) => format!("{}.{column}", table.name),
        None if is_single => table.name.to_string(),
        None => Vec::from_iter(rows.iter().map(|(key, _)| &**key)).join(", "),
    };
    let is_free = matches!(book.meaning(column), None | Some(Meaning::Label(_))) && super::is_unused(column);
    let option = if is_free { column.clone() } else { Name::new(&format!("which {column}")) };
    let pick = |option, key: &str| Pick { table: table.name.to_string(), option, key: key.into() };
    let chosen =
        rows.iter().map(|(key, words)| (pick(Some((option.to_string(), from.clone())), key), (*words).clone()));
    let rolled = table.die().map(|dice| (pick(None, &dice.to_lowercase()), format!("Whichever {dice} finds")));
    let is_by_level = is_numbered(table) && regex!(r"^(?:character |pc )?level$").is_match(&header(table, 0));
    let by_level = is_by_level.then(|| (pick(None, "level"), "The one for the character's level".into()));
    by_level.into_iter().chain(chosen).chain(rolled).collect()
}
