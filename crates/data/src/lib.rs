//! Writes a table of plain values as CSV or Parquet, with polars.

mod ours;

use std::io::Write;

use downtime_report::{Data, Values, one_line};
use polars::prelude::{Column, CsvWriter, DataFrame, ParquetCompression, ParquetWriter, PolarsResult, SerWriter};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DataFormat {
    Csv,
    Parquet,
}

impl DataFormat {
    /// Writes batches that have the same columns as one table, holding only one at a time.
    pub fn write(self, to: &mut (dyn Write + Send), batches: &mut dyn Iterator<Item = Data>) -> Result<(), String> {
        let mut frames = batches.map(|batch| frame(batch, self));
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

fn frame(data: Data, format: DataFormat) -> PolarsResult<DataFrame> {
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
    DataFrame::new_infer_height(data.into_columns().into_iter().map(column).collect())
}

/// Text that can do nothing to a terminal or a spreadsheet. A spreadsheet runs a cell that starts like a formula, even
/// a quoted one, unless an apostrophe comes first.
fn neutralised(text: String) -> String {
    let text = one_line(&text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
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
        let mut bytes = Vec::new();
        DataFormat::Csv.write(&mut bytes, &mut std::iter::once(data)).unwrap();
        assert_eq!(bytes, b"gold,gold_2\n1,true\n");
    }
}
