//! The optima that `best` proves, against recurrences that are written out here, and what it says when it has no proof.

use serde_json::Value;

use crate::support::Folder;

const TOOLS: &str = "stock rod\nstock boat\n\
                     activity fish for income\n  spend 1 week\n  earn 2d6 gp * (1 + rod) * (1 + 2 * boat)\n\
                     activity buy_boat\n  requires boat == 0\n  spend 1 week costing 100 gp\n  gain boat\n\
                     activity buy_rod\n  requires rod == 0\n  spend 1 week costing 30 gp\n  gain rod";
const MINE: &str = "number fatigue = 0 from 0 to 20\n\
                    activity dig for income\n  spend 1 day\n  if d20 > 2 * fatigue: earn 12 gp; fatigue += 1\n  \
                    else: pay 5 gp; wait 3 days\n\
                    activity nap\n  spend 1 day\n  fatigue = max(fatigue - 2, 0)";

fn folder(rules: &str) -> Folder {
    Folder::new().with("r.md", format!("```downtime\n{rules}\n```\n"))
}

fn search(rules: &str, flags: &[&str]) -> Value {
    folder(rules).run(&[&["best", "r.md", "--json"], flags].concat()).json()["searches"][0].clone()
}

fn said(rules: &str, flags: &[&str]) -> String {
    Vec::from_iter(folder(rules).run(&[&["best", "r.md"], flags].concat()).success().split_whitespace()).join(" ")
}

/// The winner is proved, and reaches this value, and its scenario gives the same figures as the search did.
#[track_caller]
fn assert_proves(rules: &str, flags: &[&str], figure: &str, optimum: f64) -> Value {
    let found = search(rules, &[flags, &["--exact"]].concat());
    assert_eq!(found["proved"], true, "{}", found["unproved"]);
    for value in [&found["optimum"]["optimum"], &found["ranking"][0][figure]["mean"]] {
        assert!((value.as_f64().unwrap() - optimum).abs() < 1e-6, "{value} is not {optimum}");
    }
    let again = folder(rules).with("s.toml", found["scenario"].as_str().unwrap());
    let again = again.run(&["run", "s.toml", "--exact", "--json"]).json();
    for (case, place) in [0].into_iter().chain(found["plain"]["place"].as_u64()).enumerate() {
        assert_eq!(again["cases"][case][figure], found["ranking"][place as usize][figure]);
    }
    found
}

#[test]
fn several_purchases_are_proved_and_written_out_plainly() {
    let found = assert_proves(TOOLS, &[], "gold", 50.0 * 42.0 - 130.0);
    assert_eq!(found["ranking"][0]["steps"].as_array().unwrap().len(), 3);
    assert!(found["plain"].is_null() && !found["scenario"].as_str().unwrap().contains("play ="));
}

#[test]
fn a_plain_strategy_that_comes_close_is_told_before_the_optimum() {
    let mut worth = [[0.0; 12]; 104];
    for day in (0..100).rev() {
        for fatigue in 0..=10 {
            let luck = 1.0 - fatigue as f64 / 10.0;
            let dig: f64 = luck * (12.0 + worth[day + 1][fatigue + 1]) + (1.0 - luck) * (worth[day + 4][fatigue] - 5.0);
            worth[day][fatigue] = dig.max(worth[day + 1][fatigue.saturating_sub(2)]);
        }
    }
    let found = assert_proves(MINE, &["--horizon", "100 days"], "gold", worth[0][0]);
    let plain = &found["ranking"][found["plain"]["place"].as_u64().unwrap() as usize];
    let gap = worth[0][0] - plain["gold"]["mean"].as_f64().unwrap();
    assert!((found["plain"]["shortfall"]["value"].as_f64().unwrap() - gap).abs() < 1e-6);
    let said = said(MINE, &["--horizon", "100 days"]);
    assert!(said.starts_with("The best plain strategy found for 14.3 weeks is nap when fatigue >= 2,"), "{said}");
}

#[test]
fn the_least_time_to_a_goal_is_proved_over_any_length_of_study() {
    let rules = "number art = 8 from 0 to 40\nactivity study\n  spend 1 week\n  art += 1\n\
                 activity invent\n  requires art >= 10\n  points = 0\n  until points >= 25\n    spend 1 week\n    \
                 points += art - 5\n  tally spell";
    let weeks = (10..40_u32).map(|art| art - 8 + 25_u32.div_ceil(art - 5)).min().unwrap();
    assert_proves(rules, &["--until", "spell >= 1"], "days", 7.0 * f64::from(weeks));
}

#[test]
fn every_combination_of_options_is_covered() {
    let rules = "activity trade\n  option route = road from road, river, sea\n  option crew = 1 from 1 to 60\n  \
                 option night = false\n  spend 1 week\n  earn if route == sea and crew == 37 and night then 90 gp else 5 gp";
    let found = assert_proves(rules, &[], "gold", 52.0 * 90.0);
    assert_eq!((&found["optimum"]["ways"], &found["optimum"]["sampled"]), (&360.into(), &serde_json::json!([])));
}

#[test]
fn a_choice_after_a_roll_can_change_which_activity_is_best() {
    let rules = "activity river\n  spend 1 week\n  earn 40 gp\n\
                 activity sea\n  spend 1 week\n  die = d6\n  choose again = false\n  if again: die = d6\n  earn die * 10 gp";
    assert_eq!(assert_proves(rules, &[], "gold", 52.0 * 42.5)["ranking"][0]["name"], "best play (sea)");
    assert!(said(rules, &[]).contains("Again: Yes with die at 3 or less, and otherwise no."));
}

#[test]
fn a_range_that_is_too_wide_is_refined_and_the_proof_says_that_it_took_only_some_values() {
    let rules = "activity cry\n  option criers = 0 from 0 to 5000\n  spend 1 week costing criers * 1 gp\n  \
                 earn min(criers, 1234) * 2 gp";
    assert_proves(rules, &[], "gold", 52.0 * 1234.0);
    let said = said(rules, &[]);
    assert!(said.contains("within the limits given below") && said.contains("it takes `criers` at only"), "{said}");
}

#[test]
fn without_a_proof_the_search_still_adds_each_purchase_and_says_why() {
    let found = search(TOOLS, &["--aim", "most gold.p5"]);
    assert_eq!((&found["proved"], &found["unproved"]["because"]), (&false.into(), &"refused".into()));
    assert_eq!(found["ranking"][0]["steps"].as_array().unwrap().len(), 3);
    assert!(said(TOOLS, &["--aim", "most gold.p5"]).contains("No proof was made, since best play cannot aim at"));
}

#[test]
fn an_optimum_that_breaks_the_limit_on_risk_proves_nothing() {
    let rules = "activity sweep\n  spend 1 week\n  earn 10 gp\nactivity rob\n  spend 1 week\n  earn 20 gp\n  \
                 if d20 == 1: tally jailed";
    let found = search(rules, &["--max-risk", "0%", "--risk-of", "jailed"]);
    assert_eq!((&found["ranking"][0]["name"], &found["unproved"]["because"]), (&"sweep".into(), &"heedless".into()));
}

#[test]
fn rules_that_only_lose_are_said_to_be_not_worth_playing() {
    let said = said("activity dice for income\n  spend 1 week costing 10 gp\n  earn 2d6 gp", &[]);
    assert!(said.contains("no better than doing nothing at all") && !said.contains("proved"), "{said}");
}

#[test]
fn without_a_proof_the_search_finds_the_purse_at_which_interest_overtakes_a_wage() {
    let rules = "activity lend for income\n  spend 1 week\n  earn gold / 50\n\
                 activity work for income\n  spend 1 week\n  earn 7 gp";
    let optimum = (0..52).fold(100.0, |purse: f64, _| purse + (purse / 50.0).max(7.0)) - 100.0;
    let gold = search(rules, &["--gold", "100 gp"])["ranking"][0]["gold"]["mean"].as_f64().unwrap();
    assert!((gold - optimum).abs() < 0.5, "{gold} is not {optimum}");
}
