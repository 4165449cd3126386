//! Reading a character.

use std::path::Path;

use super::campaign::{self, Campaign};
use super::case::Character;
use super::class::{self, Class};
use super::files::Files;
use super::foundry::{self, Actor};
use super::node::{Data, Entry, Node};
use super::overrides::{Overrides, Pair};
use super::vocabulary::Vocabulary;
use crate::language::syntax::{Expr, ExprKind, Possession, PossessionKind, Word};
use crate::language::{Diagnostic, Diagnostics, Field, Name, Problems};
use crate::quantity::{Dimension, Number};
use crate::rulebook::{Library, Meaning};

/// Its other keys are the numbers, abilities and traits that the rulebooks declare.
pub(super) const KEYS: [&str; 11] = [
    "class",
    "foundry",
    "proficient",
    "expert",
    "traits",
    "features",
    "ability_for",
    "bonuses",
    "gold",
    "has",
    "campaign",
];

impl Character {
    /// The name of the one character in a scenario that lists none.
    pub const UNNAMED: &str = "adventurer";

    /// A character from a scenario's keys as text, such as `class=rogue`, `level=5` or `proficient=stealth,arcana`,
    /// with any warnings. `files` is only for a `foundry` export.
    pub fn from_pairs(
        name: &str,
        pairs: &[Pair],
        library: &Library,
        files: &dyn Files,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let mut problems = Problems::default();
        let actors = foundry::import_all(&[], Path::new(""), pairs, library, files, &mut problems);
        let character =
            read(name, &pairs.iter().map(entry).collect::<Vec<_>>(), &actors, Vocabulary(library), &mut problems);
        Ok((character, problems.finish()?))
    }
}

/// Each character that is listed or, with none, one that has only the overrides. Each comes with its campaign.
pub(super) fn read_all(
    scenario: &Node,
    overrides: &Overrides,
    actors: &[Actor],
    library: &Library,
    problems: &mut Problems,
) -> Vec<(Character, Option<Campaign>)> {
    let (given, names): (Vec<Entry>, _) = (overrides.character.iter().map(entry).collect(), Vocabulary(library));
    let class = last(&given, "class").and_then(|class| class.word().ok()).map(|class| class.name);
    let name = actor(&given, actors).map(|actor| &*actor.name).or(class.as_deref()).unwrap_or(Character::UNNAMED);
    let listed = problems.entries(scenario.get("characters"));
    let listed: Vec<_> = listed.iter().map(|it| (&*it.spelling, problems.entries(Some(&it.node)))).collect();
    let each = |(name, own): (&str, &[Entry])| {
        check_synonyms(own, names, problems);
        let mut keys = [own, &given].concat();
        let tables = [scenario.get("campaign"), last(&keys, "campaign")];
        let campaign = campaign::read(&tables, &overrides.campaign, library, problems);
        if let Some(campaign) = &campaign {
            let level = if overrides.has_levels() { last(&given, "level") } else { level_in(&keys, actors) };
            problems.keep(check_first_level(level, campaign));
            // A level that no rulebook has is reported once, as the campaign's fault.
            let first = *campaign.levels.start();
            if names.limits("level").is_none_or(|[low, high]| (low..=high).contains(&first.into())) {
                keys.push(Entry::implied(
                    "level",
                    Node::new(Data::Number(Number::whole(first.into())), &campaign.span),
                ));
            }
        }
        (read(name, &keys, actors, names, problems), campaign)
    };
    if listed.is_empty() { vec![(name, &[][..])] } else { listed }.into_iter().map(each).collect()
}

fn check_first_level(level: Option<&Node>, campaign: &Campaign) -> Result<(), Diagnostic> {
    let first = u64::from(*campaign.levels.start());
    let Some(other) = level.filter(|level| level.whole(first, first).is_err()) else { return Ok(()) };
    Err(Diagnostic::at(&other.span, format!("the campaign starts the character at level {first}, not at this one"))
        .help("leave the level out, or start the campaign's `levels` there"))
}

fn level_in<'a>(own: &'a [Entry], actors: &'a [Actor]) -> Option<&'a Node> {
    last(own, "level").or_else(|| last(&actor(own, actors)?.entries, "level"))
}

/// `has.lore=2` is `has = { lore = 2 }`.
fn entry(pair: &Pair) -> Entry {
    let Some(outer) = &pair.owner else { return pair.entry() };
    Entry::new(outer.text(), outer, Node::new(Data::Table(vec![pair.entry()]), &pair.value))
}

/// A class comes first, then an import, then the character's own keys in order. Values replace, and lists add.
fn read(name: &str, own: &[Entry], actors: &[Actor], names: Vocabulary, problems: &mut Problems) -> Character {
    let imported = actor(own, actors).map(|actor| &actor.entries[..]).unwrap_or_default();
    let class = problems.optional(last(own, "class"), |class| class::read(class, level_in(own, actors), names.0));
    let Class { name: class, gains, reached } = class.unwrap_or_default();
    let mut sheet_at = |level: u32| {
        let character = Character { name: name.to_owned(), ..Character::default() };
        let mut reader = Reader { character, names, problems };
        let gained = gains.iter().filter(|(from, _)| *from <= level).map(|(_, entry)| entry);
        gained.chain(imported).chain(own).for_each(|entry| reader.read(entry));
        reader.character
    };
    let levels = gains.chunk_by(|one, next| one.0 == next.0).map(|together| together[0].0);
    let growth = levels.map(|level| (level, sheet_at(level))).collect();
    Character { class, growth, ..sheet_at(reached) }
}

/// `str` and `strength` are spelt apart, but set the same thing.
fn check_synonyms(own: &[Entry], names: Vocabulary, problems: &mut Problems) {
    let mut seen = std::collections::HashMap::new();
    for entry in own {
        let ability = names.0.books().find_map(|book| book.ability(&entry.key.name));
        if let Some(first) = ability.and_then(|ability| seen.insert(&ability.name.name, &entry.spelling)) {
            let message = format!("`{}` and `{first}` are the same name", entry.spelling);
            problems.add(Diagnostic::at(&entry.key.span, message).help("remove one"));
        }
    }
}

fn actor<'a>(own: &[Entry], actors: &'a [Actor]) -> Option<&'a Actor> {
    let mention = last(own, "foundry")?;
    actors.iter().find(|actor| actor.mention == mention.span)
}

fn last<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Node> {
    entries.iter().rfind(|entry| &*entry.key.name == key).map(|entry| &entry.node)
}

struct Reader<'a> {
    character: Character,
    names: Vocabulary<'a>,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    fn read(&mut self, entry: &Entry) {
        let node = &entry.node;
        match &*entry.key.name {
            "class" | "foundry" | "campaign" => {}
            "proficient" => self.each(node.words(), |reader, skill| reader.train(&skill?, 1)),
            "expert" => self.each(node.words(), |reader, skill| reader.train(&skill?, 2)),
            "traits" | "features" => self.each(node.words(), |reader, word| reader.give_trait(&word?)),
            "ability_for" => self.each_entry(node, Self::set_ability),
            "bonuses" => self.each_entry(node, Self::set_bonus),
            "has" => self.each_entry(node, Self::set_stock),
            "gold" => self.character.gold = self.problems.keep(node.expression()),
            _ => self.each([entry], Self::set_number),
        }
    }

    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, read: impl Fn(&mut Self, T) -> Result<(), Diagnostic>) {
        for item in items {
            if self.problems.is_full() {
                return;
            }
            let result = read(self, item);
            self.problems.keep(result);
        }
    }

    fn each_entry(&mut self, table: &Node, read: fn(&mut Self, &Entry) -> Result<(), Diagnostic>) {
        let entries = self.problems.entries(Some(table));
        self.each(entries, read);
    }

    fn train(&mut self, skill: &Word, level: u8) -> Result<(), Diagnostic> {
        self.character.train(self.names.skill(skill)?, level);
        Ok(())
    }

    fn give_trait(&mut self, word: &Word) -> Result<(), Diagnostic> {
        if self.names.possession(&word.name).is_none_or(|found| found.kind != PossessionKind::Trait) {
            let known = self.names.possessions(&[PossessionKind::Trait]);
            return Err(Diagnostic::unknown(&word.span, "trait", &word.name, known));
        }
        self.character
            .possessions
            .insert(word.name.clone(), Expr { kind: ExprKind::Flag(true), span: word.span.clone() });
        Ok(())
    }

    fn set_ability(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        self.character.ability_for.insert(self.names.skill(&entry.key)?, self.names.ability(&entry.node.word()?)?);
        Ok(())
    }

    fn set_bonus(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let name = if &*entry.key.name == "all" { entry.key.name.clone() } else { self.names.skill(&entry.key)? };
        let bonus = self.known(self.names.value(&entry.node)?)?;
        if self.clashes(&Expr::whole(1, &bonus.span), &bonus) {
            return Err(
                Diagnostic::at(&bonus.span, "a bonus is a plain number, or dice").help("write it like `2` or `\"d4\"`")
            );
        }
        self.character.bonuses.insert(name, bonus);
        Ok(())
    }

    fn set_stock(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let unknown = || entry.unknown("stock", self.names.possessions(&[PossessionKind::Stock]));
        let declared = self.names.stock(&entry.key.name).ok_or_else(unknown)?;
        self.set(entry.key.name.clone(), declared, &entry.node)
    }

    fn set_number(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let name = &entry.key.name;
        let misplaced = |what: &str, cure: String| {
            Diagnostic::at(&entry.key.span, format!("`{name}` is {what}, not a key of a character")).help(cure)
        };
        match self.names.possession(name) {
            Some(found) if found.kind == PossessionKind::Stock => Err(if entry.key.span.is_in_toml() {
                misplaced("a stock", format!("write `has = {{ {name} = … }}`"))
            } else {
                misplaced("a stock", "give it with `has`".to_owned()).naming(&[Field::Has])
            }),
            Some(found) => self.set(found.name.name.clone(), found, &entry.node),
            None if self.names.skill(&entry.key).is_ok() => Err(misplaced(
                "a skill",
                "list it under `proficient` or `expert`, or give it one of the `bonuses`".into(),
            )),
            None => {
                let mut known = self.names.possessions(&[PossessionKind::Number, PossessionKind::Ability]);
                known.extend(KEYS);
                Err(entry.unknown("character key", known))
            }
        }
    }

    /// The engine works out only what a rule reads, so a stray word would otherwise go unnoticed.
    fn known(&self, value: Expr) -> Result<Expr, Diagnostic> {
        match &value.kind {
            ExprKind::Word(name) if self.names.books().all(|book| book.meaning(name).is_none()) => {
                Err(Diagnostic::unknown(&value.span, "value", name, self.names.0.books().flat_map(|book| book.words())))
            }
            _ => Ok(value),
        }
    }

    fn set(&mut self, name: Name, declared: &Possession, node: &Node) -> Result<(), Diagnostic> {
        let value = match declared.kind {
            PossessionKind::Trait => Expr { kind: ExprKind::Flag(node.flag()?), span: node.span.clone() },
            _ => self.known(self.names.value(node)?)?,
        };
        if let Some(start) = declared.start.as_ref().filter(|start| self.clashes(start, &value)) {
            let help = format!("write it like its starting value, `{}`", start.span.text());
            return Err(Diagnostic::at(&node.span, format!("this is the wrong kind of value for `{name}`")).help(help));
        }
        self.character.possessions.insert(name, value);
        Ok(())
    }

    /// Whether a value is of another kind than the starting one. Caught here, the fault is shown in the scenario,
    /// and not in whichever rule first reads the value.
    fn clashes(&self, start: &Expr, value: &Expr) -> bool {
        use ExprKind::{Amount, Dice, Flag, Label, List};
        let is_name = |word| matches!(self.names.books().find_map(|book| book.meaning(word)), Some(Meaning::Label(_)));
        let [start, value] = [start, value].map(|it| it.standard_amount().map_or_else(|| it.kind.clone(), Amount));
        match (&start, &value) {
            (Amount(start), _) if start.number.is_zero() && start.dimension == Dimension::PLAIN => false,
            (Amount(start), Amount(value)) => start.dimension != value.dimension && !value.number.is_zero(),
            (Amount(_) | Dice(_), Label(_) | Flag(_) | List(_)) | (Label(_), Amount(_) | Dice(_)) => true,
            (ExprKind::Word(word), Amount(_) | Dice(_)) => is_name(word),
            _ => false,
        }
    }
}
