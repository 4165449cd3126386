//! What a campaign's levels are read against.

use indexmap::IndexMap;
use serde::Serialize;

use crate::Benchmarks;
use downtime_rules::scenario::Case;

/// A campaign this short is told at every level.
const FEW_LEVELS: usize = 5;

/// Empty unless the case is a campaign.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Landmarks {
    /// How far the typical wealth has grown since the campaign began, in gp by level. Empty if the game has none.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub typical_wealth: IndexMap<u32, f64>,
    /// The levels at which to set cases side by side.
    #[serde(skip)]
    pub levels: Vec<u32>,
}

impl Landmarks {
    pub(super) fn of(case: &Case) -> Self {
        let Some(levels) = case.campaign.as_ref().map(|campaign| campaign.levels.clone()) else {
            return Self::default();
        };
        let benchmarks = Benchmarks(&case.library);
        let books = case.strategy.steps.iter().filter_map(|step| case.library.get(&step.rulebook));
        let typical = books.map(|book| benchmarks.wealth_in(book)).find(|found| !found.is_empty()).unwrap_or_default();
        let before = levels.start().checked_sub(1).and_then(|level| typical.get(&level)).unwrap_or(&0.0);
        let (compared, is_short) = (benchmarks.levels(), levels.clone().count() <= FEW_LEVELS);
        let is_marked =
            |level: &u32| is_short || level == levels.end() || (level > levels.start() && compared.contains(level));
        Self {
            typical_wealth: levels.clone().filter_map(|level| Some((level, typical.get(&level)? - before))).collect(),
            levels: levels.clone().filter(is_marked).collect(),
        }
    }
}
