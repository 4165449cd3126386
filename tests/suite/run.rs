//! `downtime run`, as a designer uses it.

use std::process::Stdio;

use crate::support::{Folder, MINE};

const PLAN: &str = r#"horizon = "4 weeks"
trials = 20_000
rulebooks = ["mine.md"]

[characters.dora]
str = 16

[strategies.dig]
steps = [{ do = "mine.dig", with = { seam = "Rich Vein" } }]
"#;

fn folder() -> Folder {
    Folder::new().with("mine.md", MINE).with("plan.toml", PLAN)
}

fn exact_case(folder: &Folder, arguments: &[&str]) -> serde_json::Value {
    folder.run(&[&["run", "--json", "--exact"], arguments].concat()).json()["cases"][0].take()
}

#[track_caller]
fn assert_gold(case: &serde_json::Value, expected: f64) {
    let gold = case["gold"]["mean"].as_f64().unwrap();
    assert!((gold - expected).abs() < 1e-9, "{gold} is not {expected}");
}

#[test]
fn a_scenario_reads_its_rulebooks_from_its_own_folder() {
    let folder = Folder::new().with("game/mine.md", MINE).with("game/plan.toml", PLAN);
    // At +3 against DC 11, 13 faces in 20 earn 40 gp, and each week costs 1 gp.
    assert_gold(&exact_case(&folder, &["game/plan.toml"]), 4.0 * (0.65 * 40.0 - 1.0));
}

#[test]
fn flags_give_the_same_case_as_a_scenario() {
    let flags = ["mine.dig", "--with", "seam=rich vein", "--str", "16", "--horizon", "4 weeks"];
    assert_eq!(exact_case(&folder(), &flags)["gold"], exact_case(&folder(), &["plan.toml"])["gold"]);
}

#[test]
fn flags_override_a_scenario() {
    let flags = ["plan", "--proficient", "Athletics", "--bonus", "all=1", "--ruling", "upkeep=2 gp", "--times", "3"];
    assert_gold(&exact_case(&folder(), &flags), 3.0 * (0.8 * 40.0 - 2.0));
}

#[test]
fn a_lifestyle_is_a_name_or_an_amount() {
    for price in ["lifestyle=Modest", "lifestyle=1 gp", "lifestyle=7 gp per week"] {
        assert_gold(&exact_case(&folder(), &["plan.toml", "--price", price]), 100.0 - 28.0);
    }
}

#[test]
fn an_income_runs_for_a_year_and_anything_else_once() {
    let result = folder().run(&["run", "mine.md", "--json", "--trials", "10"]).json();
    let days: Vec<_> = result["cases"].as_array().unwrap().iter().map(|case| case["days"]["mean"].as_f64()).collect();
    assert_eq!(days, [Some(364.0), Some(3.0)]);
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = folder();
    let run =
        |threads, seed| folder.run(&["run", "plan.toml", "--json", "--threads", threads, "--seed", seed]).success();
    let one = run("1", "5");
    assert_eq!([&run("2", "5"), &run("7", "5")], [&one, &one]);
    assert_ne!(run("1", "6").replace("\"seed\": 6", "\"seed\": 5"), one);
}

#[test]
fn a_precision_sets_the_number_of_trials() {
    let result = folder().run(&["run", "plan.toml", "--json", "--precision", "0.1 gp"]).json();
    assert!(result["cases"][0]["gold"]["se"].as_f64().unwrap() * 1.96 <= 0.1);
}

#[test]
fn reports_charts_and_data_are_written_under_the_designers_title() {
    let folder = folder().with("plan.toml", format!("title = \"Down the mine\"\nauthor = \"A & B\"\n{PLAN}"));
    let output = folder.run(&["run", "plan.toml", "--report", "a.html", "--charts", "charts", "--data", "a.csv"]);
    assert_eq!(output.stderr, "Wrote a.html\nWrote charts\nWrote a.csv\n");
    assert!(output.success().starts_with("Down the mine\n"));
    assert!(folder.read("a.html").contains("A &amp; B"));
    assert_eq!(folder.read("a.csv").lines().count(), 2);
    assert!(folder.path("charts").read_dir().unwrap().count() >= 2);
    folder.run(&["run", "plan.toml", "--threads=1", "--report", "b.html"]).success();
    assert_eq!(folder.read("a.html"), folder.read("b.html"));
}

#[test]
fn a_row_for_each_trial_holds_the_trials_that_were_summarised() {
    let folder = folder();
    let result =
        folder.run(&["run", "mine.md", "--json", "--trials", "66000", "--data", "t.csv", "--each-trial"]).json();
    let csv = folder.read("t.csv");
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let gold = rows[0].iter().position(|name| *name == "gold").unwrap();
    assert_eq!((rows.len(), &rows[132_000][1..3]), (132_001, &["shore_up", "66000"][..]));
    assert_gold(
        &result["cases"][0],
        rows[1..=66_000].iter().map(|row| row[gold].parse::<f64>().unwrap()).sum::<f64>() / 66_000.0,
    );
}

#[test]
fn a_report_never_replaces_an_input() {
    let folder = folder();
    assert_eq!(
        folder.run(&["run", "plan.toml", "--report", "mine.md"]).refusal(),
        "error: cannot write mine.md: that would overwrite mine.md, an input. Choose another name\n"
    );
    assert_eq!(folder.read("mine.md"), MINE);
}

#[test]
fn a_closed_pipe_is_not_an_error_and_the_report_is_still_written() {
    let folder = folder();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command(&["run", "plan.toml", "--report", "a.html"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b"Wrote a.html\n"[..]));
}

#[test]
fn no_color_wins_over_forced_colour() {
    let folder = folder();
    let is_coloured = |no_color| {
        let mut command = folder.command(&["run", "plan.toml"]);
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([is_coloured(""), is_coloured("1")], [true, false]);
}

#[test]
fn watching_survives_a_mistake_and_a_missing_file_and_runs_again_on_a_save() {
    use std::io::{BufRead, BufReader};

    let folder = folder().with("mine.md", MINE.replace("earn", "eran"));
    let mut command = folder.command(&["run", "plan.toml", "--watch", "--data", "a.csv"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut next_run = || lines.by_ref().take_while(|line| !line.starts_with("Watching")).collect::<String>();
    let first = next_run();
    std::fs::remove_file(folder.path("mine.md")).unwrap();
    let missing = next_run();
    let _folder = folder.with("mine.md", format!("{MINE}\n"));
    let second = next_run();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.starts_with("error") && missing.contains("mine"), "{first}{missing}");
    assert_eq!(second, "Wrote a.csv");
}

#[test]
fn what_can_never_start_says_so_first() {
    let rules = "```downtime\nstock herb\nactivity brew for income\n  use herb\n  spend 1 week\n  earn 9 gp\n```";
    let said = Folder::new().with("rules.md", rules).run(&["run", "rules.md"]).success();
    assert!(said.contains("nothing is done, because brew cannot start: it needs more herb"), "{said}");
}

#[test]
fn a_lottery_is_not_called_a_sure_loss() {
    let lottery = |draw: &str| {
        let rules = format!(
            "```downtime\nactivity ticket for income\n  spend 1 week costing 1 gp\n  if {draw}: earn 10_000_000 gp\n```"
        );
        let arguments = ["run", "rules.md", "--horizon", "1 week", "--trials", "5000", "--ledger"];
        Folder::new().with("rules.md", rules).run(&arguments).success().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let solved = lottery("d1000 == 1 and d1000 == 1");
    for said in ["earns 9 gp a week", "solved exactly instead", "0.000001 10 gp"] {
        assert!(solved.contains(said), "{solved}");
    }
    let sampled = lottery("d1000000 == 1");
    assert!(sampled.contains("as it hangs on rare outcomes") && !sampled.contains("Every trial"), "{sampled}");
}
