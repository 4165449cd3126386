//! Where a section's block goes, and what it must declare, given the document's other blocks.

use std::ops::Range;

use indexmap::IndexSet;

use super::paper::{Paper, Part};
use super::plan::Plan;
use super::reopen;
use super::text::{has, regex};

pub struct Place {
    /// What the block replaces: one that was written or drafted here, or else nothing, at the section's end.
    pub range: Range<usize>,
    /// What that block says, unless it is a draft.
    pub opened: Option<Plan>,
    pub notice: Option<&'static str>,
    /// That block's declarations.
    above: Vec<String>,
    /// The text of every other block.
    others: String,
}

impl Place {
    pub fn of(part: &Part, paper: &Paper) -> Self {
        let text = |range: &Range<usize>| &paper.file.text()[range.clone()];
        let opened = part.block.as_ref().and_then(|block| reopen::plan(text(block)));
        let end = text(&(0..part.section.range.end)).trim_end().len();
        let (range, notice) = match part.block.clone() {
            None => (end..end, None),
            Some(block) if opened.is_some() => (block, None),
            Some(block) if regex!(r"(?m)^\s*\?").is_match(text(&block)) => {
                (block, Some("This section has a draft with open questions. These answers will replace it."))
            }
            Some(_) => (end..end, Some("This section has rules that were typed. They stay, and these are added.")),
        };
        let above = text(&range).lines().filter(|line| regex!(r"^(?:stock|unit|report|works|table) ").is_match(line));
        let others = paper.blocks.iter().filter(|block| **block != range).map(text).collect();
        Self { above: above.map(|line| line.trim_end().to_owned()).collect(), others, range, opened, notice }
    }

    pub fn is_only_block(&self) -> bool {
        self.others.is_empty()
    }

    /// Whether another block says how long a day's work is.
    pub fn has_working_day(&self) -> bool {
        regex!(r"(?m)^\s*works .* a day").is_match(&self.others)
    }

    /// The names that the block declares with lines that start so.
    pub fn declared(&self, start: &str) -> Vec<&str> {
        self.above.iter().filter_map(|line| line.strip_prefix(start)?.split_whitespace().next()).collect()
    }

    pub fn is_elsewhere(&self, line: &str) -> bool {
        self.others.lines().any(|other| is_about_the_same(line, other))
    }

    /// Those of the `needed` that no other block has, and any that it had which another block still needs.
    pub fn declarations(&self, needed: impl Iterator<Item = String>) -> Vec<String> {
        let needed = Vec::from_iter(needed.filter(|line| !self.is_elsewhere(line)));
        let is_used = |line: &&String| match line.split_once(' ') {
            Some(("works", _)) => !self.is_only_block() && !needed.iter().any(|it| it.starts_with("works")),
            Some(("stock" | "unit" | "table", rest)) => has(&self.others, rest.split(' ').next().unwrap_or(rest)),
            _ => false,
        };
        let is_replaced = |line: &str| needed.iter().any(|other| is_about_the_same(line, other));
        let kept = Vec::from_iter(self.above.iter().filter(is_used).filter(|line| !is_replaced(line)).cloned());
        IndexSet::<String>::from_iter(needed.into_iter().chain(kept)).into_iter().collect()
    }
}

/// The first words of a declaration say what it is about.
fn is_about_the_same(line: &str, other: &str) -> bool {
    let words = if line.starts_with("table ") { 4 } else { 2 };
    other.split_whitespace().take(words).eq(line.split_whitespace().take(words))
}
