//! What an actor has that bears on checks, and that a character here has no place for.

use serde_json::Value;

use super::effects::changes;
use super::json::{elements, items, name, number};
use super::keys::{KEYS, find};
use crate::language::Name;

/// A warning for each.
pub(super) fn all(actor: &Value) -> Vec<String> {
    let system = &actor["system"];
    let is_set = |value: &Value| number(value) > Some(0.0);
    let single = [
        (actor["flags"]["dnd5e"]["remarkableAthlete"] == true, "Remarkable Athlete"),
        (is_set(&system["attributes"]["exhaustion"]), "exhaustion"),
        (is_set(&system["rolls"]["ability"]["check"]["proficiency"]), "proficiency in every check"),
    ];
    let single = single.into_iter().filter(|(has, _)| *has).map(|(_, what)| what.to_owned());
    let left_out = single.chain(changed_dice(actor)).chain(noisy_armour(actor)).chain(enchanted_tools(actor));
    left_out.map(|what| format!("{what} is left out")).chain(inactive_features(actor)).collect()
}

fn changed_dice(actor: &Value) -> impl Iterator<Item = String> {
    let rolls = KEYS.rolls.iter().flat_map(|path| find(actor, path)).filter(|(key, _)| *key != "save");
    rolls.flat_map(|(key, roll)| {
        let [mode, least, most] = ["mode", "min", "max"].map(|part| number(&roll[part]));
        let changes = [
            mode.filter(|mode| *mode != 0.0)
                .map(|mode| if mode > 0.0 { "advantage" } else { "disadvantage" }.to_owned()),
            least.filter(|least| *least > 1.0).map(|least| format!("a lowest roll of {least}")),
            most.filter(|most| *most < 20.0).map(|most| format!("a highest roll of {most}")),
        ];
        let checks = match KEYS.skills.get(key).or(KEYS.tools.get(key)).map_or(key, String::as_str) {
            "check" => "all checks".to_owned(),
            name => format!("`{name}` checks"),
        };
        changes.into_iter().flatten().map(move |change| format!("{change} on {checks}"))
    })
}

fn noisy_armour(actor: &Value) -> impl Iterator<Item = String> {
    let is_noisy = |armour: &Value| {
        armour["stealth"] == true || elements(&armour["properties"]).iter().any(|it| it == "stealthDisadvantage")
    };
    let worn =
        items(actor, "equipment").filter(move |item| item["system"]["equipped"] == true && is_noisy(&item["system"]));
    worn.map(|item| format!("disadvantage on `stealth` checks from `{}`", name(item)))
}

/// An enchantment changes its item, and not the actor.
fn enchanted_tools(actor: &Value) -> impl Iterator<Item = String> {
    let matters = |effect: &Value| {
        let on_checks = |change: &Value| change["key"] == "system.bonus" || change["key"] == "system.proficient";
        effect["disabled"] != true && changes(effect).iter().any(on_checks)
    };
    let tools = items(actor, "tool").filter(move |item| elements(&item["effects"]).iter().any(matters));
    tools.map(|item| format!("the enchantment on `{}`", name(item)))
}

/// A name alone is not enough to go on: Lucky is a feat too, and Foundry's own rolls ignore it.
fn inactive_features(actor: &Value) -> impl Iterator<Item = String> {
    let is_inactive = |feature: &&str| {
        KEYS.switches.get(&*Name::new(feature)).is_some_and(|flag| actor["flags"]["dnd5e"][flag] != true)
    };
    let inactive = items(actor, "feat").map(name).filter(is_inactive);
    inactive.map(|feature| format!("the feature `{feature}` is left out, since no flag or effect switches it on"))
}
