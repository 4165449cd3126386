//! Puts files on disk: all of them or none, and never over a designer's own work.

mod batch;
mod outputs;
mod seal;
mod stamp;
mod unfinished;

pub use batch::{Batch, Replace, cannot_write};
pub use outputs::Outputs;
pub use seal::Sealed;
