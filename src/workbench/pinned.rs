//! Before and after: two states of a scenario, run as one so that they share each chart.

use std::path::Path;

use super::desk::Desk;
use crate::analysis::run::{CaseResult, Run, Settings, run};
use crate::engine::Watch;
use crate::language::Diagnostics;
use crate::report::{Document, content};
use crate::scenario::{Overrides, Scenario};

pub fn document(path: &str, before: &Desk, after: &Desk, trials: Option<u64>) -> Result<Document, Diagnostics> {
    let (before, after) = (state(path, before, trials)?, state(path, after, trials)?);
    let alone = before.cases.len() == 1 && after.cases.len() == 1;
    let label = |case: &CaseResult, state: &str| {
        let strategy = if alone { state.to_owned() } else { format!("{state}: {}", case.strategy) };
        CaseResult { strategy, ..case.clone() }
    };
    let pairs = (0..before.cases.len().max(after.cases.len())).flat_map(|place| {
        [(&before, "Before"), (&after, "After")].map(|(run, state)| run.cases.get(place).map(|case| label(case, state)))
    });
    let both = Run { cases: pairs.flatten().collect(), ..after };
    Ok(Document { title: "Before and after".into(), ..content::run::findings(&both) })
}

fn state(path: &str, desk: &Desk, trials: Option<u64>) -> Result<Run, Diagnostics> {
    let scenario = Scenario::open(Path::new(path), &Overrides::default(), desk)?;
    let usual = Settings::default();
    let settings = Settings {
        trials: trials.or(scenario.trials).unwrap_or(usual.trials),
        seed: scenario.seed.unwrap_or(usual.seed),
        timeline: true,
        ..usual
    };
    Ok(run(&scenario.cases(), &settings, &Watch::default())?)
}
