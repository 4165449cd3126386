//! Lowers dice notation.

use std::sync::Arc;

use super::{Lowerer, Lowering};
use crate::program::{Chancy, Expr, Operation, Shape, Value};
use downtime_rules::language::syntax::{self, Dice, Pattern};
use downtime_rules::language::{Diagnostic, Name, Span, Standard};

impl Lowerer<'_> {
    pub fn dice(&mut self, dice: &Dice, span: &Span) -> Lowering<Expr> {
        let count = self.expr(&dice.count)?;
        let (reroll, explode, keep) =
            (dice.reroll.is_some(), dice.explode.is_some(), dice.keep.as_ref().map(|(keep, _)| *keep));
        let shape = Shape { reroll, repeatedly: dice.reroll_repeatedly, explode, keep, pool: false };
        let Some(sides) = &dice.sides else {
            if shape != Shape::default() || count.constant() != Some(&Value::whole(1)) {
                return Err(Diagnostic::at(span, "a d66 is rolled alone, with no modifiers")
                    .help("add separate rolls, as in `d66 + d66`, or write `d(66)` for a die with 66 equal faces"));
            }
            let d6 = Expr::Roll(Chancy::Dice(shape), Box::new([count, Expr::whole(6)]), span.clone());
            let tens = Expr::apply(Operation::Multiply, [d6.clone(), Expr::whole(10)], span);
            return Ok(Expr::apply(Operation::Add, [tens, d6], span));
        };
        let sides = self.expr(sides)?;
        self.holding(sides, |this, sides| {
            let mut parts = vec![count, sides.clone()];
            for faces in dice.reroll.iter().map(Some).chain(dice.explode.iter().map(Option::as_ref)) {
                parts.extend(this.faces(faces, &sides)?);
            }
            parts.extend(this.exprs(dice.keep.iter().map(|(_, how_many)| how_many))?);
            Ok(Expr::Roll(Chancy::Dice(shape), parts.into(), span.clone()))
        })
    }

    /// The lowest and the highest of some faces. Without a pattern, that is the top face.
    fn faces(&mut self, pattern: Option<&Pattern>, sides: &Expr) -> Lowering<[Expr; 2]> {
        Ok(match pattern {
            None => [sides.clone(), sides.clone()],
            Some(Pattern::Is(face)) => [self.pure(face)?, self.pure(face)?],
            Some(Pattern::Range(low, high)) => [
                low.as_ref().map_or(Ok(Expr::whole(1)), |low| self.pure(low))?,
                high.as_ref().map_or(Ok(sides.clone()), |high| self.pure(high))?,
            ],
        })
    }

    /// `roll with advantage`.
    pub fn with_edge(&mut self, roll: Expr, edge: &syntax::Expr, span: &Span) -> Lowering<Expr> {
        self.exert(4 * roll.size(), span)?;
        let edge = self.expr(edge)?;
        let twice = |operation| twice(&roll, operation, span).unwrap_or_else(|| roll.clone());
        let rolls = [twice(Operation::Max), twice(Operation::Min), roll.clone()];
        if !roll.rolls() && !matches!(roll, Expr::Fail(_)) {
            return Err(Diagnostic::at(span, "there is no roll here to make twice")
                .help("a variable holds a roll that was already made: put `with` where the dice are rolled"));
        }
        let rolls = Standard::EDGES.map(Name::new).into_iter().zip(rolls);
        Ok(match edge {
            Expr::Const(Value::Nothing) => roll,
            Expr::Const(Value::Label(name)) => rolls.into_iter().find(|(edge, _)| *edge == name).map_or_else(
                || Expr::fail(Diagnostic::unknown(span, "way to roll", &name, Standard::EDGES)),
                |(_, roll)| roll,
            ),
            key => Expr::Pick {
                key: Box::new(key),
                values: Arc::new(rolls.collect()),
                noun: "way to roll",
                span: span.clone(),
            },
        })
    }

    /// `pool(5d6)`.
    pub fn pool(dice: Expr, span: &Span) -> Lowering<Expr> {
        match dice {
            Expr::Roll(Chancy::Dice(shape), parts, at) => {
                Ok(Expr::Roll(Chancy::Dice(Shape { pool: true, ..shape }), parts, at))
            }
            Expr::Let(var, parts) => {
                let [held, dice] = *parts;
                Ok(Expr::Let(var, Box::new([held, Self::pool(dice, span)?])))
            }
            Expr::Apply(Operation::Show, parts, _) => Self::pool(parts[0].clone(), span),
            Expr::Fail(_) => Ok(dice),
            _ => {
                Err(Diagnostic::at(span, "`pool` takes dice alone")
                    .help("write it as `pool(5d6)`, or `pool((rank)d6)`"))
            }
        }
    }
}

/// The expression with its first roll made twice, on each way through it. `None` if it has no roll.
fn twice(expr: &Expr, choose: Operation, span: &Span) -> Option<Expr> {
    let first_of = |parts: &[Expr]| {
        let (place, changed) =
            parts.iter().enumerate().find_map(|(place, part)| Some((place, twice(part, choose, span)?)))?;
        let mut parts = parts.to_vec();
        parts[place] = changed;
        Some(parts)
    };
    match expr {
        Expr::Cell { place, rolls, span } if let Some(place) = first_of(&**place) => {
            Some(Expr::Cell { place: place.try_into().ok()?, rolls: *rolls, span: span.clone() })
        }
        Expr::Roll(Chancy::Dice(_), ..) | Expr::Cell { rolls: true, .. } => {
            Some(Expr::apply(choose, [expr.clone(), expr.clone()], span))
        }
        Expr::Apply(operation, parts, at) => Some(Expr::Apply(*operation, first_of(parts)?.into(), at.clone())),
        Expr::Let(var, parts) => Some(Expr::Let(*var, first_of(&**parts)?.try_into().ok()?)),
        Expr::If(parts) if expr.rolls() => {
            let either = |part: &Expr| twice(part, choose, span).unwrap_or_else(|| part.clone());
            Some(Expr::If(Box::new(match twice(&parts[0], choose, span) {
                Some(condition) => [condition, parts[1].clone(), parts[2].clone()],
                None => [parts[0].clone(), either(&parts[1]), either(&parts[2])],
            })))
        }
        _ => None,
    }
}
