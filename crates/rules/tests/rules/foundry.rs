//! Characters exported from Foundry VTT.

use downtime_rules::language::Diagnostics;
use serde_json::{Value, json};

use crate::scenario::read_beside;

fn actor() -> Value {
    let score = |value| json!({ "value": value, "bonuses": { "check": "" } });
    json!({
        "name": "Vex", "type": "character", "effects": [], "flags": { "dnd5e": { "halflingLucky": true } },
        "system": {
            "abilities": { "str": score(8), "dex": score(18), "con": score(12), "int": score(10), "wis": score(13), "cha": score(14) },
            "skills": {
                "per": { "value": 1, "ability": "cha", "bonuses": { "check": "" } },
                "prc": { "value": 0, "ability": "wis" },
                "ste": { "value": 2, "ability": "dex", "bonuses": { "check": "+2" } },
            },
            "tools": { "thief": { "value": 1 } },
            "currency": { "pp": 1, "gp": 20, "ep": 1, "sp": 3, "cp": 4 },
            "bonuses": { "abilities": { "check": "", "skill": "" } },
        },
        "items": [
            { "type": "class", "system": { "levels": 1, "hd": { "denomination": "d10" }, "spellcasting": { "progression": "half" } } },
            { "type": "class", "system": { "levels": 4, "hitDice": "d8" } },
        ],
    })
}

/// The character as TOML, and each warning.
fn import(actor: &Value, own_keys: &str) -> Result<(String, Vec<String>), Diagnostics> {
    let text = format!("[characters.vex]\nfoundry = 'vex.json'\n{own_keys}\n[strategies.x]\nsteps = ['mine.dig']");
    let scenario = read_beside(&text, "vex.json", &actor.to_string())?;
    let warnings = scenario.warnings.0.into_iter().map(|warning| warning.message).collect();
    Ok((scenario.characters[0].to_toml(&scenario.library), warnings))
}

fn effect(key: &str, mode: u8, value: &str) -> Value {
    json!({ "name": "Charm", "transfer": true, "changes": [{ "key": key, "mode": mode, "value": value }] })
}

#[test]
fn an_export_gives_a_whole_character_which_the_scenario_can_change() {
    let expected = r#"[characters.vex]
level = 5
hit_die = "d8"
spell_limit = 0
str = 8
dex = 18
con = 12
int = 10
wis = 13
cha = 20
lucky = true
proficient = ["persuasion", "thieves_tools"]
expert = ["stealth"]
bonuses = { stealth = 2 }
gold = "30.84 gp"
"#;
    assert_eq!(import(&actor(), "cha = 20").unwrap(), (expected.to_owned(), Vec::new()));
}

#[test]
fn effects_apply_in_foundrys_order_and_only_from_items_in_use() {
    let mut actor = actor();
    let strength = "system.abilities.str.value";
    actor["effects"] = json!([effect(strength, 4, "19"), effect(strength, 2, "+2")]);
    let item = |system, effect| json!({ "type": "equipment", "system": system, "effects": [effect] });
    actor["items"].as_array_mut().unwrap().extend([
        item(json!({ "equipped": true }), effect("system.bonuses.abilities.check", 2, "+1")),
        item(json!({ "equipped": false }), effect("system.abilities.int.value", 5, "19")),
        item(json!({ "equipped": true, "attunement": "required" }), effect("system.abilities.con.value", 5, "19")),
    ]);
    let (character, warnings) = import(&actor, "").unwrap();
    assert!(
        character.contains("str = 19\ndex = 18\ncon = 12\nint = 10\n") && character.contains("all = 1"),
        "{character}"
    );
    assert!(warnings.is_empty());
}

#[test]
fn half_proficiency_and_formulas_become_bonuses_and_a_skill_keeps_its_ability() {
    let mut actor = actor();
    actor["system"]["skills"] = json!({
        "itm": { "value": 0, "ability": "str" },
        "arc": { "value": 0.5, "ability": "int", "bonuses": { "check": "max(1, @abilities.wis.mod)" } },
    });
    let bonuses = r#"{ arcana = "round_down(proficiency_bonus / 2) + max(1, modifier(wis))" }"#;
    assert_has(&actor, &[r#"ability_for = { intimidation = "str" }"#, bonuses]);
}

#[test]
fn what_cannot_be_imported_is_named() {
    let mut actor = actor();
    let mut potion = effect("system.abilities.str.value", 5, "21");
    potion["duration"] = json!({ "seconds": 3600 });
    actor["effects"] =
        json!([potion, effect("system.skills.ste.roll.mode", 2, "1"), effect("system.attributes.ac.bonus", 2, "1")]);
    actor["system"]["skills"]["k3Jd8Qw1Zx9Lm2Pa"] = json!({ "value": 1 });
    actor["system"]["skills"]["per"]["bonuses"]["check"] = "@scale.bard.die".into();
    assert_eq!(
        import(&actor, "").unwrap().1,
        [
            "Vex: the effect `Charm` on `system.skills.ste.roll.mode` is left out, since the import cannot follow it",
            "Vex: the effect `Charm` on `system.abilities.str.value` is left out, since it is temporary",
            "Vex: the bonus `@scale.bard.die` is left out, since its formula is not understood",
            "Vex: the proficiency `k3Jd8Qw1Zx9Lm2Pa` is left out, since no rulebook knows it",
        ]
    );
}

#[test]
fn a_monster_or_a_damaged_export_is_refused() {
    let refusal = |path: &str, value: Value| {
        let mut actor = actor();
        *actor.pointer_mut(path).unwrap() = value;
        import(&actor, "").unwrap_err().0.remove(0).message
    };
    assert_eq!(refusal("/type", "npc".into()), "`vex.json` is not an exported player character");
    assert_eq!(refusal("/system/abilities/dex", Value::Null), "`vex.json` has no score for `dex`");
    assert_eq!(refusal("/system/currency/gp", "1,5".into()), "`vex.json` has \"1,5\" for `gp`, not a number");
}

#[test]
fn any_value_in_any_place_is_imported_or_refused_with_a_message() {
    fn places(value: &Value, path: String, found: &mut Vec<String>) {
        value.as_object().into_iter().flatten().for_each(|(key, inner)| places(inner, format!("{path}/{key}"), found));
        value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .for_each(|(at, inner)| places(inner, format!("{path}/{at}"), found));
        found.push(path);
    }
    let mut whole = actor();
    whole["effects"] = json!([effect("system.abilities.str.value", 1, "2")]);
    let mut found = Vec::new();
    places(&whole, String::new(), &mut found);
    for (place, junk) in
        found.iter().flat_map(|place| [json!(null), json!(-1e300), json!("é("), json!([1])].map(|junk| (place, junk)))
    {
        let mut actor = whole.clone();
        *actor.pointer_mut(place).unwrap() = junk;
        match import(&actor, "") {
            Ok((character, _)) => assert!(character.contains("dex = 18"), "{place}"),
            Err(problems) => assert!(problems.to_string().contains("vex.json"), "{place}: {problems}"),
        }
    }
}

/// The test actor with more values, each at a dotted path, and more items.
fn actor_with(values: &[(&str, Value)], items: &[Value]) -> Value {
    let mut actor = actor();
    for (path, value) in values {
        *path.split('.').fold(&mut actor, |at, key| &mut at[key]) = value.clone();
    }
    actor["items"].as_array_mut().unwrap().extend_from_slice(items);
    actor
}

#[track_caller]
fn assert_has(actor: &Value, parts: &[&str]) {
    let (character, warnings) = import(actor, "").unwrap();
    assert!(parts.iter().all(|part| character.contains(part)) && warnings.is_empty(), "{character}{warnings:?}");
}

#[test]
fn bonuses_count_once_in_their_old_places_or_their_new_ones() {
    let effects = [("data.bonuses.abilities.check", "2"), ("system.rolls.ability.check.bonus", "1d4[Luck]")];
    let values = [
        ("system.skills.ste.roll.bonus", json!("3")),
        ("system.abilities.dex.check.roll.bonus", json!("4")),
        ("system.rolls.ability.check.bonus", json!("1")),
        ("system.rolls.ability.tool.bonus", json!("5")),
        ("effects", effects.map(|(key, value)| effect(key, 2, value)).into()),
    ];
    assert_has(&actor_with(&values, &[]), &["{ dex = 4, all = \"1 + 2 + 1d4\", stealth = 3, ", "lute = 5"]);
}

#[test]
fn a_tool_takes_the_best_training_of_the_actor_and_its_items() {
    let tool = |system| json!({ "type": "tool", "name": "Lute", "system": system });
    let items = [
        tool(json!({ "type": { "baseItem": "thief" }, "proficient": 2 })),
        tool(json!({ "baseItem": "smith", "proficient": 1, "bonus": "+2" })),
        tool(json!({ "proficient": 1 })),
    ];
    let group = [("system.tools.game.value", json!(1))];
    let proficient = r#"["persuasion", "smiths_tools", "dice_set", "playing_card_set", "chess_set", "lute"]"#;
    assert_has(&actor_with(&group, &items), &[proficient, r#"["stealth", "thieves_tools"]"#, "smiths_tools = 2"]);
    for source in [
        ("flags.dnd5e.toolExpertise", json!(true)),
        ("effects", json!([effect("flags.dnd5e.toolExpertise", 5, "true")])),
    ] {
        assert_has(&actor_with(&[source], &[]), &[r#"expert = ["stealth", "thieves_tools"]"#]);
    }
}

#[test]
fn a_tool_has_the_ability_of_the_sheet_or_else_of_its_item_or_else_foundrys_default() {
    let tools = json!({
        "smith": { "value": 1, "ability": "con" },
        "cook": { "value": 1 },
        "mason": { "value": 1 },
        "chess": { "value": 1, "ability": "wis" },
        "lute": { "value": 1, "ability": "cha" },
    });
    let item = |key| json!({ "type": "tool", "system": { "type": { "baseItem": key }, "ability": "cha" } });
    let values = [("system.tools", tools), ("effects", json!([effect("system.tools.lute.ability", 5, "dex")]))];
    let abilities = r#"{ cooks_utensils = "cha", masons_tools = "str", smiths_tools = "con", lute = "dex" }"#;
    assert_has(&actor_with(&values, &[item("smith"), item("cook")]), &[abilities, "\"chess_set\""]);
}

#[test]
fn a_consumable_need_not_be_equipped_unless_it_is_wielded() {
    for (kind, strength) in [("potion", "str = 19"), ("wand", "str = 8")] {
        let system = json!({ "equipped": false, "type": { "value": kind } });
        let item = json!({ "type": "consumable", "system": system, "effects": [effect("system.abilities.str.value", 4, "19")] });
        assert_has(&actor_with(&[], &[item]), &[strength]);
    }
}

#[test]
fn an_effect_that_an_old_version_copied_counts_once() {
    let own = effect("system.abilities.str.value", 2, "2");
    let mut copy = own.clone();
    copy["origin"] = "Compendium.world.gear.Item.belt".into();
    let values = [("_stats.systemVersion", json!("2.4.1")), ("effects", json!([copy]))];
    assert_has(&actor_with(&values, &[json!({ "_id": "mine", "type": "equipment", "effects": [own] })]), &["str = 10"]);
}

#[test]
fn jack_of_all_trades_follows_the_edition_of_the_feature() {
    let bard = |rules: &str| {
        let effects = [effect("flags.dnd5e.jackOfAllTrades", 5, "true")];
        let feature = json!({ "type": "feat", "system": { "source": { "rules": rules } }, "effects": effects });
        let (character, warnings) = import(&actor_with(&[], &[feature]), "").unwrap();
        (character.contains("jack_of_all_trades"), character.contains("perception = \"round_down"), warnings.len())
    };
    assert_eq!(["2014", "2024", ""].map(bard), [(true, false, 0), (false, true, 0), (true, false, 1)]);
}

#[test]
fn whatever_else_bears_on_a_check_is_named() {
    let mut at_times = effect("system.skills.ste.roll.bonus", 2, "5");
    at_times["changes"][0]["conditions"] = r#"[{"k":"roll.ability","v":"dex"}]"#.into();
    let of_a_module = |flag| effect(&format!("flags.other.advantage.{flag}"), 0, "1");
    let effects = json!([{ "statuses": ["poisoned"] }, of_a_module("skill.ste"), of_a_module("attack.all"), at_times]);
    let values = [
        ("effects", effects),
        ("system.attributes.exhaustion", json!(2)),
        ("system.skills.per.roll", json!({ "mode": 1, "min": 10, "max": null })),
        ("system.rolls.ability.save.mode", json!(1)),
    ];
    let items = [
        json!({ "type": "equipment", "name": "Plate", "system": { "equipped": true, "properties": ["stealthDisadvantage"] } }),
        json!({ "type": "feat", "name": "Reliable Talent" }),
        json!({ "type": "feat", "name": "Lucky" }),
    ];
    assert_eq!(
        import(&actor_with(&values, &items), "").unwrap().1,
        [
            "being poisoned is left out",
            "the effect `Charm` on `flags.other.advantage.skill.ste` is left out, since the import cannot follow it",
            "the effect `Charm` on `system.skills.ste.roll.bonus` is left out, since it holds only at times",
            "exhaustion is left out",
            "advantage on `persuasion` checks is left out",
            "a lowest roll of 10 on `persuasion` checks is left out",
            "disadvantage on `stealth` checks from `Plate` is left out",
            "the feature `Reliable Talent` is left out, since no flag or effect switches it on",
        ]
        .map(|warning| format!("Vex: {warning}"))
    );
}

#[test]
fn an_export_from_before_version_10_is_called_too_old() {
    let old = json!({ "type": "character", "data": actor()["system"] });
    let refusal = import(&old, "").unwrap_err().0.remove(0).message;
    assert_eq!(refusal, "`vex.json` is from Foundry VTT 9 or earlier, which is too old to read");
}
