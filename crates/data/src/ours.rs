//! Tells a data file as downtime wrote it from one that a designer has made or added to.
//!
//! A CSV has no place for a mark that a spreadsheet would not show, so it is known by its columns and their spelling.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::sync::LazyLock;

use polars::prelude::{ParquetReader, SerReader};
use regex_lite::Regex;

use super::DataFormat;

/// The header of each table that a command writes. Only tallies and what a sweep varies are named by the designer.
const HEADERS: [&str; 7] = [
    // A run, a sweep and a tuning.
    "(([^,]+,){1,2}figure,|value,before,after,)?character,strategy,ineligible,trials,(gold_\\w+,){8}(days_\\w+,){8}\
     gold_per_week_mean,gold_per_week_se,finished,time_to_finish_mean,loss,failures_mean,any_failure\
     (,[^,]+_mean(_\\d+)?,[^,]+_any(_\\d+)?)*",
    // Each trial of a run.
    "character,strategy,trial,gold,days,finished,days_to_finish,failures\
     (,(net_worth|days_worked|(tally_|day_of_|attempts_at_step_|idle_days )[^,]+))*",
    // A trace.
    "day,purse,begins,what,file,line,rule",
    // A search for the best play.
    "character,strategy,gold_per_week_mean,gold_per_week_se,gold_sd,days_mean,days_se,risk",
    // An audit.
    "finding,kind,severity,activities,what,who,gold_mean,gold_se,days_mean,gold_per_week_mean,finished,any_failure,command",
    // A comparison of systems, and of two versions.
    "system,purpose,class,level,activity,options,figure,value,se,trials,stand_in",
    "activity,options,figure,tally,before,after,change,change_se,stand_in",
];

/// Columns that are written as decimals even when they are whole. A spreadsheet that saves the file drops the `.0`.
const DECIMALS: [&str; 8] = ["trials", "finished", "gold_se", "days_mean", "day", "risk", "se", "change"];

/// In bytes. It keeps a file that has no line ends from filling the memory.
const LONGEST_LINE: u64 = 10_000_000;

impl DataFormat {
    pub fn is_ours(self, file: File) -> bool {
        match self {
            Self::Csv => is_our_csv(BufReader::new(file)),
            Self::Parquet => is_our_parquet(file),
        }
    }
}

fn is_our_header(header: &str) -> bool {
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("^({})$", HEADERS.join("|"))).expect("the headers are valid patterns"));
    ANY.is_match(header)
}

fn is_our_csv(mut file: impl BufRead) -> bool {
    let mut lines = std::iter::from_fn(|| {
        let mut line = String::new();
        match file.by_ref().take(LONGEST_LINE).read_line(&mut line) {
            Ok(0) => None,
            read => Some(read.ok().and(line.strip_suffix('\n')).map(str::to_owned)),
        }
    });
    let Some(Some(header)) = lines.next() else { return false };
    let names = cells(&header);
    let is_decimal = |cell: &str| cell.is_empty() || (cell.parse::<f64>().is_ok() && cell.parse::<i64>().is_err());
    let is_our_row = |row: &str| {
        let cells = cells(row);
        cells.len() == names.len()
            && names.iter().zip(cells).all(|(name, cell)| !DECIMALS.contains(name) || is_decimal(cell))
    };
    let unquoted: Vec<String> = names.iter().map(|name| name.replace([',', '"'], "")).collect();
    !header.ends_with('\r')
        && is_our_header(&unquoted.join(","))
        && lines.all(|row| row.is_some_and(|row| is_our_row(&row)))
}

/// Splits a line at the commas that are outside quotes.
fn cells(line: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_a_cell = |letter: char| {
        is_quoted ^= letter == '"';
        letter == ',' && !is_quoted
    };
    line.split(ends_a_cell).collect()
}

fn is_our_parquet(file: File) -> bool {
    let mut reader = ParquetReader::new(file);
    let is_by_polars =
        reader.get_metadata().is_ok_and(|about| about.created_by.as_deref().is_some_and(|by| by.starts_with("Polars")));
    is_by_polars
        && reader.schema().is_ok_and(|schema| {
            is_our_header(&schema.iter_names().map(|name| name.replace(',', "")).collect::<Vec<_>>().join(","))
        })
}
