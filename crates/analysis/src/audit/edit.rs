//! A change to the text of a rulebook, and the numbers in it that can be turned up or down.

use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use crate::{Literal, Scale, amount_of, cell_changes};
use downtime_rules::language::syntax::ExprKind;
use downtime_rules::language::{Name, Span, parse_expression};
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::{Library, Rulebook, Table};
use downtime_rules::scenario::Changes;

#[derive(Clone, Debug)]
pub struct Edit {
    pub at: Span,
    pub place: Place,
    pub old: String,
    pub new: String,
}

#[derive(Clone, Debug)]
pub enum Place {
    Cell {
        table: Arc<Table>,
        row: usize,
        column: usize,
    },
    /// In the activity, procedure, formula, ruling or option of this name.
    Rule {
        owner: Name,
        role: Role,
    },
}

/// What a piece of a rule is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Pay,
    Cost,
    Time,
    /// What a roll or a number is set against.
    Target,
    Chance,
    /// Of a stock or a tally.
    Amount,
    /// The whole of a ruling, or a part.
    Ruling,
    #[default]
    Number,
    /// Nothing that a cure should change, such as the default of an option.
    Fixed,
}

impl Edit {
    pub(super) fn of_cell(table: &Arc<Table>, row: usize, column: usize, new: String) -> Self {
        let cell = &table.rows[row][column];
        Self {
            at: cell.span.clone(),
            place: Place::Cell { table: table.clone(), row, column },
            old: cell.text.clone(),
            new,
        }
    }

    pub(super) fn of_rule(at: &Span, owner: &Name, role: Role, new: String) -> Self {
        Self { at: at.clone(), place: Place::Rule { owner: owner.clone(), role }, old: at.text().to_owned(), new }
    }

    /// Has a case play as if it had been made, where it puts one value for another.
    pub(super) fn apply(&self, changes: &mut Changes) {
        let Ok(value) = parse_expression(&Span::whole("the cure", &*self.new)) else { return };
        match &self.place {
            Place::Cell { table, row, column } => changes.cells.extend(cell_changes(table, *row, *column, value)),
            Place::Rule { .. } => changes.values.push((self.at.clone(), value)),
        }
    }

    pub(super) fn is_where(&self, other: &Self) -> bool {
        self.at == other.at && self.old == other.old
    }
}

/// A number that is written in a rulebook, alone or as a part of some dice.
#[derive(Clone, Debug)]
pub struct Dial {
    /// One that changes nothing.
    pub edit: Edit,
    pub now: f64,
    scale: Scale,
    /// The text on each side of the number.
    around: [String; 2],
}

impl Dial {
    /// For dice, it turns what they are multiplied by, or else how many there are.
    fn new(edit: Edit, amount: Option<Amount>, book: &Rulebook) -> Option<Self> {
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(?:.*[x×*] ?(\d+)\b[^d]*|(\d+)d\d.*)$").expect("it is a pattern"));
        let (amount, written, around) = match amount {
            Some(amount) => (amount, &*edit.old, Default::default()),
            None => {
                let found = NUMBER.captures(&edit.old)?.iter().skip(1).flatten().next()?;
                let around =
                    [&edit.old[..found.start()], &edit.old[found.end()..]].map(|it| it.replace(['x', '×'], "*"));
                (Amount::plain(Number::whole(found.as_str().parse().ok()?)), found.as_str(), around)
            }
        };
        let scale = Scale::of([&amount], written, [book]);
        Some(Self { now: amount.number.to_f64(), scale, around, edit })
    }

    pub fn in_rule(at: &Span, owner: &Name, role: Role, book: &Rulebook, library: &Library) -> Option<Self> {
        let is_literal = !at.text().contains(['(', ',', '\n']);
        let amount = Literal::read(at.text(), library).amount().cloned();
        Self::new(Edit::of_rule(at, owner, role, String::new()), amount, book)
            .filter(|it| is_literal && (it.now != 0.0 || it.is_time() || it.is_money()))
    }

    pub fn in_cell(table: &Arc<Table>, row: usize, column: usize, book: &Rulebook, library: &Library) -> Option<Self> {
        let value = table.rows[row][column].value.as_ref().ok().filter(|it| !matches!(it.kind, ExprKind::Nothing))?;
        Self::new(Edit::of_cell(table, row, column, String::new()), amount_of(value, library).ok(), book)
    }

    pub fn is_money(&self) -> bool {
        self.scale.dimension == Dimension::MONEY || matches!(self.edit.place, Place::Rule { role: Role::Pay, .. })
    }

    /// Whether it is a plain, whole number.
    pub fn is_count(&self) -> bool {
        self.scale.dimension == Dimension::PLAIN && !self.scale.percent && self.now.fract() == 0.0
    }

    pub fn is_time(&self) -> bool {
        self.scale.dimension == Dimension::TIME
    }

    /// Whether the number is all that is written there.
    pub fn is_whole_cell(&self) -> bool {
        self.around.iter().all(String::is_empty)
    }

    /// To the nearest value that a rulebook would print. One that stands at 0 is turned as if from a tenth.
    pub fn turned(&self, factor: f64) -> Edit {
        let wanted = if self.now == 0.0 && factor > 1.0 { factor / 10.0 } else { self.now * factor };
        let wanted = if self.scale.percent && self.now <= 1.0 { wanted.min(1.0) } else { wanted };
        // No rulebook prints 0d6.
        let wanted = if self.around[0].is_empty() && !self.is_whole_cell() { wanted.max(1.0) } else { wanted };
        let nearest = (wanted != 0.0).then(|| self.scale.printable(wanted).into_iter().next()).flatten();
        let value = nearest.unwrap_or_else(|| self.scale.at(Number::ZERO));
        let [before, after] = &self.around;
        let is_unmoved = value.number == Some(self.now);
        Edit {
            new: if is_unmoved { self.edit.old.clone() } else { format!("{before}{}{after}", value.text) },
            ..self.edit.clone()
        }
    }
}
