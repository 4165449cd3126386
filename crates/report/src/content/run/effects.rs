//! What each option and each purchase is worth, to the same character with all else the same.

use super::cases::Cases;
use crate::content::amounts::{Wording, coin_for, in_unit, or_blank, signed, span_for, unsigned};
use crate::content::columns::{grouped, table_of};
use crate::content::counters::{RewardWords, unit_for};
use crate::content::phrases::{capitalised, joined, listed, only_if, quoted};
use crate::content::prose::strong;
use crate::{Document, Text};
use downtime_analysis::run::{Change, Effect};
use downtime_analysis::{ByFigure, Metric, distinct};
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::display::{BLANK, NamedUnit};

/// The most changes that the answer tells, and the most characters that it tells each for.
const MOST_TOLD: usize = 4;

/// For each option, its largest effect and then its largest the other way, with the largest option first. Each comes
/// with the same change for any other character.
fn largest<'c>(cases: &'c Cases) -> Vec<Vec<Vec<&'c Effect>>> {
    let strategies = |it: &Effect| [it.from, it.to].map(|place| &cases.run.cases[place].strategy);
    let foremost = |it: &&Effect| cases.at(it.to).result.merit() == cases.standings[0].metric;
    let (first, rest): (Vec<&Effect>, Vec<&Effect>) = cases.effects.iter().partition(foremost);
    let by_size = [first, rest].map(|some| some.into_iter().sorted_by_figure(|it| -it.size())).concat();
    let options = grouped(by_size.into_iter().map(|it| (it.change.name(), it)));
    let alike = |top: &Effect| {
        Vec::from_iter(cases.effects.iter().filter(|it| strategies(it) == strategies(top)).take(MOST_TOLD))
    };
    let both_ways = |own: &Vec<&Effect>| {
        let is_opposite = |it: &&&Effect| it.is_shown && it.difference.mean * own[0].difference.mean < 0.0;
        let opposite = own.iter().filter(is_opposite).find(|it| strategies(it) != strategies(own[0]));
        Vec::from_iter([&own[0]].into_iter().chain(opposite).map(|it| alike(it)))
    };
    options.values().take(MOST_TOLD).map(both_ways).collect()
}

/// A sentence or two for each of the changes that matter most.
pub fn told(cases: &Cases) -> Vec<Text> {
    let has_one_base = distinct(cases.all.iter().map(|case| &case.result.strategy)).len() == 2;
    let sentence = |alike: &[&Effect], is_base_said: bool| {
        let base = quoted(&cases.at(alike[0].from).result.strategy);
        let base = only_if(!has_one_base && !is_base_said, format!("starting from {base}, "));
        let does = for_each(cases, alike, |it| outcome(cases, it));
        text!(" {} {}.{}", capitalised(&(base + &words(&alike[0].change))), does, payback(cases, alike))
    };
    let item = |ways: Vec<Vec<&Effect>>| {
        let told = (0..).zip(&ways).map(|(place, way)| sentence(way, place > 0 && way[0].from == ways[0][0].from));
        told.fold(strong(format!("{}.", capitalised(ways[0][0].change.name()))), Text::then)
    };
    largest(cases).into_iter().map(item).collect()
}

/// What is said of each character, with those of whom it is the same together.
fn for_each(cases: &Cases, alike: &[&Effect], said: impl Fn(&Effect) -> Text) -> Text {
    let groups = grouped(alike.iter().map(|it| (said(it).to_string(), *it)));
    let clauses = groups.values().map(|same| {
        let who = listed(same.iter().map(|it| &cases.at(it.to).result.character));
        said(same[0]).then(only_if(cases.characters().len() > 1, text!(" for {}", who)))
    });
    clauses.reduce(|all, next| text!("{}, and {}", all, next)).unwrap_or_default()
}

/// "going from crickets to worms", or "the further step “buy rod (master)”".
fn words(change: &Change) -> String {
    match change {
        Change::Option { is, .. } if is == "true" => "taking it".to_owned(),
        Change::Option { is, .. } if is == "false" => "doing without it".to_owned(),
        Change::Option { was, is, .. } => format!("going from {was} to {is}"),
        Change::Step { name, options } => format!("the further step “{name}{}”", settings(options)),
    }
}

fn settings(options: &[(String, String)]) -> String {
    let setting = |(name, value): &(String, String)| {
        let speaks_for_itself = !value.contains(char::is_numeric) && value.parse::<bool>().is_err();
        if speaks_for_itself { value.clone() } else { format!("{name}: {value}") }
    };
    only_if(!options.is_empty(), format!(" ({})", joined(options.iter().map(setting), ", ")))
}

/// "adds 12 gp a week", or "saves 3 weeks (and leaves them 40 gp poorer)".
fn outcome(cases: &Cases, effect: &Effect) -> Text {
    let (units, size, is_more) = (cases.units, unsigned(effect.difference), effect.difference.mean > 0.0);
    let either = |more, less, amount: String| text!("{} {}", if is_more { more } else { less }, strong(amount));
    let main = match (&effect.metric, cases.at(effect.to).result.lead()) {
        _ if !effect.is_shown && size.se == 0.0 => "makes no difference".into(),
        _ if !effect.is_shown => "makes no difference that the trials show".into(),
        (Metric::Duration, _) => either("adds", "saves", units.duration(size)),
        (Metric::Finished, _) => {
            either("raises the chance of finishing by", "cuts the chance of finishing by", points(size))
        }
        (_, Some(lead)) => either("adds", "takes away", RewardWords::of(units, &lead).rate(size)),
        _ => {
            // In the coin that the pay itself is told in.
            let coin = coin_for(units, cases.all.iter().map(|case| units.each_period(case.rate().mean)));
            let amount = in_unit(&coin, size.scaled(units.each_period(1.0)));
            either("adds", "takes away", format!("{amount} {}", units.per_period()))
        }
    };
    let gold = effect.gold.map(|gold| {
        let amount = if is_weekly(effect) { units.pay(unsigned(gold)) } else { units.gold(unsigned(gold)) };
        format!(" (and leaves them {amount} {})", if gold.mean < 0.0 { "poorer" } else { "richer" })
    });
    main.plain(gold.unwrap_or_default())
}

fn is_weekly(effect: &Effect) -> bool {
    matches!(effect.metric, Metric::Pay | Metric::PerWeek(_))
}

fn points(share: Estimate) -> String {
    NamedUnit::new("percentage point", 0.01).show(share.mean, share.margin().max(0.005))
}

fn payback(cases: &Cases, alike: &[&Effect]) -> Text {
    let Some(outlay) = alike[0].outlay.filter(|_| alike[0].metric == Metric::Pay) else { return Text::new() };
    let units = cases.units;
    let spent =
        [(outlay.gold > 0.0).then(|| units.money(outlay.gold)), (outlay.days > 0.0).then(|| units.time(outlay.days))];
    let when = |it: &Effect| match it.payback {
        Some(days) => text!("in {}", strong(about(&units.time_unit(days), days))),
        None => strong("never"),
    };
    let when = match alike.iter().all(|it| it.payback.is_none()) {
        true => strong("never pays back"),
        false => text!("pays back {}", for_each(cases, alike, when)),
    };
    text!(" It takes {} to get, and {}.", listed(spent.into_iter().flatten()), when)
}

/// A payback supposes steady pay, so it is given to two digits.
fn about(unit: &NamedUnit, days: f64) -> String {
    unit.show(days, days / 10.0)
}

/// A table of every effect, unless the answer has told them all.
pub fn section(document: &mut Document, cases: &Cases) {
    if cases.effects.len() <= largest(cases).iter().flatten().map(Vec::len).sum() {
        return;
    }
    let units = cases.units;
    document.section("One change at a time").paragraph(format!(
        "Each row sets two cases side by side, with the same character and only that one thing changed.{}",
        only_if(cases.effects.iter().any(|it| it.payback.is_some()), " A payback supposes average luck."),
    ));
    for (metric, effects) in grouped(cases.effects.iter().map(|it| (&it.metric, it))) {
        let rows = grouped(effects.iter().map(|it| (it.change.name(), *it))).into_values().flatten();
        let each_period =
            |it: &Effect, value: Estimate| value.scaled(if is_weekly(it) { units.each_period(1.0) } else { 1.0 });
        let sizes = || effects.iter().map(|it| each_period(it, it.difference).mean);
        let (purse, per) = (capitalised(&units.money_noun()), format!(" {}", units.per_period()));
        let (heading, unit) = match (metric, cases.at(effects[0].to).result.lead()) {
            (Metric::Duration, _) => ("Time".to_owned(), span_for(units, sizes())),
            (Metric::Finished, _) => ("Finished, in 100".to_owned(), NamedUnit::new("", 0.01)),
            (_, Some(it)) => {
                (capitalised(&it.label()) + &per, unit_for(units, it.dimension, sizes().fold(0.0, f64::max)))
            }
            _ => (purse.clone() + &per, coin_for(units, cases.all.iter().map(|it| units.each_period(it.rate().mean)))),
        };
        let gold = |it: &Effect| Some(each_period(it, it.gold?));
        let gold_coin = coin_for(units, effects.iter().filter_map(|it| Some(gold(it)?.mean)));
        let price_coin = coin_for(units, effects.iter().filter_map(|it| Some(it.outlay?.gold)));
        let span = span_for(units, effects.iter().filter_map(|it| it.payback));
        let has_outlays = effects.iter().any(|it| it.outlay.is_some());
        let table = table_of(rows)
            .left("Change", |it| match &it.change {
                Change::Option { name, is, .. } if is == "true" => format!("With {name}"),
                Change::Option { name, is, .. } if is == "false" => format!("Without {name}"),
                Change::Option { name, was, is } => format!("{}: {was} to {is}", capitalised(name)),
                Change::Step { name, options } => capitalised(name) + &settings(options),
            })
            .left("Starting from", |it| &cases.at(it.from).name)
            .right(heading, |it| {
                if it.is_shown { signed(&unit, each_period(it, it.difference)) } else { "none shown".into() }
            })
            .right_if(
                effects.iter().any(|it| it.gold.is_some()),
                &(purse + only_if(is_weekly(effects[0]), &*per)),
                |it| or_blank(gold(it).map(|gold| signed(&gold_coin, gold))),
            )
            .right_if(has_outlays, "Price", |it| or_blank(it.outlay.map(|outlay| price_coin.show(outlay.gold, 0.0))))
            .right_if(has_outlays && *metric == Metric::Pay, "Pays back in", |it| match (it.outlay, it.payback) {
                (None, _) => BLANK.to_owned(),
                (_, days) => days.map_or("never".to_owned(), |days| about(&span, days)),
            });
        document.table(table.built);
    }
}
