//! A rulebook's own units.

use indexmap::IndexMap;

use crate::language::syntax::{Expr, ExprKind, Operator, Word};
use crate::language::{Diagnostic, Name};
use crate::quantity::display::plural;
use crate::quantity::{Amount, Dimension, Number};

/// Adds a unit under its singular and its plural.
pub fn declare(units: &mut IndexMap<Name, Amount>, word: &Word, size: &Expr) -> Result<(), Diagnostic> {
    let name = &word.name;
    if Amount::unit(name).is_some() {
        return Err(Diagnostic::at(&word.span, format!("`{name}` is a standard unit, and its size is fixed"))
            .help("give your unit a name of its own"));
    }
    let known = |name: &Name| units.get(name).cloned().or_else(|| Amount::unit(name));
    let amount = constant(size, &known).filter(|amount| amount.number > Number::ZERO).ok_or_else(|| {
        Diagnostic::at(&size.span, "a unit's size must be a fixed amount above zero")
            .help("use only numbers and the units declared before it, like `unit respite = 3 days`")
    })?;
    let plural = if name.ends_with(['s', 'z']) { format!("{name}es") } else { plural(name) };
    units.extend([(name.clone(), amount.clone()), (Name::new(&plural), amount)]);
    Ok(())
}

/// Makes hours and minutes parts of a working day, so that `spend 2 hours` takes a quarter of an eight-hour day.
pub fn set_working_day(units: &mut IndexMap<Name, Amount>, length: &Expr) -> Result<(), Diagnostic> {
    let is_possible =
        |day: &Amount| day.dimension == Dimension::TIME && day.number > Number::ZERO && day.number <= Number::ONE;
    let day = constant(length, &|name| Amount::unit(name)).filter(is_possible).ok_or_else(|| {
        Diagnostic::at(&length.span, "a working day must be a fixed time, above zero and up to 24 hours")
            .help("write it like `works 8 hours a day`")
    })?;
    for name in Amount::unit_names() {
        let part = Amount::unit(name).filter(Amount::is_part_of_a_day);
        let size = part.and_then(|part| part.number.checked_div(&day.number));
        units.extend(size.map(|size| (Name::new(name), Amount::days(size))));
    }
    Ok(())
}

/// Works out arithmetic on literals, and on the words that `known` has an amount for.
pub fn constant(value: &Expr, known: &dyn Fn(&Name) -> Option<Amount>) -> Option<Amount> {
    match &value.kind {
        ExprKind::Amount(amount) => Some(amount.clone()),
        ExprKind::Word(name) => known(name),
        ExprKind::Negate(inner) => constant(inner, known).map(|amount| Amount { number: -&amount.number, ..amount }),
        ExprKind::InUnit(count, unit) => arithmetic(Operator::Multiply, &constant(count, known)?, &known(&unit.name)?),
        ExprKind::Binary(operator, left, right) => {
            arithmetic(*operator, &constant(left, known)?, &constant(right, known)?)
        }
        _ => None,
    }
}

/// `None` where the units do not fit, or there is no manageable answer.
pub fn arithmetic(operator: Operator, left: &Amount, right: &Amount) -> Option<Amount> {
    let shared = if left.number.is_zero() { right.dimension } else { left.dimension };
    let fits = shared == right.dimension || right.number.is_zero();
    let (number, dimension) = match operator {
        Operator::Add if fits => (&left.number + &right.number, shared),
        Operator::Subtract if fits => (&left.number - &right.number, shared),
        Operator::Multiply => (&left.number * &right.number, left.dimension.times(right.dimension)),
        Operator::Divide => (left.number.checked_div(&right.number)?, left.dimension.over(right.dimension)),
        _ => return None,
    };
    number.is_manageable().then_some(Amount { number, dimension })
}
