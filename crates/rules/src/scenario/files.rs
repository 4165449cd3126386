//! The one way that a scenario reaches the files that it names.

use std::path::Path;

use super::Examples;
use crate::language::{Diagnostic, Span};

/// Where text comes from: the disk, or an editor's unsaved pages.
pub trait Files {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic>;

    fn exists(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }

    /// The scenarios that can be opened by name.
    fn examples(&self) -> Examples {
        Examples(&[])
    }

    /// Tells a rulebook from other Markdown of the same name, such as a report.
    fn holds_rules(&self, path: &Path) -> bool {
        self.exists(path) && self.read(path).is_ok_and(|file| file.text().contains("```downtime"))
    }
}

/// For input that stands alone.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        Err(Diagnostic::new(format!("there is no file called `{}`", path.display())))
    }
}

impl<F: Fn(&Path) -> Result<Span, Diagnostic>> Files for F {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        self(path)
    }
}
