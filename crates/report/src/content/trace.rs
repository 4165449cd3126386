//! One trial, in words.

use super::phrases::sentence;
use crate::{Data, Document, Table, Text};
use downtime_analysis::trace::{Entry, Trace};
use downtime_rules::quantity::display::{Units, count_of, number};

/// The most letters of a rule that are quoted beside what it did.
const WIDEST_RULE: usize = 48;

pub fn document(trace: &Trace) -> Document {
    let mut document =
        Document::new(format!("One trial of {}, for {} (seed {})", trace.strategy, trace.character, trace.seed));
    if let Some(reason) = &trace.ineligible {
        document.lead(Text::new().strong(&trace.character).plain(" is not eligible. ").plain(sentence(reason)));
        return document;
    }
    let units = Units::default();
    let change = match trace.gold {
        0.0 => Text::from("no change in the purse"),
        gold => Text::from(if gold < 0.0 { "a loss of " } else { "a gain of " }).strong(coins(gold.abs())),
    };
    let ending = if trace.finished { "It finished after " } else { "It stopped after " };
    document.lead(Text::from(ending).strong(units.time(trace.days)).plain(", with ").then(change).plain("."));

    let mut table = Table::new().right("Day").right("Purse").left("What happens").left("Line").left("Rule");
    for (index, entry) in trace.entries.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| &trace.entries[before]).filter(|_| !entry.begins);
        if entry.begins && index > 0 {
            table.row([""]);
        }
        // A figure is shown only where it changes, so that the changes stand out.
        let fresh =
            |shown: fn(&Entry) -> String| Some(shown(entry)).filter(|now| before.map(shown).as_ref() != Some(now));
        let what = if entry.begins { Text::new().strong(&entry.what) } else { Text::from(&entry.what) };
        let line = fresh(|entry| format!("{}:{}", file_name(&entry.rule.file), entry.rule.line));
        let rule = fresh(|entry| shortened(&entry.rule.text));
        let [day, purse, line, rule] =
            [fresh(|entry| number(entry.day)), fresh(|entry| coins(entry.purse)), line, rule]
                .map(|cell| Text::from(cell.unwrap_or_default()));
        table.row([day, purse, what, line, rule]);
    }
    document.table(table);
    if trace.left_out > 0 {
        let more = count_of(trace.left_out as u64, "more line");
        document.paragraph(
            Text::from(format!("The trial goes on for {more}. Raise "))
                .flag("--lines", "“Lines”")
                .plain(" to see more."),
        );
    }
    document
}

/// A row for each line of the trace.
pub fn data(trace: &Trace) -> Data {
    let entries = || trace.entries.iter();
    Data::new()
        .numbers("day", entries().map(|entry| entry.day).collect())
        .numbers("purse", entries().map(|entry| entry.purse).collect())
        .flags("begins", entries().map(|entry| entry.begins).collect())
        .text("what", entries().map(|entry| entry.what.clone()).collect())
        .text("file", entries().map(|entry| entry.rule.file.clone()).collect())
        .integers("line", entries().map(|entry| entry.rule.line as i64).collect())
        .text("rule", entries().map(|entry| entry.rule.text.clone()).collect())
}

/// To the copper piece, so that a reader can check the sums.
fn coins(gp: f64) -> String {
    let is_whole = (gp - gp.round()).abs() < 0.005;
    format!("{} gp", downtime_rules::quantity::display::fixed(gp, if is_whole { 0 } else { 2 }))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn shortened(rule: &str) -> String {
    match rule.char_indices().nth(WIDEST_RULE) {
        Some((end, _)) => format!("{}…", rule[..end].trim_end()),
        None => rule.to_owned(),
    }
}
