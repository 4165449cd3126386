//! Syntax, names, units and diagnostics of the rule language.

mod builtin;
mod diagnostic;
mod file;
mod name;
mod parser;
mod span;
pub mod syntax;
mod walk;

pub use builtin::{Function, Standard};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use file::{LARGEST_FILE, read_file};
pub use name::Name;
pub use parser::{parse_block, parse_expression};
pub use span::{Source, Span};
