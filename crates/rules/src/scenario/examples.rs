//! The example scenarios, embedded so that they run from any folder.

use include_dir::Dir;

use super::toml_in;
use crate::language::{Name, Problems, Span};

/// Embedded folders of scenarios, with the rulebooks that they need.
#[derive(Clone, Copy, Debug)]
pub struct Examples(pub &'static [Dir<'static>]);

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
    pub(super) home: Examples,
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
}
