//! Writes each file beside its target, and renames them all once all are ready.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::{Sealed, stamp, unfinished};
use downtime_rules::language::Diagnostic;

/// What a new file may take the place of. An empty file holds no work, so it counts as ours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Replace {
    Nothing,
    Anything,
    /// A file of this kind that is just as downtime wrote it. The new one is sealed in its turn.
    Our(Sealed),
    /// The same for a table of figures, which is stamped instead.
    OurData,
}

/// Files that are written together. Dropping it before it is committed leaves the disk as it was.
pub struct Batch<'a> {
    /// The files that the analysis read, which nothing may replace.
    inputs: &'a [PathBuf],
    staged: Vec<Staged>,
}

struct Staged {
    /// As the user gave it, and with its links followed.
    path: PathBuf,
    target: PathBuf,
    temporary: PathBuf,
    replace: Replace,
}

impl<'a> Batch<'a> {
    pub fn new(inputs: &'a [PathBuf]) -> Self {
        Self { inputs, staged: Vec::new() }
    }

    /// Finds what would stop a file being written, and leaves nothing behind.
    pub fn check(&self, path: &Path, replace: Replace) -> Result<(), Diagnostic> {
        check_owner(path, &self.target(path)?, replace)
    }

    pub fn add(&mut self, path: &Path, bytes: &[u8], replace: Replace) -> Result<(), Diagnostic> {
        let bytes = if let Replace::Our(kind) = replace { &kind.seal(bytes) } else { bytes };
        self.stream(path, replace, |file| file.write_all(bytes).map_err(|error| failed(path, error)))
    }

    pub fn stream(
        &mut self,
        path: &Path,
        replace: Replace,
        write: impl FnOnce(&mut File) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let target = self.target(path)?;
        if self.staged.iter().any(|other| other.target == target && other.replace != replace) {
            return Err(refused(path, "another of the outputs goes there", "Choose another name"));
        }
        check_owner(path, &target, replace)?;
        let (mut file, temporary) = create_beside(&target).map_err(|error| failed(path, error))?;
        write(&mut file)?;
        finish(&file, &target, replace).map_err(|error| failed(path, error))?;
        self.staged.push(Staged { path: path.to_owned(), target, temporary, replace });
        Ok(())
    }

    /// The old files are looked at again, since one may have been saved while the others were being made.
    pub fn commit(self) -> Result<(), Diagnostic> {
        self.staged.iter().try_for_each(|file| check_owner(&file.path, &file.target, file.replace))?;
        let mut made = unfinished::lock();
        for Staged { path, target, temporary, .. } in &self.staged {
            let is_new = !target.exists();
            fs::rename(temporary, target).map_err(|error| failed(path, error))?;
            made.extend(is_new.then(|| target.clone()));
        }
        made.clear();
        Ok(())
    }

    /// Where a file would really go, if one can go there.
    fn target(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        let target = resolve(path).map_err(|error| failed(path, error))?;
        if let Ok(existing) = target.metadata() {
            let is_target =
                |input: &&PathBuf| input.is_file() && same_file::is_same_file(input, &target).unwrap_or(false);
            if !existing.is_file() {
                return Err(refused(path, "it is a folder or a device", "Name an ordinary file"));
            } else if let Some(input) = self.inputs.iter().find(is_target) {
                let reason = format!("that would overwrite {}, an input", input.display());
                return Err(refused(path, reason, "Choose another name"));
            } else if existing.permissions().readonly() {
                return Err(refused(path, "it is read-only", "Unlock it, or choose another name"));
            }
        }
        let folder = target.ancestors().skip(1).find(|ancestor| ancestor.exists()).unwrap_or(&target);
        if folder.is_file() {
            let reason = format!("{} is a file, not a folder", folder.display());
            return Err(refused(path, reason, "Choose another place"));
        }
        tempfile::tempfile_in(folder).map_err(|error| failed(path, error))?;
        Ok(target)
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        unfinished::remove(&mut unfinished::lock());
    }
}

fn create_beside(target: &Path) -> io::Result<(File, PathBuf)> {
    let (folder, mut made) = (target.parent().unwrap_or(target), unfinished::lock());
    let missing: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    made.extend(missing.into_iter().rev().map(Path::to_owned));
    fs::create_dir_all(folder)?;
    // Opened as any new file is, since a temporary file would be readable by its owner alone.
    let (file, path) =
        tempfile::Builder::new().prefix(".downtime-").make_in(folder, |name| File::create_new(name))?.keep()?;
    made.push(path.clone());
    Ok((file, path))
}

/// Readies a file to take its target's place. The stamp comes last, since a write that is still on its way would undo it.
fn finish(file: &File, target: &Path, replace: Replace) -> io::Result<()> {
    target.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    file.sync_all()?;
    if replace == Replace::OurData { stamp::stamp(file) } else { Ok(()) }
}

fn check_owner(path: &Path, target: &Path, replace: Replace) -> Result<(), Diagnostic> {
    let Ok(old) = target.symlink_metadata() else { return Ok(()) };
    let is_ours = match replace {
        Replace::Nothing => {
            let message = format!("`{}` is there already, so nothing was written", path.display());
            return Err(Diagnostic::new(message).help("choose another name or folder, or move that file"));
        }
        Replace::Anything => true,
        _ if old.len() == 0 => true,
        Replace::Our(kind) => fs::read(target).is_ok_and(|old| kind.is_ours(&old)),
        Replace::OurData => File::open(target).and_then(|old| stamp::is_stamped(&old)).unwrap_or(false),
    };
    let reason = "that would overwrite a file that downtime did not write, or that has been changed since";
    if is_ours { Ok(()) } else { Err(refused(path, reason, "Choose another name, or move that file")) }
}

pub fn cannot_write(path: &Path, reason: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {reason}", path.display()))
}

pub(super) fn refused(path: &Path, reason: impl Display, cure: &str) -> Diagnostic {
    cannot_write(path, format!("{reason}. {cure}"))
}

/// The whole error would name the temporary file, which means nothing to the reader.
fn failed(path: &Path, error: io::Error) -> Diagnostic {
    refused(path, error.kind(), "Check the folder, or choose another place")
}

/// Follows the links in a path whose last parts may not exist yet, such as `new/../rules.md`.
fn resolve(path: &Path) -> io::Result<PathBuf> {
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
