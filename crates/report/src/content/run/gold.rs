//! The section on gold: who earns what, how much luck matters, and how the purse moves.

use super::cases::{Case, Cases, ranked, read_out, some_of};
use super::ranking;
use crate::chart::{Axis, Curve, Estimate, Histogram, Plot};
use crate::content::amounts::{Wording, spread, unsigned, usual_range};
use crate::content::charts::{dot, dots, lines};
use crate::content::phrases::{capitalised, of_trials, only_if};
use crate::{Chart, Document, Topic};
use downtime_analysis::Metric;
use downtime_analysis::thresholds::is_loss;
use downtime_engine::Moment;
use downtime_engine::stats::Measure;
use downtime_rules::quantity::display::Units;

/// How far a curve must stray from straight to be worth a chart, as a share of its height.
const BEND: f64 = 0.12;
const MOST_TOTALS: usize = 12;
pub const BANDS: &str = "The line is the average. The darker band holds half of the trials, and the paler one 9 in 10.";

/// `ledger` shows where the gold comes from.
pub fn section(document: &mut Document, cases: &Cases, ledger: Option<Chart>) {
    let mut projects = cases.projects();
    projects.retain(|case| !case.result.is_campaign);
    let charts = [
        ranking::chart(cases, &Metric::Pay, Vec::new()),
        totals(cases.units, &projects),
        distribution(cases),
        over_time(cases).filter(|chart| is_bent(&chart.plot)),
        ledger,
    ];
    document.section_of_charts(Topic::Gold, &capitalised(&cases.units.money_noun()), charts.into_iter().flatten());
}

/// Whether any curve strays from a straight line, so that it shows more than its end does.
pub fn is_bent(plot: &Plot) -> bool {
    let Plot::Curves { curves, .. } = plot else { return false };
    curves.iter().filter_map(|it| Some((&it.points, *it.points.first()?, *it.points.last()?))).any(|(all, from, to)| {
        let reach = all.iter().map(|(_, y)| (y - from.1).abs()).fold(0.0, f64::max);
        // Even steady pay climbs in steps.
        let steps = all.windows(2).filter(|pair| pair[0].1 != pair[1].1).count().max(1);
        let allowed = reach * (BEND + 1.0 / steps as f64);
        all.iter().any(|(x, y)| (y - from.1 - (to.1 - from.1) * (x - from.0) / (to.0 - from.0)).abs() > allowed)
    })
}

fn with_gold<'c, 'a>(cases: &'c Cases<'a>) -> Vec<&'c Case<'a>> {
    cases.all.iter().filter(|case| case.moves_gold()).collect()
}

/// `None` if there is no difference to see, or too many cases to see it in.
fn totals(units: &Units, cases: &[&Case]) -> Option<Chart> {
    let costs = cases.iter().all(|case| case.purse.max <= 0.0);
    let (sign, noun) = if costs { (-1.0, "cost".to_owned()) } else { (1.0, units.money_noun()) };
    let (label, subject) = (capitalised(&noun), format!("{}{noun}", only_if(!costs, "change in ")));
    let amount = |case: &Case| units.gold(case.gold().scaled(sign));
    let ranked = ranked(cases, |case| sign * case.gold().mean);
    let (least, most) = (*ranked.first()?, *ranked.last()?);
    let [from, to] = [least, most].map(|case| format!("{} for {}", amount(case), case.spoken()));
    let row = |case: &&Case| Estimate {
        remark: (case.figures.finished.p == 0.0).then(|| "unfinished".to_owned()),
        colour: case.colour.clone(),
        range: usual_range(case.purse).map(|(a, b)| ((a * sign).min(b * sign), (a * sign).max(b * sign))),
        ..dot(&case.name, case.gold().scaled(sign))
    };
    let (title, plot) = (
        format!("The average {subject} runs from {from} to {to}"),
        dots(Axis::money(label).log(), cases.iter().map(row)),
    );
    let chart = Chart::new(title, read_out(&format!("Average {subject}"), cases, amount), plot);
    (amount(least) != amount(most) && cases.len() <= MOST_TOTALS)
        .then(|| chart.note("The point is the average, and the pale bar holds 9 in 10 trials."))
}

/// `None` if no case's gold is a matter of luck.
pub fn distribution(cases: &Cases) -> Option<Chart> {
    let (units, mut varying) = (cases.units, with_gold(cases));
    varying.retain(|case| !(case.result.is_campaign && case.result.is_project()));
    varying.retain(|case| case.purse.distribution.is_some() && case.purse.min < case.purse.max);
    let shown = &cases.featured(&varying)[..];
    let usual = |case: &Case| {
        let gold = case.purse;
        spread(&units.money_unit(gold.mean.abs().max(gold.sd)), gold)
    };
    let width = |case: &Case| usual_range(case.purse).map_or(0.0, |(low, high)| high - low);
    let widest = *ranked(shown, |case| -width(case)).first()?;
    let title = match shown {
        [case] => match case.loss().filter(|loss| loss.p > 0.0 && loss.p < 1.0) {
            Some(loss) => format!("9 in 10 trials net {}, and money is lost in {}", usual(case), of_trials(loss)),
            None => format!("9 in 10 trials net {}", usual(case)),
        },
        _ if shown.len() < varying.len() => format!("For {}, 9 in 10 trials net {}", widest.spoken(), usual(widest)),
        _ => format!("Luck matters most for {}, where 9 in 10 trials net {}", widest.spoken(), usual(widest)),
    };
    let loot = only_if(shown.iter().any(|case| case.has_loot()), " Loot is left out.");
    let histograms = shown.iter().map(|case| histogram(case, case.purse)).collect();
    let plot = Plot::Distribution { x: gained(units), histograms };
    let note = format!("The taller the bar, the more trials netted that amount.{loot}{}", some_of(shown, &varying));
    Some(Chart::new(title, read_out("Where 9 in 10 trials end", shown, usual), plot).note(note))
}

pub fn histogram(case: &Case, measure: &Measure) -> Histogram {
    let shares = measure.distribution.iter().flat_map(|distribution| distribution.points()).copied().collect();
    Histogram { name: case.name.clone(), colour: case.colour.clone(), shares, mean: Some(measure.mean) }
}

pub fn over_time(cases: &Cases) -> Option<Chart> {
    let (units, mut followed) = (cases.units, with_gold(cases));
    followed.retain(|case| case.result.timeline.len() > 1 && !case.result.is_campaign && !case.result.is_project());
    let shown = &cases.featured(&followed)[..];
    let cut = some_of(shown, &followed);
    let exact = shown.iter().any(|case| case.figures.trials.is_none());
    let sampled = only_if(exact, " Unlike the other figures, these come from a sample of trials.");
    let end = |case: &Case| units.gold(case.gold());
    let ranked = ranked(shown, |case| -case.gold().mean);
    let (top, bottom) = (*ranked.first()?, *ranked.last()?);
    let moves = |case: &Case| {
        let (verb, whose) = (if is_loss(&case.gold()) { "falls" } else { "grows" }, format!(" for {}", case.spoken()));
        format!("{verb} by {}{}", units.gold(unsigned(case.gold())), only_if(shown.len() > 1, whose))
    };
    let title =
        format!("The average purse {}{}", moves(top), only_if(shown.len() > 1, format!(", and {}", moves(bottom))));
    let plot = lines(Axis::time("Time"), gained(units), shown.iter().map(|case| curve(case, &case.result.timeline)));
    let note = format!("{BANDS}{sampled}{cut}");
    Some(
        Chart::new(
            title,
            read_out(&format!("{} over time, ending on average at", capitalised(&units.money_noun())), shown, end),
            plot,
        )
        .note(note),
    )
}

fn gained(units: &Units) -> Axis {
    Axis::money(format!("{} gained or lost", capitalised(&units.money_noun())))
}

pub fn curve(case: &Case, timeline: &[Moment]) -> Curve {
    let moments = moving(timeline);
    let band = |edges: fn(&Moment) -> (f64, f64)| moments.iter().map(|at| (at.day, edges(at).0, edges(at).1)).collect();
    let mean = Curve::new(&case.name, moments.iter().map(|at| (at.day, at.mean)).collect());
    Curve { colour: case.colour.clone(), ..mean }.band(band(|at| (at.p5, at.p95))).band(band(|at| (at.p25, at.p75)))
}

/// A timeline up to where it stops changing, since a project can be over long before its horizon.
fn moving(timeline: &[Moment]) -> &[Moment] {
    let Some(last) = timeline.last() else { return timeline };
    let size = timeline.iter().map(|at| at.p5.abs().max(at.p95.abs())).fold(0.0, f64::max);
    let differs = |at: &Moment| {
        [at.mean - last.mean, at.p5 - last.p5, at.p95 - last.p95].iter().any(|gap| gap.abs() > size * 1e-3)
    };
    let settled = timeline.iter().rposition(differs).map_or(timeline.len(), |index| index + 2 + index / 8);
    &timeline[..settled.min(timeline.len())]
}
