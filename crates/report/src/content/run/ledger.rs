//! Where the gold comes from: by what it is for, and rule by rule.

use super::cases::Cases;
use crate::chart::Axis;
use crate::content::amounts::{Wording, coin_for, in_unit};
use crate::content::charts::bars;
use crate::content::columns::table_of;
use crate::content::phrases::{capitalised, counted, joined, listed, only_if, place, quoted};
use crate::content::prose::{code, strong};
use crate::{Chart, Document, Text};
use downtime_analysis::run::{CaseLedger, Item, Ledger, Review, RowEntry, TableEntry};
use downtime_rules::quantity::display::{self, count_of, share_within};

const MOST_NAMED: usize = 3;
const MOST_ENTRIES: usize = 12;
const MOST_BARS: usize = 7;
/// A row of a table with this share of the takings is the one to change.
const LIONS_SHARE: f64 = 0.4;
const UNSEEN: &str = "Rare outcomes";

fn words(item: &Item) -> String {
    match item {
        Item::Row { row, is_named: true, .. } => row.clone(),
        Item::Row { table, row, .. } => format!("{table} ({row})"),
        Item::Table(table) => table.clone(),
        Item::Activity(name, is_earned) => {
            format!("{} ({})", capitalised(name), if *is_earned { "takings" } else { "costs" })
        }
        Item::Living => "The cost of living".to_owned(),
        Item::Loot => "Loot".to_owned(),
    }
}

/// What downtime itself moves.
fn items(ledger: &Ledger) -> impl Iterator<Item = &(Item, f64)> {
    ledger.items.iter().filter(|(item, gold)| *item != Item::Loot && *gold != 0.0)
}

/// The largest source, with its share of them all.
fn chief(ledger: &Ledger) -> Option<(&Item, f64)> {
    let sources = Vec::from_iter(items(ledger).filter(|(_, gold)| *gold > 0.0));
    let takings: f64 = sources.iter().map(|(_, gold)| gold).sum();
    sources.first().filter(|_| sources.len() > 1 && ledger.unseen == 0.0).map(|(item, gold)| (item, gold / takings))
}

/// The one row of a table that most of the leading case's gold comes from, if there is such a row.
pub fn lever(cases: &Cases, review: &Review) -> Option<Text> {
    let CaseLedger { case, ledger } = review.ledgers.first()?;
    let (Item::Row { table, row, is_named }, share @ LIONS_SHARE..) = chief(ledger)? else { return None };
    let whose = only_if(cases.all.len() > 1, format!(" for {}", quoted(&cases.at(*case).name)));
    let row = if *is_named { format!("One row, {row},") } else { format!("The row for {row}") };
    let (share, money) = (share_within(share, 0.01), cases.units.money_noun());
    Some(text!(
        "{} {row} brings in {share} of the {money}{whose}. To move that pay, change this row first.",
        strong(format!("{table}."))
    ))
}

/// For the leading case. Its bars add up to that case's gold. `None` where there is too little to divide.
pub fn chart(cases: &Cases, review: &Review) -> Option<Chart> {
    let CaseLedger { case, ledger } = review.ledgers.first()?;
    let (units, case) = (cases.units, cases.at(*case));
    // Large sums are printed in whole coins, and should add up as they are printed.
    let coin = units.money_unit(case.gold().mean).size;
    let whole = |gold: f64| if gold.abs() >= 100.0 * coin { (gold / coin).round() * coin } else { gold };
    let mut parts = Vec::from_iter(items(ledger).map(|(item, gold)| (words(item), whole(*gold))));
    parts.get(2)?;
    let others = parts.split_off(parts.len().min(MOST_BARS - usize::from(parts.len() > MOST_BARS))).len();
    parts.sort_by_key(|(_, gold)| *gold < 0.0);
    if others > 0 || ledger.unseen != 0.0 {
        let name = if others > 0 { "Everything else" } else { UNSEEN };
        parts.push((name.to_owned(), whole(case.gold().mean) - parts.iter().map(|(_, gold)| gold).sum::<f64>()));
    }
    let whose = only_if(cases.all.len() > 1, format!(" for {}", quoted(&case.name)));
    let title = match chief(ledger) {
        Some((item, share)) => format!("{} brings in {} of the takings{whose}", words(item), share_within(share, 0.01)),
        None => format!("The largest sum{whose} is {}, for {}", units.money(parts[0].1.abs()), parts[0].0),
    };
    let alt = format!(
        "{title}. {}.",
        joined(parts.iter().map(|(name, gold)| format!("{name}: {}", units.money(*gold))), "; ")
    );
    let (purse, total) = (capitalised(&units.money_noun()), units.gold(case.gold()));
    let note = format!("The bars add up to the {total} of an average trial.");
    Some(Chart::new(title, alt, bars(Axis::money(format!("{purse} in a trial")), &purse, parts.into_iter())).note(note))
}

/// Rule by rule.
pub fn section(document: &mut Document, cases: &Cases, review: &Review) {
    if review.ledgers.is_empty() {
        return;
    }
    let money = cases.units.money_noun();
    document.appendix(format!("Where the {money} {} from", if money.ends_with('s') { "come" } else { "comes" }));
    for CaseLedger { case, ledger } in &review.ledgers {
        if cases.run.cases.len() > 1 {
            document.subsection(&cases.at(*case).name);
        }
        by_rule(document, cases, ledger);
    }
}

fn by_rule(document: &mut Document, cases: &Cases, ledger: &Ledger) {
    let units = cases.units;
    let coin = coin_for(units, ledger.rules.iter().map(|entry| entry.gold.mean));
    document.paragraph(text!(
        "An average trial nets {}. How that divides is {}.",
        strong(units.gold(ledger.total)),
        ledger
            .trials
            .map_or("worked out exactly".into(), |trials| format!("measured on {}", count_of(trials, "trial")))
    ));
    let mut table = table_of(ledger.rules.iter().take(MOST_ENTRIES))
        .left("Rule", |it| it.rule.as_ref().map_or(words(&Item::Living).into(), |line| code(&line.text)))
        .left("Where", |it| it.rule.as_ref().map(place).unwrap_or_default())
        .right("Times", |it| display::number(it.times))
        .right(capitalised(&units.money_noun()), |it| in_unit(&coin, it.gold))
        .built;
    let mut add = |name: String, gold: String| _ = table.row([name, String::new(), String::new(), gold]);
    if let Some(rest) = ledger.rules.get(MOST_ENTRIES..).filter(|rest| !rest.is_empty()) {
        add(counted(rest.len(), "other rule"), coin.show(rest.iter().map(|entry| entry.gold.mean).sum(), 0.0));
    }
    if ledger.unseen != 0.0 {
        add(format!("{UNSEEN}, which those trials missed"), coin.show(ledger.unseen, ledger.total.margin()));
    }
    add("In all".to_owned(), in_unit(&coin, ledger.total));
    document.table(table);
    let turnover: f64 = ledger.rules.iter().map(|entry| entry.gold.mean.abs()).sum();
    let matters = |table: &&TableEntry| table.weight() > 0.01 * turnover;
    let Some(TableEntry { table, rows }) = ledger.tables.first().filter(matters) else { return };
    let said = |entry: &RowEntry| {
        let verb = if entry.gold > 0.0 { "brings in" } else { "costs" };
        format!("{} {verb} {}", entry.row, units.money(entry.gold.abs()))
    };
    document.paragraph(format!("In the table {table}, {}.", listed(rows.iter().take(MOST_NAMED).map(said))));
}
