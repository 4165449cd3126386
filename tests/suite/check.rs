//! The mistakes that a rulebook is checked for, its limits, and `downtime check`.

use std::path::Path;

use downtime::input::read_file;
use downtime_rules::language::{Diagnostic, Severity, Span};
use downtime_rules::rulebook::Library;

use crate::support::{Folder, MINE};

fn problems(files: &[Span]) -> Vec<Diagnostic> {
    Library::load(files, &[]).map_or_else(|problems| problems.0, |library| library.warnings().0.clone())
}

/// The messages for a rulebook that has only these rules.
fn refusal(rules: &str) -> String {
    let file = Span::whole("rules.md", format!("```downtime\n{rules}\n```\n"));
    Library::load(&[file], &[]).unwrap_err().0.iter().map(|problem| problem.message.clone() + "\n").collect()
}

/// A line expects a problem by ending in a comment like `error: part of the message | part of the help`.
fn disagreements(file: &Span) -> Vec<String> {
    let mut found = problems(std::slice::from_ref(file));
    let mut wrong = Vec::new();
    for (number, line) in (1..).zip(file.text().lines()) {
        for (mark, severity) in [(" error: ", Severity::Error), (" warning: ", Severity::Warning)] {
            let Some((_, expected)) = line.split_once(mark) else { continue };
            let expected = expected.trim_end_matches(" -->");
            let (message, help) = expected.split_once(" | ").unwrap_or((expected, ""));
            let fits = |problem: &Diagnostic| {
                problem.severity == severity
                    && problem.span.as_ref().is_some_and(|span| span.line() == number)
                    && problem.message.contains(message)
                    && problem.help.as_ref().is_some_and(|given| given.contains(help))
            };
            match found.iter().position(fits) {
                Some(index) => drop(found.remove(index)),
                None => wrong.push(format!("{}:{number} lacks{mark}{expected}", file.source.name)),
            }
        }
    }
    wrong.extend(found.iter().map(|problem| format!("not expected: {problem}")));
    wrong
}

#[test]
fn each_mistake_is_reported_at_its_line_and_nothing_else_is() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/mistakes");
    let files: Vec<Span> = folder.read_dir().unwrap().map(|file| read_file(&file.unwrap().path()).unwrap()).collect();
    let wrong: Vec<String> = files.iter().flat_map(disagreements).collect();
    assert!(files.len() > 5 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_built_in_rulebooks_have_no_problems() {
    let files: Vec<Span> = Library::builtin_names().iter().filter_map(|name| Library::builtin_file(name)).collect();
    let found: Vec<String> = problems(&files).iter().map(Diagnostic::to_string).collect();
    assert!(files.len() > 1 && found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn rulebooks_that_extend_each_other_are_refused() {
    let file = |name: &str, parent: &str| Span::whole(name, format!("```downtime\nextends {parent}\n```"));
    let found = problems(&[file("a.md", "b"), file("b.md", "a")]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].message, "these rulebooks extend each other: `a` extends `b` extends `a`");
    assert_eq!(problems(&[file("srd.md", "srd")])[0].message, "`srd` cannot extend itself");
}

#[test]
fn rules_past_a_limit_are_refused_without_overflowing_the_stack() {
    let brackets = |depth: usize| format!("define x = {}1{}", "(".repeat(depth), ")".repeat(depth));
    let chain = |link: fn(usize) -> String| (0..500).map(link).collect::<String>();
    let cases = [
        (brackets(100_000), "longer than 10000"),
        (brackets(1000), "nested more than 40"),
        (format!("define x = {}1", "not ".repeat(1000)), "nested more than 40"),
        (format!("define x = 1{}", " +\n 1".repeat(50_000)), "more than 200 operations"),
        (format!("define x = level{}", ".a".repeat(1000)), "more than 200 operations"),
        (format!("activity a\n if true: stop\n{}", " else if true: stop\n".repeat(5000)), "nested more than 100"),
        (format!("activity a\n {}stop", "if true: ".repeat(1000)), "nested more than 100"),
        (chain(|n| format!("define f{n} = f{} + 1\n", n + 1)), "calls go more than 50 deep"),
        (chain(|n| format!("activity a{n}: do a{}\n", n + 1)), "more than 50 deep"),
        ("stock a\n".repeat(100_000), "limit of 500 kB"),
        ("stock a\n".repeat(3000), "2000 declarations"),
        ("define x = 1000000000000000000".into(), "too many digits"),
    ];
    for (rules, expected) in cases {
        let said = refusal(&rules);
        assert!(said.contains(expected), "{rules:.40} gave {said:.200}");
    }
}

#[test]
fn formulas_that_double_at_each_step_are_checked_in_bounded_time() {
    let rules: String = (0..45).map(|n| format!("define f{n} = f{0} + f{0}\n", n + 1)).collect();
    assert_eq!(refusal(&(rules + "define f45 = f46")), "there is no value called `f46`\n");
}

#[test]
fn a_sound_rulebook_passes() {
    let said = Folder::new().with("mine.md", MINE).run(&["check", "mine.md"]).success();
    assert_eq!(said, "mine.md: no problems in 2 activities.\n");
}

#[test]
fn a_failed_check_shows_each_line_and_its_cure_and_exits_with_1() {
    let folder = Folder::new().with("mine.md", MINE.replace("].ore", "].or_e").replace("3 days", "3"));
    let output = folder.run(&["check", "mine.md"]);
    let expected = "\
error: there is no column of `seams` called `or_e`
  --> mine.md:17:59
   |
17 |   if check(athletics) >= seams[seam].dc: earn seams[seam].or_e
   |                                                           ^^^^
   |
   = help: did you mean `ore`?

error: this is a plain number, but time is needed
  --> mine.md:22:9
   |
22 |   spend 3
   |         ^
   |
   = help: give it a unit, like `3 days` or `(level) days`

mine.md: 2 errors.
";
    assert_eq!((output.status, &*output.stdout), (Some(1), expected));
    assert!(folder.run(&["run", "mine.dig"]).refusal().contains("mine.md:22"));
}

#[test]
fn tables_are_shown_as_understood_even_when_the_check_fails() {
    let folder = Folder::new().with("mine.md", MINE.replace("10 gp", "1,5 gp").replace("40 gp", "2d4x10 SP"));
    let output = folder.run(&["check", "mine.md", "--tables", "--json"]);
    let file = &serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap()["files"][0];
    assert_eq!((output.status, &file["problems"][0]["line"]), (Some(1), &6.into()));
    assert_eq!(file["tables"][0]["rows"][1][2]["value"], "(2d4 * 10) sp");
    assert!(folder.run(&["check", "mine.md", "--tables"]).stdout.contains("rich_vein"));
}

#[test]
fn a_scenario_is_checked_with_its_rulebooks() {
    let scenario = "rulebooks = [\"mine.md\"]\n[strategies.dig]\nsteps = [{ do = \"mine.dig\" }]\n";
    let folder = Folder::new().with("mine.md", MINE).with("ok.toml", scenario);
    let folder = folder.with("bad.toml", scenario.replace("mine.dig", "mine.dug"));
    assert_eq!(folder.run(&["check", "ok.toml"]).success(), "ok.toml: no problems in 1 case.\n");
    let output = folder.run(&["check", "bad.toml"]);
    assert!(output.status == Some(1) && output.stdout.contains("did you mean `dig`?"), "{output:?}");
}

#[test]
fn each_activity_is_tried_with_its_defaults() {
    let folder = Folder::new().with("mine.md", MINE.replace("spend 3 days", "spend (level - 2) * 1 day"));
    let output = folder.run(&["check", "mine.md"]);
    assert!(output.status == Some(1) && output.stdout.contains("mine.md:22"), "{output:?}");
}

#[test]
fn a_file_that_cannot_be_read_is_bad_input() {
    let folder = Folder::new().with("mine.md", MINE).with("latin.md", b"# Caf\xe9\n");
    std::fs::File::create(folder.path("huge.md")).unwrap().set_len(500_000_000).unwrap();
    assert!(folder.run(&["check", "mime.md"]).refusal().contains("did you mean `mine.md`?"));
    assert!(folder.run(&["check", "latin.md"]).refusal().contains("is not UTF-8 text: line 1"));
    assert!(folder.run(&["check", "huge.md"]).refusal().contains("larger than the limit of 10 MB"));
}

#[test]
fn an_activity_with_requirements_is_tried_by_a_character_who_meets_them() {
    let rules = MINE.replace("level <= 10", "level >= 5").replace("spend 3 days", "spend (3 - level) * 1 day");
    let output = Folder::new().with("mine.md", rules).run(&["check", "mine.md"]);
    assert!(output.status == Some(1) && output.stdout.contains("mine.md:22"), "{output:?}");
}

#[test]
fn a_document_with_no_rules_gets_a_warning() {
    let folder =
        Folder::new().with("prose.md", "# Notes\n").with("helpers.md", "```downtime\ndefine fee = 1 gp\n```\n");
    assert!(folder.run(&["check", "prose.md"]).success().starts_with("warning: `prose.md` has no activity"));
    assert!(!folder.run(&["check", "helpers.md"]).success().contains("warning"));
}

#[test]
fn a_word_that_only_starts_like_a_stock_is_unknown() {
    for slip in ["earn lore_typo * 1 gp", "gain lore_typo", "lore_typo += 1"] {
        let rules = format!("```downtime\nstock lore\nprocedure unused()\n  {slip}\n```\n");
        let output = Folder::new().with("a.md", rules).run(&["check", "a.md"]);
        assert!(output.status == Some(1) && output.stdout.contains("called `lore_typo`"), "{output:?}");
    }
}

#[test]
fn a_name_from_a_table_is_neither_a_condition_nor_an_amount() {
    let table = "# Luck\n| d2 | Event | Pay |\n|-|-|-|\n| 1 | Fire | Lose 5 gp |\n| 2 | — | 1 gp |\n";
    for (rule, cure) in [("if luck[d2].event: pay 1 gp", "`… != none`"), ("earn luck[d2].pay", "`-10 gp` for a loss")]
    {
        let rules = format!("{table}\n```downtime\nactivity a\n  spend 1 day\n  {rule}\n```\n");
        let output = Folder::new().with("a.md", rules).run(&["check", "a.md"]);
        assert!(
            output.status == Some(1) && output.stdout.contains(cure) && output.stdout.contains("a.md:10"),
            "{output:?}"
        );
    }
}
