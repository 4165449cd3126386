//! A first rule that earns from one of a designer's tables.

use std::ops::Bound;

use downtime_rules::language::syntax::{Expr, ExprKind, PossessionKind};
use downtime_rules::language::{Name, Span, parse_expression};
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::{Rulebook, Table};

/// Words in a header that mark money going out, unless one of `INCOME` is there too.
const OUTLAY: &str = "cost price fee expense upkeep maintenance material fine tax rent bribe stake wager investment \
                      loss losses lost penalty debt owed spent";
const INCOME: &str = "sale sell selling profit income earning reward won gained";

/// The body of an activity that earns from the table's first column of income, in a row that is rolled or chosen.
pub(super) fn rule_for(table: &Table, basics: &Rulebook) -> Option<String> {
    let (name, key) = (&table.name, &table.columns.first()?.name);
    let (column, dimension) = (1..table.columns.len()).find_map(|at| Some((&table.columns[at], income(table, at)?)))?;
    let period = period(&Name::new(&column.header.text));
    let over = if dimension == Dimension::RATE { format!(" * {period}") } else { String::new() };
    let earn = |row: &str| format!("  spend {period}\n  earn {name}[{row}].{}{over}\n", column.name);
    let is_by_number = table.rows.iter().all(|row| !row[0].key.ranges.is_empty());
    if is_by_number && basics.possessions.get(key).is_some_and(|found| found.kind == PossessionKind::Number) {
        return Some(earn(key));
    }
    if let Some(roll) = roll_for(table, basics) {
        return Some(earn(&roll));
    }
    let first = match &table.rows.first()?[0].value.as_ref().ok()?.kind {
        ExprKind::Label(label) => format!("\"{label}\""),
        ExprKind::Amount(amount) => amount.to_string(),
        _ => return None,
    };
    let option = if key == name || key.is_empty() { "choice" } else { key };
    Some(format!("  option {option} = {first} from {name}\n{}", earn(option)))
}

/// Whether a column holds sums or rates that are earned.
fn income(table: &Table, column: usize) -> Option<Dimension> {
    let header = Name::new(&table.columns[column].header.text);
    let says = |known: &str| {
        header.split('_').any(|word| known.split(' ').any(|it| it == word || Some(it) == word.strip_suffix('s')))
    };
    let values: Vec<&Expr> = table.rows.iter().map(|row| row[column].value.as_ref().ok()).collect::<Option<_>>()?;
    if (says(OUTLAY) && !says(INCOME)) || values.iter().any(|value| matches!(value.kind, ExprKind::Label(_))) {
        return None;
    }
    [Dimension::RATE, Dimension::MONEY]
        .into_iter()
        .find(|dimension| values.iter().any(|value| holds(value, *dimension)))
}

fn holds(value: &Expr, dimension: Dimension) -> bool {
    matches!(&value.kind, ExprKind::Amount(amount) if amount.dimension == dimension)
        || value.parts().into_iter().any(|part| holds(part, dimension))
}

/// The time in a header such as `Pay/Day`, `Daily wage` or `Profit per 10 days`, or else a week.
fn period(header: &Name) -> String {
    let mut count = "1";
    for word in header.split('_') {
        let unit = if word == "daily" { "day" } else { word.strip_suffix("ly").unwrap_or(word) };
        if Amount::unit(unit).is_some_and(|unit| unit.dimension == Dimension::TIME) {
            return format!("{count} {unit}");
        }
        count = if word.parse::<u32>().is_ok() { word } else { "1" };
    }
    "1 week".to_owned()
}

/// The dice in the first header, a check if the last row is open, or else a die that lands on a row whatever it shows.
fn roll_for(table: &Table, basics: &Rulebook) -> Option<String> {
    let is_dice =
        |text: &&str| matches!(parse_expression(&Span::whole("", *text)), Ok(Expr { kind: ExprKind::Dice(_), .. }));
    let header = table.columns[0].header.text.trim();
    let words = header.split(|letter: char| !letter.is_alphanumeric() && letter != '%');
    if let Some(dice) = std::iter::once(header).chain(words).find(is_dice) {
        return Some(dice.to_owned());
    }
    let keys = || table.rows.iter().map(|row| &row[0].key);
    let ranges = || keys().flat_map(|key| &key.ranges);
    let has_row = |face: i64| keys().any(|key| key.holds(&Amount::plain(Number::whole(face))));
    if ranges().any(|(_, high)| *high == Bound::Unbounded) {
        let check = format!("check({})", skill_for(table, basics)?);
        let is_open_below = ranges().any(|(low, _)| *low == Bound::Unbounded);
        return has_row(1).then(|| if is_open_below { check } else { format!("max(1, {check})") });
    }
    (1..=100).take_while(|&face| has_row(face)).last().filter(|&faces| faces > 1).map(|faces| format!("d{faces}"))
}

/// The skill that the table's first header or its title names, or else the first that the basics declare.
fn skill_for<'a>(table: &Table, basics: &'a Rulebook) -> Option<&'a Name> {
    let words = format!("_{}_{}_", table.columns[0].name, table.name);
    basics.skills.keys().find(|skill| words.contains(&format!("_{skill}_"))).or(basics.skills.keys().next())
}
