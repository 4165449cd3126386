//! One file for each question that a designer asks.

pub mod check;
pub mod compare;
pub mod dial;
pub mod list;
pub mod plausible;
mod precision;
pub mod reach;
pub mod run;
pub mod search;
pub mod sketch;
pub mod trace;
pub mod ledger;
pub mod measure;
pub mod review;
pub mod sweep;
pub mod tune;
