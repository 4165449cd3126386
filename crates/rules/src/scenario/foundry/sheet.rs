//! The character keys that an import has found so far, and its warnings.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex_lite::Regex;
use serde_json::Value;

use super::json::number;
use crate::language::{Span, parse_expression};
use crate::scenario::node::{Data, Entry, Node};

pub(super) struct Sheet<'a> {
    at: &'a Span,
    entries: Vec<Entry>,
    /// The terms of each skill's flat bonus.
    bonuses: IndexMap<String, Vec<String>>,
    pub warnings: Vec<String>,
}

impl<'a> Sheet<'a> {
    /// Every value is placed `at` the scenario's mention of the export.
    pub fn new(at: &'a Span) -> Self {
        Self { at, entries: Vec::new(), bonuses: IndexMap::new(), warnings: Vec::new() }
    }

    pub fn entries(&self) -> Vec<Entry> {
        let bonuses = self.bonuses.iter().map(|(skill, terms)| self.entry(skill, terms.join(" + "))).collect();
        [&self.entries[..], &[self.table("bonuses", bonuses)]].concat()
    }

    pub fn set_ability(&mut self, skill: &str, ability: &str) {
        self.entries.push(self.table("ability_for", vec![self.entry(skill, ability)]));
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
        Entry::implied(key, Node::new(Data::Text(value.to_string()), self.at))
    }

    fn table(&self, key: &str, entries: Vec<Entry>) -> Entry {
        Entry::implied(key, Node::new(Data::Table(entries), self.at))
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.entries.push(self.entry(key, value));
    }
}
