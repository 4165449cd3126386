//! The section on how long projects take.

use super::cases::{Case, Cases, ranked, read_out, some_of};
use super::ranking;
use crate::chart::{Axis, Curve};
use crate::content::amounts::Wording;
use crate::content::charts::lines;
use crate::content::phrases::{capitalised, finishing, of_trials, only_if};
use crate::{Chart, Document, Topic};
use downtime_analysis::Metric;
use downtime_rules::quantity::display::Units;

/// A completion curve steps up by at least this much, which is less than a pixel.
const SMALLEST_STEP: f64 = 0.003;
/// Curves share a logarithmic axis when the slowest runs this many times longer than the quickest.
const FAR_APART: f64 = 30.0;

/// A campaign tells this by level instead.
pub fn section(document: &mut Document, cases: &Cases) {
    if cases.projects().iter().any(|case| !case.result.is_campaign) {
        let charts = [ranking::chart(cases, &Metric::Duration, Vec::new()), completion(cases)];
        document.section_of_charts(Topic::Time, "Time to finish", charts.into_iter().flatten());
    }
}

pub fn outcome(units: &Units, case: &Case) -> String {
    let (figures, horizon) = (case.figures, units.time(case.result.horizon));
    match figures.finished.p {
        _ if case.is_reliable() => units.duration(case.days()),
        0.0 if case.result.never_finishes.is_some() => "never finishes".to_owned(),
        0.0 => format!("{} in {horizon}", finishing(figures.finished)),
        _ => format!("{} finish in {horizon}", of_trials(figures.finished)),
    }
}

/// `None` unless luck has some say in when a project finishes.
pub fn completion(cases: &Cases) -> Option<Chart> {
    let (units, mut varying) = (cases.units, cases.projects());
    varying.retain(|case| case.figures.finished.p > 0.0 && !(case.is_reliable() && case.figures.days.sd == 0.0));
    let shown = &cases.featured(&varying)[..];
    let cut = some_of(shown, &varying);
    let end =
        |case: &Case| case.finished_by(0.995).map_or(case.result.horizon, |day| (day * 1.1).min(case.result.horizon));
    let latest = shown.iter().map(|case| end(case)).fold(0.0, f64::max);
    let earliest =
        shown.iter().filter_map(|case| Some(case.figures.time_to_finish.as_ref()?.min)).fold(latest, f64::min);
    let log = earliest > 0.0 && shown.iter().any(|case| end(case) * FAR_APART < latest);
    let curve = |case: &&Case| {
        let points = steps(case, if log { earliest * 0.7 } else { 0.0 }, latest.min(case.result.horizon));
        Curve { colour: case.colour.clone(), ..Curve::new(&case.name, points).stepped() }
    };
    let half = |case: &Case| {
        case.finished_by(0.5).map_or_else(|| outcome(units, case), |day| format!("half by {}", units.time(day)))
    };
    let slowest =
        *ranked(shown, |case| case.finished_by(0.5).map_or(-f64::MAX * (1.0 - case.figures.finished.p), |day| -day))
            .first()?;
    let subject = only_if(shown.len() > 1, format!("For {}, ", slowest.spoken()));
    let finding = match (slowest.finished_by(0.5), slowest.finished_by(0.95)) {
        (Some(half), Some(most)) if half < most => {
            format!("half finish in {} and 19 in 20 in {}", units.time(half), units.time(most))
        }
        (_, Some(most)) => format!("19 in 20 finish in {}", units.time(most)),
        _ => outcome(units, slowest),
    };
    let plot = lines(Axis { log, ..Axis::time("Time") }, Axis::share("Trials finished"), shown.iter().map(curve));
    let alt = read_out("The share of trials finished as time passes", shown, half);
    let note = "Each step up is more trials reaching the goal. A line that stays below 100% leaves some unfinished.";
    Some(Chart::new(capitalised(&(subject + &finding)), alt, plot).note(format!("{note}{cut}")))
}

/// The share of all trials that have finished, at each day from `start` to `end` on which it rises.
fn steps(case: &Case, start: f64, end: f64) -> Vec<(f64, f64)> {
    let times = case.figures.time_to_finish.iter().flat_map(|time| &time.distribution).flat_map(|times| times.points());
    let (mut points, mut done) = (vec![(start, 0.0)], 0.0);
    for (day, share) in times.filter(|(day, _)| *day <= end) {
        done += share * case.figures.finished.p;
        if points.last().is_some_and(|(_, drawn)| done - drawn >= SMALLEST_STEP * case.figures.finished.p) {
            points.push((*day, done));
        }
    }
    points.push((end, done));
    points
}
