//! What would change the answer: the rulings that it turns on.

use super::cases::Cases;
use crate::content::charts::add_charts;
use crate::content::columns::grouped;
use crate::content::conclusions::clause;
use crate::content::phrases::{agreeing, capitalised, joined, names, only_if, quoted, sentence, spoken};
use crate::content::prose::strong;
use crate::content::readings;
use crate::content::rulings::{holds_or_flips, setting, tornado};
use crate::{Document, Text};
use downtime_analysis::run::{Review, Run, Tornado, TriedVerdict, UnderRulings};
use downtime_analysis::thresholds::ALIKE;
use downtime_analysis::{Flip, Reading, Swing, When, distinct, label};
use downtime_engine::RulingUsed;
use downtime_rules::quantity::display::count_of;

const MOST_RULINGS: usize = 3;
const MOST_FLIPS: usize = 2;

fn name(run: &Run, case: usize) -> String {
    run.cases[case].name_among(&run.cases)
}

/// An item for each of the rulings that matter most, with where it turns a verdict.
pub fn told(cases: &Cases, review: &Review) -> Vec<Text> {
    let (run, Some(found)) = (cases.run, &review.plausible) else { return Vec::new() };
    // The clause of a verdict on one case begins with "it".
    let flips = found.verdicts.iter().flat_map(|tried| {
        let whose = tried.case.filter(|_| run.cases.len() > 1).map(|case| quoted(&name(run, case)));
        tried.robustness.flips.iter().map(move |flip| match (&whose, clause(&flip.becomes)) {
            (Some(whose), ref said) if let Some(rest) = said.strip_prefix("it ") => (flip, format!("{whose} {rest}")),
            (Some(whose), said) => (flip, format!("{said} for {whose}")),
            (None, said) => (flip, said),
        })
    });
    let of_targets = review.targets.iter().flat_map(|it| &it.plausible).flat_map(|it| &it.flips);
    let of_targets = of_targets.map(|flip| (flip, clause(&flip.becomes).replacen("it", "the target", 1)));
    let mut rulings = grouped(of_targets.chain(flips).map(|it| (&it.0.ruling, it)));
    let swings = Vec::from_iter(found.tornado.iter().flat_map(|tornado| &tornado.swings));
    // The ruling that moves the figure most is told even if it turns nothing, as long as it moves it much.
    let is_wide =
        |it: &&&Swing| found.tornado.iter().any(|all| it.most.1 - it.least.1 > (ALIKE - 1.0) * all.base.abs());
    if let Some(widest) = swings.first().filter(is_wide) {
        rulings.entry(&widest.ruling).or_default();
    }
    rulings.sort_by_key(|ruling, _| swings.iter().position(|it| it.ruling == **ruling).unwrap_or(usize::MAX));
    let item = |(ruling, flips): (&&String, &Vec<(&Flip, String)>)| {
        let used = run.cases.iter().flat_map(|case| &case.rulings).find(|used| used.name == **ruling)?;
        let swing = found.tornado.as_ref().zip(swings.first().filter(is_wide).filter(|it| it.ruling == **ruling));
        let outcomes = grouped(flips.iter().map(|(flip, said)| (said, place(flip))));
        let turns = outcomes
            .iter()
            .take(MOST_FLIPS)
            .map(|(said, at)| format!(" If it is {}, {said}.", joined(distinct(at), " or ")));
        Some(text!(
            "{} {}{}{}",
            strong(format!("{}.", capitalised(&label(ruling)))),
            why(used),
            swing.map(|(tornado, swing)| reach(cases, tornado, swing, &used.value)).unwrap_or_default(),
            joined(turns, ""),
        ))
    };
    let mut items = Vec::from_iter(rulings.iter().take(MOST_RULINGS).filter_map(item));
    let is_whole = review.targets.iter().all(|it| it.plausible.is_some())
        && found.cases_left_out == 0
        && found.verdicts.iter().all(|it| it.robustness.untried.is_empty());
    if is_whole && !found.verdicts.is_empty() && rulings.values().all(Vec::is_empty) {
        items.push("Where the rules leave a point open, reading it in another way does not change the answer.".into());
    }
    items
}

/// The first sentence of a ruling's reason, which is usually what the rules leave unsaid, and then its value. A value
/// that is only a name needs the next sentence too.
fn why(ruling: &RulingUsed) -> String {
    let because = ruling.because.as_deref().unwrap_or("The rules leave this open");
    let stops = because.match_indices(". ").map(|(at, _)| at);
    let is_end =
        |at: &usize| because[..*at].ends_with(char::is_lowercase) && because[at + 2..].starts_with(char::is_uppercase);
    let is_a_name = !ruling.value.contains(char::is_numeric);
    let end = stops.filter(is_end).nth(usize::from(is_a_name)).unwrap_or(because.len());
    let value = setting(&ruling.value);
    format!("{} It is taken as {}.", sentence(&because[..end]), if is_a_name { format!("“{value}”") } else { value })
}

/// "below 2 cp".
fn place(flip: &Flip) -> String {
    let relation = match flip.when {
        When::Is => return setting(&flip.value.text),
        When::Below => "below",
        When::Above => "above",
    };
    format!("{relation} {}", setting(&flip.value.text))
}

fn reach(cases: &Cases, tornado: &Tornado, swing: &Swing, now: &str) -> String {
    let figure = |(value, figure): &(String, f64)| {
        // The figure comes from fewer trials than the run's, so it has fewer digits.
        let (margin, unit) = (figure.abs() / 10.0, tornado.unit);
        let reading = Reading { value: *figure, low: figure - margin, high: figure + margin, unit };
        let link = if value.contains(char::is_numeric) { "at" } else { "if it were" };
        format!("{} {link} {}", readings::phrase(cases.units, &reading), setting(value))
    };
    let whose = only_if(cases.all.len() > 1, format!(" for {}", quoted(&name(cases.run, tornado.case))));
    let noun = readings::noun(cases.units, &tornado.figure);
    let ends = [&swing.least, &swing.most].into_iter().filter(|(value, _)| value != now);
    format!(" The {noun}{whose} would be about {}.", joined(ends.map(figure), ", and "))
}

pub fn section(document: &mut Document, run: &Run, review: &Review) {
    let Some(UnderRulings { verdicts, tornado: swings, cases_left_out }) = &review.plausible else { return };
    if verdicts.is_empty() {
        return;
    }
    document.appendix("Would other rulings change the verdict?");
    let (held, turned): (Vec<&TriedVerdict>, Vec<&TriedVerdict>) =
        verdicts.iter().partition(|tried| tried.robustness.holds && tried.robustness.untried.is_empty());
    let summary = match (verdicts.len(), verdicts.iter().filter(|tried| !tried.robustness.holds).count()) {
        (1, 0) => "The verdict stands.".to_owned(),
        (_, 0) => "Every verdict stands.".to_owned(),
        (1, _) => "The verdict turns on a ruling.".to_owned(),
        (all, some) => format!("Of {all} verdicts, {some} {} on a ruling.", agreeing(some, "turns", "turn")),
    };
    document.paragraph(format!("{summary} Each ruling was tried alone, across its plausible values."));
    let said = |tried: &&TriedVerdict| {
        let verdict = match tried.case {
            Some(case) => strong(name(run, case)).plain(format!(": {}", clause(&tried.verdict))),
            None => strong(clause(&tried.verdict)),
        };
        text!("{}. This {}.", verdict, holds_or_flips(&tried.robustness))
    };
    let (rankings, mut held): (Vec<&TriedVerdict>, Vec<_>) = held.into_iter().partition(|tried| tried.case.is_none());
    held.sort_by_key(|tried| &tried.verdict);
    let alike = held.chunk_by(|a, b| a.verdict == b.verdict).map(|alike| {
        let cases = names(alike.iter().filter_map(|tried| Some(name(run, tried.case?))));
        let (each, first) = (agreeing(alike.len(), "", "for each, "), alike[0]);
        text!("{}: {each}{}. This {}.", cases, clause(&first.verdict), holds_or_flips(&first.robustness))
    });
    document.list(rankings.iter().chain(&turned).map(said).chain(alike));
    if *cases_left_out > 0 {
        document.paragraph(format!("To save time, {} went untried.", count_of(*cases_left_out as u64, "later case")));
    }
    let chart = swings.as_ref().and_then(|found| {
        let units = &run.provenance.units;
        let what = format!("the {} for {}", readings::noun(units, &found.figure), spoken(&name(run, found.case)));
        tornado(&what, readings::axis(units, &found.figure, found.unit), units, found.base, &found.swings)
    });
    add_charts(document, chart);
}
