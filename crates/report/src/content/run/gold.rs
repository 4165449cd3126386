//! The section on gold: who earns what, how much luck matters, and how the purse moves.

use super::answer::best_pay;
use super::cases::{Case, Cases, for_panels, ranked, read_out, yardstick};
use crate::chart::{Axis, Baseline, Curve, Estimate, Histogram, Plot};
use crate::content::amounts::{Wording, spread, unsigned, usual_range};
use crate::content::charts::{add_charts, dot, dots, lines};
use crate::content::phrases::{capitalised, of_trials, only_if};
use crate::{Chart, Document, Topic};
use downtime_analysis::thresholds::is_loss;
use downtime_engine::stats::Measure;
use downtime_engine::{Moment, stats};
use downtime_rules::quantity::display::Units;

pub const BANDS: &str = "The line is the average. The darker band holds half of the trials, and the paler one 9 in 10.";
pub const MARKS: &str =
    "The point is the average, the whisker its 95% interval, and the pale bar holds 9 in 10 trials.";

pub fn section(document: &mut Document, cases: &Cases) {
    let (units, with_gold) = (cases.units, Vec::from_iter(cases.all.iter().filter(|case| case.moves_gold())));
    if with_gold.is_empty() {
        return;
    }
    let (earners, projects) = (cases.earners(), cases.projects());
    let charts = [
        (earners.len() > 1).then(|| pay(units, &earners)),
        (projects.len() > 1 && projects.iter().any(|case| case.moves_gold())).then(|| totals(units, &projects)),
        distribution(units, &with_gold),
        over_time(units, &with_gold),
    ];
    if charts.iter().any(Option::is_some) {
        document.section_on(Topic::Gold, capitalised(&units.money_noun()));
        if with_gold.iter().any(|case| case.has_loot()) {
            document.paragraph("These charts leave out the loot.");
        }
        add_charts(document, charts.into_iter().flatten());
    }
}

/// A row for `value`, with the spread of gold multiplied by `factor` and laid about it.
fn row(case: &Case, value: stats::Estimate, factor: f64) -> Estimate {
    let about = |end: f64| value.mean + (end - case.purse.mean) * factor;
    let ends = usual_range(case.purse).map(|(low, high)| (about(low), about(high)));
    Estimate { colour: case.system.clone(), range: ends.map(|(a, b)| (a.min(b), a.max(b))), ..dot(&case.name, value) }
}

fn pay(units: &Units, cases: &[&Case]) -> Chart {
    let ranked = ranked(cases, |case| -case.rate().mean);
    // An earner's trials all last as long, so the spread of its gold scales to a spread about its pay.
    let rows = ranked.iter().map(|case| row(case, case.rate(), 7.0 / case.days().mean)).collect();
    let baselines = yardstick(cases).iter().map(|case| Baseline::new(&case.name, case.rate().mean)).collect();
    let alt = read_out("Average pay", &ranked, |case| units.pay(case.rate()));
    let plot = Plot::Estimates { x: Axis::rate(capitalised(&units.money_noun())), rows, baselines };
    Chart::new(best_pay(units, cases).to_string(), alt, plot).note(MARKS)
}

fn totals(units: &Units, cases: &[&Case]) -> Chart {
    let costs = cases.iter().all(|case| case.purse.max <= 0.0);
    let (sign, noun) = if costs { (-1.0, "cost".to_owned()) } else { (1.0, units.money_noun()) };
    let (label, subject) = (capitalised(&noun), format!("{}{noun}", only_if(!costs, "change in ")));
    let amount = |case: &Case| units.gold(case.gold().scaled(sign));
    let ranked = ranked(cases, |case| sign * case.gold().mean);
    let (least, most) = (ranked[0], ranked[ranked.len() - 1]);
    let [from, to] = [least, most].map(|case| format!("{} for {}", amount(case), case.spoken()));
    let title = match amount(least) == amount(most) {
        true => format!("The average {subject} is {} in every case", amount(most)),
        false => format!("The average {subject} runs from {from} to {to}"),
    };
    let marked = |case: &&Case| Estimate {
        remark: (case.figures.finished.p == 0.0).then(|| "unfinished".to_owned()),
        ..row(case, case.gold().scaled(sign), sign)
    };
    let plot = dots(Axis::money(label).log(), cases.iter().map(marked));
    Chart::new(title, read_out(&format!("Average {subject}"), cases, amount), plot).note(MARKS)
}

fn distribution(units: &Units, cases: &[&Case]) -> Option<Chart> {
    let known: Vec<&Case> = cases.iter().copied().filter(|case| case.purse.distribution.is_some()).collect();
    let varying: Vec<&Case> = known.iter().copied().filter(|case| case.purse.min < case.purse.max).collect();
    let drawn = if varying.is_empty() && known.len() == 1 { &known } else { &varying };
    let (shown, cut) = for_panels(drawn);
    let usual = |case: &Case| {
        let gold = case.purse;
        spread(&units.money_unit(gold.mean.abs().max(gold.sd)), gold)
    };
    let width = |case: &Case| usual_range(case.purse).map_or(0.0, |(low, high)| high - low);
    let widest = *ranked(shown, |case| -width(case)).first()?;
    let title = match shown {
        _ if widest.purse.is_certain => format!("Every trial ends with {}", usual(widest)),
        _ if varying.is_empty() => format!("Every trial that was run ended with {}", usual(widest)),
        [case] => match case.loss().filter(|loss| loss.p > 0.0 && loss.p < 1.0) {
            Some(loss) => format!("9 in 10 trials net {}, and money is lost in {}", usual(case), of_trials(loss)),
            None => format!("9 in 10 trials net {}", usual(case)),
        },
        _ => format!("Luck matters most for {}, where 9 in 10 trials net {}", widest.spoken(), usual(widest)),
    };
    let purse = units.money_noun();
    let fixed = only_if(drawn.len() < known.len(), format!(" Cases whose {purse} did not vary are left out."));
    let histograms = shown.iter().map(|case| histogram(case, case.purse)).collect();
    let plot = Plot::Distribution { x: gained(units), histograms };
    let note = format!("The taller the bar, the more trials netted that amount.{fixed}{cut}");
    Some(Chart::new(title, read_out("Where 9 in 10 trials end", shown, usual), plot).note(note))
}

pub fn histogram(case: &Case, measure: &Measure) -> Histogram {
    let shares = measure.distribution.iter().flat_map(|distribution| distribution.points()).copied().collect();
    Histogram { name: case.name.clone(), colour: case.system.clone(), shares, mean: Some(measure.mean) }
}

fn over_time(units: &Units, cases: &[&Case]) -> Option<Chart> {
    let followed: Vec<&Case> =
        cases.iter().copied().filter(|case| case.result.timeline.len() > 1 && !case.result.is_campaign).collect();
    let (shown, cut) = for_panels(&followed);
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
    Curve { colour: case.system.clone(), ..mean }.band(band(|at| (at.p5, at.p95))).band(band(|at| (at.p25, at.p75)))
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
