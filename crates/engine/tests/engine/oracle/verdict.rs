//! Plays a case in the interpreter, and finds where the engine's figures differ from it.

use std::collections::BTreeSet;

use downtime_engine::Figures;
use downtime_engine::stats::Distribution;
use downtime_rules::scenario::Case;

use super::interpreter::{Chance, Coverage, Record, play};
use crate::fit::same_distribution_p_value;

/// Thousands of comparisons are made, so each has to be very unlikely to count.
const LEAST_P_VALUE: f64 = 1e-8;
const MOST_ERRORS: f64 = 7.0;

/// The interpreter's trials, each with its probability.
pub struct Truth {
    trials: Vec<(Record, f64)>,
    /// Whether they are all of the ways in which the dice can fall, and not a sample.
    pub is_exact: bool,
}

impl Truth {
    /// Follows every path if there are at most `trials`, and otherwise samples that many.
    pub fn of(case: &Case, trials: usize, coverage: &mut Coverage) -> Result<Self, String> {
        let (mut chance, mut paths) = (Chance::first_path(), Vec::new());
        while paths.len() < trials
            && let Ok(record) = play(case, &mut chance, coverage)
        {
            let (probability, more) = chance.advance();
            paths.push((record, probability));
            if !more {
                return Ok(Self { trials: paths, is_exact: true });
            }
            if probability < 0.1 / trials as f64 {
                break;
            }
        }
        let mut chance = Chance::seeded(1);
        let sample = (0..trials).map(|_| Ok((play(case, &mut chance, coverage)?, 1.0 / trials as f64)));
        Ok(Self { trials: sample.collect::<Result<_, String>>()?, is_exact: false })
    }

    fn size(&self) -> Option<u64> {
        (!self.is_exact).then_some(self.trials.len() as u64)
    }

    fn distribution(&self, figure: impl Fn(&Record) -> f64) -> Distribution {
        Distribution::new(self.trials.iter().map(|(record, probability)| (figure(record), *probability)))
    }

    fn figure(&self, name: &str) -> Distribution {
        self.distribution(|record| record.get(name).copied().unwrap_or(0.0))
    }

    pub fn disagreements(&self, found: &Figures) -> Vec<String> {
        let finished = Distribution::new([(0.0, 1.0 - found.finished.p), (1.0, found.finished.p)]);
        let never = Distribution::new([(0.0, 1.0)]);
        let mut pairs = vec![
            ("gold".to_owned(), found.gold.distribution.as_ref()),
            ("net worth".to_owned(), found.net_worth.as_ref().unwrap_or(&found.gold).distribution.as_ref()),
            ("days".to_owned(), found.days.distribution.as_ref()),
            ("finished".to_owned(), Some(&finished)),
        ];
        let counted =
            self.trials.iter().flat_map(|(record, _)| record.keys()).filter_map(|key| key.strip_prefix("tally "));
        for name in counted.chain(found.tallies.keys().map(String::as_str)).collect::<BTreeSet<_>>() {
            let count = found.tallies.get(name).map_or(Some(&never), |tally| tally.count.distribution.as_ref());
            pairs.push((format!("tally {name}"), count));
        }
        pairs.extend(
            found.stocks.iter().map(|(name, stock)| (format!("stock {name}"), stock.end.distribution.as_ref())),
        );
        let differs = |(name, theirs): (String, Option<&Distribution>)| {
            let start = name.strip_prefix("stock ").map_or(0.0, |stock| found.stocks[stock].start);
            let (ours, theirs) = (self.distribution(|record| record.get(&name).copied().unwrap_or(start)), theirs?);
            let how = difference([(&ours, self.size()), (theirs, found.trials)])?;
            Some(format!("{name} {how}: the interpreter's mean is {}, and the engine's {}", ours.mean(), theirs.mean()))
        };
        pairs.into_iter().filter_map(differs).chain(self.pay_differs(found)).collect()
    }

    fn pay_differs(&self, found: &Figures) -> Option<String> {
        let theirs = found.gold_per_week.filter(|_| self.figure("endless").mean() == 0.0)?;
        let days = self.figure("days played out").mean();
        let daily = self.figure("gold played out").mean() / days;
        let residual = self.distribution(|record| record["gold played out"] - daily * record["days played out"]);
        let sizes = [self.size(), found.trials].into_iter().flatten();
        let error = 7.0 * residual.sd() / days * sizes.map(|size| 1.0 / size as f64).sum::<f64>().sqrt();
        // A sample can miss an outcome that a few of its trials would have had.
        let unseen =
            self.size().map_or(0.0, |size| 7.0 * 20.0 * (found.gold.max - found.gold.min + 1.0) / days / size as f64);
        let leeway = MOST_ERRORS * error.max(theirs.se) + unseen + 1e-7 * (1.0 + daily.abs());
        ((theirs.mean - 7.0 * daily).abs() > leeway)
            .then(|| format!("pay: the interpreter's is {}, and the engine's {}", 7.0 * daily, theirs.mean))
    }
}

/// Each distribution comes with its number of trials, unless it is exact.
fn difference(pair: [(&Distribution, Option<u64>); 2]) -> Option<String> {
    let chance_of =
        |of: &Distribution, value: f64| of.share_where(|other| (other - value).abs() <= 1e-7 * (1.0 + value.abs()));
    for [(one, size), (other, other_size)] in [pair, [pair[1], pair[0]]] {
        for &(value, _) in one.points().iter().filter(|(_, share)| other_size.is_none() && *share > 1e-9) {
            let (here, there) = (chance_of(one, value), chance_of(other, value));
            if there == 0.0 || (size.is_none() && (here - there).abs() > 1e-9) {
                return Some(format!("is {value} with a chance of {here} in one and {there} in the other"));
            }
        }
    }
    let p_value = same_distribution_p_value(pair.map(|(distribution, size)| (distribution, size.unwrap_or(1 << 40))));
    (pair.iter().any(|(_, size)| size.is_some()) && p_value < LEAST_P_VALUE).then(|| "has another distribution".into())
}
