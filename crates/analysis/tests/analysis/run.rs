//! Running a case: to a precision, by each approach, and with a ledger.

use std::path::Path;

use downtime_analysis::run::{Approach, CaseResult, Inquiry, Precision, Settings, each_trial, ledger};
use downtime_analysis::thresholds::exactly;
use downtime_engine::{Method, Watch};
use downtime_rules::language::Span;
use downtime_rules::scenario::{Case, Overrides, Scenario};
use rayon::prelude::*;

const ONCE: &str = "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 1 }]";
const LOTTERY: &str = "spend 1 week costing 1 gp\n  if d1000 == 1 and d1000 == 1: earn 10_000_000 gp";

fn case(rules: &str, scenario: &str) -> Case {
    let files = |_: &Path| Ok(Span::whole("mine.md", format!("```downtime\nactivity job\n  {rules}\n```\n")));
    let text = Span::whole("test.toml", format!("rulebooks = ['mine.md']\n{scenario}"));
    Scenario::parse(&text, Path::new(""), &Overrides::default(), &files).unwrap().cases().swap_remove(0)
}

fn result(case: &Case, settings: Settings) -> CaseResult {
    Inquiry::new(&Watch::default()).run(case, &settings).unwrap()
}

#[test]
fn a_rare_prize_is_solved_with_or_without_a_precision_and_the_result_says_so() {
    for precision in [None, Some(Precision::Relative(0.01)), Some(Precision::Gp(1.0))] {
        let found = result(&case(LOTTERY, ONCE), Settings { precision, ..Settings::default() });
        assert!(found.solved_for_rare_outcomes);
        assert!((found.figures.unwrap().gold_per_week.unwrap().mean - 9.0).abs() < 1e-9);
    }
}

#[test]
fn a_run_to_a_precision_holds_the_true_mean_about_950_times_in_1000() {
    let case = case("spend 1 week\n  earn (if chance(1%) then 1000 gp else 1d6 gp)", ONCE);
    let holds = |&seed: &u64| {
        let settings = Settings { seed, precision: Some(Precision::Gp(0.9)), ..Settings::default() };
        let gold = result(&case, settings).figures.unwrap().gold.estimate();
        assert!(gold.margin() <= 0.9);
        (gold.low()..=gold.high()).contains(&(10.0 + 0.99 * 3.5))
    };
    let held = (0..1000u64).into_par_iter().filter(holds).count();
    // Three and a half standard deviations of the count, either way.
    assert!((926..=974).contains(&held), "held {held} times in 1,000");
}

#[test]
fn a_case_is_sampled_only_if_it_is_costly_to_solve_when_that_is_asked_for() {
    let settings = Settings { approach: Approach::Either, trials: 200, ..Settings::default() };
    let method = |rules| result(&case(rules, ONCE), settings).figures.unwrap().method;
    assert_eq!(method("spend 1 week\n  earn 2d6 gp"), Method::Exact);
    assert_eq!(method("spend 1 week\n  earn (d1000000 + d1000000) * 1 cp"), Method::Sampled);
}

#[test]
fn a_step_that_never_gets_a_turn_is_reported() {
    let steps = "[strategies.plan]\nsteps = [{ do = 'mine.job', when = 'gold > 999 gp' }, { do = 'mine.job' }]";
    assert_eq!(result(&case("spend 1 week\n  earn 1d6 gp", steps), Settings::default()).unused_steps, [0]);
}

#[test]
fn the_trials_handed_over_are_those_of_the_run() {
    let (case, settings) =
        (case("spend 1 week\n  earn 1d6 gp", ONCE), Settings { trials: 5000, ..Settings::default() });
    let mut total = 0.0;
    each_trial(&case, &settings, &mut |rows| {
        total += rows.columns[0].iter().sum::<f64>();
        Ok(())
    })
    .unwrap();
    assert!((total / 5000.0 - result(&case, settings).figures.unwrap().gold.mean).abs() < 1e-9);
}

#[test]
fn the_ledger_books_wages_to_their_rule_whatever_living_costs() {
    for (lifestyle, living) in [("wretched", None), ("modest", Some(-7.0))] {
        let case = case("spend 1 week\n  earn 10 gp", &format!("{ONCE}\n[prices]\nlifestyle = '{lifestyle}'"));
        let rules = ledger(&case, exactly(10.0 + living.unwrap_or(0.0)), None, &Settings::default(), &Watch::default())
            .unwrap()
            .rules;
        let booked = |has_rule: bool| rules.iter().find(|it| it.rule.is_some() == has_rule).map(|it| it.gold.mean);
        assert_eq!((booked(true), booked(false)), (Some(10.0), living));
    }
}
