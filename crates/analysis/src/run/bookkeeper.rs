//! Watches trials roll by roll, and books each payment to its rule and to the row of a table that decided it.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Item, RowEntry, TableEntry};
use crate::ByFigure;
use downtime_engine::stats::Estimate;
use downtime_engine::{Event, Happening, Role, Value};
use downtime_rules::language::Span;
use downtime_rules::rulebook::{Cell, Table};

/// A place in a file. The address only tells files apart, and never orders anything.
pub(super) type Place = (usize, u32);

pub(super) fn place(span: &Span) -> Place {
    (Arc::as_ptr(&span.source) as usize, span.start)
}

#[derive(Default)]
pub(super) struct Account {
    pub rule: Option<Span>,
    /// The step during which it first paid.
    pub step: usize,
    /// In the trial under way.
    pub open: f64,
    pub sum: f64,
    squares: f64,
    /// The sum of its gold times the whole trial's.
    products: f64,
    /// Its average, once that has been made to agree with the run.
    pub settled: Option<Estimate>,
    pub payments: u64,
    /// The attempt in which it last paid, and whether it has ever paid twice in one.
    last_attempt: u64,
    repeats: bool,
    after: IndexMap<Place, AfterLookUps>,
}

/// One rule's payments that came after a look-up in one table, in the same attempt.
#[derive(Default)]
struct AfterLookUps {
    payments: u64,
    squares: f64,
    /// The gold that followed each row.
    rows: IndexMap<usize, f64>,
    rivals: Rivals,
}

/// Other rows that were found since gold last moved, and so may be what a payment is for.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Rivals {
    #[default]
    None,
    /// By the same look-up, in a loop.
    EarlierTurns,
    OtherLookUps,
}

/// The row last found in a table during this attempt.
struct LookUp {
    at: Place,
    row: usize,
    is_paid: bool,
    rivals: Rivals,
}

impl Account {
    pub fn close(&mut self, net: f64) {
        let gold = std::mem::take(&mut self.open);
        self.sum += gold;
        self.squares += gold * gold;
        self.products += gold * net;
    }

    /// Takes out the luck of the few trials that were followed, by using their total as a control variate for the
    /// run's `gold`. The accounts' slopes add up to 1, so they then add up to that gold, and a fixed sum stays as it is.
    pub fn settle(&mut self, total: &Self, gold: Estimate, trials: f64) {
        let (own, all) = (self.estimate(trials), total.estimate(trials));
        let slope = (self.products / trials - own.mean * all.mean) / (total.squares / trials - all.mean * all.mean);
        let variance = (own.se.powi(2) - (slope * all.se).powi(2)).max(0.0) + (slope * gold.se).powi(2);
        let settled = Estimate { mean: own.mean + slope * (gold.mean - all.mean), se: variance.sqrt() };
        self.settled = (own.se > 0.0).then_some(settled);
    }

    /// What turns a part of its sum into gold in an average trial.
    fn scale(&self, trials: f64) -> f64 {
        self.settled.filter(|_| self.sum != 0.0).map_or(1.0 / trials, |settled| settled.mean / self.sum)
    }

    pub fn estimate(&self, trials: f64) -> Estimate {
        let mean = self.sum / trials;
        let variance = self.squares / trials - mean * mean;
        // An amount that never varies leaves only rounding error here.
        Estimate { mean, se: if variance > 1e-9 * mean * mean { (variance / (trials - 1.0)).sqrt() } else { 0.0 } }
    }

    /// Its gold for each row of a table, if each payment followed one row and the row makes a difference to it.
    /// `found` is how often each row was found.
    fn by_row(&self, table: &Place, found: &IndexMap<usize, f64>) -> Option<&IndexMap<usize, f64>> {
        let after = self.after.get(table).filter(|after| after.payments == self.payments)?;
        let is_clear = after.rivals <= if self.repeats { Rivals::EarlierTurns } else { Rivals::None };
        // A one-way analysis of variance, with a limit far out in the tail of chi-squared.
        let (all, sum) = (found.values().sum::<f64>(), after.rows.values().sum::<f64>());
        let between = after.rows.iter().map(|(row, gold)| gold * gold / found[row]).sum::<f64>() - sum * sum / all;
        let (variance, rows) = ((after.squares - sum * sum / all) / all, found.len() as f64);
        let depends = between > variance.abs() * (rows + 8.0 * rows.sqrt()) + 1e-9 * after.squares;
        (is_clear && depends).then_some(&after.rows)
    }
}

#[derive(Default)]
pub(super) struct Bookkeeper {
    pays_to_live: bool,
    pub events: u64,
    pub accounts: IndexMap<Option<Place>, Account>,
    attempts: u64,
    step: usize,
    look_ups: IndexMap<Place, LookUp>,
    /// Each table, with how often each of its rows was found.
    sheets: IndexMap<Place, (Arc<Table>, IndexMap<usize, f64>)>,
    /// Where living costs anything, it is paid as the very next thing after time passes.
    time_just_passed: bool,
}

impl Bookkeeper {
    pub fn new(pays_to_live: bool) -> Self {
        Self { pays_to_live, ..Self::default() }
    }

    pub fn see(&mut self, happening: &Happening) {
        self.events += 1;
        let follows_time = std::mem::take(&mut self.time_just_passed);
        match happening.event {
            Event::Begins(step) => {
                self.step = step;
                self.attempts += 1;
                self.look_ups.clear();
            }
            Event::Found(Value::Row(sheet, row)) => self.look_up(&sheet.table, place(happening.part), *row),
            Event::Added(Role::Clock, _) => self.time_just_passed = true,
            Event::Added(Role::Gold, Value::Amount(amount)) if !amount.number.is_zero() => {
                let rule = Some(happening.rule).filter(|_| !(follows_time && self.pays_to_live));
                self.enter(rule, amount.number.to_f64());
            }
            _ => {}
        }
    }

    fn look_up(&mut self, table: &Arc<Table>, at: Place, row: usize) {
        let (_, found) = self.sheets.entry(place(&table.span)).or_insert_with(|| (table.clone(), IndexMap::new()));
        *found.entry(row).or_default() += 1.0;
        let rivals = match self.look_ups.get(&place(&table.span)).filter(|last| !last.is_paid) {
            None => Rivals::None,
            Some(last) if last.row == row => last.rivals,
            Some(last) if last.at == at => last.rivals.max(Rivals::EarlierTurns),
            Some(_) => Rivals::OtherLookUps,
        };
        self.look_ups.insert(place(&table.span), LookUp { at, row, is_paid: false, rivals });
    }

    fn enter(&mut self, rule: Option<&Span>, gold: f64) {
        let new = || Account { rule: rule.cloned(), step: self.step, ..Account::default() };
        let account = self.accounts.entry(rule.map(place)).or_insert_with(new);
        account.open += gold;
        account.payments += 1;
        account.repeats |= std::mem::replace(&mut account.last_attempt, self.attempts) == self.attempts;
        for (table, last) in self.look_ups.iter_mut().filter(|_| rule.is_some()) {
            let after = account.after.entry(*table).or_default();
            after.payments += 1;
            after.squares += gold * gold;
            after.rivals = after.rivals.max(last.rivals);
            *after.rows.entry(last.row).or_default() += gold;
            last.is_paid = true;
        }
    }

    /// An account's gold in an average trial for each row of a table, if that table decides it.
    fn rows(&self, account: &Account, table: &Place, trials: f64) -> Vec<(usize, f64)> {
        let rows = account.by_row(table, &self.sheets[table].1).into_iter().flatten();
        rows.map(|(row, sum)| (*row, sum * account.scale(trials))).collect()
    }

    pub fn tables(&self, trials: f64) -> Vec<TableEntry> {
        let entry = |(place, (table, _)): (&Place, &(Arc<Table>, _))| {
            let rows = summed(self.accounts.values().flat_map(|account| self.rows(account, place, trials)));
            let rows = Vec::from_iter(rows.into_iter().map(|(row, gold)| {
                let key = &table.rows[row][0].text;
                RowEntry { row: name_beside(table, row).map_or(key.clone(), |name| format!("{name} ({key})")), gold }
            }));
            (rows.len() > 1).then(|| TableEntry { table: table.title.clone(), rows })
        };
        self.sheets.iter().filter_map(entry).sorted_by_figure(|table| -table.weight())
    }

    pub fn items(&self, trials: f64, purpose: impl Fn(&Account) -> Item) -> Vec<(Item, f64)> {
        summed(self.accounts.values().flat_map(|account| {
            let by_table = self.sheets.iter().map(|(place, (table, _))| (table, self.rows(account, place, trials)));
            let Some((table, rows)) = by_table.filter(|(_, rows)| !rows.is_empty()).max_by_key(|it| it.1.len()) else {
                return vec![(purpose(account), account.settled.unwrap_or(account.estimate(trials)).mean)];
            };
            let item = |row: usize| {
                let (key, name) = (&table.rows[row][0], name_beside(table, row));
                let is_named = name.is_some() || key.key.ranges.is_empty();
                Item::Row { table: table.title.clone(), row: name.unwrap_or(&key.text).clone(), is_named }
            };
            rows.into_iter().map(|(row, gold)| (item(row), gold)).collect()
        }))
    }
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
