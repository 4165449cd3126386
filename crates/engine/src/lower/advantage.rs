//! Finds the roll that `with advantage` or `with disadvantage` is about.

use std::sync::Arc;

use super::{Lowerer, Lowering};
use crate::program::{Advantage, Expr, Operation, RollKind, Value};
use downtime_rules::language::{Diagnostic, Name, Span, Standard};
use downtime_rules::rulebook::tree;

/// Which rolls can take advantage. Each is tried in turn, so that it goes to the d20 in `bonus[d4].size + d20`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    /// Those that are made whichever way the value goes.
    Certain,
    /// Also those on some branches only.
    Possible,
    /// Also those that only choose among other things: a key, or a `chance`.
    Choosing,
}

/// One search through a value for the roll that takes it.
#[derive(Clone, Copy)]
struct Search<'s> {
    advantage: Advantage,
    reach: Reach,
    span: &'s Span,
}

impl Lowerer<'_> {
    pub fn with_advantage(&mut self, roll: &tree::Expr, edge: &tree::Expr, span: &Span) -> Lowering<Expr> {
        let roll = self.expr(roll)?;
        self.exert(4 * roll.size(), span)?;
        let edge = self.expr(edge)?;
        if !roll.rolls() && !matches!(roll, Expr::Fail(_)) {
            return Err(Diagnostic::at(span, "there is no roll here to make twice")
                .help("a variable holds a roll that was already made: put `with` where the dice are rolled"));
        }
        let rolled_with = |name: &str| {
            let (mut roll, advantage) =
                (roll.clone(), Advantage { better: name == "advantage", worse: name == "disadvantage" });
            for reach in [Reach::Certain, Reach::Possible, Reach::Choosing] {
                if !advantage.rolls_twice() || self.give(&mut roll, Search { advantage, reach, span }) {
                    break;
                }
            }
            roll
        };
        Ok(match edge {
            Expr::Const(Value::Nothing) => roll,
            Expr::Const(Value::Label(name)) if Standard::EDGES.contains(&&*name) => rolled_with(&name),
            Expr::Const(Value::Label(name)) => {
                Expr::fail(Diagnostic::unknown(span, "way to roll", &name, Standard::EDGES))
            }
            key => {
                let names = Standard::EDGES.iter().chain(&["none"]);
                let values = names.map(|name| (Name::new(name), rolled_with(name))).collect();
                Expr::Pick { key: Box::new(key), values: Arc::new(values), noun: "way to roll", span: span.clone() }
            }
        })
    }

    /// Gives advantage to the first roll on each way through a value, and says whether there was one.
    fn give(&self, value: &mut Expr, search: Search) -> bool {
        let may_choose = search.reach == Reach::Choosing;
        match value {
            Expr::Roll(RollKind::Dice(_), parts, _) if parts[0].is_zero() => false,
            Expr::Advantaged(_, advantage, _) => {
                advantage.better |= search.advantage.better;
                advantage.worse |= search.advantage.worse;
                true
            }
            Expr::Roll(RollKind::Chance, parts, _) if parts[0].rolls() || !may_choose => {
                may_choose && self.give_first(parts, search)
            }
            // The roll on a table comes before any dice in the cell that it finds.
            Expr::Cell { place, rolls, .. } if !*rolls || place.iter().any(Expr::rolls) => {
                may_choose && self.give_first(&mut **place, search)
            }
            Expr::Roll(..) | Expr::Cell { .. } => {
                *value = Expr::Advantaged(value.clone().into(), search.advantage, search.span.clone());
                true
            }
            Expr::Apply(Operation::Index, parts, _) => {
                let found = match &mut parts[0] {
                    Expr::Apply(Operation::List, items, _) => self.give_each(items.iter_mut(), search),
                    list => self.give(list, search),
                };
                found || (may_choose && self.give_first(&mut parts[1..], search))
            }
            // In `total >= 2d10`, the roll that was given for `total` comes first.
            Expr::Apply(Operation::Compare(_), sides, _) if !may_choose && self.reads_rolled_argument(&sides[0]) => {
                self.give(&mut sides[0], search)
            }
            Expr::Apply(_, parts, _) => self.give_first(parts, search),
            // A formula's own dice come before those in its arguments.
            Expr::Let(var, parts) if self.holdings.rolled_arguments.contains(var) => {
                self.give(&mut parts[1], search) || self.give(&mut parts[0], search)
            }
            Expr::Let(_, parts) | Expr::Each(_, parts) => self.give_first(&mut **parts, search),
            Expr::If(parts) => self.give(&mut parts[0], search) || self.give_each(&mut parts[1..], search),
            Expr::Pick { key, values, .. } => {
                self.give_each(Arc::make_mut(values).values_mut(), search) || (may_choose && self.give(key, search))
            }
            Expr::Const(_) | Expr::Var(_) | Expr::Average(_) | Expr::Drawn(_) | Expr::Fail(_) => false,
        }
    }

    fn give_first(&self, parts: &mut [Expr], search: Search) -> bool {
        parts.iter_mut().any(|part| self.give(part, search))
    }

    fn give_each<'e>(&self, ways: impl IntoIterator<Item = &'e mut Expr>, search: Search) -> bool {
        let ways = Vec::from_iter(ways);
        (search.reach > Reach::Certain || ways.iter().all(|way| way.rolls()))
            && ways.into_iter().filter_map(|way| self.give(way, search).then_some(())).count() > 0
    }

    fn reads_rolled_argument(&self, value: &Expr) -> bool {
        value.reads().iter().any(|var| self.holdings.rolled_arguments.contains(var))
    }
}
