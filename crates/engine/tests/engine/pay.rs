//! Pay is the long-run rate, wherever the horizon falls.

use crate::cases::{assert_covers, assert_near, by_each_method, over};

const TRADE: &str = "activity job\n  spend 30 days costing 900 gp\n  earn 1000 gp";

#[track_caller]
fn assert_pays(rules: &str, steps: &str, weekly: f64) {
    for horizon in ["3 days", "20 weeks", "52 weeks"] {
        for figures in by_each_method(rules, &over(horizon, steps)) {
            assert_covers(figures.gold_per_week.unwrap(), weekly);
        }
    }
}

#[test]
fn pay_is_an_attempts_mean_gold_over_its_mean_time() {
    assert_pays(TRADE, "'mine.job'", 70.0 / 3.0);
    assert_pays("activity job\n  spend d4 * 4 weeks costing 200 gp\n  earn 300 gp", "'mine.job'", 10.0);
    let search = "activity job\n  pay 50 gp\n  until d6 == 6: spend 1 week costing 2 gp\n  spend 1 week\n  earn 120 gp";
    assert_pays(search, "'mine.job'", 10.0);
}

#[test]
fn an_attempt_of_many_years_is_played_to_its_end() {
    assert_pays("activity job\n  repeat 260 times: spend 1 week\n  earn 2600 gp", "'mine.job'", 10.0);
}

#[test]
fn an_attempt_that_now_and_then_lasts_for_centuries_is_played_to_its_end() {
    let rules = "activity job\n  pay 300 gp\n  repeat\n    spend 1 year\n    if d20 == 1: break\n  earn 2380 gp";
    assert_pays(rules, "'mine.job'", 2.0);
}

#[test]
fn gold_and_days_stay_at_the_horizon_and_the_unfinished_work_is_told() {
    for figures in by_each_method(TRADE, &over("52 weeks", "'mine.job'")) {
        let unfinished = figures.unfinished.unwrap();
        assert_eq!((figures.gold.mean, figures.days.mean), (300.0, 364.0));
        assert_eq!((unfinished.gold.mean, unfinished.days.mean), (1000.0, 26.0));
    }
    assert!(by_each_method(TRADE, &over("60 days", "'mine.job'")).iter().all(|it| it.unfinished.is_none()));
}

#[test]
fn unfinished_goods_are_told_too() {
    let rules = "stock grain worth 1000 gp\nactivity job\n  spend 30 days costing 900 gp\n  gain grain";
    for figures in by_each_method(rules, &over("52 weeks", "'mine.job'")) {
        assert_near(figures.unfinished.unwrap().gold.mean, 1000.0);
    }
}

#[test]
fn a_trader_who_gains_on_every_deal_never_loses() {
    let rules = "activity job\n  spend d4 * 2 weeks costing 900 gp\n  earn (900 + d100) gp";
    for figures in by_each_method(rules, &over("20 weeks", "'mine.job'")) {
        assert!(figures.gold.min < 0.0);
        assert_eq!(figures.loss.unwrap().p, 0.0);
    }
}

#[test]
fn goods_and_the_cost_of_living_count_over_the_same_time() {
    let rules = "stock cask worth 130 gp\nactivity job\n  spend 30 days costing 40 gp\n  gain cask";
    for figures in by_each_method(rules, &(over("52 weeks", "'mine.job'") + "[prices]\nlifestyle = '1 gp'")) {
        assert_near(figures.gold_per_week.unwrap().mean, -70.0 / 30.0 * 7.0);
        assert_near(figures.net_worth_per_week.unwrap().mean, 14.0);
    }
}

#[test]
fn an_attempt_that_never_ends_is_cut_at_the_horizon() {
    for endless in ["repeat", "until d20 + level > 30"] {
        let rules = format!("activity job\n  pay 100 gp\n  {endless}\n    spend 1 week\n    earn 20 gp");
        for figures in by_each_method(&rules, &over("10 weeks", "'mine.job'")) {
            assert_near(figures.gold_per_week.unwrap().mean, 10.0);
        }
    }
}

#[test]
fn only_the_attempts_that_never_end_are_cut() {
    let rules = "activity job\n  if d4 == 1\n    repeat: wait 26 weeks\n  spend 2 weeks\n  earn 70 gp";
    for figures in by_each_method(rules, &over("1 week", "'mine.job'")) {
        assert_covers(figures.gold_per_week.unwrap(), 0.75 * 70.0 / (0.25 + 0.75 * 2.0));
    }
}

#[test]
fn idle_time_counts_as_time() {
    let steps = "{ do = 'mine.job', when = 'elapsed < 1 day' }";
    for figures in by_each_method(TRADE, &over("10 weeks", steps)) {
        assert_near(figures.gold_per_week.unwrap().mean, 10.0);
    }
}

#[test]
fn each_background_step_adds_its_own_rate() {
    let rules = format!("{TRADE}\nactivity shop\n  spend d2 * 10 days costing 5 gp\n  earn 35 gp");
    assert_pays(&rules, "{ do = 'mine.shop', background = true }", 14.0);
    assert_pays(&rules, "{ do = 'mine.shop', background = true }, 'mine.job'", 14.0 + 70.0 / 3.0);
}
