//! An analysis claims only what it showed, says what it did not try, and agrees with the others.

use serde_json::{Value, json};

use crate::support::{Folder, assert_near};

const WORK: &str = "activity work for income\n  spend 1 week\n  earn 10 gp\n";
/// 100 gp every 30 days, with the horizon falling in the middle of a voyage.
const VOYAGE: &str =
    "ruling cargo = 1000 gp\nactivity voyage for income\n  spend 30 days costing 900 gp\n  earn cargo\n";

fn with_rules(rules: &str) -> Folder {
    Folder::new().with("r.md", format!("```downtime\n{rules}\n```\n"))
}

/// The JSON of a command, whatever its status.
fn answer(folder: &Folder, arguments: &[&str]) -> Value {
    let output = folder.run(&[arguments, &["--json"]].concat());
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr))
}

/// What a command printed, as one line.
fn said(folder: &Folder, arguments: &[&str]) -> String {
    folder.run(arguments).stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn kinds(audit: &Value) -> Vec<&str> {
    audit["findings"].as_array().unwrap().iter().map(|finding| finding["kind"].as_str().unwrap()).collect()
}

#[track_caller]
fn verdict(rules: &str, expect: &str, flags: &[&str]) -> Value {
    let scenario = format!("[strategies.s]\nsteps = [\"r.a\"]\n[[targets]]\nexpect = \"{expect}\"\n");
    answer(&with_rules(rules).with("s.toml", scenario), &[&["run", "s.toml"], flags].concat())["targets"][0]["verdict"]
        .clone()
}

#[test]
fn every_command_gives_one_case_the_same_pay() {
    assert_every_command_pays(VOYAGE, 70.0 / 3.0);
}

#[test]
fn every_command_allows_for_a_prize_that_no_trial_would_draw() {
    let lottery = "ruling cargo = 1000 gp\nactivity voyage for income\n  spend 1 week costing 1 gp\n  \
                   if chance(0.0001%): earn cargo * 10_000";
    assert_every_command_pays(lottery, 9.0);
}

/// The rules have an activity `voyage`, and a ruling `cargo` of 1,000 gp.
fn assert_every_command_pays(rules: &str, truth: f64) {
    let folder = with_rules(rules);
    let ask = |arguments: &[&str]| answer(&folder, arguments);
    let best = ask(&["best", "r.md"]);
    let plain = best["searches"][0]["candidates"].as_array().unwrap().iter().find(|it| it["name"] == "voyage");
    let compared = ask(&["compare", "r.md", "--class", "rogue", "--level", "1"]);
    let livings = compared["livings"].as_array().unwrap().iter().filter(|living| living["system"] == "r");
    let tuned = ask(&["tune", "r.voyage", "--vary", "cargo", "--target", "gold_per_week = 70 gp"]);
    let pays = [
        &ask(&["run", "r.md"])["cases"][0]["gold_per_week"]["mean"],
        &ask(&["sweep", "r.voyage", "--vary", "cargo=1000 gp, 2000 gp"])["cases"][0]["figure"]["value"],
        &tuned["cases"][0]["before"]["value"],
        &plain.unwrap()["gold_per_week"]["mean"],
        &ask(&["audit", "r.md"])["activities"][0]["usual"]["result"]["gold_per_week"]["mean"],
    ];
    let all: Vec<&Value> = pays.into_iter().chain(livings.map(|living| &living["gold_per_week"]["mean"])).collect();
    assert_eq!(all.len(), 7);
    all.into_iter().for_each(|pay| assert_near(pay, truth, 1e-6));
}

#[test]
fn an_audit_names_the_activities_that_it_could_not_run() {
    let folder =
        with_rules(&format!("{WORK}activity enchant\n  given rank = 0\n  requires rank > 0\n  spend 1 week\n"));
    let said = said(&folder, &["audit", "r.md"]);
    assert!(said.starts_with("The audit found nothing broken in the 1 activity of r that it could run."), "{said}");
    assert!(said.contains("Enchant never started, so it was not tested"), "{said}");
}

#[test]
fn the_coin_that_a_rulebook_reports_in_changes_no_finding() {
    for coin in ["", "report money in sp\n"] {
        let folder = with_rules(&format!("{coin}activity dig for income\n  spend 1 week\n  earn 5000 gp"));
        assert_eq!(kinds(&answer(&folder, &["audit", "r.md"])), ["outlier"]);
    }
}

#[test]
fn an_income_with_a_ceiling_is_not_called_unbounded() {
    for (interest, is_unbounded) in [("loan / 10", true), ("min(loan, 50_000 gp) / 10", false)] {
        let rules = format!("activity lend for income\n  option loan = 10 gp\n  spend 1 week\n  earn {interest}");
        assert_eq!(kinds(&answer(&with_rules(&rules), &["audit", "r.md"])).contains(&"unbounded"), is_unbounded);
    }
}

#[test]
fn a_prize_that_is_paid_once_is_not_a_money_loop() {
    for (condition, is_a_loop) in [("claimed >= 0", true), ("claimed == 0", false)] {
        let rules = format!("stock claimed\nactivity claim\n  if {condition}: earn 50 gp\n  gain claimed");
        assert_eq!(kinds(&answer(&with_rules(&rules), &["audit", "r.md"])).contains(&"money_loop"), is_a_loop);
    }
}

#[test]
fn an_outlay_is_not_called_no_stake() {
    let folder =
        with_rules(&format!("{WORK}activity trade for income\n  spend 1 week costing 2000 gp\n  earn 2040 gp"));
    let said = said(&folder, &["audit", "r.md"]);
    assert!(said.contains("Trade pays 4 times what work does") && !said.contains("no stake"), "{said}");
}

#[test]
fn a_search_is_not_beaten_by_the_scenarios_own_strategies_and_says_that_it_assumes_credit() {
    let rules = "activity hawk for income\n  option criers = 0 from 0 to 100\n  spend 1 week costing criers * 1 gp\n  \
                 earn min(criers, 37) * 2 gp";
    let folder =
        with_rules(rules).with("s.toml", "[strategies.s]\nsteps = [{ do = \"r.hawk\", with = { criers = 37 } }]\n");
    assert_near(
        &answer(&folder, &["best", "s.toml"])["searches"][0]["ranking"][0]["gold_per_week"]["mean"],
        37.0,
        1e-6,
    );
    assert!(said(&folder, &["best", "s.toml"]).contains("unlimited credit"));
    assert!(!said(&folder, &["best", "s.toml", "--gold", "50 gp"]).contains("unlimited credit"));
}

#[test]
fn a_search_does_not_start_work_that_the_horizon_would_waste() {
    let found = answer(&with_rules(&format!("{WORK}{VOYAGE}")), &["best", "r.md"]);
    assert_near(&found["searches"][0]["ranking"][0]["gold"]["mean"], 1200.0, 1e-6);
}

#[test]
fn a_comparison_searches_by_the_pay_that_it_reports() {
    let rules = "stock ore worth 100 gp\nactivity mine for income\n  option seam = coin from coin, deep\n  \
                 spend 1 week\n  if seam == deep: gain ore\n  else: earn 10 gp";
    let found = answer(&with_rules(rules), &["compare", "r.md", "--class", "rogue", "--level", "1"]);
    let best = found["livings"].as_array().unwrap().iter().find(|it| it["system"] == "r" && it["kind"] == "best");
    assert_near(&best.unwrap()["gold_per_week"]["mean"], 100.0, 1e-6);
}

#[test]
fn a_comparison_sets_aside_an_income_that_takes_no_time() {
    let folder = with_rules(&format!("{WORK}activity beg for income\n  earn 1 gp"));
    let found = answer(&folder, &["compare", "r.md", "--class", "rogue", "--level", "1"]);
    assert_eq!(found["instant_incomes"], json!([["r", "beg"]]));
    assert_near(&found["livings"][0]["gold_per_week"]["mean"], 10.0, 1e-6);
}

#[test]
fn a_house_rule_that_changes_nothing_has_no_edits() {
    let shared = "option pace = 1 from 1 to 2\nactivity work for income\n  spend 1 week\n  earn pace * 1 gp";
    let folder = with_rules(shared).with("same.md", "```downtime\nextends r\n```\n");
    assert_eq!(answer(&folder, &["compare", "same.md", "--level", "1"])["versions"]["edits"], json!([]));
}

#[test]
fn a_name_that_nothing_counts_is_refused_and_a_tally_named_by_a_cell_is_read() {
    let rules = "##### Catches\n| d2 | Fish | XP |\n|---|---|---|\n| 1 | Pike | 1 |\n| 2 | Eel | 2 |\n\n\
                 ```downtime\nactivity a for income\n  spend 1 week\n  tally catches[d2].fish\n```\n";
    let folder = Folder::new().with("r.md", rules);
    let sweep = |figure| folder.run(&["sweep", "r.a", "--vary", "level=1, 2", "--show", figure, "--exact", "--json"]);
    for name in ["xp", "fish", "complication_typo", "gold / xp", "xp per week"] {
        assert!(sweep(name).refusal().contains("there is no figure or tally called"), "{name}");
    }
    assert!(folder.run(&["tune", "r.a", "--vary", "level", "--target", "xp <= 100"]).refusal().contains("called `xp`"));
    assert_near(&sweep("pike").json()["cases"][0]["figure"]["value"], 26.0, 1e-6);
    assert_near(&sweep("pike per week").json()["cases"][0]["figure"]["value"], 0.5, 1e-6);
}

#[test]
fn gold_for_a_period_is_the_pay() {
    let folder = with_rules("ruling wage = 10 gp\nactivity a for income\n  spend 1 week\n  earn wage");
    for target in ["gold per week = 14 gp", "gold per day = 2 gp", "gold / week = 2 gp per day"] {
        assert_near(&answer(&folder, &["tune", "r.a", "--vary", "wage", "--target", target])["value"], 14.0, 1e-6);
    }
}

#[test]
fn a_target_is_not_met_by_what_the_trials_could_not_show() {
    let wide = "activity a\n  spend 1 week\n  earn 3d6 gp";
    assert_ne!(verdict(wide, "gold.min >= 200 gp", &[]), "met");
    assert_eq!(verdict(wide, "gold.min >= 156 gp", &["--exact"]), "met");
    let slow = "activity a\n  until d20 == 20: spend 1 week";
    assert_eq!(verdict(slow, "days <= 12 weeks", &["--times", "1", "--horizon", "10 weeks"]), "too_close_to_call");
}

#[test]
fn tuning_does_not_call_noise_a_success() {
    let rules =
        "ruling wage = 1 gp\nactivity a for income\n  spend 1 week\n  earn wage + (d1000 * d1000 - 250_500) * 1 cp";
    let found = answer(
        &with_rules(rules),
        &["tune", "r.a", "--vary", "wage", "--target", "gold_per_week = 5 gp", "--trials", "200"],
    );
    assert_eq!((&found["verdict"], &found["value"]), (&json!("too_close_to_call"), &Value::Null));
}

#[test]
fn tuning_gives_the_nearest_of_many_values_that_meet_the_target() {
    let rules = "ruling dc = 10\nruling toll = 1 gp\nactivity a for income\n  spend 1 week\n  \
                 if d20 >= dc: earn max(0 gp, 37 gp - toll)";
    for (vary, target, nearest) in
        [("dc=5..25", "gold = 0 gp", 21.0), ("dc", "gold <= 0 gp", 21.0), ("toll", "gold = 0 gp", 37.0)]
    {
        let found = answer(&with_rules(rules), &["tune", "r.a", "--vary", vary, "--target", target]);
        assert_near(&found["value"], nearest, 1e-6);
    }
}

#[test]
fn a_sampled_sweep_prints_its_margins() {
    let folder = with_rules("activity a for income\n  spend 1 week\n  earn d1000 * d1000 * level * 1 cp");
    let said = said(&folder, &["sweep", "r.a", "--vary", "level=1, 2", "--trials", "200"]);
    assert_eq!(said.matches('±').count(), 4, "{said}");
}

#[test]
fn a_search_weighs_a_prize_that_its_trials_would_not_draw() {
    let treasure = "activity dig for income\n  spend 1 week\n  earn 5 gp\n  if chance(0.001%): earn 2_000_000 gp";
    let found = answer(&with_rules(&format!("{WORK}{treasure}")), &["best", "r.md", "--horizon", "4 weeks"]);
    assert_near(&found["searches"][0]["ranking"][0]["gold_per_week"]["mean"], 25.0, 1e-6);
}

#[test]
fn a_limit_on_risk_counts_what_no_trial_met_and_admits_what_is_proven_safe() {
    let graft = "activity graft for income\n  spend 1 week\n  earn 20 gp\n  if chance(0.0005%): tally jailed\n";
    let trade = "activity trade for income\n  spend 1 week costing 10 gp\n  earn 2d12 gp + 9 gp\n";
    for (rules, limit, winner) in [
        (graft, &["0%", "--risk-of", "jailed"][..], "work"),
        (graft, &["0.01%", "--risk-of", "jailed"], "work"),
        (graft, &["0.03%", "--risk-of", "jailed"], "graft"),
        (trade, &["0%"], "trade"),
    ] {
        let found = answer(&with_rules(&format!("{WORK}{rules}")), &[&["best", "r.md", "--max-risk"], limit].concat());
        let first = &found["searches"][0]["ranking"][0];
        assert_eq!((&first["name"], &first["within_limit"]), (&json!(winner), &json!(true)), "{limit:?}");
    }
}

#[test]
fn a_share_reads_as_all_or_none_only_where_that_is_proven() {
    // The large dice keep the solver from proving anything.
    let job = "activity a\n  spend 1 week\n  if d1000000 + d1000000 > 2: tally complication\n  \
               if d1000000 + d1000000 == 2: spend 200 years";
    let folder = with_rules(job);
    let sampled = said(&folder, &["run", "r.a", "--trials", "500"]);
    assert!(sampled.contains("a over 99% 1 week") && sampled.contains("Complication over 99%"), "{sampled}");
    assert!(!sampled.contains("100%") && !sampled.contains("Every time"), "{sampled}");
    let swept = said(&folder, &["sweep", "r.a", "--vary", "level=1, 2", "--show", "finished", "--trials", "500"]);
    assert!(swept.contains("over 99%") && !swept.contains("100"), "{swept}");

    let proven = said(&with_rules("activity a\n  spend d4 weeks\n  tally complication"), &["run", "r.a"]);
    assert!(proven.contains("a 100%") && proven.contains("Complication 100%"), "{proven}");
}

#[test]
fn a_goal_that_no_trial_reached_is_not_called_out_of_reach() {
    let long_shot = "activity a\n  until d1000000 + d1000000 == 2: spend 1 week\nactivity b\n  spend 1 week";
    let said = said(&with_rules(long_shot), &["run", "r.md", "--trials", "200", "--horizon", "4 weeks"]);
    assert!(said.contains("None of the trials of a that were run finished.") && !said.contains("never"), "{said}");
}

#[test]
fn a_tally_that_no_trial_counted_does_not_meet_a_target_of_none() {
    let rules = |chance| format!("activity a\n  spend 1 week\n  if chance({chance}): tally jailed");
    for expect in ["jailed.any == 0%", "jailed.any < 0.001%", "jailed <= 0", "jailed.max < 1", "any_failure <= 0%"] {
        assert_eq!(verdict(&rules("0.00001%"), expect, &["--trials", "500"]), "too_close_to_call", "{expect}");
        assert_eq!(verdict(&rules("0%"), expect, &["--trials", "500"]), "met", "{expect}");
    }
}

#[test]
fn a_comparison_gives_every_system_a_class_that_one_of_them_declares() {
    let rules = "##### Stock classes\n| Class | Str | Proficient |\n|---|---|---|\n| Miner | 18 | Athletics |\n\n\
                 ```downtime\nactivity dig for income\n  spend 1 week\n  earn score(str) * 1 gp\n```\n";
    let other = "```downtime\nactivity haul for income\n  spend 1 week\n  earn score(str) * 2 gp\n```\n";
    let folder = Folder::new().with("own.md", rules).with("other.md", other);
    let found = answer(&folder, &["compare", "other.md", "own.md", "--class", "miner", "--level", "1"]);
    let honest = found["livings"].as_array().unwrap().iter().filter(|living| living["kind"] == "honest");
    assert_eq!(
        Vec::from_iter(honest.map(|living| living["gold_per_week"]["mean"].as_f64().unwrap().round())),
        [36.0, 18.0]
    );
    assert_eq!(
        answer(&folder, &["compare", "own.md", "--class", "miner", "--level", "1"])["classes"],
        json!(["miner"])
    );
    assert!(folder.run(&["compare", "own.md", "--class", "minr"]).refusal().contains("did you mean `miner`?"));
}

#[test]
fn a_chance_of_one_in_a_billion_is_not_none() {
    let nearly = "activity a\n  spend 1 week\n  if d2 == 1: earn 100 gp\n  else: pay 1 gp";
    let flags = ["--exact", "--horizon", "33 weeks"];
    assert_eq!(verdict(nearly, "loss == 0%", &flags), "missed");
    let mirrored = "activity a for income\n  spend 1 week\n  if d2 == 1: pay 100 gp\n  else: earn 1 gp";
    assert_eq!(verdict(mirrored, "loss == 100%", &flags), "missed");
    let said = said(&with_rules(mirrored), &[&["run", "r.a"][..], &flags].concat());
    assert!(said.contains("Money is lost in over 99.9% of trials"), "{said}");
    let longer = self::said(&with_rules(mirrored), &["run", "r.a", "--exact", "--horizon", "80 weeks"]);
    assert!(longer.contains("Money is lost in over 99.9% of trials"), "{longer}");
    let sure =
        self::said(&with_rules("activity a for income\n  spend 1 week costing d6 gp"), &["run", "r.a", "--exact"]);
    assert!(sure.contains("Money is lost in every trial"), "{sure}");
}

#[test]
fn a_rate_is_not_compared_with_money_and_only_a_milestone_has_a_day() {
    let folder = with_rules("ruling wage = 4 gp\nactivity a for income\n  spend 1 week\n  earn wage");
    let tune = |target| folder.run(&["tune", "r.a", "--vary", "wage", "--target", target, "--json"]);
    assert!(tune("gold / days = 2 gp").refusal().contains("`gold / days` is a rate, but `2 gp` is money"));
    assert_near(&tune("gold / days = 2 gp per day").json()["value"], 14.0, 1e-6);
    assert!(tune("jailed.day <= 1 week").refusal().contains("`jailed` is not a milestone"));
}

#[test]
fn tuning_does_not_take_a_share_that_no_trial_met_for_none() {
    let rules = "ruling prize = 10 gp\nactivity a for income\n  spend 1 week costing 5 gp\n  \
                 if d2 == 1: earn prize + (d1000000 + d1000000) * 1 cp / 1000000";
    for target in ["loss = 0%", "loss <= 0.01%"] {
        let vary = "prize=10 gp, 15 gp, 60 gp";
        let found = answer(&with_rules(rules), &["tune", "r.a", "--vary", vary, "--target", target, "--trials", "200"]);
        assert_eq!((&found["verdict"], &found["nearest"]["text"]), (&json!("too_close_to_call"), &json!("60 gp")));
    }
}

#[test]
fn a_vague_figure_keeps_its_margin_and_is_not_called_equal_to_a_sure_one() {
    let wild = "activity wild for income, honest\n  spend 1 week\n  earn (d1000000 + d1000000 - 1000000) * 1 gp\n";
    let folder = with_rules(wild).with("tame.md", format!("```downtime\n{WORK}```\n"));
    let few = ["--trials", "50"];
    let compared =
        said(&folder, &[&["compare", "r.md", "tame.md", "--class", "rogue", "--level", "1"][..], &few].concat());
    assert!(compared.contains("cannot tell which is most") && compared.contains('±'), "{compared}");
    assert!(!compared.contains("alike") && !compared.contains("in every system"), "{compared}");
    assert!(said(&folder, &[&["run", "r.md", "--times", "1"][..], &few].concat()).matches('±').count() > 2);
    let both = said(&with_rules(&format!("{WORK}{wild}")), &[&["run", "r.md"][..], &few].concat());
    assert!(both.contains("The trials cannot tell which pay is best"), "{both}");
}

#[test]
fn identical_cases_all_tie() {
    let copies = (0..12).map(|n| format!("activity a{n} for income\n  spend 1 week\n  earn d100 gp\n"));
    let folder = with_rules(&copies.collect::<String>());
    for seed in ["1", "2", "3"] {
        let said = said(&folder, &["run", "r.md", "--trials", "300", "--seed", seed]);
        assert!(said.contains("These cases tie"), "{said}");
    }
}

#[test]
fn a_search_is_not_won_by_a_debt_that_falls_due_after_the_horizon() {
    let loan = "activity loan for income\n  earn 1000 gp\n  spend 100 days\n  pay 1100 gp";
    let found = answer(&with_rules(&format!("{WORK}{loan}")), &["best", "r.md"]);
    assert_eq!(found["searches"][0]["ranking"][0]["name"], "work");
}

#[test]
fn a_strategy_is_named_with_its_number_of_turns() {
    let rules = format!(
        "{WORK}stock heat\nactivity rob for income\n  spend 1 week\n  earn (50 - 20 * heat) * 1 gp\n  gain heat"
    );
    let folder = with_rules(&rules).with("s.toml", "[strategies.s]\nsteps = [{ do = 'r.rob', times = 2 }, 'r.work']\n");
    assert_eq!(answer(&folder, &["best", "s.toml"])["searches"][0]["ranking"][0]["name"], "rob 2 times, then work");
}

#[test]
fn a_comparison_gives_no_pay_to_an_income_that_never_started_and_judges_a_long_one_whole() {
    let rules = "stock gem\nactivity sell for income\n  use gem\n  spend 1 day\n  earn 11 gp\n\
                 activity vineyard for income\n  spend 2 years costing 1000 gp\n  earn 3080 gp";
    let found = answer(&with_rules(rules), &["compare", "r.md", "--class", "rogue", "--level", "1", "--trials", "100"]);
    let own = found["livings"].as_array().unwrap().iter().filter(|living| living["system"] == "r");
    assert_eq!(Vec::from_iter(own.map(|living| &living["kind"])), ["honest", "best"]);
    assert_eq!(found["unstarted_incomes"], json!([["r", "sell"]]));
}

#[test]
fn an_audit_agrees_with_a_run_about_incomes_that_wait_or_may_not_end() {
    let rules = "activity winter for income\n  requires elapsed >= 10 weeks\n  spend 1 week\n  earn 26 gp\n\
                 activity sometimes for income\n  spend 1 week\n  earn 10 gp\n  if d100 == 1\n    repeat: spend 1 week costing 1 gp\n\
                 activity rich for income\n  requires gold >= 5000 gp\n  spend 1 week\n  earn 5000 gp";
    let folder = with_rules(rules);
    let (audit, run) = (answer(&folder, &["audit", "r.md"]), answer(&folder, &["run", "r.md", "--exact"]));
    for place in [0, 1] {
        let truth = run["cases"][place]["gold_per_week"]["mean"].as_f64().unwrap();
        assert_near(&audit["activities"][place]["usual"]["result"]["gold_per_week"]["mean"], truth, 0.2);
    }
    let said = said(&folder, &["audit", "r.md"]);
    assert!(said.contains("Winter 21 gp") && said.contains("Rich 5,000 gp"), "{said}");
}

#[test]
fn a_record_that_an_income_keeps_does_not_excuse_its_loss() {
    let steal = "stock heat\nactivity steal for income\n  spend 1 week\n  if heat < 1: earn 500 gp\n  else: pay 50 gp\n  heat += 1";
    assert!(kinds(&answer(&with_rules(steal), &["audit", "r.md"])).contains(&"loses_money"));
}

#[test]
fn a_tuned_house_rule_in_another_folder_runs_as_it_is_told_to() {
    let folder =
        with_rules("ruling wage = 4 gp\nactivity a for income\n  spend 1 week\n  earn wage").with("sub/note.txt", "");
    let tuned =
        folder.run(&["tune", "r.a", "--vary", "wage", "--target", "gold_per_week = 9 gp", "--write", "sub/h.md"]);
    assert!(tuned.stderr.contains("sub/h.a --rulebook r.md"), "{}", tuned.stderr);
    assert_near(
        &answer(&folder, &["run", "sub/h.a", "--rulebook", "r.md"])["cases"][0]["gold_per_week"]["mean"],
        9.0,
        1e-6,
    );
}

#[test]
fn a_column_of_losses_is_not_taken_for_pay() {
    let folder =
        Folder::new().with("brew.md", "## Gambling\n| d2 | Gold lost |\n|-|-|\n| 1 | 10 gp |\n| 2 | 75 gp |\n");
    folder.run(&["new", "--from", "brew.md"]).success();
    assert!(folder.read("brew_rules.md").contains("\"{money}\": pay money"));
}

#[test]
fn an_audit_says_when_it_left_values_of_an_option_out() {
    let spots = Vec::from_iter((1..=70).map(|spot| spot.to_string())).join(", ");
    let rules = format!("activity fish for income\n  option spot = 1 from {spots}\n  spend 1 week\n  earn 5 gp");
    let said = said(&with_rules(&rules), &["audit", "r.md"]);
    assert!(said.contains("No more than 60 choices of spot were tried in fish."), "{said}");
}

#[test]
fn a_pay_that_hangs_on_rare_outcomes_is_not_called_unmoved_or_sound() {
    let rules = |prize| {
        format!(
            "{WORK}activity yacht for income\n  spend 1 week\n  earn 5 gp + (d1000000 + d1000000) * 1 cp / 1000000\n  \
             if chance(0.000001%): earn {prize} gp"
        )
    };
    let folder = with_rules(&rules("10_000_000_000")).with("old.md", format!("```downtime\n{}\n```\n", rules("1")));
    let flags = ["--class", "rogue", "--level", "1", "--trials", "100"];
    let versions = &answer(&folder, &[&["compare", "old.md", "r.md"][..], &flags].concat())["versions"];
    assert_eq!((&versions["unmoved"], &versions["unclear"]), (&json!(["work"]), &json!(["yacht"])));
    let audit = answer(&folder, &["audit", "r.md", "--trials", "100"]);
    assert_eq!(audit["omissions"], json!([{ "omitted": "pay", "activity": "yacht" }]));
}
