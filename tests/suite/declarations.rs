//! Limits on a character's numbers, and declarations that reach across rulebooks.

use crate::support::{Folder, MINE};

fn gold(folder: &Folder, arguments: &[&str]) -> f64 {
    let result = folder.run(&[&["run", "--exact", "--json", "--times", "1"], arguments].concat()).json();
    result["cases"][0]["gold"]["mean"].as_f64().unwrap()
}

#[test]
fn a_number_outside_its_limits_is_refused_even_if_no_rule_reads_it() {
    let folder = Folder::new().with("mine.md", MINE);
    for (setting, cure) in [
        ("level=-3", "choose from 1 to 30"),
        ("level=31", "choose from 1 to 30"),
        ("level=2.5", "choose a whole number, 1 to 30"),
        ("cha=0", "choose from 1 to 30"),
    ] {
        let message = folder.run(&["run", "mine.dig", "--set", setting]).refusal();
        assert!(message.contains(cure), "{message}");
    }
    folder.run(&["run", "mine.dig", "--class", "rogue", "--level", "30", "--trials", "10"]).success();
}

#[test]
fn another_game_sets_its_own_limits() {
    let rules = "```downtime\nability str = 50 from 1 to 99\nnumber luck = 1 from 0.5 to 2\n\
                 number rank = novice from novice, master\nactivity haul\n  spend 1 day\n  \
                 earn (score(str) * luck + count(rank == master)) gp\n```\n";
    let folder = Folder::new().with("game.md", rules);
    assert_eq!(gold(&folder, &["game.haul", "--str", "80", "--set", "luck=1.5", "--set", "rank=master"]), 121.0);
    assert!(folder.run(&["run", "game.haul", "--set", "rank=stealth"]).refusal().contains("novice, master"));
}

#[test]
fn an_option_that_another_rulebooks_procedure_reads_belongs_to_the_caller() {
    let guild = "# Jobs\n| Job | Pay |\n|-|-|\n| Porter | 1 gp |\n| Clerk | 5 gp |\n\n```downtime\n\
                 option job = porter from jobs\nprocedure pay_day()\n  earn jobs[job].pay\n```\n";
    let town = "```downtime\nactivity work\n  spend 1 day\n  guild.pay_day()\n```\n";
    let folder = Folder::new().with("guild.md", guild).with("town.md", town);
    assert_eq!(gold(&folder, &["town.work", "--rulebook", "guild.md"]), 1.0);
    assert_eq!(gold(&folder, &["town.work", "--rulebook", "guild.md", "--with", "job=clerk"]), 5.0);
}

#[test]
fn a_bold_remark_does_not_stop_a_house_rule_from_replacing_a_table() {
    let house = "# Seams\n\n**Revised**\n\n| Seam | DC | Ore |\n|-|-|-|\n| Thin | 0 | 8 gp |\n\n```downtime\nextends mine\n```\n";
    let folder = Folder::new().with("mine.md", MINE).with("house.md", house);
    assert_eq!(gold(&folder, &["house.dig", "--rulebook", "mine.md"]), 7.0);
}

#[test]
fn a_table_can_be_headed_by_a_name_that_the_basics_use() {
    let rules = "activity sell\n  spend 1 week\n  earn level[level].pay + max(wares.price) + wares[pots].price";
    let tables = "# Level\n| Level | Pay |\n|-|-|\n| 1+ | 1 gp |\n\n# Wares\n| Ware | Price |\n|-|-|\n| Pots | 5 gp |";
    let folder = Folder::new().with("t.md", format!("{tables}\n\n```downtime\n{rules}\n```\n"));
    assert_eq!(folder.run(&["run", "t.md", "--exact", "--json"]).json()["cases"][0]["gold_per_week"]["mean"], 11.0);
}
