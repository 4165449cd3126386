//! One trial, in words.

use serde_json::json;

use super::columns::data_of;
use super::phrases::{counted, joined, only_if, sentence, shortened};
use super::prose::{flag, strong};
use crate::{Data, Document, Table, Text};
use downtime_analysis::trace::{Entry, Trace, What};
use downtime_engine::Value;
use downtime_rules::quantity::display::{Units, number};
use downtime_rules::quantity::{Amount, Notation, Number, display};

/// The most letters of a rule that are quoted beside what it did.
const WIDEST_RULE: usize = 48;

pub fn document(trace: &Trace) -> Document {
    let mut document =
        Document::new(format!("One trial of {}, for {} (seed {})", trace.strategy, trace.character, trace.seed));
    if let Some(reason) = &trace.ineligible {
        document.lead(text!("{} is not eligible. {}", strong(&trace.character), sentence(reason)));
        return document;
    }
    let change = match trace.gold {
        0.0 => text!("no change in the purse"),
        gold => text!("a {} of {}", if gold < 0.0 { "loss" } else { "gain" }, strong(coins(&trace.units, gold.abs()))),
    };
    let ended = if trace.finished { "finished" } else { "stopped" };
    document.lead(text!("It {ended} after {}, with {}.", strong(trace.units.time(trace.days)), change));

    let mut table = Table::new().right("Day").right("Purse").left("What happens").left("Line").left("Rule");
    for (index, entry) in trace.entries.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| &trace.entries[before]).filter(|_| !entry.begins);
        if entry.begins && index > 0 {
            table.row([""]);
        }
        // A figure is shown only where it changes, so that the changes stand out.
        let fresh =
            |cell: &dyn Fn(&Entry) -> String| Text::from(only_if(before.map(cell) != Some(cell(entry)), cell(entry)));
        table.row([
            fresh(&|entry| number(entry.day)),
            fresh(&|entry| coins(&trace.units, entry.purse)),
            if entry.begins { strong(what(trace, entry)) } else { what(trace, entry).into() },
            fresh(&|Entry { rule, .. }| {
                format!("{}:{}", rule.file.rsplit(['/', '\\']).next().unwrap_or(""), rule.line)
            }),
            fresh(&|entry| shortened(&entry.rule.text, WIDEST_RULE)),
        ]);
    }
    document.table(table);
    let (page, pages) = (trace.page, trace.pages);
    if trace.left_out > 0 {
        let (more, next) = (counted(trace.left_out, "more line"), flag(&format!("--page {}", page + 1), "“Next”"));
        document
            .paragraph(text!("This is page {page} of {pages}. The trial goes on for {more}: {} shows the next.", next));
    } else if pages > 1 {
        document.paragraph(format!("This is the last of {pages} pages."));
    }
    document
}

pub fn json(trace: &Trace) -> serde_json::Value {
    let entry = |it: &Entry| json!({ "day": it.day, "purse": it.purse, "begins": it.begins, "what": what(trace, it), "rule": it.rule });
    let mut json = json!(trace);
    json["entries"] = trace.entries.iter().map(entry).collect();
    json
}

/// A row for each line of the trace.
pub fn data(trace: &Trace) -> Data {
    data_of(&trace.entries)
        .number("day", |entry| Some(entry.day))
        .number("purse", |entry| Some(entry.purse))
        .flag("begins", |entry| entry.begins)
        .text("what", |entry| what(trace, entry))
        .text("file", |entry| &entry.rule.file)
        .integer("line", |entry| entry.rule.line as i64)
        .text("rule", |entry| &entry.rule.text)
        .built
}

fn what(trace: &Trace, entry: &Entry) -> String {
    let shown = |value: &Value| match value {
        Value::Amount(amount) => trace.notation.write(amount),
        other => other.to_string(),
    };
    let size = |value: &Value| match value {
        Value::Amount(amount) if amount.number < Number::ZERO => {
            trace.notation.write(&Amount { number: &Number::ZERO - &amount.number, ..*amount })
        }
        other => shown(other),
    };
    let is_fall = |amount: &Value| amount.amount().is_ok_and(|amount| amount.number < Number::ZERO);
    match &entry.what {
        What::Begins(rulebook, activity) => format!("begins {rulebook}.{activity}"),
        What::Rolls { written, result: Value::Flag(true), .. } => format!("{written}: yes"),
        What::Rolls { written, result: Value::Flag(false), .. } => format!("{written}: no"),
        What::Rolls { result: result @ Value::Pool(_), .. } => format!("the dice show {result}"),
        What::Rolls { written, faces, result } if faces.len() == 1 => format!("{written}: {}", shown(result)),
        What::Rolls { written, faces, result } => format!("{written}: {} ({})", shown(result), joined(faces, ", ")),
        What::Calls { written, result } => format!("{written} comes to {}", shown(result)),
        What::Finds(row) => format!("finds {row}"),
        What::Sets(name, value) => format!("{name} is {}", shown(value)),
        What::Chooses(name, Value::Flag(yes)) => format!("chooses {name}: {}", if *yes { "yes" } else { "no" }),
        What::Chooses(name, value) => format!("chooses {name}: {}", shown(value)),
        What::Learns(skill) => format!("learns {}", skill.words()),
        What::Earns(amount) => format!("{} {}", if is_fall(amount) { "pays" } else { "earns" }, size(amount)),
        // With a working day, an hour of work and an hour of waiting differ, and only days measure both.
        What::Takes(Value::Amount(time)) if trace.notation.hour != Notation::default().hour => {
            format!(
                "takes {} {}",
                number(time.number.to_f64()),
                if time.number == Number::ONE { "day" } else { "days" }
            )
        }
        What::Takes(time) => format!("takes {}", shown(time)),
        What::Idles(reason) => format!("is idle, as {reason}"),
        What::Tallies(name, amount) if *amount == Value::whole(1) => format!("tallies {name}"),
        What::Tallies(name, amount) => format!("tallies {} of {name}", shown(amount)),
        What::Adds(name, by) => format!("{name} {} by {}", if is_fall(by) { "falls" } else { "rises" }, size(by)),
        What::Ends { finished: true } => "finishes".into(),
        What::Ends { finished: false } => "stops at the horizon".into(),
    }
}

/// To a hundredth of a coin, so that a reader can check the sums.
fn coins(units: &Units, gp: f64) -> String {
    let coin = units.money_unit(1.0);
    let digits = display::fixed(gp / coin.size, 2);
    format!("{digits} {}", if digits == "1" { coin.name.clone() } else { coin.plural() })
}
