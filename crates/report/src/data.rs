//! A table of plain values, for a CSV or Parquet file.

use crate::one_line;

/// Named columns of equal length: `Data::new().text("case", names).numbers("gold", means)`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Data {
    columns: Vec<(String, Values)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    Text(Vec<String>),
    Numbers(Vec<f64>),
    Integers(Vec<i64>),
    Flags(Vec<bool>),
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

    pub fn into_columns(self) -> Vec<(String, Values)> {
        self.columns
    }
}

/// Text that can do nothing to a terminal or a spreadsheet. A spreadsheet runs a cell that starts like a formula, even
/// a quoted one, unless an apostrophe comes first.
pub fn neutralised(text: String) -> String {
    let text = one_line(&text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
