//! What each activity pays, how long it takes and how it fails.

use crate::content::phrases::{capitalised, earning, listed, range, sentence};
use crate::{Document, Table, Text};
use downtime_analysis::audit::{Audit, Evidence, Profile};
use downtime_engine::Figures;
use downtime_engine::stats::sort_by_figure;
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::display::{BLANK, Units, number, share};

pub fn name(profile: &Profile) -> String {
    capitalised(&profile.name.replace('_', " "))
}

/// Its figures, if it started without waiting and, where it has an end, got there.
pub fn played(evidence: &Evidence) -> Option<&Figures> {
    let is_whole = |it: &&Figures| !evidence.result.has_goal || it.finished.p >= 0.5;
    evidence.figures().filter(is_whole).filter(|it| it.idle.iter().all(|idle| idle.days == 0.0))
}

/// The activities of one sort that an ordinary character can see through.
pub fn usual(audit: &Audit, incomes: bool) -> impl Iterator<Item = (&Profile, &Figures)> {
    let sort = audit.activities.iter().filter(move |profile| profile.is_income == incomes);
    sort.filter_map(|profile| Some((profile, played(profile.usual.as_ref()?)?)))
}

/// The richest and the poorest living, and the longest project.
pub fn in_short(audit: &Audit) -> Text {
    let mut incomes: Vec<_> =
        usual(audit, true).filter_map(|(it, figures)| Some((it, figures.gold_per_week?))).collect();
    sort_by_figure(&mut incomes, |(_, it)| -it.mean);
    let ends = incomes.first().into_iter().chain(incomes.last().filter(|_| incomes.len() > 1));
    let subject = |profile: &Profile| Text::from(format!("{} ", profile.name.replace('_', " ")));
    let paid = ends.map(|(profile, rate)| subject(profile).then(earning(&audit.units, rate, 1)));
    let longest = usual(audit, false).max_by(|(_, a), (_, b)| a.days.mean.total_cmp(&b.days.mean));
    let slow = longest.map(|(it, figures)| subject(it).plain("takes ").strong(audit.units.time(figures.days.mean)));
    let clauses: Vec<Text> = paid.chain(slow).collect();
    match clauses.is_empty() {
        true => "No activity could be played through by an ordinary character.".into(),
        false => Text::from("For an ordinary character with the default options, ").then(listed(clauses)).plain("."),
    }
}

/// The likeliest failures: a chance for one attempt, or a count where there are many.
fn failures(evidence: &Evidence, figures: &Figures) -> String {
    let mut met: Vec<_> =
        figures.tallies.values().filter(|it| it.kind == TallyKind::Failure && it.any > 1e-9).collect();
    sort_by_figure(&mut met, |it| -it.count.mean);
    let told = met.iter().take(2).map(|tally| match evidence.result.has_goal {
        true if tally.count.mean <= 1.5 => format!("{} {}", tally.label, share(tally.any)),
        true => format!("{} {} times", tally.label, number((tally.count.mean * 10.0).round() / 10.0)),
        false => format!("{} {} a year", tally.label, number(tally.count.mean * 364.0 / figures.days.mean)),
    });
    told.reduce(|all, one| format!("{all}; {one}")).unwrap_or_else(|| "none".to_owned())
}

fn obstacle(evidence: &Evidence) -> String {
    let idle = evidence.figures().and_then(|it| it.idle.iter().find(|idle| idle.days > 0.0));
    match (&evidence.result.ineligible, idle) {
        (Some(reason), _) => capitalised(reason),
        (None, Some(idle)) => capitalised(idle.reason.split_once(": ").map_or(&idle.reason, |(_, why)| why)),
        (None, None) => "Does not finish".to_owned(),
    }
}

/// A row for each run, with weekly pay for a living, or with the time and the gold of one attempt for a project.
pub fn figures_table<'a>(
    units: &Units,
    heading: &str,
    by_the_week: bool,
    rows: impl IntoIterator<Item = (String, &'a Evidence)>,
) -> Table {
    let (first, second) = match by_the_week {
        true => (format!("Pay {}", units.per_period()), "Gold from an attempt"),
        false => ("Time".to_owned(), "Gold"),
    };
    let mut table = Table::new().left(heading).right(first).right(second).left("Failures");
    for (label, evidence) in rows {
        let Some(figures) = played(evidence) else {
            table.row([label, BLANK.to_owned(), BLANK.to_owned(), obstacle(evidence)]);
            continue;
        };
        let (gold, days) = (&figures.gold, &figures.days);
        let [first, second] = match figures.gold_per_week.filter(|_| by_the_week) {
            Some(rate) => {
                let ends = gold.p5.zip(gold.p95).filter(|_| evidence.result.has_goal);
                let spread = ends.map(|(low, high)| range(&units.money_unit(high.max(-low)), low, high));
                let pay = units.money_within(units.each_period(rate.mean), units.each_period(rate.margin()));
                [pay, spread.unwrap_or_else(|| BLANK.to_owned())]
            }
            None => [
                units.time_within(days.mean, days.estimate().margin()),
                units.money_within(gold.mean, gold.estimate().margin()),
            ],
        };
        table.row([label, first, second, failures(evidence, figures)]);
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
        let rows = sort.filter_map(|profile| Some((name(profile), profile.usual.as_ref()?)));
        document.table(figures_table(&audit.units, heading, incomes, rows));
    }
}

/// A part for each activity that has more to show than its row of the overview.
pub fn each(document: &mut Document, audit: &Audit) {
    let mut is_first = true;
    for profile in &audit.activities {
        let same = |a: &Evidence, b: &Evidence| {
            let key = |it: &Evidence| it.figures().map(|it| (it.gold.mean, it.days.mean, it.failures.mean));
            key(a) == key(b)
        };
        let rungs = profile.growth.iter().flat_map(|growth| &growth.rungs).map(|(_, evidence)| evidence);
        let mut grown: Vec<&Evidence> = rungs.collect();
        grown.dedup_by(|a, b| same(a, b));
        if profile.choices.len() < 2 && grown.len() < 2 {
            continue;
        }
        if std::mem::take(&mut is_first) {
            document.section("Each activity in detail");
        }
        let about = profile.about.as_deref().map_or(String::new(), |about| sentence(about) + " ");
        let who = profile.choices.first().map_or(String::new(), |first| {
            format!("Unless a row says otherwise, it is for {}, with more only where a choice requires it.", first.who)
        });
        let options = |it: &Evidence| {
            it.what.split_once('(').map_or("The defaults".to_owned(), |(_, set)| capitalised(set.trim_end_matches(')')))
        };
        let chosen = profile.choices.iter().map(|it| (options(it), it));
        let grown = grown.iter().filter(|_| grown.len() > 1).map(|it| (format!("The defaults, for {}", it.who), *it));
        document.subsection(name(profile)).paragraph(about + &who);
        document.table(figures_table(&audit.units, "Choice", profile.is_income, chosen.chain(grown)));
    }
}
