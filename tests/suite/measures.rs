//! Stocks and scores as figures, targets that name other cases, whole columns, and campaigns level by level.

use crate::support::Folder;

const REVELS: &str = "# Revels

```downtime
unit credit = 1 gp
report money in credits
stock xp
stock debt = 0 gp
stock rest = 2 days
report score in xp
milestone famous \"Fame\"
ruling fee = 30 credits
  because \"It is a guess.\"
  plausible 10 credits to 50 credits
ruling bonus = 0
  because \"It is a guess.\"
  plausible 0 to 2

activity carouse for income
  spend 1 week costing fee
  gain d4 + d6 + bonus of xp
  debt = debt + 2 credits
  rest = rest + 1 day

activity study for income
  spend 1 week costing 3 credits
  gain 3 of xp
  if xp >= 12: tally famous

activity work for income
  spend 1 week
  earn 10 credits

activity fish for income
  spend 1 week
  earn catches[1d4].price
```

##### Catches
| d4 | Price       |
|----|-------------|
| 1  | 10 credits  |
| 2  | 20 credits  |
| 3  | 2d6 credits |
| 4  | 55 credits  |
";

const ENCHANTING: &str = "# Enchanting

```downtime
unit season = 13 weeks
report time in seasons
stock points

activity enchant
  spend 1 season
  gain 5 of points
```
";

fn scenario(rest: &str) -> Folder {
    let strategies = ["carouse", "study", "work", "fish"]
        .map(|name| format!("[strategies.{name}]\nsteps = [{{ do = \"revels.{name}\" }}]\n"));
    let text = format!("rulebooks = [\"revels.md\"]\n{rest}\n{}", strategies.concat());
    Folder::new().with("revels.md", REVELS).with("all.toml", text)
}

fn with_target(expect: &str) -> Folder {
    scenario(&format!("[[targets]]\nexpect = \"{expect}\""))
}

/// With each run of spaces and line breaks as one space.
fn words(text: String) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(text: &str, wanted: &[&str]) {
    wanted.iter().for_each(|words| assert!(text.contains(words), "no `{words}` in:\n{text}"));
}

#[test]
fn a_score_leads_with_its_rate_and_the_cost_of_a_point() {
    let said = words(scenario("").run(&["run", "revels.carouse", "--exact", "--horizon", "10 weeks"]).success());
    let rest = "Rest 2 days 12 days";
    assert_says(
        &said,
        &["gains 6 XP a week on average, or 60 in all. Each point costs 5 credits", "debt at 20 credits", rest],
    );
}

#[test]
fn a_case_that_moves_no_gold_leads_with_what_it_changes() {
    let folder = Folder::new().with("ars.md", ENCHANTING);
    let said = words(folder.run(&["run", "ars.enchant", "--times", "40"]).success());
    assert_says(&said, &["Over 40 seasons, enchant gains 5 points a season, or 200 in all."]);
}

#[test]
fn a_game_with_its_own_coin_is_never_told_of_gold() {
    let folder = scenario("horizon = \"4 weeks\"");
    folder.run(&["run", "all.toml", "--trials", "500", "--report", "all.md", "--appendix"]).success();
    let trace = folder.run(&["trace", "revels.carouse", "--times", "1"]).success();
    let report = folder.read("all.md");
    assert_says(&report, &["XP", "Where the credits come from"]);
    assert_says(&trace, &["pays 30 credits"]);
    for text in [report, trace] {
        let is_foreign = |word: &&str| ["gold", "gp"].contains(&&*word.to_lowercase());
        assert_eq!(text.split(|letter: char| !letter.is_alphabetic()).find(is_foreign), None, "{text}");
    }
}

#[test]
fn a_sweep_shows_several_figures_in_their_own_units() {
    let asked = ["sweep", "revels.carouse", "--horizon", "2 weeks", "--vary", "bonus=0,2", "--json"];
    let json = scenario("").run(&[&asked[..], &["--show", "xp, debt per week", "--show", "rest"]].concat()).json();
    let last = &json["cases"][1];
    let near = |found: &serde_json::Value, wanted: f64| (found["value"].as_f64().unwrap() - wanted).abs() < 1e-9;
    assert!(
        near(&last["figure"], 16.0) && near(&last["also"]["debt per week"], 2.0) && near(&last["also"]["rest"], 4.0)
    );
    assert_eq!([&last["also"]["debt per week"]["unit"], &last["also"]["rest"]["unit"]], ["gp_per_week", "days"]);
}

#[test]
fn a_target_can_name_another_case() {
    let verdict = |expect| {
        let output = with_target(expect).run(&["run", "all.toml", "--horizon", "1 week", "--trials", "2000", "--json"]);
        let json: serde_json::Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
        (
            json["targets"][0]["verdict"].as_str().unwrap().to_owned(),
            json["targets"][0]["cases"].as_array().unwrap().len(),
        )
    };
    assert_eq!(verdict("gold_per_week <= 1.5 * work.gold_per_week"), ("missed".into(), 3));
    assert_eq!(verdict("gold_per_week < fish.gold_per_week"), ("met".into(), 3));
    assert_eq!(verdict("carouse.xp per week > study.xp per week"), ("met".into(), 1));
    // Work is exact, so only the other case's margin can leave this open.
    assert_eq!(verdict("work.gold_per_week * 2.3 <= fish.gold_per_week").0, "too_close_to_call");
    let refusal = with_target("gold <= wrok.gold").run(&["run", "all.toml", "--trials", "10"]).refusal();
    assert_says(&refusal, &["all.toml:3", "did you mean `work`?"]);
}

#[test]
fn a_whole_column_is_tuned_against_another_case_and_written_out() {
    let folder = scenario("horizon = \"1 week\"");
    let asked = ["tune", "all.toml", "--strategy", "fish", "--vary", "catches.price", "--write", "lean.md", "--json"];
    let json = folder.run(&[&asked[..], &["--target", "gold_per_week = 1.5 * work.gold_per_week"]].concat()).json();
    assert!((json["value"].as_f64().unwrap() - 15.0 / 23.0).abs() < 0.001, "{json}");
    assert_eq!(json["round"]["value"]["text"], "65%");
    assert!((json["round"]["figure"]["value"].as_f64().unwrap() - 0.65 * 23.0).abs() < 1e-9);
    let played = folder.run(&["run", "lean.fish", "--horizon", "1 week", "--exact", "--json"]).json();
    assert!((played["cases"][0]["gold"]["mean"].as_f64().unwrap() - 15.0).abs() < 0.02);
}

#[test]
fn a_house_rule_keeps_the_rulings_that_it_was_tuned_under() {
    let folder = scenario("");
    let asked = ["tune", "revels.carouse", "--ruling", "bonus=2", "--vary", "fee", "--horizon", "1 week"];
    folder.run(&[&asked[..], &["--target", "gold / xp = -2 gp", "--write", "house.md"]].concat()).success();
    let case = &folder.run(&["run", "house.carouse", "--horizon", "1 week", "--exact", "--json"]).json()["cases"][0];
    let [gold, xp] = [&case["gold"], &case["stocks"]["xp"]].map(|it| it["mean"].as_f64().unwrap().round());
    assert_eq!([gold, xp], [-16.0, 8.0]);
}

#[test]
fn breaking_even_is_met_at_a_value_that_is_not_round() {
    let asked = ["tune", "revels.work", "--vary", "lifestyle", "--target", "gold_per_week = 0 gp", "--json"];
    assert!((scenario("").run(&asked).json()["value"].as_f64().unwrap() - 10.0 / 7.0).abs() < 0.001);
}

#[test]
fn a_solution_that_drops_minute_chances_proves_no_extreme() {
    let rules = "```downtime\nactivity toil\n  done = 0\n  until done >= 10\n    spend 1 week\n    done += d4 - 1\n```";
    let text = "rulebooks = [\"slow.md\"]\n[strategies.toil]\nsteps = [{ do = \"slow.toil\", times = 1 }]\n\
                [[targets]]\nexpect = \"days.max <= 60 weeks\"";
    let output = Folder::new().with("slow.md", rules).with("slow.toml", text).run(&["run", "slow.toml", "--exact"]);
    assert_says(&words(output.stdout), &["Too close to call", "minute chances"]);
}

#[test]
fn a_campaign_is_told_by_level() {
    let folder = scenario("");
    let campaign = ["--levels", "1 to 3", "--downtime", "2 weeks", "--loot", "100 gp", "--exact"];
    let run = |rest: &[&str]| words(folder.run(&[&["run"], rest, &campaign].concat()).success());
    let work = run(&["revels.work"]);
    assert_says(
        &work,
        &["10 credits a week, or 60 credits in all", "17% of the 360 credits", "2 240 credits 40 credits (17%)"],
    );
    assert!(!work.contains("ypical"), "{work}");
    assert_says(&run(&["revels.study", "--data", "levels.csv"]), &["It finishes “Fame” at level 2."]);
    let stopped = run(&["revels.work", "--until", "gold >= 110 gp"]);
    assert_says(
        &stopped,
        &["It finishes the goal at level 1.", "adds 10 credits to wealth by level 3, or 3.2% of the 310 credits"],
    );
    let table = folder.read("levels.csv");
    let [names, values] = [0, 1].map(|row| table.lines().nth(row).unwrap().split(','));
    let xp = names.zip(values).find(|(name, _)| *name == "level_2_stock_xp_mean");
    assert_eq!(xp.and_then(|(_, value)| value.parse().ok()), Some(12.0));
}

#[test]
fn campaigns_at_different_paces_are_set_side_by_side() {
    let text = "rulebooks = [\"revels.md\"]\ncampaign = { levels = \"1 to 4\", downtime = \"1 week\" }\n\
                [characters.Brisk]\n[characters.Slow]\ncampaign = { downtime = \"2 weeks\" }\n\
                [strategies.study]\nsteps = [{ do = \"revels.study\" }]";
    let said = words(scenario("").with("paces.toml", text).run(&["run", "paces.toml", "--exact"]).success());
    assert_says(&said, &["Slow finishes “Fame” at level 2", "Brisk finishes “Fame” at level 4"]);
    assert_says(&said, &["Brisk 3 6 9 12 Slow 6 12 18 24"]);
}

#[test]
fn precision_and_plausible_rulings_go_by_the_score() {
    let asked = ["run", "revels.carouse", "--horizon", "1 week", "--precision", "0.2%", "--plausible", "--json"];
    let json = scenario("").run(&asked).json();
    let [mean, se] = ["mean", "se"].map(|it| json["cases"][0]["stocks"]["xp"][it].as_f64().unwrap());
    assert!(se > 0.0 && 1.96 * se <= 0.002 * mean, "{mean} ± {se}");
    assert_eq!(json["plausible"]["verdicts"][0]["verdict"]["raises"], "XP");
    let tornado = &json["plausible"]["tornado"];
    assert_eq!([&tornado["figure"], &tornado["swings"][0]["ruling"]], ["xp per week", "bonus"]);
}

#[test]
fn typical_wealth_counts_from_the_start_of_the_campaign() {
    let asked = ["run", "xanathar.work", "--levels", "5 to 6", "--downtime", "1 week", "--trials", "100", "--json"];
    let typical = &Folder::new().run(&asked).json()["cases"][0]["typical_wealth"];
    assert_eq!([&typical["5"], &typical["6"]], [140.0, 4080.0]);
}
