//! Applies a form's changes to a scenario's text, and leaves its comments and layout as they were.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use crate::cast;
use downtime_rules::language::{Diagnostic, Name};

const LONGEST_PATH: usize = 16;
/// A place past the end of any list, where a new item goes.
pub const END: usize = 1_000_000;

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Change {
    /// Keys of tables, and places in lists. What is missing on the way is made.
    pub path: Vec<Json>,
    /// `null` removes what is there.
    #[serde(default)]
    pub value: Json,
    /// A new name for the last key, in place of a new value.
    pub rename: Option<String>,
}

impl Change {
    pub fn new(path: impl IntoIterator<Item = impl Into<Json>>, value: impl Into<Json>) -> Self {
        Self { path: path.into_iter().map(Into::into).collect(), value: value.into(), rename: None }
    }

    /// Sets what these keys lead to, from one step of a strategy.
    pub fn of_step(strategy: &str, place: usize, keys: &[&str], value: impl Into<Json>) -> Self {
        let step = [Json::from("strategies"), strategy.into(), "steps".into(), place.into()];
        Self::new(step.into_iter().chain(keys.iter().map(|&key| key.into())), value)
    }
}

pub fn apply(text: &str, changes: &[Change]) -> Result<String, Diagnostic> {
    let stuck = || Diagnostic::new("the form cannot change this scenario as it stands").help("change it in its text");
    let mut document: DocumentMut = text.parse().map_err(|_| stuck())?;
    for change in changes {
        for Change { path, value, rename } in cast::consequences(&document, change).iter().chain([change]) {
            let done = match rename {
                _ if path.len() > LONGEST_PATH => None,
                Some(name) => rename_key(document.as_item_mut(), path, name),
                None => set(document.as_item_mut(), path, toml(value)),
            };
            done.ok_or_else(stuck)?;
        }
    }
    Ok(document.to_string())
}

/// The entry keeps its place, since cases come in the file's order.
fn rename_key(item: &mut Item, path: &[Json], name: &str) -> Option<()> {
    let (table, (key, rest)) = (item.as_table_like_mut()?, path.split_first()?);
    let key = spelling(table, key.as_str()?);
    if !rest.is_empty() {
        return rename_key(table.get_mut(&key)?, rest, name);
    }
    let keys: Vec<Key> = table.iter().filter_map(|(spelt, _)| table.key(spelt).cloned()).collect();
    for old in keys {
        let entry = table.remove(&old)?;
        let new = if *old == key { Key::new(name).with_leaf_decor(old.leaf_decor().clone()) } else { old };
        table.entry_format(&new).or_insert(entry);
    }
    Some(())
}

fn set(item: &mut Item, path: &[Json], new: Option<Value>) -> Option<()> {
    match path.split_first() {
        Some((Json::String(key), rest)) => set_key(item, key, rest, new),
        Some((place, rest)) => set_place(item, place.as_u64()? as usize, rest, new),
        None => {
            let mut new = new?;
            if let Some(old) = item.as_value() {
                *new.decor_mut() = old.decor().clone();
            }
            *item = if item.is_none() { headed(new) } else { Item::Value(new) };
            Some(())
        }
    }
}

fn set_key(item: &mut Item, key: &str, rest: &[Json], new: Option<Value>) -> Option<()> {
    // A step can be written as just its activity.
    if let Some(action) = item.as_str() {
        let step = InlineTable::from_iter([("do", action)]);
        set(item, &[], Some(step.into()))?;
    }
    let inline = item.is_inline_table();
    let table = item.as_table_like_mut()?;
    let key = spelling(table, key);
    if new.is_none() && (rest.is_empty() || !table.contains_key(&key)) {
        table.remove(&key);
    } else if let Some(inner) = table.get_mut(&key) {
        return set(inner, rest, new);
    } else {
        let mut inner = match rest.first() {
            None => Item::None,
            Some(Json::Number(_)) => Item::Value(Array::new().into()),
            // A table that holds only other tables needs no heading.
            Some(_) => {
                let mut table = Table::new();
                table.set_implicit(true);
                Item::Table(table)
            }
        };
        set(&mut inner, rest, new)?;
        table.insert(&key, if inline { Item::Value(inner.into_value().ok()?) } else { inner });
    }
    if inline {
        table.fmt();
    }
    Some(())
}

fn set_place(item: &mut Item, place: usize, rest: &[Json], new: Option<Value>) -> Option<()> {
    let removing = rest.is_empty() && new.is_none();
    if let Some(tables) = item.as_array_of_tables_mut() {
        match new.as_ref().and_then(Value::as_inline_table) {
            _ if removing && place < tables.len() => tables.remove(place),
            Some(table) if place >= tables.len() => tables.push(table.clone().into_table()),
            _ => return set(item.get_mut(place)?, rest, new),
        }
        return Some(());
    }
    // One item can be written without its list.
    if !item.is_array() {
        *item = Item::Value(Array::from_iter([std::mem::take(item).into_value().ok()?]).into());
    }
    let list = item.as_array_mut()?;
    match new {
        None if removing && place < list.len() => drop(list.remove(place)),
        Some(new) if rest.is_empty() && place >= list.len() => list.push(new),
        new => return set(item.get_mut(place)?, rest, new),
    }
    Some(())
}

/// The key as the file spells it, if the file has it.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|(spelt, _)| spelt).find(|spelt| Name::new(spelt) == Name::new(key)).unwrap_or(key).to_owned()
}

/// A new table gets a heading of its own.
fn headed(value: Value) -> Item {
    if let Value::InlineTable(inline) = value { Item::Table(inline.into_table()) } else { Item::Value(value) }
}

fn toml(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().filter_map(toml).collect(),
        Json::Object(entries) => entries.iter().filter_map(|(key, value)| Some((key, toml(value)?))).collect(),
    })
}
