//! The wording of runs whose figures are made to order.

use super::*;
use crate::content::{glossary, method};
use crate::write::html;
use crate::{Block, Values, terminal};
use downtime_analysis::Provenance;
use downtime_analysis::run::CaseResult;
use downtime_engine::stats::{Distribution, Estimate, Measure, Share};
use downtime_engine::{Figures, Idle, Line, Method, RulingUsed, TallyFigures};
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::display::{NamedUnit, Units};

const TRIALS: u64 = 10_000;

/// Equally likely values.
fn measure(values: &[f64]) -> Measure {
    let exact = Measure::exact(Distribution::new(values.iter().map(|value| (*value, 1.0)))).unwrap();
    Measure { se: exact.sd / (TRIALS as f64).sqrt(), ..exact }
}

fn case(strategy: &str, gold: &[f64], days: &[f64], finished: Option<f64>) -> CaseResult {
    let (gold, time) = (measure(gold), measure(days));
    let share = |p| Share::new(p, Some(TRIALS));
    let figures = Figures {
        stocks: Default::default(),
        earned: None,
        earned_worth: None,
        levels: Vec::new(),
        method: Method::Sampled,
        sampled_by: None,
        trials: Some(TRIALS),
        gold_per_week: Estimate::ratio(&gold, &time, 0.0, Some(TRIALS)).map(|daily| daily.scaled(7.0)),
        net_worth_per_week: None,
        unfinished: None,
        pay_cut_because: None,
        finished: share(finished.unwrap_or(0.0)),
        tallies: Default::default(),
        loss: gold.distribution.as_ref().map(|gold| share(gold.share_where(|value| value < 0.0))),
        time_to_finish: finished.filter(|p| *p > 0.0).map(|_| time.clone()),
        gold,
        days: time,
        failures: measure(&[0.0]),
        any_failure: share(0.0),
        net_worth: None,
        days_worked: None,
        idle: vec![],
        attempts: vec![],
        cut_off: None,
        quantiles_missing: None,
    };
    CaseResult {
        best_play: None,
        character: "Vex".into(),
        strategy: strategy.into(),
        ineligible: None,
        figures: Some(figures),
        horizon: 364.0,
        has_goal: finished.is_some(),
        never_finishes: None,
        score: None,
        is_campaign: false,
        is_yardstick: false,
        is_for_score: false,
        plan: Default::default(),
        landmarks: Default::default(),
        timelines: Default::default(),
        steps: vec!["mine.toil".into()],
        unused_steps: vec![],
        rare_variance: None,
        solved_for_rare_outcomes: false,
        rulings: vec![],
        stand_ins: vec![],
        uses_up: Vec::new(),
        timeline: vec![],
    }
}

fn earner(strategy: &str, weekly: &[f64]) -> CaseResult {
    case(strategy, &weekly.iter().map(|gp| gp * 52.0).collect::<Vec<_>>(), &[364.0], None)
}

fn line() -> Line {
    Line { file: "mine.md".into(), line: 12, text: "repeat until check(int) >= 40".into() }
}

fn run(cases: Vec<CaseResult>) -> Run {
    let (rules_hash, trials) = ("abc123".into(), vec![Some(TRIALS)]);
    Run {
        cases,
        provenance: Provenance { seed: 7, rules_hash, trials, samplings: Vec::new(), units: Units::default() },
    }
}

fn lead(run: &Run) -> String {
    // Whatever can be summed up must also be drawn without a fault.
    assert!(!html::page(&findings(run)).contains("NaN"));
    let lead = |block| if let Block::Lead(text) = block { Some(text).filter(|it| !it.is_all_strong()) } else { None };
    brief(run, &Review::default(), None, Vec::new()).blocks.into_iter().find_map(lead).unwrap().to_string()
}

fn findings(run: &Run) -> Document {
    full(run, &Review::default(), None, Vec::new())
}

fn summary(run: &Run) -> String {
    anstream::adapter::strip_str(&terminal(&brief(run, &Review::default(), None, Vec::new()), 100))
        .to_string()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn one_earner_is_told_in_pay_spread_and_risk() {
    assert_eq!(
        lead(&run(vec![earner("crime", &[-10.0, 20.0, 20.0, 30.0])])),
        "Over 52 weeks, crime earns 15 gp a week on average, or 780 gp in all. \
         Luck puts 9 in 10 trials between −520 gp and 1,560 gp. Money is lost in 25% of trials."
    );
}

#[test]
fn cases_that_the_trials_cannot_separate_are_a_tie() {
    let cases = vec![earner("a", &[0.0, 20.0]), earner("b", &[0.0, 20.1]), earner("c", &[5.0]), earner("d", &[-2.0])];
    assert_eq!(
        lead(&run(cases)),
        "The best pay is 10.1 gp a week, a tie between b and a. Next, c earns 5 gp a week. \
         At the bottom, d loses 2 gp a week."
    );
    assert_eq!(lead(&run(vec![earner("a", &[3.0]), earner("b", &[3.0])])), "These cases tie: each earns 3 gp a week.");
}

#[test]
fn the_one_case_from_another_rulebook_is_the_yardstick() {
    let job = CaseResult { steps: vec!["theirs.job".into()], ..earner("job", &[5.0]) };
    assert_eq!(
        lead(&run(vec![job, earner("sea, net", &[9.0]), earner("pond", &[1.0])])),
        "The best pay is 9 gp a week, from “sea, net”. At the bottom, pond earns 1 gp a week. \
         As a yardstick, job earns 5 gp a week, and 1 of the other 2 does better."
    );
}

#[test]
fn the_best_of_several_losses_is_not_called_pay() {
    let said = lead(&run(vec![earner("a", &[-3.0]), earner("b", &[-0.5])]));
    assert!(said.starts_with("Every case loses money. The smallest loss is 5 sp a week, from b."), "{said}");
}

#[test]
fn a_project_is_told_in_time_and_cost() {
    assert_eq!(
        lead(&run(vec![case("wand", &[-500.0], &[14.0, 21.0, 49.0], Some(1.0))])),
        "On average, wand takes 4 weeks and costs 500 gp. Half are done in 3 weeks, and 19 in 20 in 7 weeks."
    );
}

#[test]
fn a_project_that_seldom_finishes_is_not_ranked_on_its_finishers() {
    let cases = vec![case("lucky", &[0.0], &[1.0, 2.0], Some(0.1)), case("steady", &[0.0], &[70.0], Some(1.0))];
    let run = run(cases);
    assert_eq!(
        lead(&run),
        "The average time is 10 weeks for steady. As for the other, lucky finishes within 52 weeks in 10% of trials."
    );
    assert!(summary(&run).contains("lucky 10% 0.214 ± 0.001 weeks over 52 weeks steady"), "{}", summary(&run));
}

#[test]
fn a_project_that_never_finishes_names_its_line() {
    let run = run(vec![CaseResult { never_finishes: Some(line()), ..case("plate", &[0.0], &[364.0], Some(0.0)) }]);
    assert_eq!(lead(&run), "However long it runs, plate never finishes.");
    assert!(summary(&run).contains("the rule at mine.md, line 12: `repeat until check(int) >= 40`"));
}

#[test]
fn every_caveat_reaches_the_summary() {
    let mut stuck = CaseResult { unused_steps: vec![0], rare_variance: Some(0.8), ..earner("dice", &[1.0, 2.0]) };
    stuck.figures.as_mut().unwrap().idle.push(Idle { reason: "the purse is empty".into(), days: 21.0 });
    let barred = CaseResult { ineligible: Some("it needs level 5".into()), figures: None, ..earner("magic", &[0.0]) };
    let said = summary(&run(vec![stuck, barred.clone()]));
    for part in [
        "3 weeks idle, because the purse is empty",
        "Step 1, `mine.toil`",
        "80% of the variation",
        "For magic: It needs level 5.",
    ] {
        assert!(said.contains(part), "{part} in {said}");
    }
    assert_eq!(lead(&run(vec![barred])), "Nothing was run: no character meets the requirements.");
}

#[test]
fn failures_are_listed_with_their_chance_and_number() {
    let mut crime = earner("crime", &[1.0, 2.0]);
    let (figures, count) = (crime.figures.as_mut().unwrap(), measure(&[0.0, 0.0, 1.0, 3.0]));
    (figures.failures, figures.any_failure) = (count.clone(), Share::new(0.5, Some(TRIALS)));
    let jailed = TallyFigures {
        label: "jailed".into(),
        kind: TallyKind::Failure,
        money: false,
        dimension: Default::default(),
        per_week: None,
        count,
        any: 0.5,
        day: None,
    };
    figures.tallies.insert("jailed".into(), jailed);
    let run = run(vec![crime]);
    assert!(summary(&run).contains("Jailed 50% 1 ± 0.02 3"), "{}", summary(&run));
    let report = findings(&run);
    assert!(report.charts().any(|chart| chart.title == "The unluckiest trial in 20 has 3 failures or more"));
}

#[test]
fn a_ruling_that_several_cases_share_is_listed_once() {
    let ruling = RulingUsed {
        rulebook: "mine".into(),
        name: "wage".into(),
        value: "2 gp".into(),
        changed: false,
        because: None,
        plausible: Some("1 gp to 3 gp".into()),
        line: line(),
    };
    let cases = ["a", "b"].map(|name| CaseResult { rulings: vec![ruling.clone()], ..earner(name, &[2.0]) });
    assert_eq!(summary(&run(cases.into())).matches("mine.wage = 2 gp (plausibly 1 gp to 3 gp)").count(), 1);
}

#[test]
fn a_rulebooks_own_units_are_used_throughout() {
    let units = Units { money: Some(NamedUnit::new("mark", 2.0)), time: Some(NamedUnit::new("respite", 14.0)) };
    let mut run = run(vec![earner("a", &[4.0, 6.0]), case("b", &[-8.0], &[14.0, 28.0], Some(1.0))]);
    run.provenance.units = units;
    assert!(lead(&run).starts_with("Over 26 respites, a earns 5 marks a respite"));
    let page = html::page(&findings(&run));
    assert!(!page.contains(" gp") && !page.contains("week"));
}

#[test]
fn the_report_says_how_to_make_it_again_and_explains_only_the_words_that_it_uses() {
    let run = run(vec![earner("a", &[1.0, 2.0])]);
    let mut report = findings(&run);
    glossary::section(&mut report);
    method::section(&mut report, &run.provenance, Vec::new(), "downtime run a.toml");
    let page = html::page(&report);
    assert!(
        ["downtime run a.toml", "abc123", "10,000", "<strong>Trial.</strong>"].iter().all(|part| page.contains(part))
    );
    assert!(!page.contains("Stand-in"));
}

#[test]
fn the_data_has_a_row_for_each_case() {
    let columns = data(&[earner("a", &[1.0]), earner("b", &[2.0])]).into_columns();
    assert_eq!(columns[1].1, Values::Text(vec!["a".into(), "b".into()]));
    assert_eq!(columns[4], ("gold_mean".into(), Values::Numbers(vec![52.0, 104.0])));
}
