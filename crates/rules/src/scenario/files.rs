//! The one way that a scenario reaches the files that it names.

use std::path::{Path, PathBuf};

use super::examples::Examples;
use super::node::split_at_dot;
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

/// A path from a folder, with either kind of slash.
pub(super) fn path_in(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.trim().replace('\\', "/"))
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["md", "markdown", "txt"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// A rulebook's name or path, and the activity after it if there is one.
pub fn split_activity(what: &Span) -> (Span, Option<Span>) {
    let is_name = |text: &str| !text.is_empty() && !text.contains(['/', '\\']);
    match split_at_dot(what) {
        (Some(book), activity) if !is_markdown(Path::new(what.text())) && is_name(activity.text()) => {
            (book, Some(activity))
        }
        _ => (what.clone(), None),
    }
}
