//! Lowers one attempt at an activity, and the rehearsal that decides whether it can start.
//!
//! A rehearsal runs the rules as far as their first stretch of time, changing nothing. It adds up what has to be paid,
//! and it lets the attempt start as soon as it meets something that depends on a roll.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::builder::Label;
use super::options::Given;
use super::scope::Frame;
use super::{Lowerer, Lowering};
use crate::program::{Demand, Expr, GOLD, Operation, Value, Var};
use downtime_rules::language::syntax::{self, Activity, Call};
use downtime_rules::language::{Diagnostic, Name, Span, parse_expression};
use downtime_rules::quantity::Number;
use downtime_rules::rulebook::Rulebook;
use downtime_rules::scenario::Step;

pub struct Attempt {
    pub options: IndexMap<Name, Expr>,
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
    pub fn step_activity(&self, step: &Step) -> Lowering<(Arc<Rulebook>, Arc<Activity>)> {
        let book = self.rulebook(&syntax::Word { name: step.rulebook.clone(), span: step.span.clone() })?;
        let unknown = || Diagnostic::unknown(&step.span, "activity", &step.activity, book.activities.keys());
        let activity = book.activities.get(&step.activity).ok_or_else(unknown)?.clone();
        Ok((book, activity))
    }

    /// Lowers a step's attempt, or goes to `refused` if it cannot start. `begin` runs once it is sure to.
    pub fn step_attempt(&mut self, step: &Step, refused: Label, begin: impl FnOnce(&mut Self)) -> Lowering {
        let (book, activity) = self.step_activity(step)?;
        let given: Vec<_> = step.options.iter().map(|(word, setting)| (word, Given::Setting(setting))).collect();
        self.within(Frame::new(&book), |this| {
            let (options, provisos) = this.bind_options(&activity, &given)?;
            for (test, reason) in provisos {
                let fine = this.code.label();
                this.code.jump_if(test, fine);
                this.refuse(reason, refused);
                this.code.place(fine);
            }
            let (due, start) = (this.code.scratch(), this.code.label());
            this.code.set(due, Expr::whole(0));
            this.rehearsal = Some(Rehearsal { unknown: FxHashSet::default(), due, start, refused, never: None });
            let rehearsed = this.body(&activity, options.clone());
            this.start_now();
            let never =
                this.rehearsal.take().and_then(|rehearsal| rehearsal.never).filter(|_| !this.code.is_wanted(start));
            this.plan.ineligible = this.plan.ineligible.take().or(never);
            rehearsed?;
            this.code.place(start);
            this.code.span = step.span.clone();
            begin(this);
            this.body(&activity, options)
        })
    }

    pub fn nested_attempt(&mut self, call: &Call) -> Lowering {
        let book = call.rulebook.as_ref().map_or(Ok(self.frame.book.clone()), |word| self.rulebook(word))?;
        let unknown = || Diagnostic::unknown(&call.name.span, "activity", &call.name.name, book.activities.keys());
        let activity = book.activities.get(&call.name.name).ok_or_else(unknown)?;
        let caller = self.frame.clone();
        let mut given = Vec::new();
        for (name, value) in &call.arguments {
            let nameless =
                || Diagnostic::at(&value.span, "an option needs its name here").help("write it as `name = value`");
            given.push((name.as_ref().ok_or_else(nameless)?, Given::Rule(value, &caller)));
        }
        self.within(Frame::new(&book), |this| {
            let (options, _) = this.bind_options(activity, &given)?;
            this.body(activity, options)
        })
    }

    fn body(&mut self, activity: &Activity, options: IndexMap<Name, Expr>) -> Lowering {
        let work_share = match activity.works.as_ref().or(self.frame.book.clone().works.as_ref()) {
            Some(works) => {
                let worked = Operation::Demand(Demand::Time)
                    .apply(&[self.fixed(works)?])
                    .map_err(|problem| problem.or_at(&works.span))?;
                &worked.amount()?.number * &Number::fraction(1, 7)
            }
            None => Number::ONE,
        };
        let end = self.code.label();
        let outer = self.attempt.replace(Attempt { options, work_share, end });
        let result = self.within(self.frame.clone(), |this| {
            this.scoped(&activity.body, |this| {
                this.block(&activity.body)?;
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

    pub fn requires(&mut self, condition: &syntax::Expr, reason: Option<&str>) -> Lowering {
        let reason = match reason {
            Some(reason) => self.fill_in(reason, &condition.span)?,
            None => format!("needs {}", condition.span.text()),
        };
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

    /// Puts in the value of each `{expression}` in a reason.
    fn fill_in(&mut self, reason: &str, at: &Span) -> Lowering<String> {
        let Some((before, (inner, after))) =
            reason.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        else {
            return Ok(reason.to_owned());
        };
        let value = parse_expression(&Span::whole("", inner)).and_then(|expr| self.pure(&expr));
        let value = value.map_err(|problem| Diagnostic { span: Some(at.clone()), ..problem })?;
        let shown = value.constant().map_or(inner.to_owned(), Value::to_string).replace('_', " ");
        Ok(format!("{before}{shown}{}", self.nested(at, |this| this.fill_in(after, at))?))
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
            self.start_now();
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
        let cost = due.constant().map_or("its cost".into(), Value::to_string);
        self.refuse(format!("the purse does not cover {cost}"), refused);
    }
}
