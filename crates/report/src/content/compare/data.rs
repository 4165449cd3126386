//! A comparison as a table of plain values.

use super::versions::options;
use crate::Data;
use crate::content::columns::data_of;
use downtime_analysis::Action;
use downtime_analysis::compare::{
    CharacterPay, Comparison, Movement, Outcome, PartyPay, Route, RouteFigures, ScoreWay, Source, TimeAndCost, Versions,
};
use downtime_engine::stats::Estimate;

/// One character in one system.
struct Entry<'a> {
    system: &'a str,
    /// A score, a kind of living, or an outcome.
    purpose: &'a str,
    class: &'a str,
    level: u32,
    way: &'a Action,
    source: &'a Source,
    figures: Vec<(String, Estimate)>,
}

/// A row for each figure of each case, in gp and days. For two versions, a row for each figure that moved.
pub fn data(comparison: &Comparison) -> Data {
    if let Some(found) = &comparison.versions {
        return moves(found);
    }
    data_of(entries(comparison).iter().flat_map(|it| it.figures.iter().map(move |(name, value)| (it, name, value))))
        .text("system", |(it, ..)| it.system)
        .text("purpose", |(it, ..)| it.purpose)
        .text("class", |(it, ..)| it.class)
        .integer("level", |(it, ..)| it.level.into())
        .text("activity", |(it, ..)| &it.way.activity)
        .text("options", |(it, ..)| options(it.way))
        .text("figure", |(_, name, _)| name)
        .number("value", |(.., value)| Some(value.mean))
        .number("se", |(.., value)| Some(value.se))
        .number("trials", |(it, ..)| Some(it.source.trials? as f64))
        .flag("stand_in", |(it, ..)| it.source.stand_in)
        .built
}

/// A figure whose error is not known.
fn bare(value: impl Into<Option<f64>>) -> Estimate {
    Estimate { mean: value.into().unwrap_or(f64::NAN), se: f64::NAN }
}

fn of_copy(copy: &str, spent: &TimeAndCost) -> [(String, Estimate); 5] {
    let figures = [
        ("days", spent.days),
        ("days_worked", bare(spent.days_worked)),
        ("cost", spent.cost),
        ("share_of_wealth", bare(spent.share_of_wealth)),
        ("arrives_at_level", bare(spent.arrives_at_level.map(f64::from))),
    ];
    figures.map(|(name, value)| (format!("{copy}_{name}"), value))
}

fn entries(comparison: &Comparison) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for ScoreWay { system, score, level, way, source, per_week, gold_per_week, cost_of_a_point, .. } in
        &comparison.scores
    {
        let cost = cost_of_a_point.unwrap_or(bare(None));
        let figures = [("score_per_week", *per_week), ("cost_of_a_point", cost), ("gold_per_week", *gold_per_week)];
        let figures = figures.map(|(name, value)| (name.to_owned(), value)).into();
        entries.push(Entry { system, purpose: score, class: "", level: *level, way, source, figures });
    }
    for PartyPay { kind, system, level, characters, .. } in &comparison.livings {
        for CharacterPay { class, way, source, gold_per_week, days, days_worked, failures, .. } in characters {
            let others = [("days", bare(*days)), ("days_worked", bare(*days_worked)), ("failures", bare(*failures))];
            let figures = [("gold_per_week", *gold_per_week)].into_iter().chain(others);
            let figures = figures.map(|(name, value)| (name.to_owned(), value)).collect();
            entries.push(Entry { system, purpose: kind.word(), class, level: *level, way, source, figures });
        }
    }
    for (Outcome { outcome: purpose, character, .. }, Route { system, way, effort, .. }) in comparison.routes() {
        let Some(RouteFigures { finished, worth, any_failure, first, later, source, .. }) = effort else { continue };
        let shared = [("finished", finished), ("worth", worth), ("any_failure", any_failure)];
        let figures = (shared.into_iter().map(|(name, value)| (name.to_owned(), bare(*value))))
            .chain(first.iter().flat_map(|first| of_copy("first", first)))
            .chain(later.iter().flat_map(|later| of_copy("later", later)));
        let (class, level) = (&character.class, character.level);
        entries.push(Entry { system, purpose, class, level, way, source, figures: figures.collect() });
    }
    entries
}

fn moves(found: &Versions) -> Data {
    // The names are those of the JSON result.
    let field = |it: &Movement, key: &str| serde_json::json!(it.figure)[key].as_str().unwrap_or_default().to_owned();
    data_of(&found.moves)
        .text("activity", |moved| &moved.way.activity)
        .text("options", |moved| options(&moved.way))
        .text("figure", |moved| field(moved, "figure"))
        .text("tally", |moved| field(moved, "tally"))
        .number("before", |moved| Some(moved.before.mean))
        .number("after", |moved| Some(moved.after.mean))
        .number("change", |moved| Some(moved.change.mean))
        .number("change_se", |moved| Some(moved.change.se))
        .flag("stand_in", |moved| moved.stand_in)
        .built
}
