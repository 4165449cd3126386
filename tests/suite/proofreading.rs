//! What `downtime check` says of tables that no rule reads.

use serde_json::Value;

use crate::support::Folder;

fn proof(header: &str, rows: &str) -> Value {
    let rows: String = rows.split(';').map(|row| format!("| {row} |\n")).collect();
    let folder = Folder::new().with("t.md", format!("# Loot\n| {header} |\n|-|-|\n{rows}"));
    serde_json::from_str::<Value>(&folder.run(&["check", "t.md", "--json"]).success()).unwrap()["files"][0]["proofs"][0]
        .take()
}

fn slips(header: &str, keys: &str) -> Vec<String> {
    let rows: Vec<String> = keys.split(';').enumerate().map(|(row, key)| format!("{key} | Result {row}")).collect();
    let proof = proof(&format!("{header} | Result"), &rows.join(";"));
    proof["slips"].as_array().unwrap().iter().map(|slip| slip["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_slip_is_found_once() {
    for (header, keys, slip) in [
        ("Check", "1-8;9-18;18+", "`9-18` and `18+` overlap"),
        ("Check", "4 or less;5-9;12+", "`loot` has no row for 10 to 11"),
        ("Roll", "1-9;19-12;13-20", "the range `19-12` runs backwards"),
        ("d20", "1;19-12;13;14+", "the range `19-12` runs backwards"),
        ("d4", "1;2;2;3;4", "`loot` has two rows for `2`"),
        ("d6", "1;2;3;4", "`loot` has no row for 5 to 6"),
        ("2d6", "3-7;8-12", "`loot` has no row for 2"),
        ("Roll", "1;2;3;4;6;7;8", "`loot` has no row for 5"),
        ("Value", "1-50 gp;50-99 gp", "`1-50 gp` and `50-99 gp` overlap"),
        ("d20", "1-5;6-1O;11-20", "`6-1O` cannot be read as a number or a range"),
        ("d20", "1;10-Feb;11-20", "the cell `10-Feb` is a date, which a spreadsheet may have made out of a range"),
    ] {
        assert_eq!(slips(header, keys), [slip]);
    }
}

#[test]
fn what_a_designer_may_well_mean_is_no_slip() {
    for (header, keys) in [
        ("DC", "10;15;20;25+"),
        ("Check", "10+;15+;20+"),
        ("Cost", "5 gp;5 gp;20 gp"),
        ("Level", "1;1;2;2"),
        ("d20", "20-16;15-6;5-1"),
        ("d20", "0 or less;1-20;21+"),
        ("d20 + Level", "2-10;11+"),
        ("d66", "11-16;21-36;41-66"),
        ("Dice", "11;12-26;31-45;46-66"),
        ("Age", "1-10 years;11-20 years"),
        ("d%", "01-50;51-00"),
        ("d20", "Natural 1;2-10;11-19;Natural 20"),
        ("Rarity", "Rare;Rare;Common"),
    ] {
        assert_eq!(slips(header, keys), [""; 0], "{keys}");
    }
}

#[test]
fn a_die_in_the_header_gives_each_rows_chance_and_average() {
    let odds = proof("Roll (2d6) | Pay", "2-6 | —;7-11 | 2d4 x 10 sp;12 | 4d6 drop lowest gp")["odds"].take();
    let near = |found: &Value, truth: f64| assert!((found.as_f64().unwrap() - truth).abs() < 1e-9, "{found}");
    near(&odds["rows"][1]["chance"], 20.0 / 36.0);
    near(&odds["rows"][1]["cells"][0]["averages"][0]["mean"], 5.0);
    near(&odds["averages"][0]["mean"], 100.0 / 36.0 + 15869.0 / 1296.0 / 36.0);
    near(&proof("d8 + d12 | Pay", "2 | 1 gp;3+ | 0")["odds"]["rows"][0]["chance"], 1.0 / 96.0);
}

#[test]
fn the_amounts_in_a_sentence_are_averaged_one_by_one() {
    let odds =
        proof("d2 | Result", "1 | Fail a DC 15 check, and lose 2d4 gp, 3 days and level x 5 sp;2 | Nothing")["odds"]
            .take();
    let amounts = odds["rows"][0]["cells"][0]["averages"].as_array().unwrap();
    let amounts: Vec<_> =
        amounts.iter().map(|it| (it["mean"].as_f64().unwrap(), it["unit"].as_str().unwrap())).collect();
    assert_eq!(amounts, [(5.0, "gp"), (3.0, "days")]);
}

#[test]
fn a_column_has_no_average_where_one_would_be_a_guess() {
    for rows in ["1 | 2 gp;2 | Lose 4 gp", "1 | 2 gp;2 | 3 days", "1-2 | 2 gp;2 | 4 gp", "1 | 2 gp;3 | 4 gp"] {
        assert_eq!(proof("d2 | Pay", rows)["odds"]["averages"][0], Value::Null, "{rows}");
    }
}

#[test]
fn run_says_nothing_of_a_table_that_it_does_not_read() {
    let text = "# Omens\n| d6 | Omen |\n|-|-|\n| 1-4 | Crows | Owls |\n| 4-6 | Rain |\n\n\
                ```downtime\nactivity work: spend 1 day; earn 1 gp\n```\n";
    let folder = Folder::new().with("t.md", text);
    assert!(folder.run(&["check", "t.md"]).success().ends_with("no errors and 2 warnings in 1 activity.\n"));
    let output = folder.run(&["run", "t.md", "--exact"]);
    assert_eq!((output.status, &*output.stderr), (Some(0), ""));
}

#[test]
fn a_slip_that_is_an_error_is_not_also_a_warning() {
    let text = "# Pay\n| d6 | Sum |\n|-|-|\n| 1-4 | 1 gp |\n| 4-6 | 2 gp |\n\n\
                ```downtime\nactivity work: spend 1 day; earn pay[d6].sum\n```\n";
    assert!(Folder::new().with("t.md", text).run(&["check", "t.md"]).stdout.ends_with("t.md: 1 error.\n"));
}

#[test]
fn a_ruling_gives_each_overlap_or_gap_to_one_row() {
    // Row n pays n gp.
    for (keys, roll, winner, pay) in [
        ("1-10;10-20", "d20", "overlaps to the later", 1.55),
        ("1-10;10-20", "d20", "overlaps to the earlier", 1.5),
        ("1+;11+;16+", "d20", "overlaps to the later", 1.75),
        ("5 or less;10 or less;20 or less", "d20", "overlaps to the earlier", 2.25),
        ("1-20;5-8", "d20", "overlaps to the later", 1.2),
        ("5-10;10-15", "nearest(loot, d20)", "overlaps to the later", 1.55),
        ("1-9;10;15;18+", "d20", "gaps to the earlier", 2.0),
        ("1-9;10;15;18+", "d20", "gaps to the later", 2.3),
        ("18+;15;10;1-9", "d20", "gaps to the later", 3.0),
    ] {
        let rows: String = keys.split(';').zip(1..).map(|(key, pay)| format!("| {key} | {pay} gp |\n")).collect();
        let rules = format!("table loot gives {winner} row\nactivity dig\n  spend 1 week\n  earn loot[{roll}].pay");
        let text = format!("# Loot\n| Roll | Pay |\n|-|-|\n{rows}\n```downtime\n{rules}\n```\n");
        let result = Folder::new().with("t.md", text).run(&["run", "t.md", "--exact", "--json"]).json();
        assert!((result["cases"][0]["gold_per_week"]["mean"].as_f64().unwrap() - pay).abs() < 1e-9, "{keys}");
    }
}
