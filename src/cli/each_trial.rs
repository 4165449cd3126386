//! `--each-trial`: a row for each trial, written as the trials are made.

use std::sync::mpsc::sync_channel;

use indexmap::IndexSet;

use crate::output::Outputs;
use downtime_analysis::run::{Settings, each_trial};
use downtime_report::Data;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::scenario::Case;

/// Rows in one write. Parquet keeps an index entry for each, so small ones would make the memory grow with the trials.
const BATCH: usize = 65_536;

/// The engine pushes rows and the writer pulls them, so a short queue joins the two and bounds the memory.
pub fn save(cases: &[&Case], settings: &Settings, outputs: &Outputs) -> Result<(), Diagnostics> {
    // Cases have different tallies, and one file needs the same columns throughout.
    let mut names = IndexSet::new();
    for case in cases {
        each_trial(case, &Settings { trials: 1, precision: None, ..*settings }, &mut |rows| {
            names.extend(rows.names.iter().cloned());
            Ok(())
        })?;
    }
    let (queue, batches) = sync_channel(1);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let send = |data| queue.send(Ok(data)).map_err(|_| Diagnostic::new("the data file was abandoned"));
            let sent = cases.iter().try_for_each(|case| in_batches(case, settings, &names, &send));
            sent.or_else(|problem| queue.send(Err(Diagnostics::from(problem)))).ok();
        });
        outputs.stream_data(batches.into_iter())
    })
}

/// A column that the case does not have is left empty.
fn in_batches(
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
        if columns[0].len() >= BATCH { flush(&mut columns) } else { Ok(()) }
    })?;
    if columns[0].is_empty() { Ok(()) } else { flush(&mut columns) }
}
