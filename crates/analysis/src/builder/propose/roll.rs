//! What a section rolls, and where its results are.

use super::Proposer;
use super::outcomes::markers;
use crate::builder::paper::Part;
use crate::builder::plan::{Backed, Kind, OTHERWISE, Outcome, Roll, SUCCESS, Step, Verb};
use crate::builder::tables;
use crate::builder::terms::Terms;
use crate::builder::text::{overlap, regex};
use downtime_rules::rulebook::{Measure, Table};

impl Proposer<'_> {
    /// The first table of the section that is rolled on, unless it is only for complications.
    pub(super) fn results(&self) -> Option<&Table> {
        self.result_tables().next()
    }

    fn result_tables(&self) -> impl Iterator<Item = &Table> {
        let own = self.paper.tables_in(&self.part.section.range).map(|table| &**table);
        own.filter(|table| tables::is_rolled(table) && !tables::is_of_complications(table))
    }

    /// What happens once the time is spent.
    pub fn steps(&self, terms: &Terms) -> Backed<Vec<Step>> {
        let (mut found, own) = (self.first_steps(terms), &self.part.section);
        let is_inner = |it: &&Part| it.section.likely && it.section.id != own.id && own.range.contains(&it.own.start);
        if let Some(inner) = self.paper.parts.iter().find(is_inner) {
            found.doubt(format!("This may mix activities: “{}” can be picked by itself.", inner.section.title));
        }
        found
    }

    fn first_steps(&self, terms: &Terms) -> Backed<Vec<Step>> {
        let has_dc = !self.dc(terms).value.is_empty();
        let is_rolled = !self.total(terms).value.is_empty();
        let kind = match self.results() {
            Some(table) if tables::counts_successes(table) => Kind::Count,
            Some(table) if tables::is_by_degree(table) => Kind::Check,
            Some(_) => Kind::Total,
            None if let Some(table) = self.ladder() => return self.climb(table, terms),
            None if has_dc && self.checks().value.len() > 1 => Kind::Count,
            None if has_dc && is_rolled => Kind::Check,
            None if is_rolled && !markers(&self.prose, Kind::Total, 0).is_empty() => Kind::Total,
            None if is_rolled && let Some(found) = self.by_total(terms) => return found,
            None => return self.without_a_roll(terms),
        };
        let mut found = Backed::new(Vec::new());
        let roll = found.take(self.roll(kind, terms));
        found.value.push(Step::Roll(roll.into()));
        found
    }

    /// A table of DCs in which the highest that a check reaches gives the result, as nothing is said to be chosen.
    pub(super) fn ladder(&self) -> Option<&Table> {
        let is_chosen = regex!(r"choos|choice|chosen|pick|select|decide|depend|based on").is_match(&self.prose.lower);
        let mut own = self.paper.tables_in(&self.part.section.range).map(|table| &**table);
        own.find(|table| !is_chosen && tables::is_ladder(table) && tables::header(table, 0).contains("dc"))
    }

    fn climb(&self, table: &Table, terms: &Terms) -> Backed<Vec<Step>> {
        let mut found = Backed::from(Vec::new(), table.columns[0].header.span.range());
        let rung = Roll { totals: vec!["total".into()], table: table.name.to_string(), ..Roll::default() };
        let outcomes = vec![Outcome { when: SUCCESS.into(), steps: Backed::new(vec![Step::Roll(rung.into())]) }];
        let (totals, dc) = (vec![found.take(self.total(terms))], tables::lowest_rung(table));
        found.value.push(Step::Roll(Roll { kind: Kind::Check, totals, dc, outcomes, ..Roll::default() }.into()));
        found.doubt("The highest DC that the check reaches is taken to give the result.");
        found
    }

    /// `Earn gold equal to your check result`.
    fn by_total(&self, terms: &Terms) -> Option<Backed<Vec<Step>>> {
        let steps = self.gains(&terms.clone().with_total()).filter(|it| it.value.iter().any(Step::reads_total))?;
        let mut found = Backed::new(Vec::new());
        let (totals, outcomes) = (vec![found.take(self.total(terms))], vec![Outcome { when: OTHERWISE.into(), steps }]);
        found.value.push(Step::Roll(Roll { totals, outcomes, ..Roll::default() }.into()));
        Some(found)
    }

    /// What the first sentence that tells of a gain says, or else the money that the chosen row offers.
    fn gains(&self, terms: &Terms) -> Option<Backed<Vec<Step>>> {
        let verb = regex!(r"\b(?:(?:earn|gain|receive|win)s?|earning|gaining)\b");
        let told =
            self.prose.lines().filter_map(|(range, words)| Some(range.start + verb.find(words)?.start()..range.end));
        let is_gain = |step: &Step| matches!(step, Step::Amount(Verb::Earn, _) | Step::Stock { gains: true, .. });
        let said = told.map(|it| self.effects(&self.prose, &it, "", terms)).find(|it| it.value.iter().any(is_gain));
        let payout = terms.all.iter().find(|term| term.is_payout());
        said.or(payout.map(|term| Backed::new(vec![Step::Amount(Verb::Earn, term.rule.clone())])))
    }

    fn without_a_roll(&self, terms: &Terms) -> Backed<Vec<Step>> {
        let mut found = self.gains(terms).unwrap_or_default();
        found.doubt("No roll with results was found.");
        found
    }

    pub fn roll(&self, kind: Kind, terms: &Terms) -> Backed<Roll> {
        let mut found = Backed::new(Roll { kind, ..Roll::default() });
        found.value.totals =
            if kind == Kind::Count { found.take(self.checks()) } else { vec![found.take(self.total(terms))] };
        if kind != Kind::Total {
            found.value.dc = found.take(self.dc(terms));
        }
        if kind == Kind::Count && regex!(r"d\d").is_match(&found.value.dc) {
            found.doubt("The DC is rolled afresh for each check.");
        }
        match self.results().filter(|table| kind != Kind::Check || !tables::is_numbered(table)) {
            Some(table) => {
                found.value.table = table.name.to_string();
                found.sources.push(table.columns[0].header.span.range());
                if self.result_tables().nth(1).is_some() {
                    found.doubt("This section has more than one table to roll on.");
                }
            }
            None => {
                let markers = markers(&self.prose, kind, found.value.totals.len());
                let terms = if kind == Kind::Count { terms.clone() } else { terms.clone().with_total() };
                found.value.outcomes = self.outcomes(&self.prose, &markers, &terms);
                let is_untold = kind == Kind::Check && found.value.outcomes.iter().all(|it| it.when != SUCCESS);
                if let Some(mut steps) = self.gains(&terms).filter(|_| is_untold) {
                    steps.doubt("This is taken as what a success brings.");
                    found.value.outcomes.push(Outcome { when: SUCCESS.into(), steps });
                }
            }
        }
        let changes = regex!(concat!(
            r"[+-] ?\d+ (?:bonus|to|on|per|for|penalty)|bonus equal|advantage|re-?roll|replace|multipl\w+|",
            r"natural (?:1|20)"
        ));
        let is_new = |words: &regex_lite::Match| {
            !found.sources.iter().any(|used| overlap(used, &self.prose.source(&words.range())))
        };
        if let Some(words) = changes.find_iter(&self.prose.lower).find(is_new) {
            found.sources.push(self.prose.source(&words.range()));
            found.doubt(format!("The text also speaks of {}, which is left out.", self.prose.quoted(&words.range())));
        }
        found
    }

    fn dc(&self, terms: &Terms) -> Backed<String> {
        if let Some(term) = terms.all.iter().find(|term| regex!(r"\.(?:\w+_)?(?:dc|difficulty)$").is_match(&term.rule))
        {
            return Backed::new(term.rule.clone());
        }
        let told = regex!(r"\b(?:dc|dt|diff|difficulty)\b(?: of|[^.\d]{0,40}\b(?:is|equals)|:)?\s*$");
        self.agreed(Measure::Number, |before, _| told.is_match(before))
    }
}
