//! Words each analysis as a document. The prose is built from the numbers, and knows no particular rulebook.

pub mod answer;
pub mod audit;
pub mod best;
pub mod check;
pub mod compare;
pub mod glossary;
pub mod list;
mod method;
pub mod phrases;
pub mod plausible;
mod readings;
mod review;
pub mod rulings;
pub mod run;
pub mod starter;
pub mod sweep;
pub mod trace;
pub mod tune;

pub use method::{Method, Workings};
