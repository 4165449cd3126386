//! An actor's skills and tools.

use indexmap::IndexMap;
use serde_json::Value;

use super::keys::KEYS;
use super::sheet::Sheet;
use super::{effects, elements, is_before_version, items, members, number, optional_number};
use crate::language::Name;
use crate::rulebook::Rulebook;

/// The flag of Jack of All Trades.
pub(super) const DABBLER: &str = "jackOfAllTrades";

/// Which untrained checks gain half the proficiency bonus.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dabbling {
    None,
    /// As in the 2024 rules.
    Skills,
    All,
}

/// Foundry goes by a setting of the world, which is in no export, so the feature's own edition stands in for it.
pub(super) fn dabbling(actor: &Value, warnings: &mut Vec<String>) -> Dabbling {
    if actor["flags"]["dnd5e"][DABBLER] != true {
        return Dabbling::None;
    }
    let grants = |item: &&Value| {
        let mut changes = elements(&item["effects"]).iter().flat_map(effects::changes);
        changes.any(|change| change["key"].as_str().is_some_and(|key| key.ends_with(DABBLER)))
    };
    let mut sources = items(actor, "feat").filter(grants).chain(items(actor, "class"));
    match sources.find_map(|item| number(&item["system"]["source"]["rules"])) {
        Some(2024.0) => return Dabbling::Skills,
        None if !is_before_version(actor, 4) => warnings.push(
            "the export does not say which rules it follows, so Jack of All Trades counts for every check, as in 2014"
                .into(),
        ),
        _ => {}
    }
    Dabbling::All
}

pub(super) fn read(sheet: &mut Sheet, actor: &Value, basics: &Rulebook, dabbling: Dabbling) -> Result<(), String> {
    let (system, shared) = (&actor["system"], &actor["system"]["rolls"]["ability"]);
    let least = |kind: &str| number(&shared[kind]["proficiency"]).unwrap_or(0.0);
    for (key, skill) in members(&system["skills"]) {
        let training = optional_number(&skill["value"], &format!("`{key}`"))?;
        let Some(name) = KEYS.skills.get(key) else {
            unknown(sheet, key, training > 0.0);
            continue;
        };
        let dabbled = if dabbling == Dabbling::Skills { 0.5 } else { 0.0 };
        train(sheet, name, training.max(least("skill")).max(dabbled), dabbling);
        sheet.add_bonus(name, &skill["roll"]["bonus"]);
        let own = KEYS.abilities.iter().find(|known| skill["ability"] == **known);
        if let (Some(own), Some(Some(usual))) = (own, basics.skills.get(&**name)) {
            swap_ability(sheet, name, own, usual);
        }
        sheet.add_bonus(name, &shared["skill"]["bonus"]);
    }
    let trained = tool_training(sheet, actor, basics)?;
    for (key, name) in &KEYS.tools {
        let training = trained.get(&**name).copied().unwrap_or(0.0).max(least("tool"));
        let doubled = training == 1.0 && actor["flags"]["dnd5e"]["toolExpertise"] == true;
        train(sheet, name, if doubled { 2.0 } else { training }, dabbling);
        sheet.add_bonus(name, &system["tools"][key]["roll"]["bonus"]);
        sheet.add_bonus(name, &shared["tool"]["bonus"]);
    }
    add_item_bonuses(sheet, actor);
    Ok(())
}

fn train(sheet: &mut Sheet, name: &str, training: f64, dabbling: Dabbling) {
    if training >= 1.0 {
        sheet.set(if training >= 2.0 { "expert" } else { "proficient" }, name);
    } else if training > 0.0 && dabbling != Dabbling::All {
        sheet.add_bonus(name, &"floor(@prof / 2)".into());
    }
}

fn unknown(sheet: &mut Sheet, name: &str, matters: bool) {
    sheet.warnings.extend(matters.then(|| format!("the proficiency `{name}` is left out, since no rulebook knows it")));
}

fn swap_ability(sheet: &mut Sheet, skill: &str, own: &str, usual: &str) {
    if own == usual {
        return;
    }
    sheet.add_bonus(skill, &format!("@abilities.{own}.mod - @abilities.{usual}.mod").into());
    // An ability's own bonus reaches the skills that usually go with it, so this one must swap them.
    let [gained, lost] = [own, usual].map(|ability| sheet.bonuses.get(ability).map(|terms| terms.join(" + ")));
    let terms = gained.into_iter().chain(lost.map(|lost| format!("-({lost})")));
    sheet.bonuses.entry(skill.to_owned()).or_default().extend(terms);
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
    base.filter(|base| !base.is_empty()).unwrap_or(effects::name(item))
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
            |reason| sheet.warnings.push(format!("the bonus of `{}` is left out, since {reason}", effects::name(item)));
        match tool(kind_of(item)) {
            None => leave_out("no rulebook knows that tool"),
            Some(name) if used.contains(&name) => leave_out("a check uses one set of tools"),
            Some(name) => {
                used.push(name);
                sheet.add_bonus(name, &item["system"]["bonus"]);
            }
        }
    }
}
