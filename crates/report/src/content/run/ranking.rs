//! The chart that sets cases side by side, by the figure that they are judged by.

use super::answer::{best_pay, quickest};
use super::cases::{Case, Cases, read_out};
use super::{gains, time};
use crate::chart::{Axis, Baseline, Estimate, Plot};
use crate::content::amounts::{Wording, usual_range};
use crate::content::charts::dot;
use crate::content::counters::{self, RewardWords};
use crate::content::phrases::{capitalised, earning, listed, only_if, quoted};
use crate::content::prose::strong;
use crate::{Chart, Text};
use downtime_analysis::run::Standing;
use downtime_analysis::thresholds::ALIKE;
use downtime_analysis::{Metric, distinct, quotient};
use downtime_engine::stats::Measure;
use downtime_rules::quantity::display::{Units, number_within};
use downtime_rules::scenario::Character;

/// As many as leave room on a page for the rest of the answer.
const MOST_ROWS: usize = 16;
/// The most characters that a title names.
const MOST_NAMED: usize = 3;

/// "14 gp a week", "3 XP a week", "4 weeks" or "never finishes".
pub fn figure(units: &Units, case: &Case) -> String {
    match case.result.lead() {
        _ if case.result.is_project() => time::outcome(units, case),
        Some(lead) => lead.per_week.map_or_else(
            || RewardWords::of(units, &lead).amount(lead.gain()),
            |weekly| RewardWords::of(units, &lead).rate(weekly),
        ),
        None => units.pay(case.rate()),
    }
}

/// "earns 14 gp a week", to follow its name.
pub fn doing(units: &Units, case: &Case) -> Text {
    match case.result.lead() {
        _ if case.result.is_project() && case.is_reliable() => text!("takes {}", strong(figure(units, case))),
        _ if case.result.is_project() => "is not sure to finish".into(),
        Some(lead) => gains::gaining(units, &lead, 1),
        None => earning(units, &case.rate(), 1),
    }
}

fn row(units: &Units, case: &Case, name: &str) -> Estimate {
    // Such a case's trials all last as long, so the spread of its total scales to a spread about its rate.
    let about = |rate: f64, total: &Measure, period: f64| {
        let at = |end: f64| rate + (end - total.mean) * period / case.days().mean;
        usual_range(total).filter(|_| case.days().mean > 0.0).map(|(low, high)| (at(low), at(high)))
    };
    let row = match case.result.lead() {
        _ if case.result.is_project() && case.is_reliable() => {
            let range = case.finished_by(0.05).map(|quick| (quick, case.finished_by(0.95).unwrap_or(f64::INFINITY)));
            Estimate { range, ..dot(name, case.days()) }
        }
        _ if case.result.is_project() => Estimate::missing(name, time::outcome(units, case)),
        Some(lead) => {
            let pace = gains::pace(units, &lead);
            Estimate { range: about(pace.mean, lead.end, units.period().size), ..dot(name, pace) }
        }
        None => Estimate { range: about(case.rate().mean, case.purse, 7.0), ..dot(name, case.rate()) },
    };
    Estimate { colour: case.colour.clone(), ..row }
}

/// The best and the worst of each, and its yardstick, where there is no room for all.
fn shown(standing: &Standing, room: usize) -> Vec<usize> {
    let last = standing.ranked.len() - 1;
    let is_kept =
        |(rank, case): &(usize, usize)| rank + 2 < room || rank + 2 > last || standing.yardstick == Some(*case);
    standing.ranked.iter().copied().enumerate().filter(is_kept).map(|(_, case)| case).collect()
}

/// For the standings that are by this figure. `None` if there is no difference to see.
pub fn chart(cases: &Cases, metric: &Metric, mut baselines: Vec<Baseline>) -> Option<Chart> {
    let units = cases.units;
    let mut standings = Vec::from_iter(cases.standings.iter().filter(|it| it.metric == *metric));
    let all: usize = standings.iter().map(|it| it.ranked.len()).sum();
    let best = cases.at(standings.first()?.ranked[0]);
    let is_level = |it: &Case| !best.result.beats(it.result, all) && !it.result.beats(best.result, all);
    if standings.iter().flat_map(|it| &it.ranked).all(|&it| is_level(cases.at(it))) {
        return None;
    }
    standings.truncate(MOST_ROWS / 2);
    let is_grouped = standings.len() > 1 && standings.iter().any(|it| it.ranked.len() > 1);
    let (mut drawn, mut rows) = (Vec::new(), Vec::new());
    for standing in &standings {
        for case in shown(standing, (MOST_ROWS / standings.len()).max(3)).into_iter().map(|it| cases.at(it)) {
            let name = if is_grouped { &case.result.strategy } else { &case.name };
            rows.push(Estimate { group: standing.character.clone().filter(|_| is_grouped), ..row(units, case, name) });
            drawn.push(case);
        }
    }
    rows.iter().find(|row| row.value.is_some())?;
    let mark = standings[0].yardstick.filter(|_| standings.len() == 1).map(|it| cases.at(it));
    if matches!(metric, Metric::PerWeek(_)) {
        baselines.iter_mut().for_each(|line| line.value = units.each_period(line.value));
    }
    baselines.extend(mark.and_then(|it| Some(Baseline::new(&it.name, row(units, it, "").value?))));
    let x = match best.result.lead() {
        _ if *metric == Metric::Duration => Axis::time("Time to finish").log(),
        Some(lead) => counters::axis(&lead, format!("{} {}", capitalised(&lead.label()), units.per_period())),
        None => Axis::rate(capitalised(&units.money_noun())),
    };
    let alt = read_out(&x.label, &drawn, |case| figure(units, case));
    let is_vague =
        |row: &Estimate| row.interval.zip(row.value).is_some_and(|((low, high), it)| high - low > 0.05 * it.abs());
    let note = [
        played(cases, &drawn),
        "The point is the average".to_owned(),
        only_if(rows.iter().any(is_vague), ", the whisker its 95% interval".to_owned()),
        only_if(
            rows.iter().any(|row| row.range.is_some_and(|it| it.0 < it.1)),
            ", and luck keeps 9 in 10 trials within the pale bar".to_owned(),
        ),
        ".".to_owned(),
        only_if(drawn.len() < all, format!(" Of {all} cases, the best and the worst are shown.")),
    ];
    Some(Chart::new(title(cases, &standings), alt, Plot::Estimates { x, rows, baselines }).note(note.concat()))
}

/// What a trial is, for a reader who begins here.
fn played(cases: &Cases, drawn: &[&Case]) -> String {
    let whose = match cases.characters()[..] {
        [only] if only != Character::UNNAMED => format!(" for {only}"),
        _ => String::new(),
    };
    match distinct(drawn.iter().map(|case| cases.units.time(case.days().mean)))[..] {
        [ref span] if !drawn[0].result.is_project() => format!("A trial is {span} of downtime{whose}. "),
        _ => format!("A trial is one play-through{whose}. "),
    }
}

fn title(cases: &Cases, standings: &[&Standing]) -> String {
    let (units, first) = (cases.units, standings[0]);
    let own = Vec::from_iter(standings.iter().flat_map(|it| &it.ranked).map(|&it| cases.at(it)));
    let (best, worst, is_time) = (own[0], own[own.len() - 1], first.metric == Metric::Duration);
    let (most, more) = match best.result.lead() {
        _ if is_time => ("The shortest time".to_owned(), "takes".to_owned()),
        Some(lead) => (format!("The most {}", lead.label()), "gains".to_owned()),
        None => ("The best pay".to_owned(), "pays".to_owned()),
    };
    let top =
        |it: &&Standing| Some(format!("{} for {}", figure(units, cases.at(it.ranked[0])), it.character.as_ref()?));
    let [high, low] = if is_time { [worst, best] } else { [best, worst] };
    let ratio = first
        .metric
        .of(high.result)
        .zip(first.metric.of(low.result))
        .and_then(|(a, b)| quotient(a, b).filter(|_| b.mean > 0.0));
    match (first.yardstick.map(|it| cases.at(it)), ratio.filter(|it| standings.len() == 1 && it.low() > ALIKE)) {
        _ if (2..=MOST_NAMED).contains(&standings.len()) => {
            format!("{most} is {}", listed(standings.iter().filter_map(top)))
        }
        (Some(mark), _) if standings.len() == 1 && !first.ahead.is_empty() && first.ranked.len() > 2 => {
            let (ahead, all) = (first.ahead.len(), first.rivals().len());
            format!("{} is beaten by {ahead} of the other {all} strategies", quoted(&mark.name))
        }
        (_, Some(ratio)) => {
            let (times, much) = (
                number_within(ratio.mean, ratio.margin().max(ratio.mean / 10.0)),
                if is_time { "long" } else { "much" },
            );
            format!("{} {more} {times} times as {much} as {}", quoted(&high.name), quoted(&low.name))
        }
        _ if is_time => quickest(units, &own).to_string(),
        _ if best.result.lead().is_some() => {
            gains::most(units, &Vec::from_iter(own.iter().filter_map(|it| Some((*it, it.result.lead()?))))).to_string()
        }
        _ => best_pay(units, &own).to_string(),
    }
}
