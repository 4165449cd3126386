//! Plays one trial by walking the syntax tree, as the manual describes the language.
//!
//! It is slow and plain on purpose. It shares only the parser and exact numbers with the engine.

mod dice;
mod expression;
mod functions;
mod statement;
mod strategy;
mod value;

use std::collections::{BTreeMap, HashSet};
use std::mem::Discriminant;
use std::rc::Rc;

use downtime_rules::language::syntax::{Expr, Operator, Scaled, StatementKind};
use downtime_rules::language::{Function, Name};
use downtime_rules::quantity::Number;
use downtime_rules::rulebook::Rulebook;
use downtime_rules::scenario::Case;

pub use dice::Chance;
pub use strategy::play;
use value::Value;

/// What one trial came to, by the figure's name.
pub type Record = BTreeMap<String, f64>;

/// The parts of the language that have been played.
#[derive(Default)]
pub struct Coverage {
    pub statements: HashSet<Discriminant<StatementKind>>,
    pub operators: HashSet<Discriminant<Operator>>,
    pub functions: HashSet<Discriminant<Function>>,
}

/// Why the rules stop being followed line by line.
#[derive(Debug)]
pub enum Exit<'a> {
    Break,
    Return(Value<'a>),
    Stop,
    /// A requirement fails, or a stock runs short.
    Short,
    /// A preview has met a roll, or the first stretch of time.
    Unforeseeable,
    /// It has done so inside a procedure, whose later lines it cannot skip.
    Starts,
    /// The attempt has gone on far past the horizon.
    Endless,
    Fault(String),
}

type Played<'a, T = ()> = Result<T, Exit<'a>>;

fn fault<'a, T>(message: impl Into<String>) -> Played<'a, T> {
    Err(Exit::Fault(message.into()))
}

/// An option holds a value, or dice that are rolled each time that it is read.
#[derive(Clone)]
enum Binding<'a> {
    Value(Value<'a>),
    Dice(&'a Expr),
}

/// What the words of one activity, procedure or formula refer to.
#[derive(Clone)]
struct Scope<'a> {
    book: &'a Rulebook,
    variables: BTreeMap<Name, Value<'a>>,
    options: Rc<BTreeMap<Name, Binding<'a>>>,
}

/// All that lasts from one attempt to the next.
#[derive(Clone, Default)]
struct State<'a> {
    gold: Number,
    clock: Number,
    /// Only what the rules have changed.
    possessions: BTreeMap<Name, Value<'a>>,
    training: BTreeMap<Name, Value<'a>>,
    tallies: BTreeMap<Name, Value<'a>>,
    /// The change in what the stock is worth.
    worth: Number,
    /// In a campaign.
    levels_begun: usize,
    loot: Number,
}

struct Trial<'a, 'r> {
    case: &'a Case,
    chance: &'r mut Chance,
    coverage: &'r mut Coverage,
    horizon: Number,
    /// In gp a day.
    lifestyle: Number,
    state: State<'a>,
    /// The state as the horizon fell, once an attempt has run past it.
    at_horizon: Option<State<'a>>,
    scopes: Vec<Scope<'a>>,
    /// The `scale` statements in force, each with the place of the scope that it was written in.
    scales: Vec<(Scaled, &'a Expr, usize)>,
    /// During a preview of whether an attempt can start, what it would have to pay.
    due: Option<Number>,
}

impl<'a> Trial<'a, '_> {
    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("a trial always has a scope")
    }

    fn within<T>(&mut self, scope: Scope<'a>, play: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(scope);
        let result = play(self);
        self.scopes.pop();
        result
    }

    /// A scope with the options of the attempt under way, and no variables.
    fn scope_in(&mut self, book: &'a Rulebook) -> Scope<'a> {
        Scope { book, variables: BTreeMap::new(), options: self.scope().options.clone() }
    }

    fn book(&self, name: &str) -> Played<'a, &'a Rulebook> {
        self.case.library.get(name).map_or_else(|| fault(format!("no rulebook {name}")), |book| Ok(&**book))
    }
}
