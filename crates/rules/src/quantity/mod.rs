//! Exact numbers, money and time: reading and printing them.

mod amount;
pub mod display;
mod notation;
mod number;

pub use amount::{Amount, Dimension};
pub use notation::Notation;
pub use number::Number;
