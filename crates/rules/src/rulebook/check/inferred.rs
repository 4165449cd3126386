//! What can be told about a value before it is worked out.

use super::Checker;
use super::possible::Possible;
use crate::language::{Diagnostic, Name, Span};
use crate::quantity::{Amount, Dimension, Number};
use crate::rulebook::Table;

#[derive(Clone, Debug, Default)]
pub struct Inferred<'a> {
    pub kind: Type<'a>,
    pub possible: Possible,
}

#[derive(Clone, Debug, Default)]
pub enum Type<'a> {
    #[default]
    Unknown,
    /// `none` or a plain 0, which go with anything.
    Blank,
    Number(Dimension),
    /// With the name, if it is always the same one.
    Name(Option<Name>),
    Flag,
    Table(&'a Table),
    /// A row of one of these tables.
    Row(Vec<&'a Table>),
    List(Box<Self>),
    /// A cell of a column whose cells differ in kind: each kind, and a cell that has it.
    Mixed(Vec<(Self, &'a Span)>),
}

impl<'a> From<Type<'a>> for Inferred<'a> {
    fn from(kind: Type<'a>) -> Self {
        Self { kind, possible: Possible::Unknown }
    }
}

impl Inferred<'_> {
    pub fn of(amount: &Amount) -> Self {
        let blank = amount.dimension == Dimension::PLAIN && amount.number.is_zero();
        let kind = if blank { Type::Blank } else { Type::Number(amount.dimension) };
        Self { kind, possible: Possible::among([amount.number.clone()], true) }
    }

    pub fn plain(possible: Possible) -> Self {
        Self { kind: Type::Number(Dimension::PLAIN), possible }
    }

    pub fn either(&self, other: &Self) -> Self {
        Self { kind: self.kind.either(&other.kind), possible: self.possible.either(&other.possible) }
    }

    /// Only a starting point, which a scenario or a later pass of a loop can change.
    pub fn changeable(mut self) -> Self {
        self.kind = match self.kind {
            Type::Blank | Type::List(_) => Type::Unknown,
            Type::Name(_) => Type::Name(None),
            other => other,
        };
        if let Possible::Among(numbers) = &mut self.possible {
            numbers.complete = false;
        }
        self
    }

    /// Whether it is certain to come to such a number at times.
    pub fn surely_reaches(&self, is_such: impl Fn(&Number) -> bool) -> bool {
        self.possible.numbers().is_some_and(|numbers| numbers.sure && numbers.list.iter().any(is_such))
    }

    pub fn is_zero(&self) -> bool {
        self.possible.fixed().is_some_and(Number::is_zero)
    }
}

impl Type<'_> {
    pub fn either(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Blank, Self::Name(_)) | (Self::Name(_), Self::Blank) => Self::Name(None),
            (Self::Blank, kind) | (kind, Self::Blank) => kind.clone(),
            (Self::Number(left), Self::Number(right)) if left == right => self.clone(),
            (Self::Name(left), Self::Name(right)) => Self::Name(left.clone().filter(|_| left == right)),
            (Self::Flag, Self::Flag) => Self::Flag,
            (Self::Row(left), Self::Row(right)) if left.len() < 100 => {
                let added = right.iter().filter(|table| !left.iter().any(|known| std::ptr::eq(*known, **table)));
                Self::Row(left.iter().chain(added).copied().collect())
            }
            (Self::List(left), Self::List(right)) => Self::List(left.either(right).into()),
            _ => Self::Unknown,
        }
    }

    /// What each item of a list or a table is.
    pub fn item(&self) -> Self {
        match self {
            Self::Table(table) => Self::Row(vec![table]),
            Self::List(item) => item.either(&Self::Blank),
            _ => Self::Unknown,
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Number(dimension) => dimension.noun(),
            Self::Name(_) => "a name",
            Self::Flag => "yes or no",
            Self::Table(_) => "a whole table",
            Self::Row(_) => "a whole row",
            Self::List(_) => "a list",
            Self::Blank => "0 or nothing",
            Self::Unknown | Self::Mixed(_) => "a value",
        }
    }

    /// Whether it is certainly not a number of that dimension, or of any.
    fn is_not(&self, wanted: Option<Dimension>) -> bool {
        match self {
            Self::Number(dimension) => wanted.is_some_and(|wanted| wanted != *dimension),
            Self::Name(_) | Self::Table(_) | Self::Row(_) => true,
            _ => false,
        }
    }

    fn cure(&self, wanted: Option<Dimension>) -> &'static str {
        match (self, wanted) {
            (Self::Table(_), _) => "look up a row and a column, like `wages[d20].pay`",
            (Self::Row(_), _) => "name a column after it, like `.cost`",
            (Self::Name(_), _) => {
                "give a number: set a variable before this line, and start a table's cell with its amount, not a word"
            }
            (Self::Number(Dimension::PLAIN), Some(Dimension::MONEY)) => {
                "give it a unit, like `25 gp` or `(level * 2) gp`"
            }
            (Self::Number(Dimension::PLAIN), Some(Dimension::TIME)) => {
                "give it a unit, like `3 days` or `(level) days`"
            }
            (Self::Number(Dimension::MONEY), Some(Dimension::TIME)) => {
                "to take money from the purse, write `pay 5 gp`, or `spend 1 day costing 5 gp`"
            }
            (Self::Number(Dimension::RATE), _) => "multiply it by a time, like `* 7 days`",
            (_, Some(Dimension::PLAIN)) => "divide by its unit to get a plain number, like `/ 1 gp` or `/ 1 day`",
            _ => "check the unit of each part, and put a fraction in brackets, like `(1 / 2) day`",
        }
    }
}

impl<'a> Checker<'a> {
    /// Reports a value that is not a number, or not of the `wanted` dimension. Gives whether it will do.
    pub(super) fn need(&mut self, inferred: &Inferred<'a>, span: &Span, wanted: Option<Dimension>) -> bool {
        let noun = wanted.map_or("a number", Dimension::noun);
        if let Type::Mixed(cells) = &inferred.kind {
            for (kind, cell) in cells.iter().filter(|(kind, _)| kind.is_not(wanted)) {
                let message =
                    format!("this cell is {}, but the rule on line {} needs {noun}", kind.noun(), span.line());
                let help = "write it like the other cells of its column, unless a condition keeps the rule from it";
                self.problems.add(Diagnostic::at(cell, message).help(help).warning());
            }
        }
        let wrong = inferred.kind.is_not(wanted);
        if wrong && !self.problems.is_full() && !self.frame.excused {
            let own = if let Type::Name(Some(name)) = &inferred.kind { self.name_as_number(name) } else { None };
            let help = own.unwrap_or_else(|| inferred.kind.cure(wanted).into());
            self.mistake(span, format!("this is {}, but {noun} is needed", inferred.kind.noun()), help);
        }
        !wrong
    }

    /// `what` is the part that the value plays, such as "a period".
    pub(super) fn above_zero(&mut self, inferred: &Inferred, span: &Span, what: &str) {
        if inferred.surely_reaches(|number| *number <= Number::ZERO) {
            self.mistake(span, format!("{what} has to be more than 0"), "make it more than 0, with `max` if need be");
        }
    }
}
