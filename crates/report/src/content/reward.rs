//! Words for what a search judges by: gold, or a score and what it costs.

use super::amounts::{Wording, digits, or_blank, unsigned};
use super::phrases::{capitalised, joined};
use crate::chart::Axis;
use downtime_analysis::run::CaseResult;
use downtime_analysis::thresholds::{is_gain, is_loss};
use downtime_analysis::{Counter, Reward, label};
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::{Units, singular};

/// How many of the things that a run changes are named in a table's cell.
const MOST_CHANGES: usize = 3;

/// A reward in a rulebook's units.
#[derive(Clone)]
pub struct RewardWords<'a> {
    pub units: &'a Units,
    /// A score's label, and what it is counted in.
    score: Option<(String, Dimension)>,
}

impl<'a> RewardWords<'a> {
    /// Only a result shows what a score is counted in.
    pub fn new(units: &'a Units, reward: &Reward, result: Option<&CaseResult>) -> Self {
        let score = reward.score().map(|name| {
            let counter = result.and_then(|result| Counter::named(result.figures.as_ref()?, name));
            counter.map_or((label(name), Dimension::PLAIN), |it| (it.label(), it.dimension))
        });
        Self { units, score }
    }

    /// "XP", "gold" or "credits".
    pub fn noun(&self) -> String {
        self.score.as_ref().map_or_else(|| self.units.money_noun(), |(label, _)| label.clone())
    }

    /// Without a score's name, for under a heading that has it.
    pub fn cell(&self, amount: Estimate) -> String {
        match self.score {
            None | Some((_, Dimension::MONEY)) => self.units.gold(amount),
            Some((_, Dimension::TIME)) => self.units.duration(amount),
            Some(_) => digits(amount),
        }
    }

    /// "12 gp", "12 XP", or "12 gp of debt".
    pub fn amount(&self, amount: Estimate) -> String {
        match &self.score {
            None => self.cell(amount),
            Some((label, Dimension::MONEY | Dimension::TIME)) => format!("{} of {label}", self.cell(amount)),
            Some((label, _)) if self.cell(amount) == "1" => format!("1 {}", singular(label)),
            Some((label, _)) => format!("{} {label}", self.cell(amount)),
        }
    }

    /// From a week to the period that the rulebook reports by.
    pub fn each_period(&self, weekly: Estimate) -> Estimate {
        weekly.scaled(self.units.each_period(1.0))
    }

    /// "12 XP a week".
    pub fn rate(&self, weekly: Estimate) -> String {
        format!("{} {}", self.amount(self.each_period(weekly)), self.units.per_period())
    }

    /// "Pay a week" or "XP a week".
    pub fn heading(&self) -> String {
        let noun = self.score.as_ref().map_or("pay", |(label, _)| label);
        format!("{} {}", capitalised(noun), self.units.per_period())
    }

    /// For weekly figures, and the factor that puts one on it.
    pub fn axis(&self) -> (Axis, f64) {
        match self.score {
            None => (Axis::rate("Pay"), 1.0),
            Some((_, Dimension::MONEY)) => (Axis::rate(capitalised(&self.noun())), 1.0),
            Some(_) => (Axis::number(self.heading()), self.units.each_period(1.0)),
        }
    }
}

/// "at 2 gp a point", to follow a score.
pub fn at_a_cost(units: &Units, cost: Option<Estimate>) -> String {
    match cost {
        Some(cost) if is_loss(&cost) => format!("earning {} with each point", units.gold(unsigned(cost))),
        Some(cost) if is_gain(&cost) || cost.se > 0.0 => format!("at {} a point", units.gold(cost)),
        Some(_) => "at no cost".to_owned(),
        None => "at a cost too uncertain to give".to_owned(),
    }
}

/// The same under a heading.
pub fn cost_cell(units: &Units, cost: Option<Estimate>) -> String {
    match cost {
        Some(cost) if is_loss(&cost) => format!("earns {}", units.gold(unsigned(cost))),
        Some(cost) if cost.mean == 0.0 => "free".to_owned(),
        cost => or_blank(cost.map(|cost| units.gold(cost))),
    }
}

/// "+12 XP, −3 vis": the first few things that a result changes, apart from sums of money that are
/// only tallied, and one that has a column of its own.
pub fn changes(units: &Units, result: &CaseResult, apart: Option<&str>, by_period: bool) -> String {
    let is_money = |it: &Counter| it.tally.is_some_and(|tally| tally.money);
    let changed = result.changed().into_iter().filter(|it| Some(it.name) != apart && !is_money(it));
    let told = changed.take(MOST_CHANGES).filter_map(|counter| {
        let words = RewardWords::new(units, &Reward::Score(counter.name.to_owned()), Some(result));
        let (change, tell): (_, fn(&RewardWords, Estimate) -> String) = match by_period {
            true => (counter.per_week?, |words, it| words.rate(it)),
            false => (counter.gain(), |words, it| words.amount(it)),
        };
        Some(format!("{}{}", if change.mean < 0.0 { "−" } else { "+" }, tell(&words, unsigned(change))))
    });
    joined(told, ", ")
}
