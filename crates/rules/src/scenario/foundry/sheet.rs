//! An actor's classes, scores, features, bonuses and coins.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex_lite::Regex;
use serde_json::Value;

use super::keys::KEYS;
use super::{items, members, number, optional_number, training};
use crate::language::{Span, parse_expression};
use crate::quantity::{Amount, Dimension, Number};
use crate::rulebook::Rulebook;
use crate::scenario::node::{Entry, Kind, Node};

pub(super) struct Sheet<'a> {
    at: &'a Span,
    pub entries: Vec<Entry>,
    /// The terms of each skill's flat bonus.
    pub bonuses: IndexMap<String, Vec<String>>,
    pub warnings: Vec<String>,
}

impl<'a> Sheet<'a> {
    /// A fault is the end of a sentence about the file.
    pub fn read(actor: &Value, at: &'a Span, basics: &Rulebook) -> Result<Self, String> {
        let mut sheet = Self { at, entries: Vec::new(), bonuses: IndexMap::new(), warnings: Vec::new() };
        let system = &actor["system"];
        sheet.read_classes(actor)?;
        for ability in &KEYS.abilities {
            let own = &system["abilities"][ability];
            sheet.set(ability, number(&own["value"]).ok_or_else(|| format!("has no score for `{ability}`"))?);
            sheet.add_bonus(ability, &own["check"]["roll"]["bonus"]);
        }
        let dabbling = training::dabbling(actor, &mut sheet.warnings);
        for (flag, feature) in &KEYS.features {
            let is_narrower = flag == training::DABBLER && dabbling == training::Dabbling::Skills;
            if actor["flags"]["dnd5e"][flag] == true && !is_narrower {
                sheet.set("traits", feature);
            }
        }
        sheet.add_bonus("all", &system["rolls"]["ability"]["check"]["bonus"]);
        training::read(&mut sheet, actor, basics, dabbling)?;
        sheet.read_coins(&system["currency"])?;
        let bonuses = sheet.bonuses.iter().map(|(skill, terms)| sheet.entry(skill, terms.join(" + "))).collect();
        sheet.entries.push(Entry::implied("bonuses", Node::new(Kind::Table(bonuses), at)));
        Ok(sheet)
    }

    fn read_classes(&mut self, actor: &Value) -> Result<(), String> {
        let mut classes = Vec::new();
        for class in items(actor, "class").map(|item| &item["system"]) {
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
            KEYS.casting.get(progression).is_some_and(|first| levels >= *first)
        };
        let subclasses = || items(actor, "subclass").map(|item| &item["system"]);
        let is_caster = classes.iter().any(|(levels, class)| {
            let mut own = subclasses().filter(|subclass| subclass["classIdentifier"] == class["identifier"]);
            casts(class, *levels) || own.any(|subclass| casts(subclass, *levels))
        });
        if is_caster {
            self.set("traits", "spellcaster");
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
    pub fn add_bonus(&mut self, skill: &str, formula: &Value) {
        static MODIFIER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"@abilities\.(\w+)\.mod").expect("a fixed pattern"));
        static REMARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[[\w\s']+\]").expect("a fixed pattern"));
        static UNDERSTOOD: LazyLock<Regex> = LazyLock::new(|| {
            let parts = r"[-+*/(),.\s\d]|d\d|@prof\b|@attributes\.prof\b|@abilities\.\w+\.mod|floor|ceil|min|max";
            Regex::new(&format!("^(?:{parts})*$")).expect("a fixed pattern")
        });
        let written = formula.as_str().map_or_else(|| number(formula).unwrap_or(0.0).to_string(), str::to_owned);
        let written = REMARK.replace_all(&written, "");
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

    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.entries.push(self.entry(key, value));
    }
}
