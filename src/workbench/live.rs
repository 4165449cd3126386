//! The two reports that only the page asks for: a quick look, and a scenario beside an earlier state of itself.

use std::path::Path;

use super::desk::Desk;
use downtime_analysis::run::{CaseResult, Run, Settings, run};
use downtime_engine::Watch;
use downtime_report::chart::{Estimate, Plot};
use downtime_report::{Block, Document, content};
use downtime_rules::language::Diagnostics;
use downtime_rules::scenario::{Overrides, Scenario};

const QUICK_TRIALS: u64 = 2_000;
const STATES: [&str; 2] = ["Before", "After"];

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
    let is_pinned = before.is_some();
    let (before, now) = rayon::join(|| before.map(|desk| state(path, desk, quick)), || state(path, now, quick));
    let (scenario, now) = now?;
    let (title, run) = match before.transpose()? {
        Some((_, before)) => (Some("Before and after".into()), together(&before, now)),
        None => (scenario.title, now),
    };
    let mut document = content::run::findings(&run);
    for block in document.blocks.iter_mut().filter(|_| is_pinned) {
        if let Block::Chart(chart) = block
            && let Plot::Estimates { rows, .. } = &mut chart.plot
        {
            pair(rows);
        }
    }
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

/// A ranking would scatter the two states of each case, so this sets them side by side, in a colour each.
fn pair(rows: &mut [Estimate]) {
    for row in rows.iter_mut() {
        if let Some((state, case)) = row.name.clone().split_once(": ") {
            (row.name, row.group) = (state.to_owned(), Some(case.to_owned()));
        }
        row.colour = Some(row.name.clone());
    }
    let cases: Vec<_> = rows.iter().map(|row| row.group.clone()).collect();
    rows.sort_by_key(|row| (cases.iter().position(|case| *case == row.group), row.name != STATES[0]));
}

fn together(before: &Run, after: Run) -> Run {
    let alone = before.cases.len() == 1 && after.cases.len() == 1;
    let label = |case: &CaseResult, state: &str| {
        let strategy = if alone { state.to_owned() } else { format!("{state}: {}", case.strategy) };
        CaseResult { strategy, ..case.clone() }
    };
    let pairs = (0..before.cases.len().max(after.cases.len())).flat_map(|place| {
        [(before, STATES[0]), (&after, STATES[1])]
            .map(|(run, state)| run.cases.get(place).map(|case| label(case, state)))
    });
    Run { cases: pairs.flatten().collect(), ..after }
}
