//! The questions that a designer can ask, and what they share.
//!
//! Each question has a module, is asked by a [`request::Request`], and is answered with data for a report to word.

pub mod audit;
pub mod best;
pub mod builder;
pub mod check;
pub mod compare;
pub mod economy;
pub mod list;
pub mod run;
pub mod starter;
pub mod sweep;
pub mod trace;
pub mod tune;

mod benchmarks;
pub mod command;
mod figure;
mod parameter;
mod provenance;
pub mod request;
mod search;
mod sensitivity;
pub mod thresholds;

pub use figure::{ByFigure, Counter, Figure, Metric, Reading, Unit, Verdict, label, quotient};
pub use parameter::{Literal, Parameter, Slot, amount_of};
pub use provenance::{Provenance, distinct};
pub use search::{Action, Attribute, Build, Condition, LEVEL, MOST_COMBINATIONS, Reward, Tried, Variant, number_label};
pub use sensitivity::{Conclusion, Flip, Robustness, Swing, When};

pub(crate) use benchmarks::{Benchmarks, Goal};
pub(crate) use downtime_rules::language::parse_figure;
pub(crate) use figure::{Evaluator, check_tallies, figures_in};
pub(crate) use parameter::{Breadth, Scale, Values, cell_changes, holds, set_ruling, varied};
pub(crate) use search::{ActivityInfo, Needs, OpenOption, Runner, Shared, activity_of, combinations, pairs, whole};
pub(crate) use sensitivity::Sensitivity;
