//! A run's targets, and the yes or no that they give its title.

use indexmap::IndexSet;

use super::cases::Cases;
use super::ranking;
use crate::chart::Baseline;
use crate::content::phrases::{agreeing, capitalised, counted, listed, names, only_if, quoted};
use crate::content::prose::{code, flag, strong};
use crate::content::rulings::under_rulings;
use crate::content::{Length, readings};
use crate::{Document, Text};
use downtime_analysis::run::{Limit, Review, Run, TargetCase, TargetResult};
use downtime_analysis::{Counter, Figure, Metric, Reading, Unit, Verdict, distinct, label};
use downtime_rules::language::syntax::Operator;
use downtime_rules::quantity::display::{self, Units};

const MOST_NAMED: usize = 3;

/// "Yes", "No", or how the targets stand where that may not be what the title asks. `None` with no targets.
pub fn answer(review: &Review, title: Option<&str>) -> Option<&'static str> {
    let answering = Vec::from_iter(review.targets.iter().filter(|it| it.if_met.is_some()));
    let targets = if answering.is_empty() { Vec::from_iter(&review.targets) } else { answering };
    let is_success = |it: &TargetResult| it.limit.as_ref().is_some_and(Limit::asks_for_success);
    let if_met =
        |it: &&TargetResult| it.if_met.or((is_success(it) && title.is_some_and(asks_if_it_goes_well)).then_some(true));
    let verdict = targets.iter().map(|it| it.verdict).min()?;
    let is_partly = targets.iter().flat_map(|it| &it.cases).any(|case| case.verdict == Verdict::Met);
    Some(match (verdict, &distinct(targets.iter().map(if_met))[..]) {
        (Verdict::TooCloseToCall, _) => "Too close to call",
        (Verdict::Missed, [Some(_)]) if is_partly => "Only in some cases",
        (verdict, [Some(yes)]) if *yes == (verdict == Verdict::Met) => "Yes",
        (_, [Some(_)]) => "No",
        (Verdict::Met, _) => "On target",
        _ if is_partly => "Partly on target",
        _ => "Off target",
    })
}

/// Whether a title is a question to which success is plainly a yes. "Is it too slow?" is not, so it needs `if_met`.
fn asks_if_it_goes_well(title: &str) -> bool {
    let title = title.to_lowercase();
    let words = Vec::from_iter(title.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()));
    let has = |some: &str, among: &[&str]| among.iter().any(|word| some.split(' ').any(|it| it == *word));
    title.trim_end().ends_with('?')
        && has("is are does do can will would", &words[..words.len().min(1)])
        && has("pay pays worth enough viable living afford finish finished reach beat earn", &words)
        && !has("too not t never less or only", &words)
}

/// What was found, if the targets are all about one case and no other.
pub fn finding(cases: &Cases, review: &Review) -> Option<String> {
    let judged = || review.targets.iter().flat_map(|it| &it.cases);
    let [place] = distinct(judged().map(|it| it.case))[..] else { return None };
    let case = cases.all.iter().find(|it| it.place == place).filter(|_| judged().all(|it| it.others.is_empty()))?;
    let (first, name) = (judged().next()?, quoted(&case.name));
    let merit = Some(if case.result.is_project() { Metric::Days } else { case.result.income() });
    Some(match first.figures.keys().all(|it| it.metric == merit) {
        true => format!("{name} {}", ranking::doing(cases.units, case)),
        false => format!("For {name}, {}", figures(cases.run, first, Length::Full)),
    })
}

/// A line for each target that sets a bound on this figure.
pub fn baselines(review: &Review, metric: &Metric) -> Vec<Baseline> {
    let is_on = |it: &&Limit| {
        it.figure.metric.as_ref() == Some(if *metric == Metric::Duration { &Metric::Days } else { metric })
    };
    let limits = review.targets.iter().filter_map(|it| it.limit.as_ref()).filter(is_on);
    limits.filter_map(|it| Some(Baseline::new("Target", it.amount?))).take(MOST_NAMED).collect()
}

/// The strategies that would meet a missed target, or give the title the other answer.
pub fn alternatives(run: &Run, review: &Review) -> Option<Text> {
    let target = review.targets.iter().find(|it| !it.turned_by.is_empty())?;
    let which = only_if(review.targets.len() > 1, text!(" ({})", wanted(&run.provenance.units, target)));
    let others = names(target.turned_by.iter().map(|&case| &run.cases[case].strategy).collect::<IndexSet<_>>());
    let outcome = match target.if_met {
        Some(yes) if review.targets.len() == 1 => {
            text!("The answer would be {} with", if yes == (target.verdict == Verdict::Met) { "no" } else { "yes" })
        }
        _ => text!("The target{} would be {} by", which, if target.verdict == Verdict::Met { "missed" } else { "met" }),
    };
    Some(text!("{} {} {}.", strong("Another strategy."), outcome, others))
}

pub fn items(run: &Run, review: &Review, length: Length) -> Vec<Text> {
    // The headline has the finding of a lone target on a lone case.
    if let ([only], Length::Full) = (&review.targets[..], length)
        && let [case] = &only.cases[..]
        && only.verdict != Verdict::TooCloseToCall
        && case.others.is_empty()
        && run.cases[case.case].figures.is_some()
        && run.cases[case.case].falls_short().is_none_or(|_| run.cases[case.case].is_campaign)
    {
        // Where it only settles the title, to meet it may well be bad news.
        let opening =
            if only.if_met.is_some() { "The test: ".into() } else { format!("Target {}: ", word(only.verdict)) };
        return vec![text!("{}{}.", strong(opening), wanted(&run.provenance.units, only))];
    }
    review.targets.iter().map(|found| target(run, found, length)).collect()
}

/// "pay is at least 10 gp".
pub fn wanted(units: &Units, target: &TargetResult) -> Text {
    let Some(Limit { figure, relation, bound, .. }) = target.limit.as_ref().filter(|_| target.name == target.expect)
    else {
        return if target.name == target.expect { readings::in_words(&target.expect) } else { target.name.clone() }
            .into();
    };
    let relation = match relation {
        Operator::Less => "under ",
        Operator::AtMost => "at most ",
        Operator::Greater => "over ",
        Operator::AtLeast => "at least ",
        _ => "",
    };
    let is_figure = target.cases.iter().any(|case| case.figures.contains_key(bound));
    let bound =
        if is_figure { format!("the {}", readings::noun(units, bound)) } else { readings::in_words(&bound.text) };
    text!("the {} should be {relation}{bound}", readings::noun(units, figure))
}

fn name(run: &Run, case: usize) -> String {
    run.cases[case].name_among(&run.cases)
}

pub fn brief(document: &mut Document, run: &Run, review: &Review) {
    if review.targets.is_empty() {
        return;
    }
    let with = |verdict| review.targets.iter().filter(|target| target.verdict == verdict).count();
    let verdicts =
        [Verdict::Met, Verdict::Missed, Verdict::TooCloseToCall].into_iter().filter(|verdict| with(*verdict) > 0);
    let counts =
        verdicts.map(|verdict| format!("{} {} {}", with(verdict), agreeing(with(verdict), "is", "are"), word(verdict)));
    document.section("Targets");
    if review.targets.len() > 1 {
        document.paragraph(format!("Of {} targets, {}.", review.targets.len(), listed(counts)));
    }
    document.list(items(run, review, Length::Brief));
}

pub fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Met => "met",
        Verdict::Missed => "missed",
        Verdict::TooCloseToCall => "too close to call",
    }
}

fn target(run: &Run, target: &TargetResult, length: Length) -> Text {
    let (verdict, expect) = (word(target.verdict), code(&target.expect));
    let what = match length {
        Length::Full => wanted(&run.provenance.units, target),
        Length::Brief if target.name == target.expect => expect,
        Length::Brief => text!("{} ({})", &target.name, expect),
    };
    let deciding: Vec<&TargetCase> = target.cases.iter().filter(|case| case.verdict == target.verdict).collect();
    let opening = text!(
        "{}{}.",
        strong(if length.is_full() { format!("Target {verdict}: ") } else { format!("{}: ", capitalised(verdict)) }),
        what
    );
    let text = deciding.iter().take(MOST_NAMED).map(|case| evidence(run, case, length)).fold(opening, Text::then);
    let others = deciding.len().saturating_sub(MOST_NAMED);
    let others = only_if(others > 0, format!(" It is also {verdict} for {}.", counted(others, "other case")));
    let is_cut_short = |case: &&TargetCase| case.figures.keys().any(|it| it.cut_short(&run.cases[case.case]).is_some());
    let is_solved = |case: &&TargetCase| {
        let mut involved = case.others.iter().chain([&case.case]).flat_map(|&it| &run.cases[it].figures);
        involved.all(|figures| figures.trials.is_none())
    };
    let advice = match deciding.iter().any(is_cut_short) {
        true => text!(" A longer horizon may settle it."),
        false if deciding.iter().all(is_solved) => text!(" Outcomes with minute chances may lie further out."),
        false => text!(" More trials, or {}, may settle it.", flag("--exact", "an exact solution")),
    };
    let text = text.plain(others).then(only_if(target.verdict == Verdict::TooCloseToCall, advice));
    // A report tells the rulings apart, under what would change its answer.
    text.then(target.plausible.as_ref().filter(|_| !length.is_full()).map(under_rulings).unwrap_or_default())
}

fn evidence(run: &Run, case: &TargetCase, length: Length) -> Text {
    let (result, name) = (&run.cases[case.case], strong(name(run, case.case)));
    if let Some(reason) = &result.ineligible {
        return text!(" For {}, the character {reason}.", name);
    }
    let is_told = result.is_campaign || case.figures.contains_key(&Figure::of(Metric::Finished));
    let unfinished = result.falls_short().filter(|_| !is_told);
    let unfinished =
        unfinished.map(|share| format!(", though the horizon stops {} of trials", display::share(1.0 - share)));
    text!(" For {}, {}{}.", name, figures(run, case, length), unfinished.unwrap_or_default())
}

/// "the pay is 14 gp a week".
fn figures(run: &Run, case: &TargetCase, length: Length) -> Text {
    let units = &run.provenance.units;
    let is_item = |name: &str| {
        run.cases[case.case].figures.as_ref().and_then(|it| Counter::named(it, name)).is_some_and(|it| it.is_one_item())
    };
    let value = if case.verdict == Verdict::TooCloseToCall || !length.is_full() {
        readings::with_interval
    } else {
        readings::phrase
    };
    listed(case.figures.iter().map(|(figure, reading)| match &figure.metric {
        Some(Metric::Stock(name)) if is_item(name) => {
            format!(
                "the chance of getting the {} is {}",
                label(name),
                value(units, &Reading { unit: Some(Unit::Share), ..*reading })
            )
        }
        _ => format!("the {} is {}", readings::noun(units, figure), value(units, reading)),
    }))
}
