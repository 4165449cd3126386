//! Which sections the designer wants in a report.

use serde::{Deserialize, Serialize};

use super::node::Node;
use crate::language::syntax::Word;
use crate::language::{Diagnostic, Problems};

/// What a section is about. Its heading changes with the findings, so this is the name that it is picked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// The opening, which every report has.
    Answer,
    /// The evidence for the answer.
    Findings,
    Gold,
    Time,
    Score,
    Failures,
    Rulings,
    /// A scenario's further questions.
    Analyses,
    Method,
    /// Detail, which is printed only if it is asked for.
    Appendix,
}

impl Topic {
    const ALL: [(&str, Self); 10] = [
        ("answer", Self::Answer),
        ("findings", Self::Findings),
        ("gold", Self::Gold),
        ("time", Self::Time),
        ("score", Self::Score),
        ("failures", Self::Failures),
        ("rulings", Self::Rulings),
        ("analyses", Self::Analyses),
        ("method", Self::Method),
        ("appendix", Self::Appendix),
    ];

    pub fn names() -> [&'static str; 10] {
        Self::ALL.map(|(name, _)| name)
    }

    pub fn named(word: &Word) -> Result<Self, Diagnostic> {
        let found = Self::ALL.iter().find(|(name, _)| *name == &*word.name).map(|(_, topic)| *topic);
        found.ok_or_else(|| Diagnostic::unknown(&word.span, "section", &word.name, Self::names()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Contents {
    /// With none named, a report has all but its appendix.
    pub sections: Vec<Topic>,
    pub appendix: bool,
}

impl Contents {
    pub fn has(&self, topic: Topic) -> bool {
        self.sections.contains(&topic)
            || if topic == Topic::Appendix { self.appendix } else { self.sections.is_empty() }
    }

    /// For a format that can fold the appendix away, and so has it unless the sections were picked.
    pub fn folding(self) -> Self {
        Self { appendix: self.appendix || self.sections.is_empty(), ..self }
    }

    /// With a later choice laid over this one.
    pub fn then(self, later: Self) -> Self {
        if later.sections.is_empty() { Self { appendix: self.appendix || later.appendix, ..self } } else { later }
    }

    pub(super) fn read(root: &Node, problems: &mut Problems) -> Self {
        let named = root.get("sections").into_iter().flat_map(Node::words);
        Self {
            sections: named.filter_map(|word| problems.keep(word.and_then(|word| Topic::named(&word)))).collect(),
            appendix: problems.optional(root.get("appendix"), Node::flag).unwrap_or(false),
        }
    }
}
