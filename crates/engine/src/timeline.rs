//! Gold over time, for charts.

use crate::figures::Moment;
use crate::model::Model;
use crate::program::{GOLD, Role};
use crate::rolling::{Event, as_f64};
use crate::stats::Distribution;
use downtime_rules::language::Diagnostic;

impl Model {
    /// Gold over time up to `last_day`, from a fixed number of trials, or fewer if they are heavy.
    pub fn timeline(&self, seed: u64, last_day: f64) -> Result<Vec<Moment>, Diagnostic> {
        const MOST_MOMENTS: f64 = 60.0;
        // Whole days or weeks line the moments up with the ends of attempts.
        let unit = [7.0, 1.0].into_iter().find(|unit| last_day >= 9.0 * unit).unwrap_or(1.0f64.min(last_day));
        let gap = (last_day / MOST_MOMENTS / unit).ceil() * unit;
        let days: Vec<f64> =
            (0..).map(|step| f64::from(step) * gap).take_while(|&day| day < last_day).chain([last_day]).collect();
        let (sampler, cost) = self.ready(1000)?;
        let trials = cost.trials_for_timeline();
        let paths = match sampler {
            Some(sampler) => {
                sampler.gold_by_day(&days, trials as usize, &mut self.stream(seed, "timeline").random(0))?
            }
            None => (0..trials).map(|trial| self.rolled_gold_by_day(&days, seed, trial)).collect::<Result<_, _>>()?,
        };
        let moment = |(place, &day): (usize, &f64)| {
            let gold = Distribution::new(paths.iter().map(|path| (path[place], 1.0)));
            let [p5, p25, p50, p75, p95] = [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| gold.quantile(share));
            Some(Moment { day, mean: gold.mean(), p5: p5?, p25: p25?, p50: p50?, p75: p75?, p95: p95? })
        };
        Ok(days.iter().enumerate().filter_map(moment).collect())
    }

    fn rolled_gold_by_day(&self, days: &[f64], seed: u64, trial: u64) -> Result<Vec<f64>, Diagnostic> {
        let program = &self.lowered.program;
        let start = as_f64(&program.variables[GOLD].start);
        // The day, and the purse then and before the attempt under way was paid for.
        let (mut path, mut day, mut purse, mut unpaid) = (Vec::new(), 0.0, start, start);
        let outcome = self.follow(seed, trial, |happening| {
            if let Event::Added(Role::Clock, _) = happening.event {
                for &moment in days[path.len()..].iter().take_while(|&&moment| moment < happening.day) {
                    path.push(if moment == day { unpaid } else { purse - program.lifestyle * (moment - day) } - start);
                }
            }
            (day, purse) = (happening.day, happening.purse);
            unpaid = if matches!(happening.event, Event::Begins(_)) { purse } else { unpaid };
        })?;
        let at_rest = |moment: &f64| {
            outcome.gold + if outcome.finished { 0.0 } else { program.lifestyle * (outcome.days - moment) }
        };
        path.extend(days[path.len()..].iter().map(at_rest));
        Ok(path)
    }
}
