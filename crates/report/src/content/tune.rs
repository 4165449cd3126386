//! The value that meets a target, and what else it changes.

use super::rulings::RestsOn;
use super::sweep::{curve, parameter_axis};
use super::{Method, Workings, plausible, readings};
use crate::chart::{Baseline, Estimate, Plot};
use crate::{Chart, Data, Document, Table, Text};
use downtime_analysis::measure::{Reading, Verdict};
use downtime_analysis::parameter::Literal;
use downtime_analysis::tune::{Effect, Tuning};

pub fn brief(tuning: &Tuning) -> Document {
    let mut document = opening(tuning, "");
    effects(&mut document, tuning);
    rests_on(tuning).brief(&mut document);
    document
}

pub fn full(tuning: &Tuning, method: &Method) -> Document {
    let mut document = opening(tuning, &format!("Tuning {}", tuning.vary.label));
    document.chart(search(tuning));
    effects(&mut document, tuning);
    rests_on(tuning).full(&mut document);
    let after = &tuning.cases[tuning.tuned].after;
    let (what, axis) =
        (format!("the tuned {}", readings::noun(&tuning.figure)), readings::axis(&tuning.figure, after.unit));
    if let Some(chart) = plausible::tornado(&what, axis, &tuning.after.units, after.value, &tuning.swings) {
        document.chart(chart);
    }
    method.close(document, &workings(tuning, 0..tuning.cases.len()))
}

/// A row for each case at the new value, with the tuned figure before and after.
pub fn data(tuning: &Tuning) -> Data {
    let column = |read: fn(&Effect) -> f64| tuning.cases.iter().map(read).collect();
    let data = Data::new().text("value", vec![tuning.nearest.text.clone(); tuning.cases.len()]);
    let data =
        data.numbers("before", column(|case| case.before.value)).numbers("after", column(|case| case.after.value));
    data.beside(super::run::data(&tuning.after))
}

fn workings(tuning: &Tuning, cases: impl Iterator<Item = usize>) -> Workings<'_> {
    let trials = cases.flat_map(|case| &tuning.after.cases[case].figures).map(|figures| figures.trials).collect();
    Workings { seed: tuning.after.seed, rules_hash: &tuning.after.rules_hash, trials }
}

fn rests_on(tuning: &Tuning) -> RestsOn<'_> {
    let result = &tuning.after.cases[tuning.tuned];
    let others = result.rulings.iter().filter(|used| !tuning.vary.is_ruling(&used.rulebook, &used.name));
    RestsOn::new(others, &result.stand_ins)
}

fn opening(tuning: &Tuning, title: &str) -> Document {
    let Tuning { vary, nearest, after, .. } = tuning;
    let (effect, result) = (&tuning.cases[tuning.tuned], &after.cases[tuning.tuned]);
    let (noun, name) = (readings::noun(&tuning.figure), result.name_among(&after.cases));
    let is_unchanged = tuning.is_unchanged();
    let lead = match (tuning.met, is_unchanged) {
        (true, true) => Text::from("The target is met already, with ").code(&vary.name).plain(" at "),
        (true, false) => Text::from("Set ").code(&vary.name).plain(" to "),
        (false, _) if tuning.verdict == Verdict::TooCloseToCall => {
            Text::from("The trials cannot show that any value of ")
                .code(&vary.name)
                .plain(" meets the target. The likeliest is ")
        }
        (false, _) if tuning.had_no_effect() => Text::new()
            .code(&vary.name)
            .plain(format!(" had no effect on the {noun} at the values tried, so the target is missed at ")),
        (false, _) => {
            Text::from("No value of ").code(&vary.name).plain(" that was tried meets the target. The nearest is ")
        }
    };
    let mut lead = lead.strong(&nearest.text).plain(". For ").strong(name).plain(format!(", the {noun} is then "));
    let phrase =
        if tuning.verdict == Verdict::TooCloseToCall { readings::phrase_with_margin } else { readings::phrase };
    lead = lead.strong(phrase(&after.units, &effect.after));
    if let Some(now) = vary.now.as_ref().filter(|_| !is_unchanged && effect.before.known().is_some()) {
        lead = lead.plain(format!(", against {} at {}", readings::phrase(&after.units, &effect.before), now.text));
    }
    let mut document = Document::new(title).with_units(after.units.clone());
    document.lead(lead.plain("."));

    let mut notes = Text::from("The target is ").code(&tuning.target).plain(". ");
    if let (Some((first, _)), Some((last, _)), Some(_)) = (tuning.tried.first(), tuning.tried.last(), nearest.number) {
        notes = notes.plain(format!(
            "The search tried {} values from {} to {}. ",
            tuning.tried.len(),
            first.text,
            last.text
        ));
    }
    if let Some(why) = readings::instead(&tuning.figure, result) {
        notes = notes.plain(format!("That figure is cut short by the horizon, as {why}. "));
    }
    if tuning.verdict == Verdict::TooCloseToCall && tuning.figure.cut_short(result).is_none() {
        notes = notes.plain("More trials may settle it. ");
    }
    if tuning.other_solutions {
        notes = notes.plain("The figure passes the target elsewhere too, and this is the smallest change. ");
    }
    if tuning.plausible == Some(false) {
        notes = notes.plain("This is outside the values that the rulebook calls plausible. ");
    }
    document.paragraph(notes.plain(workings(tuning, [tuning.tuned].into_iter()).summary()));
    document
}

fn effects(document: &mut Document, tuning: &Tuning) {
    let Tuning { after, cases, .. } = tuning;
    if cases.len() < 2 {
        return;
    }
    let heading = readings::heading(&after.units, &tuning.figure, cases[tuning.tuned].after.unit);
    let mut table = Table::new().left(heading).right("Before").right("After");
    for (effect, result) in cases.iter().zip(&after.cases) {
        let before = readings::cell(&after.units, &effect.before);
        let new = readings::instead(&tuning.figure, result).unwrap_or_else(|| match effect.before == effect.after {
            true => "no change".into(),
            false => readings::cell(&after.units, &effect.after),
        });
        table.row([result.name_among(&after.cases), before, new]);
    }
    document.section("What it does to each case").table(table);
}

fn search(tuning: &Tuning) -> Chart {
    let (label, after) = (&tuning.vary.label, &tuning.cases[tuning.tuned].after);
    let (noun, y) = (readings::noun(&tuning.figure), readings::axis(&tuning.figure, after.unit));
    let baselines = tuning.wanted.iter().map(|wanted| Baseline::new("Target", *wanted)).collect();
    let known = || tuning.tried.iter().filter(|(_, reading)| reading.known().is_some());
    let plot = match parameter_axis(label, known().map(|(value, _)| value)) {
        Some((x, by)) => {
            // The farthest values tried would squeeze the rest into a corner.
            let size = [Some(&tuning.nearest), tuning.vary.now.as_ref()]
                .into_iter()
                .flatten()
                .filter_map(|value| value.number);
            let reach = 4.0 * size.fold(0.0, |most: f64, value| most.max(value.abs()));
            let points = known().filter_map(|(value, reading)| Some((value.number?, reading)));
            let near = points.filter(|(at, _)| {
                at.abs() <= reach || reach == 0.0 || tuning.vary.scale.iter().any(|scale| scale.whole)
            });
            Plot::Curves {
                x,
                y,
                curves: vec![curve("Values tried", near.map(|(at, found)| (at * by, found)).collect())],
                baselines,
            }
        }
        None => {
            let row = |(value, found): &(Literal, Reading)| {
                Estimate::new(&value.text, found.value).interval(found.low, found.high)
            };
            Plot::Estimates { x: y, rows: known().map(row).collect(), baselines }
        }
    };
    let figure = readings::phrase(&tuning.after.units, after);
    let title = format!("With {label} at {}, the {noun} is {figure}", tuning.nearest.text);
    Chart::new(&title, format!("The {noun} at each value of {label} that was tried. {title}."), plot)
}
