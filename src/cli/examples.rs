//! `downtime examples`.

use std::path::PathBuf;

use clap::Args;
use indexmap::IndexMap;

use super::flags::typed;
use super::new::create_all;
use super::{Ending, Status, console};
use crate::input;
use downtime_report::{Document, Table, Text};
use downtime_rules::language::{Diagnostic, Name};

const EXAMPLES: &str = "\
Examples:
  downtime examples
  downtime examples fishing
  downtime examples fishing --write .
  downtime examples --write scenarios";

/// List, print or copy the example scenarios
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Examples {
    /// One example [default: all]
    name: Option<String>,
    /// Copy into this folder, with the rulebooks that they need; no file is overwritten
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
}

impl Examples {
    pub fn execute(&self) -> Ending {
        let named = |name: &String| {
            let known = input::EXAMPLES.all().into_iter().map(|example| example.name);
            let unknown = || Diagnostic::unknown(&typed("downtime examples", name), "example", &Name::new(name), known);
            input::EXAMPLES.named(name.trim_end_matches(".toml")).ok_or_else(unknown)
        };
        match (self.name.as_ref().map(named).transpose()?, &self.write) {
            (None, None) => console::document(&index())?,
            (Some(example), None) => console::print(example.text)?,
            (one, Some(folder)) => {
                let mut files = IndexMap::new();
                for example in one.map_or_else(|| input::EXAMPLES.all(), |one| vec![one]) {
                    files.extend(example.files()?.into_iter().map(|(path, text)| (folder.join(path), text)));
                }
                create_all(&Vec::from_iter(files))?;
            }
        }
        Ok(Status::Done)
    }
}

fn index() -> Document {
    let mut table = Table::new().left("Example").left("Question");
    for example in input::EXAMPLES.all() {
        table.row([example.name.to_owned(), example.title().unwrap_or_default()]);
    }
    let mut document = Document::new("Example scenarios");
    let next =
        Text::from("Run one from any folder with ").code("downtime run NAME").plain(", or copy it to change with ");
    document.table(table).paragraph(next.code("downtime examples NAME --write .").plain("."));
    document
}
