//! A tuned value, as a rulebook that extends the original.

use std::path::Path;

use super::Tuning;
use crate::command::for_a_shell;
use crate::{Slot, holds};
use downtime_rules::language::syntax::{Choices, Ruling};
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::{Library, Rulebook, Table};
use downtime_rules::scenario::{Scenario, is_builtin};

#[derive(Clone, Debug)]
pub struct HouseRule {
    /// The whole Markdown file.
    pub text: String,
    /// The rulebook that it extends.
    pub parent: Name,
    /// What to run in place of the tuned activity, with any rulebook that it would not find beside itself.
    pub activity: String,
}

impl HouseRule {
    /// The file that would be saved at `path`, once it has been seen to load.
    pub fn new(tuning: &Tuning, scenario: &Scenario, path: &Path) -> Result<Self, Diagnostics> {
        let (parameter, library, name) = (&tuning.vary, &scenario.library, Library::name_of(path));
        check_name(library, path)?;
        let after_the_block = |table: String| format!("```\n{table}");
        let change = |book: &Rulebook| match &parameter.slot {
            Slot::Ruling { rulebook, name } => {
                let original = library.get(rulebook)?.rulings.get(name)?;
                holds(book, original).then(|| ruling(original, tuning))
            }
            Slot::Cell { table, row, column } => {
                changed_table(book, table, &[(*row, *column, tuning.nearest.text.clone())]).map(after_the_block)
            }
            Slot::Column(it) => {
                changed_table(book, &it.table, &it.texts(&tuning.nearest, library)).map(after_the_block)
            }
            _ => None,
        };
        let steps = scenario.cases().swap_remove(tuning.tuned).strategy.steps;
        let found = steps.iter().find_map(|step| Some((step, change(library.get(&step.rulebook)?)?)));
        let Some((step, change)) = found else {
            let message = "a house rule can change only a ruling or a table of the rulebook that is run";
            let help = format!("set it to {} in the scenario instead", tuning.nearest.text);
            return Err(Diagnostic::at(&parameter.span, message).help(help).into());
        };
        // The answer rests on the rulings that were changed for the run too.
        let (book, run) = (library.get(&step.rulebook), &tuning.after.cases[tuning.tuned]);
        let kept = run.rulings.iter().filter(|used| used.changed && !parameter.is_ruling(&used.rulebook, &used.name));
        let kept = kept.filter(|used| book.is_some_and(|book| book.rulings.contains_key(&*used.name)));
        let kept: String = kept
            .map(|used| {
                format!("\nruling {} = {}\n  because \"It was set so for the tuning.\"\n", used.name, used.value)
            })
            .collect();
        let also = if kept.is_empty() { "" } else { " The other rulings below were in force when that was found." };
        let of = if parameter.is_column() { " of what it was" } else { "" };
        let text = format!(
            "# House rule: {}\n\nEverything is as in `{parent}`, except that `{}` is {}{of}.{also}\n\n```downtime\nextends {parent}\n{kept}{change}",
            name.words(),
            parameter.name,
            tuning.nearest.text,
            parent = step.rulebook,
        );
        Self::loaded(text, &step.rulebook, library, path, Some(&step.activity))
    }

    /// The house rule with this text, for the whole rulebook or one activity, unless it fails to load.
    pub(crate) fn loaded(
        text: String,
        parent: &Name,
        library: &Library,
        path: &Path,
        activity: Option<&Name>,
    ) -> Result<Self, Diagnostics> {
        let dotted = |it: &Name| format!("{}.{it}", path.with_file_name(&*Library::name_of(path)).display());
        let mut activity = for_a_shell(&activity.map_or(path.display().to_string(), dotted));
        for file in own_files(library).filter(|it| Path::new(&it.source.name).parent() != path.parent()) {
            activity += &format!(" --rulebook {}", for_a_shell(&file.source.name));
        }
        with_file(library, Span::whole(path.to_string_lossy(), &*text))?;
        Ok(Self { text, parent: parent.clone(), activity })
    }
}

pub(crate) fn check_name(library: &Library, path: &Path) -> Result<(), Diagnostic> {
    let name = Library::name_of(path);
    if library.get(&name).is_some() || is_builtin(&name) || path.extension().is_none_or(|ending| ending != "md") {
        let problem = Diagnostic::new(format!("a house rule cannot be saved as `{}`", path.display()));
        return Err(problem.help("give it a name that no rulebook has, ending in `.md`"));
    }
    Ok(())
}

fn own_files(library: &Library) -> impl Iterator<Item = Span> {
    let is_own = |book: &Rulebook| Library::builtin_file(&book.name).is_none_or(|file| file.text() != book.span.text());
    library.books().filter(move |book| is_own(book)).map(|book| book.span.clone())
}

/// The user's rulebooks, loaded again with one more.
pub(crate) fn with_file(library: &Library, file: Span) -> Result<Library, Diagnostics> {
    Library::load(&Vec::from_iter(own_files(library).chain([file])), &[])
}

/// The rest of the block that `extends` opens.
fn ruling(ruling: &Ruling, tuning: &Tuning) -> String {
    let plausible = match ruling.plausible.as_ref().filter(|_| tuning.plausible == Some(true)) {
        Some(Choices::Listed(values)) => values.iter().map(|value| value.span.text()).collect::<Vec<_>>().join(", "),
        Some(Choices::Range(Some(low), Some(high))) => format!("{} to {}", low.span.text(), high.span.text()),
        Some(Choices::Among(source)) => source.span.text().to_owned(),
        _ => String::new(),
    };
    let plausible = if plausible.is_empty() { plausible } else { format!("  plausible {plausible}\n") };
    let target = tuning.target.replace(['"', '\\', '\n', '\r'], " ");
    format!(
        "\nruling {} = {}\n  because \"It was tuned so that {target}.\"\n{plausible}```\n",
        ruling.name.name, tuning.nearest.text
    )
}

/// A table under its heading, with new texts in some cells.
pub(crate) fn changed_table(book: &Rulebook, table: &Table, texts: &[(usize, usize, String)]) -> Option<String> {
    let table = book.tables.get(&table.name).filter(|held| held.origin == table.origin)?;
    let line = |cells: &Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| cell.replace('|', "\\|").replace('*', "\\*")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    // Where several tables have one title, only the name says which of them this replaces.
    let title = if Name::new(&table.title) == table.name { table.title.clone() } else { table.name.words() };
    let rows = table.texts_with(texts);
    let written = || table.columns.iter().filter(|column| column.excerpt.is_none());
    let head = [written().map(|it| it.header.text.clone()).collect(), written().map(|_| "---".into()).collect()];
    Some(format!("\n##### {}\n{}", title, head.iter().chain(&rows).map(line).collect::<String>()))
}
