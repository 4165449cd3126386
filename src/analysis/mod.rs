//! One file for each question that a designer asks.

pub mod check;
pub mod list;
mod precision;
pub mod run;
pub mod trace;
