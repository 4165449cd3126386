//! Lowers calls to built-in functions, formulas and procedures.

use std::sync::Arc;

use super::scope::Frame;
use super::{Lowerer, Lowering};
use crate::program::{Chancy, Expr, Operation, Rounding, Value, Work};
use downtime_rules::language::syntax::{Call, Formula, Parameter, Procedure};
use downtime_rules::language::{Diagnostic, Function, Span};
use downtime_rules::rulebook::Rulebook;

impl Lowerer<'_> {
    pub fn call(&mut self, call: &Call, span: &Span) -> Lowering<Expr> {
        let books =
            call.rulebook.as_ref().map_or(Ok(self.books()), |word| self.rulebook(word).map(|book| vec![book]))?;
        let name = &call.name.name;
        for book in &books {
            if let Some(formula) = book.formulas.get(name) {
                let arguments = self.arguments(call, &formula.parameters, span)?;
                let value = self.within(Frame::new(book), |this| this.formula(formula, &arguments))?;
                let is_shown =
                    self.plan.detail.calls && value.rolls() && Arc::ptr_eq(&span.source, &self.code.span.source);
                return Ok(if is_shown { Expr::apply(Operation::Show, [value], span) } else { value });
            }
            if let Some(procedure) = book.procedures.get(name) {
                return self.procedure(book, procedure, call, span);
            }
        }
        let Some(function) = Function::named(name) else {
            let own = books[0].formulas.keys().chain(books[0].procedures.keys()).map(|known| &**known);
            return Err(Diagnostic::unknown(
                &call.name.span,
                "formula",
                name,
                own.chain(Function::ALL.map(|(known, _)| known)),
            ));
        };
        if !function.arity().contains(&call.arguments.len()) || call.arguments.iter().any(|(named, _)| named.is_some())
        {
            return Err(Diagnostic::at(span, format!("`{name}` cannot take these {} values", call.arguments.len()))
                .help(format!("give it {}, without names", function.arity().start())));
        }
        let values = self.exprs(call.arguments.iter().map(|(_, value)| value))?;
        self.function(function, values, span)
    }

    /// The value given for each parameter.
    fn arguments(&mut self, call: &Call, parameters: &[Parameter], span: &Span) -> Lowering<Vec<Option<Expr>>> {
        let name = &call.name.name;
        let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name.name).collect();
        let usage = format!("write it as `{name}({})`", names.join(", "));
        let mut unnamed =
            self.exprs(call.arguments.iter().filter(|(named, _)| named.is_none()).map(|(_, value)| value))?;
        if parameters.len() == 1 && unnamed.len() > 1 {
            unnamed = vec![Expr::apply(Operation::List, unnamed, span)];
        }
        if unnamed.len() > parameters.len() {
            return Err(Diagnostic::at(span, format!("`{name}` is given too many values")).help(usage));
        }
        let mut given: Vec<Option<Expr>> = unnamed.into_iter().map(Some).collect();
        given.resize(parameters.len(), None);
        for (word, value) in call.arguments.iter().filter_map(|(named, value)| Some((named.as_ref()?, value))) {
            let place = names.iter().position(|known| *known == &*word.name);
            given[place.ok_or_else(|| Diagnostic::unknown(&word.span, "parameter", &word.name, &names))?] =
                Some(self.expr(value)?);
        }
        match parameters.iter().zip(&given).find(|(parameter, value)| value.is_none() && parameter.default.is_none()) {
            Some((missing, _)) => {
                Err(Diagnostic::at(span, format!("`{name}` needs a value for `{}`", missing.name.name)).help(usage))
            }
            None => Ok(given),
        }
    }

    fn argument(&mut self, parameter: &Parameter, given: Option<Expr>) -> Lowering<Expr> {
        match (given, &parameter.default) {
            (Some(value), _) => Ok(value),
            (None, default) => default.as_ref().map_or(Ok(Expr::Const(Value::Nothing)), |default| self.pure(default)),
        }
    }

    /// Binds the last `arguments.len()` parameters, one by one, then lowers the formula.
    fn formula(&mut self, formula: &Formula, arguments: &[Option<Expr>]) -> Lowering<Expr> {
        let Some((given, rest)) = arguments.split_first() else { return self.pure(&formula.value) };
        let parameter = &formula.parameters[formula.parameters.len() - arguments.len()];
        let value = self.argument(parameter, given.clone())?;
        let bind = |this: &mut Self, value: Expr| {
            this.frame.bound.insert(parameter.name.name.clone(), value);
            this.nested(&parameter.name.span, |this| this.formula(formula, rest))
        };
        // A list keeps its shape, so that `ranked by` can see its items.
        if matches!(value, Expr::Apply(Operation::List, ..)) && !value.rolls() {
            bind(self, value)
        } else {
            self.holding(value, bind)
        }
    }

    fn procedure(&mut self, book: &Arc<Rulebook>, procedure: &Procedure, call: &Call, span: &Span) -> Lowering<Expr> {
        if self.conditional || self.attempt.is_none() {
            return Err(Diagnostic::at(span, format!("the procedure `{}` cannot be called from here", call.name.name))
                .help("call it on a line of its own in an activity, and keep its result in a variable"));
        }
        let arguments = self.arguments(call, &procedure.parameters, span)?;
        let (exit, result) = (self.code.label(), self.code.scratch());
        let caller = self.code.span.clone();
        self.within(Frame { exit: Some((exit, result)), ..Frame::new(book) }, |this| {
            this.scoped(&procedure.body, |this| {
                for (parameter, given) in procedure.parameters.iter().zip(arguments) {
                    let value = this.argument(parameter, given)?;
                    let var = this.slot(&parameter.name.name);
                    this.assign(var, value);
                }
                this.block(&procedure.body)?;
                this.assign(result, Expr::Const(Value::Nothing));
                this.code.place(exit);
                Ok(())
            })
        })?;
        self.code.span = caller;
        let value = self.code.read(result);
        self.code.know(result, None);
        Ok(value)
    }

    fn function(&mut self, function: Function, mut values: Vec<Expr>, span: &Span) -> Lowering<Expr> {
        let each = |operation: Operation, values: Vec<Expr>| {
            values.into_iter().map(move |value| Expr::apply(operation, [value], span))
        };
        let operation = match function {
            Function::Min => return Ok(in_pairs(Operation::Min, each(Operation::Min, values).collect(), span)),
            Function::Max => return Ok(in_pairs(Operation::Max, each(Operation::Max, values).collect(), span)),
            Function::Sum => return Ok(in_pairs(Operation::Add, each(Operation::Sum, values).collect(), span)),
            Function::Count => return Ok(in_pairs(Operation::Add, each(Operation::Count, values).collect(), span)),
            Function::Middle => Operation::Middle,
            Function::Size => Operation::Size,
            Function::RoundDown => Operation::Round(Rounding::Down),
            Function::RoundUp => Operation::Round(Rounding::Up),
            Function::Round => Operation::Round(Rounding::Nearest),
            Function::Abs => Operation::Abs,
            Function::Power => Operation::Power,
            Function::Position => Operation::Position,
            Function::LargestSet => Operation::LargestSet,
            Function::LongestStraight => Operation::LongestStraight,
            Function::Sets => Operation::Sets,
            Function::Chance if values[0].is_zero() => return Ok(Expr::Const(Value::Flag(false))),
            Function::Chance => return Ok(Expr::Roll(Chancy::Chance, values.into(), span.clone())),
            Function::Average => {
                let mut work = Work::default();
                let mean = Expr::average(values.swap_remove(0), span, &mut work);
                return self.exert_steps(work.0, span).map(|()| mean);
            }
            Function::Pool => return Self::pool(values.swap_remove(0), span),
            Function::Has | Function::Score | Function::Training | Function::AbilityFor | Function::FlatBonus => {
                return self.about_character(function, values.swap_remove(0), span);
            }
        };
        Ok(Expr::apply(operation, values, span))
    }
}

/// Combines values two at a time, so that working out the odds never has to list every combination of them all.
fn in_pairs(operation: Operation, mut values: Vec<Expr>, span: &Span) -> Expr {
    if values.len() == 1 {
        return values.swap_remove(0);
    }
    let rest = values.split_off(values.len() / 2);
    Expr::apply(operation, [in_pairs(operation, values, span), in_pairs(operation, rest, span)], span)
}
