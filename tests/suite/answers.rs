//! What a report's first page says, on rules whose figures can be worked out by hand.

use crate::support::Folder;

/// A week pays 10 gp for each point of level, doubled by a net. Bait adds half again, for 12 gp.
const PIER: &str = r#"# The pier

##### Baits
| Bait       | Cost  | Yield |
|------------|-------|-------|
| Bare hook  | 0 gp  | 100%  |
| Glow-worms | 12 gp | 150%  |

##### Catch
| d4  | Fish      | Value |
|-----|-----------|-------|
| 1–2 | Sprat     | 1 gp  |
| 3   | Eel       | 3 gp  |
| 4   | L.M. Bass | 35 gp |

```downtime
stock net
ruling wage = 15 gp
  because "The text names no wage."
  plausible 5 gp to 60 gp

activity angle for income
  option bait = bare_hook from baits
  spend 1 week costing baits[bait].cost
  earn level * 10 gp * (1 + net) * baits[bait].yield

activity buy_net
  spend 1 week costing 40 gp
  gain 1 of net

activity work for income
  spend 1 week
  earn wage

activity trawl for income
  spend 1 week costing 2 gp
  fish = catch[d4]
  tally fish.fish
  earn fish.value
```
"#;

const PAIR: &str = "[characters.Ann]\nlevel = 1\n[characters.Bo]\nlevel = 4\n";
const PLAIN: &str = "[strategies.Plain]\nsteps = ['pier.angle']\n";
const BAITED: &str = "[strategies.Baited]\nsteps = [{ do = 'pier.angle', with = { bait = 'glow_worms' } }]\n";
const JOB: &str = "[strategies.Job]\nsteps = ['pier.work']\nyardstick = true\n";

fn folder(parts: &[&str]) -> Folder {
    Folder::new().with("pier.md", PIER).with("plan.toml", format!("rulebooks = ['pier.md']\n{}", parts.concat()))
}

/// The report as Markdown, without its bold type.
fn report(folder: &Folder, arguments: &[&str]) -> String {
    let output = folder.run(&[arguments, &["--report", "a.md"]].concat());
    assert_ne!(output.status, Some(2), "{}", output.stderr);
    folder.read("a.md").replace("**", "").replace('\\', "")
}

#[track_caller]
fn assert_says(parts: &[&str], wanted: &[&str]) {
    let said = report(&folder(parts), &["run", "plan.toml"]);
    wanted.iter().for_each(|words| assert!(said.contains(words), "no `{words}` in:\n{said}"));
}

#[test]
fn an_option_is_judged_for_each_character_and_never_across_them() {
    assert_says(
        &[PAIR, PLAIN, BAITED],
        &[
            "“Plain” pays more than “Baited” for Ann, but not for Bo.",
            "Going from bare hook to Glow-worms takes away 7 gp a week for Ann, and adds 8 gp a week for Bo.",
        ],
    );
}

#[test]
fn a_purchase_pays_back_its_price_and_the_week_that_it_took() {
    // After 6 weeks, either has 60 gp.
    let net = "[strategies.Net]\nsteps = [{ do = 'pier.buy_net', times = 1 }, 'pier.angle']\n";
    assert_says(&[PLAIN, net], &["It takes 40 gp and 1 week to get, and pays back in 6 weeks."]);
    let effect = &folder(&[PLAIN, net]).run(&["run", "plan.toml", "--json"]).json()["effects"][0];
    assert!((effect["payback"].as_f64().unwrap() - 42.0).abs() < 1e-6, "{effect}");
}

#[test]
fn a_yardstick_gives_the_verdict_its_condition_and_a_ruling_its_turning_point() {
    assert_says(
        &["[characters.Bo]\nlevel = 4\n[rulings]\nwage = '45 gp'\n", JOB, PLAIN, BAITED],
        &["Angle pays more than “Job”, with the right bait.", "The text names no wage.", "above 48 gp, Job pays best"],
    );
    assert!(
        folder(&[JOB, &JOB.replace("Job", "Other")]).run(&["run", "plan.toml"]).refusal().contains("one yardstick")
    );
}

#[test]
fn a_target_answers_the_title_only_where_it_is_plain_which_way() {
    for (title, target, answer) in [
        ("Does it pay?", "expect = 'gold_per_week >= 5 gp'", "Yes."),
        ("Does it pay?", "expect = 'gold_per_week >= 50 gp'", "No."),
        ("Does it pay?", "expect = 'gold_per_week <= 50 gp'", "On target."),
        ("Is the pay too low?", "expect = 'gold_per_week >= 5 gp'", "On target."),
        ("Is the pay too low?", "expect = 'gold_per_week >= 5 gp'\nif_met = 'no'", "No."),
    ] {
        let headline = format!("\n{answer} “Plain” earns 10 gp a week.");
        assert_says(&[&format!("title = '{title}'\n"), PLAIN, "[[targets]]\n", target], &[&headline]);
    }
}

#[test]
fn a_missed_target_names_the_strategy_that_would_meet_it() {
    let target = "[[targets]]\nstrategy = 'Baited'\nexpect = 'gold_per_week >= 9 gp'";
    assert_says(&[PLAIN, BAITED, target], &["the pay should be at least 9 gp", "would be met by Plain."]);
}

#[test]
fn the_ledger_adds_up_to_the_runs_gold_and_leaves_a_fixed_cost_alone() {
    let found = folder(&[]).run(&["run", "pier.trawl", "--ledger", "--json"]).json();
    let rules = found["ledgers"][0]["rules"].as_array().unwrap();
    let amounts = Vec::from_iter(rules.iter().map(|rule| rule["gold"]["mean"].as_f64().unwrap()));
    assert!((amounts.iter().sum::<f64>() - found["cases"][0]["gold"]["mean"].as_f64().unwrap()).abs() < 1e-6);
    assert_eq!(amounts[1], -104.0);
}

#[test]
fn a_report_has_the_tables_own_spelling_and_no_code_before_its_method() {
    let said = report(&folder(&[]), &["run", "pier.trawl", "--appendix"]);
    let (body, rest) = said.split_once("## Method").unwrap();
    assert!(body.contains("One row, L.M. Bass, brings in 8") && !body.contains('`'), "{body}");
    assert!(rest.contains("| L.M. Bass |"), "{rest}");
}

#[test]
fn a_strategy_keeps_its_colour_when_it_loses_the_lead() {
    let first_colour = |level: &str| {
        let folder = folder(&[PLAIN, BAITED]);
        folder.run(&["run", "plan.toml", "--level", level, "--report", "a.md"]).success();
        let chart = folder.read("a-charts/01-estimates.svg");
        ["#004488", "#DDAA33"].into_iter().min_by_key(|colour| chart.find(colour)).unwrap()
    };
    assert_eq!([first_colour("1"), first_colour("4")], ["#004488", "#DDAA33"]);
}

#[test]
fn a_sweep_brings_the_yardstick_and_says_where_it_is_passed() {
    let sweep = ["sweep", "plan.toml", "--strategy", "Plain", "--vary", "level=1..4"];
    let said = report(&folder(&[JOB, PLAIN, BAITED]), &sweep);
    assert!(said.contains("The pay for Plain passes that for Job as level goes from 1 to 2."), "{said}");
}

#[test]
fn a_living_that_pays_one_class_is_not_averaged_with_those_that_it_ruins() {
    let rules =
        "```downtime\nactivity heave for income\n  spend 1 week costing 5 gp\n  if score(str) >= 15: earn 65 gp\n```";
    let said = report(&Folder::new().with("heavy.md", rules), &["compare", "heavy.md"]);
    assert!(said.contains("only the fighter can earn a steady living: 60 gp a week, against 19."), "{said}");
    assert!(said.contains("| A steady living (gp a week) | 60‡ |"), "{said}");
}

#[test]
fn a_barred_outcome_names_what_training_would_not_lift() {
    let rules = "```downtime\nactivity make for magic_item\n  option rarity = common from common, rare\n  \
                 requires proficient(smiths_tools), \"needs a smith\"\n  \
                 requires rarity == common or level >= 15, \"needs level 15\"\n  spend 1 week\n```";
    let said = report(&Folder::new().with("smith.md", rules), &["compare", "smith.md", "--level", "5"]);
    assert!(said.contains("needs level 15") && !said.contains("needs a smith"), "{said}");
}

#[test]
fn two_versions_say_which_verdict_flipped() {
    let folder = folder(&[]).with("new/pier.md", PIER.replace("costing 2 gp", "costing 20 gp"));
    let said = report(&folder, &["compare", "pier.md", "new/pier.md"]);
    assert!(said.contains("Trawl: the verdict was that it earns money, and is now that it loses money."), "{said}");
}
