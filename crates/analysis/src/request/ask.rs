//! The questions that can be asked, and the fields that each takes.

use std::fmt;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::run::{Approach, Settings};
use downtime_rules::language::Field::{self, *};
use downtime_rules::language::syntax::{Possession, PossessionKind};
use downtime_rules::rulebook::Library;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    Run,
    Trace,
    Sweep,
    Tune,
    Compare,
    Best,
    Audit,
}

/// A question that takes these also takes the [`declared_numbers`].
pub const CHARACTER: &[Field] = &[Class, Foundry, Set, Proficient, Expert, Traits, Bonus, Gold, Has];
const STRATEGY: &[Field] = &[With, Horizon, Times, Until, When, Else];
const PLAY: &[Field] = &[Play, Aim];
const CAMPAIGN: &[Field] = &[Levels, Downtime, Loot];
const RULES: &[Field] = &[Rulebook, Ruling, Price];
const SAMPLING: &[Field] = &[Trials, Seed, Exact, Precision];

impl Ask {
    pub const ALL: [Self; 7] =
        [Self::Run, Self::Trace, Self::Sweep, Self::Tune, Self::Compare, Self::Best, Self::Audit];

    const NAMES: [&str; 7] = ["run", "trace", "sweep", "tune", "compare", "best", "audit"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ask| ask.name() == name)
    }

    pub fn fields(self) -> Vec<Field> {
        let groups: &[&[Field]] = match self {
            Self::Run => &[STRATEGY, PLAY, CAMPAIGN, CHARACTER, RULES, SAMPLING, &[Plausible, Ledger]],
            Self::Trace => &[&[Character, Strategy, Seed, Lines, Page], STRATEGY, PLAY, CAMPAIGN, CHARACTER, RULES],
            Self::Sweep => &[&[Vary, Show, Strategy, Character], STRATEGY, PLAY, CAMPAIGN, CHARACTER, RULES, SAMPLING],
            Self::Tune => &[&[Vary, Target, Strategy, Character], STRATEGY, PLAY, CAMPAIGN, CHARACTER, RULES, SAMPLING],
            Self::Compare => &[&[Class, Level, Set, Pace], RULES, SAMPLING],
            Self::Best => &[&[Aim, MaxRisk, RiskOf, Only], STRATEGY, CAMPAIGN, CHARACTER, RULES, SAMPLING],
            Self::Audit => &[RULES, SAMPLING],
        };
        [&groups.concat()[..], &[Sections, Appendix]].concat()
    }

    /// A question that runs hundreds of cases gives each fewer trials, and solves those that it cheaply can.
    pub(crate) fn usual_settings(self) -> Settings {
        let either = Settings { approach: Approach::Either, ..Settings::default() };
        match self {
            Self::Run | Self::Trace => Settings::default(),
            Self::Sweep | Self::Tune => either,
            Self::Compare => Settings { trials: 10_000, ..either },
            Self::Best => Settings { trials: 10_000, ..Settings::default() },
            Self::Audit => Settings { trials: 4000, ..either },
        }
    }

    /// The fields that it cannot do without.
    pub fn needs(self) -> &'static [Field] {
        match self {
            Self::Sweep => &[Vary],
            Self::Tune => &[Vary, Target],
            _ => &[],
        }
    }

    /// The fields that it knows only so that it can say why it has no use for them.
    pub fn refuses(self) -> &'static [Field] {
        match self {
            Self::Best => &[Times, When, Else],
            Self::Audit => &[Exact, Precision],
            _ => &[],
        }
    }
}

impl fmt::Display for Ask {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// The numbers and abilities of a character in the basics, such as `level`.
pub fn declared_numbers() -> &'static [Arc<Possession>] {
    static NUMBERS: LazyLock<Vec<Arc<Possession>>> = LazyLock::new(|| {
        let Ok(library) = Library::load(&[], &[]) else { return Vec::new() };
        let declared = library.basics().possessions.values();
        declared
            .filter(|found| matches!(found.kind, PossessionKind::Number | PossessionKind::Ability))
            .cloned()
            .collect()
    });
    &NUMBERS
}
