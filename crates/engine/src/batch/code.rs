//! A program as steps that each work on a whole batch of trials.

use std::collections::BTreeMap;

use super::form::{Form, Symbols};
use super::ladder::Ladder;
use super::switches::Switch;
use crate::alias::Alias;
use crate::budget::Ticks;
use crate::program::{Expr, Value, Var};
use downtime_rules::language::Span;

/// The registers that hold 0 and 1 in every lane. A constant is a multiple of the second.
pub const ZEROS: usize = 0;
pub const ONES: usize = 1;
/// The register of random numbers from 0 up to 1.
pub const RANDOM: usize = 2;

/// Floats that differ by less than this share of their size are taken to be equal.
pub const ROUNDING_ERROR: f64 = 1e-13;

pub struct Code {
    /// A trial starts at the first. The lanes that wait at each are in the mask of the same number.
    pub blocks: Vec<Block>,
    pub calls: Vec<Call>,
    /// Where each variable is, if it matters.
    pub variables: Vec<Option<Held>>,
    /// The registers to fill as a trial starts, each with its value.
    pub starts: Vec<(usize, f64)>,
    pub switches: BTreeMap<Var, Switch>,
    pub registers: usize,
    pub masks: usize,
}

pub struct Block {
    /// The instruction that it starts at.
    pub at: usize,
    pub steps: Vec<Step>,
    pub exit: Exit,
    /// The first block of each loop that this is the last of, innermost first.
    pub closes: Vec<usize>,
    /// Apart from the work of its draws and calls, which depends on the lanes.
    pub ticks: u64,
}

#[derive(Clone, Copy)]
pub enum Exit {
    /// The lanes in the mask go to the first block, and the others to the second.
    Branch(usize, [usize; 2]),
    Jump(usize),
    End(usize),
}

impl Exit {
    pub fn targets(&self) -> &[usize] {
        match self {
            Self::Branch(_, targets) => targets,
            Self::Jump(to) => std::slice::from_ref(to),
            Self::End(_) => &[],
        }
    }
}

/// A value in a register.
#[derive(Clone, Debug)]
pub struct Held {
    pub register: usize,
    pub form: Form,
}

impl Held {
    pub fn in_units_of(&self, form: &Form) -> Term {
        Term { register: self.register, times: form.count(&self.form.unit) }
    }
}

/// A multiple of a register. Scaling as a step reads makes a change of unit or of sign free.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub register: usize,
    pub times: f64,
}

impl Term {
    pub const fn plain(register: usize) -> Self {
        Self { register, times: 1.0 }
    }

    pub const fn constant(value: f64) -> Self {
        Self { register: ONES, times: value }
    }
}

/// Puts two terms whose order does not matter in the one that is quickest: a plain register first, a constant last.
pub fn plain_first(mut terms: [Term; 2]) -> [Term; 2] {
    terms.sort_by_key(|term| (term.register == ONES, term.times != 1.0));
    terms
}

/// `to` is a register, except where it is said to be a mask, and `lanes` is a mask. A step with no `lanes` works on
/// whole groups, and what it gives in lanes that are not running is never used.
pub enum Step {
    /// With `lanes`, it leaves the others as they are.
    Compute {
        to: usize,
        lanes: Option<usize>,
        arithmetic: Arithmetic,
        terms: [Term; 2],
    },
    /// The first term in `lanes`, and the second elsewhere.
    Select {
        to: usize,
        lanes: usize,
        terms: [Term; 2],
    },
    /// The mask of those among `lanes` in which the terms compare so.
    Compare {
        to: usize,
        lanes: usize,
        comparison: Comparison,
        terms: [Term; 2],
    },
    /// The mask of those among `lanes` that are not in `others`.
    Except {
        to: usize,
        lanes: usize,
        others: usize,
    },
    /// The mask of those in either mask.
    Either {
        to: usize,
        masks: [usize; 2],
    },
    /// Sees that [`RANDOM`] has numbers in these lanes that nothing has used.
    Uniform {
        lanes: usize,
    },
    Climb {
        to: usize,
        of: Term,
        ladder: Ladder,
    },
    /// The ladder is for a random number from 0 up to 1, and is used where there are enough lanes to repay it.
    Draw {
        to: usize,
        lanes: usize,
        outcomes: Box<(Outcomes, Ladder)>,
    },
    /// By its place in [`Code::calls`].
    Call {
        call: usize,
        lanes: usize,
    },
}

impl Step {
    pub fn ticks(&self) -> u64 {
        match self {
            Self::Except { .. } | Self::Either { .. } | Self::Call { .. } => 1,
            Self::Uniform { .. } | Self::Draw { .. } => 2 * Ticks::BATCH,
            Self::Climb { ladder, .. } => ladder.ticks(),
            _ => Ticks::BATCH,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Arithmetic {
    Add,
    Multiply,
    Divide,
    /// The quotient, rounded down.
    Quotient,
    /// The sum, rounded down.
    FloorOfSum,
    /// The first term rounded down, plus the second.
    FloorPlus,
    Min,
    Max,
    /// These two are for floats, and take a result that misses 0 or a whole number by a rounding error to hit it.
    AddFloats,
    QuotientOfFloats,
}

impl Arithmetic {
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Multiply | Self::Min | Self::Max | Self::AddFloats)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

impl Comparison {
    /// The same with its sides swapped, or with both negated.
    pub fn mirrored(self) -> Self {
        [Self::Greater, Self::AtLeast, Self::Equal, Self::AtMost, Self::Less][self as usize]
    }
}

/// An expression that has no steps of its own, and is left to the evaluator that rolls single trials.
pub struct Call {
    pub expr: Expr,
    pub rolls: bool,
    /// The variables that it reads.
    pub arguments: Vec<(Var, Held)>,
    pub result: Held,
    pub rule: Span,
}

/// What a roll can put in a lane, ready to draw from.
#[derive(Clone)]
pub struct Outcomes(Box<[Slot]>);

/// One of the alias method's, with its values at hand: the first below the threshold, and the second from there up.
#[derive(Clone)]
struct Slot {
    threshold: u64,
    values: [f64; 2],
}

impl Outcomes {
    pub fn new(odds: &[(Value, f64)], form: &Form, symbols: &mut Symbols) -> Self {
        let values = Vec::from_iter(odds.iter().map(|(value, _)| form.encode(value.clone(), symbols)));
        let alias = Alias::new(&Vec::from_iter(odds.iter().map(|(_, chance)| *chance)));
        let slot = |((threshold, other), &own)| Slot { threshold, values: [own, values[other]] };
        Self(alias.slots().zip(&values).map(slot).collect())
    }

    #[inline(always)]
    pub fn draw(&self, bits: u64) -> f64 {
        let product = u128::from(bits) * self.0.len() as u128;
        let slot = &self.0[(product >> 64) as usize];
        slot.values[usize::from(product as u64 >= slot.threshold)]
    }
}
