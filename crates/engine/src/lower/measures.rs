//! Decides which stocks and numbers the results report.

use super::Lowerer;
use crate::program::{Expr, Op, Role, Value};
use downtime_rules::language::Name;
use downtime_rules::language::syntax::PossessionKind;
use downtime_rules::quantity::Amount;
use downtime_rules::scenario::Case;

impl Lowerer<'_> {
    /// Marks those that change and hold an amount throughout. Returns the stocks that do not change: the rulebooks'
    /// own, and any that the character holds.
    pub fn choose_measures(&mut self, case: &Case) -> Vec<(Name, Amount)> {
        for (role, var) in self.kept.lasting.clone() {
            if let (Role::Possession(_), Value::Amount(_)) = (role, &self.code.variables[var].start) {
                let set_to = |op: &Op| {
                    if let Op::Set(target, value) = op
                        && *target == var
                    {
                        Some(value.clone())
                    } else {
                        None
                    }
                };
                let values: Vec<Expr> = self.code.instructions.iter().filter_map(|it| set_to(&it.op)).collect();
                self.code.variables[var].is_output = values.iter().all(|value| self.is_amount(value));
            }
        }
        let basics = self.library.basics();
        let books = case.strategy.steps.iter().filter_map(|step| self.library.get(&step.rulebook));
        let own = books.flat_map(|book| book.possessions.keys()).filter(|name| !basics.possessions.contains_key(*name));
        let mut unchanged = Vec::new();
        for name in own.chain(case.character.possessions.keys()).chain(case.score()) {
            if let Some(id) = self.find_possession(name)
                && self.library.possession(id).declared.kind == PossessionKind::Stock
                && !self.kept.lasting.contains_key(&Role::Possession(name.clone()))
                && let Ok(Expr::Const(Value::Amount(start))) = self.starting(id, name)
            {
                unchanged.push((name.clone(), start));
            }
        }
        unchanged
    }

    /// Whether nothing in a value's form makes it a name, a row, a list or a yes or no.
    fn is_amount(&mut self, value: &Expr) -> bool {
        match value {
            Expr::Const(_) | Expr::Roll(..) => value.is_surely_amount(),
            Expr::Apply(operation, ..) if operation.gives_list_or_flag() => false,
            Expr::If(parts) => parts[1..].iter().all(|part| self.is_amount(part)),
            Expr::Let(_, parts) => self.is_amount(&parts[1]),
            _ => value.is_surely_amount() || (!self.is_row(value) && self.names_in(value).is_empty()),
        }
    }
}
