//! One file for each question that a designer asks.

pub mod audit;
pub mod best;
pub mod check;
pub mod command;
pub mod compare;
pub mod conclusion;
pub mod ledger;
pub mod list;
pub mod measure;
pub mod metric;
pub mod parameter;
pub mod pick;
pub mod plausible;
mod precision;
pub mod request;
pub mod review;
pub mod run;
mod runner;
mod search;
pub mod sketch;
pub mod starter;
pub mod sweep;
pub mod thresholds;
pub mod trace;
pub mod tune;
pub mod variant;
mod yardsticks;

pub use runner::Tried;
