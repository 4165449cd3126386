//! One file for each question that a designer asks.

pub mod check;
pub mod list;
mod precision;
pub mod reach;
pub mod run;
pub mod search;
pub mod sketch;
pub mod trace;
