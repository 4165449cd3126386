//! What each value in the rules can come to, for any character within the ceilings of the basics.

use indexmap::IndexMap;

use super::Surveyor;
use crate::audit::edit::{Dial, Role};
use crate::audit::reach::Reach;
use crate::{Benchmarks, LEVEL};
use downtime_rules::language::syntax::{Operator, PossessionKind};
use downtime_rules::language::{Function, Name, Span};
use downtime_rules::quantity::Number;
use downtime_rules::rulebook::tree::{Adjustable, Arguments, Choices, Dice, Expr, ExprKind, Id, Routine};

impl Surveyor<'_> {
    pub(super) fn value_as(&mut self, role: Role, value: &Expr) -> Reach {
        self.within(|at| at.role = role, |this| this.value(value))
    }

    pub(super) fn value(&mut self, value: &Expr) -> Reach {
        let Some(left) = self.values_left.checked_sub(1) else { return Reach::ANY };
        self.values_left = left;
        let (library, span) = (self.library, &value.span);
        if matches!(value.kind, ExprKind::Amount(_) | ExprKind::Dice(_)) && self.at.role != Role::Fixed {
            let is_new = self.is_own(span) && self.found.dials.iter().all(|dial| dial.edit.at != *span);
            let dial =
                is_new.then(|| Dial::in_rule(span, &self.at.owner, self.at.role, self.activities[0].book, library));
            self.found.dials.extend(dial.flatten());
        }
        match &value.kind {
            ExprKind::Amount(amount) => Reach::exactly(amount.number.to_f64()),
            ExprKind::Flag(flag) => Reach::exactly(f64::from(*flag)),
            ExprKind::Nothing => Reach::exactly(0.0),
            ExprKind::Label(name) => self.mention(name, span, Reach::ANY),
            ExprKind::Variable(name, until_set) => {
                let known = self.variables.get(name).copied();
                // Most words stand for no number until they are set.
                let has_value =
                    |it: &&Expr| matches!(it.kind, ExprKind::Formula(..) | ExprKind::Option(_) | ExprKind::Ruling(_));
                let until_set = until_set.as_deref().filter(|it| known.is_none() || has_value(it));
                Reach::covering(known.into_iter().chain(until_set.map(|it| self.value(it))))
            }
            ExprKind::Option(id) => self.option(library.option(*id)),
            ExprKind::Ruling(id) => self.ruling(library.ruling(*id)),
            ExprKind::Possession(id) => {
                let reach = self.possession(*id, span);
                self.mention(&library.possession(*id).declared.name.name, span, reach)
            }
            ExprKind::Table(id) => self.table(*id, true),
            ExprKind::InUnit(count, size, _) => {
                self.value(count).apply(Operator::Multiply, Reach::exactly(size.number.to_f64()))
            }
            ExprKind::List(items) => Reach { is_list: true, ..Reach::covering(self.values(items)) },
            ExprKind::Dice(dice) => self.dice(dice),
            ExprKind::Negate(inner) => self.value(inner).negated(),
            ExprKind::Not(inner) => Reach::YES_OR_NO.unordered(&[self.value(inner)]),
            ExprKind::Binary(operator, left, right) => self.binary(value, *operator, [left, right]),
            ExprKind::If(parts) => match self.values(&**parts)[..] {
                [test, _, otherwise] if !test.can_hold() => otherwise,
                [_, then, otherwise] => then.or(otherwise),
                _ => Reach::ANY,
            },
            ExprKind::Column(row, column) => {
                let row = self.value(row);
                self.found.columns.insert(column.name.clone());
                self.column(row, &column.name).unordered(&[row])
            }
            ExprKind::Index(owner, keys) => self.index(owner, keys),
            ExprKind::Function(function, parts) => self.function(value, *function, parts),
            ExprKind::Formula(id, given) => {
                self.call(library.formula(*id), given, |this| this.value(&library.formula(*id).body))
            }
            ExprKind::Procedure(id, given) => self.procedure(*id, given),
            _ => {
                self.values(value.parts());
                Reach::ANY
            }
        }
    }

    fn values<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>) -> Vec<Reach> {
        values.into_iter().map(|value| self.value(value)).collect()
    }

    /// For values that no cure should change, and that are no forks.
    fn fixed<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>) -> Reach {
        Reach::covering(self.within(|at| (at.role, at.is_aside) = (Role::Fixed, true), |this| this.values(values)))
    }

    fn mention(&mut self, name: &Name, span: &Span, reach: Reach) -> Reach {
        self.found.mentions.extend(self.is_own(span).then(|| name.clone()));
        reach
    }

    pub(super) fn call<B>(
        &mut self,
        routine: &Routine<B>,
        given: &Arguments,
        body: impl FnOnce(&mut Self) -> Reach,
    ) -> Reach {
        let given = Vec::from_iter(given.iter().map(|value| value.as_ref().map(|value| self.value(value))));
        self.inside(&routine.name.name, IndexMap::new(), |this| {
            for (place, (name, default)) in routine.parameters.iter().enumerate() {
                let reach = given.get(place).copied().flatten().or_else(|| Some(this.value(default.as_ref()?)));
                this.variables.insert(name.name.clone(), reach.unwrap_or(Reach::ANY));
            }
            body(this)
        })
    }

    /// `None` for limits that are open at an end.
    fn choices(&mut self, choices: Option<&Choices>) -> Option<Reach> {
        let reach = self.fixed(choices?.values());
        let is_closed = matches!(choices?, Choices::Listed(_) | Choices::Range(Some(_), Some(_)));
        is_closed.then_some(reach)
    }

    /// The tables among its choices are read through it.
    pub(super) fn option(&mut self, option: &Adjustable) -> Reach {
        let book = self.activities[0].book;
        for choice in option.choices.iter().flat_map(Choices::values) {
            if let ExprKind::Label(name) = &choice.kind {
                self.library.id(book, &book.tables, name).inspect(|id| _ = self.table(*id, true));
            }
        }
        let (usual, others) = (self.fixed([&option.default]), self.choices(option.choices.as_ref()));
        usual.or(others.unwrap_or(Reach::ANY))
    }

    fn ruling(&mut self, ruling: &Adjustable) -> Reach {
        if self.case.changes.rulings.keys().any(|(_, changed)| *changed == ruling.name.name) {
            return Reach::ANY;
        }
        self.inside(&ruling.name.name, IndexMap::new(), |this| this.value_as(Role::Ruling, &ruling.default))
    }

    /// A feature that the basics themselves add to a roll is left out, since no rule can count on it.
    fn possession(&mut self, id: Id, span: &Span) -> Reach {
        let possession = self.library.possession(id);
        let (name, kind) = (&possession.declared.name.name, possession.declared.kind);
        let ceilings = Benchmarks(self.library).ceilings();
        let is_changed = self.activities.iter().any(|activity| activity.changes(name) && !activity.is_basic(name));
        let limits = self.choices(possession.limits.as_ref()).filter(|_| !is_changed).unwrap_or(Reach::ANY);
        let is_basic = self.activities[0].is_basic(name);
        match kind {
            PossessionKind::Trait if span.is_beside(&self.library.basics().span) => Reach::exactly(0.0),
            PossessionKind::Trait => Reach::YES_OR_NO,
            PossessionKind::Stock => Reach::ANY,
            PossessionKind::Ability if is_basic => Reach { high: ceilings.ability as f64, ..limits }.skilled(),
            _ if is_basic && &**name == LEVEL => Reach { high: ceilings.level as f64, ..limits }.skilled(),
            _ => limits.skilled(),
        }
    }

    fn table(&mut self, id: Id, is_loose: bool) -> Reach {
        let table = self.library.table(id);
        if self.is_own(&table.span) {
            self.found.tables.entry(table.name.clone()).or_insert((table.clone(), false)).1 |= is_loose;
        }
        Reach { table: Some(id), is_list: true, ..Reach::ANY }
    }

    fn column(&mut self, row: Reach, name: &Name) -> Reach {
        let library = self.library;
        let Some((id, column)) = row.table.and_then(|id| Some((id, library.table(id).column(name)?))) else {
            return Reach::ANY;
        };
        self.fixed(library.cells(library.book(id), library.table(id)).iter().map(|cells| &cells[column]))
    }

    fn index(&mut self, owner: &Expr, keys: &[Expr]) -> Reach {
        let found = self.values(keys);
        let owner = match (&owner.kind, keys) {
            (ExprKind::Table(id), [key]) => {
                let is_fork = self.fork_of_rows(key, found[0], self.library.table(*id));
                self.table(*id, !is_fork)
            }
            _ => self.value(owner),
        };
        let table = owner.table.filter(|_| owner.is_list);
        Reach { table, ..Reach::ANY.unordered(&found) }
    }

    fn dice(&mut self, dice: &Dice) -> Reach {
        let count = self.fixed([&dice.count]);
        let sides = dice.sides.as_ref().map_or(Reach::exactly(66.0), |sides| self.fixed([sides]));
        let most = if dice.explode.is_some() { f64::INFINITY } else { count.high.max(0.0) * sides.high.max(1.0) };
        let least = if dice.keep.is_some() { 0.0 } else { count.low.max(0.0) };
        Reach { rolls: true, ..Reach::between(least, most).made_of(&[count, sides]) }
    }

    fn binary(&mut self, whole: &Expr, operator: Operator, sides: [&Expr; 2]) -> Reach {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, RankedBy, Where};
        let [left, right] = match operator {
            AtLeast | AtMost | Greater | Less => sides.map(|side| self.value_as(Role::Target, side)),
            RankedBy | Where => [self.value(sides[0]), self.fixed([sides[1]])],
            // `/ 1 gp` only turns an amount into a number.
            Operator::Divide if matches!(&sides[1].kind, ExprKind::Amount(it) if it.number == Number::ONE) => {
                [self.value(sides[0]), self.fixed([sides[1]])]
            }
            _ => sides.map(|side| self.value(side)),
        };
        let answer = left.apply(operator, right);
        if matches!(operator, AtLeast | AtMost | Greater | Less | Equal) && !answer.is_list {
            self.fork_of_test(whole, answer, [(sides[0], left), (sides[1], right)]);
            self.note_test(whole, operator, [(sides[0], left), (sides[1], right)]);
        }
        answer
    }

    fn function(&mut self, whole: &Expr, function: Function, parts: &[Expr]) -> Reach {
        let found = match function {
            Function::Average => vec![self.fixed(parts)],
            Function::Chance => Vec::from_iter(parts.iter().map(|part| self.value_as(Role::Chance, part))),
            _ => self.values(parts),
        };
        let (library, book) = (self.library, self.activities[0].book);
        match function {
            Function::Training => Reach::between(0.0, self.mastery).skilled(),
            Function::FlatBonus => Reach::exactly(0.0).skilled(),
            Function::Score => {
                let own = book.abilities().filter(|it| self.activities[0].is_basic_game || self.is_own(&it.name.span));
                let ids = Vec::from_iter(own.filter_map(|ability| library.find_possession(book, &ability.name.name)));
                Reach::covering(Vec::from_iter(ids.into_iter().map(|id| self.possession(id, &whole.span)))).skilled()
            }
            _ => {
                let reach = Reach::of_function(function, &found);
                if function == Function::Chance {
                    self.fork_of_test(whole, reach, [(whole, reach); 2]);
                }
                reach
            }
        }
    }
}
