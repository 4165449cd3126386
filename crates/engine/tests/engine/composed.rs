//! Many trials get tables that take many steps in a draw, which have to give what the solver does.

use downtime_engine::{Purpose, Watch};

use crate::cases::{assert_covers, assert_near, block, case, compile, over, sample, solve};
use crate::fit::same_distribution_p_value;

const TRIALS: u64 = 300_000;
const ONCE: &str = "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 1 }]";
const TRACK: &str = "activity job
  stage = 0
  cracked = false
  until stage >= 5
    spend 2 days costing 6 gp
    match d20 - (if cracked then 2 else 0)
      8 or more: stage += d2
      4 to 7: pay 2d6 gp
      3: cracked = true
      else: tally mishap; stage = 0; cracked = false";

#[track_caller]
fn assert_sample_fits_solution(rules: &str, scenario: &str) {
    let case = case(&block(rules), scenario).unwrap();
    let (exact, sampled) = (solve(&case).unwrap(), sample(&case, TRIALS, 1).unwrap());
    assert_covers(sampled.gold.estimate(), exact.gold.mean);
    assert_covers(sampled.days.estimate(), exact.days.mean);
    exact
        .tallies
        .iter()
        .for_each(|(name, tally)| assert_covers(sampled.tallies[name].count.estimate(), tally.count.mean));
    let [ours, truth] = [sampled, exact].map(|figures| figures.gold.distribution.unwrap());
    assert!(same_distribution_p_value([(&ours, TRIALS), (&truth, 1_000_000_000)]) > 1e-5);
}

#[test]
fn for_a_test_of_the_purse_at_every_step() {
    let rules =
        "activity job\n  spend 1 week\n  if gold >= 30 gp: earn (d4 - 3) * 10 gp; tally risk\n  else: earn d6 gp";
    assert_sample_fits_solution(rules, &over("40 weeks", "'mine.job'"));
}

#[test]
fn for_a_track_that_a_mishap_resets() {
    assert_sample_fits_solution(TRACK, ONCE);
}

#[test]
fn for_stocks_that_a_recipe_uses() {
    let rules =
        "stock bark\nstock gall\nactivity gather\n  spend 1 day\n  if d6 >= 3: gain d3 of bark\n  else: gain gall
activity boil\n  use 4 of bark\n  use 2 of gall\n  spend 1 day\n  earn d2 gp\n  tally ink";
    assert_sample_fits_solution(rules, &over("40 days", "'mine.boil', 'mine.gather'"));
}

#[test]
fn for_a_purse_too_large_to_be_packed() {
    let rules =
        "activity job\n  spend 1 week\n  if gold >= 10 gp: earn d2 * 100_000_000 gp\n  else if d4 == 1: earn 10 gp";
    assert_sample_fits_solution(rules, &over("40 weeks", "'mine.job'"));
}

#[test]
fn for_a_purse_that_owes_many_days_of_draws_while_it_is_far_from_a_goal() {
    let rules = "activity job\n  spend 1 day\n  hours = 0\n  while hours < 5\n    hours += d3
    if d4 == 1: earn 1 gp; tally bite\n    else if d20 == 1: pay 1 gp";
    assert_sample_fits_solution(rules, &(over("2 years", "'mine.job'") + "until = 'gold >= 100 gp'"));
}

#[test]
fn the_rows_of_a_run_are_its_very_trials_though_most_are_only_counted() {
    let model = compile(&case(&block(TRACK), ONCE).unwrap(), Purpose::Sampling { trials: TRIALS }).unwrap();
    let (mut gold, mut rows) = (0.0, 0);
    let mut add = |batch: &downtime_engine::Rows| {
        (gold, rows) = (gold + batch.columns[0].iter().sum::<f64>(), rows + batch.columns[0].len());
        Ok(())
    };
    model.each_trial(TRIALS, 1, &mut add).unwrap();
    assert_eq!(rows as u64, TRIALS);
    assert_near(gold / TRIALS as f64, model.sample(TRIALS, 1, "", &Watch::default()).unwrap().gold.mean);
}
