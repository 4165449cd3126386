//! Puts reports, charts and data on disk.

mod format;
mod outputs;
mod save;

pub use format::{Format, Paper, Style};
pub use outputs::Outputs;
pub use save::{SaveError, save_file};
