//! Keeps whatever names a character or a strategy in step, when that is renamed or removed.

use serde_json::{Value as Json, json};
use toml_edit::DocumentMut;

use crate::edit::Change;
use downtime_rules::language::Name;

/// The changes that have to come before this one. What was only about something that is removed goes with it.
pub fn consequences(document: &DocumentMut, change: &Change) -> Vec<Change> {
    let ([Json::String(section), Json::String(old)], Json::Null) = (&*change.path, &change.value) else {
        return Vec::new();
    };
    let scenario = json!(document.to_string().parse::<toml::Table>().ok());
    let new = change.rename.as_deref();
    match &**section {
        "characters" => {
            let strategies = get(&scenario, "strategies").as_object().into_iter().flatten();
            let casts =
                strategies.clone().filter_map(|(name, it)| Some((name, renamed(get(it, "characters"), old, new)?)));
            let (unfollowed, others): (Vec<_>, Vec<_>) = casts.partition(|(_, cast)| cast.is_null());
            // A scenario needs a strategy, so if none would be left they are opened to everyone.
            let (gone, opened) = unfollowed.split_at(unfollowed.len() % strategies.count().max(1));
            let recast = others.iter().chain(opened);
            let recast = recast.map(|(name, cast)| Change::new(["strategies", name, "characters"], cast.clone()));
            let named = gone.iter().map(|(name, _)| ("strategy", &***name, None)).chain([("character", &**old, new)]);
            let removed = gone.iter().map(|(name, _)| Change::new(["strategies", name], Json::Null));
            mentions(&scenario, &Vec::from_iter(named)).into_iter().chain(recast).chain(removed).collect()
        }
        "strategies" => mentions(&scenario, &[("strategy", old, new)]),
        _ => Vec::new(),
    }
}

/// For each of the targets and analyses, last first. `named` has keys, with the old and the new name for each.
fn mentions(scenario: &Json, named: &[(&str, &str, Option<&str>)]) -> Vec<Change> {
    let mut changes = Vec::new();
    for list in ["targets", "analyses"] {
        let items = get(scenario, list).as_array().into_iter().flatten().enumerate();
        // One that is `of` something else names that scenario's cases.
        for (place, item) in Vec::from_iter(items.filter(|(_, item)| get(item, "of").is_null())).into_iter().rev() {
            let values = named.iter().filter_map(|(key, old, new)| Some((key, renamed(get(item, key), old, *new)?)));
            match values.clone().any(|(_, value)| value.is_null()) {
                true => changes.push(Change::new([json!(list), json!(place)], Json::Null)),
                false => {
                    changes.extend(values.map(|(key, it)| Change::new([json!(list), json!(place), json!(key)], it)))
                }
            }
        }
    }
    changes
}

/// A name or a list of them, after the change. It is null if none is left, and `None` if it did not have that name.
fn renamed(names: &Json, old: &str, new: Option<&str>) -> Option<Json> {
    let is_old = |name: &Json| name.as_str().is_some_and(|name| Name::new(name) == Name::new(old));
    let Json::Array(all) = names else { return is_old(names).then(|| json!(new)) };
    let left = all.iter().filter_map(|name| if is_old(name) { new.map(Json::from) } else { Some(name.clone()) });
    let left = Vec::from_iter(left);
    all.iter().any(is_old).then(|| if left.is_empty() { Json::Null } else { left.into() })
}

pub fn get<'a>(table: &'a Json, key: &str) -> &'a Json {
    let mut entries = table.as_object().into_iter().flatten();
    entries.find(|(spelt, _)| *Name::new(spelt) == *key).map_or(&Json::Null, |(_, value)| value)
}
