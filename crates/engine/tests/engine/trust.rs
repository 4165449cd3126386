//! Over a thousand seeds, a 95% interval holds the exact value about 950 times.

use downtime_engine::Figures;
use downtime_engine::stats::Estimate;
use downtime_rules::scenario::Case;
use rayon::prelude::*;

use crate::cases::{block, case, over, sample, solve};

/// The solved and the sampled figures give the true value and the interval.
#[track_caller]
fn assert_covers(rules: &str, trials: u64, holds: impl Fn(&Figures, &Figures) -> bool + Sync) {
    let case =
        case(&block(&format!("activity job\n{rules}")), "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 3 }]")
            .unwrap();
    assert_case_covers(&case, trials, holds);
}

#[track_caller]
fn assert_case_covers(case: &Case, trials: u64, holds: impl Fn(&Figures, &Figures) -> bool + Sync) {
    let truth = solve(case).unwrap();
    let held = (0..1000u64).into_par_iter().filter(|&seed| holds(&truth, &sample(case, trials, seed).unwrap())).count();
    println!("held {held} times in 1,000");
    // Three and a half standard deviations of the count, either way.
    assert!((926..=974).contains(&held), "held {held} times in 1,000");
}

fn within(truth: f64, estimate: Estimate) -> bool {
    (estimate.low()..=estimate.high()).contains(&truth)
}

fn gold_is_held(truth: &Figures, sample: &Figures) -> bool {
    within(truth.gold.mean, sample.gold.estimate())
}

const SKEWED: &str = "  spend 1 week\n  earn (if chance(1%) then 1000 gp else 1d6 gp)";

#[test]
fn for_a_skewed_payout() {
    assert_covers(SKEWED, 10_000, gold_is_held);
}

#[test]
fn for_a_negative_mean() {
    assert_covers("  spend 1 week costing 100 gp\n  if d20 >= 12: earn 200 gp", 2000, gold_is_held);
}

#[test]
fn for_a_rare_failure() {
    assert_covers("  spend 1 week\n  if chance(0.05%): tally jailed", 10_000, |truth, sample| {
        (sample.any_failure.low..=sample.any_failure.high).contains(&truth.any_failure.p)
    });
}

#[test]
fn for_gold_per_week_when_the_losses_take_longest() {
    let rules = "  spend 1 week\n  if d20 >= 5: earn 100 gp\n  else: pay 200 gp; wait 8 weeks";
    assert_covers(rules, 2000, |truth, sample| {
        within(truth.gold_per_week.unwrap().mean, sample.gold_per_week.unwrap())
    });
}

#[test]
fn for_gold_per_week_when_the_horizon_cuts_an_attempt() {
    let rules = block("activity job\n  spend d4 weeks costing 90 gp\n  earn (90 + 3d20) gp");
    assert_case_covers(&case(&rules, &over("5 weeks", "'mine.job'")).unwrap(), 2000, |_, sample| {
        within(31.5 / 2.5, sample.gold_per_week.unwrap())
    });
}
