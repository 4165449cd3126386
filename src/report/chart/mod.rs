//! Charts: plain data in `model`, and one file to draw each kind.

mod model;

pub use model::*;
