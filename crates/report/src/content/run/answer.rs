//! The answer, in a sentence or three.

use super::cases::{Case, Cases, ranked};
use super::{gains, ranking};
use crate::Text;
use crate::content::amounts::{Wording, unsigned, usual_range};
use crate::content::phrases::{agreeing, capitalised, counted, earning, listed, names, of_trials, only_if, share_with};
use crate::content::prose::strong;
use downtime_analysis::run::Standing;
use downtime_analysis::thresholds::{Confidence, ROUNDING, are_alike, hangs_on_rare_outcomes, is_gain, is_loss};
use downtime_analysis::{ByFigure, Metric};
use downtime_engine::Idle;
use downtime_engine::stats::{Estimate, Measure, Share};
use downtime_rules::quantity::display::{Units, count};

/// How many cases that might pay best are given with their pay.
const MOST_UNCLEAR: usize = 3;

/// A paragraph for the cases that gain each thing, one for those that earn, and one for those that work towards a goal.
pub fn sentences(cases: &Cases) -> Vec<Text> {
    let units = cases.units;
    let measured = |metric: Metric, text: Text| {
        text.then(
            cases.standings.iter().find(|it| it.metric == metric).map(|it| against(cases, it)).unwrap_or_default(),
        )
    };
    let pay = match &cases.earners()[..] {
        [] => None,
        [case] => Some(one_earner(units, case)),
        several if several.len() == cases.all.len() => Some(several_earners(units, several)),
        several => Some(text!("Pay is what counts for {}. {}", named(several), several_earners(units, several))),
    };
    let time = match &cases.projects()[..] {
        [] => None,
        [case] => Some(one_project(units, case)),
        // A campaign tells its projects by level instead.
        several if several.iter().all(|case| case.result.is_campaign) => None,
        several => Some(several_projects(units, several)),
    };
    let nothing = cases.all.is_empty().then(|| Text::from("Nothing was run: no character meets the requirements."));
    let gains = cases
        .gainers()
        .into_iter()
        .map(|gainers| measured(Metric::PerWeek(gainers[0].1.name.to_owned()), gains::sentence(units, &gainers)));
    let (pay, time) = (pay.map(|it| measured(Metric::Pay, it)), time.map(|it| measured(Metric::Duration, it)));
    gains.chain([pay, time, nothing].into_iter().flatten()).collect()
}

/// How several cases stand to their yardstick, if they have one.
fn against(cases: &Cases, standing: &Standing) -> Text {
    let Some(mark) = standing.yardstick.filter(|_| standing.ranked.len() > 2).map(|it| cases.at(it)) else {
        return Text::new();
    };
    let better = standing.ahead.len();
    let how_many = if better == 0 { "none".to_owned() } else { count(better as u64) };
    let (others, verb) = (count(standing.ranked.len() as u64 - 1), agreeing(better.max(1), "does", "do"));
    let does = ranking::doing(cases.units, mark);
    text!(" As a yardstick, {} {}, and {how_many} of the other {others} {verb} better.", named(&[mark]), does)
}

/// The answer for one case alone.
pub fn one(units: &Units, case: &Case) -> Text {
    match case.result.lead() {
        _ if case.result.is_project() => one_project(units, case),
        Some(lead) => gains::sentence(units, &[(case, lead)]),
        None => one_earner(units, case),
    }
}

fn one_earner(units: &Units, case: &Case) -> Text {
    let (gold, total, rate) = (case.purse, case.gold(), case.rate());
    let subject = text!("Over {}, {}", units.time(case.days().mean), strong(case.spoken()));
    if !case.moves_gold() && rate.mean == 0.0 {
        let is_all_the_time = |idle: &&Idle| idle.days > 0.0 && idle.days > case.days().mean - ROUNDING;
        if let Some(idle) = case.figures.idle.iter().find(is_all_the_time) {
            return text!(
                "Over {}, nothing is done, because {}.",
                units.time(case.days().mean),
                idle.reason.trim_end_matches('.')
            );
        }
        let seen = only_if(!gold.is_certain, " in any trial that was run");
        let reached =
            case.result.changed().into_iter().filter_map(|it| {
                Some(format!("“{}” in {}", it.label(), of_trials(share_with(it.tally?, case.figures))))
            });
        return match Vec::from_iter(reached) {
            none if none.is_empty() => {
                text!("{} neither earns nor costs anything{seen}.{}", subject, stock(units, case))
            }
            reached => text!("{} reaches {}.", subject, listed(reached)),
        };
    }
    let is_clear = |gold| is_gain(gold) || is_loss(gold);
    let total = match (case.days().mean - units.period().size).abs() < ROUNDING {
        // With an attempt under way, the total may even have the other sign.
        _ if case.figures.unfinished.is_some() || total.mean * rate.mean < 0.0 => {
            format!(", and stands at {} when the time is up", units.gold(total))
        }
        is_one_period => {
            only_if(!is_one_period && is_clear(&total), format!(", or {} in all", units.gold(unsigned(total))))
        }
    };
    let pay = if hangs_on_rare_outcomes(case.figures) && !is_clear(&rate) {
        let [low, high] = [rate.low(), rate.high()].map(|end| units.rate_within(end, rate.margin() / 10.0));
        text!("may average anything from {low} to {high}, as it hangs on rare outcomes")
    } else {
        text!("{}{}{total}", earning(units, &rate, 1), on_average(gold))
    };
    text!("{} {}.{}{}", subject, pay, luck(units, case), stock(units, case))
}

/// How much one character's gold can differ from the average.
fn luck(units: &Units, case: &Case) -> String {
    let gold = case.purse;
    if gold.min == gold.max {
        return match case.figures.trials {
            Some(1) => String::new(),
            _ if gold.is_certain => " Every trial nets the same amount.".to_owned(),
            _ => " The trials that were run all netted the same amount, but a rare one may not.".to_owned(),
        };
    }
    let spread = match usual_range(gold) {
        Some((low, high)) if low < high => {
            format!(" Luck puts 9 in 10 trials between {} and {}.", units.money(low), units.money(high))
        }
        Some((usual, _)) => format!(" At least 9 in 10 trials net {}.", units.money(usual)),
        None => String::new(),
    };
    let loss = case.loss().map(|loss| match loss.p {
        _ if loss.is_never() => " No trial loses money.".to_owned(),
        0.0 => " None of the trials that were run lost money.".to_owned(),
        1.0 if !loss.is_always() => " All of the trials that were run lost money.".to_owned(),
        _ => format!(" Money is lost in {}.", of_trials(loss)),
    });
    spread + &loss.unwrap_or_default()
}

fn stock(units: &Units, case: &Case) -> String {
    let worth = case.worth().filter(|worth| (worth.mean - case.purse.mean).abs() > ROUNDING);
    worth.map_or(String::new(), |worth| {
        let (amount, how) = (units.gold(unsigned(worth)), if worth.mean < 0.0 { "worse" } else { "better" });
        format!(" Counting what the stock is worth, the character is {amount} {how} off.")
    })
}

pub fn on_average(measure: &Measure) -> &'static str {
    only_if(!measure.is_certain, " on average")
}

/// The first of some ranked cases with those that cannot be told from it, and the rest.
fn split_leaders<'c, 'a>(
    ranked: &[&'c Case<'a>],
    by: fn(&Case<'a>) -> Estimate,
) -> (Vec<&'c Case<'a>>, Vec<&'c Case<'a>>) {
    ranked.iter().partition(|case| !Confidence::Among(ranked.len()).differ(by(case), by(ranked[0])))
}

fn named(cases: &[&Case]) -> Text {
    names(cases.iter().map(|case| &case.name))
}

/// "The best pay is 14 gp a week, from a", with no full stop, so that it can be a chart's title too.
pub fn best_pay(units: &Units, cases: &[&Case]) -> Text {
    let (best, rest) = split_leaders(&ranked(cases, |case| -case.rate().mean), Case::rate);
    let (rate, from) = (best[0].rate(), agreeing(best.len(), "from", "a tie between"));
    let amount = strong(units.pay(unsigned(rate)));
    let each = best
        .iter()
        .take(MOST_UNCLEAR)
        .map(|case| text!("{} from {}", strong(units.pay(case.rate())), strong(case.spoken())));
    match rate {
        _ if !best[1..].iter().all(|other| are_alike(rate, other.rate())) => {
            let others = (best.len() > MOST_UNCLEAR).then(|| counted(best.len() - MOST_UNCLEAR, "other").into());
            text!("The trials cannot tell which pay is best of {}", listed(each.chain(others)))
        }
        _ if rest.is_empty() => text!("These cases tie: each {}", earning(units, &rate, 1)),
        _ if is_gain(&rate) => text!("The best pay is {}, {from} {}", amount, named(&best)),
        _ if is_loss(&rate) => {
            text!("Every case loses money. The smallest loss is {}, {from} {}", amount, named(&best))
        }
        _ => text!("Nothing pays: at best, {} {}", named(&best), earning(units, &rate, best.len())),
    }
}

fn several_earners(units: &Units, cases: &[&Case]) -> Text {
    let (best, rest) = split_leaders(&ranked(cases, |case| -case.rate().mean), Case::rate);
    let (next, mut bottom) = split_leaders(&rest, Case::rate);
    bottom.reverse();
    let clause = |cases: &[&Case]| text!("{} {}", named(cases), earning(units, &cases[0].rate(), cases.len()));
    let mut text = best_pay(units, cases).plain(".");
    if !next.is_empty() && (bottom.is_empty() || !cases.iter().any(|case| case.is_yardstick)) {
        text = text!("{} {}, {}.", text, if bottom.is_empty() { "By comparison" } else { "Next" }, clause(&next));
    }
    if !bottom.is_empty() {
        text = text!("{} At the bottom, {}.", text, clause(&split_leaders(&bottom, Case::rate).0));
    }
    let losers = cases.iter().filter(|case| is_loss(&case.rate())).count();
    let losing = format!(" In all, {} of the {} lose money.", count(losers as u64), counted(cases.len(), "case"));
    text.plain(only_if(losers > 1 && !is_loss(&best[0].rate()), losing))
}

fn one_project(units: &Units, case: &Case) -> Text {
    let (figures, gold, horizon) = (case.figures, case.gold(), units.time(case.result.horizon));
    let name = strong(case.spoken());
    let money = |link: &str| {
        let verb = if is_loss(&gold) { "costs" } else { "brings in" };
        only_if(is_loss(&gold) || is_gain(&gold), text!("{link} {verb} {}", strong(units.gold(unsigned(gold)))))
    };
    let Some(time) = &figures.time_to_finish else {
        let never = match case.result.never_finishes {
            Some(_) => text!("However long it runs, {} {}", name, strong("never finishes")),
            None if figures.finished.is_never() => text!("No trial of {} finishes within {horizon}", name),
            None => text!("None of the trials of {} that were run finished within {horizon}", name),
        };
        let trying = money(&format!(". Trying for {}", units.time(figures.days.mean)));
        return text!("{}{}.{}", never, trying, gains::on_the_way(units, case));
    };
    let takes = units.duration(time.estimate());
    let text = if case.is_reliable() {
        let is_certain = time.is_certain && case.purse.is_certain && figures.finished.is_always();
        let opening = if is_certain { "Every time" } else { "On average" };
        text!("{opening}, {} takes {}{}.", name, strong(takes), money(" and"))
    } else {
        let share = text!("Within {horizon}, {} finishes in {}.", name, strong(of_trials(figures.finished)));
        let money = money(". Finished or not, the average trial");
        text!("{} Those that finish take {takes}{}{}.", share, on_average(time), money)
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
    let left = Share::new(1.0 - figures.finished.p, figures.trials);
    let unfinished = format!(" {} end unfinished at {horizon}.", capitalised(&of_trials(left)));
    let text = text.plain(pace).plain(only_if(case.is_reliable() && left.p > ROUNDING, unfinished));
    text.then(gains::on_the_way(units, case)).plain(stock(units, case))
}

/// The quickest and slowest of the cases that nearly always finish, with no full stop. Others are never ranked on
/// their finishers alone.
pub fn quickest(units: &Units, cases: &[&Case]) -> Text {
    let ranked = cases.iter().copied().filter(|case| case.is_reliable()).sorted_by_figure(|case| case.days().mean);
    let (quickest, mut rest) = split_leaders(&ranked, Case::days);
    rest.reverse();
    let group = |cases: &[&Case]| {
        text!(
            "{} for {}{}",
            strong(units.duration(cases[0].days())),
            named(cases),
            only_if(cases.len() > 1, " (a tie)")
        )
    };
    match &split_leaders(&rest, Case::days).0[..] {
        _ if quickest.is_empty() => text!("No case is sure to finish"),
        [] => text!("The average time is {}", group(&quickest)),
        slowest => text!("The average time runs from {} to {}", group(&quickest), group(slowest)),
    }
}

fn several_projects(units: &Units, cases: &[&Case]) -> Text {
    let (stuck, doubtful): (Vec<&Case>, Vec<&Case>) =
        cases.iter().filter(|case| !case.is_reliable()).partition(|case| case.figures.finished.p == 0.0);
    let finishes = |case: &Case| {
        let (horizon, share) = (units.time(case.result.horizon), of_trials(case.figures.finished));
        text!("{} finishes within {horizon} in {share}", strong(case.spoken()))
    };
    let sometimes = match &ranked(&doubtful, |case| -case.figures.finished.p)[..] {
        [] => Text::new(),
        [case] => text!(" As for the {}, {}.", if stuck.is_empty() { "other" } else { "rest" }, finishes(case)),
        [best, .., worst] => {
            let several = format!("In {}, some trials run out of time", counted(doubtful.len(), "case"));
            text!(" {several}: at best {}, and at worst {}.", finishes(best), finishes(worst))
        }
    };
    let never = match stuck.iter().all(|case| case.figures.finished.is_never() || case.result.never_finishes.is_some())
    {
        true => text!(" No trial of {} finishes.", named(&stuck)),
        false => text!(" None of the trials of {} that were run finished.", named(&stuck)),
    };
    text!("{}.{}{}", quickest(units, cases), sometimes, only_if(!stuck.is_empty(), never))
}
