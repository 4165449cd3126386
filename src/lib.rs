//! A Monte Carlo balance analyzer for tabletop RPG downtime rules.
//!
//! Data flows one way, and no module imports one that comes after it:
//! `parallel`, `quantity`, `stats` → `language` → `rulebook` → `scenario` → `engine` → `analysis` → `report` →
//! `cli`, `workbench`.

pub mod analysis;
pub mod cli;
pub mod engine;
pub mod language;
pub mod parallel;
pub mod quantity;
pub mod report;
pub mod rulebook;
pub mod scenario;
pub mod stats;
pub mod workbench;
