//! The dice or the checks that a section rolls, and what it adds to them.

use std::ops::Range;

use super::Proposer;
use crate::builder::plan::Backed;
use crate::builder::skills::{Named, TakenAs, named_in};
use crate::builder::tables;
use crate::builder::terms::{ANY_CHECK, Terms};
use crate::builder::text::{overlap, places, regex, shifted};
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::Measure;

impl Proposer<'_> {
    /// The skills and abilities that a sentence about rolling names.
    fn named(&self, sentence: &Range<usize>) -> Vec<Named> {
        let words = &self.prose.lower[sentence.clone()];
        let is_about = regex!(r"check|roll|skill|test|\bdc\b").is_match(words);
        let is_term = |it: &Named| {
            let (before, own) = self.prose.text.split_at(sentence.start + it.range.start);
            it.is_sure() || own.starts_with(char::is_uppercase) || before.ends_with('+')
        };
        let found = named_in(words, &self.paper.book).into_iter().filter(|it| is_about && is_term(it));
        found.map(|it| Named { range: shifted(it.range.clone(), sentence.start), ..it }).collect()
    }

    /// Those of the first sentence that has several.
    pub(super) fn checks(&self) -> Backed<Vec<String>> {
        let several = regex!(r"\b(two|three|four|five|[2-9]) +(?:[\w()]+ +){0,2}checks");
        for (range, words) in self.prose.lines() {
            let named = Vec::from_iter(self.named(range).into_iter().filter(Named::can_be_a_check));
            let ends = named.iter().skip(1).map(|next| next.range.start).chain([range.end]);
            let mut found = Backed::new(Vec::new());
            let mut totals =
                Vec::from_iter(named.iter().zip(ends).map(|(it, end)| found.take(self.check(it, end, &self.plain))));
            let count = several.captures(words).and_then(|it| {
                ["two", "three", "four", "five"]
                    .iter()
                    .position(|word| *word == &it[1])
                    .map(|at| at + 2)
                    .or(it[1].parse().ok())
            });
            match (count, &*totals) {
                (Some(count), [only]) => totals = vec![only.clone(); count],
                (_, [_, _, ..]) if words.contains("checks") || words.contains(" and ") => {}
                _ => continue,
            }
            found.value = totals;
            self.doubt_the_rest(range, &mut found);
            if count.is_some_and(|count| count != found.value.len()) {
                found.doubt("The number of checks does not fit the skills that are named.");
            }
            return found;
        }
        Backed::default()
    }

    /// From the prose if it says, and otherwise from the header of the results.
    pub(super) fn total(&self, terms: &Terms) -> Backed<String> {
        let header = self.results().and_then(|table| {
            let dice = tables::dice(table)?;
            let rule = terms
                .rule(&dice, Dimension::PLAIN)
                .or_else(|_| terms.rule(dice.split('+').next().unwrap_or_default(), Dimension::PLAIN));
            Some(Backed::from(rule.ok()?, table.columns[0].header.span.range()))
        });
        let dice = |rule: &str| {
            regex!(r"(?:\b1|\b(\d+))?(d\d+|d%)")
                .captures(rule)
                .map(|it| format!("{}{}", it.get(1).map_or("", |it| it.as_str()), &it[2]).replace('%', "100"))
        };
        let mut said = self.prose.sentences.iter().filter_map(|sentence| self.total_in(sentence, terms));
        let Some(header) = header else {
            let any =
                regex!(r"\b(?:skill|skilled|ability|tool) +check|\broll (?:\w+ ){1,2}skill\b").find(&self.prose.lower);
            let any = any.map(|words| Backed {
                doubt: Some("No skill is named, so the character's best is taken.".into()),
                ..Backed::from(ANY_CHECK.to_owned(), self.prose.source(&words.range()))
            });
            return said.next().or(any).unwrap_or_default();
        };
        let same =
            |it: &Backed<String>| dice(&it.value).unwrap_or("d20".into()) == dice(&header.value).unwrap_or_default();
        let from_above = |above: Self| {
            let mut said = above.prose.sentences.iter().filter_map(|sentence| above.total_in(sentence, terms));
            said.find(same).filter(|found| found.value.contains('+')).map(|found| above.lent(found))
        };
        let Some(mut found) = said.find(same).or_else(|| self.above().find_map(from_above)) else { return header };
        if header.value.contains('+')
            && found.value.split_once('+').map(|it| it.1) != header.value.split_once('+').map(|it| it.1)
        {
            found.doubt(format!("The table's header says {} instead.", terms.in_words(&header.value)));
        }
        found.take(header);
        found
    }

    fn total_in(&self, sentence: &Range<usize>, terms: &Terms) -> Option<Backed<String>> {
        let (lower, named) = (&self.prose.lower, self.named(sentence));
        let is_rolled =
            |start: usize| regex!(r"\b(?:roll|make)s?(?:ing)?:? +(?:an? +)?$").is_match(&lower[sentence.start..start]);
        let mut amounts = self.prose.amounts_in(sentence).filter(|it| it.measure == Measure::Number);
        let dice =
            amounts.find(|it| it.rule.as_ref().is_some_and(|rule| rule.contains('d')) && is_rolled(it.range.start));
        let mut found = match dice {
            Some(dice) => self.with_additions(dice.rule.clone()?, &dice.range, sentence.end, terms),
            None => self.check(named.iter().find(|it| it.can_be_a_check())?, sentence.end, terms),
        };
        let is_used = |it: &Named| found.sources.iter().any(|used| overlap(used, &self.prose.source(&it.range)));
        if dice.is_none() && !named.iter().all(is_used) {
            found.doubt("It names other skills too. For the best of several, put “or” between them.");
        }
        self.doubt_the_rest(sentence, &mut found);
        Some(found)
    }

    /// With what is added to it in the words up to `end`.
    fn check(&self, named: &Named, end: usize, terms: &Terms) -> Backed<String> {
        let plain = named.rule(TakenAs::Check, &self.paper.book);
        let mut found = self.with_additions(plain.clone(), &named.range, end, terms);
        if found.value != plain {
            found.doubt(format!("One check is taken as {}.", terms.in_words(&found.value)));
        }
        if let Some(skill) = regex!(r"^ *\([A-Za-z'’ ]+\)").find(&self.prose.text[named.range.end..end]) {
            found.doubt(format!("“{}” is no skill that is known, and is left out.", skill.as_str().trim()));
        }
        if self.prose.lower[..named.range.start].ends_with('+') {
            found.doubt("No die is named, so a d20 is taken.");
        }
        found
    }

    fn with_additions(&self, rule: String, words: &Range<usize>, end: usize, terms: &Terms) -> Backed<String> {
        let (lower, named) = (&self.prose.lower, self.named(&self.prose.sentence_at(words.start)));
        let mut found = Backed::from(rule, self.prose.source(words));
        let signs = regex!(r"\+|\bplus\b|\badd(?:s|ing)?\b|\band (?:your|their)\b|\bbonus equal to\b");
        let signs = Vec::from_iter(signs.find_iter(&lower[words.end..end]).map(|it| shifted(it.range(), words.end)));
        for (place, sign) in signs.iter().enumerate() {
            let part = self.prose.phrase(sign.end, signs.get(place + 1).map_or(end, |next| next.start));
            let skill = named.iter().find(|it| part.contains(&it.range.start));
            let plain = terms.all.iter().rev().filter(|it| it.dimension == Dimension::PLAIN && it.rule != ANY_CHECK);
            let mut spelt = plain.flat_map(|term| term.also.iter().map(move |words| (term, words)));
            let term = spelt.find_map(|(term, words)| {
                Some((term.rule.clone(), shifted(places(&lower[part.clone()], words).next()?, part.start)))
            });
            let added = match skill.map(|it| (it.rule(TakenAs::Modifier, terms.book), it.range.clone())).or(term) {
                Some((rule, range)) => {
                    found.value += &format!(" + {rule}");
                    range
                }
                None => {
                    found.doubt(format!("It also adds {}, which is left out.", self.prose.quoted(&part)));
                    part
                }
            };
            found.sources.extend([sign, &added].map(|words| self.prose.source(words)));
        }
        found
    }

    /// Doubts a roll if its sentence has more to it, such as a second die, from the roll's own phrase on.
    fn doubt_the_rest<T>(&self, sentence: &Range<usize>, found: &mut Backed<T>) {
        let (lower, offset) = (&self.prose.lower, self.part.section.range.start);
        let mut used = Vec::from_iter(found.sources.iter().map(|it| it.start - offset..it.end - offset));
        let first = used.first().map_or(sentence.start, |it| it.start);
        let start = sentence.start + lower[sentence.start..first].rfind(", ").unwrap_or(0);
        let is_dc = |start: usize| regex!(r"\b(?:dc|difficulty)(?: of)? *$").is_match(&lower[sentence.start..start]);
        let others = self.prose.amounts_in(sentence);
        let others = others.filter(|it| matches!(it.measure, Measure::Money | Measure::Time) || is_dc(it.range.start));
        used.extend(others.map(|it| it.range.clone()));
        self.prose.unread(&(start..sentence.end), &used).iter().for_each(|doubt| found.doubt(doubt));
    }
}
