//! What changed in the text between two versions, and what that moved.

use indexmap::IndexSet;

use super::notes::{STAND_IN, stand_ins};
use crate::chart::{Axis, BarSeries, Plot};
use crate::content::phrases::{agreeing, capitalised, listed, names, place};
use crate::content::plausible;
use crate::{Chart, Document, Table, Text};
use downtime_analysis::compare::{Change, Comparison, Edit, Figure, Move, Versions};
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::display::{Units, count_of, number_within, share};

const MOST_IN_BRIEF: usize = 24;
const MOST_CHARTED: usize = 12;
/// An edit of more lines or rows than this is counted, and not quoted.
const MOST_QUOTED: usize = 3;

pub fn opening(document: &mut Document, comparison: &Comparison, found: &Versions) {
    let from = Text::from("From ").strong(&found.before).plain(" to ").strong(&found.after);
    let Some(first) = found.moves.first() else {
        let why = if found.edits.is_empty() { "the rules are the same, and " } else { "the text differs, but " };
        let cases = count_of(found.cases as u64, "case");
        document.lead(from.plain(format!(", {why}nothing moved in the {cases} that both can run.")));
        return;
    };
    let moved: IndexSet<&String> = found.moves.iter().map(|moved| &moved.way.activity).collect();
    let [before, after] = [first.before, first.after].map(|value| shown(&comparison.units, &first.figure, &value));
    let verb = if first.change.mean > 0.0 { "rises" } else { "falls" };
    let lead = from.plain(", ").then(names(&moved)).plain(agreeing(moved.len(), " moves. ", " move. "));
    let lead = lead.plain(format!("For {}, {} {verb} from ", first.way, label(&comparison.units, &first.figure)));
    let lead = lead.strong(before).plain(" to ").strong(after).plain(".");
    let tried = comparison.verdicts.iter().filter(|verdict| !verdict.robustness.tried.is_empty());
    document.lead(tried.fold(lead, |lead, it| lead.plain(" ").then(plausible::sentence(&it.robustness))));
}

pub fn brief(document: &mut Document, comparison: &Comparison, found: &Versions) {
    changed(document, found);
    let has_main = |it: &Move| found.moves.iter().any(|other| other.way.activity == it.way.activity && other.is_main());
    let shown: Vec<&Move> = found.moves.iter().filter(|it| it.is_main() || !has_main(it)).take(MOST_IN_BRIEF).collect();
    moved(document, comparison, found, &shown);
    if shown.len() < found.moves.len() {
        let more = count_of((found.moves.len() - shown.len()) as u64, "other figure");
        document.paragraph(Text::from(format!("For {more} that moved, use ")).code("--report").plain("."));
    }
}

pub fn full(document: &mut Document, comparison: &Comparison, found: &Versions) {
    chart(&comparison.units, found).into_iter().fold(&mut *document, Document::chart);
    changed(document, found);
    moved(document, comparison, found, &Vec::from_iter(&found.moves));
}

fn changed(document: &mut Document, found: &Versions) {
    if !found.edits.is_empty() {
        document.section("What changed").list(found.edits.iter().map(edit));
    }
}

fn edit(edit: &Edit) -> Text {
    let quoted = |texts: &[String]| listed(texts.iter().map(|text| Text::new().code(text)));
    let part = if edit.kind == "table" { "row" } else { "line" };
    let what = match (edit.change, &edit.before[..], &edit.after[..]) {
        (Change::Added, ..) => "is new".into(),
        (Change::Removed, ..) => "is gone".into(),
        (_, [], []) => format!("has its {part}s in another order").into(),
        (_, old, new) if old.len().max(new.len()) > MOST_QUOTED => {
            format!("differs in {}", count_of(old.len().max(new.len()) as u64, part)).into()
        }
        (_, [], new) => Text::from("gains ").then(quoted(new)),
        (_, old, []) => Text::from("loses ").then(quoted(old)),
        (_, old, new) => Text::from("has ").then(quoted(new)).plain(" in place of ").then(quoted(old)),
    };
    let subject = Text::from(format!("The {} ", edit.kind)).strong(&edit.name);
    subject.plain(" ").then(what).plain(format!(" ({}).", place(&edit.line)))
}

fn moved(document: &mut Document, comparison: &Comparison, found: &Versions, moves: &[&Move]) {
    if moves.is_empty() {
        return;
    }
    let units = &comparison.units;
    let mut table = Table::new().left("Activity").left("Figure").right("Before").right("After").right("Change");
    for (place, moved) in moves.iter().enumerate() {
        let is_new = place == 0 || moves[place - 1].way != moved.way;
        table.row([
            if is_new { format!("{}{}", moved.way, if moved.stand_in { STAND_IN } else { "" }) } else { String::new() },
            capitalised(&label(units, &moved.figure)),
            shown(units, &moved.figure, &moved.before),
            shown(units, &moved.figure, &moved.after),
            change(units, moved),
        ]);
    }
    let how =
        Text::from("An income is measured over a year, and anything else over one attempt. An activity named alone ")
            .plain("has its default options, and is averaged over the stock ")
            .then(listed(&comparison.classes))
            .plain(agreeing(comparison.levels.len(), " at level ", " at levels "))
            .then(listed(comparison.levels.iter().map(u32::to_string)))
            .plain(". Each other option is tried alone, by one character, and is shown where it makes a difference.");
    document.section("What moved").paragraph(how).table(table);
    if !found.unmoved.is_empty() {
        document.paragraph(Text::from("Nothing moved in ").then(listed(&found.unmoved)).plain("."));
    }
    if moves.iter().any(|moved| moved.stand_in) {
        document.list(stand_ins(comparison));
    }
}

fn label(units: &Units, figure: &Figure) -> String {
    match figure {
        Figure::Eligible => "the share allowed to try".to_owned(),
        Figure::Finished => "the share that finish".to_owned(),
        Figure::GoldPerWeek => format!("gold {}", units.per_period()),
        Figure::Days => "time".to_owned(),
        Figure::Cost => "cost".to_owned(),
        Figure::Worth => "the worth of goods".to_owned(),
        Figure::Failures => "the count of failures".to_owned(),
        Figure::Count(tally) => format!("“{tally}”"),
    }
}

fn shown(units: &Units, figure: &Figure, value: &Estimate) -> String {
    let (mean, margin) = (value.mean + 0.0, value.margin());
    match figure {
        Figure::Eligible | Figure::Finished => share(mean),
        Figure::GoldPerWeek => units.money_within(units.each_period(mean), units.each_period(margin)),
        Figure::Days => units.time_within(mean, margin),
        Figure::Cost | Figure::Worth => units.money_within(mean, margin),
        Figure::Failures | Figure::Count(_) => number_within(mean, margin),
    }
}

/// "+2 gp (+10%)". A change from nothing, or across zero, has no percentage.
fn change(units: &Units, moved: &Move) -> String {
    let sign = if moved.change.mean > 0.0 { "+" } else { "−" };
    let size = Estimate { mean: moved.change.mean.abs(), ..moved.change };
    let amount = format!("{sign}{}", shown(units, &moved.figure, &size));
    let is_share = matches!(moved.figure, Figure::Eligible | Figure::Finished);
    if is_share || moved.before.low() <= 0.0 || moved.after.mean < 0.0 {
        return amount;
    }
    let percent = size.scaled(100.0 / moved.before.mean);
    format!("{amount} ({sign}{}%)", number_within(percent.mean, percent.margin()))
}

/// Before and after, for the figure that moved most.
fn chart(units: &Units, found: &Versions) -> Option<Chart> {
    let first = found.moves.first()?;
    let what = capitalised(&label(units, &first.figure));
    let x = match first.figure {
        Figure::Eligible | Figure::Finished => Axis::share(&what),
        Figure::GoldPerWeek => Axis::rate("Gold"),
        Figure::Days => Axis::time(&what),
        Figure::Cost | Figure::Worth => Axis::money(&what),
        Figure::Failures | Figure::Count(_) => Axis::number(&what),
    };
    let moves: Vec<&Move> = found.moves.iter().filter(|it| it.figure == first.figure).take(MOST_CHARTED).collect();
    let series = |name: &String, value: fn(&Move) -> f64| {
        BarSeries::new(name, moves.iter().map(|moved| value(moved)).collect()).colour(name)
    };
    let series = vec![series(&found.before, |it| it.before.mean), series(&found.after, |it| it.after.mean)];
    let goes = |it: &Move| {
        let [before, after] = [it.before, it.after].map(|value| shown(units, &it.figure, &value));
        format!("{} goes from {before} to {after}", it.way)
    };
    let alt = format!("{what}, before and after: {}.", listed(moves.iter().map(|moved| goes(moved))));
    let categories = moves.iter().map(|moved| moved.way.to_string()).collect();
    Some(Chart::new(format!("{what} for {}", goes(first)), alt, Plot::Bars { x, categories, series, stacked: false }))
}
