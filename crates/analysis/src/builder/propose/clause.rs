//! What becomes of each amount in one sentence: whether it is earned, lost, waited out or gained.

use std::ops::Range;

use super::passage::{Figure, Passage};
use crate::builder::plan::{Backed, Step, Verb};
use crate::builder::terms::{PURSE, Term, Terms};
use crate::builder::text::{enclosed, has, overlap, places, regex, shifted};
use downtime_rules::language::Name;
use downtime_rules::quantity::{Dimension, display};
use downtime_rules::rulebook::Measure;

/// Words of gain, which are captured, and then words of loss.
const VERBS: &str = concat!(
    r"\b(?:(earn|gain|wins?\b|winning|won\b|receiv|gets?\b|finds?\b|found|mak(?:e|ing)|nets?\b|netting|collect|recoup|",
    r"recuperat|recover|profit|sells?\b|sold|(?:are|is|get) paid|pays? you|payout|payoff|wage|income|worth|reward|",
    r"award|yield|catch|harvest|gather|learn|mark\b|add\b)|los[est]|losing|loose|pays?\b|paying|fined?\b|cost|spend|",
    r"spent|owe|robbed|stolen|bail\b|debt|forfeit|donat|bribe|charge|sacrific|tax|fees?\b|penalty|expense)"
);
/// What can stand between a share and the money that it is a share of.
const JOINS: &str =
    r"^\s*(?:(?:x|×|times|of|the|your|their|its|all|full|normal|usual|total|amount|money|you|are|is)\s*)*$";
/// The noun after a number, and any word after that.
const COUNTED: &str = concat!(
    r"^\s*(?:(?:points?|levels?|pieces?|units?|doses?|pounds?|lbs?\.?) of |extra |additional |more |new )*",
    r"([a-z]+)(?: ([a-z]+))?"
);
const NO_NOUN: &str =
    r"^(?:an?|random|and|or|to|on|in|of|for|the|bonus|penalty|damage|times?|per|more|x|if|with|from|but)$";

pub struct Clause<'p> {
    pub passage: &'p Passage,
    pub range: Range<usize>,
    pub header: &'p str,
    pub terms: &'p Terms<'p>,
    pub found: &'p mut Backed<Vec<Step>>,
    /// The words that have been counted or doubted.
    pub used: &'p mut Vec<Range<usize>>,
}

/// Whether the words before something say that there is none of it.
pub fn is_denied(before: &str) -> bool {
    regex!(r"(?:\b(?:no|nothing|without|not|never)|n['’]t)\s+(?:\w+\s+){0,2}$").is_match(before)
}

/// Whether the last telling word is one of gain, if there is one.
fn gains(words: &str) -> Option<bool> {
    Some(regex!(VERBS).captures_iter(words).last()?.get(1).is_some())
}

impl<'p> Clause<'p> {
    /// The rest of the sentence, on each side.
    fn around(&self, range: &Range<usize>) -> (&'p str, &'p str) {
        (&self.passage.lower[self.range.start..range.start], &self.passage.lower[range.end..self.range.end])
    }

    fn named_money(&self) -> impl Iterator<Item = &'p Term> + use<'p> {
        self.terms.all.iter().rev().filter(|term| term.dimension == Dimension::MONEY && term.written.is_none())
    }

    fn doubt(&mut self, range: &Range<usize>, doubt: &str) {
        self.found.doubt(format!("{} {doubt}.", self.passage.quoted(range)));
    }

    pub fn read(&mut self) {
        let mut figures: Vec<Figure> = self.passage.amounts_in(&self.range).cloned().collect();
        figures.extend(self.references(&figures));
        figures.sort_by_key(|figure| figure.range.start);
        let mut rest = figures.into_iter().peekable();
        while let Some(mut figure) = rest.next() {
            if let Some(next) = rest.next_if(|next| self.is_product(&figure, next)) {
                let rule = figure.rule.zip(next.rule).map(|(one, other)| format!("{} * {other}", enclosed(&one)));
                figure = Figure { range: figure.range.start..next.range.end, measure: Measure::Money, rule };
            }
            let Figure { range, measure, rule } = figure;
            self.used.push(range.clone());
            if let Some(count) = regex!(r"\w +([A-Z]\w+ +d\d+)$").captures(self.up_to_the_die(&range)) {
                self.found.doubt(format!("In “{}”, one die is taken.", &count[1]));
            }
            let is_named = !self.passage.lower[range.clone()].contains(char::is_numeric);
            match rule.map(|rule| self.scaled(&range, measure, rule)) {
                None => self.doubt(&range, "could be read in two ways, so it is not counted"),
                Some(_) if is_named && is_denied(self.around(&range).0) => {}
                Some(rule) => match measure {
                    Measure::Money => self.money(&range, rule),
                    Measure::Rate => self.money(&range, format!("{rule} * duration")),
                    Measure::Time => self.time(&range, rule),
                    Measure::Share => self.share(&range, &rule),
                    Measure::Number => self.number(&range, rule),
                },
            }
        }
        self.equal_to();
    }

    /// The sentence as far as an amount's first word, which may be a die that has its count in words: `Rank d6`.
    fn up_to_the_die(&self, range: &Range<usize>) -> &'p str {
        let length = self.passage.text[range.clone()].find(' ').unwrap_or(range.len());
        &self.passage.text[self.range.start..range.start + length]
    }

    /// `Half the stake`, `3 x your wages` and `your wages are doubled` are each one amount.
    fn is_product(&self, one: &Figure, next: &Figure) -> bool {
        let between = self.passage.lower.get(one.range.end..next.range.start).unwrap_or("?");
        let fits = match (one.measure, next.measure) {
            (Measure::Share, Measure::Money) | (Measure::Money, Measure::Share) => true,
            (Measure::Number, Measure::Money) => regex!(r"x|×|times").is_match(between),
            _ => false,
        };
        fits && regex!(JOINS).is_match(between)
    }

    /// With any `per level` or `a day` beside it.
    fn scaled(&mut self, range: &Range<usize>, measure: Measure, rule: String) -> String {
        let (before, after) = self.around(range);
        let next = regex!(r"^\s*(?:per|x|×|\*|times|for each)\s+(?:your |their |character )*level").find(after);
        let last = regex!(r"level\)?\s*(?:x|×|\*|times)\s*$").find(before);
        let last = last.map(|it| shifted(it.range(), self.range.start));
        if let Some(words) = next.map(|it| shifted(it.range(), range.end)).or(last) {
            self.used.push(words);
            return format!("{} * level", enclosed(&rule));
        }
        let said = regex!(r"^\s*(?:per |an? |/ ?)(\w+)").captures(after).map(|rate| rate[1].to_owned());
        let headed = || regex!(r"(?:per |/ ?)(\w+)|(dai|week|month)ly").captures(self.header);
        let headed = || headed().and_then(|it| Some(it.get(1).or(it.get(2))?.as_str().replace("dai", "day")));
        let Some(period) = said.or_else(headed).filter(|_| measure == Measure::Money) else { return rule };
        self.used.extend(regex!(r"^\s*per").find(after).map(|it| shifted(it.range(), range.end)));
        let is_time = self.terms.book.unit(&period).is_some_and(|unit| unit.dimension == Dimension::TIME);
        self.doubt(range, &format!("is for each {period}{}", if is_time { " of the time spent" } else { "" }));
        if is_time { format!("{} * duration / 1 {period}", enclosed(&rule)) } else { rule }
    }

    /// Money that is named and not written out: `your stake`, `the payout`.
    fn references(&self, written: &[Figure]) -> Vec<Figure> {
        let (words, mut found) = (&self.passage.lower[self.range.clone()], Vec::<Figure>::new());
        for term in self.named_money() {
            for place in term.also.iter().flat_map(|also| places(words, also)) {
                let range = shifted(place, self.range.start);
                // In `a reward of 5 gp` the word only says what the amount is.
                let names = |other: &Figure| {
                    let between = range.end.min(other.range.end)..range.start.max(other.range.start);
                    let between = self.passage.lower.get(between).unwrap_or_default();
                    other.measure == Measure::Money
                        && regex!(r"^\W*(?:of|is|are|in|as)?\s*$").is_match(between)
                        && !between.contains('+')
                };
                if !written.iter().any(names) && !found.iter().chain(written).any(|it| overlap(&it.range, &range)) {
                    found.push(Figure { range, measure: Measure::Money, rule: Some(term.rule.clone()) });
                }
            }
        }
        found
    }

    fn money(&mut self, range: &Range<usize>, mut rule: String) {
        let (before, after) = self.around(range);
        let is_signed = self.passage.lower[range.clone()].starts_with(['+', '-', '−', '–']);
        let loss = regex!(r"^\W*(?:in |is |are )?(?:fine|fee|lost|loss|debt|stolen|damages|penalty|bribe|confiscated)");
        let is_alone = self.passage.whole() == *range;
        // A header speaks only for an amount that has few words of its own.
        let is_terse = before.split_whitespace().count() <= 1;
        let is_pay = regex!(r"\b(?:pay|gold|gp|sp|money|value|price|loot|take|haul|offer|prize|tips)\b");
        let headed = || {
            gains(&regex!(r"\bpay\b").replace(self.header, ""))
                .or((is_alone && is_pay.is_match(self.header)).then_some(true))
        };
        let said = loss.is_match(after).then_some(false).or(gains(before));
        let is_gain = said.or(is_signed.then_some(true)).or_else(|| headed().filter(|_| is_terse));
        if is_signed && is_gain == Some(false) {
            self.doubt(range, "has a sign, and is called a loss as well");
        } else if has(before, "worth") || after.trim_start().starts_with("worth") {
            self.doubt(range, "is what something is worth, which may not be money in the purse");
        } else if is_gain.is_none() && rule == PURSE {
            return self.doubt(range, "is spoken of, and is left as it is");
        } else if is_gain.is_none() {
            self.doubt(range, "is not said to be won or lost");
        }
        if let Some(count) =
            self.terms.all.iter().find(|it| is_alone && is_quantity(&it.rule) && it.rule.starts_with("row"))
        {
            self.doubt(range, &format!("is taken as the price of each, and is multiplied by {}", count.words));
            rule = format!("{} * {rule}", count.rule);
        }
        let verb = if is_gain == Some(false) && !is_signed { Verb::Pay } else { Verb::Earn };
        self.found.value.push(Step::Amount(verb, rule));
    }

    fn time(&mut self, range: &Range<usize>, rule: String) {
        let (before, after) = self.around(range);
        let lost =
            regex!(r"\b(?:jail|imprison|los[et]|loose|spend|wait|miss|wast|takes?\b|delay|laid up|bedrid|l\w+ low)");
        let spent = regex!(r"^\s*(?:in|of) (?:jail|prison|service|labou?r|recovery|rest)|^\s*(?:lost|wasted|recover)");
        if lost.is_match(before) || spent.is_match(after) || regex!(r"time|delay|days|weeks").is_match(self.header) {
            self.found.value.push(Step::Amount(Verb::Wait, rule));
        } else {
            self.doubt(range, "is not counted as time lost");
        }
    }

    /// A share of nothing that is named is taken as one of the stake, of what the chosen row offers, or of the cost.
    fn share(&mut self, range: &Range<usize>, rule: &str) {
        let after = self.around(range).1;
        let cost = self.terms.named("outlay").filter(|_| regex!(r"spen[dt]|cost|invest|paid").is_match(after));
        match self.named_money().find(|term| term.rule == "stake" || term.is_payout()).or(cost) {
            Some(whole) => {
                let verb = if gains(self.around(range).0) == Some(false) { Verb::Pay } else { Verb::Earn };
                self.found.value.push(Step::Amount(verb, format!("{rule} * {}", whole.rule)));
                self.doubt(range, &format!("is taken as a share of {}", whole.words));
                if whole.rule == "outlay" {
                    self.found.doubt("If the cost comes back as well, add “+ what was spent”.");
                }
            }
            None => self.doubt(range, "is a share of something that was not found, so it is not counted"),
        }
    }

    fn number(&mut self, range: &Range<usize>, amount: String) {
        let (before, after) = self.around(range);
        let is_alone = self.range.start == 0 && before.trim().is_empty();
        let is_bare = is_alone && (after.trim().is_empty() || after.trim_start().starts_with(['(', '*']));
        let is_detail =
            regex!(r"^(?:dc|level|weight|bonus|modifier|cr|tier)\b").is_match(self.header) || is_quantity(self.header);
        if regex!(r"\b(?:roll|dc|dt|diff|difficulty)\s*(?:an? )?$").is_match(before) || (is_bare && is_detail) {
            return;
        }
        let is_noun = |word: &regex_lite::Match| !regex!(NO_NOUN).is_match(word.as_str());
        let words = regex!(COUNTED).captures(after);
        let [noun, next] = [1, 2].map(|place| words.as_ref().and_then(|words| words.get(place)).filter(is_noun));
        self.used.extend(noun.map(|noun| range.end..range.end + noun.end()));
        let headed = regex!(r"\b(?:gain|gained|earned|found|lost|of|the|number|result|outcome|reward)\b");
        let thing = noun.map(|it| it.as_str().into()).or_else(|| is_bare.then(|| headed.replace_all(self.header, "")));
        let thing =
            thing.map(|it| Name::new(&display::singular(it.trim()))).filter(|it| it.starts_with(char::is_alphabetic));
        // A verb that is far back is about something else, unless this is one of a list.
        let near = regex!(r"(?:\S+\s+){0,3}$").find(before).map_or("", |it| it.as_str());
        let is_listed = regex!(r"(?:,|\+|\band|\bplus)\s*$").is_match(before);
        let is_signed = self.passage.lower[range.clone()].starts_with(['+', '-', '−', '–']);
        let is_gain = gains(if is_listed { before } else { near }).or(is_signed.then_some(true));
        let is_gain = is_gain.or(is_alone.then(|| gains(self.header).unwrap_or(true)));
        let is_gain = is_gain.filter(|_| !before.ends_with(" by "));
        let Some((thing, gains)) = thing.zip(is_gain) else { return self.doubt(range, "is not counted") };
        if regex!(r"^(?:progress|success|segment|tick)").is_match(&thing) {
            let amount = if gains { amount } else { format!("-{}", enclosed(&amount)) };
            return self.found.value.push(Step::Amount(Verb::Progress, amount));
        } else if noun.and(next).is_some() {
            self.doubt(range, &format!("is taken as a count of “{thing}”"));
        }
        let thing = if matches!(&*thing, "exp" | "experience") { "xp" } else { &thing };
        self.found.value.push(Step::Stock { gains, amount, thing: thing.into() });
    }

    /// `A number of days in jail equal to the DC`, or `gold equal to twice the total`, or `a debt equal to
    /// that amount`.
    fn equal_to(&mut self) {
        let words = &self.passage.lower[self.range.clone()];
        if let Some(again) = regex!(r"equal to th(?:at|e same) (?:amount|sum)|(?:that|as) much again").find(words)
            && let Some(Step::Amount(Verb::Earn | Verb::Pay, rule)) = self.found.value.last().cloned()
            && let Some(is_gain) = gains(&words[..again.start()])
        {
            self.doubt(&shifted(again.range(), self.range.start), "is taken as the same amount once more");
            return self.found.value.push(Step::Amount(if is_gain { Verb::Earn } else { Verb::Pay }, rule));
        }
        let equal = regex!(r"\b(day|week|month|gold|[csgp]p)s?\b[a-z ]{0,20} equal to (.+?)(?:[,;]| and | or |$)");
        let Some(told) = equal.captures(words) else { return };
        if let Ok(count) = self.terms.rule(&told[2], Dimension::PLAIN) {
            let verb = match (self.terms.book.unit(&told[1]), gains(words)) {
                (Some(unit), _) if unit.dimension == Dimension::TIME => Verb::Wait,
                (_, Some(false)) => Verb::Pay,
                _ => Verb::Earn,
            };
            self.found.value.push(Step::Amount(verb, format!("{} * 1 {}", enclosed(&count), &told[1])));
        }
    }
}

/// Whether a column says how many of its row's thing there are.
fn is_quantity(column: &str) -> bool {
    regex!(r"(?:^|\.)(?:quantity|qty|amount|number|count|yield)$").is_match(column)
}
