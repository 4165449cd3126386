//! Puts files on disk: all of them or none, and never over a designer's own work.

mod batch;
mod outputs;
mod seal;
mod unfinished;

pub use batch::{Batch, Replace};
pub use outputs::Outputs;
pub use seal::Sealed;
