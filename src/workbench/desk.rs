//! The files as the page sees them: its unsaved text, laid over the served folder.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::input::EXAMPLES;
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::scenario::{Examples, Files};

/// Unsaved text, by its path in the folder.
pub type Drafts = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Desk {
    pub(super) folder: Folder,
    pub(super) drafts: Drafts,
}

impl Desk {
    pub(super) fn with(&self, drafts: Drafts) -> Self {
        Self { folder: self.folder.clone(), drafts }
    }
}

impl Files for Desk {
    fn examples(&self) -> Examples {
        EXAMPLES
    }

    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        let (name, _) = self.folder.name(path)?;
        let text = match self.drafts.get(&name) {
            Some(draft) => Some(draft.clone()),
            None => self.folder.open(path)?.map(|file| file.text),
        };
        let missing = || Diagnostic::new(format!("there is no file called `{name}`")).help("check its name and folder");
        Ok(Span::whole(&name, text.ok_or_else(missing)?))
    }
}
