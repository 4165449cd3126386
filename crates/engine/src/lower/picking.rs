//! Lowers the pick of the next step: the first that can start, or under best play, any of them with any of its options.

use super::builder::Label;
use super::choose::Form;
use super::{KnobChoices, Lowerer, Lowering};
use crate::program::{Expr, Op, Operation, Value, Var};
use downtime_rules::language::syntax::Word;
use downtime_rules::language::{Diagnostic, Name, Span, parse_expression};
use downtime_rules::scenario::{Case, Setting, Step};

const MOST_WAYS: usize = 200;

/// A step, with a value for each option that best play picks.
#[derive(Clone)]
pub struct Way {
    pub index: usize,
    pub step: Step,
    pub picked: Vec<(Name, String)>,
}

/// Where best play picks a way.
#[derive(Clone, Copy)]
struct Pick {
    var: Var,
    /// Goes to the way that was picked.
    again: Label,
    /// Turns a pick that cannot start into the first that can.
    barred: Label,
}

impl Way {
    pub fn as_written(case: &Case, index: usize) -> Self {
        Self { index, step: case.strategy.steps[index].clone(), picked: Vec::new() }
    }

    /// Such as "smuggle (silk, crew: 3)".
    pub fn in_words(&self) -> String {
        let picked = self.picked.iter().map(|(option, value)| match value.as_str() {
            "true" => option.words(),
            "false" => format!("no {}", option.words()),
            name if name.starts_with(char::is_alphabetic) => name.replace('_', " "),
            amount => format!("{}: {amount}", option.words()),
        });
        let (activity, picked) = (self.step.activity.words(), Vec::from_iter(picked).join(", "));
        if picked.is_empty() { activity } else { format!("{activity} ({picked})") }
    }

    /// One for each combination of the options that have listed choices and are not fixed, with the defaults first.
    fn all(case: &Case, index: usize) -> Lowering<Vec<Self>> {
        let mut written = Self::as_written(case, index);
        written.picked = written.differences(case);
        let (count, mut ways) = (super::options(case, &written.step)?.len(), vec![written]);
        for option in 0..count {
            // Earlier options can change what a later one offers, or rule themselves out.
            ways = ways.into_iter().flat_map(|way| way.with_each(case, option)).collect();
            if ways.len() > MOST_WAYS {
                let message = format!("best play has more than {MOST_WAYS} combinations of options to try here");
                return Err(Diagnostic::at(&ways[0].step.span, message).help("fix some of them with `with`"));
            }
        }
        Ok(ways)
    }

    /// The fixed options that tell its step from others with the same activity.
    fn differences(&self, case: &Case) -> Vec<(Name, String)> {
        let text = |step: &Step, name: &Name| {
            let (_, setting) = step.options.iter().find(|(word, _)| word.name == *name)?;
            Some(setting.span.text().trim_matches(['"', '\'']).to_owned())
        };
        let alike = || case.strategy.steps.iter().filter(|other| other.activity == self.step.activity);
        let own =
            self.step.options.iter().filter_map(|(word, _)| Some((word.name.clone(), text(&self.step, &word.name)?)));
        own.filter(|(name, value)| alike().any(|other| text(other, name).as_ref() != Some(value))).collect()
    }

    fn with_each(self, case: &Case, option: usize) -> Vec<Self> {
        let Ok(knob) = super::options(case, &self.step).map(|mut knobs| knobs.swap_remove(option)) else {
            return Vec::new();
        };
        let is_fixed = knob.given || self.step.options.iter().any(|(word, _)| word.name == knob.name);
        let takes_several = matches!(knob.value, Some(Value::List(_)));
        let (KnobChoices::Listed(listed), false) = (&knob.choices, is_fixed || takes_several) else {
            return vec![self];
        };
        let others = listed.iter().filter(|text| **text != knob.text);
        let with = |text: &String| {
            let (mut way, span) = (self.clone(), Span::whole(&*knob.span.source.name, text.as_str()));
            let setting = Setting { label: Some(Name::new(text)), value: parse_expression(&span), span };
            // A default is always allowed, though it may not be listed.
            if listed.contains(text) {
                way.step.options.push((Word { name: knob.name.clone(), span: knob.span.clone() }, setting));
            }
            way.picked.push((knob.name.clone(), text.clone()));
            way
        };
        std::iter::once(&knob.text).chain(others).map(with).collect()
    }
}

impl Lowerer<'_> {
    /// Goes to `done` after an attempt, and carries on if none can start.
    pub fn next_step(&mut self, case: &Case, used: &[Var], completed: Var, done: Label) -> Lowering {
        let mut ways = Vec::new();
        for index in (0..used.len()).filter(|&index| !case.strategy.steps[index].background) {
            ways.extend(if self.plan.plays_best { Way::all(case, index)? } else { vec![Way::as_written(case, index)] });
        }
        // One for each way, and one for going on past them all.
        let starts = Vec::from_iter((0..=ways.len()).map(|_| self.code.label()));
        let has_choice = self.plan.plays_best && ways.len() + usize::from(case.strategy.may_stop) > 1;
        let pick = has_choice.then(|| self.pick(&ways, &starts, case.strategy.may_stop));
        let (earlier, mut reasons, mut outcome) = (self.plan.ineligible.take(), Vec::new(), Ok(()));
        for (way, start) in ways.iter().zip(&starts) {
            let refused = self.code.label();
            self.code.place(*start);
            // One step's error may only mean that a later step has yet to say what it changes.
            outcome = outcome.and(self.step(case, way, used[way.index], refused));
            self.code.set(completed, Expr::Const(Value::Flag(true)));
            self.code.jump(done);
            self.code.place(refused);
            reasons.push(self.plan.ineligible.take());
            if let Some(Pick { var, barred, .. }) = pick {
                self.code.jump_unless(self.compares(Operation::EQUAL, var, ways.len()), barred);
            }
        }
        if let Some(Pick { var, again, barred }) = pick {
            self.code.jump(starts[ways.len()]);
            self.code.place(barred);
            self.code.emit(Op::Set(var, Expr::whole(ways.len() as i64)));
            self.code.set(self.plan.reason, Expr::whole(0));
            self.code.jump(again);
        }
        self.code.place(starts[ways.len()]);
        // Best play does without a step that the character can never take.
        let has_a_way = self.plan.plays_best && reasons.contains(&None);
        self.plan.ineligible = earlier.or(reasons.into_iter().flatten().next().filter(|_| !has_a_way));
        outcome
    }

    /// Best play picks one way by its number. The number after them all is for the first that can start, and the one
    /// after that for doing nothing.
    fn pick(&mut self, ways: &[Way], starts: &[Label], may_stop: bool) -> Pick {
        let stop = self.code.label();
        let targets = [&starts[..ways.len()], &starts[..1], &[stop][..usize::from(may_stop)]].concat();
        let numbers = Expr::Const(Value::List((0..targets.len() as i64).map(Value::whole).collect()));
        let site = self.site(Form::Item, Expr::whole(0), vec![numbers]);
        site.steps = ways.iter().map(|way| (way.index, way.in_words())).collect();
        let pick = Pick { var: site.var, again: self.code.here(), barred: self.code.label() };
        self.jump_by(pick.var, 0, &targets);
        self.code.place(stop);
        if may_stop {
            let (reason, _) = self.plan.reasons.insert_full("nothing is worth doing".into());
            self.code.set(self.plan.reason, Expr::whole(reason as i64));
            self.code.jump(starts[ways.len()]);
        }
        pick
    }

    /// Jumps to the target with the variable's number, by halving. `first` is the number of the first.
    fn jump_by(&mut self, var: Var, first: usize, targets: &[Label]) {
        if let [only] = targets {
            return self.code.jump(*only);
        }
        let (middle, upper) = (targets.len() / 2, self.code.label());
        self.code.jump_if(self.compares(Operation::AT_LEAST, var, first + middle), upper);
        self.jump_by(var, first, &targets[..middle]);
        self.code.place(upper);
        self.jump_by(var, first + middle, &targets[middle..]);
    }

    fn compares(&self, comparison: Operation, var: Var, number: usize) -> Expr {
        self.apply(comparison, [Expr::Var(var), Expr::whole(number as i64)])
    }
}
