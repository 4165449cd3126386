//! What an analysis can conclude from some runs. A ruling flips a verdict when it leads to another of these.

use serde::Serialize;

use crate::audit::FaultKind;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    BreaksEven,
    Eligible,
    Ineligible,
    Earns,
    TooCloseToCall,
    Loses,
    /// Of a stock or a tally.
    Raises(String),
    Lowers(String),
    UsuallyUnfinished,
    UsuallyFinished,
    Met,
    Missed,
    /// A case, among those of a run.
    Quickest(String),
    PaysBest(String),
    GainsMost(String),
    /// A yardstick.
    Beats(String),
    Trails(String),
    /// The winner of a search, against its rival.
    Leads,
    Overtaken,
    /// The systems that cannot be told from the best paid.
    PaysMost(Vec<String>),
    Unreliable,
    Slower,
    Quicker,
    AsLong,
    Rises,
    Falls,
    /// An audit's finding.
    Stands,
    Cured(FaultKind),
}
