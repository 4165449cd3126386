//! What changed in the text between two versions, and what that moved.

use super::notes::{STAND_IN, stand_ins};
use crate::chart::{Axis, BarSeries, Plot};
use crate::content::amounts::unsigned;
use crate::content::charts::add_charts;
use crate::content::columns::{add_list, table_of};
use crate::content::conclusions::clause;
use crate::content::phrases::{agreeing, capitalised, counted, joined, listed, names, only_if, place};
use crate::content::prose::{code, strong};
use crate::content::rulings::under_rulings;
use crate::content::strategies::action;
use crate::content::{Length, readings};
use crate::{Chart, Document, Text};
use downtime_analysis::compare::{Change, Comparison, Edit, Movement, Versions};
use downtime_analysis::{Action, Metric, Reading, Unit, distinct};
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::display::{Units, number_within};

const MOST_IN_BRIEF: usize = 24;
const MOST_CHARTED: usize = 12;
/// An edit of more lines or rows than this is counted, and not quoted.
const MOST_QUOTED: usize = 3;

pub fn add(document: &mut Document, comparison: &Comparison, found: &Versions, length: Length) {
    document.lead(text!("From {} to {}, {}", strong(&found.before), strong(&found.after), verdict(comparison, found)));
    add_charts(document, chart(&comparison.provenance.units, found).filter(|_| length.is_full()));
    match flips(found) {
        none if none.is_empty() && !found.moves.is_empty() => {
            document
                .paragraph("No verdict flips: whatever was tried still pays or loses, and finishes or not, as it did.");
        }
        flips => add_list(document, "Verdicts that flipped", flips),
    }
    add_list(document, "What changed", found.edits.iter().map(edit));
    let mut shown = Vec::from_iter(&found.moves);
    if !length.is_full() {
        let has_main =
            |it: &Action| found.moves.iter().any(|other| other.way.activity == it.activity && other.is_main());
        shown.retain(|it| it.is_main() || !has_main(&it.way));
        shown.truncate(MOST_IN_BRIEF);
    }
    moved(document, comparison, found, &shown);
    if !found.unclear.is_empty() {
        document.paragraph(format!("The trials cannot tell whether {} moved.", activities(&found.unclear)));
    }
    if !found.unstarted.is_empty() {
        let unstarted = activities(&found.unstarted);
        document
            .paragraph(format!("Not compared, as no character that was tried could start on it alone: {unstarted}."));
    }
    if shown.len() < found.moves.len() {
        let more = counted(found.moves.len() - shown.len(), "other figure");
        document.paragraph(text!("For {more} that moved, use {}.", code("--report")));
    }
}

fn measured(comparison: &Comparison) -> String {
    let money = comparison.provenance.units.money_noun();
    format!(
        "That covers the averages of {money}, time, stocks, numbers and tallies for the characters tried, and not their spread."
    )
}

fn verdict(comparison: &Comparison, found: &Versions) -> Text {
    let Some(first) = found.moves.first() else {
        let why =
            if found.edits.is_empty() { "no rule, table or ruling differs, and" } else { "the text differs, but" };
        let moved = if found.unclear.is_empty() { "moved" } else { "was seen to move" };
        return text!(
            "{why} nothing {moved} in the {} that both can run. {}",
            counted(found.cases, "case"),
            measured(comparison)
        );
    };
    let moved = distinct(found.moves.iter().map(|moved| moved.way.activity.words()));
    let [before, after] = [first.before, first.after].map(|it| strong(shown(&comparison.provenance.units, first, &it)));
    let (way, figure) = (action(&first.way), label(&comparison.provenance.units, &first.figure));
    let verb = if first.change.mean > 0.0 { "rises" } else { "falls" };
    let text = text!("{} {}.", names(&moved), agreeing(moved.len(), "moves", "move"));
    let text = text!("{} For {way}, {figure} {verb} from {} to {}.", text, before, after);
    comparison.verdicts.iter().map(|it| under_rulings(&it.robustness)).fold(text, Text::then)
}

fn edit(edit: &Edit) -> Text {
    let quoted = |texts: &[String]| listed(texts.iter().map(code));
    let part = if edit.kind == "table" { "row" } else { "line" };
    let what = match (edit.change, &edit.before[..], &edit.after[..]) {
        (Change::Added, ..) => "is new".into(),
        (Change::Removed, ..) => "is gone".into(),
        (_, [], []) => text!("has its {part}s in another order"),
        (_, old, new) if old.len().max(new.len()) > MOST_QUOTED => {
            text!("differs in {}", counted(old.len().max(new.len()), part))
        }
        (_, [], new) => text!("gains {}", quoted(new)),
        (_, old, []) => text!("loses {}", quoted(old)),
        (_, old, new) => text!("has {} in place of {}", quoted(new), quoted(old)),
    };
    text!("The {} {} {} ({}).", edit.kind, strong(&edit.name), what, place(&edit.line))
}

fn moved(document: &mut Document, comparison: &Comparison, found: &Versions, moves: &[&Movement]) {
    if moves.is_empty() {
        return;
    }
    let units = &comparison.provenance.units;
    let has_party = moves.iter().any(|it| it.characters.len() > 1);
    let whose = |moved: &Movement| match &moved.characters[..] {
        [only] if has_party => format!(", for a {only}"),
        _ => String::new(),
    };
    let name = |moved: &Movement| action(&moved.way) + &whose(moved) + only_if(moved.stand_in, STAND_IN);
    let table = table_of(moves.iter().enumerate())
        .left("Activity", |(place, it)| only_if(place == 0 || moves[place - 1].way != it.way, name(it)))
        .left("Figure", |(_, it)| capitalised(&label(units, &it.figure)))
        .right("Before", |(_, it)| shown(units, it, &it.before))
        .right("After", |(_, it)| shown(units, it, &it.after))
        .right("Change", |(_, it)| change(units, it));
    let levels = listed(comparison.levels.iter().map(u32::to_string));
    let levels = format!(" at {} {levels}", agreeing(comparison.levels.len(), "level", "levels"));
    let who = match comparison.classes.is_empty() {
        true => "is for a character with the starting numbers".to_owned(),
        false => format!("is averaged over the stock {}", listed(&comparison.classes)),
    };
    document.section("What moved").paragraph(format!(
        "An income is measured over a year, and anything else over one attempt. An activity named alone has its \
         default options, and {who}{}. Each other option is tried alone, by one character, and is shown where it makes \
         a difference.",
        only_if(!comparison.levels.is_empty(), levels),
    ));
    document.table(table.built);
    if !found.unmoved.is_empty() {
        document.paragraph(format!("Nothing moved in {}. {}", activities(&found.unmoved), measured(comparison)));
    }
    if moves.iter().any(|moved| moved.stand_in) {
        document.list(stand_ins(comparison));
    }
}

/// "dc=20, cheat=true".
pub fn options(action: &Action) -> String {
    joined(action.options.iter().map(|(name, value)| format!("{name}={}", value.text)), ", ")
}

fn activities(names: &[String]) -> Text {
    listed(names.iter().map(|name| name.replace('_', " ")))
}

/// Each activity that has gone from paying to losing, from finishing to not, or the other way.
fn flips(found: &Versions) -> Vec<Text> {
    let said = |it: &Movement| {
        let [was, is] = it.flip()?;
        Some(text!(
            "{}: the verdict was that {}, and is now that {}.",
            strong(capitalised(&action(&it.way))),
            clause(&was),
            clause(&is)
        ))
    };
    found.moves.iter().filter_map(said).take(MOST_CHARTED).collect()
}

fn label(units: &Units, figure: &Metric) -> String {
    match figure {
        Metric::PayWithGoods if units.money.is_some() => format!("the pay {}", units.per_period()),
        Metric::PayWithGoods => format!("gold {}", units.per_period()),
        Metric::PerWeek(name) => format!("{} {}", downtime_analysis::label(name), units.per_period()),
        Metric::Gain(name) => format!("the change in {}", downtime_analysis::label(name)),
        Metric::Duration => "time".to_owned(),
        Metric::Cost => "cost".to_owned(),
        Metric::Count(tally) => format!("“{tally}”"),
        _ => format!("the {}", readings::noun_for(figure)),
    }
}

/// What puts a weekly count in the rulebook's own period. Money's unit does that for itself.
fn scale(units: &Units, moved: &Movement) -> f64 {
    let is_weekly = matches!(moved.figure, Metric::PerWeek(_)) && moved.unit != Unit::GpPerWeek;
    if is_weekly { units.each_period(1.0) } else { 1.0 }
}

fn in_one_coin(units: &Units, moved: &Movement) -> Units {
    let axis = Axis::new("", readings::quantity(Some(moved.unit)));
    axis.units_for(units, [moved.before.mean, moved.after.mean].into_iter())
}

fn shown(units: &Units, moved: &Movement, value: &Estimate) -> String {
    readings::cell(&in_one_coin(units, moved), &Reading::of(value.scaled(scale(units, moved)), Some(moved.unit)))
}

/// "+2 gp (+10%)". A change from nothing, or across zero, has no percentage.
fn change(units: &Units, moved: &Movement) -> String {
    let sign = if moved.change.mean > 0.0 { "+" } else { "−" };
    let size = unsigned(moved.change);
    let scaled = size.scaled(scale(units, moved));
    let amount = Axis::new("", readings::quantity(Some(moved.unit))).show(
        &in_one_coin(units, moved),
        scaled.mean,
        scaled.margin(),
    );
    let amount = format!("{sign}{amount}");
    let is_share = moved.unit == Unit::Share;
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
    let name = if first.figure == Metric::PayWithGoods { capitalised(&units.money_noun()) } else { what.clone() };
    let x = Axis::new(name, readings::quantity(Some(first.unit)));
    // A party's average is never drawn beside one character's figure.
    let is_alike =
        |it: &&Movement| it.figure == first.figure && (it.characters.len() > 1) == (first.characters.len() > 1);
    let moves: Vec<&Movement> = found.moves.iter().filter(is_alike).take(MOST_CHARTED).collect();
    let series = |name: &String, value: fn(&Movement) -> f64| {
        BarSeries::new(name, moves.iter().map(|moved| value(moved) * scale(units, moved)).collect()).colour(name)
    };
    let series = vec![series(&found.before, |it| it.before.mean), series(&found.after, |it| it.after.mean)];
    let goes = |it: &Movement| {
        let [before, after] = [it.before, it.after].map(|value| shown(units, it, &value));
        format!("{} goes from {before} to {after}", action(&it.way))
    };
    let alt = format!("{what}, before and after: {}.", listed(moves.iter().map(|moved| goes(moved))));
    let categories = moves.iter().map(|moved| action(&moved.way)).collect();
    Some(Chart::new(format!("{what} for {}", goes(first)), alt, Plot::Bars { x, categories, series, stacked: false }))
}
