//! What rules are parsed as, and how rulebooks fit together.

use downtime_rules::language::syntax::{Expr, ExprKind, Pattern, StatementKind};
use downtime_rules::language::{Name, Span, parse_expression};
use downtime_rules::rulebook::{Deed, Input, Library, Rulebook};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// With every operation in brackets.
fn tree(value: &Expr) -> String {
    let head = match &value.kind {
        ExprKind::Amount(amount) => return amount.to_string(),
        ExprKind::Word(name) => return name.to_string(),
        ExprKind::Label(name) => return format!("'{name}'"),
        ExprKind::Binary(operator, ..) => format!("{operator:?}"),
        ExprKind::InUnit(_, word) | ExprKind::Field(_, word) => format!(".{}", word.name),
        ExprKind::Call(call) => call.name.name.to_string(),
        other => format!("{other:?}").split('(').next().unwrap().to_owned(),
    };
    format!("{head}({})", value.parts().into_iter().map(tree).collect::<Vec<_>>().join(", "))
}

fn load(files: &[(&str, &str)]) -> Library {
    let spans = files.iter().map(|(name, rules)| Span::whole(*name, format!("```downtime\n{rules}\n```\n")));
    Library::load(&spans.collect::<Vec<_>>(), &[]).unwrap_or_else(|problems| panic!("{problems}"))
}

fn options(book: &Rulebook, activity: &str) -> Vec<String> {
    book.activities[activity].options.iter().map(|option| option.name.name.to_string()).collect()
}

#[test]
fn expressions_group_as_the_manual_says() {
    let cases = [
        ("loot / 25 gp * 1 week", "Multiply(Divide(loot, 25 gp), 7 days)"),
        ("a - b - c", "Subtract(Subtract(a, b), c)"),
        ("not a in b or c and e", "Or(Not(In(a, b)), And(c, e))"),
        ("a not in b", "Not(In(a, b))"),
        ("a is not none", "NotEqual(a, Nothing())"),
        ("-x mod 3", "Modulo(Negate(x), 3)"),
        ("d20 + mod", "Add(Dice(1, 20), mod)"),
        ("2 gp per day", "Divide(2 gp, day)"),
        ("(level)d6 gp", ".gp(Dice(level, 6))"),
        ("2d6gp", ".gp(Dice(2, 6))"),
        ("3 respites", ".respites(3)"),
        ("days days", ".days(days)"),
        ("d% <= 10%", "AtMost(Dice(1, 100), 0.1)"),
        ("d66 + d(66)", "Add(Dice(1), Dice(1, 66))"),
        ("4d6 keep highest 3 reroll 2 or less days", ".days(Dice(4, 6, 2, 3))"),
        ("check(x) with risk.roll + 1", "Add(With(check(x), .roll(risk)), 1)"),
        ("roll d20 + roll", "Add(Dice(1, 20), roll)"),
        ("ranks[to].times", ".times(Index(ranks, to))"),
        ("a where it > 1 ranked by -it", "RankedBy(Where(a, Greater(it, 1)), Negate(it))"),
        ("if a then 1 else 2 + 3", "If(a, 1, Add(2, 3))"),
        ("gold >= 1,500 gp", "AtLeast(gold, 1500 gp)"),
        ("max(1,000 gp, 2 gp)", "max(1000 gp, 2 gp)"),
        ("1/2 gp + 1½ gp + ¼", "Add(Add(5 sp, 1.5 gp), 0.25)"),
        ("loot * 1/25 gp", "Divide(Multiply(loot, 1), 25 gp)"),
        ("1.1250 gp * 1.125", "Multiply(1.1250 gp, 1.125)"),
        ("max(1,2)", "max(1, 2)"),
        (
            "GOLD ≥ 2\u{a0}×\t−3 GP AND x IS “Very Rare”",
            "And(AtLeast(gold, Multiply(2, -3 gp)), Equal(x, 'very_rare'))",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(tree(&parse_expression(&Span::whole("test", text)).unwrap()), expected, "{text}");
    }
}

#[test]
fn ranges_in_match_arms_can_be_written_as_in_a_table() {
    let library =
        load(&[("a.md", "activity a\r\n\tMATCH d20\r\n\t\t1-9: stop\r\n\t\t10 to 14: stop\r\n\t\t15+: stop")]);
    let StatementKind::Match { arms, .. } = &library.get("a").unwrap().activities["a"].body[0].kind else { panic!() };
    let ends = arms.iter().map(|(patterns, _)| match &patterns[0] {
        Pattern::Range(low, high) => [low, high].map(|end| end.as_ref().map_or("open".into(), tree)).join(" "),
        Pattern::Is(value) => tree(value),
    });
    assert_eq!(ends.collect::<Vec<_>>(), ["1 9", "10 14", "15 open"]);
}

#[test]
fn each_else_joins_the_if_that_it_lines_up_with() {
    let rules =
        "activity a\n  if lucky\n    if guidance: stop\n  else if spellcaster: stop; stop\n  else\n    earn 1 gp";
    let library = load(&[("a.md", rules)]);
    let [first] = &*library.get("a").unwrap().activities["a"].body else { panic!() };
    let (inner, second) = (&first.blocks()[0][0], &first.blocks()[1][0]);
    assert!(inner.blocks()[1].is_empty());
    assert_eq!((second.span.text(), second.blocks()[0].len()), ("if spellcaster", 2));
    assert_eq!(second.blocks()[1][0].span.text(), "earn 1 gp");
}

#[test]
fn an_activity_gains_the_shared_options_that_it_reads() {
    let base = "option pace = 1\noption stake = 1 gp\ndefine length = pace * 1 day\nprocedure toil(stake)\n  spend length \
                costing stake\nactivity work\n  option own = 1\n  toil(1 gp)\nactivity manage: do work";
    let library = load(&[("base.md", base), ("house.md", "extends base\ndefine length = stake / 1 gp * 1 day")]);
    let (base, house) = (library.get("base").unwrap(), library.get("house").unwrap());
    assert_eq!(options(base, "work"), ["own", "pace"]);
    assert_eq!(options(base, "manage"), [""; 0]);
    assert_eq!(options(house, "work"), ["own", "stake"]);

    let library =
        load(&[("a.md", "option shifts = 5\nruling shift = 1 day\nworks shifts * shift a week\nactivity a: stop")]);
    let book = library.get("a").unwrap();
    assert_eq!(options(book, "a"), ["shifts"]);
    assert_eq!(library.effects(book, &book.activities["a"]).rulings.len(), 1);
}

#[test]
fn a_tally_needs_no_declaration_unless_the_word_is_a_variable() {
    let library =
        load(&[("a.md", "activity a\n  option prey = elk from elk, boar\n  tally prey\n  tally 2 of tracks")]);
    let tallies = &library.get("a").unwrap().tallies;
    assert!(tallies.contains_key("tracks") && !tallies.contains_key("prey"));
}

#[test]
fn a_running_total_starts_at_zero_unless_it_is_sure_to_be_set() {
    let rules = "activity a\n  sure = 1\n  if d6 > 3: maybe = 5; other = 1\n  sure += 1\n  repeat 2 times: own = 0; own += 1\n  maybe += 1\n  \
                 until haul > 10: haul = haul + d6";
    let library = load(&[("a.md", rules)]);
    let book = library.get("a").unwrap();
    let body = &library.activity(library.id(book, &book.activities, "a").unwrap()).body.statements;
    let set: Vec<&str> = body.iter().map_while(|statement| statement.sets()).map(|name| &**name).collect();
    assert_eq!(set, ["maybe", "haul", "sure"]);
}

#[test]
fn setting_an_item_of_a_defined_list_changes_the_attempts_own_copy() {
    let library = load(&[("a.md", "define stakes = [1, 2, 3]\nactivity a\n  stakes[1] = 10")]);
    let book = library.get("a").unwrap();
    let body = &library.activity(library.id(book, &book.activities, "a").unwrap()).body;
    assert_eq!(body.copies[0].variable(), Some(&Name::new("stakes")));
    assert_eq!(body.statements[0].sets(), Some(&Name::new("stakes")));
}

#[test]
fn only_the_rulebooks_in_use_are_loaded_and_a_users_file_replaces_a_built_in() {
    let library = load(&[("mine.md", "activity a: do srd.idle"), ("rules/SRD.md", "activity idle: wait 1 day")]);
    let mut names: Vec<&Name> = library.books().map(|book| &book.name).collect();
    names.sort();
    assert_eq!(format!("{names:?}"), "[basics, mine, srd]");
    assert_eq!(library.get("srd").unwrap().activities.len(), 1);
}

/// Text made of these pieces, which are separated by `¦`.
fn jumble(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    let pieces: Vec<&str> = pieces.split('¦').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|chosen| chosen.concat())
}

/// Each problem can be shown, and says where it is and what to do.
fn assert_loads_or_explains(text: String) {
    let problems = Library::load(&[Span::whole("t.md", text)], &[]).err().unwrap_or_default();
    for problem in problems.0.iter().take(50) {
        assert!(problem.render(false).contains("t.md") && problem.help.is_some(), "{problem}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_rules_make_the_parser_panic(
        rules in jumble("\n¦\n  ¦\n    ¦ ¦ ¦if ¦else¦match ¦repeat¦earn ¦spend ¦x¦=¦:¦;¦(¦)¦[¦]¦,¦.¦1¦000¦d6¦d¦%¦ gp¦-¦ to ¦\"¦é¦“¦#", 30)
    ) {
        assert_loads_or_explains(format!("```downtime\nactivity a\n  {rules}\n```"));
    }

    #[test]
    fn no_table_makes_the_reader_panic(
        rows in jumble("|¦|¦\n¦ ¦1¦00¦0¦,¦.¦d¦x¦*¦-¦–¦+¦(¦)¦/¦½¦%¦gp¦days¦ or ¦more¦~~¦<br>¦{{¦}}¦\\¦é¦\t¦\u{a0}¦```¦>", 30)
    ) {
        assert_loads_or_explains(format!("# T\n|a|b|\n|-|-|\n|{rows}\n\n~~~downtime\ndefine x = t[d6].b\n~~~"));
    }
}

#[test]
fn an_activitys_effects_include_those_of_all_that_it_calls() {
    let rules = "stock ore\nstock bar\nruling base = 1 gp\nruling fee = 2 * base\nprocedure smelt(level)\n  use level of ore\n  \
                 gain bar\nactivity hire: pay fee\nactivity forge\n  smelt(2)\n  do hire";
    let library = load(&[("a.md", rules)]);
    let book = library.get("a").unwrap();
    let effects = library.effects(book, &book.activities["forge"]);
    assert_eq!(format!("{:?} {:?}", effects.takes, effects.gives), "{ore} {bar}");
    let rulings: Vec<&str> = effects.rulings.iter().map(|id| &*library.ruling(*id).name.name).collect();
    assert_eq!(rulings, ["fee", "base"]);
    assert_eq!(effects.first(&Deed::Batch).unwrap().text(), "use level of ore");
    // The parameter is not the character's level.
    assert!(!effects.reads(&Input::Possession(Name::new("level"))) && !effects.does(&Deed::Earn));
}
