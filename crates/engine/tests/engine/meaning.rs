//! What rules and strategies mean, each against a value that is easy to work out.

use downtime_engine::{Figures, Line, Model, Purpose, Watch};

use crate::cases::{assert_near, block, case, compile, sample, solve, solved};

const ONCE: &str = "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 1 }]";

fn sampled(rules: &str, scenario: &str) -> Result<Figures, String> {
    sample(&case(&block(rules), scenario)?, 2000, 1)
}

fn model(rules: &str, scenario: &str) -> Model {
    compile(&case(&block(rules), scenario).unwrap(), Purpose::Solving).unwrap()
}

#[test]
fn a_loop_can_change_an_ability_by_either_of_its_names() {
    for (change, score) in
        [("repeat 2 times: wis -= 1", 8.0), ("until score(wis) > 12: wisdom += 2", 14.0), ("wisdom = 3", 3.0)]
    {
        let rules = format!("activity job\n  spend 1 day\n  {change}\n  earn score(wisdom) * 1 gp");
        assert_near(solved(&rules, ONCE).gold.mean, score);
    }
}

#[test]
fn dice_have_their_textbook_means() {
    for (roll, mean) in [
        ("4d6 drop lowest", 15869.0 / 1296.0),
        ("d20 with advantage", 13.825),
        ("(d20 + 3) with disadvantage", 10.175),
        ("3d20 keep middle", 10.5),
        ("2d6 reroll 2 or less", 25.0 / 3.0),
        ("d6 reroll 1 repeatedly", 4.0),
        ("d6 explode", 4.2),
        ("d10 explode on 9 or more", 6.875),
        ("d66", 38.5),
        ("d%", 50.5),
        ("(d2)d(d2 * 2)", 3.0),
        ("(0)d6", 0.0),
        ("2d6 keep highest 5", 7.0),
        ("count(pool(6d6) >= 5)", 2.0),
        ("sum(pool(2d6) where it > 2 and it < 6)", 4.0),
        ("count(size(largest_set(pool(3d6))) == 3)", 1.0 / 36.0),
        ("count(size(longest_straight(pool(5d6))) == 5)", 240.0 / 7776.0),
        ("average(2d6 >= 7) * 12", 7.0),
        ("round(7 / 2) + round_down(-1 / 2) + 7 mod 4 + power(2, -1)", 6.5),
    ] {
        let found = solved(&format!("activity job\n  spend 1 day\n  earn ({roll}) * 1 gp"), ONCE).gold.mean;
        assert!((found - mean).abs() < 1e-9, "{roll} averages {found}, not {mean}");
    }
}

#[test]
fn a_name_holds_one_roll_and_a_formula_rolls_afresh() {
    assert_eq!(solved("activity job\n  spend 1 day\n  x = d6\n  earn (x - x) gp", ONCE).gold.sd, 0.0);
    assert_near(
        solved("define x = d6\nactivity job\n  spend 1 day\n  earn (x - x) gp", ONCE).gold.sd,
        (35.0f64 / 6.0).sqrt(),
    );
}

#[test]
fn features_change_a_check_but_not_an_unaided_one() {
    for (character, aided) in [
        ("features = ['reliable_talent']\nproficient = ['stealth']", 14.75),
        ("features = ['jack_of_all_trades']", 11.5),
        ("features = ['lucky']", 10.975),
        ("features = ['guidance']", 13.0),
        ("bonuses = { stealth = 2, all = 1 }", 13.5),
    ] {
        let mean = |check: &str| {
            solved(
                &format!("activity job\n  spend 1 day\n  earn {check}(stealth) * 1 gp"),
                &format!("[characters.a]\n{character}\n{ONCE}"),
            )
            .gold
            .mean
        };
        assert_near(mean("check"), aided);
        assert_near(mean("unaided_check"), if character.contains("proficient") { 12.5 } else { 10.5 });
    }
}

#[test]
fn a_result_at_the_horizon_counts_and_nothing_starts_there() {
    let rules =
        "activity job\n  spend 7 days costing 1 gp\n  earn 10 gp\n  spend 3 days costing 100 gp\n  earn 1000 gp";
    for (horizon, gold, finished) in
        [(6, -1.0, 0.0), (7, 9.0, 0.0), (8, -91.0, 0.0), (10, 909.0, 1.0), (11, 909.0, 1.0)]
    {
        let figures = solved(rules, &format!("horizon = '{horizon} days'\n{ONCE}"));
        assert_eq!(
            (figures.gold.mean, figures.finished.p, figures.days.mean),
            (gold, finished, f64::from(horizon.min(10)))
        );
    }
}

#[test]
fn a_step_that_the_purse_cannot_cover_leaves_the_character_idle_and_still_paying_to_live() {
    let scenario = "horizon = '10 days'\n[characters.a]\ngold = '12 gp'\n[strategies.plan]\nsteps = [{ do = 'mine.job' }]\n[prices]\nlifestyle = 'modest'";
    let figures = solved("activity job\n  pay 2 gp\n  spend 2 days costing 3 gp", scenario);
    assert_eq!((figures.gold.mean, figures.idle[0].days), (-20.0, 6.0));
    assert_eq!(figures.idle[0].reason, "job cannot start: the purse does not cover 5 gp");
}

#[test]
fn an_idle_character_starts_as_soon_as_the_day_comes() {
    let scenario = "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 1, when = 'elapsed >= 9 days' }]";
    let figures = solved("activity job\n  spend 2 days", scenario);
    assert_eq!((figures.days.mean, figures.idle[0].days), (11.0, 9.0));
}

#[test]
fn a_background_step_is_settled_once_for_each_period_up_to_the_horizon() {
    let rules =
        "activity shop\n  spend 30 days costing 1 gp\n  earn 11 gp\nactivity job\n  spend 100 days\n  earn 1000 gp";
    let steps = "[strategies.plan]\nsteps = [{ do = 'mine.shop', background = true }, { do = 'mine.job' }]";
    assert_eq!(solved(rules, steps).gold.mean, 3120.0);
}

#[test]
fn a_step_that_never_gets_a_turn_is_reported() {
    let steps = "[strategies.plan]\nsteps = [{ do = 'mine.job', when = 'gold > 999 gp' }, { do = 'mine.job' }]";
    assert_eq!(sampled("activity job\n  spend 1 week\n  earn 1d6 gp", steps).unwrap().attempts, [0.0, 52.0]);
}

#[test]
fn a_milestone_records_its_first_day_and_stock_counts_towards_net_worth() {
    let rules = "milestone find\nstock gem worth 5 gp\nactivity job\n  works 5 days a week\n  spend 1 week costing 1 gp\n  if d2 == 2: tally find; gain gem";
    let figures = solved(rules, "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 2 }]");
    assert_near(figures.tallies["find"].day.as_ref().unwrap().mean, 28.0 / 3.0);
    assert_near(figures.tallies["find"].any, 0.75);
    assert_near(figures.net_worth.unwrap().mean, 3.0);
    assert_near(figures.days_worked.unwrap().mean, 10.0);
}

#[test]
fn a_requirement_that_can_never_hold_makes_the_character_ineligible() {
    let found = model("activity job\n  requires level >= 2 * 4, \"needs level {2 * 4}\"\n  spend 1 day", ONCE);
    assert_eq!(found.ineligible(), Some("needs level 8"));
}

#[test]
fn a_project_that_can_never_finish_names_its_line_and_a_slow_one_does_not() {
    let blocked = |rules: &str| {
        model(rules, &format!("horizon = '9 days'\n{ONCE}")).never_finishes().map(|rule| Line::from(&rule).text)
    };
    let two_loops = "activity job\n  until d20 >= 5\n    spend 1 day\n  until d20 + level >= 22\n    spend 1 day";
    assert_eq!(blocked(two_loops).as_deref(), Some("until d20 + level >= 22"));
    assert_eq!(
        blocked("activity job\n  n = 0\n  until n >= 10\n    spend 1 day\n    n += d4 - 4").as_deref(),
        Some("until n >= 10")
    );
    let unless_known =
        "stock known\nactivity job\n  if known == 0\n    until d20 + level > 21\n      spend 1 day\n    gain known";
    assert_eq!(blocked(unless_known).as_deref(), Some("until d20 + level > 21"));
    assert_eq!(blocked("activity job\n  spend 10 days"), None);
}

#[test]
fn a_stake_that_compounds_is_rolled_exactly_and_refused_by_the_solver() {
    let scenario = "[characters.a]\ngold = '100 gp'\n[strategies.plan]\nsteps = [{ do = 'mine.job', with = { stake = 'gold / 3' } }]";
    let case = case(
        &block("activity job\n  option stake = 1 gp\n  spend 1 week costing stake\n  earn stake * (2d6 + 93) / 100"),
        scenario,
    )
    .unwrap();
    let gold = sample(&case, 500, 1).unwrap().gold;
    assert!(gold.mean.abs() < 5.0 * gold.se && gold.sd > 5.0, "{gold:?}");
    assert!(solve(&case).unwrap_err().contains("too large to solve exactly: `gold` can take too many values"));
}

#[test]
fn a_fault_is_an_error_only_where_it_can_be_reached() {
    let job = |rule: &str| sampled(&format!("activity job\n  spend 1 day\n  n = d6\n  {rule}"), ONCE);
    assert!(job("if n > 6: earn 1 gp / (n - n)").is_ok());
    assert!(job("earn (if n > 1 then 1 gp / (n - 1) else 0 gp)").is_ok());
    let rare = job("if 9d10 == 90: earn 1 gp / (n - 1)").unwrap_err();
    assert!(rare.contains("divides `1 gp` by zero") && rare.contains("mine.md:5"), "{rare}");
}

#[test]
fn rules_that_run_away_are_stopped_with_their_line() {
    let forever = "[characters.a]\ngold = '1 gp'\n[strategies.plan]\nsteps = [{ do = 'mine.job' }]";
    for (rule, message) in [
        ("earn 1 gp", "no time passes"),
        ("spend 1 day\n  earn gold", "grows too large"),
        ("spend 1 day\n  earn (1000000d1000000) gp", "dice"),
        ("spend 1 day\n  earn (d1 explode) gp", "d1"),
        ("spend 1 day\n  spend (gold - 1d4 gp) / 1 gp * 1 day", "at least 0"),
        ("spend 1 day\n  n = 0\n  while n >= 0\n    n += d6", "no time passes"),
    ] {
        for is_sampled in [true, false] {
            let problem = case(&block(&format!("activity job\n  {rule}")), forever)
                .and_then(|case| if is_sampled { sample(&case, 1000, 1) } else { solve(&case) })
                .unwrap_err();
            assert!(problem.contains(message) && problem.contains("-->"), "{rule}: {problem}");
        }
    }
}

#[test]
fn a_doubling_jackpot_is_sampled_but_has_no_exact_mean() {
    let case = case(
        &block("activity job\n  spend 1 day\n  prize = 1 gp\n  while d2 == 2\n    prize = prize * 2\n  earn prize"),
        ONCE,
    )
    .unwrap();
    assert!(sample(&case, 10_000, 1).unwrap().gold.variance_in_rare_trials(10_000).is_some());
    assert!(solve(&case).unwrap_err().contains("grows too large"));
}

#[test]
fn the_rows_for_each_trial_are_the_trials_that_were_summarised() {
    for rule in ["earn 1d6 gp", "earn 1d6 gp\n  if gold > 20 gp: pay 2d6 gp", "earn gold / d4 + 1 gp"] {
        let case = case(
            &block(&format!("activity job\n  spend 1 week\n  {rule}")),
            "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 12 }]",
        )
        .unwrap();
        let (model, mut gold) = (compile(&case, Purpose::Sampling { trials: 5000 }).unwrap(), Vec::new());
        model
            .each_trial(5000, 2, &mut |rows| {
                gold.extend_from_slice(&rows.columns[0]);
                Ok(())
            })
            .unwrap();
        let whole = model.sample(5000, 2, "", &Watch::default()).unwrap().gold;
        let timeline = model.timeline(2, 84.0, None).unwrap();
        assert_eq!(gold.len(), 5000);
        assert_near(gold.iter().sum::<f64>() / 5000.0, whole.mean);
        let (first, last) = (&timeline[0], &timeline[12]);
        assert!(first.mean == 0.0 && last.day == 84.0 && (last.mean - whole.mean).abs() < whole.sd / 6.0, "{last:?}");
    }
}

#[test]
fn fewer_trials_are_not_refused_where_more_would_run() {
    let scenario =
        "[characters.a]\ngold = '10 gp'\n[strategies.plan]\nsteps = ['game_master.fishing']\nuntil = 'gold >= 5000 gp'";
    let case = case("", scenario).unwrap();
    for trials in [10_000, 100_000, 1_000_000] {
        let refusal = compile(&case, Purpose::Sampling { trials }).unwrap().too_slow_for(trials).unwrap();
        assert!(refusal.is_none(), "{trials} trials are refused");
    }
}
