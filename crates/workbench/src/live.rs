//! The two reports that only the page asks for: a quick look, and a scenario beside an earlier state of itself.

use downtime_analysis::request::{Answer, Answered};
use downtime_analysis::run::{CaseResult, Run};
use downtime_report::chart::{Estimate, Plot};
use downtime_report::{Block, Document, content};
use downtime_rules::language::Diagnostic;

const STATES: [&str; 2] = ["Before", "After"];

/// Cuts a report down to its verdict, its table and one chart.
pub fn glance(mut document: Document) -> Document {
    let chart = document.charts().next().cloned();
    let is_body = |block: &Block| matches!(block, Block::Heading { .. } | Block::Chart(_));
    document.blocks.truncate(document.blocks.iter().position(is_body).unwrap_or(usize::MAX));
    document.blocks.extend(chart.map(|chart| Block::Chart(Box::new(chart))));
    document
}

/// What a scenario's cases show. With an earlier state, both are set out as one run, so that they share each chart.
pub fn findings(before: Option<&Answer>, now: &Answer) -> Result<Document, Diagnostic> {
    let Some(before) = before else {
        return Ok(content::answer::under(&now.byline, content::run::findings(run_in(now)?)));
    };
    let mut document =
        content::answer::under(&now.byline, content::run::findings(&together(run_in(before)?, run_in(now)?)));
    for block in document.blocks.iter_mut() {
        if let Block::Chart(chart) = block
            && let Plot::Estimates { rows, .. } = &mut chart.plot
        {
            pair(rows);
        }
    }
    Ok(Document { title: "Before and after".into(), ..document })
}

fn run_in(answer: &Answer) -> Result<&Run, Diagnostic> {
    match &answer.answered {
        Answered::Run(answer) => Ok(&answer.run),
        _ => Err(Diagnostic::new("only a scenario's result can be glanced at or pinned")),
    }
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

fn together(before: &Run, after: &Run) -> Run {
    let alone = before.cases.len() == 1 && after.cases.len() == 1;
    let label = |case: &CaseResult, state: &str| {
        let strategy = if alone { state.to_owned() } else { format!("{state}: {}", case.strategy) };
        CaseResult { strategy, ..case.clone() }
    };
    let pairs = (0..before.cases.len().max(after.cases.len())).flat_map(|place| {
        [(before, STATES[0]), (after, STATES[1])]
            .map(|(run, state)| run.cases.get(place).map(|case| label(case, state)))
    });
    Run { cases: pairs.flatten().collect(), ..after.clone() }
}
