//! The saved files. Every path that comes from the page, or from a file, is judged here.

use std::path::{Component, Path, PathBuf};

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::Manual;
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Examples;

const DEEPEST_LISTED: usize = 3;

/// Where the saved files are: a folder, or the browser. It is only asked to read and write paths that have been judged.
pub trait Storage: Sync {
    /// What tells it from any other.
    fn name(&self) -> String;

    /// `None` if there is no such file.
    fn read(&self, path: &str) -> Result<Option<String>, Diagnostic>;

    /// Replaces the file whole, or not at all.
    fn write(&self, path: &str, text: &str) -> Result<(), Diagnostic>;

    /// What a folder holds, down to a number of levels, shallowest first.
    fn paths(&self, folder: &Path, levels: usize) -> Vec<PathBuf>;

    fn examples(&self) -> Examples;

    fn manual(&self) -> Manual;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum FileType {
    Rulebook,
    Scenario,
    Character,
}

/// A file that the page may use, whether or not it is there yet.
#[derive(Debug, Serialize)]
pub struct Listed {
    /// From the top of the folder, in its one spelling.
    pub path: String,
    kind: FileType,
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

/// Why the page may not use a path.
pub fn forbidden(path: &Path, fault: &str) -> Diagnostic {
    Diagnostic::new(format!("`{}` {fault}", path.display()))
        .help("the workbench opens only the .md, .toml and .json files inside its own folder")
}

pub fn judge(path: &Path) -> Result<Listed, Diagnostic> {
    let mut parts: Vec<&str> = Vec::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if parts.pop().is_some() => {}
            Component::Normal(part) => parts.push(part.to_str().unwrap_or(".")),
            _ => return Err(forbidden(path, "is outside the folder")),
        }
    }
    if parts.iter().any(|part| part.starts_with('.') || part.contains([':', '\\']) || part.contains(char::is_control)) {
        return Err(forbidden(path, "is hidden, or has a name that not every system allows"));
    }
    let kind = FileType::by_ending(Path::new(parts.last().unwrap_or(&"")));
    let kind = kind.ok_or_else(|| forbidden(path, "is not a rulebook, a scenario or a character"))?;
    Ok(Listed { path: parts.join("/"), kind })
}

/// `None` if there is no such file yet.
pub fn open(storage: &dyn Storage, path: &Path) -> Result<Option<Opened>, Diagnostic> {
    let Listed { path: name, kind } = judge(path)?;
    let Some(text) = storage.read(&name)? else { return Ok(None) };
    kind.admit(&name, &text)?;
    Ok(Some(Opened { text: text.replace("\r\n", "\n"), version: version(&text), windows: text.contains("\r\n") }))
}

/// `seen` is the version that the text was edited from, or `None` for a new file.
pub fn save(storage: &dyn Storage, path: &Path, text: &str, seen: Option<&str>) -> Result<Saved, Diagnostic> {
    let Listed { path: name, kind } = judge(path)?;
    kind.admit(&name, text)?;
    let old = open(storage, path)?;
    if old.as_ref().map(|old| &*old.version) != seen {
        return Ok(Saved::Disk(old));
    }
    let text = if old.is_some_and(|old| old.windows) { &text.replace('\n', "\r\n") } else { text };
    storage.write(&name, text)?;
    Ok(Saved::Version(version(text)))
}

/// The files that can be opened, shallowest first.
pub fn list(storage: &dyn Storage) -> Vec<Listed> {
    let paths = storage.paths(Path::new(""), DEEPEST_LISTED);
    paths.iter().filter(|path| matches!(open(storage, path), Ok(Some(_)))).flat_map(|path| judge(path)).collect()
}

/// The paths of the files in the same folder as one.
pub fn beside(storage: &dyn Storage, path: &Path) -> Vec<String> {
    let Ok(Listed { path, .. }) = judge(path) else { return Vec::new() };
    let paths = storage.paths(&Path::new(&path).with_file_name(""), 1);
    paths.iter().flat_map(|path| judge(path)).map(|file| file.path).collect()
}

fn version(text: &str) -> String {
    Sha256::digest(text).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}
