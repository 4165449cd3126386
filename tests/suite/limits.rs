//! Rules past each of the engine's limits are refused, and those within them run.

use crate::support::{Folder, Output};

/// Runs an activity that spends a week and then follows `body`.
fn run(declarations: &str, body: &str) -> Output {
    let body = body.replace('\n', "\n  ");
    let table = "# T\n| d2 | Pay |\n|-|-|\n| 1 | 0 gp |\n| 2 | 4 gp |\n";
    let rules = format!("{table}\n```downtime\n{declarations}\nactivity a\n  spend 1 week\n  {body}\n```");
    Folder::new().with("rules.md", rules).run(&["run", "rules.md", "--trials", "2000", "--json"])
}

#[track_caller]
fn assert_refused(declarations: &str, body: &str, reason: &str) {
    let message = run(declarations, body).refusal();
    assert!(message.contains(reason) && message.contains("rules.md:"), "{message}");
}

fn mean_gold(body: &str) -> f64 {
    run("", body).json()["cases"][0]["gold"]["mean"].as_f64().unwrap()
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn too_many_dice_are_refused() {
    assert_refused("", "earn 1000000d1000000 gp", "this rolls 1000000 dice");
}

#[test]
fn a_few_heavy_lines_count_as_many_steps() {
    for line in ["x = 10000d100 explode on 2 or more", "x = sum(pool(10000d1000))", "x = power(1.0001, 500 + d100)"] {
        assert_refused("", &format!("repeat 100000 times\n  {line}\n  earn round(x) * 1 cp"), "no time passes");
    }
}

#[test]
fn a_period_too_short_to_get_through_is_refused() {
    assert_refused("", "spend 1 week\n  every 0.000000000001 hours: earn 1 cp", "too many steps");
}

#[test]
fn heavy_working_done_in_advance_counts_towards_the_size_of_the_rules() {
    assert_refused("", "for i in 1 to 1000: x = power(1.0001, 600)", "500,000 parts");
}

#[test]
fn a_value_that_doubles_is_refused_once_it_is_too_large() {
    assert_refused("", "x = d6\nrepeat 100 times: x = x * 2\nearn x * 1 gp", "grows too large");
}

#[test]
fn lists_cannot_grow_or_nest_without_end() {
    for growth in ["x + x", "[x]", "[x, x]"] {
        assert_refused("", &format!("x = [d6]\nrepeat 100 times: x = {growth}\nearn size(x) * 1 gp"), "list grows");
    }
}

#[test]
fn a_sum_that_deepens_with_each_call_is_refused() {
    let formulas = numbered(45, |n| format!("define f{n}(x) = f{}([x[1]{}])", n + 1, " + 1".repeat(150)));
    assert_refused(&format!("{formulas}\ndefine f45(x) = x[1]"), "v = d6\nearn f0([v]) * 1 gp", "nest too deeply");
}

#[test]
fn thousands_of_tallies_are_refused() {
    assert_refused("", &numbered(2100, |n| format!("tally kind{n}")), "2,000 tallies");
}

#[test]
fn powers_are_exact_up_to_the_largest_value() {
    assert_eq!(mean_gold("earn (power(10, 15) * power(10, -13) + power(-2, 5) + power(7, 0)) * 1 gp"), 69.0);
}

#[test]
fn advantage_on_a_cell_rolls_for_its_row_twice() {
    assert_eq!(mean_gold("earn average(t[d2].pay with advantage)"), 3.0);
}

/// A week of these takes some 35,000 steps, and a year nearly two million.
const HEAVY: &str = "```downtime\nactivity a for income\n  spend 1 day\n  earn 10000d1000000 cp\n```";

#[test]
fn a_run_of_hours_is_refused_with_a_number_of_trials_that_would_do() {
    let folder = Folder::new().with("rules.md", HEAVY);
    let message = folder.run(&["run", "rules.md"]).refusal();
    assert!(message.contains("100,000 trials would take too long") && message.contains("`--trials 200`"), "{message}");
    assert_eq!(folder.run(&["run", "rules.md", "--trials", "3", "--json"]).json()["cases"][0]["trials"], 3);
    assert!(folder.run(&["check", "rules.md"]).success().contains("would take too long"));
}

#[test]
fn check_stops_at_the_first_activity_that_uses_up_a_limit() {
    let activities = numbered(300, |n| format!("activity a{n}\n  for i in 1 to 1000: x = power(1.0001, 600)"));
    let checked = Folder::new().with("rules.md", format!("```downtime\n{activities}\n```")).run(&["check", "rules.md"]);
    assert_eq!((checked.status, checked.stdout.matches("500,000 parts").count()), (Some(1), 1), "{}", checked.stdout);
    assert!(checked.stdout.contains("`a1` and what follows it were not tried"), "{}", checked.stdout);
}

#[test]
fn a_case_too_long_to_follow_die_by_die_still_has_a_ledger() {
    let rules = "```downtime\nactivity a for income\n  spend 1 hour\n  earn 600d6 cp\n```";
    let folder = Folder::new().with("rules.md", rules);
    let run = ["run", "rules.md", "--horizon", "10 years", "--trials", "20", "--report", "r.html"];
    folder.run(&run).success();
    assert!(folder.read("r.html").contains("Where the gold comes from"));
}

#[test]
fn check_stops_after_a_few_activities_that_take_no_time() {
    let activities = numbered(300, |n| format!("activity a{n} for income\n  earn 1 gp"));
    let checked = Folder::new().with("rules.md", format!("```downtime\n{activities}\n```")).run(&["check", "rules.md"]);
    assert_eq!((checked.status, checked.stdout.matches("no time passes").count()), (Some(1), 8), "{}", checked.stdout);
}

#[test]
fn a_case_too_long_to_roll_can_still_be_solved() {
    let rules = "```downtime\nactivity a for income\n  spend 1 day\n  effort = 0\n  while effort < 20\n    \
                 effort += d4\n    tally 100d6 of grain\n  earn 1 gp\n```";
    let solve = ["run", "rules.md", "--horizon", "36500 days", "--exact", "--json"];
    let gold = Folder::new().with("rules.md", rules).run(&solve).json()["cases"][0]["gold"]["mean"].as_f64().unwrap();
    assert!((gold - 36_500.0).abs() < 1e-6, "{gold}");
}
