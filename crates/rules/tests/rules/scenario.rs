//! Reading and writing scenarios.

use std::path::Path;

use downtime_rules::language::{Diagnostic, Diagnostics, Span};
use downtime_rules::scenario::{Overrides, Scenario, open_rulebook};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const MINE: &str = r#"| Seam |
|---|
| Thin |
| Rich Vein |

```downtime
ruling upkeep = 1 gp
  because "Props rot."
  plausible 5 sp, 1 gp

activity dig
  option seam = thin from thin, rich_vein
  spend 1 week costing upkeep

activity shore_up: spend 3 days
```
"#;

const FULL: &str = r#"title = "Down the mine"
horizon = "4 weeks"
rulebooks = ["mine.md"]

[characters.dora]
level = 5
str = 16
hit_die = "d10"
proficient = ["thieves_tools", "athletics"]
expert = ["stealth"]
features = ["lucky"]
bonuses = { stealth = 2, all = 1.32 }
gold = "100 gp"
has = { rare_item = 1 }

[strategies.dig]
steps = [
  { do = "mine.shore_up", times = 2, background = true },
  { do = "mine.dig", with = { seam = "Rich Vein" }, when = "gold >= 2 gp" },
]
until = "gold >= 500 gp"

[rulings.mine]
upkeep = "5 sp"

[prices]
complication = "50 gp"
lifestyle = "modest"
"#;

pub fn read_beside(text: &str, name: &str, other: &str) -> Result<Scenario, Diagnostics> {
    let files = |path: &Path| match path.to_str() {
        Some("mine.md") => Ok(Span::whole("mine.md", MINE)),
        Some(asked) if asked == name => Ok(Span::whole(name, other)),
        _ => Err(Diagnostic::new("there is no such file")),
    };
    Scenario::parse(&Span::whole("plan.toml", text), Path::new(""), &Overrides::default(), &files)
}

fn read(text: &str) -> Result<Scenario, Diagnostics> {
    read_beside(text, "mine.md", MINE)
}

fn first_case(text: &str) -> String {
    read(text).unwrap().cases()[0].to_toml()
}

/// Each problem as `line: message (help)`.
fn problems(text: &str) -> Vec<String> {
    let line = |problem: &Diagnostic| problem.span.as_ref().map_or(0, Span::line);
    let said =
        |problem: &Diagnostic| format!("{}: {} ({})", line(problem), problem.message, problem.help.as_deref().unwrap());
    read(text).unwrap_err().0.iter().map(said).collect()
}

#[test]
fn a_case_is_written_as_toml_that_reads_back_the_same() {
    let written = first_case(FULL);
    let expected = r#"horizon = "4 weeks"
rulebooks = ["mine.md"]

[characters.dora]
level = 5
str = 16
hit_die = "d10"
lucky = true
proficient = ["thieves_tools", "athletics"]
expert = ["stealth"]
bonuses = { stealth = 2, all = 1.32 }
gold = "100 gp"
has = { rare_item = 1 }

[strategies.dig]
steps = [
  { do = "mine.shore_up", times = 2, background = true },
  { do = "mine.dig", with = { seam = "rich_vein" }, when = "gold >= 2 gp" },
]
until = "gold >= 500 gp"

[rulings]
mine.upkeep = "5 sp"

[prices]
lifestyle = "1 gp"
complication = "50 gp"
"#;
    assert_eq!(written, expected);
    assert_eq!(first_case(&written), expected);
}

#[test]
fn a_file_as_people_type_it_reads_like_a_clean_one() {
    let curled = regex_lite::Regex::new("\"([^\"]*)\"").unwrap().replace_all(FULL, "“$1”").into_owned();
    let respelt =
        (FULL.replace("thieves_tools", "Thieves’ Tools").replace("str =", "Strength =").replace("hit_die", "Hit-Die"))
            .replace("mine.shore_up", "Mine.Shore Up")
            .replace("[prices]", "[PRICES]");
    for variant in [
        FULL.replace('\n', "\r\n"),
        FULL.replace('\n', "\r"),
        format!("```toml\n{FULL}```\n"),
        FULL.replace(" = ", "\u{a0}=\u{a0}"),
        FULL.replace("true", "True"),
        curled,
        respelt,
    ] {
        assert_eq!(first_case(&variant), first_case(FULL), "{variant}");
    }
}

#[test]
fn curly_quotes_inside_text_are_kept() {
    let text = FULL.replace("Down the mine", "The “True” mine").replace("\"4 weeks\"", "“4 weeks”");
    assert_eq!(read(&text).unwrap().title.unwrap(), "The “True” mine");
}

#[test]
fn every_mistake_is_reported_at_once_with_its_line_and_cure() {
    let slips = [
        ("horizon", "horizn"),
        ("level", "levle"),
        ("16", "\"16 gp\""),
        ("\"athletics\"", "\"atheltics\""),
        ("lucky", "luckky"),
        ("rare_item", "rare_itme"),
        ("shore_up", "shore"),
        ("times = 2", "times = 0"),
        ("seam =", "seem ="),
        ("upkeep", "upkep"),
        ("complication", "complicatoin"),
        ("modest", "modst"),
    ];
    assert_eq!(
        problems(&slips.iter().fold(FULL.to_owned(), |text, (right, wrong)| text.replace(right, wrong))),
        [
            "2: there is no scenario key called `horizn` (did you mean `horizon`?)",
            "6: there is no character key called `levle` (did you mean `level`?)",
            "7: this is the wrong kind of value for `str` (write it like its starting value, `10`)",
            "9: there is no skill called `atheltics` (did you mean `athletics`?)",
            "11: there is no trait called `luckky` (did you mean `lucky`?)",
            "14: there is no stock called `rare_itme` (did you mean `rare_item`?)",
            "18: there is no activity called `shore` (did you mean `shore_up`?)",
            "18: this is not a whole number in range (write a whole number from 1 to 1,000,000,000)",
            "19: there is no option called `seem` (did you mean `seam`?)",
            "24: there is no ruling called `upkep` (did you mean `upkeep`?)",
            "27: there is no tally called `complicatoin` (did you mean `complication`?)",
            "28: there is no lifestyle called `modst` (did you mean `modest`?)",
        ]
    );
}

#[test]
fn two_names_that_match_are_refused() {
    assert_eq!(
        problems(&format!("{FULL}[characters.DORA]\n")),
        [
            "29: `DORA` and `dora` are the same name (names match whatever their case and punctuation, so rename or remove one)"
        ]
    );
    assert_eq!(
        problems(&FULL.replace("level = 5", "strength = 8")),
        ["7: `str` and `strength` are the same name (remove one)"]
    );
}

#[test]
fn cases_come_in_the_files_order_and_a_strategy_can_choose_its_characters() {
    let text = "[characters.b]\n[characters.a]\n[strategies.y]\nsteps = ['mine.dig']\n\
                [strategies.x]\nsteps = ['mine.dig']\ncharacters = ['A']\n\
                [[targets]]\nstrategy = 'Y'\nexpect = 'gold > 0'";
    let scenario = read(text).unwrap();
    let label = |case: &downtime_rules::scenario::Case| {
        format!("{} {} {}", case.character.name, case.strategy.name, scenario.targets[0].covers(case))
    };
    assert_eq!(scenario.cases().iter().map(label).collect::<Vec<_>>(), ["b y true", "a y true", "a x false"]);
}

#[test]
fn a_rulebooks_own_numbers_and_stock_can_be_set() {
    let guild = "| Rod |\n|---|\n| Plain |\n| Very Good |\n\n```downtime\nextends mine\nnumber rank = 0\nstock rod = plain\nstock pattern\n```\n";
    let text = "[characters.a]\nrank = 2\nhas = { rod = 'Very Good', pattern_thin = 1 }\n[strategies.x]\nsteps = ['guild.dig']";
    let scenario = read_beside(text, "guild.md", guild).unwrap();
    assert_eq!(
        scenario.characters[0].to_toml(&scenario.library),
        "[characters.a]\nrank = 2\nhas = { rod = \"very_good\", pattern_thin = 1 }\n"
    );
    assert!(read_beside(&text.replace("thin", "thick"), "guild.md", guild).is_err());
    assert!(read_beside(&text.replace("'Very Good'", "5"), "guild.md", guild).is_err());
}

#[test]
fn any_name_is_written_so_that_it_reads_back() {
    let text = FULL.replace("characters.dora", r#"characters."Dora \"the Pick\"\nO'Dea""#);
    assert_eq!(read(&first_case(&text)).unwrap().characters[0].name, "Dora \"the Pick\"\nO'Dea");
}

#[test]
fn a_skill_can_go_with_another_ability_but_only_with_an_ability() {
    let with = |ability| FULL.replace("level = 5", &format!("ability_for = {{ \"Smith's tools\" = '{ability}' }}"));
    assert!(first_case(&with("Strength")).contains("ability_for = { smiths_tools = \"str\" }"));
    assert_eq!(problems(&with("stx")), ["6: there is no ability called `stx` (did you mean `str`?)"]);
}

#[test]
fn a_number_is_read_as_one_though_a_table_has_it_as_a_header() {
    let scenario = read(&FULL.replace("all = 1.32", "all = 'hit_die', con = 'level'")).unwrap();
    assert_eq!(scenario.characters[0].bonuses.len(), 3);
}

#[test]
fn a_goal_can_be_a_number_only_if_there_may_be_none_of_it() {
    let until = |goal: &str| FULL.replace("gold >= 500 gp", goal);
    for goal in ["level", "level + 1", "hit_die", "score(str)", "proficiency_bonus", "rare_item > 1 and level"] {
        assert!(problems(&until(goal))[0].contains("is a plain number, not a yes or no"), "{goal}");
    }
    for goal in ["rare_item", "wares", "jailed", "lucky", "spell_limit", "training(lute)", "3 - rare_item"] {
        assert!(read(&until(goal)).is_ok(), "{goal}");
    }
}

#[test]
fn a_price_is_only_for_a_name_that_a_rule_can_count() {
    let priced = FULL.replace("complication", "thin");
    assert!(problems(&priced)[0].contains("there is no tally called `thin`"));
    let counting = MINE.replace("costing upkeep", "costing upkeep; tally seam");
    assert!(read_beside(&priced.replace("mine", "pit"), "pit.md", &counting).is_ok());
}

#[test]
fn a_file_beside_a_rulebook_is_read_only_if_it_is_named_as_a_rulebook() {
    let problems = |rules: &'static str| {
        let files = |path: &Path| match path.to_str() {
            Some("a.md") => Ok(Span::whole("a.md", format!("```downtime\n{rules}\n```"))),
            Some("pay.md") => Ok(Span::whole("pay.md", "```downtime\nnonsense\n```")),
            _ => Err(Diagnostic::new("there is no such file")),
        };
        open_rulebook(&Span::whole("", "a.md"), &Overrides::default(), &files).unwrap_err().to_string()
    };
    assert!(!problems("define x = pay").contains("nonsense"));
    assert!(problems("define x = pay.wage").contains("nonsense") && problems("extends pay").contains("nonsense"));
}

#[test]
fn a_stock_cannot_be_given_as_a_roll() {
    assert!(problems(&FULL.replace("rare_item = 1", "rare_item = 'd4'"))[0].contains("cannot start as a roll"));
}

#[test]
fn too_many_cases_or_steps_are_refused() {
    let crowd: String =
        (0..101).map(|n| format!("[characters.c{n}]\n[strategies.s{n}]\nsteps = ['mine.dig']\n")).collect();
    assert!(problems(&crowd)[0].contains("past the limit of 10,000 cases"));
    let long = format!("[strategies.s]\nsteps = [{}]", "'mine.dig',".repeat(101));
    assert!(problems(&long)[0].contains("past the limit of 100 steps"));
    assert!(problems(&format!("title = {}", "[".repeat(100_000)))[0].contains("not valid TOML"));
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_scenario_is_read_or_refused_with_a_message(at in 0..FULL.len(), cut in 0..12usize, junk in "[\\[\\]{}=,.\"'“”\\\\\n é0-9a-z-]{0,4}") {
        let text = format!("{}{junk}{}", &FULL[..at], &FULL[(at + cut).min(FULL.len())..]);
        match read(&text) {
            Ok(scenario) => prop_assert!(!scenario.cases().is_empty()),
            Err(problems) => prop_assert!(problems.to_string().starts_with("error")),
        }
    }
}
