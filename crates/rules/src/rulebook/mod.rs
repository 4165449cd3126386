//! Markdown in, checked rulebook out; the embedded library.

mod assemble;
mod book;
mod cell;
mod check;
mod effects;
mod layout;
mod library;
mod markdown;
mod resolve;
mod sharing;
mod synonyms;
mod table;
mod titles;
pub mod tree;
mod unit;
mod usage;

pub use book::{Meaning, Named, Rulebook};
pub use check::Wanted;
pub use effects::{Deed, Effects, Input};
pub use library::Library;
pub use table::{Cell, Column, Key, Table};
