//! Lowers background steps, as coroutines that share the character's clock.
//!
//! Time passes in pieces, each up to the next moment at which a background step has something to do. Each piece is one
//! round: background steps start, the character starts, the time passes, the background steps that are due go on, and
//! so does the character. Nothing in a usual round leads backwards, so the trials of a batch go through it together.

use std::ops::Range;

use indexmap::IndexMap;

use super::builder::Label;
use super::picking::Way;
use super::strategy::FOR_EVER;
use super::time::Passing;
use super::{Lowerer, Lowering};
use crate::program::{CLOCK, Expr, Op, Operation, Role, Value, Var};
use downtime_rules::language::Span;
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::scenario::Case;

pub struct Background {
    /// Which of its pauses it is at, counted from 1, or 0 between attempts.
    pub pause: Var,
    /// The time until that pause is over, which between attempts is for ever.
    pub remaining: Var,
    pub span: Span,
    pub code: Range<usize>,
    has_turns: Expr,
    pauses: Vec<Label>,
    /// Just past the code that starts it, and before and past the code that lets it go on when it is due.
    started: Label,
    due: [Label; 2],
}

/// What the background steps and the character's own share.
pub struct Scheduler {
    /// Where a round begins, where it goes on if the character is busy, and where it comes once time has passed.
    round: Label,
    busy: Label,
    pub time_passed: Label,
    /// Which of `stretches` the character is spending, counted from 1, or 0 between attempts.
    stretch: Var,
    stretches: Vec<Stretch>,
    /// What is left of that stretch.
    left: Var,
    /// Stretches share the code that passes their time, unless they count as different work or a trace names their
    /// lines. Each has a way in for the first stretch of an attempt, and one for any piece.
    clocks: IndexMap<(Option<usize>, Number), (Span, [Label; 2])>,
}

/// Where to go for a piece of a stretch, where if that ends past the horizon, and where once the stretch is over.
struct Stretch {
    piece: Label,
    late: Label,
    over: Label,
}

impl Lowerer<'_> {
    /// Lowers the code that starts the background steps, if there are any. `completed` is set when one ends an attempt.
    pub fn background_steps(&mut self, case: &Case, used: &[Var], completed: Var) -> Lowering {
        let steps: Vec<_> = case.strategy.steps.iter().enumerate().filter(|(_, step)| step.background).collect();
        if steps.is_empty() {
            return Ok(());
        }
        for &(index, step) in &steps {
            let remaining = self.code.variable(Role::Scratch, Value::Amount(Amount::days(FOR_EVER)));
            let (pause, span, has_turns) = (self.code.scratch(), step.span.clone(), self.has_turns(step, used[index]));
            let (started, due, pauses) = (self.code.label(), [(); 2].map(|()| self.code.label()), Vec::new());
            let background = Background { pause, remaining, span, code: 0..0, has_turns, pauses, started, due };
            self.plan.backgrounds.push(background);
        }
        let (stretch, left, round) = (self.code.scratch(), self.code.scratch(), self.code.here());
        let [busy, time_passed, all_started] = [(); 3].map(|()| self.code.label());
        let (stretches, clocks) = Default::default();
        self.plan.scheduler = Some(Scheduler { round, busy, time_passed, stretch, stretches, left, clocks });

        self.reset_wait();
        self.level_up_if(Operation::AT_LEAST);
        self.code.jump_unless(self.is_before_horizon(), all_started);
        // One step's error may only mean that a later step has yet to say what it changes.
        let mut outcome = Ok(());
        for (place, (index, _)) in steps.into_iter().enumerate() {
            let Background { pause, remaining, started, due, .. } = self.plan.backgrounds[place];
            let first = self.code.instructions.len();
            self.code.jump_if(Expr::Var(pause), started);
            self.code.know(self.plan.before_horizon, Some(Value::Flag(true)));
            self.background = Some(place);
            outcome = outcome.and(self.step(case, &Way::as_written(case, index), used[index], started));
            self.background = None;
            self.code.emit(Op::Set(pause, Expr::whole(0)));
            self.code.emit(Op::Set(remaining, Expr::days(FOR_EVER)));
            self.code.emit(Op::Set(completed, Expr::Const(Value::Flag(true))));
            self.code.jump(due[1]);
            self.plan.backgrounds[place].code = first..self.code.instructions.len();
            self.code.place(started);
        }
        self.code.place(all_started);
        self.code.forget_all();
        self.code.jump_if(Expr::Var(stretch), busy);
        outcome
    }

    /// Lowers the rest of a round, once all of the stretches and pauses are known.
    pub fn return_from_background(&mut self) {
        let Some(Scheduler { round, busy, time_passed, stretch, stretches, left, clocks }) = self.plan.scheduler.take()
        else {
            return;
        };
        let (span, late) = (self.code.span.clone(), self.code.label());
        self.code.place(busy);
        self.go_to_numbered(stretch, stretches.iter().map(|it| it.piece));
        for ((_, share), (rule, [first, piece])) in clocks {
            self.code.span = rule;
            self.code.place(first);
            self.jump_if_any_may_start(self.plan.backgrounds.len(), round);
            self.code.place(piece);
            self.code.forget_all();
            self.wait_at_most_for_next_level();
            let time = self.apply(Operation::Min, [Expr::Var(left), Expr::Var(self.plan.wait)]);
            let time = self.copy(self.before_any_is_due(time));
            self.code.emit(Op::Set(left, self.apply(Operation::Subtract, [Expr::Var(left), time.clone()])));
            self.run_clock(time, &Passing::Busy(share));
            let is_late = self.apply(Operation::GREATER, [Expr::Var(CLOCK), Expr::days(self.plan.horizon.clone())]);
            self.code.branch(is_late, late, time_passed);
        }
        self.code.span = span;
        self.code.place(late);
        self.go_to_numbered(stretch, stretches.iter().map(|it| it.late));

        self.code.place(time_passed);
        self.code.forget_all();
        self.limit_background_overtime();
        for place in 0..self.plan.backgrounds.len() {
            let Background { pause, remaining, due, ref pauses, .. } = self.plan.backgrounds[place];
            self.code.place(due[0]);
            self.code.jump_if(Expr::Var(remaining), due[1]);
            self.go_to_numbered(pause, pauses.clone());
            self.code.place(due[1]);
            self.code.forget_all();
        }
        self.end_background_overtime();
        // The results of the character's stretch come before any new attempt that starts as it ends.
        self.code.jump_if(Expr::Var(left), round);
        self.code.jump_unless(Expr::Var(stretch), round);
        self.go_to_numbered(stretch, stretches.iter().map(|it| it.over));
    }

    /// Goes to the place whose number, counted from 1, is in the variable. With no places it is never reached.
    fn go_to_numbered(&mut self, number: Var, places: impl IntoIterator<Item = Label>) {
        let mut places = (1..).zip(places);
        let Some((_, first)) = places.next() else { return self.end_at_horizon(&Passing::Busy(Number::ZERO), None) };
        for (own, place) in places.filter(|(_, place)| *place != first) {
            self.code.jump_if(self.apply(Operation::EQUAL, [Expr::Var(number), Expr::whole(own)]), place);
        }
        self.code.jump(first);
    }

    /// A time, or the time until a background step goes on if that is shorter.
    pub fn before_any_is_due(&self, time: Expr) -> Expr {
        self.plan.backgrounds.iter().fold(time, |time, it| self.apply(Operation::Min, [time, Expr::Var(it.remaining)]))
    }

    /// What a new attempt has paid or changed may let one of the first so many background steps start. If none can,
    /// a new round would do nothing but reset the wait.
    fn jump_if_any_may_start(&mut self, count: usize, round: Label) {
        for Background { pause, has_turns, .. } in &self.plan.backgrounds[..count] {
            let on = self.code.label();
            self.code.jump_if(Expr::Var(*pause), on);
            self.code.branch(has_turns.clone(), round, on);
            self.code.place(on);
        }
        self.reset_wait();
    }

    fn is_first_stretch(&self) -> bool {
        self.code.read(self.plan.just_begun).constant().is_some()
    }

    /// Pauses a background step until this much time has passed.
    pub fn pause(&mut self, place: usize, time: Expr) {
        let Some(&Scheduler { round, .. }) = self.plan.scheduler.as_ref().filter(|_| self.code.is_reachable()) else {
            return;
        };
        let Background { pause, remaining, started, due, ref pauses, .. } = self.plan.backgrounds[place];
        let is_first = self.is_first_stretch();
        self.code.emit(Op::Set(remaining, time.clone()));
        self.code.emit(Op::Set(pause, Expr::whole(pauses.len() as i64 + 1)));
        self.code.jump_unless(time, due[0]);
        if is_first {
            self.jump_if_any_may_start(place, round);
        }
        let back = self.code.detour(if is_first { started } else { due[1] });
        self.plan.backgrounds[place].pauses.push(back);
    }

    /// Passes the character's time, with the background steps running beside it.
    pub fn pass_beside_background(&mut self, time: Expr, passing: &Passing) {
        let (is_first, detail) = (self.is_first_stretch(), &self.plan.detail);
        let Some(scheduler) = self.plan.scheduler.as_mut().filter(|_| self.code.is_reachable()) else { return };
        let share = match passing {
            Passing::Busy(share) if detail.days_worked => share.clone(),
            _ => Number::ZERO,
        };
        let clock = scheduler.clocks.entry((detail.calls.then_some(scheduler.stretches.len()), share));
        let (_, [first, piece]) =
            *clock.or_insert_with(|| (self.code.span.clone(), [(); 2].map(|()| self.code.label())));
        let Scheduler { round, time_passed, stretch, left, .. } = *scheduler;
        let no_time = self.code.label();
        self.code.jump_unless(time.clone(), no_time);
        self.code.emit(Op::Set(left, time));
        self.code.emit(Op::Set(stretch, Expr::whole(scheduler.stretches.len() as i64 + 1)));
        let late = self.code.detour(if is_first { first } else { round });
        self.cut_if(Operation::GREATER, passing);
        let over = self.code.detour(time_passed);
        self.code.emit(Op::Set(stretch, Expr::whole(0)));
        self.code.place(no_time);
        self.plan.scheduler.iter_mut().for_each(|it| it.stretches.push(Stretch { piece, late, over }));
    }
}
