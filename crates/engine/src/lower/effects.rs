//! Lowers statements that change the purse, the tallies, the stock or the character.

use super::scope::Frame;
use super::{Lowerer, Lowering};
use crate::program::{Demand, Expr, GOLD, Operation, Role, Value, Work};
use downtime_rules::language::syntax::{PossessionKind, Scaled, TallyKind};
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::rulebook::tree::{self, ExprKind, Family, Id};

impl Lowerer<'_> {
    /// Applies an operation, blaming the rule at hand if it fails.
    pub fn apply(&self, operation: Operation, parts: impl Into<Box<[Expr]>>) -> Expr {
        Expr::apply(operation, parts, &self.code.span)
    }

    pub fn demand(&mut self, demand: Demand, expr: &tree::Expr) -> Lowering<Expr> {
        Ok(Expr::apply(Operation::Demand(demand), [self.expr(expr)?], &expr.span))
    }

    /// Passes an amount through each `scale` statement in force, innermost first.
    pub fn scaled(&mut self, what: Scaled, demand: Demand, mut amount: Expr) -> Lowering<Expr> {
        for (_, to, frame) in self.frame.scales.clone().iter().rev().filter(|(scaled, ..)| *scaled == what) {
            amount = self.holding(amount, |this, it| this.within(frame.clone(), |this| this.with_it(it, to)))?;
            amount = Expr::apply(Operation::Demand(demand), [amount], &to.span);
        }
        Ok(amount)
    }

    pub fn earn(&mut self, amount: &tree::Expr) -> Lowering {
        let amount = self.demand(Demand::Money, amount)?;
        let amount = self.scaled(Scaled::Earn, Demand::Money, amount)?;
        if self.rehearsal.is_none() {
            self.code.add(GOLD, amount);
        }
        Ok(())
    }

    pub fn price(&mut self, amount: Option<&tree::Expr>) -> Lowering<Expr> {
        let Some(amount) = amount else { return Ok(Expr::whole(0)) };
        // A rehearsal leaves out what has been earned, so it cannot tell that a cost is negative.
        let demand = if self.rehearsal.is_some() { Demand::Money } else { Demand::Cost };
        let amount = self.demand(demand, amount)?;
        self.scaled(Scaled::Pay, demand, amount)
    }

    pub fn pay(&mut self, price: Expr) {
        if self.rehearsal.is_some() {
            self.owe(price);
        } else {
            self.code.add(GOLD, self.apply(Operation::Negate, [price]));
        }
    }

    /// Runs `act` for whichever name `what` turns out to be, with the family that the name belongs to.
    fn for_name(
        &mut self,
        what: &tree::Expr,
        mut act: impl FnMut(&mut Self, &Name, Option<&Name>) -> Lowering,
    ) -> Lowering {
        if let ExprKind::Member(Family::Stocks | Family::Tallies, family, key) = &what.kind {
            let name = self.member(family, key)?;
            return act(self, &name, Some(family));
        }
        let value = self.expr(what)?;
        let names = self.names_in(&value);
        match &value {
            Expr::Const(Value::Nothing) => return Ok(()),
            Expr::Const(Value::Label(name)) => return act(self, name, None),
            Expr::Fail(_) => {
                self.copy(value);
                return Ok(());
            }
            _ => {}
        }
        let (value, end) = (self.hold(value), self.code.label());
        self.start_if_unknowable(&value);
        for name in names {
            let next = self.code.label();
            self.code.jump_unless(
                self.apply(Operation::EQUAL, [value.clone(), Expr::Const(Value::Label(name.clone()))]),
                next,
            );
            // The names are a generous guess, so a wrong one is an error only if it comes up.
            if let Err(problem) = act(self, &name, None) {
                self.copy(Expr::fail(problem));
            }
            self.code.jump(end);
            self.code.place(next);
        }
        self.code.jump_if(self.apply(Operation::EQUAL, [value, Expr::Const(Value::Nothing)]), end);
        let nameless = Diagnostic::at(&what.span, "this has to be a name");
        self.copy(Expr::fail(
            nameless.help("write the name itself, or take it from a column of names; put an amount before `of`"),
        ));
        self.code.place(end);
        Ok(())
    }

    fn how_many(&mut self, amount: Option<&tree::Expr>) -> Lowering<Expr> {
        amount.map_or(Ok(Expr::whole(1)), |amount| self.demand(Demand::Count, amount))
    }

    pub fn count(&mut self, amount: Option<&tree::Expr>, what: &tree::Expr) -> Lowering {
        if self.rehearsal.is_some() {
            return Ok(());
        }
        let amount = self.how_many(amount)?;
        self.for_name(what, |this, name, family| {
            let tally = this.tally(name, family);
            let is_milestone =
                matches!(this.code.variables[tally].role, Role::Tally { kind: TallyKind::Milestone, .. });
            let price = this.prices.tallies.get(name).or_else(|| this.prices.tallies.get(family?));
            let amount = if is_milestone || price.is_some() { this.hold(amount.clone()) } else { amount.clone() };
            this.code.add(tally, amount.clone());
            if let Some(price) = price {
                let each =
                    Expr::apply(Operation::Demand(Demand::Money), [this.pure(&this.resolve(price))?], &price.span);
                let total = this.apply(Operation::Multiply, [each, amount.clone()]);
                this.pay(Expr::apply(Operation::Demand(Demand::Money), [total], &price.span));
            }
            if is_milestone {
                this.reach(name, amount);
            }
            Ok(())
        })
    }

    fn reach(&mut self, milestone: &Name, amount: Expr) {
        self.kept.changing.insert(Role::Reached(milestone.clone()));
        let (reached, since) = self.milestone(milestone);
        let end = self.code.label();
        self.code.jump_unless(amount, end);
        self.code.jump_if(Expr::Var(reached), end);
        self.code.set(reached, Expr::Const(Value::Flag(true)));
        self.code.add(since, Expr::Const(Value::Amount(Amount::days(Number::ONE))));
        self.code.place(end);
    }

    pub fn stock(&self, name: &Name, family: Option<&Name>, span: &Span) -> Lowering<Id> {
        self.find_possession(name).or_else(|| self.find_possession(family?)).ok_or_else(|| {
            let stocks = self.frame.book.possessions.iter().filter(|(_, found)| found.kind == PossessionKind::Stock);
            Diagnostic::unknown(span, "stock", name, stocks.map(|(known, _)| known))
        })
    }

    pub fn gain(&mut self, amount: Option<&tree::Expr>, what: &tree::Expr) -> Lowering {
        let amount = self.how_many(amount)?;
        let amount = self.scaled(Scaled::Gain, Demand::Count, amount)?;
        self.for_name(what, |this, name, family| {
            this.change_possession(this.stock(name, family, &what.span)?, name, true, amount.clone(), &what.span)
        })
    }

    pub fn use_up(&mut self, amount: Option<&tree::Expr>, what: &tree::Expr) -> Lowering {
        let amount = self.how_many(amount)?;
        let amount = if amount.constant().is_some() { amount } else { self.copy(amount) };
        self.for_name(what, |this, name, family| {
            let declared = this.stock(name, family, &what.span)?;
            let held = this.possession(declared, name)?;
            this.sources.uses_up.insert(name.clone());
            let (enough, short) = (this.code.label(), this.code.label());
            this.branch(this.apply(Operation::AT_LEAST, [held, amount.clone()]), enough, short);
            this.code.place(short);
            this.fall_short(format!("it needs more {} in stock", name.words()));
            this.code.place(enough);
            if !this.code.is_reachable() {
                return Ok(());
            }
            this.change_possession(declared, name, true, this.apply(Operation::Negate, [amount.clone()]), &what.span)
        })
    }

    /// Adds to a possession or sets it, and follows what the stock is worth.
    pub fn change_possession(&mut self, id: Id, name: &Name, adding: bool, value: Expr, span: &Span) -> Lowering {
        let possession = self.library.possession(id);
        if adding && possession.declared.kind == PossessionKind::Trait {
            return Err(Diagnostic::at(span, format!("`{name}` is a trait, so it has no amount to change"))
                .help(format!("write `{name} = true` or `{name} = false`")));
        }
        let var = self.changed_possession(id, name, span)?;
        if let Some(rehearsal) = &mut self.rehearsal {
            rehearsal.unknown.insert(var);
            return Ok(());
        }
        let mut value = match self.growth_of(id, name)? {
            Some(growth) if !adding => self.apply(Operation::Subtract, [value, growth]),
            _ => value,
        };
        if !self.worth_of(id, Expr::whole(0))?.reads().is_empty() {
            self.kept.revalued.insert(name.clone(), id);
        } else if possession.worth.is_some() {
            value = if value.constant().is_some() { value } else { self.copy(value) };
            let change =
                if adding { value.clone() } else { self.apply(Operation::Subtract, [value.clone(), Expr::Var(var)]) };
            let (total, gained) = (self.lasting(Role::Worth, Value::whole(0)), self.worth_of(id, change)?);
            self.code.add(total, gained);
        }
        if adding {
            self.code.add(var, value)
        } else {
            self.assign(var, value)
        }
        self.code.know(var, None);
        Ok(())
    }

    /// What so much of a stock is worth. Dice count as their average, so that gaining and using one comes to nothing.
    fn worth_of(&mut self, id: Id, amount: Expr) -> Lowering<Expr> {
        let Some(worth) = &self.library.possession(id).worth else { return Ok(Expr::whole(0)) };
        let each = self.inside(id, |this| this.pure(worth))?;
        let each = if each.rolls() { Expr::average(each, &worth.span, &mut Work::default()) } else { each };
        let total = self.apply(Operation::Multiply, [amount, each]);
        Ok(Expr::apply(Operation::Demand(Demand::Money), [total], &worth.span))
    }

    /// As a trial ends, counts the stocks whose worth can change: what is held then, less what was held at first.
    pub fn revalue_stock(&mut self) {
        for (name, id) in self.kept.revalued.clone() {
            let [now, at_first] = [false, true].map(|at_start| {
                let value = self.within(Frame { at_start, ..self.frame.clone() }, |this| {
                    this.possession(id, &name).and_then(|held| this.worth_of(id, held))
                });
                value.unwrap_or_else(Expr::fail)
            });
            let total = self.lasting(Role::Worth, Value::whole(0));
            self.code.add(total, self.apply(Operation::Subtract, [now, at_first]));
        }
    }

    pub fn learn(&mut self, skill: &tree::Expr, expertise: bool) -> Lowering {
        self.for_name(skill, |this, name, _| {
            let var = this.changed_training(name);
            match &mut this.rehearsal {
                Some(rehearsal) => drop(rehearsal.unknown.insert(var)),
                None => this
                    .code
                    .set(var, this.apply(Operation::Max, [Expr::Var(var), Expr::whole(1 + i64::from(expertise))])),
            }
            Ok(())
        })
    }
}
