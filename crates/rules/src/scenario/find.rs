//! What one word on a command line stands for.

use std::path::Path;

use super::node::{split_at_dot, word};
use super::open::{is_builtin, is_markdown};
use super::{Files, Overrides, Scenario};
use crate::language::{Diagnostic, Diagnostics, Span};
use crate::rulebook::Library;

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

/// A rulebook's name or path, and the activity after it if there is one.
pub fn split_activity(what: &Span) -> (Span, Option<Span>) {
    let is_name = |text: &str| !text.is_empty() && !text.contains(['/', '\\']);
    match split_at_dot(what) {
        (Some(book), activity) if !is_markdown(Path::new(what.text())) && is_name(activity.text()) => {
            (book, Some(activity))
        }
        _ => (what.clone(), None),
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
    let help = (super::names::activities_like(&name, None))
        .or_else(|| name.nearest(known).map(|nearest| format!("did you mean `{nearest}`?")))
        .unwrap_or_else(|| "`downtime examples` and `downtime list` show what is built in".to_owned());
    Diagnostic::at(what, format!("there is no file, example or rulebook called `{}`", what.text())).help(help)
}
