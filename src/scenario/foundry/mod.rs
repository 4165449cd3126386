//! A character from Foundry VTT's `dnd5e` actor export, as the keys that a scenario would give it.

mod effects;

use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::node::{Entry, Kind, Node, Problems};
use super::open::path_in;
use super::toml_in::within;
use super::{Files, Pair};
use crate::language::{Diagnostic, Name, Span, parse_expression};
use crate::quantity::{Amount, Dimension, Number};
use crate::rulebook::{Library, Rulebook};

const MOST_EXPORTS: usize = 100;

#[derive(Deserialize)]
struct Keys {
    abilities: Vec<String>,
    skills: toml::Table,
    tools: toml::Table,
    features: toml::Table,
    casting: toml::Table,
}

static KEYS: LazyLock<Keys> =
    LazyLock::new(|| toml::from_str(include_str!("keys.toml")).expect("the embedded keys are valid TOML"));

#[derive(Debug)]
pub(super) struct Actor {
    pub name: String,
    /// Where the export is named.
    pub mention: Span,
    pub entries: Vec<Entry>,
}

/// Reads each export that the characters name from `folder`, and each that an override names.
pub(super) fn import_all(
    characters: &[Entry],
    folder: &Path,
    overrides: &[Pair],
    library: &Library,
    files: &dyn Files,
    problems: &mut Problems,
) -> Vec<Actor> {
    let in_file = characters.iter().filter_map(|character| Some((character.node.get("foundry")?.clone(), folder)));
    let flagged = overrides.iter().map(Pair::entry).filter(|entry| &*entry.key.name == "foundry");
    let mentions: Vec<(Node, &Path)> = in_file.chain(flagged.map(|entry| (entry.node, Path::new("")))).collect();
    if let Some((extra, _)) = mentions.get(MOST_EXPORTS) {
        problems.keep(within(&extra.span, mentions.len(), MOST_EXPORTS, "imported characters"));
        return Vec::new();
    }
    let import = |(mention, folder): (Node, &Path)| {
        let file = mention.text().and_then(|path| files.read(&path_in(folder, path)));
        let actor = file.and_then(|file| import(&file, &mention.span, library.basics(), problems));
        problems.keep(actor.map_err(|problem| problem.or_at(&mention.span)))
    };
    mentions.into_iter().filter_map(import).collect()
}

/// Every value and warning is placed `at` the scenario's mention of the file.
fn import(file: &Span, at: &Span, basics: &Rulebook, problems: &mut Problems) -> Result<Actor, Diagnostic> {
    let refuse = |fault: &str| {
        Diagnostic::at(at, format!("`{}` {fault}", file.source.name))
            .help("in Foundry VTT, right-click a dnd5e character in the Actors tab and choose Export Data")
    };
    let mut actor: Value =
        serde_json::from_str(file.text()).map_err(|error| refuse(&format!("is not JSON: {error}")))?;
    if actor["type"] != "character" || !actor["system"]["abilities"].is_object() {
        return Err(refuse("is not an exported player character"));
    }
    let mut import =
        Import { at, basics, entries: Vec::new(), bonuses: IndexMap::new(), warnings: effects::apply(&mut actor) };
    import.read(&actor).map_err(|fault| refuse(&fault))?;
    let name = actor["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(&file.source.name);
    for warning in &import.warnings {
        let help = "if it matters, give the character the value in the scenario, which wins over the export";
        problems.add(Diagnostic::at(at, format!("{name}: {warning}")).help(help).warning());
    }
    Ok(Actor { name: name.to_owned(), mention: at.clone(), entries: import.entries })
}

/// Foundry stores a number typed into a form as either a number or text.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.abs() < 1e12)
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn elements(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// A number that must make sense if it is there at all.
fn optional_number(value: &Value, what: &str) -> Result<f64, String> {
    if value.is_null() { Ok(0.0) } else { number(value).ok_or_else(|| format!("has {value} for {what}, not a number")) }
}

struct Import<'a> {
    at: &'a Span,
    basics: &'a Rulebook,
    entries: Vec<Entry>,
    /// The terms of each skill's flat bonus.
    bonuses: IndexMap<String, Vec<String>>,
    warnings: Vec<String>,
}

impl Import<'_> {
    fn read(&mut self, actor: &Value) -> Result<(), String> {
        let system = &actor["system"];
        self.read_classes(elements(&actor["items"]))?;
        for ability in &KEYS.abilities {
            let score = number(&system["abilities"][ability]["value"])
                .ok_or_else(|| format!("has no score for `{ability}`"))?;
            self.set(ability, score);
            self.add_bonus(ability, &system["abilities"][ability]["bonuses"]["check"]);
        }
        let flags = &actor["flags"]["dnd5e"];
        for feature in
            KEYS.features.iter().filter(|(flag, _)| flags[*flag] == true).filter_map(|(_, name)| name.as_str())
        {
            self.set("traits", feature);
        }
        if flags["remarkableAthlete"] == true {
            self.warnings.push("Remarkable Athlete is left out".to_owned());
        }
        self.add_bonus("all", &system["bonuses"]["abilities"]["check"]);
        self.read_training(actor)?;
        self.read_coins(&system["currency"])?;
        let bonuses = self.bonuses.iter().map(|(skill, terms)| self.entry(skill, terms.join(" + "))).collect();
        self.entries.push(Entry::implied("bonuses", Node::new(Kind::Table(bonuses), self.at)));
        Ok(())
    }

    fn read_classes(&mut self, items: &[Value]) -> Result<(), String> {
        let mut classes = Vec::new();
        for class in items.iter().filter(|item| item["type"] == "class").map(|item| &item["system"]) {
            classes.push((number(&class["levels"]).ok_or("has a class without its levels")?, class));
        }
        // Of classes that tie, the first gives the Hit Die.
        let Some((_, main)) = classes.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)) else {
            self.warnings.push("there is no class, so the level is left as it is".to_owned());
            return Ok(());
        };
        self.set("level", classes.iter().map(|(levels, _)| levels).sum::<f64>());
        if let Some(die) = main["hd"]["denomination"].as_str().or(main["hitDice"].as_str()) {
            self.set("hit_die", die);
        }
        let casts = |source: &Value, levels: f64| {
            let progression = source["spellcasting"]["progression"].as_str().unwrap_or_default();
            KEYS.casting.get(progression).and_then(toml::Value::as_integer).is_some_and(|first| levels >= first as f64)
        };
        let subclasses = || items.iter().filter(|item| item["type"] == "subclass").map(|item| &item["system"]);
        let is_caster = classes.iter().any(|(levels, class)| {
            let mut own = subclasses().filter(|subclass| subclass["classIdentifier"] == class["identifier"]);
            casts(class, *levels) || own.any(|subclass| casts(subclass, *levels))
        });
        if is_caster {
            self.set("traits", "spellcaster");
        }
        Ok(())
    }

    fn read_training(&mut self, actor: &Value) -> Result<(), String> {
        let system = &actor["system"];
        let old_form = serde_json::json!({ "value": 1 });
        let old_tools = elements(&system["traits"]["toolProf"]["value"]).iter().filter_map(Value::as_str);
        let skills = members(&system["skills"]).map(|(key, skill)| (&**key, skill, true));
        let tools = members(&system["tools"]).map(|(key, tool)| (&**key, tool, false));
        for (key, skill, is_skill) in skills.chain(tools).chain(old_tools.map(|key| (key, &old_form, false))) {
            let training = optional_number(&skill["value"], &format!("`{key}`"))?;
            let Some(name) = if is_skill { &KEYS.skills } else { &KEYS.tools }.get(key).and_then(toml::Value::as_str)
            else {
                if training > 0.0 {
                    self.warnings.push(format!("the proficiency `{key}` is left out, since no rulebook knows it"));
                }
                continue;
            };
            if training >= 1.0 {
                self.set(if training >= 2.0 { "expert" } else { "proficient" }, name);
            } else if training > 0.0 && actor["flags"]["dnd5e"]["jackOfAllTrades"] != true {
                self.add_bonus(name, &"floor(@prof / 2)".into());
            }
            self.add_bonus(name, &skill["bonuses"]["check"]);
            let usual = self.basics.skills.get(name).cloned().flatten().unwrap_or_else(|| Name::new(""));
            let own =
                skill["ability"].as_str().filter(|own| is_skill && KEYS.abilities.iter().any(|known| known == own));
            let ability = own.unwrap_or(&usual);
            if ability != &*usual {
                self.add_bonus(name, &format!("@abilities.{ability}.mod - @abilities.{usual}.mod").into());
                // An ability's own bonus reaches the skills that usually go with it, so this one must swap them.
                let [gained, lost] =
                    [ability, &usual].map(|ability| self.bonuses.get(ability).map(|terms| terms.join(" + ")));
                self.bonuses
                    .entry(name.to_owned())
                    .or_default()
                    .extend(gained.into_iter().chain(lost.map(|lost| format!("-({lost})"))));
            }
            if is_skill {
                self.add_bonus(name, &system["bonuses"]["abilities"]["skill"]);
            }
        }
        Ok(())
    }

    fn read_coins(&mut self, currency: &Value) -> Result<(), String> {
        let mut total = Number::ZERO;
        for (coin, count) in members(currency) {
            let count = Number::from_f64(optional_number(count, &format!("`{coin}`"))?).unwrap_or(Number::ZERO);
            match Amount::unit(coin).filter(|unit| unit.dimension == Dimension::MONEY) {
                Some(unit) => total = &total + &(&unit.number * &count),
                None if count.is_zero() => {}
                None => self.warnings.push(format!("the coins called `{coin}` are left out of the purse")),
            }
        }
        self.set("gold", Amount::gp(total));
        Ok(())
    }

    /// Puts one of Foundry's roll formulas into the rule language.
    fn add_bonus(&mut self, skill: &str, formula: &Value) {
        static MODIFIER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"@abilities\.(\w+)\.mod").expect("a fixed pattern"));
        static UNDERSTOOD: LazyLock<Regex> = LazyLock::new(|| {
            let parts = r"[-+*/(),.\s\d]|d\d|@prof\b|@attributes\.prof\b|@abilities\.\w+\.mod|floor|ceil|min|max";
            Regex::new(&format!("^(?:{parts})*$")).expect("a fixed pattern")
        });
        let written = formula.as_str().map_or_else(|| number(formula).unwrap_or(0.0).to_string(), str::to_owned);
        let term = written.trim().trim_start_matches(['+', ' ']);
        if term.is_empty() || term == "0" {
            return;
        }
        let renamed = [
            ("@attributes.prof", "@prof"),
            ("@prof", "proficiency_bonus"),
            ("floor", "round_down"),
            ("ceil", "round_up"),
        ];
        let ours = renamed
            .iter()
            .fold(MODIFIER.replace_all(term, "modifier($1)").into_owned(), |text, (from, to)| text.replace(from, to));
        if term.len() < 500 && UNDERSTOOD.is_match(term) && parse_expression(&Span::whole("", &ours)).is_ok() {
            self.bonuses.entry(skill.to_owned()).or_default().push(ours);
        } else {
            self.warnings.push(format!("the bonus `{term}` is left out, since its formula is not understood"));
        }
    }

    fn entry(&self, key: &str, value: impl ToString) -> Entry {
        Entry::implied(key, Node::new(Kind::Text(value.to_string()), self.at))
    }

    fn set(&mut self, key: &str, value: impl ToString) {
        self.entries.push(self.entry(key, value));
    }
}
