//! Reading a character.

use std::path::Path;

use super::foundry::{self, Actor};
use super::names::Names;
use super::node::{Entry, Kind, Node, Problems};
use super::{Character, Files, NoFiles, Pair, class};
use crate::language::syntax::{Expr, ExprKind, Possession, PossessionKind, Word};
use crate::language::{Diagnostic, Diagnostics, Name};
use crate::rulebook::Library;

/// Its other keys are the numbers, abilities and traits that the rulebooks declare.
pub(super) const KEYS: [&str; 9] =
    ["class", "foundry", "proficient", "expert", "traits", "features", "bonuses", "gold", "has"];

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
            read(name, &pairs.iter().map(entry).collect::<Vec<_>>(), &actors, Names(library), &mut problems);
        Ok((character, problems.finish()?))
    }

    /// A stock character, named after its class.
    pub fn stock(class: &str, level: u32, library: &Library) -> Result<Self, Diagnostics> {
        let pairs = [Pair::new("class", "class", class), Pair::new("level", "level", &level.to_string())];
        Ok(Self::from_pairs(class, &pairs, library, &NoFiles)?.0)
    }
}

/// `has.lore=2` is `has = { lore = 2 }`.
pub(super) fn entry(pair: &Pair) -> Entry {
    let Some(outer) = &pair.owner else { return pair.entry() };
    Entry::new(outer.text(), outer, Node::new(Kind::Table(vec![pair.entry()]), &pair.value))
}

/// A class comes first, then an import, then the character's own keys in order. Values replace, and lists add.
pub(super) fn read(name: &str, own: &[Entry], actors: &[Actor], names: Names, problems: &mut Problems) -> Character {
    let imported = actor(own, actors).map(|actor| &actor.entries[..]).unwrap_or_default();
    let level = last(own, "level").or_else(|| last(imported, "level"));
    let stock = problems.optional(last(own, "class"), |class| class::entries(class, level)).unwrap_or_default();
    let mut reader = Reader { character: Character { name: name.to_owned(), ..Character::default() }, names, problems };
    for entry in stock.into_iter().chain(imported).chain(own) {
        reader.read(entry);
    }
    reader.character
}

/// `str` and `strength` are spelt apart, but set the same thing.
pub(super) fn check_synonyms(own: &[Entry], names: Names, problems: &mut Problems) {
    let mut seen = std::collections::HashMap::new();
    for entry in own {
        let ability = names.0.books().find_map(|book| book.ability(&entry.key.name));
        if let Some(first) = ability.and_then(|ability| seen.insert(&ability.name.name, &entry.spelt)) {
            let message = format!("`{}` and `{first}` are the same name", entry.spelt);
            problems.add(Diagnostic::at(&entry.key.span, message).help("remove one"));
        }
    }
}

pub(super) fn actor<'a>(own: &[Entry], actors: &'a [Actor]) -> Option<&'a Actor> {
    let mention = last(own, "foundry")?;
    actors.iter().find(|actor| actor.mention == mention.span)
}

pub(super) fn last<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Node> {
    entries.iter().rfind(|entry| &*entry.key.name == key).map(|entry| &entry.node)
}

struct Reader<'a> {
    character: Character,
    names: Names<'a>,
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
            "bonuses" | "has" => {
                let entries = self.problems.entries(Some(node));
                self.each(entries, if &*entry.key.name == "has" { Self::set_stock } else { Self::set_bonus });
            }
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

    fn set_bonus(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let name = if &*entry.key.name == "all" { entry.key.name.clone() } else { self.names.skill(&entry.key)? };
        let bonus = self.known(self.names.value(&entry.node)?)?;
        if clashes(&Expr::whole(1, &bonus.span).kind, &bonus.kind) {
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
            Some(found) if found.kind == PossessionKind::Stock => {
                Err(misplaced("a stock", format!("write `has = {{ {name} = … }}`, or use the flag `--has`")))
            }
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
        if let Some(start) = declared.start.as_ref().filter(|start| clashes(&start.kind, &value.kind)) {
            let help = format!("write it like its starting value, `{}`", start.span.text());
            return Err(Diagnostic::at(&node.span, format!("this is the wrong kind of value for `{name}`")).help(help));
        }
        self.character.possessions.insert(name, value);
        Ok(())
    }
}

/// Caught here, the fault is shown in the scenario, and not in whichever rule first reads the value.
fn clashes(start: &ExprKind, value: &ExprKind) -> bool {
    match (start, value) {
        (ExprKind::Amount(start), _) if start.number.is_zero() && start.dimension == Default::default() => false,
        (ExprKind::Amount(start), ExprKind::Amount(value)) => {
            start.dimension != value.dimension && !value.number.is_zero()
        }
        (ExprKind::Amount(_) | ExprKind::Dice(_), ExprKind::Label(_) | ExprKind::Flag(_) | ExprKind::List(_)) => true,
        _ => false,
    }
}
