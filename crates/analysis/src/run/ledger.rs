//! Which rules and table rows make and lose the gold? Divides up a run's gold.

use std::hash::Hash;

use indexmap::IndexMap;
use serde::Serialize;

use super::{BestPlay, Settings};
use crate::ByFigure;
use crate::thresholds::exactly;
use downtime_engine::stats::Estimate;
use downtime_engine::{Line, Payments, TableRow, Watch, payments};
use downtime_rules::language::syntax::Statement;
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::rulebook::{Cell, Table};
use downtime_rules::scenario::Case;

/// Amounts are gp in an average trial.
#[derive(Clone, Debug, Serialize)]
pub struct Ledger {
    /// How many trials showed how the gold divides. `None` if that was solved.
    pub trials: Option<u64>,
    /// The run's own gold.
    pub total: Estimate,
    /// Largest first. With what was unseen, they add up to the total.
    pub rules: Vec<RuleEntry>,
    /// What the total owes to outcomes that were too rare for a sample.
    pub unseen: f64,
    /// Those that move most gold first. Each divides up the gold of the rules whose payments its rows decide.
    pub tables: Vec<TableEntry>,
    /// The same gold as `rules`, by what it is for. Largest first.
    #[serde(skip)]
    pub items: Vec<(Item, f64)>,
}

/// What some gold was paid or earned for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// The row that decided it, by its name if it has one, and else by its numbers.
    Row {
        table: String,
        row: String,
        is_named: bool,
    },
    /// The table that its rule reads.
    Table(String),
    /// The activity that its rule is in, and whether it came in or went out.
    Activity(String, bool),
    Living,
    Loot,
}

impl Item {
    fn row(table: &Table, row: usize) -> Self {
        let (key, name) = (&table.rows[row][0], name_beside(table, row));
        let is_named = name.is_some() || key.key.ranges.is_empty();
        Self::Row { table: table.title.clone(), row: name.unwrap_or(&key.text).clone(), is_named }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleEntry {
    /// `None` for the cost of living.
    pub rule: Option<Line>,
    pub gold: Estimate,
    /// How often it moves gold in a trial.
    pub times: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct TableEntry {
    pub table: String,
    /// Largest first.
    pub rows: Vec<RowEntry>,
}

impl TableEntry {
    /// The gold that its rows move, in either direction.
    pub fn weight(&self) -> f64 {
        self.rows.iter().map(|row| row.gold.abs()).sum()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct RowEntry {
    pub row: String,
    pub gold: f64,
}

/// Divides up the `gold` that a run found. It takes over the policy of any best `play` that the run found.
pub fn ledger(
    case: &Case,
    gold: Estimate,
    play: Option<&BestPlay>,
    settings: &Settings,
    watch: &Watch,
) -> Result<Ledger, Diagnostic> {
    let policy = play.map(|play| play.policy.clone());
    let (mut all, trials) = payments(case, policy, settings.trials, settings.seed, watch)?;
    let unseen = settle(&mut all, gold);
    let is_loot = |rule: &Span| case.campaign.as_ref().is_some_and(|it| Line::from(&it.span) == Line::from(rule));
    let line = |rule: &Span| if is_loot(rule) { Line { text: "loot".into(), ..rule.into() } } else { rule.into() };
    let entry = |payments: &Payments| RuleEntry {
        rule: payments.rule.as_ref().map(line),
        gold: payments
            .gold
            .iter()
            .fold(exactly(0.0), |sum, (_, part)| Estimate { mean: sum.mean + part.mean, se: sum.se.hypot(part.se) }),
        times: payments.times,
    };
    let rules = all.iter().map(entry).sorted_by_figure(|it| -it.gold.mean.abs());
    let parts = all.iter().flat_map(|payments| payments.gold.iter().map(move |(row, gold)| (payments, row, gold.mean)));
    let items = summed(parts.clone().map(|(payments, row, gold)| {
        let item = match (&payments.rule, row) {
            (None, _) => Item::Living,
            (Some(rule), _) if is_loot(rule) => Item::Loot,
            (_, Some((table, row))) => Item::row(table, *row),
            (Some(rule), None) => purpose(case, rule, payments.step, gold > 0.0),
        };
        (item, gold)
    }));
    let tables = by_table(parts.filter_map(|(_, row, gold)| Some((row.as_ref()?, gold))));
    Ok(Ledger { trials, total: gold, rules, unseen, tables, items })
}

/// Shares out the luck by which the run's gold differs from the sum of the payments, to each as much as it varies.
/// A fixed sum stays as it is. Returns the difference instead if it is too large for luck.
fn settle(all: &mut [Payments], gold: Estimate) -> f64 {
    let parts = Vec::from_iter(all.iter_mut().flat_map(|payments| &mut payments.gold).map(|(_, part)| part));
    let gap = gold.mean - parts.iter().map(|part| part.mean).sum::<f64>();
    let variance: f64 = parts.iter().map(|part| part.sd.powi(2)).sum();
    let luck = 5.0 * (gold.se + parts.iter().map(|part| part.se).sum::<f64>());
    if gap.abs() > luck || variance == 0.0 {
        return if gap.abs() > 1e-6 * gold.mean.abs().max(1.0) { gap } else { 0.0 };
    }
    parts.into_iter().for_each(|part| part.mean += gap * part.sd.powi(2) / variance);
    0.0
}

fn by_table<'a>(parts: impl Iterator<Item = (&'a TableRow, f64)>) -> Vec<TableEntry> {
    let named = parts.map(|((table, row), gold)| {
        let key = &table.rows[*row][0].text;
        ((&table.title, name_beside(table, *row).map_or(key.clone(), |name| format!("{name} ({key})"))), gold)
    });
    let mut tables: IndexMap<&String, Vec<RowEntry>> = IndexMap::new();
    for ((table, row), gold) in summed(named) {
        tables.entry(table).or_default().push(RowEntry { row, gold });
    }
    let tables = tables.into_iter().map(|(table, rows)| TableEntry { table: table.clone(), rows });
    tables.filter(|table| table.rows.len() > 1).sorted_by_figure(|table| -table.weight())
}

/// The gold for each key, largest first.
fn summed<K: Hash + Eq>(amounts: impl Iterator<Item = (K, f64)>) -> Vec<(K, f64)> {
    let mut sums: IndexMap<K, f64> = IndexMap::new();
    amounts.for_each(|(key, gold)| *sums.entry(key).or_default() += gold);
    sums.into_iter().sorted_by_figure(|it| -it.1.abs())
}

/// A row that a die finds is better known by the name beside its numbers.
fn name_beside(table: &Table, row: usize) -> Option<&String> {
    let cells = &table.rows[row];
    let is_name = |next: &&Cell| next.key.name.is_some() && next.text.starts_with(char::is_alphabetic);
    let next = cells.get(1).filter(|next| next.key.ranges.is_empty() && !cells[0].key.ranges.is_empty());
    next.filter(is_name).map(|next| &next.text)
}

/// What a rule's gold is for, where no row decides it.
fn purpose(case: &Case, rule: &Span, step: usize, is_earned: bool) -> Item {
    fn holds(body: &[Statement], rule: &Span) -> bool {
        body.iter().any(|it| {
            (it.span.is_beside(rule) && it.span.start == rule.start)
                || it.blocks().into_iter().any(|inner| holds(inner, rule))
        })
    }
    let books = || case.library.books();
    let mut indexed = rule.text().match_indices('[').filter_map(|(at, _)| {
        rule.text()[..at].rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next().map(Name::new)
    });
    let table =
        indexed.find_map(|name| books().find_map(|book| book.tables.get(&name).filter(|it| it.span.is_beside(rule))));
    let within = books().flat_map(|book| book.activities.values()).find(|activity| holds(&activity.body, rule));
    let activity = within.map(|it| &it.name.name).or(case.strategy.steps.get(step).map(|step| &step.activity));
    let activity = || Item::Activity(activity.map(Name::words).unwrap_or_default(), is_earned);
    table.map_or_else(activity, |table| Item::Table(table.title.clone()))
}
