//! Every figure of every case.

use super::answer::{one_earner, one_project};
use super::cases::{Case, Cases};
use super::tables::spread;
use crate::content::phrases::{capitalised, chance_cell, listed, range, share_with};
use crate::{Block, Document, Table, Text};
use downtime_engine::TallyFigures;
use downtime_engine::stats::Measure;
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::display::{BLANK, NamedUnit, Units, number};

pub fn section(document: &mut Document, cases: &Cases) {
    if !cases.all.is_empty() {
        document.section(if cases.all.len() > 1 { "Case by case" } else { "In detail" });
    }
    let units = cases.units;
    for case in &cases.all {
        if cases.all.len() > 1 {
            // Deep enough to stay out of the table of contents.
            document.push(Block::Heading { level: 3, text: case.name.clone() });
            document.paragraph(if case.is_project() { one_project(units, case) } else { one_earner(units, case) });
        }
        document.paragraph(steps(units, case)).table(measures(case, units)).table(tallies(case, units, true));
    }
}

fn steps(units: &Units, case: &Case) -> Text {
    let step = |(index, step): (usize, &String)| {
        let attempts = case.figures.attempts.get(index).map(|mean| format!(" ({} begun on average)", number(*mean)));
        Text::new().code(step).plain(attempts.unwrap_or_default())
    };
    let worked = case
        .figures
        .days_worked
        .map(|days| format!(" Time worked averages {}.", units.time_within(days.mean, days.margin())));
    let who = Text::from("The character is ").strong(capitalised(&case.result.character)).plain(", attempting ");
    who.then(listed(case.result.steps.iter().enumerate().map(step))).plain(".").plain(worked.unwrap_or_default())
}

fn measures(case: &Case, units: &Units) -> Table {
    let figures = case.figures;
    let coin = |measure: &Measure| units.money_unit(measure.mean.abs().max(measure.sd));
    let rows = [
        Some(("Gold", &figures.gold, coin(&figures.gold))),
        figures.net_worth.as_ref().map(|worth| ("Gold with stock", worth, coin(worth))),
        figures
            .time_to_finish
            .as_ref()
            .filter(|_| case.is_project())
            .map(|time| ("Time, if finished", time, units.time_unit(time.mean))),
    ];
    let mut table =
        Table::new().left("Result").right("Average").right("Middle trial").right("9 in 10 trials").right("Extremes");
    for (label, measure, unit) in rows.into_iter().flatten().filter(|(_, measure, _)| measure.min < measure.max) {
        let middle = measure.p50.map_or(BLANK.to_owned(), |median| unit.show(median, 0.0));
        let average = unit.show_with_margin(measure.mean, measure.estimate().margin());
        table.row([label.to_owned(), average, middle, spread(&unit, measure), range(&unit, measure.min, measure.max)]);
    }
    table
}

/// The tallies that some trial counted, with or without the failures among them.
pub fn tallies(case: &Case, units: &Units, with_failures: bool) -> Table {
    let is_shown =
        |tally: &&TallyFigures| tally.any > 0.0 && (with_failures || tally.kind != TallyKind::Failure || tally.money);
    let shown: Vec<&TallyFigures> = case.figures.tallies.values().filter(is_shown).collect();
    let mut table =
        Table::new().left("Tally").right("Trials with it").right("Average in a trial").right("9 in 10 trials");
    if shown.iter().any(|tally| tally.day.is_some()) {
        table = table.right("First reached");
    }
    for tally in shown {
        let unit = if tally.money { units.money_unit(tally.count.mean) } else { NamedUnit::new("", 1.0) };
        let first = tally.day.as_ref().map(|day| units.time_within(day.mean, day.estimate().margin()));
        let cells = [
            capitalised(&tally.label),
            chance_cell(share_with(tally, case.figures)),
            unit.show_with_margin(tally.count.mean, tally.count.estimate().margin()),
            spread(&unit, &tally.count),
            first.unwrap_or_default(),
        ];
        table.row(cells.iter().map(|cell| cell.trim_end()));
    }
    table
}
