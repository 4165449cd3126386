//! Lowers one attempt at an activity, and the rehearsal that decides whether it can start.
//!
//! A rehearsal runs the rules as far as their first stretch of time, changing nothing. It adds up what has to be paid,
//! and it lets the attempt start as soon as it meets something that depends on a roll.

use rustc_hash::FxHashSet;

use super::builder::Label;
use super::options::{OptionValue, settings};
use super::{Lowerer, Lowering};
use crate::program::{Demand, Expr, GOLD, Operation, Value, Var};
use downtime_rules::language::Diagnostic;
use downtime_rules::quantity::Number;
use downtime_rules::rulebook::tree::{self, Activity, Arguments, Id, Reason};
use downtime_rules::scenario::Step;

pub struct Attempt {
    /// The share of time spent that is work.
    pub work_share: Number,
    end: Label,
}

pub struct Rehearsal {
    /// Variables whose value it cannot know.
    pub unknown: FxHashSet<Var>,
    due: Var,
    start: Label,
    /// Where to go if the attempt cannot start.
    refused: Label,
    /// The reason of a requirement that failed whenever it was met.
    never: Option<String>,
}

impl Lowerer<'_> {
    /// Lowers a step's attempt, or goes to `refused` if it cannot start. `begin` runs once it is sure to.
    pub fn step_attempt(&mut self, step: &Step, refused: Label, begin: impl FnOnce(&mut Self)) -> Lowering {
        let id = self.step_activity(step)?;
        let activity = self.library.activity(id);
        self.inside(id, |this| {
            let provisos = this.bind_options(activity, &settings(step, activity)?)?;
            for (test, reason) in provisos {
                let fine = this.code.label();
                this.code.jump_if(test, fine);
                this.refuse(reason, refused);
                this.code.place(fine);
            }
            let (due, start) = (this.code.scratch(), this.code.label());
            this.code.set(due, Expr::whole(0));
            this.rehearsal = Some(Rehearsal { unknown: FxHashSet::default(), due, start, refused, never: None });
            let rehearsed = this.body(activity);
            this.start_now();
            let never =
                this.rehearsal.take().and_then(|rehearsal| rehearsal.never).filter(|_| !this.code.is_wanted(start));
            this.plan.ineligible = this.plan.ineligible.take().or(never);
            rehearsed?;
            this.code.place(start);
            this.code.span = step.span.clone();
            begin(this);
            this.body(activity)
        })
    }

    pub fn nested_attempt(&mut self, id: Id, options: &Arguments) -> Lowering {
        let (activity, caller) = (self.library.activity(id), self.frame.clone());
        let given: Vec<_> = options.iter().map(|value| Some(OptionValue::Rule(value.as_ref()?, &caller))).collect();
        self.inside(id, |this| {
            for (test, reason) in this.bind_options(activity, &given)? {
                let [fine, outside] = [(); 2].map(|()| this.code.label());
                this.branch(test, fine, outside);
                this.code.place(outside);
                let problem = Diagnostic::at(&this.code.span, format!("this activity cannot be done: {reason}"));
                this.copy(Expr::fail(problem.help("keep the value within those limits, with `min`, `max` or an `if`")));
                this.code.place(fine);
            }
            this.body(activity)
        })
    }

    fn body(&mut self, activity: &Activity) -> Lowering {
        let work_share = match &activity.works {
            Some(works) => {
                let worked = Operation::Demand(Demand::Time)
                    .apply(&[self.fixed(works)?])
                    .map_err(|problem| problem.or_at(&works.span))?;
                &worked.amount()?.number * &Number::fraction(1, 7)
            }
            None => Number::ONE,
        };
        if let Some(works) = activity.works.as_ref().filter(|_| work_share > Number::ONE) {
            return Err(Diagnostic::at(&works.span, "this is more work than a week holds").help("keep it to 7 days"));
        }
        let end = self.code.label();
        let outer = self.attempt.replace(Attempt { work_share, end });
        let result = self.within(self.frame.clone(), |this| {
            this.scoped(&activity.body, |this| {
                this.block(&activity.body.statements)?;
                this.code.place(end);
                Ok(())
            })
        });
        self.attempt = outer;
        result
    }

    /// Lowers rules that may or may not run, where `doubtful` says so.
    pub fn in_doubt(&mut self, doubtful: bool, lower: impl FnOnce(&mut Self) -> Lowering) -> Lowering {
        self.plan.doubt += usize::from(doubtful);
        let result = lower(self);
        self.plan.doubt -= usize::from(doubtful);
        result
    }

    /// Jumps past the rest of a procedure or an attempt.
    pub fn leave(&mut self, to: Label) {
        self.plan.may_have_left |= self.plan.doubt > 0 && self.code.is_reachable();
        self.code.jump(to);
    }

    pub fn stop(&mut self) {
        if let Some(attempt) = &self.attempt {
            self.leave(attempt.end);
        }
    }

    pub fn requires(&mut self, condition: &tree::Expr, reason: &Reason) -> Lowering {
        let reason = self.fill_in(reason)?;
        let (met, unmet) = (self.code.label(), self.code.label());
        self.condition(condition, met, unmet)?;
        let never = self.code.is_wanted(unmet) && !self.code.is_wanted(met);
        if never && self.plan.doubt == 0 && !self.plan.may_have_left {
            self.plan.ineligible.get_or_insert_with(|| reason.clone());
        }
        if let Some(rehearsal) = self.rehearsal.as_mut().filter(|_| never) {
            rehearsal.never = Some(reason.clone());
        }
        self.code.place(unmet);
        self.fall_short(reason);
        self.code.place(met);
        Ok(())
    }

    /// A quoted value that is not known in advance is shown as it was written.
    fn fill_in(&mut self, reason: &Reason) -> Lowering<String> {
        let mut filled = String::new();
        for (text, quoted) in reason {
            filled += text;
            if let Some(quoted) = quoted {
                let value = self.pure(quoted)?;
                let shown = value.constant().map_or(quoted.span.text().to_owned(), |it| self.in_own_units(it));
                filled += &shown.replace('_', " ");
            }
        }
        Ok(filled)
    }

    fn in_own_units(&self, value: &Value) -> String {
        if let Value::Amount(amount) = value { self.frame.book.notation().write(amount) } else { value.to_string() }
    }

    /// The attempt cannot start, or if it has, cannot go on.
    pub fn fall_short(&mut self, reason: String) {
        match (&self.rehearsal, &self.attempt) {
            (Some(rehearsal), _) => self.refuse(reason, rehearsal.refused),
            (None, Some(attempt)) => self.code.jump(attempt.end),
            (None, None) => {}
        }
    }

    fn is_unknowable(&self, value: &Expr) -> bool {
        let rehearsal = self.rehearsal.as_ref();
        rehearsal
            .is_some_and(|rehearsal| value.rolls() || value.reads().iter().any(|var| rehearsal.unknown.contains(var)))
    }

    /// Whether a rehearsal leaves this change to a variable out, and so no longer knows the variable.
    pub fn skips_in_rehearsal(&mut self, var: Var, value: &Expr) -> bool {
        let skips = self.is_unknowable(value);
        if let Some(rehearsal) = self.rehearsal.as_mut().filter(|_| skips) {
            rehearsal.unknown.insert(var);
            self.code.know(var, None);
        }
        skips
    }

    pub fn start_if_unknowable(&mut self, value: &Expr) {
        if self.is_unknowable(value) {
            let known = self.code.label();
            self.code.jump_unless(self.turns_out_unknowable(value), known);
            self.start_now();
            self.code.place(known);
        }
    }

    /// The condition that a value does depend on a roll. One that only may, such as a cell in a column that has dice
    /// elsewhere, is known after all if it comes to an amount that is written out.
    fn turns_out_unknowable(&self, value: &Expr) -> Expr {
        let [no, yes] = [false, true].map(|flag| Expr::Const(Value::Flag(flag)));
        let of = |part: &Expr| self.turns_out_unknowable(part);
        match value {
            _ if !self.is_unknowable(value) => no,
            Expr::If(parts) if !self.is_unknowable(&parts[0]) => {
                Expr::choose(parts[0].clone(), of(&parts[1]), of(&parts[2]))
            }
            Expr::Cell { place, .. } if !place.iter().any(|part| self.is_unknowable(part)) => {
                self.apply(Operation::HoldsDice, place.to_vec())
            }
            Expr::Apply(_, parts, _) => parts.iter().rfold(no, |rest, part| Expr::choose(of(part), yes.clone(), rest)),
            _ => yes,
        }
    }

    /// Adds to what the purse has to cover.
    pub fn owe(&mut self, price: Expr) {
        self.start_if_unknowable(&price);
        if let Some(&Rehearsal { due, .. }) = self.rehearsal.as_ref().filter(|_| self.character.gold.is_some()) {
            self.code.set(due, self.apply(Operation::Add, [self.code.read(due), price]));
        }
    }

    /// Ends a rehearsal here: the attempt starts if the purse covers what is due.
    pub fn start_now(&mut self) {
        let Some(&Rehearsal { due, start, refused, .. }) = self.rehearsal.as_ref() else { return };
        let due = self.code.read(due);
        self.code.jump_if(self.apply(Operation::AT_MOST, [due.clone(), Expr::whole(0)]), start);
        self.code.jump_if(self.apply(Operation::AT_LEAST, [Expr::Var(GOLD), due.clone()]), start);
        let cost = due.constant().map_or("its cost".into(), |cost| self.in_own_units(cost));
        self.refuse(format!("the purse does not cover {cost}"), refused);
    }
}
