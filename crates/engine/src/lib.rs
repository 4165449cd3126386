//! Compiles a case to a program, and runs it: die by die, in batches, from tables, or exactly.

/// Compiles a loop for each width of instructions, and runs the widest that the processor has. All give the same bits.
/// Only what is inlined gets them, so it suits a plain `for`.
macro_rules! wide {
    ($work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => $work)
    };
}

mod alias;
mod batch;
mod budget;
mod column;
mod figures;
mod graph;
mod ledger;
mod levels;
mod lower;
mod model;
pub mod parallel;
mod pay;
mod play;
mod program;
mod rare;
mod record;
mod rolling;
mod sample;
mod scout;
mod solve;
pub mod stats;
mod timeline;
mod watch;

pub use figures::{
    Figures, Idle, Level, Line, Method, Moment, RulingUsed, Sampling, StandInUsed, StockFigures, TallyFigures,
    Unfinished,
};
pub use ledger::{Payments, TableRow, payments};
pub use lower::{Fingerprint, Knob, KnobChoices, constant, options, outcomes, ruling, value_for};
pub use model::{Model, Purpose, Rows, TrialEnd};
pub use play::{Advice, ChoiceAdvice, Circumstance, Guide, PlayRule, Policy, best_play};
pub use program::{Role, Sheet, Value};
pub use rolling::{Event, Happening};
pub use watch::Watch;
