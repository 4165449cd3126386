//! Before and after: what an edit changed, by how much, and which verdicts it flipped.

use super::cases::Cases;
use super::targets;
use crate::content::amounts::or_blank;
use crate::content::charts::{dot, dots};
use crate::content::columns::{grouped, table_of};
use crate::content::conclusions::clause;
use crate::content::phrases::{agreeing, capitalised, counted, joined, listed, only_if, quoted};
use crate::content::prose::strong;
use crate::content::readings;
use crate::content::rulings::setting;
use crate::{Chart, Document, Text};
use downtime_analysis::request::RunAnswer;
use downtime_analysis::run::{Run, Shift, shifts};
use downtime_analysis::thresholds::exactly;
use downtime_analysis::{ByFigure, Figure, Reading, distinct, label};
use downtime_engine::stats::Estimate;

const STATES: [&str; 2] = ["Before", "After"];
const MOST_CHARTED: usize = 6;

pub fn opening(before: &RunAnswer, after: &RunAnswer) -> Document {
    let (cases, all) = (Cases::new(&after.run), shifts(&before.run.cases, &after.run.cases));
    let mut document = Document::new("Before and after").with_units(cases.units.clone());
    document.colours = STATES.map(str::to_owned).into();
    let size = |it: &&Shift| it.change().zip(it.before).map(|(change, was)| -(change.mean / was.mean).abs());
    let mut moved = all.iter().filter(|it| size(it).is_some()).sorted_by_figure(|it| size(it).unwrap_or(0.0));
    let flips = flips(before, after, &all);
    let turned = if flips.is_empty() {
        "no verdict flips".to_owned()
    } else {
        format!("{} {}", counted(flips.len(), "verdict"), agreeing(flips.len(), "flips", "flip"))
    };
    document.headline(match (moved.len(), all.len()) {
        (0, _) if flips.is_empty() => "Nothing has changed that the trials show.".to_owned(),
        (1, 1) => format!("The {} {}, and {turned}.", noun(&after.run, moved[0]), direction(moved[0])),
        (some, all) => {
            format!("Of {}, {some} {}, and {turned}.", counted(all, "case"), agreeing(some, "moves", "move"))
        }
    });
    if let Some(most) = moved.first() {
        let said = only_if(moved.len() > 1, "at the most, ").to_owned() + &goes(&after.run, most);
        document.lead(text!("{}.{}", capitalised(&said), edits(&before.run, &after.run)));
        let metric = most.metric.clone();
        moved.retain(|it| it.metric == metric);
        document.chart(chart(&after.run, &moved[..moved.len().min(MOST_CHARTED)]));
    }
    document.list(flips);
    for own in grouped(all.iter().map(|it| (&it.metric, it))).values() {
        let cell = |it: &Shift, value: Option<Estimate>| {
            or_blank(value.map(|value| readings::cell(cases.units, &reading(&after.run, it, value))))
        };
        let change = |it: &Shift| match it.change() {
            Some(change) => format!("{}{}", only_if(change.mean > 0.0, "+"), cell(it, Some(change))),
            None => "none shown".to_owned(),
        };
        let table = table_of(own.iter().copied())
            .left(
                readings::heading(cases.units, &Figure::of(own[0].metric.clone()), Some(own[0].metric.unit())),
                |it| name(&after.run, it),
            )
            .right(STATES[0], |it| cell(it, it.before))
            .right(STATES[1], |it| cell(it, it.after))
            .right("Change", change);
        document.table(table.built);
    }
    document
}

fn name(run: &Run, shift: &Shift) -> String {
    run.cases[shift.case].name_among(&run.cases)
}

fn noun(run: &Run, shift: &Shift) -> String {
    readings::noun(&run.provenance.units, &Figure::of(shift.metric.clone()))
}

fn reading(run: &Run, shift: &Shift, value: Estimate) -> Reading {
    Reading::of(value, Some(shift.metric.unit_in(&run.cases[shift.case]).unwrap_or(shift.metric.unit())))
}

fn direction(shift: &Shift) -> &'static str {
    if shift.change().is_some_and(|change| change.mean > 0.0) { "rises" } else { "falls" }
}

/// "for “Work”, the pay rises from 10 gp a week to 20 gp a week".
fn goes(run: &Run, shift: &Shift) -> String {
    let phrase = |value: Option<Estimate>| {
        or_blank(value.map(|it| readings::phrase(&run.provenance.units, &reading(run, shift, it))))
    };
    let (name, from, to) = (quoted(&name(run, shift)), phrase(shift.before), phrase(shift.after));
    format!("for {name}, the {} {} from {from} to {to}", noun(run, shift), direction(shift))
}

/// The rulings that differ.
fn edits(before: &Run, after: &Run) -> String {
    let used = |run: &'_ Run| distinct(run.cases.iter().flat_map(|case| case.rulings.clone()));
    let old = used(before);
    let changed = Vec::from_iter(used(after).into_iter().filter_map(|new| {
        let was =
            old.iter().find(|it| (&it.rulebook, &it.name) == (&new.rulebook, &new.name) && it.value != new.value)?;
        Some(format!("{} went from {} to {}", label(&new.name), setting(&was.value), setting(&new.value)))
    }));
    only_if(!changed.is_empty(), format!(" {}.", capitalised(&listed(changed).to_string())))
}

fn flips(before: &RunAnswer, after: &RunAnswer, shifts: &[Shift]) -> Vec<Text> {
    let targets = after.review.targets.iter().filter_map(|new| {
        let old = before.review.targets.iter().find(|old| old.name == new.name && old.verdict != new.verdict)?;
        let (was, is) = (targets::word(old.verdict), strong(targets::word(new.verdict)));
        Some(text!("A target was {was}, and is now {}: {}.", is, targets::wanted(&after.run.provenance.units, new)))
    });
    let cases = shifts.iter().flat_map(|shift| {
        let name = strong(name(&after.run, shift));
        shift.flips.iter().map(move |[was, is]| {
            text!("{}: the verdict was that {}, and is now that {}.", name.clone(), clause(was), clause(is))
        })
    });
    targets.chain(cases).collect()
}

fn chart(run: &Run, moved: &[&Shift]) -> Chart {
    let rows = moved.iter().flat_map(|shift| {
        let states = STATES.into_iter().zip([shift.before, shift.after]);
        states.filter_map(|(state, value)| Some(dot(state, value?).colour(state).group(name(run, shift))))
    });
    let unit = reading(run, moved[0], exactly(0.0)).unit;
    let x = readings::axis(&run.provenance.units, &Figure::of(moved[0].metric.clone()), unit);
    let alt = format!("Before and after: {}.", joined(moved.iter().map(|it| goes(run, it)), "; "));
    Chart::new(capitalised(&goes(run, moved[0])), alt, dots(x, rows))
}
