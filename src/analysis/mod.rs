//! One file for each question that a designer asks.

pub mod check;
pub mod list;
pub mod run;
pub mod trace;
