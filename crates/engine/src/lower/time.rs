//! Lowers the passing of time, and stops the clock at the horizon.

use super::{Lowerer, Lowering};
use crate::program::{CLOCK, Demand, Ending, Expr, GOLD, Op, Operation, Role, Value, Var};
use downtime_rules::language::syntax::{self, Block, Scaled};
use downtime_rules::language::{Name, Span};
use downtime_rules::quantity::{Amount, Dimension, Number};

pub fn days(number: Number) -> Expr {
    Expr::Const(Value::Amount(Amount::days(number)))
}

/// The days off come at the end of each week, so a known stretch has none until it is that long.
fn share_worked(time: &Expr, weekly: Number) -> Number {
    let Some(Value::Amount(Amount { number: days, .. })) = time.constant() else { return weekly };
    let week = Number::whole(7);
    let in_weeks = &(days * &Number::fraction(1, 7)).floor() * &week;
    let worked = &(&in_weeks * &weekly) + &(days - &in_weeks).min(&weekly * &week);
    worked.checked_div(days).unwrap_or(weekly)
}

/// How a stretch of time is counted, besides on the clock.
#[derive(Clone)]
pub enum Passing {
    /// This share of it is work.
    Busy(Number),
    Idle(Var),
}

impl Lowerer<'_> {
    pub fn spend(
        &mut self,
        time: &syntax::Expr,
        cost: Option<&syntax::Expr>,
        worked: bool,
        every: Option<&(syntax::Expr, Block)>,
    ) -> Lowering {
        let kind = if worked { Scaled::Spend } else { Scaled::Wait };
        let time = self.demand(Demand::Time, time)?;
        let time = self.scaled(kind, Demand::Time, time)?;
        let taken = if time.constant().is_some() { time } else { self.copy(time) };
        let weekly =
            self.attempt.as_ref().filter(|_| worked).map_or(Number::ZERO, |attempt| attempt.work_share.clone());
        let share = share_worked(&taken, weekly);
        let price = self.price(cost)?;
        if self.rehearsal.is_some() {
            self.owe(price);
            if !taken.is_zero() {
                self.start_now();
            }
            return Ok(());
        }
        self.begin_stretch(&taken);
        self.pay(price);

        let Some((period, body)) = every else {
            self.pass(taken, &Passing::Busy(share));
            return Ok(());
        };
        let period = self.demand(Demand::Period, period)?;
        let (period, span) = (self.hold(period), self.code.span.clone());
        if !taken.is_zero()
            && self.apply(Operation::AT_MOST, [taken.clone(), period.clone()]).constant() == Some(&Value::Flag(true))
        {
            self.block(body)?;
            self.code.span = span;
            self.pass(taken, &Passing::Busy(share));
            return Ok(());
        }
        let left = self.code.scratch();
        self.code.emit(Op::Set(left, taken));
        // This loop always ends, so it is never what holds a trial back.
        let loops = self.loops.clone();
        self.loop_around(body, |this, out| {
            let own_loops = std::mem::replace(&mut this.loops, loops);
            this.code.jump_unless(Expr::Var(left), out);
            let piece = this.copy(this.apply(Operation::Min, [Expr::Var(left), period]));
            this.code.emit(Op::Set(left, this.apply(Operation::Subtract, [Expr::Var(left), piece.clone()])));
            if this.background.is_none() {
                this.begin_stretch(&piece);
            }
            this.block(body)?;
            this.code.span = span;
            this.pass(piece, &Passing::Busy(share));
            this.loops = own_loops;
            Ok(())
        })
    }

    /// Nothing new starts at the horizon, and nothing starts in the background until its time has passed.
    fn begin_stretch(&mut self, time: &Expr) {
        if time.is_zero() {
            return;
        }
        if self.background.is_some() {
            return self.await_credit(time);
        }
        let on = self.code.label();
        self.code.jump_unless(time.clone(), on);
        self.stop_at_horizon();
        self.code.place(on);
    }

    pub fn stop_at_horizon(&mut self) {
        if self.code.read(self.plan.before_horizon).constant().is_none() {
            let on = self.code.label();
            self.code.jump_if(self.apply(Operation::LESS, [Expr::Var(CLOCK), days(self.plan.horizon.clone())]), on);
            self.cut_short(&Passing::Busy(Number::ZERO));
            self.code.place(on);
            self.code.know(self.plan.before_horizon, Some(Value::Flag(true)));
        }
    }

    pub fn time_may_have_passed(&mut self) {
        self.code.know(self.plan.before_horizon, None);
    }

    /// Whether a milestone has been reached, and the time since.
    pub fn milestone(&mut self, name: &Name) -> (Var, Var) {
        (
            self.lasting(Role::Reached(name.clone()), Value::Flag(false)),
            self.lasting(Role::Since(name.clone()), Value::whole(0)),
        )
    }

    /// The variables that change steadily as time passes, with their rates.
    fn rates(&mut self, passing: &Passing) -> Vec<(Var, Amount)> {
        let living = Amount { number: -&self.plan.lifestyle, dimension: Dimension::RATE };
        let mut rates = vec![(CLOCK, Amount::plain(Number::ONE)), (GOLD, living)];
        match passing {
            Passing::Busy(share) if self.plan.detail.days_worked => {
                rates.push((self.lasting(Role::Worked, Value::whole(0)), Amount::plain(share.clone())));
            }
            Passing::Busy(_) => {}
            Passing::Idle(idle) => rates.push((*idle, Amount::plain(Number::ONE))),
        }
        rates.retain(|(_, rate)| !rate.number.is_zero());
        rates
    }

    /// `time` is a constant or a variable.
    pub fn pass(&mut self, mut time: Expr, passing: &Passing) {
        if time.is_zero() || self.background.is_some() {
            return;
        }
        self.time_may_have_passed();
        let horizon = days(self.plan.horizon.clone());
        let mut overruns = self.apply(Operation::GREATER, [Expr::Var(CLOCK), horizon.clone()]);
        if !self.plan.backgrounds.is_empty() {
            // Background steps are settled up to the horizon, so the clock must not run past it.
            let room = self.apply(Operation::Subtract, [horizon, Expr::Var(CLOCK)]);
            overruns = self.copy(self.apply(Operation::GREATER, [time.clone(), room.clone()]));
            time = self.copy(self.apply(Operation::Min, [time, room]));
        }
        for (var, rate) in self.rates(passing) {
            let one_for_one = rate == Amount::plain(Number::ONE);
            let change = self.apply(Operation::Multiply, [time.clone(), Expr::Const(Value::Amount(rate))]);
            self.code.add(var, if one_for_one { time.clone() } else { change });
        }
        let mut followers: Vec<(Var, Var)> =
            self.plan.backgrounds.iter().map(|step| (step.resume, step.credit)).collect();
        for role in self.changing.clone() {
            if let Role::Reached(name) = role {
                followers.push(self.milestone(&name));
            }
        }
        for (is_running, total) in followers {
            let on = self.code.label();
            self.code.jump_unless(Expr::Var(is_running), on);
            self.code.add(total, time.clone());
            self.code.place(on);
        }
        let on = self.code.label();
        self.code.jump_unless(overruns, on);
        self.cut_short(passing);
        self.code.place(on);
    }

    /// Ends the trial part-way through a step.
    fn cut_short(&mut self, passing: &Passing) {
        match self.plan.closing {
            Some(top) => self.code.jump(top),
            None => self.end_unfinished(passing, self.loops.last().cloned()),
        }
    }

    pub fn end_unfinished(&mut self, passing: &Passing, held_by: Option<Span>) {
        let carried = self.rates(passing).into_iter().map(|(var, rate)| (var, rate.number.to_f64())).collect();
        self.end(Ending { finished: false, carried, held_by });
    }

    pub fn end(&mut self, ending: Ending) {
        self.code.emit(Op::End(self.endings.len()));
        self.endings.push(ending);
    }
}
