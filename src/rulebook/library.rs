//! The rulebooks in use.

use std::sync::Arc;

use super::{Named, Rulebook};

/// The basics, the rulebooks that were asked for, and all that those extend or call on.
#[derive(Clone, Debug)]
pub struct Library {
    pub(super) basics: Arc<Rulebook>,
    pub(super) books: Named<Rulebook>,
}

impl Library {
    pub fn basics(&self) -> &Arc<Rulebook> {
        &self.basics
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Rulebook>> {
        self.books.get(name)
    }

    /// Every loaded rulebook, the basics among them.
    pub fn books(&self) -> impl Iterator<Item = &Arc<Rulebook>> {
        self.books.values()
    }
}
