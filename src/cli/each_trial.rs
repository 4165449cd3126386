//! `--each-trial`: a row for each trial, written as the trials are made.

use std::sync::mpsc::sync_channel;

use indexmap::IndexSet;

use crate::output::{Batch, Outputs};
use downtime_analysis::run::{Settings, each_trial};
use downtime_report::Data;
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Case;

/// Parquet keeps an index entry for each part, so small ones would make the memory grow with the trials.
const ROWS_IN_A_PART: usize = 65_536;

/// The engine pushes rows and the writer pulls them, so a short queue joins the two and bounds the memory.
pub fn add(cases: &[Case], settings: &Settings, outputs: &Outputs, batch: &mut Batch) -> Result<(), Diagnostic> {
    // Cases have different tallies, and one file needs the same columns throughout.
    let mut names = IndexSet::new();
    for case in cases {
        each_trial(case, &Settings { trials: 1, precision: None, ..*settings }, &mut |rows| {
            names.extend(rows.names.iter().cloned());
            Ok(())
        })?;
    }
    let (queue, parts) = sync_channel(1);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let send = |data| queue.send(Ok(data)).map_err(|_| Diagnostic::new("the data file was abandoned"));
            let sent = cases.iter().try_for_each(|case| in_parts(case, settings, &names, &send));
            sent.or_else(|problem| queue.send(Err(problem))).ok();
        });
        outputs.add_data(parts.into_iter(), batch)
    })
}

/// A column that the case does not have is left empty.
fn in_parts(
    case: &Case,
    settings: &Settings,
    names: &IndexSet<String>,
    send: &dyn Fn(Data) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let mut done = 0;
    let mut flush = |columns: &mut [Vec<f64>]| {
        let count = columns[0].len();
        let labels = Data::new()
            .text("character", vec![case.character.name.clone(); count])
            .text("strategy", vec![case.strategy.name.clone(); count])
            .integers("trial", (done + 1..=done + count as i64).collect());
        done += count as i64;
        send(names.iter().zip(columns).fold(labels, |data, (name, column)| data.numbers(name, std::mem::take(column))))
    };
    let mut columns = vec![Vec::new(); names.len()];
    each_trial(case, settings, &mut |rows| {
        for (name, column) in names.iter().zip(&mut columns) {
            match rows.names.iter().position(|own| own == name) {
                Some(place) => column.extend(&rows.columns[place]),
                None => column.extend(std::iter::repeat_n(f64::NAN, rows.columns[0].len())),
            }
        }
        if columns[0].len() >= ROWS_IN_A_PART { flush(&mut columns) } else { Ok(()) }
    })?;
    if columns[0].is_empty() { Ok(()) } else { flush(&mut columns) }
}
