//! `--each-trial`: a row for each trial, written as the trials are made.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;

use crate::output::cannot_write;
use downtime_analysis::run::{Settings, each_trial};
use downtime_data::DataFormat;
use downtime_report::Data;
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Case;

/// Parquet keeps an index entry for each part, so small ones would make the memory grow with the trials.
const ROWS_IN_A_PART: usize = 65_536;

/// The figures that are waiting to be written, by the name of their column.
type Columns = IndexMap<String, Vec<f64>>;

pub fn write(cases: &[Case], settings: &Settings, to: (&Path, DataFormat), file: &mut File) -> Result<(), Diagnostic> {
    let ((path, format), mut columns) = (to, Columns::new());
    // Cases have different tallies, and one file needs the same columns throughout. Those that a case lacks are empty.
    for case in cases {
        each_trial(case, &Settings { trials: 1, precision: None, ..*settings }, &mut |rows| {
            columns.extend(rows.names.iter().map(|name| (name.clone(), Vec::new())));
            Ok(())
        })?;
    }
    let failed = |reason| cannot_write(path, reason);
    let mut writer = format.writer(file, take_part(("", ""), &mut (0..0), &mut columns)).map_err(failed)?;
    for case in cases {
        let (names, mut trials) = ((&*case.character.name, &*case.strategy.name), 0..0);
        each_trial(case, settings, &mut |rows| {
            trials.end += rows.columns[0].len();
            rows.names.iter().zip(&rows.columns).for_each(|(name, figures)| columns[name].extend(figures));
            columns.values_mut().for_each(|column| column.resize(trials.len(), f64::NAN));
            if trials.len() >= ROWS_IN_A_PART {
                writer.add(take_part(names, &mut trials, &mut columns)).map_err(failed)?;
            }
            Ok(())
        })?;
        if !trials.is_empty() {
            writer.add(take_part(names, &mut trials, &mut columns)).map_err(failed)?;
        }
    }
    writer.finish().map_err(failed)
}

/// Labels the waiting trials of a case, and leaves none waiting.
fn take_part((character, strategy): (&str, &str), trials: &mut Range<usize>, columns: &mut Columns) -> Data {
    let labels = Data::new()
        .text("character", vec![character.to_owned(); trials.len()])
        .text("strategy", vec![strategy.to_owned(); trials.len()])
        .integers("trial", trials.map(|trial| trial as i64 + 1).collect());
    columns.iter_mut().fold(labels, |data, (name, column)| data.numbers(name, std::mem::take(column)))
}
