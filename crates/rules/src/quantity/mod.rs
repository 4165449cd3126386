//! Exact numbers, money and time: reading and printing them.

mod amount;
pub mod display;
mod number;

pub use amount::{Amount, Dimension};
pub use number::Number;
