//! What rules compute with.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::Expr;
use super::dice::Die;
use downtime_rules::language::{Diagnostic, Name, yes_or_no};
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::{Key, Table};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A variable that no rule has set. Reading it is an error.
    Unset,
    Nothing,
    Flag(bool),
    Amount(Amount),
    Label(Name),
    List(Arc<[Value]>),
    /// Dice that remember their kind, so that they can be rolled again. The faces are in rising order.
    Pool(Arc<(Die, Vec<Value>)>),
    Table(Arc<Sheet>),
    Row(Arc<Sheet>, usize),
}

/// A table whose cells are ready to be worked out.
pub struct Sheet {
    pub table: Arc<Table>,
    pub cells: Vec<Vec<Expr>>,
    /// The row that each small whole number finds, once it has been looked for.
    rows_by_roll: Vec<OnceLock<Option<usize>>>,
}

static ZERO: Amount = Amount { number: Number::ZERO, dimension: Dimension::PLAIN };

impl Value {
    pub const fn whole(number: i64) -> Self {
        Self::Amount(Amount { number: Number::whole(number), dimension: Dimension::PLAIN })
    }

    /// `none` counts as 0.
    #[inline]
    pub fn amount(&self) -> Result<&Amount, Diagnostic> {
        match self {
            Self::Amount(amount) => Ok(amount),
            Self::Nothing => Ok(&ZERO),
            _ => Err(self.is_not("a number")),
        }
    }

    #[inline]
    pub fn integer(&self) -> Result<i64, Diagnostic> {
        let amount = self.amount()?;
        match amount.number.to_whole() {
            Some(whole) if amount.dimension == Dimension::PLAIN => Ok(whole),
            _ => Err(self.is_not("a whole number")),
        }
    }

    #[inline]
    pub fn holds(&self) -> Result<bool, Diagnostic> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            Self::Nothing => Ok(false),
            Self::Amount(amount) => Ok(!amount.number.is_zero()),
            Self::Label(name) => yes_or_no(name).ok_or_else(|| self.is_not_a_condition()),
            _ => Err(self.is_not("a yes or no")),
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            Self::Pool(pool) => Some(&pool.1),
            _ => None,
        }
    }

    pub fn list(&self) -> Result<&[Self], Diagnostic> {
        self.items().ok_or_else(|| self.is_not("a list or a pool of dice"))
    }

    /// The steps of work that handling it takes, beyond those for one small number.
    #[inline]
    pub fn weight(&self) -> usize {
        match self {
            Self::Amount(amount) => amount.number.weight(),
            Self::List(items) => Self::weight_of_list(items),
            Self::Pool(pool) => pool.1.len(),
            _ => 0,
        }
    }

    fn weight_of_list(items: &[Self]) -> usize {
        items.iter().map(|item| 1 + item.weight()).sum()
    }

    /// The same kind of list, with other items.
    pub fn with_items(&self, items: Vec<Self>) -> Self {
        match self {
            Self::Pool(pool) => Self::Pool(Arc::new((pool.0.clone(), items))),
            _ => Self::List(items.into()),
        }
    }

    /// Whether this value finds a cell with that key.
    pub fn finds(&self, key: &Key) -> bool {
        match self {
            Self::Amount(amount) => key.holds(amount),
            Self::Label(name) => key.is_called(name),
            Self::Flag(flag) => key.name.as_deref().and_then(yes_or_no) == Some(*flag),
            Self::Nothing => key.name.as_deref() == Some("none"),
            _ => false,
        }
    }

    #[cold]
    fn is_not_a_condition(&self) -> Diagnostic {
        self.is_not("a yes or no").help(format!("compare the name, like `… == {self}` or `… != none`"))
    }

    #[cold]
    pub fn is_not(&self, wanted: &str) -> Diagnostic {
        let help = match self {
            Self::Row(sheet, _) => format!("name one of the row's columns, such as `.{}`", sheet.last_column()),
            Self::Table(sheet) => format!("look up a cell: `{}[…].{}`", sheet.table.name, sheet.last_column()),
            Self::Label(name) if name.contains(char::is_numeric) => {
                "a cell that starts with a word is a name: start it with its amount, like `-10 gp` for a loss".into()
            }
            Self::Label(name) => format!(
                "`{name}` is only a name here; for an ability or a skill, try `score({name})` or `check({name})`"
            ),
            Self::List(_) | Self::Pool(_) => "take one value from it, with `sum`, `highest` or `size`".into(),
            Self::Flag(_) => "use `count(…)`, or `if … then … else …`, to make it a number".into(),
            Self::Amount(amount) if amount.dimension != Dimension::PLAIN => {
                "divide by the unit to get a plain number".into()
            }
            Self::Amount(_) if wanted.contains("whole") => "round it with `round_down` or `round_up`".into(),
            _ => format!("give {wanted} instead"),
        };
        Diagnostic::new(format!("this needs {wanted}, but it is given `{self}`")).help(help)
    }
}

impl Sheet {
    pub fn new(table: Arc<Table>, cells: Vec<Vec<Expr>>) -> Self {
        let rows_by_roll = vec![OnceLock::new(); 1 + cells.len().max(100)];
        Self { table, cells, rows_by_roll }
    }

    fn last_column(&self) -> &str {
        self.table.columns.last().map_or("", |column| &column.name)
    }

    /// The first row whose leading cells match these keys.
    pub fn find(&self, keys: &[Value]) -> Option<usize> {
        let matches =
            |row: &Vec<downtime_rules::rulebook::Cell>| keys.iter().zip(row).all(|(key, cell)| key.finds(&cell.key));
        let search = || self.table.rows.iter().position(matches).filter(|_| keys.len() <= self.table.columns.len());
        self.remembered(keys).map_or_else(search, |row| *row.get_or_init(search))
    }

    fn remembered(&self, keys: &[Value]) -> Option<&OnceLock<Option<usize>>> {
        let [Value::Amount(Amount { number, dimension: Dimension::PLAIN })] = keys else { return None };
        self.rows_by_roll.get(usize::try_from(number.to_whole()?).ok()?)
    }

    /// The steps of work that [`Sheet::find`] takes.
    pub fn search_work(&self, keys: &[Value]) -> usize {
        if self.remembered(keys).is_some() { 0 } else { self.cells.len() / 8 }
    }

    /// The column with that name, or in a grid, with that key.
    pub fn find_column(&self, which: &Value) -> Option<usize> {
        let named = if let Value::Label(name) = which { self.table.column(name) } else { None };
        named
            .or_else(|| Some(1 + self.table.columns.iter().skip(1).position(|column| which.finds(&column.header.key))?))
    }

    pub fn column(&self, which: &Value) -> Result<usize, Diagnostic> {
        self.find_column(which).ok_or_else(|| {
            let known: Vec<&str> = self.table.columns.iter().map(|column| &*column.name).collect();
            Diagnostic::new(format!("the table `{}` has no column for `{which}`", self.table.name))
                .help(format!("its columns are: {}", known.join(", ")))
        })
    }
}

impl PartialEq for Sheet {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.table, &other.table)
    }
}

impl Eq for Sheet {}

impl Hash for Sheet {
    /// Never the address, which would make the order of hashed values differ from run to run.
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.table.span.start, self.table.span.end).hash(state);
    }
}

impl fmt::Debug for Sheet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.table.name)
    }
}

/// As a rule would write it.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset | Self::Nothing => out.write_str("none"),
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Amount(amount) => write!(out, "{amount}"),
            Self::Label(name) => out.write_str(name),
            Self::List(_) | Self::Pool(_) => {
                const MOST_SHOWN: usize = 100;
                let items = self.items().unwrap_or_default();
                let shown: Vec<String> = items.iter().take(MOST_SHOWN).map(Self::to_string).collect();
                write!(out, "[{}{}]", shown.join(", "), if items.len() > MOST_SHOWN { ", …" } else { "" })
            }
            Self::Table(sheet) => out.write_str(&sheet.table.name),
            Self::Row(sheet, row) => write!(out, "{}[{}]", sheet.table.name, sheet.table.rows[*row][0].text),
        }
    }
}
