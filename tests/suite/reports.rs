//! The files that an analysis writes, through the binary.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use pulldown_cmark::{Event, Options, Parser};

use crate::support::{Folder, MINE};

const NAMES: [&str; 5] = ["</svg><script>", "#import \"x\"", "{{wide", "=1+1", "Éowyn | 2d6*10"];

/// A scenario with a character of each awkward name.
fn folder() -> Folder {
    let cast: String =
        NAMES.iter().zip(8..).map(|(name, str)| format!("[characters.'{name}']\nstr = {str}\n")).collect();
    let plan = format!("horizon = \"4 weeks\"\ntrials = 200\n{cast}[strategies.digging]\nsteps = [\"mine.dig\"]\n");
    Folder::new().with("mine.md", MINE).with("plan.toml", plan)
}

fn written(flags: &[&str]) -> Folder {
    let folder = folder();
    folder.run(&[&["run", "plan.toml"], flags].concat()).success();
    folder
}

fn assert_has_every_name(text: &str) {
    NAMES.iter().for_each(|name| assert!(text.contains(name), "{name}"));
}

#[test]
fn awkward_names_stay_text_in_html_and_in_charts() {
    let folder = written(&["--report", "a.html", "--charts", "charts"]);
    for file in ["a.html", "charts/01-estimates.svg"] {
        let markup = folder.read(file);
        assert!(!markup.contains("<script"), "{file}");
        assert_has_every_name(&html_escape::decode_html_entities(&markup));
    }
    let png = png::Decoder::new(BufReader::new(std::fs::File::open(folder.path("charts/01-estimates.png")).unwrap()));
    assert_eq!(png.read_info().unwrap().info().width, 2160);
}

#[test]
fn awkward_names_stay_text_in_both_kinds_of_markdown() {
    for flags in [&["--report", "a.md"][..], &["--report", "a.md", "--homebrewery"]] {
        let source = written(flags).read("a.md");
        let texts = Parser::new_ext(&source, Options::ENABLE_TABLES).map(|event| match event {
            Event::Text(text) => text.to_string(),
            _ => "\n".to_owned(),
        });
        let text: String = texts.collect();
        NAMES.iter().for_each(|name| assert!(text.lines().any(|cell| cell == *name), "{name}"));
        // A bracket after a backslash is only text.
        assert!(!source.replace("\\<", "").contains("<script"));
        assert!(source.lines().all(|line| line == "{{wide" || !line.contains("{{wide")));
    }
}

#[test]
fn a_pdf_with_awkward_names_has_the_same_bytes_each_time() {
    let pdf = |threads| std::fs::read(written(&["--report", "a.pdf", threads]).path("a.pdf")).unwrap();
    let first = pdf("--threads=1");
    assert!(first.starts_with(b"%PDF") && first == pdf("--threads=3"));
}

#[test]
fn no_name_is_a_formula_in_a_spreadsheet() {
    for flags in [&["--data", "a.csv"][..], &["--data", "a.csv", "--each-trial"]] {
        let csv = written(flags).read("a.csv");
        for cell in ["</svg><script>", "\"#import \"\"x\"\"\"", "{{wide", "'=1+1", "Éowyn | 2d6*10"] {
            assert!(csv.contains(&format!("\n{cell},digging,")), "{cell}");
        }
    }
}

#[test]
fn a_run_that_fails_leaves_the_old_report_whole() {
    let folder = written(&["--report", "a.html", "--seed", "2"]).with("blocked", "a file");
    let old = folder.read("a.html");
    folder.run(&["run", "plan.toml", "--report", "a.html", "--report", "blocked/b.pdf"]).refusal();
    folder.run(&["run", "plan.toml", "--report", "a.html", "--with", "seam=none"]).refusal();
    assert_eq!(folder.read("a.html"), old);
}

#[test]
fn a_run_that_is_stopped_while_it_writes_leaves_the_old_report_or_the_new() {
    let folder = written(&["--report", "a.html", "--seed", "2"]);
    let mut command = folder.command(&["run", "plan.toml", "--report", "a.html", "--report", "a.pdf"]);
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The summary is printed just before the files are made.
    BufReader::new(run.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(folder.read("a.html").ends_with("</html>\n"));
}

#[test]
fn no_analysis_writes_its_report_over_the_rules() {
    let folder = folder();
    for command in [
        &["audit", "mine.md"][..],
        &["compare", "mine.md"],
        &["best", "mine.md"],
        &["sweep", "plan.toml", "--vary", "str=8..9"],
        &["tune", "mine.dig", "--vary", "upkeep", "--target", "gold_per_week = 5 gp"],
    ] {
        let refusal = folder.run(&[command, &["--report", "mine.md"]].concat()).refusal();
        assert!(refusal.contains("cannot write mine.md"), "{refusal}");
    }
    assert_eq!(folder.read("mine.md"), MINE);
}

#[test]
fn the_command_in_a_report_makes_the_same_report() {
    let folder = folder();
    folder.run(&["run", "plan.toml", "--level=3", "--threads=1", "--seed", "7", "--report", "a.md"]).success();
    let report = folder.read("a.md");
    let command = report.lines().find_map(|line| line.strip_prefix("downtime ")).unwrap();
    assert_eq!(command, "run plan.toml --seed 7 --level 3");
    folder.run(&[command.split(' ').collect(), vec!["--report", "a.md"]].concat()).success();
    assert!(folder.read("a.md") == report);
}

#[test]
fn a_character_of_a_rulebooks_own_class_is_printed() {
    let classes = "##### Stock classes\n| Class | str |\n|--|--|\n| Porter | 17 |\n";
    let folder = Folder::new().with("guild.md", format!("{MINE}\n{classes}"));
    let sheet = folder.run(&["character", "--rulebook", "guild.md", "--class", "porter"]).success();
    assert!(sheet.contains("str = 17"), "{sheet}");
}

#[test]
fn the_appendix_is_folded_in_a_web_page_and_printed_only_if_asked_for() {
    let folder = written(&["--report", "a.html", "--report", "a.md"]);
    assert!(folder.read("a.html").contains("<summary><h2"));
    assert!(folder.read("a.html").contains("Case by case") && !folder.read("a.md").contains("Case by case"));
    assert!(written(&["--report", "a.md", "--appendix"]).read("a.md").contains("Case by case"));
}

#[test]
fn sections_are_picked_in_the_scenario_and_a_flag_wins() {
    let plan = format!("sections = [\"failures\"]\n{}", folder().read("plan.toml"));
    let folder = folder().with("plan.toml", plan);
    let headings = |flags: &[&str]| {
        folder.run(&[&["run", "plan.toml", "--report", "a.md"], flags].concat()).success();
        Vec::from_iter(folder.read("a.md").lines().filter_map(|line| Some(line.strip_prefix("## ")?.to_owned())))
    };
    assert_eq!(headings(&[]), ["Failures"]);
    assert_eq!(headings(&["--sections", "method"]), ["Method"]);
    assert!(folder.run(&["run", "plan.toml", "--sections", "metod"]).refusal().contains("`method`"));
}
