//! Cures that depend on what a rulebook declares.

use super::Checker;
use super::inferred::{Inferred, Type};
use crate::language::syntax::{Expr, ExprKind, Formula, Operator};
use crate::language::{Diagnostic, Name, Standard};
use crate::quantity::Dimension;
use crate::rulebook::Meaning;
use crate::rulebook::book::belongs;

impl Checker<'_> {
    /// Calls of the formulas that are made for this skill or ability, shortest first.
    fn formulas_for(&self, name: &Name, as_condition: bool) -> Vec<String> {
        let book = self.frame.book;
        let parameter = match book.ability(name) {
            Some(_) => "ability",
            None if book.skills.contains_key(name) => "skill",
            None => return Vec::new(),
        };
        let fits = |formula: &Formula| {
            let [first, rest @ ..] = &*formula.parameters else { return false };
            let tests = matches!(formula.value.kind, ExprKind::Binary(Operator::Greater | Operator::AtLeast, ..));
            &*first.name.name == parameter && rest.iter().all(|other| other.default.is_some()) && tests == as_condition
        };
        let mut found: Vec<&Name> =
            book.formulas.iter().filter(|(_, found)| fits(found)).map(|(name, _)| name).collect();
        found.sort_by_key(|formula| formula.len());
        let own = (parameter == "ability" && !as_condition).then_some("score");
        let found = found.into_iter().map(|formula| &**formula).take(2 - usize::from(own.is_some())).chain(own);
        found.map(|formula| format!("`{formula}({name})`")).collect()
    }

    /// How to read the column with this name: from a row at hand, or else from its table.
    fn column_for(&self, name: &Name) -> Option<String> {
        let holds =
            |inferred: &Inferred| matches!(&inferred.kind, Type::Row(tables) if tables[0].column(name).is_some());
        let row = self.frame.locals.iter().rfind(|(_, inferred)| holds(inferred)).map(|(row, _)| (*row).to_owned());
        let mut tables = self.frame.book.tables.values().filter(|table| table.origin == self.frame.book.name);
        let row = row.or_else(|| Some(format!("{}[…]", tables.find(|table| table.column(name).is_some())?.name)))?;
        Some(format!("to read that column, write `{row}.{name}`"))
    }

    pub(super) fn name_as_number(&self, name: &Name) -> Option<String> {
        let calls = self.formulas_for(name, false);
        if calls.is_empty() && self.in_scenario {
            return Some(format!(
                "`{name}` is only a word in the rulebook: compare `gold`, `elapsed`, a stock or a tally"
            ));
        }
        if calls.is_empty() { self.column_for(name) } else { Some(format!("write {}", calls.join(" or "))) }
    }

    pub(super) fn name_as_condition(&self, name: &Name) -> String {
        match &*self.formulas_for(name, true) {
            [] => self.column_for(name).unwrap_or_else(|| format!("compare something with it, like `kind == {name}`")),
            calls => format!("write {}", calls.join(" or ")),
        }
    }

    /// For `athletics or survival`.
    pub(super) fn choice_of(&self, first: &str, second: &str) -> String {
        let ranks = |value: &Expr| matches!(value.kind, ExprKind::Binary(Operator::RankedBy, ..));
        let picks = |formula: &Formula| matches!(&formula.value.kind, ExprKind::Index(list, _) if ranks(list));
        let book = self.frame.book;
        let picker = book.formulas.iter().find(|(_, formula)| formula.parameters.len() == 1 && picks(formula));
        match picker.filter(|_| book.skills.contains_key(&Name::new(first))) {
            Some((picker, _)) => format!("to take the better of them, write `{picker}({first}, {second})`"),
            None => format!("to let the player choose, add `option kind = {first} from {first}, {second}`"),
        }
    }

    /// For a word with no meaning: a number in words, the purse, a column at hand, or the value whose name it begins.
    pub(super) fn meant_by(&self, name: &Name) -> Option<String> {
        let book = self.frame.book;
        if matches!(&**name, "a" | "an" | "one") {
            return Some(format!("write `1` in place of `{name}`"));
        }
        if matches!(&**name, "money" | "purse" | "coins" | "cash" | "wealth") {
            return Some("the purse is called `gold`".into());
        }
        let is_value = |word: &&str| !matches!(book.meaning(&Name::new(word)), None | Some(Meaning::Label(_)));
        let longer = || book.words().take(20_000).filter(|word| belongs(word, name)).take(20).find(is_value);
        self.column_for(name).or_else(|| Some(format!("did you mean `{}`?", longer()?)))
    }

    /// `check(athletics, 15)` and `check(athletics, advantage)` both end up asking for an ability's score.
    pub(super) fn not_an_ability(&mut self, given: &Type) {
        let Some(call) = self.frame.caller.filter(|_| !self.frame.excused) else { return };
        let Some((rest, last)) = call.text().strip_suffix(')').and_then(|text| text.rsplit_once(',')) else { return };
        let last = last.trim();
        let (noun, help) = match given {
            Type::Number(Dimension::PLAIN) => ("a number", format!("to beat that number, write `{rest}) >= {last}`")),
            Type::Name(Some(name)) if Standard::EDGES.contains(&&**name) => {
                ("a way to roll", format!("write `{rest}) with {last}`"))
            }
            _ => return,
        };
        let message = format!("this is given {noun} in place of an ability");
        self.problems.add(Diagnostic::at(call, message).help(help));
    }
}
