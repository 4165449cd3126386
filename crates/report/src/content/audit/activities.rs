//! What each activity pays, how long it takes and how it fails.

use super::evidence::who;
use crate::content::amounts::{Wording, or_blank, range, usual_range};
use crate::content::phrases::{
    NONE_SEEN, capitalised, earning, joined, listed, only_if, percentage, sentence, share_with,
};
use crate::content::prose::strong;
use crate::{Document, Table, Text};
use downtime_analysis::audit::{Audit, Profile};
use downtime_analysis::thresholds::ROUNDING;
use downtime_analysis::{ByFigure, Metric, Tried};
use downtime_engine::Figures;
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::display::{BLANK, Units, number};

pub fn name(profile: &Profile) -> String {
    capitalised(&profile.name.words())
}

/// The activities of one sort that an ordinary character can see through.
pub fn usual(audit: &Audit, incomes: bool) -> impl Iterator<Item = (&Profile, &Figures)> {
    let sort = audit.activities.iter().filter(move |profile| profile.is_income == incomes);
    sort.filter_map(|profile| Some((profile, profile.usual.completed()?)))
}

/// The richest and the poorest living, and the longest project.
pub fn in_short(audit: &Audit) -> Text {
    let units = &audit.provenance.units;
    let incomes = usual(audit, true).filter_map(|(it, figures)| Some((it, figures.gold_per_week?)));
    let incomes = incomes.sorted_by_figure(|(_, pay)| -pay.mean);
    let ends = incomes.first().into_iter().chain(incomes.last().filter(|_| incomes.len() > 1));
    let paid = ends.map(|(it, pay)| text!("{} {}", it.name.words(), earning(units, pay, 1)));
    let longest = usual(audit, false).max_by_figure(|(_, figures)| figures.days.mean);
    let slow =
        longest.map(|(it, figures)| text!("{} takes {}", it.name.words(), strong(units.time(figures.days.mean))));
    let clauses: Vec<Text> = paid.chain(slow).collect();
    match clauses.is_empty() {
        true => "No activity could be played through by an ordinary character.".into(),
        false => text!("For an ordinary character with the default options, {}.", listed(clauses)),
    }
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

/// A row for each run, with weekly pay for a living, or with the time and the gold of one attempt for a project.
pub fn figures_table<'a>(
    units: &Units,
    heading: &str,
    pay: Option<Metric>,
    rows: impl IntoIterator<Item = (String, &'a Tried)>,
) -> Table {
    let (first, second) = match pay.is_some() {
        true => (format!("Pay {}", units.per_period()), "Gold from an attempt"),
        false => ("Time".to_owned(), "Gold"),
    };
    let mut table = Table::new().left(heading).right(first).right(second).left("Failures");
    for (label, run) in rows {
        let Some(figures) = run.completed() else {
            table.row([label, BLANK.to_owned(), BLANK.to_owned(), obstacle(run)]);
            continue;
        };
        let (gold, days) = (&figures.gold, &figures.days);
        let is_one_attempt = run.result().is_some_and(|result| result.has_goal);
        let [first, second] = match pay.as_ref().and_then(|pay| run.get(pay)) {
            Some(rate) => {
                let ends = usual_range(gold).filter(|_| is_one_attempt);
                let spread = ends.map(|(low, high)| range(&units.money_unit(high.max(-low)), low, high));
                [units.gold(rate.scaled(units.each_period(1.0))), or_blank(spread)]
            }
            None if pay.is_some() => ["takes no time".to_owned(), units.gold(gold.estimate())],
            None => [units.duration(days.estimate()), units.gold(gold.estimate())],
        };
        table.row([label, first, second, failures(is_one_attempt, figures)]);
    }
    table
}

pub fn overview(document: &mut Document, audit: &Audit) {
    document.section("The activities at a glance").paragraph(
        "Each is for an ordinary character with the default options. A range holds 9 in 10 attempts, and a percentage \
         is the chance in one attempt.",
    );
    for (heading, incomes) in [("Income", true), ("Project", false)] {
        let sort = audit.activities.iter().filter(|profile| profile.is_income == incomes);
        let rows = sort.map(|profile| (name(profile), &profile.usual));
        document.table(figures_table(&audit.provenance.units, heading, incomes.then_some(Metric::Pay), rows));
    }
}

/// A part for each activity that has more to show than its row of the overview.
pub fn each(document: &mut Document, audit: &Audit) {
    let mut is_first = true;
    for profile in &audit.activities {
        let mut grown: Vec<&Tried> = profile.growth.iter().flat_map(|it| &it.points).map(|(_, run)| run).collect();
        grown.dedup_by_key(|run| run.figures().map(|it| (it.gold.mean, it.days.mean, it.failures.mean)));
        if profile.choices.len() < 2 && grown.len() < 2 {
            continue;
        }
        if std::mem::take(&mut is_first) {
            document.section("Each activity in detail");
        }
        let about = profile.about.as_deref().map_or(String::new(), |about| sentence(about) + " ");
        let whose = profile.choices.first().map_or(String::new(), |first| {
            format!("Unless a row says otherwise, it is for {}, with more only where a choice requires it.", who(first))
        });
        let options = |it: &Tried| match it.variant.steps[0].choices() {
            choices if choices.is_empty() => "The defaults".to_owned(),
            choices => capitalised(&choices),
        };
        let chosen = profile.choices.iter().map(|it| (options(it), it));
        let grown = grown.iter().filter(|_| grown.len() > 1).map(|it| (format!("The defaults, for {}", who(it)), *it));
        document.subsection(name(profile)).paragraph(about + &whose);
        let pay = profile.is_income.then_some(Metric::Pay);
        document.table(figures_table(&audit.provenance.units, "Choice", pay, chosen.chain(grown)));
    }
}
