//! The strategies that are tried: the scenario's own, single activities, chains, preparations and thresholds.

use indexmap::IndexMap;

use super::aim::Aim;
use crate::thresholds::Confidence;
use crate::{Action, ActivityInfo, Breadth, ByFigure, Condition, Metric, OpenOption, Runner, Tried, Variant};
use downtime_engine::Figures;
use downtime_rules::rulebook::Deed;

/// How many of the leading strategies are given thresholds or deadlines.
const LEADERS: usize = 4;

pub(super) struct Explorer<'a> {
    pub runner: &'a Runner<'a>,
    /// The character and the goal, with no steps.
    pub start: Variant,
    /// The same character with no goal and no purse, to find what pays in the long run, and a runner for that.
    pub on_credit: &'a Variant,
    pub long_run: &'a Runner<'a>,
    pub activities: &'a [ActivityInfo<'a>],
    pub aim: &'a Aim,
}

impl Explorer<'_> {
    /// `written` are the scenario's own strategies.
    pub fn explore(&self, written: &[Vec<Action>], chains: &[Vec<&ActivityInfo>]) {
        let mains = self.activities.iter().filter(|it| self.aim.has_goal || it.does(Deed::Earn));
        let alone: Vec<(&ActivityInfo, Tried)> =
            mains.map(|it| (it, self.climb(&self.start.doing([it.usual.clone()]), None))).collect();
        let fallback = self.fallback();
        let saving = fallback.as_ref().filter(|_| self.has_purse());
        for (main, _) in alone.iter().filter(|(it, _)| saving.is_some_and(|other| !other.is_same_activity(&it.usual))) {
            self.climb(&self.start.doing([main.usual.clone()]), saving);
        }
        for chain in chains {
            let chain = self.start.chaining(chain.iter().map(|link| link.usual.clone()));
            self.climb(&chain, saving);
            self.stop_in_time(&chain, fallback.as_ref());
        }
        for (main, alone) in &alone {
            let is_barred = alone.figures().is_none();
            for first in self.activities.iter().filter(|it| it.equips(main) || (is_barred && it.teaches_for(main))) {
                self.prepare(first, main, alone, fallback.as_ref());
            }
            if has_gold_tied_up(alone) {
                self.stop_in_time(&self.start.doing([main.usual.clone()]), fallback.as_ref());
            }
        }
        for steps in written {
            // A step that never starts would keep the strategy out of the ranking.
            let tried = self.runner.run(&self.start.doing(steps.clone()));
            let used: Vec<_> =
                (0..steps.len()).filter(|&step| tried.started(step)).map(|it| steps[it].clone()).collect();
            if !used.is_empty() {
                self.runner.run(&self.start.doing(used));
            }
        }
        if let Some(fallback) = fallback.filter(|_| self.has_purse() || self.aim.most_risk.is_some()) {
            self.thresholds(&fallback);
        }
    }

    fn has_purse(&self) -> bool {
        self.start.base().character.gold.is_some()
    }

    /// The `last` step keeps its options.
    fn climb(&self, variant: &Variant, last: Option<&Action>) -> Tried {
        self.climb_over(&variant.or_else(last), &OpenOption::all(variant, Breadth::Bold))
    }

    fn climb_over(&self, variant: &Variant, options: &[OpenOption]) -> Tried {
        self.runner.climb(variant, options, &|tried| self.aim.score(tried))
    }

    /// The way to earn when nothing better can start: the richest that never costs anything, or else the richest.
    fn fallback(&self) -> Option<Action> {
        let incomes = self.activities.iter().filter(|it| it.is_income());
        let best = incomes
            .map(|it| self.long_run.at_best(&self.on_credit.doing([it.shortest_for_pay()]), &Tried::pay_in_coin));
        let is_safe = |tried: &Tried| {
            let is_spared = self.aim.risk_of.is_none() || self.aim.risk(tried).is_some_and(|risk| risk.p == 0.0);
            is_spared && tried.figures().is_some_and(|figures| figures.gold.min >= 0.0)
        };
        let rated = best.filter(|it| !it.idles()).filter_map(|it| Some((is_safe(&it), it.pay_in_coin()?.mean, it)));
        let (.., best) =
            rated.filter(|(_, pay, _)| *pay > 0.0).max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        Some(Action { times: None, ..best.variant.steps[0].clone() })
    }

    /// Work that the horizon cuts short is paid for and lost. So find the options that pay in the long run, and try
    /// them with a last day for starting.
    fn stop_in_time(&self, variant: &Variant, fallback: Option<&Action>) {
        let horizon = self.runner.run(variant).result().map(|result| result.horizon);
        let Some(horizon) = horizon.filter(|_| !self.aim.has_goal) else { return };
        let weeks = Some(((horizon / 7.0) as u32).clamp(52, 2600) * 20);
        let long = self.on_credit.doing(variant.steps.clone()).lasting(weeks);
        let round = |tried: &Tried| match tried.played()?.attempts.first() {
            Some(rounds) => (*rounds > 0.0).then(|| tried.mean(&Metric::Days) / rounds),
            None => Some(self.long_run.run(&tried.variant.times(1).lasting(None)).get(&Metric::Days)?.mean),
        };
        let takings =
            |tried: &Tried| Some(tried.pay_in_coin()?.scaled((horizon / round(tried)?).floor() * round(tried)?));
        self.long_run.at_best(&long, &takings);
        let is_alike = |tried: &Tried| tried.variant.weeks == weeks && tried.variant.activities() == long.activities();
        let paying = (self.long_run.tried().into_iter().filter(is_alike))
            .filter_map(|tried| Some((takings(&tried).filter(|gold| gold.mean > 0.0)?, tried)))
            .sorted_by_figure(|(it, _)| -it.mean);
        let with_deadline = |tried: &Tried, margin: f64| {
            let mut variant = self.start.doing(tried.variant.steps.clone());
            let last_day = (horizon - round(tried)? * margin).max(0.0) as i64;
            let fallback = fallback
                .filter(|fallback| !fallback.is_same_activity(&tried.variant.steps[0]) || variant.steps.len() > 1);
            variant.steps.last_mut()?.when = Some(Condition::ElapsedAtMost(last_day));
            Some(variant.or_else(fallback))
        };
        let leaders = paying.iter().take(LEADERS);
        let variants = leaders.flat_map(|(_, tried)| [0.9, 1.0, 1.3].map(|margin| with_deadline(tried, margin)));
        self.runner.run_all(&variants.flatten().collect::<Vec<_>>());
    }

    /// One attempt at `first`, such as buying a tool or opening a shop, and then `main`.
    fn prepare(&self, first: &ActivityInfo, main: &ActivityInfo, alone: &Tried, fallback: Option<&Action>) {
        let fallback = fallback.filter(|fallback| !fallback.is_same_activity(&main.usual));
        let background = main.is_passive() && fallback.is_some();
        let last = fallback.filter(|_| background || self.has_purse());
        let start = self.start.doing([first.usual.once()]);
        let settled = OpenOption::all(&start, Breadth::Bold);
        let both = start.or_else(Some(&Action { background, ..alone.variant.steps[0].clone() }));
        let prepared = self.climb_over(&both.or_else(last), &settled);
        let [before, after] = [alone, &prepared].map(|tried| self.aim.score(tried).map(|score| score.mean));
        if before.is_none() || after > before {
            let both = start.doing([prepared.variant.steps[0].clone(), Action { background, ..main.usual.clone() }]);
            let mut options = OpenOption::all(&both, Breadth::Bold);
            options.retain(|option| settled.iter().all(|other| other.name != option.name));
            self.climb_over(&both.or_else(last), &options);
        }
    }

    /// Takes a risk only with so much in hand, and otherwise earns a living.
    fn thresholds(&self, fallback: &Action) {
        let unlimited = Aim { most_risk: None, ..self.aim.clone() };
        let mut leaders: IndexMap<Action, f64> = IndexMap::new();
        for tried in unlimited.ranked(self.runner.tried()).iter().filter(|it| it.variant.weeks == self.start.weeks) {
            let (first, rest) = (&tried.variant.steps[0], &tried.variant.steps[1..]);
            let is_simple = first.when.is_none()
                && first.times.is_none()
                && rest.iter().all(|step| step == fallback)
                && !first.is_same_activity(fallback);
            let alike = leaders.keys().filter(|other| other.is_same_activity(first)).count();
            if is_simple && alike < LEADERS / 2 && leaders.len() < LEADERS {
                let once = self.long_run.run(&self.on_credit.doing([first.once()]));
                let is_a_bet = |it: &&Figures| it.gold.min < 0.0 && (it.gold.max > 0.0 || self.aim.has_goal);
                leaders.extend(once.figures().filter(is_a_bet).map(|it| (first.clone(), -it.gold.min)));
            }
        }
        let guarded = |(step, worst): (&Action, &f64)| {
            [0.5, 1.0, 2.0, 4.0, 8.0].map(|cushion| {
                let when = Some(Condition::GoldAtLeast((worst * cushion).ceil() as i64));
                self.start.doing([Action { when, ..step.clone() }, fallback.clone()])
            })
        };
        self.runner.run_all(&leaders.iter().flat_map(guarded).collect::<Vec<_>>());
    }
}

/// Whether it pays, but the horizon finds it with less gold than its pay comes to, since an attempt is under way.
fn has_gold_tied_up(tried: &Tried) -> bool {
    let earned = tried.pay_in_coin().map(|pay| pay.scaled(tried.mean(&Metric::Days) / 7.0));
    earned
        .zip(tried.get(&Metric::Gold))
        .is_some_and(|(earned, gold)| earned.mean > 0.0 && Confidence::Shown.above(earned.scaled(0.95), gold))
}
