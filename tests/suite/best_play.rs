//! What the summary, the JSON and a trace say of best play.

use crate::support::Folder;

const DICE: &str = "activity a\n  spend 1 day\n  hand = pool(2d10)\n  repeat 2 times\n    \
                    choose kept = hand among hand \"Which dice to keep?\"\n    reroll hand except kept\n  earn sum(hand) gp";
const TRADES: &str = "activity beg\n  spend 1 week\n  earn d2 gp\n\
                      activity weave\n  option cloth = wool from wool, silk\n  \
                      spend 1 week costing (if cloth == silk then 10 gp else 0 gp)\n  earn (if cloth == silk then 30 gp else 1 gp)";

fn folder(rules: &str, horizon: &str, strategy: &str) -> Folder {
    let scenario = format!("horizon = '{horizon}'\n[strategies.s]\nplay = 'best'\n{strategy}\n");
    Folder::new().with("r.md", format!("```downtime\n{rules}\n```\n")).with("s.toml", scenario)
}

fn summary(folder: &Folder) -> String {
    Vec::from_iter(folder.run(&["run", "s.toml", "--exact"]).success().split_whitespace()).join(" ")
}

fn trades() -> Folder {
    folder(TRADES, "12 weeks", "steps = ['r.beg', 'r.weave']\n[characters.one]\ngold = '7 gp'")
}

#[test]
fn the_dice_to_keep_are_told_by_their_size() {
    // A die is worth 5.5 with no reroll left, 6.75 with one, and 7.45 with two.
    let folder = folder(DICE, "1 day", "steps = ['r.a']");
    let said = summary(&folder);
    assert!(
        said.contains("gives 14.9 gp on average. The written play gives 11 gp, so best play gains 3.9 gp."),
        "{said}"
    );
    assert!(
        said.contains("Which dice to keep? Each of 6 or more in round 2 or later, and otherwise each of 7 or more."),
        "{said}"
    );

    let play = &folder.run(&["run", "s.toml", "--exact", "--json"]).json()["cases"][0]["best_play"];
    assert!((play["best"]["mean"].as_f64().unwrap() - 14.9).abs() < 1e-9);
    assert_eq!(play["choices"][0]["rules"][0]["choice"], "each of 6 or more");
    // Keeping 7 or more in both rounds makes a die worth 6.7 with one reroll left, and 7.42 with two.
    assert!((play["simplest"]["shortfall"].as_f64().unwrap() - 0.06).abs() < 1e-9);
}

#[test]
fn the_steps_are_told_in_the_order_to_try_them() {
    let said = summary(&trades());
    assert!(said.contains("Weave (silk), or else beg."), "{said}");
}

#[test]
fn a_choice_that_is_written_well_is_said_to_be() {
    let rules = "activity a\n  spend 1 day\n  hand = pool(3d6)\n  choose kept = hand where it mod 2 == 0 among hand\n  \
                 reroll hand except kept\n  earn count(hand where it mod 2 == 0) gp";
    let said = summary(&folder(rules, "1 day", "steps = ['r.a']"));
    assert!(said.contains("The written play does as well.") && said.contains("Kept: As written, always."), "{said}");
}

#[test]
fn a_trace_shows_each_choice_and_each_option_that_is_picked() {
    let trace = folder(DICE, "1 day", "steps = ['r.a']").run(&["trace", "s.toml"]).success();
    assert_eq!(trace.matches("chooses kept: [").count(), 2, "{trace}");
    assert!(trades().run(&["trace", "s.toml"]).success().contains("chooses cloth: silk"));
}

#[test]
fn play_is_best_or_written() {
    let folder = folder(DICE, "1 day", "").with("s.toml", "[strategies.s]\nsteps = ['r.a']\nplay = 'well'");
    assert!(folder.run(&["run", "s.toml"]).refusal().contains("`play` is either \"best\" or \"written\""));
}

#[test]
fn flags_ask_for_best_play_and_its_aim_without_a_scenario() {
    let ask = ["run", "r.a", "--exact", "--json", "--ledger", "--play", "best", "--aim", "least gold"];
    let play = &folder(DICE, "1 day", "").run(&ask).json()["cases"][0]["best_play"];
    assert!((play["optimum"].as_f64().unwrap() - (22.0 - 14.9)).abs() < 1e-9);
    assert_eq!(play["proved"], true);
}

#[test]
fn rules_of_thumb_name_the_step_that_is_left_when_none_of_the_others_can_start() {
    let rules = "stock xp\nactivity feast\n  option cost = 10 gp from 10 gp, 50 gp\n  spend 1 week costing cost\n  \
                 gain (if cost == 10 gp then 2.5 else 7) of xp";
    let folder = folder(rules, "10 weeks", "steps = ['r.feast']\naim = 'most xp'\n[characters.one]\ngold = '300 gp'");
    let play = &folder.run(&["run", "s.toml", "--exact", "--json"]).json()["cases"][0]["best_play"];
    let last = play["choices"][0]["rules"].as_array().unwrap().last().unwrap();
    assert_eq!((&play["optimum"], &play["shortfall"]), (&47.5.into(), &0.0.into()));
    assert_eq!(last["when"], serde_json::json!([]));
}
