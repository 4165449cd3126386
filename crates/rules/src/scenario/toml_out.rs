//! Writing a case, a character or a strategy as TOML that reads back the same.

use toml::Value;

use super::open::is_builtin;
use super::{Case, Character, Setting, Step, Strategy};
use crate::language::syntax::{Expr, ExprKind, PossessionKind};
use crate::language::{Name, parse_expression};
use crate::quantity::Dimension;
use crate::rulebook::Library;

impl Case {
    /// A whole scenario. A changed table cell has no place in one, so the caller must write that as a house rule.
    pub fn to_toml(&self) -> String {
        let own =
            self.library.books().filter(|book| !is_builtin(&book.name) && book.name != self.library.basics().name);
        let mut top: Vec<String> = self.horizon.iter().map(|horizon| pair("horizon", &value(horizon))).collect();
        top.extend(list(own.map(|book| quoted(&book.span.source.name))).map(|paths| pair("rulebooks", &paths)));
        let rulings = self
            .changes
            .rulings
            .iter()
            .map(|((book, name), set)| format!("{}.{}", key(book), pair(name, &setting(set))));
        let lifestyle = self.prices.lifestyle.iter().map(|price| pair("lifestyle", &value(price)));
        let prices = lifestyle.chain(self.prices.tallies.iter().map(|(name, price)| pair(name, &value(price))));
        let under =
            |heading: &str, lines: Vec<String>| if lines.is_empty() { String::new() } else { section(heading, &lines) };
        let sections = [
            top.iter().map(|line| format!("{line}\n")).collect(),
            self.character.to_toml(&self.library),
            self.strategy.to_toml(),
            under("rulings", rulings.collect()),
            under("prices", prices.collect()),
        ];
        sections.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

impl Character {
    pub fn to_toml(&self, library: &Library) -> String {
        let is_stock = |name: &Name| {
            super::names::Names(library).possession(name).is_none_or(|found| found.kind == PossessionKind::Stock)
        };
        let set = |(name, set): (&Name, &Expr)| pair(name, &value(set));
        let trained =
            |level| list(self.training.iter().filter(|(_, had)| **had == level).map(|(name, _)| quoted(name)));
        let mut lines: Vec<String> = self.possessions.iter().filter(|(name, _)| !is_stock(name)).map(set).collect();
        let others = [
            ("proficient", trained(1)),
            ("expert", trained(2)),
            ("bonuses", table(self.bonuses.iter().map(set))),
            ("gold", self.gold.as_ref().map(value)),
            ("has", table(self.possessions.iter().filter(|(name, _)| is_stock(name)).map(set))),
        ];
        lines.extend(present(others));
        section(&format!("characters.{}", key(&self.name)), &lines)
    }
}

impl Strategy {
    pub fn to_toml(&self) -> String {
        let steps: String = self.steps.iter().map(|step| format!("  {},\n", step.to_toml())).collect();
        let lines = present([("steps", Some(format!("[\n{steps}]"))), ("until", self.until.as_ref().map(value))]);
        section(&format!("strategies.{}", key(&self.name)), &lines.collect::<Vec<_>>())
    }
}

impl Step {
    /// As one item of a strategy's `steps`.
    pub fn to_toml(&self) -> String {
        let keys = [
            ("do", Some(quoted(&format!("{}.{}", self.rulebook, self.activity)))),
            ("with", table(self.options.iter().map(|(option, set)| pair(&option.name, &setting(set))))),
            ("when", self.when.as_ref().map(value)),
            ("times", self.times.map(|times| times.to_string())),
            ("background", self.background.then(|| "true".to_owned())),
        ];
        table(present(keys)).unwrap_or_default()
    }
}

fn present<const N: usize>(keys: [(&str, Option<String>); N]) -> impl Iterator<Item = String> {
    keys.into_iter().filter_map(|(name, value)| Some(pair(name, &value?)))
}

fn section(heading: &str, lines: &[String]) -> String {
    lines.iter().fold(format!("[{heading}]\n"), |text, line| text + line + "\n")
}

fn table(pairs: impl Iterator<Item = String>) -> Option<String> {
    joined(pairs).map(|inner| format!("{{ {inner} }}"))
}

fn list(items: impl Iterator<Item = String>) -> Option<String> {
    joined(items).map(|inner| format!("[{inner}]"))
}

fn joined(parts: impl Iterator<Item = String>) -> Option<String> {
    parts.reduce(|all, part| all + ", " + &part)
}

fn pair(name: &str, value: &str) -> String {
    format!("{} = {value}", key(name))
}

fn key(name: &str) -> String {
    let bare = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    // A JSON string is also a TOML one, and unlike TOML's own writer it always stays on one line, as a key must.
    if bare { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}

/// Text as a TOML string.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn setting(setting: &Setting) -> String {
    match (&setting.value, &setting.label) {
        (Ok(expression), _) => value(expression),
        (Err(_), Some(label)) => quoted(label),
        (Err(_), None) => quoted(setting.span.text()),
    }
}

/// A literal is written from its value, since an analysis can make one that no text spells.
fn value(expression: &Expr) -> String {
    let written = expression.span.text();
    match &expression.kind {
        ExprKind::Flag(flag) => flag.to_string(),
        ExprKind::Label(name) | ExprKind::Word(name) => quoted(name),
        ExprKind::List(items) => list(items.iter().map(value)).unwrap_or_else(|| "[]".to_owned()),
        ExprKind::Amount(amount) => {
            let as_written = matches!(parse_expression(&expression.span), Ok(Expr { kind: ExprKind::Amount(same), .. }) if same == *amount);
            let text = if as_written { written.to_owned() } else { amount.to_string() };
            let is_number = amount.dimension == Dimension::PLAIN && text == amount.to_string() && !text.contains('/');
            if is_number { text } else { quoted(&text) }
        }
        _ => quoted(written),
    }
}
