//! Works out what can be told about an expression.

use super::Checker;
use super::reach::Reach;
use super::shape::{Kind, Shape};
use crate::language::syntax::{Operator, PossessionKind, Word};
use crate::language::{Diagnostic, Name, Span};
use crate::quantity::{Amount, Dimension, Number};
use crate::rulebook::tree::{Adjustable, Dice, Expr, ExprKind, Family, Id, Mistake};

impl<'a> Checker<'a> {
    pub(super) fn value(&mut self, value: &'a Expr) -> Shape<'a> {
        self.depth += 1;
        let shape = match &value.kind {
            ExprKind::Amount(amount) => Shape::of(amount),
            ExprKind::Flag(_) => Kind::Flag.into(),
            ExprKind::Nothing => Kind::Blank.into(),
            // The table's own fault is reported, and this would be an echo of it.
            ExprKind::Label(name) if self.frame.book.broken_tables.contains_key(name) => Shape::default(),
            ExprKind::Label(name) => Kind::Name(Some(name.clone())).into(),
            ExprKind::Labels(_) | ExprKind::SkillList(_) => Kind::List(Kind::Name(None).into()).into(),
            ExprKind::Variable(name, until_set) => self.variable(name, until_set.as_deref()),
            ExprKind::Option(id) => self.adjusted(*id, self.library.option(*id), &value.span),
            ExprKind::Ruling(id) => self.adjusted(*id, self.library.ruling(*id), &value.span),
            ExprKind::Possession(id) => self.possession(*id, &value.span),
            ExprKind::Table(id) => self.table(self.library.book(*id), self.library.table(*id)),
            ExprKind::Gold | ExprKind::Lifestyle | ExprKind::Elapsed => {
                self.effects.reads += 1;
                self.effects.clock += 1;
                Kind::Number(if matches!(value.kind, ExprKind::Elapsed) { Dimension::TIME } else { Dimension::MONEY })
                    .into()
            }
            ExprKind::Tally(_) | ExprKind::TallyOrLabel(_) => {
                self.effects.reads += 1;
                Shape::default()
            }
            ExprKind::Member(family, _, key) => {
                self.effects.reads += usize::from(*family != Family::Variables);
                self.value(key);
                Shape::default()
            }
            ExprKind::Choice(_, otherwise) => self.value(otherwise),
            ExprKind::InUnit(count, size, unit) => self.in_unit(count, size, unit),
            ExprKind::List(items) => self.list(items.iter()),
            ExprKind::Dice(dice) => self.dice(dice),
            ExprKind::Negate(inner) => {
                let (zero, shape) = (Shape::of(&Amount::plain(Number::ZERO)), self.value(inner));
                self.arithmetic(Operator::Subtract, [(zero, &inner.span), (shape, &inner.span)], &value.span)
            }
            ExprKind::Not(inner) => {
                self.condition(inner);
                Kind::Flag.into()
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, &value.span),
            ExprKind::If(parts) => {
                self.condition(&parts[0]);
                self.guard();
                self.value(&parts[1]).either(&self.value(&parts[2]))
            }
            ExprKind::Column(owner, column) => self.field(owner, column),
            ExprKind::Index(owner, keys) => self.index(owner, keys, &value.span),
            ExprKind::WithItem(parts, _) => self.with_item(parts),
            ExprKind::Function(function, values) => self.function(*function, values, &value.span),
            ExprKind::Formula(id, given) => self.formula(*id, given, &value.span),
            ExprKind::Procedure(id, given) => self.procedure(*id, given, &value.span),
            ExprKind::Unknown(name) => self.meaningless(name, &value.span),
            ExprKind::Mistake(mistake) => self.unresolved(mistake),
        };
        self.depth -= 1;
        self.work += shape.reach.len();
        shape
    }

    /// A value that must be a number, perhaps of one dimension.
    pub(super) fn number(&mut self, value: &'a Expr, wanted: impl Into<Option<Dimension>>) -> Shape<'a> {
        let shape = self.value(value);
        if self.need(&shape, &value.span, wanted.into()) { shape } else { Shape::default() }
    }

    pub(super) fn list(&mut self, items: impl Iterator<Item = &'a Expr>) -> Shape<'a> {
        let kinds = items.map(|item| self.value(item).kind);
        match kinds.reduce(|all, next| all.either(&next)) {
            None | Some(Kind::Blank | Kind::List(_)) => Kind::List(Kind::Unknown.into()).into(),
            Some(item) => Kind::List(item.into()).into(),
        }
    }

    fn in_unit(&mut self, count: &'a Expr, size: &Amount, Word { name: unit, span }: &Word) -> Shape<'a> {
        let shape = self.value(count);
        if let Kind::Number(dimension) = shape.kind
            && dimension != Dimension::PLAIN
        {
            let message = format!("this is already {}, so it cannot be in `{unit}`", dimension.noun());
            self.mistake(&count.span, message, format!("remove `{unit}`, or write `* 1 {unit}` to multiply"));
            return Shape::default();
        }
        let product = self.arithmetic(Operator::Multiply, [(shape, &count.span), (Shape::of(size), span)], span);
        Shape { kind: Kind::Number(size.dimension), ..product }
    }

    fn dice(&mut self, dice: &'a Dice) -> Shape<'a> {
        self.effects.rolls += 1;
        let mut whole = |value: &'a Expr, what: &str, least: i64| {
            let reach = self.number(value, Dimension::PLAIN).reach;
            if let Some(number) = reach.fixed().filter(|number| number.to_whole().is_none_or(|whole| whole < least)) {
                let help = format!("give a whole number, {least} or more");
                self.mistake(&value.span, format!("a roll cannot have {number} {what}"), help);
            }
            reach
        };
        let count = whole(&dice.count, "dice", 0);
        let sides = dice.sides.as_ref().map(|sides| whole(sides, "sides", 1));
        let kept = dice.keep.as_ref().map(|(_, kept)| whole(kept, "dice kept or dropped", 0));
        for face in dice.reroll.iter().chain(dice.explode.iter().flatten()).flat_map(|faces| faces.values()) {
            self.number(face, Dimension::PLAIN);
        }
        if let (Some(None), Some(die)) = (&dice.explode, &dice.sides)
            && sides.as_ref().and_then(Reach::fixed) == Some(&Number::ONE)
        {
            self.mistake(&die.span, "a d1 would explode for ever".into(), "remove `explode`, or use a larger die");
        }
        Shape::plain(Reach::of_dice(dice, &count, sides.as_ref(), kept.as_ref()).unwrap_or_default())
    }

    fn with_item(&mut self, [list, place, item]: &'a [Expr; 3]) -> Shape<'a> {
        let kind = self.value(list).kind;
        if matches!(kind, Kind::Number(_) | Kind::Name(_) | Kind::Flag | Kind::Table(_) | Kind::Row(_)) {
            let message = format!("this is {}, so it has no item to set", kind.noun());
            self.mistake(&list.span, message, "to keep one value for each key, use a name that is never set alone");
        }
        self.number(place, Dimension::PLAIN);
        self.value(item);
        Shape::default()
    }

    fn variable(&mut self, name: &Name, until_set: Option<&'a Expr>) -> Shape<'a> {
        let Some(known) = self.frame.locals.get(&**name) else {
            return until_set.map(|meaning| self.value(meaning)).unwrap_or_default();
        };
        let mut shape = if self.is_tired() { Shape::default() } else { known.clone() };
        if let Reach::Among(numbers) = &mut shape.reach {
            numbers.held = true;
        }
        shape
    }

    /// An option or a ruling is like a variable that was set before any condition.
    fn adjusted(&mut self, id: Id, declared: &'a Adjustable, span: &'a Span) -> Shape<'a> {
        let mut shape = self.follow(id, &declared.name, span, |checker| checker.adjustable(declared));
        if self.frame.guarded {
            shape.reach.doubt();
        }
        shape
    }

    fn possession(&mut self, id: Id, span: &'a Span) -> Shape<'a> {
        self.effects.reads += 1;
        let possession = self.library.possession(id);
        let (declared, start) = (&possession.declared, possession.start.as_ref());
        let start = start.map(|start| self.follow(id, &declared.name, span, |checker| checker.value(start)));
        match declared.kind {
            PossessionKind::Trait => Kind::Flag.into(),
            _ => start.unwrap_or_default().changeable().kind.into(),
        }
    }

    fn meaningless(&mut self, name: &Name, span: &Span) -> Shape<'a> {
        if self.is_news(span, name) {
            let known = self.frame.locals.keys().copied().chain(self.frame.book.words()).take(20_000);
            let unknown = |cure| Diagnostic::unknown_or(span, "value", name, known, cure);
            self.report(match self.meant_by(name) {
                Some(cure) => Diagnostic::unknown_or(span, "value", name, [""; 0], cure),
                None if self.in_scenario => {
                    unknown("check the spelling: the purse is `gold`, and the time is `elapsed`".into())
                }
                None => unknown(format!("check the spelling, or give it a value first, like `{name} = 0`")),
            });
        }
        Shape::default()
    }

    /// Nothing is known of what was meant, so it is taken to do anything, and leads to no further errors.
    fn unresolved(&mut self, Mistake { problem, missing, parts }: &'a Mistake) -> Shape<'a> {
        if missing.as_ref().zip(problem.span.as_ref()).is_none_or(|(name, span)| self.is_news(span, name)) {
            self.report(problem.clone());
        }
        self.list(parts.iter());
        self.effects.anything();
        self.effects.stops += 1;
        Shape::default()
    }
}
