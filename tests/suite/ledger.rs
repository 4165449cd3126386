//! Where a run's gold comes from.

use crate::support::{Folder, assert_near};

#[test]
fn a_ledger_books_gold_only_to_the_row_that_decided_it() {
    let tables = "##### Loot\n| d4 | Item | Value |\n|-|-|-|\n| 1-3 | Rag | 1 gp |\n| 4 | Gem | 100 gp |\n\n\
                  ##### Mood\n| d2 | Tip |\n|-|-|\n| 1 | 0 gp |\n| 2 | 10 gp |\n\n";
    let loot = |body: &str| {
        let rules = format!("{tables}```downtime\nactivity a for income\n  spend 1 week\n  {body}\n```\n");
        let found = Folder::new()
            .with("r.md", rules)
            .run(&["run", "r.a", "--ledger", "--exact", "--horizon", "4 weeks", "--json"])
            .json();
        let mut tables = found["ledgers"][0]["tables"].as_array().unwrap().iter();
        tables.find(|table| table["table"] == "Loot").map(|table| table["rows"].clone())
    };
    let tipped = loot("x = loot[d4]; y = mood[d2]; earn x.value; earn y.tip").unwrap();
    assert_near(&tipped[0]["gold"], 100.0, 1e-9);
    assert_near(&tipped[1]["gold"], 3.0, 1e-9);
    assert_near(&loot("repeat 3 times: earn loot[d4].value").unwrap()[1]["gold"], 9.0, 1e-9);
    assert_near(&loot("first = loot[d4]; second = loot[d4]; earn first.value").unwrap()[0]["gold"], 100.0, 1e-9);
    let tested = loot("if loot[d4].value > 1 gp: earn 8 gp\n  else: pay 1 gp\n  earn 50 gp").unwrap();
    assert_near(&tested[0]["gold"], 8.0, 1e-9);
    assert_near(&tested[1]["gold"], -3.0, 1e-9);
    assert_eq!(loot("earn loot[d4].value + loot[d4].value"), None);
    assert_eq!(loot("sack = 0 gp\n  repeat 3 times: sack += loot[d4].value\n  earn sack"), None);
}

#[test]
fn a_row_too_rare_for_a_few_trials_has_its_true_share() {
    let rules = "##### Finds\n| d1000 | Find | Value |\n|-|-|-|\n| 1-999 | Mud | 1 cp |\n| 1000 | Crown | 9000 gp |\n\n\
                 ```downtime\nactivity a for income\n  spend 1 week\n  earn finds[d1000].value\n```\n";
    let run = ["run", "r.a", "--ledger", "--exact", "--horizon", "1 week", "--json"];
    let rows = &Folder::new().with("r.md", rules).run(&run).json()["ledgers"][0]["tables"][0]["rows"];
    assert_eq!(rows[0]["row"], "Crown (1000)");
    assert_near(&rows[0]["gold"], 9.0, 1e-9);
    assert_near(&rows[1]["gold"], 0.00999, 1e-9);
}

#[test]
fn a_case_with_no_tables_is_divided_on_all_of_the_runs_trials() {
    let rules = "```downtime\nactivity a for income\n  spend 1 week\n  earn gold * d4 / 301\n  pay 1 gp\n```\n";
    let run = ["run", "r.a", "--gold", "1000 gp", "--ledger", "--trials", "3000", "--json"];
    let found = Folder::new().with("r.md", rules).run(&run).json();
    let ledger = &found["ledgers"][0];
    assert_eq!(ledger["trials"], 3000);
    assert_near(&ledger["rules"][1]["gold"]["mean"], -52.0, 1e-9);
    assert_near(&ledger["rules"][0]["gold"]["mean"], found["cases"][0]["gold"]["mean"].as_f64().unwrap() + 52.0, 1e-6);
}
