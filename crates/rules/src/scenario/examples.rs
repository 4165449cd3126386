//! The example scenarios, embedded so that they run from any folder.

use std::path::{Path, PathBuf};

use include_dir::Dir;

use super::node::Problems;
use super::{Files, NoFiles, Overrides, Scenario, toml_in};
use crate::language::{Diagnostic, Diagnostics, Name, Span};

/// What messages call the embedded folders. No real one is likely to have this name.
const PLACE: &str = "(examples)";

/// Embedded folders of scenarios, with the rulebooks that they need.
#[derive(Clone, Copy, Debug)]
pub struct Examples(pub &'static [Dir<'static>]);

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
    home: Examples,
}

impl Examples {
    pub fn all(self) -> Vec<Example> {
        let example = |file: &'static include_dir::File| {
            Some(Example {
                name: file.path().to_str()?.strip_suffix(".toml")?,
                text: file.contents_utf8()?,
                home: self,
            })
        };
        self.0.iter().flat_map(Dir::files).filter_map(example).collect()
    }

    pub fn named(self, name: &str) -> Option<Example> {
        self.all().into_iter().find(|example| Name::new(example.name) == Name::new(name))
    }
}

impl Example {
    pub fn title(self) -> Option<String> {
        let root = toml_in::parse(&Span::whole(self.name, self.text), &mut Problems::default()).ok()?;
        Some(root.get("title")?.text().ok()?.to_owned())
    }

    /// `files` supplies only what the overrides name.
    pub fn open(self, overrides: &Overrides, files: &dyn Files) -> Result<Scenario, Diagnostics> {
        Scenario::open(&Path::new(PLACE).join(format!("{}.toml", self.name)), overrides, &Embedded(files, self.home))
    }

    /// The scenario and the rulebooks that come with it, by their paths from the examples' folder.
    pub fn files(self) -> Result<Vec<(PathBuf, String)>, Diagnostics> {
        let scenario = self.open(&Overrides::default(), &NoFiles)?;
        let own = scenario.library.books().filter_map(|book| {
            Some((Path::new(&book.span.source.name).strip_prefix(PLACE).ok()?.to_owned(), book.span.text().to_owned()))
        });
        Ok(std::iter::once((format!("{}.toml", self.name).into(), self.text.to_owned())).chain(own).collect())
    }
}

struct Embedded<'a>(&'a dyn Files, Examples);

impl Files for Embedded<'_> {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        let Ok(inner) = path.strip_prefix(PLACE) else { return self.0.read(path) };
        let text = self.1.0.iter().find_map(|folder| folder.get_file(inner)?.contents_utf8());
        let missing = || Diagnostic::new(format!("`{}` is not among the examples", inner.display()));
        Ok(Span::whole(path.display().to_string(), text.ok_or_else(missing)?))
    }
}
