//! Where the command line and the server get their text: the disk, and the examples and the manual inside the binary.

mod disk;
mod embedded;

pub use disk::{Disk, LARGEST_FILE};
pub use embedded::{EXAMPLES, MANUAL};
