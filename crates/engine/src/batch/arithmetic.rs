//! Compiles sums, products, rounding and comparisons of amounts.
//!
//! Whatever could go wrong is tested in every lane at once. A lane that fails is handed to the evaluator, which words
//! the fault.

use super::code::{Arithmetic, Comparison, Held, ONES, ROUNDING_ERROR, Step, Term, plain_first};
use super::compile::Compiler;
use super::form::{Form, Kind, NONE};
use super::types::Amounts;
use crate::program::{Demand, Expr, Operation, Rounding};
use downtime_rules::language::Span;
use downtime_rules::quantity::Number;

const ZERO: Term = Term::constant(0.0);

impl Held {
    fn times(self, factor: &Number) -> Self {
        Self { form: Form { unit: &self.form.unit * factor, ..self.form }, ..self }
    }

    fn negated(self) -> Self {
        self.times(&Number::whole(-1))
    }

    fn as_it_is(&self) -> Term {
        Term::plain(self.register)
    }

    fn with_kind(self, kind: Kind) -> Self {
        Self { form: Form { kind, ..self.form }, ..self }
    }
}

impl Compiler<'_> {
    /// A value as a number. `none` counts as 0, and anything else that is no amount is a fault of `rule`.
    pub fn amount(&mut self, expr: &Expr, rule: &Span) -> Held {
        if self.form(expr).is_amount() {
            return self.value(expr);
        }
        let form = Form::of_amounts(&self.types.of(expr).amounts());
        if self.form(expr).is_optional() {
            let held = self.value(expr);
            let (lanes, terms) = (self.none_in(&held), [ZERO, held.as_it_is()]);
            return self.emit(Form { unit: held.form.unit, ..form }, |to| Step::Select { to, lanes, terms });
        }
        let mut arguments = Vec::new();
        let number = Expr::Apply(Operation::Min, [self.with_arguments(expr, &mut arguments)].into(), rule.clone());
        self.call_with(number, arguments, form)
    }

    /// Those of the present lanes in which an optional amount is `none`.
    pub fn none_in(&mut self, held: &Held) -> usize {
        self.those(held.as_it_is(), Comparison::Equal, Term::constant(NONE))
    }

    /// The form that has room for all of these.
    fn common_form(&mut self, parts: &[Expr]) -> Form {
        Form::of_amounts(&parts.iter().fold(Amounts::ZERO, |all, part| all.join(&self.types.of(part).amounts())))
    }

    /// The two terms of an exact sum or difference, so that a step can add them as it stores them.
    pub fn terms_of_sum(&mut self, expr: &Expr, form: &Form) -> Option<[Term; 2]> {
        let Expr::Apply(operation @ (Operation::Add | Operation::Subtract), parts, span) = expr else { return None };
        (form.is_amount() && !form.is_float()).then(|| {
            let [a, b] = [0, 1].map(|side| self.amount(&parts[side], span));
            plain_first(
                [a, if *operation == Operation::Add { b } else { b.negated() }].map(|held| held.in_units_of(form)),
            )
        })
    }

    pub fn arithmetic(&mut self, operation: Operation, parts: &[Expr], span: &Span, form: Form) -> Held {
        let held: Vec<Held> = parts.iter().map(|part| self.amount(part, span)).collect();
        let (first, last) = (held[0].clone(), held[held.len() - 1].clone());
        let fault = match operation {
            Operation::Divide | Operation::Modulo => Some(Comparison::Equal),
            Operation::Round(_) if held.len() > 1 => Some(Comparison::AtMost),
            Operation::Demand(Demand::Money) => None,
            Operation::Demand(demand) => {
                Some(if demand.excludes_zero() { Comparison::AtMost } else { Comparison::Less })
            }
            _ => None,
        };
        if let Some(comparison) = fault.filter(|_| last.register != ONES || last.form.unit <= Number::ZERO) {
            let lanes = self.those(last.in_units_of(&Form::FLAG), comparison, ZERO);
            let arguments: Vec<_> = (self.spare_variable..).zip(held.iter().cloned()).collect();
            let again =
                Expr::Apply(operation, arguments.iter().map(|(var, _)| Expr::Var(*var)).collect(), span.clone());
            self.fault_in(lanes, again, arguments);
        }
        let result = match operation {
            Operation::Add => self.sum(first, last, &form),
            Operation::Subtract => self.sum(first, last.negated(), &form),
            Operation::Negate => first.negated(),
            Operation::Multiply => self.product(first, last),
            Operation::Divide => {
                let per = Number::ONE.checked_div(&last.form.unit).unwrap_or_default();
                let terms = [first.as_it_is(), last.as_it_is()];
                if last.register == ONES { first } else { self.compute(Arithmetic::Divide, terms, first.form) }
                    .times(&per)
            }
            Operation::Modulo => {
                let taken = self.rounded(Rounding::Down, first.clone(), last, &form);
                self.sum(first, taken.negated(), &form)
            }
            Operation::Round(rounding) if held.len() > 1 => {
                let common = self.common_form(parts);
                self.rounded(rounding, first, last, &common)
            }
            Operation::Round(rounding) => {
                let common = Form::of_amounts(&self.types.of(&parts[0]).amounts().with_ones());
                let one = Held { register: ONES, form: Form { unit: Number::ONE, ..form.clone() } };
                self.rounded(rounding, first, one, &common)
            }
            Operation::Abs => self.pairwise(Arithmetic::Max, first, last.negated(), &form),
            Operation::Min if held.len() > 1 => self.pairwise(Arithmetic::Min, first, last, &form),
            Operation::Max if held.len() > 1 => self.pairwise(Arithmetic::Max, first, last, &form),
            Operation::Middle => {
                let [lower, higher] = [Arithmetic::Min, Arithmetic::Max]
                    .map(|arithmetic| self.pairwise(arithmetic, first.clone(), last.clone(), &form));
                let capped = self.pairwise(Arithmetic::Min, higher, held[1].clone(), &form);
                self.pairwise(Arithmetic::Max, lower, capped, &form)
            }
            _ => first,
        };
        result.with_kind(form.kind)
    }

    fn pairwise(&mut self, arithmetic: Arithmetic, a: Held, b: Held, form: &Form) -> Held {
        self.compute(arithmetic, [a, b].map(|held| held.in_units_of(form)), form.clone())
    }

    fn sum(&mut self, a: Held, b: Held, form: &Form) -> Held {
        if a.register == b.register || a.form.unit.is_zero() || b.form.unit.is_zero() {
            let unit = &a.form.unit + &b.form.unit;
            let held = if a.form.unit.is_zero() { b } else { a };
            return Held { form: Form { unit, ..held.form }, ..held };
        }
        self.pairwise(if form.is_float() { Arithmetic::AddFloats } else { Arithmetic::Add }, a, b, form)
    }

    fn product(&mut self, a: Held, b: Held) -> Held {
        match (a.register, b.register) {
            (_, ONES) => a.times(&b.form.unit),
            (ONES, _) => b.times(&a.form.unit),
            _ => self.compute(Arithmetic::Multiply, [a.as_it_is(), b.as_it_is()], a.form).times(&b.form.unit),
        }
    }

    /// To a multiple of `step`. `common` has room for both.
    fn rounded(&mut self, rounding: Rounding, value: Held, step: Held, common: &Form) -> Held {
        let two = Number::whole(2);
        let (top, bottom) = match rounding {
            Rounding::Down => (value, step.clone()),
            Rounding::Up => (value.negated(), step.clone()),
            Rounding::Nearest => (self.sum(value.times(&two), step.clone(), common), step.clone().times(&two)),
        };
        let (arithmetic, terms) = match [top, bottom].map(|held| held.in_units_of(common)) {
            terms if common.is_float() => (Arithmetic::QuotientOfFloats, terms),
            // Multiplying is far quicker. Half a unit more keeps its rounding error from crossing a whole number.
            [top, Term { register: ONES, times: bottom @ 1.0.. }] => {
                (Arithmetic::FloorOfSum, [Term { times: top.times / bottom, ..top }, Term::constant(0.5 / bottom)])
            }
            terms => (Arithmetic::Quotient, terms),
        };
        let steps = self.compute(arithmetic, terms, Form { unit: Number::ONE, ..common.clone() });
        self.product(if rounding == Rounding::Up { steps.negated() } else { steps }, step)
    }

    /// Those of the present lanes in which two amounts are less, equal or greater, as `wanted` has it.
    pub fn compare(&mut self, wanted: [bool; 3], parts: &[Expr], span: &Span) -> usize {
        let ([a, b], common) = ([0, 1].map(|side| self.amount(&parts[side], span)), self.common_form(parts));
        let comparison = match wanted {
            [true, false, false] => Comparison::Less,
            [true, true, false] => Comparison::AtMost,
            [false, true, true] => Comparison::AtLeast,
            [false, false, true] => Comparison::Greater,
            _ => Comparison::Equal,
        };
        let [first, second] = [&a, &b].map(|held| held.in_units_of(&common));
        let lanes = match comparison {
            _ if !common.is_float() => self.those(first, comparison, second),
            // Moving a fixed limit by a rounding error saves taking the difference.
            _ if second.register == ONES && wanted[0] != wanted[2] => {
                let leeway = second.times.abs() * if wanted[0] == wanted[1] { ROUNDING_ERROR } else { -ROUNDING_ERROR };
                self.those(first, comparison, Term::constant(second.times + leeway))
            }
            _ => {
                let difference = self.sum(a, b.negated(), &common).in_units_of(&common);
                self.those(difference, comparison, ZERO)
            }
        };
        if wanted[0] && wanted[2] { self.all_but(lanes) } else { lanes }
    }
}
