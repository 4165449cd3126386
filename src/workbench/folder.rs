//! The served folder, as the page's storage.

use std::path::{Path, PathBuf};

use crate::input::{Disk, EXAMPLES, MANUAL};
use crate::output::{Batch, Replace};
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::{Examples, Files};
use downtime_workbench::{Manual, Storage, forbidden};

const MOST_LOOKED_AT: usize = 5_000;

pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        let root = path.canonicalize().ok().filter(|root| root.is_dir());
        let missing = || Diagnostic::new(format!("there is no folder called `{}`", path.display()));
        root.map(|root| Self { root }).ok_or_else(|| missing().help("name the folder that holds your rulebooks"))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The whole path of something in the folder. A link could lead out of it.
    fn reach(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        if path.ancestors().any(|part| self.root.join(part).is_symlink()) {
            return Err(forbidden(path, "goes through a link"));
        }
        Ok(self.root.join(path))
    }
}

impl Storage for Folder {
    fn name(&self) -> String {
        self.root.to_string_lossy().into_owned()
    }

    fn read(&self, path: &str) -> Result<Option<String>, Diagnostic> {
        let whole = self.reach(Path::new(path))?;
        whole.is_file().then(|| Ok(Disk.read(&whole)?.text().to_owned())).transpose()
    }

    fn write(&self, path: &str, text: &str) -> Result<(), Diagnostic> {
        let mut batch = Batch::new(&[]);
        batch.add(&self.reach(Path::new(path))?, text.as_bytes(), Replace::Anything)?;
        batch.commit()?;
        Ok(())
    }

    /// Goes a level at a time, so that one huge folder cannot hide the files above it.
    fn paths(&self, folder: &Path, levels: usize) -> Vec<PathBuf> {
        let inside = |folder: PathBuf| {
            let entries = self.reach(&folder).into_iter().flat_map(|whole| whole.read_dir()).flatten().flatten();
            let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
            shown.map(move |entry| folder.join(entry.file_name()))
        };
        let (mut found, mut level) = (Vec::new(), vec![folder.to_owned()]);
        for _ in 0..levels {
            level = level.into_iter().flat_map(inside).take(MOST_LOOKED_AT - found.len()).collect();
            level.sort();
            found.extend_from_slice(&level);
        }
        found
    }

    fn examples(&self) -> Examples {
        EXAMPLES
    }

    fn manual(&self) -> Manual {
        MANUAL
    }
}
