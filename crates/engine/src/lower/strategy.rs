//! Lowers a strategy: which step starts next, when a trial finishes, and what happens when nothing can start.

use indexmap::IndexSet;

use super::builder::Label;
use super::time::{Passing, days};
use super::{Detail, Lowered, Lowerer, Lowering};
use crate::program::{CLOCK, Demand, Ending, Expr, GOLD, Op, Operation, Program, Role, Value, Var};
use downtime_rules::language::Diagnostic;
use downtime_rules::language::syntax;
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::scenario::{Case, Step};

const YEAR: i64 = 364;
const LONGEST_HORIZON: i64 = 1000 * YEAR;

/// What lowering needs to know about the strategy as a whole.
#[derive(Default)]
pub struct Plan {
    pub horizon: Number,
    /// In gp a day.
    pub lifestyle: Number,
    pub detail: Detail,
    /// Never set, but known to the builder wherever the clock is surely before the horizon.
    pub before_horizon: Var,
    pub backgrounds: Vec<Background>,
    /// With background steps, a trial that is cut short goes here to settle them.
    pub closing: Option<Label>,
    pub ineligible: Option<String>,
    /// Whether a condition lowered since this was cleared could change while the character idles.
    pub waiting_may_help: bool,
    /// How many branches that may not be taken lie around the rule being lowered.
    pub doubt: usize,
    /// Whether the step being lowered may have ended before the rule at hand.
    pub may_have_left: bool,
    /// Why a step may not start, and the variable that holds which reason applies.
    reasons: IndexSet<String>,
    reason: Var,
    step: String,
}

/// A background step runs as a coroutine, which pauses until enough time has passed.
#[derive(Clone)]
pub struct Background {
    /// Which pause it is at, counted from 1, or 0 between attempts.
    pub resume: Var,
    /// Time that has passed and has not been used.
    pub credit: Var,
    pauses: Vec<Label>,
    settled: Label,
}

impl Lowerer<'_> {
    fn fixed_amount(&mut self, demand: Demand, expr: &syntax::Expr) -> Lowering<Number> {
        let value =
            Operation::Demand(demand).apply(&[self.fixed(expr)?]).map_err(|problem| problem.or_at(&expr.span))?;
        Ok(value.amount()?.number.clone())
    }

    fn settle_terms(&mut self, case: &Case, has_goal: bool) -> Lowering {
        self.plan.horizon = Number::whole(if has_goal { 100 * YEAR } else { YEAR });
        if let Some(horizon) = &case.horizon {
            self.plan.horizon = self.fixed_amount(Demand::Period, horizon)?;
            if self.plan.horizon > Number::whole(LONGEST_HORIZON) {
                return Err(
                    Diagnostic::at(&horizon.span, "this horizon is too far off").help("keep it to 1,000 years or less")
                );
            }
        }
        if let Some(gold) = &case.character.gold {
            self.code.variables[GOLD].start = Value::Amount(Amount::gp(self.fixed_amount(Demand::Money, gold)?));
        }
        if let Some(lifestyle) = &case.prices.lifestyle {
            self.plan.lifestyle = match self.fixed(lifestyle)? {
                Value::Amount(rate) if rate.dimension == downtime_rules::quantity::Dimension::RATE => rate.number,
                _ => self.fixed_amount(Demand::Money, lifestyle)?,
            };
        }
        self.at_start = false;
        Ok(())
    }

    pub fn strategy(&mut self, case: &Case) -> Lowering<Lowered> {
        let steps = &case.strategy.steps;
        let has_goal = case.strategy.until.is_some() || steps.iter().all(|step| step.times.is_some());
        for step in steps {
            self.check_character(&self.step_activity(step)?.0)?;
        }
        self.settle_terms(case, has_goal)?;
        let first_span = steps.first().map_or(self.code.span.clone(), |step| step.span.clone());
        let goal_span = case.strategy.until.as_ref().map_or(first_span.clone(), |until| until.span.clone());
        (self.plan.before_horizon, self.plan.reason) = (self.code.scratch(), self.code.scratch());
        self.plan.reasons.insert("every step has used its turns".into());
        let used: Vec<Var> = steps.iter().map(|_| self.code.scratch()).collect();
        let completed = self.code.scratch();
        for _ in steps.iter().filter(|step| step.background) {
            let (resume, credit, settled) = (self.code.scratch(), self.code.scratch(), self.code.label());
            self.plan.backgrounds.push(Background { resume, credit, pauses: Vec::new(), settled });
        }

        // One step's error may only mean that a later step has yet to say what it changes.
        let mut outcome = Ok(());
        self.code.span = first_span.clone();
        let (top, after_attempt, dispatch) = (self.code.here(), self.code.label(), self.code.label());
        let backgrounds = steps.iter().enumerate().filter(|(_, step)| step.background);
        for ((index, step), state) in backgrounds.zip(self.plan.backgrounds.clone()) {
            outcome = outcome.and(self.background_step(case, index, step, used[index], state, completed));
        }
        if !self.plan.backgrounds.is_empty() {
            self.plan.closing = Some(top);
            self.code.jump_if(Expr::Var(completed), after_attempt);
        }
        self.code.place(dispatch);
        self.code.span = first_span;
        let running = self.code.label();
        self.code.jump_if(self.apply(Operation::LESS, [Expr::Var(CLOCK), days(self.plan.horizon.clone())]), running);
        self.end_unfinished(&Passing::Busy(Number::ZERO), None);
        self.code.place(running);
        self.code.know(self.plan.before_horizon, Some(Value::Flag(true)));
        self.code.set(self.plan.reason, Expr::whole(0));

        let mut may_wake = !self.plan.backgrounds.is_empty();
        for (index, step) in steps.iter().enumerate().filter(|(_, step)| !step.background) {
            let next = self.code.label();
            self.plan.waiting_may_help = false;
            outcome = outcome
                .and(self.step(case, index, step, used[index], next, |this| may_wake |= this.plan.waiting_may_help));
            if self.plan.backgrounds.is_empty() {
                self.code.jump(after_attempt);
            } else {
                self.code.set(completed, Expr::Const(Value::Flag(true)));
                self.code.jump(top);
            }
            self.code.place(next);
        }
        self.idle(may_wake, top);

        self.code.place(after_attempt);
        self.code.forget_all();
        self.code.span = goal_span.clone();
        self.code.set(completed, Expr::Const(Value::Flag(false)));
        let (finished, unfinished) = (self.code.label(), self.code.label());
        match &case.strategy.until {
            Some(until) => {
                self.code.emit(Op::TestUntil);
                outcome = outcome.and(self.condition(until, finished, unfinished));
            }
            None if has_goal => {
                steps
                    .iter()
                    .zip(&used)
                    .for_each(|(step, &used)| self.code.jump_if(self.has_turns(step, used), unfinished));
                self.code.jump(finished);
            }
            None => self.code.jump(unfinished),
        }
        self.code.place(finished);
        self.end(Ending { finished: true, carried: Vec::new(), held_by: None });
        self.code.place(unfinished);
        self.code.jump(dispatch);
        outcome?;

        let places = self.code.places();
        let mut program = Program {
            code: std::mem::take(&mut self.code.instructions),
            variables: std::mem::take(&mut self.code.variables),
            endings: std::mem::take(&mut self.endings),
            goal: goal_span,
            horizon: self.plan.horizon.to_f64(),
            lifestyle: self.plan.lifestyle.to_f64(),
        };
        program.retarget(|label| places[label]);
        program.tidy();
        Ok(Lowered {
            program,
            ineligible: self.plan.ineligible.take(),
            has_goal,
            rulings: self.rulings.values().cloned().collect(),
            stand_ins: self.stand_ins.values().cloned().collect(),
        })
    }

    fn has_turns(&self, step: &Step, used: Var) -> Expr {
        let limit = step.times.map(|times| Expr::whole(times.min(Number::LARGEST as u64) as i64));
        limit.map_or(Expr::Const(Value::Flag(true)), |limit| self.apply(Operation::LESS, [Expr::Var(used), limit]))
    }

    /// Goes to `next` if the step cannot start. `begin` runs if it does.
    fn step(
        &mut self,
        case: &Case,
        index: usize,
        step: &Step,
        used: Var,
        next: Label,
        begin: impl FnOnce(&mut Self),
    ) -> Lowering {
        self.code.span = step.span.clone();
        self.plan.step = step.activity.words();
        (self.plan.doubt, self.plan.may_have_left) = (0, false);
        self.scales.clear();
        self.loops.clear();
        self.frame.book = self.step_activity(step)?.0;
        self.code.jump_unless(self.has_turns(step, used), next);
        if let Some(when) = &step.when {
            let (holds, fails) = (self.code.label(), self.code.label());
            self.condition(when, holds, fails)?;
            self.code.place(fails);
            self.refuse(format!("it waits for {}", when.span.text().trim_matches(['"', '\''])), next);
            self.code.place(holds);
        }
        self.step_attempt(step, next, |this| {
            begin(this);
            this.code.emit(Op::Begin(index));
            if step.times.is_some() {
                this.code.add(used, Expr::whole(1));
            }
            if case.strategy.steps.len() > 1 {
                let attempts = this.lasting(Role::Attempts(index), Value::whole(0));
                this.code.add(attempts, Expr::whole(1));
            }
        })
    }

    /// Records why the step cannot start, and goes on to the next.
    pub fn refuse(&mut self, reason: String, next: Label) {
        if self.code.is_reachable() && self.background.is_none() {
            let (place, _) = self.plan.reasons.insert_full(format!("{} cannot start: {reason}", self.plan.step));
            self.code.set(self.plan.reason, Expr::whole(place as i64));
        }
        self.code.jump(next);
    }

    /// Idles a day at a time if that may let a step start, and otherwise to the horizon.
    fn idle(&mut self, may_wake: bool, top: Label) {
        for (place, reason) in self.plan.reasons.clone().into_iter().enumerate() {
            let (this_one, other) = (self.code.label(), self.code.label());
            let is_last = place + 1 == self.plan.reasons.len();
            let applies = self.apply(Operation::EQUAL, [self.code.read(self.plan.reason), Expr::whole(place as i64)]);
            self.code.branch(if is_last { Expr::whole(1) } else { applies }, this_one, other);
            self.code.place(this_one);
            if self.code.is_reachable() {
                let idle = Passing::Idle(self.lasting(Role::Idle(reason), Value::whole(0)));
                if may_wake {
                    self.pass(days(Number::ONE), &idle);
                    self.code.jump(top);
                } else {
                    self.end_unfinished(&idle, None);
                }
            }
            self.code.place(other);
        }
    }

    fn background_step(
        &mut self,
        case: &Case,
        index: usize,
        step: &Step,
        used: Var,
        state: Background,
        completed: Var,
    ) -> Lowering {
        let (resuming, refused) = (self.code.label(), self.code.label());
        self.code.span = step.span.clone();
        self.code.jump_if(Expr::Var(state.resume), resuming);
        let fresh = self.code.here();
        self.background = Some(state.clone());
        let lowered = self.step(case, index, step, used, refused, |_| {});
        let pauses = self.background.take().map(|state| state.pauses).unwrap_or_default();
        lowered?;
        self.code.span = step.span.clone();
        self.code.set(completed, Expr::Const(Value::Flag(true)));
        self.code.jump(fresh);

        self.code.place(resuming);
        for (place, pause) in pauses.into_iter().enumerate() {
            self.code
                .jump_if(self.apply(Operation::EQUAL, [Expr::Var(state.resume), Expr::whole(place as i64 + 1)]), pause);
        }
        self.code.place(refused);
        self.code.set(state.resume, Expr::whole(0));
        self.code.set(state.credit, Expr::whole(0));
        self.code.place(state.settled);
        self.code.forget_all();
        Ok(())
    }

    /// Pauses the background step until this much time has passed.
    pub fn await_credit(&mut self, time: &Expr) {
        let Some(state) = self.background.as_mut().filter(|_| self.code.is_reachable()) else { return };
        state.pauses.push(self.code.here());
        let Background { resume, credit, settled, ref pauses } = *state;
        let (pause, passed) = (Expr::whole(pauses.len() as i64), self.code.label());
        self.code.jump_if(self.apply(Operation::AT_LEAST, [Expr::Var(credit), time.clone()]), passed);
        self.code.emit(Op::Set(resume, pause));
        self.code.jump(settled);
        self.code.place(passed);
        self.code.emit(Op::Add(credit, self.apply(Operation::Negate, [time.clone()])));
    }
}
