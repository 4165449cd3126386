//! Which rules and table rows make and lose the gold? Follows some trials die by die, and adds up each payment.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use crate::ByFigure;
use downtime_engine::stats::Estimate;
use downtime_engine::{Event, Happening, Line, Model, Purpose, Role, Value, Watch};
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::rulebook::{Cell, Table};
use downtime_rules::scenario::Case;

/// Trials are followed until they have had their share of events, which is larger for the first few.
const FEW_TRIALS: u64 = 8;
const MOST_TRIALS: u64 = 5_000;

/// Amounts are gp in an average trial.
#[derive(Clone, Debug, Serialize)]
pub struct Ledger {
    /// How many trials were followed. They are not those of the run, so `total` differs a little from its gold.
    pub trials: u64,
    pub total: Estimate,
    /// Largest first. They add up to the total.
    pub rules: Vec<RuleEntry>,
    /// Those that move most gold first. Each divides up the gold of the rules that always follow a look-up in that table.
    pub tables: Vec<TableEntry>,
}

impl Ledger {
    /// Whether its total is too far from the run's own gold for luck to explain.
    pub fn misses_rare_outcomes(&self, gold: &Estimate) -> bool {
        let gap = gold.minus(&self.total);
        gap.mean.abs() > 2.0 * gap.margin() + 1e-6 * gold.mean.abs().max(1.0)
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

/// Follows trials until they have had this many events, so that the work is bounded and does not depend on the clock.
pub fn ledger(case: &Case, seed: u64, events: u64, watch: &Watch) -> Result<Ledger, Diagnostic> {
    let model = Model::compile(case, Purpose::Rolling, false)?;
    let mut bookkeeper = Bookkeeper { pays_to_live: model.lifestyle() != 0.0, ..Bookkeeper::default() };
    let (mut total, mut trials) = (Account::default(), 0);
    let share = |trials| if trials < FEW_TRIALS { FEW_TRIALS * events } else { events };
    while trials < 2 || (trials < MOST_TRIALS && bookkeeper.events < share(trials)) {
        watch.advance(0)?;
        total.open = model.follow(seed, trials, |happening| bookkeeper.see(&happening))?.gold;
        // Living is charged up to the horizon without an event.
        let unseen = total.open - bookkeeper.accounts.values().map(|account| account.open).sum::<f64>();
        if bookkeeper.pays_to_live {
            bookkeeper.accounts.entry(None).or_default().open += unseen;
        }
        bookkeeper.accounts.values_mut().chain([&mut total]).for_each(Account::close);
        trials += 1;
    }
    let count = trials as f64;
    let entry = |account: &Account| RuleEntry {
        rule: account.rule.clone(),
        gold: account.estimate(count),
        times: account.payments as f64 / count,
    };
    let rules = bookkeeper.accounts.values().map(entry).sorted_by_figure(|it| -it.gold.mean.abs());
    Ok(Ledger { trials, total: total.estimate(count), rules, tables: bookkeeper.tables(count) })
}

/// A place in a file. The address only tells files apart, and never orders anything.
type Place = (usize, u32);

fn place(span: &Span) -> Place {
    (Arc::as_ptr(&span.source) as usize, span.start)
}

#[derive(Default)]
struct Account {
    rule: Option<Line>,
    /// In the trial under way.
    open: f64,
    sum: f64,
    squares: f64,
    payments: u64,
    /// For each table, how many payments came after a look-up in the same attempt, and the gold after each row.
    after: IndexMap<Place, (u64, IndexMap<usize, f64>)>,
}

impl Account {
    fn close(&mut self) {
        let gold = std::mem::take(&mut self.open);
        self.sum += gold;
        self.squares += gold * gold;
    }

    fn estimate(&self, trials: f64) -> Estimate {
        let mean = self.sum / trials;
        let variance = self.squares / trials - mean * mean;
        // An amount that never varies leaves only rounding error here.
        Estimate { mean, se: if variance > 1e-9 * mean * mean { (variance / (trials - 1.0)).sqrt() } else { 0.0 } }
    }
}

#[derive(Default)]
struct Bookkeeper {
    pays_to_live: bool,
    events: u64,
    accounts: IndexMap<Option<Place>, Account>,
    /// The row last found in each table during this attempt.
    found: Vec<(Place, usize)>,
    sheets: IndexMap<Place, Arc<Table>>,
    /// Where living costs anything, it is paid as the very next thing after time passes.
    time_just_passed: bool,
}

impl Bookkeeper {
    fn see(&mut self, happening: &Happening) {
        self.events += 1;
        let follows_time = std::mem::take(&mut self.time_just_passed);
        match happening.event {
            Event::Begins(_) => self.found.clear(),
            Event::Found(Value::Row(sheet, row)) => {
                let table = place(&sheet.table.span);
                self.sheets.entry(table).or_insert_with(|| sheet.table.clone());
                self.found.retain(|(known, _)| *known != table);
                self.found.push((table, *row));
            }
            Event::Added(Role::Clock, _) => self.time_just_passed = true,
            Event::Added(Role::Gold, Value::Amount(amount)) if !amount.number.is_zero() => {
                let rule = Some(happening.rule).filter(|_| !(follows_time && self.pays_to_live));
                self.enter(rule, amount.number.to_f64());
            }
            _ => {}
        }
    }

    fn enter(&mut self, rule: Option<&Span>, gold: f64) {
        let new = || Account { rule: rule.map(Line::from), ..Account::default() };
        let account = self.accounts.entry(rule.map(place)).or_insert_with(new);
        account.open += gold;
        account.payments += 1;
        for (table, row) in self.found.iter().filter(|_| rule.is_some()) {
            let (payments, rows) = account.after.entry(*table).or_default();
            *payments += 1;
            *rows.entry(*row).or_default() += gold;
        }
    }

    fn tables(&self, trials: f64) -> Vec<TableEntry> {
        let entry = |(place, table): (&Place, &Arc<Table>)| {
            let mut gold: IndexMap<usize, f64> = IndexMap::new();
            for account in self.accounts.values() {
                let always = account.after.get(place).filter(|(payments, _)| *payments == account.payments);
                for (row, sum) in always.into_iter().flat_map(|(_, rows)| rows) {
                    *gold.entry(*row).or_default() += sum / trials;
                }
            }
            let name = |row: usize| {
                let cells = &table.rows[row];
                // A row that a die finds is better known by the name beside its numbers.
                let is_name = |next: &&Cell| next.key.name.is_some() && next.text.starts_with(char::is_alphabetic);
                match cells.get(1).filter(|next| next.key.ranges.is_empty()).filter(is_name) {
                    Some(next) if !cells[0].key.ranges.is_empty() => format!("{} ({})", next.text, cells[0].text),
                    _ => cells[0].text.clone(),
                }
            };
            let rows = gold.into_iter().map(|(row, gold)| RowEntry { row: name(row), gold });
            let rows = rows.sorted_by_figure(|it| -it.gold.abs());
            (rows.len() > 1).then(|| TableEntry { table: table.title.clone(), rows })
        };
        self.sheets.iter().filter_map(entry).sorted_by_figure(|table| -table.weight())
    }
}
