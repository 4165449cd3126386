//! Puts a file on disk whole or not at all, and never over an input.

use std::fmt;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

#[derive(Debug)]
pub struct SaveError {
    pub path: PathBuf,
    pub problem: Problem,
}

#[derive(Debug)]
pub enum Problem {
    /// The extension is none of these.
    Extension(&'static str),
    /// The file is this input.
    Input(PathBuf),
    /// The file is Markdown that somebody wrote.
    NotAReport,
    NotAFile,
    /// This part of the path is a file.
    NotAFolder(PathBuf),
    ReadOnly,
    Io(std::io::Error),
    Render(String),
}

impl Problem {
    pub(super) fn at(self, path: &Path) -> SaveError {
        SaveError { path: path.to_owned(), problem: self }
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot write {}: ", self.path.display())?;
        match &self.problem {
            Problem::Extension(known) => write!(f, "its ending names no format. End it in {known}"),
            Problem::Input(input) => {
                write!(f, "that would overwrite {}, an input. Choose another name", input.display())
            }
            Problem::NotAReport => {
                write!(f, "that would overwrite a document that is not a report. Choose another name")
            }
            Problem::NotAFile => write!(f, "it is a folder or a device. Name an ordinary file"),
            Problem::NotAFolder(file) => write!(f, "{} is a file, not a folder. Choose another place", file.display()),
            Problem::ReadOnly => write!(f, "it is read-only. Unlock it, or choose another name"),
            // The whole error would name the temporary file, which means nothing to the reader.
            Problem::Io(error) => write!(f, "{}. Check the folder, or choose another place", error.kind()),
            Problem::Render(reason) => write!(f, "{reason}"),
        }
    }
}

impl std::error::Error for SaveError {}

/// Writes a file atomically, making any missing folders, unless it is one of `inputs`.
pub fn save_file(path: &Path, bytes: &[u8], inputs: &[PathBuf]) -> Result<(), SaveError> {
    Draft::holding(path, bytes, inputs)?.commit()
}

/// Checks that a file could be written, leaving nothing behind. Returns where it would really go.
pub(super) fn check(path: &Path, inputs: &[PathBuf]) -> Result<PathBuf, SaveError> {
    let target = resolve(path).map_err(|error| Problem::Io(error).at(path))?;
    if let Ok(existing) = target.metadata() {
        let is_target = |input: &&PathBuf| input.is_file() && same_file::is_same_file(input, &target).unwrap_or(false);
        if !existing.is_file() {
            return Err(Problem::NotAFile.at(path));
        } else if let Some(input) = inputs.iter().find(is_target) {
            return Err(Problem::Input(input.clone()).at(path));
        } else if existing.permissions().readonly() {
            return Err(Problem::ReadOnly.at(path));
        }
    }
    match target.ancestors().skip(1).find(|ancestor| ancestor.exists()) {
        Some(file) if !file.is_dir() => Err(Problem::NotAFolder(file.to_owned()).at(path)),
        Some(folder) => {
            tempfile::tempfile_in(folder).map(|_| target.clone()).map_err(|error| Problem::Io(error).at(path))
        }
        None => Err(Problem::Io(std::io::ErrorKind::NotFound.into()).at(path)),
    }
}

/// Follows the links in a path whose last parts may not exist yet, such as `new/../rules.md`.
fn resolve(path: &Path) -> std::io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            if matches!(component, Component::Normal(_)) {
                resolved = resolved.canonicalize().unwrap_or(resolved);
            }
        }
    }
    Ok(resolved)
}

/// A file being written beside its target. Dropping it leaves the target as it was.
pub(super) struct Draft {
    pub file: NamedTempFile,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self, SaveError> {
        let target = check(path, inputs)?;
        let folder = target.parent().unwrap_or(&target);
        // Opened as any new file is, since a temporary file would be readable by its owner alone.
        let create = |name: &Path| std::fs::File::create_new(name);
        let file = std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(".downtime-").make_in(folder, create))
            .map_err(|error| Problem::Io(error).at(path))?;
        Ok(Self { file, path: path.to_owned(), target })
    }

    pub fn holding(path: &Path, bytes: &[u8], inputs: &[PathBuf]) -> Result<Self, SaveError> {
        let mut draft = Self::new(path, inputs)?;
        draft.file.write_all(bytes).map_err(|error| Problem::Io(error).at(path))?;
        Ok(draft)
    }

    pub fn commit(self) -> Result<(), SaveError> {
        let replace = || -> std::io::Result<()> {
            if let Ok(old) = self.target.metadata() {
                self.file.as_file().set_permissions(old.permissions())?;
            }
            self.file.as_file().sync_all()?;
            self.file.persist(&self.target)?;
            Ok(())
        };
        replace().map_err(|error| Problem::Io(error).at(&self.path))
    }
}
