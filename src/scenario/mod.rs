//! Characters, strategies and targets.

mod case;

pub use case::{Case, CellChange, Changes, Character, Prices, Setting, Step, Strategy};
