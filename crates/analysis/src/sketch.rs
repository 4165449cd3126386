//! Characters that an analysis makes up, and what they need in order to try an activity.

use std::ops::RangeInclusive;

use indexmap::IndexSet;

use super::reach::Reach;
use downtime_engine::{Model, Purpose};
use downtime_rules::language::syntax::{Choices, Expr, ExprKind, Possession, PossessionKind};
use downtime_rules::language::{Diagnostics, Name};
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::{Library, Rulebook};
use downtime_rules::scenario::{Case, Character, NoFiles, Pair};

/// A character as the keys of a scenario, so that it can be built, described or written as flags.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sketch(Vec<(String, String)>);

const LISTS: [&str; 2] = ["proficient", "traits"];
/// How many unmet requirements are followed, one after another.
const MOST_GRANTS: usize = 8;

impl Sketch {
    pub fn stock(class: &str, level: i64) -> Self {
        Self::default().with("class", class).with("level", level)
    }

    /// A value replaces an earlier one, and a list grows.
    pub fn with(&self, key: &str, value: impl ToString) -> Self {
        let (mut keys, value) = (self.0.clone(), value.to_string());
        keys.retain(|(other, held)| other != key || (LISTS.contains(&key) && *held != value));
        keys.push((key.to_owned(), value));
        Self(keys)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| other == key).map(|(_, value)| &**value)
    }

    pub fn keys(&self) -> &[(String, String)] {
        &self.0
    }

    /// It has the name that a character made from flags has, and so the same dice.
    pub fn character(&self, library: &Library) -> Result<Character, Diagnostics> {
        let pairs: Vec<Pair> = self.0.iter().map(|(key, value)| Pair::new("character", key, value)).collect();
        Ok(Character::from_pairs(Character::UNNAMED, &pairs, library, &NoFiles)?.0)
    }

    /// The command line's words for it.
    pub fn flags(&self, library: &Library) -> Vec<String> {
        let flag = |(key, value): &(String, String)| match key.split_once('.') {
            Some((_, skill)) => ["--bonus".to_owned(), format!("{skill}={value}")],
            None if ["class", "gold"].iter().chain(&LISTS).any(|known| known == key)
                || library.basics().possessions.contains_key(&**key) =>
            {
                [format!("--{}", key.replace('_', "-")), value.clone()]
            }
            None => ["--set".to_owned(), format!("{key}={value}")],
        };
        self.0.iter().flat_map(flag).collect()
    }

    /// "a level 5 rogue with Intelligence 16 and arcana".
    pub fn in_words(&self, book: &Rulebook) -> String {
        let detail = |(key, value): &(String, String)| match &**key {
            "class" | "level" | "proficient" => None,
            "traits" => Some(format!("the {} trait", Name::new(value).words())),
            "bonuses.all" => Some(format!("+{value} on every check")),
            "gold" => Some(format!("a purse of {value}")),
            _ => Some(format!("{} {value}", book.possessions.get(&**key).map_or(key.clone(), |found| label(found)))),
        };
        let mut details: Vec<String> = self.0.iter().filter_map(detail).collect();
        let skills = self.0.iter().filter(|(key, _)| key == "proficient").map(|(_, skill)| Name::new(skill).words());
        details.extend(
            skills.enumerate().map(|(place, skill)| if place == 0 { format!("training in {skill}") } else { skill }),
        );
        let level = self.get("level").map_or(String::new(), |level| format!("level {level} "));
        let who = format!("a {level}{}", self.get("class").unwrap_or("character"));
        match details.pop() {
            None if self.0.is_empty() => "an ordinary character".to_owned(),
            None => who,
            Some(only) if details.is_empty() => format!("{who} with {only}"),
            Some(last) => format!("{who} with {} and {last}", details.join(", ")),
        }
    }

    /// This character with the few traits and proficiencies, and with `may_grow` the least level or other number, that
    /// let it follow the case's strategy. `None` if nothing does. The case's own character is ignored.
    pub fn made_eligible(&self, case: &Case, may_grow: bool) -> Option<Self> {
        let objection = |sketch: &Self| {
            let case = Case { character: sketch.character(&case.library).ok()?, ..case.clone() };
            Some(Model::compile(&case, Purpose::Rolling, false).ok()?.ineligible().map(str::to_owned))
        };
        let Some(first) = objection(self)? else { return Some(self.clone()) };
        let grants = self.grants(case, may_grow);
        let (mut sketch, mut met) = (self.clone(), vec![first]);
        for _ in 0..MOST_GRANTS {
            let moves_on = |key: &str, value: &String| {
                let next = sketch.with(key, value);
                objection(&next).filter(|now| now.as_ref().is_none_or(|now| !met.contains(now))).map(|now| (next, now))
            };
            let helps = |(key, values): &(String, Vec<String>)| {
                moves_on(key, values.last()?)?;
                values.iter().find_map(|value| moves_on(key, value))
            };
            match grants.iter().find_map(helps) {
                Some((next, None)) => return Some(next),
                Some((next, Some(reason))) => (sketch, _) = (next, met.push(reason)),
                None => break,
            }
        }
        // One requirement can ask for several things at once, so give everything and take back what is not needed.
        let mut chosen: Vec<Option<&String>> = grants.iter().map(|(_, values)| values.last()).collect();
        let build = |chosen: &[Option<&String>]| {
            let given = grants.iter().zip(chosen).filter_map(|((key, _), value)| Some((key, (*value)?)));
            Some(given.fold(self.clone(), |sketch, (key, value)| sketch.with(key, value)))
                .filter(|sketch| objection(sketch) == Some(None))
        };
        build(&chosen)?;
        for (place, (_, values)) in grants.iter().enumerate().rev() {
            std::iter::once(None).chain(values.iter().map(Some)).find(|value| {
                chosen[place] = *value;
                build(&chosen).is_some()
            });
        }
        build(&chosen)
    }

    /// Each key that might help, with its values from least to most.
    fn grants(&self, case: &Case, may_grow: bool) -> Vec<(String, Vec<String>)> {
        let own = self.character(&case.library).unwrap_or_default();
        let mut grants = IndexSet::new();
        for step in &case.strategy.steps {
            let Some(book) = case.library.get(&step.rulebook) else { continue };
            let Some(activity) = book.activities.get(&step.activity) else { continue };
            let reads = Reads::of(book, &Reach::of(&case.library, book, activity));
            let one = |key: &str, name: &Name| (key.to_owned(), vec![name.to_string()]);
            grants.extend(reads.traits.iter().map(|name| one("traits", name)));
            grants.extend(reads.skills.iter().chain(&reads.listed_skills).map(|name| one("proficient", name)));
            grants.extend(reads.numbers.iter().filter(|_| may_grow).map(|(name, values)| {
                let held = own.possessions.get(name).and_then(whole).unwrap_or(*values.start());
                (name.to_string(), (held + 1..=*values.end()).map(|value| value.to_string()).collect())
            }));
        }
        grants.into_iter().filter(|(_, values)| !values.is_empty()).collect()
    }
}

/// The parts of a character that an activity may read.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    pub traits: Vec<Name>,
    /// Those that it names outright.
    pub skills: Vec<Name>,
    /// Those that it names only through a list, such as `tools`.
    pub listed_skills: Vec<Name>,
    /// Whole numbers and abilities, each from its starting value to the most that is worth trying.
    pub numbers: Vec<(Name, RangeInclusive<i64>)>,
}

impl Reads {
    pub fn of(book: &Rulebook, reach: &Reach) -> Self {
        let names = reach.names();
        let skills: Vec<Name> = names.iter().copied().filter(|name| book.skills.contains_key(*name)).cloned().collect();
        let lists = names.iter().filter_map(|name| book.skill_lists.get(*name)).flatten();
        let listed_skills: Vec<Name> = lists.cloned().collect();
        let used = if skills.is_empty() { &listed_skills[..listed_skills.len().min(1)] } else { &skills[..] };
        let behind_skills = used.iter().filter_map(|skill| book.skills.get(skill)?.as_ref());
        let held = (names.iter().copied().chain(behind_skills))
            .filter_map(|name| book.possessions.get(name).or_else(|| book.ability(name)));
        let (mut traits, mut numbers) = (IndexSet::new(), IndexSet::new());
        for found in held {
            let (name, start) = (found.name.name.clone(), found.start.as_ref().map_or(Some(0), whole));
            let highest = match &found.limits {
                Some(Choices::Range(_, high)) => high.as_ref().and_then(whole),
                Some(listed) => listed.values().into_iter().filter_map(whole).max(),
                None => None,
            };
            let span = |start: i64, more: i64| start..=(start + more).min(highest.unwrap_or(i64::MAX)).max(start);
            match (found.kind, start) {
                (PossessionKind::Trait, _) => drop(traits.insert(name)),
                (PossessionKind::Ability, Some(start)) => drop(numbers.insert((name, span(start, 10)))),
                (PossessionKind::Number, Some(start)) => drop(numbers.insert((name, span(start, 19)))),
                _ => {}
            }
        }
        Self { traits: traits.into_iter().collect(), skills, listed_skills, numbers: numbers.into_iter().collect() }
    }
}

/// "Intelligence", or the name as words.
pub fn label(possession: &Possession) -> String {
    let about = possession.about.clone().filter(|_| possession.kind == PossessionKind::Ability);
    about.unwrap_or_else(|| possession.name.name.words())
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
    use downtime_rules::language::Span;
    use downtime_rules::scenario::{Overrides, Scenario};

    fn needs(requirement: &str) -> Option<String> {
        let rules = format!("```downtime\nactivity rite\n  {requirement}\n  spend 1 day\n```\n");
        let files = |_: &std::path::Path| Ok(Span::whole("rites.md", &rules));
        let case =
            Scenario::find(&Span::whole("test", "rites.md"), &Overrides::default(), &files).unwrap().cases().remove(0);
        Some(Sketch::default().made_eligible(&case, true)?.flags(&case.library).join(" "))
    }

    #[test]
    fn a_character_is_given_only_what_the_requirements_ask_for() {
        assert_eq!(needs("must_cast(3)").unwrap(), "--traits spellcaster --level 5");
        assert_eq!(needs("requires proficient(arcana) and level >= 7").unwrap(), "--proficient arcana --level 7");
        assert_eq!(needs("requires level > 40"), None);
    }
}
