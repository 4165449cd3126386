//! Words each analysis as a document. The prose is built from the numbers, and knows no particular rulebook.

pub mod check;
pub mod compare;
pub mod glossary;
pub mod list;
mod method;
pub mod phrases;
pub mod plausible;
pub mod rulings;
pub mod run;
pub mod trace;

pub use method::{Method, Workings};
