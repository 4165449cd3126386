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
    /// Those that move most gold first. Each divides up the gold of the rules whose payments its rows decide.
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
    let campaign = case.campaign.as_ref().map(|campaign| Line::from(&campaign.span));
    let entry = |account: &Account| RuleEntry {
        rule: account
            .rule
            .clone()
            .map(|line| if Some(&line) == campaign.as_ref() { Line { text: "loot".into(), ..line } } else { line }),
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
struct Bookkeeper {
    pays_to_live: bool,
    events: u64,
    accounts: IndexMap<Option<Place>, Account>,
    attempts: u64,
    look_ups: IndexMap<Place, LookUp>,
    /// Each table, with how often each of its rows was found.
    sheets: IndexMap<Place, (Arc<Table>, IndexMap<usize, f64>)>,
    /// Where living costs anything, it is paid as the very next thing after time passes.
    time_just_passed: bool,
}

impl Bookkeeper {
    fn see(&mut self, happening: &Happening) {
        self.events += 1;
        let follows_time = std::mem::take(&mut self.time_just_passed);
        match happening.event {
            Event::Begins(_) => {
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
        let new = || Account { rule: rule.map(Line::from), ..Account::default() };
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

    fn tables(&self, trials: f64) -> Vec<TableEntry> {
        let entry = |(place, (table, found)): (&Place, &(Arc<Table>, _))| {
            let mut gold: IndexMap<usize, f64> = IndexMap::new();
            for (row, sum) in self.accounts.values().filter_map(|account| account.by_row(place, found)).flatten() {
                *gold.entry(*row).or_default() += sum / trials;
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
