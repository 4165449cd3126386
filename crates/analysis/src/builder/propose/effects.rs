//! What some words about a result seem to do: `Lose 50 gp and a day`. Whatever does not fit is a doubt.

use std::ops::Range;

use super::Proposer;
use super::clause::{Clause, is_denied};
use super::passage::Passage;
use crate::builder::plan::{Backed, Roll, Step, Verb};
use crate::builder::tables;
use crate::builder::terms::Terms;
use crate::builder::text::{has, regex, shifted};
use downtime_rules::language::Name;
use downtime_rules::quantity::{Dimension, display};
use downtime_rules::rulebook::Table;

/// Words that can make an effect a choice, a condition or a rate.
const HEDGES: &str = concat!(
    r"\b(?:if|unless|or|may|can|could|might|chance|instead|until|next|up to|each|every|except|again|either|",
    r"equal to|that amount|not|avoid|never|bonus|lifestyle)\b"
);
/// Words that speak of an effect, in a sentence where none was found.
const UNCOUNTED: &str = concat!(
    r"\b(?:money|gold|coins?|wages?|purse|profits?|expenses?|debt|stake|bet|lifestyle|paid|pay|winnings|progress|",
    r"[csgp]p|mishap|loo?se|lost|forfeit|robbed|stolen|see below|same as|as above)\b"
);

impl Proposer<'_> {
    /// `header` is that of a cell's column, in lower case.
    pub(super) fn effects(
        &self,
        passage: &Passage,
        part: &Range<usize>,
        header: &str,
        terms: &Terms,
    ) -> Backed<Vec<Step>> {
        let mut found = Backed::from(Vec::new(), passage.source(part));
        let within = passage.sentences.iter().map(|it| it.start.max(part.start)..it.end.min(part.end));
        let is_about_debt = regex!(r"^if you (?:cannot|can['’]t|are unable to) (?:afford|pay)\D*$");
        for range in within.filter(|it| !it.is_empty() && !is_about_debt.is_match(&passage.lower[it.clone()])) {
            let (before, words) = (found.value.len(), &passage.lower[range.clone()]);
            let mut used = Vec::new();
            Clause { passage, range: range.clone(), header, terms, found: &mut found, used: &mut used }.read();
            self.other_roll(words, &mut found);
            events(words, &mut found);
            if found.value.len() > before {
                let hedge = regex!(HEDGES).find(words);
                hedge.iter().for_each(|it| found.doubt(format!("The word “{}” may change this.", it.as_str())));
                used.extend(hedge.map(|it| shifted(it.range(), range.start)));
                passage.unread(&range, &used).iter().for_each(|doubt| found.doubt(doubt));
            } else if let Some(word) = regex!(UNCOUNTED).find(words).filter(|it| !is_denied(&words[..it.start()])) {
                found.doubt(format!("It says “{}”, with no amount that could be counted.", word.as_str()));
            }
        }
        found
    }

    /// `Roll on Mishaps`, or `roll again`.
    fn other_roll(&self, words: &str, found: &mut Backed<Vec<Step>>) {
        let is_later = regex!(r"\b(?:next|tomorrow|later|following|after)\b").is_match(words);
        if regex!(r"\b(?:re-?roll|(?:roll|try|attempt|play) (?:again|twice))").is_match(words) && !is_later {
            found.value.push(Step::Amount(Verb::Again, if has(words, "twice") { "2" } else { "1" }.into()));
            return found.doubt("This is taken as more goes in the same time.");
        }
        let told = regex!(r"\broll\b[^.]{0,30}?\b(?:on|for)\b(.*)|\b(?:see|consult)\b(.*\btable.*)").captures(words);
        let Some(named) = told.and_then(|told| told.get(1).or(told.get(2))) else { return };
        match self.table_called(&Name::new(named.as_str()).words()) {
            Some(table) => {
                let dice = regex!(r"\b\d*d\d+(?: ?\+ ?\d+)?").find(words).map(|dice| dice.as_str());
                found.value.push(self.roll_on(table, dice));
            }
            None => found.doubt("It rolls on a table that was not found in this document."),
        }
    }

    /// With the table's own dice, unless others are given.
    pub(super) fn roll_on(&self, table: &Table, dice: Option<&str>) -> Step {
        let own = tables::dice(table);
        let total = dice
            .or(table.die())
            .or(own.as_deref())
            .and_then(|it| self.plain.rule(it, Dimension::PLAIN).ok())
            .unwrap_or_default();
        Step::Roll(Roll { totals: vec![total], table: table.name.to_string(), ..Roll::default() }.into())
    }

    /// The table whose title or column these words have most of, and of those the section's own.
    fn table_called(&self, named: &str) -> Option<&Table> {
        let likeness = |title: &str| {
            let title = Name::new(title).words();
            let words = title.split_whitespace().filter(|word| !regex!(r"^(?:table|the|of|\d*d\d+)$").is_match(word));
            let shared: Vec<bool> = words.map(|word| has(named, &display::singular(word))).collect();
            shared.last()?.then(|| (!shared.contains(&false), shared.iter().filter(|it| **it).count()))
        };
        let rank = |table: &Table| {
            let is_own = self.part.section.range.contains(&table.span.range().start);
            Some((likeness(&table.title).max(likeness(&tables::header(table, 1)))?, is_own))
        };
        let rolled = self.paper.tables.iter().rev().filter(|table| tables::is_rolled(table));
        Some(rolled.filter_map(|table| Some((rank(table)?, table))).max_by_key(|(rank, _)| *rank)?.1)
    }
}

/// The failures that every rulebook counts.
fn events(words: &str, found: &mut Backed<Vec<Step>>) {
    let said =
        [("jailed", regex!(r"\b(?:jail|imprison|prison|arrested)")), ("complication", regex!(r"\bcomplication"))];
    for (event, pattern) in said {
        let is_counted = found.value.iter().any(|step| matches!(step, Step::Tally(own) if own == event));
        if !is_counted && pattern.find(words).is_some_and(|it| !is_denied(&words[..it.start()])) {
            found.value.push(Step::Tally(event.into()));
        }
    }
}
