//! Stock characters, from the basics and from a rulebook's own tables.

use downtime_rules::language::Diagnostics;
use downtime_rules::scenario::{Overrides, Pair, Scenario, class_names};

use crate::scenario::read_beside;

const ORBIT: &str = "##### Stock classes
| Class   | Grit | Gold (sp) | Fuel | Piloting | Traits  |
|---------|------|-----------|------|----------|---------|
| Pilot   | 2    | 50        | 3    | +1       | —       |
| Fighter | 4    |           |      |          | Veteran |

```downtime
ability grit = 1
skill piloting uses grit
trait veteran
stock fuel
activity dig: spend 1 day
```
";

const PILOT_GAINS: &str = "
##### Stock class gains
| Class | Level | Grit | Proficient |
|-------|-------|------|------------|
| Pilot | 5th   | 6    |            |
| Pilot | 3rd   | 3    | Piloting   |
";

fn read(rules: &str, keys: &str) -> Result<Scenario, Diagnostics> {
    read_beside(&format!("[characters.a]\n{keys}\n[strategies.x]\nsteps = ['own.dig']"), "own.md", rules)
}

fn sheet(rules: &str, class: &str, level: u32) -> String {
    let scenario = read(rules, &format!("class = '{class}'\nlevel = {level}")).unwrap();
    scenario.characters[0].to_toml(&scenario.library).replace("[characters.a]\n", "")
}

#[test]
fn a_stock_character_grows_with_its_level_and_gives_way_to_explicit_keys() {
    let scenario = read("```downtime\nextends mine\n```", "class = 'Rogue'\ncha = 3").unwrap();
    let at_level = |level| {
        let overrides = Overrides { character: vec![Pair::new("test", "level", level)], ..Overrides::default() };
        scenario.vary(&overrides).map(|varied| varied.characters[0].to_toml(&varied.library))
    };
    let (tenth, eleventh) = (at_level("10").unwrap(), at_level("11").unwrap());
    assert!(at_level("3").unwrap().contains("dex = 16\n"));
    assert!(tenth.contains("dex = 20\n") && tenth.contains("cha = 3\n"));
    assert!(!tenth.contains("reliable_talent") && eleventh.contains("reliable_talent = true"));
    assert!(at_level("31").is_err());
}

#[test]
fn every_class_gains_two_points_at_each_of_its_ability_increases() {
    let scenario = read("```downtime\nextends mine\n```", "").unwrap();
    let classes = class_names(&scenario.library);
    assert_eq!(classes.len(), 12);
    for (class, level) in classes.into_iter().flat_map(|class| (1..=20).map(move |level| (class, level))) {
        let character = vec![Pair::new("test", "class", class), Pair::new("test", "level", &level.to_string())];
        let character = scenario.vary(&Overrides { character, ..Overrides::default() }).unwrap().characters.remove(0);
        let score = |ability: &str| character.possessions[ability].span.text().trim().parse::<u32>().unwrap();
        let extra: &[u32] = match class {
            "fighter" => &[6, 14],
            "rogue" => &[10],
            "barbarian" => &[20; 4],
            _ => &[],
        };
        let increases = [4, 8, 12, 16, 19].iter().chain(extra).filter(|&&at| at <= level).count() as u32;
        let total: u32 = ["str", "dex", "con", "int", "wis", "cha"].map(score).iter().sum();
        assert_eq!(total, 78 + 2 * increases, "{class} {level}");
    }
}

#[test]
fn another_game_brings_its_own_classes_and_their_gains() {
    let rules = format!("{ORBIT}{PILOT_GAINS}");
    let kit = "bonuses = { piloting = \"+1\" }\ngold = \"5 gp\"\nhas = { fuel = 3 }\n";
    assert_eq!(sheet(&rules, "pilot", 2), format!("grit = 2\nlevel = 2\n{kit}"));
    assert_eq!(sheet(&rules, "pilot", 5), format!("grit = 6\nlevel = 5\nproficient = [\"piloting\"]\n{kit}"));
    assert_eq!(class_names(&read(&rules, "").unwrap().library)[..3], ["pilot", "fighter", "barbarian"]);
}

#[test]
fn another_games_fighter_has_none_of_the_gains_of_the_basics() {
    assert_eq!(sheet(ORBIT, "fighter", 8), "grit = 4\nveteran = true\nlevel = 8\n");
}

#[test]
fn a_house_rule_can_replace_just_the_gains() {
    let rules = "```downtime\nextends mine\n```\n##### Stock class gains\n| Class | Level | Str |\n|-|-|-|\n| Fighter | 2 | 17 |\n";
    assert!(sheet(rules, "fighter", 8).starts_with("str = 17\ndex = 14\ncon = 15\n"));
}

#[test]
fn dice_with_a_modifier_stay_dice() {
    let rules = "```downtime\nextends mine\n```\n##### Stock classes\n| Class | Hit die |\n|-|-|\n| Ogre | 2d6+1 |\n";
    assert_eq!(sheet(rules, "ogre", 1), "hit_die = \"2d6+1\"\nlevel = 1\n");
}

#[test]
fn a_mistake_in_a_class_is_shown_in_its_table() {
    let problem = read(&ORBIT.replace("| Grit", "| Grti"), "class = 'pilot'").unwrap_err().0.remove(0);
    let place = problem.span.unwrap();
    assert_eq!(problem.message, "there is no character key called `grti`");
    assert_eq!((&*place.source.name, place.line()), ("own.md", 2));
}
