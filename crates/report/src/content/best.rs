//! The best strategy that a search found.

pub(super) mod advice;
mod proof;
mod sought;

use self::sought::Sought;
use super::Length;
use super::amounts::{Wording, or_blank, spread, usual_range};
use super::charts::{add_charts, dot, dots};
use super::columns::{data_of, table_of};
use super::phrases::{agreeing, capitalised, chance_cell, counted, earning, listed, of_trials, only_if, spoken};
use super::prose::{code, flag, strong};
use super::rulings::{holds_or_flips, rests_on};
use super::strategies::entrant;
use crate::chart::{Axis, Estimate, Plot, Point};
use crate::{Block, Chart, Data, Document, Table, Text, Tone};
use downtime_analysis::Metric;
use downtime_analysis::Variant;
use downtime_analysis::best::{Best, Candidate, Finalist, Search};
use downtime_analysis::run::downtime_gold;
use downtime_analysis::thresholds::RELIABLE;
use downtime_engine::Figures;
use downtime_rules::quantity::display::share;

/// The most points in the chart of return against risk.
const MOST_POINTS: usize = 120;

pub fn document(best: &Best, length: Length) -> Document {
    let mut document = length.document("What would a cunning player do?", &best.provenance.units);
    let several = best.searches.len() > 1;
    for search in &best.searches {
        document.lead(only_if(several, text!("{}: ", strong(&search.character))).then(verdict(best, search)));
        proof::standing(&mut document, best, search);
    }
    let heading = |text: &str| Block::Heading {
        level: 1 + u8::from(several),
        text: text.to_owned(),
        topic: crate::Topic::Findings,
    };
    for search in &best.searches {
        if several {
            document.section(&search.character);
        }
        remarks(&mut document, best, search);
        document.table(ranking(best, search));
        if let Some(optimum) = search.played_optimum() {
            proof::choices(document.push(heading("How best play chooses")), best, search, optimum);
        }
        if let Some(scenario) = &search.scenario {
            if length.is_full() {
                let (title, charts) = match Sought::of(best) {
                    Some(sought) => ("The strategies side by side", sought.charts(search)),
                    None => (
                        "Return against risk",
                        returns(best, search).into_iter().chain(scatter(best, search)).collect(),
                    ),
                };
                if !charts.is_empty() {
                    add_charts(document.push(heading(title)), charts);
                }
            }
            document.push(heading("The strategy, to paste"));
            let plain = only_if(search.plain.is_some(), ", and then those of the plain strategy");
            document
                .paragraph(format!("Saved as a scenario and run, this gives the first row's figures again{plain}."));
            document.code(scenario.trim_end());
        }
        proof::searched(document.push(heading("How much was searched")), search);
    }
    let winners = best.searches.iter().filter_map(|search| Some(&search.ranking.first()?.result));
    rests_on(&mut document, winners, &[], length);
    document
}

/// A row for each strategy of the first round.
pub fn data(best: &Best) -> Data {
    data_of(best.searches.iter().flat_map(|search| search.candidates.iter().map(move |it| (search, it))))
        .text("character", |(search, _)| &search.character)
        .text("strategy", |(_, it)| entrant(&it.variant))
        .text("aim", |_| &best.aim)
        .number("aim_value", |(_, it)| Some(it.figure.value))
        .number("aim_margin", |(_, it)| Some(it.figure.margin()))
        .number("gold_per_week_mean", |(_, it)| Some(it.gold_per_week?.mean))
        .number("gold_per_week_se", |(_, it)| Some(it.gold_per_week?.se))
        .number("gold_sd", |(_, it)| Some(it.gold_sd))
        .number("days_mean", |(_, it)| Some(it.days.mean))
        .number("days_se", |(_, it)| Some(it.days.se))
        .number("risk", |(_, it)| Some(it.risk))
        .built
}

fn finalists(search: &Search) -> impl Iterator<Item = (&Finalist, &Figures)> {
    search.ranking.iter().filter_map(|it| Some((it, it.result.figures.as_ref()?)))
}

/// What "risk" is the chance of.
fn danger(best: &Best) -> String {
    match (&best.risk_of, &best.goal) {
        (Some(tally), _) => format!("any {}", tally.replace('_', " ")),
        (None, Some(_)) => "missing the goal".to_owned(),
        (None, None) => "ending poorer".to_owned(),
    }
}

/// To end poorer is no danger where gold is only a cost.
fn is_about_risk(best: &Best) -> bool {
    match &best.sought {
        _ if best.risk_of.is_some() || best.most_risk.is_some() => true,
        Some((figure, _)) => best.goal.is_some() && figure.metric != Some(Metric::Finished),
        None => true,
    }
}

fn verdict(best: &Best, search: &Search) -> Text {
    let plain = search.plain.as_ref().filter(|plain| plain.is_close());
    let Some((winner, figures)) = finalists(search).nth(plain.map_or(0, |plain| plain.place)) else {
        return match &best.goal {
            Some(goal) => text!("No strategy that was tried reaches {}.", code(goal)),
            None if let Some(sought) = Sought::of(best) => {
                text!("No strategy that was tried for {} could be played by this character.", sought.words())
            }
            None => text!(
                "No strategy that was tried lets this character earn anything. To seek something else, give {}.",
                flag("--aim", "an aim")
            ),
        };
    };
    let (units, danger) = (&best.provenance.units, danger(best));
    let time = units.time(winner.result.horizon);
    let horizon = search.levels.map_or(time.clone(), |[first, last]| format!("the {time} of levels {first} to {last}"));
    let sought = Sought::of(best);
    let limit = best.most_risk.map(|most| format!("the chance of {danger} to {}", share(most)));
    let keeping = limit.as_ref().map(|limit| format!(" that keeps {limit}")).unwrap_or_default();
    let (plain, found) = (only_if(plain.is_some(), " plain"), only_if(plain.is_some() || !search.proved, " found"));
    let opening = match (limit.filter(|_| !winner.within_limit), &best.goal) {
        (Some(limit), _) => text!("No strategy that was tried is shown to keep {limit}. The nearest"),
        (None, _) if let Some(sought) = &sought => {
            text!("For {} within {horizon}, the best{plain} strategy{found}{keeping}", sought.words())
        }
        (None, Some(goal)) => text!("The quickest{plain} way{found} to {}{keeping}", code(goal)),
        (None, None) => text!("The best{plain} strategy{found} for {horizon}{keeping}"),
    };
    let outcome = match (&best.goal, &figures.gold_per_week) {
        (None, Some(rate)) => earning(units, rate, 1),
        _ if figures.finished.p >= RELIABLE => text!("takes {}", strong(units.duration(figures.days.estimate()))),
        _ => text!("gets there in {} within {horizon}", strong(of_trials(figures.finished))),
    };
    let outcome = sought.map_or_else(|| text!("It {}", outcome), |sought| sought.outcome(winner, figures));
    let is_said = !is_about_risk(best) || winner.risk.p == 0.0 || (best.goal.is_some() && best.risk_of.is_none());
    let risk = only_if(!is_said, format!(", and its chance of {danger} is {}", chance_cell(winner.risk)));
    text!("{} is {}. {}{risk}.", opening, strong(entrant(&winner.variant)), outcome)
}

fn remarks(document: &mut Document, best: &Best, search: &Search) {
    let (money, is_for_gold) = (best.provenance.units.money_noun(), best.goal.is_none() && best.sought.is_none());
    let tied = search.ranking.iter().filter(|it| it.tied && it.within_limit).count();
    if tied > 0 {
        document.paragraph(format!("The trials cannot tell it from {}, marked as tied below.", counted(tied, "other")));
    }
    if let Some((robustness, rival)) =
        search.robustness.as_ref().filter(|it| !it.tried.is_empty()).zip(search.rival.as_ref())
    {
        let whose = if search.plain.as_ref().is_some() { "The plain strategy's" } else { "Its" };
        document.paragraph(text!("{whose} lead over {} {}.", strong(entrant(rival)), holds_or_flips(robustness)));
    }
    if let Some(other) = search.better_paid().filter(|_| is_for_gold) {
        let pay = text!(
            "The pay of {} is higher, but less of it is in hand by then.",
            strong(spoken(&entrant(&other.variant)))
        );
        document.paragraph(text!("The winner ends with the most {money}. {}", pay));
    }
    if is_for_gold && finalists(search).any(|(_, figures)| figures.unfinished.is_some()) {
        document.paragraph(format!(
            "The horizon falls part-way through an attempt. The pay and the chance of ending poorer count the rest of \
             it, and the {} at the end does not. The ranking counts what it has still to lose.",
            if best.provenance.units.money.is_some() { "purse" } else { &money },
        ));
    }
    if best.goal.is_some() && best.sought.as_ref().is_some_and(|(it, _)| it.metric != Some(Metric::Finished)) {
        document.paragraph("A strategy that usually reaches the goal is ranked above any that does not.");
    }
    if Sought::of(best).is_some_and(|it| it.has_net_costs(search)) {
        document.paragraph("The cost of a point is what is left after anything that the strategy earns.");
    }
    let moves_money = finalists(search).any(|(_, it)| !it.gold.is_zero());
    if search.on_credit && moves_money {
        document.paragraph(format!(
            "The character has no purse, so every cost is met on unlimited credit. Give them starting {money} to find \
             what they can afford.",
        ));
    }
    if !search.unlimited.is_empty() {
        let text = text!("The rules put no upper limit on {}.", listed(search.unlimited.iter().map(code)));
        let text = text.plain(" The most that was tried did best, so more would probably do better still.");
        document.callout(Tone::Warning, "No limit", text);
    }
}

fn ranking(best: &Best, search: &Search) -> Table {
    let units = &best.provenance.units;
    let mark = |finalist: &Finalist| match best.most_risk.filter(|_| !finalist.within_limit) {
        Some(most) if finalist.risk.low > most => " (too risky)",
        Some(_) => " (may be too risky)",
        None if search.plain.iter().any(|it| search.ranking[it.place].variant == finalist.variant) => " (plain)",
        None => only_if(finalist.tied, " (tied)"),
    };
    let table = table_of(finalists(search)).left("Strategy", |(it, _)| capitalised(&entrant(&it.variant)) + mark(it));
    let money = capitalised(&units.money_noun());
    let table = match best.goal {
        _ if let Some(sought) = Sought::of(best) => sought.columns(search, table),
        Some(_) => table
            .right("Average time", |(_, it)| {
                only_if(it.finished.p < RELIABLE, "over ").to_owned() + &units.duration_with_margin(it.days.estimate())
            })
            .right("Time in 9 in 10 trials", |(_, it)| match it.finished.p {
                ..0.95 => "beyond the horizon".to_owned(),
                _ => spread(&units.time_unit(it.days.mean), &it.days),
            }),
        // The ranking is by the gold at the horizon, which need not follow the pay.
        None => table
            .right(format!("Pay {}", units.per_period()), |(_, it)| {
                or_blank(it.gold_per_week.map(|pay| units.pay_with_margin(pay)))
            })
            .right(format!("{money} at the end"), |(_, it)| units.gold(it.gold.estimate()))
            .right(format!("{money} in 9 in 10 trials"), |(_, it)| {
                spread(&units.money_unit(it.gold.max.max(-it.gold.min)), &it.gold)
            }),
    };
    table.right_if(is_about_risk(best), &format!("Chance of {}", danger(best)), |(it, _)| chance_cell(it.risk)).built
}

fn return_axis(best: &Best) -> Axis {
    if best.goal.is_some() { Axis::time("Time to the goal").log() } else { Axis::rate("Pay") }
}

fn returns(best: &Best, search: &Search) -> Option<Chart> {
    let row = |(finalist, figures): (&Finalist, &Figures)| {
        let (value, measure, scale) = match best.goal {
            Some(_) => (figures.days.estimate(), &figures.days, 1.0),
            None => (figures.gold_per_week?, downtime_gold(figures), 7.0 / figures.days.mean),
        };
        let range = usual_range(measure).map(|(low, high)| (low * scale, high * scale));
        Some(Estimate { range, ..dot(capitalised(&entrant(&finalist.variant)), value) })
    };
    let rows: Vec<Estimate> = finalists(search).filter_map(row).collect();
    let title =
        format!("{} comes first", capitalised(&entrant(&search.ranking.first().filter(|_| rows.len() > 1)?.variant)));
    let alt = format!("The {} leading strategies, as in the table above. {title}.", rows.len());
    let chart = Chart::new(title, alt, dots(return_axis(best), rows));
    Some(chart.note("A dot is the average, and its pale bar holds 9 in 10 trials."))
}

/// Where every strategy has much the same risk, the swing of luck tells them apart instead.
fn scatter(best: &Best, search: &Search) -> Option<Chart> {
    let pays = |it: &&Candidate| best.goal.is_some() || it.gold_per_week.is_some_and(|rate| rate.mean > 0.0);
    let shown: Vec<&Candidate> = search.candidates.iter().filter(pays).take(MOST_POINTS).collect();
    let winner = &search.ranking.first().filter(|_| shown.len() > 1)?.variant;
    let risks_differ = shown.iter().filter(|it| it.risk > 0.02).count() * 4 > shown.len();
    // The first round cuts a race short, so its chance of missing the goal is not the one that is reported.
    let by_risk = (best.goal.is_none() || best.risk_of.is_some()) && (best.most_risk.is_some() || risks_differ);
    let mut named = Vec::new();
    let point = |it: &&Candidate| {
        let (swing, y) =
            if best.goal.is_some() { (it.days_sd, it.days.mean) } else { (it.gold_sd, it.gold_per_week?.mean) };
        let is_first = !named.contains(&it.activity);
        named.push(it.activity.clone());
        let name = only_if(is_first, capitalised(&it.activity));
        let point = Point::new(name, if by_risk { it.risk } else { swing }, y).colour(capitalised(&it.activity));
        Some(Point { highlight: it.variant.steps == winner.steps, ..point })
    };
    let points: Vec<Point> = shown.iter().filter_map(point).collect();
    let own = points.iter().find(|point| point.highlight)?.x;
    let safer = points.iter().filter(|point| point.x < own).count();
    let (x, quality) = match (by_risk, &best.goal) {
        (true, _) => (Axis::share(format!("Chance of {}", danger(best))), "safer"),
        (false, Some(_)) => (Axis::time("Usual swing of luck"), "steadier"),
        (false, None) => (Axis::money("Usual swing of luck").log(), "steadier"),
    };
    let title = match (safer, points.len()) {
        (0, _) => format!("None of these strategies is {quality} than the winner"),
        (_, all) => {
            format!("{safer} of these {all} strategies {} {quality} than the winner", agreeing(safer, "is", "are"))
        }
    };
    let swing = only_if(!by_risk, " The swing is the standard deviation of one trial's result.");
    let note = format!("Each dot is a strategy from the search's first round, and the large one is the winner.{swing}");
    let plot = Plot::Scatter { x, y: return_axis(best).log(), points, baselines: Vec::new() };
    Some(Chart::new(&title, format!("Return against risk. {title}."), plot).note(note))
}

/// Each strategy gains its name.
pub fn json(best: &Best) -> serde_json::Value {
    fn named(variant: &Variant, fields: &mut serde_json::Value) {
        if let Some(fields) = fields.as_object_mut() {
            fields.shift_insert(0, "name".to_owned(), entrant(variant).into());
        }
    }
    let mut json = serde_json::json!(best);
    for (place, search) in best.searches.iter().enumerate() {
        let json = &mut json["searches"][place];
        search.ranking.iter().enumerate().for_each(|(place, it)| named(&it.variant, &mut json["ranking"][place]));
        search.candidates.iter().enumerate().for_each(|(place, it)| named(&it.variant, &mut json["candidates"][place]));
        json["rival"] = search.rival.as_ref().map(entrant).into();
    }
    json
}
