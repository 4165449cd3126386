//! Outcomes too rare for the trials are solved or allowed for, and a certainty is claimed only with proof.

use downtime_engine::{Figures, Method, Purpose, Watch};

use crate::cases::{assert_covers, assert_near, block, case, compile, over, sample};

const LOTTERY: &str = "spend 1 week costing 1 gp\n  if d1000 == 1 and d1000 == 1: earn 10_000_000 gp";

fn estimated(rules: &str, scenario: &str, purpose: Purpose, trials: u64) -> Figures {
    let case =
        case(&block(&format!("stock luck\nstock gem worth 1000 gp\nactivity job\n  {rules}")), scenario).unwrap();
    compile(&case, purpose).unwrap().estimate(trials, 1, "", &Watch::default()).unwrap()
}

fn from_tables(rules: &str, horizon: &str) -> Figures {
    estimated(rules, &over(horizon, "'mine.job'"), Purpose::Sampling { trials: 10_000 }, 10_000)
}

fn without_tables(rules: &str, horizon: &str) -> Figures {
    estimated(rules, &over(horizon, "'mine.job'"), Purpose::Rolling, 2000)
}

#[test]
fn a_prize_or_a_ruin_that_no_trial_drew_is_solved() {
    for (rules, pay) in [
        (LOTTERY, 9.0),
        ("spend 1 week\n  earn 10 gp\n  if chance(0.00001%): pay 1_000_000_000 gp", -90.0),
        ("spend 1 week\n  earn 2d6 gp\n  if chance(0.0001%): earn 3_000_000 gp", 10.0),
    ] {
        let figures = from_tables(rules, "4 weeks");
        assert_eq!(figures.method, Method::Exact, "{rules}");
        assert_near(figures.gold_per_week.unwrap().mean, pay);
    }
}

#[test]
fn so_is_rare_stock_rare_time_and_a_long_run_of_luck() {
    let gems = from_tables("spend 1 week\n  earn d6 gp\n  if chance(0.0001%): gain 1000 of gem", "1 week");
    assert_near(gems.net_worth.unwrap().mean, 4.5);
    let streak = from_tables("spend 1 week\n  if d2 == 2: gain luck\n  if luck >= 20: earn 1_048_576 gp", "20 weeks");
    assert_near(streak.gold.mean, 1.0);
    let once = over("200 years", "{ do = 'mine.job', times = 1 }");
    let jail = "spend 1 day\n  if chance(0.001%): wait 50_000 days";
    assert_near(estimated(jail, &once, Purpose::Sampling { trials: 1000 }, 1000).days.mean, 1.5);
}

#[test]
fn a_prize_that_falls_only_after_the_horizon_counts_towards_pay() {
    assert_near(from_tables(LOTTERY, "3 days").gold_per_week.unwrap().mean, 9.0);
    let claim = "spend 1 week\n  if chance(0.0001%): wait 1 week; earn 10_000_000 gp";
    assert_near(from_tables(claim, "1 week").gold_per_week.unwrap().mean, 10.0 / 1.000001);
}

#[test]
fn without_tables_the_interval_allows_for_the_prize() {
    for rules in [
        LOTTERY,
        "spend 1 week costing 1 gp\n  if chance(0.0001%): earn 10_000_000 gp",
        "spend 1 week costing 1 gp\n  ticket = d1000000\n  if ticket == 1000000: earn 10_000_000 gp",
        "spend 1 week costing 1 gp\n  earn (if d1000 == 777 then 10_000 gp else 0 gp)",
    ] {
        let figures = without_tables(rules, "10 weeks");
        assert!(figures.method == Method::Sampled && !figures.gold.is_certain, "{rules}");
        assert!(!figures.loss.unwrap().is_always());
        assert_covers(figures.gold.estimate(), 90.0);
        assert_covers(figures.gold_per_week.unwrap(), 9.0);
    }
}

#[test]
fn so_it_does_for_a_prize_that_loaded_dice_cannot_find() {
    for (rules, pay) in [
        ("if count(pool(10d10) == 10) >= 9: earn 1_000_000_000 gp", 9.1),
        ("prize = 1_000_000_000 gp\n  earn (if size(largest_set(pool(12d20))) >= 8 then prize else 0 gp)", 322.0),
        ("earn 1_000_000 gp / d1000000", 14.39),
        ("if count(pool(10d10) == 10) >= 9: repeat 5000 times: earn 200_000 gp", 9.1),
    ] {
        let found = without_tables(&format!("spend 1 week\n  {rules}"), "1 week").gold_per_week.unwrap();
        assert!(found.low() < pay && pay < found.high(), "{rules}: {found:?}");
    }
}

#[test]
fn a_stake_that_compounds_allows_for_a_year_of_luck() {
    let rules = "spend 1 week\n  if d2 == 1: earn gold * 0.9\n  else: pay gold * 0.8";
    let scenario = over("52 weeks", "'mine.job'") + "[characters.a]\ngold = '100 gp'";
    let found = estimated(rules, &scenario, Purpose::Rolling, 500).gold.estimate();
    assert!(found.high() > 100.0 * (1.05f64.powi(52) - 1.0), "{found:?}");
}

#[test]
fn a_loss_too_unlikely_to_follow_is_not_called_impossible() {
    let rules = "activity job\n  spend 1 week\n  if d20 == 1: pay 1 gp\n  else: earn 100 gp";
    let loss = crate::cases::solved(rules, &over("52 weeks", "'mine.job'")).loss.unwrap();
    assert!(!loss.is_never() && loss.high < 1e-12, "{loss:?}");
}

#[test]
fn a_case_too_large_to_solve_allows_for_the_prize() {
    let rules = "spend 1 day\n  earn (d1000 - 500.5) gp\n  if gold > 1_000_000 gp: tally rich\n  \
                 if chance(0.0000001%): earn 100_000_000_000 gp";
    let figures = estimated(rules, &over("200 days", "'mine.job'"), Purpose::Sampling { trials: 1000 }, 1000);
    assert_eq!(figures.method, Method::Sampled);
    assert_covers(figures.gold.estimate(), 20_000.0);
}

#[test]
fn an_ordinary_sample_is_left_as_it_is() {
    let (rules, scenario) = ("spend 1 week\n  earn 2d6 gp\n  if d20 == 1: pay 50 gp", over("52 weeks", "'mine.job'"));
    let plain = sample(&case(&block(&format!("activity job\n  {rules}")), &scenario).unwrap(), 10_000, 1).unwrap();
    let checked = from_tables(rules, "52 weeks");
    assert_eq!((checked.trials, &checked.gold), (Some(10_000), &plain.gold));
    let rolled = without_tables(rules, "52 weeks").gold;
    assert_near(rolled.se, rolled.sd / 2000f64.sqrt());
}

#[test]
fn a_wait_that_never_comes_widens_nothing() {
    let character = "[characters.a]\ngold = '500 gp'\n[prices]\nlifestyle = '1 sp'";
    for steps in ["'mine.job'", "{ do = 'mine.job', times = 1 }"] {
        let rules = "spend 10 days costing 5 gp\n  earn 2d6 gp";
        let figures = estimated(rules, &(over("52 weeks", steps) + character), Purpose::Rolling, 2000);
        assert!(figures.gold_per_week.unwrap().se < 0.05 && figures.days.se == 0.0, "{:?}", figures.gold_per_week);
    }
}

#[test]
fn a_campaigns_loot_widens_nothing_though_a_stake_with_a_limit_is_a_share_of_it() {
    let rules = "option stake = 10 gp from 1 gp to 100 gp\n  spend 1 week\n  earn stake * (d3 - 2)";
    let scenario =
        "[characters.a]\ngold = '50 gp'\n[strategies.a]\nsteps = [{ do = 'mine.job', with = { stake = 'gold / 2' } }]
        [campaign]\nlevels = '1 to 2'\ndowntime = '3 weeks'\nloot = '(level - 1) * 1_000_000 gp'";
    let earned = estimated(rules, scenario, Purpose::Rolling, 2000).earned.unwrap();
    assert_near(earned.se, earned.sd / 2000f64.sqrt());
}

#[test]
fn a_tally_that_no_trial_counted_is_not_taken_to_be_impossible() {
    let rules =
        "spend 1 week\n  earn 20 gp\n  if chance(0.00005%): tally jailed; tally rumour\n  if level > 30: tally slain";
    for figures in [from_tables(rules, "2 weeks"), without_tables(rules, "2 weeks")] {
        assert_eq!(figures.method, Method::Sampled);
        assert!(figures.never_counts("slain") && !figures.never_counts("jailed") && !figures.never_counts("rumour"));
        assert!(!figures.any_failure.is_never() && figures.share_with("rumour").high > 1e-6);
        assert_covers(figures.tallies["rumour"].count.estimate(), 1e-6);
    }
}

#[test]
fn what_cannot_vary_is_proven_not_to() {
    let figures = from_tables("spend 1 week\n  earn 20 gp\n  if d6 == 1: tally rumour", "52 weeks");
    assert!(figures.method == Method::Sampled && figures.gold.is_certain && figures.days.is_certain);
    assert!(figures.loss.unwrap().is_never() && figures.any_failure.is_never());
    assert!(without_tables("spend 1 week\n  earn gold / 100 + 1 gp", "5 weeks").gold.is_certain);
}
