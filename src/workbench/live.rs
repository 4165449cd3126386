//! The two reports that only the page asks for: a quick look, and a scenario beside an earlier state of itself.

use std::path::Path;

use super::desk::Desk;
use crate::analysis::run::{CaseResult, Run, Settings, run};
use crate::engine::Watch;
use crate::language::Diagnostics;
use crate::report::{Block, Document, content};
use crate::scenario::{Overrides, Scenario};

const QUICK_TRIALS: u64 = 2_000;

/// The verdict, its table and one chart, from few enough trials to follow a slider.
pub fn glance(path: &str, before: Option<&Desk>, now: &Desk) -> Result<Document, Diagnostics> {
    let mut document = findings(path, before, now, true)?;
    let chart = document.charts().next().cloned();
    let is_body = |block: &Block| matches!(block, Block::Heading { .. } | Block::Chart(_));
    document.blocks.truncate(document.blocks.iter().position(is_body).unwrap_or(usize::MAX));
    document.blocks.extend(chart.map(|chart| Block::Chart(Box::new(chart))));
    Ok(document)
}

/// Both states as one run, so that they share each chart.
pub fn pinned(path: &str, before: &Desk, now: &Desk) -> Result<Document, Diagnostics> {
    findings(path, Some(before), now, false)
}

fn findings(path: &str, before: Option<&Desk>, now: &Desk, quick: bool) -> Result<Document, Diagnostics> {
    let (before, now) = rayon::join(|| before.map(|desk| state(path, desk, quick)), || state(path, now, quick));
    let (scenario, now) = now?;
    let (title, run) = match before.transpose()? {
        Some((_, before)) => (Some("Before and after".into()), together(&before, now)),
        None => (scenario.title, now),
    };
    let document = content::run::findings(&run);
    Ok(Document { title: title.unwrap_or(document.title), author: scenario.author, notes: scenario.notes, ..document })
}

fn state(path: &str, desk: &Desk, quick: bool) -> Result<(Scenario, Run), Diagnostics> {
    let scenario = Scenario::open(Path::new(path), &Overrides::default(), desk)?;
    let usual = Settings::default();
    let settings = Settings {
        trials: scenario.trials.unwrap_or(usual.trials).min(if quick { QUICK_TRIALS } else { u64::MAX }),
        seed: scenario.seed.unwrap_or(usual.seed),
        timeline: !quick,
        ..usual
    };
    let run = run(&scenario.cases(), &settings, &Watch::default())?;
    Ok((scenario, run))
}

fn together(before: &Run, after: Run) -> Run {
    let alone = before.cases.len() == 1 && after.cases.len() == 1;
    let label = |case: &CaseResult, state: &str| {
        let strategy = if alone { state.to_owned() } else { format!("{state}: {}", case.strategy) };
        CaseResult { strategy, ..case.clone() }
    };
    let pairs = (0..before.cases.len().max(after.cases.len())).flat_map(|place| {
        [(before, "Before"), (&after, "After")].map(|(run, state)| run.cases.get(place).map(|case| label(case, state)))
    });
    Run { cases: pairs.flatten().collect(), ..after }
}
