//! Compiles a case to a program, and runs it: die by die, from tables, or exactly.

mod figures;
mod watch;

pub use figures::{Figures, Idle, Line, Method, Moment, RulingUsed, StandInUsed, TallyFigures};
pub use watch::Watch;
