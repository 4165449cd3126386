//! Compiles expressions: sums, tests and plain draws to steps of their own, and all else to calls.

use super::code::{Arithmetic, Comparison, Held, ONES, Outcomes, RANDOM, Step, Term, plain_first};
use super::compile::Compiler;
use super::form::{Form, Kind};
use super::ladder::Ladder;
use super::types::{Amounts, Type};
use crate::program::{Demand, Expr, Operation, RollKind, Value, Var};
use downtime_rules::language::Span;
use downtime_rules::quantity::{Dimension, Number};

impl Compiler<'_> {
    pub fn form(&mut self, expr: &Expr) -> Form {
        Form::of(&self.types.of(expr))
    }

    /// For a test of equality that holds just when a part is the very same flag or symbol as a constant: those two.
    fn sameness<'e>(&mut self, expr: &'e Expr) -> Option<(&'e Expr, &'e Value)> {
        let Expr::Apply(Operation::EQUAL, sides, _) = expr else { return None };
        let (part, wanted) = match &**sides {
            [Expr::Apply(Operation::List, ours, _), Expr::Const(Value::List(theirs))] => match (&**ours, &**theirs) {
                ([part], [wanted]) => (part, wanted),
                _ => return None,
            },
            [part, Expr::Const(name @ Value::Label(_))] if self.types.of(part) == Type::of(name) => (part, name),
            _ => return None,
        };
        let kind = self.form(part).kind;
        (kind == Form::of(&Type::of(wanted)).kind && matches!(kind, Kind::Flag | Kind::Symbol))
            .then_some((part, wanted))
    }

    /// For a test of whether an optional amount is `none`: that amount, and what the test gives if it is.
    fn test_for_none<'e>(&mut self, expr: &'e Expr) -> Option<(&'e Expr, bool)> {
        let Expr::Apply(Operation::Compare([less, equal, greater]), sides, _) = expr else { return None };
        let is_it = less == greater && less != equal && sides[1].constant() == Some(&Value::Nothing);
        (is_it && self.form(&sides[0]).is_optional()).then_some((&sides[0], *equal))
    }

    /// For an item of a list of amounts that is written out on the spot: those amounts, and its place.
    fn item_of_amounts<'e>(&mut self, expr: &'e Expr) -> Option<(&'e [Expr], &'e Expr)> {
        let Expr::Apply(Operation::Index, parts, _) = expr else { return None };
        let [Expr::Apply(Operation::List, items, _), place] = &parts[..] else { return None };
        let is_whole = self.form(place).is_amount() && self.types.of(place).amounts().are_whole();
        (is_whole && !items.is_empty() && self.form(expr).is_amount()).then_some((items, place))
    }

    /// Whether it has steps of its own.
    pub fn is_native(&mut self, expr: &Expr) -> bool {
        let (operation, parts) = match expr {
            _ if self.sameness(expr).is_some() || self.test_for_none(expr).is_some() => return true,
            _ if self.item_of_amounts(expr).is_some() => return true,
            Expr::Const(_) | Expr::Var(_) | Expr::If(_) | Expr::Let(..) | Expr::Drawn(_) => return true,
            Expr::Advantaged(once, advantage, _) => {
                return !advantage.rolls_twice() || matches!(self.form(once).kind, Kind::Amount { .. } | Kind::Flag);
            }
            Expr::Roll(RollKind::Chance, parts, _) => {
                let chance = self.types.of(&parts[0]);
                return !chance.may_be_list() && chance.amounts().dimension == Some(Dimension::PLAIN);
            }
            Expr::Apply(operation, parts, _) => (*operation, parts),
            _ => return false,
        };
        let types: Vec<Type> = parts.iter().map(|part| self.types.of(part)).collect();
        let all = types.iter().fold(Amounts::ZERO, |all, part| all.join(&part.amounts()));
        let have_one_unit = all.dimension.is_some();
        use Operation as Is;
        !types.iter().any(Type::may_be_list)
            && match operation {
                Is::Show | Is::Not | Is::And | Is::Or => true,
                Is::Count => parts.len() == 1,
                Is::Sum => have_one_unit && parts.len() == 1,
                Is::Min | Is::Max => have_one_unit && parts.len() <= 2,
                Is::Middle => have_one_unit && parts.len() == 3 && types.iter().all(Type::is_amount),
                Is::Add | Is::Subtract | Is::Negate | Is::Abs | Is::Modulo | Is::Round(_) => have_one_unit,
                Is::Multiply | Is::Divide => types.iter().all(|part| part.amounts().dimension.is_some()),
                Is::Compare([less, _, greater]) if less != greater => have_one_unit,
                Is::Compare(_) => have_one_unit && types.iter().all(Type::is_amount),
                Is::Demand(Demand::Times) => all.are_whole(),
                Is::Demand(demand) => {
                    have_one_unit && (all == Amounts::ZERO || demand.unit().or(all.dimension) == all.dimension)
                }
                _ => false,
            }
    }

    /// In the form of its own type, but with any unit.
    pub fn value(&mut self, expr: &Expr) -> Held {
        let form = self.form(expr);
        match expr {
            _ if !self.is_native(expr) => self.call(expr, form),
            Expr::Apply(.., span) if let Some((items, place)) = self.item_of_amounts(expr) => {
                self.item(items, place, span, form)
            }
            Expr::Const(value) => {
                let unit = match value {
                    Value::Amount(amount) => amount.number.clone(),
                    other => Number::whole(form.encode(other.clone(), &mut self.symbols) as i64),
                };
                Held { register: ONES, form: Form { unit, ..form } }
            }
            Expr::Var(var) => {
                if let Some(unset) = self.unset(*var) {
                    self.fault_in(unset, expr.clone(), vec![(*var, self.variables[var].clone())]);
                }
                self.variables[var].clone()
            }
            Expr::Let(var, parts) => {
                self.bind(*var, &parts[0]);
                self.value(&parts[1])
            }
            Expr::If(parts) if form.kind != Kind::Flag => {
                let yes = self.test(&parts[0]);
                let no = self.all_but(yes);
                let terms =
                    [(yes, 1), (no, 2)].map(|(lanes, side)| self.among(lanes, |this| this.term(&parts[side], &form)));
                self.emit(form, |to| Step::Select { to, lanes: yes, terms })
            }
            Expr::Drawn(drawn) => self.draw(&drawn.values, form),
            Expr::Advantaged(once, advantage, _) if advantage.rolls_twice() => {
                let terms = [(); 2].map(|()| self.term(once, &form));
                self.compute(if advantage.better { Arithmetic::Max } else { Arithmetic::Min }, terms, form)
            }
            Expr::Advantaged(once, ..) => self.value(once),
            Expr::Apply(Operation::Show, parts, _) => self.value(&parts[0]),
            Expr::Apply(operation, parts, span) if form.is_amount() && *operation != Operation::Count => {
                self.arithmetic(*operation, parts, span, form)
            }
            _ => {
                let lanes =
                    self.test(if let Expr::Apply(Operation::Count, parts, _) = expr { &parts[0] } else { expr });
                self.emit(form, |to| Step::Select { to, lanes, terms: [1.0, 0.0].map(Term::constant) })
            }
        }
    }

    /// In a form that has room for all of its values.
    pub fn term(&mut self, expr: &Expr, form: &Form) -> Term {
        if let Expr::Const(value) = expr {
            return Term::constant(form.encode(value.clone(), &mut self.symbols));
        }
        let fits = match form.kind {
            Kind::Symbol => self.form(expr).kind == Kind::Symbol,
            Kind::Optional { .. } => self.form(expr).kind != Kind::Symbol,
            _ => true,
        };
        let held = if fits { self.value(expr) } else { self.call(expr, form.clone()) };
        held.in_units_of(form)
    }

    /// Those of the present lanes in which a condition holds.
    pub fn test(&mut self, expr: &Expr) -> usize {
        match expr {
            _ if let Some((part, wanted)) = self.sameness(expr) => match wanted {
                Value::Flag(true) => self.test(part),
                Value::Flag(false) => self.test(&Expr::Apply(Operation::Not, [part.clone()].into(), self.rule.clone())),
                _ => {
                    let [held, wanted] = [part, &Expr::Const(wanted.clone())].map(|it| self.term(it, &Form::SYMBOL));
                    self.those(held, Comparison::Equal, wanted)
                }
            },
            _ if let Some((part, holds)) = self.test_for_none(expr) => {
                let held = self.value(part);
                let none = self.none_in(&held);
                if holds { none } else { self.all_but(none) }
            }
            Expr::Let(var, parts) => {
                self.bind(*var, &parts[0]);
                self.test(&parts[1])
            }
            Expr::Apply(Operation::Not, parts, _) if self.is_native(expr) => {
                let holds = self.test(&parts[0]);
                self.all_but(holds)
            }
            Expr::Apply(Operation::And, parts, _) if self.is_native(expr) => {
                let first = self.test(&parts[0]);
                self.among(first, |this| this.test(&parts[1]))
            }
            Expr::Apply(Operation::Or, parts, _) if self.is_native(expr) => {
                let sides = [0, 1].map(|side| self.test(&parts[side]));
                self.either(sides)
            }
            Expr::If(parts) => {
                let yes = self.test(&parts[0]);
                let no = self.all_but(yes);
                let sides = [(yes, 1), (no, 2)].map(|(lanes, side)| self.among(lanes, |this| this.test(&parts[side])));
                self.either(sides)
            }
            Expr::Const(Value::Flag(true)) => self.lanes,
            Expr::Const(Value::Flag(false)) => self.all_but(self.lanes),
            Expr::Apply(Operation::Compare(wanted), parts, span) if self.is_native(expr) => {
                self.compare(*wanted, parts, span)
            }
            Expr::Roll(RollKind::Chance, parts, span) if self.is_native(expr) => {
                let chance = self.amount(&parts[0], span);
                let (share, drawn) = (chance.in_units_of(&Form::FLAG), self.uniform());
                for [low, high] in [[share, Term::constant(0.0)], [Term::constant(1.0), share]] {
                    let beyond = self.those(low, Comparison::Less, high);
                    let again = Expr::Roll(RollKind::Chance, [Expr::Var(self.spare_variable)].into(), span.clone());
                    self.fault_in(beyond, again, vec![(self.spare_variable, chance.clone())]);
                }
                self.those(drawn, Comparison::Less, share)
            }
            Expr::Drawn(drawn) if let [(Value::Flag(first), chance), (Value::Flag(_), _)] = drawn.values[..] => {
                let drawn = self.uniform();
                let lanes = self.those(drawn, Comparison::Less, Term::constant(chance));
                if first { lanes } else { self.all_but(lanes) }
            }
            _ => {
                let held = match self.form(expr).kind {
                    Kind::Symbol => {
                        let mut arguments = Vec::new();
                        let [yes, no] = [true, false].map(|flag| Expr::Const(Value::Flag(flag)));
                        let holds = Expr::If([self.with_arguments(expr, &mut arguments), yes, no].into());
                        self.call_with(holds, arguments, Form::FLAG)
                    }
                    Kind::Optional { .. } => self.amount(expr, self.rule),
                    _ => self.value(expr),
                };
                let zero = self.those(held.in_units_of(&Form::FLAG), Comparison::Equal, Term::constant(0.0));
                self.all_but(zero)
            }
        }
    }

    fn item(&mut self, items: &[Expr], place: &Expr, span: &Span, form: Form) -> Held {
        let held: Vec<Held> = items.iter().chain([place]).map(|part| self.value(part)).collect();
        let (place, mut item, mut missing) = (held[items.len()].in_units_of(&Form::FLAG), held[0].clone(), self.lanes);
        for (number, own) in (1..).zip(&held[..items.len()]) {
            let lanes = self.those(place, Comparison::Equal, Term::constant(number.into()));
            let terms = [own, &item].map(|held| held.in_units_of(&form));
            item = self.emit(form.clone(), |to| Step::Select { to, lanes, terms });
            missing = self.among(missing, |this| this.all_but(lanes));
        }
        let arguments: Vec<_> = (self.spare_variable..).zip(held).collect();
        let mut parts = Vec::from_iter(arguments.iter().map(|(var, _)| Expr::Var(*var)));
        let place = parts.split_off(items.len());
        let parts = [Expr::Apply(Operation::List, parts.into(), span.clone())].into_iter().chain(place).collect();
        self.fault_in(missing, Expr::Apply(Operation::Index, parts, span.clone()), arguments);
        item
    }

    fn bind(&mut self, var: Var, value: &Expr) {
        let held = self.value(value);
        self.types.bind(var, value);
        self.variables.insert(var, held);
    }

    pub fn emit(&mut self, form: Form, step: impl FnOnce(usize) -> Step) -> Held {
        let register = self.register();
        self.steps.push(step(register));
        Held { register, form }
    }

    pub fn compute(&mut self, arithmetic: Arithmetic, terms: [Term; 2], form: Form) -> Held {
        let terms = if arithmetic.commutes() { plain_first(terms) } else { terms };
        self.emit(form, |to| Step::Compute { to, lanes: None, arithmetic, terms })
    }

    fn uniform(&mut self) -> Term {
        self.steps.push(Step::Uniform { lanes: self.lanes });
        Term::plain(RANDOM)
    }

    fn draw(&mut self, odds: &[(Value, f64)], form: Form) -> Held {
        let mut held: Vec<(f64, f64)> =
            odds.iter().map(|(value, chance)| (form.encode(value.clone(), &mut self.symbols), *chance)).collect();
        held.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (lowest, count) = (held[0].0, held.len() as f64);
        let is_fair_die = |(place, &(value, chance)): (usize, &(f64, f64))| {
            value == lowest + place as f64 && (chance * count - 1.0).abs() < 1e-12
        };
        if held.iter().enumerate().all(is_fair_die) {
            let terms = [Term { times: count, ..self.uniform() }, Term::constant(lowest)];
            return self.compute(Arithmetic::FloorPlus, terms, form);
        }
        let mut below = 0.0;
        let rungs = held.windows(2).map(|pair| {
            below += pair[0].1;
            (below, pair[1].0)
        });
        let outcomes = (Outcomes::new(odds, &form, &mut self.symbols), Ladder { lowest, rungs: rungs.collect() });
        let lanes = self.lanes;
        self.emit(form, |to| Step::Draw { to, lanes, outcomes: outcomes.into() })
    }
}
