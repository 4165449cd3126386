//! A run as a table of plain values.

use indexmap::IndexSet;

use crate::Data;
use downtime_analysis::run::{CaseResult, Run};
use downtime_engine::Figures;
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
pub fn data(run: &Run) -> Data {
    let text = |cell: fn(&CaseResult) -> Option<&String>| {
        run.cases.iter().map(|case| cell(case).cloned().unwrap_or_default()).collect()
    };
    let column = |cell: &dyn Fn(&Figures) -> Option<f64>| {
        run.cases.iter().map(|case| case.figures.as_ref().and_then(cell).unwrap_or(f64::NAN)).collect()
    };
    let mut data = Data::new()
        .text("character", text(|case| Some(&case.character)))
        .text("strategy", text(|case| Some(&case.strategy)))
        .text("ineligible", text(|case| case.ineligible.as_ref()))
        .numbers("trials", column(&|figures| Some(figures.trials? as f64)));
    for (name, statistic) in STATISTICS {
        data = data.numbers(format!("gold_{name}"), column(&|figures| statistic(&figures.gold)));
    }
    for (name, statistic) in STATISTICS {
        data = data.numbers(format!("days_{name}"), column(&|figures| statistic(&figures.days)));
    }
    data = data
        .numbers("gold_per_week_mean", column(&|figures| Some(figures.gold_per_week?.mean)))
        .numbers("gold_per_week_se", column(&|figures| Some(figures.gold_per_week?.se)))
        .numbers("finished", column(&|figures| Some(figures.finished.p)))
        .numbers("time_to_finish_mean", column(&|figures| Some(figures.time_to_finish.as_ref()?.mean)))
        .numbers("loss", column(&|figures| Some(figures.loss?.p)))
        .numbers("failures_mean", column(&|figures| Some(figures.failures.mean)))
        .numbers("any_failure", column(&|figures| Some(figures.any_failure.p)));
    let tallies: IndexSet<&String> =
        run.cases.iter().flat_map(|case| &case.figures).flat_map(|figures| figures.tallies.keys()).collect();
    tallies.into_iter().fold(data, |data, name| {
        data.numbers(format!("{name}_mean"), column(&|figures| Some(figures.tallies.get(name)?.count.mean)))
            .numbers(format!("{name}_any"), column(&|figures| Some(figures.tallies.get(name)?.any)))
    })
}
