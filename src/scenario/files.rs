//! The one way that a scenario reaches the files that it names.

use std::path::Path;

use crate::language::{self, Diagnostic, Span};

/// Where text comes from: the disk, or an editor's unsaved pages.
pub trait Files {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic>;

    fn exists(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }

    /// Tells a rulebook from other Markdown of the same name, such as a report.
    fn holds_rules(&self, path: &Path) -> bool {
        self.exists(path) && self.read(path).is_ok_and(|file| file.text().contains("```downtime"))
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        language::read_file(path)
    }

    fn exists(&self, path: &Path) -> bool {
        path.is_file()
    }
}

impl<F: Fn(&Path) -> Result<Span, Diagnostic>> Files for F {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        self(path)
    }
}
