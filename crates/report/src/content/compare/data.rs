//! A comparison as a table of plain values.

use super::versions::options;
use crate::Data;
use downtime_analysis::compare::{Bill, Comparison, Source, Versions, Who};
use downtime_analysis::variant::Action;
use downtime_engine::stats::Estimate;

/// One figure of one character in one system.
struct Row<'a> {
    system: &'a str,
    /// A kind of living, or an outcome.
    purpose: &'a str,
    who: Who,
    way: &'a Action,
    figure: String,
    value: Estimate,
    source: &'a Source,
}

/// A row for each figure of each case, in gp and days. For two versions, a row for each figure that moved.
pub fn data(comparison: &Comparison) -> Data {
    if let Some(found) = &comparison.versions {
        return moves(found);
    }
    let rows = rows(comparison);
    let text = |cell: fn(&Row) -> String| rows.iter().map(cell).collect();
    Data::new()
        .text("system", text(|row| row.system.to_owned()))
        .text("purpose", text(|row| row.purpose.to_owned()))
        .text("class", text(|row| row.who.class.clone()))
        .integers("level", rows.iter().map(|row| row.who.level.into()).collect())
        .text("activity", text(|row| row.way.activity.to_string()))
        .text("options", text(|row| options(row.way)))
        .text("figure", text(|row| row.figure.clone()))
        .numbers("value", rows.iter().map(|row| row.value.mean).collect())
        .numbers("se", rows.iter().map(|row| row.value.se).collect())
        .numbers("trials", rows.iter().map(|row| row.source.trials.map_or(f64::NAN, |count| count as f64)).collect())
        .flags("stand_in", rows.iter().map(|row| row.source.stand_in).collect())
}

/// A figure whose error is not known.
fn bare(value: impl Into<Option<f64>>) -> Estimate {
    Estimate { mean: value.into().unwrap_or(f64::NAN), se: f64::NAN }
}

fn bill(copy: &str, bill: &Bill) -> [(String, Estimate); 5] {
    let figures = [
        ("days", bill.days),
        ("days_worked", bare(bill.days_worked)),
        ("cost", bill.cost),
        ("share_of_wealth", bare(bill.share_of_wealth)),
        ("arrives_at_level", bare(bill.arrives_at_level.map(f64::from))),
    ];
    figures.map(|(name, value)| (format!("{copy}_{name}"), value))
}

fn rows(comparison: &Comparison) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for living in &comparison.livings {
        for earning in &living.characters {
            let figures = [
                ("gold_per_week", earning.gold_per_week),
                ("days", bare(earning.days)),
                ("days_worked", bare(earning.days_worked)),
                ("failures", bare(earning.failures)),
            ];
            rows.extend(figures.map(|(figure, value)| Row {
                system: &living.system,
                purpose: living.kind.word(),
                who: Who { class: earning.class.clone(), level: living.level },
                way: &earning.way,
                figure: figure.to_owned(),
                value,
                source: &earning.source,
            }));
        }
    }
    for outcome in comparison.outcomes.iter().chain(&comparison.others) {
        for (route, effort) in outcome.routes.iter().filter_map(|route| Some((route, route.effort.as_ref()?))) {
            let shared = [("finished", effort.finished), ("worth", effort.worth), ("any_failure", effort.any_failure)];
            let figures = (shared.into_iter().map(|(name, value)| (name.to_owned(), bare(value))))
                .chain(effort.first.iter().flat_map(|first| bill("first", first)))
                .chain(effort.later.iter().flat_map(|later| bill("later", later)));
            rows.extend(figures.map(|(figure, value)| Row {
                system: &route.system,
                purpose: &outcome.outcome,
                who: outcome.character.clone(),
                way: &route.way,
                figure,
                value,
                source: &effort.source,
            }));
        }
    }
    rows
}

fn moves(found: &Versions) -> Data {
    let moves = || found.moves.iter();
    // The names are those of the JSON result.

    let field = |key: &str| {
        moves().map(|it| serde_json::json!(it.figure)[key].as_str().unwrap_or_default().to_owned()).collect()
    };
    Data::new()
        .text("activity", moves().map(|moved| moved.way.activity.to_string()).collect())
        .text("options", moves().map(|moved| options(&moved.way)).collect())
        .text("figure", field("figure"))
        .text("tally", field("tally"))
        .numbers("before", moves().map(|moved| moved.before.mean).collect())
        .numbers("after", moves().map(|moved| moved.after.mean).collect())
        .numbers("change", moves().map(|moved| moved.change.mean).collect())
        .numbers("change_se", moves().map(|moved| moved.change.se).collect())
        .flags("stand_in", moves().map(|moved| moved.stand_in).collect())
}
