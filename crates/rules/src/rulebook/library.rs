//! The rulebooks in use.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use indexmap::{IndexMap, IndexSet};

use super::assemble::{assemble, twice};
use super::check::{MOST_PROBLEMS, check};
use super::resolve::{Resolved, resolve};
use super::sharing::share_options;
use super::{Named, Rulebook, Table, markdown};
use crate::language::syntax::{Activity, Declaration, Procedure, Word};
use crate::language::{Diagnostic, Diagnostics, Name, Severity, Span};

const BASICS: &str = "basics";
/// House rules on house rules.
const LONGEST_LINEAGE: usize = 20;

/// The basics, the rulebooks that were asked for, and all that those extend or call on.
#[derive(Clone, Debug)]
pub struct Library {
    pub(super) basics: Arc<Rulebook>,
    pub(super) books: Named<Rulebook>,
    /// One for each of the books.
    pub(super) resolved: Arc<[Resolved]>,
    /// Rulebooks whose faults have been reported, and which are not to be called unknown as well.
    pub(super) unloadable: Vec<Name>,
    warnings: Diagnostics,
}

impl Library {
    /// Loads the user's `files`, each named by its stem, the `wanted` rulebooks, and all that they depend on.
    pub fn load(files: &[Span], wanted: &[Word]) -> Result<Self, Diagnostics> {
        let mut loader = Loader::default();
        for file in files {
            let name = Self::name_of(Path::new(&file.source.name));
            if let Some(other) = loader.files.insert(name.clone(), file.clone())
                && other.text() != file.text()
            {
                let (first, second) = (&other.source.name, &file.source.name);
                let problem = Diagnostic::new(format!("`{first}` and `{second}` are both the rulebook `{name}`"));
                loader.problems.push(problem.help("rename one of the files"));
            }
        }
        let mut queue: IndexSet<Name> = [Name::new(BASICS)].into_iter().chain(loader.files.keys().cloned()).collect();
        for word in wanted {
            if loader.require(word) {
                queue.insert(word.name.clone());
            }
        }
        let mut next = 0;
        while let Some(name) = queue.get_index(next).cloned() {
            if let Some(book) = loader.load(&name) {
                let qualifiers = book.usages().flat_map(|(_, usage)| usage.qualifiers);
                queue.extend(qualifiers.filter(|name| loader.has(name)).cloned());
                queue.extend(book.parent.iter().map(|parent| parent.name.clone()));
            }
            next += 1;
        }
        let mut books: Named<Rulebook> =
            loader.books.into_iter().filter_map(|(name, book)| Some((name, book?))).collect();
        share_options(&mut books);
        let mut problems = loader.problems;
        let library = books.get(BASICS).cloned().map(|basics| {
            let unloadable = queue.into_iter().filter(|name| !books.contains_key(name)).collect();
            let library =
                Self { basics, books, resolved: Arc::default(), unloadable, warnings: Diagnostics::default() };
            Self { resolved: library.books().map(|book| resolve(&library, book)).collect(), ..library }
        });
        // The tests check the built-in rulebooks, so start-up need not.
        if let Some(library) = &library {
            check(
                library,
                loader.files.keys().filter_map(|name| library.get(name)).map(|book| &**book),
                &loader.unread,
                &mut problems,
            );
        }
        let problems = in_order(problems);
        match library {
            Some(library) if !problems.has_errors() => Ok(Self { warnings: problems, ..library }),
            _ => Err(problems),
        }
    }

    /// What is worth a look in the user's files, though it does not stop them from running.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The text of a built-in rulebook. Loaded as one of the user's files, it is checked like one.
    pub fn builtin_file(name: &str) -> Option<Span> {
        let (_, text) = built_in().find(|(other, _)| &**other == name)?;
        Some(Span::whole(format!("rulebooks/{name}.md"), text))
    }

    /// The tables of a file that cannot be loaded, read as if it extended only the basics.
    pub fn tables_in(file: &Span) -> Vec<Arc<Table>> {
        static PARENT: LazyLock<Option<Arc<Rulebook>>> = LazyLock::new(|| Loader::default().load(&Name::new(BASICS)));
        let name = Self::name_of(Path::new(&file.source.name));
        let book = assemble(name, file.clone(), markdown::read(file), PARENT.clone(), &mut Vec::new());
        let mut own: Vec<_> = book.tables.into_values().filter(|table| table.span.is_beside(file)).collect();
        own.sort_by_key(|table| table.span.start);
        own
    }

    /// The name of the rulebook in a file.
    pub fn name_of(path: &Path) -> Name {
        Name::new(&path.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// In alphabetical order, the basics among them.
    pub fn builtin_names() -> Vec<Name> {
        built_in().map(|(name, _)| name).collect()
    }

    pub fn basics(&self) -> &Arc<Rulebook> {
        &self.basics
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Rulebook>> {
        self.books.get(name)
    }

    /// Every loaded rulebook, the basics among them.
    pub fn books(&self) -> impl Iterator<Item = &Arc<Rulebook>> {
        self.books.values()
    }
}

/// By file and line. When there are too many, errors are kept before warnings.
fn in_order(mut problems: Vec<Diagnostic>) -> Diagnostics {
    problems.sort_by_key(|problem| problem.severity == Severity::Warning);
    let left_out = problems.len() > MOST_PROBLEMS;
    problems.truncate(MOST_PROBLEMS);
    problems.sort_by_key(|problem| problem.span.as_ref().map(|span| (span.source.name.clone(), span.start)));
    let more = Diagnostic::new(format!("only the first {MOST_PROBLEMS} problems are shown")).warning();
    problems.extend(left_out.then(|| more.help("put these right, then check again")));
    Diagnostics(problems)
}

/// Reports activities and procedures that are declared again, and renames them so that both versions are checked.
fn set_apart_repeats(declarations: &mut [Declaration]) -> Vec<Diagnostic> {
    let (mut seen, mut problems) = (IndexMap::new(), Vec::new());
    for declaration in declarations {
        let kind = std::mem::discriminant(declaration);
        let (Declaration::Activity(Activity { name: word, .. }) | Declaration::Procedure(Procedure { name: word, .. })) =
            declaration
        else {
            continue;
        };
        let first = seen.entry((kind, word.name.clone())).or_insert_with(|| word.span.clone());
        if *first != word.span && problems.len() < MOST_PROBLEMS / 2 {
            problems.push(twice(word, first));
            word.name = Name::new(&format!("{} on line {}", word.name, word.span.line()));
        }
    }
    problems
}

fn built_in() -> impl Iterator<Item = (Name, &'static str)> {
    downtime_rulebooks::ALL.iter().map(|(name, text)| (Name::new(name), *text))
}

#[derive(Default)]
struct Loader {
    files: IndexMap<Name, Span>,
    /// `None` for one that could not be put together.
    books: IndexMap<Name, Option<Arc<Rulebook>>>,
    /// The rulebooks that are waiting for the one that they extend.
    waiting: Vec<Name>,
    problems: Vec<Diagnostic>,
    /// Where rules could not be parsed.
    unread: Vec<Span>,
}

impl Loader {
    fn has(&self, name: &Name) -> bool {
        self.files.contains_key(name) || built_in().any(|(other, _)| other == *name)
    }

    /// Whether there is such a rulebook. It is a problem if not.
    fn require(&mut self, word: &Word) -> bool {
        let found = self.has(&word.name);
        if !found {
            let known = self.files.keys().cloned().chain(Library::builtin_names());
            self.problems.push(Diagnostic::unknown(&word.span, "rulebook", &word.name, known));
        }
        found
    }

    fn load(&mut self, name: &Name) -> Option<Arc<Rulebook>> {
        if let Some(known) = self.books.get(name) {
            return known.clone();
        }
        let file = self.files.get(name).cloned().or_else(|| Library::builtin_file(name))?;
        let mut document = markdown::read(&file);
        let extends = document.declarations.iter().find_map(|declaration| match declaration {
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
        document.problems.truncate(MOST_PROBLEMS + 1);
        self.unread.extend(document.problems.iter().filter_map(|problem| problem.span.clone()));
        self.problems.append(&mut document.problems);
        self.problems.extend(set_apart_repeats(&mut document.declarations));
        let book = parent.map(|parent| Arc::new(assemble(name.clone(), file, document, parent, &mut self.problems)));
        self.books.insert(name.clone(), book.clone());
        book
    }

    fn parent(&mut self, word: &Word) -> Option<Arc<Rulebook>> {
        let too_long = || {
            Diagnostic::at(&word.span, format!("more than {LONGEST_LINEAGE} rulebooks extend one another here"))
                .help("merge some of them")
        };
        let problem = match self.waiting.iter().position(|name| *name == word.name).map(|at| &self.waiting[at..]) {
            Some([name]) => Diagnostic::at(&word.span, format!("`{name}` cannot extend itself"))
                .help("a rulebook is named after its file, so give this file another name"),
            Some(circle) => {
                let circle = circle.iter().map(|name| format!("`{name}` extends ")).collect::<String>();
                Diagnostic::at(&word.span, format!("these rulebooks extend each other: {circle}`{}`", word.name))
                    .help("remove one of the `extends` lines")
            }
            None if self.waiting.len() > LONGEST_LINEAGE => too_long(),
            None if !self.has(&word.name) => {
                self.require(word);
                // Going on with the one that was surely meant lets the file's other problems show.
                let known = self.files.keys().cloned().chain(Library::builtin_names());
                let meant = word.name.nearest(known.filter(|name| !self.waiting.contains(name)))?;
                let is_slip = strsim::damerau_levenshtein(&word.name, &meant) <= 2;
                return is_slip.then(|| self.parent(&Word { name: Name::new(&meant), span: word.span.clone() }))?;
            }
            None => match self.load(&word.name)? {
                parent if parent.lineage().count() > LONGEST_LINEAGE => too_long(),
                parent => return Some(parent),
            },
        };
        self.problems.push(problem);
        None
    }
}
