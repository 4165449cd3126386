//! One thing that is wrong, and the runs that show it.

use std::sync::Arc;

use serde::Serialize;

use super::cure::{Cure, Offer};
use super::edit::Edit;
use super::purchases::Purchase;
use crate::thresholds::ROUNDING;
use crate::{Metric, Reward, Robustness, Tried, Variant};
use downtime_engine::Line;
use downtime_rules::language::Name;

/// What is wrong. Each says which runs lead its evidence.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The run in which the rules reach a state that they have no answer for, such as a missing row.
    RuleError,
    /// The run of an ineligible character.
    NeverStarts,
    /// The run that is stuck, then any other character's. `outcome` is the label of what it is for, and `least` the
    /// least value of a number that gets it done.
    NeverFinishes { outcome: Option<String>, least: Option<(Name, i64)> },
    /// The largest run first, and the smallest last.
    Unbounded(GrowsWith),
    /// One round of what pays in no time, and goes on doing so.
    Instant,
    /// The run of a project that takes no time, then one in which it does.
    TakesNoTime,
    /// The chain, or the activity that is not meant as an income, then the wage that it is set against.
    MoneyLoop,
    /// A project or a purchase that leaves the character richer.
    PaidProject,
    /// The better income, then the worse. The one that is out of step with the rest is blamed.
    Dominates { blames_worse: bool },
    /// The better way to the score, then the worse.
    Outclasses,
    /// The best choice of options, then the next best.
    AlwaysBest,
    /// Each value of an option that is never worth taking, then the best.
    PoorChoices { option: Name, loses: bool },
    /// The run of an ordinary character.
    AlwaysLoses,
    /// The rulebook's way to an outcome, then a baseline's.
    FarProject { outcome: String },
    /// The income, then the baselines' best.
    FarIncome,
    /// The way to the score, then the nearest of the others: in what it gives a week, or else in the cost of a point.
    FarFromTheRest { by_cost: bool },
    /// The runs on each side of the value `at` of a number, or else of the bonus on checks. `ends` are the lowest value
    /// and the highest, each with its pay.
    SignFlip { number: Option<Name>, at: i64, ends: [(i64, f64); 2] },
    /// The run that has the failure.
    FailureRisk { tally: String, skill_helps: bool },
    /// The higher rung does worse than the lower, or else leaps past it. The rung that is blamed comes first.
    OutOfOrder { rungs: Box<[(Rung, Tried); 2]>, blames_higher: bool, is_leap: bool },
    /// A branch that never comes up, because what decides it goes no further than `limit`. It may be only for experts.
    Unreachable { rung: Rung, limit: f64, is_high: bool, for_experts: bool },
    /// A fault in the first cells of a table, in the proofreader's words.
    Slip { table: String, message: String },
    /// Cells that break the run of their column, each with what would fit.
    OutOfLine { cells: Vec<Edit> },
    /// It needs or reads a stock that nothing gives.
    NoSource { stock: Name, is_needed: bool },
    /// The activity and what makes its stock, where it stops after so many attempts.
    NeverEnough { stock: Name, done: f64 },
    /// The sale, which never uses up the stock that it needs.
    KeptGoods { stock: Name },
    /// The income with the purchase, then without.
    Payback(Box<Purchase>),
}

#[derive(Clone, Debug)]
pub enum GrowsWith {
    Option(Name),
    Purse,
    /// How long the character keeps at it.
    Time,
    /// How often something is bought first: many times, and then once.
    Purchases(Box<[Purchase; 2]>),
}

/// One of the ways that a roll can fall, or one value of a character's number.
#[derive(Clone, Debug)]
pub enum Rung {
    Row {
        table: String,
        key: String,
    },
    /// The ends of an arm's numbers. Either may be infinite.
    Result(f64, f64),
    /// Whether a check succeeds, or else whether something that is left to chance happens.
    Test {
        holds: bool,
        is_check: bool,
    },
    Bonus(i64),
    Number(Name, i64),
}

/// In the order that findings of the same severity are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    RuleError,
    NeverFinishes,
    Stock,
    Unbounded,
    MoneyLoop,
    OutOfOrder,
    TableSlip,
    Payback,
    Dominates,
    LosesMoney,
    Unreachable,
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

impl Severity {
    pub(super) fn notable_if(is_notable: bool) -> Self {
        if is_notable { Self::Notable } else { Self::Minor }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    /// What it is found by, where that is a reward.
    pub reward: Reward,
    /// The figure that shows it.
    pub metric: Metric,
    pub severity: Severity,
    pub line: Line,
    /// Never empty.
    pub evidence: Vec<Tried>,
    /// Findings with the same cause: of the same kind on the same line, or cured in the same place.
    pub repeats: Vec<Finding>,
    pub robustness: Robustness,
    pub cure: Option<Cure>,
    /// With none, it is not tried under other rulings, and no cure is searched for.
    pub(super) claim: Option<Claim>,
    pub(super) offer: Option<Offer>,
    /// Ranks findings of one kind and severity, largest first.
    pub(super) size: f64,
}

type Excess = dyn Fn(&[Tried]) -> f64 + Send + Sync;

/// The runs that decide a finding, and how they do.
#[derive(Clone)]
pub(super) struct Claim {
    pub runs: Vec<Tried>,
    excess: Arc<Excess>,
}

impl Claim {
    /// How far past the mark the runs are, when they come out like this. The finding stands if it is above 0.
    pub fn excess(&self, runs: &[Tried]) -> f64 {
        (self.excess)(runs) - ROUNDING
    }
}

impl std::fmt::Debug for Claim {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.runs.fmt(out)
    }
}

impl Fault {
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::RuleError => FaultKind::RuleError,
            Self::NeverStarts | Self::NeverFinishes { .. } | Self::NeverEnough { .. } => FaultKind::NeverFinishes,
            Self::Unbounded(_) => FaultKind::Unbounded,
            Self::Instant | Self::MoneyLoop | Self::PaidProject => FaultKind::MoneyLoop,
            Self::Dominates { .. } | Self::Outclasses | Self::AlwaysBest => FaultKind::Dominates,
            Self::PoorChoices { loses: false, .. } => FaultKind::Dominates,
            Self::AlwaysLoses | Self::PoorChoices { .. } => FaultKind::LosesMoney,
            Self::FarProject { .. } | Self::FarIncome | Self::FarFromTheRest { .. } => FaultKind::Outlier,
            Self::TakesNoTime => FaultKind::Outlier,
            Self::SignFlip { .. } => FaultKind::SignFlip,
            Self::FailureRisk { .. } => FaultKind::FailureRisk,
            Self::OutOfOrder { .. } => FaultKind::OutOfOrder,
            Self::Unreachable { .. } => FaultKind::Unreachable,
            Self::Slip { .. } | Self::OutOfLine { .. } => FaultKind::TableSlip,
            Self::NoSource { .. } | Self::KeptGoods { .. } => FaultKind::Stock,
            Self::Payback(_) => FaultKind::Payback,
        }
    }
}

impl Finding {
    pub(super) fn new(fault: Fault, reward: &Reward, severity: Severity, line: Line, evidence: Vec<Tried>) -> Self {
        let robustness = Robustness { holds: true, ..Robustness::default() };
        let (reward, metric) = (reward.clone(), reward.rate());
        let (repeats, cure, claim, offer, size) = Default::default();
        Self { fault, reward, metric, severity, line, evidence, repeats, robustness, cure, claim, offer, size }
    }

    pub(super) fn by(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    pub(super) fn decided_by(self, runs: Vec<Tried>, excess: impl Fn(&[Tried]) -> f64 + Send + Sync + 'static) -> Self {
        Self { size: excess(&runs), claim: Some(Claim { runs, excess: Arc::new(excess) }), ..self }
    }

    /// It stands while its figure in the first run of the evidence is over so many times that in the second.
    pub(super) fn while_over(self, times: f64) -> Self {
        let (runs, metric) = (self.evidence[..2].to_vec(), self.metric.clone());
        self.decided_by(runs, move |runs| runs[0].mean(&metric) - times * runs[1].mean(&metric).max(0.0))
    }

    /// It stands for as long as its figure in the first run of the evidence leaves an excess.
    pub(super) fn while_figure(self, excess: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        let (runs, metric) = (self.evidence[..1].to_vec(), self.metric.clone());
        self.decided_by(runs, move |runs| excess(runs[0].mean(&metric)))
    }

    pub(super) fn offering(self, edits: Vec<Edit>, check: &Variant) -> Self {
        Self { offer: (!edits.is_empty()).then(|| Offer(edits, check.clone())), ..self }
    }

    pub fn was_tried_under_rulings(&self) -> bool {
        self.claim.is_some()
    }

    /// Those that it is about, as a rulebook and a name, leaving out its repeats. A chain's come in the order of play.
    pub fn activities(&self) -> Vec<(&Name, &Name)> {
        let runs = if matches!(self.fault, Fault::Dominates { .. } | Fault::Outclasses) { 2 } else { 1 };
        let mut all = Vec::from_iter(self.evidence.iter().take(runs).flat_map(|run| run.variant.activities()));
        let is_chain = self.evidence[0].variant.steps.iter().any(|step| step.supplies);
        if is_chain || matches!(self.fault, Fault::Dominates { blames_worse: true }) {
            all.reverse();
        }
        all
    }

    /// Whether a cure is to be looked for in this activity.
    pub(super) fn blames(&self, activity: &Name) -> bool {
        let all = self.activities();
        let is_a_purchase = matches!(self.fault, Fault::Payback(_) | Fault::Unbounded(GrowsWith::Purchases(_)));
        let rivals = usize::from(is_a_purchase || matches!(self.fault, Fault::Dominates { .. } | Fault::Outclasses));
        all[..all.len() - rivals].iter().any(|(_, name)| *name == activity)
    }

    /// Whether the other is of the same kind on the same line, or is the loop that these kept goods make.
    pub(super) fn shares_a_line(&self, other: &Self) -> bool {
        let is_its_loop = matches!((&self.fault, &other.fault), (Fault::KeptGoods { .. }, Fault::MoneyLoop));
        ((&self.line.file, self.line.line) == (&other.line.file, other.line.line)
            && self.fault.kind() == other.fault.kind())
            || (is_its_loop && other.blames(self.activities()[0].1))
    }

    /// Whether the same number is to be changed for both, which makes one a symptom of the other.
    pub(super) fn shares_a_cure(&self, other: &Self) -> bool {
        let Some((ours, theirs)) = self.cure.as_ref().zip(other.cure.as_ref()) else { return false };
        let is_narrow = ours.edits.len() <= 2 && theirs.edits.len() <= 2 || ours.edits.len() == theirs.edits.len();
        is_narrow
            && other.fault.kind() != FaultKind::Unreachable
            && ours.edits.iter().any(|edit| theirs.edits.iter().any(|it| it.is_where(edit)))
    }

    /// Whether a pay that it quotes is more than the coin, or less.
    pub fn counts_goods(&self) -> bool {
        let differs = |run: &Tried| (run.mean(&Metric::PayWithGoods) - run.mean(&Metric::Pay)).abs() > ROUNDING;
        self.metric == Metric::PayWithGoods && self.claim.iter().flat_map(|claim| &claim.runs).any(differs)
    }
}

/// Worst first, with each finding joined to any earlier one that has the `same` cause. One that rests on the author's
/// own numbers leads if there is such.
pub(super) fn joined(mut all: Vec<Finding>, same: impl Fn(&Finding, &Finding) -> bool) -> Vec<Finding> {
    let order = |it: &Finding| (it.severity, it.fault.kind(), it.evidence[0].rests_on_stand_in());
    all.sort_by(|a, b| order(a).cmp(&order(b)).then(b.size.total_cmp(&a.size)));
    let mut kept: Vec<Finding> = Vec::new();
    for finding in all {
        let Some(earlier) = kept.iter_mut().find(|earlier| same(earlier, &finding)) else {
            kept.push(finding);
            continue;
        };
        let named: Vec<_> = earlier.repeats.iter().chain([&*earlier]).flat_map(Finding::activities).collect();
        let is_of_a_kind = earlier.fault.kind() == finding.fault.kind();
        if is_of_a_kind && finding.activities().iter().any(|activity| !named.contains(activity)) {
            earlier.repeats.push(finding);
        }
    }
    kept
}
