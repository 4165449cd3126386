//! Flags that say how an answer is worked out.

use clap::Args;

use super::typed;
use downtime_analysis::run::{Approach, Precision, Settings};
use downtime_rules::language::syntax::ExprKind;
use downtime_rules::language::{Diagnostic, parse_expression};
use downtime_rules::quantity::Dimension;
use downtime_rules::scenario::Scenario;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Sampling")]
pub struct SamplingFlags {
    /// How many trials of each case [default: the scenario's, or 100,000]
    #[arg(long, value_name = "N", value_parser = trials)]
    trials: Option<u64>,
    /// The same seed gives the same result [default: the scenario's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Work the answer out exactly, with no sampling
    #[arg(long)]
    exact: bool,
    /// Sample until the 95% interval is this tight either way, such as 1%, "0.5 gp" or "1 day"
    #[arg(long, value_name = "MARGIN", conflicts_with_all = ["trials", "exact"])]
    precision: Option<String>,
    /// How many threads to use, which never changes the result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl SamplingFlags {
    pub fn sets_trials(&self) -> bool {
        self.trials.is_some()
    }

    /// The trials and the seed as flags for another command, apart from any that it `has` its own answer to.
    pub fn handed_down(&self, has: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
        let trials = self.trials.filter(|_| !["trials", "exact", "precision"].into_iter().any(&has));
        let seed = self.seed.filter(|_| !has("seed"));
        [("trials", trials), ("seed", seed)]
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)))
    }

    /// Flags win over the scenario, and that over `usual`. This also sets the number of threads for all later work.
    pub fn settings(&self, scenario: Option<&Scenario>, usual: Settings) -> Result<Settings, Diagnostic> {
        if let Some(threads) = self.threads {
            // Under `--watch` the pool is already there, with this many threads.
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().ok();
        }
        Ok(Settings {
            trials: self.trials.or(scenario.and_then(|scenario| scenario.trials)).unwrap_or(usual.trials),
            seed: self.seed.or(scenario.and_then(|scenario| scenario.seed)).unwrap_or(usual.seed),
            approach: if self.exact { Approach::Solve } else { usual.approach },
            precision: self.precision.as_deref().map(precision).transpose()?.or(usual.precision),
            ..usual
        })
    }
}

/// Takes `100000`, `100_000`, `100,000` or `1e5`.
fn trials(text: &str) -> Result<u64, String> {
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let count = text.replace(['_', ','], "").parse::<f64>().ok().filter(|count| grouped && count.fract() == 0.0);
    let most = Scenario::MOST_TRIALS;
    (count.map(|count| count as u64).filter(|count| (1..=most).contains(count)))
        .ok_or_else(|| format!("write a whole number from 1 to {}", downtime_rules::quantity::display::count(most)))
}

fn precision(text: &str) -> Result<Precision, Diagnostic> {
    let span = typed("--precision", text);
    let margin = match parse_expression(&span)?.kind {
        ExprKind::Amount(amount) => Some((amount.number.to_f64(), amount.dimension)),
        _ => None,
    };
    match margin.filter(|(size, _)| *size > 0.0) {
        Some((gp, Dimension::MONEY)) => Ok(Precision::Gp(gp)),
        Some((days, Dimension::TIME)) => Ok(Precision::Days(days)),
        Some((share, Dimension::PLAIN)) if text.contains('%') => Ok(Precision::Relative(share)),
        _ => Err(Diagnostic::at(&span, "a precision is a percentage, money or time, above zero")
            .help("write it like `1%`, `\"0.5 gp\"` or `\"1 day\"`")),
    }
}
