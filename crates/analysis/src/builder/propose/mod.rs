//! Reads a section's prose and headers for likely answers. The designer confirms each before it counts.

mod clause;
mod effects;
mod needs;
mod outcomes;
mod passage;
mod roll;
mod total;

pub use outcomes::{degree, rank};

use std::ops::Range;

use super::paper::{Paper, Part};
use super::plan::{Backed, Pick, Stake, Step, Track};
use super::tables;
use super::terms::{Term, Terms};
use super::text::{COINS, has, overlap, regex};
use downtime_rules::language::Name;
use downtime_rules::quantity::{Dimension, display};
use downtime_rules::rulebook::{Measure, Table};
use passage::Passage;

pub struct Proposer<'a> {
    paper: &'a Paper,
    part: &'a Part,
    prose: Passage,
    /// What can be named anywhere.
    plain: Terms<'a>,
}

pub fn is_cost(header: &str) -> bool {
    regex!(r"cost|invest|expens|\bfee|buy.?in|spend|spent|upkeep|materials|\bante\b|entry|bribe|supplies|tuition")
        .is_match(header)
}

impl<'a> Proposer<'a> {
    pub fn new(paper: &'a Paper, part: &'a Part) -> Self {
        let plain = Terms::new(&paper.book);
        Self { paper, part, prose: Passage::of_prose(&paper.prose, &part.section.range, &plain), plain }
    }

    /// One for each section above, nearest first, which reads only that section's own text.
    fn above(&self) -> impl Iterator<Item = Self> {
        self.paper.ancestors(self.part).map(|part| {
            let prose = Passage::of_prose(&self.paper.prose, &part.own, &self.plain);
            Self { paper: self.paper, part, prose, plain: self.plain.clone() }
        })
    }

    /// The first amount that fits, in doubt if another that fits is different. `fits` is given the words of its
    /// sentence before and after it.
    fn agreed(&self, measure: Measure, fits: impl Fn(&str, &str) -> bool) -> Backed<String> {
        agreed(&self.prose, measure, fits)
    }

    /// The same from a section above, for what its subsections share.
    fn inherited(&self, measure: Measure, fits: impl Fn(&str, &str) -> bool) -> Option<Backed<String>> {
        self.above().map(|above| above.lent(above.agreed(measure, &fits))).find(|found| !found.value.is_empty())
    }

    /// An answer for a section under this one.
    fn lent(&self, mut found: Backed<String>) -> Backed<String> {
        found.doubt(format!("This is from the text under “{}”.", self.part.section.title));
        found
    }

    /// The money, times, shares and dice of the prose, and its gains with no figure, that are in none of these places.
    pub fn amounts_outside(&self, used: &[&Range<usize>]) -> Backed<Vec<String>> {
        const MOST: usize = 8;
        let mut found = Backed::<Vec<String>>::default();
        for amount in &self.prose.amounts {
            let (words, source) = (&self.prose.lower[amount.range.clone()], self.prose.source(&amount.range));
            let is_telling = amount.measure != Measure::Number || regex!(r"d\d").is_match(words);
            let is_used = used.iter().any(|other| overlap(other, &source));
            if is_telling && words.contains(char::is_numeric) && !is_used && found.value.len() < MOST {
                let is_again = self.prose.lower[..amount.range.start].contains(&format!(" {words}"));
                let again = if is_again { "another " } else { "" };
                found.value.push(format!("{again}{}", self.prose.quoted(&amount.range)));
                found.sources.push(source);
            }
        }
        let unfigured =
            regex!(r"\b(?:gain|earn|lose|receive|win|make|pay)s?\b[^.,\n]*\b(?:equal to|that much|as much)\b[^.,\n]*");
        for words in unfigured.find_iter(&self.prose.lower).take(MOST) {
            let source = self.prose.source(&words.range());
            if !used.iter().any(|other| overlap(other, &source)) {
                found.value.push(self.prose.quoted(&words.range()));
                found.sources.push(source);
            }
        }
        found
    }

    /// A coin that the game has and the basics do not.
    pub fn coins(&self) -> Backed<String> {
        const PRICED: &str = r"(?i:earns?|costs?|pays?)(?: you)? [\d,d]+ ?([A-Z]{1,2}[A-OQ-Z])\b";
        let coins = regex!(&format!(r"\d\)? ?((?i:{COINS}))\b|{PRICED}"));
        let mut found = Backed::<indexmap::IndexSet<String>>::default();
        for coin in coins
            .captures_iter(&self.paper.file.text()[self.part.section.range.clone()])
            .filter_map(|it| it.get(1).or(it.get(2)))
        {
            if found.value.insert(display::singular(&coin.as_str().to_lowercase())) {
                found.sources.push(super::text::shifted(coin.range(), self.part.section.range.start));
            }
        }
        let mut texts = self.paper.tables.iter().map(|table| table.span.text()).chain([&*self.paper.prose]);
        let is_mixed = found.value.len() > 1 || texts.any(|text| regex!(r"(?i)\d ?[csgp]p\b").is_match(text));
        let doubt =
            is_mixed.then(|| "There is more than one coin, and each of these is taken to be worth 1 gp.".into());
        Backed { value: Vec::from_iter(found.value).join(", "), sources: found.sources, doubt, is_confirmed: false }
    }

    /// A table of the section that is not rolled on, or one elsewhere whose column the section speaks of.
    pub fn picks(&self) -> Backed<Vec<Pick>> {
        let results = self.results().or(self.ladder());
        let cells =
            results.iter().flat_map(|table| table.rows.iter().take(100).flatten()).map(|cell| cell.text.to_lowercase());
        let said = cells.fold(self.prose.lower.clone(), |all, cell| all + " " + &cell);
        let around = self.paper.ancestors(self.part).next().map(|parent| &parent.section.range);
        let is_spoken_of = |table: &Table| {
            let title = Name::new(&table.title).words();
            let is_near = around.is_some_and(|range| range.contains(&table.span.range().start) && range.len() < 3000);
            tables::amount_columns(table).iter().any(|(place, unit)| {
                let column = display::singular(&table.columns[*place].name.words());
                let is_titled = title.split(' ').any(|word| word.len() > 3 && has(&said, &format!("{word} {column}")));
                is_titled || (is_near && *unit == Dimension::MONEY && !is_cost(&column) && has(&said, &column))
            })
        };
        let can_be = |table: &&std::sync::Arc<Table>| {
            results.is_none_or(|it| it.name != table.name)
                && !table.is_list
                && !tables::amount_columns(table).is_empty()
        };
        let own: Vec<_> =
            self.paper.tables_in(&self.part.section.range).filter(can_be).filter(|it| !tables::is_rolled(it)).collect();
        let other = || self.paper.tables.iter().filter(can_be).find(|table| is_spoken_of(table));
        let Some(table) = own.first().copied().or_else(other) else { return Backed::default() };
        let first = tables::picks(table, &self.paper.book).into_iter().next().map(|(pick, _)| pick);
        let mut found = Backed::from(Vec::from_iter(first), table.columns[0].header.span.range());
        match own.len() {
            0 => found.doubt(format!("“{}” is outside this section.", table.title)),
            1 => {}
            _ => found.doubt("This section has more than one table to choose from."),
        }
        found
    }

    pub fn stake(&self) -> Backed<Option<Stake>> {
        let sentences = self
            .prose
            .lines()
            .filter(|(_, words)| regex!(r"\b(?:stakes?|wagers?|(?:you|a|your|may|can) bets?)\b").is_match(words));
        let mut found = Backed::<Option<Stake>>::default();
        for (range, _) in sentences {
            let amounts: Vec<_> = self.prose.amounts_in(range).filter(|it| it.measure == Measure::Money).collect();
            let rule = |place: usize| amounts.get(place).and_then(|it| it.rule.clone()).unwrap_or_default();
            if found.value.as_ref().is_none_or(|stake| stake.usual.is_empty()) {
                let is_most = amounts.len() == 1
                    && regex!(r"up to|max|at most|no more").is_match(&self.prose.lower[range.clone()]);
                let (least, most) = if is_most { (String::new(), rule(0)) } else { (rule(0), rule(1)) };
                found = Backed::from(
                    Some(Stake { usual: rule(0), least, most, is_handed_over: false }),
                    self.prose.source(range),
                );
            }
        }
        let is_staked = regex!(r"(?i)\b(?:you|your|they|their|the) (?:bets?|stake[sd]?|wager(?:s|ed)?)\b");
        let mut cells = self.results().into_iter().flat_map(|table| table.rows.iter().take(100).flatten());
        if let Some(cell) = cells.find(|cell| found.value.is_none() && is_staked.is_match(&cell.text)) {
            found = Backed::from(Some(Stake::default()), cell.span.range());
        }
        if found.value.is_some() {
            found.doubt("Winnings may be on top of the stake, or may include it.");
        }
        found
    }

    fn column<'t>(terms: &'t Terms, fits: impl Fn(&Term) -> bool) -> Option<&'t Term> {
        terms.all.iter().find(|term| term.rule.starts_with("chosen") && fits(term))
    }

    pub fn complication(&self) -> Backed<(String, Vec<Step>)> {
        let is_chance =
            |_: &str, after: &str| regex!(r"^\s*chance[^.]*(?:complication|mishap|accident|trouble)").is_match(after);
        let mut found = Backed::<(String, Vec<Step>)>::default();
        found.value.0 = found.take(self.agreed(Measure::Share, is_chance));
        found.value.1.push(Step::Tally("complication".into()));
        let mut own = self.paper.tables_in(&self.part.section.range);
        let table = own.find(|table| tables::is_of_complications(table) && tables::is_rolled(table));
        let amounts = |table: &Table| {
            let cells = table.rows.iter().take(100).flat_map(|row| &row[1..table.written_columns()]);
            cells.flat_map(|cell| self.cell(cell, "", &self.plain).value).any(|step| matches!(step, Step::Amount(..)))
        };
        if let Some(table) = table.filter(|table| amounts(table)) {
            found.value.1.push(self.roll_on(table, None));
        } else if table.is_some() && !found.value.0.is_empty() {
            found.doubt("It is only counted: what its table's rows do is left out.");
        }
        found
    }

    pub fn track(&self, terms: &Terms) -> Backed<Track> {
        let is_goal = |before: &str, after: &str| {
            let counts = regex!(r"^[\s-]*(?:points? of )?(?:progress|successes|segments?|ticks?)").is_match(after);
            regex!(r"progress (?:reaches|of|is|equals|totals)\s*$").is_match(before)
                || (counts && regex!(r"need|requir|reach|accumulat|until|once|after|total of|\bat\b").is_match(before))
        };
        let column = Self::column(terms, |term| regex!(r"progress|successes|segments|points").is_match(&term.rule));
        let mut found = Backed::<Track>::default();
        found.value.goal =
            column.map_or_else(|| found.take(self.agreed(Measure::Number, is_goal)), |it| it.rule.clone());
        if let Some(source) = found.sources.first() {
            let end = source.end - self.part.section.range.start;
            let rest = end + regex!(r"^[^,.]*").find(&self.prose.lower[end..]).map_or(0, |it| it.end());
            found.value.reward =
                found.take(self.effects(&self.prose, &(rest..self.prose.sentence_at(end).end.max(rest)), "", terms));
        }
        found
    }
}

fn agreed(passage: &Passage, measure: Measure, fits: impl Fn(&str, &str) -> bool) -> Backed<String> {
    let mut found = Backed::<String>::default();
    for amount in passage.amounts.iter().filter(|amount| amount.measure == measure) {
        let sentence = passage.sentence_at(amount.range.start);
        let around = passage
            .lower
            .get(sentence.start..amount.range.start)
            .zip(passage.lower.get(amount.range.end..sentence.end));
        let Some((before, after)) = around.filter(|(before, after)| fits(before, after)) else { continue };
        // Money can be a rate, which is read with the cost.
        let is_rate = measure == Measure::Money && after.trim_start().starts_with("per ");
        let last = regex!(r"\w+\W*(?:\b(?:x|times|plus|minus)|[+×])\s*$").find(before);
        let next = regex!(r"^[\s,]*(?:[+×*]|- |(?:x|times|plus|minus|per|for (?:each|every)|multiplied|divided|or)\b)");
        let is_bound = regex!(r"^\s*or (?:more|higher|better|above)").is_match(after);
        if last.is_some() || (next.is_match(after) && !is_rate && !is_bound) {
            let start = last.map_or(amount.range.start, |it| sentence.start + it.start());
            let end = passage
                .phrase((amount.range.end + usize::from(after.starts_with(','))).min(sentence.end), sentence.end)
                .end;
            found.doubt(format!("This leaves out part of {}.", passage.quoted(&(start..end))));
        }
        let quoted = passage.quoted(&amount.range);
        match &amount.rule {
            None => found.doubt(format!("{quoted} is not one amount.")),
            Some(rule) if found.sources.is_empty() => found.value = rule.clone(),
            Some(rule) if *rule != found.value => found.doubt(format!("The text also says {quoted}.")),
            Some(_) => {}
        }
        found.sources.push(passage.source(&amount.range));
    }
    found
}
