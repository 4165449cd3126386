//! One file for each question that a designer asks.

pub mod audit;
pub mod best;
pub mod check;
pub mod command;
pub mod compare;
pub mod dial;
pub mod ledger;
pub mod list;
pub mod measure;
pub mod plausible;
mod precision;
pub mod reach;
pub mod request;
pub mod review;
pub mod run;
pub mod search;
pub mod sketch;
pub mod starter;
pub mod sweep;
pub mod trace;
pub mod tune;
