//! Rules that read their own state, which fit no tables and are sampled in batches.

use downtime_engine::{Figures, Purpose, Sampling, Watch};

use crate::cases::{assert_covers, assert_near, block, case, compile, over, sample, solve};

const RICH: &str = "[characters.a]\ngold = '100 gp'\n";

fn in_batches(rules: &str, horizon: &str, trials: u64) -> Result<Figures, String> {
    let case = case(rules, &(over(horizon, "'mine.job'") + RICH))?;
    compile(&case, Purpose::Rolling)?.sample(trials, 1, "", &Watch::default()).map_err(|problem| problem.to_string())
}

fn weekly(lines: &str) -> String {
    block(&format!("stock pot\nactivity job\n  spend 1 week\n  {lines}"))
}

#[test]
fn interest_compounds_for_ten_years() {
    let figures = in_batches(&weekly("earn 2d6 gp + gold * 1%"), "520 weeks", 4000).unwrap();
    assert_covers(figures.gold.estimate(), 800.0 * (1.01f64.powi(520) - 1.0));
}

#[test]
fn a_case_says_how_it_was_sampled() {
    let method = |lines| sample(&case(&weekly(lines), &(over("52 weeks", "'mine.job'") + RICH)).unwrap(), 5000, 1);
    assert_eq!(method("earn 2d6 gp").unwrap().sampled_by, Some(Sampling::Tables));
    assert_eq!(method("earn gold * d6 / 100").unwrap().sampled_by, Some(Sampling::Batches));
}

#[test]
fn fractions_meet_their_limits_exactly() {
    for (lines, gold) in [
        ("pot += 0.1\n  if pot == 0.3 or pot mod 0.7 == 0: earn 1 gp", 2.0),
        ("earn round_down(gold / (gold / 7)) * 1 gp", 70.0),
        ("third = gold / 3\n  repeat 3 times: pay third\n  if gold > 0 gp: earn 1000 gp\n  earn 101 gp", 1.0),
        (
            "pay gold / 3\n  earn gold / 2\n  if gold >= 100 gp and gold <= 100 gp: pot += 1\n  if pot == 10: earn 5 gp",
            5.0,
        ),
        ("earn round(-2.5 + pot) * 1 gp + round_up(gold / 1000, 1 sp)", -19.0),
    ] {
        let figures = in_batches(&weekly(lines), "10 weeks", 300).unwrap();
        assert_eq!((figures.gold.min, figures.gold.max), (gold, gold), "{lines}");
    }
}

#[test]
fn a_table_is_looked_up_by_the_purse_at_and_between_its_limits() {
    let rules =
        "## Dues\n| Purse | Due |\n|-|-|\n| under 101 gp | 0 gp |\n| 101 gp | 1 gp |\n| over 101 gp | 7 gp |\n\n";
    let rules = rules.to_owned() + &weekly("earn (d3 + 98) * 1 cp\n  earn dues[gold].due");
    let exact = solve(&case(&rules, &(over("1 week", "'mine.job'") + RICH)).unwrap()).unwrap();
    assert_near(exact.gold.mean, 1.0 + 8.0 / 3.0);
    let found = in_batches(&rules, "1 week", 3000).unwrap().gold;
    assert_eq!(Vec::from_iter(found.distribution.unwrap().points().iter().map(|it| it.0)), [0.99, 2.0, 8.01]);
}

#[test]
fn what_has_steps_of_its_own_agrees_with_the_solver() {
    for lines in [
        "earn middle(1 sp, gold / 64, d3 gp)",
        "earn [1 gp, gold / 50, -2 sp][d3]",
        "x = if d3 == 1 then none else gold / 8 * (d2 - 1)\n  if x == none: earn 70 gp\n  else if x: pay x\n  earn x / 2",
        "x = none\n  if d2 == 1: x = d2 - 1\n  if x != none: x += 2\n  earn x * 1 gp",
        "mood = \"calm\"\n  repeat 3 times\n    if mood == \"calm\": earn 1 gp\n    if d3 == 1: mood = \"wild\"\n    else if d2 == 1: mood = \"calm\"",
        "pot += d3\n  earn [1 gp, 1 gp, 9 gp, 2 gp, 2 gp, 0 gp, 5 gp, 5 gp, 7 gp][pot]",
    ] {
        let exact = solve(&case(&weekly(lines), &(over("3 weeks", "'mine.job'") + RICH)).unwrap()).unwrap();
        assert_covers(in_batches(&weekly(lines), "3 weeks", 20_000).unwrap().gold.estimate(), exact.gold.mean);
    }
}

#[test]
fn a_fault_in_a_few_trials_names_its_line() {
    for (lines, message) in [
        ("earn gold / (d100 - 1 + pot)", "by zero"),
        ("pay gold / 1000 * (d100 - 2)", "paying it would bring money in"),
        ("if chance(gold / 100 gp * d100 / 99): pot = 0", "a chance has to be from 0 to 100%"),
        ("earn [1 gp, 2 gp][round_up(gold / 100 gp * d100 / 49.5)] * 0", "there is no item 3"),
        ("earn [1 gp, gold / 100][1 + round_down(d100 / 50)]", "there is no item 3"),
        ("earn gold * 1000 * d2", "grows too large"),
        ("while pot > 0 or chance(1%): pot = 1", "no time passes"),
    ] {
        let problem = in_batches(&weekly(lines), "8 weeks", 3000).unwrap_err();
        assert!(problem.contains(message) && problem.contains("mine.md:5"), "{lines}: {problem}");
    }
}

#[test]
fn lists_that_never_repeat_stay_right_as_they_are_forgotten() {
    let lines = "found = [0]\n  repeat 60 times: found += [d1000]\n  earn (size(found) + found[61] / 1000) * 1 gp";
    assert_covers(in_batches(&weekly(lines), "2 weeks", 600).unwrap().gold.estimate(), 2.0 * 61.5005);
}

#[test]
fn trials_of_very_different_lengths_all_count() {
    let rules = block("activity job\n  while chance(98%): spend 1 day\n  earn 1 gp");
    let case = case(&rules, "[strategies.plan]\nsteps = [{ do = 'mine.job', times = 1 }]").unwrap();
    let figures = compile(&case, Purpose::Rolling).unwrap().sample(40_001, 1, "", &Watch::default()).unwrap();
    assert_eq!(figures.trials, Some(40_001));
    assert_covers(figures.days.estimate(), 49.0);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let rules =
        weekly("hand = pool((2 + pot mod 7)d10)\n  pot += highest(hand)\n  earn gold * size(hand where it > 7) / 50");
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        serde_json::to_string(&pool.install(|| in_batches(&rules, "6 weeks", 12_000)).unwrap()).unwrap()
    };
    assert_eq!(on(1), on(3));
}
