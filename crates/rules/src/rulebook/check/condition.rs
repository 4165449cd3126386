//! Conditions and comparisons that come out the same way whatever happens.

use super::Checker;
use super::inferred::{Inferred, Type};
use super::possible::{Numbers, Possible};
use super::scenario::not_a_goal;
use crate::language::syntax::Operator;
use crate::language::{Diagnostic, Name, OR_LESS, OR_MORE, Span};
use crate::quantity::{Dimension, Number};
use crate::rulebook::tree::{Expr, ExprKind};

impl<'a> Checker<'a> {
    /// A value that is taken as a yes or a no.
    pub(super) fn condition(&mut self, value: &'a Expr) {
        let tested = self.tested(value);
        self.judge(value, &tested);
    }

    /// The condition after `where`.
    pub(super) fn filter(&mut self, value: &'a Expr) {
        // `reroll … where` keeps the dice that fail it.
        let value = if let ExprKind::Not(inner) = &value.kind { inner } else { value };
        let (rolls, tested) = (self.counts.rolls, self.tested(value));
        if matches!(tested.0.kind, Type::Number(_)) && self.counts.rolls == rolls && !reads_it(value) {
            let text = value.span.text();
            let message = format!("`{text}` is a number, and the same for every item");
            return self.mistake(&value.span, message, format!("compare each item with it, like `it == {text}`"));
        }
        self.judge(value, &tested);
    }

    /// A value, and whether it reads anything that there may be none of.
    fn tested(&mut self, value: &'a Expr) -> (Inferred<'a>, bool) {
        let before = self.counts.may_be_zero;
        (self.value(value), self.counts.may_be_zero > before)
    }

    fn judge(&mut self, value: &Expr, (inferred, may_be_zero): &(Inferred<'a>, bool)) {
        let (span, text) = (&value.span, value.span.text());
        if let Some(name) = mere_name(inferred) {
            let help = self.name_as_condition(name);
            return self.mistake(span, format!("`{name}` is a name, not a yes or no"), help);
        }
        if !self.is_as_written(span) {
            return;
        }
        if self.in_scenario
            && let Some(help) = not_a_goal(value, inferred, *may_be_zero)
        {
            let message = format!("`{text}` is {}, not a yes or no", inferred.kind.noun());
            return self.problems.add(Diagnostic::at(span, message).help(help));
        }
        let as_chance = format!("write `chance({text})` for something that happens that often");
        let as_roll = format!("compare it with something, like `{text} >= 15`");
        let always =
            |help| Diagnostic::at(span, format!("`{text}` is a number, so it always counts as true")).help(help);
        let problem = match &inferred.possible {
            Possible::Modified { capped: false } | Possible::Narrowed => {
                Diagnostic::at(span, format!("`{text}` is the total of a roll, not a yes or no")).help(as_roll)
            }
            Possible::Among(numbers) => {
                let never_zero = numbers.complete && !numbers.list.iter().any(Number::is_zero);
                let rolled = numbers.list.len() > 1 && (numbers.sure || numbers.held);
                match (are_chances(inferred), never_zero) {
                    (true, true) => always(as_chance),
                    (true, false) => Diagnostic::at(span, format!("`{text}` counts as true whenever it is not 0"))
                        .help(format!("{as_chance}, or else `{text} > 0`"))
                        .warning(),
                    (false, true) if rolled => always(as_roll),
                    (false, true) if is_literal(value) || self.in_scenario => {
                        always(format!("compare something with it, like `x >= {text}`"))
                    }
                    _ => return,
                }
            }
            // A rule could still take it down to 0.
            _ if matches!(value.kind, ExprKind::Possession(_)) && !may_be_zero => {
                Diagnostic::at(span, format!("`{text}` starts above 0, so it counts as true"))
                    .help(format!("compare it with something, like `{text} >= 5` or `{text} > 0`"))
                    .warning()
            }
            _ => return,
        };
        self.problems.add(problem);
    }

    /// `and` and `or`, which everyday English also puts between things that are not conditions.
    pub(super) fn logic(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr, span: &Span) {
        let first = self.tested(left);
        self.guard();
        let compared = last_comparison(left).filter(|_| operator == Operator::Or);
        if let Some((subject, limit)) = compared
            && let Some(sign) = open_end(right)
        {
            let problem = Diagnostic::at(span, format!("`or {}` cannot end a comparison", right.span.text()));
            return self.problems.add(problem.help(format!("write `{subject} {sign} {limit}`")));
        }
        let second = self.tested(right);
        let (a, b) = (left.span.text(), right.span.text());
        let help = match (&first.0.kind, &second.0.kind, compared) {
            (.., Some((subject, one))) if is_literal(right) || mere_name(&second.0).is_some() => {
                format!("give each side its own comparison, or write `{subject} in [{one}, {b}]`")
            }
            (Type::Number(Dimension::TIME), Type::Number(Dimension::MONEY), _)
                if is_literal(left) || is_literal(right) =>
            {
                format!("write `{a} costing {b}`")
            }
            _ if is_literal(left) && is_literal(right) && operator == Operator::And => {
                format!("to add them, write `{a} + {b}`")
            }
            _ if mere_name(&first.0).is_some() && mere_name(&second.0).is_some() => self.choice_of(a, b),
            _ => {
                self.judge(left, &first);
                return self.judge(right, &second);
            }
        };
        let word = if operator == Operator::Or { "or" } else { "and" };
        self.mistake(span, format!("`{word}` joins conditions, and `{b}` is not one"), help);
    }

    /// A roll that is compared with a percentage, or with a number that it never comes to.
    pub(super) fn compared(&mut self, operator: Operator, sides: [(&Expr, &Inferred<'a>); 2], span: &Span) {
        for [(_, roll), (share, inferred)] in [sides, [sides[1], sides[0]]] {
            if is_whole_roll(&roll.possible) && (are_chances(inferred) || is_percentage(share)) {
                let help =
                    format!("write `chance({})`, or compare with a whole number: `d100 <= 10`", share.span.text());
                return self.mistake(span, "this compares a roll with a percentage, and 100% is only 1".into(), help);
            }
        }
        let is_unit = |side: &&Expr| side.span.text().chars().all(char::is_alphabetic);
        let written = sides.map(|(side, _)| side);
        if let Some(unit) = written.into_iter().find(is_unit).filter(|_| written.into_iter().all(is_literal)) {
            let message = format!("`{}` is only a unit, so this always comes out the same way", unit.span.text());
            return self.mistake(span, message, "the time so far is `elapsed`, and the purse is `gold`");
        }
        let [(roll, inferred), (Expr { kind: ExprKind::Amount(limit), .. }, _)] = sides else { return };
        let Some(Numbers { list, .. }) = self.every_roll(inferred, span) else { return };
        let passes = |number: &Number| match operator {
            Operator::Equal => *number == limit.number,
            Operator::Less => *number < limit.number,
            Operator::AtMost => *number <= limit.number,
            Operator::Greater => *number > limit.number,
            Operator::AtLeast => *number >= limit.number,
            _ => true,
        };
        if limit.dimension == Dimension::PLAIN
            && matches!(inferred.kind, Type::Number(Dimension::PLAIN))
            && !list.iter().any(passes)
        {
            let (roll, least, most) = (roll.span.text(), &list[0], &list[list.len() - 1]);
            let problem = Diagnostic::at(span, "no roll makes this true")
                .help(format!("change the number or the dice: `{roll}` goes from {least} to {most}"));
            // A loop may be waiting for it.
            self.problems.add(if self.frame.loops > 0 { problem } else { problem.warning() });
        }
    }

    /// All that a roll can come to, where no scenario, caller or house rule has a say in it.
    pub(super) fn every_roll<'s>(&self, inferred: &'s Inferred, span: &Span) -> Option<&'s Numbers> {
        let known = |numbers: &&Numbers| numbers.sure && numbers.complete && numbers.list.len() > 1;
        inferred.possible.numbers().filter(known).filter(|_| self.is_as_written(span))
    }
}

/// The sign that the `more` of `15 or more` stands for, unless the word is a value here.
fn open_end(value: &Expr) -> Option<&'static str> {
    let (ExprKind::Unknown(word) | ExprKind::Label(word)) = &value.kind else { return None };
    [(OR_MORE, ">="), (OR_LESS, "<=")].into_iter().find(|(words, _)| words.contains(&&**word)).map(|(_, sign)| sign)
}

/// A name that is neither a yes nor a no.
fn mere_name<'s>(inferred: &'s Inferred) -> Option<&'s Name> {
    let Type::Name(Some(name)) = &inferred.kind else { return None };
    crate::language::yes_or_no(name).is_none().then_some(name)
}

fn reads_it(value: &Expr) -> bool {
    value.variable().is_some_and(|name| &**name == "it") || value.parts().into_iter().any(reads_it)
}

fn is_literal(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Amount(_))
}

/// `150%` or `(level + 5)%`, but not `dc * 50%`, which is a share of something.
fn is_percentage(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Amount(_) => value.span.text().ends_with('%'),
        ExprKind::Binary(Operator::Multiply, _, factor) => factor.span.text() == "%",
        _ => false,
    }
}

fn are_chances(inferred: &Inferred) -> bool {
    let within = |numbers: &Numbers| {
        numbers.list.iter().all(|number| (Number::ZERO..=Number::ONE).contains(number))
            && numbers.list.iter().any(|number| number.to_whole().is_none())
    };
    matches!(inferred.kind, Type::Number(Dimension::PLAIN)) && inferred.possible.numbers().is_some_and(within)
}

fn is_whole_roll(possible: &Possible) -> bool {
    match possible {
        Possible::Among(numbers) => numbers.list.len() > 3 && numbers.list.iter().all(|one| one.to_whole() >= Some(1)),
        other => matches!(other, Possible::Modified { capped: false } | Possible::Narrowed),
    }
}

/// The two sides of the comparison that a condition ends with.
fn last_comparison(value: &Expr) -> Option<(&str, &str)> {
    use Operator::{And, AtLeast, AtMost, Equal, Greater, Less, NotEqual, Or};
    match &value.kind {
        ExprKind::Binary(Equal | NotEqual | Less | AtMost | Greater | AtLeast, left, right) => {
            Some((left.span.text(), right.span.text()))
        }
        ExprKind::Binary(And | Or, left, right) => last_comparison(right).or_else(|| last_comparison(left)),
        _ => None,
    }
}
