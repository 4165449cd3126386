//! Names, which match however they are spelt.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

/// A name in its one canonical spelling: `Thieves' Tools` is `thieves_tools`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(Arc<str>);

impl Name {
    pub fn new(text: &str) -> Self {
        let apostrophe = |letter: &char| matches!(letter, '\'' | '’' | '‘' | 'ʼ');
        let letters = text.chars().filter(|letter| !apostrophe(letter));
        // Normalising is slow, and changes nothing in ASCII.
        if text.is_ascii() {
            Self::joined(letters.map(|letter| letter.to_ascii_lowercase()))
        } else {
            Self::joined(letters.nfkc().flat_map(char::to_lowercase))
        }
    }

    fn joined(letters: impl Iterator<Item = char>) -> Self {
        let mut name = String::with_capacity(32);
        for letter in letters {
            if letter.is_alphanumeric() {
                name.push(letter);
            } else if !name.is_empty() && !name.ends_with('_') {
                name.push('_');
            }
        }
        Self(name.trim_end_matches('_').into())
    }

    /// The name as words, for prose.
    pub fn words(&self) -> String {
        self.0.replace('_', " ")
    }

    /// The candidate that was most likely meant, if any is close.
    pub fn nearest<S: AsRef<str>>(&self, candidates: impl IntoIterator<Item = S>) -> Option<String> {
        // Comparing takes time by the square of the length.
        const LONGEST: usize = 100;
        let likeness = |other: &str| {
            if self.len().max(other.len()) > LONGEST {
                return 0.0;
            }
            let part = self.len().min(other.len()) >= 4 && (other.contains(&**self) || self.contains(other));
            let slip = self.len() >= 2 && strsim::damerau_levenshtein(self, other) == 1;
            strsim::normalized_damerau_levenshtein(self, other).max(if part || slip { 0.6 } else { 0.0 })
        };
        let scored =
            candidates.into_iter().map(|other| (likeness(other.as_ref()), other)).filter(|(score, _)| *score >= 0.6);
        scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, other)| other.as_ref().to_owned())
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spaces_hyphens_and_apostrophes_do_not_matter() {
        for spelling in ["Thieves' Tools", "thieves-tools", " THIEVES’\u{a0}tools ", "thieves__tools"] {
            assert_eq!(&*Name::new(spelling), "thieves_tools");
        }
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(Name::new("fihsing").nearest(["craft", "fishing"]).as_deref(), Some("fishing"));
        assert_eq!(Name::new("dance").nearest(["craft", "fishing"]), None);
    }
}
