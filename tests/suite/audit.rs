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
        let command = evidence["command"].as_str().unwrap();
        let pieces = command.split('"').enumerate();
        let words =
            pieces.flat_map(|(at, piece)| if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
        let again = folder().run(&words.skip(1).chain(["--json"]).collect::<Vec<_>>()).json();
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
            "outlier modelling",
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
    says(&found, "loses_money", &["lure", "loses 23"]);
    says(&found, "failure_risk", &["legendary", "90%"]);
    assert!(found.len() <= 8, "{:#?}", named(&found));
    reproduce(&found);
}

#[test]
fn the_other_built_in_rulebooks_have_their_known_faults() {
    let found = findings("careless_whisper");
    says(&found, "dominates", &["pit fighting", "work", "no stake"]);
    says(&found, "sign_flip", &["gambling turns profitable at +6"]);
    says(&found, "money_loop", &["craft magic item", "legendary", "makes 3,4"]);
    reproduce(&found);
    let found = findings("tiered");
    says(&found, "unbounded", &["crime", "preparation"]);
    assert!(
        !named(&found).iter().any(|it| it.starts_with("money_loop") && it.contains("work")),
        "{:#?}",
        named(&found)
    );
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
    for part in ["The activities at a glance", "As characters grow", "xanathar", "Findings", "Method"] {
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
