//! Which rules and table rows make and lose the gold? Divides up a run's gold, by following some trials roll by roll.

use serde::Serialize;

use super::BestPlay;
use super::bookkeeper::{Account, Bookkeeper, place};
use crate::ByFigure;
use downtime_engine::stats::Estimate;
use downtime_engine::{Line, Model, Watch};
use downtime_rules::language::syntax::Statement;
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::scenario::Case;

/// Trials are followed until they have had their share of events, which is larger for the first few.
const FEW_TRIALS: u64 = 8;
const MOST_TRIALS: u64 = 5_000;

/// Amounts are gp in an average trial.
#[derive(Clone, Debug, Serialize)]
pub struct Ledger {
    /// How many trials were followed, to see how the gold divides.
    pub trials: u64,
    /// The run's own gold.
    pub total: Estimate,
    /// Largest first. With what was unseen, they add up to the total.
    pub rules: Vec<RuleEntry>,
    /// What the total owes to outcomes that were too rare for the trials that were followed.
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

/// Divides up the `gold` that a run found. It follows trials until they have had this many events, so that the work is
/// bounded and does not depend on the clock. It takes over the policy of any best `play` that the run found.
pub fn ledger(
    case: &Case,
    gold: Estimate,
    play: Option<&BestPlay>,
    seed: u64,
    events: u64,
    watch: &Watch,
) -> Result<Ledger, Diagnostic> {
    let model = Model::following(case, play.map(|play| play.policy.clone()))?;
    let pays_to_live = model.lifestyle() != 0.0;
    let mut bookkeeper = Bookkeeper::new(pays_to_live);
    let (mut total, mut trials) = (Account::default(), 0);
    let share = |trials| if trials < FEW_TRIALS { FEW_TRIALS * events } else { events };
    while trials < 2 || (trials < MOST_TRIALS && bookkeeper.events < share(trials)) {
        watch.advance(0)?;
        let net = model.follow(seed, trials, |happening| bookkeeper.see(&happening))?.gold;
        total.open = net;
        // Living is charged up to the horizon without an event.
        let unseen = net - bookkeeper.accounts.values().map(|account| account.open).sum::<f64>();
        if pays_to_live {
            bookkeeper.accounts.entry(None).or_default().open += unseen;
        }
        bookkeeper.accounts.values_mut().chain([&mut total]).for_each(|account| account.close(net));
        trials += 1;
    }
    let count = trials as f64;
    let gap = gold.minus(&total.estimate(count));
    let is_luck = gap.mean.abs() <= 2.0 * gap.margin() && total.estimate(count).se > 0.0;
    if is_luck {
        bookkeeper.accounts.values_mut().for_each(|account| account.settle(&total, gold, count));
    }
    let unseen = Some(gap.mean).filter(|gap| !is_luck && gap.abs() > 1e-6 * gold.mean.abs().max(1.0)).unwrap_or(0.0);
    let is_loot = |rule: &Span| case.campaign.as_ref().is_some_and(|it| Line::from(&it.span) == Line::from(rule));
    let line = |rule: &Span| if is_loot(rule) { Line { text: "loot".into(), ..rule.into() } } else { rule.into() };
    let entry = |account: &Account| RuleEntry {
        rule: account.rule.as_ref().map(line),
        gold: account.settled.unwrap_or(account.estimate(count)),
        times: account.payments as f64 / count,
    };
    let rules = bookkeeper.accounts.values().map(entry).sorted_by_figure(|it| -it.gold.mean.abs());
    let purpose = |account: &Account| match &account.rule {
        None => Item::Living,
        Some(rule) if is_loot(rule) => Item::Loot,
        Some(rule) => purpose(case, rule, account),
    };
    let (tables, items) = (bookkeeper.tables(count), bookkeeper.items(count, purpose));
    Ok(Ledger { trials, total: gold, rules, unseen, tables, items })
}

/// What a rule's gold is for, where no row decides it.
fn purpose(case: &Case, rule: &Span, account: &Account) -> Item {
    fn holds(body: &[Statement], rule: &Span) -> bool {
        body.iter().any(|it| place(&it.span) == place(rule) || it.blocks().into_iter().any(|inner| holds(inner, rule)))
    }
    let books = || case.library.books();
    let mut indexed = rule.text().match_indices('[').filter_map(|(at, _)| {
        rule.text()[..at].rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next().map(Name::new)
    });
    let table =
        indexed.find_map(|name| books().find_map(|book| book.tables.get(&name).filter(|it| it.span.is_beside(rule))));
    let within = books().flat_map(|book| book.activities.values()).find(|activity| holds(&activity.body, rule));
    let activity = within.map(|it| &it.name.name).or(case.strategy.steps.get(account.step).map(|step| &step.activity));
    let activity = || Item::Activity(activity.map(Name::words).unwrap_or_default(), account.sum > 0.0);
    table.map_or_else(activity, |table| Item::Table(table.title.clone()))
}
