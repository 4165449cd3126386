//! From tables as they were laid out on the page to tables of rows.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxHashMap;

use super::cell::{self, Header, column_name};
use super::markdown::{RawCell, RawTable};
use super::{Column, Rulebook, Table};
use crate::language::{Cause, Diagnostic, Mentions, Name};
use crate::quantity::Amount;

const MOST_ROWS: usize = 10_000;
const MOST_COLUMNS: usize = 200;
const CONTINUED: [&str; 3] = ["_continued", "_cont", "_contd"];

/// A heading as a name, without any numbering before it or `(continued)` after it.
pub fn table_name(heading: &str) -> Name {
    let name = Name::new(heading);
    let mut bare = &*name;
    while let Some((_, rest)) = bare.split_once('_').filter(|(first, _)| first.bytes().all(|b| b.is_ascii_digit())) {
        bare = rest;
    }
    let bare = CONTINUED.iter().find_map(|end| bare.strip_suffix(end)).unwrap_or(bare);
    Name::new(if bare.is_empty() { "table" } else { bare })
}

/// Drops the captions that are only remarks, such as `**Roll once a week**`. `book` has only its inherited tables.
pub fn drop_remarks(raw_tables: &mut [RawTable], mentions: &Mentions, book: &Rulebook) {
    let is_house_rule = book.lineage().nth(2).is_some();
    let mut sharing: FxHashMap<Name, usize> = FxHashMap::default();
    for raw in &*raw_tables {
        *sharing.entry(table_name(&raw.heading)).or_default() += 1;
    }
    for raw in raw_tables {
        let heading = table_name(&raw.heading);
        raw.caption.take_if(|caption| {
            let caption = table_name(caption);
            let is_read_by_heading = mentions.looked_up.contains(&heading) && !mentions.words.contains(&caption);
            // A house rule's table replaces the one that its heading names, whatever remark stands between them.
            let is_meant = match book.tables.contains_key(&heading) {
                true => is_house_rule,
                false => sharing[&heading] == 1 && is_read_by_heading,
            };
            is_meant && !book.tables.contains_key(&caption)
        });
    }
}

/// Each table by its name. The parts of one that was split across pages are joined.
pub fn tables(raw_tables: Vec<RawTable>, origin: &Name, units: &IndexMap<Name, Amount>) -> IndexMap<Name, Table> {
    let mut tables: IndexMap<Name, Table> = IndexMap::new();
    let mut previous = None;
    for raw in raw_tables {
        let carries_on = carries_on(&raw);
        let mut table = read(raw, origin, units);
        let follows = previous.replace(table.name.clone()).is_some_and(|name| name == table.name);
        match tables.entry(table.name.clone()) {
            Entry::Vacant(place) => drop(place.insert(table)),
            Entry::Occupied(mut place) => {
                let first = place.get_mut();
                let names = |table: &Table| table.columns.iter().map(|column| column.name.clone()).collect::<Vec<_>>();
                if follows && carries_on && names(first) == names(&table) {
                    first.rows.append(&mut table.rows);
                    first.faults.append(&mut table.faults);
                } else {
                    let header = table.columns.first().map_or(&table.span, |column| &column.header.span);
                    let problem = Diagnostic::at(header, format!("two tables are called `{}`", table.name));
                    let cure = "give each a heading of its own, or add `(cont.)` to the second if they are one table";
                    first.faults.push(problem.help(cure).caused_by(Cause::RepeatedTitle));
                }
            }
        }
    }
    for table in tables.values_mut() {
        (0..table.columns.len()).for_each(|column| cell::settle_initials(&mut table.rows, column));
    }
    for table in tables.values_mut().filter(|table| table.rows.len() > MOST_ROWS || table.columns.len() > MOST_COLUMNS)
    {
        let message = format!("this table is past the limit of {MOST_ROWS} rows or {MOST_COLUMNS} columns");
        table.faults = vec![Diagnostic::at(&table.span.slice(0..0), message).help("use ranges, or a formula")];
        table.rows.truncate(MOST_ROWS);
    }
    tables
}

/// Whether it could be the rest of the table before. With a title of its own, it must say so or start a page or column.
fn carries_on(raw: &RawTable) -> bool {
    let title = Name::new(raw.title());
    (raw.headings_between == 0 && raw.caption.is_none())
        || (raw.headings_between <= 1 && raw.after_break)
        || CONTINUED.iter().any(|end| title.ends_with(end))
}

fn text(cell: &RawCell) -> &str {
    cell.text.as_deref().unwrap_or_default()
}

fn read(raw: RawTable, origin: &Name, units: &IndexMap<Name, Amount>) -> Table {
    let RawTable { heading, caption, span, mut rows, mut faults, .. } = raw;
    let heading = caption.unwrap_or(heading);
    drop_spacers(&mut rows);
    let mut rows = rows.into_iter();
    let mut header = rows.next().unwrap_or_default();
    let mut rows = unfold(&mut header, rows.collect());
    rows.retain(|row| {
        let repeats_header = row.iter().map(text).eq(header.iter().map(text));
        !repeats_header && row.iter().any(|cell| !text(cell).is_empty())
    });
    let titles: Vec<String> = header.iter().map(|cell| text(cell).to_owned()).collect();
    let headers: Vec<Header> = titles.iter().map(|title| Header::new(title, units)).collect();
    let cells = |row: Vec<RawCell>| row.into_iter().zip(&headers).map(|(cell, column)| cell::read(cell, column));
    let rows = rows.into_iter().map(|row| cells(row).collect()).collect();

    let short: Vec<Name> = titles.iter().map(|title| column_name(title)).collect();
    let (mut columns, plain) = (Vec::<Column>::new(), Header::new("", units));
    for (index, header) in header.into_iter().enumerate() {
        let compared = || short.iter().take(MOST_COLUMNS);
        let shared = compared().filter(|name| **name == short[index]).count() > 1;
        let name = if shared { Name::new(&titles[index]) } else { short[index].clone() };
        let mut header = cell::read(header, &plain);
        if !name.is_empty() && titles[..index.min(MOST_COLUMNS)].iter().any(|title| *title == titles[index]) {
            let problem = Diagnostic::at(&header.span, format!("two columns are called `{name}`"));
            faults.push(problem.help("give each column a header of its own"));
        }
        if header.key.name.is_some() && header.key.ranges.is_empty() {
            header.key.name = Some(name.clone());
        }
        columns.push(Column { name, header });
    }
    Table { name: table_name(&heading), title: heading, origin: origin.clone(), span, columns, rows, faults }
}

/// Columns with nothing in them, not even a header.
fn drop_spacers(rows: &mut [Vec<RawCell>]) {
    let width = rows.first().map_or(0, Vec::len);
    let used: Vec<bool> = (0..width).map(|column| rows.iter().any(|row| !text(&row[column]).is_empty())).collect();
    for row in rows {
        let mut used = used.iter();
        row.retain(|_| used.next() == Some(&true));
    }
}

/// Columns that are doubled side by side become further rows.
fn unfold(header: &mut Vec<RawCell>, rows: Vec<Vec<RawCell>>) -> Vec<Vec<RawCell>> {
    let repeats = |width: &usize| {
        header.len().is_multiple_of(*width)
            && header.iter().zip(&header[*width..]).all(|(a, b)| text(a).eq_ignore_ascii_case(text(b)))
    };
    let Some(width) = (1..=header.len().min(MOST_COLUMNS) / 2).find(repeats).filter(|_| !text(&header[0]).is_empty())
    else {
        return rows;
    };
    let mut parts: Vec<Vec<Vec<RawCell>>> = header.chunks(width).map(|_| Vec::new()).collect();
    for row in rows {
        let mut cells = row.into_iter();
        for part in &mut parts {
            let row: Vec<RawCell> = cells.by_ref().take(width).collect();
            // Dashes fill out the shorter side.
            if row.iter().any(|cell| text(cell).contains(char::is_alphanumeric)) {
                part.push(row);
            }
        }
    }
    header.truncate(width);
    parts.into_iter().flatten().collect()
}
