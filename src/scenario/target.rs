//! What the designer expects of the results.

use super::Case;
use super::node::{Node, Problems};
use crate::language::syntax::Expr;
use crate::language::{Diagnostic, Name};

pub(super) const KEYS: [&str; 4] = ["name", "strategy", "character", "expect"];

#[derive(Clone, Debug)]
pub struct Target {
    /// Without one of its own, the text of `expect`.
    pub name: String,
    /// As the scenario's strategy is spelt. Without one, the target is for them all.
    pub strategy: Option<String>,
    pub character: Option<String>,
    pub expect: Expr,
}

impl Target {
    pub fn covers(&self, case: &Case) -> bool {
        self.strategy.as_ref().is_none_or(|name| *name == case.strategy.name)
            && self.character.as_ref().is_none_or(|name| *name == case.character.name)
    }
}

pub(super) fn read(table: &Node, characters: &[&str], strategies: &[&str], problems: &mut Problems) -> Option<Target> {
    problems.only(table, "target key", &KEYS);
    let mut one_of =
        |key, known: &[&str]| problems.optional(table.get(key), |node| Ok(known[find(node, key, known)?].to_owned()));
    let (strategy, character) = (one_of("strategy", strategies), one_of("character", characters));
    let name = problems.optional(table.get("name"), Node::text);
    let missing = || {
        Diagnostic::at(&table.span, "this target expects nothing")
            .help("add a line such as `expect = \"gold_per_week >= 10 gp\"`")
    };
    let expect = problems.keep(table.get("expect").ok_or_else(missing).and_then(Node::expression))?;
    Some(Target { name: name.unwrap_or(expect.span.text()).to_owned(), strategy, character, expect })
}

/// The place of a character or a strategy among the scenario's own.
pub(super) fn find(node: &Node, what: &str, known: &[&str]) -> Result<usize, Diagnostic> {
    let text = node.text()?;
    let name = Name::new(text);
    let names = || known.iter().map(|spelt| Name::new(spelt));
    (known.iter().position(|spelt| *spelt == text))
        .or_else(|| names().position(|known| known == name))
        .ok_or_else(|| Diagnostic::unknown(&node.span, what, &name, names()))
}
