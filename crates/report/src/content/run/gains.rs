//! The answer for cases that are judged by a stock or a tally, with gold as its cost.

use super::answer::on_average;
use super::cases::{Case, Counted};
use crate::content::amounts::{Wording, coin_for, in_unit, or_blank, unsigned};
use crate::content::columns::table_of;
use crate::content::counters::{RewardWords, cell, cell_with_margin, each, each_period, usual};
use crate::content::phrases::{agreeing, capitalised, earning, listed, names, only_if};
use crate::content::prose::strong;
use crate::{Table, Text};
use downtime_analysis::thresholds::{Confidence, ROUNDING, exactly, is_gain, is_loss};
use downtime_analysis::{ByFigure, Counter, Metric};
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::display::Units;

/// The most other changes that a sentence lists.
const MOST_OTHERS: usize = 3;

pub fn sentence(units: &Units, gainers: &[Counted]) -> Text {
    match gainers {
        [(case, lead)] => one(units, case, lead),
        several => most(units, several).plain(".").then(rest(units, several)),
    }
}

/// Its change in each period, or in all if no time passes.
pub fn pace(units: &Units, counter: &Counter) -> Estimate {
    each_period(units, counter).unwrap_or(counter.gain())
}

/// "gains 12 XP a week".
pub fn gaining(units: &Units, counter: &Counter, subjects: usize) -> Text {
    let (pace, per) = (pace(units, counter), only_if(counter.per_week.is_some(), format!(" {}", units.per_period())));
    let verb = if pace.mean < 0.0 { "lose" } else { "gain" };
    text!(
        "{verb}{} {}",
        agreeing(subjects, "s", ""),
        strong(RewardWords::of(units, counter).amount(unsigned(pace)) + &per)
    )
}

fn one(units: &Units, case: &Case, lead: &Counter) -> Text {
    let (time, end) = (case.days().mean, cell(units, lead, lead.end.estimate()));
    let total = match lead.start {
        _ if !lead.changes() => ", though none has come in when the time is up".to_owned(),
        0.0 if lead.per_week.is_none() || (time - units.period().size).abs() < ROUNDING => String::new(),
        0.0 if lead.end.mean > 0.0 => format!(", or {end} in all"),
        start => format!(", going from {} to {end}", cell(units, lead, exactly(start))),
    };
    let subject = text!("Over {}, {}", units.time(time), strong(case.spoken()));
    let luck = format!(" Luck puts 9 in 10 trials at {}.", usual(units, lead));
    let gain = text!("{} {}{}{total}.", subject, gaining(units, lead, 1), on_average(lead.end));
    let pay = match (price(units, case, lead), case.rate()) {
        (Some(price), rate) if is_loss(&rate) => text!(" {}, which comes to {}.", price, units.pay(unsigned(rate))),
        (Some(price), _) => text!(" {}.", price),
        (None, _) if !case.moves_gold() => Text::new(),
        (None, _) if lead.per_week.is_none() => text!(" The purse changes by {}.", units.gold(case.gold())),
        (None, rate) => text!(" It {}{}.", only_if(is_gain(&rate), "also "), earning(units, &rate, 1)),
    };
    gain.then(pay).plain(only_if(lead.end.p5 < lead.end.p95, luck)).plain(others(units, case))
}

/// The gold that is lost for each point, coin or span of time that is gained, if it does both.
fn cost(units: &Units, (case, counter): &Counted) -> Option<Estimate> {
    let spends = is_loss(&case.figures.gold_per_week.unwrap_or(case.gold()));
    let cost = Metric::CostOfAPoint(counter.name.to_owned()).of(case.result).filter(|_| spends)?;
    Some(cost.scaled(each(units, counter).size))
}

/// "Each point costs 3 gp".
fn price(units: &Units, case: &Case, lead: &Counter) -> Option<Text> {
    Some(text!("Each {} costs {}", each(units, lead).name, strong(units.gold(cost(units, &(case, *lead))?))))
}

fn others(units: &Units, case: &Case) -> String {
    let others = case.measures().into_iter().filter(|it| !case.leads_with(it)).take(MOST_OTHERS);
    let ends = Vec::from_iter(others.map(|it| format!("{} at {}", it.label(), cell(units, &it, it.end.estimate()))));
    only_if(!ends.is_empty(), format!(" The average trial leaves {}.", listed(ends)))
}

/// The stocks that a case changes and is not judged by, if there are any.
pub fn besides(units: &Units, case: &Case) -> Option<Text> {
    let stocks = case.measures().into_iter().filter(|it| it.tally.is_none() && !case.leads_with(it));
    let gains = Vec::from_iter(stocks.map(|it| gaining(units, &it, 1)));
    (!gains.is_empty()).then(|| text!("Besides that, {} {}.", strong(case.spoken()), listed(gains)))
}

/// What a project gains as it goes, to follow the sentence on its time. Empty unless it has a lead.
pub fn on_the_way(units: &Units, case: &Case) -> Text {
    let Some(lead) = case.measures().into_iter().find(|it| case.leads_with(it)) else {
        return Text::new();
    };
    let price = price(units, case, &lead).map(|price| text!(" {}.", price));
    text!(" On the way it {}.{}", gaining(units, &lead, 1), price.unwrap_or_default())
}

/// From the greatest gain to the least.
fn by_pace<'c, 'a>(units: &Units, gainers: &[Counted<'c, 'a>]) -> Vec<Counted<'c, 'a>> {
    gainers.iter().copied().sorted_by_figure(|it| -pace(units, &it.1).mean)
}

/// The cases that cannot be told from one of them, and what they gain.
fn alike(units: &Units, gainers: &[Counted], like: &Counter) -> (usize, Text) {
    let ties = |it: &&Counted| !Confidence::Among(gainers.len()).differ(pace(units, &it.1), pace(units, like));
    let tied = Vec::from_iter(gainers.iter().filter(ties).map(|(case, _)| &case.name));
    let is_solved = gainers.iter().filter(ties).all(|(case, _)| case.figures.trials.is_none());
    let about = only_if(tied.len() > 1, if is_solved { " tie, and" } else { " are too close to tell apart, and" });
    (tied.len(), text!("{}{about} {}", names(&tied), gaining(units, like, tied.len())))
}

/// With no full stop, so that it can be a chart's title too.
pub fn most(units: &Units, gainers: &[Counted]) -> Text {
    let (count, top) = alike(units, gainers, &by_pace(units, gainers)[0].1);
    text!("{} {}", if count == gainers.len() { "The cases" } else { "At the top," }, top)
}

fn rest(units: &Units, gainers: &[Counted]) -> Text {
    let (count, bottom) = alike(units, gainers, &by_pace(units, gainers)[gainers.len() - 1].1);
    let costs = Vec::from_iter(gainers.iter().filter_map(|it| Some((it, cost(units, it)?))));
    let at = |found: Option<&(&Counted, Estimate)>| {
        found.map(|((case, _), cost)| text!("{} for {}", strong(units.gold(*cost)), case.spoken())).unwrap_or_default()
    };
    let [least, most] = [1.0, -1.0].map(|sign| at(costs.iter().min_by_figure(|it| sign * it.1.mean)));
    let range = if least == most { least } else { text!("from {} to {}", least, most) };
    let price = only_if(!costs.is_empty(), text!(" Each {} costs {}.", each(units, &gainers[0].1).name, range));
    only_if(count < gainers.len(), text!(" At the bottom, {}.", bottom)).then(price)
}

pub fn table(units: &Units, gainers: &[Counted]) -> Table {
    let (first, lead) = gainers[0];
    let (label, purse, per) = (capitalised(&lead.label()), capitalised(&units.money_noun()), units.per_period());
    let same_time = gainers.iter().all(|(case, _)| case.days().mean == first.days().mean);
    let total = if same_time { format!("After {}", units.time(first.days().mean)) } else { "At the end".to_owned() };
    let any = |has: &dyn Fn(&Counted) -> bool| gainers.iter().any(has);
    let rate = |case: &Case| case.rate().scaled(units.each_period(1.0));
    let rate_coin = coin_for(units, gainers.iter().map(|(case, _)| rate(case).mean));
    let cost_coin = coin_for(units, gainers.iter().filter_map(|it| Some(cost(units, it)?.mean)));
    table_of(gainers)
        .left("Case", |(case, _)| &case.name)
        .right(format!("{label} {per}"), |(_, it)| {
            or_blank(each_period(units, it).map(|pace| cell_with_margin(units, it, pace)))
        })
        .right_if(!same_time, "Time", |(case, _)| units.time(case.days().mean))
        .right(total, |(_, it)| cell(units, it, it.end.estimate()))
        .right_if(any(&|(_, it)| it.end.min < it.end.max), "9 in 10 trials", |(_, it)| usual(units, it))
        .right_if(any(&|(case, _)| case.moves_gold()), &format!("{purse} {per}"), |(case, _)| {
            rate_coin.show_with_margin(rate(case).mean, rate(case).margin())
        })
        .right_if(any(&|it| cost(units, it).is_some()), &format!("Cost per {}", each(units, &lead).name), |it| {
            or_blank(cost(units, it).map(|cost| in_unit(&cost_coin, cost)))
        })
        .built
}
