//! Lowers the end of a trial: at the horizon, or for pay, once the attempt that is under way there is over.

use super::Lowerer;
use super::strategy::YEAR;
use super::time::Passing;
use crate::program::{CLOCK, Ending, Expr, GOLD, Op, Operation, Program, Role, Value, Variable};
use downtime_rules::language::Span;
use downtime_rules::quantity::Number;

/// How to go on past the horizon. Nothing new starts there.
#[derive(Clone, Debug)]
pub struct Overtime {
    /// Whose attempt is played to its end: one of the background steps, or else the character's.
    pub background: Option<usize>,
    /// How far past the horizon a loop or a background step may run.
    pub years: i64,
    /// The loops and background steps that never end, and so are cut at the horizon after all.
    pub endless: Vec<Span>,
}

impl Overtime {
    pub fn days(&self) -> i64 {
        self.years * YEAR
    }
}

impl Lowerer<'_> {
    pub fn is_before_horizon(&self) -> Expr {
        self.apply(Operation::LESS, [Expr::Var(CLOCK), Expr::days(self.plan.horizon.clone())])
    }

    /// The day on which overtime cuts a loop or a background step, and whether that leaves it unfinished too soon.
    fn overtime_limit(&self, overtime: &Overtime, rule: &Span) -> (Number, Option<Span>) {
        if overtime.endless.contains(rule) {
            return (self.plan.horizon.clone(), None);
        }
        (&self.plan.horizon + &Number::whole(overtime.days()), Some(rule.clone()))
    }

    /// Ends the trial if the clock is at or past its last day, as `comparison` has it.
    pub fn cut_if(&mut self, comparison: Operation, passing: &Passing) {
        let is_idle = matches!(passing, Passing::Idle(_));
        let (last_day, cuts) = match (&self.plan.detail.overtime, self.loops.first()) {
            (Some(Overtime { background: Some(_), .. }), _) => return,
            _ if is_idle => (self.plan.horizon.clone(), None),
            (None, outermost) => (self.plan.horizon.clone(), Some(outermost.unwrap_or(&self.code.span).clone())),
            (Some(overtime), Some(outermost)) => self.overtime_limit(overtime, outermost),
            (Some(_), None) => return,
        };
        let on = self.code.label();
        self.code.jump_unless(self.apply(comparison, [Expr::Var(CLOCK), Expr::days(last_day)]), on);
        self.end_at_horizon(passing, cuts);
        self.code.place(on);
    }

    /// Ends an unfinished trial. `cuts` is the rule that the character is part-way through.
    pub fn end_at_horizon(&mut self, passing: &Passing, cuts: Option<Span>) {
        let carried = self.rates(passing).into_iter().map(|(var, rate)| (var, rate.number.to_f64())).collect();
        let held_by = self.loops.last().filter(|_| cuts.is_some()).cloned();
        let ending = Ending { finished: false, carried, held_by, cuts };
        if ending.cuts.is_some() && self.plan.detail.overtime.is_some() {
            // Its clock stands, which shows how many trials ran out of overtime.
            return self.end(Ending { finished: true, carried: Vec::new(), ..ending });
        }
        if ending.cuts.is_none() && self.plan.detail.overtime.is_none() {
            for place in 0..self.plan.backgrounds.len() {
                let (background, on) = (&self.plan.backgrounds[place], self.code.label());
                self.code.jump_unless(Expr::Var(background.pause), on);
                self.end(Ending { cuts: Some(background.span.clone()), ..ending.clone() });
                self.code.place(on);
            }
        }
        self.end(ending);
    }

    /// Ends the trial at whatever time the clock shows.
    pub fn finish(&mut self) {
        self.play_out_campaign();
        self.end_finished();
    }

    pub fn end_finished(&mut self) {
        self.end(Ending { finished: true, carried: Vec::new(), held_by: None, cuts: None });
    }

    fn end(&mut self, ending: Ending) {
        self.revalue_stock();
        self.add_growth();
        self.code.emit(Op::End(self.code.endings.len()));
        self.code.endings.push(ending);
    }

    /// The character is between attempts, and it is too late to start another.
    pub fn out_of_time(&mut self) {
        let resting = Passing::Busy(Number::ZERO);
        match (&self.plan.detail.overtime, &self.plan.scheduler) {
            (None, _) => self.end_at_horizon(&resting, None),
            (Some(Overtime { background: Some(_), .. }), Some(scheduler)) => {
                let time_passed = scheduler.time_passed;
                let time = self.copy(self.before_any_is_due(Expr::Var(self.plan.wait)));
                self.advance(time, &resting);
                self.code.jump(time_passed);
            }
            (Some(_), _) => self.finish(),
        }
    }

    /// After time has passed: ends a background step's overtime if it had no attempt under way, or has run too long.
    pub fn limit_background_overtime(&mut self) {
        let Some(overtime @ Overtime { background: Some(place), .. }) = &self.plan.detail.overtime else { return };
        let background = &self.plan.backgrounds[*place];
        let limits = [self.overtime_limit(overtime, &background.span), (self.plan.horizon.clone(), None)];
        let [busy, free, on] = [(); 3].map(|()| self.code.label());
        self.code.branch(Expr::Var(background.pause), busy, free);
        for (label, (last_day, cuts)) in [busy, free].into_iter().zip(limits) {
            self.code.place(label);
            self.code.jump_unless(self.apply(Operation::GREATER, [Expr::Var(CLOCK), Expr::days(last_day)]), on);
            self.end_at_horizon(&Passing::Busy(Number::ZERO), cuts);
        }
        self.code.place(on);
    }

    /// Ends a background step's overtime once its last attempt is over.
    pub fn end_background_overtime(&mut self) {
        let Some(Overtime { background: Some(place), .. }) = self.plan.detail.overtime else { return };
        let on = self.code.label();
        self.code.jump_if(Expr::Var(self.plan.backgrounds[place].pause), on);
        self.code.jump_if(self.is_before_horizon(), on);
        self.finish();
        self.code.place(on);
    }

    /// Makes a program with overtime report only what has a weekly rate. Beside background steps, it also counts the takings of
    /// whoever is played out apart from the others', since each stops at a different time. Returns the operations to
    /// insert for that.
    pub fn accounts(&self, program: &mut Program) -> Vec<(usize, Op)> {
        let mut ops = Vec::new();
        let Some(overtime) = &self.plan.detail.overtime else { return ops };
        for var in 0..program.variables.len() {
            program.variables[var].is_output &= match program.variables[var].role {
                Role::Clock | Role::Gold | Role::Worth | Role::LessLoot => true,
                Role::Possession(_) => self.plan.backgrounds.is_empty(),
                _ => self.plan.backgrounds.is_empty() && program.is_score(var),
            };
        }
        if self.plan.backgrounds.is_empty() {
            return ops;
        }
        let is_own =
            |at: usize| self.plan.backgrounds.iter().position(|it| it.code.contains(&at)) == overtime.background;
        let [worth, loot] =
            [Role::Worth, Role::LessLoot].map(|role| program.variables.iter().position(|it| it.role == role));
        let (takings, amount) = (program.variables.len(), program.variables.len() + 1);
        program.variables.extend([Role::Takings, Role::Scratch].map(|role| Variable::new(role, Value::whole(0))));
        for (at, instruction) in program.code.iter_mut().enumerate() {
            match &mut instruction.op {
                Op::Add(var, value) if (*var == GOLD || Some(*var) == loot) && is_own(at) => {
                    ops.push((at, Op::Set(amount, std::mem::replace(value, Expr::Var(amount)))));
                    ops.push((at, Op::Add(takings, Expr::Var(amount))));
                }
                Op::Add(var, value) if Some(*var) == worth && !is_own(at) => *value = Expr::whole(0),
                _ => {}
            }
        }
        // The cost of living is the character's.
        for ending in program.endings.iter_mut().filter(|ending| !ending.finished && overtime.background.is_none()) {
            ending.carried.push((takings, -program.lifestyle));
        }
        ops
    }
}
