//! Rules that a few lines of Python solve are solved here too.

use downtime_engine::Figures;

use crate::cases::{assert_near, block, case, over, solve, solved};

const ONCE: &str = "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 1 }]";

#[track_caller]
fn once(lines: &str) -> Figures {
    solved(&format!("activity job\n{lines}"), ONCE)
}

/// The mean number of throws of a die that it takes to reach a total.
fn throws_to_reach(total: usize, sides: usize) -> f64 {
    let mut from = vec![0.0; total + sides];
    for so_far in (0..total).rev() {
        from[so_far] = 1.0 + from[so_far + 1..=so_far + sides].iter().sum::<f64>() / sides as f64;
    }
    from[0]
}

#[test]
fn a_loop_with_one_path_is_tabulated_only_for_the_values_that_it_takes() {
    // Prices of 1 + 2 + … + 256 gp come to 511 gp.
    let spree = "  spend 1 day\n  earn 500 gp\n  price = 1 gp\n  while gold > 10 gp: pay price; price = price * 2";
    assert_near(once(&format!("{spree}\n  earn d6 gp")).gold.mean, -11.0 + 3.5);
}

#[test]
fn a_rule_with_no_dice_is_never_too_large() {
    let year = solved("activity job\n  spend 1 week\n  earn 1 gp + gold * 1%", &over("52 weeks", "'mine.job'"));
    assert_near(year.gold.mean, 100.0 * (1.01f64.powi(52) - 1.0));
    assert_eq!((year.trials, year.gold.sd), (None, 0.0));
}

#[test]
fn a_long_track_is_solved() {
    let track = once("  progress = 0\n  until progress >= 3000\n    spend 1 day costing 1 gp\n    progress += d20");
    assert_near(track.days.mean, throws_to_reach(3000, 20));
    assert_eq!(track.gold.p50, Some(-286.0));
}

#[test]
fn a_track_that_is_tried_until_it_is_made_needs_no_horizon() {
    let rules = "  made = false\n  until made\n    progress = 0\n    until progress >= 100\n      spend 1 day\n      progress += d20\n    made = d20 >= 18";
    assert_near(once(rules).days.mean, throws_to_reach(100, 20) / 0.15);
}

#[test]
fn tracks_that_pass_their_goals_at_different_times_are_solved() {
    // The last of three tracks, from the chance that each is still short after so many days.
    let rules = "  a = 0\n  b = 0\n  c = 0\n  until a >= 4 and b >= 4 and c >= 4\n    spend 1 day\n    if chance(10%): a += 4\n    if chance(10%): b += 4\n    if chance(10%): c += 4";
    assert_near(once(rules).days.mean, (0..1000).map(|day| 1.0 - (1.0 - 0.9f64.powi(day)).powi(3)).sum());
}

#[test]
fn a_count_that_can_grow_without_end_can_be_read_afterwards() {
    let squared = once("  spend 1 day\n  n = 0\n  while chance(50%): n += 1\n  earn n * n * 1 gp").gold;
    // The second and the fourth moment of a geometric count are 3 and 75.
    assert_near(squared.mean, 3.0);
    assert_near(squared.sd, 66f64.sqrt());
    assert_near(once("  spend 1 day\n  pot = 0\n  while d6 >= 2: pot += d6\n  earn pot * 1 gp").gold.mean, 5.0 * 3.5);
    let tries = "  tries = 0\n  made = false\n  until made\n    spend 1 day\n    tries += 1\n    made = d20 >= 19\n  earn tries * tries * 1 gp";
    assert_near(once(tries).gold.mean, (2.0 - 0.1) / 0.01);
}

#[test]
fn a_count_that_is_only_compared_stops_at_its_last_limit() {
    let tries = "  tries = 0\n  repeat\n    spend 1 day\n    tries += 1\n    if d100 == 1: break\n  \
                 earn if tries == 1 then 1000 gp else if tries <= 3 then 500 gp else 0 gp";
    assert_near(once(tries).gold.mean, 10.0 + 5.0 * (0.99 + 0.99 * 0.99));
    // One that can fall again has to be followed all the way.
    let swings = "  spend 1 day\n  n = 0\n  repeat 4 times: n += d2\n  n -= 6\n  earn if n >= 1 then 16 gp else 0 gp";
    assert_near(once(swings).gold.mean, 5.0);
}

#[test]
fn a_doubling_pot_is_solved_only_if_its_tail_is_too_thin_to_matter() {
    let rules = |odds: &str| format!("  spend 1 day\n  pot = 1 gp\n  while {odds}: pot = pot * 2\n  earn pot");
    let pot = once(&rules("d6 == 6")).gold;
    assert_near(pot.mean, 1.25);
    assert!((pot.sd - (2.5f64 - 1.25 * 1.25).sqrt()).abs() < 1e-7, "{pot:?}");
    // This one has no mean at all.
    let endless = case(&block(&format!("activity job\n{}", rules("d2 == 2"))), ONCE).unwrap();
    assert!(solve(&endless).unwrap_err().contains("grows too large"));
}

#[test]
fn big_pools_have_the_figures_that_icepool_gives() {
    for (roll, mean, sd) in [
        ("8d4 keep highest 4 explode", 20.013869335275846, 6.8654188321468546),
        ("30d6 keep middle 10", 35.0, 4.809384552137045),
        ("40d12 reroll 1 keep lowest 7", 17.69851772877196, 2.9484853910571123),
        ("sum(pool(25d8 drop lowest 3))", 108.88160992806972, 11.030228562020563),
        ("highest(pool(30d20))", 19.733897578359304, 0.5654304744977862),
        ("lowest(pool(30d20))", 21.0 - 19.733897578359304, 0.5654304744977862),
        ("sum(pool(24d6) where it >= 5)", 44.0, 12.780193008453876),
        ("count(pool(20d10) >= 8)", 6.0, 4.2f64.sqrt()),
        ("size(pool(20d10 explode) where it >= 8)", 6.0, 4.2f64.sqrt()),
    ] {
        let gold = once(&format!("  spend 1 day\n  earn ({roll}) * 1 gp")).gold;
        assert_near(gold.mean, mean);
        assert_near(gold.sd, sd);
    }
}
