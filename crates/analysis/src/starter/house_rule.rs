//! A house rule that starts out the same as the rulebook that it extends.

use std::path::Path;

use super::{NewRulebook, Starter};
use crate::builder::capitalised;
use crate::list::rulings_read;
use downtime_rules::language::syntax::Ruling;
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::Table;
use downtime_rules::scenario::{Files, Overrides, is_builtin, open_rulebook, quoted, split_activity};

impl NewRulebook {
    /// If `parent` names an activity, the tables that it reads are copied too. `working_folder` is the one that
    /// relative paths start from.
    pub fn extending(&self, parent: &Span, working_folder: &Path, files: &dyn Files) -> Result<Starter, Diagnostics> {
        let (parent, wanted) = &split_activity(parent);
        let (library, book) = open_rulebook(parent, &Overrides::default(), files)?;
        let name = &book.name;
        let wanted = wanted.as_ref().map(|span| {
            let name = Name::new(span.text());
            book.activities
                .get(&name)
                .ok_or_else(|| Diagnostic::unknown(span, "activity", &name, book.activities.keys()))
        });
        let wanted = wanted.transpose()?;
        let mut activities = wanted.into_iter().chain(book.activities.values().filter(|_| wanted.is_none()));
        // The scenario should show a change at once, so it runs an activity that reads the ruling that is copied.
        let with_ruling = activities.clone().find_map(|activity| {
            let read = rulings_read(&library, &book, activity);
            Some((activity, Some(read.iter().find(|(owner, _)| owner.name == *name)?.1.clone())))
        });
        let Some((activity, ruling)) = with_ruling.or_else(|| Some((activities.next()?, None))) else {
            let help = "start from a template instead: every rulebook has the basics already";
            return Err(Diagnostic::at(parent, format!("`{name}` has no activities to change")).help(help).into());
        };
        let source = Some(Path::new(&book.span.source.name)).filter(|path| files.exists(path) && !is_builtin(name));
        let read = wanted.into_iter().flat_map(|activity| library.effects(&book, activity).tables);
        let own = read.map(|id| library.table(id)).filter(|table| table.origin == *name);
        // A copy would no longer be marked as a stand-in.
        let tables: String =
            own.filter(|table| !book.stand_ins.contains_key(&table.name)).map(|it| table(it)).collect();
        let rulebook = format!(
            "# {}\n\nA house rule. It has everything in `{name}`, and a table, ruling, formula, procedure or activity here replaces\n\
         the one of the same name there. `downtime list {name} --source` prints the original to copy from. A table\n\
         needs its heading too.\n\n{tables}```downtime\nextends {name}\n{}```\n",
            self.title,
            ruling.as_deref().map(copied).unwrap_or_default()
        );
        let action = |book: &str| format!("{book}.{}", activity.name.name);
        let once = !activity.is_income();
        let others: Vec<String> = source
            .iter()
            .map(|path| quoted(&seen_from(&working_folder.join(&self.path), &working_folder.join(path))))
            .collect();
        let scenario = self.scenario(&others, &[("Original", action(name)), ("House rule", action(&self.name))], once);
        Ok(Starter { rulebook, scenario })
    }
}

fn table(table: &Table) -> String {
    format!("##### {}\n{}\n\n", capitalised(&table.name.words()), table.span.text().trim())
}

/// A ruling's own line, and those indented under it.
fn copied(ruling: &Ruling) -> String {
    let span = &ruling.name.span;
    let mut lines = span.source.text.lines().skip(span.line() - 1);
    let first = lines.next().unwrap_or_default();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let under = lines.take_while(|line| indent(line) > indent(first));
    let all: String = std::iter::once(first)
        .chain(under)
        .map(|line| format!("{}\n", line.get(indent(first)..).unwrap_or(line)))
        .collect();
    format!("\n# This is as in the original. Change it, and run the scenario again.\n{all}")
}

/// A path as a scenario beside `neighbour` must give it.
pub fn seen_from(neighbour: &Path, path: &Path) -> String {
    let mut above = neighbour.ancestors().skip(1).enumerate();
    let relative =
        above.find_map(|(ups, shared)| Some("../".repeat(ups) + &path.strip_prefix(shared).ok()?.to_string_lossy()));
    relative.unwrap_or_else(|| path.display().to_string())
}
