//! `downtime compare`, against figures worked out from the rules.

use serde_json::Value;

use crate::support::{Folder, MINE, assert_covers};

const FORGE: &str = r#"# The forge

##### Fees
| Rarity | Fee    |
|--------|--------|
| Common | 10 gp  |
| Rare   | 900 gp |

```downtime
works 5 days a week
stock pattern
stand_in fees because "The source has none."

ruling wage = 10 gp
  because "The source names no wage."
  plausible 2 gp to 20 gp

activity sweep_floors for income
  spend 1 week
  earn wage

activity whittle for income
  spend 1 week costing 1 gp
  make_wares(9 gp)

activity bet for income
  option stake = 10 gp from 10 gp, 50 gp
  spend 1 week costing stake
  if d4 > 2: earn 3 * stake

activity forge for magic_item
  option rarity = common from fees
  requires proficient(smiths_tools), "needs a smith"
  if pattern == 0: spend 4 weeks costing 330 gp; gain pattern
  spend 6 weeks costing fees[rarity].fee
  make_magic_item(rarity)
```
"#;

fn find<'a>(list: &'a Value, keys: &[(&str, &str)]) -> Option<&'a Value> {
    list.as_array().unwrap().iter().find(|item| keys.iter().all(|(key, value)| item[key] == *value))
}

fn route<'a>(result: &'a Value, outcome: &str, system: &str) -> Option<&'a Value> {
    find(&find(&result["outcomes"], &[("outcome", outcome)])?["routes"], &[("system", system)])
}

#[track_caller]
fn forge(more: &[&str]) -> Value {
    let arguments = [&["compare", "forge.md", "srd", "--json", "--class", "wizard"], more].concat();
    Folder::new().with("forge.md", FORGE).run(&arguments).json()
}

#[test]
fn livings_are_sorted_into_honest_risky_and_best_with_goods_at_their_value() {
    let result = forge(&["--level", "5"]);
    let living =
        |result: &Value, kind, system| find(&result["livings"], &[("kind", kind), ("system", system)]).cloned();
    for (kind, rate) in [("honest", 10.0), ("risky", 5.0), ("best", 25.0)] {
        assert_covers(&living(&result, kind, "forge").unwrap()["gold_per_week"], rate);
    }
    assert_eq!(living(&result, "risky", "srd"), None);

    let poorer = living(&forge(&["--level", "5", "--ruling", "wage=3 gp"]), "honest", "forge").unwrap();
    assert_eq!(poorer["characters"][0]["activity"], "whittle");
    assert_covers(&poorer["gold_per_week"], 8.0);
}

#[test]
fn a_first_copy_counts_its_research_and_a_later_one_does_not() {
    let result = forge(&[]);
    let rare = route(&result, "rare_item", "forge").unwrap();
    for (copy, days, worked, cost, arrives) in [("first", 70.0, 50.0, 1230.0, 12), ("later", 42.0, 30.0, 900.0, 10)] {
        assert_covers(&rare[copy]["days"], days);
        assert_covers(&rare[copy]["cost"], cost);
        assert!((rare[copy]["days_worked"].as_f64().unwrap() - worked).abs() < 1e-6);
        assert_eq!(rare[copy]["arrives_at_level"], arrives);
    }
    assert_eq!(rare["first"]["share_of_wealth"], 0.1);
    assert_eq!(
        (&rare["worth"], &rare["stand_in"], &rare["granted"][0]),
        (&4000.0.into(), &true.into(), &"smiths tools".into())
    );
    assert_eq!(route(&result, "uncommon_item", "forge"), None);
    assert_eq!(route(&result, "rare_item", "srd").unwrap()["later"], Value::Null);
    assert_eq!(route(&forge(&["--pace", "5 weeks"]), "rare_item", "forge").unwrap()["first"]["arrives_at_level"], 9);
}

#[test]
fn a_verdict_says_where_a_ruling_flips_it() {
    let folder = Folder::new().with("forge.md", FORGE.replace("make_wares(9 gp)", "make_wares(2 gp)"));
    let result = folder.run(&["compare", "forge.md", "srd", "--json", "--class", "wizard"]).json();
    let verdict = find(&result["verdicts"], &[("kind", "honest")]).unwrap();
    let flip = &verdict["robustness"]["flips"][0];
    assert_eq!([&verdict["systems"][0], &flip["ruling"], &flip["when"]], ["forge", "wage", "below"]);
    assert_eq!(flip["becomes"]["pays_most"][0], "srd");
}

#[test]
fn the_built_in_systems_match_their_books_and_fit_a_terminal() {
    let folder = Folder::new();
    let arguments = ["compare", "--level", "5,11", "--class", "wizard", "--trials", "2000"];
    let result = folder.run(&[&arguments[..], &["--json"]].concat()).json();
    let days = |system| &route(&result, "legendary_item", system).unwrap()["first"]["days"];
    assert_covers(days("xanathar"), 350.0);
    assert_covers(days("srd"), 250.0);
    assert!((days("game_master")["mean"].as_f64().unwrap() / 7.0 - 210.0).abs() < 5.0);
    assert_eq!(route(&result, "plate_armour", "game_master").unwrap()["finished"], 0.0);
    assert_eq!(route(&result, "rare_item", "caelfall").unwrap()["stand_in"], true);
    assert_eq!(find(&result["livings"], &[("system", "caelfall")]), None);
    for (kind, activity) in [("honest", "work"), ("risky", "pit_fighting")] {
        let living = find(&result["livings"], &[("system", "xanathar"), ("kind", kind)]).unwrap();
        assert_eq!(living["characters"][0]["activity"], activity);
    }
    let printed = folder.run(&arguments).success();
    assert!(printed.starts_with("At level 5, a steady living pays from"), "{printed}");
    assert!(printed.contains("by construction") || printed.contains("by\n  construction"), "{printed}");
    assert_eq!(printed.lines().find(|line| line.chars().count() > 100), None);
}

#[test]
fn two_files_of_one_name_show_what_moved_even_away_from_the_default_option() {
    let folder = Folder::new().with("old/mine.md", MINE).with("new/mine.md", MINE.replace("40 gp", "60 gp"));
    let arguments = ["compare", "old/mine.md", "new/mine.md", "--class", "fighter", "--level", "1"];
    let result = folder.run(&[&arguments[..], &["--json", "--data", "moves.csv"]].concat()).json();
    let versions = &result["versions"];
    let [moved] = &versions["moves"].as_array().unwrap()[..] else { panic!("{versions}") };
    // At +5, three checks in four reach DC 11.
    assert_covers(&moved["before"], 29.0);
    assert_covers(&moved["after"], 44.0);
    assert_eq!([&versions["before"], &versions["unmoved"][0]], ["old/mine.md", "shore_up"]);
    assert_eq!(versions["edits"][0]["after"][0], "Rich Vein, 11, 60 gp");
    assert!(folder.read("moves.csv").contains("dig,seam=rich_vein,gold_per_week"));
}

#[test]
fn a_house_rule_alone_is_set_beside_its_parent() {
    let folder =
        Folder::new().with("mine.md", MINE).with("dear.md", "```downtime\nextends mine\nruling upkeep = 3 gp\n```\n");
    let printed = folder.run(&["compare", "dear.md", "--class", "fighter", "--report", "moved.html"]).success();
    assert!(
        printed.starts_with("From mine to dear, dig moves. For dig, gold a week falls from 9 gp to 7 gp."),
        "{printed}"
    );
    assert!(folder.read("moved.html").contains("What moved from mine to dear"));
    let same = folder.run(&["compare", "mine.md", "mine.md"]).success();
    assert!(same.contains("no rule, table or ruling differs, and nothing moved"), "{same}");
}

#[test]
fn rulebooks_with_nothing_in_common_are_each_shown() {
    let folder = Folder::new()
        .with("mine.md", MINE)
        .with("rites.md", "```downtime\nactivity pray\n  spend 3 days costing 4 gp\n```\n");
    let printed = folder.run(&["compare", "mine.md", "rites.md", "--report", "both.md"]).success();
    assert!(printed.starts_with("mine and rites have no purpose in common"), "{printed}");
    assert!(printed.lines().any(|line| line.contains("rites") && line.contains("4 gp")), "{printed}");
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    let on = |threads| {
        let arguments =
            ["compare", "careless_whisper", "--level", "5", "--trials", "500", "--json", "--threads", threads];
        folder.run(&arguments).success()
    };
    assert_eq!(on("1"), on("3"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = Folder::new().with("mine.md", MINE);
    for (arguments, cause) in [
        (&["xanthar"][..], "did you mean `xanathar`?"),
        (&["--level", "5,40"], "`40` is not a level from 1 to 20"),
        (&["--class", "rouge"], "did you mean `rogue`?"),
        (&["--pace", "2"], "a pace is a time"),
        (&["mine.md", "--ruling", "upkep=2 gp"], "did you mean `upkeep`?"),
        (&["mine.md", "--set", "luck=2"], "luck"),
        (&["mine.md", "--report", "mine.md"], "mine.md"),
    ] {
        let refusal = folder.run(&[&["compare"], arguments].concat()).refusal();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
