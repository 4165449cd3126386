//! Characters that an analysis makes up, and what they need in order to try an activity.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;

use crate::{ActivityInfo, Literal, Variant};
use downtime_engine::{Model, Purpose};
use downtime_rules::language::syntax::{Expr, ExprKind, PossessionKind};
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::{Library, Rulebook};
use downtime_rules::scenario::{Character, NoFiles, Pair};

/// The number that stock characters grow with.
pub const LEVEL: &str = "level";
/// How many unmet requirements are followed, one after another.
const MOST_REQUIREMENTS: usize = 8;

/// What a character has beyond the rulebook's starting numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Build(pub Vec<Attribute>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Class(Name),
    /// A level, an ability score, or a number of the rulebook's own.
    Number(Name, i64),
    /// So much of a stock.
    Stock(Name, Literal),
    Skill(Name),
    Trait(Name),
    /// On every check.
    Bonus(i64),
    /// In gp.
    Purse(i64),
}

impl Build {
    pub fn stock(class: &str, level: u32) -> Self {
        Self(vec![Attribute::Class(Name::new(class)), Attribute::Number(Name::new(LEVEL), level.into())])
    }

    /// A value replaces an earlier one of the same thing.
    pub fn with(&self, new: Attribute) -> Self {
        let is_replaced = |old: &Attribute| match (old, &new) {
            (Attribute::Number(old, _), Attribute::Number(new, _))
            | (Attribute::Stock(old, _), Attribute::Stock(new, _)) => old == new,
            (Attribute::Skill(_) | Attribute::Trait(_), _) => *old == new,
            _ => std::mem::discriminant(old) == std::mem::discriminant(&new),
        };
        let mut kept: Vec<Attribute> = self.0.iter().filter(|old| !is_replaced(old)).cloned().collect();
        kept.push(new);
        Self(kept)
    }

    pub fn and(&self, more: impl IntoIterator<Item = Attribute>) -> Self {
        more.into_iter().fold(self.clone(), |build, attribute| build.with(attribute))
    }

    pub fn class(&self) -> Option<&Name> {
        self.0.iter().find_map(|it| if let Attribute::Class(class) = it { Some(class) } else { None })
    }

    pub fn number(&self, wanted: &str) -> Option<i64> {
        self.0.iter().find_map(|attribute| match attribute {
            Attribute::Number(name, value) if **name == *wanted => Some(*value),
            _ => None,
        })
    }

    /// The character's own values come before those of the class. One with no name is called after the class.
    pub(crate) fn apply(
        &self,
        character: &mut Character,
        library: &Library,
        stock: &StockCharacters,
    ) -> Result<(), Diagnostic> {
        let span = Span::whole("character", "");
        let value = |kind| Expr { kind, span: span.clone() };
        let set = |character: &mut Character, name: &Name, value: Expr| {
            character.edit(|sheet| drop(sheet.possessions.insert(name.clone(), value.clone())));
        };
        for attribute in &self.0 {
            match attribute.clone() {
                Attribute::Class(class) => {
                    let level = self.number(LEVEL).unwrap_or(1);
                    *character = character.with_class_of(&*stock.character(&class, level, library)?);
                    if character.name.is_empty() {
                        character.name = format!("{class} {level}");
                    }
                }
                Attribute::Number(name, number) => set(character, &name, Expr::whole(number, &span)),
                Attribute::Stock(name, held) => set(character, &name, held.setting("character", library).value?),
                Attribute::Skill(skill) => character.edit(|sheet| sheet.train(skill.clone(), 1)),
                Attribute::Trait(name) => set(character, &name, value(ExprKind::Flag(true))),
                Attribute::Bonus(bonus) => {
                    character.edit(|sheet| drop(sheet.bonuses.insert(Name::new("all"), Expr::whole(bonus, &span))))
                }
                Attribute::Purse(gp) => character.gold = Some(value(ExprKind::Amount(Amount::gp(Number::whole(gp))))),
            }
        }
        Ok(())
    }
}

/// The stock characters of one library, each read once.
#[derive(Debug, Default)]
pub struct StockCharacters(Mutex<HashMap<(Name, i64), Arc<Character>>>);

impl StockCharacters {
    pub fn character(&self, class: &Name, level: i64, library: &Library) -> Result<Arc<Character>, Diagnostic> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(character) = known.get(&(class.clone(), level)) {
            return Ok(character.clone());
        }
        let keys = [Pair::new("class", "class", class), Pair::new(LEVEL, LEVEL, &level.to_string())];
        let (character, _) = Character::from_pairs("", &keys, library, &NoFiles).map_err(|mut all| all.0.remove(0))?;
        Ok(known.entry((class.clone(), level)).or_insert(Arc::new(character)).clone())
    }
}

impl Variant {
    /// With the few traits and skills, and with `may_grow` the least level or other number, that let the character
    /// follow the strategy. `None` if nothing does.
    pub fn made_eligible(&self, may_grow: bool) -> Option<Self> {
        let objection = |variant: &Self| {
            let model = Model::compile(&variant.case().ok()?, Purpose::Rolling, false).ok()?;
            Some(model.ineligible().map(str::to_owned))
        };
        let Some(first) = objection(self)? else { return Some(self.clone()) };
        let aids = self.aids(may_grow)?;
        let (mut variant, mut met) = (self.clone(), vec![first]);
        for _ in 0..MOST_REQUIREMENTS {
            let moves_on = |grant: &Attribute| {
                let next = variant.given(grant.clone());
                objection(&next).filter(|now| now.as_ref().is_none_or(|now| !met.contains(now))).map(|now| (next, now))
            };
            let helps =
                |values: &Vec<Attribute>| moves_on(values.last()?).and_then(|_| values.iter().find_map(moves_on));
            match aids.iter().find_map(helps) {
                Some((next, None)) => return Some(next),
                Some((next, Some(reason))) => {
                    variant = next;
                    met.push(reason);
                }
                None => break,
            }
        }

        // One requirement can ask for several things at once, so give everything and take back what is not needed.
        let mut chosen: Vec<Option<&Attribute>> = aids.iter().map(|values| values.last()).collect();
        let build = |chosen: &[Option<&Attribute>]| {
            let who = self.who.and(chosen.iter().flatten().copied().cloned());
            Some(self.by(&who)).filter(|variant| objection(variant) == Some(None))
        };
        build(&chosen)?;
        for (place, values) in aids.iter().enumerate().rev() {
            std::iter::once(None).chain(values.iter().map(Some)).find(|value| {
                chosen[place] = *value;
                build(&chosen).is_some()
            });
        }
        build(&chosen)
    }

    /// Each thing that might help, with its values from least to most.
    fn aids(&self, may_grow: bool) -> Option<IndexSet<Vec<Attribute>>> {
        let case = self.case().ok()?;
        let mut aids = IndexSet::new();
        for step in &case.strategy.steps {
            let book = case.library.get(&step.rulebook)?;
            let reads = ActivityInfo::all(&case.library, book).iter().find(|it| *it.name() == step.activity)?.needs();
            aids.extend(reads.traits.into_iter().map(|name| vec![Attribute::Trait(name)]));
            aids.extend(reads.skills.into_iter().chain(reads.listed_skills).map(|name| vec![Attribute::Skill(name)]));
            aids.extend(reads.numbers.iter().filter(|_| may_grow).map(|(name, values)| {
                let held = case.character.possessions.get(name).and_then(whole).unwrap_or(*values.start());
                (held + 1..=*values.end()).map(|value| Attribute::Number(name.clone(), value)).collect()
            }));
        }
        Some(aids)
    }
}

/// What a rulebook calls one of a character's numbers: "Intelligence", or its name as words.
pub fn number_label(book: &Rulebook, name: &Name) -> String {
    let ability = book.possessions.get(name).filter(|found| found.kind == PossessionKind::Ability);
    ability.and_then(|found| found.about.clone()).unwrap_or_else(|| name.words())
}

pub fn whole(value: &Expr) -> Option<i64> {
    match &value.kind {
        ExprKind::Amount(amount) if amount.dimension == Dimension::PLAIN => amount.number.to_whole(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use downtime_rules::scenario::{Overrides, Scenario};

    fn needs(requirement: &str) -> Option<Vec<Attribute>> {
        let rules = format!("```downtime\nactivity rite\n  {requirement}\n  spend 1 day\n```\n");
        let files = |_: &std::path::Path| Ok(Span::whole("rites.md", &rules));
        let scenario = Scenario::find(&Span::whole("test", "rites.md"), &Overrides::default(), &files).unwrap();
        Some(Variant::of(scenario.cases().remove(0)).made_eligible(true)?.who.0)
    }

    #[test]
    fn a_character_is_given_only_what_the_requirements_ask_for() {
        let level = |level| Attribute::Number(Name::new(LEVEL), level);
        assert_eq!(needs("must_cast(3)").unwrap(), [Attribute::Trait(Name::new("spellcaster")), level(5)]);
        let scholar = needs("requires proficient(arcana) and level >= 7").unwrap();
        assert_eq!(scholar, [Attribute::Skill(Name::new("arcana")), level(7)]);
        assert_eq!(needs("requires level > 40"), None);
    }
}
