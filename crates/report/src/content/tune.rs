//! The value that meets a target, and what else it changes.

use super::charts::{add_charts, dot, line, parameter_axis};
use super::columns::{data_of, table_of};
use super::method::sampling;
use super::phrases::{joined, listed, only_if};
use super::prose::{code, strong};
use super::rulings::{rests_on, tornado};
use super::{Length, readings, run};
use crate::chart::{Baseline, Plot};
use crate::{Chart, Data, Document, Table, Text};
use downtime_analysis::Verdict;
use downtime_analysis::tune::{Effect, Round, Tuning};

pub fn document(tuning: &Tuning, length: Length) -> Document {
    let (units, after) = (&tuning.after.provenance.units, &tuning.cases[tuning.tuned].after);
    let mut document = length.document(format!("Tuning {}", tuning.vary.label), units);
    document.lead(verdict(tuning, length)).paragraph(notes(tuning, length));
    add_charts(&mut document, length.is_full().then(|| search(tuning)));
    if tuning.cases.len() > 1 && !tuning.names_its_case {
        document.section("What it does to each case").table(effects(tuning));
    }
    rests_on(&mut document, [&tuning.after.cases[tuning.tuned]].into_iter(), &[&tuning.vary], length);
    let what = format!("the tuned {}", readings::noun(units, &tuning.figure));
    let swings = tornado(&what, readings::axis(units, &tuning.figure, after.unit), units, after.value, &tuning.swings);
    add_charts(&mut document, swings.filter(|_| length.is_full()));
    document
}

/// A row for each case at the new value, with the tuned figure before and after.
pub fn data(tuning: &Tuning) -> Data {
    let own = data_of(&tuning.cases)
        .text("value", |_| &tuning.nearest.text)
        .number("before", |case| Some(case.before.value))
        .number("after", |case| Some(case.after.value));
    own.built.beside(run::data(&tuning.after.cases))
}

fn verdict(tuning: &Tuning, length: Length) -> Text {
    let Tuning { vary, nearest, after, .. } = tuning;
    let (units, effect) = (&after.provenance.units, &tuning.cases[tuning.tuned]);
    let (name, noun) = (
        if length.is_full() { vary.label.clone().into() } else { code(&vary.name) },
        readings::noun(units, &tuning.figure),
    );
    let opening = match tuning.verdict {
        Verdict::Met if tuning.is_unchanged() => text!("The target is met already, with {} at", name),
        Verdict::Met => text!("Set {} to", name),
        Verdict::TooCloseToCall => {
            text!("The trials cannot show that any value of {} meets the target. The likeliest is", name)
        }
        _ if tuning.had_no_effect() => {
            text!("Changing {} had no effect on the {noun} at the values tried, so the target is missed at", name)
        }
        Verdict::Missed => text!("No value of {} that was tried meets the target. The nearest is", name),
    };
    let phrase =
        if tuning.verdict == Verdict::TooCloseToCall { readings::phrase_with_margin } else { readings::phrase };
    let before = vary.now.as_ref().filter(|_| !tuning.is_unchanged() && effect.before.known().is_some());
    let before = before.map(|now| format!(", against {} at {}", readings::phrase(units, &effect.before), now.text));
    let (case, figure) = (after.cases[tuning.tuned].name_among(&after.cases), phrase(units, &effect.after));
    let outcome = text!("For {}, the {noun} is then {}{}.", strong(case), strong(figure), before.unwrap_or_default());
    let others = tuning.against.iter().map(|(it, found)| text!("{} is {}", code(&it.text), phrase(units, found)));
    let against = only_if(!tuning.against.is_empty(), text!(" Beside it, {}.", listed(others)));
    let of = only_if(vary.is_column(), " of what the table has");
    text!("{} {}{of}. {}{}{}", opening, strong(&nearest.text), outcome, against, round(tuning))
}

fn round(tuning: &Tuning) -> Text {
    let Some(Round { value, figure, verdict }) = &tuning.round else { return Text::new() };
    let outcome = match verdict {
        Verdict::Met => "meets the target too",
        Verdict::TooCloseToCall => "is too close to the target to call",
        Verdict::Missed => "is off the target",
    };
    let figure = readings::phrase(&tuning.after.provenance.units, figure);
    text!(" A round value to print is {}. That gives {figure}, which {outcome}.", strong(&value.text))
}

fn notes(tuning: &Tuning, length: Length) -> Text {
    let (result, tried) = (&tuning.after.cases[tuning.tuned], &tuning.tried);
    let ends = tried.first().zip(tried.last()).filter(|_| tuning.nearest.number.is_some());
    let may_settle = tuning.verdict == Verdict::TooCloseToCall && tuning.figure.cut_short(result).is_none();
    let trials = Vec::from_iter(result.figures.iter().map(|figures| figures.trials));
    let notes = [
        ends.map(|(from, to)| {
            format!("The search tried {} values from {} to {}.", tried.len(), from.0.text, to.0.text)
        }),
        readings::instead(&tuning.figure, result)
            .map(|why| format!("That figure is cut short by the horizon, as {why}.")),
        may_settle.then(|| "More trials may settle it.".into()),
        tuning
            .other_solutions
            .then(|| "The figure passes the target elsewhere too, and this is the smallest change.".into()),
        (tuning.plausible == Some(false))
            .then(|| "This is outside the values that the rulebook calls plausible.".into()),
        Some(sampling(&trials, tuning.after.provenance.seed, "case")),
    ];
    let target = if length.is_full() { readings::in_words(&tuning.target).into() } else { code(&tuning.target) };
    text!("The target is {}. {}", target, joined(notes.into_iter().flatten(), " "))
}

fn effects(tuning: &Tuning) -> Table {
    let (Tuning { after, cases, figure, .. }, units) = (tuning, &tuning.after.provenance.units);
    let changed =
        |it: &Effect| if it.before == it.after { "no change".into() } else { readings::cell(units, &it.after) };
    table_of(cases.iter().zip(&after.cases))
        .left(readings::heading(units, figure, cases[tuning.tuned].after.unit), |(_, it)| it.name_among(&after.cases))
        .right("Before", |(effect, _)| readings::cell(units, &effect.before))
        .right("After", |(effect, result)| readings::instead(figure, result).unwrap_or_else(|| changed(effect)))
        .built
}

fn search(tuning: &Tuning) -> Chart {
    let (Tuning { vary, nearest, .. }, after) = (tuning, &tuning.cases[tuning.tuned].after);
    let units = &tuning.after.provenance.units;
    let (label, noun, y) =
        (&vary.label, readings::noun(units, &tuning.figure), readings::axis(units, &tuning.figure, after.unit));
    let baselines = tuning.wanted.iter().map(|wanted| Baseline::new("Target", *wanted)).collect();
    let known = || tuning.tried.iter().filter(|(_, reading)| reading.known().is_some());
    let plot = match parameter_axis(label, known().map(|(value, _)| value)) {
        Some((x, by)) => {
            // The farthest values tried would squeeze the rest into a corner.
            let sizes = vary.now.iter().chain([nearest]).filter_map(|value| Some(value.number?.abs()));
            let reach = 4.0 * sizes.fold(0.0, f64::max);
            let shows_all = reach == 0.0 || vary.scale.iter().any(|scale| scale.whole);
            let points = known().filter_map(|(value, reading)| Some((value.number?, *reading)));
            let near = points.filter(|(at, _)| shows_all || at.abs() <= reach).map(|(at, found)| (at * by, found));
            Plot::Curves { x, y, curves: vec![line("Values tried", near)], baselines }
        }
        None => Plot::Estimates { x: y, rows: known().map(|(value, it)| dot(&value.text, *it)).collect(), baselines },
    };
    let figure = readings::phrase(units, after);
    let title = format!("With {label} at {}, the {noun} is {figure}", nearest.text);
    Chart::new(&title, format!("The {noun} at each value of {label} that was tried. {title}."), plot)
}
