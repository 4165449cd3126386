//! What changed in the text between two versions, and what that moved.

use indexmap::IndexSet;

use super::notes::{STAND_IN, stand_ins};
use crate::chart::{Axis, BarSeries, Plot};
use crate::content::phrases::{agreeing, capitalised, listed, names, place};
use crate::content::{plausible, readings};
use crate::{Chart, Document, Table, Text};
use downtime_analysis::compare::{Change, Comparison, Edit, Movement, Versions};
use downtime_analysis::measure::Reading;
use downtime_analysis::metric::Metric;
use downtime_analysis::metric::Unit;
use downtime_analysis::variant::Action;
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::display::{Units, count_of, number_within};

const MOST_IN_BRIEF: usize = 24;
const MOST_CHARTED: usize = 12;
/// An edit of more lines or rows than this is counted, and not quoted.
const MOST_QUOTED: usize = 3;

pub fn opening(document: &mut Document, comparison: &Comparison, found: &Versions) {
    let from = Text::from("From ").strong(&found.before).plain(" to ").strong(&found.after);
    let Some(first) = found.moves.first() else {
        let why =
            if found.edits.is_empty() { "no rule, table or ruling differs, and " } else { "the text differs, but " };
        let cases = count_of(found.cases as u64, "case");
        document.lead(from.plain(format!(", {why}nothing moved in the {cases} that both can run.")));
        return;
    };
    let moved: IndexSet<&str> = found.moves.iter().map(|moved| &*moved.way.activity).collect();
    let [before, after] = [first.before, first.after].map(|value| shown(&comparison.units, &first.figure, &value));
    let verb = if first.change.mean > 0.0 { "rises" } else { "falls" };
    let lead = from.plain(", ").then(names(&moved)).plain(agreeing(moved.len(), " moves. ", " move. "));
    let lead =
        lead.plain(format!("For {}, {} {verb} from ", typed(&first.way), label(&comparison.units, &first.figure)));
    let lead = lead.strong(before).plain(" to ").strong(after).plain(".");
    let tried = comparison.verdicts.iter().filter(|verdict| !verdict.robustness.tried.is_empty());
    document.lead(tried.fold(lead, |lead, it| lead.plain(" ").then(plausible::sentence(&it.robustness))));
}

pub fn brief(document: &mut Document, comparison: &Comparison, found: &Versions) {
    changed(document, found);
    let has_main =
        |it: &Movement| found.moves.iter().any(|other| other.way.activity == it.way.activity && other.is_main());
    let shown: Vec<&Movement> =
        found.moves.iter().filter(|it| it.is_main() || !has_main(it)).take(MOST_IN_BRIEF).collect();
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

fn moved(document: &mut Document, comparison: &Comparison, found: &Versions, moves: &[&Movement]) {
    if moves.is_empty() {
        return;
    }
    let units = &comparison.units;
    let mut table = Table::new().left("Activity").left("Figure").right("Before").right("After").right("Change");
    for (place, moved) in moves.iter().enumerate() {
        let is_new = place == 0 || moves[place - 1].way != moved.way;
        table.row([
            if is_new {
                format!("{}{}", typed(&moved.way), if moved.stand_in { STAND_IN } else { "" })
            } else {
                String::new()
            },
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

/// "dc=20, cheat=true".
pub fn options(action: &Action) -> String {
    action.options.iter().map(|(name, value)| format!("{name}={}", value.text)).collect::<Vec<_>>().join(", ")
}

fn typed(action: &Action) -> String {
    if action.options.is_empty() {
        action.activity.to_string()
    } else {
        format!("{} ({})", action.activity, options(action))
    }
}

fn label(units: &Units, figure: &Metric) -> String {
    match figure {
        Metric::PayWithGoods => format!("gold {}", units.per_period()),
        Metric::Duration => "time".to_owned(),
        Metric::Cost => "cost".to_owned(),
        Metric::Count(tally) => format!("“{tally}”"),
        _ => format!("the {}", readings::noun_for(figure)),
    }
}

fn shown(units: &Units, figure: &Metric, value: &Estimate) -> String {
    readings::cell(units, &Reading::of(*value, Some(figure.unit())))
}

/// "+2 gp (+10%)". A change from nothing, or across zero, has no percentage.
fn change(units: &Units, moved: &Movement) -> String {
    let sign = if moved.change.mean > 0.0 { "+" } else { "−" };
    let size = Estimate { mean: moved.change.mean.abs(), ..moved.change };
    let amount = Axis::new("", readings::measure(Some(moved.figure.unit()))).show(units, size.mean, size.margin());
    let amount = format!("{sign}{amount}");
    let is_share = moved.figure.unit() == Unit::Share;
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
    let name = if first.figure == Metric::PayWithGoods { "Gold" } else { &what };
    let x = Axis::new(name, readings::measure(Some(first.figure.unit())));
    let moves: Vec<&Movement> = found.moves.iter().filter(|it| it.figure == first.figure).take(MOST_CHARTED).collect();
    let series = |name: &String, value: fn(&Movement) -> f64| {
        BarSeries::new(name, moves.iter().map(|moved| value(moved)).collect()).colour(name)
    };
    let series = vec![series(&found.before, |it| it.before.mean), series(&found.after, |it| it.after.mean)];
    let goes = |it: &Movement| {
        let [before, after] = [it.before, it.after].map(|value| shown(units, &it.figure, &value));
        format!("{} goes from {before} to {after}", typed(&it.way))
    };
    let alt = format!("{what}, before and after: {}.", listed(moves.iter().map(|moved| goes(moved))));
    let categories = moves.iter().map(|moved| typed(&moved.way)).collect();
    Some(Chart::new(format!("{what} for {}", goes(first)), alt, Plot::Bars { x, categories, series, stacked: false }))
}
