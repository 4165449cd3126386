//! Reading a character.

use std::path::Path;

use super::case::Character;
use super::class;
use super::files::Files;
use super::foundry::{self, Actor};
use super::node::{Data, Entry, Node};
use super::overrides::Pair;
use super::vocabulary::Vocabulary;
use crate::language::syntax::{Expr, ExprKind, Possession, PossessionKind, Word};
use crate::language::{Diagnostic, Diagnostics, Field, Name, Problems};
use crate::quantity::Dimension;
use crate::rulebook::{Library, Meaning};

/// Its other keys are the numbers, abilities and traits that the rulebooks declare.
pub(super) const KEYS: [&str; 10] =
    ["class", "foundry", "proficient", "expert", "traits", "features", "ability_for", "bonuses", "gold", "has"];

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

/// Each character that is listed or, with none, one that has only the overrides.
pub(super) fn read_all(
    listed: &[Entry],
    overrides: &[Pair],
    actors: &[Actor],
    library: &Library,
    problems: &mut Problems,
) -> Vec<Character> {
    let (overrides, names): (Vec<Entry>, _) = (overrides.iter().map(entry).collect(), Vocabulary(library));
    if listed.is_empty() {
        let class = last(&overrides, "class").and_then(|class| class.word().ok()).map(|class| class.name);
        let name = actor(&overrides, actors).map(|actor| &*actor.name).or(class.as_deref());
        return vec![read(name.unwrap_or(Character::UNNAMED), &overrides, actors, names, problems)];
    }
    let each = |character: &Entry| {
        let own = problems.entries(Some(&character.node));
        check_synonyms(own, names, problems);
        read(&character.spelling, &[own, &overrides].concat(), actors, names, problems)
    };
    listed.iter().map(each).collect()
}

/// `has.lore=2` is `has = { lore = 2 }`.
fn entry(pair: &Pair) -> Entry {
    let Some(outer) = &pair.owner else { return pair.entry() };
    Entry::new(outer.text(), outer, Node::new(Data::Table(vec![pair.entry()]), &pair.value))
}

/// A class comes first, then an import, then the character's own keys in order. Values replace, and lists add.
fn read(name: &str, own: &[Entry], actors: &[Actor], names: Vocabulary, problems: &mut Problems) -> Character {
    let imported = actor(own, actors).map(|actor| &actor.entries[..]).unwrap_or_default();
    let level = last(own, "level").or_else(|| last(imported, "level"));
    let stock =
        problems.optional(last(own, "class"), |class| class::entries(class, level, names.0)).unwrap_or_default();
    let mut reader = Reader { character: Character { name: name.to_owned(), ..Character::default() }, names, problems };
    for entry in stock.iter().chain(imported).chain(own) {
        reader.read(entry);
    }
    reader.character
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
            "class" | "foundry" => {}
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
        let training = self.character.training.entry(self.names.skill(skill)?).or_default();
        *training = level.max(*training);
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
        if self.clashes(&Expr::whole(1, &bonus.span).kind, &bonus.kind) {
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
        if let Some(start) = declared.start.as_ref().filter(|start| self.clashes(&start.kind, &value.kind)) {
            let help = format!("write it like its starting value, `{}`", start.span.text());
            return Err(Diagnostic::at(&node.span, format!("this is the wrong kind of value for `{name}`")).help(help));
        }
        self.character.possessions.insert(name, value);
        Ok(())
    }

    /// Whether a value is of another kind than the starting one. Caught here, the fault is shown in the scenario,
    /// and not in whichever rule first reads the value.
    fn clashes(&self, start: &ExprKind, value: &ExprKind) -> bool {
        use ExprKind::{Amount, Dice, Flag, Label, List};
        let is_name = |word| matches!(self.names.books().find_map(|book| book.meaning(word)), Some(Meaning::Label(_)));
        match (start, value) {
            (Amount(start), _) if start.number.is_zero() && start.dimension == Dimension::PLAIN => false,
            (Amount(start), Amount(value)) => start.dimension != value.dimension && !value.number.is_zero(),
            (Amount(_) | Dice(_), Label(_) | Flag(_) | List(_)) | (Label(_), Amount(_) | Dice(_)) => true,
            (ExprKind::Word(word), Amount(_) | Dice(_)) => is_name(word),
            _ => false,
        }
    }
}
