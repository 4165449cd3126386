//! Finds the variables that only steer: each is set to one of a few constants, and read only by branches.
//!
//! Such a *switch* is held as one mask for each of its values, which is ten times as quick to set and to test as a
//! register. The places of the background steps are switches, and so are many flags.

use std::collections::BTreeMap;

use crate::program::{Expr, Odds, Op, Program, Value, Var};

/// Setting a switch takes a step for each of its values.
const MOST_VALUES: usize = 8;

/// Each value of a switch, with its mask. A trial starts with the first.
pub type Switch = Vec<(Value, usize)>;

/// Numbers the masks from `masks` on. `starts` has each starting value that may be read.
pub fn find(program: &Program, starts: &[Option<&Value>], masks: &mut usize) -> BTreeMap<Var, Switch> {
    let mut values: BTreeMap<Var, Vec<&Value>> = BTreeMap::new();
    let mut is_plain: Vec<bool> = program.variables.iter().map(|variable| variable.is_output).collect();
    for instruction in &program.code {
        let reads = instruction.op.expr().map(Expr::reads).unwrap_or_default();
        match &instruction.op {
            Op::Branch(test, _) if reads.len() == 1 && !test.rolls() => continue,
            Op::Set(var, Expr::Const(value)) => {
                let known = values.entry(*var).or_insert_with(|| Vec::from_iter(starts[*var]));
                known.extend((known.len() <= MOST_VALUES && !known.contains(&value)).then_some(value));
            }
            Op::Set(var, _) | Op::Add(var, _) => is_plain[*var] = true,
            Op::Clear(vars) => vars.iter().for_each(|&var| is_plain[var] = true),
            _ => {}
        }
        reads.into_iter().for_each(|var| is_plain[var] = true);
    }
    values.retain(|var, values| !is_plain[*var] && values.len() <= MOST_VALUES);
    for instruction in &program.code {
        if let Op::Branch(test, _) = &instruction.op
            && let [var] = test.reads()[..]
            && values.get(&var).is_some_and(|values| values.iter().any(|it| verdict(program, test, var, it).is_none()))
        {
            values.remove(&var);
        }
    }
    let mut with_mask = |value: &Value| (value.clone(), std::mem::replace(masks, *masks + 1));
    values.into_iter().map(|(var, values)| (var, values.into_iter().map(&mut with_mask).collect())).collect()
}

/// Whether a test holds while the one variable that it reads has this value. `None` if it goes wrong.
pub fn verdict(program: &Program, test: &Expr, var: Var, value: &Value) -> Option<bool> {
    let mut odds = Odds { variables: vec![Value::Unset; program.variables.len()], budget: 1000 };
    odds.variables[var] = value.clone();
    odds.of(test).ok()?.first()?.0.holds().ok()
}
