//! Active Effects, which Foundry leaves out of the values that it stores.

use serde_json::Value;

use super::json::{elements, is_before_version, name, number};
use super::keys::{FieldKind, KEYS, field, modern, place};

/// Foundry numbers these from 0, and applies them in this order unless a change has its own priority.
const MODES: [&str; 6] = ["custom", "multiply", "add", "downgrade", "upgrade", "override"];

/// Applies each lasting effect to the actor, and returns a warning for each one that matters and cannot be applied.
pub(super) fn apply(actor: &mut Value) -> Vec<String> {
    let (mut all, mut warnings) = (Vec::new(), Vec::new());
    for effect in active(actor) {
        let temporary =
            ["seconds", "rounds", "turns", "value"].iter().any(|unit| number(&effect["duration"][unit]) > Some(0.0));
        for change in changes(effect) {
            let conditional = has_conditions(change) || has_conditions(&effect["system"]);
            let obstacle = temporary.then_some("it is temporary").or(conditional.then_some("it holds only at times"));
            all.push((name(effect).to_owned(), obstacle, change.clone()));
        }
        let hampering =
            KEYS.conditions.iter().filter(|known| elements(&effect["statuses"]).iter().any(|it| it == *known));
        warnings.extend(hampering.map(|condition| format!("being {condition} is left out")));
    }
    all.sort_by_key(|(.., change)| number(&change["priority"]).map_or(10 * mode(change) as i64, |own| own as i64));
    for (name, obstacle, change) in all {
        let written = change["key"].as_str().unwrap_or_default().trim();
        let key = modern(written);
        let Some(field) = field(&key) else { continue };
        if obstacle.is_some() || apply_one(actor, &key, field, &change).is_none() {
            let reason = obstacle.unwrap_or("the import cannot follow it");
            warnings.push(format!("the effect `{name}` on `{written}` is left out, since {reason}"));
        }
    }
    warnings
}

/// The actor's own effects, and those that its items give it.
fn active(actor: &Value) -> impl Iterator<Item = &Value> {
    let (own, items) = (elements(&actor["effects"]), elements(&actor["items"]));
    let comes_from = |effect: &Value, item: &Value| {
        effect["origin"].as_str().zip(item["_id"].as_str()).is_some_and(|(origin, id)| origin.ends_with(id))
    };
    // Before 3.0 an item's effects were copied to the actor, though a copy's origin can be a compendium and not the item.
    let copies_all = is_before_version(actor, 3);
    let is_copied = move |item: &Value, effect: &Value| {
        own.iter().any(|own| (copies_all || comes_from(own, item)) && changes(own) == changes(effect))
    };
    let transferred = items.iter().filter(|item| is_in_use(item)).flat_map(move |item| {
        elements(&item["effects"]).iter().filter(move |effect| effect["transfer"] == true && !is_copied(item, effect))
    });
    let in_use = move |effect: &&Value| items.iter().find(|item| comes_from(effect, item)).is_none_or(is_in_use);
    own.iter().filter(in_use).chain(transferred).filter(|effect| effect["disabled"] != true)
}

pub(super) fn changes(effect: &Value) -> &[Value] {
    elements(if effect["changes"].is_array() { &effect["changes"] } else { &effect["system"]["changes"] })
}

/// From 6.0, a filter that is stored as JSON text, and is empty if there is none.
fn has_conditions(holder: &Value) -> bool {
    let filter = &holder["conditions"];
    !filter.is_null() && filter.to_string().contains(char::is_alphanumeric)
}

/// An item gives its effects only while it is equipped, and attuned if it must be.
fn is_in_use(item: &Value) -> bool {
    let system = &item["system"];
    let is_wielded = |kind: &String| system["type"]["value"] == *kind || system["consumableType"] == *kind;
    let is_stowed =
        system["equipped"] == false && (item["type"] != "consumable" || KEYS.wielded.iter().any(is_wielded));
    let unattuned = system["attunement"] == 1 || (system["attunement"] == "required" && system["attuned"] != true);
    !is_stowed && !unattuned
}

fn mode(change: &Value) -> usize {
    let named = MODES.iter().position(|mode| change["type"] == *mode);
    named.or_else(|| number(&change["mode"]).map(|mode| mode as usize).filter(|mode| *mode < MODES.len())).unwrap_or(0)
}

fn apply_one(actor: &mut Value, key: &str, field: FieldKind, change: &Value) -> Option<()> {
    let stored = place(Some(actor).filter(|_| field != FieldKind::Unsupported)?, key)?;
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| number(value).map(|number| number.to_string()), |text| Some(text.trim().to_owned()))
    };
    let (value, mode) = (&change["value"], MODES[mode(change)]);
    *stored = match (field, mode) {
        (FieldKind::Number, _) => {
            let (old, by) = (number(stored).unwrap_or(0.0), number(value)?);
            let results = [None, Some(old * by), Some(old + by), Some(old.min(by)), Some(old.max(by)), Some(by)];
            results[self::mode(change)]?.into()
        }
        (FieldKind::Formula, "add") => {
            let terms = [text(stored).unwrap_or_default(), text(value)?];
            let terms = terms.iter().map(|term| term.trim_start_matches(['+', ' '])).filter(|term| !term.is_empty());
            terms.collect::<Vec<_>>().join(" + ").into()
        }
        (FieldKind::Flag, _) => {
            (*value == true || text(value).is_some_and(|text| ["true", "1"].contains(&&*text))).into()
        }
        (FieldKind::Formula | FieldKind::Text, "override") => text(value)?.into(),
        _ => return None,
    };
    Some(())
}
