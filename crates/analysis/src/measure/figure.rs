//! The figures that a target can name.

use super::{Gauge, Reading, Unit};
use downtime_engine::Figures;
use downtime_engine::stats::{Estimate, Measure, Share};
use downtime_rules::language::{Diagnostic, Name, Span};

const FIGURES: [&str; 9] =
    ["gold", "days", "gold_per_week", "finished", "loss", "failures", "any_failure", "time_to_finish", "net_worth"];
const STATISTICS: [&str; 7] = ["mean", "median", "min", "max", "p5", "p50", "p95"];

pub(super) fn read(gauge: &Gauge, path: &[Name], span: &Span) -> Result<Reading, Diagnostic> {
    let figures = gauge.result.figures.as_ref();
    let words: Vec<&str> = path.iter().map(|name| &**name).collect();
    let reader = Reader { figures, span };
    match words[..] {
        ["gold", ref rest @ ..] => reader.measure(figures.map(|found| &found.gold), rest, Some(Unit::Gp)),
        ["days", ref rest @ ..] => reader.measure(figures.map(|found| &found.days), rest, Some(Unit::Days)),
        ["failures", "any"] | ["any_failure"] | ["any_failure", "p"] => {
            Ok(share(figures.map(|found| found.any_failure)))
        }
        ["failures", ref rest @ ..] => reader.measure(figures.map(|found| &found.failures), rest, Some(Unit::Number)),
        ["net_worth", ref rest @ ..] => {
            reader.measure(figures.map(|found| found.net_worth.as_ref().unwrap_or(&found.gold)), rest, Some(Unit::Gp))
        }
        ["time_to_finish", ref rest @ ..] => {
            let among = figures.map_or(1.0, |found| found.finished.p);
            reader.among(among, figures.and_then(|found| found.time_to_finish.as_ref()), rest, Some(Unit::Days))
        }
        ["gold_per_week"] | ["gold_per_week", "mean"] => {
            Ok(estimate(figures.and_then(|found| found.gold_per_week), Some(Unit::GpPerWeek)))
        }
        ["finished"] | ["finished", "p"] => Ok(share(figures.map(|found| found.finished))),
        ["loss"] | ["loss", "p"] => Ok(share(figures.and_then(|found| found.loss))),
        [name @ ("gold_per_week" | "finished" | "loss" | "any_failure"), ..] => {
            Err(Diagnostic::at(span, format!("`{name}` is one number for all of the trials"))
                .help(format!("write just `{name}`")))
        }
        ["tallies", name, ref rest @ ..] | [name, ref rest @ ..] => reader.tally(gauge, name, rest),
        [] => Ok(missing(None)),
    }
}

struct Reader<'a> {
    figures: Option<&'a Figures>,
    span: &'a Span,
}

impl Reader<'_> {
    fn tally(&self, gauge: &Gauge, name: &str, rest: &[&str]) -> Result<Reading, Diagnostic> {
        let tally = self.figures.and_then(|found| found.tallies.get(name));
        let declared = || gauge.library.books().flat_map(|book| book.tallies.keys()).map(|name| &**name);
        // A tally can take its name from a table's cell, or be one of a family.
        let is_label = gauge.library.books().any(|book| book.labels.contains(name));
        let in_family = |family: &str| name.strip_prefix(family).is_some_and(|rest| rest.starts_with('_'));
        if tally.is_none() && !is_label && !declared().any(|known| known == name || in_family(known)) {
            let problem = Diagnostic::at(self.span, format!("there is no figure or tally called `{name}`"));
            return Err(problem.help(match Name::new(name).nearest(FIGURES.into_iter().chain(declared())) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("name a tally, or one of: {}", FIGURES.join(", ")),
            }));
        }
        let any = tally.map_or(0.0, |tally| tally.any);
        match (rest, tally) {
            (["any"], _) => Ok(share(self.figures.map(|found| Share::new(any, found.trials)))),
            (["day", rest @ ..], _) => {
                self.among(any, tally.and_then(|tally| tally.day.as_ref()), rest, Some(Unit::Days))
            }
            (_, Some(tally)) => {
                let unit = if tally.money { Some(Unit::Gp) } else { (any > 0.0).then_some(Unit::Number) };
                self.measure(Some(&tally.count), rest, unit)
            }
            (_, None) => {
                let unknown = self.measure(None, rest, None)?;
                Ok(if self.figures.is_some() { Reading::exactly(0.0, None) } else { unknown })
            }
        }
    }

    fn measure(&self, measure: Option<&Measure>, rest: &[&str], unit: Option<Unit>) -> Result<Reading, Diagnostic> {
        self.among(1.0, measure, rest, unit)
    }

    /// A statistic of a measure that only a share of the trials have.
    fn among(
        &self,
        share: f64,
        measure: Option<&Measure>,
        rest: &[&str],
        unit: Option<Unit>,
    ) -> Result<Reading, Diagnostic> {
        let percentile = match rest {
            [] | ["mean"] => return Ok(estimate(measure.map(Measure::estimate), unit)),
            ["min"] => return Ok(Reading::exactly(measure.map_or(f64::NAN, |measure| measure.min), unit)),
            ["max"] => return Ok(Reading::exactly(measure.map_or(f64::NAN, |measure| measure.max), unit)),
            ["median"] => Some(50),
            [word] => {
                word.strip_prefix('p').and_then(|digits| digits.parse().ok()).filter(|n: &u8| (1..100).contains(n))
            }
            _ => None,
        };
        let unknown = || Diagnostic::unknown(self.span, "statistic", &Name::new(&rest.join("_")), STATISTICS);
        let below = f64::from(percentile.ok_or_else(unknown)?) / 100.0;
        let Some(measure) = measure else { return Ok(missing(unit)) };
        let distribution = measure.distribution.as_ref().ok_or_else(|| {
            Diagnostic::at(self.span, "this takes too many different values to be solved exactly")
                .help("leave out `--exact` to sample it")
        })?;
        let value = distribution.quantile(below).unwrap_or(f64::NAN);
        let trials = self.figures.and_then(|found| found.trials).map(|trials| (trials as f64 * share).ceil() as u64);
        let (low, high) =
            trials.and_then(|trials| distribution.quantile_interval(below, trials)).unwrap_or((value, value));
        Ok(Reading { value, low, high, unit })
    }
}

fn missing(unit: Option<Unit>) -> Reading {
    Reading::exactly(f64::NAN, unit)
}

fn estimate(estimate: Option<Estimate>, unit: Option<Unit>) -> Reading {
    estimate.map_or(missing(unit), |known| Reading { value: known.mean, low: known.low(), high: known.high(), unit })
}

fn share(share: Option<Share>) -> Reading {
    let unit = Some(Unit::Share);
    share.map_or(missing(unit), |known| Reading { value: known.p, low: known.low, high: known.high, unit })
}
