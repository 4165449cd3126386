//! Writes a table of plain values as CSV or Parquet, with polars.

use std::io::Write;

use downtime_report::{Data, Values, neutralised};
use polars::io::{csv, parquet};
use polars::prelude::{Column, CsvWriter, DataFrame, ParquetCompression, ParquetWriter, PolarsResult, SerWriter};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DataFormat {
    Csv,
    Parquet,
}

type Sink<'a> = &'a mut (dyn Write + Send);

/// Writes one table a few rows at a time, so that it need not fit in memory.
pub enum DataWriter<'a> {
    Csv(csv::write::BatchedWriter<Sink<'a>>),
    Parquet(Box<parquet::write::BatchedWriter<Sink<'a>>>),
}

impl DataFormat {
    pub fn write(self, to: Sink, data: Data) -> PolarsResult<()> {
        let mut writer = self.writer(to, data.clone())?;
        writer.add(data)?;
        writer.finish()
    }

    /// A writer for rows with the same columns as `like`.
    pub fn writer(self, to: Sink<'_>, like: Data) -> PolarsResult<DataWriter<'_>> {
        let schema = frame(like, self)?.schema().clone();
        Ok(match self {
            Self::Csv => DataWriter::Csv(CsvWriter::new(to).batched(&schema)?),
            Self::Parquet => {
                let writer = ParquetWriter::new(to).with_compression(ParquetCompression::Snappy);
                DataWriter::Parquet(Box::new(writer.batched(&schema)?))
            }
        })
    }
}

impl DataWriter<'_> {
    pub fn add(&mut self, rows: Data) -> PolarsResult<()> {
        match self {
            Self::Csv(writer) => writer.write_batch(&frame(rows, DataFormat::Csv)?),
            Self::Parquet(writer) => writer.write_batch(&frame(rows, DataFormat::Parquet)?),
        }
    }

    pub fn finish(self) -> PolarsResult<()> {
        match self {
            Self::Csv(mut writer) => writer.finish(),
            Self::Parquet(writer) => writer.finish().map(drop),
        }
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

#[cfg(test)]
mod tests {
    use polars::prelude::{ParquetReader, SerReader};

    use super::*;

    fn batch(name: &str, gold: f64) -> Data {
        Data::new().text("case", vec![name.to_owned()]).numbers("@gold", vec![gold])
    }

    fn written(format: DataFormat) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = format.writer(&mut bytes, batch("", 0.0)).unwrap();
        writer.add(batch("=1+1", -2.5)).unwrap();
        writer.add(batch("Éowyn, \"the bold\"", f64::NAN)).unwrap();
        writer.finish().unwrap();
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
        DataFormat::Csv.write(&mut bytes, data).unwrap();
        assert_eq!(bytes, b"gold,gold_2\n1,true\n");
    }
}
