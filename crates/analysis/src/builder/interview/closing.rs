//! The last questions: what was left out, the game's coin and working day, and the activity's name.

use super::Interview;
use super::asking::{Blank, question};
use crate::builder::form::Choice;
use crate::builder::plan::{Backed, Plan};
use crate::builder::terms::{Term, Terms};
use crate::builder::text::{capitalised, regex};
use crate::builder::{coins as coin_names, is_taken, write};
use downtime_rules::language::Name;
use downtime_rules::quantity::Dimension;

impl Interview<'_> {
    /// An amount in the prose that no answer came from, or a chosen row's column that none names, must not be
    /// passed over in silence.
    pub(super) fn leftovers(&mut self, terms: &Terms, plan: &mut Plan) {
        let sources: Vec<_> = self.form.groups.iter().flat_map(|group| &group.sources).collect();
        let mut unused = self.proposer.amounts_outside(&sources);
        let rules = write::block(plan, None);
        let is_unused = |term: &&Term| term.dimension != Dimension::PLAIN && !rules.contains(&term.rule);
        let columns = terms.all.iter().filter(|term| term.rule.starts_with("chosen")).filter(is_unused);
        unused.value.extend(columns.map(|term| term.words.clone()));
        if unused.value.is_empty() {
            return;
        }
        let listed = unused.value.join(", ");
        unused.doubt(format!("Nothing above uses {listed}."));
        self.card(("rest", "Is anything left out?", None), &mut unused, |this, _| {
            let choices = vec![Choice::new("out", "Do not count, or are in my answers above")];
            this.choose(question("rest", "These", ""), choices, &mut "out".into());
            listed
        });
        plan.other_doubts.extend(unused.doubt);
    }

    /// How many hours make a day's work, for an activity that is timed in hours.
    pub fn working_day(&mut self, known: Option<&str>, plan: &mut Plan) -> String {
        let mut hours = known.map_or_else(|| Backed::new("8".to_owned()), |hours| Backed::confirmed(hours.into()));
        hours.doubt("Nobody works round the clock, so 8 is a guess. It holds for the whole document.");
        self.card(("hours", "How many hours make a day's work?", None), &mut hours, |this, hours| {
            this.words(question("hours", "Hours", "such as 8"), Blank::Missing, hours, |given| match given.parse() {
                Ok(hours @ 1..=24_u8) => Ok(hours.to_string()),
                _ => Err("Give a whole number from 1 to 24.".into()),
            });
            format!("{hours} hours")
        });
        plan.other_doubts.extend(hours.doubt);
        hours.value
    }

    /// The game's own words for its coin.
    pub fn coins(&mut self, mut coins: Backed<String>, plan: &mut Plan) {
        let book = &self.paper.book;
        self.card(("coin", "Does the game have a coin of its own?", None), &mut coins, |this, coins| {
            this.words(question("coin", "Its names", "such as cr, credit"), Blank::Skipped, coins, |given| {
                let is_usable = regex!(r"^[\w ,]+$").is_match(given)
                    && coin_names(given).iter().all(|it| book.units.contains_key(&**it));
                if is_usable {
                    Ok(given.into())
                } else {
                    Err("Give one word for each name, and none of the usual coins.".into())
                }
            });
            if coins.is_empty() { "No".into() } else { coins.clone() }
        });
        plan.other_doubts.extend(coins.doubt);
    }

    /// What the activity is called, and which of the `stocks` that it changes its results lead with, if any.
    pub fn naming(&mut self, name: &mut String, stocks: &[String], score: &mut String) {
        let (book, own) = (&self.paper.book, &self.part.section.activity);
        self.card(("name", "What is it called?", None), &mut Backed::confirmed(()), |this, ()| {
            this.words(question("name", "Name", ""), Blank::Missing, name, |given| match Name::new(given) {
                name if !crate::starter::is_word(&name) => Err("Start it with a letter.".into()),
                name if is_taken(&name, book, own) => Err("Another activity has that name.".into()),
                name => Ok(name.to_string()),
            });
            if !stocks.is_empty() {
                let choices = stocks.iter().map(|stock| Choice::new(stock, capitalised(&stock.replace('_', " "))));
                let choices = std::iter::once(Choice::new("", "Money")).chain(choices).collect();
                this.choose(question("score", "This document's results lead with", ""), choices, score);
            }
            name.clone()
        });
    }
}
