//! The served folder. Every path that comes from the page, or from a file, is judged here.

use std::path::{Component, Path, PathBuf};

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::input::{Disk, EXAMPLES};
use crate::output::{Batch, Replace};
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::{Examples, Files};
use downtime_workbench::Storage;

const DEEPEST_LISTED: usize = 3;
const MOST_LOOKED_AT: usize = 5_000;

pub struct Folder {
    root: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileType {
    Rulebook,
    Scenario,
    Character,
}

#[derive(Debug, Serialize)]
pub struct Listed {
    pub path: String,
    pub kind: FileType,
}

/// A file's text with Unix line ends, and a hash by which a save can tell that it has changed since.
#[derive(Debug, Serialize)]
pub struct Opened {
    pub text: String,
    pub version: String,
    #[serde(skip)]
    windows: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Saved {
    Version(String),
    /// Nothing was written, since the file is no longer as the page last saw it. This is what the disk has.
    Disk(Option<Opened>),
}

impl FileType {
    fn by_ending(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "md" | "markdown" => Some(Self::Rulebook),
            "toml" => Some(Self::Scenario),
            "json" => Some(Self::Character),
            _ => None,
        }
    }

    /// Other programs keep their settings in TOML and JSON too. Any Markdown can be a rulebook in the making.
    /// A scenario has several marks, so that one with a slip in it can still be saved and opened.
    fn admit(self, name: &str, text: &str) -> Result<Self, Diagnostic> {
        let lacks = |mark| !text.to_lowercase().contains(mark);
        let (noun, help) = match self {
            Self::Scenario if ["strategies", "steps", "rulebooks"].into_iter().all(lacks) => {
                ("a scenario", "a scenario has at least one `[strategies.NAME]`")
            }
            Self::Character if lacks("\"abilities\"") => ("a character", "export one from Foundry's Actors tab"),
            _ => return Ok(self),
        };
        Err(Diagnostic::new(format!("`{name}` is not {noun}")).help(help))
    }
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

    /// The one spelling of a path inside the folder, and the kind of file that it names.
    fn name(&self, path: &Path) -> Result<(String, FileType), Diagnostic> {
        let refuse = |fault: &str| {
            Diagnostic::new(format!("`{}` {fault}", path.display()))
                .help("the workbench opens only the .md, .toml and .json files inside the folder that it serves")
        };
        let mut parts: Vec<&str> = Vec::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if parts.pop().is_some() => {}
                Component::Normal(part) => parts.push(part.to_str().unwrap_or(".")),
                _ => return Err(refuse("is outside the folder")),
            }
        }
        let mut reached = self.root.clone();
        for part in &parts {
            reached.push(part);
            if part.starts_with('.') || part.contains([':', '\\']) || part.contains(char::is_control) {
                return Err(refuse("is hidden, or has a name that not every system allows"));
            } else if reached.is_symlink() {
                return Err(refuse("goes through a link"));
            }
        }
        let kind = FileType::by_ending(Path::new(parts.last().unwrap_or(&"")));
        Ok((parts.join("/"), kind.ok_or_else(|| refuse("is not a rulebook, a scenario or a character"))?))
    }

    /// `None` if there is no such file yet.
    pub fn open(&self, path: &Path) -> Result<Option<Opened>, Diagnostic> {
        let (name, kind) = self.name(path)?;
        let whole = self.root.join(&name);
        if !whole.is_file() {
            return Ok(None);
        }
        let file = Disk.read(&whole)?;
        let text = file.text();
        kind.admit(&name, text)?;
        Ok(Some(Opened { text: text.replace("\r\n", "\n"), version: version(text), windows: text.contains("\r\n") }))
    }

    /// `seen` is the version that the text was edited from, or `None` for a new file.
    pub fn save(&self, path: &Path, text: &str, seen: Option<&str>) -> Result<Saved, Diagnostic> {
        let (name, kind) = self.name(path)?;
        kind.admit(&name, text)?;
        let old = self.open(path)?;
        if old.as_ref().map(|old| &*old.version) != seen {
            return Ok(Saved::Disk(old));
        }
        let text = if old.is_some_and(|old| old.windows) { &text.replace('\n', "\r\n") } else { text };
        let mut batch = Batch::new(&[]);
        batch.add(&self.root.join(name), text.as_bytes(), Replace::Anything)?;
        batch.commit()?;
        Ok(Saved::Version(version(text)))
    }

    fn entries(&self, folder: &Path, most: usize) -> Vec<PathBuf> {
        let entries = self.root.join(folder).read_dir().into_iter().flatten().flatten().take(most);
        let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let unlinked = shown.filter(|entry| entry.file_type().is_ok_and(|found| !found.is_symlink()));
        let mut paths: Vec<_> = unlinked.map(|entry| folder.join(entry.file_name())).collect();
        paths.sort();
        paths
    }

    /// The files that can be opened, shallowest first.
    pub fn list(&self) -> Vec<Listed> {
        let (mut files, mut folders, mut looked_at) = (Vec::new(), vec![PathBuf::new()], 0);
        for _ in 0..DEEPEST_LISTED {
            for folder in std::mem::take(&mut folders) {
                for path in self.entries(&folder, MOST_LOOKED_AT - looked_at) {
                    looked_at += 1;
                    if self.root.join(&path).is_dir() {
                        folders.push(path);
                    } else if let (Ok((path, kind)), Ok(Some(_))) = (self.name(&path), self.open(&path)) {
                        files.push(Listed { path, kind });
                    }
                }
            }
        }
        files
    }
}

impl Storage for Folder {
    fn spelling(&self, path: &Path) -> Result<String, Diagnostic> {
        Ok(self.name(path)?.0)
    }

    fn text(&self, path: &Path) -> Result<Option<String>, Diagnostic> {
        Ok(self.open(path)?.map(|file| file.text))
    }

    fn beside(&self, path: &Path) -> Vec<String> {
        let folder = self.spelling(path).ok().and_then(|name| Some(Path::new(&name).parent()?.to_owned()));
        let paths = folder.map(|folder| self.entries(&folder, MOST_LOOKED_AT)).unwrap_or_default();
        paths.iter().filter_map(|path| self.spelling(path).ok()).collect()
    }

    fn examples(&self) -> Examples {
        EXAMPLES
    }
}

fn version(text: &str) -> String {
    Sha256::digest(text).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}
