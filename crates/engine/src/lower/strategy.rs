//! Lowers a strategy: which step starts next, when a trial finishes, and what happens when nothing can start.

use std::ops::Range;

use indexmap::IndexSet;

use super::background::{Background, Scheduler};
use super::builder::Label;
use super::campaign::Progress;
use super::picking::Way;
use super::time::Passing;
use super::{Detail, Lowered, Lowerer, Lowering};
use crate::play::Site;
use crate::program::{Demand, Expr, GOLD, Op, Operation, Program, Role, Value, Var};
use downtime_rules::language::syntax;
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::scenario::{Case, Step};

pub const YEAR: i64 = 364;
const LONGEST_HORIZON: i64 = 1000 * YEAR;
/// The wait when there is nothing to wait for, in days.
pub const FOR_EVER: Number = Number::whole(2 * LONGEST_HORIZON);

/// What lowering needs to know about the strategy as a whole.
#[derive(Default)]
pub struct StrategyState {
    pub horizon: Number,
    /// In gp a day.
    pub lifestyle: Number,
    pub detail: Detail,
    pub plays_best: bool,
    pub sites: Vec<Site>,
    pub counts: Vec<(Var, String)>,
    /// The step being lowered, with the options that were picked.
    pub way: String,
    /// Never set, but known to the builder wherever the clock is surely before the horizon.
    pub before_horizon: Var,
    /// The same wherever no time has passed in the attempt at hand.
    pub just_begun: Var,
    pub backgrounds: Vec<Background>,
    pub scheduler: Option<Scheduler>,
    pub campaign: Option<Progress>,
    /// Holds the time until a step that cannot start may be able to, or until a background step goes on.
    pub wait: Var,
    /// For each step, the code that decides whether it can start.
    starts: Vec<Range<usize>>,
    pub ineligible: Option<String>,
    /// How many branches that may not be taken lie around the rule being lowered.
    pub doubt: usize,
    /// Whether the step being lowered may have ended before the rule at hand.
    pub may_have_left: bool,
    /// Why a step may not start, and the variable that holds which reason applies.
    pub reasons: IndexSet<String>,
    pub reason: Var,
    step: String,
}

impl Lowerer<'_> {
    pub fn fixed_amount(&mut self, demand: Demand, expr: &syntax::Expr) -> Lowering<Number> {
        let value = Operation::Demand(demand)
            .apply(&[self.fixed(&self.resolve(expr))?])
            .map_err(|problem| problem.or_at(&expr.span))?;
        Ok(value.amount()?.number.clone())
    }

    fn settle_terms(&mut self, case: &Case, has_goal: bool) -> Lowering {
        let mut horizon = (case.horizon.as_ref())
            .map(|horizon| self.fixed_amount(Demand::Period, horizon).map(|days| (days, &horizon.span)))
            .transpose()?;
        if let Some(gold) = &case.character.gold {
            self.code.variables[GOLD].start = Value::Amount(Amount::gp(self.fixed_amount(Demand::Money, gold)?));
        }
        self.frame.at_start = false;
        self.make_lasting_numbers()?;
        if let Some(campaign) = &case.campaign {
            horizon = Some((self.begin_campaign(campaign)?, &campaign.downtime.span));
        }
        if let Some((_, span)) = horizon.as_ref().filter(|(days, _)| *days > Number::whole(LONGEST_HORIZON)) {
            return Err(Diagnostic::at(span, "this horizon is too far off").help("keep it to 1,000 years or less"));
        }
        self.plan.horizon = horizon.map_or(Number::whole(if has_goal { 100 * YEAR } else { YEAR }), |(days, _)| days);
        if let Some(lifestyle) = &case.prices.lifestyle {
            if !self.pure(&self.resolve(lifestyle))?.reads().is_empty() {
                return Err(Diagnostic::at(&lifestyle.span, "the cost of living cannot change during a trial")
                    .help("give a fixed amount, and charge the part that changes with `pay` in the activity"));
            }
            self.plan.lifestyle = match self.fixed(&self.resolve(lifestyle))? {
                Value::Amount(rate) if rate.dimension == downtime_rules::quantity::Dimension::RATE => rate.number,
                _ => self.fixed_amount(Demand::Money, lifestyle)?,
            };
        }
        Ok(())
    }

    pub fn strategy(&mut self, case: &Case) -> Lowering<Lowered> {
        let steps = &case.strategy.steps;
        let has_goal = case.strategy.until.is_some() || steps.iter().all(|step| step.times.is_some());
        for step in steps {
            self.check_character(self.library.book(self.step_activity(step)?))?;
        }
        self.settle_terms(case, has_goal)?;
        self.plan.plays_best = case.strategy.plays_best;
        let first_span = steps.first().map_or(self.code.span.clone(), |step| step.span.clone());
        let goal_span = case.strategy.until.as_ref().map_or(first_span.clone(), |until| until.span.clone());
        (self.plan.before_horizon, self.plan.reason) = (self.code.scratch(), self.code.scratch());
        self.plan.just_begun = self.code.scratch();
        let all_behind = steps.iter().all(|step| step.background);
        let reason = if all_behind { "every step runs in the background" } else { "every step has used its turns" };
        self.plan.reasons.insert(reason.into());
        let used: Vec<Var> = steps.iter().map(|_| self.code.scratch()).collect();
        let completed = self.code.variable(Role::Scratch, Value::Flag(false));
        self.plan.wait = self.code.variable(Role::Wait, Value::whole(0));

        self.code.span = first_span.clone();
        let (top, after_attempt, dispatch) = (self.code.here(), self.code.label(), self.code.label());
        let mut outcome = self.background_steps(case, &used, completed);
        let has_background = self.plan.scheduler.is_some();
        if has_background && has_goal {
            self.code.jump_if(Expr::Var(completed), after_attempt);
        }
        self.code.place(dispatch);
        self.code.span = first_span.clone();
        self.level_up_if(Operation::AT_LEAST);
        let running = self.code.label();
        self.code.jump_if(self.is_before_horizon(), running);
        self.out_of_time();
        self.code.place(running);
        self.code.know(self.plan.before_horizon, Some(Value::Flag(true)));
        self.code.set(self.plan.reason, Expr::whole(0));
        if !has_background {
            self.reset_wait();
        }

        let done = if has_background { top } else { after_attempt };
        outcome = outcome.and(self.next_step(case, &used, completed, done));
        self.code.span = first_span;
        self.idle(self.plan.scheduler.as_ref().map_or(top, |scheduler| scheduler.time_passed));
        self.return_from_background();

        self.code.place(after_attempt);
        self.code.forget_all();
        self.code.span = goal_span.clone();
        self.code.set(completed, Expr::Const(Value::Flag(false)));
        let (finished, unfinished) = (self.code.label(), self.code.label());
        match &case.strategy.until {
            Some(until) => {
                self.code.emit(Op::TestUntil);
                if let Some(last) = steps.last() {
                    self.frame.book = self.library.book(self.step_activity(last)?).clone();
                }
                outcome = outcome.and(self.condition(&self.resolve(until), finished, unfinished));
            }
            None if has_goal => {
                steps
                    .iter()
                    .zip(&used)
                    .for_each(|(step, &used)| self.code.jump_if(self.has_turns(step, used), unfinished));
                for background in &self.plan.backgrounds {
                    self.code.jump_if(Expr::Var(background.pause), unfinished);
                }
                self.code.jump(finished);
            }
            None => self.code.jump(unfinished),
        }
        self.code.place(finished);
        self.finish();
        self.code.place(unfinished);
        self.code.jump(dispatch);
        outcome?;

        let unchanged_stocks = self.choose_measures(case);
        let places = self.code.places();
        let mut program = Program {
            code: std::mem::take(&mut self.code.instructions),
            variables: std::mem::take(&mut self.code.variables),
            endings: std::mem::take(&mut self.code.endings),
            goal: goal_span,
            horizon: self.plan.horizon.to_f64(),
            lifestyle: self.plan.lifestyle.to_f64(),
            score: case.score().cloned(),
        };
        program.retarget(|label| places[label]);
        let waits = program.waits(&self.plan.starts, self.plan.wait, &self.plan.lifestyle);
        let accounts = self.accounts(&mut program);
        program.insert_before(waits.into_iter().chain(accounts));
        program.tidy();
        Ok(Lowered {
            program,
            counts: std::mem::take(&mut self.plan.counts),
            sites: std::mem::take(&mut self.plan.sites),
            sheets: self.holdings.sheets.values().cloned().collect(),
            known: Default::default(),
            ineligible: self.plan.ineligible.take(),
            has_goal,
            level_ends: self
                .plan
                .campaign
                .iter()
                .flat_map(|it| &it.ends)
                .map(|(level, day)| (*level, day.to_f64()))
                .collect(),
            unchanged_stocks,
            uses_up: self.sources.uses_up.iter().cloned().collect(),
            rulings: self.sources.rulings.values().cloned().collect(),
            stand_ins: self.sources.stand_ins.values().cloned().collect(),
        })
    }

    pub fn has_turns(&self, step: &Step, used: Var) -> Expr {
        let limit = step.times.map(|times| Expr::whole(times.min(Number::LARGEST as u64) as i64));
        limit.map_or(Expr::Const(Value::Flag(true)), |limit| self.apply(Operation::LESS, [Expr::Var(used), limit]))
    }

    /// Lowers an attempt at a step, or goes to `next` if it cannot start.
    pub fn step(&mut self, case: &Case, way: &Way, used: Var, next: Label) -> Lowering {
        let (index, step) = (way.index, &way.step);
        let (first_instruction, first_variable) = (self.code.instructions.len(), self.code.variables.len());
        self.code.span = step.span.clone();
        (self.plan.step, self.plan.way) = (step.activity.words(), way.in_words());
        self.plan.counts.push((used, format!("attempts to {}", self.plan.step)));
        (self.plan.doubt, self.plan.may_have_left) = (0, false);
        self.loops.clear();
        self.frame.book = self.library.book(self.step_activity(step)?).clone();
        self.code.jump_unless(self.has_turns(step, used), next);
        if let Some(when) = &step.when {
            let (holds, fails) = (self.code.label(), self.code.label());
            self.condition(&self.resolve(when), holds, fails)?;
            self.code.place(fails);
            // Of several projects that wait their turn, the first is what keeps the character idle.
            let waits_its_turn = |step: &Step| step.times.is_some() && step.when.is_some() && !step.background;
            if waits_its_turn(step) && case.strategy.steps[..index].iter().any(waits_its_turn) {
                self.code.jump_if(self.code.read(self.plan.reason), next);
            }
            self.refuse(format!("it waits for {}", when.span.text().trim_matches(['"', '\''])), next);
            self.code.place(holds);
        }
        self.step_attempt(step, next, |this| {
            if this.code.is_reachable() {
                this.plan.starts.push(first_instruction..this.code.instructions.len());
            }
            this.code.emit(Op::Begin(index));
            this.code.know(this.plan.just_begun, Some(Value::Flag(true)));
            for (option, value) in &way.picked {
                this.show_choice(option, &Expr::Const(Value::Label(Name::new(value))));
            }
            if step.times.is_some() {
                this.code.add(used, Expr::whole(1));
            }
            if case.strategy.steps.len() > 1 {
                let attempts = this.lasting(Role::Attempts(index), Value::whole(0));
                this.code.add(attempts, Expr::whole(1));
            }
        })?;
        if self.plan.scheduler.is_some() {
            // Whatever the attempt held would otherwise seem to matter while other steps run, and multiply the tables.
            let is_own = |var: &Var| matches!(self.code.variables[*var].role, Role::Local(_) | Role::Scratch);
            self.code.emit(Op::Clear((first_variable..self.code.variables.len()).filter(is_own).collect()));
        }
        Ok(())
    }

    /// Records why the step cannot start, and goes on to the next.
    pub fn refuse(&mut self, reason: String, next: Label) {
        if self.code.is_reachable() && self.background.is_none() {
            let (place, _) = self.plan.reasons.insert_full(format!("{} cannot start: {reason}", self.plan.step));
            self.code.set(self.plan.reason, Expr::whole(place as i64));
        }
        self.code.jump(next);
    }

    pub fn reset_wait(&mut self) {
        self.code.emit(Op::Set(self.plan.wait, Expr::days(FOR_EVER)));
    }

    /// Idles until a step may be able to start and then goes to `woken`, or else idles to the horizon.
    fn idle(&mut self, woken: Label) {
        self.loops.clear();
        self.wait_at_most_for_next_level();
        if !self.plan.backgrounds.is_empty() {
            self.code.emit(Op::Set(self.plan.wait, self.before_any_is_due(Expr::Var(self.plan.wait))));
        }
        for (place, reason) in self.plan.reasons.clone().into_iter().enumerate() {
            let (this_one, other) = (self.code.label(), self.code.label());
            let is_last = place + 1 == self.plan.reasons.len();
            let applies = self.apply(Operation::EQUAL, [self.code.read(self.plan.reason), Expr::whole(place as i64)]);
            self.code.branch(if is_last { Expr::whole(1) } else { applies }, this_one, other);
            self.code.place(this_one);
            if self.code.is_reachable() {
                let idle = Passing::Idle(self.lasting(Role::Idle(reason), Value::whole(0)));
                let (wait, for_ever) = (Expr::Var(self.plan.wait), self.code.label());
                self.code.jump_if(self.apply(Operation::EQUAL, [wait.clone(), Expr::days(FOR_EVER)]), for_ever);
                self.advance(wait, &idle);
                self.code.jump(woken);
                self.code.place(for_ever);
                self.end_at_horizon(&idle, None);
            }
            self.code.place(other);
        }
    }
}
