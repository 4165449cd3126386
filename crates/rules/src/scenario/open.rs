//! Finding a scenario and the rulebooks that it needs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::node::{Entry, Kind, Node, Problems, split_at_dot, word};
use super::read::Written;
use super::{Files, Overrides, Scenario, foundry, read, rulings, strategy, toml_in};
use crate::language::syntax::{Activity, Word};
use crate::language::{Diagnostic, Diagnostics, Name, Span};
use crate::rulebook::{Library, Rulebook};

const MOST_RULEBOOKS: usize = 100;

impl Scenario {
    pub fn open(path: &Path, overrides: &Overrides, files: &dyn Files) -> Result<Self, Diagnostics> {
        Self::parse(&files.read(path)?, path.parent().unwrap_or(Path::new("")), overrides, files)
    }

    /// Reads TOML. The paths in it are relative to `folder`.
    pub fn parse(text: &Span, folder: &Path, overrides: &Overrides, files: &dyn Files) -> Result<Self, Diagnostics> {
        if let Some(activity) = overrides.otherwise.first() {
            let help = "add the step to a strategy in the scenario";
            return Err(Diagnostic::at(activity, "a scenario has its own steps").help(help).into());
        }
        let mut problems = Problems::default();
        let root = toml_in::parse(text, &mut problems)?;
        problems.only(&root, "scenario key", &read::KEYS);
        let mut shelf = Shelf::new(overrides, files, &mut problems);
        for listed in root.get("rulebooks").map(Node::items).unwrap_or_default() {
            if let Some(path) = problems.keep(listed.written()) {
                shelf.add(&path, folder, &mut problems);
            }
        }
        let plans = problems.entries(root.get("strategies"));
        let actions =
            plans.iter().filter_map(|plan| plan.node.get("steps")).flat_map(Node::items).filter_map(strategy::action);
        let mut named: Vec<Span> = actions.filter_map(|action| split_at_dot(&action.written().ok()?).0).collect();
        named.extend(
            rulings::listed(root.get("rulings"), &overrides.rulings, &mut problems)
                .into_iter()
                .filter_map(|(book, _)| book),
        );
        let mut seen = std::collections::HashSet::new();
        for book in named.iter().filter(|book| seen.insert(book.text())) {
            shelf.add(book, folder, &mut problems);
        }
        let library = shelf.load(&mut problems)?;
        let actors = foundry::import_all(
            problems.entries(root.get("characters")),
            folder,
            &overrides.character,
            &library,
            files,
            &mut problems,
        );
        Self::read(Arc::new(Written { root, actors }), overrides.clone(), library, problems)
    }

    /// One activity as a scenario or, without one, each activity of the rulebook as a strategy.
    /// The rulebook is a name or a path.
    pub fn of_rulebook(
        rulebook: &Span,
        activity: Option<&Span>,
        overrides: &Overrides,
        files: &dyn Files,
    ) -> Result<Self, Diagnostics> {
        let mut problems = Problems::default();
        let loaded = load_rulebook(rulebook, overrides, files, &mut problems)?;
        Self::of_activities(rulebook, loaded, activity, overrides, files, problems)
    }

    /// Each activity of a rulebook that [`open_rulebook`] has given.
    pub fn of_opened(
        rulebook: &Span,
        opened: (Library, Arc<Rulebook>),
        overrides: &Overrides,
        files: &dyn Files,
    ) -> Result<Self, Diagnostics> {
        Self::of_activities(rulebook, opened, None, overrides, files, Problems::default())
    }

    fn of_activities(
        rulebook: &Span,
        (library, book): (Library, Arc<Rulebook>),
        activity: Option<&Span>,
        overrides: &Overrides,
        files: &dyn Files,
        mut problems: Problems,
    ) -> Result<Self, Diagnostics> {
        let chosen: Vec<&Arc<Activity>> = match activity {
            Some(activity) => vec![strategy::find_activity(&book, activity)?],
            None => book.activities.values().collect(),
        };
        if chosen.is_empty() {
            let help = "add one in a `downtime` block; `downtime new --from FILE` writes a starter";
            return Err(Diagnostic::at(rulebook, format!("`{}` has no activities", book.name)).help(help).into());
        }
        let table = |entries| Node::new(Kind::Table(entries), rulebook);
        let later: Vec<_> =
            overrides.otherwise.iter().map(|name| strategy::find_activity(&book, name)).collect::<Result<_, _>>()?;
        let step = |activity: &Arc<Activity>| {
            let action = Span::whole(&rulebook.source.name, format!("{}.{}", book.name, activity.name.name));
            let mut step = vec![Entry::implied("do", Node::typed(&action))];
            if overrides.until.is_none() && later.is_empty() && !activity.is_income() {
                step.push(Entry::implied("times", Node::new(Kind::Text("1".into()), rulebook)));
            }
            table(step)
        };
        let plan = |activity: &&Arc<Activity>| {
            let steps = Kind::List([*activity].into_iter().chain(later.iter().copied()).map(step).collect());
            Entry::implied(&activity.name.name, table(vec![Entry::implied("steps", Node::new(steps, rulebook))]))
        };
        let title = match activity {
            Some(_) => {
                let about = chosen[0].about.as_ref().map(|about| format!(": {about}")).unwrap_or_default();
                format!("{}.{}{about}", book.name, chosen[0].name.name)
            }
            None => book.title.clone(),
        };
        let root = table(vec![
            Entry::implied("title", Node::new(Kind::Text(title), rulebook)),
            Entry::implied("strategies", table(chosen.iter().map(plan).collect())),
        ]);
        let actors = foundry::import_all(&[], Path::new(""), &overrides.character, &library, files, &mut problems);
        Self::read(Arc::new(Written { root, actors }), overrides.clone(), library, problems)
    }
}

/// A rulebook by its name or its path, with all that it needs and those that the overrides name.
pub fn open_rulebook(
    rulebook: &Span,
    overrides: &Overrides,
    files: &dyn Files,
) -> Result<(Library, Arc<Rulebook>), Diagnostics> {
    load_rulebook(rulebook, overrides, files, &mut Problems::default())
}

fn load_rulebook(
    rulebook: &Span,
    overrides: &Overrides,
    files: &dyn Files,
    problems: &mut Problems,
) -> Result<(Library, Arc<Rulebook>), Diagnostics> {
    let mut shelf = Shelf::new(overrides, files, problems);
    let name = shelf.add(rulebook, Path::new(""), problems);
    for book in overrides.rulings.iter().filter_map(|pair| pair.owner.as_ref()) {
        shelf.add(book, Path::new(""), problems);
    }
    let library = shelf.load(problems)?;
    let unknown = || Diagnostic::unknown(rulebook, "rulebook", &name, Library::builtin_names());
    let book = library.get(&name).ok_or_else(unknown)?.clone();
    Ok((library, book))
}

pub fn is_builtin(name: &Name) -> bool {
    Library::builtin_names().contains(name)
}

/// A path as it was written on any system.
pub(super) fn path_in(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.trim().replace('\\', "/"))
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["md", "markdown", "txt"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The rulebooks that have been asked for so far.
struct Shelf<'a> {
    files: &'a dyn Files,
    read: Vec<(Name, PathBuf, Span)>,
    /// By name, with where each was first asked for.
    wanted: indexmap::IndexMap<Name, Span>,
    unreadable: bool,
}

impl<'a> Shelf<'a> {
    fn new(overrides: &Overrides, files: &'a dyn Files, problems: &mut Problems) -> Self {
        let mut shelf = Self { files, read: Vec::new(), wanted: Default::default(), unreadable: false };
        for book in &overrides.rulebooks {
            shelf.add(book, Path::new(""), problems);
        }
        shelf
    }

    /// Takes a path or a name. A name that is not built in can be that of a Markdown file in the folder.
    fn add(&mut self, book: &Span, folder: &Path, problems: &mut Problems) -> Name {
        if let Err(problem) = toml_in::within(book, self.wanted.len(), MOST_RULEBOOKS, "rulebooks") {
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
            let help = "to use the file, list it under `rulebooks` or give it with `--rulebook`";
            problems.add(Diagnostic::at(book, message).help(help).warning());
        }
        self.wanted.entry(name.clone()).or_insert_with(|| book.clone());
        name
    }

    /// Without its rulebooks nothing more of a scenario can be checked, so a failure reports all found so far.
    fn load(mut self, problems: &mut Problems) -> Result<Library, Diagnostics> {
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
        Err(Diagnostics([problems.clone().finish().unwrap_or_else(|all| all).0, faults].concat()))
    }

    /// A name that a rulebook could not place may be that of a file beside it, as in `extends my_rules`.
    fn add_neighbours(&mut self, faults: &[Diagnostic], problems: &mut Problems) -> bool {
        let before = self.read.len();
        for span in faults.iter().filter_map(|fault| fault.span.as_ref()) {
            let home = self.read.iter().find(|(.., text)| Arc::ptr_eq(&text.source, &span.source));
            let Some(folder) = home.and_then(|(_, path, _)| path.parent()).map(Path::to_owned) else { continue };
            let is_name = span.text().chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            if is_name && self.files.exists(&folder.join(format!("{}.md", span.text()))) {
                self.add(span, &folder, problems);
            }
        }
        self.read.len() > before
    }
}
