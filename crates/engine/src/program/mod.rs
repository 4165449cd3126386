//! A case as a small control-flow graph, and the one meaning of each operation in it.

mod average;
mod dice;
mod evaluate;
mod expr;
mod extent;
mod flow;
mod itemise;
mod operation;
mod pool;
mod shortcut;
mod value;
mod waking;
mod work;

pub use average::simplest_fraction;
pub use dice::{RollKind, Shape};
pub use evaluate::{Odds, Refusal, Witness, roll};
pub use expr::{Advantage, Expr};
pub use extent::Extent;
pub use flow::Liveness;
pub use operation::{Demand, Operation, Rounding, overflow};
pub use value::{Sheet, Value};
pub use work::{DEEPEST_LIST, Work, too_many_steps};

use std::hash::{Hash, Hasher};

use downtime_rules::language::syntax::TallyKind;
use downtime_rules::language::{Name, Span};

/// An index into [`Program::variables`].
pub type Var = usize;

pub const CLOCK: Var = 0;
pub const GOLD: Var = 1;

#[derive(Clone, Debug)]
pub struct Program {
    /// A trial starts at the first.
    pub code: Vec<Instruction>,
    pub variables: Vec<Variable>,
    pub endings: Vec<Ending>,
    /// The strategy's `until`, or else its first step.
    pub goal: Span,
    /// In days.
    pub horizon: f64,
    /// In gp a day.
    pub lifestyle: f64,
    /// The stock or the tally that the rules are about.
    pub score: Option<Name>,
}

#[derive(Clone, Debug, Hash)]
pub struct Instruction {
    pub op: Op,
    pub span: Span,
}

#[derive(Clone, Debug, Hash)]
pub enum Op {
    Set(Var, Expr),
    Add(Var, Expr),
    /// Forgets variables, so that an attempt cannot see those of the one before.
    Clear(Vec<Var>),
    /// Goes to the first place if the condition holds, and otherwise to the second.
    Branch(Expr, [usize; 2]),
    Jump(usize),
    /// Marks the start of an attempt at a step.
    Begin(usize),
    /// Marks where a completed attempt is held against the strategy's `until`.
    TestUntil,
    End(usize),
}

#[derive(Clone, Debug, Hash)]
pub struct Variable {
    pub role: Role,
    pub start: Value,
    /// Whether results report it.
    pub is_output: bool,
    /// For an option with an upper limit, past which no attempt starts.
    pub most: Option<Value>,
}

impl Variable {
    pub fn new(role: Role, start: Value) -> Self {
        use Role::{Choice, Local, Possession, Reached, Scratch, Stage, Training, Wait};
        Self {
            is_output: !matches!(
                role,
                Possession(_) | Training(_) | Reached(_) | Local(_) | Choice(_) | Stage | Wait | Scratch
            ),
            role,
            start,
            most: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Clock,
    Gold,
    /// The change in what the stock is worth.
    Worth,
    /// The gold that one of several steps running side by side has made.
    Takings,
    /// Minus the loot of a campaign.
    LessLoot,
    /// The place of the level at hand among those of a campaign, counted from 1.
    Stage,
    /// A sum in a ledger.
    Entry,
    Worked,
    Tally {
        name: Name,
        label: String,
        kind: TallyKind,
    },
    /// 0 until a milestone is reached, and then one day more than the time since.
    Since(Name),
    Idle(String),
    Attempts(usize),
    Possession(Name),
    Training(Name),
    /// Whether a milestone has been reached.
    Reached(Name),
    /// A variable in a rule.
    Local(Name),
    /// What the player has chosen, for a trace to show.
    Choice(Name),
    /// The time until a step may be able to start.
    Wait,
    /// The engine's own bookkeeping.
    Scratch,
}

impl Role {
    /// The name of a stock, a character's number or a tally.
    pub fn measure(&self) -> Option<&Name> {
        if let Self::Possession(name) | Self::Tally { name, .. } = self { Some(name) } else { None }
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Clock | Self::Worked | Self::Since(_) | Self::Idle(_) | Self::Wait => "the time".into(),
            Self::Gold | Self::Worth | Self::Takings | Self::LessLoot | Self::Entry => "`gold`".into(),
            Self::Tally { name, .. }
            | Self::Possession(name)
            | Self::Training(name)
            | Self::Reached(name)
            | Self::Choice(name)
            | Self::Local(name) => {
                format!("`{name}`")
            }
            Self::Attempts(_) | Self::Stage | Self::Scratch => "a count".into(),
        }
    }
}

/// One way for a trial to end.
#[derive(Clone, Debug)]
pub struct Ending {
    pub finished: bool,
    /// An unfinished trial's clock may stop short of the horizon or run past it. These variables change at these rates
    /// a day over the gap, which brings them to their value at the horizon.
    pub carried: Vec<(Var, f64)>,
    /// The loop or the goal that the trial was still working at.
    pub held_by: Option<Span>,
    /// If it leaves an attempt part-way, the outermost loop around it, or else its stretch of time or background step.
    pub cuts: Option<Span>,
}

impl Program {
    /// The last rule that changes a variable.
    pub fn last_change_to(&self, var: Var) -> &Span {
        let changes = |it: &&Instruction| matches!(it.op, Op::Set(to, _) | Op::Add(to, _) if to == var);
        self.code.iter().rfind(changes).map_or(&self.goal, |it| &it.span)
    }

    pub fn is_score(&self, var: Var) -> bool {
        self.variables[var].role.measure().is_some_and(|name| self.score.as_ref() == Some(name))
    }
}

impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { code, variables, endings, goal, horizon, lifestyle, score } = self;
        (code, variables, endings, goal, horizon.to_bits(), lifestyle.to_bits(), score).hash(state);
    }
}

impl Hash for Ending {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { finished, carried, held_by, cuts } = self;
        (finished, held_by, cuts, carried.len()).hash(state);
        carried.iter().for_each(|(var, rate)| (var, rate.to_bits()).hash(state));
    }
}

impl Op {
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Set(_, expr) | Self::Add(_, expr) | Self::Branch(expr, _) => Some(expr),
            _ => None,
        }
    }

    /// Whether it says where control goes, in place of running on to the next.
    pub fn leaves(&self) -> bool {
        matches!(self, Self::Branch(..) | Self::Jump(_) | Self::End(_))
    }

    /// Where control can go from this operation, when it stands at `at`.
    pub fn successors(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let places = match self {
            Self::Branch(_, [yes, no]) => [Some(*yes), Some(*no)],
            Self::Jump(to) => [Some(*to), None],
            Self::End(_) => [None, None],
            _ => [Some(at + 1), None],
        };
        places.into_iter().flatten()
    }
}
