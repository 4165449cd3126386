//! Every figure of every case.

use super::answer::one;
use super::cases::{Case, Cases};
use crate::content::amounts::{Wording, or_blank, range, spread};
use crate::content::columns::table_of;
use crate::content::counters;
use crate::content::phrases::{capitalised, chance_cell, joined, listed, only_if, share_with};
use crate::content::prose::{code, strong};
use crate::{Document, Table, Text};
use downtime_analysis::Counter;
use downtime_analysis::thresholds::exactly;
use downtime_engine::stats::Measure;
use downtime_engine::{Figures, TallyFigures};
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::display::{NamedUnit, Units, number};

/// More cases than this share their tables, and have no part of their own.
const MOST_TOLD_APART: usize = 6;

pub fn section(document: &mut Document, cases: &Cases) {
    if !cases.all.is_empty() {
        document.appendix(if cases.all.len() > 1 { "Case by case" } else { "In detail" });
    }
    let units = cases.units;
    if cases.all.len() > MOST_TOLD_APART {
        document.table(measures(&cases.all, units)).table(averages(&cases.all, units));
        return;
    }
    for case in &cases.all {
        if cases.all.len() > 1 {
            // Deep enough to stay out of the table of contents.
            document.heading(3, &case.name);
            document.paragraph(one(units, case));
        }
        document.paragraph(steps(units, case)).table(measures(std::slice::from_ref(case), units));
        document.table(stocks(case, units)).table(tallies(case, units, true));
    }
}

/// Steps in a row that do the same activity are told as one.
fn steps(units: &Units, case: &Case) -> Text {
    let all = Vec::from_iter(case.result.steps.iter().enumerate());
    let step = |alike: &[(usize, &String)]| {
        let begun: Option<f64> = alike.iter().map(|(index, _)| case.figures.attempts.get(*index)).sum();
        code(alike[0].1).plain(begun.map(|mean| format!(" ({} begun on average)", number(mean))).unwrap_or_default())
    };
    let (who, steps) = (capitalised(&case.result.character), listed(all.chunk_by(|a, b| a.1 == b.1).map(step)));
    let worked = case.figures.days_worked.map(|days| format!(" Time worked averages {}.", units.duration(days)));
    text!("The character is {}, attempting {}.{}", strong(who), steps, worked.unwrap_or_default())
}

/// The money and the time of a case that vary, each with its label and its unit.
fn varying<'a>(case: &Case<'a>, units: &Units) -> impl Iterator<Item = (String, &'a Measure, NamedUnit)> + use<'a> {
    let Figures { gold, net_worth, time_to_finish, .. } = case.figures;
    let coin = |measure: &Measure| units.money_unit(measure.mean.abs().max(measure.sd));
    let time = time_to_finish.as_ref().filter(|_| case.result.is_project());
    let purse = capitalised(&units.money_noun()) + only_if(case.has_loot(), " and loot");
    let rows = [
        Some((purse.clone(), gold, coin(gold))),
        net_worth.as_ref().map(|worth| (format!("{purse} with stock"), worth, coin(worth))),
        time.map(|time| ("Time, if finished".to_owned(), time, units.time_unit(time.mean))),
    ];
    rows.into_iter().flatten().filter(|(_, measure, _)| measure.min < measure.max)
}

fn measures(cases: &[Case], units: &Units) -> Table {
    let rows = Vec::from_iter(cases.iter().flat_map(|case| varying(case, units).map(move |row| (&case.name, row))));
    let table = table_of(&rows);
    if cases.len() > 1 { table.left("Case", |(name, _)| *name) } else { table }
        .left("Result", |(_, (label, ..))| label)
        .right("Average", |(_, (_, it, unit))| unit.show_with_margin(it.mean, it.estimate().margin()))
        .right("Middle trial", |(_, (_, it, unit))| or_blank(it.p50.map(|median| unit.show(median, 0.0))))
        .right("9 in 10 trials", |(_, (_, it, unit))| spread(unit, it))
        .right("Extremes", |(_, (_, it, unit))| range(unit, it.min, it.max))
        .built
}

/// A row for each case, with its stocks and tallies. Failures have a section of their own.
fn averages(cases: &[Case], units: &Units) -> Table {
    let told = |it: Counter| format!("{} {}", it.label(), counters::cell(units, &it, it.end.estimate()));
    table_of(cases.iter().filter(|case| !case.result.changed().is_empty()))
        .left("Case", |case| &case.name)
        .left("The average trial ends with", |case| {
            capitalised(&joined(case.result.changed().into_iter().map(told), "; "))
        })
        .built
}

/// The stocks and numbers that change.
pub fn stocks(case: &Case, units: &Units) -> Table {
    table_of(case.measures().into_iter().filter(|it| it.tally.is_none()))
        .left("Stock", |it| capitalised(&it.label()))
        .right("At the start", |it| counters::cell(units, &it, exactly(it.start)))
        .right("Average at the end", |it| counters::cell_with_margin(units, &it, it.end.estimate()))
        .right("9 in 10 trials", |it| counters::usual(units, &it))
        .built
}

/// The tallies that some trial counted, with or without the failures among them.
pub fn tallies(case: &Case, units: &Units, with_failures: bool) -> Table {
    let is_shown = |it: &&TallyFigures| it.any > 0.0 && (with_failures || it.kind != TallyKind::Failure || it.money);
    let shown = || case.figures.tallies.values().filter(is_shown);
    let unit = |it: &TallyFigures| counters::unit_for(units, it.dimension, it.count.mean);
    let average = |it: &TallyFigures| unit(it).show_with_margin(it.count.mean, it.count.estimate().margin());
    let first = |it: &TallyFigures| it.day.as_ref().map(|day| units.duration(day.estimate())).unwrap_or_default();
    table_of(shown())
        .left("Tally", |it| capitalised(&it.label))
        .right("Trials with it", |it| chance_cell(share_with(it, case.figures)))
        .right("Average in a trial", |it| average(it).trim_end().to_owned())
        .right("9 in 10 trials", |it| spread(&unit(it), &it.count))
        .right_if(shown().any(|it| it.day.is_some()), "First reached", first)
        .built
}
