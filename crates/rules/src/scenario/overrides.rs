//! Values given as text, by flags or by an analysis, which replace a scenario's own.

use super::node::{Entry, Node, split_at_dot, trimmed};
use crate::language::{Diagnostic, Span};

/// `key=value`.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The rulebook of a ruling, or the table of a character's key: what comes before the dot in `has.lore=2`.
    pub owner: Option<Span>,
    pub key: Span,
    pub value: Span,
}

impl Pair {
    pub fn of(key: &Span, value: Span) -> Self {
        let (owner, key) = split_at_dot(key);
        Self { owner, key, value }
    }

    /// `origin` is what a message calls the place where it was given, such as `--level`.
    pub fn new(origin: &str, key: &str, value: &str) -> Self {
        let whole = Span::whole(origin, format!("{key}={value}"));
        Self::of(&whole.slice(0..key.len()), whole.slice(key.len() + 1..whole.text().len()))
    }

    /// Reads `rod=good`, or several such with commas between them.
    pub fn parse(span: &Span) -> Result<Vec<Self>, Diagnostic> {
        let text = span.text();
        let mut starts = vec![0];
        starts.extend(text.match_indices(',').map(|(at, _)| at + 1).filter(|&at| key_length(&text[at..]).is_some()));
        let ends = starts.iter().skip(1).map(|next| next - 1).chain([text.len()]);
        let pairs = starts.iter().zip(ends).map(|(&start, end)| {
            let equals = start + key_length(&text[start..end])?;
            Some(Self::of(&trimmed(&span.slice(start..equals)), trimmed(&span.slice(equals + 1..end))))
        });
        pairs.collect::<Option<_>>().ok_or_else(|| {
            Diagnostic::at(span, "this needs a name, `=` and a value")
                .help("write it like `name=value`, in quotes if it has spaces")
        })
    }

    pub(super) fn entry(&self) -> Entry {
        Entry::new(self.key.text(), &self.key, Node::typed(&self.value))
    }
}

/// How long the name is in text that begins `name=`.
fn key_length(text: &str) -> Option<usize> {
    let end = text.find(|letter: char| !letter.is_alphanumeric() && !"_-.'’ ".contains(letter))?;
    (!text[..end].trim().is_empty() && text[end..].starts_with('=') && !text[end..].starts_with("==")).then_some(end)
}

/// Each applies throughout the scenario. Where two set the same thing, the later wins.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Any key of a character, with `has.NAME` and `bonuses.NAME` for the inner tables.
    pub character: Vec<Pair>,
    /// For every step whose activity has the option.
    pub options: Vec<Pair>,
    /// Keyed `rulebook.ruling`, or by the ruling alone for each rulebook in use that has it.
    pub rulings: Vec<Pair>,
    /// Keyed by a tally, or `lifestyle`.
    pub prices: Vec<Pair>,
    /// Any key of a campaign.
    pub campaign: Vec<Pair>,
    /// Paths of more rulebooks.
    pub rulebooks: Vec<Span>,
    /// More activities of the same rulebook, as later steps after a single activity.
    pub otherwise: Vec<Span>,
    pub horizon: Option<Span>,
    pub times: Option<Span>,
    pub when: Option<Span>,
    pub until: Option<Span>,
    pub aim: Option<Span>,
    pub play: Option<Span>,
    /// For `check`: whatever is wrong is left out, and the errors are put among the warnings.
    pub despite_errors: bool,
}

impl Overrides {
    /// Whether they give a campaign's levels, which then replace the file's horizon and its characters' levels.
    pub(super) fn has_levels(&self) -> bool {
        self.campaign.iter().any(|pair| pair.key.text() == "levels")
    }

    /// These, and then `later`.
    pub fn then(&self, later: &Self) -> Self {
        let either = |first: &Option<Span>, second: &Option<Span>| second.clone().or_else(|| first.clone());
        Self {
            character: [&self.character[..], &later.character].concat(),
            options: [&self.options[..], &later.options].concat(),
            rulings: [&self.rulings[..], &later.rulings].concat(),
            prices: [&self.prices[..], &later.prices].concat(),
            campaign: [&self.campaign[..], &later.campaign].concat(),
            rulebooks: [&self.rulebooks[..], &later.rulebooks].concat(),
            otherwise: [&self.otherwise[..], &later.otherwise].concat(),
            horizon: either(&self.horizon, &later.horizon),
            times: either(&self.times, &later.times),
            when: either(&self.when, &later.when),
            until: either(&self.until, &later.until),
            aim: either(&self.aim, &later.aim),
            play: either(&self.play, &later.play),
            despite_errors: later.despite_errors,
        }
    }
}

/// The override if there is one, and otherwise the table's own value.
pub(super) fn or_own(replacement: &Option<Span>, table: &Node, key: &str) -> Option<Node> {
    replacement.as_ref().map(Node::typed).or_else(|| table.get(key).cloned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(text: &str) -> Option<Vec<String>> {
        let pairs = Pair::parse(&Span::whole("--with", text)).ok()?;
        Some(pairs.iter().map(|pair| format!("{}|{}", pair.key.text(), pair.value.text())).collect())
    }

    #[test]
    fn only_a_comma_before_a_name_and_equals_starts_another_pair() {
        assert_eq!(
            pairs("stake = 1,000 gp, skills=stealth,deception,pick=count(a, b == 2)").unwrap(),
            ["stake|1,000 gp", "skills|stealth,deception", "pick|count(a, b == 2)"]
        );
        assert_eq!(pairs("good"), None);
        assert_eq!(pairs("=good"), None);
    }
}
