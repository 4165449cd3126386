//! The answer, in a sentence or three.

use super::cases::{Case, Cases, ranked, yardstick};
use crate::Text;
use crate::content::phrases::{agreeing, capitalised, earning, is_gain, is_loss, names, of_trials, tied};
use downtime_engine::stats::{Estimate, Measure, Share};
use downtime_rules::quantity::display::{Units, count};

/// A paragraph for the cases that earn, and one for those that work towards a goal.
pub fn sentences(cases: &Cases) -> Vec<Text> {
    let units = cases.units;
    let pay = match &cases.earners()[..] {
        [] => None,
        [case] => Some(one_earner(units, case)),
        several => Some(several_earners(units, several)),
    };
    let time = match &cases.projects()[..] {
        [] => None,
        [case] => Some(one_project(units, case)),
        several => Some(several_projects(units, several)),
    };
    let nothing = cases.all.is_empty().then(|| Text::from("Nothing was run: no character meets the requirements."));
    [pay, time, nothing].into_iter().flatten().collect()
}

pub fn one_earner(units: &Units, case: &Case) -> Text {
    let gold = &case.figures.gold;
    let opening = Text::from(format!("Over {}, ", units.time(case.figures.days.mean))).strong(case.spoken()).plain(" ");
    if gold.min == 0.0 && gold.max == 0.0 && case.rate().mean == 0.0 {
        let ending = if gold.is_certain { "." } else { " in any trial that was run." };
        return opening.plain(format!("neither earns nor costs anything{ending}")).then(stock(units, case));
    }
    let total = match gold.estimate() {
        // The total may then even have the other sign.
        total if case.figures.unfinished.is_some() || total.mean * case.rate().mean < 0.0 => {
            format!(", and stands at {} when the time is up", units.money_within(total.mean, total.margin()))
        }
        total
            if (case.figures.days.mean - units.period().size).abs() < 1e-9 || !(is_gain(&total) || is_loss(&total)) =>
        {
            String::new()
        }
        total => format!(", or {} in all", units.money_within(total.mean.abs(), total.margin())),
    };
    let rate = case.rate();
    let is_unsettled =
        case.figures.trials.is_some_and(|trials| gold.is_widened(trials)) && !is_gain(&rate) && !is_loss(&rate);
    let pay = if is_unsettled {
        let [low, high] = [rate.low(), rate.high()].map(|end| units.rate_within(end, rate.margin() / 10.0));
        opening.plain(format!("may average anything from {low} to {high}, as it hangs on rare outcomes."))
    } else {
        opening.then(earning(units, &rate, 1)).plain(format!("{}{total}.", on_average(gold)))
    };
    pay.plain(luck(units, case)).then(stock(units, case))
}

/// How much one character's gold can differ from the average.
fn luck(units: &Units, case: &Case) -> String {
    let gold = &case.figures.gold;
    if gold.min == gold.max {
        return match case.figures.trials {
            Some(1) => "",
            _ if gold.is_certain => " Every trial nets the same gold.",
            _ => " The trials that were run all netted the same gold, but a rare one may not.",
        }
        .to_owned();
    }
    let spread = match gold.p5.zip(gold.p95) {
        Some((low, high)) if low < high => {
            format!(" Luck puts 9 in 10 trials between {} and {}.", units.money(low), units.money(high))
        }
        Some((usual, _)) => format!(" At least 9 in 10 trials net {}.", units.money(usual)),
        None => String::new(),
    };
    let loss = case.figures.loss.map(|loss| match loss.p {
        _ if loss.is_never() => " No trial loses money.".to_owned(),
        0.0 => " None of the trials that were run lost money.".to_owned(),
        1.0 if !loss.is_always() => " All of the trials that were run lost money.".to_owned(),
        _ => format!(" Money is lost in {}.", of_trials(loss)),
    });
    spread + &loss.unwrap_or_default()
}

fn stock(units: &Units, case: &Case) -> Text {
    let Some(worth) = case.figures.net_worth.as_ref().filter(|worth| worth.mean != case.figures.gold.mean) else {
        return Text::new();
    };
    let amount = units.money_within(worth.mean.abs(), worth.estimate().margin());
    format!(
        " Counting what the stock is worth, the character is {amount} {} off.",
        if worth.mean < 0.0 { "worse" } else { "better" }
    )
    .into()
}

fn on_average(measure: &Measure) -> &'static str {
    if measure.is_certain { "" } else { " on average" }
}

/// The first of some ranked cases with those that cannot be told from it, and the rest.
fn split_leaders<'c, 'a>(
    ranked: &[&'c Case<'a>],
    by: impl Fn(&Case) -> Estimate,
) -> (Vec<&'c Case<'a>>, Vec<&'c Case<'a>>) {
    ranked.iter().partition(|case| tied(&by(case), &by(ranked[0])))
}

fn named(cases: &[&Case]) -> Text {
    names(cases.iter().map(|case| &case.name))
}

/// "The best pay is 14 gp a week, from a", with no full stop, so that it can be a chart's title too.
pub fn best_pay(units: &Units, cases: &[&Case]) -> Text {
    let ranked = ranked(cases, |case| -case.rate().mean);
    let (best, rest) = split_leaders(&ranked, |case| case.rate());
    let rate = best[0].rate();
    let amount = units.rate_within(rate.mean.abs(), rate.margin());
    let tie = if best.len() > 1 { ", a tie between " } else { ", from " };
    match rate {
        _ if rest.is_empty() => Text::from("The cases tie: each ").then(earning(units, &rate, 1)),
        _ if is_gain(&rate) => Text::from("The best pay is ").strong(amount).plain(tie).then(named(&best)),
        _ if is_loss(&rate) => {
            Text::from("Every case loses money. The smallest loss is ").strong(amount).plain(tie).then(named(&best))
        }
        _ => {
            Text::from("Nothing pays: at best, ").then(named(&best)).plain(" ").then(earning(units, &rate, best.len()))
        }
    }
}

fn several_earners(units: &Units, cases: &[&Case]) -> Text {
    let ranked = ranked(cases, |case| -case.rate().mean);
    let (best, rest) = split_leaders(&ranked, |case| case.rate());
    let clause = |cases: &[&Case]| named(cases).plain(" ").then(earning(units, &cases[0].rate(), cases.len()));
    let against = yardstick(cases);
    let mut text = best_pay(units, cases).plain(".");
    if !rest.is_empty() {
        let (next, mut rest) = split_leaders(&rest, |case| case.rate());
        rest.reverse();
        if rest.is_empty() || against.is_none() {
            text =
                text.plain(if rest.is_empty() { " By comparison, " } else { " Next, " }).then(clause(&next)).plain(".");
        }
        if !rest.is_empty() {
            text = text.plain(" At the bottom, ").then(clause(&split_leaders(&rest, |case| case.rate()).0)).plain(".");
        }
    }
    if let Some(mark) = against {
        let beats = |case: &&&Case| case.rate().mean > mark.rate().mean && !tied(&case.rate(), &mark.rate());
        let better = cases.iter().filter(beats).count();
        let how_many = if better == 0 { "none".to_owned() } else { count(better as u64) };
        let verb = agreeing(better.max(1), "does", "do");
        let score = format!(", and {how_many} of the other {} {verb} better.", count(cases.len() as u64 - 1));
        text = text.plain(" As a yardstick, ").then(clause(&[mark])).plain(score);
    }
    let losers = cases.iter().filter(|case| is_loss(&case.rate())).count();
    if losers > 1 && !is_loss(&best[0].rate()) {
        text = text.plain(format!(
            " In all, {} of the {} cases lose money.",
            count(losers as u64),
            count(cases.len() as u64)
        ));
    }
    text
}

/// "costs 50 gp", "brings in 1,020 gp", or nothing if it is neither.
fn outlay(units: &Units, gold: &Measure) -> Option<Text> {
    let (gold, amount) = (gold.estimate(), units.money_within(gold.mean.abs(), gold.estimate().margin()));
    let verb = if is_loss(&gold) { "costs " } else { is_gain(&gold).then_some("brings in ")? };
    Some(Text::from(verb).strong(amount))
}

pub fn one_project(units: &Units, case: &Case) -> Text {
    let (figures, horizon) = (case.figures, units.time(case.result.horizon));
    let name = Text::new().strong(case.spoken());
    let money = |joint: &str| outlay(units, &figures.gold).map_or(Text::new(), |outlay| Text::from(joint).then(outlay));
    let Some(time) = &figures.time_to_finish else {
        let never = match case.result.never_finishes {
            Some(_) => Text::from("However long it runs, ").then(name).plain(" ").strong("never finishes"),
            None if !figures.finished.is_never() => Text::from("None of the trials of ")
                .then(name)
                .plain(format!(" that were run finished within {horizon}")),
            None => Text::from("No trial of ").then(name).plain(format!(" finishes within {horizon}")),
        };
        return never.then(money(&format!(". Trying for {} ", units.time(figures.days.mean)))).plain(".");
    };
    let takes = units.time_within(time.mean, time.estimate().margin());
    let text = if case.is_reliable() {
        let is_certain = time.is_certain && figures.gold.is_certain && figures.finished.is_always();
        let opening = if is_certain { "Every time, " } else { "On average, " };
        Text::from(opening).then(name).plain(" takes ").strong(takes).then(money(" and ")).plain(".")
    } else {
        let finishing = Text::from(format!("Within {horizon}, ")).then(name).plain(" finishes in ");
        let those = format!(". Those that finish take {takes}{}", on_average(time));
        finishing
            .strong(of_trials(figures.finished))
            .plain(those)
            .then(money(". Finished or not, the average trial "))
            .plain(".")
    };
    let pace = match (case.finished_by(0.5), case.finished_by(0.95)) {
        _ if time.min == time.max => String::new(),
        (Some(half), Some(most)) if half < most => {
            format!(" Half are done in {}, and 19 in 20 in {}.", units.time(half), units.time(most))
        }
        (_, Some(most)) => format!(" At least 19 in 20 are done in {}.", units.time(most)),
        (Some(half), None) => format!(" Half of all trials are done in {}.", units.time(half)),
        (None, None) => String::new(),
    };
    let unfinished = match 1.0 - figures.finished.p {
        left if case.is_reliable() && left > 1e-9 => {
            format!(" {} end unfinished at {horizon}.", capitalised(&of_trials(Share::new(left, figures.trials))))
        }
        _ => String::new(),
    };
    text.plain(pace).plain(unfinished).then(stock(units, case))
}

/// The quickest and slowest of the cases that nearly always finish, with no full stop. Others are never ranked on
/// their finishers alone.
pub fn quickest(units: &Units, cases: &[&Case]) -> Option<Text> {
    let reliable: Vec<&Case> = cases.iter().copied().filter(|case| case.is_reliable()).collect();
    let ranked = ranked(&reliable, |case| case.figures.days.mean);
    let days = |case: &Case| case.figures.days.estimate();
    let takes = |case: &Case| units.time_within(days(case).mean, days(case).margin());
    ranked.first()?;
    let (quickest, mut rest) = split_leaders(&ranked, days);
    rest.reverse();
    let group = |cases: &[&Case]| {
        Text::new().strong(takes(cases[0])).plain(" for ").then(named(cases)).plain(if cases.len() > 1 {
            " (a tie)"
        } else {
            ""
        })
    };
    Some(match &rest[..] {
        [] => Text::from("The average time is ").then(group(&quickest)),
        _ => Text::from("The average time runs from ")
            .then(group(&quickest))
            .plain(" to ")
            .then(group(&split_leaders(&rest, days).0)),
    })
}

fn several_projects(units: &Units, cases: &[&Case]) -> Text {
    let mut text = quickest(units, cases).unwrap_or_else(|| "No case is sure to finish".into()).plain(".");
    let (never, doubtful): (Vec<&Case>, Vec<&Case>) =
        cases.iter().filter(|case| !case.is_reliable()).partition(|case| case.figures.finished.p == 0.0);
    let doubtful = ranked(&doubtful, |case| -case.figures.finished.p);
    let finishing = |case: &Case| {
        let share = of_trials(case.figures.finished);
        Text::new()
            .strong(case.spoken())
            .plain(format!(" finishes within {} in {share}", units.time(case.result.horizon)))
    };
    text = match &doubtful[..] {
        [] => text,
        [case] => text
            .plain(" As for ")
            .plain(agreeing(never.len() + 1, "the other, ", "the rest, "))
            .then(finishing(case))
            .plain("."),
        [best, .., worst] => {
            let several = format!(" In {} cases, some trials run out of time: at best ", count(doubtful.len() as u64));
            text.plain(several).then(finishing(best)).plain(", and at worst ").then(finishing(worst)).plain(".")
        }
    };
    match never.iter().all(|case| case.figures.finished.is_never() || case.result.never_finishes.is_some()) {
        _ if never.is_empty() => text,
        true => text.plain(" No trial of ").then(named(&never)).plain(" finishes."),
        false => text.plain(" None of the trials of ").then(named(&never)).plain(" that were run finished."),
    }
}
