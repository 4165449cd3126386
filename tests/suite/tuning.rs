//! `sweep`, `tune`, targets, plausible rulings and ledgers, against values worked out from the rules' own arithmetic.
//!
//! In the mine, a Strength of 10 finds a thin seam's 10 gp on 15 faces in 20, so a week pays 7.5 gp less the upkeep.

use serde_json::{Value, json};

use crate::support::{Folder, MINE, assert_near};

const MARKET: &str = r#"# The market

```downtime
ruling price = 2 gp
  because "No price is given."
  plausible 1 gp to 10 gp

ruling stall = shared
  because "The rent is unclear."
  plausible shared, private

activity trade for income
  spend 1 week costing (if stall == shared then 1 gp else 30 gp)
  earn price * (10 - price / 1 gp)

activity glean for income
  spend 1 week costing 7 gp
  earn price * 2d6 / 1.4
```
"#;

fn folder() -> Folder {
    Folder::new().with("mine.md", MINE).with("market.md", MARKET)
}

#[track_caller]
fn with_targets(expects: &[&str]) -> Folder {
    let targets: String = expects.iter().map(|expect| format!("[[targets]]\nexpect = \"{expect}\"\n")).collect();
    folder().with("s.toml", format!("rulebooks = [\"mine.md\"]\n[strategies.dig]\nsteps = [\"mine.dig\"]\n{targets}"))
}

#[test]
fn a_sweep_has_the_pay_of_each_pair_of_values() {
    let folder = folder();
    let arguments =
        ["sweep", "mine.dig", "--vary", "str=8..14 step 2", "--vary", "seam", "--exact", "--json", "--data", "d.csv"];
    let found = folder.run(&arguments).json();
    let cases = found["cases"].as_array().unwrap();
    assert_eq!((cases.len(), folder.read("d.csv").lines().count()), (8, 9));
    for case in cases {
        let bonus = (case["at"]["str"].as_f64().unwrap() - 10.0) / 2.0;
        let (dc, ore) = if case["at"]["with.seam"] == "thin" { (6.0, 10.0) } else { (11.0, 40.0) };
        assert_near(&case["gold_per_week"]["mean"], (21.0 - dc + bonus) / 20.0 * ore - 1.0, 1e-9);
    }
}

#[test]
fn a_sweep_of_a_cell_says_where_it_breaks_even() {
    let said = folder().run(&["sweep", "mine.dig", "--vary", "seams[thin].ore=0..5 gp"]).success().replace('\n', " ");
    assert!(said.contains("rises from") && said.contains("1 gp and 2 gp"), "{said}");
}

#[test]
fn a_sweep_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let what = ["sweep", "game_master.fishing", "--vary", "fish_price=2 cp, 9 cp", "--vary", "str=8..10"];
        folder().run(&[&what[..], &["--trials", "500", "--json", "--threads", threads]].concat()).success()
    };
    assert_eq!(on("1"), on("3"));
}

#[test]
fn a_request_that_makes_no_sense_is_refused_with_its_cure() {
    for (vary, cure) in [
        ("upkep=1..2 gp", "did you mean `upkeep`?"),
        ("upkeep=1..2", "has to be money"),
        ("upkeep=1 day..2 gp", "mixes units"),
        ("str=1..1000000 step 1", "take a larger `step`"),
        ("str=1..9 step 0", "above zero"),
        ("str", "needs some values"),
        ("seams[thick].ore=1 gp", "no row called `thick`"),
        ("seam=thin, deep", "cannot be `deep`"),
    ] {
        let said = folder().run(&["sweep", "mine.dig", "--vary", vary]).refusal();
        assert!(said.contains(cure), "{vary}: {said}");
    }
}

#[test]
fn a_tuned_house_rule_loads_and_gives_the_target() {
    for (vary, value) in [("mine.upkeep", 3.0), ("seams[thin].dc", 10.0), ("seams[thin].ore", 22.0 / 3.0)] {
        let folder = folder();
        let tune = ["tune", "mine.dig", "--vary", vary, "--target", "gold_per_week = 4.5 gp", "--write", "fair.md"];
        assert_near(&folder.run(&[&tune[..], &["--json"]].concat()).json()["value"], value, 0.005);
        let again = folder.run(&["run", "fair.dig", "--exact", "--json"]).json();
        assert_near(&again["cases"][0]["gold_per_week"]["mean"], 4.5, 0.005);
    }
}

#[test]
fn a_tuned_table_replaces_its_own_among_those_that_share_a_title() {
    let haul = |trade| format!("## {trade}\n### Haul\n| d2 | Pay |\n|-|-|\n| 1 | 2 gp |\n| 2 | 6 gp |\n\n");
    let rules = "```downtime\nactivity hunt\n  spend 1 week\n  earn hunting_haul[d2].pay\n```\n";
    let folder = Folder::new().with("wilds.md", haul("Trapping") + &haul("Hunting") + rules);
    let target = ["--target", "gold_per_week = 2 gp", "--write", "fair.md"];
    folder.run(&[&["tune", "wilds.md", "--vary", "hunting_haul.pay"], &target[..]].concat()).success();
    let again = folder.run(&["run", "fair.hunt", "--exact", "--json"]).json();
    assert_near(&again["cases"][0]["gold_per_week"]["mean"], 2.0, 0.005);
}

#[test]
fn a_house_rule_never_replaces_other_work() {
    let folder = folder().with("notes.md", "mine");
    for path in ["mine.md", "notes.md"] {
        folder.run(&["tune", "mine.dig", "--vary", "upkeep", "--target", "gold = 0 gp", "--write", path]).refusal();
    }
    assert_eq!([folder.read("mine.md"), folder.read("notes.md")], [MINE, "mine"]);
}

/// Trade pays p × (10 − p) − 1, which peaks at 24 gp for a price of 5 gp.
#[test]
fn tuning_copes_with_a_result_that_rises_and_then_falls() {
    let tune = |vary, target| folder().run(&["tune", "market.trade", "--vary", vary, "--target", target, "--json"]);
    let both_sides = tune("price", "gold_per_week = 20 gp").json();
    assert_near(&both_sides["value"], 3.0, 0.01);
    assert_near(&tune("price=1..90 gp", "gold_per_week >= 23.9 gp").json()["value"], 4.7, 0.05);

    let beyond = tune("price", "gold_per_week = 30 gp");
    let found: Value = serde_json::from_str(&beyond.stdout).unwrap();
    assert_eq!((beyond.status, &found["value"]), (Some(1), &Value::Null));
    assert_near(&found["nearest"]["number"], 5.0, 0.05);
}

#[test]
fn tuning_a_score_finds_the_least_that_is_enough() {
    let found = folder().run(&["tune", "mine.dig", "--vary", "str", "--target", "gold_per_week >= 7.9 gp", "--json"]);
    assert_eq!(found.json()["value"], 16.0);
}

#[test]
fn targets_are_met_missed_or_too_close_to_call() {
    let expects = [
        "gold_per_week > 6 gp and gold_per_week < 1 gp per day and days.p95 == 52 weeks",
        "complication.any < 50% or loss > 1%",
        "complication >= 13",
    ];
    let verdicts = |arguments: &[&str]| {
        let output = with_targets(&expects).run(&[&["run", "s.toml", "--json"], arguments].concat());
        let found: Value = serde_json::from_str(&output.stdout).unwrap();
        (output.status, (0..3).map(|place| found["targets"][place]["verdict"].clone()).collect::<Value>())
    };
    assert_eq!(verdicts(&[]), (Some(1), json!(["met", "missed", "too_close_to_call"])));
    assert_eq!(verdicts(&["--exact"]), (Some(1), json!(["met", "missed", "met"])));
    assert!(with_targets(&["gold / days > 9 sp per day"]).run(&["run", "s.toml"]).success().contains("Met: "));
}

#[test]
fn a_faulty_target_is_refused_at_its_line() {
    for (expect, cure) in [
        ("gold_per_week >= 10", "compare it with money"),
        ("days < 5 gp", "compare it with a time"),
        ("finished > 90", "percentage"),
        ("gold_per_wek > 1 gp", "did you mean `gold_per_week`?"),
        ("gold.p950 > 1 gp", "no statistic"),
        ("gold", "has to compare"),
    ] {
        let said = with_targets(&[expect]).run(&["run", "s.toml"]).refusal();
        assert!(said.contains("s.toml:5") && said.contains(cure), "{expect}: {said}");
    }
}

/// Gleaning pays 5 × price − 7 gp, so it breaks even at 1.4 gp.
#[test]
fn a_verdict_flips_where_the_arithmetic_says() {
    let tried = |what| folder().run(&["run", what, "--exact", "--plausible", "--json"]).json()["plausible"].clone();
    let flip = &tried("market.glean")["verdicts"][0]["flips"][0];
    assert_eq!([&flip["ruling"], &flip["when"], &flip["becomes"]], ["price", "below", "breaks_even"]);
    assert_near(&flip["value"]["number"], 1.4, 0.11);

    let trade = tried("market.trade");
    assert_eq!(
        trade["tornado"]["swings"][0],
        json!({
            "rulebook": "market", "ruling": "stall", "least": ["private", -14.0], "most": ["shared", 15.0],
        })
    );
    assert_eq!(tried("mine.dig")["verdicts"][0]["holds"], true);
}

#[test]
fn a_ledger_divides_the_gold_among_the_rules() {
    let found = folder().run(&["run", "mine.dig", "--price", "lifestyle=2 gp", "--ledger", "--json"]).json();
    let rules = &found["ledgers"][0]["rules"];
    assert_eq!(rules[0]["rule"], Value::Null);
    assert_near(&rules[0]["gold"]["mean"], -728.0, 1e-6);
    assert_near(&rules[1]["gold"]["mean"], 390.0, 4.0);
    assert_eq!(rules[2]["rule"]["text"], "spend 1 week costing upkeep");
    assert_near(&rules[2]["gold"]["mean"], -52.0, 1e-6);
}
