//! The strategies that are tried: the scenario's own, single activities, chains, preparations and thresholds.

use indexmap::IndexMap;

use super::aim::Aim;
use super::sought::Sought;
use crate::economy::Mix;
use crate::run::{Approach, downtime_gold};
use crate::thresholds::Confidence;
use crate::{Action, ActivityInfo, Breadth, ByFigure, Condition, Metric, OpenOption, Runner, Tried, Variant};
use downtime_engine::{Figures, parallel};

/// How many of the leading strategies are given thresholds or deadlines.
const LEADERS: usize = 4;
/// How many lengths of a preparation are tried, from one attempt.
const MOST_DOUBLINGS: usize = 8;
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
    /// `written` are the scenario's own strategies.
    pub fn explore(&self, written: &[Vec<Action>], chains: &[Mix]) {
        let mains = Vec::from_iter(self.activities.iter().filter(|it| self.aim.is_served_by(it, self.activities)));
        let alone = self.each(&mains, |this, main| (*main, this.climb(&this.start.doing([main.usual.clone()]), None)));
        let fallback = self.fallback();
        let saving = fallback.as_ref().filter(|_| self.has_purse() || self.start.base().campaign.is_some());
        self.each(&mains, |this, main| {
            if saving.is_some_and(|other| !other.is_same_activity(&main.usual)) {
                this.climb(&this.start.doing([main.usual.clone()]), saving);
            }
        });
        self.each(chains, |this, mix| {
            let steps = mix.steps();
            let link = |step: &Action| self.activities.iter().find(|it| it.usual.is_same_activity(step));
            let links = Vec::from_iter(steps.iter().filter_map(link));
            this.improve(&links, saving);
            this.runner.run(&this.start.doing(steps.clone()).or_else(saving));
            // The options that pay in the long run may not suit the horizon or the purse.
            let open =
                |(step, link): (&Action, &&ActivityInfo)| Action { when: step.when.clone(), ..link.usual.clone() };
            let chain = this.start.chaining(steps.iter().zip(&links).map(open));
            this.climb(&chain, saving);
            this.stop_in_time(&chain, fallback.as_ref());
        });
        self.each(&alone, |this, (main, alone)| {
            let is_barred = alone.figures().is_none();
            for first in self.activities.iter().filter(|it| it.equips(main) || (is_barred && it.teaches_for(main))) {
                this.prepare(first, main, alone, fallback.as_ref());
            }
            this.improve(&[main], saving);
            if has_gold_tied_up(alone) {
                this.stop_in_time(&this.start.doing([main.usual.clone()]), fallback.as_ref());
            }
        });
        for steps in written {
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
        if let Some(fallback) = fallback.filter(|_| self.has_purse() || self.aim.most_risk.is_some()) {
            self.thresholds(&fallback);
        }
        self.switches();
    }

    /// Explores from each item at once. What they try is remembered in their order, however the threads finish.
    fn each<T: Sync, U: Send>(&self, items: &[T], explore: impl Fn(&Explorer, &T) -> U + Sync) -> Vec<U> {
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

    fn climb_over(&self, variant: &Variant, options: &[OpenOption]) -> Tried {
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

    /// Tries each activity that changes something which a chain reads, as study does a skill or rest does stress.
    fn improve(&self, chain: &[&ActivityInfo], last: Option<&Action>) {
        let main = self.start.chaining(chain.iter().map(|link| link.usual.clone()));
        let is_outside = |step: &Action| main.steps.iter().all(|link| !link.is_same_activity(step));
        let helps = |it: &&ActivityInfo| chain.iter().any(|link| it.affects(link, self.aim.sought.figure().is_some()));
        let helpers = Vec::from_iter(self.activities.iter().filter(|it| is_outside(&it.usual)).filter(helps));
        self.each(&helpers, |this, helper| {
            this.help(&helper.usual, &main, last.filter(|it| is_outside(it) && !it.is_same_activity(&helper.usual)))
        });
    }

    /// The `helper` is done whenever `main` cannot start, or else first, for twice as long each time while that helps.
    fn help(&self, helper: &Action, main: &Variant, last: Option<&Action>) {
        if self.may_wait(main) {
            self.climb(&main.or_else(Some(helper)), last);
        }
        let both = main.doing([helper.once()].into_iter().chain(main.steps.clone()));
        let options = OpenOption::all(&both, Breadth::Bold);
        let (mut best, mut leader) = (None, both.or_else(last));
        for times in std::iter::successors(Some(1), |times| Some(2 * times)).take(MOST_DOUBLINGS) {
            // The best options change little from one length to the next, so each climb starts where the last ended.
            leader.steps[0].times = Some(times);
            let tried = self.climb_over(&leader, &options);
            let score = self.aim.score(&tried);
            if best.zip(score).is_some_and(|(best, score)| Confidence::Shown.above(best, score)) {
                // The peak lies below this, and perhaps between two doublings.
                let between = |times| {
                    let mut variant = tried.variant.clone();
                    variant.steps[0].times = Some(times);
                    variant
                };
                let step = (times as usize / 16).max(1);
                self.runner.run_all(&Vec::from_iter((times / 4 + 1..times).step_by(step).map(between)));
                break;
            }
            (best, leader) = (score.or(best), tried.variant);
        }
    }

    /// Whether these activities may leave time for another: they have not been tried alone, or were held up.
    fn may_wait(&self, main: &Variant) -> bool {
        let mut alone = self.runner.tried();
        alone.retain(|it| it.variant.weeks == main.weeks && it.variant.activities() == main.activities());
        alone.is_empty() || alone.iter().any(Tried::idles)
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
                let is_a_bet = |it: &&Figures| {
                    it.gold.min < 0.0 && (it.gold.max > 0.0 || !matches!(self.aim.sought, Sought::Gold))
                };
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
        .zip(tried.figures().map(|figures| downtime_gold(figures).estimate()))
        .is_some_and(|(earned, gold)| earned.mean > 0.0 && Confidence::Shown.above(earned.scaled(0.95), gold))
}
