//! A Monte Carlo balance analyzer for tabletop RPG downtime rules: its command line and its local server.
//!
//! This is the only crate that touches the disk, the terminal or the network. The work is done under `crates/`.

pub mod cli;
pub mod input;
pub mod output;
pub mod workbench;
