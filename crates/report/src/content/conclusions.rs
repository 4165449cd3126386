//! Words for what an analysis concludes from some runs.

use super::phrases::{quoted, spoken};
use downtime_analysis::Conclusion;
use downtime_analysis::audit::FaultKind;

/// A clause that can follow "then".
pub fn clause(conclusion: &Conclusion) -> String {
    String::from(match conclusion {
        Conclusion::Quickest(case) => return format!("{} is quickest", spoken(case)),
        Conclusion::PaysBest(case) => return format!("{} pays best", spoken(case)),
        Conclusion::GainsMost(case) => return format!("{} gains most", spoken(case)),
        Conclusion::Beats(mark) => return format!("it beats {}", quoted(mark)),
        Conclusion::Trails(mark) => return format!("it falls short of {}", quoted(mark)),
        Conclusion::Raises(what) => return format!("it raises {what}"),
        Conclusion::Lowers(what) => return format!("it lowers {what}"),
        Conclusion::PaysMost(systems) => return format!("{} pays most", systems.join(" or ")),
        Conclusion::BreaksEven => "it breaks even",
        Conclusion::Eligible => "it can be attempted",
        Conclusion::Ineligible => "it cannot be attempted",
        Conclusion::Earns => "it earns money",
        Conclusion::TooCloseToCall => "it is too close to call",
        Conclusion::Loses => "it loses money",
        Conclusion::UsuallyUnfinished => "most trials do not finish",
        Conclusion::UsuallyFinished => "most trials finish",
        Conclusion::Met => "it is met",
        Conclusion::Missed => "it is missed",
        Conclusion::Unreliable => "it does not reliably finish",
        Conclusion::Slower => "it is slower",
        Conclusion::Quicker => "it is quicker",
        Conclusion::AsLong => "it takes about as long",
        Conclusion::Rises => "it rises",
        Conclusion::Falls => "it falls",
        Conclusion::Leads => "it leads",
        Conclusion::Overtaken => "it is overtaken",
        Conclusion::Stands => "it stands",
        Conclusion::Cured(FaultKind::RuleError | FaultKind::NeverFinishes) => "it finishes",
        Conclusion::Cured(FaultKind::Unbounded) => "it stops growing",
        Conclusion::Cured(FaultKind::MoneyLoop) => "it pays no more than a living",
        Conclusion::Cured(FaultKind::Dominates) => "the gap is ordinary",
        Conclusion::Cured(FaultKind::LosesMoney) => "it pays",
        Conclusion::Cured(FaultKind::Outlier) => "it is nearer the baseline",
        Conclusion::Cured(FaultKind::SignFlip) => "it turns elsewhere, or not at all",
        Conclusion::Cured(FaultKind::OutOfOrder | FaultKind::TableSlip) => "it is in order",
        Conclusion::Cured(FaultKind::Payback) => "the price is fair",
        Conclusion::Cured(FaultKind::Stock | FaultKind::Unreachable) => "it can be had",
        Conclusion::Cured(FaultKind::FailureRisk) => "it is rarer",
    })
}
