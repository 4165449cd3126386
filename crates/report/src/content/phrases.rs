//! Phrases that several analyses share.

use super::amounts::{Wording, unsigned};
use super::prose::strong;
use crate::Text;
use downtime_analysis::thresholds::{is_gain, is_loss};
use downtime_engine::stats::{Estimate, Share};
use downtime_engine::{Figures, Line, TallyFigures};
use downtime_rules::quantity::display::{self, Units, count, count_of};

/// The most names that a sentence lists before it counts the rest.
const MOST_NAMED: usize = 4;

/// "a", "a and b", "a, b and c", or "a, b, c and 7 others", with each name in bold.
pub fn names<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Text {
    let mut items: Vec<Text> = names.into_iter().map(|name| strong(spoken(name.as_ref()))).collect();
    if items.len() > MOST_NAMED {
        let others = items.split_off(MOST_NAMED - 1).len();
        items.push(format!("{} others", count(others as u64)).into());
    }
    listed(items)
}

/// A name as a sentence has it: in quotation marks if its own commas would read as the sentence's.
pub fn spoken(name: &str) -> String {
    if name.contains(", ") { quoted(name) } else { name.to_owned() }
}

/// A name for where bold type cannot set it apart.
pub fn quoted(name: &str) -> String {
    format!("“{name}”")
}

/// "a, b and c".
pub fn listed<T: Into<Text>>(items: impl IntoIterator<Item = T>) -> Text {
    let items: Vec<Text> = items.into_iter().map(Into::into).collect();
    let last = items.len().saturating_sub(1);
    items.into_iter().enumerate().fold(Text::new(), |text, (index, item)| match index {
        0 => item,
        _ => text.plain(if index == last { " and " } else { ", " }).then(item),
    })
}

/// The form of a word that agrees with a count.
pub fn agreeing<'a>(count: usize, one: &'a str, several: &'a str) -> &'a str {
    if count == 1 { one } else { several }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A clause as a sentence, with its capital and its full stop.
pub fn sentence(clause: &str) -> String {
    let clause = capitalised(clause.trim());
    if clause.is_empty() || clause.ends_with(['.', '!', '?']) { clause } else { clause + "." }
}

/// With an ellipsis in place of whatever follows so many letters.
pub fn shortened(text: &str, letters: usize) -> String {
    text.char_indices().nth(letters).map_or(text.to_owned(), |(end, _)| format!("{}…", text[..end].trim_end()))
}

/// "rules.md, line 12".
pub fn place(line: &Line) -> String {
    format!("{}, line {}", line.file, line.line)
}

/// A label that could open a sentence, for the middle of one.
pub fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// "earns 14 gp a week", "loses 3 sp a week" or "breaks even", for one subject or several.
pub fn earning(units: &Units, rate: &Estimate, subjects: usize) -> Text {
    let (amount, verb) = (strong(units.pay(unsigned(*rate))), agreeing(subjects, "s", ""));
    match rate {
        _ if is_gain(rate) => text!("earn{verb} {}", amount),
        _ if is_loss(rate) => text!("lose{verb} {}", amount),
        _ if rate.se == 0.0 => text!("break{verb} even"),
        _ => text!("break{verb} even to within {}", units.rate_within(rate.margin() + rate.mean.abs(), rate.margin())),
    }
}

/// "3 cases".
pub fn counted(count: usize, noun: &str) -> String {
    count_of(count as u64, noun)
}

/// The words if they apply, and otherwise nothing.
pub fn only_if<T: Default>(applies: bool, words: T) -> T {
    if applies { words } else { T::default() }
}

pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

/// What [`chance_cell`] says of an event that no trial had.
pub const NONE_SEEN: &str = "none seen";

/// A chance, short enough for a table. "Never" and "100%" are kept for what is proven.
pub fn chance_cell(share: Share) -> String {
    match share.p {
        _ if share.is_never() => "never".to_owned(),
        0.0 => NONE_SEEN.to_owned(),
        _ => percentage(share),
    }
}

/// "45%" or "1 in 20,000". A sample in which every trial agreed gives only a bound, such as "over 99%".
pub fn percentage(share: Share) -> String {
    match share.p {
        0.0 if !share.is_never() => format!("under {}", display::share(share.high)),
        1.0 if share.low <= 0.999 => format!("over {}%", (100.0 * share.low).floor()),
        p if p > 0.999 && share.low < 1.0 => "over 99.9%".to_owned(),
        p => display::share_within(p, share.margin()),
    }
}

/// "45% of trials", "1 in 20,000 trials" or "every trial".
pub fn of_trials(share: Share) -> String {
    match percentage(share) {
        _ if share.low >= 1.0 => "every trial".to_owned(),
        _ if share.is_never() => "no trial".to_owned(),
        _ if share.p == 1.0 => "all of the trials that were run".to_owned(),
        _ if share.p == 0.0 => "none of the trials that were run".to_owned(),
        percent if percent.ends_with('%') => format!("{percent} of trials"),
        odds => format!("{odds} trials"),
    }
}

/// The share of trials that count a tally.
pub fn share_with(tally: &TallyFigures, figures: &Figures) -> Share {
    Share::new(tally.any, figures.trials.filter(|_| !tally.count.is_certain))
}

/// What a table has in place of the time of a project that too few trials finish.
pub fn finishing(finished: Share) -> String {
    match finished.p {
        _ if finished.is_never() => "none finish".to_owned(),
        0.0 => "none seen to finish".to_owned(),
        _ => format!("{} finish", percentage(finished)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_of_names_ends_in_a_count() {
        let first = |count: usize| names(&["a", "b", "c", "d", "e", "f"][..count]).to_string();
        assert_eq!([1, 2, 4, 6].map(first), ["a", "a and b", "a, b, c and d", "a, b, c and 3 others"]);
    }

    #[test]
    fn a_rate_whose_interval_holds_zero_breaks_even() {
        let said = |mean, se| earning(&Units::default(), &Estimate { mean, se }, 1).to_string();
        assert_eq!(said(14.04, 0.1), "earns 14 gp a week");
        assert_eq!(said(-0.3, 0.0), "loses 3 sp a week");
        assert_eq!(said(0.5, 1.3), "breaks even to within 3 gp a week");
    }
}
