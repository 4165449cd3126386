//! What stock and imported characters can do, once the rules are applied to them.

use serde_json::{Value, json};

use crate::support::Folder;

/// An export with Strength 18, Charisma 14 and 10 in the rest.
fn actor(classes: &[Value]) -> Value {
    let scores = [("str", 18), ("dex", 10), ("con", 10), ("int", 10), ("wis", 10), ("cha", 14)];
    let abilities: Value = scores.into_iter().map(|(key, score)| (key, json!({ "value": score }))).collect();
    json!({ "name": "Brann", "type": "character", "system": { "abilities": abilities }, "items": classes })
}

fn class(progression: &str, levels: u32, rules: &str) -> Value {
    let casting = json!({ "progression": progression });
    let system =
        json!({ "identifier": progression, "levels": levels, "spellcasting": casting, "source": { "rules": rules } });
    json!({ "type": "class", "system": system })
}

/// A formula's value for the character that the flags describe. They can name the export as `a.json`.
fn value(formula: &str, export: &Value, flags: &[&str]) -> f64 {
    let rules = format!("```downtime\nactivity show\n  spend 1 day\n  earn ({formula}) gp\n```");
    let folder = Folder::new().with("a.json", export.to_string()).with("rules.md", rules);
    let result = folder.run(&[&["run", "rules.show", "--exact", "--json"], flags].concat()).json();
    result["cases"][0]["gold"]["mean"].as_f64().unwrap()
}

fn imported(formula: &str, export: &Value) -> f64 {
    value(formula, export, &["--foundry", "a.json"])
}

#[test]
fn a_bonus_to_an_ability_follows_the_ability_that_each_skill_uses() {
    let mut actor = actor(&[class("none", 5, "2014")]);
    actor["system"]["abilities"]["cha"]["bonuses"] = json!({ "check": "3" });
    actor["system"]["skills"] = json!({ "per": { "value": 1 }, "itm": { "value": 0, "ability": "str" } });
    // Persuasion is Charisma 2, proficiency 3 and the bonus 3. Intimidation is just Strength.
    assert_eq!(imported("100 * bonus(persuasion) + bonus(intimidation)", &actor), 804.0);
}

#[test]
fn a_tool_keeps_its_sheets_ability_unless_a_rule_names_another() {
    let mut actor = actor(&[class("none", 5, "2024")]);
    actor["system"]["tools"] = json!({ "smith": { "value": 1, "ability": "str" } });
    let formulas = ["bonus(smiths_tools)", "unaided_bonus(smiths_tools)", "bonus(smiths_tools, int)"];
    assert_eq!(formulas.map(|formula| imported(formula, &actor)), [7.0, 7.0, 3.0]);
}

#[test]
fn an_imported_character_casts_what_its_best_class_could_alone() {
    let knight = json!({ "type": "subclass", "system": { "classIdentifier": "none", "spellcasting": { "progression": "third" } } });
    // 10 for being a spellcaster, plus the highest spell level.
    for (classes, expected) in [
        (vec![class("full", 17, "2014")], 19.0),
        (vec![class("pact", 11, "2014")], 16.0),
        (vec![class("half", 1, "2014")], 0.0),
        (vec![class("half", 1, "2024")], 11.0),
        (vec![class("half", 8, "2014")], 12.0),
        (vec![class("half", 20, "2024")], 15.0),
        (vec![class("artificer", 1, "2014")], 11.0),
        (vec![class("none", 20, "2014")], 0.0),
        (vec![class("none", 2, "2024"), knight.clone()], 0.0),
        (vec![class("none", 13, "2014"), knight], 13.0),
        (vec![class("none", 10, "2014"), class("full", 3, "2014")], 12.0),
        (vec![class("half", 9, "2014"), class("full", 4, "2014")], 13.0),
    ] {
        assert_eq!(
            imported("10 * count(spellcaster) + highest_spell_level", &actor(&classes)),
            expected,
            "{classes:?}"
        );
    }
}

#[test]
fn a_half_casters_spells_grow_with_its_level_whether_stock_or_imported() {
    let export = actor(&[class("half", 2, "2014")]);
    for who in [["--class", "paladin"], ["--class", "ranger"], ["--foundry", "a.json"]] {
        let at = |level| value("highest_spell_level", &export, &[who[0], who[1], "--level", level]);
        assert_eq!(["4", "5", "12", "13", "17", "30"].map(at), [1.0, 2.0, 3.0, 4.0, 5.0, 5.0], "{who:?}");
    }
}

#[test]
fn the_built_in_rulebooks_refuse_a_character_who_lacks_what_a_rule_asks() {
    let refusal = |command: &str| {
        let words: Vec<&str> =
            ["run", "--times", "1", "--exact", "--json"].into_iter().chain(command.split(' ')).collect();
        let output = Folder::new().run(&words);
        serde_json::from_str::<Value>(&output.stdout).unwrap()["cases"][0]["ineligible"].as_str().map(str::to_owned)
    };
    for (command, lacks, cure) in [
        ("xanathar.scribe_scroll --class cleric", "Arcana", "--proficient arcana"),
        ("srd.scribe_scroll --class cleric", "calligrapher", "--proficient calligraphers_supplies"),
        ("careless_whisper.scroll --class paladin --level 8 --with level=3", "level 3", "--spell-limit 3"),
        ("xanathar.carousing --with company=upper", "noble", "--traits well_connected"),
        ("adaptive.external_goal --with pursuit=carousing,company=upper", "noble", "--traits noble"),
    ] {
        assert!(refusal(command).is_some_and(|reason| reason.contains(lacks)), "{command}");
        assert_eq!(refusal(&format!("{command} {cure}")), None, "{command}");
    }
}

#[test]
fn the_printed_character_reads_back_the_same() {
    let mut actor = actor(&[class("half", 5, "2024")]);
    actor["system"]["tools"] = json!({ "smith": { "value": 2, "ability": "str", "bonuses": { "check": "1d4" } } });
    let folder = Folder::new().with("brann.json", actor.to_string());
    let printed = folder.run(&["character", "--foundry", "brann.json"]).success();
    assert!(printed.starts_with("[characters.brann]\nlevel = 5\n"), "{printed}");
    let folder = folder.with("plan.toml", format!("{printed}[strategies.x]\nsteps = ['game_master.fishing']"));
    assert_eq!(folder.run(&["character", "plan.toml"]).success(), printed);
}
