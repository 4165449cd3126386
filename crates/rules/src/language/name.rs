//! Names, which match however they are spelt.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

/// A name in its one canonical spelling: `Thieves' Tools` is `thieves_tools`.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
        let (mut name, mut letters, mut last) = (String::with_capacity(32), letters.peekable(), ' ');
        while let Some(letter) = letters.next() {
            if letter.is_alphanumeric() {
                name.push(letter);
            } else {
                let sign = sign(last, letter, letters.peek().copied());
                if !name.is_empty() && !name.ends_with('_') {
                    name.push('_');
                }
                name.push_str(sign);
            }
            last = letter;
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

/// The word for a mark that is a sign, as in `Sword -1` or `A+`, and not a hyphen or a sum.
fn sign(before: char, mark: char, after: Option<char>) -> &'static str {
    let starts_number = after.is_some_and(|after| after.is_ascii_digit()) && !before.is_ascii_digit();
    let ends_word = before.is_alphabetic() && !after.is_some_and(char::is_alphanumeric);
    let ends_name = before.is_alphabetic() && matches!(after, None | Some(')' | '"'));
    match mark {
        '+' if starts_number || ends_word || before == '+' => "plus_",
        '−' if starts_number || ends_word => "minus_",
        '-' | '–' if (starts_number && matches!(before, ' ' | '(' | '"' | ',')) || ends_name => "minus_",
        _ => "",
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
    fn a_sign_is_part_of_a_name_and_a_hyphen_is_not() {
        let spellings = ["Bow +2", "Bow -2", "Bow (−2)", "+2 bow", "B+", "B-", "Tier-2", "Two-Handed", "Salt + Ice"];
        let names = "bow_plus_2 bow_minus_2 bow_minus_2 plus_2_bow b_plus b_minus tier_2 two_handed salt_ice";
        assert_eq!(spellings.map(|spelling| Name::new(spelling).to_string()).join(" "), names);
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(Name::new("fihsing").nearest(["craft", "fishing"]).as_deref(), Some("fishing"));
        assert_eq!(Name::new("dance").nearest(["craft", "fishing"]), None);
    }
}
