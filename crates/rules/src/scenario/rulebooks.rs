//! Finding the rulebooks that a scenario needs, among the built-in ones and the user's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::files::{Files, is_markdown, path_in};
use super::limit::within;
use super::node::word;
use super::overrides::Overrides;
use super::vocabulary::is_builtin;
use crate::language::syntax::Word;
use crate::language::{Diagnostic, Diagnostics, Field, Name, Problems, Span};
use crate::rulebook::{Library, Rulebook};

const MOST_RULEBOOKS: usize = 100;

/// A rulebook by its name or its path, with all that it needs and those that the overrides name.
pub fn open_rulebook(
    rulebook: &Span,
    overrides: &Overrides,
    files: &dyn Files,
) -> Result<(Library, Arc<Rulebook>), Diagnostics> {
    load_rulebook(rulebook, overrides, files, &mut Problems::default())
}

pub(super) fn load_rulebook(
    rulebook: &Span,
    overrides: &Overrides,
    files: &dyn Files,
    problems: &mut Problems,
) -> Result<(Library, Arc<Rulebook>), Diagnostics> {
    let mut finder = Finder::new(overrides, files, problems);
    let name = finder.add(rulebook, Path::new(""), problems);
    for book in overrides.rulings.iter().filter_map(|pair| pair.owner.as_ref()) {
        finder.add(book, Path::new(""), problems);
    }
    let library = finder.load(problems)?;
    let unknown = || Diagnostic::unknown(rulebook, "rulebook", &name, Library::builtin_names());
    let book = library.get(&name).ok_or_else(unknown)?.clone();
    Ok((library, book))
}

/// The rulebooks that have been asked for so far.
pub(super) struct Finder<'a> {
    files: &'a dyn Files,
    /// The user's files so far: the rulebook's name, its path and its text.
    read: Vec<(Name, PathBuf, Span)>,
    /// By name, with where each was first asked for.
    wanted: IndexMap<Name, Span>,
    /// A file could not be read, so loading would only report what follows from that.
    unreadable: bool,
}

impl<'a> Finder<'a> {
    pub fn new(overrides: &Overrides, files: &'a dyn Files, problems: &mut Problems) -> Self {
        let mut finder = Self { files, read: Vec::new(), wanted: Default::default(), unreadable: false };
        for book in &overrides.rulebooks {
            finder.add(book, Path::new(""), problems);
        }
        finder
    }

    /// Takes a path or a name. A name that is not built in can be that of a Markdown file in the folder.
    pub fn add(&mut self, book: &Span, folder: &Path, problems: &mut Problems) -> Name {
        if let Err(problem) = within(book, self.wanted.len(), MOST_RULEBOOKS, "rulebooks") {
            if !std::mem::replace(&mut self.unreadable, true) {
                problems.add(problem);
            }
            return Name::new("");
        }
        let mut path = path_in(folder, book.text());
        let is_path = is_markdown(&path) || book.text().contains(['/', '\\', '.']);
        if !is_markdown(&path) {
            path.as_mut_os_string().push(".md");
        }
        let name = if is_path { Library::name_of(&path) } else { word(book).name };
        let plain = folder.join(format!("{name}.md"));
        if !is_path && plain != path && !self.files.exists(&path) && self.files.exists(&plain) {
            path = plain;
        }
        let is_new = !self.read.iter().any(|(read, ..)| *read == name);
        let wants_file = is_path || (is_new && !is_builtin(&name) && self.files.exists(&path));
        if wants_file && !self.read.iter().any(|(_, read, _)| *read == path) {
            match problems.keep(self.files.read(&path).map_err(|problem| problem.or_at(book))) {
                Some(text) => self.read.push((name.clone(), path.clone(), text)),
                None => self.unreadable = true,
            }
        }
        if !wants_file && is_new && !self.wanted.contains_key(&name) && self.files.holds_rules(&path) {
            let message = format!("this is the built-in `{name}`, and not the file `{}`", path.display());
            let cure = if book.is_in_toml() { "list it under `rulebooks`" } else { "give it with `rulebook`" };
            let problem = Diagnostic::at(book, message).help(format!("to use the file, {cure}"));
            problems.add(problem.naming(&[Field::Rulebook]).warning());
        }
        self.wanted.entry(name.clone()).or_insert_with(|| book.clone());
        name
    }

    /// Without its rulebooks nothing more of a scenario can be checked, so a failure reports all found so far.
    pub fn load(mut self, problems: &mut Problems) -> Result<Library, Diagnostics> {
        let mut faults = Vec::new();
        while !self.unreadable {
            let texts: Vec<Span> = self.read.iter().map(|(.., text)| text.clone()).collect();
            let wanted: Vec<Word> =
                self.wanted.iter().map(|(name, span)| Word { name: name.clone(), span: span.clone() }).collect();
            faults = match Library::load(&texts, &wanted) {
                Ok(library) => return Ok(library),
                Err(faults) => faults.0,
            };
            if !self.add_neighbours(&faults, problems) {
                break;
            }
        }
        Err(Diagnostics([problems.in_order().0, faults].concat()))
    }

    /// A name that a rulebook could not place may be that of a file beside it, as in `extends my_rules`.
    fn add_neighbours(&mut self, faults: &[Diagnostic], problems: &mut Problems) -> bool {
        let before = self.read.len();
        for span in faults.iter().filter_map(|fault| fault.span.as_ref()) {
            let home = self.read.iter().find(|(.., text)| text.is_beside(span));
            let Some(folder) = home.and_then(|(_, path, _)| path.parent()).map(Path::to_owned) else { continue };
            let is_name = span.text().chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let (before, after) = span.source.text.split_at(span.start as usize);
            let stands_as_rulebook = after[span.text().len()..].starts_with('.')
                || before.split_whitespace().next_back().is_some_and(|word| word.eq_ignore_ascii_case("extends"));
            if is_name && stands_as_rulebook && self.files.exists(&folder.join(format!("{}.md", span.text()))) {
                self.add(span, &folder, problems);
            }
        }
        self.read.len() > before
    }
}
