//! A run as a table of plain values.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::Data;
use crate::content::columns::data_of;
use downtime_analysis::Counter;
use downtime_analysis::run::CaseResult;
use downtime_engine::stats::Measure;

type Statistic = fn(&Measure) -> Option<f64>;

const STATISTICS: [(&str, Statistic); 8] = [
    ("mean", |measure| Some(measure.mean)),
    ("se", |measure| Some(measure.se)),
    ("sd", |measure| Some(measure.sd)),
    ("min", |measure| Some(measure.min)),
    ("p5", |measure| measure.p5),
    ("p50", |measure| measure.p50),
    ("p95", |measure| measure.p95),
    ("max", |measure| Some(measure.max)),
];

/// A row for each case, in gp and days, with columns named after the fields of the JSON result.
pub fn data<'a>(cases: impl IntoIterator<Item = &'a CaseResult>) -> Data {
    let cases = Vec::from_iter(cases);
    let names = data_of(&cases)
        .text("character", |case| &case.character)
        .text("strategy", |case| &case.strategy)
        .text("ineligible", |case| case.ineligible.as_deref().unwrap_or(""));
    let figures = || cases.iter().map(|case| case.figures.as_ref());
    let mut data = data_of(figures()).number("trials", |it| Some(it?.trials? as f64));
    for (name, statistic) in STATISTICS {
        data = data.number(&format!("gold_{name}"), |it| statistic(&it?.gold));
    }
    for (name, statistic) in STATISTICS {
        data = data.number(&format!("days_{name}"), |it| statistic(&it?.days));
    }
    data = data
        .number("gold_per_week_mean", |it| Some(it?.gold_per_week?.mean))
        .number("gold_per_week_se", |it| Some(it?.gold_per_week?.se))
        .number("finished", |it| Some(it?.finished.p))
        .number("time_to_finish_mean", |it| Some(it?.time_to_finish.as_ref()?.mean))
        .number("loss", |it| Some(it?.loss?.p))
        .number("failures_mean", |it| Some(it?.failures.mean))
        .number("any_failure", |it| Some(it?.any_failure.p));
    for name in figures().flatten().flat_map(|figures| figures.tallies.keys()).collect::<IndexSet<_>>() {
        data = data.number(&format!("{name}_mean"), |it| Some(it?.tallies.get(name)?.count.mean));
        data = data.number(&format!("{name}_any"), |it| Some(it?.tallies.get(name)?.any));
    }
    let stocks = figures().flatten().flat_map(|figures| figures.stocks.keys()).collect::<IndexSet<_>>();
    let changes =
        |name: &&String| figures().flatten().any(|it| Counter::named(it, name).is_some_and(|it| it.changes()));
    for name in stocks.iter().copied().filter(changes) {
        for (suffix, statistic) in STATISTICS {
            data = data.number(&format!("stock_{name}_{suffix}"), |it| statistic(&it?.stocks.get(name)?.end));
        }
        data = data.number(&format!("stock_{name}_per_week"), |it| Some(it?.stocks.get(name)?.per_week?.mean));
    }
    let levels = figures().flatten().flat_map(|figures| &figures.levels).map(|it| it.level).collect::<BTreeSet<_>>();
    levels.into_iter().fold(names.built.beside(data.built), |data, level| data.beside(at_level(&cases, level)))
}

/// Columns for how each case stands as one level's downtime ends.
fn at_level(cases: &[&CaseResult], level: u32) -> Data {
    let rows = || cases.iter().map(|case| case.figures.as_ref()?.levels.iter().find(|it| it.level == level));
    let column = |name: &str| format!("level_{level}_{name}");
    let mut data = data_of(rows()).number(&column("day"), |it| Some(it?.day));
    for (suffix, statistic) in STATISTICS.into_iter().filter(|(name, _)| matches!(*name, "mean" | "se" | "p5" | "p95"))
    {
        data = data.number(&column(&format!("gold_{suffix}")), |it| statistic(&it?.gold));
    }
    data = data
        .number(&column("earned_mean"), |it| Some(it?.earned.as_ref().unwrap_or(&it?.gold).mean))
        .number(&column("net_worth_mean"), |it| Some(it?.net_worth.as_ref().unwrap_or(&it?.gold).mean))
        .number(&column("finished"), |it| Some(it?.finished.p));
    let changed = cases.iter().flat_map(|case| case.changed()).map(|it| (it.name, it.tally.is_some()));
    for (name, is_tally) in changed.collect::<IndexSet<_>>() {
        data = match is_tally {
            true => data.number(&column(&format!("{name}_mean")), |it| Some(it?.tallies.get(name)?.count.mean)),
            false => data.number(&column(&format!("stock_{name}_mean")), |it| Some(it?.stocks.get(name)?.end.mean)),
        };
    }
    data.built
}
