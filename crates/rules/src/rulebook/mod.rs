//! Markdown in, checked rulebook out; the embedded library.

mod assemble;
mod book;
mod cell;
mod check;
mod layout;
mod library;
mod markdown;
mod sharing;
mod table;
mod titles;
mod unit;
mod usage;

pub use book::{Meaning, Named, Rulebook};
pub use library::Library;
pub use table::{Cell, Column, Key, Table};
