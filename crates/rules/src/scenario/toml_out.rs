//! Writing a case, a character or a strategy as TOML that reads back the same.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::campaign::Campaign;
use super::case::{Case, Character, Setting, Step, Strategy};
use super::files::NoFiles;
use super::overrides::Pair;
use super::vocabulary::{Vocabulary, is_builtin};
use crate::language::syntax::{Expr, ExprKind, PossessionKind};
use crate::language::{Name, parse_expression};
use crate::quantity::Dimension;
use crate::rulebook::Library;

impl Case {
    /// A whole scenario. A changed table cell has no place in one, so the caller must write that as a house rule.
    pub fn to_toml(&self) -> String {
        let own = self.library.books().filter(|book| !is_builtin(&book.name));
        let paths = list(own.map(|book| &*book.span.source.name));
        let mut scenario: Table =
            present([("horizon", self.horizon.as_ref().map(value)), ("rulebooks", paths)]).collect();
        scenario.extend(self.campaign.iter().map(|campaign| ("campaign", campaign.table())));
        scenario["characters"] = named(&self.character.name, self.character.growing_table(&self.library));
        scenario["strategies"] = named(&self.strategy.name, self.strategy.table());

        let mut rulings = Table::new();
        for ((book, name), set) in &self.changes.rulings {
            let mut dotted = Table::new();
            dotted.set_dotted(true);
            rulings.entry(book).or_insert(dotted.into())[&**name] = setting(set).into();
        }
        let lifestyle = self.prices.lifestyle.iter().map(|price| ("lifestyle", value(price)));
        let prices: Table = lifestyle.chain(self.prices.tallies.iter().map(pair)).collect();
        scenario.extend([("rulings", rulings), ("prices", prices)].into_iter().filter(|(_, table)| !table.is_empty()));
        DocumentMut::from(scenario).to_string()
    }
}

impl Campaign {
    fn table(&self) -> Table {
        let levels = format!("{} to {}", self.levels.start(), self.levels.end());
        let loot = self.loot.as_ref().map(value);
        present([("levels", Some(levels.into())), ("downtime", Some(value(&self.downtime))), ("loot", loot)]).collect()
    }
}

impl Character {
    pub fn to_toml(&self, library: &Library) -> String {
        DocumentMut::from(Table::from_iter([("characters", named(&self.name, self.table(library)))])).to_string()
    }

    /// A stock character is written as its class and what it has of its own, so that it still grows.
    fn growing_table(&self, library: &Library) -> Table {
        let class = self.class.as_ref().and_then(|class| Self::of_class(class, self.possessions.get("level"), library));
        let Some((name, stock)) = self.class.as_ref().zip(class) else { return self.table(library) };
        let mut own = self.clone();
        // A value of the class is written in a rulebook's table, and so is not the character's own.
        let is_own = |of_class: Option<&Expr>, value: &Expr| of_class.is_none_or(|it| it.span != value.span);
        own.possessions.retain(|name, value| is_own(stock.possessions.get(name), value));
        own.bonuses.retain(|name, value| is_own(stock.bonuses.get(name), value));
        own.training.retain(|skill, mastery| stock.training.get(skill) != Some(mastery));
        let mut table = Table::from_iter([("class", Value::from(&**name))]);
        table.extend(own.table(library));
        table
    }

    fn of_class(class: &Name, level: Option<&Expr>, library: &Library) -> Option<Self> {
        let level = level.map(|level| Pair::new("", "level", &value(level).to_string()));
        let keys: Vec<_> = [Pair::new("", "class", class)].into_iter().chain(level).collect();
        Some(Self::from_pairs("", &keys, library, &NoFiles).ok()?.0)
    }

    fn table(&self, library: &Library) -> Table {
        let is_stock = |name| Vocabulary(library).possession(name).is_none_or(|it| it.kind == PossessionKind::Stock);
        let (stock, numbers): (Vec<_>, Vec<_>) = self.possessions.iter().partition(|(name, _)| is_stock(name));
        let trained = |level| list(self.training.iter().filter(|(_, had)| **had == level).map(|(name, _)| &**name));
        let others = present([
            ("proficient", trained(1)),
            ("expert", trained(2)),
            ("ability_for", inline(self.ability_for.iter().map(|(skill, ability)| (&**skill, (&**ability).into())))),
            ("bonuses", inline(self.bonuses.iter().map(pair))),
            ("gold", self.gold.as_ref().map(value)),
            ("has", inline(stock.into_iter().map(pair))),
        ]);
        numbers.into_iter().map(pair).chain(others).collect()
    }
}

impl Strategy {
    pub fn to_toml(&self) -> String {
        DocumentMut::from(Table::from_iter([("strategies", named(&self.name, self.table()))])).to_string()
    }

    fn table(&self) -> Table {
        let mut steps = Array::new();
        for step in &self.steps {
            steps.push_formatted(step.inline().decorated("\n  ", ""));
        }
        steps.set_trailing_comma(true);
        steps.set_trailing("\n");
        let aim = self.aim.as_ref().map(|aim| aim.to_string().into());
        present([
            ("steps", Some(steps.into())),
            ("until", self.until.as_ref().map(value)),
            ("aim", aim),
            ("play", self.plays_best.then(|| "best".into())),
            ("may_stop", self.may_stop.then(|| true.into())),
        ])
        .collect()
    }
}

impl Step {
    fn inline(&self) -> Value {
        let keys = present([
            ("do", Some(format!("{}.{}", self.rulebook, self.activity).into())),
            ("with", inline(self.options.iter().map(|(option, set)| (&*option.name, setting(set))))),
            ("when", self.when.as_ref().map(value)),
            ("times", self.times.map(|times| (times as i64).into())),
            ("background", self.background.then(|| true.into())),
        ]);
        keys.collect::<InlineTable>().into()
    }
}

/// Text as a TOML string.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// A table with only one member, written as the heading `[outer.name]`.
fn named(name: &str, member: Table) -> Item {
    let mut outer = Table::from_iter([(name, member)]);
    outer.set_implicit(true);
    outer.into()
}

fn present<const N: usize>(keys: [(&str, Option<Value>); N]) -> impl Iterator<Item = (&str, Value)> {
    keys.into_iter().filter_map(|(name, value)| Some((name, value?)))
}

fn inline<'a>(pairs: impl Iterator<Item = (&'a str, Value)>) -> Option<Value> {
    Some(pairs.collect::<InlineTable>()).filter(|table| !table.is_empty()).map(Value::from)
}

fn list<'a>(items: impl Iterator<Item = &'a str>) -> Option<Value> {
    Some(items.collect::<Array>()).filter(|array| !array.is_empty()).map(Value::from)
}

fn pair<'a>((name, set): (&'a Name, &Expr)) -> (&'a str, Value) {
    (name, value(set))
}

fn setting(setting: &Setting) -> Value {
    setting.value.as_ref().map_or_else(|_| setting.label.as_deref().unwrap_or(setting.span.text()).into(), value)
}

/// A literal is written from its value, since an analysis can make one that no text spells.
fn value(expression: &Expr) -> Value {
    let written = expression.span.text();
    match &expression.kind {
        ExprKind::Flag(flag) => (*flag).into(),
        ExprKind::Label(name) | ExprKind::Word(name) => (&**name).into(),
        ExprKind::List(items) => items.iter().map(value).collect(),
        ExprKind::Amount(amount) => {
            let reread = parse_expression(&expression.span).map(|value| value.kind);
            let is_as_written = match reread {
                Ok(ExprKind::Amount(same)) => same == *amount,
                other => matches!(other, Ok(ExprKind::InUnit(..))),
            };
            let text = if is_as_written { written.to_owned() } else { amount.to_string() };
            let is_number = amount.dimension == Dimension::PLAIN && text == amount.to_string();
            text.parse().ok().filter(|_| is_number).unwrap_or_else(|| text.into())
        }
        _ => written.into(),
    }
}
