//! What the designer expects of the results.

use indexmap::IndexMap;

use super::case::Case;
use super::node::Node;
use crate::language::syntax::Expr;
use crate::language::{Diagnostic, Name, Problems, parse_figure};

pub(super) const KEYS: [&str; 5] = ["name", "strategy", "character", "expect", "if_met"];

#[derive(Clone, Debug)]
pub struct Target {
    /// Without one of its own, the text of `expect`.
    pub name: String,
    /// As the scenario's strategy is spelt. Without one, the target is for them all.
    pub strategy: Option<String>,
    pub character: Option<String>,
    pub expect: Expr,
    /// The answer to the scenario's title if it is met, where the designer gives one.
    pub if_met: Option<bool>,
}

impl Target {
    pub fn covers(&self, case: &Case) -> bool {
        self.strategy.as_ref().is_none_or(|name| *name == case.strategy.name)
            && self.character.as_ref().is_none_or(|name| *name == case.character.name)
    }
}

/// `followers` has the characters of each strategy that lists its own.
pub(super) fn read(
    table: &Node,
    characters: &Roster,
    strategies: &Roster,
    followers: &[Option<Vec<usize>>],
    problems: &mut Problems,
) -> Option<Target> {
    problems.only(table, "target key", &KEYS);
    let strategy = problems.optional(table.get("strategy"), |node| strategies.find(node, "strategy"));
    let character = problems.optional(table.get("character"), |node| characters.find(node, "character"));
    if let (Some((strategy_place, how)), Some((character_place, who))) = (strategy, character)
        && followers[strategy_place].as_ref().is_some_and(|listed| !listed.contains(&character_place))
    {
        let message = format!("no case has the character `{who}` with the strategy `{how}`");
        problems.add(Diagnostic::at(&table.span, message).help("add it to the strategy's `characters`"));
    }
    let [strategy, character] = [strategy, character].map(|found| found.map(|(_, spelt)| spelt.to_owned()));
    let name = problems.optional(table.get("name"), Node::text);
    let missing = || {
        Diagnostic::at(&table.span, "this target expects nothing")
            .help("add a line such as `expect = \"gold_per_week >= 10 gp\"`")
    };
    let expect =
        problems.keep(table.get("expect").ok_or_else(missing).and_then(|node| parse_figure(&node.written()?)))?;
    let if_met = problems.optional(table.get("if_met"), is_yes);
    Some(Target { name: name.unwrap_or(expect.span.text()).to_owned(), strategy, character, expect, if_met })
}

fn is_yes(answer: &Node) -> Result<bool, Diagnostic> {
    match answer.word().as_ref().map(|word| &*word.name) {
        Ok("yes") => Ok(true),
        Ok("no") => Ok(false),
        _ => Err(Diagnostic::at(&answer.span, "`if_met` is either \"yes\" or \"no\"")
            .help("write the answer that the scenario's title has when this target is met")),
    }
}

/// The scenario's characters or strategies, as they are spelt, by the name that finds each.
pub(super) struct Roster<'a>(IndexMap<String, &'a str>);

impl<'a> Roster<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(|spelt| (Self::key(spelt), spelt)).collect())
    }

    /// A name that is all punctuation matches only itself.
    fn key(spelt: &str) -> String {
        let name = Name::new(spelt);
        if name.is_empty() { spelt.to_owned() } else { name.to_string() }
    }

    /// The place and the spelling of the one that is named.
    pub fn find(&self, node: &Node, what: &str) -> Result<(usize, &'a str), Diagnostic> {
        let text = node.text()?;
        let found = self.0.get_full(&Self::key(text)).map(|(place, _, spelt)| (place, *spelt));
        found.ok_or_else(|| Diagnostic::unknown(&node.span, what, &Name::new(text), self.0.keys()))
    }
}
