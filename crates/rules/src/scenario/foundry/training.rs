//! An actor's skills and tools, and the features that change its checks.

use indexmap::IndexMap;
use serde_json::Value;

use super::effects::changes;
use super::json::{elements, is_before_version, items, members, name, number, optional_number};
use super::keys::KEYS;
use super::sheet::Sheet;
use crate::language::Name;
use crate::rulebook::Rulebook;

const JACK_OF_ALL_TRADES: &str = "jackOfAllTrades";

/// Which untrained checks gain half the proficiency bonus, from Jack of All Trades.
#[derive(Clone, Copy, PartialEq)]
enum HalfProficiency {
    None,
    /// As in the 2024 rules.
    Skills,
    All,
}

/// Foundry goes by a setting of the world, which is in no export, so the feature's own edition stands in for it.
fn half_proficiency(actor: &Value, warnings: &mut Vec<String>) -> HalfProficiency {
    if actor["flags"]["dnd5e"][JACK_OF_ALL_TRADES] != true {
        return HalfProficiency::None;
    }
    let grants = |item: &&Value| {
        let mut all = elements(&item["effects"]).iter().flat_map(changes);
        all.any(|change| change["key"].as_str().is_some_and(|key| key.ends_with(JACK_OF_ALL_TRADES)))
    };
    let mut sources = items(actor, "feat").filter(grants).chain(items(actor, "class"));
    match sources.find_map(|item| number(&item["system"]["source"]["rules"])) {
        Some(2024.0) => return HalfProficiency::Skills,
        None if !is_before_version(actor, 4) => warnings.push(
            "the export does not say which rules it follows, so Jack of All Trades counts for every check, as in 2014"
                .into(),
        ),
        _ => {}
    }
    HalfProficiency::All
}

pub(super) fn read(sheet: &mut Sheet, actor: &Value, basics: &Rulebook) -> Result<(), String> {
    let half = half_proficiency(actor, &mut sheet.warnings);
    for (flag, feature) in &KEYS.features {
        // The basics' trait covers every check, so the narrower feature becomes bonuses below.
        let is_narrower = flag == JACK_OF_ALL_TRADES && half == HalfProficiency::Skills;
        if actor["flags"]["dnd5e"][flag] == true && !is_narrower {
            sheet.set("traits", feature);
        }
    }
    let set_ability = |sheet: &mut Sheet, skill: &str, ability: Option<&str>| {
        let usual = basics.skills.get(skill).and_then(|usual| usual.as_deref());
        if let Some(ability) = ability.filter(|_| ability != usual) {
            sheet.set_ability(skill, ability);
        }
    };
    let (system, shared) = (&actor["system"], &actor["system"]["rolls"]["ability"]);
    let least = |kind: &str| number(&shared[kind]["proficiency"]).unwrap_or(0.0);
    for (key, skill) in members(&system["skills"]) {
        let training = optional_number(&skill["value"], &format!("`{key}`"))?;
        let Some(name) = KEYS.skills.get(key) else {
            unknown(sheet, key, training > 0.0);
            continue;
        };
        let untrained = if half == HalfProficiency::Skills { 0.5 } else { 0.0 };
        train(sheet, name, training.max(least("skill")).max(untrained), half);
        sheet.add_bonus(name, &skill["roll"]["bonus"]);
        set_ability(sheet, name, ability(skill));
        sheet.add_bonus(name, &shared["skill"]["bonus"]);
    }
    let trained = tool_training(sheet, actor, basics)?;
    for (key, name) in &KEYS.tools {
        let training = trained.get(&**name).copied().unwrap_or(0.0).max(least("tool"));
        let doubled = training == 1.0 && actor["flags"]["dnd5e"]["toolExpertise"] == true;
        train(sheet, name, if doubled { 2.0 } else { training }, half);
        let mut owned = items(actor, "tool").filter(|item| tool(kind_of(item)) == Some(name));
        let stored = ability(&system["tools"][key]).or_else(|| owned.find_map(|item| ability(&item["system"])));
        let by_default = KEYS.tool_abilities.get(key).filter(|_| training > 0.0);
        set_ability(sheet, name, stored.or(by_default.map(String::as_str)));
        sheet.add_bonus(name, &system["tools"][key]["roll"]["bonus"]);
        sheet.add_bonus(name, &shared["tool"]["bonus"]);
    }
    add_item_bonuses(sheet, actor);
    Ok(())
}

/// The ability that a skill, a tool or a tool item is rolled with.
fn ability(holder: &Value) -> Option<&'static str> {
    KEYS.abilities.iter().find(|known| holder["ability"] == **known).map(String::as_str)
}

fn train(sheet: &mut Sheet, name: &str, training: f64, half: HalfProficiency) {
    if training >= 1.0 {
        sheet.set(if training >= 2.0 { "expert" } else { "proficient" }, name);
    } else if training > 0.0 && half != HalfProficiency::All {
        sheet.add_bonus(name, &"floor(@prof / 2)".into());
    }
}

fn unknown(sheet: &mut Sheet, name: &str, matters: bool) {
    sheet.warnings.extend(matters.then(|| format!("the proficiency `{name}` is left out, since no rulebook knows it")));
}

/// The best that the actor has for each tool: in its list of tools, in the older lists, or on an item.
fn tool_training<'a>(sheet: &mut Sheet, actor: &Value, basics: &'a Rulebook) -> Result<IndexMap<&'a str, f64>, String> {
    let old = &actor["system"]["traits"]["toolProf"];
    let typed = old["custom"].as_str().unwrap_or_default().split(';').map(str::trim).filter(|name| !name.is_empty());
    let listed = elements(&old["value"]).iter().filter_map(Value::as_str);
    let mut claims: Vec<(&str, f64)> = listed.chain(typed).map(|key| (key, 1.0)).collect();
    for (key, tool) in members(&actor["system"]["tools"]) {
        claims.push((key, optional_number(&tool["value"], &format!("`{key}`"))?));
    }
    claims
        .extend(items(actor, "tool").filter_map(|item| Some((kind_of(item), number(&item["system"]["proficient"])?))));
    let mut best = IndexMap::new();
    for (key, training) in claims {
        let group = KEYS.tool_groups.get(key).and_then(|list| basics.skill_lists.get(&**list));
        let names: Vec<&str> = group.into_iter().flatten().map(|name| &**name).chain(tool(key)).collect();
        unknown(sheet, key, names.is_empty() && training > 0.0);
        for name in names {
            let known = best.entry(name).or_insert(0.0);
            *known = training.max(*known);
        }
    }
    Ok(best)
}

/// A tool by Foundry's key or by its name.
fn tool(key: &str) -> Option<&'static str> {
    let name = Name::new(key);
    KEYS.tools.get(key).or_else(|| KEYS.tools.values().find(|known| **known == *name)).map(String::as_str)
}

/// The key of the tool that an item is, or else the item's name.
fn kind_of(item: &Value) -> &str {
    let base = item["system"]["type"]["baseItem"].as_str().or(item["system"]["baseItem"].as_str());
    base.filter(|base| !base.is_empty()).unwrap_or(name(item))
}

/// A check uses one set of tools, so of several the best counts.
fn add_item_bonuses(sheet: &mut Sheet, actor: &Value) {
    let bonus = |item: &Value| number(&item["system"]["bonus"]);
    let is_blank =
        |item: &Value| item["system"]["bonus"].as_str().map_or(bonus(item).is_none(), |text| text.trim().is_empty());
    let mut sets: Vec<&Value> =
        items(actor, "tool").filter(|item| !is_blank(item) && bonus(item) != Some(0.0)).collect();
    sets.sort_by(|one, other| bonus(other).unwrap_or(0.0).total_cmp(&bonus(one).unwrap_or(0.0)));
    let mut used = Vec::new();
    for item in sets {
        let mut leave_out =
            |reason| sheet.warnings.push(format!("the bonus of `{}` is left out, since {reason}", name(item)));
        match tool(kind_of(item)) {
            None => leave_out("no rulebook knows that tool"),
            Some(tool) if used.contains(&tool) => leave_out("a check uses one set of tools"),
            Some(tool) => {
                used.push(tool);
                sheet.add_bonus(tool, &item["system"]["bonus"]);
            }
        }
    }
}
