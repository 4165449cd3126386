//! What every system is measured against, read from the tables of the basics.

use downtime_engine::constant;
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::rulebook::{Cell, Library};

pub(super) struct Yardsticks<'a>(pub &'a Library);

/// Something to achieve, and who sets out to.
#[derive(Clone, Debug)]
pub(super) struct Goal {
    pub name: Name,
    pub label: String,
    /// A purpose that covers several goals, with the option and the value that pick this one.
    pub family: Option<(Name, Name, String)>,
    pub class: String,
    pub level: u32,
    pub training: Option<String>,
}

impl<'a> Yardsticks<'a> {
    fn cells(&self, table: &str, column: &str) -> Vec<&'a Cell> {
        let found = self.0.basics().tables.get(table).and_then(|table| Some((table, table.column(column)?)));
        found.into_iter().flat_map(|(table, column)| table.rows.iter().map(move |row| &row[column])).collect()
    }

    fn names(&self, table: &str, column: &str) -> Vec<Name> {
        self.cells(table, column).iter().map(|cell| Name::new(&cell.text)).collect()
    }

    fn numbers(&self, table: &str, column: &str) -> Result<Vec<f64>, Diagnostic> {
        let number = |cell: &Cell| Ok(constant(self.0, &cell.value.clone()?)?.amount()?.number.to_f64());
        self.cells(table, column).into_iter().map(number).collect()
    }

    pub fn baselines(&self) -> Vec<Name> {
        self.names("baseline_rulebooks", "rulebook")
    }

    pub fn classes(&self) -> Vec<String> {
        self.names("stock_party", "class").iter().map(Name::to_string).collect()
    }

    pub fn levels(&self) -> Result<Vec<u32>, Diagnostic> {
        Ok(self.numbers("compared_levels", "level")?.into_iter().map(|level| level as u32).collect())
    }

    /// Days of downtime at each level.
    pub fn pace(&self) -> Result<f64, Diagnostic> {
        Ok(self.numbers("campaign_pace", "downtime")?.into_iter().sum())
    }

    /// In gp, for each level from the first to the last.
    pub fn wealth(&self) -> Result<Vec<f64>, Diagnostic> {
        self.numbers("typical_wealth", "wealth")
    }

    pub fn goals(&self) -> Result<Vec<Goal>, Diagnostic> {
        let [names, families, options, classes, training] =
            ["outcome", "family", "option", "class", "training"].map(|column| self.names("outcomes", column));
        let [labels, values] = ["label", "value"].map(|column| self.cells("outcomes", column));
        let goal = |(row, level): (usize, f64)| Goal {
            name: names[row].clone(),
            label: labels[row].text.clone(),
            family: (!families[row].is_empty())
                .then(|| (families[row].clone(), options[row].clone(), values[row].text.clone())),
            class: classes[row].to_string(),
            level: level as u32,
            training: (!training[row].is_empty()).then(|| training[row].to_string()),
        };
        Ok(self.numbers("outcomes", "level")?.into_iter().enumerate().map(goal).collect())
    }
}
