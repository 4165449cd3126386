//! Samples until an interval is as tight as was asked.

use super::{Precision, lead};
use downtime_engine::stats::Measure;
use downtime_engine::{Figures, Model, Watch};
use downtime_rules::language::{Diagnostic, Field};
use downtime_rules::scenario::Case;

const PILOT_TRIALS: u64 = 20_000;
const LARGEST_PILOT: u64 = 2_000_000;
const MOST_TRIALS: f64 = 2e10;

/// The measure whose interval is furthest from tight enough, with its margin over the margin wanted.
fn worst<'a>(case: &Case, figures: &'a Figures, precision: Precision) -> (&'a Measure, f64) {
    let lead = lead(figures, case.score().map(|score| &**score), case.campaign.is_some());
    let lead = lead.filter(|_| matches!(precision, Precision::Relative(_)));
    let (reward, days) = (lead.map_or(&figures.gold, |lead| lead.end), &figures.days);
    let wanted = match precision {
        Precision::Relative(share) => [share * reward.mean.abs(), share * days.mean],
        Precision::Gp(gp) => [gp, f64::INFINITY],
        Precision::Days(days) => [f64::INFINITY, days],
    };
    let excess =
        |measure: &Measure, wanted: f64| if measure.se == 0.0 { 0.0 } else { measure.estimate().margin() / wanted };
    let excesses = [excess(reward, wanted[0]), excess(days, wanted[1])];
    if excesses[0] >= excesses[1] { (reward, excesses[0]) } else { (days, excesses[1]) }
}

/// A pilot fixes the number of trials and is then discarded, since stopping as soon as the interval looks tight would
/// favour runs that have missed their rare outcomes. A pilot that was solved is the answer.
pub fn sample_until_precise(
    case: &Case,
    model: &Model,
    precision: Precision,
    seed: u64,
    watch: &Watch,
) -> Result<Figures, Diagnostic> {
    let mut trials = PILOT_TRIALS;
    let mut figures = model.estimate(trials, seed, "pilot", watch)?;
    let is_unsure = |figures: &Figures, trials: u64| {
        let (measure, excess) = worst(case, figures, precision);
        let near_zero =
            matches!(precision, Precision::Relative(_)) && excess > 1.0 && measure.mean.abs() < 10.0 * measure.se;
        near_zero || measure.is_widened(trials)
    };
    while figures.trials.is_some() && trials < LARGEST_PILOT && is_unsure(&figures, trials) {
        trials *= 10;
        figures = model.estimate(trials, seed, "pilot", watch)?;
    }
    if figures.trials.is_none() {
        return Ok(figures);
    }
    loop {
        let (measure, excess) = worst(case, &figures, precision);
        let needed = (1.15 * trials as f64 * excess * excess).max(PILOT_TRIALS as f64);
        if matches!(precision, Precision::Relative(_)) && excess > 1.0 && measure.mean.abs() < 3.0 * measure.se {
            return Err(Diagnostic::new("the mean is too near 0 to be known to a share of itself")
                .help("give an amount instead, as in `precision = \"0.5 gp\"`")
                .naming(&[Field::Precision]));
        }
        if needed.is_nan() || needed > MOST_TRIALS {
            return Err(Diagnostic::new(format!("this precision would take about {needed:.0e} trials"))
                .help("ask for less, or try `exact`")
                .naming(&[Field::Exact]));
        }
        trials = (needed as u64).next_multiple_of(1000);
        figures = model.estimate(trials, seed, "", watch)?;
        if worst(case, &figures, precision).1 <= 1.0 {
            return Ok(figures);
        }
    }
}
