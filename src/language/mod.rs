//! Syntax, names, units and diagnostics of the rule language.

mod builtin;
mod diagnostic;
mod name;
mod span;
pub mod syntax;

pub use builtin::{Function, Standard};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use name::Name;
pub use span::{Source, Span};
