//! Best play, against published values and against recurrences that are written out here.

use downtime_engine::Purpose;

use crate::cases::{assert_covers, assert_near, block, by_each_method, case, compile, over, solved};

const PIG: &str = "activity job\n  spend 1 day\n  pot = 0\n  repeat\n    die = d6\n    if die == 1: pot = 0; break\n    \
                   pot += die\n    choose enough = pot >= 10\n    if enough: break\n  earn pot * 1 gp";

fn best(horizon: &str, steps: &str, more: &str) -> String {
    format!("{}play = 'best'\n{more}\n", over(horizon, steps))
}

fn once(more: &str) -> String {
    best("1 year", "{ do = 'mine.job', times = 1 }", more)
}

fn refusal(rules: &str, scenario: &str) -> String {
    case(&block(rules), scenario).and_then(|case| compile(&case, Purpose::Rolling)).err().unwrap()
}

#[test]
fn a_turn_of_pig_is_worth_what_holding_at_twenty_is() {
    let mut worth = [0.0; 26];
    for pot in (0..26).rev() {
        worth[pot] = if pot >= 20 { pot as f64 } else { worth[pot + 2..=pot + 6].iter().sum::<f64>() / 6.0 };
    }
    for figures in by_each_method(PIG, &once("")) {
        assert_covers(figures.gold.estimate(), worth[0]);
    }
}

#[test]
fn five_alike_in_three_rolls_comes_up_as_often_as_is_published() {
    let rules = "activity job\n  spend 1 day\n  hand = pool(5d6)\n  repeat 2 times\n    choose kept = [] among hand\n    \
                 reroll hand except kept\n  if size(largest_set(hand)) == 5: tally five";
    assert_near(solved(rules, &once("aim = 'most five'")).tallies["five"].count.mean, 347_897.0 / 7_558_272.0);
}

#[test]
fn bold_play_is_best_with_an_unfair_coin() {
    let rules = "activity job\n  requires gold >= 1 gp\n  choose stake = 5 from 1 to gold / 1 gp\n  spend 1 day\n  \
                 if chance(40%): earn stake * 1 gp\n  else: pay stake * 1 gp";
    let more = "until = 'gold >= 8 gp'\naim = 'most finished'\n[characters.one]\ngold = '3 gp'";
    // From 3, win to 6, and then either win, or lose to 4 and win.
    assert_near(solved(rules, &best("9 days", "'mine.job'", more)).finished.p, 0.4 * (0.4 + 0.6 * 0.4));
}

#[test]
fn the_last_offer_is_taken_whatever_it_is() {
    let rules = "activity job\n  repeat 3 times\n    spend 1 week costing 1 gp\n    offer = d10 * 1 gp\n    \
                 choose sell = false\n    if sell: earn offer; stop";
    let worth =
        (0..3).fold(0.0, |later: f64, _| (1..=10).map(|offer| later.max(offer.into())).sum::<f64>() / 10.0 - 1.0);
    for figures in by_each_method(rules, &once("")) {
        assert_covers(figures.gold.estimate(), worth);
    }
}

#[test]
fn a_range_is_tried_as_finely_as_it_is_written() {
    let rules = "activity job\n  spend 1 day\n  choose cut = 10% from 0% to 100%\n  earn cut * (80% - cut) * 100 gp";
    assert_near(solved(rules, &once("")).gold.mean, 16.0);
}

const TRADES: &str = "stock loom\nactivity beg\n  spend 1 week\n  earn 1 gp\n\
                      activity buy\n  requires loom == 0\n  spend 1 week costing 20 gp\n  gain loom\n\
                      activity weave\n  option cloth = wool from wool, silk, gossamer\n  given market = poor from poor, rich\n  \
                      requires loom > 0\n  requires cloth != gossamer, \"needs spiders\"\n  spend 1 week\n  \
                      earn (if cloth == silk then 8 gp else 5 gp) * (if market == rich then 2 else 1)";

#[test]
fn it_picks_steps_in_any_order_and_invests_only_while_that_pays() {
    for (horizon, gold) in [("3 weeks", 3.0), ("10 weeks", 9.0 * 8.0 - 20.0)] {
        for figures in by_each_method(TRADES, &best(horizon, "'mine.beg', 'mine.weave', 'mine.buy'", "")) {
            assert_near(figures.gold.mean, gold);
        }
    }
}

#[test]
fn it_keeps_to_with_and_to_the_purse() {
    let steps = "'mine.beg', { do = 'mine.weave', with = { cloth = 'wool' } }, 'mine.buy'";
    let figures = solved(TRADES, &best("20 weeks", steps, "[characters.one]\ngold = '17 gp'"));
    assert_near(figures.gold.mean, 3.0 - 20.0 + 16.0 * 5.0);
}

#[test]
fn it_does_not_idle_while_a_step_can_start() {
    let rules = "activity dear\n  spend 1 week costing 5 gp\nactivity cheap\n  spend 1 week costing 2 gp";
    let figures = solved(rules, &best("10 weeks", "'mine.dear', 'mine.cheap'", "[characters.one]\ngold = '7 gp'"));
    assert_near(figures.gold.mean, -6.0);
}

#[test]
fn a_loop_that_takes_no_time_is_left_at_the_best_moment() {
    // Each new roll costs 1 gp. Taking a 7 or more gives 8.5, after 1.5 further rolls on average.
    let rules = "activity job\n  spend 1 day\n  repeat\n    die = d10\n    choose again = true\n    if not again: break\n    \
                 pay 1 gp\n  earn die * 1 gp";
    assert_near(solved(rules, &once("")).gold.mean, 7.0);
    let dithering = "activity job\n  spend 1 day\n  repeat\n    choose done = false\n    if done: break\n  pay 3 gp";
    assert_near(solved(dithering, &once("")).gold.mean, -3.0);
}

#[test]
fn what_cannot_bear_on_the_aim_is_no_part_of_the_state_and_is_played_as_written() {
    let rules = "stock xp\nactivity job\n  spend 1 day\n  die = d6\n  choose again = false\n  if again: die = d6\n  \
                 gain die of xp\n  choose stake = 2 from 1 to 9\n  earn stake * d100 * 1 cp\n  if gold > 9 gp: tally rich";
    let figures = solved(rules, &best("20 days", "'mine.job'", "aim = 'most xp'"));
    assert_near(figures.stocks["xp"].end.mean, 20.0 * 4.25);
    assert_near(figures.gold.mean, 20.0 * 1.01);
}

#[test]
fn pay_plays_the_last_attempt_out_under_the_same_policy() {
    let rules =
        "activity job\n  die = d6\n  choose again = false\n  if again: die = d6\n  earn die * 1 gp\n  spend 2 weeks";
    assert_near(solved(rules, &best("5 weeks", "'mine.job'", "")).gold_per_week.unwrap().mean, 4.25 / 2.0);
}

#[test]
fn what_cannot_be_worked_out_is_refused_by_its_cause() {
    let job = |rules: &str| format!("activity job\n  spend 1 day\n  {rules}");
    let cases = [
        (job("choose n = 1 from 1 or more\n  earn n * 1 gp"), "", "a range with no end"),
        (job("choose n = 1 from 1 to 99999\n  earn n * 1 gp"), "", "more than 10,000 things"),
        (job("repeat\n    choose more = false\n    if not more: break\n    earn 1 gp"), "", "round and round"),
        (job("earn 1 gp"), "aim = 'most gold_per_week'", "cannot aim at `gold_per_week`"),
    ];
    for (rules, more, cause) in cases {
        let problem = refusal(&rules, &once(more));
        assert!(problem.contains(cause), "{problem}");
    }
    let wide = job("choose risky = false\n  if risky: earn d1000 * 1 cp\n  if gold > 3000 gp: earn 1 gp");
    let problem = refusal(&wide, &best("1 year", "'mine.job'", ""));
    assert!(problem.contains("too many situations") && problem.contains("`gold`"), "{problem}");
}

#[test]
fn with_leave_to_stop_it_does_nothing_once_nothing_pays() {
    let rules = "stock ore = 3\nactivity dig\n  spend 1 week costing 2 gp\n  if ore > 0: ore -= 1; earn 5 gp";
    for figures in by_each_method(rules, &best("10 weeks", "'mine.dig'", "may_stop = true")) {
        assert_near(figures.gold.mean, 9.0);
    }
}

#[test]
fn endless_rolls_are_proved_only_where_the_aim_has_a_bound() {
    let advice = |scenario: &str| downtime_engine::best_play(&case(&block(PIG), scenario).unwrap(), 1.0).unwrap();
    assert!(!advice(&once("")).is_proved);
    // The first roll that is not a 1 is enough, so a turn succeeds 5 times in 6.
    let race = advice(&best("50 years", "'mine.job'", "until = 'gold >= 2 gp'"));
    assert!(race.is_proved);
    assert_near(race.optimum.unwrap(), 1.2);
}
