//! A JSON Schema of scenarios, with which an editor can complete and check them.

use serde_json::{Value, json};

use super::vocabulary::Vocabulary;
use super::{Analysis, Campaign, Scenario, Topic, class_names};
use crate::language::Name;
use crate::language::syntax::PossessionKind;
use crate::rulebook::Library;

/// It suggests the names in the library and in the built-in rulebooks, and allows others, which a rulebook may declare.
pub fn schema(library: &Library) -> Value {
    let names = Vocabulary(library);
    let activities = names.books().flat_map(|book| book.activities.keys().map(|name| format!("{}.{name}", book.name)));
    let action = suggesting(activities.collect::<indexmap::IndexSet<_>>(), "The activity, as rulebook.activity");
    let step = closed(
        json!({
            "do": action,
            "with": table(setting(), "The activity's options"),
            "when": text("The step can start only while this holds, such as \"gold >= 200 gp\""),
            "times": whole(1, "How many attempts to make at most"),
            "background": { "type": "boolean", "description": "Whether it takes none of the character's time" },
        }),
        &["do"],
    );
    let strategy = closed(
        json!({
            "steps": list(json!({ "anyOf": [step, action] }), "Whenever the character is free, the first that can start does"),
            "until": text("The trial finishes once this holds, such as \"gold >= 1000 gp\""),
            "aim": text("What best play and `best` seek, such as \"most xp\" or \"least days\""),
            "play": { "enum": ["written", "best"], "description": "Whether choices are made as written, or to serve the aim best" },
            "may_stop": { "type": "boolean", "description": "Whether best play may do nothing while a step could start" },
            "characters": list(json!({ "type": "string" }), "The characters that follow it; by default, all"),
            "yardstick": { "type": "boolean", "description": "Whether the other strategies are measured against this one" },
        }),
        &["steps"],
    );
    let target = closed(
        json!({
            "name": text("What the target is called in results"),
            "strategy": text("The strategy that it is for; by default, all"),
            "character": text("The character that it is for; by default, all"),
            "expect": text("Such as \"gold_per_week >= 10 gp\""),
            "if_met": { "enum": ["yes", "no"], "description": "The answer to the scenario's title if this is met" },
        }),
        &["expect"],
    );
    let analysis = json!({
        "type": "object",
        "properties": {
            "ask": { "enum": Analysis::COMMANDS, "description": "The command; each of its flags can be a key here" },
            "of": { "type": ["string", "array"], "description": "What it is asked of; by default, this scenario" },
            "heading": text("The heading of its section"),
            "notes": text("Your own words, shown under the heading"),
        },
        "required": ["ask"],
    });
    let mut trials = whole(1, "How many trials of each case; 100,000 by default");
    trials["maximum"] = Scenario::MOST_TRIALS.into();
    let mut prices = table(value("Charged each time that the tally is counted"), "Nothing is priced by default");
    prices["properties"] = json!({ "lifestyle": value("A lifestyle's name, or an amount a day") });
    let mut root = closed(
        json!({
            "title": text("The heading of the results"),
            "author": text("Shown under a report's title"),
            "notes": text("Your own words, shown at the top of a report"),
            "sections": list(json!({ "enum": Topic::names() }), "The sections of a report; by default, all but the appendix"),
            "appendix": { "type": "boolean", "description": "Whether a printed report has its appendix" },
            "horizon": text("When the clock stops, such as \"52 weeks\""),
            "campaign": campaign(names, "In place of a horizon: the levels that the characters rise through"),
            "trials": trials,
            "seed": whole(0, "The same seed gives the same results; 1 by default"),
            "rulebooks": list(json!({ "type": "string" }), "Your own rulebooks, relative to this file"),
            "characters": table(character(names), "Each character, by name"),
            "strategies": table(strategy, "Each strategy, by name"),
            "rulings": table(json!({ "anyOf": [table(setting(), "One rulebook's rulings"), setting()] }), "Changed rulings, by rulebook"),
            "prices": prices,
            "targets": list(target, "What you expect of the results"),
            "analyses": list(analysis, "More questions, answered in the same report"),
        }),
        &["strategies"],
    );
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = "A downtime scenario".into();
    root
}

fn campaign(names: Vocabulary, about: &str) -> Value {
    let mut table = closed(
        json!({
            "levels": value("The first and the last, such as \"1 to 11\""),
            "downtime": suggesting(Campaign::paces(names.0).into_keys(), "Granted at each level: a pace, or a time such as \"2 weeks\""),
            "loot": suggesting([Campaign::TYPICAL.0], "Paid as each level's downtime begins; it can read level"),
        }),
        &[],
    );
    table["description"] = about.into();
    table
}

fn character(names: Vocabulary) -> Value {
    let skills = |about| list(suggesting(names.all(|book| book.skills.keys()), "A skill or a tool"), about);
    let traits = |about| list(suggesting(names.possessions(&[PossessionKind::Trait]), "A trait"), about);
    let classes = class_names(names.0);
    let mut keys = json!({
        "class": {
            "anyOf": [{ "enum": classes }, { "type": "string", "pattern": any_spelling(&classes) }],
            "description": "A stock character to start from, who grows with level",
        },
        "foundry": text("A Foundry VTT export to start from, relative to this file"),
        "proficient": skills("Skills and tools"),
        "expert": skills("Skills and tools with expertise, which implies proficiency"),
        "traits": traits("What is true of the character"),
        "features": traits("The same as traits"),
        "ability_for": table(text("An ability"), "Skills and tools that go with another ability than the usual one"),
        "bonuses": table(value("A flat bonus"), "Flat bonuses by skill, or to all"),
        "gold": value("The purse, such as \"100 gp\"; without one, credit is unlimited"),
        "has": table(setting(), "Stock at the start"),
        "campaign": campaign(names, "This character's own campaign, or what differs from the scenario's"),
    });
    for name in names.possessions(&[PossessionKind::Number, PossessionKind::Ability]) {
        let about = names.possession(&Name::new(name)).and_then(|found| found.about.as_deref());
        keys[name] = value(about.unwrap_or("A number that a rulebook declares"));
        for (key, limit) in names.limits(name).into_iter().flat_map(|ends| ["minimum", "maximum"].into_iter().zip(ends))
        {
            keys[name][key] = limit.into();
        }
    }
    // Any other key could be a rulebook's own number or trait. One that holds a list or a table is a slip.
    let compound =
        any_spelling(&["proficient", "expert", "traits", "features", "ability_for", "bonuses", "has", "campaign"]);
    json!({
        "type": "object",
        "properties": keys,
        "patternProperties": { compound: {} },
        "additionalProperties": { "type": ["string", "number", "boolean"] },
    })
}

/// A pattern for these words in any letter case, for which JSON Schema has no flag.
fn any_spelling(words: &[&str]) -> String {
    let letter = |letter: char| format!("[{letter}{}]", letter.to_ascii_uppercase());
    let each: Vec<String> = words.iter().map(|word| word.chars().map(letter).collect()).collect();
    format!(r"^\s*({})\s*$", each.join("|"))
}

fn closed(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn table(values: Value, about: &str) -> Value {
    json!({ "type": "object", "additionalProperties": values, "description": about })
}

/// One text stands for a list of one, unless the items are tables.
fn list(items: Value, about: &str) -> Value {
    let kind = if items["type"] == "object" { json!("array") } else { json!(["array", "string"]) };
    json!({ "type": kind, "items": items, "description": about })
}

fn text(about: &str) -> Value {
    json!({ "type": "string", "description": about })
}

fn whole(least: u64, about: &str) -> Value {
    json!({ "type": "integer", "minimum": least, "description": about })
}

fn value(about: &str) -> Value {
    json!({ "type": ["string", "number"], "description": about })
}

fn setting() -> Value {
    json!({ "type": ["string", "number", "boolean", "array"] })
}

fn suggesting<S: AsRef<str>>(known: impl IntoIterator<Item = S>, about: &str) -> Value {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    json!({ "anyOf": [{ "enum": known }, { "type": "string" }], "description": about })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::{campaign, character, read, strategy, target};

    #[test]
    fn the_schema_has_exactly_the_keys_that_are_read() {
        let schema = schema(&Library::load(&[], &[]).unwrap());
        let keys = |path: &str| -> Vec<&str> {
            schema
                .pointer(&format!("{path}/properties"))
                .unwrap()
                .as_object()
                .unwrap()
                .keys()
                .map(|key| &**key)
                .collect()
        };
        let plan = "/properties/strategies/additionalProperties";
        assert_eq!(keys(""), read::KEYS);
        assert_eq!(keys("/properties/campaign"), campaign::KEYS);
        assert_eq!(keys(plan), strategy::KEYS);
        assert_eq!(keys(&format!("{plan}/properties/steps/items/anyOf/0")), strategy::STEP_KEYS);
        assert_eq!(keys("/properties/targets/items"), target::KEYS);
        assert_eq!(keys("/properties/analyses/items"), Analysis::KEYS);
        let character = keys("/properties/characters/additionalProperties");
        let (fixed, declared) = character.split_at(character::KEYS.len());
        assert_eq!(fixed, character::KEYS);
        assert_eq!(declared[..3], ["level", "hit_die", "str"]);
    }
}
