//! The section on how long projects take.

use super::answer::quickest;
use super::cases::{Case, Cases, for_panels, ranked, read_out};
use crate::chart::{Axis, Curve, Estimate, MOST_CURVES};
use crate::content::amounts::Wording;
use crate::content::charts::{dot, dots, lines};
use crate::content::phrases::{capitalised, finishing, of_trials, only_if};
use crate::{Chart, Document, Topic};
use downtime_rules::quantity::display::Units;

/// A completion curve steps up by at least this much, which is less than a pixel.
const SMALLEST_STEP: f64 = 0.003;
/// Curves share a logarithmic axis when the slowest runs this many times longer than the quickest.
const FAR_APART: f64 = 30.0;

/// A campaign tells this by level instead.
pub fn section(document: &mut Document, cases: &Cases) {
    let projects = cases.projects();
    if projects.iter().all(|case| case.result.is_campaign) {
        return;
    }
    document.section_on(Topic::Time, "Time to finish");
    if projects.len() > 1 {
        document.chart(averages(cases.units, &projects));
    }
    document.chart(completion(cases.units, &projects));
}

fn outcome(units: &Units, case: &Case) -> String {
    let (figures, horizon) = (case.figures, units.time(case.result.horizon));
    match figures.finished.p {
        _ if case.is_reliable() => units.duration(case.days()),
        0.0 if case.result.never_finishes.is_some() => "never finishes".to_owned(),
        0.0 => format!("{} in {horizon}", finishing(figures.finished)),
        _ => format!("{} finish in {horizon}", of_trials(figures.finished)),
    }
}

fn averages(units: &Units, cases: &[&Case]) -> Chart {
    let row = |case: &&Case| {
        let usual = case.finished_by(0.05).map(|quick| (quick, case.finished_by(0.95).unwrap_or(f64::INFINITY)));
        let row = match case.is_reliable() {
            true => Estimate { range: usual, ..dot(&case.name, case.days()) },
            false => Estimate::missing(&case.name, outcome(units, case)),
        };
        Estimate { colour: case.system.clone(), ..row }
    };
    let plot = dots(Axis::time("Time to finish").log(), cases.iter().map(row));
    Chart::new(
        quickest(units, cases).to_string(),
        read_out("Average time to finish", cases, |case| outcome(units, case)),
        plot,
    )
    .note("The point is the average, and the pale bar holds 9 in 10 trials.")
}

fn completion(units: &Units, cases: &[&Case]) -> Chart {
    let (shown, cut) = for_panels(cases);
    let end =
        |case: &Case| case.finished_by(0.995).map_or(case.result.horizon, |day| (day * 1.1).min(case.result.horizon));
    let together = shown.len() <= MOST_CURVES;
    let latest = shown.iter().map(|case| end(case)).fold(0.0, f64::max);
    let earliest =
        shown.iter().filter_map(|case| Some(case.figures.time_to_finish.as_ref()?.min)).fold(latest, f64::min);
    let log = together && earliest > 0.0 && shown.iter().any(|case| end(case) * FAR_APART < latest);
    let own_colours = shown.iter().all(|case| shown.iter().filter(|other| other.system == case.system).count() == 1);
    let curve = |case: &&Case| {
        let until = if together { latest.min(case.result.horizon) } else { end(case) };
        let points = steps(case, if log { earliest * 0.7 } else { 0.0 }, until);
        let colour = case.system.clone().filter(|_| own_colours || !together);
        Curve { colour, ..Curve::new(&case.name, points).stepped() }
    };
    let half = |case: &Case| {
        case.finished_by(0.5).map_or_else(|| outcome(units, case), |day| format!("half by {}", units.time(day)))
    };
    let slowest =
        ranked(shown, |case| case.finished_by(0.5).map_or(-f64::MAX * (1.0 - case.figures.finished.p), |day| -day))[0];
    let subject = only_if(shown.len() > 1, format!("For {}, the slowest, ", slowest.spoken()));
    let finding = match (slowest.finished_by(0.5), slowest.finished_by(0.95)) {
        (Some(half), Some(most)) if half < most => {
            format!("half finish in {} and 19 in 20 in {}", units.time(half), units.time(most))
        }
        (_, Some(most)) if slowest.figures.days.is_certain => format!("every trial finishes in {}", units.time(most)),
        (_, Some(most)) => format!("19 in 20 finish in {}", units.time(most)),
        _ if slowest.figures.finished.is_never() => {
            format!("no trial finishes within {}", units.time(slowest.result.horizon))
        }
        _ => outcome(units, slowest),
    };
    let plot = lines(Axis { log, ..Axis::time("Time") }, Axis::share("Trials finished"), shown.iter().map(curve));
    let alt = read_out("The share of trials finished as time passes", shown, half);
    let note = "Each step up is more trials reaching the goal. A line that stays below 100% leaves some unfinished.";
    Chart::new(capitalised(&(subject + &finding)), alt, plot).note(format!("{note}{cut}"))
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
