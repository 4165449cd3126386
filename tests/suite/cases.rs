//! Builds and runs cases through the library.

use std::path::Path;

use downtime::input::Disk;
use downtime_analysis::run::{Approach, CaseResult, Settings, run_case};
use downtime_engine::{Figures, Watch};
use downtime_rules::language::Span;
use downtime_rules::scenario::{Case, Files, Overrides, Scenario};

/// The first case of a scenario, which can use `rules` as the rulebook `mine`.
pub fn case(rules: &str, scenario: &str) -> Result<Case, String> {
    let files = |path: &Path| if path == "mine.md" { Ok(Span::whole("mine.md", rules)) } else { Disk.read(path) };
    let text = Span::whole("test.toml", format!("rulebooks = ['mine.md']\n{scenario}"));
    let scenario = Scenario::parse(&text, Path::new(""), &Overrides::default(), &files);
    Ok(scenario.map_err(|problems| problems.to_string())?.cases().swap_remove(0))
}

/// A rulebook with nothing but these rules.
pub fn block(rules: &str) -> String {
    format!("```downtime\n{rules}\n```\n")
}

pub fn result(case: &Case, approach: Approach, trials: u64, seed: u64) -> Result<CaseResult, String> {
    let settings = Settings { approach, trials, seed, days_worked: true, ..Settings::default() };
    run_case(case, &settings, &Watch::default()).map_err(|problem| problem.to_string())
}

#[track_caller]
pub fn exact(case: &Case) -> Figures {
    result(case, Approach::Solve, 1, 1).unwrap_or_else(|problem| panic!("{problem}")).figures.unwrap()
}
