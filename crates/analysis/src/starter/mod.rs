//! A first rulebook, with a scenario that runs it.

mod from_document;
mod house_rule;
mod needs;

pub use from_document::Drafted;
pub use house_rule::seen_from;
pub use needs::needs;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::builder::capitalised;
use downtime_rules::language::syntax::ExprKind;
use downtime_rules::language::{Diagnostic, Name, Span, parse_expression};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::quoted;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Template {
    Check,
    Track,
    Gathering,
}

/// The rulebook that is being made.
#[derive(Clone)]
pub struct NewRulebook {
    name: Name,
    pub title: String,
    pub path: PathBuf,
}

/// The text of the two files.
pub struct Starter {
    pub rulebook: String,
    pub scenario: String,
}

/// The default name for the copy of a document, beside it.
pub fn named_after(document: &Path) -> PathBuf {
    let name = Name::new(&format!("{}_rules", Library::name_of(document)));
    let is_usable = name.starts_with(char::is_alphabetic) && is_word(&name);
    document.with_file_name(if is_usable { name.to_string() } else { format!("my_{name}") })
}

pub(crate) fn is_word(name: &Name) -> bool {
    matches!(parse_expression(&Span::whole("", &**name)).map(|value| value.kind), Ok(ExprKind::Word(_)))
}

impl NewRulebook {
    /// `given` is its path, with or without an ending.
    pub fn new(given: &Span) -> Result<Self, Diagnostic> {
        let shown = given.text();
        let bare = [".md", ".toml"].iter().find_map(|ending| shown.strip_suffix(ending)).unwrap_or(shown);
        let path = PathBuf::from(format!("{bare}.md"));
        let name = Library::name_of(&path);
        let refuse = |fault: &str, cure: &str| Err(Diagnostic::at(given, fault).help(cure));
        if bare.ends_with(['/', '\\']) {
            return refuse("this is a folder, with no name after it", &format!("add one, such as `{bare}my_rules`"));
        }
        if bare.is_empty() || !name.starts_with(char::is_alphabetic) {
            let cure = "choose one that starts with a letter, such as `my_rules`";
            return refuse("this cannot be the name of a rulebook", cure);
        }
        if !is_word(&name) {
            let cure = format!("choose another name, such as `my_{name}`");
            return refuse(&format!("`{name}` has a meaning of its own in rules"), &cure);
        }
        if Library::builtin_names().contains(&name) {
            let cure = format!("choose another name; to change it, make a house rule that extends `{name}`");
            return refuse(&format!("`{name}` is a built-in rulebook"), &cure);
        }
        Ok(Self { title: capitalised(&name.words()), name, path })
    }

    pub fn scenario_path(&self) -> PathBuf {
        self.path.with_extension("toml")
    }

    /// The rulebook's file as the scenario beside it names it.
    fn listed(&self) -> String {
        quoted(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }

    /// A scenario with one stock character for each of these strategies, given by name and `rulebook.activity`.
    fn scenario(&self, others: &[String], strategies: &[(&str, String)], once: bool) -> String {
        let rulebooks = [&[self.listed()], others].concat().join(", ");
        let top = format!(
            "title = {}\nrulebooks = [{rulebooks}]\n\n[characters.adventurer]\nlevel = 5\n",
            quoted(&self.title)
        );
        let times = if once { ", times = 1" } else { "" };
        let strategy = |(name, action): &(&str, String)| {
            format!("\n[strategies.{}]\nsteps = [{{ do = {}{times} }}]\n", quoted(name), quoted(action))
        };
        top + &strategies.iter().map(strategy).collect::<String>()
    }

    pub fn with_template(&self, template: Template) -> Starter {
        let (rulebook, scenario) = match template {
            Template::Check => (include_str!("templates/check.md"), include_str!("templates/check.toml")),
            Template::Track => (include_str!("templates/track.md"), include_str!("templates/track.toml")),
            Template::Gathering => (include_str!("templates/gathering.md"), include_str!("templates/gathering.toml")),
        };
        Starter {
            rulebook: rulebook.replace("{title}", &self.title),
            scenario: scenario.replace("{name}", &self.name).replace("{file}", &self.listed()),
        }
    }
}
