//! The strategies that are tried: single activities, chains, preparations and thresholds.

use indexmap::IndexMap;

use super::aim::Aim;
use crate::search::{Bench, Daring, Dial, Move, Plan, Pursuit, Tried, chains};
use downtime_engine::Figures;
use downtime_engine::stats::{Estimate, sort_by_figure};

/// How many of the leading plans are given thresholds or deadlines.
const LEADERS: usize = 4;

pub(super) struct Explorer<'a> {
    pub bench: &'a Bench<'a>,
    /// The same character with no goal and no purse, to find what pays in the long run.
    pub on_credit: &'a Bench<'a>,
    pub pursuits: &'a [Pursuit<'a>],
    pub aim: &'a Aim,
    pub weeks: Option<u32>,
}

impl Explorer<'_> {
    pub fn explore(&self) {
        let alone: Vec<Option<Tried>> = self
            .pursuits
            .iter()
            .map(|it| self.counts(it).then(|| self.climb(&self.plan([it.usual.clone()]))))
            .collect();
        let living = self.living();
        let has_purse = self.bench.case.character.gold.is_some();
        let saving = living.as_ref().filter(|_| has_purse);
        for pursuit in self.pursuits.iter().filter(|it| self.counts(it) && has_purse) {
            if saving.is_some_and(|saving| !saving.is_same_activity(&pursuit.usual)) {
                self.climb_then(&self.plan([pursuit.usual.clone()]), saving);
            }
        }
        for chain in chains(self.pursuits, |last| self.counts(last)) {
            let chain = Plan::chain(chain.iter().map(|link| link.usual.clone())).lasting(self.weeks);
            self.climb_then(&chain, saving);
            if !self.aim.has_goal {
                self.stop_in_time(&chain, living.as_ref());
            }
        }
        for (main, alone) in self.pursuits.iter().zip(&alone).filter_map(|(it, alone)| Some((it, alone.as_ref()?))) {
            let is_barred = alone.figures().is_none();
            for first in self.pursuits.iter().filter(|it| it.equips(main) || (is_barred && it.teaches_for(main))) {
                self.prepare(first, main, alone, living.as_ref());
            }
        }
        if let Some(living) = living.filter(|_| has_purse || self.aim.most_risk.is_some()) {
            self.thresholds(&living);
        }
    }

    fn counts(&self, pursuit: &Pursuit) -> bool {
        self.aim.has_goal || pursuit.earns()
    }

    fn plan(&self, steps: impl IntoIterator<Item = Move>) -> Plan {
        Plan::of(steps).lasting(self.weeks)
    }

    fn dials(&self, plan: &Plan) -> Vec<Dial> {
        Dial::all(plan, &self.bench.case, Daring::Bold)
    }

    fn climb(&self, plan: &Plan) -> Tried {
        self.climb_then(plan, None)
    }

    /// The last step keeps its options.
    fn climb_then(&self, plan: &Plan, last: Option<&Move>) -> Tried {
        self.bench.climb(&plan.or_else(last), &self.dials(plan), &|tried| self.aim.score(tried))
    }

    /// The way to earn when nothing better can start: the richest that never costs anything, or else the richest.
    fn living(&self) -> Option<Move> {
        let incomes = self.pursuits.iter().filter(|it| it.is_income());
        let best: Vec<Tried> = incomes.map(|it| self.on_credit.best_rate(&it.steady())).collect();
        let is_safe = |figures: &Figures| {
            figures.gold.min >= 0.0 && (self.aim.risk_of.is_none() || self.aim.risk(figures).p == 0.0)
        };
        let rated = best.iter().filter_map(|it| Some((is_safe(it.figures()?), it.rate()?.mean, &it.plan.steps[0])));
        let (.., step) =
            rated.filter(|(_, rate, _)| *rate > 0.0).max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        Some(Move { times: None, ..step.clone() })
    }

    /// A project that the horizon cuts short is paid for and lost. So find the chains that pay in the long run, and
    /// try them with a last day for starting.
    fn stop_in_time(&self, chain: &Plan, living: Option<&Move>) {
        let Some(horizon) = self.bench.run(chain).result.ok().map(|result| result.horizon) else { return };
        let long = chain.clone().lasting(Some(((horizon / 7.0) as u32).clamp(52, 2600) * 20));
        let round =
            |tried: &Tried| Some(tried.busy()?.days.mean / tried.busy()?.attempts.first().filter(|n| **n > 0.0)?);
        let takings = |tried: &Tried| Some(tried.rate()?.scaled((horizon / round(tried)?).floor() * round(tried)?));
        self.on_credit.climb(&long, &Dial::all(&long, &self.on_credit.case, Daring::Modest), &takings);
        let is_this_chain = |tried: &Tried| tried.plan.weeks == long.weeks && tried.plan.family() == long.family();
        let mut paying: Vec<(Estimate, Tried)> = (self.on_credit.tried().into_iter().filter(is_this_chain))
            .filter_map(|tried| Some((takings(&tried).filter(|gold| gold.mean > 0.0)?, tried)))
            .collect();
        sort_by_figure(&mut paying, |(it, _)| -it.mean);
        let with_deadline = |tried: &Tried, margin: f64| {
            let mut plan = tried.plan.clone().lasting(None);
            let last_day = (horizon - round(tried)? * margin).max(0.0).floor();
            plan.steps.last_mut()?.when = Some(format!("elapsed <= {last_day} days"));
            Some(plan.or_else(living))
        };
        let leaders = paying.iter().take(LEADERS);
        let plans = leaders.flat_map(|(_, tried)| [0.9, 1.0, 1.3].map(|margin| with_deadline(tried, margin)));
        self.bench.run_all(&plans.flatten().collect::<Vec<_>>());
    }

    /// One attempt at `first`, such as buying a tool or opening a shop, and then `main`.
    fn prepare(&self, first: &Pursuit, main: &Pursuit, alone: &Tried, living: Option<&Move>) {
        let living = living.filter(|living| !living.is_same_activity(&main.usual));
        let background = main.runs_itself() && living.is_some();
        let last = living.filter(|_| background || self.bench.case.character.gold.is_some());
        let start = self.plan([first.usual.clone().once()]);
        let plan = start.or_else(Some(&Move { background, ..alone.plan.steps[0].clone() })).or_else(last);
        let prepared = self.bench.climb(&plan, &self.dials(&start), &|tried| self.aim.score(tried));
        let [before, after] = [alone, &prepared].map(|tried| self.aim.score(tried).map(|score| score.mean));
        if before.is_none() || after > before {
            let main = Move { background, ..main.usual.clone() };
            let settled = self.dials(&start);
            let plan = self.plan([prepared.plan.steps[0].clone(), main]);
            let mut dials = self.dials(&plan);
            dials.retain(|dial| settled.iter().all(|other| other.name != dial.name));
            self.bench.climb(&plan.or_else(last), &dials, &|tried| self.aim.score(tried));
        }
    }

    /// Takes a risk only with so much in hand, and otherwise earns a living.
    fn thresholds(&self, living: &Move) {
        let heedless = Aim { most_risk: None, ..self.aim.clone() };
        let mut leaders: IndexMap<Move, f64> = IndexMap::new();
        for tried in heedless.ranked(self.bench.tried()).iter().filter(|tried| tried.plan.weeks == self.weeks) {
            let (first, rest) = (&tried.plan.steps[0], &tried.plan.steps[1..]);
            let is_simple = first.when.is_none()
                && first.times.is_none()
                && rest.iter().all(|step| step == living)
                && !first.is_same_activity(living);
            let kin = leaders.keys().filter(|other| other.is_same_activity(first)).count();
            if is_simple && kin < LEADERS / 2 && leaders.len() < LEADERS {
                let once = self.on_credit.run(&Plan::of([first.clone().once()]));
                let is_a_bet = |it: &&Figures| it.gold.min < 0.0 && (it.gold.max > 0.0 || self.aim.has_goal);
                leaders.extend(once.figures().filter(is_a_bet).map(|it| (first.clone(), -it.gold.min)));
            }
        }
        let guarded = |(step, worst): (&Move, &f64)| {
            [0.5, 1.0, 2.0, 4.0, 8.0].map(|cushion| {
                let when = Some(format!("gold >= {} gp", (worst * cushion).ceil()));
                self.plan([Move { when, ..step.clone() }, living.clone()])
            })
        };
        self.bench.run_all(&leaders.iter().flat_map(guarded).collect::<Vec<_>>());
    }
}
