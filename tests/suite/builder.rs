//! From a section's words to a figure, by answers alone.

use std::path::Path;

use crate::support::Folder;
use downtime_analysis::builder::{self, Answers, Form, Group, State, Written};
use downtime_analysis::run::{Settings, run};
use downtime_engine::Watch;
use downtime_rules::language::Span;
use downtime_rules::scenario::{Overrides, Scenario};

const FENMARKET: &str = include_str!("../cases/builder/fenmarket.md");

fn file(text: &str) -> Span {
    Span::whole("brew.md", text)
}

fn form(text: &str, title: &str, answers: &[(&str, &str)]) -> Form {
    let answers: Answers = answers.iter().map(|(id, value)| ((*id).into(), (*value).into())).collect();
    ask(text, title, &answers)
}

fn ask(text: &str, title: &str, answers: &Answers) -> Form {
    let section = builder::sections(&file(text)).into_iter().find(|section| section.title == title).unwrap();
    builder::form(&file(text), &section.id, answers).unwrap()
}

/// Gives these answers, and confirms whatever else is filled in.
fn settled(text: &str, title: &str, answers: &[(&str, &str)]) -> Form {
    let Form { mut answers, groups, .. } = form(text, title, answers);
    answers.extend(groups.into_iter().flat_map(|group| group.accept));
    ask(text, title, &answers)
}

#[track_caller]
fn written(text: &str, title: &str, answers: &[(&str, &str)]) -> Written {
    let form = settled(text, title, answers);
    let waiting: Vec<&Group> = form.groups.iter().filter(|group| !group.state.is_settled()).collect();
    form.written.unwrap_or_else(|| panic!("{title}: {:?} {waiting:#?}", form.problems))
}

fn group<'f>(form: &'f Form, words: &str) -> &'f Group {
    form.groups.iter().find(|it| it.id == words || it.quote.as_ref().is_some_and(|it| it.contains(words))).unwrap()
}

#[track_caller]
fn assert_pay(written: &Written, flags: &[&str], expected: f64) {
    let folder = Folder::new().with("brew.md", &written.text);
    let result =
        folder.run(&[&["run", &format!("brew.{}", written.activity), "--exact", "--json"], flags].concat()).json();
    let pay = result["cases"][0]["gold_per_week"]["mean"].as_f64().unwrap();
    assert!((pay - expected).abs() < 1e-6, "{pay} is not {expected}:\n{}", written.block);
}

/// Each with its pay for a character with +0: an attempt's mean gold, over its mean days, for seven days.
const SHAPES: [(&str, f64); 10] = [
    ("Eel trapping", (-2.0 - 0.25 * 5.0 + 0.25 * 1.4 + 0.2 * 7.0 + 0.05 * (7.5 + 0.25 * 10.0)) / 5.25 * 7.0),
    ("Ferrying", 0.45 * 10.0 + 0.2 * 6.0 - 0.35 * 8.0),
    ("Poaching", (-1.0 + 0.5 * 10.0 + 0.25 * 20.0) / (4.0 + 0.25 * 7.0) * 7.0),
    ("Snail racing", 5.0 * (-21.0 + 14.0 * 0.5 + 10.0) / 36.0 * 7.0),
    ("Boat building", 300.0 / 6.0 - 21.0),
    ("Reed cutting", (0.25 + 0.25 * 3.0 + 0.05 * 9.0) * 7.0),
    ("Toll keeping", (0.3 * 30.0 + 0.25 * 10.0) / 2.0 * 7.0),
    ("Storytelling", 2.1),
    ("Skittles", 3.0 * 1.2 * (1.0 / 6.0 - 0.1) * 7.0),
    ("Herb picking", (0.75 * 5.0 + 0.25 * 25.0) * 7.0),
];

#[test]
fn the_sections_that_read_like_activities_are_found() {
    let likely = builder::sections(&file(FENMARKET)).into_iter().filter(|section| section.likely);
    assert_eq!(Vec::from_iter(likely.map(|section| section.title)), SHAPES.map(|(title, _)| title));
}

#[test]
fn each_shape_reaches_its_figure_once_it_is_confirmed_and_not_before() {
    for (title, pay) in SHAPES {
        let first = form(FENMARKET, title, &[]);
        assert!(first.waiting > 0 && first.written.is_none(), "{title}");
        assert_pay(&written(FENMARKET, title, &[]), &[], pay);
    }
}

#[test]
fn blocks_share_a_document_and_each_opens_again_as_it_was_written() {
    for document in [FENMARKET.to_owned(), FENMARKET.replace('\n', "\r\n")] {
        let all = SHAPES.iter().fold(document.clone(), |text, (title, _)| written(&text, title, &[]).text);
        for (title, _) in SHAPES {
            assert_eq!(form(&all, title, &[]).written.map(|it| it.text).as_ref(), Some(&all), "{title}");
        }
        assert_eq!(all.matches('\r').count(), if document.contains('\r') { all.matches('\n').count() } else { 0 });
    }
}

#[test]
fn the_parts_of_an_activity_can_have_headings_of_their_own() {
    let text = "# Mining\n## Resources\nA dig takes 4 hours.\n## Resolution\nMake an Athletics check.\n\
                ## Mining results\n| Check | Find | Pay |\n|-|-|-|\n\
                | 10 or less | Grit | 1 gp |\n| 11+ | Ore, and you earn 2 gp more | 3 gp |\n";
    let likely = builder::sections(&file(text)).into_iter().filter(|section| section.likely);
    assert_eq!(Vec::from_iter(likely.map(|section| section.title)), ["Mining"]);
    let first = form(text, "Mining", &[]);
    assert_eq!(group(&first, "roll").doubt.as_deref(), Some("“Find” has amounts too, and is left out."));
    assert_eq!(group(&first, "hours").state, State::Doubtful);
    let written = written(text, "Mining", &[("hours", "12")]);
    assert_pay(&written, &[], 2.0 * 3.0 * 7.0);
    assert_eq!(form(&written.text, "Mining", &[]).written.unwrap().text, written.text);
}

#[test]
fn a_share_in_words_is_a_share_of_the_chosen_rows_money() {
    let text = "# Selling\nA sale takes 7 days.\n\n| Item | Price |\n|-|-|\n| Lamp | 60 gp |\n\n\
                | d4 | Result |\n|-|-|\n| 1 | You get a tenth of the price |\n\
                | 2 | You get a third of the price |\n| 3 | You get 90% of the price |\n\
                | 4 | You get one and a half times the price |\n";
    assert_pay(&written(text, "Selling", &[]), &[], (6.0 + 20.0 + 54.0 + 90.0) / 4.0);
}

#[test]
fn an_answer_is_marked_in_the_words_that_it_came_from() {
    let reopened = form(&written(FENMARKET, "Eel trapping", &[]).text, "Eel trapping", &[]);
    let form = form(FENMARKET, "Eel trapping", &[]);
    assert_eq!(group(&reopened, "time").sources, group(&form, "time").sources);
    let marked = |id| &FENMARKET[group(&form, id).sources[0].clone()];
    let marks = ["time", "cost", "roll", "Flooded"].map(marked);
    assert_eq!(marks, ["5 days", "2 gp", "Wisdom (Survival) check", "**Flooded.** Lose 5 gp and a day."]);
    assert_eq!(group(&form, "Flooded").summary, "Lose 5 gp, and lose a day");
}

#[test]
fn a_cell_that_could_mean_two_things_is_not_confirmed_with_the_rest() {
    let cells =
        ["Pay 5 gp or go to jail", "10–20 gp", "A stranger leaves 5 gp", "A ring worth 5 gp", "You lose it all"];
    for cell in cells {
        let text = format!("# Luck\nIt takes 1 day.\n\n| d2 | Result |\n|-|-|\n| 1 | Win 3 gp |\n| 2 | {cell} |\n");
        let first = form(&text, "Luck", &[]);
        assert_eq!(group(&first, cell).state, State::Doubtful, "{cell}");
        let second = ask(&text, "Luck", &first.accept);
        assert_eq!((second.waiting, second.written.is_none()), (1, true), "{cell}");
    }
}

#[test]
fn an_amount_that_nothing_uses_is_pointed_out() {
    let text = "# Hauling\nIt takes 1 day, and you earn 3 gp. The guild keeps 10% of it.\n";
    let form = form(text, "Hauling", &[]);
    assert_eq!(group(&form, "rest").doubt.as_deref(), Some("Nothing above uses “10%”."));
}

#[test]
fn shapes_combine_by_answers_in_plain_words() {
    let text = "# Smuggling\n\n| Cargo | Outlay | DC | Worth |\n|-|-|-|-|\n\
                | Salt | 2 gp | 11 | 10 gp |\n| Silk | 9 gp | 16 | 80 gp |\n\n\
                ## Landings\n\n| d2 | Landing |\n|-|-|\n| 1 | A quiet cove |\n| 2 | The customs men want 4 gp |\n";
    let customs = "landings.landing/the customs men want { money }.1";
    let answers = [
        ("pick", "smuggling"),
        ("pick.smuggling", "silk"),
        ("stake", "handed"),
        ("stake.usual", "3 gp"),
        ("time", "a week"),
        ("cost", "the outlay + 1 gp per day"),
        ("roll.1", "check"),
        ("roll.1.check.total", "d20 + Dexterity modifier"),
        ("roll.1.check.dc", "the DC"),
        ("roll.1.check.table", "text"),
        ("roll.1.check/0 or more.1", "earn"),
        ("roll.1.check/0 or more.1.earn", "half the worth + twice the stake"),
        ("roll.1.check/0 or more.2", "roll"),
        ("roll.1.check/0 or more.2.roll.total", "d2"),
        ("roll.1.check/0 or more.2.roll.table", "landings"),
        (customs, "pay"),
        ("roll.1.check/else.1", "nothing"),
        ("complication", "1 in 4"),
        ("complication.1", "pay"),
        ("complication.1.pay", "4 gp x level"),
    ];
    let written = written(text, "Smuggling", &answers);
    assert_pay(&written, &["--dex", "20", "--level", "2"], -3.0 - 9.0 - 7.0 + 0.5 * (40.0 + 6.0 - 2.0) - 0.25 * 8.0);
    assert_eq!(written.reads, ["dex", "level"]);
    assert_eq!(form(&written.text, "Smuggling", &[]).written.unwrap().text, written.text);
}

#[test]
fn a_bad_answer_is_explained_at_its_own_question() {
    let answers = [
        ("5", "That is a plain number, and this needs time, such as 5 days."),
        ("2 days + 1 gp", "Its parts are in different units. Give each one its coin or its time."),
        ("1-3 days", "“1-3 days” could be read in two ways. Write it out, with brackets."),
        ("1 watch", "“watch” is not known here. Say how long it is in hours, days or weeks."),
        ("(2 days", "A bracket is never closed."),
        ("2 days +", "An amount is missing."),
    ];
    for (answer, problem) in answers {
        let form = settled(FENMARKET, "Ferrying", &[("time", answer)]);
        assert_eq!(group(&form, "time").questions[0].problem.as_deref(), Some(problem));
        assert!(form.written.is_none());
    }
}

#[test]
fn an_amount_typed_as_the_row_has_it_still_follows_the_row() {
    let id = "windfalls.windfall/win { money }.1.earn";
    let form = settled(FENMARKET, "Eel trapping", &[(id, "2 x 10 gp")]);
    assert!(form.written.unwrap().block.contains("\"Win {money}\": earn 20 gp"));
    let form = settled(FENMARKET, "Eel trapping", &[(id, "twice 10 gp")]);
    assert_eq!(form.answers[id], "200% of the money");
}

#[test]
fn after_an_edit_only_the_changed_row_is_asked_about_again() {
    let edited = written(FENMARKET, "Snail racing", &[]).text.replace("| Lose your stake.", "| Keep your stake.");
    let form = form(&edited, "Snail racing", &[]);
    assert_eq!((form.waiting, group(&form, "Keep your").state), (1, State::Doubtful));
}

#[test]
fn rows_that_are_added_later_are_rolled() {
    let reeds = written(FENMARKET, "Reed cutting", &[]);
    let text = reeds.text.replace("| 10 | You earn 1 gp |", "| 5 | You earn 2 gp |\n| 10 | You earn 1 gp |");
    assert_pay(&Written { text, ..reeds }, &[], SHAPES[5].1 + 0.25 * 2.0 * 7.0);
    let eels = written(FENMARKET, "Eel trapping", &[]);
    let text = eels.text.replace("Windfalls. |", "Windfalls. |\n| 21+ | You earn 12 gp for the week. |");
    assert_pay(&Written { text, ..eels }, &["--bonus", "all=20"], 10.0 / 5.0 * 7.0);
}

#[test]
fn a_block_that_was_changed_by_hand_is_never_overwritten() {
    let typed =
        written(FENMARKET, "Ferrying", &[]).text.replace("  spend 1 week\n", "  spend 1 week\n  requires level > 2\n");
    assert!(form(&typed, "Ferrying", &[]).notice.unwrap().contains("They stay"));
    let second = written(&typed, "Ferrying", &[]);
    assert!(second.activity == "ferrying2" && second.text.contains("requires level > 2"));
    assert_eq!(form(&second.text, "Ferrying", &[]).waiting, 0);
}

#[test]
fn a_slip_in_the_table_is_reported_in_place_of_a_figure() {
    let form = settled(&FENMARKET.replace("| 8–11 |", "| 2–7 |"), "Snail racing", &[]);
    assert!(form.written.is_none() && form.problems[0].contains("has two rows for `2–7`"), "{:?}", form.problems);
}

#[test]
fn rows_that_overlap_are_a_question_whose_answer_can_be_changed() {
    let text = FENMARKET.replace("| 8–11 |", "| 7–11 |");
    let asked = form(&text, "Snail racing", &[]);
    let card = asked.groups.iter().find(|group| group.id.starts_with("overlaps")).unwrap();
    assert_eq!((card.state, card.doubt.as_deref()), (State::Doubtful, Some("“2–7” and “7–11” overlap.")));
    let later = written(&text, "Snail racing", &[]);
    assert_pay(&later, &[], 5.0 * (-15.0 + 20.0 * 0.5 + 10.0) / 36.0 * 7.0);
    let earlier = written(&later.text, "Snail racing", &[(&card.id, "earlier")]);
    assert_pay(&earlier, &[], 5.0 * (-21.0 + 14.0 * 0.5 + 10.0) / 36.0 * 7.0);
    assert_eq!(earlier.text.matches("gives overlaps").count(), 1);
}

#[test]
fn tables_that_roll_on_each_other_end_in_a_question() {
    let table = |own: &str, other: &str| {
        format!("## {own}\n| d2 | Result |\n|-|-|\n| 1 | Win 1 gp |\n| 2 | Roll on {other} |\n")
    };
    let text = format!("# Maze\nIt takes 1 day.\n{}{}", table("Left", "Right"), table("Right", "Left"));
    let form = settled(&text, "Maze", &[]);
    assert!(form.written.is_none() && group(&form, "Roll on Left").state == State::Open);
}

#[test]
fn one_attempt_is_told_in_the_documents_words() {
    let text = "# Errands\nAn errand takes 2 days and costs 1 gp. Make an Athletics check.\n\n\
                | Check | Result |\n|-|-|\n| 30 or less | You earn 4 gp and 2 XP. |\n\
                | 31+ | You earn 9 gp and 3 XP. |\n";
    let text = written(text, "Errands", &[]).text;
    let files = |_: &Path| Ok(file(&text));
    let scenario = Scenario::of_rulebook(&Span::whole("", "brew.md"), None, &Overrides::default(), &files).unwrap();
    let story = builder::story(&scenario.cases()[0], 1).unwrap();
    let die = story[2].trim_start_matches("You roll ").split(',').next().unwrap();
    let expected = format!(
        "You pay 1 gp. It takes 2 days. You roll {die}, so your Athletics check comes to {die}. \
         That is 30 or less on Errands: “You earn 4 gp and 2 XP.” You earn 4 gp. You gain 2 xp. \
         After 2 days, you are 3 gp richer."
    );
    assert_eq!(story.join(" "), expected);
}

#[test]
fn a_draft_gives_no_figure_until_its_own_questions_are_gone() {
    let folder = Folder::new().with("brew.md", FENMARKET);
    let said = folder.run(&["new", "--from", "brew.md"]).success();
    assert!(SHAPES.iter().all(|(title, _)| said.contains(title)), "{said}");
    let drafted = folder.read("brew_rules.md");
    let is_question = |line: &&str| line.trim_start().starts_with('?');
    let checked = folder.run(&["check", "brew_rules.md"]);
    let reported = (checked.stdout + &checked.stderr).matches("this question is open").count();
    assert_eq!(reported, drafted.lines().filter(is_question).count());
    for what in ["brew_rules.md", "brew_rules.toml", "brew_rules.ferrying"] {
        assert!(folder.run(&["run", what]).refusal().contains("this question is open"), "{what}");
    }

    let (before, after) = drafted.split_at(drafted.find("activity herb_picking").unwrap());
    let answered =
        after.lines().filter(|line| !is_question(line)).fold(before.to_owned(), |all, line| all + line + "\n");
    let folder = folder.with("brew_rules.md", answered);
    let output = folder.run(&["run", "brew_rules.md", "--exact", "--json"]);
    assert!(output.stderr.contains("is left out: `eel_trapping`, `ferrying`"), "{}", output.stderr);
    assert_eq!(output.json()["cases"].as_array().unwrap().len(), 1);
    assert_eq!(folder.read("brew.md"), FENMARKET);
}

#[test]
fn a_blank_in_a_draft_is_an_error_even_without_its_question() {
    let folder = Folder::new().with("brew.md", "# Idling\n\nYou watch the river.\n");
    folder.run(&["new", "--from", "brew.md"]).success();
    let drafted = folder.read("brew_rules.md");
    let kept: String = drafted.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('?')).collect();
    assert!(folder.with("brew_rules.md", kept).run(&["run", "brew_rules.md"]).refusal().contains("fill in the blank"));
}

#[track_caller]
fn assert_doubts(text: &str, card: &str, words: &str) {
    let form = form(&format!("# Job\n{text}"), "Job", &[]);
    let group = group(&form, card);
    let is_told = group.doubt.as_ref().is_some_and(|doubt| doubt.contains(words));
    assert!(is_told && group.state == State::Doubtful, "{text}: {:?} {:?}", group.state, group.doubt);
}

const HALVES: &str = "\n\n| Roll | Result |\n|-|-|\n| 1–4 | Win 1 gp |\n| 5–8 | Win 3 gp |\n";
const BOUTS: &str = "\n\n| Result | Purse |\n|-|-|\n| 0 successes | Nothing |\n| 1 success | Win 10 gp |\n\
                     | 2 successes | Win 20 gp |\n";

#[test]
fn mechanics_that_an_answer_does_not_use_put_it_in_doubt() {
    let cases = [
        ("It takes 1 day, and you gain level x Rank d6 gp.", "roll", "“level x Rank d6 gp”"),
        ("It takes 1 day, and you gain Rank d6 gp.", "roll", "“Rank d6”"),
        ("It takes 1 day per barrel.", "time", "“1 day per barrel”"),
        ("It costs 5 gp x your rank.", "cost", "“5 gp x your rank”"),
        ("It costs your rank times 5 gp.", "cost", "“rank times 5 gp”"),
        ("Make a Stealth check. The DC is 10 + the guard's rank.", "roll", "“10 + the guard's rank”"),
        ("Make a DC 10 Stealth check, minus your load.", "roll", "“minus your load”"),
        ("Make a DC 10 Wisdom (Dowsing) check.", "roll", "“(Dowsing)”"),
        ("Now roll +wis against DC 10.", "roll", "a d20 is taken"),
        (&format!("Roll a d8 by day, or a d6 by night.{HALVES}"), "roll", "“or a d6 by night”"),
        (&format!("Roll a d8 and add half your level.{HALVES}"), "roll", "“half your level”"),
        (&HALVES.replace("3 gp", "3 gp times your rank"), "times your", "“times your rank”"),
    ];
    for (text, card, words) in cases {
        assert_doubts(text, card, words);
    }
    for cell in ["3 gp per level", "3 gp plus 2 XP", "(2d4) gp"] {
        let text = format!("# Job\nRoll a d8.{}", HALVES.replace("3 gp", cell));
        let form = form(&text, "Job", &[]);
        assert_eq!([group(&form, "roll").state, group(&form, cell).state], [State::Proposed; 2], "{cell}");
    }
}

#[test]
fn a_roll_that_does_not_fit_its_table_is_in_doubt() {
    assert_doubts(&format!("Roll a d4.{HALVES}"), "roll", "1 to 4, and never reaches the row “5–8”");
    assert_doubts(&format!("Roll 2d6.{HALVES}"), "roll", "2 to 12, and the table has no row for 12");
    let checks = format!("Make three Stealth checks against DC 10.{BOUTS}");
    assert_doubts(&checks, "roll", "0 to 3 successes, and the table has no row for 3");
}

#[test]
fn what_is_added_to_one_of_several_checks_counts() {
    let text = format!(
        "# Job\nIt takes a week. Make two checks against DC 16: Athletics (Strength), and a Constitution check with \
         a bonus equal to your largest hit die.{BOUTS}"
    );
    assert_pay(&written(&text, "Job", &[]), &[], 10.0 * (0.25 + (5.0 + 4.5) / 20.0));
}

#[test]
fn a_stake_or_a_cost_that_only_the_rows_name_is_found() {
    let table = |low: &str, high: &str| HALVES.replace("Win 1 gp", low).replace("Win 3 gp", high);
    let rows = table("Lose your bet, and owe a sum equal to that amount", "Win half of your bet");
    let text = format!("# Job\nIt takes a week. Roll a d8.{rows}");
    assert_eq!(group(&form(&text, "Job", &[]), "stake").state, State::Open);
    assert_pay(&written(&text, "Job", &[("stake.usual", "8 gp")]), &[], (-16.0 + 4.0) / 2.0);
    let rows = table("Nothing", "You earn 300% on the goods that you paid for");
    assert_pay(&written(&format!("# Job\nIt takes a week and costs 10 gp. Roll a d8.{rows}"), "Job", &[]), &[], 5.0);
}

#[test]
fn activities_with_no_time_and_those_in_a_list_are_found_and_built_apart() {
    let text = "# Town\n## Sweeping\nAt dusk you gain (2d4) crowns.\n## Lessons\nCost: 5 crowns. You feel wiser.\n\
                # Camp\nChoose from these activities:\n\n- **Whittle.** It takes 1 day, and you earn 2 gp.\n\
                - Fish (it takes 2 days, and you earn 6 gp)\n- Sleep\n";
    let likely = builder::sections(&file(text)).into_iter().filter(|section| section.likely);
    assert_eq!(Vec::from_iter(likely.map(|section| section.title)), ["Sweeping", "Lessons", "Whittle", "Fish"]);
    assert_pay(&written(text, "Sweeping", &[("time", "1 week")]), &[], 5.0);
    let second = form(
        &written(text, "Sweeping", &[("time", "1 week")]).text.replace("gp.", "crowns.").replace("6 gp", "6 crowns"),
        "Lessons",
        &[],
    );
    assert_eq!(group(&second, "coin").doubt, None);
    assert!(group(&form(text, "Camp", &[]), "roll").doubt.as_ref().unwrap().contains("“Whittle” can be picked"));
    let fish = written(&written(text, "Whittle", &[]).text, "Fish", &[]);
    assert_pay(&fish, &[], 21.0);
    assert_pay(&form(&fish.text, "Whittle", &[]).written.unwrap(), &[], 14.0);
}

#[test]
fn a_stock_is_told_even_when_money_leads() {
    let text = "# Job\nA job that pays takes a week, earning you 5 gp and 2 pelts.\n";
    let text = written(text, "Job", &[]).text;
    let files = |_: &Path| Ok(file(&text));
    let scenario = Scenario::of_rulebook(&Span::whole("", "brew.md"), None, &Overrides::default(), &files).unwrap();
    let run = run(&scenario.cases(), &Settings { trials: 10, ..Settings::default() }, &Watch::default()).unwrap();
    let told = downtime_report::content::run::besides(&run)[0].to_string();
    assert!(told.contains("gains 2 pelt") && told.ends_with("a week.") && !text.contains("costing"), "{told}");
}

const ODD_JOBS: &str = "---\ntitle: Odd jobs\n---\nEach job can be done only once per week.\n\n## Jobs\n\
    **Juggling**\n- Time: 1 day\n- Make a Performance check.\n\n| DC | Payout |\n|-|-|\n| 0-9 | 1gp |\n| 10 | 3gp |\n| 15 | 10gp |\n\n\
    **Feasting**\n- Time: 1 week\n- It costs 20 gp. Gain XP equal to gold spent.\n";

#[test]
fn a_line_in_bold_titles_an_activity_and_a_ladder_with_a_range_is_settled_by_an_answer() {
    let sections = builder::sections(&file(ODD_JOBS));
    assert_eq!(Vec::from_iter(sections.iter().map(|it| &*it.title)), ["Odd jobs", "Jobs", "Juggling", "Feasting"]);
    assert_pay(&written(ODD_JOBS, "Juggling", &[("time", "7 nights")]), &[], (9.0 + 5.0 * 3.0 + 6.0 * 10.0) / 20.0);
}

#[test]
fn a_limit_from_a_section_above_and_a_gain_with_no_figure_are_not_passed_over() {
    let doubt = |title, card| group(&form(ODD_JOBS, title, &[]), card).doubt.clone().unwrap_or_default();
    assert!(doubt("Juggling", "time").contains("once per week"));
    assert!(doubt("Feasting", "rest").contains("Gain XP equal to gold spent"));
}

#[test]
fn a_roll_is_found_above_its_table_and_a_loss_is_not_taken_for_a_gain() {
    let text = "# Revels\nRoll 1d4 + your level for any revel.\n## Dancing\nIt takes a week.\n\n| d4 | Night |\n|-|-|\n\
        | 1-2 | Bail is 10 gp. Your purse is light. |\n| 3-4 | You may try again next week. |\n| 5+ | Roll on the Luck table. |\n\
        # Luck (2d6)\n| Roll | Find |\n|-|-|\n| 2-12 | Win 30 gp |\n";
    assert_pay(&written(text, "Dancing", &[]), &[], -0.25 * 10.0 + 0.25 * 30.0);
}
