//! Where the command line and the server get their text: the disk, and the examples inside the binary.

mod disk;

use downtime_rules::scenario::Examples;
use include_dir::{Dir, include_dir};

pub use disk::{Disk, LARGEST_FILE};

static FOLDERS: [Dir; 2] =
    [include_dir!("$CARGO_MANIFEST_DIR/scenarios"), include_dir!("$CARGO_MANIFEST_DIR/examples")];

pub static EXAMPLES: Examples = Examples(&FOLDERS);
