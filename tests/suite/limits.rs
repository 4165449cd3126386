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
        assert_refused("", &format!("repeat 100000 times\n  {line}\n  earn round(x) * 1 cp"), "too many steps");
    }
}

#[test]
fn a_period_too_short_to_get_through_is_refused() {
    assert_refused("", "spend 1 week\n  every 0.000000000001 hours: earn 1 cp", "too many steps");
}

#[test]
fn heavy_working_done_in_advance_counts_towards_the_size_of_the_rules() {
    assert_refused("", "for i in 1 to 1000: x = power(1.0001, 600)", "a million parts");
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
