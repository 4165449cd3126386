//! The rulebooks in use.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;

use super::assemble::assemble;
use super::check::check;
use super::loader::{BASICS, Loader};
use super::resolve::{Resolved, resolve};
use super::sharing::share_options;
use super::tree::{Activity, Adjustable, Body, Expr, Id, Possession, Routine};
use super::{Named, Rulebook, Table, markdown};
use crate::language::syntax::Word;
use crate::language::{Diagnostics, Name, Problems, Span};

/// The basics, the rulebooks that were asked for, and all that those extend or call on.
#[derive(Clone, Debug)]
pub struct Library {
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
        let Loader { files, books, mut problems, unparsed, .. } = Loader::load_all(files, wanted);
        let unloadable = books.iter().filter(|(_, book)| book.is_none()).map(|(name, _)| name.clone()).collect();
        let books: Named<Rulebook> = books.into_iter().filter_map(|(name, book)| Some((name, book?))).collect();
        if !books.contains_key(BASICS) {
            return Err(problems.in_order());
        }
        let mut library = Self { books, resolved: Arc::default(), unloadable, warnings: Diagnostics::default() };
        library.resolved = resolve(&library);
        if library.books().any(|book| !book.options.is_empty()) {
            share_options(&mut library);
            library.resolved = resolve(&library);
        }
        // The tests check the built-in rulebooks, so start-up need not.
        let own: Vec<&Rulebook> = files.keys().filter_map(|name| library.get(name)).map(|book| &**book).collect();
        problems = check(&library, &own, &unparsed, problems);
        let warnings = problems.finish().map_err(|errors| library.in_own_coin(errors))?;
        Ok(Self { warnings: library.in_own_coin(warnings), ..library })
    }

    /// What is worth a look in the user's files, though it does not stop them from running.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The text of a built-in rulebook. Loaded as one of the user's files, it is checked like one.
    pub fn builtin_file(name: &str) -> Option<Span> {
        let (_, text) = downtime_rulebooks::ALL.iter().find(|(other, _)| *other == name)?;
        Some(Span::whole(format!("rulebooks/{name}.md"), *text))
    }

    /// What can be made of a file whatever its mistakes, read as if it extended only the basics.
    pub fn sketch(file: &Span) -> Rulebook {
        static PARENT: LazyLock<Option<Arc<Rulebook>>> =
            LazyLock::new(|| Loader::load_all(&[], &[]).books[BASICS].clone());
        let name = Self::name_of(Path::new(&file.source.name));
        assemble(name, file.clone(), markdown::read(file), PARENT.clone(), &mut Problems::default())
    }

    /// The tables of a file that cannot be loaded.
    pub fn tables_in(file: &Span) -> Vec<Arc<Table>> {
        Self::sketch(file).own_tables().into_iter().cloned().collect()
    }

    /// The name of the rulebook in a file.
    pub fn name_of(path: &Path) -> Name {
        Name::new(&path.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// All that can be read of the `files` and what they depend on, whatever mistakes they have.
    pub fn unchecked(files: &[Span]) -> Named<Rulebook> {
        Loader::load_all(files, &[]).books.into_iter().filter_map(|(name, book)| Some((name, book?))).collect()
    }

    /// In alphabetical order, the basics among them.
    pub fn builtin_names() -> Vec<Name> {
        downtime_rulebooks::ALL.iter().map(|(name, _)| Name::new(name)).collect()
    }

    pub fn basics(&self) -> &Arc<Rulebook> {
        &self.books[BASICS]
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Rulebook>> {
        self.books.get(name)
    }

    /// Every loaded rulebook, the basics among them.
    pub fn books(&self) -> impl Iterator<Item = &Arc<Rulebook>> {
        self.books.values()
    }

    /// The same, with those that have units of their own first: where to look for a unit that a user has typed.
    pub fn books_by_units(&self) -> impl Iterator<Item = &Rulebook> {
        let with = |has: bool| self.books().filter(move |book| book.units.is_empty() != has).map(|book| &**book);
        with(true).chain(with(false))
    }

    fn place_of(&self, book: &Rulebook) -> usize {
        self.books.get_index_of(&book.name).expect("a rulebook is used only with its own library")
    }

    pub(super) fn resolved(&self, book: &Rulebook) -> &Resolved {
        &self.resolved[self.place_of(book)]
    }

    /// Finds a name among one sort of a rulebook's declarations: `library.id(book, &book.rulings, name)`.
    pub fn id<T>(&self, book: &Rulebook, among: &IndexMap<Name, T>, name: &str) -> Option<Id> {
        Some(Id { index: among.get_index_of(name)?, book: self.place_of(book) })
    }

    /// What a character has is shared by name, so it is looked for in `book` and then in the other rulebooks.
    pub fn find_possession(&self, book: &Rulebook, name: &str) -> Option<Id> {
        let mut books = std::iter::once(book).chain(self.books().map(|other| &**other));
        books.find_map(|book| self.id(book, &book.possessions, name))
    }

    /// Whether some rulebook has it as a name that stands for itself.
    pub(crate) fn is_label(&self, name: &str) -> bool {
        self.books().any(|book| book.labels.contains(name) || book.skills.contains_key(name))
    }

    /// Each way to read a name as a family and a key, as `formula_rare` is `formula[rare]`.
    pub(crate) fn as_member<'n>(&self, name: &'n str) -> impl Iterator<Item = (&'n str, &'n str)> {
        let splits = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        splits.filter(|(_, key)| key.parse::<u32>().is_ok() || self.is_label(key))
    }

    pub fn book(&self, id: Id) -> &Arc<Rulebook> {
        &self.books[id.book]
    }

    pub fn table(&self, id: Id) -> &Arc<Table> {
        &self.book(id).tables[id.index]
    }

    pub fn activity(&self, id: Id) -> &Activity {
        &self.resolved[id.book].activities[id.index]
    }

    pub fn activity_name(&self, id: Id) -> &Name {
        &self.book(id).activities[id.index].name.name
    }

    pub fn procedure(&self, id: Id) -> &Routine<Body> {
        &self.resolved[id.book].procedures[id.index]
    }

    pub fn formula(&self, id: Id) -> &Routine<Expr> {
        &self.resolved[id.book].formulas[id.index]
    }

    pub fn option(&self, id: Id) -> &Adjustable {
        &self.resolved[id.book].options[id.index]
    }

    pub fn ruling(&self, id: Id) -> &Adjustable {
        &self.resolved[id.book].rulings[id.index]
    }

    pub fn possession(&self, id: Id) -> &Possession {
        &self.resolved[id.book].possessions[id.index]
    }
}
