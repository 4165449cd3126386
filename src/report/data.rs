//! A table of plain values, written as CSV or Parquet by polars.

use std::io::Write;
use std::path::Path;

use polars::prelude::{Column, CsvWriter, DataFrame, ParquetCompression, ParquetWriter, PolarsResult, SerWriter};

/// Named columns of equal length: `Data::new().text("case", names).numbers("gold", means)`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Data {
    columns: Vec<(String, Values)>,
}

#[derive(Debug, Clone, PartialEq)]
enum Values {
    Text(Vec<String>),
    Numbers(Vec<f64>),
    Integers(Vec<i64>),
    Flags(Vec<bool>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DataFormat {
    Csv,
    Parquet,
}

impl Data {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn text(self, name: impl Into<String>, values: Vec<String>) -> Self {
        self.with(name.into(), Values::Text(values))
    }

    /// A NaN is an empty cell.
    pub fn numbers(self, name: impl Into<String>, values: Vec<f64>) -> Self {
        self.with(name.into(), Values::Numbers(values))
    }

    pub fn integers(self, name: impl Into<String>, values: Vec<i64>) -> Self {
        self.with(name.into(), Values::Integers(values))
    }

    pub fn flags(self, name: impl Into<String>, values: Vec<bool>) -> Self {
        self.with(name.into(), Values::Flags(values))
    }

    /// These columns, and then those of `more`.
    pub fn beside(self, more: Self) -> Self {
        more.columns.into_iter().fold(self, |data, (name, values)| data.with(name, values))
    }

    /// Users name some columns, so one whose name is taken gets a number.
    fn with(mut self, name: String, values: Values) -> Self {
        let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}_{number}")));
        let free = names.find(|name| self.columns.iter().all(|(taken, _)| taken != name)).unwrap_or_default();
        self.columns.push((free, values));
        self
    }

    /// The whole file, in memory.
    pub fn bytes(&self, format: DataFormat) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        format.write(&mut bytes, &mut std::iter::once(self.clone()))?;
        Ok(bytes)
    }

    fn frame(self, format: DataFormat) -> PolarsResult<DataFrame> {
        let safe = |text: String| if format == DataFormat::Csv { neutralised(text) } else { text };
        let column = |(name, values): (String, Values)| {
            let name = safe(name).into();
            match values {
                Values::Text(values) => Column::new(name, values.into_iter().map(safe).collect::<Vec<_>>()),
                Values::Numbers(values) if values.iter().any(|value| value.is_nan()) => Column::new(
                    name,
                    values.into_iter().map(|value| (!value.is_nan()).then_some(value)).collect::<Vec<_>>(),
                ),
                Values::Numbers(values) => Column::new(name, values),
                Values::Integers(values) => Column::new(name, values),
                Values::Flags(values) => Column::new(name, values),
            }
        };
        DataFrame::new_infer_height(self.columns.into_iter().map(column).collect())
    }
}

impl DataFormat {
    /// The format that a file's extension asks for.
    pub fn of(path: &Path) -> Option<Self> {
        match super::write::extension(path).as_str() {
            "csv" => Some(Self::Csv),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }

    /// Writes batches that have the same columns as one table, holding only one at a time.
    pub(super) fn write(
        self,
        to: &mut (dyn Write + Send),
        batches: &mut dyn Iterator<Item = Data>,
    ) -> Result<(), String> {
        let mut frames = batches.map(|batch| batch.frame(self));
        let write = || -> PolarsResult<()> {
            let first = frames.next().unwrap_or_else(|| Ok(DataFrame::empty()))?;
            let schema = first.schema().clone();
            let mut frames = std::iter::once(Ok(first)).chain(frames);
            match self {
                Self::Csv => {
                    let mut writer = CsvWriter::new(to).batched(&schema)?;
                    frames.try_for_each(|frame| writer.write_batch(&frame?))?;
                    writer.finish()
                }
                Self::Parquet => {
                    let mut writer =
                        ParquetWriter::new(to).with_compression(ParquetCompression::Snappy).batched(&schema)?;
                    frames.try_for_each(|frame| writer.write_batch(&frame?))?;
                    writer.finish().map(drop)
                }
            }
        };
        write().map_err(|error| error.to_string())
    }
}

/// A spreadsheet runs a cell that starts like a formula, even a quoted one, unless an apostrophe comes first.
fn neutralised(text: String) -> String {
    let formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if formula { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use polars::prelude::{ParquetReader, SerReader};

    use super::*;

    fn batch(name: &str, gold: f64) -> Data {
        Data::new().text("case", vec![name.to_owned()]).numbers("@gold", vec![gold])
    }

    fn written(format: DataFormat) -> Vec<u8> {
        let batches = [batch("=1+1", -2.5), batch("Éowyn, \"the bold\"", f64::NAN)];
        let mut bytes = Vec::new();
        format.write(&mut bytes, &mut batches.into_iter()).unwrap();
        bytes
    }

    #[test]
    fn csv_disarms_formulas_but_not_negative_numbers() {
        let csv = String::from_utf8(written(DataFormat::Csv)).unwrap();
        assert_eq!(csv, "case,'@gold\n'=1+1,-2.5\n\"Éowyn, \"\"the bold\"\"\",\n");
    }

    #[test]
    fn parquet_keeps_every_batch_exactly() {
        let frame = ParquetReader::new(std::io::Cursor::new(written(DataFormat::Parquet))).finish().unwrap();
        assert_eq!(frame.column("case").unwrap().str().unwrap().get(0), Some("=1+1"));
        let gold = frame.column("@gold").unwrap().f64().unwrap();
        assert_eq!((gold.len(), gold.get(0), gold.get(1)), (2, Some(-2.5), None));
    }

    #[test]
    fn a_column_whose_name_is_taken_gets_a_number() {
        let data = Data::new().integers("gold", vec![1]).flags("gold", vec![true]);
        assert_eq!(data.bytes(DataFormat::Csv).unwrap(), b"gold,gold_2\n1,true\n");
    }
}
