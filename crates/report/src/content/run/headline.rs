//! The answer in a few words, from how the cases stand to each other.

use super::cases::{Case, Cases};
use crate::content::columns::grouped;
use crate::content::phrases::{agreeing, capitalised, counted, listed, only_if, quoted};
use downtime_analysis::run::{Change, Standing, deciding};
use downtime_analysis::{Metric, distinct, label};

/// The most names in a headline's list, and the most ways that its characters can differ.
const MOST_NAMED: usize = 3;
/// A lead of less than this share is narrow.
const CLOSE: f64 = 0.05;

/// With no full stop. `None` where there is nothing that can fairly be compared.
pub fn of(cases: &Cases) -> Option<String> {
    let mut standings = cases.foremost();
    standings.retain(|it| it.ranked.len() > 1);
    let first = *standings.first()?;
    let ranked = || standings.iter().flat_map(|it| &it.ranked).map(|&place| cases.at(place));
    if first.metric == Metric::Duration && ranked().all(|case| case.figures.finished.p == 0.0) {
        return None;
    }
    let story = Story { cases, standings: &standings, best: cases.at(first.ranked[0]) };
    match first.character {
        None if ranked().all(|case| case.result.strategy == story.best.result.strategy) => Some(story.of_characters()),
        None => None,
        Some(_) if standings.iter().all(|it| it.yardstick.is_some()) => story.against_the_yardstick(),
        Some(_) => story.whether_it_pays().or_else(|| Some(story.of_leaders())),
    }
}

struct Story<'s, 'a> {
    cases: &'s Cases<'a>,
    /// Each has two cases or more, and all are by the same figure.
    standings: &'s [&'s Standing],
    best: &'s Case<'a>,
}

fn some_of(names: Vec<String>, noun: &str) -> String {
    if names.len() > MOST_NAMED { counted(names.len(), noun) } else { listed(names).to_string() }
}

impl Story<'_, '_> {
    /// What it is to do better than another, and to do best, for one subject or several.
    fn verbs(&self, subjects: usize) -> (String, String) {
        let (s, is) = (agreeing(subjects, "s", ""), agreeing(subjects, "is", "are"));
        match (&self.standings[0].metric, self.best.result.lead()) {
            (Metric::Duration, _) if self.best.is_reliable() => {
                (format!("{is} quicker than"), format!("{is} quickest"))
            }
            (Metric::Duration, _) => (format!("{is} likelier to finish than"), format!("{is} likeliest to finish")),
            (_, Some(it)) => (format!("gain{s} more {} than", it.label()), format!("gain{s} the most {}", it.label())),
            _ if self.standings.iter().all(|it| self.cases.at(it.ranked[0]).rate().mean < 0.0) => {
                (format!("lose{s} less than"), format!("lose{s} least"))
            }
            _ => (format!("pay{s} more than"), format!("pay{s} best")),
        }
    }

    fn strategy(&self, place: usize) -> String {
        quoted(&self.cases.at(place).result.strategy)
    }

    fn characters(&self, standings: &[&Standing]) -> String {
        some_of(standings.iter().filter_map(|it| it.character.clone()).collect(), "character")
    }

    /// ", for both characters", where there are several.
    fn for_whom(&self) -> String {
        match self.cases.characters().len() {
            1 => String::new(),
            all if all > self.standings.len() => format!(", for {}", self.characters(self.standings)),
            2 => ", for both characters".to_owned(),
            _ => ", for every character".to_owned(),
        }
    }

    /// What all but the yardstick have in common: their strategy, or else their activity.
    fn subject(&self) -> Option<String> {
        let rivals = || self.standings.iter().flat_map(|it| it.rivals());
        let activities = distinct(rivals().map(|it| self.cases.at(it).result.plan.activity()));
        match (&distinct(rivals().map(|it| self.strategy(it)))[..], &activities[..]) {
            ([only], _) => Some(only.clone()),
            (_, [Some((_, activity))]) => Some(capitalised(&label(activity))),
            _ => None,
        }
    }

    /// ", with the right bait", where only some of the rivals are ahead.
    fn condition(&self) -> String {
        let ahead: usize = self.standings.iter().map(|it| it.ahead.len()).sum();
        let all: usize = self.standings.iter().map(|it| it.rivals().len()).sum();
        match deciding(self.standings, &self.cases.effects) {
            _ if ahead == all => String::new(),
            Some(Change::Option { name, is, .. }) if is.parse::<bool>().is_err() => format!(", with the right {name}"),
            _ => format!(", in {ahead} of the {all} ways tried"),
        }
    }

    fn against_the_yardstick(&self) -> Option<String> {
        let (first, more) = (self.standings[0], self.verbs(1).0);
        let mark = self.strategy(first.yardstick?);
        let (with, without): (Vec<&Standing>, Vec<_>) = self.standings.iter().partition(|it| !it.ahead.is_empty());
        let Some(subject) = self.subject() else {
            let ahead = distinct(with.iter().flat_map(|it| &it.ahead).map(|&it| self.strategy(it)));
            let is_same = self.standings.iter().all(|it| it.ahead.len() == ahead.len());
            let (more, whom) = (self.verbs(ahead.len().max(1)).0, self.for_whom());
            return Some(match ahead.len() {
                0 => format!("No strategy {more} {mark}{whom}"),
                _ if !is_same => self.of_leaders(),
                all if all == first.rivals().len() => format!("Every other strategy {} {mark}{whom}", self.verbs(1).0),
                _ => format!("{} {more} {mark}{whom}", some_of(ahead, "strategy")),
            });
        };
        let however = only_if(first.rivals().len() > 1, ", in every way tried");
        Some(match (&with[..], &without[..]) {
            (_, []) if self.condition().is_empty() => format!("{subject} {more} {mark}{however}{}", self.for_whom()),
            (_, []) => format!("{subject} {more} {mark}{}", self.condition()),
            ([], _) if without.iter().all(|it| it.behind.len() == it.rivals().len()) => {
                format!("{subject} falls short of {mark}{however}{}", self.for_whom())
            }
            ([], _) => format!("The trials do not show that {subject} {more} {mark}{}", self.for_whom()),
            _ => format!(
                "{subject} {more} {mark} for {}, but not for {}",
                self.characters(&with),
                self.characters(&without)
            ),
        })
    }

    /// For several ways to do one thing, of which some earn money and some lose it.
    fn whether_it_pays(&self) -> Option<String> {
        let are_mixed = self.standings.iter().all(|it| it.ranked.len() > 2 && !it.ahead.is_empty())
            && self.standings.iter().any(|it| !it.behind.is_empty());
        Some(format!("{} pays{}", self.subject().filter(|_| are_mixed)?, self.condition()))
    }

    fn is_close(&self, first: usize, next: usize) -> bool {
        let figure = |place| self.standings[0].metric.of(self.cases.at(place).result).map(|it| it.mean);
        self.standings.len() == 1
            && figure(first).zip(figure(next)).is_some_and(|(a, b)| (a - b).abs() < CLOSE * a.abs())
    }

    fn of_leaders(&self) -> String {
        let leading = |standing: &Standing| {
            let leaders = Vec::from_iter(standing.leaders.iter().map(|&it| self.strategy(it)));
            let (more, most) = self.verbs(leaders.len());
            match standing.ranked[..] {
                _ if standing.is_tie() => "The strategies come out level".to_owned(),
                [_, other] => format!("{} {more} {}", leaders[0], self.strategy(other)),
                [first, next, ..] if leaders.len() == 1 && self.is_close(first, next) => {
                    format!("{} {most}, just ahead of {}", leaders[0], self.strategy(next))
                }
                _ => format!("{} {most}", some_of(leaders, "strategy")),
            }
        };
        let groups = grouped(self.standings.iter().map(|it| (leading(it), *it)));
        let said = |place: usize| groups.get_index(place).map(|(said, own)| (said, self.characters(own)));
        match (said(0), said(1), groups.len()) {
            (Some((all, _)), None, _) => format!("{all}{}", self.for_whom()),
            (Some((one, whose)), Some((other, others)), 2) if self.standings.iter().all(|it| it.ranked.len() == 2) => {
                let is_tie = groups[0][0].is_tie();
                let (said, yes, no) = if is_tie { (other, others, whose) } else { (one, whose, others) };
                format!("{said} for {yes}, but not for {no}")
            }
            (Some((one, whose)), Some((other, others)), 2) => format!("{one} for {whose}. {other} for {others}"),
            _ => "The best strategy depends on the character".to_owned(),
        }
    }

    /// For one strategy, which several characters follow.
    fn of_characters(&self) -> String {
        let (standing, strategy) = (self.standings[0], self.strategy(self.best.place));
        let who = |places: &[usize]| {
            some_of(places.iter().map(|&it| self.cases.at(it).result.character.clone()).collect(), "character")
        };
        match (&standing.ahead[..], &standing.behind[..]) {
            _ if standing.is_tie() => format!("{strategy} comes out the same for every character"),
            ([_, ..], [_, ..]) => {
                format!("{strategy} pays for {}, but loses money for {}", who(&standing.ahead), who(&standing.behind))
            }
            _ => format!("{strategy} {} for {}", self.verbs(1).1, who(&standing.leaders)),
        }
    }
}
