//! `downtime audit`, on the built-in rulebooks and on small ones that are sound or have planted faults.

use serde_json::Value;

use crate::support::Folder;

fn folder() -> Folder {
    Folder::new()
        .with("sound_village.md", include_str!("../cases/audit/sound_village.md"))
        .with("sound_harbour.md", include_str!("../cases/audit/sound_harbour.md"))
        .with("my brews/faulty_town.md", include_str!("../cases/audit/faulty_town.md"))
        .with("faulty_harbour.md", include_str!("../cases/audit/faulty_harbour.md"))
}

fn findings(rulebook: &str) -> Vec<Value> {
    folder().run(&["audit", rulebook, "--json"]).json()["findings"].as_array().unwrap().clone()
}

/// "kind activity+activity", sorted.
fn named(findings: &[Value]) -> Vec<String> {
    let name = |finding: &Value| {
        let activities = finding["activities"].as_array().unwrap().iter();
        let short: Vec<&str> = activities.map(|name| name.as_str().unwrap().rsplit('.').next().unwrap()).collect();
        format!("{} {}", finding["kind"].as_str().unwrap(), short.join("+"))
    };
    let mut names: Vec<String> = findings.iter().map(name).collect();
    names.sort();
    names
}

#[track_caller]
fn says(findings: &[Value], kind: &str, words: &[&str]) {
    let summaries = || findings.iter().filter(|it| it["kind"] == kind).map(|it| it["summary"].as_str().unwrap());
    let found = summaries().any(|summary| words.iter().all(|word| summary.contains(word)));
    assert!(found, "no {kind} says {words:?}: {:#?}", summaries().collect::<Vec<_>>());
}

/// Each piece of evidence's command gives the very same result.
fn reproduce(findings: &[Value]) {
    for evidence in findings.iter().flat_map(|finding| finding["evidence"].as_array().unwrap()) {
        let plain =
            if evidence["result"]["method"] == "exact" { "downtime run s.toml --exact" } else { "downtime run s.toml" };
        let (command, scenario) = (evidence["command"].as_str().unwrap_or(plain), &evidence["scenario"]);
        let pieces = command.split('"').enumerate();
        let words =
            pieces.flat_map(|(at, piece)| if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
        let again = folder()
            .with("s.toml", scenario.as_str().unwrap_or_default())
            .run(&words.skip(1).chain(["--json"]).collect::<Vec<_>>())
            .json();
        for figure in ["gold", "days"] {
            let [first, second] =
                [&evidence["result"], &again["cases"][0]].map(|it| it[figure]["mean"].as_f64().unwrap());
            assert!((first - second).abs() <= 1e-6 * first.abs(), "{command}: {figure} was {first}, and is {second}");
        }
    }
}

#[test]
fn sound_rulebooks_come_out_clean_though_training_and_crafting_cost_gold() {
    assert_eq!(named(&findings("sound_village.md")), [""; 0]);
    assert_eq!(named(&findings("sound_harbour.md")), [""; 0]);
    assert!(
        folder().run(&["audit", "sound_village"]).success().starts_with("The audit found nothing broken in the 5 ")
    );
}

#[test]
fn each_planted_fault_is_found_and_its_command_reproduces_it() {
    let found = findings("my brews/faulty_town.md");
    assert_eq!(
        named(&found),
        [
            "dominates modelling+labour",
            "loses_money busking",
            "money_loop dig+smelt+sell_ingot",
            "never_finishes decipher",
            "outlier enchant",
            "rule_error gossip",
            "unbounded lending",
        ]
    );
    let stuck = found.iter().find(|finding| finding["kind"] == "never_finishes").unwrap();
    assert!(stuck["line"]["text"].as_str().unwrap().contains("check(arcana) >= 45"), "{}", stuck["line"]);
    reproduce(&found);
}

#[test]
fn another_game_is_audited_by_its_own_numbers_and_units() {
    let found = findings("faulty_harbour.md");
    assert_eq!(
        named(&found),
        ["failure_risk race", "money_loop buy_net+sell_net", "never_finishes raise_wreck", "sign_flip knucklebones"]
    );
    says(&found, "sign_flip", &["profitable at knack 4", "a tide"]);
    reproduce(&found);
}

#[test]
fn the_game_masters_rules_have_their_known_faults() {
    let found = findings("game_master");
    says(&found, "never_finishes", &["plate armour"]);
    says(&found, "never_finishes", &["legendary", "below Intelligence 20"]);
    says(&found, "outlier", &["legendary", "210 weeks", "50 weeks"]);
    says(&found, "payback", &["Buy rod", "repays in"]);
    assert!(found.len() <= 8, "{:#?}", named(&found));
    reproduce(&found);
}

#[test]
fn the_other_built_in_rulebooks_have_their_known_faults() {
    let found = findings("careless_whisper");
    says(&found, "dominates", &["Pit fighting pays 5.5 times what work does"]);
    says(&found, "sign_flip", &["Gambling turns profitable at +6"]);
    says(&found, "money_loop", &["Craft magic item", "egendary", "pays 3,4"]);
    reproduce(&found);
    let found = findings("tiered");
    says(&found, "unbounded", &["crime", "preparation"]);
    assert!(!named(&found).iter().any(|it| it.starts_with("money_loop")), "{:#?}", named(&found));
    says(&findings("caelfall"), "failure_risk", &["flaw", "45%"]);
}

#[test]
fn a_finding_says_which_ruling_it_turns_on() {
    let rules = "```downtime\nruling toll = 12 gp\n  because \"Unsaid.\"\n  plausible 5 gp to 15 gp\n\n\
                 activity carting for income\n  spend 1 week costing toll\n  earn 10 gp\n```\n";
    let folder = Folder::new().with("roads.md", rules);
    let flip = &folder.run(&["audit", "roads.md", "--json"]).json()["findings"][0]["robustness"]["flips"][0];
    assert_eq!((&flip["ruling"], &flip["when"]), (&"toll".into(), &"below".into()));
    assert_eq!(
        folder.run(&["audit", "roads.md", "--ruling", "toll=5 gp", "--json"]).json()["findings"],
        Value::Array(vec![])
    );
}

#[track_caller]
fn findings_in(rules: &str) -> Vec<Value> {
    let found = Folder::new().with("rules.md", rules).run(&["audit", "rules.md", "--json"]).json();
    found["findings"].as_array().unwrap().clone()
}

#[test]
fn a_row_is_out_of_reach_of_a_roll_that_passes_through_variables() {
    let rules = "## Finds\n| Roll | Value |\n|-|-|\n| 2-8 | 6 gp |\n| 9-13 | 12 gp |\n| 14-15 | 20 gp |\n\n```downtime\n\
                 activity search for income\n  spend 1 week\n  edge = count(proficient(perception))\n  \
                 roll = 2d6 + edge\n  earn finds[roll].value\n```";
    says(&findings_in(rules), "unreachable", &["14-15", "above 13"]);
}

#[test]
fn a_loop_that_needs_its_own_goods_to_begin_is_found() {
    let rules = "```downtime\nstock wax\nstock candle\nactivity dip: use 2 of wax; gain candle\n\
                 activity melt: use candle; gain d4 + 1 of wax\nactivity sell: use candle; earn 3 gp\n```";
    says(&findings_in(rules), "money_loop", &["Melt, then dip, then sell", "no time at all"]);
}

#[test]
fn a_loop_is_found_in_uneven_batches_and_in_one_member_of_a_family() {
    let uneven =
        "```downtime\nstock salt\nactivity buy: pay 90 gp; gain 100 of salt\nactivity sell: use salt; earn 1 gp\n```";
    says(&findings_in(uneven), "money_loop", &["Buy, then sell"]);
    let family = "## Toys\n| Toy | Nails | Scrap |\n|-|-|-|\n| Top | 2 | 1 |\n| Cart | 5 | 7 |\n\n```downtime\nstock nail\nstock made\n\
                  activity build\n  option toy = top from toys\n  use toys[toy].nails of nail\n  gain made[toy]\n\
                  activity smash\n  option toy = top from toys\n  use 1 of made[toy]\n  gain toys[toy].scrap of nail\n\
                  activity sell: use nail; earn 1 gp\n```";
    says(&findings_in(family), "money_loop", &["toy: cart"]);
}

#[test]
fn a_slip_in_a_table_that_no_rule_reads_is_a_minor_point() {
    let rules = "## Gossip\n| d6 | News |\n|-|-|\n| 1-2 | Rain |\n| 4-6 | Wolves |\n\n```downtime\n\
                 activity work for income: spend 1 week; earn 2d6 gp\n```";
    let found = findings_in(rules);
    says(&found, "table_slip", &["Gossip", "no row for 3"]);
    assert_eq!(found[0]["severity"], "minor");
}

#[test]
fn a_choice_is_not_saved_by_making_a_rare_failure_a_little_rarer() {
    let rules = "## Nets\n| Net | Hire | Risk |\n|-|-|-|\n| Plain | 1 gp | 2% |\n| Fine | 5 gp | 1% |\n\n```downtime\nfailure torn\n\
                 activity trawl for income\n  option net = plain from nets\n  spend 1 week costing nets[net].hire\n  \
                 earn 2d8 gp\n  if chance(nets[net].risk): tally torn\n```";
    says(&findings_in(rules), "dominates", &["fine was never the best"]);
    assert_eq!(named(&findings_in(&rules.replace("| 1% |", "| 0% |"))), [""; 0]);
}

#[test]
fn the_report_has_every_part_and_the_same_bytes_on_any_number_of_threads() {
    let report = |threads| {
        let folder = folder();
        let flags = ["--json", "--report", "out.html", "--data", "out.csv", "--threads", threads];
        let json = folder.run(&[&["audit", "my brews/faulty_town.md"], &flags[..]].concat()).success();
        [json, folder.read("out.html"), folder.read("out.csv")]
    };
    let one = report("1");
    assert!(one == report("3"));
    for part in ["The activities at a glance", "As characters grow", "Xanathar", "Findings", "Method"] {
        assert!(one[1].contains(part), "{part} is missing");
    }
}

#[test]
fn an_income_that_gains_a_stock_shows_the_gold_of_one_attempt() {
    let rules =
        "```downtime\nstock fame\nactivity busk for income\n  spend 1 week\n  earn (d4 + fame) gp\n  gain fame\n```\n";
    let folder = Folder::new().with("r.md", rules);
    folder.run(&["audit", "r.md", "--report", "audit.md"]).success();
    assert!(folder.read("audit.md").contains("1 to 4 gp"));
}

const TOWN: &str = include_str!("../cases/audit/sound_town.md");

/// Some text of the sound town, a slip in its place, and the kind and activity of the finding that leads.
const SLIPS: [(&str, &str, &str); 30] = [
    ("| 35 gp |", "| 350 gp |", "out_of_order busk"),
    ("| 15 gp |", "| 15 sp |", "out_of_order busk"),
    ("| 8 gp  |\n| 13–18     | 15 gp |", "| 15 gp |\n| 13–18     | 8 gp  |", "out_of_order busk"),
    ("19–24     | 24 gp |\n| 25+ ", "19–44     | 24 gp |\n| 45+ ", "unreachable busk"),
    ("| 16 gp   |", "| 160 gp  |", "out_of_order clerk"),
    ("| 21 gp   |", "| 2 gp   |", "out_of_order clerk"),
    ("| 3 gp | 3 ", "| 30 gp | 3 ", "loses_money trap"),
    ("edge >= 10", "edge <= 10", "out_of_order trap"),
    ("earn 22 gp", "earn 220 gp", "dominates trap"),
    ("caught; pay 10 gp", "caught; earn 30 gp", "out_of_order pilfer"),
    ("2: earn 40 gp", "2: earn 140 gp", "dominates pilfer"),
    ("to 100 gp\n  spend 1 week costing stake", "or more\n  spend 1 week costing stake / 2", "unbounded dice"),
    ("stake * 1.5", "stake * 15", "money_loop dice"),
    ("complication; pay 5 gp", "complication; earn 15 gp", "out_of_order fish"),
    ("2d6 gp + net", "2d6 sp + net", "dominates fish"),
    ("costing 60 gp", "costing 6000 gp", "payback buy_net"),
    ("costing 60 gp", "costing 6 sp", "payback buy_net"),
    ("  requires net == 0, \"has one\"\n", "", "unbounded buy_net"),
    ("1 day costing 60 gp", "1 day; earn 60 gp", "money_loop buy_net"),
    ("1 day\n  earn 20 gp", "1 day\n  earn 200 gp", "money_loop buy_vials+gather+brew+sell_tonic"),
    ("costing 8 gp", "costing 800 gp", "loses_money buy_vials+gather+brew+sell_tonic"),
    ("  use tonic\n", "  requires tonic >= 1\n", "stock sell_tonic"),
    ("gain 4 of vial", "gain 4 of herb", "stock brew"),
    ("| 110 gp ", "| 11 gp ", "table_slip paint"),
    ("| 30 days", "| 30 weeks", "table_slip paint"),
    ("10 - modifier", "10 + modifier", "out_of_order train"),
    ("10 - modifier", "10 - 2 * modifier", "outlier train"),
    ("  gain rewarded\n", "", "money_loop claim_reward"),
    ("  spend 1 week\n  earn stipends", "  earn stipends", "money_loop clerk"),
    ("].stipend", "].stipend + rewarded * 1 gp; gain rewarded", "unbounded clerk"),
];

fn faults(folder: &Folder, arguments: &[&str]) -> Vec<Value> {
    let audit = folder.run(&[&["audit", "--json"], arguments].concat()).json();
    audit["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "minor").cloned().collect()
}

#[test]
fn each_slip_in_a_sound_rulebook_is_found() {
    assert_eq!(named(&faults(&Folder::new().with("town.md", TOWN), &["town.md"])), [""; 0]);
    for (sound, slip, expected) in SLIPS {
        let found = faults(&Folder::new().with("town.md", TOWN.replacen(sound, slip, 1)), &["town.md"]);
        assert!(named(&found[..found.len().min(1)]).concat().starts_with(expected), "{slip}: {:?}", named(&found));
    }
}

#[test]
fn the_cures_are_saved_as_a_house_rule_that_passes_its_own_audit() {
    let slips = [0, 11, 15, 21, 28].map(|place| SLIPS[place]);
    let town = slips.iter().fold(TOWN.to_owned(), |town, (sound, slip, _)| town.replacen(sound, slip, 1));
    let folder = Folder::new().with("town.md", town);
    let found = faults(&folder, &["town.md", "--write", "mended.md"]);
    assert!(found.len() == slips.len() && found.iter().all(|it| it["cure"]["house_rule"].is_string()), "{found:#?}");
    assert_eq!(named(&faults(&folder, &["mended.md"])), [""; 0]);
    faults(&folder, &["town.md", "--write", "one.md", "--cure", "1"]);
    assert_eq!(faults(&folder, &["one.md"]).len(), slips.len() - 1);
    assert!(folder.run(&["audit", "town.md", "--write", "x.md", "--cure", "99"]).refusal().contains("no finding 99"));
}

#[test]
fn a_loop_that_no_command_can_play_comes_with_a_scenario_that_does() {
    let (sound, slip, _) = SLIPS[19];
    let folder = Folder::new().with("town.md", TOWN.replacen(sound, slip, 1));
    let run = &faults(&folder, &["town.md"])[0]["evidence"][0];
    let again = folder.with("s.toml", run["scenario"].as_str().unwrap()).run(&["run", "s.toml", "--json"]).json();
    // A tonic takes a quarter of a day for its vial, three for herbs, four to brew and one to sell.
    for pay in [&run["result"], &again["cases"][0]].map(|it| it["gold_per_week"]["mean"].as_f64().unwrap()) {
        assert!((pay / (198.0 * 7.0 / 8.25) - 1.0).abs() < 0.01, "{pay}");
    }
}

fn audited(rules: &str) -> Vec<Value> {
    let wage = "activity sweep for income\n  spend 1 week\n  earn 9 gp";
    faults(&Folder::new().with("r.md", format!("```downtime\n{rules}\n{wage}\n```\n")), &["r.md"])
}

#[test]
fn a_roll_that_is_tested_in_bands_is_judged_band_by_band() {
    let rules = |middle: &str| {
        format!(
            "activity shear for income\n  spend 1 week\n  skill = check(nature)\n  if skill < 8: earn 6 gp\n  \
             else if skill >= 8 and skill {middle}: earn 9 gp\n  else if skill > 16: earn 15 gp"
        )
    };
    assert_eq!(named(&audited(&rules("<= 16"))), [""; 0]);
    says(&audited(&rules("< 15")), "out_of_order", &["on 15 to 16 it pays nothing"]);
}

#[test]
fn a_kind_of_stock_that_nothing_gives_is_found() {
    let rules = |metals: &str| {
        format!(
            "stock ore\nactivity mine\n  option seam = tin from tin, lead\n  spend 5 days\n  gain ore[seam]\n\
             activity smelt\n  option metal = tin from {metals}\n  use ore[metal]\n  spend 2 days\n  earn 10 gp"
        )
    };
    assert_eq!(named(&audited(&rules("tin, lead"))), [""; 0]);
    says(&audited(&rules("tin, lead, zinc")), "stock", &["zinc", "no activity gives any"]);
}

#[test]
fn a_project_that_needs_more_than_can_be_held_is_found() {
    let rules = |shed: u32| {
        format!(
            "stock planks\nstock decks\nactivity saw\n  spend 1 week\n  planks = min(planks + d6, {shed})\n\
             activity lay_deck\n  requires decks < 3\n  use 10 * (decks + 1) of planks\n  spend 1 week\n  gain decks"
        )
    };
    assert_eq!(named(&audited(&rules(30))), [""; 0]);
    let found = audited(&rules(25));
    says(&found, "never_finishes", &["after 2 attempts for want of planks"]);
    assert!(found[0]["cure"].is_object(), "{found:#?}");
}

#[test]
fn a_loop_is_found_at_the_largest_batch_that_can_be_bought() {
    let rules = "stock salt\nactivity buy\n  option sacks = 1 from 1, 40\n  spend 1 day costing 5 gp + sacks * 4 gp\n  \
                 gain sacks of salt\nactivity sell\n  requires salt >= 1\n  load = salt\n  use load of salt\n  \
                 spend 1 day\n  earn load * 5 gp";
    says(&audited(rules), "money_loop", &["pays 123 gp a week"]);
}
