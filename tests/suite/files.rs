//! Only what downtime wrote is replaced, and work that fails or is interrupted leaves nothing behind.

use std::fs;

use crate::support::{Folder, MINE};

const RUN: [&str; 4] = ["run", "mine.dig", "--trials", "50"];
/// Each kind of file, with the flags that write it.
const WRITTEN: [(&str, &[&str]); 9] = [
    ("a.html", &["--report", "a.html"]),
    ("a.pdf", &["--report", "a.pdf"]),
    ("a.md", &["--report", "a.md"]),
    ("a.md", &["--report", "a.md", "--homebrewery"]),
    ("a-charts/01-distribution.svg", &["--report", "a.md"]),
    ("c/01-distribution.svg", &["--charts", "c"]),
    ("c/01-distribution.png", &["--charts", "c"]),
    ("a.csv", &["--data", "a.csv"]),
    ("a.parquet", &["--data", "a.parquet"]),
];

fn folder() -> Folder {
    Folder::new().with("mine.md", MINE)
}

fn names_in(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn assert_survives(name: &str, contents: impl AsRef<[u8]>, flags: &[&str]) {
    let folder = folder().with(name, &contents);
    let before = names_in(&folder);
    let output = folder.run(&[&RUN[..], flags].concat());
    assert!(output.status == Some(2) && output.stderr.contains("downtime did not write"), "{name}: {output:?}");
    assert!(fs::read(folder.path(name)).unwrap() == contents.as_ref() && names_in(&folder) == before, "{name}");
}

fn written(name: &str, flags: &[&str]) -> String {
    let folder = folder();
    folder.run(&[&RUN[..], flags].concat()).success();
    folder.read(name)
}

#[test]
fn a_designers_own_file_of_any_kind_survives() {
    WRITTEN.iter().for_each(|(name, flags)| assert_survives(name, "my own work\n", flags));
}

#[test]
fn an_earlier_output_of_any_kind_is_replaced() {
    for (name, flags) in WRITTEN {
        let folder = folder();
        let after = |seed| {
            folder.run(&[&RUN[..], flags, &[seed]].concat()).success();
            fs::read(folder.path(name)).unwrap()
        };
        assert!(after("--seed=1") != after("--seed=2"), "{name}");
    }
}

#[test]
fn a_report_that_was_edited_or_quoted_is_the_designers() {
    for (name, flags) in [WRITTEN[0], WRITTEN[2], WRITTEN[5]] {
        let ours = written(name, flags);
        let mark = ours.lines().find(|line| line.contains("Written by downtime")).unwrap();
        assert_survives(name, ours.replacen(" gp", " gold", 1), flags);
        assert_survives(name, format!("# My notes\n\nIts reports end with:\n\n{mark}\n"), flags);
    }
}

#[test]
fn a_report_is_still_ours_with_other_line_ends() {
    let (name, flags) = WRITTEN[0];
    folder().with(name, written(name, flags).replace('\n', "\r\n")).run(&[&RUN[..], flags].concat()).success();
}

#[test]
fn a_published_report_is_replaced() {
    let (name, flags) = WRITTEN[0];
    let published = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/reports/fishing.html")).unwrap();
    folder().with(name, published).run(&[&RUN[..], flags].concat()).success();
}

#[test]
fn the_data_of_each_command_replaces_that_of_another() {
    let folder = folder().with("old/mine.md", MINE.replace("10 gp", "20 gp"));
    for data in ["a.csv", "a.parquet"] {
        for command in [
            &["run", "mine.md", "--trials=50"][..],
            &["run", "mine.md", "--trials=50", "--each-trial"],
            &["trace", "mine.dig"],
            &["sweep", "mine.dig", "--vary=str=8..9", "--vary=seam"],
            &["tune", "mine.dig", "--vary=upkeep", "--target=gold_per_week = 5 gp"],
            &["best", "mine.dig", "--trials=50"],
            &["audit", "mine.md", "--trials=50"],
            &["compare", "mine.md", "--class=rogue", "--level=3", "--trials=50"],
            &["compare", "old/mine.md", "mine.md", "--class=rogue", "--level=3", "--trials=50"],
            &RUN,
        ] {
            folder.run(&[command, &["--data", data]].concat()).success();
        }
    }
}

#[test]
fn a_data_file_is_the_designers_once_one_byte_is_changed() {
    for (name, flags) in [WRITTEN[7], WRITTEN[8], ("a.csv", &["--data", "a.csv", "--each-trial"])] {
        let (folder, command) = (folder(), [&RUN[..], flags].concat());
        folder.run(&command).success();
        let (mut bytes, written_at) = (fs::read(folder.path(name)).unwrap(), folder.path(name).metadata().unwrap());
        *bytes.iter_mut().rfind(|byte| byte.is_ascii_digit()).unwrap() ^= 1;
        let folder = folder.with(name, &bytes);
        assert!(folder.run(&command).refusal().contains("has been changed since"), "{name}");
        // Some programs put the old time back after they save.
        let file = fs::File::options().write(true).open(folder.path(name)).unwrap();
        file.set_modified(written_at.modified().unwrap()).unwrap();
        folder.run(&command).refusal();
        assert!(fs::read(folder.path(name)).unwrap() == bytes, "{name}");
    }
}

#[test]
fn a_designers_csv_with_our_columns_survives() {
    let own = "day,purse,begins,what,file,line,rule\n1.5,20.0,true,my own note,,,\n";
    assert_survives("a.csv", own, WRITTEN[7].1);
}

#[test]
fn each_trial_of_a_case_that_cannot_start_is_a_table_with_no_rows() {
    let folder = folder();
    folder.run(&["run", "mine.shore_up", "--level=11", "--each-trial", "--data=a.csv"]).success();
    assert_eq!(folder.read("a.csv"), "character,strategy,trial\n");
}

#[test]
fn a_tuned_house_rule_is_replaced_by_neither_another_nor_a_report() {
    let folder = folder();
    let tune = |target| folder.run(&["tune", "mine.dig", "--vary=upkeep", target, "--write=a.md"]);
    tune("--target=gold_per_week = 4 gp").success();
    let first = folder.read("a.md");
    tune("--target=gold_per_week = 4 gp").success();
    assert!(tune("--target=gold_per_week = 5 gp").refusal().contains("is there already"));
    assert_eq!(folder.read("a.md"), first);
    assert_survives("a.md", &first, WRITTEN[2].1);
}

#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let folder = folder();
    fs::hard_link(folder.path("mine.md"), folder.path("hard.md")).unwrap();
    let mut names = vec!["./mine.md", "missing/../mine.md", "hard.md"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("mine.md", folder.path("soft.html")).unwrap();
        std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
        names.extend(["soft.html", "here/mine.md"]);
    }
    for name in names {
        assert!(folder.run(&[&RUN[..], &["--report", name]].concat()).refusal().contains("an input"), "{name}");
    }
    assert_eq!(folder.read("mine.md"), MINE);
}

#[test]
fn an_unknown_ending_is_refused_with_the_known_ones_and_makes_no_folder() {
    let folder = folder();
    let refusal = folder.run(&[&RUN[..], &["--report", "new/a.html", "--report", "new/a.docx"]].concat()).refusal();
    assert!(refusal.contains("its ending names no format") && refusal.contains(".html, .pdf or .md"), "{refusal}");
    assert_eq!(names_in(&folder), ["mine.md"]);
}

#[test]
fn a_new_rulebook_whose_scenario_cannot_be_written_leaves_nothing() {
    let folder = Folder::new();
    // With `.md` this name just fits, and with `.toml` it is too long.
    folder.run(&["new", &format!("deep/er/{}", "a".repeat(252))]).refusal();
    assert!(names_in(&folder).is_empty());
}

#[test]
fn an_example_can_be_copied_again_until_it_is_edited() {
    let (folder, copy) = (Folder::new(), ["examples", "fishing", "--write", "."]);
    folder.run(&copy).success();
    folder.run(&copy).success();
    assert!(folder.with("fishing.toml", "mine").run(&copy).refusal().contains("is there already"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_while_writing_leaves_no_file_and_no_folder() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    for (signal, number) in [("-INT", 2), ("-TERM", 15)] {
        let folder = Folder::new().with("coin.md", "```downtime\nactivity toss\n  spend 1 day\n  earn d2 gp\n```");
        let flags = ["--trials=20000000", "--each-trial", "--data=out/a.csv", "--report=out/a.html"];
        let mut command = folder.command(&[&["run", "coin.md"][..], &flags].concat());
        let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while fs::read_dir(folder.path("out")).map_or(0, Iterator::count) < 2 && run.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        Command::new("sh").args(["-c", &format!("kill {signal} {}", run.id())]).status().unwrap();
        assert_eq!(run.wait().unwrap().signal(), Some(number));
        assert_eq!(names_in(&folder), ["coin.md"]);
    }
}

#[test]
fn a_csv_holds_no_control_character() {
    let plan = "[characters.\"Vex\\u001b[31m\\u0007\\u009b\\r\\nred\"]\n[strategies.s]\nsteps = ['mine.dig']\n";
    let folder = folder().with("plan.toml", plan);
    folder.run(&["run", "plan.toml", "--trials=5", "--data=a.csv"]).success();
    assert!(folder.read("a.csv").contains("\nVex [31m    red,s,"), "{:?}", folder.read("a.csv"));
}

#[test]
fn no_eight_bit_escape_reaches_the_terminal() {
    let plan = "[characters.\"Vex\\u009b31m\"]\n[strategies.s]\nsteps = ['mine.dig']\n";
    let folder = folder().with("plan.toml", plan).with("bad.toml", "trials = \"\u{9b}31m\"");
    let json = folder.run(&["run", "plan.toml", "--trials=5", "--json"]).success();
    let sheet = folder.run(&["character", "plan.toml"]).success();
    assert!(![&*json, &sheet, &folder.run(&["run", "bad.toml"]).refusal()].concat().contains('\u{9b}'));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["cases"][0]["character"], "Vex\u{9b}31m");
    assert!(sheet.to_lowercase().contains("\"vex\\u009b31m\""), "{sheet}");
}
