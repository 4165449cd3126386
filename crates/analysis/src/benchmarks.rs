//! What every system is measured against, read from the tables of the basics.

use indexmap::IndexMap;

use crate::compare::StockCharacter;
use crate::{Literal, amount_of};
use downtime_engine::constant;
use downtime_rules::language::Name;
use downtime_rules::rulebook::{Cell, Library, Rulebook};
use downtime_rules::scenario::Campaign;

#[derive(Clone, Copy)]
pub struct Benchmarks<'a>(pub &'a Library);

/// Something to achieve, and who sets out to.
#[derive(Clone, Debug)]
pub struct Goal {
    pub name: Name,
    pub label: String,
    /// A purpose that covers several goals, with the option and the value that pick this one.
    pub family: Option<(Name, Name, Literal)>,
    pub character: StockCharacter,
    pub training: Option<Name>,
}

/// How far the numbers of a made-up character are raised.
pub struct Ceilings {
    pub level: i64,
    pub ability: i64,
    /// On every check, for a character who is good at the job.
    pub skilled_bonus: i64,
    pub bonus: i64,
}

impl<'a> Benchmarks<'a> {
    fn cells(self, table: &str, column: &str) -> Vec<&'a Cell> {
        let found = self.0.basics().tables.get(table).and_then(|table| Some((table, table.column(column)?)));
        found.into_iter().flat_map(|(table, column)| table.rows.iter().map(move |row| &row[column])).collect()
    }

    fn names(self, table: &str, column: &str) -> Vec<Name> {
        self.cells(table, column).iter().map(|cell| Name::new(&cell.text)).collect()
    }

    fn numbers(self, table: &str, column: &str) -> Vec<f64> {
        let number =
            |cell: &Cell| Some(constant(self.0, cell.value.as_ref().ok()?).ok()?.amount().ok()?.number.to_f64());
        self.cells(table, column).into_iter().filter_map(number).collect()
    }

    /// The one number of a column that has one row.
    fn number(self, table: &str, column: &str) -> f64 {
        self.numbers(table, column).into_iter().sum()
    }

    pub fn baselines(self) -> Vec<Name> {
        self.names("baseline_rulebooks", "rulebook")
    }

    pub fn classes(self) -> Vec<String> {
        self.names("stock_party", "class").iter().map(Name::to_string).collect()
    }

    pub fn levels(self) -> Vec<u32> {
        self.numbers("compared_levels", "level").into_iter().map(|level| level as u32).collect()
    }

    pub fn ceilings(self) -> Ceilings {
        let columns = ["top_level", "top_ability_score", "skilled_check_bonus", "top_check_bonus"];
        let [level, ability, skilled_bonus, bonus] = columns.map(|it| self.number("character_ceilings", it) as i64);
        Ceilings { level, ability, skilled_bonus, bonus }
    }

    /// Days of downtime at each level.
    pub fn pace(self) -> f64 {
        self.number("campaign_pace", "downtime")
    }

    /// In gp, for each level from the first to the last.
    pub fn wealth(self) -> Vec<f64> {
        self.numbers(Campaign::WEALTH, "wealth")
    }

    /// In gp by level: from a rulebook's own table, or from that of the basics if it is for their game.
    pub fn wealth_in(self, book: &Rulebook) -> IndexMap<u32, f64> {
        let table = book.tables.get(Campaign::WEALTH);
        let table = table.filter(|table| table.origin != self.0.basics().name || self.0.is_basic_game(book));
        let Some((table, column)) = table.and_then(|it| Some((it, it.column("wealth")?))) else {
            return IndexMap::new();
        };
        let number = |cell: &Cell| Some(amount_of(cell.value.as_ref().ok()?, self.0).ok()?.number.to_f64());
        table.rows.iter().filter_map(|row| Some((number(&row[0])? as u32, number(&row[column])?))).collect()
    }

    pub fn goals(self) -> Vec<Goal> {
        let [names, families, options, classes, training] =
            ["outcome", "family", "option", "class", "training"].map(|column| self.names("outcomes", column));
        let [labels, values] = ["label", "value"].map(|column| self.cells("outcomes", column));
        let goal = |(row, level): (usize, f64)| Goal {
            name: names[row].clone(),
            label: labels[row].text.clone(),
            family: (!families[row].is_empty())
                .then(|| (families[row].clone(), options[row].clone(), Literal::read(&values[row].text, self.0))),
            character: StockCharacter { class: classes[row].to_string(), level: level as u32 },
            training: Some(training[row].clone()).filter(|skill| !skill.is_empty()),
        };
        self.numbers("outcomes", "level").into_iter().enumerate().map(goal).collect()
    }
}
