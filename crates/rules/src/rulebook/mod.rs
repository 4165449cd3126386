//! Markdown in, checked rulebooks out.
//!
//! `library` runs the phases in order: `markdown` finds the tables and the rules, `joining` and `naming` settle which
//! tables there are, `layout` and `cell` read them, `assemble` lays a file over what it extends,
//! `resolve` gives the [`tree`], and `check` looks for mistakes in that.

mod assemble;
mod book;
mod cell;
mod check;
mod disputes;
mod effects;
mod excerpts;
mod game;
mod implied;
mod joining;
mod layout;
mod library;
mod loader;
mod markdown;
mod naming;
mod proofread;
mod resolve;
mod seams;
mod sharing;
mod synonyms;
mod table;
pub mod tree;
mod unit;

pub use book::{Meaning, Named, Rulebook};
pub use cell::{Measure, Mention, Sentence};
pub use check::Wanted;
pub use disputes::Disputed;
pub use effects::{Deed, Effects, Input};
pub use excerpts::Excerpt;
pub use library::Library;
pub use markdown::{Heading, Outline};
pub use proofread::{Slip, SlipKind};
pub use table::{Cell, Column, Key, Table};
