//! `downtime new`.

mod from_document;
mod guess;
mod house_rule;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::flags::{for_a_shell, typed};
use super::{Outcome, Status, console};
use downtime_report::content::phrases::capitalised;
use downtime_rules::language::syntax::ExprKind;
use downtime_rules::language::{Diagnostic, Name, Span, parse_expression};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::quoted;

const EXAMPLES: &str = "\
Examples:
  downtime new busking
  downtime new stronghold --template track
  downtime new lean_rivers --extends game_master
  downtime new --from my_brew.md";

/// Start a rulebook of your own, with a scenario that runs it; no file is overwritten
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    /// Writes NAME.md and NAME.toml [default with --from: the document's name, then _rules]
    #[arg(required_unless_present = "from")]
    name: Option<String>,
    /// The kind of rule to start from
    #[arg(long, value_enum, ignore_case = true, default_value = "check")]
    template: Template,
    /// Make a house rule that changes this rulebook
    #[arg(long, value_name = "RULEBOOK", conflicts_with_all = ["template", "from"])]
    extends: Option<String>,
    /// Copy your own Markdown document, list its tables and add a starter block
    #[arg(long, value_name = "FILE", conflicts_with = "template")]
    from: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// A check, and a table of payouts
    Check,
    /// A project with a progress track
    #[value(alias = "progress")]
    Track,
    /// A search, and rolls on a table of finds
    Gathering,
}

/// The rulebook that is being made.
#[derive(Clone)]
struct Plan {
    name: Name,
    title: String,
    path: PathBuf,
}

/// The text of the two files.
struct Starter {
    rulebook: String,
    scenario: String,
}

impl New {
    pub fn execute(&self) -> Outcome {
        let from_name = || self.from.as_deref().map(named_after);
        let plan = Plan::new(&self.name.as_ref().map(PathBuf::from).or_else(from_name).unwrap_or_default())?;
        let starter = match (&self.from, &self.extends) {
            (Some(document), _) => from_document::starter(&plan, document)?,
            (None, Some(parent)) => house_rule::starter(&plan, &typed("--extends", parent))?,
            (None, None) => self.template.starter(&plan),
        };
        let scenario = plan.path.with_extension("toml");
        create_all(&[(plan.path.clone(), starter.rulebook), (scenario.clone(), starter.scenario)])?;
        let run = format!("downtime run {}", for_a_shell(&scenario.display().to_string()));
        console::print(&format!("\nRun it with `{run}`. Add `--watch` to see each change as you save it.\n"))?;
        Ok(Status::Done)
    }
}

/// The default name for the copy of a document, beside it.
fn named_after(document: &Path) -> PathBuf {
    let name = Name::new(&format!("{}_rules", Library::name_of(document)));
    let is_usable = name.starts_with(char::is_alphabetic) && is_word(&name);
    document.with_file_name(if is_usable { name.to_string() } else { format!("my_{name}") })
}

fn is_word(name: &Name) -> bool {
    matches!(parse_expression(&Span::whole("", &**name)).map(|value| value.kind), Ok(ExprKind::Word(_)))
}

impl Plan {
    fn new(given: &Path) -> Result<Self, Diagnostic> {
        let shown = given.display().to_string();
        let bare = [".md", ".toml"].iter().find_map(|ending| shown.strip_suffix(ending)).unwrap_or(&shown);
        let path = PathBuf::from(format!("{bare}.md"));
        let name = Library::name_of(&path);
        let refuse = |fault: String, cure: &str| Err(Diagnostic::at(&typed("downtime new", &shown), fault).help(cure));
        if bare.ends_with(['/', '\\']) {
            return refuse(
                "this is a folder, with no name after it".into(),
                &format!("add one, such as `{bare}my_rules`"),
            );
        }
        if bare.is_empty() || !name.starts_with(char::is_alphabetic) {
            return refuse(
                "this cannot be the name of a rulebook".into(),
                "choose one that starts with a letter, such as `my_rules`",
            );
        }
        if !is_word(&name) {
            return refuse(
                format!("`{name}` has a meaning of its own in rules"),
                &format!("choose another name, such as `my_{name}`"),
            );
        }
        if Library::builtin_names().contains(&name) {
            return refuse(
                format!("`{name}` is a built-in rulebook"),
                &format!("choose another name; to change it, add `--extends {name}`"),
            );
        }
        Ok(Self { title: capitalised(&name.words()), name, path })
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
}

impl Template {
    fn starter(self, plan: &Plan) -> Starter {
        let (rulebook, scenario) = match self {
            Self::Check => (include_str!("templates/check.md"), include_str!("templates/check.toml")),
            Self::Track => (include_str!("templates/track.md"), include_str!("templates/track.toml")),
            Self::Gathering => (include_str!("templates/gathering.md"), include_str!("templates/gathering.toml")),
        };
        Starter {
            rulebook: rulebook.replace("{title}", &plan.title),
            scenario: scenario.replace("{name}", &plan.name).replace("{file}", &plan.listed()),
        }
    }
}

/// Writes new files, or none of them if any is there already.
pub fn create_all(files: &[(PathBuf, String)]) -> Result<(), Diagnostic> {
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let message = format!("`{}` is there already, so nothing was written", taken.display());
        return Err(Diagnostic::new(message).help("choose another name or folder, or move that file"));
    }
    for (path, text) in files {
        let written = (path.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| std::fs::File::create_new(path)?.write_all(text.as_bytes()));
        written.map_err(|error| {
            Diagnostic::new(format!("cannot write {}: {}", path.display(), error.kind())).help("choose another folder")
        })?;
        console::wrote(path);
    }
    Ok(())
}
