//! Scenarios whose exact results were worked out apart from the engine.

use std::collections::BTreeMap;
use std::path::Path;

use downtime_engine::Method;
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::scenario::{Overrides, Scenario};
use rayon::prelude::*;
use serde_json::Value;

use crate::cases::{estimate, solve};

const TRIALS: u64 = 40_000;

type Expected = BTreeMap<String, f64>;

fn found(case: &Value, path: &str) -> Option<f64> {
    let value = case.pointer(&format!("/{}", path.replace('.', "/")));
    // A tally that never fires may be absent.
    value.map_or(path.starts_with("tallies.").then_some(0.0), Value::as_f64)
}

/// How far sampling may move a value. `None` for one that only the solver is held to.
fn noise(case: &Value, path: &str, expected: f64) -> Option<f64> {
    let (field, statistic) = path.rsplit_once('.')?;
    let unseen = if path.starts_with("tallies.") { 10.0 / TRIALS as f64 } else { 0.0 };
    match statistic {
        "mean" => Some(unseen + 5.0 * found(case, &format!("{field}.se"))?),
        "sd" => Some(0.15 * expected),
        "p" | "any" => Some(unseen + 5.0 * (expected * (1.0 - expected) / TRIALS as f64).max(0.0).sqrt()),
        _ => None,
    }
}

fn faults(file: &Path, expected: &Expected, method: Method) -> Vec<String> {
    let files = |path: &Path| match std::fs::read_to_string(path) {
        Ok(text) => Ok(Span::whole(path.display().to_string(), text)),
        Err(problem) => Err(Diagnostic::new(problem.to_string())),
    };
    let case = &Scenario::open(file, &Overrides::default(), &files).unwrap().cases()[0];
    let figures = if method == Method::Exact { solve(case) } else { estimate(case, TRIALS) }.unwrap();
    assert_eq!(figures.method, method, "{}", file.display());
    let case = serde_json::to_value(figures).unwrap();
    let wrong = expected.iter().filter_map(|(path, &value)| {
        let noise = if method == Method::Exact { 0.0 } else { noise(&case, path, value)? };
        let agrees =
            found(&case, path).is_some_and(|found| (found - value).abs() <= noise + 1e-6 * value.abs().max(1.0));
        (!agrees).then(|| format!("{}: {path} is {:?}, not {value}", file.display(), found(&case, path)))
    });
    wrong.collect()
}

/// Checks every scenario that the folder's JSON files name, and returns how many there are.
fn check(folder: &str, method: Method) -> usize {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let files: Vec<_> = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let with = |extension: &'static str| files.iter().filter(move |path| path.extension().unwrap() == extension);
    let read = |path| serde_json::from_slice::<BTreeMap<String, Expected>>(&std::fs::read(path).unwrap()).unwrap();
    let cases: Vec<(String, Expected)> = with("json").flat_map(read).collect();
    assert_eq!(cases.len(), with("toml").count());
    let faults: Vec<String> = cases
        .par_iter()
        .flat_map(|(name, expected)| faults(&folder.join(format!("{name}.toml")), expected, method))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    cases.len()
}

#[test]
fn the_reference_cases_are_solved_and_sampled_to_their_known_values() {
    for method in [Method::Exact, Method::Sampled] {
        assert_eq!(check("tests/engine/reference", method), 44);
    }
}

#[test]
fn the_workloads_are_solved_and_sampled_to_their_known_values() {
    for method in [Method::Exact, Method::Sampled] {
        assert_eq!(check("../../benches/workloads", method), 5);
    }
}

#[test]
fn the_worked_cases_are_solved_and_sampled_to_their_known_values() {
    for method in [Method::Exact, Method::Sampled] {
        assert!(check("tests/engine/worked", method) > 100);
    }
}

#[test]
fn every_built_in_activity_has_a_case_with_known_values() {
    let read = |folder: &str| {
        let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        files.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect::<String>()
    };
    let scenarios = read("tests/engine/reference") + &read("tests/engine/worked");
    let untested: Vec<String> =
        crate::agreement::activities().into_iter().filter(|name| !scenarios.contains(&format!("\"{name}\""))).collect();
    assert_eq!(untested, [""; 0]);
}
