//! What a designer is told about a mistake: the whole message, with exit status 2 and no result.

use crate::support::{Folder, MINE};

fn refusal(plan: &str) -> String {
    Folder::new().with("mine.md", MINE).with("plan.toml", plan).run(&["run", "plan.toml"]).refusal()
}

#[test]
fn a_misspelt_key() {
    let expected = "\
error: there is no strategy key called `untill`
 --> plan.toml:3:1
  |
3 | untill = 'gold > 0'
  | ^^^^^^
  |
  = help: did you mean `until`?
";
    assert_eq!(refusal("[strategies.a]\nsteps = ['mine.dig']\nuntill = 'gold > 0'"), expected);
}

#[test]
fn a_number_of_trials_with_a_point_for_thousands() {
    let message = refusal("trials = 10.000\n[strategies.a]\nsteps = ['mine.dig']");
    assert!(message.contains("plan.toml:1:10") && message.contains("write `10000` for thousands"), "{message}");
}

#[test]
fn a_windows_path_is_no_mistake() {
    let plan = r#"rulebooks = ["books\new.md"]
                  strategies.a.steps = ["new.dig"]"#;
    let checked = Folder::new().with("books/new.md", MINE).with("plan.toml", plan).run(&["check", "plan.toml"]);
    assert_eq!(checked.success(), "plan.toml: no problems in 1 case.\n");
}

#[test]
fn a_misspelt_activity() {
    let expected = "\
error: there is no activity called `fihsing`
 --> plan.toml:2:30
  |
2 | steps = [{ do = 'game_master.fihsing' }]
  |                              ^^^^^^^
  |
  = help: did you mean `fishing`?
";
    assert_eq!(refusal("[strategies.a]\nsteps = [{ do = 'game_master.fihsing' }]"), expected);
}

#[test]
fn a_misspelt_option_in_a_flag() {
    let expected = "\
error: there is no option called `seem`
 --> command line:1:8
  |
1 | --with seem=thin
  |        ^^^^
  |
  = help: did you mean `seam`?
";
    assert_eq!(
        Folder::new().with("mine.md", MINE).run(&["run", "mine.dig", "--with", "seem=thin"]).refusal(),
        expected
    );
}

#[test]
fn a_wrong_unit() {
    let expected = "\
error: this needs time, but `5 gp` is money
 --> plan.toml:1:12
  |
1 | horizon = '5 gp'
  |            ^^^^
  |
  = help: give it a unit, as in `7 days`
";
    assert_eq!(refusal("horizon = '5 gp'\n[strategies.a]\nsteps = ['mine.dig']"), expected);
}

#[test]
fn a_bad_value_that_no_rule_reads() {
    let message =
        refusal("[characters.a]\nwis = 'hihg'\nbonuses = { all = '2 gp' }\n[strategies.a]\nsteps = ['mine.shore_up']");
    let errors: Vec<&str> = message.lines().filter(|line| line.starts_with("error")).collect();
    assert_eq!(errors, ["error: there is no value called `hihg`", "error: a bonus is a plain number, or dice"]);
}

#[test]
fn a_missing_rulebook() {
    let expected = "\
error: there is no file called `mien.md`
 --> plan.toml:1:15
  |
1 | rulebooks = ['mien.md']
  |               ^^^^^^^
  |
  = help: did you mean `mine.md`?
";
    assert_eq!(refusal("rulebooks = ['mien.md']\n[strategies.a]\nsteps = ['mien.dig']"), expected);
}

#[test]
fn a_missing_scenario_with_the_name_of_an_example() {
    let expected = "\
error: there is no file called `fishing.toml`
 --> command line:1:1
  |
1 | fishing.toml
  | ^^^^^^^^^^^^
  |
  = help: for the built-in example, write just `fishing`
";
    assert_eq!(Folder::new().run(&["run", "fishing.toml"]).refusal(), expected);
}

#[test]
fn an_amount_without_its_quotes() {
    let expected = "\
error: this is not valid TOML: string values must be quoted, expected literal string
 --> plan.toml:1:11
  |
1 | horizon = 52 weeks
  |           ^^^^^^^^
  |
  = help: put text and amounts in quotes, as in `gold = \"100 gp\"`, and close each quote and bracket
";
    assert_eq!(refusal("horizon = 52 weeks"), expected);
}

#[test]
fn a_precision_without_a_unit() {
    let expected = "\
error: a precision is a percentage, money or time, above zero
 --> command line:1:13
  |
1 | --precision 0.5
  |             ^^^
  |
  = help: write it like `1%`, `\"0.5 gp\"` or `\"1 day\"`
";
    assert_eq!(Folder::new().run(&["run", "fishing", "--precision", "0.5"]).refusal(), expected);
}

#[test]
fn a_point_that_could_mark_thousands() {
    let message = refusal("horizon = '1.000 days'\n[strategies.a]\nsteps = ['mine.dig']");
    assert!(message.contains("write `1000` for thousands, or `1` for decimals"), "{message}");
}

#[test]
fn a_goal_that_is_a_slip_is_refused_with_its_cure_by_every_command() {
    for (goal, cure) in [
        ("1000 gp", "`gold >= 1000 gp`"),
        ("2 * 3 weeks", "`elapsed >= 2 * 3 weeks`"),
        ("gold", "`gold >= 1000 gp`"),
        ("gold >= 500", "`500 gp`"),
        ("money >= 500 gp", "`gold`"),
        ("d20", "`d20 >= 15`"),
    ] {
        for command in [["run", "xanathar.work"], ["trace", "xanathar.work"], ["best", "xanathar"]] {
            let message = Folder::new().run(&[command[0], command[1], "--until", goal]).refusal();
            assert!(message.contains(cure), "{message}");
        }
    }
}

#[test]
fn every_value_of_a_scenario_is_checked_even_if_no_rule_reads_it() {
    let step = "[strategies.a]\nsteps = ['mine.shore_up']";
    for (plan, line) in [
        ("[strategies.a]\nsteps = [{ do = 'mine.dig', when = '10%' }]".to_owned(), 2),
        (format!("{step}\n[rulings]\nupkeep = '1 gp + 1 day'"), 4),
        (format!("{step}\n[prices]\ncomplication = 'fine * 2'"), 4),
        (format!("{step}\n[characters.a]\nhit_die = 'd8 + luk'"), 4),
    ] {
        let message = refusal(&plan);
        assert!(message.contains(&format!("plan.toml:{line}:")), "{message}");
    }
}
