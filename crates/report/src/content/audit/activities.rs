//! What each activity pays, how long it takes and how it fails.

use super::evidence::{what, who};
use super::figures::repays;
use crate::content::amounts::{Wording, in_unit, or_blank, range, span_for, usual_range};
use crate::content::columns::table_of;
use crate::content::counters::{RewardWords, changes, cost_cell};
use crate::content::phrases::{NONE_SEEN, capitalised, joined, only_if, percentage, sentence, share_with};
use crate::content::strategies::choices;
use crate::{Document, Table};
use downtime_analysis::audit::{Audit, Profile};
use downtime_analysis::thresholds::{ROUNDING, exactly};
use downtime_analysis::{Attribute, ByFigure, Counter, Metric, Reward, Tried, label};
use downtime_engine::Figures;
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::display::number;

pub fn name(profile: &Profile) -> String {
    capitalised(&profile.name.words())
}

/// The weekly figure that an activity is judged by. A project has none.
pub fn rate(profile: &Profile) -> Option<Metric> {
    profile.is_rated.then(|| profile.reward.rate_in_hand())
}

/// The ways to the score, the incomes and the projects, each with its heading and its weekly figure.
pub fn sorts(audit: &Audit) -> Vec<(String, Option<Metric>)> {
    let score = audit.score.iter().map(|it| (format!("Way to {}", label(it)), Some(Metric::PerWeek(it.clone()))));
    score.chain([("Income".to_owned(), Some(Metric::Pay)), ("Project".to_owned(), None)]).collect()
}

/// The activities of one sort that an ordinary character can see through.
pub fn usual<'a>(audit: &'a Audit, sort: &Option<Metric>) -> Vec<(&'a Profile, &'a Figures)> {
    let sort = audit.activities.iter().filter(|profile| rate(profile) == *sort);
    sort.filter_map(|profile| Some((profile, profile.usual.completed()?))).collect()
}

pub fn reward_words<'a>(audit: &'a Audit, profile: &Profile) -> RewardWords<'a> {
    RewardWords::new(&audit.provenance.units, &profile.reward, profile.usual.result())
}

/// The likeliest failures: a chance for one attempt, or a count where there are many.
fn failures(is_one_attempt: bool, figures: &Figures) -> String {
    let met = figures.tallies.values().filter(|it| it.kind == TallyKind::Failure && it.any > ROUNDING);
    let met = met.sorted_by_figure(|it| -it.count.mean);
    let told = met.iter().take(2).map(|tally| match is_one_attempt {
        true if tally.count.mean <= 1.5 => format!("{} {}", tally.label, percentage(share_with(tally, figures))),
        true => format!("{} {} times", tally.label, number((tally.count.mean * 10.0).round() / 10.0)),
        false => format!("{} {} a year", tally.label, number(tally.count.mean * 364.0 / figures.days.mean)),
    });
    match met[..] {
        [] if figures.any_failure.is_never() => "none".to_owned(),
        [] => NONE_SEEN.to_owned(),
        _ => joined(told, "; "),
    }
}

/// Why a run was not completed.
pub fn obstacle(run: &Tried) -> String {
    let idle = run.figures().and_then(|it| it.idle.iter().find(|idle| idle.days > 0.0));
    let is_proven = run.figures().is_some_and(|it| it.finished.is_never());
    let unfinished = if is_proven { "does not finish" } else { "does not usually finish" };
    let refusal = run.outcome.as_ref().err().map(|problem| &problem.message).or(run.ineligible());
    let waiting = idle.map(|idle| format!("{}{}", only_if(run.variant.steps.len() == 1, "on its own, "), idle.reason));
    capitalised(refusal.or(waiting.as_ref()).map_or(unfinished, String::as_str))
}

/// A row for each run: its weekly `rate` of pay or of the score, or else the time and the gold of one attempt. Another
/// game's table also has what else changes, and has money only if some moves.
pub fn figures_table<'a>(
    audit: &Audit,
    heading: &str,
    rate: Option<Metric>,
    rows: impl IntoIterator<Item = (String, &'a Tried)>,
) -> Table {
    let (units, rows) = (&audit.provenance.units, Vec::from_iter(rows));
    let reward = if let Some(Metric::PerWeek(score)) = &rate { Reward::Score(score.clone()) } else { Reward::Gold };
    let words = RewardWords::new(units, &reward, rows.iter().find_map(|(_, run)| run.figures().and(run.result())));
    let money = capitalised(&units.money_noun());
    let (first_heading, second_heading) = match (&rate, &reward) {
        (None, _) => ("Time".to_owned(), money),
        (_, Reward::Gold) => (words.heading(), format!("{money} from an attempt")),
        _ => (words.heading(), "Cost of a point".to_owned()),
    };
    let is_one_attempt = |run: &Tried| run.result().is_some_and(|result| result.has_goal);
    let cell = |run: &Tried, words: &dyn Fn(&Figures) -> String| or_blank(run.completed().map(words));
    let span = span_for(units, rows.iter().filter_map(|(_, run)| Some(run.completed()?.days.mean)));
    let first = |run: &Tried, figures: &Figures| match rate.as_ref().map(|rate| run.get(rate)) {
        Some(Some(rate)) => words.cell(words.each_period(rate)),
        Some(None) => "takes no time".to_owned(),
        None => in_unit(&span, figures.days.estimate()),
    };
    let second = |run: &Tried, Figures { gold, .. }: &Figures| match rate.as_ref().and_then(|rate| run.get(rate)) {
        _ if reward != Reward::Gold => cost_cell(units, reward.cost_of_a_point(run)),
        Some(_) => {
            let ends = audit.one_attempt(run).and_then(|attempt| usual_range(&attempt.completed()?.gold));
            or_blank(ends.map(|(low, high)| range(&units.money_unit(high.max(-low)), low, high)))
        }
        None => units.gold(gold.estimate()),
    };
    let changed = |run: &Tried| {
        let result = run.completed().and(run.result()).filter(|_| !audit.is_basic_game || audit.score.is_some());
        result.map(|result| changes(units, result, reward.score(), rate.is_some())).unwrap_or_default()
    };
    let moves_money = |run: &Tried| run.figures().is_some_and(|it| !it.gold.is_zero());
    let has_money = audit.is_basic_game || rows.iter().any(|(_, run)| moves_money(run));
    table_of(&rows)
        .left(heading, |(label, _)| label)
        .right_if(has_money || rate != Some(Metric::Pay), &first_heading, |(_, run)| cell(run, &|it| first(run, it)))
        .right_if(has_money, &second_heading, |(_, run)| cell(run, &|it| second(run, it)))
        .right_if(rows.iter().any(|(_, run)| !changed(run).is_empty()), "Changes", |(_, run)| changed(run))
        .left("Failures", |(_, run)| {
            run.completed().map_or_else(|| obstacle(run), |it| failures(is_one_attempt(run), it))
        })
        .built
}

/// Its name, with any stock that it had to be given.
fn supplied(profile: &Profile) -> String {
    let supplies = profile.usual.variant.who.0.iter().filter_map(|attribute| match attribute {
        Attribute::Stock(stock, _) => Some(label(stock)),
        _ => None,
    });
    let supplies = joined(supplies, ", ");
    name(profile) + &only_if(!supplies.is_empty(), format!(" (given {supplies})"))
}

pub fn overview(document: &mut Document, audit: &Audit) {
    document.section("The activities at a glance").paragraph(
        "Each is for an ordinary character with the default options. A range holds 9 in 10 first attempts, and a percentage \
         is the chance in one attempt.",
    );
    for (heading, sort) in sorts(audit) {
        let rows = audit.activities.iter().filter(|it| rate(it) == sort).map(|it| (supplied(it), &it.judged));
        document.table(figures_table(audit, &heading, sort.clone(), rows));
    }
    let units = &audit.provenance.units;
    let purchases = table_of(&audit.purchases)
        .left("Purchase", |it| capitalised(&what(&it.runs[1])))
        .left("Helps", |it| capitalised(&it.runs[0].variant.steps[1].activity.words()))
        .right("Price, with lost pay", |it| units.gold(exactly(it.price())))
        .left("Return", |it| capitalised(&repays(units, it)));
    document.table(purchases.built);
}

/// A part for each activity that has more to show than its row of the overview.
pub fn each(document: &mut Document, audit: &Audit) {
    let mut is_first = true;
    for profile in &audit.activities {
        let mut grown: Vec<&Tried> = profile.growth.iter().flat_map(|it| &it.points).map(|(_, run)| run).collect();
        let key = [Metric::Gold, Metric::Days, Metric::Failures];
        let gains =
            |run: &Tried| Vec::from_iter(run.figures().into_iter().flat_map(Counter::all).map(|it| it.gain().mean));
        grown.dedup_by_key(|run| {
            (key.each_ref().map(|it| run.mean(it)), only_if(!audit.is_basic_game || audit.score.is_some(), gains(run)))
        });
        if profile.choices.len() < 2 && grown.len() < 2 {
            continue;
        }
        if std::mem::take(&mut is_first) {
            document.appendix("Each activity in detail");
        }
        let about = profile.about.as_deref().map_or(String::new(), |about| sentence(about) + " ");
        let whose = profile.choices.first().map_or(String::new(), |first| {
            format!("Unless a row says otherwise, it is for {}, with more only where a choice requires it.", who(first))
        });
        let options = |it: &Tried| match choices(&it.variant.steps[0]) {
            choices if choices.is_empty() => "The defaults".to_owned(),
            choices => capitalised(&choices),
        };
        let chosen = profile.choices.iter().map(|it| (options(it), it));
        let grown = grown.iter().filter(|_| grown.len() > 1).map(|it| (format!("The defaults, for {}", who(it)), *it));
        document.subsection(name(profile)).paragraph(about + &whose);
        document.table(figures_table(audit, "Choice", rate(profile), chosen.chain(grown)));
    }
}
