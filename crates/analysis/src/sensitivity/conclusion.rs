//! What an analysis can conclude from some runs. A ruling flips a verdict when it leads to another of these.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::audit::FaultKind;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conclusion {
    BreaksEven,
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
    /// A strategy, against its rival.
    DoesBetter(String),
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

/// Its value in JSON, which is a clause that can follow "then".
impl fmt::Display for Conclusion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Quickest(case) => return write!(out, "{case} is quickest"),
            Self::PaysBest(case) => return write!(out, "{case} pays best"),
            Self::GainsMost(case) => return write!(out, "{case} gains most"),
            Self::Raises(what) => return write!(out, "it raises {what}"),
            Self::Lowers(what) => return write!(out, "it lowers {what}"),
            Self::DoesBetter(strategy) => return write!(out, "{strategy} does better"),
            Self::PaysMost(systems) => return write!(out, "{} pays most", systems.join(" or ")),
            Self::BreaksEven => "it breaks even",
            Self::Ineligible => "it cannot be attempted",
            Self::Earns => "it earns money",
            Self::TooCloseToCall => "it is too close to call",
            Self::Loses => "it loses money",
            Self::UsuallyUnfinished => "most trials do not finish",
            Self::UsuallyFinished => "most trials finish",
            Self::Met => "it is met",
            Self::Missed => "it is missed",
            Self::Unreliable => "it does not reliably finish",
            Self::Slower => "it is slower",
            Self::Quicker => "it is quicker",
            Self::AsLong => "it takes about as long",
            Self::Rises => "it rises",
            Self::Falls => "it falls",
            Self::Stands => "it stands",
            Self::Cured(FaultKind::RuleError | FaultKind::NeverFinishes) => "it finishes",
            Self::Cured(FaultKind::Unbounded) => "it stops growing",
            Self::Cured(FaultKind::MoneyLoop) => "it pays no more than a living",
            Self::Cured(FaultKind::Dominates) => "the gap is ordinary",
            Self::Cured(FaultKind::LosesMoney) => "it pays",
            Self::Cured(FaultKind::Outlier) => "it is nearer the baseline",
            Self::Cured(FaultKind::SignFlip) => "it turns elsewhere, or not at all",
            Self::Cured(FaultKind::FailureRisk) => "it is rarer",
        })
    }
}

impl Serialize for Conclusion {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}
