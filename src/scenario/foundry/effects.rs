//! Active Effects, which Foundry leaves out of the values that it stores.

use serde_json::Value;

use super::{KEYS, elements, number};

/// Foundry numbers these from 0, and applies them in this order unless a change has its own priority.
const MODES: [&str; 6] = ["custom", "multiply", "add", "downgrade", "upgrade", "override"];

/// What a change's key leads to.
#[derive(PartialEq)]
enum Field {
    Number,
    Formula,
    Other,
    /// It bears on checks, but the import has no place for it.
    Unsupported,
}

/// Applies each lasting effect to the actor, and returns a warning for each one that matters and cannot be applied.
pub(super) fn apply(actor: &mut Value) -> Vec<String> {
    let carried = elements(&actor["items"]).iter().filter(|item| is_in_use(&item["system"]));
    // Older exports copy an item's effects to the actor, and name the item as their origin.
    let is_copied = |item: &Value, effect: &Value| {
        let from_item = |own: &&Value| {
            own["origin"].as_str().zip(item["_id"].as_str()).is_some_and(|(origin, id)| origin.ends_with(id))
        };
        elements(&actor["effects"]).iter().filter(from_item).any(|own| changes(own) == changes(effect))
    };
    let transferred = carried.flat_map(|item| {
        elements(&item["effects"]).iter().filter(move |effect| effect["transfer"] == true && !is_copied(item, effect))
    });
    let is_put_away = |effect: &Value| {
        let origin = effect["origin"].as_str().unwrap_or_default();
        let from = |item: &&Value| item["_id"].as_str().is_some_and(|id| origin.ends_with(id));
        elements(&actor["items"]).iter().find(from).is_some_and(|item| !is_in_use(&item["system"]))
    };
    let own = elements(&actor["effects"]).iter().filter(|effect| !is_put_away(effect));
    let active = own.chain(transferred).filter(|effect| effect["disabled"] != true);
    let mut all: Vec<(String, bool, Value)> = Vec::new();
    for effect in active {
        let name = effect["name"].as_str().or(effect["label"].as_str()).unwrap_or("unnamed");
        let passing =
            ["seconds", "rounds", "turns", "value"].iter().any(|unit| number(&effect["duration"][unit]) > Some(0.0));
        all.extend(changes(effect).iter().map(|change| (name.to_owned(), passing, change.clone())));
    }
    all.sort_by_key(|(.., change)| number(&change["priority"]).map_or(10 * mode(change) as i64, |own| own as i64));
    let skipped = all.into_iter().filter_map(|(name, passing, change)| {
        let key = change["key"].as_str()?.trim();
        let field = field(key)?;
        let reason = if passing { "it is temporary" } else { "the import cannot follow it" };
        (passing || apply_one(actor, key, field, &change).is_none())
            .then(|| format!("the effect `{name}` on `{key}` is left out, since {reason}"))
    });
    skipped.collect()
}

fn changes(effect: &Value) -> &[Value] {
    elements(if effect["changes"].is_array() { &effect["changes"] } else { &effect["system"]["changes"] })
}

/// An item gives its effects only while it is equipped, and attuned if it must be.
fn is_in_use(item: &Value) -> bool {
    let unattuned = item["attunement"] == 1 || (item["attunement"] == "required" && item["attuned"] != true);
    item["equipped"] != false && !unattuned
}

fn mode(change: &Value) -> usize {
    let named = MODES.iter().position(|mode| change["type"] == *mode);
    named.or_else(|| number(&change["mode"]).map(|mode| mode as usize).filter(|mode| *mode < MODES.len())).unwrap_or(0)
}

/// `None` for a key that has no bearing on anything that is imported.
fn field(key: &str) -> Option<Field> {
    Some(match key.split('.').collect::<Vec<_>>()[..] {
        ["system", "abilities" | "skills" | "tools", _, "value"] | ["system", "currency", _] => Field::Number,
        ["system", "abilities" | "skills" | "tools", _, "bonuses", "check"]
        | ["system", "bonuses", "abilities", "check" | "skill"] => Field::Formula,
        ["system", "skills", _, "ability"] => Field::Other,
        ["flags", "dnd5e", flag] if KEYS.features.contains_key(flag) || flag == "remarkableAthlete" => Field::Other,
        ["system", "skills" | "tools", _, "roll", ..]
        | ["system", "abilities", _, "check", ..]
        | ["system", "attributes", "prof"]
        | ["system", "details", "level"]
        | ["system", "traits", "toolProf", ..] => Field::Unsupported,
        _ => return None,
    })
}

fn apply_one(actor: &mut Value, key: &str, field: Field, change: &Value) -> Option<()> {
    let mut stored = actor;
    for part in key.split('.') {
        if stored.is_null() {
            *stored = Value::Object(Default::default());
        }
        stored = stored.as_object_mut()?.entry(part).or_insert(Value::Null);
    }
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| number(value).map(|number| number.to_string()), |text| Some(text.trim().to_owned()))
    };
    let (value, mode) = (&change["value"], MODES[mode(change)]);
    *stored = match (field, mode) {
        (Field::Number, _) => {
            let (old, by) = (number(stored).unwrap_or(0.0), number(value)?);
            let results = [None, Some(old * by), Some(old + by), Some(old.min(by)), Some(old.max(by)), Some(by)];
            results[self::mode(change)]?.into()
        }
        (Field::Formula, "add") => {
            let terms = [text(stored).unwrap_or_default(), text(value)?];
            let terms = terms.iter().map(|term| term.trim_start_matches(['+', ' '])).filter(|term| !term.is_empty());
            terms.collect::<Vec<_>>().join(" + ").into()
        }
        (Field::Other, _) if key.starts_with("flags") => {
            (*value == true || text(value).is_some_and(|text| ["true", "1"].contains(&&*text))).into()
        }
        (Field::Formula | Field::Other, "override") => text(value)?.into(),
        _ => return None,
    };
    Some(())
}
