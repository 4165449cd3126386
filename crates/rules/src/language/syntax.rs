//! The syntax tree of rules, as they were written.

use super::{Name, Span};
use crate::quantity::{Amount, Dimension, Number};

/// A name, and where it was written.
#[derive(Clone, Debug)]
pub struct Word {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    /// Each shows -1, 0 or 1, as a d3 less 2 does.
    pub fn fate_dice(count: &Number, span: &Span) -> Self {
        let node = |kind| Self { kind, span: span.clone() };
        let [count, offset] = [count.clone(), count + count].map(|it| node(ExprKind::Amount(Amount::plain(it))));
        let dice = node(ExprKind::Dice(Dice::plain(count, Some(Self::whole(3, span))).into()));
        node(ExprKind::Binary(Operator::Subtract, dice.into(), offset.into()))
    }

    pub fn whole(number: i64, span: &Span) -> Self {
        Self { kind: ExprKind::Amount(Amount::plain(Number::whole(number))), span: span.clone() }
    }

    /// A number with a standard unit or none, where hours are those of the clock.
    pub fn standard_amount(&self) -> Option<Amount> {
        match &self.kind {
            ExprKind::Amount(amount) => Some(amount.clone()),
            ExprKind::InUnit(count, unit) => {
                let count = count.standard_amount().filter(|count| count.dimension == Dimension::PLAIN)?;
                Amount::unit(&unit.name).map(|unit| Amount { number: &count.number * &unit.number, ..unit })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A number, with its unit where that is the same in every rulebook.
    Amount(Amount),
    Flag(bool),
    Nothing,
    /// A name that stands for itself: quoted, or in a table cell, a list of choices or a `match` arm.
    Label(Name),
    /// A bare word, whose meaning depends on what is in scope.
    Word(Name),
    /// A value followed by a unit: `2d6 gp`, `3 respites`, `2 hours`.
    InUnit(Box<Expr>, Word),
    List(Vec<Expr>),
    Dice(Box<Dice>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// The condition, then the two values.
    If(Box<[Expr; 3]>),
    /// `row.column`, `table.column` or `rulebook.name`.
    Field(Box<Expr>, Word),
    Index(Box<Expr>, Vec<Expr>),
    Call(Box<Call>),
    /// What a `choose` statement assigns.
    Choose(Box<Choose>),
}

/// A choice that the player makes where it stands.
#[derive(Clone, Debug)]
pub struct Choose<E = Expr> {
    pub name: Name,
    /// What is chosen, unless a strategy asks for best play.
    pub written: E,
    pub offer: Offer<E>,
    pub question: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Offer<E = Expr> {
    YesOrNo,
    From(Choices<E>),
    /// Any part of a pool or a list.
    Among(E),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    And,
    Or,
    /// `roll with advantage`.
    With,
    /// The right side of these two reads `it`.
    Where,
    RankedBy,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub rulebook: Option<Word>,
    pub name: Word,
    /// Each with the parameter's name, where it was given.
    pub arguments: Vec<(Option<Word>, Expr)>,
}

#[derive(Clone, Debug)]
pub struct Dice<E = Expr> {
    pub count: E,
    /// `None` for a `d66`.
    pub sides: Option<E>,
    pub reroll: Option<Pattern<E>>,
    pub reroll_repeatedly: bool,
    /// `Some(None)` explodes on the top face.
    pub explode: Option<Option<Pattern<E>>>,
    pub keep: Option<(Keep, E)>,
}

impl Dice {
    /// With no modifiers.
    pub fn plain(count: Expr, sides: Option<Expr>) -> Self {
        Self { count, sides, reroll: None, reroll_repeatedly: false, explode: None, keep: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    Highest,
    Lowest,
    Middle,
    DropHighest,
    DropLowest,
}

impl Keep {
    /// Each with its two words.
    pub const ALL: [([&str; 2], Self); 5] = [
        (["keep", "highest"], Self::Highest),
        (["keep", "lowest"], Self::Lowest),
        (["keep", "middle"], Self::Middle),
        (["drop", "highest"], Self::DropHighest),
        (["drop", "lowest"], Self::DropLowest),
    ];
}

#[derive(Clone, Debug)]
pub enum Pattern<E = Expr> {
    Is(E),
    /// Both ends are included, and a missing one is open.
    Range(Option<E>, Option<E>),
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// The statement's own line, without the lines under it.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// The operator is `Add` for `+=` and `Subtract` for `-=`.
    Assign {
        target: Word,
        index: Option<Expr>,
        operator: Option<Operator>,
        value: Expr,
    },
    /// `spend`, or `wait` when it is not worked. `every` holds a period and what happens as each begins.
    Spend {
        time: Expr,
        cost: Option<Expr>,
        worked: bool,
        every: Option<(Expr, Block)>,
    },
    Earn(Expr),
    Pay(Expr),
    Tally {
        amount: Option<Expr>,
        what: Expr,
    },
    Gain {
        amount: Option<Expr>,
        what: Expr,
    },
    Use {
        amount: Option<Expr>,
        what: Expr,
    },
    Learn {
        skill: Expr,
        expertise: bool,
    },
    Requires {
        condition: Expr,
        reason: Option<String>,
    },
    Reroll {
        pool: Word,
        /// No more dice than this, lowest first.
        most: Option<Expr>,
        which: Rerolled,
    },
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    /// An `else` arm has no patterns.
    Match {
        value: Expr,
        arms: Vec<(Vec<Pattern>, Block)>,
    },
    Read(Read),
    /// `until x` is `while not x`, and a bare `repeat` is `while true`.
    While {
        condition: Expr,
        body: Block,
    },
    Repeat {
        times: Expr,
        body: Block,
    },
    /// `items` is a list or a table, or with `last`, the first of a range.
    For {
        item: Word,
        items: Expr,
        last: Option<Expr>,
        body: Block,
    },
    Break,
    Stop,
    Return(Option<Expr>),
    /// An attempt at another activity.
    Do(Call),
    /// A procedure.
    Call(Call),
    Scale {
        changes: Vec<(Scaled, Expr)>,
        body: Block,
    },
}

/// What the sentences of a column mean.
#[derive(Clone, Debug)]
pub struct Read {
    pub row: Expr,
    pub column: Word,
    pub arms: Vec<Meant>,
}

/// An `else` arm has no quotes.
#[derive(Clone, Debug)]
pub struct Meant {
    pub quotes: Vec<Quote>,
    pub body: Block,
}

/// A cell's words, with gaps for its amounts.
#[derive(Clone, Debug)]
pub struct Quote {
    pub words: String,
    pub span: Span,
}

/// What a `scale` statement can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scaled {
    Earn,
    Pay,
    Spend,
    Wait,
    Gain,
}

/// The values that an option may take, or that are plausible for a ruling.
#[derive(Clone, Debug)]
pub enum Choices<E = Expr> {
    /// Bare words in it are labels.
    Listed(Vec<E>),
    Range(Option<E>, Option<E>),
    /// One word or `table.column`: a table's first column, a column, or a named list.
    Among(E),
}

#[derive(Clone, Debug)]
pub struct OptionDeclaration {
    pub name: Word,
    /// A bare word that is one of the listed choices is a label.
    pub default: Expr,
    pub choices: Option<Choices>,
    /// A circumstance, and not the player's choice.
    pub given: bool,
    pub about: Option<String>,
    /// Declared outside any activity.
    pub shared: bool,
    /// The rulebook that shares it, where that is not the activity's own.
    pub home: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct Activity {
    pub name: Word,
    pub purposes: Vec<Word>,
    pub about: Option<String>,
    pub options: Vec<OptionDeclaration>,
    /// Time worked in each week spent.
    pub works: Option<Expr>,
    pub body: Block,
}

impl Activity {
    /// The one purpose that the language itself describes. The others are listed in tables.
    pub const INCOME: &str = "income";

    pub fn is_for(&self, purpose: &str) -> bool {
        self.purposes.iter().any(|word| &*word.name == purpose)
    }

    pub fn is_income(&self) -> bool {
        self.is_for(Self::INCOME)
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Word,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub name: Word,
    pub parameters: Vec<Parameter>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Procedure {
    pub name: Word,
    pub parameters: Vec<Parameter>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub name: Word,
    /// A bare word is a label when the plausible values are labels.
    pub default: Expr,
    pub because: Option<String>,
    pub plausible: Option<Choices>,
}

/// Something that a character has throughout a trial.
#[derive(Clone, Debug)]
pub struct Possession {
    pub name: Word,
    pub kind: PossessionKind,
    /// Without one it starts at 0, or as false for a trait.
    pub start: Option<Expr>,
    /// What a scenario can start a number or an ability at.
    pub limits: Option<Choices>,
    pub worth: Option<Expr>,
    pub about: Option<String>,
}

impl Possession {
    /// Its lowest and its highest, where the limits are two numbers.
    pub fn range(&self) -> Option<[f64; 2]> {
        let plain = |end: &Option<Expr>| match &end.as_ref()?.kind {
            ExprKind::Amount(amount) => Some(amount.number.to_f64()),
            _ => None,
        };
        let Choices::Range(low, high) = self.limits.as_ref()? else { return None };
        Some([plain(low)?, plain(high)?])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PossessionKind {
    Stock,
    Number,
    Ability,
    Trait,
}

#[derive(Clone, Debug)]
pub struct Tally {
    pub name: Word,
    pub kind: TallyKind,
    pub label: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TallyKind {
    Plain,
    Failure,
    Milestone,
}

/// A line that stands outside any activity or procedure, with the lines under it.
#[derive(Clone, Debug)]
pub enum Declaration {
    Extends(Word),
    Activity(Activity),
    Procedure(Procedure),
    Formula(Formula),
    Option(OptionDeclaration),
    Ruling(Ruling),
    StandIn { table: Word, because: String },
    Disputes { table: Word, dispute: Dispute, winner: Winner },
    Possession(Possession),
    Tally(Tally),
    Skills { names: Vec<Word>, ability: Option<Word>, lists: Vec<Word> },
    Unit { name: Word, size: Expr },
    ReportMoney(Word),
    ReportTime(Word),
    ReportScore(Word),
    Works(Expr),
    WorkingDay(Expr),
}

/// Numbers that two rows of a table could each be meant to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispute {
    /// Both claim them.
    Overlaps,
    /// They lie between the two.
    Gaps,
}

impl Dispute {
    pub const ALL: [Self; 2] = [Self::Overlaps, Self::Gaps];

    pub fn word(self) -> &'static str {
        if self == Self::Overlaps { "overlaps" } else { "gaps" }
    }
}

/// Which of those two rows gets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    Earlier,
    Later,
}

/// The dice of a pool that are rolled again.
#[derive(Clone, Debug)]
pub enum Rerolled {
    Any,
    /// Those that pass a test.
    Where(Expr),
    /// All but these.
    Except(Expr),
    /// The one at this place.
    At(Expr),
}
