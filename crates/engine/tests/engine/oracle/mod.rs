//! Holds rolling, the tables and the solver to a naive interpreter of the syntax tree.
//!
//! The three methods run one compiled program, so they agree on any mistake made in compiling it. The interpreter
//! compiles nothing.

mod author;
mod interpreter;
mod verdict;

use std::collections::HashSet;
use std::mem::discriminant;

use downtime_engine::{Model, Purpose, Watch, parallel};
use downtime_rules::language::Function;
use downtime_rules::scenario::Case;

use crate::agreement::{activities, with_prodigy};
use crate::cases::case;
use author::Author;
use interpreter::Coverage;
use verdict::Truth;

/// The grammar now and then writes what the language does not allow.
const RIGHTLY_REFUSED: [&str; 2] = ["cannot be called from here", "no roll makes this true"];

enum Agreement {
    Ineligible,
    /// With a sample from the interpreter.
    Statistical,
    /// With every way in which the dice can fall.
    Exact,
}

fn compare(case: &Case, trials: usize, coverage: &mut Coverage) -> Result<Agreement, String> {
    let compile = |purpose| Model::compile(case, purpose, false).map_err(|problem| problem.to_string());
    let (tables, dice) = (compile(Purpose::Solving)?, compile(Purpose::Rolling)?);
    if tables.ineligible().is_some() {
        return Ok(Agreement::Ineligible);
    }
    let truth = Truth::of(case, trials, coverage).map_err(|why| format!("the interpreter stopped: {why}"))?;
    let sample =
        |model: &Model, trials| model.sample(trials, 1, "", &Watch::default()).map_err(|problem| problem.to_string());
    let mut results = vec![("rolling", sample(&dice, trials as u64)?)];
    if tables.has_tables() {
        results.push(("the tables", sample(&tables, 20_000)?));
        results.extend(tables.solve().ok().map(|figures| ("the solver", figures)));
    }
    for (method, figures) in results {
        if let Some(disagreement) = truth.disagreements(&figures).first() {
            return Err(format!("{method}: {disagreement}"));
        }
    }
    Ok(if truth.is_exact { Agreement::Exact } else { Agreement::Statistical })
}

#[test]
fn every_method_agrees_with_the_interpreter_on_random_rules() {
    let count: u64 = std::env::var("DOWNTIME_RANDOM_RULEBOOKS").map_or(400, |count| count.parse().unwrap());
    let results = parallel::each(&Vec::from_iter(0..count), |&seed| {
        let (rules, scenario) = Author::seeded(seed).case();
        let mut coverage = Coverage::default();
        let agreement = case(&rules, &scenario).and_then(|case| compare(&case, 1000, &mut coverage));
        let own = &rules[rules.find("activity first").unwrap()..];
        (agreement.map_err(|why| format!("seed {seed}: {why}\n{own}{scenario}\n")), coverage)
    });
    let mut faults: Vec<&str> = results.iter().filter_map(|(result, _)| Some(&**result.as_ref().err()?)).collect();
    faults.retain(|fault| !RIGHTLY_REFUSED.iter().any(|words| fault.contains(words)));
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n"));
    let exact = results.iter().filter(|(result, _)| matches!(result, Ok(Agreement::Exact))).count() as u64;
    assert!(exact > count / 2, "only {exact} of {count} were compared exactly");

    let played = || results.iter().map(|(_, coverage)| coverage);
    let statements: HashSet<_> = played().flat_map(|coverage| &coverage.statements).collect();
    let operators: HashSet<_> = played().flat_map(|coverage| &coverage.operators).collect();
    assert_eq!((statements.len(), operators.len()), (21, 17), "not every statement and operator was played");
    for (name, function) in Function::ALL {
        assert!(
            played().any(|coverage| coverage.functions.contains(&discriminant(&function))),
            "{name} was not played"
        );
    }
}

#[test]
fn every_method_agrees_with_the_interpreter_on_the_built_in_activities() {
    let faults = parallel::some(&activities(), |activity| {
        let agreement = with_prodigy(activity, 1, 4, |case| match compare(case, 100, &mut Coverage::default())? {
            Agreement::Ineligible => Err("it cannot be done".into()),
            _ => Ok(()),
        });
        agreement.err().map(|why| format!("{activity}: {why}"))
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
