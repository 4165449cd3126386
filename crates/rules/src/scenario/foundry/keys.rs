//! Foundry's names for things, and where each version of `dnd5e` keeps them.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::json::members;

/// `keys.toml` says what each is.
#[derive(Deserialize)]
pub(super) struct Keys {
    pub abilities: Vec<String>,
    pub wielded: Vec<String>,
    pub conditions: Vec<String>,
    pub rolls: Vec<String>,
    pub skills: IndexMap<String, String>,
    pub tools: IndexMap<String, String>,
    pub tool_abilities: IndexMap<String, String>,
    pub tool_groups: IndexMap<String, String>,
    pub features: IndexMap<String, String>,
    pub casting: IndexMap<String, Casting>,
    pub switches: IndexMap<String, String>,
    moved: IndexMap<String, String>,
    fields: IndexMap<FieldKind, Vec<String>>,
}

pub(super) static KEYS: LazyLock<Keys> =
    LazyLock::new(|| toml::from_str(include_str!("keys.toml")).expect("the embedded keys are valid TOML"));

#[derive(Deserialize, PartialEq)]
pub(super) struct Casting {
    pub first: f64,
    pub first_in_2024: f64,
    pub levels_apart: f64,
    pub highest: f64,
}

/// The kind of value that an effect's key leads to.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub(super) enum FieldKind {
    Number,
    Formula,
    Text,
    Flag,
    /// It bears on checks, but the import has no place for it.
    Unsupported,
}

/// `None` for a key that has no bearing on anything that is imported.
pub(super) fn field(key: &str) -> Option<FieldKind> {
    static PATTERNS: LazyLock<Vec<(FieldKind, Regex)>> = LazyLock::new(|| {
        let whole = |any: &[String]| Regex::new(&format!("^(?:{})$", any.join("|"))).expect("fixed patterns");
        KEYS.fields.iter().map(|(field, any)| (*field, whole(any))).collect()
    });
    PATTERNS.iter().find(|(_, pattern)| pattern.is_match(key)).map(|(field, _)| *field)
}

/// An effect's key as the newest version spells it.
pub(super) fn modern(key: &str) -> String {
    let key = key.strip_prefix("data.").map_or_else(|| key.to_owned(), |rest| format!("system.{rest}"));
    let moved = KEYS.moved.iter().find_map(|(old, new)| match old.split_once('*') {
        Some((before, after)) => Some(new.replace('*', key.strip_prefix(before)?.strip_suffix(after)?)),
        None => (*old == key).then(|| new.clone()),
    });
    moved.unwrap_or(key)
}

/// Copies each bonus to its newest place, unless there is one there already.
pub(super) fn modernise(actor: &mut Value) {
    for (old, new) in &KEYS.moved {
        let moves: Vec<_> = find(actor, old).map(|(key, bonus)| (new.replace('*', key), bonus.clone())).collect();
        for (path, bonus) in moves {
            if let Some(empty) = place(actor, &path).filter(|place| place.is_null()) {
                *empty = bonus;
            }
        }
    }
}

/// Each value at a path with at most one `*`, and the key that the `*` stands for.
pub(super) fn find<'a>(actor: &'a Value, path: &'a str) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let follow =
        |from: &'a Value, path: &str| path.split('.').filter(|key| !key.is_empty()).fold(from, |at, key| &at[key]);
    let found: Vec<_> = match path.split_once('*') {
        Some((before, after)) => members(follow(actor, before)).map(|(key, at)| (&**key, follow(at, after))).collect(),
        None => vec![("", follow(actor, path))],
    };
    found.into_iter().filter(|(_, value)| !value.is_null())
}

/// The value at a path, which is made if it is missing.
pub(super) fn place<'a>(actor: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    path.split('.').try_fold(actor, |at, key| {
        if at.is_null() {
            *at = Value::Object(Default::default());
        }
        Some(at.as_object_mut()?.entry(key).or_insert(Value::Null))
    })
}
