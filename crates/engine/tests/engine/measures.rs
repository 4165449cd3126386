//! Every stock, and every number that a rule changes, is measured as gold is.

use downtime_engine::Purpose;
use downtime_rules::quantity::Dimension;

use crate::cases::{assert_covers, assert_near, block, by_each_method, case, compile, over, solved};

#[test]
fn a_stock_ends_with_what_it_began_with_and_what_was_gained() {
    let rules =
        "stock xp = 5\nstock debt\nstock spare = 3\nactivity job\n  spend 1 week\n  gain 2d6 of xp\n  debt += 2 gp";
    for figures in by_each_method(rules, &over("2 weeks", "'mine.job'")) {
        assert_eq!(Vec::from_iter(figures.stocks.keys()), ["debt", "spare", "xp"]);
        assert_covers(figures.stocks["xp"].end.estimate(), 19.0);
        assert_covers(figures.stocks["xp"].per_week.unwrap(), 7.0);
        assert_eq!((figures.stocks["debt"].end.mean, figures.stocks["debt"].dimension), (4.0, Dimension::MONEY));
        assert_eq!(figures.stocks["spare"].end.p50, Some(3.0));
    }
}

#[test]
fn so_does_one_that_is_set_whether_or_not_a_rule_reads_it() {
    for reading in ["", "if heat >= 100: earn 1 gp", "earn heat * 1 gp"] {
        let rules = format!(
            "stock heat = 4\nactivity job\n  spend 1 day\n  if d2 == 1: heat = 1\n  else: heat += 10\n  {reading}"
        );
        for figures in by_each_method(&rules, &over("2 days", "'mine.job'")) {
            let heat = &figures.stocks["heat"].end;
            assert_covers(heat.estimate(), 0.5 + 11.0 / 4.0 + 24.0 / 4.0);
            assert_eq!((heat.min, heat.max), (1.0, 24.0));
        }
    }
}

#[test]
fn a_number_that_changes_is_measured_and_a_name_is_not() {
    let rules = "number art = 8\nnumber size = 2\nstock rod\nactivity job\n  spend 1 week\n  art += size\n  \
                 rod = if d2 == 1 then stealth else arcana";
    for figures in by_each_method(rules, &over("3 weeks", "'mine.job'")) {
        assert_eq!(Vec::from_iter(figures.stocks.keys()), ["art"]);
        assert_eq!(figures.stocks["art"].end.mean, 14.0);
    }
}

#[test]
fn experience_that_is_spent_on_a_rising_score_can_be_solved() {
    let rules = "number art = 8\nstock xp\nactivity job\n  spend 1 week\n  xp += d2 * 10\n  while xp > art\n    \
                 art += 1\n    xp -= art";
    assert_near(solved(rules, &over("2 weeks", "'mine.job'")).stocks["art"].end.mean, 10.75);
}

#[test]
fn a_weekly_gain_does_not_depend_on_the_horizon() {
    let rules = "report score in fame\ntally fame\nstock xp\nactivity job\n  spend 30 days\n  gain 30 of xp\n  tally 60 of fame";
    for figures in by_each_method(rules, &over("5 weeks", "'mine.job'")) {
        assert_near(figures.stocks["xp"].per_week.unwrap().mean, 7.0);
        assert_near(figures.tallies["fame"].per_week.unwrap().mean, 14.0);
    }
}

#[test]
fn a_stock_can_be_followed_through_time() {
    let rules = block("stock xp = 5\nactivity job\n  spend 1 week\n  xp += 10\n  if xp > 30: xp = 0");
    let case = case(&rules, &over("10 weeks", "'mine.job'")).unwrap();
    for purpose in [Purpose::Solving, Purpose::Rolling] {
        let moments = compile(&case, purpose).unwrap().timeline(1, 70.0, Some("xp")).unwrap();
        assert_eq!(Vec::from_iter(moments[..5].iter().map(|moment| moment.mean)), [5.0, 15.0, 25.0, 0.0, 10.0]);
    }
}

#[test]
fn a_stock_character_grows_with_the_level_and_keeps_what_the_rules_gave() {
    let rogue = over("1 day", "'mine.job'") + "[characters.c]\nclass = 'rogue'";
    let after = |lines: &str| solved(&format!("activity job\n  spend 1 day\n  {lines}"), &rogue);
    assert_near(after("level = 11\n  earn bonus(stealth) gp").gold.mean, 13.0);
    assert_near(after("level += 10\n  earn (check(stealth) - bonus(stealth)) gp").gold.mean, 12.75);
    let raised = after("dex += 2\n  level = 11\n  earn score(dex) gp");
    assert_eq!((raised.gold.mean, raised.stocks["dex"].end.mean), (22.0, 22.0));
    assert_near(after("level = 11\n  dex = 7\n  earn score(dex) gp").gold.mean, 7.0);
}
