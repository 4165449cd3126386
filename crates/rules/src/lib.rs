//! Reads rulebooks and scenarios, and checks them.
//!
//! Data flows one way: `quantity` → `language` → `rulebook` → `scenario`. All text arrives through
//! [`scenario::Files`], so nothing here needs a disk, a clock or a terminal.

pub mod language;
pub mod quantity;
pub mod rulebook;
pub mod scenario;
