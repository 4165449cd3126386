//! `best`, `audit` and `compare` on games whose reward is not gold, against figures worked out from the rules.

use serde_json::Value;

use crate::support::{Folder, assert_covers};

const TAVERN: &str = include_str!("../cases/aims/tavern.md");
const COVENANT: &str = include_str!("../cases/aims/covenant.md");
const FREIGHT: &str = include_str!("../cases/aims/freight.md");
const COURT: &str = include_str!("../cases/aims/court.md");

fn folder() -> Folder {
    Folder::new()
        .with("tavern.md", TAVERN)
        .with("covenant.md", COVENANT)
        .with("freight.md", FREIGHT)
        .with("court.md", COURT)
}

fn rules(text: &str) -> String {
    format!("```downtime\n{text}\n```\n")
}

fn winner(folder: &Folder, arguments: &[&str]) -> Value {
    let best = folder.run(&[&["best", "--json", "--trials", "2000"], arguments].concat()).json();
    best["searches"][0]["ranking"][0].clone()
}

/// The kind and the activities of each finding that is more than minor.
fn findings(text: &str) -> Vec<String> {
    let audit = Folder::new().with("r.md", text).run(&["audit", "r.md", "--json"]).json();
    let named =
        |it: &Value| format!("{} {}", it["kind"], it["activities"]).replace(['"', '[', ']'], "").replace("r.", "");
    audit["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "minor").map(named).collect()
}

#[track_caller]
#[test]
fn the_aim_is_the_one_given_then_a_goal_then_the_score() {
    let folder = folder()
        .with("s.toml", "rulebooks = ['tavern.md']\n[strategies.a]\nsteps = ['tavern.donate']\naim = 'most gold'\n");
    let scored = winner(&folder, &["tavern.md", "--horizon", "4 weeks"]);
    assert_eq!(scored["name"], "carouse (revel: lavish)");
    assert_covers(&scored["stocks"]["xp"], 140.0);
    assert_eq!(scored["figure"]["value"], scored["stocks"]["xp"]["mean"]);
    assert_eq!(winner(&folder, &["tavern.md", "--until", "gold >= 50 gp"])["name"], "labour");
    assert_eq!(winner(&folder, &["s.toml"])["name"], "labour");
    assert_eq!(winner(&folder, &["s.toml", "--aim", "most xp per week"])["name"], "carouse (revel: lavish)");
    assert_eq!(
        winner(&folder, &["tavern.md", "--aim", "least hangover"])["tallies"]["hangover"]["mean"]
            .as_f64()
            .unwrap_or(0.0),
        0.0
    );
}

#[test]
fn an_empty_purse_is_filled_to_pay_for_the_score() {
    let found = winner(&folder(), &["tavern.md", "--gold", "0 gp"]);
    let name = found["name"].as_str().unwrap();
    assert!(name.starts_with("carouse (revel: lavish), or else") && name.ends_with("or else labour"), "{name}");
}

#[test]
fn the_cheapest_way_to_a_goal_has_to_reach_it() {
    assert_eq!(winner(&folder(), &["tavern.md", "--aim", "most gold", "--until", "xp >= 100"])["name"], "carouse");
}

#[test]
fn study_comes_first_for_as_long_as_it_pays() {
    // No plan makes ten charms in twenty seasons. Two seasons of study make nine, and none make six.
    let found = winner(&folder(), &["covenant.md", "--aim", "most charm", "--horizon", "20 seasons"]);
    assert_covers(&found["stocks"]["charm"], 9.0);
}

#[test]
fn play_changes_at_the_level_where_another_way_overtakes() {
    let best = folder().run(&["best", "court.md", "--levels", "1 to 8", "--downtime", "2 weeks", "--json"]).json();
    let search = &best["searches"][0];
    let pasted = folder().with("best.toml", search["scenario"].as_str().unwrap()).run(&["run", "best.toml", "--json"]);
    for found in [&search["ranking"][0], &pasted.json()["cases"][0]] {
        assert_covers(&found["tallies"]["fame"], 2.0 * f64::from(4 * 4 + 5 + 6 + 7 + 8));
    }
}

#[test]
fn what_is_done_only_once_has_the_horizon_of_its_rivals() {
    let text = "stock done\nactivity quest\n  requires done == 0\n  spend d100 weeks\n  earn 5000 gp\n  gain done\n\
                activity work for income\n  spend 1 week\n  earn 60 gp";
    let folder = Folder::new().with("r.md", rules(text));
    let best = folder.run(&["best", "r.md", "--json", "--trials", "2000"]).json();
    let ranking = best["searches"][0]["ranking"].as_array().unwrap();
    assert!(ranking.iter().all(|it| it["horizon"] == 364.0));
    assert_eq!(ranking[0]["name"], "quest, then work");
    assert_covers(&ranking[0]["gold"], 0.52 * 5000.0 + 60.0 * 13.26);
}

#[test]
fn an_aim_that_cannot_be_sought_is_refused() {
    for (aim, cause) in [
        ("most xq", "did you mean `xp`?"),
        ("least days", "needs a goal"),
        ("most 3", "the same whatever is played"),
        ("most xp > 3", "not a condition"),
    ] {
        let refusal = folder().run(&["best", "tavern.md", "--aim", aim]).refusal();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_way_to_the_score_is_judged_by_its_rate_and_the_cost_of_a_point() {
    assert_eq!(findings(TAVERN), ["dominates carouse", "dominates carouse,donate"]);
    // Slow but cheap is a reason, and so is dear but quick.
    let fair = TAVERN.replace("costing 80 gp", "costing 1 gp").replace("200 gp | 5 ", "900 gp | 30");
    assert_eq!(findings(&fair), [""; 0]);
}

#[test]
fn a_score_that_comes_of_nothing_is_a_loop_and_one_that_is_bought_is_not() {
    let boast = |cost| rules(&format!("report score in xp\nstock xp\nactivity boast\n  pay {cost}\n  gain 5 of xp"));
    assert_eq!(findings(&boast("0 gp")), ["money_loop boast"]);
    assert_eq!(findings(&boast("5 gp")), [""; 0]);
    assert_eq!(findings(&COURT.replace("d2 - 1 of fame", "9 of fame")), ["money_loop flatter,petition"]);
}

#[test]
fn a_choice_that_is_for_the_highest_levels_is_not_outclassed() {
    let renown = include_str!("../../examples/renown.md");
    assert_eq!(findings(renown), [""; 0]);
    assert_eq!(findings(&renown.replace("7d6", "1d6")), ["dominates perform"]);
}

#[test]
fn a_master_has_no_more_of_a_number_than_its_limit() {
    let text = "number charm = 1 from 0 to 3\nfailure flop\nactivity perform\n  spend 1 week\n  if d10 + charm < 10: tally flop";
    let audit = Folder::new().with("r.md", rules(text)).run(&["audit", "r.md", "--json"]).json();
    let summary = audit["findings"][0]["summary"].as_str().unwrap();
    assert!(summary.contains("70% of the time, even for a character with charm 2"), "{summary}");
}

#[test]
fn systems_are_compared_by_their_score() {
    let other = rules("report score in xp\nstock xp\nactivity feast\n  spend 2 weeks costing 300 gp\n  gain 100 of xp");
    let result = folder().with("feasts.md", other).run(&["compare", "tavern.md", "feasts.md", "--json"]).json();
    assert_eq!(result["verdicts"][0]["systems"], serde_json::json!(["feasts"]));
    let ways = result["scores"].as_array().unwrap();
    for (way, rate, cost) in [(&ways[0], 35.0, 100.0 / 35.0), (&ways[ways.len() - 1], 50.0, 3.0)] {
        assert_covers(&way["per_week"], rate);
        assert_covers(&way["cost_of_a_point"], cost);
    }
    assert!(result["livings"].as_array().unwrap().iter().all(|it| it["characters"][0]["activity"] == "labour"));
}

#[test]
fn two_versions_show_each_stock_and_number_that_moved() {
    let draft = COVENANT.replace("art += 1", "art += 2").replace("use 4 of", "use 3 of");
    let result = folder().with("draft.md", draft).run(&["compare", "covenant.md", "draft.md", "--json"]).json();
    let told = |it: &Value| format!("{} {} {}", it["tally"], it["before"]["mean"], it["after"]["mean"]);
    let moves: Vec<String> = result["versions"]["moves"].as_array().unwrap().iter().map(told).collect();
    assert_eq!(moves, ["\"art\" 1.0 2.0", "\"vis\" -4.0 -3.0"]);
}

#[test]
fn a_change_between_versions_is_not_undone_by_moving_a_ruling_in_one_of_them() {
    let text = "ruling wage = 10 gp\n  because \"Unsaid.\"\n  plausible 1 gp to 30 gp\nactivity work for income\n  spend 1 week\n  earn wage";
    let folder = Folder::new()
        .with("old.md", rules(text))
        .with("cut.md", rules("extends old\nruling wage = 8 gp"))
        .with("taxed.md", rules(&format!("{text} / 2")));
    for newer in ["cut.md", "taxed.md"] {
        let result = folder.run(&["compare", "old.md", newer, "--json", "--class", "bard", "--level", "1"]).json();
        assert_eq!(result["verdicts"][0]["robustness"]["holds"], true, "{newer}");
    }
}

#[test]
fn another_game_is_shown_nothing_of_the_fifth_edition() {
    let folder = folder().with("draft.md", FREIGHT.replace("100 + 10", "120 + 10"));
    let asks: [&[&str]; 8] = [
        &["audit", "freight.md"],
        &["compare", "freight.md"],
        &["compare", "freight.md", "draft.md"],
        &["best", "freight.md", "--gold", "300 credits", "--trials", "500"],
        &["audit", "covenant.md"],
        &["compare", "covenant.md"],
        &["audit", "court.md"],
        &["compare", "court.md"],
    ];
    for ask in asks {
        let said = folder.run(&[ask, &["--report", "out.md"]].concat()).success() + &folder.read("out.md");
        // A scenario to paste, and a command, are in the words of the language.
        let prose = said.split("```").step_by(2).flat_map(str::lines).filter(|line| !line.starts_with("    "));
        let prose = prose.collect::<Vec<_>>().join("\n").to_lowercase();
        for word in ["fighter", "xanathar", "srd", "baseline", "stock character", "wealth", "gold", " gp"] {
            assert!(!prose.contains(word), "{ask:?} says {word}: {prose}");
        }
    }
}
