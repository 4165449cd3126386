//! Setting a campaign, a score and a working day.

use serde_json::Value;

use crate::support::Folder;

const STEALTH: &str = "activity a for income\n  spend 1 week\n  earn bonus(stealth) gp";
const STEPS: &str = "[strategies.s]\nsteps = [\"r.a\"]\n";

fn rules(text: &str) -> Folder {
    Folder::new().with("r.md", format!("```downtime\n{text}\n```\n"))
}

fn mean(answer: &Value, case: usize, figure: &str) -> f64 {
    (answer["cases"][case][figure]["mean"].as_f64().unwrap() * 1e6).round() / 1e6
}

fn swept(sweep: &Value) -> Vec<f64> {
    sweep["cases"].as_array().unwrap().iter().map(|case| case["figure"]["value"].as_f64().unwrap()).collect()
}

fn exactly(folder: &Folder, arguments: &[&str]) -> Value {
    folder.run(&[&["run"], arguments, &["--exact", "--json"]].concat()).json()
}

#[test]
fn flags_set_a_campaign_with_a_named_pace_and_typical_loot() {
    let flags = ["r.a", "--class", "rogue", "--levels", "1 to 11", "--downtime", "steady", "--loot", "typical"];
    let answer = exactly(&rules(STEALTH), &flags);
    assert_eq!([mean(&answer, 0, "gold"), mean(&answer, 0, "days")], [24_100.0 + 2.0 * 109.0, 154.0]);
}

#[test]
fn a_character_can_change_part_of_the_campaign() {
    let own = "[characters.quick]\n[characters.slow]\ncampaign = { downtime = \"leisurely\" }\n";
    let folder =
        rules(STEALTH).with("s.toml", format!("campaign = {{ levels = \"2-4\", downtime = \"brisk\" }}\n{own}{STEPS}"));
    let answer = exactly(&folder, &["s.toml"]);
    assert_eq!([mean(&answer, 0, "days"), mean(&answer, 1, "days")], [21.0, 168.0]);
}

#[test]
fn levels_in_a_flag_replace_the_horizon_and_the_level_in_a_file() {
    let folder = rules("activity a for income\n  spend 1 week\n  earn level * 1 gp")
        .with("s.toml", format!("horizon = \"1 year\"\n[characters.c]\nlevel = 9\n{STEPS}"));
    assert_eq!(mean(&exactly(&folder, &["s.toml", "--levels", "1..3", "--downtime", "1 week"]), 0, "gold"), 6.0);
}

#[test]
fn a_campaigns_downtime_can_be_swept() {
    let campaign = ["--class", "rogue", "--levels", "1 to 11", "--downtime", "brisk", "--show", "gold", "--json"];
    let sweep =
        rules(STEALTH).run(&[&["sweep", "r.a", "--vary", "downtime=1..3 weeks step 1"], &campaign[..]].concat());
    assert_eq!(swept(&sweep.json()), [109.0, 218.0, 327.0]);
}

#[test]
fn a_rulebook_has_its_own_paces_loot_and_levels() {
    let renown = |flags: &[&str]| Folder::new().run(&[&["run", "renown", "--json", "--trials", "100"], flags].concat());
    assert_eq!(mean(&renown(&["--downtime", "wintering"]).json(), 0, "days"), 420.0);
    assert!(renown(&["--levels", "1 to 11"]).refusal().contains("`renown` has only the levels 1 to 10"));
}

#[test]
fn the_scenario_that_best_writes_keeps_the_campaign_and_the_class() {
    let (folder, campaign) = (rules(STEALTH), ["--levels", "1 to 11", "--downtime", "steady"]);
    let best = folder.run(&[&["best", "r.md", "--class", "rogue", "--dex", "20", "--json"], &campaign[..]].concat());
    let best = best.json();
    let written = best["searches"][0]["scenario"].as_str().unwrap();
    // Stealth is 5 for Dexterity, and twice a proficiency bonus that adds up to 32 over the levels.
    assert_eq!(mean(&exactly(&folder.with("s.toml", written), &["s.toml"]), 0, "gold"), 2.0 * (55.0 + 64.0));
}

#[test]
fn a_faulty_campaign_is_refused_at_its_line_with_the_cure() {
    let campaign = |levels: &str, downtime: &str| format!("[campaign]\nlevels = {levels:?}\ndowntime = {downtime:?}\n");
    let sound = campaign("1 to 3", "1 week");
    let faults = [
        (campaign("11 to 1", "1 week"), 2, "these levels run backwards", "write \"1 to 11\""),
        (campaign("0 to 5", "1 week"), 2, "has only the levels 1 to 30", "keep the campaign within them"),
        (campaign("1 to 31", "1 week"), 2, "has only the levels 1 to 30", "keep the campaign within them"),
        (campaign("low", "1 week"), 2, "not a range of levels", "like \"1 to 11\""),
        (campaign("1 to 3", "0 days"), 3, "this campaign has no downtime", "grant some"),
        (campaign("1 to 3", "-2 weeks"), 3, "this campaign has no downtime", "grant some"),
        (campaign("1 to 3", "1d4 weeks"), 3, "cannot be rolled", "give a fixed time"),
        (campaign("1 to 3", "check(stealth) * 1 day"), 3, "cannot be rolled", "give a fixed time"),
        (campaign("1 to 3", "1 week + gold / 1 gp * 1 day"), 3, "settled before play", "give a fixed time"),
        (campaign("0 to 5", "1 week") + "[characters.c]\nclass = \"rogue\"\n", 2, "has only the levels", "keep"),
        (campaign("1 to 25", "1 week") + "loot = \"typical\"\n", 4, "no typical wealth for level 21", "give the loot"),
        (format!("{sound}loot = \"typcal\"\n"), 4, "loot", "did you mean `typical`?"),
        (campaign("1 to 3", "brsk"), 3, "pace", "did you mean `brisk`?"),
        ("[campaign]\nlevels = \"1 to 3\"\n".into(), 1, "this campaign has no downtime", "add `downtime = "),
        (format!("{sound}loot = \"3 days\"\n"), 4, "money", "gp"),
        (format!("horizon = \"1 year\"\n{sound}"), 1, "a campaign has no horizon", "leave out either"),
        (format!("{sound}[characters.c]\nlevel = 5\n"), 5, "starts the character at level 1", "leave the level out"),
    ];
    for (scenario, line, message, cure) in faults {
        let refusal = rules(STEALTH).with("s.toml", format!("{scenario}{STEPS}")).run(&["run", "s.toml"]).refusal();
        let is_clear = [&format!("s.toml:{line}:"), message, cure].iter().all(|part| refusal.contains(part));
        assert!(is_clear && refusal.matches("error").count() == 1, "{scenario}\n{refusal}");
    }
}

#[test]
fn a_score_must_be_something_that_an_activity_changes() {
    let check = |text: &str| rules(text).run(&["run", "r.md", "--trials", "10"]);
    let unchanged = check(&format!("stock xp\nreport score in xp\n{STEALTH}")).refusal();
    assert!(unchanged.contains("no activity of `r` changes its score, `xp`") && unchanged.contains("r.md:3:"));
    assert!(check(&format!("stock glory\nreport score in glroy\n{STEALTH}")).refusal().contains("`glory`?"));
    check(&format!("report score in rumour\n{STEALTH}\n  tally rumour")).success();
}

#[test]
fn what_moves_the_score_fills_the_time_that_is_given() {
    let folder = rules("stock xp\nreport score in xp\nactivity a\n  spend 1 week\n  gain 10 of xp");
    let xp = |flags: &[&str]| exactly(&folder, &[&["r.a"], flags].concat())["cases"][0]["stocks"]["xp"]["mean"].clone();
    assert_eq!(
        [xp(&[]), xp(&["--horizon", "4 weeks"]), xp(&["--levels", "1-3", "--downtime", "brisk"])],
        [10.0, 40.0, 30.0]
    );
}

#[test]
fn an_aim_is_most_or_least_of_a_figure() {
    let refusal = rules(STEALTH).run(&["best", "r.md", "--aim", "gold"]).refusal();
    assert!(refusal.contains("an aim is `most` or `least` of a figure"), "{refusal}");
    let check = |aim: &str| rules(STEALTH).with("s.toml", format!("{STEPS}aim = {aim:?}\n")).run(&["check", "s.toml"]);
    check("least days").success();
    let found = check("most glod");
    assert!(found.status != Some(0) && (found.stdout + &found.stderr).contains("did you mean `gold`?"));
}

const SHIFTS: &str = "##### Jobs\n| Job | Time | Extra (hours) |\n|--|--|--|\n| Short | 4 hrs | 2 |\n\n```downtime
works 8 hours a day
unit shift = 4 hours
activity in_a_rule\n  spend 2 hours + 120 minutes
activity in_cells\n  spend jobs[short].time + jobs[short].extra
activity in_an_option\n  option time = 2 hours from 1 to 40 hours\n  spend time
activity in_a_unit\n  spend 3 shifts
activity waiting\n  wait 48 hours
```\n";

#[test]
fn hours_of_work_are_parts_of_the_working_day_wherever_they_are_written() {
    let folder =
        Folder::new().with("r.md", SHIFTS).with("short.md", "```downtime\nextends r\nworks 4 hours a day\n```");
    let days = |arguments: &[&str]| {
        let answer = exactly(&folder, arguments);
        (0..answer["cases"].as_array().unwrap().len()).map(|case| mean(&answer, case, "days")).collect::<Vec<_>>()
    };
    assert_eq!(days(&["r.md"]), [0.5, 0.75, 0.25, 1.5, 2.0]);
    assert_eq!(days(&["short.md"]), [1.0, 1.5, 0.5, 3.0, 2.0]);
    assert_eq!(days(&["r.in_an_option", "--with", "time=40 hours"]), [5.0]);
    let refusal = folder.run(&["run", "r.in_an_option", "--with", "time=30 minutes"]).refusal();
    assert!(refusal.contains("cannot be `30 minutes`") && refusal.contains("1 hour to 5 days"), "{refusal}");

    let sweep = folder.run(&["sweep", "r.in_an_option", "--vary", "time=8..24 hours step 8", "--json"]).json();
    assert_eq!(swept(&sweep), [1.0, 2.0, 3.0]);
}

#[test]
fn a_working_day_is_a_part_of_a_day_and_holds_for_a_whole_rulebook() {
    let refusal = |text: &str| rules(text).run(&["run", "r.md"]).refusal();
    assert!(refusal(&format!("works 25 hours a day\n{STEALTH}")).contains("up to 24 hours"));
    assert!(refusal(&format!("{STEALTH}\n  works 8 hours a day")).contains("put this line outside any activity"));
}

#[test]
fn a_trace_under_a_working_day_tells_time_in_days() {
    let folder = rules("works 8 hours a day\nactivity a\n  spend 4 hours\n  wait 6 hours");
    let trace = folder.run(&["trace", "r.a", "--json"]).json();
    let said = Vec::from_iter(trace["entries"].as_array().unwrap().iter().map(|entry| &entry["what"]));
    assert_eq!(said[1..3], ["takes 0.5 days", "takes 0.25 days"]);
}

#[test]
fn idle_time_is_put_down_to_the_next_project_in_a_list() {
    let step = |level| format!("{{ do = \"r.a\", times = 1, when = \"level >= {level}\" }}");
    let steps = format!("[strategies.s]\nsteps = [{}, {}]\n", step(4), step(6));
    let folder =
        rules(STEALTH).with("s.toml", format!("campaign = {{ levels = \"1 to 6\", downtime = \"brisk\" }}\n{steps}"));
    let summary = folder.run(&["run", "s.toml"]).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(summary.contains("4 weeks idle, above all because a cannot start: it waits for level >= 4"), "{summary}");
}

const CREDITS: &str = "unit credit = 1 sp\nreport money in credits\nactivity a for income\n  spend 1 week costing 100 credits\n  earn 150 credits";

fn said(folder: &Folder, arguments: &[&str]) -> String {
    let output = folder.run(arguments);
    format!("{} {}", output.stdout, output.stderr).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_game_with_its_own_coin_is_told_its_costs_in_that_and_gets_no_other_games_loot() {
    let folder = rules(CREDITS);
    assert!(said(&folder, &["run", "r.a", "--gold", "50 credits"]).contains("does not cover 100 credits"));
    let campaign = ["run", "r.a", "--levels", "1 to 3", "--downtime", "brisk", "--loot", "typical"];
    assert!(said(&folder, &campaign).contains("has its own coin, and no typical loot"));
    let trace = folder.run(&["trace", "r.a", "--gold", "50 credits", "--horizon", "2 weeks", "--json"]).json();
    assert_eq!(trace["entries"][0]["day"], 14.0);
}

#[test]
fn a_score_that_takes_longer_than_the_downtime_is_still_told() {
    let folder = rules("stock xp\nreport score in xp\nactivity a\n  spend 10 weeks costing 50 gp\n  gain 100 of xp");
    let summary = said(&folder, &["run", "r.a", "--levels", "1 to 3", "--downtime", "steady"]);
    assert!(summary.contains("gains 10 XP a week, though none has come in when the time is up"), "{summary}");
    assert!(summary.contains("finishing it takes another 4 weeks."), "{summary}");
}

#[test]
fn a_target_against_another_case_has_one_solution_where_that_case_can_come_to_nothing() {
    let text = "stock xp\nruling each = 1\n  plausible 0 to 10\nactivity a\n  spend 1 week\n  gain each of xp\n\
                activity b\n  spend 1 week\n  gain 5 of xp";
    let target = "[[targets]]\nstrategy = \"t\"\nexpect = \"xp = 260\"\n";
    let folder = rules(text).with("s.toml", format!("{STEPS}[strategies.t]\nsteps = [\"r.b\"]\n{target}"));
    let tuned = folder
        .run(&["tune", "s.toml", "--strategy", "t", "--vary", "each", "--target", "xp = 2 * s.xp", "--json"])
        .json();
    assert_eq!((&tuned["value"], &tuned["other_solutions"]), (&2.5.into(), &false.into()));
    assert_eq!(exactly(&folder, &["s.toml"])["targets"][0]["verdict"], "met");
}

#[test]
fn the_examples_in_a_cure_are_in_the_games_own_coin() {
    let broken = rules(&CREDITS.replace("earn 150 credits", "earn 150")).run(&["run", "r.md"]).refusal();
    assert!(broken.contains("`25 credits`") && !broken.contains(" gp"), "{broken}");
    for flags in [["run", "--gold", "50"], ["run", "--until", "gold"], ["sweep", "--vary", "gold"]] {
        let refusal = rules(CREDITS).run(&[flags[0], "r.a", flags[1], flags[2]]).refusal();
        assert!(refusal.contains(" credits") && !refusal.contains(" gp"), "{refusal}");
    }
}

#[test]
fn a_score_alone_does_not_make_a_rulebook_another_game() {
    let has_typical_wealth = |numbers: &str, gain: &str| {
        let text = format!("stock xp\nreport score in xp\n{numbers}\nactivity a\n  spend 1 week\n  gain {gain} of xp");
        exactly(&rules(&text), &["r.a", "--levels", "1 to 2", "--downtime", "brisk"])["cases"][0]["typical_wealth"]
            .is_object()
    };
    assert!(has_typical_wealth("", "level"));
    assert!(!has_typical_wealth("number grit = 2", "level + grit"));
}

#[test]
fn a_trace_tells_each_level_and_its_loot_on_the_day_that_it_comes() {
    let campaign = ["--levels", "1 to 4", "--downtime", "10 days", "--loot", "100 gp", "--json"];
    let trace =
        rules("activity a\n  spend 25 days\n  earn 7 gp").run(&[&["trace", "r.a"], &campaign[..]].concat()).json();
    let mut purses = Vec::from_iter(trace["entries"].as_array().unwrap().iter().map(|it| [&it["day"], &it["purse"]]));
    purses.dedup_by_key(|[_, purse]| *purse);
    assert_eq!(purses, [[0.0, 100.0], [10.0, 200.0], [20.0, 300.0], [25.0, 307.0], [30.0, 407.0]]);
}

#[test]
fn the_luck_of_the_loot_does_not_blur_what_came_from_downtime() {
    let folder = rules("stock cask worth 10 gp\nactivity a for income\n  spend 1 week\n  gain cask");
    let campaign = ["--levels", "1 to 2", "--downtime", "brisk", "--loot", "d100 * 1000 gp", "--trials", "50"];
    let summary = said(&folder, &[&["run", "r.a"], &campaign[..]].concat());
    assert!(summary.contains("downtime adds 20 gp in coin and goods by level 2"), "{summary}");
}
