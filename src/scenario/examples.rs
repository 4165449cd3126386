//! The example scenarios, embedded so that they run from any folder.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::node::Problems;
use super::{Files, Overrides, Scenario, toml_in};
use crate::language::{Diagnostic, Diagnostics, Name, Span};

static FOLDERS: [Dir; 2] =
    [include_dir!("$CARGO_MANIFEST_DIR/scenarios"), include_dir!("$CARGO_MANIFEST_DIR/examples")];
/// What messages call the embedded folders. No real one is likely to have this name.
const PLACE: &str = "(examples)";

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
}

impl Example {
    pub fn all() -> Vec<Self> {
        let example = |file: &'static include_dir::File| {
            Some(Self { name: file.path().to_str()?.strip_suffix(".toml")?, text: file.contents_utf8()? })
        };
        FOLDERS.iter().flat_map(Dir::files).filter_map(example).collect()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().into_iter().find(|example| Name::new(example.name) == Name::new(name))
    }

    pub fn title(self) -> Option<String> {
        let root = toml_in::parse(&Span::whole(self.name, self.text), &mut Problems::default()).ok()?;
        Some(root.get("title")?.text().ok()?.to_owned())
    }

    /// `files` supplies only what the overrides name.
    pub fn open(self, overrides: &Overrides, files: &dyn Files) -> Result<Scenario, Diagnostics> {
        Scenario::open(&Path::new(PLACE).join(format!("{}.toml", self.name)), overrides, &Embedded(files))
    }

    /// The scenario and the rulebooks that come with it, by their paths from the examples' folder.
    pub fn files(self) -> Result<Vec<(PathBuf, String)>, Diagnostics> {
        let scenario = self.open(&Overrides::default(), &super::Disk)?;
        let own = scenario.library.books().filter_map(|book| {
            Some((Path::new(&book.span.source.name).strip_prefix(PLACE).ok()?.to_owned(), book.span.text().to_owned()))
        });
        Ok(std::iter::once((format!("{}.toml", self.name).into(), self.text.to_owned())).chain(own).collect())
    }
}

struct Embedded<'a>(&'a dyn Files);

impl Files for Embedded<'_> {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        let Ok(inner) = path.strip_prefix(PLACE) else { return self.0.read(path) };
        let text = FOLDERS.iter().find_map(|folder| folder.get_file(inner)?.contents_utf8());
        let missing = || Diagnostic::new(format!("`{}` is not among the examples", inner.display()));
        Ok(Span::whole(path.display().to_string(), text.ok_or_else(missing)?))
    }
}
