//! Finds the counts that stop mattering past some number, such as the tries at a check whose first try pays more.

use crate::program::{Expr, Op, Operation, Program, Value};
use downtime_rules::quantity::{Amount, Dimension, Number};

/// For each variable, a value that the rules cannot tell from any higher one. A variable has one if nothing lowers it
/// by a step, and it is only ever compared with plain numbers.
pub fn of(program: &Program) -> Vec<Option<Number>> {
    let mut ceilings = vec![Some(Number::ZERO); program.variables.len()];
    for instruction in &program.code {
        if let Op::Add(var, amount) = &instruction.op
            && amount.constant().and_then(plain).is_none_or(|step| *step < Number::ZERO)
        {
            ceilings[*var] = None;
        }
        instruction.op.expr().into_iter().for_each(|expr| allow_for(expr, &mut ceilings));
    }
    ceilings
}

/// The value that stands for this one.
pub fn capped(value: Value, ceiling: Option<&Number>) -> Value {
    match ceiling.filter(|ceiling| plain(&value).is_some_and(|number| number > ceiling)) {
        Some(ceiling) => Value::Amount(Amount::plain(ceiling.clone())),
        None => value,
    }
}

fn plain(value: &Value) -> Option<&Number> {
    if let Value::Amount(Amount { number, dimension: Dimension::PLAIN }) = value { Some(number) } else { None }
}

fn allow_for(expr: &Expr, ceilings: &mut [Option<Number>]) {
    match expr {
        Expr::Apply(Operation::Compare(_), sides, _)
            if let [Expr::Var(var), Expr::Const(limit)] | [Expr::Const(limit), Expr::Var(var)] = &**sides
                && let Some(limit) = plain(limit) =>
        {
            ceilings[*var] = ceilings[*var].take().map(|ceiling| ceiling.max(limit + &Number::ONE));
        }
        Expr::Var(_) | Expr::Average(_) => expr.reads().into_iter().for_each(|var| ceilings[var] = None),
        _ => expr.parts().for_each(|part| allow_for(part, ceilings)),
    }
}
