//! Small changes to a strategy that leads: its amounts are narrowed down, and its steps reordered or dropped.

use super::explore::Explorer;
use crate::thresholds::Confidence;
use crate::{Breadth, Condition, Parameter, Tried, Variant};
use downtime_engine::KnobChoices;
use downtime_rules::language::Name;

const MOST_NUDGES: usize = 24;

impl Explorer<'_> {
    pub fn refine(&self, mut best: Tried) -> Tried {
        for place in 0..best.variant.steps.len() {
            let (mut step, start) = (best.variant.steps[place].clone(), best.variant.clone());
            if let Some(times) = step.times.filter(|times| *times > 1) {
                best = self.narrow(best, times as f64, times as f64 / 2.0, &|variant, times| {
                    variant.steps[place].times = Some(times.round().max(1.0) as u64)
                });
            }
            if let Some(&mut amount) = step.when.as_mut().and_then(Condition::amount_mut) {
                best = self.narrow(best, amount as f64, (amount as f64 / 3.0).max(1.0), &|variant, amount| {
                    let held = variant.steps[place].when.as_mut().and_then(Condition::amount_mut);
                    held.into_iter().for_each(|held| *held = amount.round().max(0.0) as i64);
                });
            }
            let Some(usual) = self.activity(&step).map(|it| &it.usual) else { continue };
            let Ok(case) = start.doing([usual.clone()]).case() else { continue };
            for (name, option) in Parameter::options(&case, &case.strategy.steps[0]).unwrap_or_default() {
                if !option.is_given() && !option.is_listed() && !usual.options.contains_key(&name) {
                    best = self.narrow_option(best, place, &name, &option);
                }
            }
        }
        for place in (1..best.variant.steps.len()).rev() {
            let (mut swapped, mut without) = (best.variant.clone(), best.variant.clone());
            if !swapped.steps[place - 1..].iter().take(2).any(|step| step.supplies) {
                swapped.steps.swap(place - 1, place);
            }
            without.steps.remove(place);
            // The plainer one is only run, so that it can be offered if it comes close.
            best = self.better(best, self.runner.run_all(&[swapped, without]).swap_remove(0));
        }
        best
    }

    fn narrow_option(&self, best: Tried, place: usize, name: &Name, option: &Parameter) -> Tried {
        let now = best.variant.steps[place].options.get(name).or(option.now.as_ref()).and_then(|it| it.number);
        let (Some(now), Some(scale)) = (now, &option.scale) else { return best };
        let [low, high] = match &option.choices {
            KnobChoices::Range(low, high) => [low, high].map(|end| end.as_ref().map(|it| it.number.to_f64())),
            _ => [None; 2],
        };
        let width = low.zip(high).map_or(now / 2.0, |(low, high)| (high - low) / 8.0);
        let (low, high) =
            (low.unwrap_or(now.min(0.0)), high.or(option.times(Breadth::BOLDEST).and_then(|it| it.number)));
        let is_whole = !scale.percent && now.fract() == 0.0 && width >= 1.0;
        self.narrow(best, now, width, &|variant, value| {
            let value =
                scale.rounded(if is_whole { value.round() } else { value }, if option.is_money() { 3 } else { 2 });
            let options = &mut variant.steps[place].options;
            if Some(&value) == option.now.as_ref() {
                options.remove(name);
            } else if value.number.is_some_and(|it| low <= it && Some(it) <= high) {
                options.insert(name.clone(), value);
            }
        })
    }

    /// A pattern search: it moves by `width` while that gains, and then by half as much, until the trials show no difference.
    fn narrow(&self, mut best: Tried, mut at: f64, mut width: f64, set: &dyn Fn(&mut Variant, f64)) -> Tried {
        for _ in 0..MOST_NUDGES {
            let sides = [at - width, at + width];
            let tried = self.runner.run_all(&sides.map(|value| {
                let mut variant = best.variant.clone();
                set(&mut variant, value);
                variant
            }));
            let Some(score) = self.aim.score(&best) else { break };
            let scores = [0, 1].map(|side| self.aim.score(&tried[side]));
            let side = usize::from(scores[1].map(|it| it.mean) > scores[0].map(|it| it.mean));
            if scores[side].is_some_and(|other| Confidence::Shown.above(other, score)) {
                (best, at) = (tried[side].clone(), sides[side]);
            } else if scores.iter().all(|other| other.is_some_and(|other| !Confidence::Shown.differ(other, score))) {
                break;
            } else {
                width /= 2.0;
            }
        }
        best
    }
}
