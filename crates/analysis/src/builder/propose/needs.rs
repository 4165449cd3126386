//! What an attempt needs: its time and its cost, and how often its roll is made.

use super::{Proposer, is_cost};
use crate::builder::plan::{Backed, Goes};
use crate::builder::terms::Terms;
use crate::builder::text::{regex, shifted};
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::Measure;

/// Whether a sentence is about a result or a mishap, and so not about what an attempt needs.
fn is_aside(sentence: &str) -> bool {
    regex!(r"^\W*(?:if|on an?|for (?:each|every|example))\b|chance|complication|succe|fail|jail|\bbonus\b")
        .is_match(sentence)
}

impl Proposer<'_> {
    /// It is in doubt if the text, or that of a section above, limits how often the activity can be done.
    pub fn time(&self, terms: &Terms) -> Backed<String> {
        let mut found = self.length(terms);
        let limit = regex!(concat!(
            r"(?i)\b(?:can|may|only|limit\w*|at most|no more than)\b[^.\n]{0,40}?\b(?:once|twice|one)\b[^.\n]{0,50}?",
            r"\b(?:per|an?|each|every) +(?:\w+ )?(?:week|tenday|month|season|year)\b"
        ));
        let around = self.paper.ancestors(self.part).map(|part| &part.own);
        let mut limits = std::iter::once(&self.part.section.range)
            .chain(around)
            .filter_map(|range| Some(shifted(limit.find(&self.paper.prose[range.clone()])?.range(), range.start)));
        if let Some(words) = limits.next().filter(|_| !found.value.contains("week")) {
            let said = Vec::from_iter(self.paper.prose[words.clone()].split_whitespace()).join(" ");
            found.doubt(format!("It is done back to back, but the text says “{said}”. If so, give that whole time."));
            found.sources.push(words);
        }
        found
    }

    fn length(&self, terms: &Terms) -> Backed<String> {
        if let Some(column) = Self::column(terms, |term| term.dimension == Dimension::TIME) {
            return Backed::new(column.rule.clone());
        }
        let needs = regex!(r"spend|requir|take|time|resources|duration|cost|effort|\bafter\b|week of|day of");
        let fits = |before: &str, after: &str| {
            let sentence = format!("{before}{after}");
            needs.is_match(&sentence)
                && !is_aside(&sentence)
                && !regex!(r"(?:once|twice|times|per|every|next) *$").is_match(before)
        };
        let found = self.agreed(Measure::Time, fits);
        let cells = self.results().into_iter().map(|table| table.span.range());
        let implied = std::iter::once(self.part.section.range.clone()).chain(cells).find_map(|range| {
            let period =
                regex!(r"(?i)\b(?:the|your|each|every|per|this|a)[ *]+(week|day|night|month|tenday|workweek|hour)\b");
            let words = period.captures(&self.paper.file.text()[range.clone()])?;
            let doubt = Some(format!("No length is given, but the text says “{}”.", words[0].replace('*', "")));
            let source = shifted(words.get(0)?.range(), range.start);
            Some(Backed {
                doubt,
                ..Backed::from(format!("1 {}", words[1].to_lowercase().replace("night", "day")), source)
            })
        });
        let mut aside =
            self.agreed(Measure::Time, |before, _| regex!(r"(?:takes?|requires?|spends?) *$").is_match(before));
        aside.doubt("This is from a sentence that may be about something else.");
        match (found.sources.is_empty(), aside.value.is_empty()) {
            (false, _) => found,
            (_, false) => aside,
            _ => implied.or_else(|| self.inherited(Measure::Time, fits)).unwrap_or(found),
        }
    }

    pub fn cost(&self, terms: &Terms) -> Backed<String> {
        let needs = regex!(r"cost|spend|spent|\bpays?\b|requir|\bfee|expens|resources|\bbuy|invest");
        let other = regex!(r"\b(?:stakes?|bets?|wagers?|earn(?:s|ing)?|gain(?:s|ing)?|buy.in|each game)\b");
        let fits = |before: &str, after: &str| {
            let sentence = format!("{before}{after}");
            needs.is_match(&sentence)
                && !is_aside(&sentence)
                && !other.is_match(before)
                && !regex!(r"(?:base|daily|weekly) pay").is_match(before)
        };
        let mut found = self.agreed(Measure::Money, fits);
        let after = found.sources.first().map_or("", |source| &self.paper.prose[source.end..]);
        if let Some(rate) = regex!(r"^ *(?:per |an? |each |/ ?)(\w+)").captures(after) {
            match terms.rule(&format!("{} per {}", found.value, &rate[1]), Dimension::MONEY) {
                Ok(rule) => found.value = rule,
                Err(_) => found.doubt(format!("This is for each {}.", &rate[1])),
            }
        }
        if let Some(column) = Self::column(terms, |term| term.dimension.money == 1 && is_cost(&term.rule)) {
            if !found.value.is_empty() {
                found.doubt(format!("The text also gives {}, which is left out.", terms.in_words(&found.value)));
            }
            found.value = column.rule.clone() + if column.dimension == Dimension::RATE { " * duration" } else { "" };
            if regex!(r"day|daily|week|month|per").is_match(&column.rule) && column.dimension == Dimension::MONEY {
                found.doubt("It may be for each day or week.");
            }
        } else if found.value.is_empty() {
            found = self.inherited(Measure::Money, fits).unwrap_or(found);
            let unpriced = self.prose.lines().find(|(range, words)| {
                regex!(r"\b(?:costs?|materials|fee|expenses)\b").is_match(words)
                    && self.prose.amounts_in(range).all(|amount| amount.measure != Measure::Money)
            });
            if let Some((range, _)) = unpriced.filter(|_| found.value.is_empty()) {
                found.sources.push(self.prose.source(range));
                found.doubt("The text speaks of a cost, but gives no money for it.");
            }
        }
        found
    }

    /// `Roll 3 times`, or `a number of games equal to twice your level`.
    pub fn goes(&self, terms: &Terms) -> Backed<Goes> {
        let often = regex!(concat!(
            r"number of (?:games|rolls|attempts|tries|checks)[^.]{0,30} equal to ([^.,]+)|",
            r"\b(\w+) (?:times|rolls|attempts)\b|\b(twice) (?:an?|per|each)"
        ));
        let mut found = Backed::<Goes>::default();
        for said in often.captures_iter(&self.prose.lower) {
            let words = said.iter().skip(1).flatten().next().map_or("", |it| it.as_str()).replace("twice", "2");
            let after = said.get(0).map_or("", |it| &self.prose.lower[it.end()..]);
            let is_product = regex!(r"^ *(?:your|their|the|as)\b").is_match(after);
            if let Some((times, all)) =
                terms.rule(&words, Dimension::PLAIN).ok().zip(said.get(0)).filter(|_| !is_product)
            {
                found = Backed::from(Goes { times, each: String::new() }, self.prose.source(&all.range()));
                let is_each = |before: &str, after: &str| {
                    regex!(r"\b(?:each|per) +(?:game|roll|attempt|try)").is_match(&format!("{before}{after}"))
                };
                found.value.each = found.take(self.agreed(Measure::Money, is_each));
                found.doubt("This is taken as how often the roll is made in that time.");
                break;
            }
        }
        found
    }
}
