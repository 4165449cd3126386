//! Lowers the passing of time.

use super::{Lowerer, Lowering};
use crate::program::{CLOCK, Demand, Expr, GOLD, Op, Operation, Role, Value, Var};
use downtime_rules::language::Name;
use downtime_rules::language::syntax::Scaled;
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::tree::{self, Block, StatementKind, statements_in};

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
        time: &tree::Expr,
        cost: Option<&tree::Expr>,
        worked: bool,
        every: Option<&(tree::Expr, Block)>,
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
        if self.background.is_some() && every.is_none() {
            // A background stretch is settled as it ends, at the price of when it began.
            let price = if price.reads().is_empty() { price } else { self.copy(price) };
            self.pass(taken, &Passing::Busy(share));
            self.pay(price);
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
        // A `break` leaves the loop around the stretch. Without one, it leaves only the stretch.
        let outer_loop = self.frame.breaks.last().copied();
        let breaks_alone =
            outer_loop.is_none() && statements_in(body).any(|line| matches!(line.kind, StatementKind::Break));
        if !taken.is_zero()
            && !breaks_alone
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
            this.begin_stretch(&piece);
            this.frame.breaks.push(outer_loop.unwrap_or(out));
            this.block(body)?;
            this.frame.breaks.pop();
            this.code.span = span;
            this.pass(piece, &Passing::Busy(share));
            this.loops = own_loops;
            Ok(())
        })
    }

    /// Nothing new starts at the horizon.
    fn begin_stretch(&mut self, time: &Expr) {
        if time.is_zero() || self.code.read(self.plan.before_horizon).constant().is_some() {
            return;
        }
        let on = self.code.label();
        self.code.jump_unless(time.clone(), on);
        if self.background.is_none() {
            self.level_up_if(Operation::AT_LEAST);
        }
        match self.background {
            None => self.cut_if(Operation::AT_LEAST, &Passing::Busy(Number::ZERO)),
            Some(place) if self.plan.detail.overtime.is_none() => {
                // The trial ends before any more time passes, so it never goes on from this pause.
                self.code.jump_if(self.is_before_horizon(), on);
                self.pause(place, Expr::days(Number::ONE));
            }
            Some(_) => {}
        }
        self.code.know(self.plan.before_horizon, Some(Value::Flag(true)));
        self.code.place(on);
    }

    pub fn time_may_have_passed(&mut self) {
        self.code.know(self.plan.before_horizon, None);
        self.code.know(self.plan.just_begun, None);
    }

    /// Whether a milestone has been reached, and the time since.
    pub fn milestone(&mut self, name: &Name) -> (Var, Var) {
        (
            self.lasting(Role::Reached(name.clone()), Value::Flag(false)),
            self.lasting(Role::Since(name.clone()), Value::whole(0)),
        )
    }

    /// The variables that change steadily as time passes, with their rates.
    pub fn rates(&mut self, passing: &Passing) -> Vec<(Var, Amount)> {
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
    fn pass(&mut self, time: Expr, passing: &Passing) {
        if time.is_zero() {
            return;
        }
        match self.background {
            Some(place) => self.pause(place, time),
            None if self.plan.scheduler.is_some() => self.pass_beside_background(time, passing),
            None => self.advance(time, passing),
        }
        self.time_may_have_passed();
    }

    /// Moves the clock on, over a time in which nothing happens.
    pub fn advance(&mut self, time: Expr, passing: &Passing) {
        self.run_clock(time, passing);
        self.cut_if(Operation::GREATER, passing);
    }

    /// The same, even past the horizon.
    pub fn run_clock(&mut self, time: Expr, passing: &Passing) {
        for (var, rate) in self.rates(passing) {
            let one_for_one = rate == Amount::plain(Number::ONE);
            let change = self.apply(Operation::Multiply, [time.clone(), Expr::Const(Value::Amount(rate))]);
            self.code.add(var, if one_for_one { time.clone() } else { change });
        }
        let less = self.apply(Operation::Negate, [time.clone()]);
        let mut followers: Vec<_> = self.plan.backgrounds.iter().map(|it| (it.pause, it.remaining, &less)).collect();
        for role in self.kept.changing.clone() {
            if let Role::Reached(name) = role {
                let (reached, since) = self.milestone(&name);
                followers.push((reached, since, &time));
            }
        }
        for (is_running, total, change) in followers {
            let on = self.code.label();
            self.code.jump_unless(Expr::Var(is_running), on);
            self.code.add(total, change.clone());
            self.code.place(on);
        }
        self.level_up_if(Operation::GREATER);
    }
}
