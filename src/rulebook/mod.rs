//! Markdown in, checked rulebook out; the embedded library.

mod book;
mod library;
mod table;

pub use book::{Meaning, Named, Rulebook};
pub use library::Library;
pub use table::{Cell, Column, Key, Table};
