//! Goes through an expression, and finds out what its words mean.

use super::reach::Reach;
use super::shape::{Kind, Shape};
use super::{Checker, place};
use crate::language::syntax::{Dice, Expr, ExprKind, Operator, PossessionKind};
use crate::language::{Diagnostic, Name, Span, Standard};
use crate::quantity::{Amount, Dimension, Number};
use crate::rulebook::{Meaning, Rulebook};

impl<'a> Checker<'a> {
    pub(super) fn value(&mut self, value: &'a Expr) -> Shape<'a> {
        self.depth += 1;
        let shape = match &value.kind {
            ExprKind::Amount(amount) => Shape::of(amount),
            ExprKind::Flag(_) => Kind::Flag.into(),
            ExprKind::Nothing => Kind::Blank.into(),
            ExprKind::Label(name) => Kind::Name(Some(name.clone())).into(),
            ExprKind::Word(name) => self.word(name, &value.span),
            ExprKind::InUnit(count, unit) => self.in_unit(count, &unit.name, &unit.span),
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
            ExprKind::Field(owner, column) => self.field(owner, column),
            ExprKind::Index(owner, keys) => self.index(owner, keys, &value.span),
            ExprKind::Call(call) => self.call(call, &value.span, false),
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

    fn in_unit(&mut self, count: &'a Expr, unit: &Name, span: &Span) -> Shape<'a> {
        let (book, shape) = (self.frame.book, self.value(count));
        let Some(size) = book.unit(unit) else {
            let standard = Amount::unit_names().map(Name::new);
            self.unknown(span, "unit", unit, book.units.keys().cloned().chain(standard));
            return Shape::default();
        };
        if let Kind::Number(dimension) = shape.kind
            && dimension != Dimension::PLAIN
        {
            let message = format!("this is already {}, so it cannot be in `{unit}`", dimension.noun());
            self.mistake(&count.span, message, format!("remove `{unit}`, or write `* 1 {unit}` to multiply"));
            return Shape::default();
        }
        let product = self.arithmetic(Operator::Multiply, [(shape, &count.span), (Shape::of(&size), span)], span);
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

    fn word(&mut self, name: &'a Name, span: &'a Span) -> Shape<'a> {
        if let Some(local) = self.frame.locals.get(&**name) {
            let mut shape = if self.is_tired() { Shape::default() } else { local.clone() };
            if let Reach::Among(numbers) = &mut shape.reach {
                numbers.held = true;
            }
            return shape;
        }
        self.global(self.frame.book, name, span)
    }

    pub(super) fn global(&mut self, book: &'a Rulebook, name: &'a Name, span: &'a Span) -> Shape<'a> {
        let Some(meaning) = book.meaning(name) else {
            self.meaningless(book, name, span);
            return Shape::default();
        };
        self.effects.reads +=
            usize::from(matches!(meaning, Meaning::Possession(_) | Meaning::Standard(_) | Meaning::Tally(_)));
        self.effects.clock += usize::from(matches!(meaning, Meaning::Standard(_)));
        match meaning {
            Meaning::Option(option) => {
                let shape = self.follow(book, &option.name, span, |checker| checker.option(option));
                self.setting(shape)
            }
            Meaning::Ruling(ruling) => {
                let shape = self.follow(book, &ruling.name, span, |checker| checker.ruling(ruling));
                self.setting(shape)
            }
            Meaning::Formula(formula) => {
                self.follow(book, &formula.name, span, |checker| checker.value(&formula.value))
            }
            Meaning::Possession(possession) => {
                let start = possession.start.as_ref();
                let start =
                    start.map(|start| self.follow(book, &possession.name, span, |checker| checker.value(start)));
                let kind = start.unwrap_or_default().changeable().kind;
                match possession.kind {
                    PossessionKind::Trait => Kind::Flag.into(),
                    _ => kind.into(),
                }
            }
            Meaning::Table(table) => self.table(book, table),
            Meaning::SkillList(_) | Meaning::Standard(Standard::Skills | Standard::Abilities) => {
                Kind::List(Kind::Name(None).into()).into()
            }
            Meaning::Standard(Standard::Gold | Standard::Lifestyle) => Kind::Number(Dimension::MONEY).into(),
            Meaning::Standard(Standard::Elapsed) => Kind::Number(Dimension::TIME).into(),
            Meaning::Tally(tally) => {
                self.reached.insert(place(&tally.name.span));
                Shape::default()
            }
            Meaning::Unit(size) => Shape::of(&size),
            Meaning::Label(label) => match book.broken_tables.get(name) {
                Some(_) => Shape::default(),
                None => Kind::Name(Some(label)).into(),
            },
        }
    }

    /// An option or a ruling is like a variable that was set before any condition.
    fn setting(&self, mut shape: Shape<'a>) -> Shape<'a> {
        if self.frame.guarded {
            shape.reach.doubt();
        }
        shape
    }

    /// Whether any rulebook has a stock or a tally that passes the test.
    pub(super) fn is_counted(&self, test: impl Fn(&str) -> bool) -> bool {
        let mut names = self.library.books().flat_map(|book| book.possessions.keys().chain(book.tallies.keys()));
        names.any(|name| test(name))
    }

    fn meaningless(&mut self, book: &'a Rulebook, name: &Name, span: &Span) {
        if self.is_full() {
            return;
        }
        if self.is_counted(|other| other == &**name) {
            self.effects.reads += 1;
        } else if let Some(problem) = book.broken_tables.get(name) {
            self.report(problem.clone());
        } else if book.formulas.contains_key(name) || book.procedures.contains_key(name) {
            let problem = Diagnostic::at(span, format!("`{name}` needs brackets after it"));
            self.report(problem.help(format!("write `{name}(…)`, with its values in the brackets")));
        } else if self.is_news(span, name) {
            let locals: Vec<&str> = self.frame.locals.keys().copied().collect();
            let known = locals.into_iter().chain(book.words()).take(20_000);
            match self.meant_by(name) {
                Some(cure) => self.unknown_or(span, "value", name, [""; 0], cure),
                None => {
                    let cure = format!("check the spelling, or give it a value first, like `{name} = 0`");
                    self.unknown_or(span, "value", name, known, cure);
                }
            }
        }
    }
}

/// Whether `formula_rare` is one of the family `formula`.
pub fn belongs(member: &str, family: &str) -> bool {
    member.strip_prefix(family).is_some_and(|rest| rest.starts_with('_'))
}
