//! The functions and words that the language itself provides.

use std::ops::RangeInclusive;

/// The words that leave a range open, as in `15 or more`.
pub const OR_MORE: [&str; 3] = ["more", "higher", "above"];
pub const OR_LESS: [&str; 3] = ["less", "lower", "fewer"];

/// What a name says, if it is a yes or a no.
pub fn yes_or_no(name: &str) -> Option<bool> {
    match name {
        "yes" | "y" | "true" => Some(true),
        "no" | "n" | "false" => Some(false),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    Middle,
    Sum,
    Count,
    Size,
    RoundDown,
    RoundUp,
    Round,
    Abs,
    Power,
    Chance,
    Average,
    Position,
    Has,
    Score,
    Training,
    AbilityFor,
    FlatBonus,
    Pool,
    LargestSet,
    LongestStraight,
    Sets,
}

impl Function {
    pub const ALL: [(&str, Self); 25] = [
        ("min", Self::Min),
        ("lowest", Self::Min),
        ("max", Self::Max),
        ("highest", Self::Max),
        ("middle", Self::Middle),
        ("sum", Self::Sum),
        ("count", Self::Count),
        ("size", Self::Size),
        ("round_down", Self::RoundDown),
        ("round_up", Self::RoundUp),
        ("round", Self::Round),
        ("abs", Self::Abs),
        ("power", Self::Power),
        ("chance", Self::Chance),
        ("average", Self::Average),
        ("position", Self::Position),
        ("has", Self::Has),
        ("score", Self::Score),
        ("training", Self::Training),
        ("ability_for", Self::AbilityFor),
        ("flat_bonus", Self::FlatBonus),
        ("pool", Self::Pool),
        ("largest_set", Self::LargestSet),
        ("longest_straight", Self::LongestStraight),
        ("sets", Self::Sets),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(spelling, _)| *spelling == name).map(|(_, function)| *function)
    }

    /// How many values it takes.
    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Min | Self::Max | Self::Middle | Self::Sum | Self::Count => 1..=usize::MAX,
            Self::RoundDown | Self::RoundUp | Self::Round => 1..=2,
            Self::Power | Self::Sets => 2..=2,
            _ => 1..=1,
        }
    }
}

/// A word that every rule can read, unless something in scope has its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    Gold,
    Elapsed,
    Lifestyle,
    Skills,
    Abilities,
}

impl Standard {
    pub const ALL: [(&str, Self); 5] = [
        ("gold", Self::Gold),
        ("elapsed", Self::Elapsed),
        ("lifestyle", Self::Lifestyle),
        ("skills", Self::Skills),
        ("abilities", Self::Abilities),
    ];

    /// The labels that can follow `with`.
    pub const EDGES: [&str; 3] = ["advantage", "disadvantage", "normal"];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(spelling, _)| *spelling == name).map(|(_, word)| *word)
    }
}
