//! Words each analysis as a document. The prose is built from the numbers, and knows no particular rulebook.

pub mod glossary;
mod method;
pub mod phrases;
pub mod rulings;
pub mod run;

pub use method::{Method, Workings};
