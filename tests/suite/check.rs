//! `downtime check`.

use crate::support::{Folder, MINE};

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
