//! One thing that is wrong, and the runs that show it.

use serde::Serialize;

use super::scores;
use crate::thresholds::{DOMINANCE, FAR, KEEPS_PACE, RICHES, RISKY_FOR_A_MASTER, ROUNDING};
use crate::{Metric, Reward, Robustness, Tried};
use downtime_engine::Line;
use downtime_rules::language::Name;

/// What is wrong. Each says which runs lead its evidence.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The run in which the rules reach a state that they have no answer for, such as a missing row.
    RuleError,
    /// The run of an ineligible character.
    NeverStarts,
    /// The run that is stuck, then any other character's. `outcome` is the label of what it is for, and `cure` the
    /// least value of a number that gets it done.
    NeverFinishes { outcome: Option<String>, cure: Option<(Name, i64)> },
    /// The runs with an option, or else the purse, at three sizes: largest first, and each a tenth of the last.
    Unbounded { option: Option<Name> },
    /// One round of what pays in no time, and still does this many times in a row.
    InstantGold { repeats: u64 },
    /// The chain, the wage that it is set against, then any better choice of options.
    MoneyLoop,
    /// The better income, then the worse.
    Dominates { has_costs: bool },
    /// The better way to the score, then the worse: in what it gives a week, or else in the cost of a point.
    Outclasses { by_cost: bool },
    /// The run of an ordinary character.
    AlwaysLoses,
    /// The choice that loses, and last of all the default. `losses` are the least and the most over its other options.
    Trap { losses: [f64; 2] },
    /// The rulebook's way to an outcome, then a baseline's.
    FarProject { outcome: String, metric: Metric },
    /// The income, then the baselines' best.
    FarIncome,
    /// The way to the score, then the nearest of the others: in what it gives a week, or else in the cost of a point.
    FarFromTheRest { by_cost: bool },
    /// The runs on each side of the value `at` of a number, or else of the bonus on checks. `ends` are the lowest value
    /// and the highest, each with its pay.
    SignFlip { number: Option<Name>, at: i64, ends: [(i64, f64); 2] },
    /// The run that has the failure.
    FailureRisk { tally: String, skill_helps: bool },
}

/// In the order that findings of the same severity are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    RuleError,
    NeverFinishes,
    Unbounded,
    MoneyLoop,
    Dominates,
    LosesMoney,
    Outlier,
    SignFlip,
    FailureRisk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It breaks play.
    Serious,
    /// Players will notice.
    Notable,
    /// It may well be meant.
    Minor,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    /// What it is found by, where that is a reward.
    pub reward: Reward,
    pub severity: Severity,
    pub line: Line,
    /// Never empty.
    pub evidence: Vec<Tried>,
    /// Findings of the same kind on the same line, in other activities.
    pub repeats: Vec<Finding>,
    pub robustness: Robustness,
    /// Ranks findings of one kind and severity, largest first.
    pub(super) size: f64,
}

impl Fault {
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::RuleError => FaultKind::RuleError,
            Self::NeverStarts | Self::NeverFinishes { .. } => FaultKind::NeverFinishes,
            Self::Unbounded { .. } => FaultKind::Unbounded,
            Self::InstantGold { .. } | Self::MoneyLoop => FaultKind::MoneyLoop,
            Self::Dominates { .. } | Self::Outclasses { .. } => FaultKind::Dominates,
            Self::AlwaysLoses | Self::Trap { .. } => FaultKind::LosesMoney,
            Self::FarProject { .. } | Self::FarIncome | Self::FarFromTheRest { .. } => FaultKind::Outlier,
            Self::SignFlip { .. } => FaultKind::SignFlip,
            Self::FailureRisk { .. } => FaultKind::FailureRisk,
        }
    }
}

impl Finding {
    pub(super) fn new(fault: Fault, severity: Severity, line: Line, evidence: Vec<Tried>, size: f64) -> Self {
        let robustness = Robustness { holds: true, ..Robustness::default() };
        Self { fault, reward: Reward::Gold, severity, line, evidence, repeats: Vec::new(), robustness, size }
    }

    /// The figure that it is found by.
    pub fn metric(&self) -> Metric {
        match &self.fault {
            Fault::RuleError | Fault::NeverStarts | Fault::NeverFinishes { .. } => Metric::Finished,
            Fault::InstantGold { .. } => self.reward.total(),
            Fault::MoneyLoop => self.reward.rate_in_hand(),
            Fault::FarProject { metric, .. } => metric.clone(),
            Fault::FailureRisk { tally, .. } => Metric::Any(tally.clone()),
            _ => self.reward.rate(),
        }
    }

    /// Those that it is about, as a rulebook and a name, leaving out its repeats. A chain's come in the order of play.
    pub fn activities(&self) -> Vec<(&Name, &Name)> {
        let runs = if self.fault.kind() == FaultKind::Dominates { 2 } else { 1 };
        self.evidence.iter().take(runs).flat_map(|run| run.variant.activities().into_iter().rev()).collect()
    }

    /// Whether a pay that it quotes is more than the coin, or less.
    pub fn counts_goods(&self) -> bool {
        let differs = |run: &Tried| (run.mean(&Metric::PayWithGoods) - run.mean(&Metric::Pay)).abs() > ROUNDING;
        self.metric() == Metric::PayWithGoods && self.evidence.iter().any(differs)
    }

    /// The runs that decide whether it stands. With none, it is not tried under other rulings.
    pub fn decisive(&self) -> &[Tried] {
        &self.evidence[..match self.fault {
            Fault::RuleError | Fault::NeverStarts => 0,
            Fault::NeverFinishes { .. } | Fault::InstantGold { .. } | Fault::FailureRisk { .. } => 1,
            Fault::AlwaysLoses | Fault::Trap { .. } => 1,
            _ => 2,
        }]
    }

    /// Whether it stands when its decisive runs come out like this.
    pub(super) fn stands(&self, runs: &[Tried]) -> bool {
        let metric = self.metric();
        let [ours, theirs] = [0, 1].map(|place| runs.get(place).map_or(0.0, |run| run.mean(&metric)));
        match self.fault {
            Fault::RuleError | Fault::NeverStarts => true,
            Fault::NeverFinishes { .. } => runs[0].played().is_some() && runs[0].completed().is_none(),
            Fault::Unbounded { .. } => ours > KEEPS_PACE * theirs.max(0.0),
            Fault::InstantGold { .. } => ours > 0.0 && runs[0].takes_no_time(),
            Fault::MoneyLoop => ours > RICHES * theirs,
            Fault::Dominates { .. } => ours > DOMINANCE * theirs,
            Fault::Outclasses { .. } => scores::outclasses(&self.reward, &runs[0], &runs[1]).is_some(),
            Fault::FarFromTheRest { by_cost } => scores::is_ahead(&self.reward, &runs[0], &runs[1], by_cost, FAR),
            Fault::AlwaysLoses | Fault::Trap { .. } => ours < 0.0,
            Fault::FarProject { .. } => ours >= FAR * theirs || ours * FAR <= theirs,
            Fault::FarIncome => ours >= FAR * theirs,
            Fault::SignFlip { .. } => ours * theirs < 0.0,
            Fault::FailureRisk { .. } => ours >= RISKY_FOR_A_MASTER.min(self.evidence[0].mean(&metric)),
        }
    }
}

/// Worst first. Findings of one kind on the same line have one cause, so they become one, led by a finding that rests
/// on the author's own numbers if there is such.
pub(super) fn ranked(mut all: Vec<Finding>) -> Vec<Finding> {
    let order = |it: &Finding| (it.severity, it.fault.kind(), it.evidence[0].rests_on_stand_in());
    all.sort_by(|a, b| order(a).cmp(&order(b)).then(b.size.total_cmp(&a.size)));
    let mut kept: Vec<Finding> = Vec::new();
    for finding in all {
        let Some(same) = kept.iter_mut().find(|it| it.fault.kind() == finding.fault.kind() && it.line == finding.line)
        else {
            kept.push(finding);
            continue;
        };
        let named: Vec<_> = same.repeats.iter().chain([&*same]).flat_map(Finding::activities).collect();
        if finding.activities().iter().any(|activity| !named.contains(activity)) {
            same.repeats.push(finding);
        }
    }
    kept
}
