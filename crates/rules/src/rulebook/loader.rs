//! Reads rulebooks by name, each with the one that it extends.

use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::assemble::assemble;
use super::{Library, Rulebook, markdown};
use crate::language::syntax::{Declaration, Word};
use crate::language::{Diagnostic, Name, Problems, Span};

pub const BASICS: &str = "basics";
/// House rules on house rules.
const LONGEST_LINEAGE: usize = 20;

#[derive(Default)]
pub struct Loader {
    /// The user's files, by the name of the rulebook in each.
    pub files: IndexMap<Name, Span>,
    /// `None` for one that could not be put together.
    pub books: IndexMap<Name, Option<Arc<Rulebook>>>,
    pub problems: Problems,
    /// Where rules could not be parsed.
    pub unparsed: Vec<Span>,
    /// Every name that may be a rulebook's, in the order that they are loaded.
    queue: IndexSet<Name>,
    /// The rulebooks that are waiting for the one that they extend.
    waiting: Vec<Name>,
}

impl Loader {
    /// Loads the basics, the `files`, the `wanted` rulebooks, and all that those extend or call on.
    pub fn load_all(files: &[Span], wanted: &[Word]) -> Self {
        let mut loader = Self::default();
        loader.queue.insert(Name::new(BASICS));
        files.iter().for_each(|file| loader.add_file(file));
        for word in wanted {
            loader.require(word);
            loader.queue.insert(word.name.clone());
        }
        let mut next = 0;
        while let Some(name) = loader.queue.get_index(next).cloned() {
            loader.load(&name);
            next += 1;
        }
        loader
    }

    fn add_file(&mut self, file: &Span) {
        let name = Library::name_of(Path::new(&file.source.name));
        if let Some(other) = self.files.insert(name.clone(), file.clone()).filter(|other| other.text() != file.text()) {
            let (first, second) = (&other.source.name, &file.source.name);
            let problem = Diagnostic::new(format!("`{first}` and `{second}` are both the rulebook `{name}`"));
            self.problems.add(problem.help("rename one of the files"));
        }
        self.queue.insert(name);
    }

    fn known(&self) -> impl Iterator<Item = Name> {
        self.files.keys().cloned().chain(Library::builtin_names())
    }

    /// Whether there is such a rulebook. It is a problem if not.
    fn require(&mut self, word: &Word) -> bool {
        let found = self.known().any(|name| name == word.name);
        if !found {
            self.problems.add(Diagnostic::unknown(&word.span, "rulebook", &word.name, self.known()));
        }
        found
    }

    fn load(&mut self, name: &Name) -> Option<Arc<Rulebook>> {
        if let Some(known) = self.books.get(name) {
            return known.clone();
        }
        let file = self.files.get(name).cloned().or_else(|| Library::builtin_file(name))?;
        let document = markdown::read(&file);
        self.queue.extend(document.rules.mentions.qualifiers.iter().cloned());
        let extends = document.rules.declarations.iter().find_map(|declaration| match declaration {
            Declaration::Extends(word) => Some(word.clone()),
            _ => None,
        });
        self.waiting.push(name.clone());
        let parent = match extends {
            Some(word) => self.parent(&word).map(Some),
            None if &**name == BASICS => Some(None),
            None => self.parent(&Word { name: Name::new(BASICS), span: file.slice(0..0) }).map(Some),
        };
        self.waiting.pop();
        let mistakes = document.rules.problems.errors();
        self.unparsed.extend(mistakes.iter().filter_map(|problem| problem.span.clone()));
        self.problems.extend(mistakes.iter().cloned());
        let book = parent.map(|parent| Arc::new(assemble(name.clone(), file, document, parent, &mut self.problems)));
        self.books.insert(name.clone(), book.clone());
        book
    }

    fn parent(&mut self, word: &Word) -> Option<Arc<Rulebook>> {
        let too_long = || {
            Diagnostic::at(&word.span, format!("more than {LONGEST_LINEAGE} rulebooks extend one another here"))
                .help("merge some of them")
        };
        let circle = self.waiting.iter().position(|name| *name == word.name).map(|at| self.waiting[at..].to_vec());
        let problem = match circle.as_deref() {
            Some([name]) => Diagnostic::at(&word.span, format!("`{name}` cannot extend itself"))
                .help("a rulebook is named after its file, so give this file another name"),
            Some(circle) => {
                let circle = circle.iter().map(|name| format!("`{name}` extends ")).collect::<String>();
                Diagnostic::at(&word.span, format!("these rulebooks extend each other: {circle}`{}`", word.name))
                    .help("remove one of the `extends` lines")
            }
            None if self.waiting.len() > LONGEST_LINEAGE => too_long(),
            None if !self.require(word) => {
                // Going on with the one that was surely meant lets the file's other problems show.
                let meant = word.name.nearest(self.known().filter(|name| !self.waiting.contains(name)))?;
                let is_slip = strsim::damerau_levenshtein(&word.name, &meant) <= 2;
                return is_slip.then(|| self.parent(&Word { name: Name::new(&meant), span: word.span.clone() }))?;
            }
            None => match self.load(&word.name)? {
                parent if parent.lineage().count() > LONGEST_LINEAGE => too_long(),
                parent => return Some(parent),
            },
        };
        self.problems.add(problem);
        None
    }
}
