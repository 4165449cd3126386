//! A run as a table of plain values.

use indexmap::IndexSet;

use crate::Data;
use crate::content::columns::data_of;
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
    names.built.beside(data.built)
}
