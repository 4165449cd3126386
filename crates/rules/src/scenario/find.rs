//! Opening whatever a name stands for: a file, an example, a rulebook or one of its activities.

use std::path::{Path, PathBuf};

use super::examples::{Example, Examples};
use super::files::{Files, NoFiles, is_markdown, split_activity};
use super::node::word;
use super::overrides::Overrides;
use super::read::Scenario;
use super::vocabulary::{activities_like, is_builtin};
use crate::language::{Diagnostic, Diagnostics, Span};
use crate::rulebook::Library;

/// What messages call the embedded folders. No real one is likely to have this name.
const PLACE: &str = "(examples)";

impl Scenario {
    /// Opens a scenario file, with or without its `.toml`; an example; `rulebook.activity`; or a whole rulebook.
    pub fn find(what: &Span, overrides: &Overrides, files: &dyn Files) -> Result<Self, Diagnostics> {
        let text = what.text();
        let (path, with_ending) = (Path::new(text), format!("{text}.toml"));
        if is_markdown(path) {
            return Self::of_rulebook(what, None, overrides, files);
        }
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) || files.exists(path) {
            let text = files.read(path).map_err(|problem| suggest_example(problem.or_at(what), path, files))?;
            return Self::parse(&text, path.parent().unwrap_or(Path::new("")), overrides, files);
        }
        if files.exists(Path::new(&with_ending)) {
            return Self::open(Path::new(&with_ending), overrides, files);
        }
        let (book, activity) = split_activity(what);
        let own = format!("{text}.md");
        if activity.is_none() && !files.holds_rules(Path::new(&own)) {
            if let Some(example) = files.examples().named(text) {
                return example.open(overrides, files);
            }
            if overrides.rulebooks.is_empty() && !is_builtin(&word(what).name) && !files.exists(Path::new(&own)) {
                return Err(unknown(what, files).into());
            }
        }
        Self::of_rulebook(&book, activity.as_ref(), overrides, files)
    }
}

fn suggest_example(problem: Diagnostic, path: &Path, files: &dyn Files) -> Diagnostic {
    match path.file_stem().and_then(|stem| files.examples().named(stem.to_str()?)).filter(|_| !files.exists(path)) {
        Some(example) => problem.help(format!("for the built-in example, write just `{}`", example.name)),
        None => problem,
    }
}

fn unknown(what: &Span, files: &dyn Files) -> Diagnostic {
    let name = word(what).name;
    let books = Library::builtin_names().into_iter().map(|name| name.to_string());
    let known = files.examples().all().into_iter().map(|example| example.name.to_owned()).chain(books);
    let help = activities_like(&name, None)
        .or_else(|| name.nearest(known).map(|nearest| format!("did you mean `{nearest}`?")))
        .unwrap_or_else(|| "`downtime examples` and `downtime list` show what is built in".to_owned());
    Diagnostic::at(what, format!("there is no file, example or rulebook called `{}`", what.text())).help(help)
}

impl Example {
    /// `files` supplies only what the overrides name.
    pub fn open(self, overrides: &Overrides, files: &dyn Files) -> Result<Scenario, Diagnostics> {
        Scenario::open(&Path::new(PLACE).join(format!("{}.toml", self.name)), overrides, &Embedded(files, self.home))
    }

    /// The scenario and the rulebooks that come with it, by their paths from the examples' folder.
    pub fn files(self) -> Result<Vec<(PathBuf, String)>, Diagnostics> {
        let scenario = self.open(&Overrides::default(), &NoFiles)?;
        let own = scenario.library.books().filter_map(|book| {
            Some((Path::new(&book.span.source.name).strip_prefix(PLACE).ok()?.to_owned(), book.span.text().to_owned()))
        });
        Ok(std::iter::once((format!("{}.toml", self.name).into(), self.text.to_owned())).chain(own).collect())
    }
}

/// The examples' folders, laid over the user's files.
struct Embedded<'a>(&'a dyn Files, Examples);

impl Files for Embedded<'_> {
    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        let Ok(inner) = path.strip_prefix(PLACE) else { return self.0.read(path) };
        let text = self.1.0.iter().find_map(|folder| folder.get_file(inner)?.contents_utf8());
        let missing = || Diagnostic::new(format!("`{}` is not among the examples", inner.display()));
        Ok(Span::whole(path.display().to_string(), text.ok_or_else(missing)?))
    }
}
