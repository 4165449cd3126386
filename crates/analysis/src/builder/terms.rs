//! Amounts in plain words, such as `half the Payoff` or `d20 + Charisma modifier`, and the rules that they stand for.

use super::skills::{self, TakenAs};
use super::text::{enclosed, places, regex};
use downtime_rules::language::Span;
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::{Measure, Mention, Rulebook, Sentence, Table};

pub const ANY_CHECK: &str = "check(best(skills))";
pub const PURSE: &str = "max(gold, 0 gp)";
/// What sentences call the money that a chosen row offers.
pub const PAYOUT: [&str; 9] = ["payout", "payoff", "loot", "reward", "wage", "value", "price", "earnings", "prize"];
const LONGEST: usize = 300;

/// Something that an amount can name.
#[derive(Clone, Debug)]
pub struct Term {
    pub words: String,
    /// Other words for it, in lower case.
    pub also: Vec<String>,
    pub rule: String,
    pub dimension: Dimension,
    /// For an amount in a row's sentence, how it is written there.
    pub written: Option<String>,
}

/// What can be named at some point of an attempt. A later term hides an earlier one.
#[derive(Clone)]
pub struct Terms<'a> {
    pub book: &'a Rulebook,
    pub all: Vec<Term>,
}

/// A rule as it is put together from left to right.
#[derive(Default)]
struct Sum {
    rule: String,
    /// The unit of the terms so far, and of the present product.
    units: (Option<Dimension>, Option<Dimension>),
    /// What comes before the next factor.
    operator: Option<&'static str>,
    is_mixed: bool,
}

impl Term {
    pub fn is_payout(&self) -> bool {
        self.rule.starts_with("chosen") && self.also.iter().any(|words| words == PAYOUT[0])
    }
}

impl<'a> Terms<'a> {
    pub fn new(book: &'a Rulebook) -> Self {
        let terms = Self { book, all: Vec::new() };
        terms
            .with(
                "a check with your best skill",
                &["best skill", "any skill", "skill check"],
                ANY_CHECK,
                Dimension::PLAIN,
            )
            .with(
                "your proficiency bonus",
                &["proficiency bonus", "proficiency"],
                "proficiency_bonus",
                Dimension::PLAIN,
            )
            .with("your hit die", &["largest hit die", "hit die"], "hit_die", Dimension::PLAIN)
            .with("your level", &["character level", "level"], "level", Dimension::PLAIN)
            .with("your purse", &["purse", "wealth", "remaining coin", "remaining gold"], PURSE, Dimension::MONEY)
    }

    pub fn with(mut self, words: &str, also: &[&str], rule: &str, dimension: Dimension) -> Self {
        let also = also.iter().map(|words| words.to_lowercase()).chain([words.to_lowercase()]).collect();
        self.all.push(Term { words: words.into(), also, rule: rule.into(), dimension, written: None });
        self
    }

    /// With the total of the attempt's own roll.
    pub fn with_total(self) -> Self {
        self.with("the total", &["total", "check result", "check total", "result"], "total", Dimension::PLAIN)
    }

    /// With each column of amounts in the row that a variable holds.
    pub fn with_row(mut self, table: &Table, variable: &str) -> Self {
        for (place, dimension) in super::tables::amount_columns(table) {
            let column = &table.columns[place];
            let header = column.header.text.split(['(', '*']).next().unwrap_or_default().trim();
            let is_taken = self.all.iter().any(|term| term.also.contains(&format!("the {}", header.to_lowercase())));
            let words = if is_taken { format!("the {header} in {}", table.title) } else { format!("the {header}") };
            let also = if is_taken { Vec::new() } else { vec![header] };
            self = self.with(&words, &also, &format!("{variable}.{}", column.name), dimension);
        }
        self
    }

    /// With each amount of a sentence: `the money`, and then `the 2nd money`.
    pub fn with_gaps(mut self, sentence: &Sentence) -> Self {
        for amount in sentence.amounts.iter().filter(|amount| amount.value.is_ok()) {
            let noun = amount.measure.word();
            let words = match &amount.gap[noun.len()..] {
                "" => format!("the {noun}"),
                "2" => format!("the 2nd {noun}"),
                "3" => format!("the 3rd {noun}"),
                place => format!("the {place}th {noun}"),
            };
            let written = &sentence.text[amount.range.clone()];
            // An amount that is typed as the row has it stays the row's, so that editing the table changes it.
            let is_alone = sentence.amounts.iter().filter(|other| other.written == amount.written).count() == 1;
            self = self.with(
                &words,
                &Vec::from_iter(is_alone.then_some(written)),
                &amount.gap,
                amount.measure.dimension(),
            );
            self.all.last_mut().into_iter().for_each(|term| term.written = Some(written.into()));
        }
        self
    }

    pub fn named(&self, rule: &str) -> Option<&Term> {
        self.all.iter().rfind(|term| term.rule == rule)
    }

    pub fn in_words(&self, rule: &str) -> String {
        self.worded(rule, |term| &term.words)
    }

    /// The same, with a sentence's amounts as it writes them.
    pub fn in_figures(&self, rule: &str) -> String {
        self.worded(rule, |term| term.written.as_ref().unwrap_or(&term.words))
    }

    fn worded(&self, rule: &str, word: impl Fn(&Term) -> &String) -> String {
        let parts = regex!(r"check\(best\(skills\)\)|max\(gold, 0 gp\)|\b[a-z][\w.]*(?:\([\w.]+\))?");
        let rule = regex!(r" \* duration / 1 (\w+)").replace_all(rule, " per $1");
        let named = parts.replace_all(&rule, |part: &regex_lite::Captures| {
            self.named(&part[0]).map_or(part[0].to_owned(), |term| word(term).clone())
        });
        let words = skills::in_words(&named, self.book).replace('*', "×");
        regex!(r"(%|half|quarter|tenth|share) × (the|your|what)").replace_all(&words, "$1 of $2").into_owned()
    }

    /// An amount that was written out, as a rule writes it.
    pub fn literal(&self, amount: &Mention) -> Option<String> {
        let written = amount.written.replace(" percent", "%").replace(" %", "%");
        let written = regex!(r"^(\d{1,3}),(\d{3} )").replace(&written, "$1$2").into_owned();
        let simple = regex!(r"^(?:\d*d)?\d+(?:%| ([a-z]+))$").captures(&written);
        let keeps = simple.is_some_and(|it| it.get(1).is_none_or(|unit| self.book.unit(unit.as_str()).is_some()));
        amount.value_in_words().map(|words| if keeps { written.clone() } else { words })
    }

    /// The rule that some words stand for, or what is wrong with them.
    pub fn rule(&self, words: &str, wanted: Dimension) -> Result<String, String> {
        if words.len() > LONGEST {
            return Err(format!("Keep it to {LONGEST} letters."));
        }
        let text = words.to_lowercase().replace(['−', '–'], "-");
        let text = regex!(r"\bnight(s?)\b").replace_all(&text, "day$1");
        let text = regex!(r"(\d)[ -]in[ -](\d)").replace_all(&text, "$1 divided by $2");
        let text = regex!(r"(^|[\s)a-z])([-+])").replace_all(&text, "$1$2 ");
        let (text, edge) = match regex!(r",? with (?:dis)?advantage\s*$").find(&text) {
            Some(edge) => (&text[..edge.start()], edge.as_str().trim_start_matches(',').trim_end()),
            None => (&*text, ""),
        };
        let (rule, found) = self.sum(text, wanted)?;
        // As in XP for what was spent: money that is named counts as so many of the coin that results are in.
        if (found, wanted) == (Dimension::MONEY, Dimension::PLAIN) && !text.contains(char::is_numeric) {
            return Ok(format!("{} / 1 {}", enclosed(&rule), self.book.report_money.as_deref().unwrap_or("gp")));
        }
        if found != wanted && rule != "0" {
            let example = match wanted {
                Dimension::MONEY => "25 gp",
                Dimension::TIME => "5 days",
                _ => "2d6",
            };
            return Err(format!("That is {}, and this needs {}, such as {example}.", found.noun(), wanted.noun()));
        }
        Ok(if edge.is_empty() { rule } else { enclosed(&rule) + edge })
    }

    fn sum(&self, text: &str, wanted: Dimension) -> Result<(String, Dimension), String> {
        let (amounts, named) = (self.book.amounts_in(text, &Span::default()), skills::named_in(text, self.book));
        let (mut sum, mut outer, mut at) = (Sum::default(), Vec::new(), 0);
        while let Some(word) = regex!(r"[a-z0-9'’]+|[^\s,]").find_at(text, at) {
            let (start, rest) = (word.start(), &text[word.start()..]);
            let amount = amounts.iter().find(|amount| amount.range.start == start);
            let skill = named.iter().find(|named| named.range.start == start);
            let longest = amount.map(|it| it.range.end).max(skill.map(|it| it.range.end)).unwrap_or(start);
            let spelt = self.all.iter().flat_map(|term| term.also.iter().map(move |words| (term, words)));
            let starting =
                spelt.filter_map(|(term, words)| Some((term, places(rest, words).next().filter(|it| it.start == 0)?)));
            let term = starting.max_by_key(|(_, place)| place.end).filter(|(_, place)| start + place.end >= longest);
            at = longest.max(word.end());
            if let Some((term, place)) = term {
                at = start + place.end;
                sum.operator.take_if(|operator| *operator == "per");
                sum.factor(&term.rule, term.dimension);
            } else if let Some(skill) = skill {
                let usual = if sum.rule.is_empty() { TakenAs::Check } else { TakenAs::Modifier };
                sum.factor(&skill.rule(usual, self.book), Dimension::PLAIN);
            } else if let Some(amount) = amount {
                let unclear =
                    || format!("“{}” could be read in two ways. Write it out, with brackets.", amount.written);
                let (rule, is_divisor) =
                    (self.literal(amount).ok_or_else(unclear)?, matches!(sum.operator, Some("/" | "per")));
                let is_whole = is_divisor && rule.contains(['*', '/'])
                    || text[start..].starts_with('(')
                        && amount.measure == Measure::Number
                        && rule.contains(['+', '-'])
                        && !rule.starts_with('(');
                sum.factor(&if is_whole { format!("({rule})") } else { rule }, amount.measure.dimension());
            } else if let Some(unit) = self.book.unit(word.as_str()).filter(|_| !sum.rule.is_empty()) {
                if sum.operator.take_if(|it| matches!(*it, "per" | "/")).is_some() {
                    self.named("duration")
                        .filter(|_| unit.dimension == Dimension::TIME)
                        .ok_or("That cannot be a rate.")?;
                    sum.factor(&format!("duration / 1 {}", word.as_str()), Dimension::PLAIN);
                } else {
                    sum.factor(&format!("1 {}", word.as_str()), unit.dimension);
                }
            } else {
                match word.as_str() {
                    "(" => outer.push(std::mem::take(&mut sum)),
                    ")" => {
                        let inner = std::mem::replace(&mut sum, outer.pop().ok_or("A bracket is never opened.")?);
                        let (rule, dimension) = inner.finish()?;
                        sum.factor(&format!("({rule})"), dimension);
                    }
                    "+" | "plus" | "and" => sum.operator = Some("+"),
                    "-" | "minus" | "less" => sum.operator = Some("-"),
                    "x" | "×" | "*" | "times" => sum.operator = Some("*"),
                    "/" | "÷" | "divided" => sum.operator = Some("/"),
                    "per" | "each" | "every" => sum.operator = Some("per"),
                    "a" | "an" if sum.operator.is_none() && !sum.rule.is_empty() => sum.operator = Some("per"),
                    "a" | "an" | "the" | "of" | "your" | "by" | "all" | "roll" | "dc" | "." => {}
                    other if wanted == Dimension::TIME => {
                        return Err(format!(
                            "“{other}” is not known here. Say how long it is in hours, days or weeks."
                        ));
                    }
                    other => {
                        let known = Vec::from_iter(self.all.iter().rev().map(|term| &*term.words)).join(", ");
                        return Err(format!("“{other}” is not known here. Use numbers, dice, a skill or: {known}."));
                    }
                }
            }
        }
        if outer.is_empty() { sum.finish() } else { Err("A bracket is never closed.".into()) }
    }
}

impl Sum {
    /// Factors side by side are multiplied, as in `half the stake`.
    fn factor(&mut self, rule: &str, dimension: Dimension) {
        let operator = self.operator.take().map_or("*", |it| if it == "per" { "/" } else { it });
        if matches!(operator, "+" | "-") {
            self.end_term();
        }
        let so_far = self.units.1.unwrap_or_default();
        self.units.1 = Some(if operator == "/" { so_far.over(dimension) } else { so_far.times(dimension) });
        self.rule = match (&*self.rule, operator) {
            ("", "-") => format!("-{rule}"),
            ("", _) => rule.to_owned(),
            (before, _) => format!("{before} {operator} {rule}"),
        };
    }

    fn end_term(&mut self) {
        let (terms, product) = self.units;
        self.is_mixed |= terms.zip(product).is_some_and(|(terms, product)| terms != product);
        self.units = (product.or(terms), None);
    }

    fn finish(mut self) -> Result<(String, Dimension), String> {
        self.end_term();
        match self.units.0 {
            _ if self.is_mixed => Err("Its parts are in different units. Give each one its coin or its time.".into()),
            Some(dimension) if self.operator.is_none() => Ok((self.rule, dimension)),
            _ => Err("An amount is missing.".into()),
        }
    }
}
