//! A scenario's `[[analyses]]`, through the binary.

use crate::support::{Folder, MINE};

const PLAN: &str = r#"title = "The mine"
author = "The foreman"
horizon = "4 weeks"
trials = 200
[strategies.digging]
steps = ["mine.dig"]
"#;
const SWEEP: &str = r#"[[analyses]]
ask = "sweep"
heading = "Does strength matter?"
notes = "It <b>ought</b> to."
vary = "str=8, 18"
with = { seam = "Rich Vein" }
"#;

/// The scenario is in a folder of its own, so that its paths differ from those that are typed.
fn folder(analyses: &str) -> Folder {
    Folder::new().with("book/mine.md", MINE).with("book/plan.toml", format!("{PLAN}{analyses}"))
}

#[test]
fn each_analysis_gives_what_its_command_would_and_leaves_the_cases_as_they_were() {
    let other = "[[analyses]]\nask = \"run\"\nof = \"mine.dig\"\nexact = true\nhorizon = \"1 week\"\n";
    let (plain, asking) = (folder(""), folder(&format!("{SWEEP}{other}")));
    let mut whole = asking.run(&["run", "book/plan.toml", "--json", "--level", "5", "--seed", "3"]).json();
    let analyses = whole.as_object_mut().unwrap().shift_remove("analyses").unwrap();
    assert_eq!(whole, plain.run(&["run", "book/plan.toml", "--json", "--level", "5", "--seed", "3"]).json());
    let sweep =
        ["sweep", "book/plan.toml", "--json", "--level=5", "--seed=3", "--vary=str=8, 18", "--with=seam=Rich Vein"];
    assert_eq!(analyses[0]["result"], plain.run(&sweep).json());
    let run = ["run", "book/mine.dig", "--json", "--exact", "--seed=3", "--horizon", "1 week"];
    assert_eq!(analyses[1]["result"], plain.run(&run).json());
}

#[test]
fn the_analyses_make_one_document_with_one_glossary_and_one_method() {
    let folder = folder(&format!("{SWEEP}[[analyses]]\nask = \"best\"\n"));
    let printed = folder.run(&["run", "book/plan.toml", "--report", "all.html"]).success();
    assert!(printed.contains("Does strength matter?"), "{printed}");
    let page = folder.read("all.html");
    for once in [
        "<h1>The mine</h1>",
        "The foreman",
        "Does strength matter?</h2>\n<p class=\"notes\">It &lt;b&gt;ought&lt;/b&gt; to.</p>",
        "What would a cunning player do?</h2>",
        "Words used here</h",
        "Method</h",
        "<code>downtime run book/plan.toml</code>",
    ] {
        assert_eq!(page.matches(once).count(), 1, "{once}");
    }
}

#[test]
fn a_mistake_in_an_analysis_is_shown_on_its_own_line() {
    for (lines, message, line) in [
        ("heading = \"A\"", "this analysis asks nothing", 7),
        ("ask = \"sweeep\"", "did you mean `sweep`?", 8),
        ("ask = \"sweep\"", "`sweep` needs a `vary`", 8),
        ("ask = \"audit\"", "this audit names no rulebook", 8),
        ("ask = \"sweep\"\nvery = \"str=8..9\"", "did you mean `vary`?", 9),
        ("ask = \"sweep\"\nvary = \"upkep=1 gp, 2 gp\"", "upkeep", 9),
        ("ask = \"best\"\nmax_risk = \"200%\"", "write a chance from 0% to 100%", 9),
        ("ask = \"run\"\nreport = \"other.html\"", "a scenario cannot set `report`", 9),
        ("ask = \"run\"\nof = \"missing.toml\"", "missing.toml", 9),
    ] {
        let refusal = folder(&format!("[[analyses]]\n{lines}\n")).run(&["run", "book/plan.toml"]).refusal();
        assert!(refusal.contains(message) && refusal.contains(&format!("plan.toml:{line}:")), "{refusal}");
    }
}

#[test]
fn check_reads_the_analyses_and_the_schema_offers_their_keys() {
    let folder = folder("[[analyses]]\nask = \"tune\"\nvary = \"upkeep\"\n");
    let output = folder.run(&["check", "book/plan.toml"]);
    assert!(output.status == Some(1) && output.stdout.contains("`tune` needs a `target`"), "{output:?}");
    let keys = &folder.run(&["schema"]).json()["properties"]["analyses"]["items"]["properties"];
    assert!(keys["max_risk"].is_object() && keys["write"].is_null());
}

#[test]
fn a_scenario_that_asks_for_itself_is_answered_once_more_and_no_further() {
    let folder = folder("[[analyses]]\nask = \"run\"\nof = \"plan.toml\"\n");
    let whole = folder.run(&["run", "book/plan.toml", "--json"]).json();
    let inner = &whole["analyses"][0]["result"];
    assert!(inner["cases"] == whole["cases"] && inner["analyses"].is_null());
}

#[test]
fn a_target_that_an_analysis_cannot_meet_fails_the_run() {
    let folder = folder("[[analyses]]\nask = \"tune\"\nvary = \"str=8..10\"\ntarget = \"gold_per_week >= 900 gp\"\n");
    assert_eq!(folder.run(&["run", "book/plan.toml"]).status, Some(1));
}

#[test]
fn the_example_with_analyses_runs() {
    let whole = Folder::new().run(&["run", "fish_prices", "--json", "--trials", "3000"]).json();
    assert_eq!(whole["analyses"][1]["result"]["met"], true);
}

/// The lines of the errors that `check` finds in a scenario for [`MINE`].
fn faulty_lines(scenario: &str) -> Vec<u64> {
    let checked = Folder::new().with("mine.md", MINE).with("s.toml", scenario).run(&["check", "s.toml", "--json"]);
    let found: serde_json::Value = serde_json::from_str(&checked.stdout).unwrap();
    let problems = found["files"][0]["problems"].as_array().unwrap();
    assert!(problems.iter().all(|problem| problem["file"] == "s.toml"), "{found}");
    problems.iter().map(|problem| problem["line"].as_u64().unwrap()).collect()
}

#[test]
fn check_finds_every_mistake_in_a_scenario_at_once() {
    let scenario = "horizon = '3 gp'\nsead = 2\n[characters.a]\nlevel = 99\n[strategies.s]\n\
                    steps = [{ do = 'Mine.dig', with = { seam = 'wide' } }]\nuntil = 'gold > 2 days'\n\
                    [[targets]]\nexpect = 'gold_per_week > 3 days'";
    assert_eq!(faulty_lines(scenario), [1, 2, 4, 6, 7, 9]);
}

#[test]
fn check_finds_the_unknown_names_and_files_of_each_analysis() {
    let scenario = "[strategies.s]\nsteps = ['mine.dig']\n[[analyses]]\nask = 'sweep'\nvary = 'levl=1..3'\n\
                    [[analyses]]\nask = 'audit'\nof = 'gone.md'\n[[analyses]]\nask = 'sweep'\nvary = 'level=1..40'\n\
                    [[analyses]]\nask = 'best'\n[[analyses]]\nask = 'audit'\nof = 'mine.md'\n\
                    [[analyses]]\nask = 'compare'\nof = 'mine.md'\n\
                    [[analyses]]\nask = 'tune'\nvary = 'upkeep'\ntarget = 'gold > 1 gp'";
    assert_eq!(faulty_lines(scenario), [5, 8, 11]);
}

#[test]
fn advice_names_a_flag_on_the_command_line_and_a_key_in_a_scenario() {
    let typed = folder("").run(&["sweep", "book/plan.toml", "--vary=str", "--vary=dex", "--vary=con"]).refusal();
    let written = folder("[[analyses]]\nask = 'sweep'\nvary = ['str', 'dex', 'con']\n").run(&["run", "book/plan.toml"]);
    assert!(typed.contains("give `--vary` once or twice"), "{typed}");
    assert!(written.refusal().contains("give `vary` once or twice"));
}
