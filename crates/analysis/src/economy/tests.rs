use super::*;
use crate::Metric;
use crate::run::{Approach, Inquiry, Settings};
use downtime_engine::Watch;
use downtime_rules::language::Span;
use downtime_rules::scenario::{Character, Overrides, Scenario, Strategy};

/// The activities of the best mix, its rate by the programme, and its rate in a run.
fn best_mix(rules: &str) -> Option<(String, f64, f64)> {
    let text = format!("```downtime\n{}\n```\n", rules.replace(" | ", "\n"));
    let files = |_: &std::path::Path| Ok(Span::whole("trade.md", &text));
    let scenario = Scenario::find(&Span::whole("test", "trade.md"), &Overrides::default(), &files).unwrap();
    let (library, watch) = (&scenario.library, Watch::default());
    let inquiry = Inquiry::new(&watch);
    let runner =
        Runner::budgeted(Settings { trials: 2000, approach: Approach::Means, ..Settings::default() }, &inquiry);
    let start = Variant::of(scenario.case(Character::default(), Strategy::default()));
    let activities = ActivityInfo::all(library, library.get("trade").unwrap());
    let mut economy = Economy::new(&runner, &start, &activities, |it| it.yields(&Reward::Gold), true);
    let mix = economy.mixes(&Reward::Gold).into_iter().next()?;
    let names = Vec::from_iter(mix.steps().iter().map(|step| step.activity.to_string())).join(" ");
    Some((names, mix.rate, mix.check(&runner, &Reward::Gold).mean(&Metric::Pay)))
}

#[track_caller]
fn pays(rules: &str, activities: &str, rate: f64) {
    let (names, planned, played) = best_mix(rules).unwrap();
    assert_eq!(names, activities);
    assert!((planned / rate - 1.0).abs() < 1e-3, "{planned} was planned, and not {rate}");
    assert!((played / rate - 1.0).abs() < 0.03, "{played} was played, and not {rate}");
}

#[test]
fn two_ingredients_in_uneven_batches_are_kept_in_proportion() {
    let rules = "stock herb | stock vial | stock potion | activity pick: spend 1 day; gain d4 of herb | \
                 activity blow: spend 2 days costing 4 gp; gain 4 of vial | \
                 activity mix: use 5 of herb; use vial; spend 1 day; gain potion | \
                 activity sell: use potion; spend 1 day; earn 46 gp";
    pays(rules, "sell mix pick blow", 7.0 * 45.0 / 4.5);
}

#[test]
fn a_seller_holds_out_for_the_offer_that_pays_best_for_the_time() {
    let rules = "stock statue | activity carve: spend 10 weeks costing 100 gp; gain statue | activity sell | \
                 \x20 option accept = 200 gp from 200 gp to 600 gp |   use statue |   spend 1 day | \
                 \x20 offer = d3 * 200 gp |   if offer >= accept: earn offer |   else: gain statue";
    pays(rules, "sell carve", 7.0 * 500.0 / 73.0);
}

#[test]
fn a_tool_is_made_once_and_a_sale_of_everything_waits_for_stock() {
    let tool = "stock boat | activity build: spend 1 day; gain boat | \
                activity ferry: requires boat >= 1; spend 1 week; earn 30 gp";
    pays(tool, "ferry build", 30.0);
    let all = "stock fish | activity catch: spend 6 days; gain 10 of fish | \
               activity sell: spend 1 day; earn fish * 2 gp; fish = 0";
    pays(all, "sell catch", 20.0);
}

#[test]
fn a_crop_that_gives_its_own_seed_is_lent_the_first() {
    let rules = "stock seed | stock crop | activity sow: use seed; spend 4 days; gain d3 of crop | \
                 activity thresh: use crop; spend 1 day; gain seed | activity sell: use crop; spend 2 days; earn 30 gp";
    let (_, planned, played) = best_mix(rules).unwrap();
    assert!((planned - 30.0).abs() < 0.1 && (played - 30.0).abs() < 0.1, "{planned} and {played}");
}

#[test]
fn the_check_sees_through_a_market_that_dries_up() {
    let rules = "stock ore | stock sold | activity dig: spend 1 day; gain ore | \
                 activity sell: use ore; spend 1 day; earn max(100 gp - sold * 20 gp, 2 gp); sold += 1";
    let (_, planned, played) = best_mix(rules).unwrap();
    assert!(planned == 350.0 && played < 15.0, "{planned} and {played}");
}

#[test]
fn there_is_no_mix_where_trade_loses_or_an_ingredient_has_no_source() {
    let sale = "stock ore | stock dust | activity buy: spend 1 day costing 5 gp; gain ore | activity sell: use ore;";
    assert_eq!(best_mix(&format!("{sale} spend 1 day; earn 4 gp")), None);
    assert_eq!(best_mix(&format!("{sale} use dust; spend 1 day; earn 40 gp")), None);
}
