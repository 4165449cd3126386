//! A strategy's aim, as what a trial is worth.

use crate::column::{Column, Quantity};
use crate::program::{Ending, Program, Role, Var};
use downtime_rules::language::Diagnostic;
use downtime_rules::scenario::Case;

pub struct Goal {
    /// 1 for the most of it, and -1 for the least.
    pub sign: f64,
    pub name: String,
    quantity: Quantity,
    /// The figure is the change in their sum, unless it is the days or whether the trial finished.
    pub vars: Vec<Var>,
    horizon: f64,
}

fn name_of(column: &Column) -> Option<&str> {
    match &column.quantity {
        Quantity::Gold => Some("gold"),
        Quantity::Days => Some("days"),
        Quantity::Finished => Some("finished"),
        Quantity::Failures => Some("failures"),
        Quantity::NetWorth => Some("net_worth"),
        Quantity::Variable(role @ (Role::Possession(_) | Role::Tally { .. })) => role.measure().map(|name| &**name),
        _ => None,
    }
}

impl Goal {
    pub fn of(case: &Case, program: &Program) -> Result<Self, Diagnostic> {
        let columns = Column::all(program);
        let named = |name: &str| {
            let column = columns.iter().find(|column| name_of(column) == Some(name));
            // Where no stock has a worth, the purse is all that the character is worth.
            column.or_else(|| columns.first().filter(|_| name == "net_worth"))
        };
        let (most, column) = match &case.strategy.aim {
            Some(aim) => {
                let column = aim.figure.word().and_then(|word| named(&word.name)).ok_or_else(|| {
                    let known = Vec::from_iter(columns.iter().filter_map(name_of).take(20));
                    let message = format!("best play cannot aim at `{}` here", aim.figure.span.text());
                    Diagnostic::at(&aim.figure.span, message)
                        .help(format!("name a total that these steps can change: {}", known.join(", ")))
                })?;
                (aim.most, column)
            }
            None if case.strategy.until.is_some() => (false, &columns[crate::column::DAYS_COLUMN]),
            None => (true, case.score().and_then(|score| named(score)).unwrap_or(&columns[crate::column::GOLD_COLUMN])),
        };
        let (quantity, vars) = (column.quantity.clone(), column.vars.clone());
        let name = name_of(column).unwrap_or_default().to_owned();
        Ok(Self { sign: if most { 1.0 } else { -1.0 }, name, quantity, vars, horizon: program.horizon })
    }

    /// The most that it can add to go on from this day. `None` for an amount, which has no most.
    pub fn most_worth(&self, day: f64) -> Option<f64> {
        let (least, most) = match self.quantity {
            Quantity::Days => (day.min(self.horizon), self.horizon),
            Quantity::Finished => (0.0, 1.0),
            _ => return None,
        };
        Some(f64::max(self.sign * least, self.sign * most))
    }

    /// What it adds to end in this way on this day. Without an ending, the trial is given up as it stands.
    pub fn worth_of(&self, ending: Option<&Ending>, day: f64) -> f64 {
        let finished = ending.is_some_and(|ending| ending.finished);
        let carried = ending.iter().flat_map(|ending| &ending.carried).filter(|(var, _)| self.vars.contains(var));
        self.sign
            * match self.quantity {
                Quantity::Days if finished => day,
                Quantity::Days => self.horizon,
                Quantity::Finished => f64::from(finished),
                _ => carried.map(|(_, rate)| rate * (self.horizon - day)).sum(),
            }
    }
}
