//! Characters exported from Foundry VTT.

use downtime::language::Diagnostics;
use serde_json::{Value, json};

use crate::scenario::read_beside;
use crate::support::Folder;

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
fn half_proficiency_another_ability_and_formulas_become_bonuses() {
    let mut actor = actor();
    actor["system"]["skills"] = json!({
        "itm": { "value": 0, "ability": "str" },
        "arc": { "value": 0.5, "ability": "int", "bonuses": { "check": "max(1, @abilities.wis.mod)" } },
    });
    let bonuses = r#"{ intimidation = "modifier(str) - modifier(cha)", arcana = "round_down(proficiency_bonus / 2) + max(1, modifier(wis))" }"#;
    assert!(import(&actor, "").unwrap().0.contains(bonuses));
}

#[test]
fn a_bonus_to_an_ability_follows_the_ability_that_each_skill_uses() {
    let mut actor = actor();
    actor["system"]["abilities"]["cha"]["bonuses"]["check"] = "3".into();
    actor["system"]["skills"]["itm"] = json!({ "value": 0, "ability": "str" });
    let rules =
        "```downtime\nactivity show\n  spend 1 day\n  earn (100 * bonus(persuasion) + bonus(intimidation)) gp\n```";
    let folder = Folder::new().with("vex.json", actor.to_string()).with("rules.md", rules);
    let case =
        &folder.run(&["run", "rules.show", "--foundry", "vex.json", "--trials", "1", "--json"]).json()["cases"][0];
    // Persuasion is Charisma 2, proficiency 3 and the bonus 3. Intimidation is just Strength, at -1.
    assert_eq!((&case["character"], &case["gold"]["mean"]), (&json!("Vex"), &json!(799.0)));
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
