//! The cases of a run, named for prose and sorted by the question that each answers.

use crate::content::phrases::{capitalised, joined, only_if, spoken};
use downtime_analysis::ByFigure;
use downtime_analysis::run::{CaseResult, Run};
use downtime_analysis::thresholds::RELIABLE;
use downtime_engine::stats::Estimate;
use downtime_engine::{Figures, TallyFigures};
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::display::Units;

/// A chart has at most this many small panels.
const MOST_PANELS: usize = 24;

pub struct Cases<'a> {
    pub run: &'a Run,
    pub units: &'a Units,
    /// Those that have figures, in the file's order.
    pub all: Vec<Case<'a>>,
}

pub struct Case<'a> {
    pub name: String,
    /// The rulebook of its first step, if the cases have different ones.
    pub system: Option<String>,
    pub result: &'a CaseResult,
    pub figures: &'a Figures,
}

impl<'a> Cases<'a> {
    pub fn new(run: &'a Run) -> Self {
        let system = |result: &'a CaseResult| Some(result.steps.first()?.split_once('.')?.0);
        let several_systems = run.cases.iter().any(|result| system(result) != system(&run.cases[0]));
        let case = |result: &'a CaseResult| {
            let system = system(result).filter(|_| several_systems).map(|name| capitalised(&name.replace('_', " ")));
            Some(Case { name: result.name_among(&run.cases), system, result, figures: result.figures.as_ref()? })
        };
        Self { run, units: &run.provenance.units, all: run.cases.iter().filter_map(case).collect() }
    }

    /// The cases that are judged by their pay.
    pub fn earners(&self) -> Vec<&Case<'a>> {
        self.all.iter().filter(|case| !case.result.is_project()).collect()
    }

    /// The cases that are judged by how long they take.
    pub fn projects(&self) -> Vec<&Case<'a>> {
        self.all.iter().filter(|case| case.result.is_project()).collect()
    }
}

impl<'a> Case<'a> {
    pub fn gold(&self) -> Estimate {
        self.figures.gold.estimate()
    }

    pub fn days(&self) -> Estimate {
        self.figures.days.estimate()
    }

    pub fn moves_gold(&self) -> bool {
        self.figures.gold.min != 0.0 || self.figures.gold.max != 0.0
    }

    /// The name, for use in a sentence.
    pub fn spoken(&self) -> String {
        spoken(&self.name)
    }

    /// Gold a week, or none at all if no time passes.
    pub fn rate(&self) -> Estimate {
        self.figures.gold_per_week.unwrap_or(Estimate { mean: 0.0, se: 0.0 })
    }

    pub fn is_reliable(&self) -> bool {
        self.figures.finished.p >= RELIABLE
    }

    /// The day by which this share of all trials have finished, or `None` if that is beyond the horizon.
    pub fn finished_by(&self, share: f64) -> Option<f64> {
        let finished = self.figures.finished.p;
        let among_finishers = self.figures.time_to_finish.as_ref().filter(|_| share <= finished + 1e-9)?;
        among_finishers.distribution.as_ref()?.quantile(share / finished)
    }

    /// The kinds of failure that some trial had, commonest first.
    pub fn failures(&self) -> Vec<&'a TallyFigures> {
        let happened = |tally: &&TallyFigures| tally.kind == TallyKind::Failure && !tally.money && tally.any > 0.0;
        self.figures.tallies.values().filter(happened).sorted_by_figure(|it| -it.count.mean)
    }
}

/// The cases from the least to the greatest of something, with equals in the file's order.
pub fn ranked<'c, 'a>(cases: &[&'c Case<'a>], by: impl Fn(&Case) -> f64) -> Vec<&'c Case<'a>> {
    cases.iter().copied().sorted_by_figure(|it| by(it))
}

/// The one case that follows a different rulebook from all the others, and so is what they are measured against.
pub fn yardstick<'c, 'a>(cases: &[&'c Case<'a>]) -> Option<&'c Case<'a>> {
    let sharing = |case: &Case| cases.iter().filter(|other| other.system == case.system).count();
    let rest_agree = cases.len() > 2 && cases.iter().any(|case| sharing(case) == cases.len() - 1);
    cases.iter().copied().find(|case| rest_agree && sharing(case) == 1)
}

/// As many cases as a chart has panels for, and what its note must add if that is not all of them.
pub fn for_panels<'s, 'c, 'a>(cases: &'s [&'c Case<'a>]) -> (&'s [&'c Case<'a>], String) {
    let note = format!(" The first {MOST_PANELS} of {} cases are shown.", cases.len());
    (&cases[..cases.len().min(MOST_PANELS)], only_if(cases.len() > MOST_PANELS, note))
}

/// A text alternative that reads out each case's figure.
pub fn read_out(what: &str, cases: &[&Case], figure: impl Fn(&Case) -> String) -> String {
    format!("{what}. {}.", joined(cases.iter().map(|case| format!("{}: {}", case.name, figure(case))), "; "))
}
