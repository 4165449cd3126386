//! The words that rules use. Some must be known before any name can be resolved, since they decide what there is.

use indexmap::IndexSet;

use super::token::{Token, TokenKind};
use crate::language::Name;

#[derive(Default)]
pub struct Mentions {
    pub words: IndexSet<Name>,
    /// The words before a dot, any of which may be a rulebook.
    pub qualifiers: IndexSet<Name>,
    /// The words that are used as a table is: `loot[…]`, `loot.pay` or `from loot`.
    pub looked_up: IndexSet<Name>,
    /// The names that are given in quotes as values.
    pub quoted: IndexSet<Name>,
}

impl Mentions {
    pub(super) fn note_words(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            let TokenKind::Word(name) = &token.kind else { continue };
            let [before, after] =
                [tokens[..at].last(), tokens.get(at + 1)].map(|next| next.map_or("", Token::spelling));
            self.words.insert(name.clone());
            self.qualifiers.extend((after == ".").then(|| name.clone()));
            self.looked_up.extend((matches!(after, "." | "[") || before == "from").then(|| name.clone()));
        }
    }
}
