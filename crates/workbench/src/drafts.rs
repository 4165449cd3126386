//! The files as the page sees them: its unsaved text, laid over those that are saved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexSet;

use crate::storage::{self, Storage};
use downtime_analysis::request::{Ask, Request};
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::scenario::{Examples, Files, is_markdown};

/// Unsaved text, by its path in the storage.
pub type Drafts = BTreeMap<String, String>;

pub struct DraftedFiles<'a> {
    pub storage: &'a dyn Storage,
    pub drafts: &'a Drafts,
}

impl DraftedFiles<'_> {
    /// The rulebooks in the same folder as a file, which it can name without listing them.
    pub fn rulebooks_beside(&self, file: &Path) -> IndexSet<String> {
        let mut paths: IndexSet<_> =
            storage::beside(self.storage, file).into_iter().chain(self.drafts.keys().cloned()).collect();
        let is_beside = |path: &Path| path.parent() == file.parent() && is_markdown(path) && self.holds_rules(path);
        paths.retain(|path| is_beside(Path::new(path)));
        paths
    }

    /// The text of each file that a run of a scenario reads, its analyses included. An error stops it short.
    pub fn read_by(&self, scenario: &str) -> Drafts {
        let texts = RefCell::new(Drafts::new());
        let note = |file: &Span| _ = texts.borrow_mut().insert(file.source.name.clone(), file.text().to_owned());
        let noting = |path: &Path| self.read(path).inspect(note);
        Request::new(Ask::Run, vec![Span::whole("", scenario)]).prepare(&noting).ok();
        texts.into_inner()
    }
}

impl Files for DraftedFiles<'_> {
    fn examples(&self) -> Examples {
        self.storage.examples()
    }

    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        let name = storage::judge(path)?.path;
        let text = match self.drafts.get(&name) {
            Some(draft) => Some(draft.clone()),
            None => storage::open(self.storage, path)?.map(|file| file.text),
        };
        let missing = || Diagnostic::new(format!("there is no file called `{name}`")).help("check its name and folder");
        Ok(Span::whole(&name, text.ok_or_else(missing)?))
    }
}
