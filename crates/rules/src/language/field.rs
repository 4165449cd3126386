//! The parts of a request that a user can set.

use serde::Serialize;

/// It is a flag on the command line, a key under a scenario's `[[analyses]]`, and an input on the workbench's page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    // The strategy.
    With,
    Horizon,
    Times,
    Until,
    When,
    Else,
    Play,
    // The campaign.
    Levels,
    Downtime,
    Loot,
    // The character.
    Class,
    Level,
    Foundry,
    Set,
    Proficient,
    Expert,
    Traits,
    Bonus,
    Gold,
    Has,
    // The rules.
    Rulebook,
    Ruling,
    Price,
    // How the answer is worked out.
    Trials,
    Seed,
    Exact,
    Precision,
    // Which of a scenario's cases.
    Strategy,
    Character,
    // What a report holds.
    Sections,
    Appendix,
    // What particular questions need.
    Plausible,
    Ledger,
    Lines,
    Page,
    Vary,
    Show,
    Target,
    Aim,
    MaxRisk,
    RiskOf,
    Only,
    Pace,
}

impl Field {
    /// As a scenario spells it, such as `max_risk`.
    pub fn key(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// Whether it shapes a whole report, and so cannot be set by one of a scenario's analyses.
    pub fn is_of_the_whole_report(self) -> bool {
        matches!(self, Self::Sections | Self::Appendix)
    }

    /// Whether it is on or off, and so takes no value on the command line.
    pub fn is_switch(self) -> bool {
        matches!(self, Self::Exact | Self::Plausible | Self::Ledger | Self::Appendix)
    }
}
