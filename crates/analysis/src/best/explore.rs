//! The strategies that are tried: the scenario's own, single activities, chains, deadlines and thresholds on the purse.

use indexmap::IndexMap;

use super::aim::Aim;
use super::sought::Sought;
use crate::economy::Mix;
use crate::run::{Approach, downtime_gold};
use crate::thresholds::Confidence;
use crate::{Action, ActivityInfo, Breadth, ByFigure, Condition, Metric, OpenOption, Runner, Tried, Variant, pairs};
use downtime_engine::{Figures, parallel};
use downtime_rules::rulebook::Input;
use downtime_rules::scenario::Strategy;

/// How many of the leading strategies are given thresholds or deadlines.
const LEADERS: usize = 4;
/// The most strategies that are spent on the pairs of one activity's listed options.
const MOST_PAIRS: usize = 40;
/// At how many of a campaign's levels a change of play is tried.
const MOST_SWITCHES: usize = 10;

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
    /// `written` are the scenario's own strategies. Returns the way to earn when nothing better can start.
    pub fn explore(&self, written: &[Strategy], chains: &[Mix]) -> Option<Action> {
        let mains = Vec::from_iter(self.activities.iter().filter(|it| self.aim.is_served_by(it, self.activities)));
        let alone = self.each(&mains, |this, main| (*main, this.alone(main)));
        let fallback = self.fallback();
        let saving = fallback.as_ref().filter(|_| self.may_run_short());
        self.each(&mains, |this, main| {
            if saving.is_some_and(|other| !other.is_same_activity(&main.usual)) {
                this.climb(&this.start.doing([main.usual.clone()]), saving);
            }
        });
        self.each(chains, |this, mix| {
            let steps = mix.steps();
            let links = Vec::from_iter(steps.iter().filter_map(|step| self.activity(step)));
            this.runner.run(&this.start.doing(steps.clone()).or_else(saving));
            // The options that pay in the long run may not suit the horizon or the purse.
            let open =
                |(step, link): (&Action, &&ActivityInfo)| Action { when: step.when.clone(), ..link.usual.clone() };
            let chain = this.start.chaining(steps.iter().zip(&links).map(open));
            this.climb(&chain, saving);
            this.stop_in_time(&chain, fallback.as_ref());
        });
        self.each(&alone, |this, (main, alone)| {
            this.grow(alone, fallback.as_ref(), false);
            if has_gold_tied_up(alone) {
                this.stop_in_time(&this.start.doing([main.usual.clone()]), fallback.as_ref());
            }
        });
        for strategy in written {
            let steps = Vec::from_iter(strategy.steps.iter().map(|step| Action::of(step, self.start.library())));
            if strategy.plays_best {
                self.runner.run(&self.start.playing_best(strategy.may_stop).doing(steps.clone()));
            }
            // A step that never starts would keep the strategy out of the ranking.
            let tried = self.runner.run(&self.start.doing(steps.clone()));
            let used: Vec<_> =
                (0..steps.len()).filter(|&step| tried.started(step)).map(|it| steps[it].clone()).collect();
            if !used.is_empty() {
                let used = self.start.doing(used);
                self.runner.run(&used);
                if used.steps.iter().all(|step| step.times.is_some()) {
                    self.runner.run(&used.or_else(fallback.as_ref()));
                }
            }
        }
        if let Some(fallback) = fallback.as_ref().filter(|_| self.has_purse() || self.aim.most_risk.is_some()) {
            self.thresholds(fallback);
        }
        self.switches();
        fallback
    }

    /// All that has been tried to this horizon, best first.
    pub fn ranked(&self) -> Vec<Tried> {
        self.aim.ranked(self.runner.tried().into_iter().filter(|it| it.variant.weeks == self.start.weeks).collect())
    }

    pub fn activity(&self, step: &Action) -> Option<&ActivityInfo<'_>> {
        self.activities.iter().find(|it| it.usual.is_same_activity(step))
    }

    /// A gain that is smaller than its own error is not taken.
    pub fn better(&self, held: Tried, next: Tried) -> Tried {
        held.or_better(next, &|tried| self.aim.score(tried))
    }

    /// An activity by itself. Two options that pay only together would be missed by changing one at a time.
    fn alone(&self, main: &ActivityInfo) -> Tried {
        let start = self.start.doing([main.usual.clone()]);
        let options = OpenOption::all(&start, Breadth::Bold);
        let best = self.climb_over(&start, &options);
        let paired = self.runner.run_all(&pairs(&start, &options, MOST_PAIRS));
        match paired.into_iter().fold(best.clone(), |held, next| self.better(held, next)) {
            leader if leader.variant == best.variant => best,
            leader => self.climb_over(&leader.variant, &options),
        }
    }

    /// Whether there may be times when the best step cannot start, for want of gold or of a level.
    pub fn may_run_short(&self) -> bool {
        self.has_purse() || self.start.base().campaign.is_some()
    }

    /// Explores from each item at once. What they try is remembered in their order, however the threads finish.
    pub fn each<T: Sync, U: Send>(&self, items: &[T], explore: impl Fn(&Explorer, &T) -> U + Sync) -> Vec<U> {
        let done = parallel::each(items, |item| {
            let (runner, long_run) = (self.runner.branch(), self.long_run.branch());
            let found =
                explore(&Explorer { runner: &runner, long_run: &long_run, start: self.start.clone(), ..*self }, item);
            (found, runner, long_run)
        });
        let merged = |(found, runner, long_run)| {
            self.runner.merge(runner);
            self.long_run.merge(long_run);
            found
        };
        done.into_iter().map(merged).collect()
    }

    fn has_purse(&self) -> bool {
        self.start.base().character.gold.is_some()
    }

    /// The `last` step keeps its options.
    fn climb(&self, variant: &Variant, last: Option<&Action>) -> Tried {
        self.climb_over(&variant.or_else(last), &OpenOption::all(variant, Breadth::Bold))
    }

    pub fn climb_over(&self, variant: &Variant, options: &[OpenOption]) -> Tried {
        self.runner.climb(variant, options, &|tried| self.aim.score(tried))
    }

    /// The way to earn when nothing better can start: the richest that is not seen to cost anything, or else the richest.
    fn fallback(&self) -> Option<Action> {
        let incomes = Vec::from_iter(self.activities.iter().filter(|it| it.is_income()));
        // A loss too rare for a sample to show does not count against it.
        let sampler = self.long_run.with_approach(Approach::Sample);
        let best = self.each(&incomes, |this, income| {
            let start = this.on_credit.doing([income.shortest_for_pay()]);
            sampler.run(&this.long_run.at_best(&start, &Tried::pay_in_coin).variant)
        });
        let is_safe = |tried: &Tried| {
            let is_spared = self.aim.risk_of.is_none() || self.aim.risk(tried).is_some_and(|risk| risk.p == 0.0);
            is_spared && tried.figures().is_some_and(|figures| figures.gold.min >= 0.0)
        };
        let rated =
            best.into_iter().filter(|it| !it.idles()).filter_map(|it| Some((is_safe(&it), it.pay_in_coin()?.mean, it)));
        let (.., best) =
            rated.filter(|(_, pay, _)| *pay > 0.0).max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        Some(Action { times: None, ..best.variant.steps[0].clone() })
    }

    /// Work that the horizon cuts short is paid for and lost. So find the options that pay in the long run, and try
    /// them with a last day for starting.
    fn stop_in_time(&self, variant: &Variant, fallback: Option<&Action>) {
        let horizon = self.runner.run(variant).result().map(|result| result.horizon);
        let Some(horizon) = horizon.filter(|_| matches!(self.aim.sought, Sought::Gold)) else { return };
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

    /// In a campaign, one leading way of playing up to some level, and another from then on.
    fn switches(&self) {
        let Some(campaign) = &self.start.base().campaign else { return };
        let mut ways: Vec<Action> = Vec::new();
        for tried in self.aim.ranked(self.runner.tried()) {
            let first = &tried.variant.steps[0];
            let alike = ways.iter().filter(|other| other.is_same_activity(first)).count();
            let stands_alone = tried.variant.steps.iter().all(|step| !step.supplies);
            if stands_alone
                && first.when.is_none()
                && first.times.is_none()
                && !ways.contains(first)
                && alike < LEADERS - 1
            {
                ways.push(first.clone());
            }
        }
        ways.truncate(LEADERS);
        let later = campaign.levels.clone().skip(1);
        let levels = Vec::from_iter(later.clone().step_by(later.count().div_ceil(MOST_SWITCHES).max(1)));
        let pairs = ways.iter().flat_map(|late| ways.iter().filter(move |it| *it != late).map(move |it| (late, it)));
        let switched = pairs.flat_map(|(late, early)| {
            levels.iter().map(|&level| {
                let when = Some(Condition::LevelAtLeast(level.into()));
                self.start.doing([Action { when, ..late.clone() }, early.clone()])
            })
        });
        self.runner.run_all(&Vec::from_iter(switched));
    }

    /// Takes a risk, or puts the purse to work, only with so much in hand, and otherwise earns a living.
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
                let is_a_bet = |it: &&Figures| {
                    it.gold.min < 0.0 && (it.gold.max > 0.0 || !matches!(self.aim.sought, Sought::Gold))
                };
                // What grows with the purse overtakes a living somewhere on the way to what that living saves.
                let savings = || self.runner.run(&self.start.doing([fallback.clone()])).mean(&Metric::Gold) / 4.0;
                let reads_purse = self.activity(first).is_some_and(|it| it.reads(Input::Purse));
                let worst = once.figures().filter(is_a_bet).map(|it| -it.gold.min);
                leaders.extend(worst.or_else(|| reads_purse.then(savings)).map(|amount| (first.clone(), amount)));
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
        .zip(tried.figures().map(|figures| downtime_gold(figures).estimate()))
        .is_some_and(|(earned, gold)| earned.mean > 0.0 && Confidence::Shown.above(earned.scaled(0.95), gold))
}
