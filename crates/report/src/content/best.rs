//! The best strategy that a search found.

use super::phrases::{agreeing, capitalised, chance_cell, earning, listed, of_trials, range, spoken};
use super::rulings::RestsOn;
use super::{Method, Workings, plausible};
use crate::chart::{Axis, Estimate, Plot, Point};
use crate::{Chart, Data, Document, Table, Text, Tone};
use downtime_analysis::best::{Best, Candidate, Finalist, Search};
use downtime_analysis::run::RELIABLE;
use downtime_rules::quantity::display::{BLANK, count, count_of, share};

/// The most points in the chart of return against risk.
const MOST_POINTS: usize = 120;

pub fn brief(best: &Best) -> Document {
    let mut document = answers(best, "", false);
    rests_on(best).brief(&mut document);
    document
}

pub fn full(best: &Best, method: &Method) -> Document {
    let mut document = answers(best, "What would a cunning player do?", true);
    rests_on(best).full(&mut document);
    let finalists = best.searches.iter().flat_map(|search| &search.ranking);
    let trials = finalists.filter_map(|it| Some(it.result.figures.as_ref()?.trials)).collect();
    method.close(document, &Workings { seed: best.seed, rules_hash: &best.rules_hash, trials })
}

/// A row for each strategy of the first round.
pub fn data(best: &Best) -> Data {
    let rows = || best.searches.iter().flat_map(|search| search.candidates.iter().map(move |it| (search, it)));
    let column = |cell: fn(&Candidate) -> Option<f64>| rows().map(|(_, it)| cell(it).unwrap_or(f64::NAN)).collect();
    Data::new()
        .text("character", rows().map(|(search, _)| search.character.clone()).collect())
        .text("strategy", rows().map(|(_, it)| it.name.clone()).collect())
        .numbers("gold_per_week_mean", column(|it| Some(it.gold_per_week?.mean)))
        .numbers("gold_per_week_se", column(|it| Some(it.gold_per_week?.se)))
        .numbers("gold_sd", column(|it| Some(it.gold_sd)))
        .numbers("days_mean", column(|it| Some(it.days.mean)))
        .numbers("days_se", column(|it| Some(it.days.se)))
        .numbers("risk", column(|it| Some(it.risk)))
}

fn rests_on(best: &Best) -> RestsOn<'_> {
    let winners = || best.searches.iter().filter_map(|search| search.ranking.first());
    RestsOn::new(winners().flat_map(|it| &it.result.rulings), winners().flat_map(|it| &it.result.stand_ins))
}

fn answers(best: &Best, title: &str, with_charts: bool) -> Document {
    let mut document = Document::new(title).with_units(best.units.clone());
    let several = best.searches.len() > 1;
    for search in &best.searches {
        let who = if several { Text::new().strong(&search.character).plain(": ") } else { Text::new() };
        document.lead(who.then(verdict(best, search)));
    }
    for search in &best.searches {
        let heading = |document: &mut Document, text: &str| {
            if several {
                document.subsection(text)
            } else {
                document.section(text)
            };
        };
        if several {
            document.section(&search.character);
        }
        remarks(&mut document, best, search);
        document.table(ranking(best, search));
        if let Some(scenario) = &search.scenario {
            if with_charts {
                heading(&mut document, "Return against risk");
                for chart in [returns(best, search), scatter(best, search)].into_iter().flatten() {
                    document.chart(chart);
                }
            }
            heading(&mut document, "The strategy, to paste");
            document.paragraph("Saved as a scenario and run, this gives the first row's figures again.");
            document.code(scenario.trim_end());
        }
        heading(&mut document, "How much was searched");
        searched(&mut document, search);
    }
    document
}

/// What "risk" is the chance of.
fn danger(best: &Best) -> String {
    match (&best.risk_of, &best.goal) {
        (Some(tally), _) => format!("any {}", tally.replace('_', " ")),
        (None, Some(_)) => "missing the goal".to_owned(),
        (None, None) => "ending poorer".to_owned(),
    }
}

fn verdict(best: &Best, search: &Search) -> Text {
    let Some((winner, figures)) = search.ranking.first().and_then(|it| Some((it, it.result.figures.as_ref()?))) else {
        return match &best.goal {
            Some(goal) => Text::from("No strategy that was tried reaches ").code(goal).plain("."),
            None => "No strategy that was tried lets this character earn anything.".into(),
        };
    };
    let (units, name) = (&best.units, Text::new().strong(&winner.name));
    let limit = best.most_risk.map(|most| format!("the chance of {} to {}", danger(best), share(most)));
    let opening = match (&limit, &best.goal) {
        (Some(limit), _) if !winner.within_limit => {
            Text::from(format!("No strategy that was tried is shown to keep {limit}. The nearest is "))
        }
        (_, Some(goal)) => Text::from("The quickest way found to ").code(goal),
        (_, None) => Text::from(format!("The best strategy found for {}", units.time(winner.result.horizon))),
    };
    let link = limit.map_or(" is ".to_owned(), |limit| format!(" that keeps {limit} is "));
    let outcome = match (&best.goal, &figures.gold_per_week) {
        (None, Some(rate)) => earning(units, rate, 1),
        _ if figures.finished.p >= RELIABLE => {
            Text::from("takes ").strong(units.time_within(figures.days.mean, figures.days.estimate().margin()))
        }
        _ => Text::from("gets there in ")
            .strong(of_trials(figures.finished))
            .plain(format!(" within {}", units.time(winner.result.horizon))),
    };
    let risk = match winner.risk.p {
        0.0 => String::new(),
        _ if best.goal.is_some() && best.risk_of.is_none() => String::new(),
        _ => format!(", and its chance of {} is {}", danger(best), chance_cell(winner.risk)),
    };
    opening
        .plain(if winner.within_limit { link } else { String::new() })
        .then(name)
        .plain(". It ")
        .then(outcome)
        .plain(risk + ".")
}

fn remarks(document: &mut Document, best: &Best, search: &Search) {
    let tied = search.ranking.iter().filter(|it| it.tied && it.within_limit).count();
    if tied > 0 {
        let others = count_of(tied as u64, "other");
        document.paragraph(format!("The trials cannot tell it from {others}, marked as tied below."));
    }
    if let Some(robustness) = search.robustness.as_ref().filter(|it| !it.tried.is_empty()) {
        document.paragraph(Text::from("Its lead ").then(plausible::clause(robustness)).plain("."));
    }
    if let Some(other) = search.better_paid().filter(|_| best.goal.is_none()) {
        let text = Text::from("It ends with the most gold. The pay of ").strong(spoken(&other.name));
        document.paragraph(text.plain(" is higher, but less of it is in hand by then."));
    }
    if search.on_credit && !search.ranking.is_empty() {
        document.paragraph(
            "The character has no purse, so every cost is met on unlimited credit. Give them starting gold to find \
             what they can afford.",
        );
    }
    if !search.unlimited.is_empty() {
        let options = listed(search.unlimited.iter().map(|name| Text::new().code(name)));
        let text = Text::from("The rules put no upper limit on ")
            .then(options)
            .plain(". The most that was tried did best, so more would probably do better still.");
        document.callout(Tone::Warning, "No limit", text);
    }
}

fn ranking(best: &Best, search: &Search) -> Table {
    let units = &best.units;
    let (first, spread) = match best.goal {
        Some(_) => ("Average time".to_owned(), "Time in 9 in 10 trials"),
        None => (format!("Pay {}", units.per_period()), "Gold in 9 in 10 trials"),
    };
    // With no goal, the ranking is by the gold at the horizon, which need not follow the pay.
    let gold = best.goal.is_none().then_some("Gold at the end");
    let table = gold.into_iter().fold(Table::new().left("Strategy").right(first), Table::right);
    let mut table = table.right(spread).right(format!("Chance of {}", danger(best)));
    for (finalist, figures) in search.ranking.iter().filter_map(|it| Some((it, it.result.figures.as_ref()?))) {
        let (mean, measure, unit) = match (&best.goal, figures.gold_per_week) {
            (None, Some(rate)) => {
                let [mean, margin] = [rate.mean, rate.margin()].map(|gp| units.each_period(gp));
                (
                    units.money_with_margin(mean, margin),
                    &figures.gold,
                    units.money_unit(figures.gold.max.max(-figures.gold.min)),
                )
            }
            _ => {
                let time = units.time_with_margin(figures.days.mean, figures.days.estimate().margin());
                let floor = if figures.finished.p < RELIABLE { "over " } else { "" };
                (format!("{floor}{time}"), &figures.days, units.time_unit(figures.days.mean))
            }
        };
        let spread = match measure.p5.zip(measure.p95) {
            _ if best.goal.is_some() && figures.finished.p < 0.95 => "beyond the horizon".to_owned(),
            Some((low, high)) => range(&unit, low, high),
            None => BLANK.to_owned(),
        };
        let mark = match best.most_risk.filter(|_| !finalist.within_limit) {
            Some(most) if finalist.risk.low > most => " (too risky)",
            Some(_) => " (may be too risky)",
            None if finalist.tied => " (tied)",
            None => "",
        };
        let gold = gold.map(|_| units.money_within(figures.gold.mean, figures.gold.estimate().margin()));
        let risk = chance_cell(finalist.risk);
        table.row([capitalised(&finalist.name) + mark, mean].into_iter().chain(gold).chain([spread, risk]));
    }
    table
}

fn return_axis(best: &Best) -> Axis {
    if best.goal.is_some() { Axis::time("Time to the goal").log() } else { Axis::rate("Pay") }
}

fn returns(best: &Best, search: &Search) -> Option<Chart> {
    let row = |finalist: &Finalist| {
        let figures = finalist.result.figures.as_ref()?;
        let (value, measure, scale) = match best.goal {
            Some(_) => (figures.days.estimate(), &figures.days, 1.0),
            None => (figures.gold_per_week?, &figures.gold, 7.0 / figures.days.mean),
        };
        let row = Estimate::new(capitalised(&finalist.name), value.mean).interval(value.low(), value.high());
        Some(Estimate { range: measure.p5.zip(measure.p95).map(|(low, high)| (low * scale, high * scale)), ..row })
    };
    let rows: Vec<Estimate> = search.ranking.iter().filter_map(row).collect();
    let winner = search.ranking.first().filter(|_| rows.len() > 1)?;
    let title = format!("{} comes first", capitalised(&winner.name));
    let alt = format!("The {} leading strategies, as in the table above. {title}.", rows.len());
    let plot = Plot::Estimates { x: return_axis(best), rows, baselines: Vec::new() };
    Some(Chart::new(title, alt, plot).note("A dot is the average, and its pale bar holds 9 in 10 trials."))
}

/// Where every strategy has much the same risk, the swing of luck tells them apart instead.
fn scatter(best: &Best, search: &Search) -> Option<Chart> {
    let pays = |it: &&Candidate| best.goal.is_some() || it.gold_per_week.is_some_and(|rate| rate.mean > 0.0);
    let shown: Vec<&Candidate> = search.candidates.iter().filter(pays).take(MOST_POINTS).collect();
    let winner = &search.ranking.first().filter(|_| shown.len() > 1)?.name;
    let risks_differ = shown.iter().filter(|it| it.risk > 0.02).count() * 4 > shown.len();
    // The first round cuts a race short, so its chance of missing the goal is not the one that is reported.
    let by_risk = (best.goal.is_none() || best.risk_of.is_some()) && (best.most_risk.is_some() || risks_differ);
    let mut named = Vec::new();
    let point = |it: &&Candidate| {
        let (swing, y) =
            if best.goal.is_some() { (it.days_sd, it.days.mean) } else { (it.gold_sd, it.gold_per_week?.mean) };
        let is_first = !named.contains(&it.activity);
        named.push(it.activity.clone());
        let name = if is_first { capitalised(&it.activity) } else { String::new() };
        let point = Point::new(name, if by_risk { it.risk } else { swing }, y).colour(capitalised(&it.activity));
        Some(Point { highlight: it.name == *winner, ..point })
    };
    let points: Vec<Point> = shown.iter().filter_map(point).collect();
    let own = points.iter().find(|point| point.highlight)?.x;
    let safer = points.iter().filter(|point| point.x < own).count();
    let (x, quality) = match (by_risk, &best.goal) {
        (true, _) => (Axis::share(format!("Chance of {}", danger(best))), "safer"),
        (false, Some(_)) => (Axis::time("Usual swing of luck"), "steadier"),
        (false, None) => (Axis::money("Usual swing of luck").log(), "steadier"),
    };
    let title = match safer {
        0 => format!("None of these strategies is {quality} than the winner"),
        _ => format!(
            "{safer} of these {} strategies {} {quality} than the winner",
            points.len(),
            agreeing(safer, "is", "are")
        ),
    };
    let swing = if by_risk { "" } else { " The swing is the standard deviation of one trial's result." };
    let note = format!("Each dot is a strategy from the search's first round, and the large one is the winner.{swing}");
    let plot = Plot::Scatter { x, y: return_axis(best).log(), points, baselines: Vec::new() };
    Some(Chart::new(&title, format!("Return against risk. {title}."), plot).note(note))
}

fn searched(document: &mut Document, search: &Search) {
    let searched = &search.searched;
    let mut text = format!(
        "It tried {} built from {}, {} of them with more than one step, at up to {} trials each.",
        count_of(searched.strategies as u64, "strategy"),
        count_of(searched.activities as u64, "activity"),
        if searched.combined == 0 { "none".to_owned() } else { count(searched.combined as u64) },
        count(searched.trials_each),
    );
    if !search.ranking.is_empty() {
        text += " The leaders were run again with fresh dice to choose the winner, and once more for the figures here.";
    }
    if searched.chains_left_out {
        text += " There were too many chains of activities to try them all, so the shortest came first.";
    }
    document.paragraph(text + " It does not try every strategy, so a better one may exist.");
    let closed =
        searched.closed.iter().map(|(name, why)| Text::new().code(name).plain(format!(" is left out: it {why}.")));
    let failed = searched.first_failure.iter().map(|why| {
        Text::from(format!(
            "{} could not be run. The first reason: {why}.",
            count_of(searched.failed as u64, "strategy")
        ))
    });
    document.list(closed.chain(failed));
}
