//! Operators and built-in functions: the units that they need, and the numbers that they give.

use super::Checker;
use super::reach::Reach;
use super::shape::{Kind, Shape};
use crate::language::syntax::Operator;
use crate::language::{Diagnostic, Function, Span, Standard};
use crate::quantity::{Dimension, Number};
use crate::rulebook::tree::{Expr, ExprKind};

/// A value, and where it was written.
pub type Operand<'a, 's> = (Shape<'a>, &'s Span);

impl<'a> Checker<'a> {
    pub(super) fn binary(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr, span: &Span) -> Shape<'a> {
        if matches!(operator, Operator::And | Operator::Or) {
            self.logic(operator, left, right, span);
            return Shape::default();
        }
        let rolls = self.effects.rolls;
        let first = self.value(left);
        match operator {
            Operator::Where | Operator::RankedBy => {
                self.whole_table(&first.kind);
                self.with_it(first.kind.item().into(), |checker| match operator {
                    Operator::Where => checker.condition(right),
                    _ => drop(checker.value(right)),
                });
                return Kind::List(first.kind.item().into()).into();
            }
            Operator::With if self.effects.rolls == rolls && !self.is_tired() => self.no_roll(left),
            _ => {}
        }
        let second = self.value(right);
        let operands = [(first, &left.span), (second, &right.span)];
        match operator {
            Operator::With => {
                let [(first, _), (edge, _)] = operands;
                if let Kind::Name(Some(name)) = &edge.kind
                    && !Standard::EDGES.contains(&&**name)
                {
                    self.unknown(&right.span, "way to roll", name, Standard::EDGES);
                }
                first
            }
            Operator::In => {
                self.whole_table(&operands[1].0.kind);
                if let Kind::List(item) = &operands[1].0.kind {
                    self.comparable(&operands[0].0.kind, item, span);
                }
                Kind::Flag.into()
            }
            Operator::Equal | Operator::NotEqual => {
                self.comparable(&operands[0].0.kind, &operands[1].0.kind, span);
                self.compared(operator, [(left, &operands[0].0), (right, &operands[1].0)], span);
                Kind::Flag.into()
            }
            Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast => {
                self.alike(&operands, "compared with", span);
                self.compared(operator, [(left, &operands[0].0), (right, &operands[1].0)], span);
                Kind::Flag.into()
            }
            _ => self.arithmetic(operator, operands, span),
        }
    }

    pub(super) fn with_it<T>(&mut self, it: Shape<'a>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.locals.insert("it", it);
        let result = read(self);
        match outer {
            Some(outer) => self.frame.locals.insert("it", outer),
            None => self.frame.locals.swap_remove("it"),
        };
        result
    }

    fn no_roll(&mut self, value: &Expr) {
        let problem = Diagnostic::at(&value.span, "`with` applies only to this, which rolls no dice")
            .help("put it straight after the roll, like `d20 with advantage + 5`, or put brackets around the whole");
        // A scenario could still put dice in an option or a ruling.
        self.report(if matches!(value.kind, ExprKind::Amount(_)) { problem } else { problem.warning() });
    }

    pub(super) fn comparable(&mut self, left: &Kind<'a>, right: &Kind<'a>, span: &Span) {
        let help = match (left, right) {
            (Kind::Number(left), Kind::Number(right)) if left != right => "give both sides the same kind of unit",
            (Kind::Name(_), Kind::Number(_) | Kind::Table(_)) | (Kind::Number(_) | Kind::Table(_), Kind::Name(_)) => {
                "put a name in quotes if something else is spelt the same, and a variable in a `match` arm in brackets"
            }
            (Kind::Flag, Kind::Number(_)) | (Kind::Number(_), Kind::Flag) => {
                "compare a condition with `true` or `false`, or make it a number with `count(…)`"
            }
            _ => return,
        };
        self.mistake(span, format!("{} cannot be compared with {}", left.noun(), right.noun()), help);
    }

    /// The kind of two numbers that must have the same unit.
    fn alike(&mut self, [(left, first), (right, second)]: &[Operand<'a, '_>; 2], verb: &str, span: &Span) -> Kind<'a> {
        let dimension = |shape: &Shape| if let Kind::Number(found) = shape.kind { Some(found) } else { None };
        let beside = |own: &Shape, other: &Shape| dimension(other).filter(|_| matches!(own.kind, Kind::Mixed(_)));
        if !(self.need(left, first, beside(left, right)) & self.need(right, second, beside(right, left))) {
            return Kind::Unknown;
        }
        if let (Some(left), Some(right)) = (dimension(left), dimension(right))
            && left != right
        {
            let help = match (left, right) {
                (Dimension::MONEY, Dimension::PLAIN) if self.in_scenario => {
                    format!("give it a unit, like `{} gp`", second.text())
                }
                (Dimension::TIME, Dimension::PLAIN) if self.in_scenario => {
                    format!("give it a unit, like `{} days`", second.text())
                }
                _ => "give both sides the same kind of unit. A unit covers only the value before it: `(d6 + 1) gp`"
                    .into(),
            };
            self.mistake(span, format!("{} cannot be {verb} {}", right.noun(), left.noun()), help);
            return Kind::Unknown;
        }
        // A value that is not known might be a 0 or a list, but beside a number it can only be that kind of number.
        dimension(left).or(dimension(right)).map_or(Kind::Unknown, Kind::Number)
    }

    pub(super) fn arithmetic(&mut self, operator: Operator, operands: [Operand<'a, '_>; 2], span: &Span) -> Shape<'a> {
        let [(left, first), (right, second)] = &operands;
        if let (Kind::List(_), _) | (_, Kind::List(_)) = (&left.kind, &right.kind) {
            return Shape::default();
        }
        self.work += left.reach.len() * right.reach.len();
        let (a, b) = if self.is_tired() { (&Reach::Unknown, &Reach::Unknown) } else { (&left.reach, &right.reach) };
        let (kind, reach) = match operator {
            Operator::Add => (self.alike(&operands, "added to", span), a.sums(b, |a, b| Some(a + b))),
            Operator::Subtract => (self.alike(&operands, "taken from", span), a.sums(b, |a, b| Some(a - b))),
            Operator::Multiply | Operator::Divide => {
                self.need(left, first, None);
                self.need(right, second, None);
                let divides = operator == Operator::Divide;
                if divides && right.is_zero() && right.reach.numbers().is_some_and(|zero| zero.sure) {
                    self.mistake(span, "this divides by zero".into(), "divide by something else");
                }
                let kind = match (&left.kind, &right.kind) {
                    (Kind::Number(a), Kind::Number(b)) => Kind::Number(if divides { a.over(*b) } else { a.times(*b) }),
                    _ => Kind::Unknown,
                };
                match a.pairs(b, |a, b| if divides { a.checked_div(b) } else { Some(a * b) }) {
                    // A multiple of a modifier skips numbers.
                    Reach::Personal if !divides => (kind, Reach::Unknown),
                    reach => (kind, reach),
                }
            }
            _ => (self.alike(&operands, "used to divide", span), Reach::Unknown),
        };
        let shape = Shape { kind, reach };
        let blank = matches!(shape.kind, Kind::Number(Dimension::PLAIN)) && shape.is_zero();
        if blank { Shape { kind: Kind::Blank, ..shape } } else { shape }
    }

    pub(super) fn function(&mut self, function: Function, values: &'a [Expr], span: &Span) -> Shape<'a> {
        let operands: Vec<Operand> = values.iter().map(|value| (self.value(value), &value.span)).collect();
        let Some((first, at)) = operands.first().cloned() else { return Shape::default() };
        match function {
            Function::Min | Function::Max | Function::Middle | Function::Sum if operands.len() > 1 => {
                let rest = operands.into_iter().skip(1);
                rest.fold(first, |all, next| self.picked(function, [(all, span), next], span))
            }
            Function::RoundDown | Function::RoundUp | Function::Round | Function::Abs => {
                let kind = match operands.get(1) {
                    Some(step) => self.alike(&[(first.clone(), at), step.clone()], "a step for", span),
                    None if self.need(&first, at, None) && matches!(first.kind, Kind::Number(_)) => first.kind,
                    None => Kind::Unknown,
                };
                let one = Reach::among([Number::ONE], true);
                let reach = match function {
                    Function::RoundDown if operands.len() == 1 => first.reach.pairs(&one, |a, _| Some(a.floor())),
                    Function::RoundUp if operands.len() == 1 => first.reach.pairs(&one, |a, _| Some(a.ceil())),
                    _ => Reach::Unknown,
                };
                Shape { kind, reach }
            }
            Function::Chance => {
                self.effects.rolls += 1;
                if self.need(&first, at, Some(Dimension::PLAIN)) {
                    self.chance(&first.reach, &values[0]);
                }
                Kind::Flag.into()
            }
            Function::Average if matches!(first.kind, Kind::Number(_)) => first.kind.into(),
            Function::Count | Function::Size | Function::Position | Function::Sets => {
                self.whole_table(&first.kind);
                Shape::plain(Reach::Unknown)
            }
            Function::Score | Function::Training | Function::FlatBonus | Function::Has => {
                self.effects.reads += 1;
                if function == Function::Score {
                    self.not_an_ability(&first.kind);
                }
                match function {
                    Function::Has => Shape::default(),
                    Function::Training => Shape::plain(Reach::Unknown),
                    _ => Shape::plain(Reach::Personal),
                }
            }
            _ => Shape::default(),
        }
    }

    fn picked(&mut self, function: Function, operands: [Operand<'a, '_>; 2], span: &Span) -> Shape<'a> {
        let [(left, _), (right, _)] = &operands;
        self.work += left.reach.len() * right.reach.len();
        let reach = match (function, &left.reach, &right.reach) {
            _ if self.is_tired() => Reach::Unknown,
            (Function::Min | Function::Max, Reach::Modified { .. }, _)
            | (Function::Min | Function::Max, _, Reach::Modified { .. }) => Reach::Modified { capped: true },
            (Function::Min, left, right) => left.pairs(right, |a, b| Some(a.min(b).clone())),
            (Function::Max, left, right) => left.pairs(right, |a, b| Some(a.max(b).clone())),
            _ => Reach::Unknown,
        };
        // A capped modifier no longer moves a roll as far as it likes.
        let reach = if reach == Reach::Personal { Reach::Unknown } else { reach };
        Shape { kind: self.alike(&operands, "compared with", span), reach }
    }

    fn chance(&mut self, reach: &Reach, value: &Expr) {
        let Some(numbers) = reach.numbers() else { return };
        let outside = |number: &&Number| !(Number::ZERO..=Number::ONE).contains(number);
        let Some(number) = numbers.list.iter().find(outside) else { return };
        let message = format!("a chance of {}% is outside 0 to 100%", number * &Number::whole(100));
        let help = "write a chance like `10%`, and cap one that can grow with `min(…, 100%)`";
        if numbers.sure {
            // In a procedure, the line to change is the one that called it.
            let span = self.frame.caller.filter(|_| numbers.held).unwrap_or(&value.span);
            self.mistake(span, message, help);
        } else if !self.frame.excused && (!numbers.held || numbers.list.iter().all(|number| outside(&number))) {
            self.report(Diagnostic::at(&value.span, message).help(help).warning());
        }
    }
}
